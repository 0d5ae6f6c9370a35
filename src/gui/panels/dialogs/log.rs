//! The preview of a log, with the choices that say how it is read.

use crate::editor::{Answer, LogQuestion};
use crate::gui::theme::{self, ROW};
use crate::gui::widgets;
use crate::record::log::{
    ColumnUse, Decimal, LengthUnit, Log, Mapping, Preview, ROW as ROW_AS_TIME, TimeUnit,
};
use crate::record::report::Axes;
use eframe::egui::{Align, Button, Grid, Layout, RichText, ScrollArea, TextWrapMode, Ui, vec2};

const AUTOMATIC: &str = "Automatic";
/// The sizes are fixed, so that nothing moves under the pointer as the preview changes.
const OUTCOME_HEIGHT: f32 = 36.0;
const TABLE_HEIGHT: f32 = 170.0;
const CHOICE_WIDTH: f32 = 200.0;
const MAX_SHOWN_COLUMNS: usize = 200;

const TIME_UNITS: [(&str, TimeUnit); 7] = [
    ("Seconds", TimeUnit::Seconds),
    ("Milliseconds", TimeUnit::Milliseconds),
    ("Microseconds", TimeUnit::Microseconds),
    ("Nanoseconds", TimeUnit::Nanoseconds),
    ("Minutes", TimeUnit::Minutes),
    ("Each row's seconds", TimeUnit::DeltaSeconds),
    ("Each row's milliseconds", TimeUnit::DeltaMilliseconds),
];
const USES: [(&str, ColumnUse); 4] = [
    ("Signal", ColumnUse::Signal),
    ("Band", ColumnUse::Band),
    ("Events", ColumnUse::Events),
    ("Skip", ColumnUse::Skip),
];
const DECIMALS: [(&str, Decimal); 2] =
    [("Point, as in 1.5", Decimal::Point), ("Comma, as in 1,5", Decimal::Comma)];
const LENGTH_UNITS: [(&str, LengthUnit); 2] =
    [("Centimetres or pixels", LengthUnit::Cm), ("Metres", LengthUnit::M)];

pub(super) struct LogDialog {
    pub log: Log,
    mapping: Mapping,
    preview: Preview,
    /// What was typed and could not be used, until something else is changed.
    refusal: Option<String>,
}

/// Lays out a label and a control of fixed width.
fn setting<R>(ui: &mut Ui, label: &str, add: impl FnOnce(&mut Ui) -> R) -> R {
    ui.label(label);
    let control = |ui: &mut Ui| {
        ui.set_width(CHOICE_WIDTH);
        add(ui)
    };
    ui.allocate_ui(vec2(CHOICE_WIDTH, ROW), control).inner
}

/// A setting that is one of some choices, or else is worked out from the log.
fn choice<T: Clone + PartialEq>(
    ui: &mut Ui,
    (label, help): (&str, &str),
    value: &mut Option<T>,
    choices: &[(&str, T)],
) {
    let shown =
        choices.iter().find(|(_, choice)| Some(choice) == value.as_ref()).map_or(AUTOMATIC, |(name, _)| name);
    let all = [(AUTOMATIC, None)]
        .into_iter()
        .chain(choices.iter().map(|(name, choice)| (*name, Some(choice.clone()))));
    if let Some(picked) = setting(ui, label, |ui| widgets::choose(ui, (label, help), shown, all)) {
        *value = picked;
    }
}

/// A setting that is typed. Returns the new text, which is `None` if the field was emptied.
fn typed(ui: &mut Ui, (label, help): (&str, &str), shown: Option<String>) -> Option<Option<String>> {
    let (field, text) =
        setting(ui, label, |ui| widgets::typed(ui, label, &shown.unwrap_or_default(), Align::Min));
    field.on_hover_text(help);
    text.map(|text| Some(text.trim().to_owned()).filter(|text| !text.is_empty()))
}

/// A setting that is typed and parsed. Fails with what was expected.
fn parsed<T: std::str::FromStr + ToString>(
    ui: &mut Ui,
    names: (&str, &str),
    value: &mut Option<T>,
) -> Result<(), String> {
    if let Some(text) = typed(ui, names, value.as_ref().map(T::to_string)) {
        *value =
            text.map(|text| text.parse()).transpose().map_err(|_| format!("{}: {}", names.0, names.1))?;
    }
    Ok(())
}

