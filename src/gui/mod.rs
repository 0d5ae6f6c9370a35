//! The editor.

mod action;
mod app_icon;
mod editor;
mod icons;
mod layout;
mod panels;
mod perform;
mod pilot;
mod remembered;
mod request;
mod scroller;
#[cfg(test)]
mod tests;
mod theme;
mod timeline;
mod viewport;
mod widgets;

pub(crate) use editor::{Editor, Platform};

use eframe::egui;
use std::path::PathBuf;
use std::process::ExitCode;

const APP_ID: &str = "feelbench";

/// Opens the editor on these scenes and presets, and returns when it is closed.
pub fn main(files: Vec<PathBuf>) -> ExitCode {
    let window = egui::ViewportBuilder::default()
        .with_app_id(APP_ID)
        .with_title("Feelbench")
        .with_icon(app_icon::draw())
        .with_inner_size([1600.0, 900.0])
        .with_min_inner_size([960.0, 600.0]);
    let options = eframe::NativeOptions {
        viewport: window,
        event_loop_builder: event_loop_hook(),
        ..Default::default()
    };
    let platform = Platform::Desktop { folder: eframe::storage_dir(APP_ID) };
    let create: eframe::AppCreator =
        Box::new(|creation| Ok(Box::new(Editor::new(creation, platform, &files))));
    let opened = match has_display() {
        true => eframe::run_native("Feelbench", options, create).map_err(|error| error.to_string()),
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
