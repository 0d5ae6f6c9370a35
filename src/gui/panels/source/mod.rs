//! The game's script at the playhead: the lines that ran, with their values.

mod header;
mod lit;
mod row;
mod script;

use crate::editor::TraceState;
use crate::gui::focus::ScriptLine;
use crate::gui::request::Cx;
use crate::gui::widgets;
use crate::record::trace::Trace;
use eframe::egui::{ScrollArea, Ui};
use lit::Lit;
use script::ShownScript;
use std::sync::Arc;

const LINE_HEIGHT: f32 = 18.0;

/// Where the view is to scroll to.
#[derive(Default)]
enum Goal {
    None,
    /// The lines that ran at the playhead, once those are known.
    #[default]
    Playhead,
    Line(u32),
}

#[derive(Default)]
pub(in crate::gui) struct SourceView {
    /// Whether it has taken the viewport's place, for want of room beside that.
    pub is_alone: bool,
    /// The path of the script on show, or nothing until there is one.
    path: String,
    search: String,
    goal: Goal,
    script: ShownScript,
    lit: Lit,
    facts: header::Facts,
}

impl SourceView {
    pub fn go_to(&mut self, ScriptLine { file, line }: ScriptLine) {
        self.path = file;
        self.goal = Goal::Line(line);
        self.search.clear();
    }

    pub fn go_to_playhead(&mut self) {
        self.goal = Goal::Playhead;
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let playback = &cx.workspace.playback;
        let state = playback.trace_state();
        let trace = if let TraceState::Awaited(trace) | TraceState::Near(trace) = state {
            trace
        } else {
            &playback.run().trace
        };
        let is_stale = !matches!(state, TraceState::Ready | TraceState::Near(_));
        self.choose_script(cx, trace);
        self.show_header(ui, cx, trace);
        self.script.follow(cx, &self.path, trace, &self.search);
        let compared = cx.compared().filter(|_| !is_stale);
        let variant =
            compared.map(|ghost| (&ghost.run.trace, ghost.tick_at(playback.run().time_sec(playback.tick()))));
        self.lit.follow(&self.path, (trace, playback.tick()), variant);
        if self.script.rows.is_empty() {
            return widgets::hint(
                ui,
                if self.search.is_empty() { "No script has run." } else { "No line matches the search." },
            );
        }
        let mut area = ScrollArea::both().id_salt(("source", &self.path)).auto_shrink(false);
        if let Some(line) = self.take_goal(is_stale) {
            let row = self.script.rows.partition_point(|row| row.number < line);
            let height = ui.available_height();
            let most = (self.script.rows.len() as f32 * LINE_HEIGHT - height).max(0.0);
            area = area.vertical_scroll_offset((row as f32 * LINE_HEIGHT - height * 0.4).clamp(0.0, most));
        }
        let look = row::Look {
            script: &self.script,
            lit: &self.lit,
            variant: compared.map(|ghost| ghost.variant),
            is_stale,
        };
        area.show_rows(ui, LINE_HEIGHT, self.script.rows.len(), |ui, visible| {
            for row in &self.script.rows[visible] {
                row::show(ui, cx, &look, row);
            }
        });
    }

    /// Shows the player's script, or else the first that ran, unless one that is there has been chosen.
    fn choose_script(&mut self, cx: &Cx, trace: &Arc<Trace>) {
        let scripts = script::of_project(cx);
        let has_run = |path: &str| trace.points().any(|point| *point.file == *path);
        if scripts.iter().all(|script| script.path != self.path)
            && !(scripts.is_empty() && has_run(&self.path))
        {
            let lines = trace.lines(cx.workspace.playback.tick());
            let ran = lines
                .iter()
                .find(|line| line.bearing.is_on_player())
                .map(|line| line.point)
                .or(trace.points().next());
            let first = scripts.first().map(|script| &*script.path).or(ran.map(|point| &*point.file));
            self.path = first.unwrap_or_default().into();
        }
    }

    fn take_goal(&mut self, is_stale: bool) -> Option<u32> {
        let line = match self.goal {
            Goal::Line(line) => Some(line),
            Goal::Playhead if is_stale => return None,
            // The view is scrolled so that the first is near its top.
            Goal::Playhead => self.lit.first_line.map(|line| line + 6),
            Goal::None => None,
        };
        self.goal = Goal::None;
        line
    }
}
