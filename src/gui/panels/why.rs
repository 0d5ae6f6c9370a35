//! A decision in its own words, with links to the CVars that made it.

use crate::editor::{Ghost, TransportCommand};
use crate::gui::focus::ScriptLine;
use crate::gui::request::{Cx, Request};
use crate::gui::theme;
use crate::gui::widgets::{self, Columns, sentence_case};
use crate::record::trace::{Parting, Trace};
use crate::record::{EDIT, Rule, RuleId, Run, SIGNAL_KIND, Tone, Why};
use eframe::egui::text::{LayoutJob, TextFormat};
use eframe::egui::{Align, CursorIcon, FontId, Label, Rect, RichText, Sense, Ui};
use std::sync::Arc;

pub(in crate::gui) fn title(run: &Run, why: &Why<RuleId>) -> String {
    match run.rule(why) {
        rule if *rule == EDIT => run.sentence(why),
        Rule { kind, reason, .. } if reason.is_empty() => sentence_case(kind),
        // These are names in a game's code.
        Rule { kind, reason, .. }
            if [SIGNAL_KIND, "ray", "sweep"].contains(&&**kind) && run.catalog.is_reported =>
        {
            format!("{}: {reason}", sentence_case(kind))
        }
        Rule { kind, reason, .. } => {
            let origin = run.origin_of_lift(why).map(|function| format!(", from {function}()"));
            format!("{}: {}{}", sentence_case(kind), reason.replace('_', " "), origin.unwrap_or_default())
        }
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

/// A sentence with what it has between backticks set as code.
fn with_code(ui: &Ui, sentence: &str) -> LayoutJob {
    let palette = theme::of(ui);
    let formats = [
        TextFormat::simple(theme::BODY, palette.text),
        TextFormat::simple(FontId::monospace(11.0), palette.strong),
    ];
    let mut job = LayoutJob::default();
    for (piece, format) in sentence.split('`').zip(formats.iter().cycle()) {
        job.append(piece, 0.0, TextFormat { valign: Align::Center, ..format.clone() });
    }
    job
}

/// Shows the sentence, and each CVar that decided it at the value that the run had on this tick.
pub(super) fn explain(ui: &mut Ui, cx: &mut Cx, why: &Why<RuleId>, tick: usize) {
    let run = cx.workspace.playback.run();
    let registry = cx.workspace.values.registry();
    let sentence = run.sentence(why);
    let mut letters = sentence.chars();
    let sentence: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    match why.cause {
        Some(_) => ui.label(with_code(ui, &sentence)),
        None => ui.label(sentence),
    };
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = [10.0, 0.0].into();
        ui.spacing_mut().interact_size.y = 16.0;
        ui.style_mut().wrap_mode = Some(eframe::egui::TextWrapMode::Extend);
        link_lines(ui, cx, why, tick);
        let of_lines: Vec<_> =
            run.cvars_of_cause(why).into_iter().map(|name| name_in_use(cx, name)).collect();
        let names = run.rule(why).cvars.split_whitespace().chain(of_lines.iter().copied());
        let named = names.filter_map(|name| run.conditions.cvar(name));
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
        link_spare_cvars(ui, cx, &of_lines);
    });
}

/// The name that the open game's CVar has here, which may not be its usual one.
pub(in crate::gui) fn name_in_use<'a: 'n, 'n>(cx: &Cx<'a>, usual_name: &'n str) -> &'n str {
    cx.workspace
        .document
        .game_info()
        .and_then(|info| info.renamed.get(usual_name))
        .map_or(usual_name, String::as_str)
}

/// Shows a line that something on a tick came of, at the tick on which it last ran by then.
pub(super) fn go_to_cause(cx: &mut Cx, line: ScriptLine, tick: usize) {
    let run = cx.workspace.playback.run();
    let ran_on = run.trace.ticks_of_line(&line.file, line.line).into_iter().rfind(|own| *own <= tick);
    cx.ask(TransportCommand::Seek(run.time_sec(ran_on.unwrap_or(tick))));
    cx.ask(Request::ShowLine(line));
}

/// Links to each line of the game's code that a decision came of.
fn link_lines(ui: &mut Ui, cx: &mut Cx, why: &Why<RuleId>, tick: usize) {
    let mut linked = Vec::new();
    for point in cx.workspace.playback.run().cause(why) {
        let line = ScriptLine::from(point);
        if !linked.contains(&line) {
            let link = ui.link(RichText::new(point.location()).small());
            if link.on_hover_text(format!("Show `{}` in the Source view", point.code)).clicked() {
                go_to_cause(cx, line.clone(), tick);
            }
            linked.push(line);
        }
    }
}

/// Links to the numbers among some that are written in the code, and have no slider yet.
fn link_spare_cvars(ui: &mut Ui, cx: &mut Cx, names: &[&str]) {
    let playback = &cx.workspace.playback;
    let Some(info) = cx.workspace.document.game_info().filter(|_| playback.abilities().replays) else {
        return;
    };
    let lacking = names.iter().filter(|name| playback.run().conditions.cvar(name).is_none());
    // A zero is there to be compared with, or to reset something.
    for cvar in lacking
        .filter_map(|name| info.spare_cvars.get(*name))
        .filter(|cvar| cvar.default.number() != Some(0.0))
    {
        let link = ui.link(RichText::new(format!("Tune the {}", cvar.default)).small());
        if link.on_hover_text(format!("Tune it as {}", cvar.name)).clicked() {
            cx.ask(Request::PickNumber(cvar.name.clone()));
        }
    }
}

/// Where the run on show parts from a variant's, kept for as long as their traces are the same.
#[derive(Default)]
pub(in crate::gui) struct KnownParting {
    traces: [Arc<Trace>; 2],
    parting: Option<Parting>,
}

impl KnownParting {
    pub fn of(&mut self, cx: &Cx, ghost: &Ghost) -> Option<&Parting> {
        let runs = [cx.workspace.playback.run(), ghost.run];
        if runs.iter().zip(&self.traces).any(|(run, known)| !Arc::ptr_eq(&run.trace, known)) {
            *self = Self { traces: runs.map(|run| run.trace.clone()), parting: Parting::of(runs) };
        }
        self.parting.as_ref().filter(|_| ghost.run.hz == runs[0].hz)
    }
}

/// A link to the tick and the line at which two runs part.
pub(in crate::gui) fn show_parting(ui: &mut Ui, cx: &mut Cx, parting: &Parting) {
    let [ours, theirs] = &parting.outcomes;
    let text = format!("They part at {}: {ours} now, against {theirs}", parting.point.location());
    let label =
        Label::new(RichText::new(text).small().color(theme::of(ui).accent)).truncate().sense(Sense::click());
    if ui
        .add(label)
        .on_hover_cursor(CursorIcon::PointingHand)
        .on_hover_text(format!("Go to `{}` on that tick", parting.point.code))
        .clicked()
    {
        cx.ask(TransportCommand::Seek(cx.workspace.playback.run().time_sec(parting.tick)));
        cx.ask(Request::ShowLine((&parting.point).into()));
    }
}
