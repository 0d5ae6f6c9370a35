//! The game that the open scene launches: how it stands, and what it prints.

use super::options::OptionsPanel;
use crate::editor::{Command, GameState, OpenGame, Workspace};
use crate::game::CommandLine;
use crate::gui::action::Action;
use crate::gui::request::Cx;
use crate::gui::{theme, widgets};
use crate::record::Tone;
use eframe::egui::{Label, RichText, ScrollArea, Ui};

const OUTPUT_LINES: usize = 200;
const MAX_PLAYED_VALUES: usize = 20;

/// What the viewport must say, where the run on show is not the one that the scene would give.
pub(in crate::gui) fn banner(workspace: &Workspace) -> Option<(String, Tone)> {
    let playback = &workspace.playback;
    let lead = if playback.run().ticks > 0 {
        "The last good run is on show, since"
    } else {
        "There is no run, since"
    };
    let game = workspace.game.open.as_ref().filter(|_| playback.abilities().replays);
    match game.map(|game| (game, &game.state)) {
        Some((_, GameState::NeedsConsent)) => {
            Some(("This scene's game has not been launched. F5 asks again.".into(), Tone::Caution))
        }
        Some((game, GameState::Starting)) => {
            Some((game.log.task().unwrap_or("Starting the game…".into()), Tone::Info))
        }
        Some((_, GameState::Failed(cause))) => {
            Some((format!("{lead} {cause}\nF5 tries again."), Tone::Alarm))
        }
        Some((_, GameState::Ready(_))) | None => {
            let cause = playback.failure()?;
            let mut choices = game.iter().flat_map(|game| &game.outline.choices);
            let names_a_choice = choices.any(|choice| cause.contains(&format!("`{}`", choice.key)));
            let cure = if names_a_choice { "\nThe Game tab has the choices." } else { "" };
            Some((format!("{lead} {cause}{cure}"), Tone::Alarm))
        }
    }
}

/// Shows all of a command and its folder.
pub(in crate::gui) fn show_command(ui: &mut Ui, command: &CommandLine) {
    let folder = command.folder.to_string_lossy().replace(char::is_control, "\u{fffd}");
    for (label, text) in [("Command", command.to_string()), ("Folder", folder)] {
        ui.label(RichText::new(label).small().weak());
        ui.add(Label::new(RichText::new(text).monospace().color(theme::of(ui).strong)).wrap());
    }
}

/// Lists the values that the open take was saved with, where those in use are others.
fn show_played_values(ui: &mut Ui, cx: &mut Cx) {
    let played = cx.workspace.document.unused_played_values();
    let values = &cx.workspace.values;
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

pub(super) fn show(ui: &mut Ui, cx: &mut Cx, game: &OpenGame, options: &mut OptionsPanel) {
    let palette = theme::of(ui);
    let info = cx.workspace.document.game_info();
    widgets::heading(ui, "This scene's game");
    widgets::padded(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            let (tone, text) = match (&game.state, info) {
                (GameState::NeedsConsent, _) => (Tone::Caution, "Not launched".into()),
                (GameState::Ready(_), Some(info)) => {
                    (Tone::Good, format!("{} is ready, with {} CVars", info.name, info.cvars.len()))
                }
                (GameState::Starting | GameState::Ready(_), _) => (Tone::Info, "Starting".into()),
                (GameState::Failed(_), _) => (Tone::Alarm, "It could not be launched".into()),
            };
            Action::Launch.button(
                ui,
                cx,
                if matches!(game.state, GameState::NeedsConsent) { "Launch…" } else { "Launch again" },
            );
            ui.colored_label(palette.tone(tone), text);
        });
        show_command(ui, &game.command);
        for warning in game.log.warnings() {
            ui.label(RichText::new(format!("Warning: {warning}")).small().color(palette.caution));
        }
    });
    show_played_values(ui, cx);
    options.show(ui, cx, game);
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
