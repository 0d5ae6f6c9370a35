//! A game that runs beside the editor.

mod launched;
mod link;
mod options;
mod unreal;

pub(in crate::gui) use launched::{banner, show_command};
pub(in crate::gui) use link::presence;
pub(in crate::gui) use options::add_signal;

use crate::editor::{Command, LinkCommand};
use crate::game::live::SyncStatus;
use crate::gui::action::Action;
use crate::gui::icons::Icon;
use crate::gui::request::Cx;
use crate::gui::widgets;
use crate::record::Tone;
use eframe::egui::{ScrollArea, Ui};

#[derive(Clone, Debug, serde::Deserialize, serde::Serialize)]
#[serde(default)]
pub(in crate::gui) struct Addresses {
    link: String,
    unreal: String,
}

impl Default for Addresses {
    fn default() -> Self {
        Self { link: crate::link::DEFAULT_ADDRESS.into(), unreal: "http://127.0.0.1:30010".into() }
    }
}

pub(in crate::gui) struct GamePanel {
    pub addresses: Addresses,
    /// They hold secrets, and so are not remembered.
    admission: link::AdmissionFields,
    options: options::OptionsPanel,
}

impl GamePanel {
    pub fn new(addresses: Addresses) -> Self {
        Self { addresses, options: Default::default(), admission: link::AdmissionFields::new() }
    }

    pub fn listen(&self) -> Command {
        let admission = self.admission.admission();
        Command::Link(LinkCommand::Listen { address: self.addresses.link.clone(), admission })
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ScrollArea::vertical().id_salt("game").auto_shrink(false).show(ui, |ui| {
            if let Some(game) = &cx.workspace.game.open {
                launched::show(ui, cx, game, &mut self.options);
                ui.separator();
            }
            link::show(ui, cx, &mut self.addresses.link, &mut self.admission);
            ui.separator();
            unreal::show(ui, cx, &mut self.addresses.unreal);
        });
    }
}

/// A status's mark, its colour and its words.
pub(in crate::gui) fn describe(status: &SyncStatus) -> (Icon, Tone, String) {
    match status {
        SyncStatus::Confirmed => (Icon::Tick, Tone::Good, "confirmed".into()),
        SyncStatus::Waiting => (Icon::Waiting, Tone::Info, "not in the game yet".into()),
        SyncStatus::Different(held) => {
            (Icon::Unequal, Tone::Alarm, format!("the game has {}", crate::text::excerpt(held)))
        }
        SyncStatus::Unknown => (Icon::Close, Tone::Caution, "unknown to the game".into()),
    }
}

/// Shows why a panel that needs a replay is off, and the way back to the scene.
pub(in crate::gui) fn say_off(ui: &mut Ui, cx: &mut Cx, why: &str) {
    widgets::padded(ui, |ui| {
        ui.weak(why);
        Action::UseScript.button(ui, cx, "Show the scene");
        if cx.workspace.connections.link.is_linked() {
            ui.weak("The game stays linked, and goes on getting your edits.");
        }
    });
}
