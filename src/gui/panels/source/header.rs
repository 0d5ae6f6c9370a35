//! The top of the Source view: which script, and one line about what is known of it.

use super::{Goal, SourceView, script};
use crate::editor::{Command, TraceState, TransportCommand};
use crate::gui::action::Action;
use crate::gui::focus::ScriptLine;
use crate::gui::icons::Icon;
use crate::gui::panels::why;
use crate::gui::request::Cx;
use crate::gui::theme::{self, BAR, ROW};
use crate::gui::widgets::{self, Columns};
use crate::record::trace::{Parting, Trace, file_name};
use eframe::egui::{Align, Id, Sense, TextEdit, Ui};
use std::collections::BTreeSet;
use std::sync::Arc;

/// What takes too long to work out on every frame.
#[derive(Default)]
pub(super) struct Facts {
    /// The line that is picked and the trace, with the ticks on which that line ran.
    picked: Option<(ScriptLine, Arc<Trace>, Vec<usize>)>,
    parting: why::KnownParting,
}

impl Facts {
    fn ticks_of(&mut self, line: &ScriptLine, trace: &Arc<Trace>) -> &[usize] {
        self.picked.take_if(|(old, old_trace, _)| old != line || !Arc::ptr_eq(old_trace, trace));
        &self
            .picked
            .get_or_insert_with(|| (line.clone(), trace.clone(), trace.ticks_of_line(&line.file, line.line)))
            .2
    }
}

/// A script's path without its engine's prefix.
fn short(path: &str) -> &str {
    path.split_once("://").map_or(path, |(_, rest)| rest)
}

impl SourceView {
    pub(super) fn show_header(&mut self, ui: &mut Ui, cx: &mut Cx, trace: &Arc<Trace>) {
        let mut columns = Columns::of(&widgets::row(ui, BAR, Sense::hover(), false, || "Source".into()));
        Action::ShowSource.icon_button(
            &mut widgets::cell(ui, columns.right(22.0), Id::unique("close source")),
            cx,
            Icon::Close,
        );
        if self.is_alone && Action::ViewGame.is_enabled(cx) {
            let button = widgets::cell(ui, columns.right(58.0), Id::unique("source to game")).button("Game");
            Action::ViewGame.offer(button.accessible_name("Game view"), cx);
        }
        let field = TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(120.0);
        let field = widgets::cell(ui, columns.right(136.0), Id::unique("source search")).add(field);
        if field.changed() {
            self.goal = if self.search.is_empty() { Goal::Playhead } else { Goal::Line(1) };
        }
        field.accessible_name("Search lines").on_hover_text("Show only the lines that have this in them");
        self.show_scripts(&mut widgets::cell(ui, columns.0, Id::unique("source script")), cx, trace);
        let row = widgets::row(ui, ROW, Sense::hover(), false, String::new);
        ui.painter().hline(row.rect.x_range(), row.rect.bottom() - 0.5, (1.0, theme::of(ui).line));
        self.show_status(ui, cx, Columns::of(&row), trace);
    }

    /// Shows the choice of script. Those that ran on this tick come first.
    fn show_scripts(&mut self, ui: &mut Ui, cx: &Cx, trace: &Trace) {
        let ran = &self.lit.scripts;
        // The list is made only while it is open.
        let choices = std::iter::once_with(|| {
            let mut paths: Vec<_> = script::of_project(cx).iter().map(|script| &*script.path).collect();
            if paths.is_empty() {
                paths.extend(trace.points().map(|point| &*point.file).collect::<BTreeSet<_>>());
            }
            paths.sort_by_key(|path| !ran.contains(*path));
            paths.into_iter().map(|path| {
                (format!("{}{}", short(path), if ran.contains(path) { " (ran)" } else { "" }), path)
            })
        });
        let names = ("Script", "The script to show. Those that ran on this tick come first");
        if let Some(path) = widgets::choose(ui, names, file_name(&self.path), choices.flatten()) {
            self.path = path.into();
            self.goal = Goal::Playhead;
        }
    }

    fn show_status(&mut self, ui: &mut Ui, cx: &mut Cx, columns: Columns, trace: &Arc<Trace>) {
        let untraced = trace.untraced.iter().find(|script| script.file == self.path);
        let text = match (cx.workspace.playback.trace_state(), untraced, &cx.focus.picked_line) {
            (TraceState::Missing(cause), ..) => format!("No lines: {cause}"),
            (TraceState::Near(_), ..) => "Reading the lines of the other ticks…".into(),
            (TraceState::Awaited(_), ..) => "Reading the lines…".into(),
            (_, Some(script), _) => format!("Played as it is: {}", script.cause),
            (.., Some(line)) if line.file == self.path => {
                return self.show_picked(ui, cx, columns, line, trace);
            }
            _ if let Some(parting) =
                cx.compared().and_then(|ghost| self.facts.parting.of(cx, &ghost).cloned()) =>
            {
                return show_parting(ui, cx, columns, &parting);
            }
            _ if let Some(script) = trace.untraced.first() => script.to_string(),
            _ if self.lit.lines.is_empty() => "No line of this script ran on this tick".into(),
            _ if script::of_project(cx).is_empty() => {
                "A recording has only the code that ran, with its numbers as they are written".into()
            }
            _ => "Click a line for when it ran, a variable to plot it, or a number to tune it".into(),
        };
        widgets::text(ui, columns.0, Align::Min, &text, theme::SMALL, theme::of(ui).text);
        let response = ui.interact(columns.0, Id::unique("source status"), Sense::hover());
        response.widget_info(|| eframe::egui::WidgetInfo::labeled(eframe::egui::Role::Status, true, &text));
        response.on_hover_text(text);
    }

    /// Says how often the picked line ran, with a way to the ticks before and after the playhead.
    fn show_picked(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx,
        columns: Columns,
        line: &ScriptLine,
        trace: &Arc<Trace>,
    ) {
        let playback = &cx.workspace.playback;
        let (ticks, now) = (self.facts.ticks_of(line, trace), playback.tick());
        let ui = &mut widgets::cell(ui, columns.0, Id::unique("picked line"));
        let around = [
            (Icon::EventBack, "The last time that it ran", ticks.iter().rfind(|tick| **tick < now)),
            (Icon::EventForward, "The next time that it runs", ticks.iter().find(|tick| **tick > now)),
        ];
        for (icon, name, tick) in around {
            let button =
                ui.add_enabled_ui(tick.is_some(), |ui| widgets::icon_button(ui, icon, name, false)).inner;
            if let Some(tick) = tick.filter(|_| button.on_hover_text(name).clicked()) {
                cx.ask(TransportCommand::Seek(playback.run().time_sec(*tick)));
            }
        }
        ui.small(match ticks.len() {
            0 => format!("Line {} never ran", line.line),
            1 => format!("Line {} ran on 1 tick", line.line),
            count => format!("Line {} ran on {count} ticks", line.line),
        });
        if playback.abilities().replays
            && ui.link(eframe::egui::RichText::new("Open it in your editor").small()).clicked()
        {
            cx.ask(Command::OpenLine { file: line.file.clone(), line: line.line });
        }
    }
}

fn show_parting(ui: &mut Ui, cx: &mut Cx, columns: Columns, parting: &Parting) {
    why::show_parting(&mut widgets::cell(ui, columns.0, Id::unique("source parting")), cx, parting);
}
