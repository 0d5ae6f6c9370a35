//! What a run leaves behind: signals, bands, events, queries and poses.
//!
//! Mechanics write here and the editor reads here, so neither knows the other.

mod catalog;
mod csv;
mod figure;
mod query;
mod recorder;
mod recording;
mod track;
mod why;

pub(crate) use catalog::*;
pub(crate) use csv::Columns;
pub(crate) use figure::{Figure, Form, Role};
pub(crate) use query::{Query, QueryHit, Verdict};
pub(crate) use recorder::{Detail, Recorder};
pub(crate) use recording::{Event, Fold, MAX_RECORDING_BYTES, Recording};
pub(crate) use track::Track;
pub(crate) use why::{EDIT, Label, Rule, Status, Why, rules};
