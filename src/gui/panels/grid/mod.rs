//! The grid: one preset in every condition, each with its checks and one metric.

mod choices;

use crate::editor::{Cell, CellResult, Command, GridChoice, GridCommand, GridInput, Section};
use crate::gui::action::Action;
use crate::gui::icons::Icon;
use crate::gui::request::Cx;
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::record::{Checked, Tone};
use eframe::egui::{Align, Id, Rect, Role, ScrollArea, Sense, StrokeKind, Ui, WidgetInfo, vec2};

const NAME_WIDTH: f32 = 68.0;
const ICON_WIDTH: f32 = 11.0;
/// The most room that a verdict and its number take.
const CONTENT_WIDTH: f32 = 50.0;
/// A narrower cell has room for its verdict alone.
const LEAST_NUMBERED_WIDTH: f32 = 40.0;

pub(in crate::gui) fn show(ui: &mut Ui, cx: &mut Cx) {
    if !cx.workspace.playback.abilities().replays {
        return widgets::hint(
            ui,
            "The grid replays one input in many conditions, and the run on show cannot be replayed.",
        );
    }
    let mut choice = cx.workspace.document.grid_choice();
    choices::show(ui, cx, &mut choice);
    show_summary(ui, cx);
    let rate = |hz: &u32| format!("{hz} Hz");
    let mut heads: Vec<_> = choice.lists.rates_hz.iter().map(rate).collect();
    if heads.is_empty() {
        heads.push("Own rate".into());
    }
    let line = widgets::row(ui, 18.0, Sense::hover(), false, String::new);
    for (rect, head) in cell_places(Columns::of(&line), heads.len()).into_iter().zip(&heads) {
        let head = if rect.width() < LEAST_NUMBERED_WIDTH { head.trim_end_matches(" Hz") } else { head };
        widgets::text(ui, rect, Align::Center, head, theme::SMALL, theme::of(ui).weak);
    }
    ScrollArea::vertical().id_salt("grid").auto_shrink(false).show(ui, |ui| {
        for section in &cx.workspace.analysis.grid.sections {
            show_section(ui, cx, section, &choice);
        }
        show_failures(ui, cx);
    });
}

/// Says how many cells pass, beside the way to have the rest pass too.
fn show_summary(ui: &mut Ui, cx: &mut Cx) {
    let palette = theme::of(ui);
    let results: Vec<_> = cx.workspace.analysis.grid.cells().map(|cell| cell.result.as_ref()).collect();
    let failing = results.iter().flatten().filter(|result| !result.has_passed()).count();
    let checked = results.iter().flatten().filter(|result| !result.checks().is_empty()).count();
    let count = results.len();
    let (text, colour) = match (failing, checked) {
        (0, _) if count == 0 || results.contains(&None) => ("Playing…".into(), palette.weak),
        (0, 0) => ("Nothing here has checks".into(), palette.weak),
        (0, _) if checked < count => (format!("All {checked} with checks pass"), palette.good),
        (0, _) => (format!("All {count} pass their checks"), palette.good),
        _ => (format!("{failing} of {count} fail their checks"), palette.alarm),
    };
    let mut columns = Columns::of(&widgets::row(ui, ROW, Sense::hover(), false, || text.clone()));
    let button = &mut widgets::cell(ui, columns.right(62.0), Id::unique("solve the grid"));
    Action::SolveGrid.button(button, cx, "Solve…");
    widgets::text(ui, columns.0, Align::Min, &text, theme::BODY, colour);
}

/// The place of each cell on a line, right of its name.
fn cell_places(mut line: Columns, count: usize) -> Vec<Rect> {
    line.left(NAME_WIDTH);
    let width = line.0.width() / count as f32;
    (0..count).map(|_| line.left(width).shrink(1.0)).collect()
}

fn show_section(ui: &mut Ui, cx: &mut Cx, section: &Section, choice: &GridChoice) {
    widgets::heading(ui, &section.input.title());
    let cells = match &section.cells {
        Ok(cells) => cells,
        Err(cause) => return widgets::hint(ui, cause),
    };
    for line in cells.chunk_by(|a, b| a.condition.loadout == b.condition.loadout) {
        let row = widgets::row(ui, ROW - 2.0, Sense::hover(), false, String::new);
        let name = line[0].condition.loadout.unwrap_or("As it is");
        widgets::text(
            ui,
            Columns::of(&row).left(NAME_WIDTH),
            Align::Min,
            name,
            theme::BODY,
            theme::of(ui).text,
        );
        for (cell, rect) in line.iter().zip(cell_places(Columns::of(&row), line.len())) {
            show_cell(ui, cx, &section.input, cell, &choice.metric, rect);
        }
    }
}

