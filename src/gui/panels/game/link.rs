//! Listening for a game, and how the link stands.

use crate::document::{Command, GameCommand};
use crate::gui::action::Action;
use crate::gui::request::{Cx, Request};
use crate::gui::theme;
use crate::gui::widgets;
use crate::link::host::{Host, Presence, Stream};
use crate::record::{Columns, Tone};
use crate::text::one_line;
use eframe::egui::{Button, RichText, TextEdit, Ui};

/// How the link stands, in a word or two.
pub(in crate::gui) fn presence(host: &Host) -> (Tone, &'static str) {
    match host.presence {
        Presence::Awaited => (Tone::Info, "Listening"),
        Presence::Linked => (Tone::Good, "Linked"),
        Presence::Silent => (Tone::Caution, "Silent"),
        Presence::Gone(_) => (Tone::Caution, "Gone"),
    }
}

pub(super) fn show(ui: &mut Ui, cx: &mut Cx, address: &mut String, token: &mut String) {
    let (link, palette) = (&cx.workspace.game, theme::of(ui));
    widgets::heading(ui, "Any engine, over the link");
    widgets::padded(ui, |ui| {
        ui.horizontal(|ui| {
            Action::Listen.button(ui, cx, if link.host.is_some() { "Stop" } else { "Listen" });
            let field = TextEdit::singleline(address).margin(4).desired_width(130.0);
            ui.add_enabled(link.host.is_none(), field).accessible_name("Address to listen on").on_hover_text(
                "127.0.0.1 takes games on this machine only. 0.0.0.0 takes any, and needs a token",
            );
            let field = TextEdit::singleline(token).margin(4).hint_text("Token").password(true);
            ui.add_enabled(link.host.is_none(), field.desired_width(f32::INFINITY))
                .accessible_name("Token")
                .on_hover_text("What the game must greet with. On this machine alone it may be empty");
        });
        match &link.host {
            Some(host) => show_status(ui, cx, host),
            None => _ = ui.weak(
                "Press Listen and start your game: its CVars join the panel, and its signals the timeline. \
                 There is a Rust client, a Godot script and a one-page protocol; docs/link.md shows each.",
            ),
        }
        if let Some(stream) = &cx.workspace.player.game {
            show_recording(ui, cx, stream);
        }
        for notice in link.log.iter().rev().take(6) {
            let colour = if notice.tone < Tone::Caution { palette.weak } else { palette.caution };
            ui.label(RichText::new(&notice.text).small().color(colour));
        }
    });
}

fn show_status(ui: &mut Ui, cx: &mut Cx, host: &Host) {
    let (address, game) =
        (host.address(), cx.workspace.player.game.as_ref().map_or("", |stream| &stream.game));
    let text = match &host.presence {
        Presence::Awaited => format!("Listening on {address}. Start the game."),
        Presence::Linked => format!("{game} is linked, with {} CVars.", host.cvars.ids().count()),
        Presence::Silent => {
            format!("{game} is silent, as at a breakpoint. It gets your edits when it goes on.")
        }
        Presence::Gone(how) => format!("{how}. It gets your edits when it comes back to {address}."),
    };
    ui.colored_label(theme::of(ui).tone(presence(host).0), text);
    let (different, values) = (cx.workspace.game_differences(), &cx.workspace.preset_values);
    if !different.is_empty() && host.presence == Presence::Linked {
        for (id, held) in different.iter().take(6) {
            let name = values.registry().get(*id).short_name();
            ui.label(one_line(&format!("{name} is {} here, and {held} in the game", values.get(*id))));
        }
        ui.horizontal_wrapped(|ui| {
            for (command, label, help) in [
                (GameCommand::Push, "Send ours", "Give the game the values in the panel"),
                (
                    GameCommand::Pull,
                    "Take the game's",
                    "Put the game's values in the preset; Undo takes it back",
                ),
            ] {
                if ui.button(label).on_hover_text(help).clicked() {
                    cx.ask(Command::Game(command));
                }
            }
        });
    }
}

fn show_recording(ui: &mut Ui, cx: &mut Cx, stream: &Stream) {
    let recording = stream.recording();
    ui.horizontal_wrapped(|ui| {
        let has_ticks = recording.ticks > 0;
        let save = ui.add_enabled(has_ticks, Button::new("Save CSV…"));
        if save.on_hover_text("Write every signal, state and event, one row a tick").clicked() {
            cx.ask(match recording.to_csv(Columns::WithEvents) {
                Ok(bytes) => Command::Export("game.csv".into(), bytes).into(),
                Err(error) => Request::Refuse(error.to_string()),
            });
        }
        if ui.add_enabled(has_ticks, Button::new("Clear")).on_hover_text("Forget what was recorded").clicked()
        {
            cx.ask(Command::Game(GameCommand::ClearRecording));
        }
        let full = if stream.is_full() { ", and full" } else { "" };
        ui.weak(format!("{:.0} s recorded{full}", recording.time_sec(recording.ticks)));
    });
}
