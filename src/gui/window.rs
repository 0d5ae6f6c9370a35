//! Opening the editor's window.

use super::editor::{Editor, Platform};
use super::graphics::{FatalAttempts, with_any_backend};
use super::window_size::FIRST_SIZE;
use super::{app_icon, console};
use crate::crash;
use crate::job::panic_message;
use eframe::egui;
use eframe::egui_wgpu::WgpuConfiguration;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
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

/// Opens the editor on these scenes and presets, and returns when it is closed.
pub fn main(files: Vec<PathBuf>) -> Result<(), OpenError> {
    let opened = open(&files).map_err(|cause| OpenError { cause });
    if let Err(error) = &opened {
        console::show_if_unseen(&error.cause);
    }
    opened
}

fn open(files: &[PathBuf]) -> Result<(), String> {
    if !has_display() {
        return Err("there is no display".into());
    }
    console::close_if_ours();
    let mut fatal_attempts = FatalAttempts::stored_in(crate::folders::own_cache());
    let ended = with_any_backend(fatal_attempts.count, |graphics| {
        let is_retry = fatal_attempts.has_begun();
        fatal_attempts.begin_attempt();
        let is_open = Cell::new(false);
        let on_open = || {
            is_open.set(true);
            fatal_attempts.survive_attempt();
        };
        let ended = catch_unwind(AssertUnwindSafe(|| run(files, graphics, on_open)));
        fatal_attempts.survive_attempt();
        match ended {
            Ok(Err(eframe::Error::Wgpu(cause))) if !is_open.get() => Err(cause.to_string()),
            Ok(Err(cause)) if is_retry && !is_open.get() => Err(cause.to_string()),
            Ok(ended) => Ok(ended),
            // wgpu tells of some of a driver's refusals by a panic.
            Err(panic) if !is_open.get() => Err(panic_message(&*panic)),
            Err(panic) => {
                console::show_if_unseen(
                    "it has crashed. Start it again to get your work back, and the report.",
                );
                resume_unwind(panic)
            }
        }
    })?;
    ended.map_err(|error| error.to_string())
}

/// Runs the editor until it is closed. `on_open` is called once its graphics have started.
fn run(files: &[PathBuf], graphics: WgpuConfiguration, on_open: impl FnOnce()) -> eframe::Result {
    let folder = crate::folders::own_data();
    let window = egui::ViewportBuilder::default()
        .with_app_id(APP_ID)
        .with_title("Feelbench")
        .with_icon(app_icon::draw())
        .with_inner_size(FIRST_SIZE)
        .with_min_inner_size([900.0, 500.0]);
    let options = eframe::NativeOptions {
        viewport: window,
        event_loop_builder: event_loop_hook(),
        wgpu_options: graphics,
        persistence_path: folder.as_ref().map(|folder| folder.join("app.ron")),
        ..Default::default()
    };
    let create: eframe::AppCreator = Box::new(|creation| {
        on_open();
        if let Some(graphics) = &creation.wgpu_render_state {
            let card = graphics.adapter.get_info();
            crash::note(&format!(
                "Graphics: {} by {}, {} {}",
                card.name, card.backend, card.driver, card.driver_info
            ));
        }
        if let Some(folder) = &folder {
            // The editor itself says so if its folder cannot be written.
            let _ = crash::mark_editor_open(folder);
        }
        let editor = Editor::new(creation, Platform::Desktop { folder }, files);
        editor.gamepad.listen();
        Ok(Box::new(editor))
    });
    eframe::run_native("Feelbench", options, create)
}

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
