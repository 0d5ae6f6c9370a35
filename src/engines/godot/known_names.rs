//! The events and states that a Godot project's runs can have.

use super::Project;
use super::script::{Report, ReportKind};
use crate::record::expression::{KnownNames, Names};

/// Each kind of event that every Godot game can have, with its reasons.
const EVENTS: [(&str, &[&str]); 4] = [
    ("take_off", &["jump", "fall"]),
    ("landing", &["jump", "fall"]),
    ("wall", &["hit"]),
    ("game", &["restart", "quit"]),
];
const CONTACTS: [&str; 3] = ["floor", "wall", "air"];
/// Godot's own actions that a menu answers to with no script naming them.
const MENU_ACTIONS: [&str; 7] =
    ["ui_accept", "ui_select", "ui_cancel", "ui_left", "ui_right", "ui_up", "ui_down"];

pub(super) fn known_names(project: &Project) -> KnownNames {
    let mut known = KnownNames { events: Names::closed(), bands: Names::closed() };
    for (kind, reasons) in EVENTS {
        reasons.iter().for_each(|reason| known.events.add(Some(kind), Some(reason)));
    }
    CONTACTS.iter().for_each(|state| known.bands.add(Some("contact"), Some(state)));
    for action in project.actions().into_iter().chain(MENU_ACTIONS) {
        known.bands.add(Some(action), Some("held"));
    }
    if project.mentions(&["add_action"]) {
        known.bands.add(None, Some("held"));
    }
    // A property that holds text gives a band with any states.
    project.spec.signals.keys().for_each(|name| known.bands.add(Some(name), None));
    for Report { kind, name, detail } in project.reports() {
        let names = if kind == ReportKind::Event { &mut known.events } else { &mut known.bands };
        names.add(name.as_deref(), detail.as_deref());
    }
    known
}