impl LogDialog {
    pub fn new(question: &LogQuestion) -> Self {
        let mut mapping = question.mapping.clone();
        let mut preview = question.log.preview(&mapping);
        if let Some(pattern) = preview.suggested_pattern.take().filter(|_| mapping.pattern.is_none()) {
            mapping.pattern = Some(pattern);
            preview = question.log.preview(&mapping);
        }
        Self { log: question.log.clone(), mapping, preview, refusal: None }
    }

    pub fn show(&mut self, ui: &mut Ui, question: &LogQuestion) -> Option<Answer> {
        let name = self.log.path.file_name().unwrap_or_default().to_string_lossy();
        ui.label(RichText::new(format!("How is {name} to be read?")).heading().strong());
        self.show_outcome(ui, question);
        let before = self.mapping.clone();
        self.show_table(ui);
        if let Err(cause) = self.show_settings(ui) {
            self.refusal = Some(cause);
        }
        self.show_pattern(ui);
        if self.mapping != before {
            self.preview = self.log.preview(&self.mapping);
            self.refusal = None;
        }
        ui.horizontal(|ui| {
            ui.weak("The next log with these columns is read the same way.");
            let copy =
                ui.button("Copy as flags").on_hover_text("For the command line, which remembers nothing");
            if copy.clicked() {
                let flags = self
                    .mapping
                    .flags()
                    .into_iter()
                    .map(|(flag, value)| format!("{flag} {}", shell_word(&value)));
                ui.copy_text(flags.collect::<Vec<_>>().join(" "));
            }
        });
        show_buttons(ui).map(|is_open| match is_open {
            true => Answer::Mapping(self.mapping.clone().into()),
            false => Answer::Cancel,
        })
    }

    /// Says what is in doubt, or else how it reads.
    fn show_outcome(&self, ui: &mut Ui, question: &LogQuestion) {
        let palette = theme::of(ui);
        // The preview reads only the start, and a fault may lie beyond that.
        let of_whole = question.fault.as_ref().filter(|_| self.mapping == question.mapping);
        let (colour, text) = match (&self.refusal, self.preview.outcome.as_ref().err().or(of_whole)) {
            (Some(refusal), _) => (palette.alarm, refusal.clone()),
            (_, Some(fault)) => (palette.caution, fault.as_question()),
            _ => (palette.good, self.preview.outcome.clone().unwrap_or_default()),
        };
        ui.allocate_ui(vec2(ui.available_width(), OUTCOME_HEIGHT), |ui| {
            ui.set_min_height(OUTCOME_HEIGHT);
            ui.colored_label(colour, text);
        });
    }

    /// Shows the first rows under their names and uses, or the first lines while there is no table.
    fn show_table(&mut self, ui: &mut Ui) {
        let area =
            ScrollArea::both().auto_shrink(false).min_scrolled_height(TABLE_HEIGHT).max_height(TABLE_HEIGHT);
        let frame = eframe::egui::Frame::new().fill(theme::of(ui).sunken).inner_margin(6);
        let table = |ui: &mut Ui| {
            ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
            ui.spacing_mut().item_spacing = vec2(12.0, 3.0);
            if self.preview.columns.is_empty() {
                ui.monospace(self.preview.lines.join("\n"));
                return;
            }
            ui.horizontal_top(|ui| {
                for column in self.preview.columns.iter().take(MAX_SHOWN_COLUMNS) {
                    ui.vertical(|ui| show_column(ui, column, &mut self.mapping));
                }
            });
        };
        frame.show(ui, |ui| area.show(ui, table));
    }

