//! Importing from other engines and exporting to them.

use super::{Context, Files, PathPurpose, Question, Subject};
use crate::editor::effect::Effect;
use crate::editor::{Command, Document, Place};
use crate::engines::export::{Format, Scope, dead_lines, render, select_for_file};
use crate::engines::import::{self, Refusal};
use crate::engines::write_back::{Choices, Destination, Request, Side};
use crate::engines::{Engine, GameRef, Imported, WriteBack};
use crate::record::Tone;
use crate::scene::GameSpec;
use crate::text::{Inputs, Source};
use std::path::{Path, PathBuf};

/// Something that has been made, and waits to be told where it goes.
#[derive(Default)]
pub(super) struct Export {
    /// The file name to suggest.
    pub name: String,
    pub bytes: Vec<u8>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub(super) struct Exchange {
    /// The ini file or the project that the open preset was last written into.
    pub written_into: Option<PathBuf>,
    /// What has been imported, and waits to be told where its preset goes.
    pub imported: Imported,
    pub imported_from: PathBuf,
    pub export: Export,
}

/// Whether a game has said of any of the open preset's CVars where its source has that.
fn has_source_places(document: &Document) -> bool {
    document.registry().iter().any(|(_, cvar)| cvar.source_place().is_some() && !cvar.is_unreal_property())
}

impl Files {
    /// The project, the ini file or the Config folder that the open preset's values go back to.
    pub fn write_back_target<'a>(&'a self, document: &'a Document) -> Option<&'a Path> {
        let project = document
            .game_spec()
            .filter(|spec| Engine::of(spec).syntax.project_file.is_some() || has_source_places(document))
            .map(GameSpec::folder);
        project.or(self.exchange.written_into.as_deref()).or(document
            .preset
            .saved
            .unreal
            .imported_from
            .as_deref())
    }

    pub(in crate::editor) fn import(
        &mut self,
        path: PathBuf,
        section: Option<String>,
        cx: &mut Context,
    ) -> Result<(), String> {
        match import::read(&path, section.as_deref(), cx.document.registry()) {
            Err(Refusal::Other(cause)) => return Err(cause),
            Err(Refusal::ChooseSection(names)) => self.questions.ask(Question::Section(path, names)),
            Ok(imported) => {
                if self.may_discard(Subject::Preset, Command::Import(path.clone(), section), cx.document) {
                    self.exchange.imported = imported;
                    self.exchange.imported_from = path;
                    self.ask_path(PathPurpose::Save(Subject::Import));
                }
            }
        }
        Ok(())
    }

    /// Writes the imported preset, opens it, and reports what was taken and what was not.
    pub(super) fn finish_import(
        &mut self,
        path: &Path,
        inputs: &Inputs,
        cx: &mut Context,
    ) -> Result<(), String> {
        self.exchange.imported = self.exchange.imported.write(path, inputs, self.own_folder.as_deref())?;
        self.open_preset(self.parse_preset(Source::read(path)?, cx)?, cx);
        let imported = std::mem::take(&mut self.exchange.imported);
        let source = &self.exchange.imported_from;
        let warnings = imported.warnings.iter().map(|warning| format!("warning {warning}"));
        let folder =
            if source.is_dir() { source.join("") } else { source.with_file_name("") }.display().to_string();
        let lines = warnings.chain(imported.taken_lines()).chain(imported.skipped_lines());
        let lines = lines.map(|line| line.replace(&folder, "")).collect();
        self.questions.ask(Question::Report(imported.summary(), lines));
        cx.effects.say(Tone::Good, "Imported. The File menu writes your changes back, or exports them");
        Ok(())
    }

    /// The preset's values in a format, and what to warn of.
    pub fn exported(document: &Document, format: Format) -> Result<(String, Vec<String>), String> {
        let values = document.preset.values();
        let notes = &document.preset.saved.unreal;
        let (selected, warnings) = select_for_file(&values, Scope::Set, format, notes);
        if selected.is_empty() {
            return Err("The preset sets no values yet, so there is nothing to export".into());
        }
        Ok((
            render(&selected, format, None, notes)?,
            [dead_lines(&selected, format, None, notes), warnings].concat(),
        ))
    }

