//! Listening for a game, and how the link stands.

use crate::editor::{Command, LinkCommand};
use crate::game::Admission;
use crate::game::live::{LinkServer, LinkState};
use crate::gui::action::Action;
use crate::gui::request::{Cx, Request};
use crate::gui::theme;
use crate::gui::widgets;
use crate::record::report::RunBuilder;
use crate::record::{Columns, Tone};
use crate::text::one_line;
use eframe::egui::{Button, RichText, TextEdit, Ui};

/// What the user has typed of who is let in.
pub(super) struct AdmissionFields {
    token: String,
    /// Between spaces or commas.
    origins: String,
    /// It is made for the user, and lasts until the editor closes.
    page_token: String,
    is_ending_copied: bool,
}

impl AdmissionFields {
    pub fn new() -> Self {
        Self {
            token: std::env::var("FEELBENCH_TOKEN").unwrap_or_default(),
            origins: String::new(),
            page_token: Admission::new_token().unwrap_or_default(),
            is_ending_copied: false,
        }
    }

    pub fn admission(&self) -> Admission {
        let origins = self.origins.split([' ', ',']).filter(|origin| !origin.is_empty()).map(String::from);
        Admission {
            token: self.token.clone(),
            page_token: self.page_token.clone(),
            origins: origins.collect(),
        }
    }
}

/// How the link stands, in a word or two.
pub(in crate::gui) fn presence(server: &LinkServer) -> (Tone, &'static str) {
    match server.state {
        LinkState::Awaited => (Tone::Info, "Listening"),
        LinkState::Linked => (Tone::Good, "Linked"),
        LinkState::Silent => (Tone::Caution, "Silent"),
        LinkState::Gone(_) => (Tone::Caution, "Gone"),
    }
}

pub(super) fn show(ui: &mut Ui, cx: &mut Cx, address: &mut String, fields: &mut AdmissionFields) {
    let link = &cx.workspace.connections.link;
    let palette = theme::of(ui);
    widgets::heading(ui, "Any engine, over the link");
    widgets::padded(ui, |ui| {
        ui.horizontal(|ui| {
            Action::Listen.button(ui, cx, if link.server.is_some() { "Stop" } else { "Listen" });
            let field = TextEdit::singleline(address).margin(4).desired_width(130.0);
            ui.add_enabled(link.server.is_none(), field)
                .accessible_name("Address to listen on")
                .on_hover_text(
                    "127.0.0.1 takes games on this machine only. 0.0.0.0 takes any, and needs a token",
                );
            let field = TextEdit::singleline(&mut fields.token).margin(4).hint_text("Token").password(true);
            ui.add_enabled(link.server.is_none(), field.desired_width(f32::INFINITY))
                .accessible_name("Token")
                .on_hover_text("What the game must greet with. On this machine alone it may be empty");
        });
        show_page_fields(ui, link.server.as_ref(), fields);
        match &link.server {
            Some(server) => show_status(ui, cx, server),
            None => _ = ui.weak(
                "Press Listen and start your game: its CVars join the panel, and its signals the timeline. \
                 docs/link.md shows the clients that there are, and the one-page protocol.",
            ),
        }
        if let Some(linked) = &cx.workspace.playback.linked {
            show_recording(ui, cx, linked);
        } else if cx.workspace.files.last_linked_recording().is_some() {
            Action::OpenLinkedRecording.button(ui, cx, "Open the last game's recording");
        }
        for notice in link.log.iter().rev().take(6) {
            let colour = if notice.tone < Tone::Caution { palette.weak } else { palette.caution };
            ui.label(RichText::new(&notice.text).small().color(colour));
        }
    });
}

