//! What is open in the editor, and the commands that change it. Nothing here draws.
//!
//! A [`Document`] holds what the user has made, a [`Player`] shows it running, and a [`Workspace`]
//! applies every [`Command`] to the two.

mod command;
pub(crate) mod console;
mod edits;
mod exchange;
mod files;
mod game;
mod history;
mod loading;
mod open_preset;
mod open_scene;
mod opening;
mod place;
mod player;
mod recovery;
mod reload;
mod replay;
mod saving;
mod siblings;
mod studies;
mod take;
#[cfg(test)]
mod tests;
mod times;
mod transport;
mod unreal;
mod watch;
mod workspace;

pub(crate) use command::{Answer, Command, Notice, PathPurpose, Question, Subject};
pub(crate) use edits::{Baseline, Document, Trial};
pub(crate) use game::GameCommand;
pub(crate) use place::Place;
pub(crate) use player::{Input, Player};
pub(crate) use studies::{Findings, Inquiry, Study, SweptRun};
pub(crate) use transport::{Playback, Transport};
pub(crate) use unreal::{Sent, Transfer};
pub(crate) use workspace::Workspace;

use crate::link::host::Waker;
