//! The real editor, driven through its accessible names and its keyboard.

mod compare;
mod exchange;
mod explaining;
mod first_screen;
mod fitting;
mod grid;
mod jumping;
mod keyboard;
mod lanes;
mod launched;
mod link;
mod mechanics;
mod metrics;
mod one_frame;
mod picture;
mod room;
mod scene;
mod sharing;
mod study;
mod takes;
mod timeline;
mod tuning;
mod unreal;

use super::{Editor, Platform};
use eframe::egui::{Key, Modifiers, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, HarnessBuilder};
use std::path::PathBuf;

pub(crate) struct Driver(Harness<'static, Editor>);

impl std::ops::Deref for Driver {
    type Target = Harness<'static, Editor>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

fn fixture(name: &str) -> String {
    format!("{}/tests/fixtures/v1/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn builder() -> HarnessBuilder<Editor> {
    Harness::builder().with_size(vec2(1600.0, 900.0)).with_step_dt(1.0 / 60.0)
}

impl Driver {
    /// Paused at the start.
    pub fn open(files: &[&str]) -> Self {
        Self::open_with(builder(), files)
    }

    fn open_with(builder: HarnessBuilder<Editor>, files: &[&str]) -> Self {
        let files: Vec<_> = files.iter().map(PathBuf::from).collect();
        let mut driver = Self(builder.build_eframe(|creation| {
            let mut editor = Editor::new(creation, Platform::Offscreen, &files);
            editor.seek(0.0);
            editor
        }));
        driver.settle();
        driver
    }

    fn settle(&mut self) {
        self.0.run_steps(4);
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.query_all_by_label(label).last().unwrap_or_else(|| panic!("nothing is named {label}")).click();
        self.settle();
    }

    /// Moves the keyboard to something, which brings it into view, and presses Enter.
    pub fn activate(&mut self, label: &str) {
        self.0.get_by_label(label).focus();
        self.0.run_steps(30);
        self.key(Key::Enter);
    }

    /// Leaves the pointer on something until its tooltip has come.
    pub fn rest_on(&mut self, label: &str) {
        self.0.get_by_label(label).hover();
        self.0.run_steps(90);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    pub fn type_text(&mut self, text: &str) {
        self.event(eframe::egui::Event::Text(text.into()));
        self.settle();
    }

    /// Replaces a field's text and presses Enter.
    #[track_caller]
    pub fn enter(&mut self, label: &str, text: &str) {
        self.click(label);
        self.press(Modifiers::COMMAND, Key::A);
        self.type_text(text);
        self.key(Key::Enter);
    }

    /// Leaves the button down.
    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.hover_at(from);
        self.drag_at(from);
        for step in 1..=4 {
            self.hover_at(from.lerp(to, step as f32 / 4.0));
            self.settle();
        }
    }

    fn release(&mut self, at: Pos2) {
        self.drop_at(at);
        self.settle();
    }

    pub fn seek(&mut self, time_sec: f64) {
        self.0.state_mut().seek(time_sec);
        self.settle();
    }

    pub fn shows(&self, text: &str) -> bool {
        self.query_all_by_label_contains(text).next().is_some()
    }

    /// For what another thread brings.
    #[track_caller]
    pub fn until(&mut self, mut is_done: impl FnMut(&Self) -> bool) {
        crate::link::tests::until(|| {
            self.settle();
            is_done(self)
        });
    }

    #[track_caller]
    pub fn until_shown(&mut self, text: &str) {
        self.until(|editor| editor.shows(text));
    }

    pub fn workspace(&self) -> &crate::editor::Workspace {
        &self.state().workspace
    }

    fn value(&self, name: &str) -> f64 {
        self.workspace().values.number(name).unwrap()
    }

    fn metric(&self, name: &str) -> f64 {
        self.workspace().playback.run().number(name)
    }

    fn tick(&self) -> usize {
        self.workspace().playback.tick()
    }
}