/// What a game in a web page needs: the end of its URL, and its origin if that is not this machine.
fn show_page_fields(ui: &mut Ui, server: Option<&LinkServer>, fields: &mut AdmissionFields) {
    let Some(server) = server else {
        let field = TextEdit::singleline(&mut fields.origins)
            .margin(4)
            .hint_text("Origins of web pages from elsewhere");
        ui.add(field.desired_width(f32::INFINITY)).accessible_name("Origins").on_hover_text(
            "Pages that this machine serves to itself are let in. Name any other origin here, such as https://my.game",
        );
        fields.is_ending_copied = false;
        return;
    };
    ui.horizontal_wrapped(|ui| {
        let copy = ui.button("Copy for a web page");
        if copy.on_hover_text("Copy #feelbench=…, which links a page when it ends its URL").clicked() {
            ui.ctx().copy_text(format!(
                "#feelbench={}@127.0.0.1:{}",
                fields.page_token,
                server.address().port()
            ));
            fields.is_ending_copied = true;
        }
        if fields.is_ending_copied {
            ui.weak("Paste it at the end of the page's URL, and reload");
        }
    });
}

fn show_status(ui: &mut Ui, cx: &mut Cx, server: &LinkServer) {
    let address = server.address();
    let game = cx.workspace.playback.linked.as_ref().map_or("", RunBuilder::game_name);
    let text = match &server.state {
        LinkState::Awaited => format!("Listening on {address}. Start the game."),
        LinkState::Linked => format!("{game} is linked, with {} CVars.", server.cvars.ids().count()),
        LinkState::Silent => {
            format!("{game} is silent, as at a breakpoint. It gets your edits when it goes on.")
        }
        LinkState::Gone(how) => format!("{how}. It gets your edits when it comes back to {address}."),
    };
    ui.colored_label(theme::of(ui).tone(presence(server).0), text);
    if cx.workspace.connections.link.is_held_back {
        ui.colored_label(
            theme::of(ui).caution,
            "It is sent nothing, since the open preset was tuned for another game.",
        );
        let send = ui.button("Send it anyway").on_hover_text("The preset is this game's from then on");
        if send.clicked() {
            cx.ask(Command::Link(LinkCommand::SendPreset));
        }
        return;
    }
    let different = cx.workspace.connections.link.differences(&cx.workspace.preset_values);
    let values = &cx.workspace.preset_values;
    if !different.is_empty() && server.state == LinkState::Linked {
        for (id, held) in different.iter().take(6) {
            let name = values.registry().get(*id).short_name();
            ui.label(one_line(&format!("{name} is {} here, and {held} in the game", values.get(*id))));
        }
        ui.horizontal_wrapped(|ui| {
            for (command, label, help) in [
                (LinkCommand::Push, "Send ours", "Give the game the values in the panel"),
                (
                    LinkCommand::Pull,
                    "Take the game's",
                    "Put the game's values in the preset; Undo takes it back",
                ),
            ] {
                if ui.button(label).on_hover_text(help).clicked() {
                    cx.ask(Command::Link(command));
                }
            }
        });
    }
}

fn show_recording(ui: &mut Ui, cx: &mut Cx, linked: &RunBuilder) {
    let run = linked.run();
    ui.horizontal_wrapped(|ui| {
        let has_ticks = run.ticks > 0;
        let save = ui.add_enabled(has_ticks, Button::new("Save recording…"));
        if save.on_hover_text("Write the whole run to one file, which opens with no game at hand").clicked() {
            cx.requests.extend([Action::UseLinked, Action::SaveRecording].map(Request::from));
        }
        let save = ui.add_enabled(has_ticks, Button::new("Save CSV…"));
        if save.on_hover_text("Write every signal, state and event, one row a tick").clicked() {
            cx.ask(match run.to_csv(Columns::WithEvents) {
                Ok(bytes) => Command::Export("game.csv".into(), bytes).into(),
                Err(error) => Request::Refuse(error.to_string()),
            });
        }
        if ui.add_enabled(has_ticks, Button::new("Clear")).on_hover_text("Start a new recording").clicked() {
            cx.ask(Command::ClearLinkedRun);
        }
        let full = if linked.is_full() { ", and full" } else { "" };
        ui.weak(format!("{:.0} s recorded{full}", run.time_sec(run.ticks)));
    });
}
