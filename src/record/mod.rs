//! What a run leaves behind, how it is measured, and the file that it is saved in.
//!
//! Mechanics and games write here, and checks, studies and panels read here, so neither side
//! knows the other.

mod camera;
mod catalog;
mod conditions;
mod csv;
mod curves;
mod departure;
mod difference;
mod expectation;
pub(crate) mod expression;
mod figure;
pub(crate) mod file;
mod gauge;
pub(crate) mod log;
mod metric;
mod note;
mod pairing;
mod problem;
mod query;
mod recorder;
pub(crate) mod report;
mod results;
mod run;
pub(crate) mod stats;
pub(crate) mod surfaces;
pub(crate) mod trace;
mod track;
mod unit;
mod wait;
mod why;

pub(crate) use camera::{GameCamera, Projection};
pub(crate) use catalog::*;
pub(crate) use conditions::{
    BodyRole, Conditions, Follows, History, Mesh, Provenance, RunBody, RunCVar, View,
};
pub(crate) use csv::Columns;
pub(crate) use departure::Departure;
pub(crate) use difference::Difference;
pub(crate) use expectation::{Checked, Expectation};
pub(crate) use figure::{Figure, Form, Role};
pub(crate) use gauge::Gauge;
pub(crate) use metric::{Better, Measured, Metric, OwnMetric, metrics, split_unit};
pub(crate) use note::Note;
pub(crate) use pairing::{SignalOf, SignalPair};
pub(crate) use problem::{Allowance, Problem, ProblemKind};
pub(crate) use query::{Query, QueryHit, Verdict};
pub(crate) use recorder::{Detail, Recorder};
pub(crate) use results::{Doubt, Results};
pub(crate) use run::{Event, Fold, HZ_LIMITS, MAX_RUN_BYTES, MAX_SIGNAL, MAX_TICKS, Run};
pub(crate) use track::Track;
pub(crate) use wait::Wait;
pub(crate) use why::{EDIT, Label, REFUSED_KIND, Rule, RuleId, SIGNAL_KIND, Status, Why, rules};
