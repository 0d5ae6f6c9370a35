//! Importing from other engines and exporting to them.

use super::{Command, PathPurpose, Place, Question, Subject, Workspace};
use crate::cvar::{CVarId, Value};
use crate::engines::Imported;
use crate::engines::export::{Format, Scope, dead_lines, render, select};
use crate::engines::import::{self, Refusal};
use crate::engines::unreal::WriteBack;
use crate::preset::schema::{Entry, declaration};
use crate::record::Tone;
use crate::text::Inputs;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(crate) struct Exchange {
    /// The ini file or the project that the open preset was last written into.
    pub(super) written_into: Option<PathBuf>,
    pub(super) imported: Imported,
    /// Where `imported` is from.
    pub(super) importing: PathBuf,
}

impl Workspace {
    /// The ini file or the Config folder that the open preset's values go back to.
    pub fn write_back_target(&self) -> Option<&Path> {
        self.exchange.written_into.as_deref().or(self.document.preset.saved.unreal.imported_from.as_deref())
    }

    pub(super) fn import(&mut self, path: PathBuf, section: Option<String>) -> Result<(), String> {
        match import::read(&path, section.as_deref(), self.document.preset.saved.registry()) {
            Err(Refusal::Other(cause)) => return Err(cause),
            Err(Refusal::ChooseSection(names)) => self.files.question = Some(Question::Section(path, names)),
            Ok(imported) => {
                if self.may_discard(Subject::Preset, Command::Import(path.clone(), section)) {
                    (self.exchange.imported, self.exchange.importing) = (imported, path);
                    self.files.question = Some(Question::Path(PathPurpose::Save(Subject::Import)));
                }
            }
        }
        Ok(())
    }

    pub(super) fn finish_import(&mut self, path: &Path, inputs: &Inputs) -> Result<(), String> {
        self.exchange.imported.write(path, inputs)?;
        self.open_preset_file(&Place::file(path))?;
        let (imported, source) = (std::mem::take(&mut self.exchange.imported), &self.exchange.importing);
        let warnings = imported.warnings.iter().map(|warning| format!("warning {warning}"));
        let folder =
            if source.is_dir() { source.join("") } else { source.with_file_name("") }.display().to_string();
        let lines = warnings.chain(imported.taken_lines()).chain(imported.skipped_lines());
        let lines = lines.map(|line| line.replace(&folder, "")).collect();
        self.files.question = Some(Question::Report(imported.summary(), lines));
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
        let notes = &self.document.preset.saved.unreal;
        Ok((
            render(&selected, format, None, notes)?,
            [dead_lines(&selected, format, None, notes), warnings].concat(),
        ))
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

    pub(super) fn offer_write_back(&mut self) -> Result<(), String> {
        // If that place refuses, the dialog for another one shows why.
        self.files.question = Some(Question::Path(PathPurpose::ExportInto));
        let target = self.write_back_target().filter(|path| path.exists()).map(Path::to_owned);
        target.map_or(Ok(()), |path| self.preview_write_back(&path))
    }

    pub(super) fn preview_write_back(&mut self, path: &Path) -> Result<(), String> {
        let into =
            path.canonicalize().ok().filter(|_| path.is_dir()).map_or_else(|| std::path::absolute(path), Ok);
        let into = into.map_err(|error| error.to_string())?;
        let (values, notes) = (self.document.preset.values(), &self.document.preset.saved.unreal);
        let (selected, warnings) = select(&values, Scope::Set, Format::UnrealIni);
        let mut plan = WriteBack::plan(&selected, &values, notes, (&into, None), &self.inputs())?;
        plan.warnings.extend(warnings);
        self.files.question = Some(Question::WriteBack(into, plan));
        Ok(())
    }

    pub(super) fn write_back(&mut self, into: PathBuf, plan: &WriteBack) -> Result<(), String> {
        if !plan.is_current() {
            self.say(
                Tone::Caution,
                "A file changed meanwhile, so nothing was written. These are the changes now",
            );
            return self.preview_write_back(&into);
        }
        plan.write()?;
        let told = plan
            .files
            .iter()
            .map(|file| format!("{}: {}", Place::file(&file.edit.path).title(), file.summary));
        let tone = if plan.warnings.is_empty() { Tone::Good } else { Tone::Caution };
        self.say(tone, told.collect::<Vec<_>>().join("; "));
        self.exchange.written_into = Some(into);
        Ok(())
    }

    pub fn say_done(&mut self, text: String, warnings: &[String]) {
        match warnings {
            [] => self.say(Tone::Good, text),
            _ => self.say(Tone::Caution, format!("{text}. But {}", warnings.join("; "))),
        }
    }
}
