//! The game that the open scene launches: how it stands, and what it prints.

use super::godot::GodotPanel;
use crate::editor::{Command, LaunchState, LaunchedGame, Workspace};
use crate::gui::action::Action;
use crate::gui::request::Cx;
use crate::gui::{theme, widgets};
use crate::record::Tone;
use crate::scene::GameCommandLine;
use eframe::egui::{Label, RichText, ScrollArea, Ui};

const OUTPUT_LINES: usize = 200;
const MAX_PLAYED_VALUES: usize = 20;

/// What the viewport must say of the scene's game, since the run on show is not what it would give.
pub(in crate::gui) fn banner(workspace: &Workspace) -> Option<(String, Tone)> {
    let game =
        workspace.connections.launcher.game.as_ref().filter(|_| workspace.playback.abilities().replays)?;
    let stale = if workspace.playback.run().ticks > 0 {
        "The last good run is on show, since "
    } else {
        "There is no run, since "
    };
    match &game.state {
        LaunchState::NeedsConsent => {
            Some(("This scene's game has not been launched. F5 asks again.".into(), Tone::Caution))
        }
        LaunchState::Starting => Some((game.log.task().unwrap_or("Starting the game…".into()), Tone::Info)),
        LaunchState::Failed(cause) => Some((format!("{stale}{cause}\nF5 tries again."), Tone::Alarm)),
        LaunchState::Ready => {
            let cure = |cause: &str| {
                if cause.contains("`scene`") || cause.contains("`player`") {
                    "\nThe Game tab has the choices."
                } else {
                    ""
                }
            };
            workspace.playback.failure().map(|cause| (format!("{stale}{cause}{}", cure(cause)), Tone::Alarm))
        }
    }
}

/// Shows all of a command and its folder.
pub(in crate::gui) fn show_command(ui: &mut Ui, command: &GameCommandLine) {
    let folder = command.folder.to_string_lossy().replace(char::is_control, "\u{fffd}");
    for (label, text) in [("Command", command.to_string()), ("Folder", folder)] {
        ui.label(RichText::new(label).small().weak());
        ui.add(Label::new(RichText::new(text).monospace().color(theme::of(ui).strong)).wrap());
    }
}

/// Lists the values that the open take was saved with, where those in use are others.
fn show_played_values(ui: &mut Ui, cx: &mut Cx) {
    let (played, values) = (cx.workspace.document.unused_played_values(), &cx.workspace.values);
    if played.is_empty() {
        return;
    }
    widgets::heading(ui, "This take was saved with other values");
    widgets::padded(ui, |ui| {
        for (id, value) in played.iter().take(MAX_PLAYED_VALUES) {
            ui.label(format!("{} was {value}, and is {}", values.registry().get(*id).name, values.get(*id)));
        }
        if ui
            .button("Use the take's values")
            .on_hover_text("Put them in the open preset; Undo takes it back")
            .clicked()
        {
            cx.ask(Command::UsePlayedValues);
        }
    });
}

pub(super) fn show(ui: &mut Ui, cx: &mut Cx, game: &LaunchedGame, godot: &mut GodotPanel) {
    let (palette, info) = (theme::of(ui), cx.workspace.document.launched_game.as_ref());
    widgets::heading(ui, "This scene's game");
    widgets::padded(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            let (tone, text) = match (&game.state, info) {
                (LaunchState::NeedsConsent, _) => (Tone::Caution, "Not launched".into()),
                (LaunchState::Ready, Some(info)) => {
                    (Tone::Good, format!("{} is ready, with {} CVars", info.name, info.cvars.len()))
                }
                (LaunchState::Starting | LaunchState::Ready, _) => (Tone::Info, "Starting".into()),
                (LaunchState::Failed(_), _) => (Tone::Alarm, "It could not be launched".into()),
            };
            Action::Launch.button(
                ui,
                cx,
                if game.state == LaunchState::NeedsConsent { "Launch…" } else { "Launch again" },
            );
            ui.colored_label(palette.tone(tone), text);
        });
        show_command(ui, &game.command);
        for warning in game.log.warnings() {
            ui.label(RichText::new(format!("Warning: {warning}")).small().color(palette.caution));
        }
    });
    show_played_values(ui, cx);
    godot.show(ui, cx, game.project.as_deref());
    widgets::heading(ui, "Its output");
    let lines = game.log.last_lines(OUTPUT_LINES);
    if lines.is_empty() {
        return widgets::hint(ui, "What the game prints is shown here.");
    }
    let area = ScrollArea::vertical().id_salt("game output").max_height(320.0).min_scrolled_height(200.0);
    area.auto_shrink([false, true]).stick_to_bottom(true).show(ui, |ui| {
        widgets::padded(ui, |ui| ui.label(RichText::new(lines.join("\n")).monospace().size(11.0)))
    });
}
