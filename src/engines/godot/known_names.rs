//! The events and states that a Godot project's runs can have.

use super::GodotProject;
use super::script::{Report, ReportKind};
use crate::record::expression::{KnownNames, Names};
use crate::record::report::add_player_names;

/// Godot's own actions that a menu answers to with no script naming them.
const MENU_ACTIONS: [&str; 7] =
    ["ui_accept", "ui_select", "ui_cancel", "ui_left", "ui_right", "ui_up", "ui_down"];

pub(super) fn known_names(project: &GodotProject) -> KnownNames {
    let mut known = KnownNames { events: Names::closed(), bands: Names::closed() };
    add_player_names(&mut known);
    known.events.add(Some("game"), Some("quit"));
    for action in project.actions().into_iter().chain(MENU_ACTIONS) {
        known.bands.add(Some(action), Some("held"));
    }
    if project.mentions(&["add_action"]) {
        known.bands.add(None, Some("held"));
    }
    // A property that holds text gives a band with any states.
    for name in project.options.signals.keys() {
        known.bands.add(Some(name), None);
    }
    for Report { kind, name, detail } in project.reports() {
        let names = if kind == ReportKind::Event { &mut known.events } else { &mut known.bands };
        names.add(name.as_deref(), detail.as_deref());
    }
    known
}
