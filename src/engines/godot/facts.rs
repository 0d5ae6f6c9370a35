//! What a project's files say, for the code that runs it.

use super::script::{Quote, Report};
use super::{GodotProject, Tunable};
use crate::engines::godot::script::ReportKind;
use crate::link::protocol::json_of;
use serde_json::json;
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

    /// The same, if the file is a text file that was read.
    pub fn text_if_read(&self, path: &str) -> Option<&str> {
        let is_read = self.sources.scripts.contains_key(path) || self.sources.resources.contains_key(path);
        (is_read && !self.sources.binaries.contains(path)).then(|| self.text(path))
    }

    /// The real file of a `res://` path.
    pub(super) fn path_of(&self, path: &str) -> PathBuf {
        self.folder.join(path.trim_start_matches("res://"))
    }

    /// The file and the line of a byte, for a message.
    pub(super) fn location(&self, path: &str, byte: usize) -> String {
        format!("{}:{}", self.path_of(path).display(), self.text(path)[..byte].matches('\n').count() + 1)
    }

    /// What `inspect` says of a value.
    pub(super) fn facts_of(&self, Tunable { cvar, site, .. }: &Tunable) -> serde_json::Value {
        let file = site.file.trim_start_matches("res://");
        json!({"name": cvar.name, "value": json_of(&cvar.default), "unit": cvar.unit, "file": file, "help": cvar.help})
    }

    /// The name of the folder that holds Godot's cache.
    pub fn cache_name(&self) -> &'static str {
        let is_hidden =
            self.sources.setting("application/config/use_hidden_project_data_directory") != Some("false");
        if is_hidden { ".godot" } else { "godot" }
    }

    /// Whether any script has one of these in it.
    pub fn mentions(&self, words: &[&str]) -> bool {
        self.sources.scripts.values().any(|script| words.iter().any(|word| script.text.contains(word)))
    }

    /// Whether any scene or resource has one of these in it.
    pub fn mentions_in_resources(&self, words: &[&str]) -> bool {
        self.sources.resources.values().any(|file| words.iter().any(|word| file.text.contains(word)))
    }

    /// The names of the variables that run code when they are read, in any script.
    pub(super) fn getters(&self) -> std::collections::BTreeSet<&str> {
        self.sources.scripts.values().flat_map(|script| &script.getters).map(String::as_str).collect()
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
        let texts = self.sources.resources.iter().filter(|(path, _)| !self.sources.binaries.contains(*path));
        texts.filter_map(|(path, file)| Some((file.uid()?.into(), path.clone())))
    }

    /// The name and the path of each autoload that is a script.
    pub(super) fn autoload_scripts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.sources
            .autoloads()
            .filter_map(|(name, path)| Some((name, &**self.sources.scripts.get_key_value(&path)?.0)))
    }

    /// What its scripts may tell feelbench.gd.
    pub(super) fn reports(&self) -> Vec<Report> {
        if !self.sources.autoloads().any(|(name, _)| name == "Feelbench") {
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
        let declared = self.sources.settings_in("input").into_iter();
        let is_word = |text: &str| text.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_');
        let strings = self.script_strings().map(|quote| &*quote.text);
        declared
            .map(|(name, _)| name)
            .chain(strings.filter(|text| text.starts_with("ui_") && is_word(text)))
            .collect()
    }

    /// Each action that a stick causes, with the name of that stick's control.
    pub fn sticks(&self) -> Vec<(String, String)> {
        let mut sticks = vec![("ui_left", "0"), ("ui_right", "0"), ("ui_up", "1"), ("ui_down", "1")];
        for (action, text) in self.sources.settings_in("input") {
            let axes = text.split("\"axis\":").skip(1).filter_map(|rest| rest.split([',', ')']).next());
            sticks.extend(axes.map(|axis| (action, axis.trim())));
        }
        sticks.into_iter().map(|(action, axis)| (action.into(), format!("pad_axis:{axis}"))).collect()
    }
}
