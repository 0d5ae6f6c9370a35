//! A decision in its own words, with links to the CVars that made it.

use crate::cvar::CVarId;
use crate::gui::request::{Cx, Request};
use crate::gui::theme;
use crate::gui::widgets::{self, Columns, sentence_case};
use crate::link::host::Stream;
use crate::record::{EDIT, Why};
use eframe::egui::{Align, Rect, RichText, Ui};

pub(super) fn title(why: &Why, names: &[String]) -> String {
    match why.rule.reason {
        _ if std::ptr::eq(why.rule, &EDIT) => why.sentence(names),
        "" => sentence_case(why.rule.kind),
        reason => format!("{}: {}", sentence_case(why.rule.kind), reason.replace('_', " ")),
    }
}

/// A mark and a title, with a note at the right.
pub(super) fn headline(ui: &Ui, rect: Rect, why: &Why, title: &str, note: &str) {
    let (mut columns, palette) = (Columns(rect), theme::of(ui));
    widgets::mark(ui, columns.left(16.0), why.rule.tone);
    let width = widgets::text(ui, columns.0, Align::Max, note, theme::SMALL, palette.weak);
    columns.right(width + 4.0);
    widgets::text(ui, columns.0, Align::Min, title, theme::BODY, palette.strong);
}

pub(super) fn explain(ui: &mut Ui, cx: &mut Cx, why: &Why, tick: usize) {
    let (values, recording) = (
        if cx.workspace.document.trial.is_some() {
            cx.workspace.player.run().values()
        } else {
            &cx.workspace.values
        },
        cx.workspace.player.recording(),
    );
    let game = cx.workspace.player.game.as_ref().filter(|_| cx.workspace.player.shown_run().is_none());
    let sentence = why.sentence(&recording.names);
    let mut letters = sentence.chars();
    ui.label(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>());
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = [10.0, 0.0].into();
        ui.spacing_mut().interact_size.y = 16.0;
        ui.style_mut().wrap_mode = Some(eframe::egui::TextWrapMode::Extend);
        let (registry, in_use) = (values.registry(), cx.workspace.cvars_in_use());
        let is_meant = |id: &CVarId| game.is_some() || registry.is_built_in(*id);
        for id in why.rule.cvars.iter().filter_map(|name| registry.find_among(name, &in_use)).filter(is_meant)
        {
            let cvar = values.registry().get(id);
            // A game's past was not replayed with the values that the panel has now.
            let held = |game: &'_ Stream| {
                cvar.engine_name.iter().chain([&cvar.name]).find_map(|name| game.held_at(name, tick)).cloned()
            };
            let value = &game.and_then(held).unwrap_or_else(|| values.get(id).clone());
            let changed =
                if *value == cvar.default { String::new() } else { format!(" (default {})", cvar.default) };
            let link = ui.link(RichText::new(format!("{} {value}{changed}", cvar.short_name())).small());
            if link.on_hover_text(&cvar.help).clicked() {
                cx.ask(Request::Reveal(id));
            }
        }
    });
}
