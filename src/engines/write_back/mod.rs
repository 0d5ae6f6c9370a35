//! Writing a preset's values into a project's own files: the one way, for every engine and every caller.
//!
//! An engine proposes new texts, asking [`Merge`] about each value. What the project then has is noted as the
//! base of the next merge, in the preset's schema or else in a [`Ledger`]. All of it is one transaction.

mod ledger;
mod merge;

pub(super) use ledger::Ledger;
pub(super) use merge::{Base, Versions};
pub(crate) use merge::{Choices, Conflict, Merge, Side};

use super::export::Scope;
use super::{DiffLine, FileEdit, GameRef, source, transaction, unreal};
use crate::cvar::{Value, Values};
use crate::preset::{IniPlace, Preset, SchemaEdit};
use crate::text::Inputs;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Where values are to go.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Destination {
    /// The sources of a game that can be replayed.
    Project(GameRef),
    /// The folder with the source of a game whose CVars say where they are written.
    Source(PathBuf),
    /// A project's folder or an ini file, and the section if one is asked for.
    Unreal(PathBuf, Option<String>),
}

impl Destination {
    pub fn path(&self) -> &Path {
        let (Self::Project(GameRef { folder: path, .. }) | Self::Source(path) | Self::Unreal(path, _)) = self;
        path
    }
}

/// All that a write back is worked out from.
pub(crate) struct Request<'a> {
    pub preset: &'a Preset,
    /// The preset's values, with any edits.
    pub values: &'a Values,
    pub scope: Scope,
    pub destination: &'a Destination,
    pub choices: &'a Choices,
    /// The files that must not be written over, beside the preset's own.
    pub inputs: &'a Inputs,
    /// Where Feelbench keeps its own files, if it has such a folder.
    pub own_folder: Option<&'a Path>,
}

/// What a project will have for a value, in the form in which a schema notes that.
pub(crate) enum Noted {
    Default { value: Value, anchor: String },
    Place(IniPlace),
}

/// What an engine makes of a request.
#[derive(Default)]
pub(crate) struct Proposal {
    pub files: Vec<PlannedFile>,
    pub warnings: Vec<String>,
    /// By the CVar's name. A value that no schema can note is in one of `ledgers`.
    pub noted: BTreeMap<String, Noted>,
    pub(super) ledgers: Vec<Ledger>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PlannedFile {
    pub edit: FileEdit,
    pub diff: Vec<DiffLine>,
    /// How many values change, are added, and will not take effect.
    pub summary: String,
}

/// The changes that put a preset's values into a project's files. Nothing is written until [`Self::write`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WriteBack {
    pub destination: Destination,
    pub files: Vec<PlannedFile>,
    pub warnings: Vec<String>,
    /// The values that the project has changed and that differ from the preset's. One is written only if that is chosen.
    pub conflicts: Vec<Conflict>,
    pub choices: Choices,
    /// The values on which the preset and the project will agree, by their names.
    pub agreed: BTreeMap<String, Value>,
    /// The schemas and ledgers that note those.
    records: Vec<FileEdit>,
    own_folder: Option<PathBuf>,
}

impl WriteBack {
    /// Works out the changes, from the project as it is now.
    pub fn plan(request: &Request) -> Result<Self, String> {
        let mut merge = Merge::new(request.choices);
        let proposal = match request.destination {
            Destination::Project(game) => game.read()?.propose(request, &mut merge)?,
            Destination::Source(folder) => source::propose(folder, request, &mut merge)?,
            Destination::Unreal(into, section) => {
                unreal::propose(into, section.as_deref(), request, &mut merge)?
            }
        };
        let inputs = request.inputs.clone().and(request.preset.files());
        for file in proposal.files.iter().filter(|file| file.edit.is_change()) {
            inputs.check(&file.edit.path)?;
        }
        let mut records = schema_edits(request.preset, proposal.noted)?;
        records.extend(proposal.ledgers.into_iter().filter_map(Ledger::into_edit));
        Ok(Self {
            destination: request.destination.clone(),
            files: proposal.files,
            warnings: proposal.warnings,
            conflicts: merge.conflicts,
            choices: request.choices.clone(),
            agreed: merge.agreed,
            records,
            own_folder: request.own_folder.map(PathBuf::from),
        })
    }

    /// Whether any file of the project would change.
    pub fn is_change(&self) -> bool {
        self.files.iter().any(|file| file.edit.is_change())
    }

    /// The values that both sides have changed, and that nobody has decided on.
    pub fn undecided(&self) -> impl Iterator<Item = &Conflict> {
        self.conflicts.iter().filter(|conflict| conflict.winner.is_none())
    }

    fn edits(&self) -> impl Iterator<Item = &FileEdit> {
        self.files.iter().map(|file| &file.edit).chain(&self.records)
    }

    /// Whether every file is still as it was when the changes were worked out.
    pub fn is_current(&self) -> bool {
        self.edits().all(FileEdit::is_current)
    }

    /// Refuses while a value is undecided.
    pub fn check_decided(&self) -> Result<(), String> {
        let lines: Vec<_> = self.undecided().map(ToString::to_string).collect();
        if lines.is_empty() { Ok(()) } else { Err(refusal(&lines)) }
    }

    /// Writes all of the files, or none.
    pub fn write(&self) -> Result<(), String> {
        self.check_decided()?;
        let edits: Vec<_> = self.edits().filter(|edit| edit.is_change()).collect();
        transaction::commit(&edits, self.own_folder.as_deref())
    }
}

/// The message for a write back that is refused for these reasons.
pub(super) fn refusal(causes: &[String]) -> String {
    format!("nothing was written:\n  {}", causes.join("\n  "))
}

/// Notes each value in the nearest of the preset's schemas that has a place for it.
fn schema_edits(preset: &Preset, noted: BTreeMap<String, Noted>) -> Result<Vec<FileEdit>, String> {
    let mut defaults = BTreeMap::new();
    let mut places = BTreeMap::new();
    let mut edits = Vec::new();
    for (name, noted) in noted {
        match noted {
            Noted::Default { value, anchor } => _ = defaults.insert(name.to_lowercase(), (value, anchor)),
            Noted::Place(place) => _ = places.insert(name, Some(place)),
        }
    }
    for path in &preset.schemas {
        let mut edit = FileEdit::open(path)?;
        let mut schema = SchemaEdit::new(path, edit.old_text())?;
        schema.set_defaults(&mut defaults)?;
        if schema.has_unreal_notes() {
            schema.set_places(&std::mem::take(&mut places))?;
        }
        edit.new_text = schema.into_text();
        edits.push(edit);
    }
    Ok(edits)
}
