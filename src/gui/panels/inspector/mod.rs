//! The game's nodes and resources at the playhead, in which any property can become a slider or a signal.

mod properties;
mod tree;

use crate::editor::Command;
use crate::gui::request::Cx;
use crate::gui::theme;
use crate::gui::widgets::{self, tight};
use eframe::egui::{Align2, CentralPanel, Context, Frame, Key, Label, Panel, RichText, Ui, Window, vec2};

#[derive(Default)]
pub(in crate::gui) struct Inspector {
    tree: tree::Tree,
    properties: properties::Properties,
}

impl Inspector {
    pub fn show(&mut self, ctx: &Context, cx: &mut Cx) {
        if !cx.workspace.analysis.objects.is_wanted {
            return;
        }
        let mut is_open = cx.workspace.game.has_objects();
        // It leaves the CVars and the timeline in sight, since what is picked goes to those.
        let screen = ctx.content_rect();
        let size = vec2((screen.width() * 0.55).min(860.0), screen.height() * 0.46);
        let window =
            Window::new("Inspect the game").collapsible(false).default_size(size).min_size([520.0, 200.0]);
        let window =
            window.pivot(Align2::RIGHT_TOP).default_pos(screen.right_top() + vec2(-12.0, theme::BAR + 8.0));
        let shown = window.open(&mut is_open).show(ctx, |ui| self.show_contents(ui, cx));
        let is_pointed_at = shown.is_some_and(|shown| shown.response.contains_pointer());
        if !is_open || is_pointed_at && ctx.input(|input| input.key_pressed(Key::Escape)) {
            cx.ask(Command::ShowObjects(false));
        }
    }

    fn show_contents(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let objects = &cx.workspace.analysis.objects;
        let palette = theme::of(ui);
        let status = match (&objects.seen, &objects.failure) {
            _ if objects.is_looking() => "Playing up to the playhead…".into(),
            (_, Some(cause)) => widgets::sentence_case(cause),
            (Some(seen), None) if cx.workspace.playback.transport.is_playing => {
                format!("As it was at {:.2} s. Pause to see it at the playhead.", seen.time_sec)
            }
            (Some(seen), None) => {
                format!("As it is at {:.2} s. Move the playhead to see another time.", seen.time_sec)
            }
            (None, None) => "The game has yet to start.".into(),
        };
        let colour = if objects.failure.is_some() { palette.caution } else { palette.weak };
        ui.add(Label::new(RichText::new(status).color(colour)).truncate());
        let Some(seen) = &objects.seen else { return ui.take_available_space() };
        let side = Panel::left("objects").frame(Frame::new()).default_size(ui.available_width() * 0.42);
        let selected =
            side.size_range(160.0..=480.0).show(ui, |ui| self.tree.show(tight(ui), &seen.tree)).inner;
        CentralPanel::no_frame().show(ui, |ui| match selected {
            Some(object) => self.properties.show(tight(ui), cx, &seen.tree, object),
            None => widgets::hint(ui, "Choose a node or a resource."),
        });
    }
}
