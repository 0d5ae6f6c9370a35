//! A decision in its own words, with links to the CVars that made it.

use crate::gui::request::{Cx, Request};
use crate::gui::theme;
use crate::gui::widgets::{self, Columns, sentence_case};
use crate::record::{EDIT, Rule, RuleId, Run, Tone, Why};
use eframe::egui::{Align, Rect, RichText, Ui};

pub(in crate::gui) fn title(run: &Run, why: &Why<RuleId>) -> String {
    match run.rule(why) {
        rule if *rule == EDIT => run.sentence(why),
        Rule { kind, reason, .. } if reason.is_empty() => sentence_case(kind),
        Rule { kind, reason, .. } => format!("{}: {}", sentence_case(kind), reason.replace('_', " ")),
    }
}

/// A mark and a title, with a note at the right.
pub(super) fn headline(ui: &Ui, rect: Rect, tone: Tone, title: &str, note: &str) {
    let mut columns = Columns(rect);
    let palette = theme::of(ui);
    widgets::mark(ui, columns.left(16.0), tone);
    let width = widgets::text(ui, columns.0, Align::Max, note, theme::SMALL, palette.weak);
    columns.right(width + 4.0);
    widgets::text(ui, columns.0, Align::Min, title, theme::BODY, palette.strong);
}

/// Shows the sentence, and each CVar that decided it at the value that the run had on this tick.
pub(super) fn explain(ui: &mut Ui, cx: &mut Cx, why: &Why<RuleId>, tick: usize) {
    let run = cx.workspace.playback.run();
    let registry = cx.workspace.values.registry();
    let sentence = run.sentence(why);
    let mut letters = sentence.chars();
    ui.label(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>());
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = [10.0, 0.0].into();
        ui.spacing_mut().interact_size.y = 16.0;
        ui.style_mut().wrap_mode = Some(eframe::egui::TextWrapMode::Extend);
        let named = run.rule(why).cvars.split_whitespace().filter_map(|name| run.conditions.cvar(name));
        for cvar in named.filter(|cvar| cvar.is_read) {
            let value = cvar.at(tick);
            let changed =
                if *value == cvar.default { String::new() } else { format!(" (default {})", cvar.default) };
            let text = RichText::new(format!("{} {value}{changed}", cvar.short_name())).small();
            let Some(id) =
                registry.find_exact(&cvar.name).filter(|_| cx.workspace.playback.abilities().takes_values)
            else {
                ui.label(text);
                continue;
            };
            if ui.link(text).on_hover_text(&registry.get(id).help).clicked() {
                cx.ask(Request::Reveal(id));
            }
        }
    });
}
