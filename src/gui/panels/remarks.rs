//! The small dialogs in which a note, or a preset's name, description and item, is written.

use crate::editor::{Command, Workspace};
use crate::gui::request::Cx;
use crate::gui::{theme, widgets};
use crate::mechanics::ActorSpec;
use crate::preset::About;
use crate::record::Note;
use eframe::egui::{Align, Button, Context, Frame, Id, Key, Layout, Modal, RichText, TextEdit, Ui};

const FIRST_FIELD: &str = "remark";
const NO_ITEM: &str = "The scene's own";

/// What is being written.
pub(in crate::gui) enum Remark {
    /// A note, and its place in the list if it is there already.
    Note(Note, Option<usize>),
    Preset(About),
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Keep,
    Remove,
    Cancel,
}

impl Remark {
    /// The note on the tick at this time, or a new one there.
    pub fn note(workspace: &Workspace, at_sec: f64, ctx: &Context) -> Self {
        let notes = workspace.notes();
        let run = workspace.playback.run();
        let exact = notes.iter().position(|note| note.at_sec == at_sec);
        let index = exact.or(notes.iter().position(|note| run.tick_at(note.at_sec) == run.tick_at(at_sec)));
        let note = index.map_or(Note { at_sec, text: String::new() }, |index| notes[index].clone());
        widgets::focus_text(ctx, Id::unique(FIRST_FIELD), &note.text, usize::MAX);
        Self::Note(note, index)
    }

    pub fn preset(workspace: &Workspace, ctx: &Context) -> Self {
        let about = workspace.document.preset.about.clone();
        widgets::focus_text(ctx, Id::unique(FIRST_FIELD), &about.name, 0);
        Self::Preset(about)
    }

    /// Shows the dialog. Returns whether it stays open.
    pub fn show(&mut self, ui: &Ui, cx: &mut Cx) -> bool {
        let modal = Modal::new(Id::unique("remark dialog")).frame(Frame::popup(ui.style()).inner_margin(16));
        let shown = modal.show(ui.ctx(), |ui| {
            ui.set_width(420.0);
            ui.spacing_mut().item_spacing.y = theme::PAD;
            let is_entered = self.show_fields(ui);
            // A dialog's first frame only measures it, and takes the keyboard away.
            if !is_entered
                && !eframe::egui::Popup::is_any_open(ui.ctx())
                && ui.memory(|memory| memory.focused().is_none())
                && ui.input(|input| !input.pointer.any_down())
            {
                ui.memory_mut(|memory| memory.request_focus(Id::unique(FIRST_FIELD)));
            }
            self.show_buttons(ui).or(is_entered.then_some(Ending::Keep))
        });
        // A stray click beside it must not throw the text away.
        let is_escaped = !shown.backdrop_response.clicked() && shown.should_close();
        let Some(ending) = shown.inner.or(is_escaped.then_some(Ending::Cancel)) else {
            return true;
        };
        match self {
            _ if ending == Ending::Cancel => {}
            Self::Preset(about) => cx.ask(Command::SetPresetAbout(about.clone())),
            Self::Note(note, index) => {
                let others =
                    cx.workspace.notes().iter().enumerate().filter(|(other, _)| Some(*other) != *index);
                let kept = (ending == Ending::Keep && !note.text.trim().is_empty()).then_some(&*note);
                cx.ask(Command::SetNotes(others.map(|(_, note)| note).chain(kept).cloned().collect()));
            }
        }
        false
    }

    /// Shows the text fields. Returns whether Enter was pressed in one.
    fn show_fields(&mut self, ui: &mut Ui) -> bool {
        let field = |ui: &mut Ui, id: &str, name: &str, text: &mut String| {
            let field = TextEdit::singleline(text)
                .id(Id::unique(id))
                .char_limit(500)
                .margin(5)
                .desired_width(f32::INFINITY);
            ui.add(field.hint_text(name)).accessible_name(name).lost_focus()
                && ui.input(|input| input.key_pressed(Key::Enter))
        };
        match self {
            Self::Note(note, _) => {
                ui.label(RichText::new(format!("Note at {:.2} s", note.at_sec)).heading().strong());
                field(ui, FIRST_FIELD, "What happens here", &mut note.text)
            }
            Self::Preset(about) => {
                ui.label(RichText::new("Preset details").heading().strong());
                ui.label("Name");
                let is_entered = field(ui, FIRST_FIELD, "Preset name", &mut about.name);
                ui.label("Description");
                let is_entered =
                    field(ui, "description", "Preset description", &mut about.description) || is_entered;
                let loadouts = ActorSpec::all()
                    .into_iter()
                    .flat_map(|actor| actor.loadouts())
                    .map(|(name, _)| (name, name));
                ui.horizontal(|ui| {
                    ui.label("Item in built-in scenes");
                    let names = ("Preset item", "What is carried whenever this preset is open");
                    let shown = if about.loadout.is_empty() { NO_ITEM } else { &about.loadout };
                    let picked =
                        widgets::choose(ui, names, shown, [(NO_ITEM, "")].into_iter().chain(loadouts));
                    if let Some(name) = picked {
                        about.loadout = name.into();
                    }
                });
                is_entered
            }
        }
    }

    fn show_buttons(&self, ui: &mut Ui) -> Option<Ending> {
        let palette = theme::of(ui);
        let keep = Button::new(RichText::new("Keep it").color(palette.on_accent)).fill(palette.accent);
        let remove =
            matches!(self, Self::Note(_, Some(_))).then(|| (Button::new("Remove it"), Ending::Remove));
        let buttons =
            [(keep, Ending::Keep), (Button::new("Cancel"), Ending::Cancel)].into_iter().chain(remove);
        let row = |ui: &mut Ui| {
            buttons
                .filter_map(|(button, ending)| {
                    ui.add(button.min_size([70.0, 24.0].into())).clicked().then_some(ending)
                })
                .last()
        };
        ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner
    }
}