    /// Asks where to write something that has been made, under this suggested name.
    pub(in crate::editor) fn export(&mut self, name: String, bytes: Vec<u8>) {
        self.exchange.export = Export { name, bytes, warnings: Vec::new() };
        self.ask_path(PathPurpose::Save(Subject::Export));
    }

    pub(in crate::editor) fn export_as(&mut self, format: Format, document: &Document) -> Result<(), String> {
        let (text, warnings) = Self::exported(document, format)?;
        self.export(format.file_name().into(), text.into());
        self.exchange.export.warnings = warnings;
        Ok(())
    }

    /// Shows what writing back to the last place would change, or asks for a place.
    pub(in crate::editor) fn offer_write_back(&mut self, cx: &mut Context) -> Result<(), String> {
        // If that place refuses, the dialog for another one shows why.
        self.ask_path(PathPurpose::ExportInto);
        let target = self.write_back_target(cx.document).filter(|path| path.exists()).map(Path::to_owned);
        target.map_or(Ok(()), |path| self.preview_write_back(&path, cx))
    }

    pub(super) fn preview_write_back(&mut self, path: &Path, cx: &mut Context) -> Result<(), String> {
        let into = dunce::canonicalize(path)
            .ok()
            .filter(|_| path.is_dir())
            .map_or_else(|| std::path::absolute(path), Ok);
        let into = into.map_err(|error| error.to_string())?;
        let destination = match GameRef::at(&into) {
            // The scene's options say which of its project's values the names mean.
            Some(game) => {
                let of_scene = cx.document.game_spec().map(GameRef::of);
                Destination::Project(
                    of_scene
                        .filter(|open| open.engine == game.engine && open.folder == game.folder)
                        .unwrap_or(game),
                )
            }
            None if into.is_dir()
                && has_source_places(cx.document)
                && cx.document.preset.saved.unreal.imported_from.is_none() =>
            {
                Destination::Source(into)
            }
            None => Destination::Unreal(into, None),
        };
        self.plan_write_back(&destination, &Choices::default(), cx)
    }

    /// Works out a write back from the files as they are now, and shows it.
    pub(super) fn plan_write_back(
        &mut self,
        destination: &Destination,
        choices: &Choices,
        cx: &mut Context,
    ) -> Result<(), String> {
        let document = cx.document;
        let mut plan = WriteBack::plan(&Request {
            preset: &document.preset.saved,
            values: &document.preset.values(),
            scope: Scope::Set,
            destination,
            choices,
            inputs: &document.scene.source.path.iter().cloned().collect(),
            own_folder: self.own_folder.as_deref(),
        })?;
        if !matches!(destination, Destination::Unreal(..)) && !document.scene.edited.values.is_empty() {
            plan.warnings.push("the scene's own `values` are its set-up, and are not written".into());
        }
        self.questions.ask(Question::WriteBack(Box::new(plan)));
        Ok(())
    }

    pub(super) fn write_back(&mut self, plan: &WriteBack, cx: &mut Context) -> Result<(), String> {
        if !plan.is_current() {
            cx.effects.say(
                Tone::Caution,
                "A file changed meanwhile, so nothing was written. These are the changes now",
            );
            return self.plan_write_back(&plan.destination, &Choices::default(), cx);
        }
        plan.write()?;
        let kept = plan.conflicts.iter().filter(|conflict| conflict.winner == Some(Side::Theirs));
        let theirs: Vec<_> = kept.map(|conflict| (conflict.name.clone(), conflict.theirs.clone())).collect();
        let changed = plan.files.iter().filter(|file| file.edit.is_change());
        let mut told: Vec<_> = changed
            .map(|file| format!("{}: {}", Place::file(&file.edit.path).title(), file.summary))
            .collect();
        told.extend(theirs.iter().map(|(name, _)| format!("{name} now follows the project")));
        if matches!(plan.destination, Destination::Source(_)) && plan.is_change() {
            told.push("build the game again if it is compiled".into());
        }
        cx.effects.push(Effect::WrittenBack { agreed: plan.agreed.clone(), theirs });
        cx.effects.say(if plan.warnings.is_empty() { Tone::Good } else { Tone::Caution }, told.join("; "));
        self.exchange.written_into = Some(plan.destination.path().into());
        Ok(())
    }
}
