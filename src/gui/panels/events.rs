//! The log of events, with repeats folded.

use super::why;
use crate::editor::{Playback, TransportCommand};
use crate::gui::request::Cx;
use crate::gui::scroller::Scroller;
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::record::{Fold, Run, Tone};
use eframe::egui::{Align, Frame, Id, Panel, ScrollArea, Sense, Ui, vec2};

#[derive(Clone, Debug, Default, PartialEq)]
enum Filter {
    #[default]
    Notable,
    All,
    Kind(String),
    /// Those that have every one of these words in their title or their sentence.
    Words(String),
}

impl Filter {
    fn label(&self) -> String {
        match self {
            Self::Notable => "Notable".into(),
            Self::All => "All kinds".into(),
            Self::Kind(kind) => widgets::sentence_case(kind),
            Self::Words(_) => "Found".into(),
        }
    }

    fn passes(&self, run: &Run, fold: &Fold) -> bool {
        let why = &fold.first.why;
        let rule = run.rule(&fold.first.why);
        match self {
            Self::Words(words) => {
                let text = format!("{} {}", why::title(run, why), run.sentence(why)).to_lowercase();
                words.split_whitespace().all(|word| text.contains(word))
            }
            Self::Notable => rule.tone != Tone::Quiet,
            Self::All => true,
            Self::Kind(kind) => rule.kind == *kind,
        }
    }
}

#[derive(Default)]
pub(in crate::gui) struct EventLog {
    filter: Filter,
    /// The folds that pass the filter, kept so that a frame costs the same however many there are.
    shown: Vec<usize>,
    kinds: Vec<String>,
    /// The run and the filter that those are of, and how many folds they cover.
    made_for: (usize, Filter),
    covered: usize,
    /// The row that was clicked, which stays current among others on its tick.
    picked: Option<usize>,
    scrolled_to: Option<usize>,
    scroller: Scroller,
}

impl EventLog {
    fn refresh(&mut self, playback: &Playback) {
        let folds = &playback.run().folds;
        if (self.made_for.0, &self.made_for.1) != (playback.revision, &self.filter)
            || self.covered > folds.len()
        {
            let filter = self.filter.clone();
            let scroller = std::mem::take(&mut self.scroller);
            *self =
                Self { made_for: (playback.revision, filter.clone()), filter, scroller, ..Self::default() };
        }
        for (index, fold) in folds.iter().enumerate().skip(self.covered) {
            let rule = playback.run().rule(&fold.first.why);
            if self.filter.passes(playback.run(), fold) {
                self.shown.push(index);
            }
            if self.kinds.iter().all(|kind| *kind != rule.kind) {
                self.kinds.push(rule.kind.to_string());
            }
        }
        self.covered = folds.len();
    }

