//! The scripts of the scene's game, in which any number can be picked to become a slider.

use crate::engines::outline::Script;
use crate::gui::request::{Cx, Request};
use crate::gui::{theme, widgets};
use crate::scene::GameInfo;
use eframe::egui::{Align2, Button, Context, Key, Popup, RichText, ScrollArea, TextEdit, Ui, Window, vec2};
use std::ops::Range;

const LINE_HEIGHT: f32 = 18.0;
const MAX_LINE_CHARS: usize = 300;

#[derive(Default)]
pub(in crate::gui) struct NumberPicker {
    is_open: bool,
    /// The path of the script on show.
    script: String,
    search: String,
}

/// A line's number and its bytes.
type Line = (usize, Range<usize>);

fn lines_with(text: &str, search: &str) -> Vec<Line> {
    let search = search.trim().to_lowercase();
    let mut start = 0;
    let line = |(number, line): (usize, &str)| {
        let span = start..start + line.trim_end().len();
        start += line.len();
        (search.is_empty() || line.to_lowercase().contains(&search)).then_some((number, span))
    };
    (1..).zip(text.split_inclusive('\n')).filter_map(line).collect()
}

impl NumberPicker {
    pub fn open(&mut self) {
        self.is_open = true;
    }

    pub fn show(&mut self, ctx: &Context, cx: &mut Cx) {
        let Some(game) = cx.workspace.game.open.as_ref().filter(|_| self.is_open) else { return };
        let Some(info) = cx.workspace.document.game_info() else { return };
        let scripts = &game.outline.scripts;
        let Some(script) = scripts.iter().find(|script| script.path == self.script).or(scripts.first())
        else {
            return;
        };
        let mut is_open = true;
        let mut picked = None;
        let window = Window::new("Pick a number").collapsible(false).default_size([680.0, 440.0]);
        let window = window.pivot(Align2::CENTER_CENTER).default_pos(ctx.content_rect().center());
        window.open(&mut is_open).show(ctx, |ui| {
            self.show_filters(ui, script, scripts);
            picked = self.show_code(ui, script, info);
        });
        self.is_open = is_open && picked.is_none() && !ctx.input(|input| input.key_pressed(Key::Escape));
        cx.requests.extend(picked.map(Request::PickNumber));
    }

    fn show_filters(&mut self, ui: &mut Ui, shown: &Script, scripts: &[Script]) {
        ui.horizontal(|ui| {
            let field =
                ui.add(TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(180.0));
            // Typing is for the search, and not for the shortcuts behind the window.
            if ui.memory(|memory| memory.focused().is_none())
                && !ui.input(|input| input.pointer.any_down() || input.key_pressed(Key::Escape))
                && !Popup::is_any_open(ui.ctx())
            {
                field.request_focus();
            }
            field.accessible_name("Search lines");
            let choices = scripts.iter().map(|script| (&script.path, &script.path));
            if let Some(path) =
                widgets::choose(ui, ("Script", "The script to look through"), &shown.path, choices)
            {
                self.script.clone_from(path);
            }
        });
        ui.weak("Click a number to make it a slider. The script is not changed until you write back.");
    }

    /// Returns the name of the number that was clicked.
    fn show_code(&self, ui: &mut Ui, script: &Script, info: &GameInfo) -> Option<String> {
        let lines = lines_with(&script.text, &self.search);
        let mut picked = None;
        ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
        ui.spacing_mut().button_padding = vec2(3.0, 0.0);
        ui.spacing_mut().interact_size.y = LINE_HEIGHT;
        let area = ScrollArea::both().id_salt(&script.path).auto_shrink(false);
        area.show_rows(ui, LINE_HEIGHT, lines.len(), |ui, visible| {
            for line in &lines[visible] {
                if let Some(name) = ui.horizontal(|ui| show_line(ui, script, line, info)).inner {
                    picked = Some(name);
                }
            }
        });
        picked
    }
}

/// Returns the name in use for the number that was clicked, which may not be its usual one.
fn show_line(ui: &mut Ui, script: &Script, (number, line): &Line, info: &GameInfo) -> Option<String> {
    let Script { text, numbers, .. } = script;
    let palette = theme::of(ui);
    let code = |text: &str| {
        RichText::new(text.chars().take(MAX_LINE_CHARS).collect::<String>().replace('\t', "    ")).monospace()
    };
    ui.label(code(&format!("{number:>4}  ")).color(palette.weak));
    let mut shown_to = line.start;
    let mut picked = None;
    let from_here = &numbers[numbers.partition_point(|(span, _)| span.start < line.start)..];
    for (span, usual_name) in
        from_here.iter().take_while(|(span, _)| span.end <= line.end).take(MAX_LINE_CHARS)
    {
        ui.label(code(&text[shown_to.min(span.start)..span.start]));
        let button = ui.add(Button::new(code(&text[span.clone()]).color(palette.accent)));
        let name = info.renamed.get(usual_name).unwrap_or(usual_name);
        if button.accessible_name(name).on_hover_text(format!("Tune it as {name}")).clicked() {
            picked = Some(name.clone());
        }
        shown_to = span.end;
    }
    ui.label(code(&text[shown_to..line.end]));
    picked
}
