//! The panels around the viewport and the timeline.
//!
//! To add a panel:
//!
//! 1. Give it a file or a folder here, with a `show(ui, cx)`. It reads `cx.workspace` and `cx.focus`, and
//!    asks for every change with `cx.ask`.
//! 2. Call it from `layout.rs`. If it has state of its own, that is a field of `Panels` there.
//! 3. If it is a tab, add it to `InputTab`, `ResultTab` or `ReasonTab` in `focus.rs`, and declare its
//!    `Show…` action in `action.rs`. Then name that action wherever `ShowEvents` is named: in `is_on`,
//!    `tab_id`, `pane_for`, `act` and the layout's bar of tabs.

pub(super) mod compare;
pub(super) mod console;
pub(super) mod crash_bar;
mod curve;
mod cvar_row;
pub(super) mod cvars;
pub(super) mod dialogs;
pub(super) mod events;
pub(super) mod game;
pub(super) mod grid;
pub(super) mod help;
pub(super) mod inspector;
pub(super) mod metrics;
pub(super) mod palette;
pub(super) mod queries;
pub(super) mod recorded_values;
pub(super) mod remarks;
pub(super) mod scene;
pub(super) mod source;
pub(super) mod start_bar;
pub(super) mod study;
pub(super) mod takes;
pub(super) mod top_bar;
mod vector_row;
pub(super) mod why;
