//! Writing values back into the source of a game of any language, at the places that its CVars name.

mod code;
mod file;
mod find;
mod literal;
mod surroundings;
#[cfg(test)]
mod tests;
mod tokens;

use super::write_back::{Base, Ledger, Merge, Noted, Proposal, Request, Versions, refusal};
use super::{FileEdit, PlannedFile};
use crate::cvar::{CVarId, Declaration, Origin, SourcePlace, Value};
use crate::text::splice::{Splice, apply};
use crate::text::{excerpt, one_line};
use code::Code;
use find::Sought;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

/// The largest source file that is searched.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// Works out the new text of each file in a folder that holds the default of a value which is set.
pub(super) fn propose(folder: &Path, request: &Request, merge: &mut Merge) -> Result<Proposal, String> {
    let Request { preset, values, .. } = *request;
    let mut warnings = Vec::new();
    let mut placed = Vec::new();
    // A value that was written and has been reset since must go back too. The game still has its old default.
    let is_reset = |id, cvar: &Declaration| {
        preset.bases.get(&cvar.name).is_some_and(|written| written != values.get(id))
    };
    for (id, cvar) in values.registry().iter().filter(|(id, cvar)| values.is_set(*id) || is_reset(*id, cvar))
    {
        match cvar.source_place() {
            Some(place) => placed.push((id, place)),
            None => {
                warnings.push(format!("{} is left out: its game has not said where it is written", cvar.name))
            }
        }
    }
    let unknown = preset.unknown_entries().into_keys();
    warnings
        .extend(unknown.map(|name| format!("{} is left out: the preset's schema lacks it", excerpt(&name))));
    if placed.is_empty() && !warnings.is_empty() {
        warnings
            .push("`feelbench import SCENE --trust` notes the `source` that a game gives each CVar".into());
        return Err(refusal(&warnings));
    }
    Ok(Proposal { warnings, ..propose_at(folder, placed, request, merge)? })
}

/// The same for some CVars alone, which are at these places.
pub(super) fn propose_at(
    folder: &Path,
    placed: Vec<(CVarId, SourcePlace)>,
    request: &Request,
    merge: &mut Merge,
) -> Result<Proposal, String> {
    let top = dunce::canonicalize(folder).ok().filter(|top| top.is_dir());
    let top = top.ok_or_else(|| format!("{}: there is no such folder", folder.display()))?;
    let imported = request.preset.imported_project()?.and_then(|path| dunce::canonicalize(path).ok());
    let mut writer = Writer {
        request,
        ledger: Ledger::of_preset(request.own_folder, request.preset, folder, None)?,
        // A game's folder may be above its source or below it.
        is_other_project: imported.is_some_and(|own| !own.starts_with(&top) && !top.starts_with(own)),
        top,
        files: BTreeMap::new(),
        noted: BTreeMap::new(),
    };
    let refusals: Vec<_> =
        placed.iter().filter_map(|(id, place)| writer.add(*id, place, merge).err()).collect();
    if !refusals.is_empty() {
        return Err(refusal(&refusals));
    }
    let files = writer.files.into_values().filter_map(OpenFile::into_planned).collect();
    Ok(Proposal { files, noted: writer.noted, ledgers: vec![writer.ledger], ..Proposal::default() })
}

/// A source file, and the literals in it that values have been given.
struct OpenFile {
    edit: FileEdit,
    tokens: Vec<tokens::Token>,
    /// Each with its CVar's name. It has the old text where that stays.
    literals: Vec<(String, Splice)>,
}

impl OpenFile {
    fn read(path: &Path) -> Result<Self, String> {
        if path.metadata().is_ok_and(|file| file.len() > MAX_FILE_BYTES) {
            return Err(format!("{}: it is over the limit of {} MiB", path.display(), MAX_FILE_BYTES >> 20));
        }
        let edit = FileEdit::open(path)?;
        Ok(Self { tokens: tokens::tokens(edit.old_text(), path), edit, literals: Vec::new() })
    }

