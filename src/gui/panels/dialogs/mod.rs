//! The workspace's questions, put to the user.

mod folder_list;
mod log;
mod path_dialog;
mod write_back;

use crate::editor::{Answer, Command, Question, Subject, Workspace};
use crate::gui::request::Cx;
use crate::gui::{theme, widgets};
use crate::record::Tone;
use eframe::egui::{Align, Button, Frame, Id, Key, Layout, Modal, Response, RichText, ScrollArea, Sense, Ui};
use log::LogDialog;
use path_dialog::PathDialog;
use std::path::PathBuf;

pub(in crate::gui) struct Dialogs {
    has_system_dialogs: bool,
    path: Option<PathDialog>,
    log: Option<LogDialog>,
    /// A file that the system's dialog has already asked about replacing.
    confirmed: Option<PathBuf>,
}

/// A title, an explanation, and the labels of yes and no.
fn wording(question: &Question, workspace: &Workspace) -> (String, String, [&'static str; 2]) {
    match question {
        Question::Unsaved(Subject::Take) => (
            "Save the take?".into(),
            "What you played by hand is not saved.".into(),
            ["Save take", "Discard"],
        ),
        Question::NotKept(cause) => (
            "Quit and lose work?".into(),
            format!("Takes, variants and a game's run cannot be kept for the next session: {cause}"),
            ["Quit anyway", "Stay"],
        ),
        Question::Launch(_) => (
            "Launch this scene's game?".into(),
            "It runs with all your rights, so launch only what you trust. You are asked again if the command or the folder changes.".into(),
            ["Launch", "Not now"],
        ),
        Question::SendPreset { game, owner } => (
            format!("Send this preset to {game}?"),
            format!("{} was tuned for {owner}. Until you choose, {game} is sent nothing.", workspace.document.preset.place().title()),
            ["Send it", "Start a new preset"],
        ),
        Question::Overwrite(subject, path)
            if workspace.files.broken.is_some()
                && workspace.files.place_of(*subject, &workspace.document).path() == Some(path) =>
        {
            (
                "Replace the file?".into(),
                format!(
                    "{} was changed outside, and cannot be read now. Replacing it loses those changes.",
                    path.display()
                ),
                ["Replace", "Choose another"],
            )
        }
        Question::Unsaved(subject) => (
            format!("Save the {}?", subject.noun()),
            format!(
                "Your changes to {} are not saved.",
                workspace.files.place_of(*subject, &workspace.document).title()
            ),
            ["Save changes", "Discard"],
        ),
        Question::Overwrite(subject, path) => (
            "Replace the file?".into(),
            match workspace.files.replaced_schema(*subject, path) {
                Some(schema) => format!(
                    "{} already exists. Its schema, {}, is replaced too.",
                    path.display(),
                    schema.display()
                ),
                None => format!("{} already exists.", path.display()),
            },
            ["Replace", "Choose another"],
        ),
        Question::Conflict(subject) => (
            format!("{} changed on disk", workspace.files.place_of(*subject, &workspace.document).title()),
            "You have unsaved edits to it too. Keeping them leaves the file as it is until you save.".into(),
            ["Load the file, drop my edits", "Keep my edits"],
        ),
        Question::Restore(unsaved) => {
            let values = unsaved.values.iter().take(8).map(|(name, value)| format!("\n{name} = {value}"));
            let scene = unsaved.scene_text.iter().map(|_| format!("\nEdits to {}", unsaved.scene.title()));
            let reset = unsaved.reset.iter().take(8).map(|name| format!("\n{name} reset"));
            let list: String = values.chain(reset).chain(scene).collect();
            let text = format!(
                "The editor did not close properly while {} was open.\n{list}\n\nCancel keeps this offer for the next start.",
                unsaved.preset.title()
            );
            ("Restore unsaved work?".into(), text, ["Restore", "Discard"])
        }
        Question::Path(_) | Question::ReadLog(_) | Question::Section(..) | Question::Report(..) | Question::WriteBack(..) => {
            Default::default()
        }
    }
}

/// The buttons at a dialog's foot: the main one first, and Cancel last.
pub(super) fn buttons(ui: &mut Ui, mut choices: Vec<(&str, Answer)>) -> Option<Answer> {
    choices.push(("Cancel", Answer::Cancel));
    button_row(ui, choices)
}

fn button_row(ui: &mut Ui, choices: Vec<(&str, Answer)>) -> Option<Answer> {
    ui.add_space(theme::PAD);
    let palette = theme::of(ui);
    let mut answer = None;
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (index, (label, choice)) in choices.into_iter().enumerate() {
                let main = || Button::new(RichText::new(label).color(palette.on_accent)).fill(palette.accent);
                let button = if index == 0 { main() } else { Button::new(label) };
                let button = ui.add(button.min_size([70.0, 24.0].into()));
                if index == 0 {
                    focus_at_first(ui, &button);
                }
                if button.clicked() {
                    answer = Some(choice);
                }
            }
        })
    });
    answer
}

/// Gives a button the keyboard if nothing else has it, so that Enter presses it.
fn focus_at_first(ui: &Ui, button: &Response) {
    if ui.memory(|memory| memory.focused().is_none()) {
        button.request_focus();
    }
}

