//! A Godot project's scripts, in which any number can be picked to become a slider.

use crate::engines::godot::{Project, Tunable};
use crate::gui::request::{Cx, Request};
use crate::gui::{theme, widgets};
use crate::scene::GameInfo;
use eframe::egui::{Align2, Button, Context, RichText, ScrollArea, TextEdit, Ui, Window, vec2};
use std::ops::Range;

const LINE_HEIGHT: f32 = 18.0;
const MAX_LINE_CHARS: usize = 300;

#[derive(Default)]
pub(in crate::gui) struct NumberPicker {
    is_open: bool,
    /// The `res://` path of the script on show.
    script: String,
    search: String,
}

/// A line's number and its bytes.
type Line = (usize, Range<usize>);

fn lines_with(text: &str, search: &str) -> Vec<Line> {
    let (mut start, search) = (0, search.trim().to_lowercase());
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
        let project =
            cx.workspace.connections.launcher.game.as_ref().and_then(|game| game.project.as_deref());
        let Some(project) = project.filter(|_| self.is_open) else { return };
        let Some(GameInfo { renamed, .. }) = cx.workspace.document.launched_game.as_deref() else { return };
        let window = Window::new("Pick a number").collapsible(false).default_size([680.0, 440.0]);
        let (mut is_open, mut picked) = (true, None);
        window.pivot(Align2::CENTER_CENTER).default_pos(ctx.content_rect().center()).open(&mut is_open).show(
            ctx,
            |ui| {
                self.show_filters(ui, project);
                picked = self.show_code(ui, project, renamed);
            },
        );
        self.is_open =
            is_open && picked.is_none() && !ctx.input(|input| input.key_pressed(eframe::egui::Key::Escape));
        cx.requests.extend(picked.map(Request::PickNumber));
    }

    fn show_filters(&mut self, ui: &mut Ui, project: &Project) {
        let mut seen = std::collections::HashSet::new();
        let files = project.tunables.iter().map(|own| &own.site.file);
        let scripts: Vec<_> = files.filter(|file| file.ends_with(".gd") && seen.insert(*file)).collect();
        if !scripts.contains(&&self.script) {
            self.script = project
                .player_script
                .clone()
                .or(scripts.first().map(ToString::to_string))
                .unwrap_or_default();
        }
        ui.horizontal(|ui| {
            let field =
                ui.add(TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(180.0));
            // Typing is for the search, and not for the shortcuts behind the window.
            if ui.memory(|memory| memory.focused().is_none())
                && !ui.input(|input| input.pointer.any_down() || input.key_pressed(eframe::egui::Key::Escape))
                && !eframe::egui::Popup::is_any_open(ui.ctx())
            {
                field.request_focus();
            }
            field.accessible_name("Search lines");
            let choices = scripts.into_iter().map(|path| (path, path));
            let chosen = widgets::choose(ui, ("Script", "The script to look through"), &self.script, choices);
            chosen.into_iter().for_each(|path| self.script.clone_from(path));
        });
        ui.weak("Click a number to make it a slider. The script is not changed until you write back.");
    }

    /// Returns the name of the number that was clicked.
    fn show_code(&self, ui: &mut Ui, project: &Project, renamed: &Renamed) -> Option<String> {
        let (text, mut picked) = (project.text(&self.script), None);
        let mut numbers: Vec<_> = project
            .tunables
            .iter()
            .filter(|own| own.site.file == self.script && !own.site.span.is_empty())
            .collect();
        numbers.sort_by_key(|own| own.site.span.start);
        let lines = lines_with(text, &self.search);
        ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
        (ui.spacing_mut().button_padding, ui.spacing_mut().interact_size.y) = (vec2(3.0, 0.0), LINE_HEIGHT);
        ScrollArea::both().id_salt(&self.script).auto_shrink(false).show_rows(
            ui,
            LINE_HEIGHT,
            lines.len(),
            |ui, visible| {
                for line in &lines[visible] {
                    picked = ui
                        .horizontal(|ui| show_line(ui, text, line, &numbers, renamed))
                        .inner
                        .or(picked.take());
                }
            },
        );
        picked
    }
}

/// The name in use for each number whose usual one is not.
type Renamed = std::collections::HashMap<String, String>;

fn show_line(
    ui: &mut Ui,
    text: &str,
    (number, span): &Line,
    numbers: &[&Tunable],
    renamed: &Renamed,
) -> Option<String> {
    let palette = theme::of(ui);
    let code = |text: &str| {
        RichText::new(text.chars().take(MAX_LINE_CHARS).collect::<String>().replace('\t', "    ")).monospace()
    };
    ui.label(code(&format!("{number:>4}  ")).color(palette.weak));
    let (mut shown, mut picked) = (span.start, None);
    let after = &numbers[numbers.partition_point(|own| own.site.span.start < span.start)..];
    for own in after.iter().take_while(|own| own.site.span.end <= span.end).take(MAX_LINE_CHARS) {
        ui.label(code(&text[shown.min(own.site.span.start)..own.site.span.start]));
        let button = ui.add(Button::new(code(&text[own.site.span.clone()]).color(palette.accent)));
        let name = renamed.get(&own.cvar.name).unwrap_or(&own.cvar.name);
        if button.accessible_name(name).on_hover_text(format!("Tune it as {name}")).clicked() {
            picked = Some(name.clone());
        }
        shown = own.site.span.end;
    }
    ui.label(code(&text[shown..span.end]));
    picked
}
