//! The statistics of the selected stretch of a plot, each of which can become a metric.

use crate::editor::{Command, TransportCommand};
use crate::gui::action::Action;
use crate::gui::icons::Icon;
use crate::gui::request::Cx;
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::record::expression::spelled;
use crate::record::{OwnMetric, Run, Signal, split_unit};
use crate::text::rounded;
use eframe::egui::{Align, Id, Sense, Ui};

/// The room that is left for the statistics' names, with the row's padding.
const NAME_WIDTH: f32 = 112.0;

/// Each statistic's label, the word for it in a metric's name, and its expression, in which `{}` stands
/// for the signal and the window.
const STATISTICS: [(&str, &str, &str); 5] = [
    ("Highest", "max", "max({})"),
    ("Lowest", "min", "min({})"),
    ("Mean", "mean", "mean({})"),
    ("Change", "change", "last({}) - first({})"),
    ("Integral", "integral", "integral({})"),
];

/// The signals of the plot that the stretch was chosen on, or else of the first plot.
fn signals<'a>(cx: &Cx, run: &'a Run) -> Vec<&'a Signal> {
    let mut places: Vec<_> =
        cx.focus.selected_signals.iter().filter_map(|name| run.catalog.signal(name)).collect();
    if places.is_empty() {
        places.extend(run.catalog.plots.first().into_iter().flat_map(|plot| &plot.signals));
    }
    places.into_iter().map(|place| &run.catalog.signals[place]).collect()
}

/// A name such as `max_wobble_deg` that no metric has yet. It ends in the signal's unit where it has that.
fn free_name(word: &str, signal: &Signal, taken: &[&str]) -> String {
    let plain = |letter: char| if letter.is_alphanumeric() { letter } else { '_' };
    let (stem, _) = split_unit(&signal.name);
    let ending = if word == "integral" { "" } else { &signal.name[stem.len()..] };
    let stem: String = stem.chars().take(20).map(plain).collect();
    let names = (1..)
        .map(|n| format!("{word}_{stem}{}{ending}", if n == 1 { String::new() } else { format!("_{n}") }));
    names.into_iter().find(|name| !taken.contains(&name.as_str())).unwrap_or_default()
}

pub(super) fn show(ui: &mut Ui, cx: &mut Cx) {
    let run = cx.workspace.playback.run();
    let palette = theme::of(ui);
    let Some([start_sec, end_sec]) = cx.selected_beside_moment_sec() else { return };
    let signals = signals(cx, run);
    let [from, to] =
        [start_sec, end_sec].map(|sec| rounded(sec, if end_sec - start_sec < 0.5 { 3 } else { 2 }));
    let mut heading = widgets::heading(ui, &format!("From {from} to {to} s"));
    let cell = &mut widgets::cell(ui, heading.right(ROW - 2.0), Id::unique("end the selection"));
    if widgets::icon_button(cell, Icon::Close, "End the selection", false)
        .on_hover_text("Select nothing")
        .clicked()
    {
        cx.ask(TransportCommand::SetLoop(None));
        if cx.focus.measure_sec.is_some() {
            cx.ask(Action::Measure);
        }
    }
    if Action::Moment.is_enabled(cx) {
        let button = widgets::padded(ui, |ui| ui.button(Action::Moment.label()));
        Action::Moment.offer(button, cx);
    }
    let width = ((ui.available_width() - NAME_WIDTH) / signals.len().max(1) as f32).clamp(56.0, 80.0);
    let mut columns = Columns::of(&widgets::row(ui, 16.0, Sense::hover(), false, String::new));
    for signal in signals.iter().rev() {
        widgets::text(ui, columns.right(width), Align::Max, &signal.label, theme::SMALL, palette.weak);
    }
    widgets::text(ui, columns.0, Align::Min, "Click to keep one", theme::SMALL, palette.weak);
    for (label, word, pattern) in STATISTICS {
        let mut columns = Columns::of(&widgets::row(ui, 20.0, Sense::hover(), false, || label.into()));
        for signal in signals.iter().rev() {
            let expression =
                pattern.replace("{}", &format!("{}, from: {from}, to: {to}", spelled(&signal.name)));
            let unit =
                if word == "integral" { signal.unit.strip_suffix("/s").unwrap_or("") } else { &signal.unit };
            let rect = columns.right(width);
            let shown = widgets::measured(run.evaluate(&expression), unit);
            let cell = ui.interact(rect, Id::unique(("statistic", word, &signal.name)), Sense::click());
            let name = format!("{label} of {}: {shown}", signal.name);
            cell.widget_info(|| eframe::egui::WidgetInfo::labeled(eframe::egui::Role::Button, true, &name));
            widgets::focus_ring(ui, &cell);
            widgets::text(
                ui,
                rect,
                Align::Max,
                &shown,
                theme::BODY,
                if cell.hovered() { palette.accent } else { palette.strong },
            );
            if cell.on_hover_text(format!("Add as a metric: {expression}")).clicked() {
                let written = super::own_metrics(cx);
                let taken: Vec<_> = run
                    .metrics()
                    .map(|measured| &*measured.metric.name)
                    .chain(written.iter().map(|metric| &*metric.name))
                    .collect();
                let added = OwnMetric { name: free_name(word, signal, &taken), expression };
                cx.ask(Command::SetMetrics([written, &[added]].concat()));
            }
        }
        widgets::text(ui, columns.0, Align::Min, label, theme::BODY, palette.text);
    }
}
