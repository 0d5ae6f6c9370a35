//! What a project's files say, for the code that runs it.

use super::GodotProject;
use super::project::SETTINGS;
use super::script::{Quote, Report};
use crate::engines::godot::script::ReportKind;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// A script's `class_name`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GlobalClass {
    pub name: String,
    /// What it extends: a class's name or a path.
    pub base: String,
    pub path: String,
}

impl GodotProject {
    /// The text of a file, as it was read.
    pub fn text(&self, path: &str) -> &str {
        self.sources.text(path)
    }

    /// The same, if the file is one that was read.
    pub fn text_if_read(&self, path: &str) -> Option<&str> {
        let is_read = self.sources.scripts.contains_key(path) || self.sources.resources.contains_key(path);
        is_read.then(|| self.text(path))
    }

    /// The real file of a `res://` path.
    pub(super) fn path_of(&self, path: &str) -> PathBuf {
        self.folder.join(path.trim_start_matches("res://"))
    }

    /// The file and the line of a byte, for a message.
    pub(super) fn location(&self, path: &str, byte: usize) -> String {
        format!("{}:{}", self.path_of(path).display(), self.text(path)[..byte].matches('\n').count() + 1)
    }

    /// A value of project.godot, without its quotes.
    pub(super) fn setting(&self, section: &str, key: &str) -> Option<&str> {
        self.sources.resources[SETTINGS].setting(section, key)
    }

    /// The name of the folder that holds Godot's cache.
    pub fn cache_name(&self) -> &'static str {
        let is_hidden =
            self.setting("application", "config/use_hidden_project_data_directory") != Some("false");
        if is_hidden { ".godot" } else { "godot" }
    }

    /// Whether any script has one of these in it.
    pub fn mentions(&self, words: &[&str]) -> bool {
        self.sources.scripts.values().any(|script| words.iter().any(|word| script.text.contains(word)))
    }

    /// The strings in its scripts.
    pub fn script_strings(&self) -> impl Iterator<Item = &Quote> {
        self.sources.scripts.values().flat_map(|script| &script.strings)
    }

    /// The paths and the UIDs in its scenes, resources and settings, without their schemes.
    pub fn paths_in_resources(&self) -> impl Iterator<Item = &str> {
        let after_schemes = self.sources.resources.values().flat_map(|file| file.text.split("://").skip(1));
        after_schemes
            .filter_map(|rest| rest.split(['"', '\n']).next())
            .map(|path| path.trim_end_matches('\\'))
    }

    pub fn classes(&self) -> Vec<GlobalClass> {
        let class = |(path, script): (&String, &super::script::Script)| {
            let base = script.extends.clone().unwrap_or("RefCounted".into());
            Some(GlobalClass { name: script.class_name.clone()?, base, path: path.clone() })
        };
        self.sources.scripts.iter().filter_map(class).collect()
    }

    /// The UID and the path of each scene and resource that has one.
    pub fn resource_uids(&self) -> impl Iterator<Item = (String, String)> {
        self.sources.resources.iter().filter_map(|(path, file)| Some((file.uid()?.into(), path.clone())))
    }

    /// Each autoload's name, and the `res://` path of its script or its scene.
    fn autoloads(&self) -> impl Iterator<Item = (&str, String)> {
        let settings = &self.sources.resources[SETTINGS];
        settings.section("autoload").into_iter().flat_map(|section| &section.properties).map(
            |(name, span)| {
                (
                    &**name,
                    self.sources.resolve(settings.text[span.clone()].trim_matches(['"', '*']), SETTINGS),
                )
            },
        )
    }

    /// The name and the path of each autoload that is a script.
    pub(super) fn autoload_scripts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.autoloads()
            .filter_map(|(name, path)| Some((name, &**self.sources.scripts.get_key_value(&path)?.0)))
    }

    /// What its scripts may tell feelbench.gd.
    pub(super) fn reports(&self) -> Vec<Report> {
        if !self.autoloads().any(|(name, _)| name == "Feelbench") {
            return Vec::new();
        }
        let has_unread_code = self.has_csharp
            || self.sources.resources.values().any(|file| file.text.contains("type=\"GDScript\""));
        let anything =
            [ReportKind::Event, ReportKind::State].map(|kind| Report { kind, name: None, detail: None });
        let written = self.sources.scripts.values().flat_map(|script| script.reports.clone());
        written.chain(anything.into_iter().filter(|_| has_unread_code)).collect()
    }

    /// Its own input actions, and any of Godot's that a script names.
    pub fn actions(&self) -> BTreeSet<&str> {
        let declared =
            self.sources.resources[SETTINGS].section("input").into_iter().flat_map(|input| &input.properties);
        let is_word = |text: &str| text.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_');
        let strings = self.script_strings().map(|quote| &*quote.text);
        declared
            .map(|(name, _)| &**name)
            .chain(strings.filter(|text| text.starts_with("ui_") && is_word(text)))
            .collect()
    }
}