    /// Gives a literal a CVar's value, unless another has given it a different one.
    fn put(&mut self, name: &str, splice: Splice) -> Result<(), String> {
        match self.literals.iter().find(|(_, (span, _))| *span == splice.0) {
            Some((other, earlier)) if *earlier != splice => Err(format!(
                "is the same literal as {other}, and they are set to {} and {}",
                splice.1, earlier.1
            )),
            Some(_) => Ok(()),
            None => {
                self.literals.push((name.into(), splice));
                Ok(())
            }
        }
    }

    fn into_planned(self) -> Option<PlannedFile> {
        let Self { mut edit, literals, .. } = self;
        let all = literals.into_iter().map(|(_, splice)| splice);
        let splices: Vec<_> = all.filter(|(span, text)| edit.old_text()[span.clone()] != *text).collect();
        let summary = format!("{} changed", splices.len());
        edit.new_text = apply(edit.old_text(), splices);
        edit.is_change().then(|| PlannedFile { diff: edit.diff(), edit, summary })
    }
}

/// A write back into one folder, as far as it has been worked out.
struct Writer<'a> {
    request: &'a Request<'a>,
    top: PathBuf,
    /// Whether the preset's schema tells of another checkout, of which this write is no news.
    is_other_project: bool,
    ledger: Ledger,
    files: BTreeMap<PathBuf, OpenFile>,
    noted: BTreeMap<String, Noted>,
}

impl Writer<'_> {
    /// Puts one value in its place, or says why it cannot be.
    fn add(&mut self, id: CVarId, place: &SourcePlace, merge: &mut Merge) -> Result<(), String> {
        let Request { preset, values, .. } = *self.request;
        let registry = values.registry();
        let cvar = registry.get(id);
        let name = &cvar.name;
        let mine = values.get(id);
        let path = file::within(&self.top, &place.file)
            .map_err(|cause| format!("{name} is said to be in {}, which {cause}", one_line(&place.file)))?;
        let file = match self.files.entry(path.clone()) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(new) => new.insert(OpenFile::read(&path)?),
        };
        let filed = preset.filed_cvar(id).filter(|_| !registry.is_built_in(id));
        let noted = preset.bases.get(name).or(self.ledger.base(name));
        let base: Value = noted.or(filed.map(|filed| &filed.default)).unwrap_or(&cvar.default).clone();
        let others: Vec<_> =
            registry.iter().filter(|(other, _)| *other != id && !registry.is_built_in(*other)).collect();
        let sought = Sought {
            cvar,
            spot: &place.spot,
            defaults: [&base, &cvar.default],
            other_names: others.iter().map(|(_, other)| &*other.name).collect(),
            is_place_shared: others.iter().any(|(_, other)| other.anchor == cvar.anchor),
        };
        let text = file.edit.old_text();
        let found = sought.find(text, &file.tokens).map_err(|cause| format!("{}{cause}", path.display()))?;
        let location = format!("{}:{}", path.display(), found.line);
        // A float in the source is the declared value if it is that to a float's precision.
        let known = [&base, &cvar.default, mine].into_iter().find(|value| found.literal.is(value)).cloned();
        let theirs = known.unwrap_or_else(|| found.literal.value_for(cvar));
        let is_asked_for =
            *values.origin(id) == Origin::CommandLine || self.is_other_project && noted.is_none();
        let versions = Versions { base: Base::Value(base), mine, theirs: Some(&theirs), is_asked_for };
        if !merge.takes_mine(name, versions, || location.clone()) {
            return Ok(());
        }
        let is_fraction = mine.number().is_some_and(|number| number.fract() != 0.0);
        if is_fraction && (Code { text, tokens: &file.tokens }).is_declared_whole(found.place) {
            return Err(format!(
                "{location}: {name} cannot be {mine}, since its variable holds whole numbers"
            ));
        }
        let spelled = found.literal.respelled(mine, text, &path);
        let put = spelled.and_then(|spelled| file.put(name, (found.literal.span, spelled)));
        put.map_err(|cause| format!("{location}: {name} {cause}"))?;
        if filed.is_some() && !self.is_other_project {
            self.ledger.forget(name);
            self.noted
                .insert(name.clone(), Noted::Default { value: mine.clone(), anchor: place.to_string() });
        } else if preset.source.path.is_some() {
            self.ledger.note(name, mine);
        }
        Ok(())
    }
}
