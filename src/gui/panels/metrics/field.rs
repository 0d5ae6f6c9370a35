//! The line in which the user writes a metric, with completion and an error that points at its place.

use crate::editor::Command;
use crate::gui::request::Cx;
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::record::OwnMetric;
use crate::record::expression::{Completion, Scope, spelled};
use eframe::egui::text::{CCursor, CCursorRange, LayoutJob};
use eframe::egui::{
    Align, Area, Context, EventFilter, Frame, Id, Key, Modifiers, Order, Pos2, RichText, Sense, Stroke,
    TextBuffer, TextEdit, TextFormat, Ui, vec2,
};
use std::ops::Range;

const ID: &str = "metric line";
const MAX_OFFERED: usize = 8;

#[derive(Default)]
pub(in crate::gui) struct MetricField {
    /// `NAME = EXPRESSION`, or an expression alone.
    line: String,
    /// The name of the metric that the line will replace.
    replaces: Option<String>,
    /// The completion that Tab takes.
    chosen: usize,
    /// Whether the pointer was over the completions in the last frame. A click there takes the keyboard
    /// from the line before it lands.
    is_over_offers: bool,
}

/// What the line comes to.
enum Draft {
    Empty,
    /// The metrics with this one among them, and its value as it is shown.
    Valid(Vec<OwnMetric>, String),
    /// The cause, and the bytes of the line that are at fault.
    Faulty(String, Range<usize>),
}

impl MetricField {
    pub fn focus(&self, ctx: &Context) {
        widgets::focus_text(ctx, Id::unique(ID), &self.line, usize::MAX);
    }

    /// Puts a metric in the line, to be changed.
    pub(super) fn edit(&mut self, metric: &OwnMetric, ctx: &Context) {
        self.line = metric.to_line();
        self.replaces = Some(metric.name.clone());
        self.focus(ctx);
    }

    /// The byte at which the expression begins, behind the name if there is one.
    fn expression_start(&self) -> usize {
        self.line.trim_end().len() - OwnMetric::from_line(&self.line).expression.len()
    }

    fn draft(&self, cx: &Cx) -> Draft {
        if self.line.trim().is_empty() {
            return Draft::Empty;
        }
        let run = cx.workspace.playback.run();
        let typed = OwnMetric::from_line(&self.line);
        let mut metrics = super::own_metrics(cx).to_vec();
        let index =
            metrics.iter().position(|old| Some(&old.name) == self.replaces.as_ref()).unwrap_or(metrics.len());
        metrics.splice(index..metrics.len().min(index + 1), [typed]);
        // A scene refuses any metric that does not parse; another run keeps those that it had.
        let mut checked = run.check_own_metrics(&metrics);
        if checked.is_ok() && cx.workspace.playback.abilities().replays {
            checked = Scope { own: &metrics, ..cx.workspace.document.scene.edited.scope() }
                .check_own_metrics(|_| true);
        }
        let start = self.expression_start();
        match checked {
            Ok(()) => {
                let measured = run.evaluate_metrics(&metrics).swap_remove(index);
                Draft::Valid(metrics, widgets::measured(measured.value, &measured.metric.unit))
            }
            Err(error) if error.index != index && error.place.is_some() => {
                Draft::Faulty(format!("in {}: {}", metrics[error.index].name, error.cause), 0..0)
            }
            Err(error) => Draft::Faulty(
                error.cause,
                error.place.map_or(0..start, |at| start + at.start..start + at.end),
            ),
        }
    }

    /// The bytes that a completion would replace, and the completions.
    fn offers(&self, ctx: &Context, cx: &Cx) -> (Range<usize>, Vec<Completion>) {
        let cursor = TextEdit::load_state(ctx, Id::unique(ID)).and_then(|state| state.cursor.char_range());
        let end = cursor
            .map_or(self.line.len(), |cursor| self.line.byte_index_from_char_index(cursor.primary.index).0);
        let start = self.expression_start().min(end);
        let (offset, mut offers) = cx.workspace.playback.run().scope().completions(&self.line[start..end]);
        offers.truncate(MAX_OFFERED);
        (start + offset..end, offers)
    }

    fn complete(&mut self, ctx: &Context, place: Range<usize>, text: &str) {
        self.line.replace_range(place.clone(), text);
        self.focus(ctx);
        let mut state = TextEdit::load_state(ctx, Id::unique(ID)).unwrap_or_default();
        let cursor = CCursor::new(self.line[..place.start + text.len()].chars().count());
        state.cursor.set_char_range(Some(CCursorRange::one(cursor)));
        state.store(ctx, Id::unique(ID));
        self.chosen = 0;
    }

