//! A project's settings as Godot reads them: with override.cfg over project.godot, and a feature tag over both.

use super::tree::Sources;
use std::ops::Range;

pub(super) const SETTINGS: &str = "res://project.godot";
pub(super) const OVERRIDES: &str = "res://override.cfg";

/// Whether a game that is run from Godot's editor on this computer has a feature tag.
fn has_feature(tag: &str) -> bool {
    use std::env::consts::{ARCH, OS};
    let of_editor = ["pc", "debug", "editor", "editor_runtime", "64", "single", "threads", "s3tc", "bptc"];
    let of_computer = match tag {
        "linuxbsd" => OS == "linux",
        "x86" => ARCH == "x86_64",
        "arm" | "arm64" => ARCH == "aarch64",
        _ => tag == OS || tag == ARCH,
    };
    of_computer || of_editor.contains(&tag)
}

/// One line of a file of settings.
#[derive(Clone, Debug)]
pub(super) struct Setting<'a> {
    /// The `res://` path of its file.
    pub file: &'a str,
    /// Its section and its key, with any feature tags, as in `physics/2d/default_gravity.windows`.
    pub path: String,
    pub span: Range<usize>,
}

impl Setting<'_> {
    /// Its path without its feature tags.
    pub fn plain_path(&self) -> &str {
        self.path.split('.').next().unwrap_or_default()
    }
}

impl Sources {
    /// The files of settings, the weakest first.
    pub fn settings_files(&self) -> Vec<&str> {
        let text_of = |key| self.resources.get(SETTINGS)?.setting("application", key);
        let is_overridden = text_of("config/disable_project_settings_override") != Some("true");
        let overrides = [Some(OVERRIDES), text_of("config/project_settings_override")];
        let overrides = overrides.into_iter().flatten().filter(|_| is_overridden);
        [SETTINGS].into_iter().chain(overrides).filter(|path| self.resources.contains_key(*path)).collect()
    }

    /// Every line of the files of settings, in order.
    pub fn settings(&self) -> impl Iterator<Item = Setting<'_>> {
        self.settings_files().into_iter().flat_map(|file| {
            self.resources[file].sections.iter().flat_map(move |section| {
                let path = |key: &str| format!("{}/{key}", section.kind);
                section.properties.iter().map(move |(key, span)| Setting {
                    file,
                    path: path(key),
                    span: span.clone(),
                })
            })
        })
    }

    /// The line that decides a setting, such as `physics/2d/default_gravity`.
    pub fn deciding_setting(&self, path: &str) -> Option<Setting<'_>> {
        let lines: Vec<_> = self.settings().filter(|line| line.plain_path() == path).collect();
        let tagged = lines.iter().find(|line| line.path.split('.').skip(1).any(has_feature));
        let deciding = tagged.map_or(path, |line| &line.path);
        lines.iter().rfind(|line| line.path == deciding).cloned()
    }

    /// The value of a setting without its quotes, unless it is left out or empty.
    pub fn setting(&self, path: &str) -> Option<&str> {
        let Setting { file, span, .. } = self.deciding_setting(path)?;
        Some(self.text(file)[span].trim_matches('"')).filter(|text| !text.is_empty())
    }

    /// The keys of a section, such as `input`, each with the value that decides it.
    pub fn settings_in(&self, section: &str) -> Vec<(&str, &str)> {
        let mut entries = Vec::<(&str, &str)>::new();
        for file in self.settings_files().into_iter().map(|path| &self.resources[path]) {
            for (key, span) in
                file.sections.iter().filter(|own| own.kind == section).flat_map(|own| &own.properties)
            {
                entries.retain(|(earlier, _)| earlier != key);
                entries.push((key, &file.text[span.clone()]));
            }
        }
        entries
    }

    /// Each autoload's name, and the `res://` path of its script or its scene.
    pub fn autoloads(&self) -> impl Iterator<Item = (&str, String)> {
        let entries = self.settings_in("autoload").into_iter();
        entries.map(|(name, named)| (name, self.resolve(named.trim_matches(['"', '*']), SETTINGS)))
    }
}
