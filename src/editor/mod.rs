//! The editor's state, and the commands that change it. Nothing here draws.
//!
//! Each sub-folder owns one part of the state. It may read the others, but changes only its own, and
//! leaves an [`effect::Effect`] for anything else. The [`Workspace`] routes commands and effects.

mod analysis;
mod code_editor;
mod command;
mod connections;
mod document;
mod effect;
mod files;
mod pictures;
mod place;
mod playback;
mod presses;
mod scene_game;
#[cfg(test)]
pub(crate) mod tests;
mod workspace;

pub(crate) use analysis::{Cell, CellResult, Section, SolveScope, grid_inputs};
pub(crate) use analysis::{FitRequest, FromStart, Study, StudyRequest, StudyResult, SweptRun, TakeVerdict};
pub(crate) use command::{Command, GridCommand, HandCommand, Notice, TakeCommand, VariantCommand};
pub(crate) use connections::{LinkCommand, Transfer};
pub(crate) use document::{
    Document, GridChoice, GridInput, MAX_VARIANTS, Trial, Variant, VariantSource, console,
};
pub(crate) use files::{Answer, Files, LogQuestion, PathPurpose, Question, Subject};
pub(crate) use pictures::{DrawnPictures, Frame, PictureWish, Pictures};
pub(crate) use place::Place;
pub(crate) use playback::{Abilities, Ghost, Playback, RunSource, Transport, TransportCommand};
pub(crate) use playback::{Side, TraceState};
pub(crate) use scene_game::{GameState, OpenGame, SceneGame};
pub(crate) use workspace::Workspace;
