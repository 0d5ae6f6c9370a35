//! The events and states that a Godot project's runs can have.

use super::GodotProject;
use super::literal::Literal;
use super::script::{MemberKind, Report, ReportKind};
use crate::record::SIGNAL_KIND;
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
    add_unasked_names(project, &mut known);
    for Report { kind, name, detail } in project.reports() {
        let names = if kind == ReportKind::Event { &mut known.events } else { &mut known.bands };
        names.add(name.as_deref(), detail.as_deref());
    }
    known
}

/// The name of a node's variable, where another has the variable's own.
pub(super) fn name_with_owner(owner: &str, variable: &str) -> String {
    let mut name = String::new();
    for letter in owner.chars() {
        if letter.is_uppercase() && name.ends_with(char::is_lowercase) {
            name.push('_');
        }
        name.push(if letter.is_alphanumeric() { letter } else { '_' });
    }
    format!("{}_{variable}", name.to_lowercase())
}

/// Adds the scripts' signals, and the bands that their variables and the animations may give.
fn add_unasked_names(project: &GodotProject, known: &mut KnownNames) {
    let mut bands = std::collections::HashSet::from(["animation"]);
    for script in project.sources.scripts.values() {
        for name in &script.signals {
            known.events.add(Some(SIGNAL_KIND), Some(name));
        }
        for member in script.members.iter().filter(|member| member.kind != MemberKind::Constant) {
            let is_number = matches!(
                member.literal,
                Some(Literal::Number(_) | Literal::Degrees(_) | Literal::Compound | Literal::Flag(_))
            );
            if !is_number || member.name.contains("state") || !member.hints.choices.is_empty() {
                bands.insert(&member.name);
            }
        }
    }
    for name in &bands {
        known.bands.add(Some(name), None);
    }
    for node in &project.nodes {
        let animation = node.class.starts_with("Animat").then_some("animation");
        for name in
            node.variables.iter().map(String::as_str).chain(animation).filter(|name| bands.contains(name))
        {
            let owner = node.path.rsplit('/').next().unwrap_or_default();
            known.bands.add(Some(&name_with_owner(owner, name)), None);
        }
    }
}
