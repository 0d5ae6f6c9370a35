//! Proposing the literals that put a preset's values into a project.

use super::anchor::other_value_mark;
use super::{GodotProject, Naming, Tunable};
use crate::cvar::{Origin, Value, as_declared};
use crate::engines::StoredNames;
use crate::engines::write_back::{Base, Ledger, Merge, Noted, Proposal, Request, Versions, refusal};
use crate::engines::{FileEdit, PlannedFile};
use crate::text::splice::apply;

/// One of the values that a preset sets.
struct Mine<'a> {
    name: &'a str,
    value: &'a Value,
    /// What its schema says that the project had.
    filed_base: Option<&'a Value>,
    /// The anchor that the schema has with that.
    filed_anchor: &'a str,
    is_asked_for: bool,
}

/// The node that speaks for a name in the merge: one that somebody else has changed, or else the first.
fn deciding_node<'t>(tunable: &'t Tunable, base: &Base, mine: &Value, base_anchor: &str) -> &'t Tunable {
    let Base::Value(base) = base else { return tunable };
    let is_changed = |own: &&Tunable| {
        let theirs = &own.cvar.default;
        theirs != base && theirs != mine && !base_anchor.contains(&other_value_mark(theirs))
    };
    tunable.with_others().find(is_changed).unwrap_or(tunable)
}

pub(super) fn propose(
    project: &GodotProject,
    request: &Request,
    merge: &mut Merge,
) -> Result<Proposal, String> {
    let Request { preset, values, own_folder, .. } = *request;
    let folder = &project.folder;
    let naming = Naming::of(project, StoredNames { preset, values, scene: None, typed: &[] });
    let mut proposal = Proposal::default();
    let mut set = Vec::new();
    let registry = values.registry();
    let undeclared = preset.unknown_entries();
    for (id, cvar) in registry.iter().filter(|(id, _)| values.is_set(*id)) {
        let name = &*cvar.name;
        if registry.is_built_in(id) && project.tunable(name).is_none() {
            proposal.warnings.push(format!("{name} is left out: it is one of Feelbench's own"));
            continue;
        }
        let filed = preset.filed_cvar(id).filter(|_| !registry.is_built_in(id));
        let filed_base = filed.map(|filed| &filed.default);
        let filed_anchor = filed.map_or("", |filed| &filed.anchor);
        let is_asked_for = *values.origin(id) == Origin::CommandLine;
        set.push(Mine { name, value: values.get(id), filed_base, filed_anchor, is_asked_for });
    }
    set.extend(undeclared.iter().map(|(name, value)| Mine {
        name,
        value,
        filed_base: None,
        filed_anchor: "",
        is_asked_for: false,
    }));

    let mut ledger = Ledger::of_preset(own_folder, preset, folder, None)?;
    // The schema tells of one project. What is written into another, such as a second checkout, is no news of that.
    let is_other_project =
        preset.imported_project()?.is_some_and(|imported| dunce::canonicalize(folder).ok() != Some(imported));
    let mut taken = Vec::new();
    let mut refusals = Vec::new();
    for Mine { name, value, filed_base, filed_anchor, is_asked_for } in set {
        let found =
            naming.tunable(name).and_then(|tunable| Ok((tunable, as_declared(&tunable.cvar, value)?)));
        // A schema that was saved after the ledger's write has whatever the project had by then.
        let noted = preset.bases.get(name).or(ledger.base(name));
        let base = noted.or(filed_base);
        let is_asked_for = is_asked_for || is_other_project && noted.is_none();
        if found.is_err() && base == Some(value) && !is_asked_for {
            proposal.warnings.push(format!(
                "{name} is left out: you have not changed it, and the project has no such value now"
            ));
            continue;
        }
        let Ok((tunable, mine)) = found.map_err(|cause| refusals.push(cause)) else { continue };
        let typed = |base: &Value| Base::Value(as_declared(&tunable.cvar, base).unwrap_or(base.clone()));
        let base = base.map_or(Base::Unknown, typed);
        let deciding = deciding_node(tunable, &base, &mine, if noted.is_some() { "" } else { filed_anchor });
        let theirs = Some(&deciding.cvar.default);
        let location = || project.location(&deciding.site.file, deciding.site.span.start);
        if !merge.takes_mine(name, Versions { base, mine: &mine, theirs, is_asked_for }, location) {
            continue;
        }
        if filed_base.is_some() && !is_other_project {
            ledger.forget(name);
            proposal.noted.insert(
                name.into(),
                Noted::Default { value: mine.clone(), anchor: tunable.anchor.to_string() },
            );
        } else if preset.source.path.is_some() {
            ledger.note(name, &mine);
        }
        taken.push((name, tunable, mine));
    }
    let changes = project.changes_of(&taken).map_err(|cause| refusal(&[cause]))?;
    refusals.extend(project.breakages(&changes));
    if !refusals.is_empty() {
        return Err(refusal(&refusals));
    }
    for (path, splices) in project.splices_by_file(&changes) {
        let mut edit = FileEdit::open(&project.path_of(path))?;
        if edit.old_text() != project.text(path) {
            return Err(refusal(&[format!("{}: it has changed since it was read", edit.path.display())]));
        }
        let summary = format!("{} changed", splices.len());
        edit.new_text = apply(project.text(path), splices);
        proposal.files.push(PlannedFile { diff: edit.diff(), edit, summary });
    }
    proposal.ledgers.push(ledger);
    Ok(proposal)
}