    /// Up and Down choose a completion, and Tab takes it.
    fn take_keys(&mut self, ui: &Ui, cx: &Cx) {
        let (place, offers) = self.offers(ui.ctx(), cx);
        let take = |key| !offers.is_empty() && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let step = isize::from(take(Key::ArrowDown)) - isize::from(take(Key::ArrowUp));
        self.chosen = self.chosen.saturating_add_signed(step).min(offers.len().saturating_sub(1));
        if !self.line.is_empty() && take(Key::Tab) {
            self.complete(ui.ctx(), place, &offers[self.chosen].text);
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if ui.memory(|memory| memory.has_focus(Id::unique(ID))) {
            self.take_keys(ui, cx);
        }
        let palette = theme::of(ui);
        let fault = if let Draft::Faulty(_, place) = self.draft(cx) { place } else { 0..0 };
        let mut layout = |ui: &Ui, text: &dyn TextBuffer, _| {
            ui.painter().layout_job(marked(text.as_str(), &fault, palette))
        };
        let example = cx
            .workspace
            .playback
            .run()
            .catalog
            .signals
            .first()
            .map_or("signal".into(), |first| spelled(&first.name));
        let under = widgets::padded(ui, |ui| {
            let field =
                TextEdit::singleline(&mut self.line).id(Id::unique(ID)).layouter(&mut layout).margin(4);
            let field = ui.add(
                field.hint_text(format!("Add a metric: peak = max({example})")).desired_width(f32::INFINITY),
            );
            let field = field.accessible_name("Metric line").on_hover_text(
                "A name and an expression over signals and events. Tab completes. Or Shift-drag a plot, and click a statistic",
            );
            if field.changed() {
                self.chosen = 0;
                ui.ctx().request_repaint();
            }
            if field.gained_focus() {
                field.scroll_to_me(None);
            }
            let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
            let is_escaped = ui.input(|input| input.key_pressed(Key::Escape));
            match self.draft(cx) {
                _ if field.lost_focus() && is_escaped => *self = Self::default(),
                Draft::Empty => self.replaces = None,
                Draft::Valid(metrics, _) if field.lost_focus() && is_entered => {
                    cx.ask(Command::SetMetrics(metrics));
                    *self = Self::default();
                }
                Draft::Valid(_, value) => {
                    _ = ui.label(RichText::new(format!("Gives {value}. Enter keeps it")).small().weak())
                }
                Draft::Faulty(cause, _) => {
                    ui.label(RichText::new(cause).small().color(palette.alarm));
                    if field.lost_focus() && is_entered {
                        field.request_focus();
                    }
                }
            }
            let keys = EventFilter {
                tab: !self.line.is_empty(),
                horizontal_arrows: true,
                vertical_arrows: true,
                escape: false,
            };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(field.id, keys));
            (field.has_focus() || self.is_over_offers).then(|| ui.min_rect())
        });
        self.is_over_offers = under
            .is_some_and(|rect| self.show_offers(ui, cx, rect.left_bottom() + vec2(0.0, 2.0), rect.width()));
    }

    /// Shows the completions. Returns whether the pointer is over them.
    fn show_offers(&mut self, ui: &Ui, cx: &Cx, corner: Pos2, width: f32) -> bool {
        let (place, offers) = self.offers(ui.ctx(), cx);
        let palette = theme::of(ui);
        if offers.is_empty() {
            return false;
        }
        let area = Area::new(Id::unique("metric completions")).order(Order::Foreground).fixed_pos(corner);
        let shown = area.show(ui.ctx(), |ui| {
            Frame::popup(ui.style()).inner_margin(2).show(ui, |ui| {
                ui.set_width(width - 6.0);
                ui.spacing_mut().item_spacing.y = 0.0;
                for (index, offer) in offers.iter().enumerate() {
                    let row = widgets::row(ui, ROW - 2.0, Sense::CLICK, index == self.chosen, || {
                        format!("Complete to {}", offer.text)
                    });
                    let mut columns = Columns::of(&row);
                    let text_width =
                        widgets::text(ui, columns.0, Align::Min, &offer.text, theme::BODY, palette.strong);
                    columns.left(text_width + 8.0);
                    widgets::text(ui, columns.0, Align::Max, &offer.note, theme::SMALL, palette.weak);
                    if row.clicked() {
                        self.complete(ui.ctx(), place.clone(), &offer.text);
                    }
                }
            })
        });
        shown.response.contains_pointer()
    }
}

/// The text with the bytes at fault in the colour of an alarm, and underlined.
fn marked(text: &str, fault: &Range<usize>, palette: &theme::Palette) -> LayoutJob {
    let plain = TextFormat::simple(theme::BODY, palette.strong);
    let mut job = LayoutJob::default();
    // The text may have been typed in since the fault was found.
    let fault = if text.get(fault.clone()).is_some() { fault.clone() } else { 0..0 };
    let faulty =
        TextFormat { color: palette.alarm, underline: Stroke::new(1.5, palette.alarm), ..plain.clone() };
    job.append(&text[..fault.start], 0.0, plain.clone());
    job.append(&text[fault.clone()], 0.0, faulty);
    job.append(&text[fault.end..], 0.0, plain);
    job
}
