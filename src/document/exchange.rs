//! Importing from other engines and exporting to them.

use super::{Command, PathPurpose, Place, Question, Subject, Workspace};
use crate::cvar::{CVarId, Value};
use crate::engines::export::{Format, Scope, render, select};
use crate::engines::import::{Imported, Refusal};
use crate::engines::ini_update::update_file;
use crate::mechanics::registry;
use crate::preset::schema::{Entry, declaration};
use crate::record::Tone;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(crate) struct Exchange {
    /// The file and the section that the open preset was imported from or written into.
    pub(super) source: Option<(PathBuf, Option<String>)>,
    pub(super) imported: Imported,
    /// Where `imported` is from, until it has been saved.
    pub(super) importing: Option<(PathBuf, Option<String>)>,
}

impl Exchange {
    /// The ini file that was last imported or written into.
    pub fn ini(&self) -> Option<&Path> {
        self.source.as_ref().map(|(path, _)| &**path).filter(|path| crate::text::has_ending(path, &["ini"]))
    }
}

impl Workspace {
    pub(super) fn import(&mut self, path: PathBuf, section: Option<String>) -> Result<(), String> {
        match Imported::read(&path, section.as_deref(), registry()) {
            Err(Refusal::Other(cause)) => return Err(cause),
            Err(Refusal::ChooseSection(names)) => self.files.question = Some(Question::Section(path, names)),
            Ok(imported) => {
                if self.may_discard(Subject::Preset, Command::Import(path.clone(), section.clone())) {
                    (self.exchange.imported, self.exchange.importing) = (imported, Some((path, section)));
                    self.files.question = Some(Question::Path(PathPurpose::Save(Subject::Import)));
                }
            }
        }
        Ok(())
    }

    pub(super) fn finish_import(&mut self, path: &Path) -> Result<(), String> {
        self.exchange.imported.write(path)?;
        self.open_preset_file(&Place::file(path))?;
        self.exchange.source = self.exchange.importing.take();
        let imported = std::mem::take(&mut self.exchange.imported);
        let (skipped, taken): (Vec<_>, Vec<_>) =
            imported.lines().partition(|line| line.starts_with("skipped"));
        let warnings = imported.warnings.iter().map(|warning| format!("warning {warning}"));
        let source = self.exchange.source.as_ref().and_then(|(path, _)| path.parent());
        let folder = source.map(|folder| folder.join("").display().to_string()).unwrap_or_default();
        let lines = warnings.chain(skipped).chain(taken).map(|line| line.replacen(&folder, "", 1));
        self.files.question = Some(Question::Report(imported.summary(), lines.collect()));
        self.say(Tone::Good, "Imported. The File menu writes your changes back, or exports them");
        Ok(())
    }

    /// An ini writes a float of 1 as `1`, so an import can only guess that a CVar is whole. A fraction
    /// that is typed into such a one corrects the guess.
    pub(super) fn allow_fraction(&mut self, id: CVarId, typed: &str) {
        let (registry, is_linked) = (self.values.registry().clone(), self.game.host.is_some());
        let (cvar, default) = (registry.get(id), registry.get(id).default.clone());
        let bare = |default| {
            declaration(Entry {
                default: Some(default),
                range: None,
                unit: String::new(),
                help: String::new(),
                ..Entry::of(cvar)
            })
        };
        if let (Value::Int(whole), false) = (&default, is_linked || registry.is_built_in(id))
            && bare(default.clone()).as_ref() == Ok(cvar)
            && cvar.parse(typed).is_err()
            && let Some(float) =
                bare(Value::Float(*whole as f64)).ok().filter(|float| float.parse(typed).is_ok())
        {
            self.document.declare(&[float]);
            self.say(Tone::Info, format!("{} takes fractions from now on", cvar.name));
        }
    }

    /// The preset's values in a format, and what to warn of.
    pub fn exported(&self, format: Format) -> Result<(String, Vec<String>), String> {
        let values = self.document.preset.values();
        let (selected, warnings) = select(&values, Scope::Set, format);
        if selected.is_empty() {
            return Err("The preset sets no values yet, so there is nothing to export".into());
        }
        Ok((render(&selected, format, None)?, warnings))
    }

    pub(super) fn export_as(&mut self, format: Format) -> Result<(), String> {
        let (text, warnings) = self.exported(format)?;
        let name = match format {
            Format::UnrealIni => "Feelbench.ini",
            Format::GodotCfg => "feelbench.cfg",
            Format::UnityJson => "feelbench.json",
            Format::UnityClass => "FeelbenchValues.cs",
            Format::Console => "feelbench.txt",
        };
        self.try_apply(Command::Export(name.into(), text.into()))?;
        self.files.export_warnings = warnings;
        Ok(())
    }

    pub(super) fn export_into(&mut self, path: &Path) -> Result<(), String> {
        let path = std::path::absolute(path).map_err(|error| error.to_string())?;
        let section = self
            .exchange
            .source
            .clone()
            .filter(|(source, _)| *source == path)
            .and_then(|(_, section)| section);
        let values = self.document.preset.values();
        let (selected, warnings) = select(&values, Scope::Set, Format::UnrealIni);
        let [changed, added] = update_file(&path, &selected, section.as_deref())?;
        self.say_done(format!("{}: {changed} changed, {added} added", path.display()), &warnings);
        self.exchange.source = Some((path, section));
        Ok(())
    }

    pub fn say_done(&mut self, text: String, warnings: &[String]) {
        match warnings {
            [] => self.say(Tone::Good, text),
            _ => self.say(Tone::Caution, format!("{text}. But {}", warnings.join("; "))),
        }
    }
}