    fn fold<'a>(&self, run: &'a Run, row: usize) -> Option<&'a Fold> {
        run.folds.get(*self.shown.get(row)?)
    }

    fn rows_before(&self, run: &Run, tick: usize) -> usize {
        self.shown.partition_point(|index| run.folds[*index].first.tick < tick)
    }

    /// The ticks of the listed events before and after the playhead.
    pub fn ticks_around(&mut self, playback: &Playback) -> [Option<usize>; 2] {
        self.refresh(playback);
        let run = playback.run();
        let tick = playback.tick();
        let rows = [self.rows_before(run, tick).checked_sub(1), Some(self.rows_before(run, tick + 1))];
        rows.map(|row| Some(self.fold(run, row?)?.first.tick))
    }

    /// The event whose card is on show, or else the first that is listed.
    pub fn nearest_event<'a>(&mut self, playback: &'a Playback) -> Option<&'a Fold> {
        self.refresh(playback);
        self.fold(playback.run(), self.current_row(playback).unwrap_or(0))
    }

    /// The first row of the last tick with any, up to the playhead: a cause comes before its effects.
    fn current_row(&self, playback: &Playback) -> Option<usize> {
        let run = playback.run();
        // The line that an event came of may have run a tick before it.
        let is_next = |row: &usize| {
            self.fold(run, *row)
                .is_some_and(|fold| fold.first.tick == playback.tick() + 1 && fold.first.why.cause.is_some())
        };
        if let Some(row) = self.picked.filter(is_next).filter(|_| !playback.transport.is_playing) {
            return Some(row);
        }
        let tick = self.fold(run, self.rows_before(run, playback.tick() + 1).checked_sub(1)?)?.first.tick;
        let is_on_tick = |row: &usize| self.fold(run, *row).is_some_and(|fold| fold.first.tick == tick);
        self.picked.filter(is_on_tick).or(Some(self.rows_before(run, tick)))
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let playback = &cx.workspace.playback;
        self.refresh(playback);
        self.show_filter(ui);
        if self.shown.len() > 12 || matches!(self.filter, Filter::Words(_)) {
            let search = widgets::padded(ui, |ui| widgets::Search::show(ui, "Search events", usize::MAX));
            match (search.words(), &self.filter) {
                (Some(words), _) => self.filter = Filter::Words(words),
                (None, Filter::Words(_)) => self.filter = Filter::Notable,
                (None, _) => {}
            }
        }
        self.refresh(playback);
        if self.shown.is_empty() {
            return widgets::hint(
                ui,
                "No such events in this run. Change the filter, or walk into something.",
            );
        }
        let run = playback.run();
        let current = self.current_row(playback);
        let card = Panel::bottom("why").frame(Frame::new()).resizable(false);
        // A cause in a game's code takes more words than a rule does.
        let (share, most) = if run.catalog.is_reported { (0.62, 170.0) } else { (0.45, 108.0) };
        card.exact_size((ui.available_height() * share).min(most)).show(ui, |ui| {
            if ui.rect_contains_pointer(ui.max_rect()) && ui.input(|input| input.pointer.any_pressed()) {
                self.picked = current;
            }
            ScrollArea::vertical().show(ui, |ui| match current.and_then(|row| self.fold(run, row)) {
                Some(fold) => {
                    widgets::padded(ui, |ui| why::explain(ui, cx, &fold.first.why, fold.first.tick))
                }
                None => widgets::hint(ui, "Click an event to go to it and read why it happened."),
            })
        });
        // Rows hold still under the pointer, so that one can be clicked while the run plays.
        let is_held =
            playback.transport.is_playing && ui.rect_contains_pointer(ui.available_rect_before_wrap());
        if !is_held
            && std::mem::replace(&mut self.scrolled_to, current) != current
            && let Some(row) = current.filter(|_| self.picked != current)
        {
            self.scroller.go_to(row, Align::Center);
        }
        self.scroller.area(ui, "events", self.shown.len()).show_rows(
            ui,
            ROW,
            self.shown.len(),
            |ui, rows| {
                for row in rows {
                    self.show_row(ui, cx, row, current == Some(row));
                }
            },
        );
    }

    /// Shows the filter in the free end of the tab bar, which is just above.
    fn show_filter(&mut self, ui: &mut Ui) {
        let mut rect = ui.cursor().translate(vec2(-theme::PAD, 2.0 - theme::BAR));
        rect.set_height(theme::BAR - 3.0);
        let ui = &mut widgets::cell(ui, Columns(rect).right(120.0), Id::unique("event filter"));
        let filters =
            [Filter::Notable, Filter::All].into_iter().chain(self.kinds.iter().cloned().map(Filter::Kind));
        let names = ("Event filter", "Which kinds of event are listed");
        let picked = ui.with_layout(eframe::egui::Layout::right_to_left(Align::Center), |ui| {
            widgets::choose(ui, names, &self.filter.label(), filters.map(|filter| (filter.label(), filter)))
        });
        if let Some(filter) = picked.inner {
            self.filter = filter;
            widgets::Search::clear(ui, "Search events");
        }
    }

    fn show_row(&mut self, ui: &mut Ui, cx: &mut Cx, row: usize, is_current: bool) {
        let run = cx.workspace.playback.run();
        let Some(fold) = self.fold(run, row) else {
            return;
        };
        let why = &fold.first.why;
        let time_sec = run.time_sec(fold.first.tick);
        let repeats = if fold.count > 1 { format!("×{}   ", fold.count) } else { String::new() };
        let note = format!("{repeats}{time_sec:.2} s");
        let title = why::title(run, why);
        let response = widgets::row(ui, ROW, Sense::click(), is_current, || format!("{title}, {note}"));
        why::headline(ui, Columns::of(&response).0, run.rule(why).tone, &title, &note);
        if response.on_hover_ui(|ui| _ = ui.label(run.sentence(why))).clicked() {
            self.picked = Some(row);
            cx.ask(crate::gui::request::Request::PickEvent(fold.first.tick, why.rule));
            cx.ask(TransportCommand::Seek(time_sec));
            if let Some(point) = run.cause(why).next().filter(|_| cx.focus.is_source_shown) {
                why::go_to_cause(cx, point.into(), fold.first.tick);
            }
        }
    }
}
