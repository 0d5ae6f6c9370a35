//! The panels around the viewport and the timeline.

pub(super) mod compare;
pub(super) mod console;
mod curve;
mod cvar_row;
pub(super) mod cvars;
pub(super) mod dialogs;
pub(super) mod events;
mod folder_list;
pub(super) mod game;
pub(super) mod help;
pub(super) mod metrics;
pub(super) mod numbers;
pub(super) mod palette;
mod path_dialog;
pub(super) mod queries;
pub(super) mod recorded_values;
pub(super) mod remarks;
pub(super) mod scene;
pub(super) mod study;
pub(super) mod top_bar;
mod vector_row;
pub(super) mod why;
mod write_back;
