//! The one report of a tick that every game gives, and the builder of a run from those.
//!
//! Points and directions are in our axes, where Z is up and a 2D game stands in the plane of X and Z.
//! Poses, shapes and velocities keep the game's unit, which its [`Space`] names. Figures and casts are
//! in centimetres.

mod bare_player;
mod builder;
mod camera;
mod cast;
mod casts;
mod catalog;
mod clock;
mod events;
mod gauges;
mod handling;
mod jumps;
mod labels;
mod player;
mod scenery;
mod shapes;
mod space;
#[cfg(test)]
mod tests;
mod values;
mod world;

pub(crate) use builder::RunBuilder;
pub(crate) use camera::ReportedCamera;
pub(crate) use cast::{Cast, CastKind, CastMaker, Explanation, Hit, ReportedGauge};
pub(super) use events::is_lift;
pub(crate) use handling::is_handling_metric;
pub(crate) use player::{NOT_A_NUMBER, add_player_names, player_metrics};
pub(crate) use scenery::{Scenery, SceneryLayer, SceneryMesh};
pub(crate) use shapes::{Shape, bounded, shared_mesh};
pub(crate) use space::{Axes, Space};

use super::Figure;
use super::trace::Entry;
use glam::{Affine3A, Vec3};
use std::collections::BTreeMap;
use std::sync::Arc;

/// All that a game says of one tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TickReport {
    /// The game's own clock. Without it, the report is of the next tick.
    pub time_sec: Option<f64>,
    /// Numbers by their names. The first three that a game ever names are plotted at first.
    pub signals: Vec<(String, f64)>,
    /// Signals by their names, each with the name of the CVar that limits it.
    pub limits: Vec<(String, String)>,
    /// The state that each band is in, by the band's name.
    pub states: Vec<(String, String)>,
    pub events: Vec<ReportedEvent>,
    /// What the player holds, in a game that is played by hand. One that is left out keeps its value.
    pub controls: BTreeMap<String, f64>,
    /// The values that the game has taken just before the tick.
    pub edits: Vec<TakenEdit>,
    /// What has changed in the world since the last tick, in order.
    pub world: Vec<WorldChange>,
    /// The player after the tick. It is a bare point, unless a [`WorldChange::Player`] has introduced it.
    pub player: Option<PlayerState>,
    /// Shapes that are drawn on this tick alone.
    pub figures: Vec<ReportedFigure>,
    pub casts: Vec<Cast>,
    /// The deciding numbers that belong to no cast.
    pub gauges: Vec<ReportedGauge>,
    pub unasked: Unasked,
    /// The camera that the game draws the tick through.
    pub camera: Option<ReportedCamera>,
    /// What the game's code did, in a run that is traced.
    pub entries: Vec<Entry>,
    /// The input actions that were pressed as the tick began.
    pub pressed: Vec<String>,
}

/// A figure with what its game calls it, if anything. A guide is given its overlay as it is recorded.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ReportedFigure {
    pub figure: Figure,
    pub name: String,
}

/// What is recorded of a game with nobody asking. It is no part of the run's hash, and what has no room is left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Unasked {
    pub signals: Vec<(Arc<str>, f64)>,
    /// The state that each band is in, by the band's name. Those that come first get a lane.
    pub states: Vec<(Arc<str>, Arc<str>)>,
    pub events: Vec<ReportedEvent>,
}

impl TickReport {
    /// Puts a band in a state, in place of any that the report has for it.
    pub fn set_state(&mut self, band: &str, state: &str) {
        match self.states.iter_mut().find(|(name, _)| name == band) {
            Some((_, old)) => *old = state.into(),
            None => self.states.push((band.into(), state.into())),
        }
    }
}

/// A value that a game has taken in mid-run.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TakenEdit {
    pub name: String,
    pub value: crate::cvar::Value,
    /// Why some or all of the game goes on with the old value, as the end of a sentence about the CVar.
    pub start_up_cause: Option<String>,
}

/// Something that happened in a game, and why.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ReportedEvent {
    pub kind: String,
    pub reason: String,
    pub text: String,
    /// The names of the CVars that decided it.
    pub cvars: Vec<String>,
    /// Whether something went wrong for the player.
    pub is_alarm: bool,
    /// How many of its tick's entries came before it, if the game tells.
    pub entries_before: Option<usize>,
}

impl ReportedEvent {
    pub fn new(kind: &str, reason: &str, text: impl Into<String>) -> Self {
        Self { kind: kind.into(), reason: reason.into(), text: text.into(), ..Self::default() }
    }
}

/// A game's own number for a shape or a body.
pub(crate) type Id = i64;

/// One of a body's shapes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Part {
    pub shape: Id,
    pub body_from_shape: Affine3A,
}

/// A body as it enters the world.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Body {
    pub world_from_body: Affine3A,
    pub parts: Vec<Part>,
}

/// How a body behaves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BodyKind {
    Fixed,
    Moving,
    /// A volume that blocks nothing.
    Area,
}

/// A change to a game's world, which holds from its tick on.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum WorldChange {
    /// Names the game's unit and axes. It comes before any shape or body.
    Space(Space),
    /// Defines a shape, which bodies and casts can then use.
    Shape(Id, Shape),
    /// Introduces the player, or a new one in place of the last.
    Player(Body, PlayerKind),
    /// The player has no place, from this tick until it is reported again.
    PlayerLost(Loss),
    Added(Id, BodyKind, Body),
    Moved(Id, Affine3A),
    Removed(Id),
    /// Replaces what stands still.
    Scenery(Arc<Scenery>),
}

/// What a player is, which decides what is measured of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PlayerKind {
    Character,
    Vehicle {
        /// The direction of its length, in its own axes.
        length_axis: Vec3,
    },
}

/// Why a player has no place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Loss {
    /// It has been taken out of the game.
    Gone,
    NotANumber,
}

/// What holds a player up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Footing {
    Floor,
    Air,
    /// Nothing pulls it down, as in a game that is seen from above.
    Free,
}

/// How a player came to its place from the last tick's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Step {
    Motion {
        /// What evens the step out, where frames move the player and some ticks have more of them than others.
        frame_lag: Vec3,
    },
    Teleport,
    /// The game's time has stood still for it, as under a pause menu.
    Paused,
}

/// Where the player is after a tick, and what it touches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PlayerState {
    pub world_from_body: Affine3A,
    pub step: Step,
    /// The way that it jumps.
    pub up: Vec3,
    pub footing: Footing,
    pub is_on_wall: bool,
    pub is_on_ceiling: bool,
}

#[cfg(test)]
impl PlayerState {
    /// A player that has moved to a place, and stands if that has no height.
    pub fn at(position: Vec3) -> Self {
        Self {
            world_from_body: Affine3A::from_translation(position),
            step: Step::Motion { frame_lag: Vec3::ZERO },
            up: Vec3::Z,
            footing: if position.z == 0.0 { Footing::Floor } else { Footing::Air },
            is_on_wall: false,
            is_on_ceiling: false,
        }
    }
}