    fn show_settings(&mut self, ui: &mut Ui) -> Result<(), String> {
        let mapping = &mut self.mapping;
        let names: Vec<_> = self
            .preview
            .columns
            .iter()
            .map(|column| (&*column.name, column.name.clone()))
            .chain([(ROW_AS_TIME, ROW_AS_TIME.into())])
            .collect();
        let mut refusals = Vec::new();
        Grid::new("log's settings").spacing([12.0, 4.0]).show(ui, |ui| {
            choice(
                ui,
                ("Time column", "The column that holds the time or the frame count"),
                &mut mapping.time,
                &names,
            );
            let position = Some(mapping.position.join(", "));
            if let Some(text) = typed(ui, ("Position", "The columns of the trail, such as x, y, z"), position)
            {
                mapping.position =
                    text.iter().flat_map(|text| text.split(',')).map(|name| name.trim().into()).collect();
            }
            ui.end_row();
            let unit_before = mapping.time_unit;
            choice(ui, ("It counts", "The unit of the time column"), &mut mapping.time_unit, &TIME_UNITS);
            mapping.log_hz.take_if(|_| mapping.time_unit != unit_before);
            let axes = <Axes as clap::ValueEnum>::value_variants().iter().map(|axes| (axes.label(), *axes));
            choice(
                ui,
                ("Axes", "Which way the position's axes point"),
                &mut mapping.axes,
                &axes.collect::<Vec<_>>(),
            );
            ui.end_row();
            let help = "A number such as 60, if time is a frame count or each row is a frame";
            refusals.push(parsed(ui, ("Or frames a second", help), &mut mapping.log_hz));
            mapping.time_unit.take_if(|_| mapping.log_hz.is_some());
            choice(ui, ("Lengths in", "The position's unit"), &mut mapping.length_unit, &LENGTH_UNITS);
            ui.end_row();
            let only = mapping.only.as_ref().map(|(column, value)| format!("{column}={value}"));
            if let Some(text) =
                typed(ui, ("Only rows with", "A column and its value, such as player=2"), only)
            {
                refusals.push(
                    text.as_deref().map(Mapping::parse_only).transpose().map(|only| mapping.only = only),
                );
            }
            choice(
                ui,
                ("Decimal mark", "The mark before a number's fraction"),
                &mut mapping.decimal,
                &DECIMALS,
            );
            ui.end_row();
            let help = "Where time starts again: which part to read, counted from 1, or the word sorted";
            refusals.push(parsed(ui, ("Part", help), &mut mapping.part));
            let help = "The number of the line that names the columns, or 0 if none does";
            refusals.push(parsed(ui, ("Header on line", help), &mut mapping.header_line));
            ui.end_row();
        });
        refusals.into_iter().collect()
    }

    fn show_pattern(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.label("Pattern of a text log");
            let shown = self.mapping.pattern.clone().unwrap_or_default();
            let (field, text) = widgets::typed(ui, "Pattern", &shown, Align::Min);
            field.on_hover_text("A regular expression. Each line that matches is a row, and each named group such as (?<speed>\\S+) a column");
            if let Some(text) = text {
                // The other settings name the columns of the old pattern.
                self.mapping = Mapping { pattern: Some(text).filter(|text| !text.is_empty()), ..Mapping::default() };
            }
        });
    }
}

/// Shows Open and Cancel, and says whether it was Open if one was pressed. Enter in a field presses neither.
fn show_buttons(ui: &mut Ui) -> Option<bool> {
    let palette = theme::of(ui);
    let add = |ui: &mut Ui| {
        let open = Button::new(RichText::new("Open").color(palette.on_accent)).fill(palette.accent);
        let open = ui.add(open.min_size(vec2(70.0, 24.0)));
        let cancel = ui.add(Button::new("Cancel").min_size(vec2(70.0, 24.0)));
        let is_open = open.on_hover_text("Read all of it so. Whatever is still in doubt is asked").clicked();
        (is_open || cancel.clicked()).then_some(is_open)
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), add).inner).inner
}

/// A flag's value as one word, quoted for PowerShell on Windows and for sh elsewhere.
fn shell_word(value: &str) -> String {
    let escape = |letter: char| match letter {
        '\'' | '‘' | '’' | '‚' | '‛' if cfg!(windows) => format!("{letter}{letter}"),
        '\'' => r"'\''".into(),
        _ => letter.into(),
    };
    match value.chars().all(|letter| letter.is_alphanumeric() || "_-=.".contains(letter)) {
        true => value.into(),
        false => format!("'{}'", value.chars().map(escape).collect::<String>()),
    }
}

fn show_column(ui: &mut Ui, column: &crate::record::log::PreviewColumn, mapping: &mut Mapping) {
    let palette = theme::of(ui);
    ui.set_min_width(76.0);
    ui.strong(&column.name);
    if column.is_time {
        ui.add_sized(
            [76.0, ROW - 2.0],
            eframe::egui::Label::new(RichText::new("The time").color(palette.accent)),
        );
    } else {
        let chosen = mapping.columns.iter().find(|(name, _)| *name == column.name);
        let current = chosen.map_or(column.usual_use, |(_, chosen)| *chosen);
        let shown = USES.iter().find(|(_, own)| *own == current).map_or("", |(label, _)| label);
        let names = (
            &*format!("Use of {}", column.name),
            "A signal is plotted, a band holds states, and events mark moments",
        );
        let menu = ui.allocate_ui(vec2(76.0, ROW - 2.0), |ui| widgets::choose(ui, names, shown, USES));
        if let Some(picked) = menu.inner {
            mapping.columns.retain(|(name, _)| *name != column.name);
            mapping.columns.push((column.name.clone(), picked));
        }
    }
    for cell in &column.cells {
        ui.label(RichText::new(cell).monospace().color(palette.text));
    }
}