/// Lists some lines. Returns the one that was clicked.
fn list(ui: &mut Ui, lines: &[String], sense: Sense) -> Option<String> {
    let mut picked = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().max_height(340.0).min_scrolled_height(340.0).show_rows(
            ui,
            theme::ROW,
            lines.len(),
            |ui, visible| {
                for line in &lines[visible] {
                    let row = widgets::row(ui, theme::ROW, sense, false, || line.clone());
                    widgets::text(
                        ui,
                        widgets::Columns::of(&row).0,
                        Align::Min,
                        line,
                        theme::BODY,
                        theme::of(ui).text,
                    );
                    if row.on_hover_text(line).clicked() && picked.is_none() {
                        picked = Some(line.clone());
                    }
                }
            },
        );
    });
    picked
}

impl Dialogs {
    pub fn new(has_system_dialogs: bool) -> Self {
        Self { has_system_dialogs, path: None, log: None, confirmed: None }
    }

    pub fn show(&mut self, ui: &Ui, cx: &mut Cx) {
        let workspace = cx.workspace;
        let question = workspace.files.question();
        self.path.take_if(|dialog| question != Some(&Question::Path(dialog.purpose)));
        self.log
            .take_if(|dialog| !matches!(question, Some(Question::ReadLog(asked)) if asked.log == dialog.log));
        let confirmed = self.confirmed.take();
        let Some(question) = question else {
            return;
        };
        // The system's dialog has asked about the file itself, but knows of no schema.
        if let Question::Overwrite(subject, path) = question
            && Some(path) == confirmed.as_ref()
            && workspace.files.replaced_schema(*subject, path).is_none()
        {
            return cx.ask(Command::Answer(Answer::Yes));
        }
        // Escape first closes a menu that is open in the dialog.
        let was_in_menu = eframe::egui::Popup::is_any_open(ui.ctx()) && self.log.is_some();
        let modal = Modal::new(Id::unique("question")).frame(Frame::popup(ui.style()).inner_margin(16));
        let response = modal.show(ui.ctx(), |ui| {
            ui.set_width(
                if matches!(question, Question::Report(..) | Question::WriteBack(..) | Question::ReadLog(_)) {
                    720.0
                } else {
                    460.0
                },
            );
            ui.spacing_mut().item_spacing.y = theme::PAD;
            if let Question::ReadLog(asked) = question {
                return self.log.get_or_insert_with(|| LogDialog::new(asked)).show(ui, asked);
            }
            let Question::Path(purpose) = question else {
                return Self::show_choice(ui, question, workspace);
            };
            let new = || PathDialog::new(*purpose, workspace, ui.ctx(), self.has_system_dialogs);
            let dialog = self.path.get_or_insert_with(new);
            if let Some(answer) = dialog.system_answer() {
                self.confirmed = if let Answer::Path(path) = &answer { Some(path.clone()) } else { None };
                return Some(answer);
            }
            let error = workspace.notice.as_ref().filter(|notice| notice.tone == Tone::Alarm);
            dialog.show(ui, error.map(|notice| &*notice.text))
        });
        // A stray click beside the dialog decides nothing.
        let escaped =
            (ui.input(|input| input.key_pressed(Key::Escape)) && !was_in_menu).then_some(Answer::Cancel);
        if let Some(answer) = response.inner.or(escaped) {
            cx.ask(Command::Answer(answer));
        }
    }

    fn show_choice(ui: &mut Ui, question: &Question, workspace: &Workspace) -> Option<Answer> {
        match question {
            Question::Section(path, names) => {
                ui.label(RichText::new("Which section?").heading().strong());
                ui.label(format!("{} holds alternatives, of which a game uses one.", path.display()));
                let picked = list(ui, names, Sense::click()).map(Answer::Section);
                return picked.or(ui.button("Cancel").clicked().then_some(Answer::Cancel));
            }
            Question::WriteBack(plan) => {
                return write_back::show(ui, plan, &workspace.analysis.from_start.outcome);
            }
            Question::Report(summary, lines) => {
                ui.label(RichText::new(summary).heading().strong());
                list(ui, lines, Sense::hover());
                let close = ui.button("Close");
                focus_at_first(ui, &close);
                return close.clicked().then_some(Answer::Cancel);
            }
            _ => {}
        }
        let (title, text, [yes, no]) = wording(question, workspace);
        ui.label(RichText::new(title).heading().strong());
        if let Question::Launch(command) = question {
            ScrollArea::vertical().max_height(300.0).show(ui, |ui| super::game::show_command(ui, command));
        }
        ui.label(text);
        let mut choices = vec![(yes, Answer::Yes), (no, Answer::No)];
        // The main button is the one that risks nothing.
        if matches!(
            question,
            Question::Conflict(_) | Question::Overwrite(..) | Question::NotKept(_) | Question::Launch(_)
        ) {
            choices.reverse();
        }
        // Here no and Cancel would be one answer.
        match question {
            Question::Launch(_) | Question::NotKept(_) => button_row(ui, choices),
            _ => buttons(ui, choices),
        }
    }
}
