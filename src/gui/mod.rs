//! The editor.

mod action;
mod app_icon;
mod bindings;
mod editor;
mod event_order;
pub(crate) mod film;
mod gamepad;
mod icons;
mod layout;
mod lists;
mod panels;
mod perform;
mod pilot;
mod remembered;
mod request;
mod scroller;
mod shortcuts;
mod strokes;
#[cfg(test)]
mod tests;
mod theme;
mod timeline;
mod viewport;
mod widgets;

pub(crate) use editor::{Editor, Platform};
pub(crate) use viewport::Viewpoint;

use eframe::egui;
use std::path::PathBuf;
use std::process::ExitCode;

const FIRST_SIZE: egui::Vec2 = egui::vec2(1600.0, 900.0);
const APP_ID: &str = "feelbench";

/// Opens the editor on these scenes and presets, and returns when it is closed.
pub fn main(files: Vec<PathBuf>) -> ExitCode {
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
        // Only now, so that a failure to open could still be told there.
        leave_console();
        let editor = Editor::new(creation, platform, &files);
        editor.gamepad.listen();
        Ok(Box::new(editor))
    });
    let opened = match has_display() {
        true => eframe::run_native("Feelbench", options, create).map_err(|error| match error {
            eframe::Error::Wgpu(cause) => no_driver(cause),
            other => other.to_string(),
        }),
        false => Err("there is no display".into()),
    };
    let Err(cause) = opened else {
        return ExitCode::SUCCESS;
    };
    crate::cli::say(format!(
        "error: cannot open the editor: {cause}\n\n\
         These need no window:\n  feelbench scenes\n  feelbench cvars\n  feelbench run carry-wall\n  feelbench --help"
    ));
    ExitCode::from(2)
}

/// What to say where nothing can be drawn.
fn no_driver(cause: impl std::fmt::Display) -> String {
    let cure = match cfg!(target_os = "linux") {
        true => {
            "Install your card's Vulkan driver, or Mesa's, which needs no card:\n  \
                 apt install libvulkan1 mesa-vulkan-drivers\n  dnf install vulkan-loader mesa-vulkan-drivers\n  \
                 pacman -S vulkan-icd-loader vulkan-swrast"
        }
        false => "Install or update the graphics card's driver.",
    };
    format!("there is no graphics driver ({cause}).\n{cure}")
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

/// The size of a first window that leaves room for a title bar and a task bar, if the usual one does not.
fn fitted_size(monitor: egui::Vec2) -> Option<egui::Vec2> {
    let size = FIRST_SIZE.min(monitor * egui::vec2(0.94, 0.86)).round();
    (size != FIRST_SIZE && monitor.min_elem() > 1.0).then_some(size)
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
