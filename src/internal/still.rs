use crate::gui::{Editor, Platform};
use std::path::PathBuf;

/// The editor with no window, paused at a time.
pub struct Still(Editor);

impl Still {
    pub fn new(creation: &eframe::CreationContext, files: &[PathBuf], time_sec: f64) -> Self {
        let mut editor = Editor::new(creation, Platform::Offscreen, files);
        editor.seek(time_sec);
        Self(editor)
    }

    /// Why a file did not open.
    pub fn error(&self) -> Option<&str> {
        self.0.error()
    }
}

impl eframe::App for Still {
    fn ui(&mut self, ui: &mut eframe::egui::Ui, frame: &mut eframe::Frame) {
        self.0.ui(ui, frame);
    }
}
