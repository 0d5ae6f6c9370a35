//! Opening the editor's window.

use super::app_icon;
use super::editor::{Editor, Platform};
use super::graphics::no_driver;
use super::window_size::FIRST_SIZE;
use eframe::egui;
use std::path::PathBuf;

const APP_ID: &str = "feelbench";

/// The editor's window could not be opened. The message gives the cause, and what works with no window.
#[derive(Debug, thiserror::Error)]
#[error(
    "cannot open the editor: {cause}\n\n\
     These need no window:\n  feelbench scenes\n  feelbench cvars\n  feelbench run carry-wall\n  feelbench --help"
)]
pub struct OpenError {
    cause: String,
}

impl From<eframe::Error> for OpenError {
    fn from(error: eframe::Error) -> Self {
        let cause = match error {
            eframe::Error::Wgpu(cause) => no_driver(cause),
            other => other.to_string(),
        };
        Self { cause }
    }
}

/// Opens the editor on these scenes and presets, and returns when it is closed.
pub fn main(files: Vec<PathBuf>) -> Result<(), OpenError> {
    if !has_display() {
        return Err(OpenError { cause: "there is no display".into() });
    }
    let window = egui::ViewportBuilder::default()
        .with_app_id(APP_ID)
        .with_title("Feelbench")
        .with_icon(app_icon::draw())
        .with_inner_size(FIRST_SIZE)
        .with_min_inner_size([900.0, 500.0]);
    let options = eframe::NativeOptions {
        viewport: window,
        event_loop_builder: event_loop_hook(),
        ..Default::default()
    };
    let platform = Platform::Desktop { folder: eframe::storage_dir(APP_ID) };
    let create: eframe::AppCreator = Box::new(|creation| {
        // The console stays until the window is open, so that a failure to open it can be printed.
        leave_console();
        let editor = Editor::new(creation, platform, &files);
        editor.gamepad.listen();
        Ok(Box::new(editor))
    });
    Ok(eframe::run_native("Feelbench", options, create)?)
}

/// Closes the console that Windows opened for this process. One that it was started from stays.
/// The program must be a console program, or the command line could not print.
#[cfg(windows)]
fn leave_console() {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn FreeConsole() -> i32;
    }
    FreeConsole();
}

#[cfg(not(windows))]
fn leave_console() {}

fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}

/// The default menu's Cmd+Q would end the process with no question about unsaved work.
#[cfg(target_os = "macos")]
fn event_loop_hook() -> Option<eframe::EventLoopBuilderHook> {
    use winit::platform::macos::EventLoopBuilderExtMacOS;
    Some(Box::new(|builder| _ = builder.with_default_menu(false)))
}

#[cfg(not(target_os = "macos"))]
fn event_loop_hook() -> Option<eframe::EventLoopBuilderHook> {
    None
}
