//! What is known of a game's tracepoints before it runs.

use super::{PointId, PointKind, Tracepoint, Untraced};

/// What some code does that an event may come of.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Effect {
    #[default]
    None,
    /// It sets a body's velocity, or pushes the body.
    Push,
    /// It puts a body somewhere.
    Place,
    /// It moves a body until that meets something.
    Move,
    /// It emits the signal, or reports the event, of this name.
    Emit(String),
    Free,
    ChangeScene,
    Pause,
    Quit,
}

/// A test that must come out one way for some code to be reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Guard {
    pub test: PointId,
    pub must_hold: bool,
}

/// How some code reads an input action.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PressUse {
    /// It is nothing but the question whether the action is pressed.
    Asks,
    /// It works with the action in another way, as an axis does.
    Uses,
    /// It asks whether the action has been let go of.
    Release,
}

/// What it says of a test's subject that the test holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Sense {
    /// That it is on, as with `jump` and `buffer > 0`.
    #[default]
    On,
    /// That it is off, as with `not jump`.
    Off,
    /// Either, as with `buffer_age > LIMIT`.
    Unknown,
}

/// Whether some code leaves its function or its loop.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Exit {
    #[default]
    None,
    /// It does, with nothing to show: no value, `false` or `null`.
    Empty,
    WithValue,
}

/// How a tracepoint's code bears on the rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Logic {
    /// The nearest one. That test has the next.
    pub guard: Option<Guard>,
    /// The names of the variables and properties that it reads.
    pub reads: Vec<String>,
    /// The names of the functions that it calls.
    pub calls: Vec<String>,
    /// The name of the variable or property that it writes, without any axis.
    pub writes: String,
    /// Whether it writes only an axis that is level, and so lifts nothing.
    pub is_level: bool,
    /// Whether it declares a variable of its function.
    pub is_local: bool,
    /// The input actions that it reads.
    pub actions: Vec<(String, PressUse)>,
    pub sense: Sense,
    pub exit: Exit,
    pub effect: Effect,
}

/// The tracepoints of a game, by their ids.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct CodeMap {
    pub points: Vec<(Tracepoint, Logic)>,
    /// The scripts that have none, though they have code.
    pub untraced: Vec<Untraced>,
    /// The input actions that such a script may answer.
    pub hidden_actions: Vec<String>,
}

impl CodeMap {
    pub fn point(&self, id: PointId) -> &Tracepoint {
        &self.points[id.0 as usize].0
    }

    pub fn logic(&self, id: PointId) -> &Logic {
        &self.points[id.0 as usize].1
    }

    pub fn has(&self, id: PointId) -> bool {
        (id.0 as usize) < self.points.len()
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = PointId> + use<> {
        (0..self.points.len() as u32).map(PointId)
    }

    /// The guards of a tracepoint within its function, the nearest first.
    pub(super) fn guards(&self, id: PointId) -> impl Iterator<Item = Guard> {
        std::iter::successors(self.logic(id).guard, |guard| self.logic(guard.test).guard)
    }

    /// The test or the assignment that a tracepoint is a part of, or else itself.
    pub(super) fn whole(&self, id: PointId) -> PointId {
        if let PointKind::Part(whole) = self.point(id).kind { whole } else { id }
    }

    pub(super) fn is_in_same_function(&self, one: PointId, other: PointId) -> bool {
        let [one, other] = [one, other].map(|id| self.point(id));
        one.function == other.function && one.file == other.file
    }
}
