//! The editor's window. Panels read state and return requests, and `perform` carries those out.
//!
//! The modules are declared from the bottom layer to the top, and each uses only those declared before
//! it. `tests/layers.rs` checks that. To add a panel, see `panels/mod.rs`.

// 1. Parts that know nothing of the editor: colours, drawing, widgets and input devices.
pub mod console;
mod gamepad;
mod graphics;
mod icons;
mod missing_font;
mod png;
mod strokes;
mod theme;
mod toggles;
mod window_size;

mod app_icon;
mod bindings;
mod pilot;
mod scroller;
mod widgets;

// 2. What a panel can read, and what it can ask for.
mod action;
mod focus;
mod request;

mod action_state;
mod action_widgets;
mod event_order;
mod shortcuts;

// 3. What is on the screen. Each of these changes only its own state.
mod panels;
mod timeline;
mod viewport;

// 4. Those put together: in a picture, in what is stored between sessions, and in the window.
pub(crate) mod film;
mod remembered;

mod layout;

// 5. The application, which runs each frame and carries out the requests.
mod editor;
mod perform;
mod window;

#[cfg(test)]
pub(crate) mod tests;

pub(crate) use editor::{Editor, Platform};
pub(crate) use focus::Viewpoint;
pub use window::{OpenError, main};