/// A result as an icon, a tone and a word.
fn verdict_of(result: Option<&CellResult>) -> (Icon, Tone, &'static str) {
    match result {
        None => (Icon::Waiting, Tone::Quiet, "waits"),
        Some(result) if !result.has_passed() => (Icon::Close, Tone::Alarm, "fails"),
        Some(result) if result.checks().is_empty() => (Icon::Mark(Tone::Quiet), Tone::Quiet, "has no checks"),
        Some(_) => (Icon::Tick, Tone::Good, "passes"),
    }
}

fn show_cell(ui: &Ui, cx: &mut Cx, input: &GridInput, cell: &Cell, metric: &str, rect: Rect) {
    let palette = theme::of(ui);
    let (icon, tone, verdict) = verdict_of(cell.result.as_ref());
    let value = cell.result.as_ref().and_then(|result| result.metric(metric));
    let id = Id::unique(("grid cell", input, cell.condition.loadout, cell.condition.hz));
    let response = ui.interact(rect, id, Sense::click());
    let spoken = || format!("{} {verdict}: {metric} {}", cell.condition, widgets::measured(value, ""));
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, spoken()));

    let fill = match tone {
        Tone::Alarm => palette.wash(palette.alarm),
        _ if response.hovered() => palette.hovered,
        _ => palette.raised,
    };
    ui.painter().rect_filled(rect, 3.0, fill);
    if cx.workspace.is_watching(input, &cell.condition) {
        ui.painter().rect_stroke(rect, 3.0, (1.5, palette.accent), StrokeKind::Inside);
    }
    widgets::focus_ring(ui, &response);
    let has_number = rect.width() >= LEAST_NUMBERED_WIDTH && cell.result.is_some();
    // In a wide cell the two stay together, or a number would seem to go with its neighbour's verdict.
    let width = if has_number { (rect.width() - 6.0).min(CONTENT_WIDTH) } else { ICON_WIDTH };
    let mut columns = Columns(Rect::from_center_size(rect.center(), vec2(width, rect.height())));
    icon.paint(ui.painter(), columns.left(ICON_WIDTH).center(), palette.tone(tone));
    if has_number {
        columns.left(3.0);
        let colour = if cell.is_current && value.is_some() { palette.strong } else { palette.weak };
        let text = value.map_or("–".into(), |value| fitting_number(value, columns.0.width()));
        widgets::text(ui, columns.0, Align::Min, &text, theme::SMALL, colour);
    }
    let response = response.on_hover_ui(|ui| {
        ui.strong(spoken());
        for line in cell.result.iter().flat_map(|result| lines_of(result, |_| true)) {
            ui.label(line);
        }
        ui.weak("Click to watch it. It stays on show while you drag a value");
    });
    if response.clicked() {
        cx.ask(Command::Grid(GridCommand::Watch(input.clone(), cell.condition.clone())));
    }
}

/// A number with as many decimals as there is room for.
fn fitting_number(value: f64, width: f32) -> String {
    const DIGIT_WIDTH: f32 = 6.9;
    const POINT_WIDTH: f32 = 3.0;
    let text = widgets::number(value);
    let digits = ((width - POINT_WIDTH) / DIGIT_WIDTH) as usize;
    let whole_digits = text.find('.').unwrap_or(text.len());
    if text.len() <= digits + 1 {
        text
    } else {
        crate::text::rounded(value, digits.saturating_sub(whole_digits))
    }
}

/// A result's fault, and those of its checks that are wanted, in words.
fn lines_of(result: &CellResult, is_wanted: fn(&Checked) -> bool) -> impl Iterator<Item = String> {
    let describe = |check: &Checked| {
        let verdict = if check.passed() { "passes" } else { "fails" };
        format!("{} {verdict}: {}", check.expectation.subject(), super::metrics::detail_of(check))
    };
    result
        .fault
        .iter()
        .cloned()
        .chain(result.checks().iter().filter(move |check| is_wanted(check)).map(describe))
}

/// Says why the first cell that fails does.
fn show_failures(ui: &mut Ui, cx: &Cx) {
    let results = cx.workspace.analysis.grid.cells().filter_map(|cell| Some((cell, cell.result.as_ref()?)));
    let Some((cell, result)) = results.into_iter().find(|(_, result)| !result.has_passed()) else { return };
    widgets::padded(ui, |ui| {
        for line in lines_of(result, |check| !check.passed()) {
            ui.colored_label(theme::of(ui).alarm, format!("In {}, {line}", cell.condition));
        }
    });
}
