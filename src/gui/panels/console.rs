//! The console line, and the status beside it.

use crate::editor::{Command, console};
use crate::gui::action::Action;
use crate::gui::focus::Pane;
use crate::gui::request::Cx;
use crate::gui::theme::{self, PAD, ROW};
use crate::gui::widgets::{self, Columns};
use crate::record::Tone;
use eframe::egui::*;

const ID: &str = "console line";
const MAX_HISTORY: usize = 100;
const MAX_OFFERED: usize = 8;

pub(in crate::gui) struct Console {
    /// The lines that were entered, oldest first.
    pub history: Vec<String>,
    line: String,
    /// How far back in the history the line is from.
    recalled: usize,
    /// What was typed before Tab was first pressed, and how often it has been pressed since.
    completing: Option<(String, usize)>,
}

/// Counts the checks that fail, where the panel that lists them is not in sight.
fn show_failures(ui: &mut Ui, cx: &mut Cx, columns: &mut Columns) {
    let count = cx.workspace.failures().len() + cx.workspace.problems().len();
    let is_listed = cx.focus.shows(Pane::Results) && Action::ShowMetrics.is_on(cx);
    if count > 0 && !is_listed {
        let text = if count == 1 { "1 check fails".into() } else { format!("{count} checks fail") };
        let cell = &mut widgets::cell(ui, columns.right(110.0), Id::unique("failures"));
        Action::ShowMetrics.offer(cell.button(RichText::new(text).color(theme::of(ui).alarm)), cx);
    }
}

impl Console {
    pub fn new(history: Vec<String>) -> Self {
        Self { history, line: String::new(), recalled: 0, completing: None }
    }

    pub fn focus(&self, ctx: &Context) {
        widgets::focus_text(ctx, Id::unique(ID), &self.line, usize::MAX);
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let mut columns = Columns(ui.max_rect().shrink2(vec2(PAD, 0.0)));
        self.show_line(&mut widgets::cell(ui, columns.left(314.0), Id::unique("console")), cx);
        columns.left(2.0 * PAD);
        show_failures(ui, cx, &mut columns);
        let loading = crate::scene::level::progress().map(|share| ("Loading", share));
        if let Some((label, progress)) =
            loading.or(cx.workspace.playback.progress().map(|share| ("Replaying", share)))
        {
            let ui = &mut widgets::cell(ui, columns.right(150.0), Id::unique("progress"));
            ui.weak(label);
            ui.add(ProgressBar::new(progress).desired_height(4.0)).accessible_name("Replay progress");
        }
        if let Some(notice) = cx.workspace.notice.as_ref().filter(|notice| !notice.text.is_empty()) {
            let status =
                ui.interact(columns.0, Id::unique("status"), Sense::hover()).on_hover_text(&notice.text);
            status.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("Status: {}", notice.text)));
            widgets::mark(ui, columns.left(16.0), notice.tone);
            let colour = if notice.tone < Tone::Caution {
                theme::of(ui).text
            } else {
                theme::of(ui).tone(notice.tone)
            };
            widgets::text(ui, columns.0, Align::Min, &notice.text, theme::BODY, colour);
        }
    }

    fn show_line(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if ui.memory(|memory| memory.has_focus(Id::unique(ID))) && self.take_keys(ui, cx) {
            self.focus(ui.ctx());
        }
        // Tab completes what is typed, and passes through an empty line.
        let has_text = !self.line.is_empty();
        let field = TextEdit::singleline(&mut self.line).id(Id::unique(ID)).lock_focus(has_text);
        let hint = if cx.workspace.playback.abilities().reads_built_in_cvars {
            "Console: WallBounce 0.5"
        } else {
            "Console: a name and a value"
        };
        let field = ui.add(field.hint_text(hint).desired_width(f32::INFINITY));
        let field = field
            .accessible_name("Console line")
            .on_hover_text("Name, Name value, or reset Name. Tab completes; Up recalls");
        if field.changed() {
            self.completing = None;
        }
        if field.lost_focus()
            && ui.input(|input| input.key_pressed(Key::Enter))
            && !self.line.trim().is_empty()
        {
            let line = std::mem::take(&mut self.line);
            self.history.retain(|old| *old != line);
            self.history.push(line.clone());
            self.history.drain(..self.history.len().saturating_sub(MAX_HISTORY));
            self.recalled = 0;
            self.completing = None;
            cx.ask(Command::Console(line));
            field.request_focus();
        }
        if field.has_focus() && !self.line.trim().is_empty() {
            self.show_offers(ui, cx, field.rect);
        }
    }

    /// Returns whether the line was replaced.
    fn take_keys(&mut self, ui: &Ui, cx: &Cx) -> bool {
        let take = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        if !self.line.is_empty() && take(Key::Tab) {
            let (typed, presses) = self.completing.get_or_insert_with(|| (self.line.clone(), 0));
            let mut offers =
                console::completions(typed, cx.workspace.values.registry(), &cx.workspace.cvars_in_use());
            if !offers.is_empty() {
                self.line = offers.swap_remove(*presses % offers.len().min(MAX_OFFERED)).0;
            }
            *presses += 1;
            return true;
        }
        let back = isize::from(take(Key::ArrowUp)) - isize::from(take(Key::ArrowDown));
        if back != 0 {
            self.recalled = self.recalled.saturating_add_signed(back).min(self.history.len());
            self.line = self.history.get(self.history.len() - self.recalled).cloned().unwrap_or_default();
        }
        back != 0
    }

    fn show_offers(&self, ui: &Ui, cx: &Cx, field: Rect) {
        let values = &cx.workspace.values;
        let palette = theme::of(ui);
        let typed = self.completing.as_ref().map_or(&self.line, |(typed, _)| typed);
        let offers = console::completions(typed, values.registry(), &cx.workspace.cvars_in_use());
        if offers.is_empty() {
            return;
        }
        let area = Area::new(Id::unique("completions")).order(Order::Foreground).interactable(false);
        area.pivot(Align2::LEFT_BOTTOM).fixed_pos(field.left_top() - vec2(0.0, PAD)).show(ui.ctx(), |ui| {
            Frame::popup(ui.style()).inner_margin(2).show(ui, |ui| {
                ui.set_width(field.width());
                ui.spacing_mut().item_spacing.y = 0.0;
                for (line, id) in offers.iter().take(MAX_OFFERED) {
                    let row = widgets::row(ui, ROW, Sense::hover(), *line == self.line, || line.clone());
                    let mut columns = Columns::of(&row);
                    let unit = &values.registry().get(*id).unit;
                    let value = format!("{} {unit}", values.get(*id));
                    widgets::text(
                        ui,
                        columns.right(90.0),
                        Align::Max,
                        value.trim_end(),
                        theme::SMALL,
                        palette.weak,
                    );
                    widgets::text(ui, columns.0, Align::Min, line, theme::BODY, palette.text);
                }
            })
        });
    }
}
