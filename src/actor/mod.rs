//! What a mechanic provides so that scenes, runs and the editor can use it without naming it.

mod sketch;

pub(crate) use sketch::{Handle, Sketch, SketchLine};

use crate::cvar::{CVarId, Registry, Values};
use crate::physics::{BodyId, World};
use crate::record::{Catalog, Metric, Recorder, Rule, Run, Tone, View, Why};
use crate::scene::{Body, Fault, Field, Intent, Press};
use std::sync::Arc;

/// A mechanic, described as data.
#[derive(Debug)]
pub(crate) struct Mechanic {
    pub catalog: Arc<Catalog>,
    pub metrics: &'static [&'static Metric],
    /// The groups of CVars that it reads, most telling first.
    pub cvar_groups: &'static [&'static str],
    pub controls: &'static [Control],
    pub view: View,
    /// The CVars of a first sweep that is worth seeing, and its metric.
    pub first_study: (&'static [&'static str], &'static str),
    /// Signals, each group with the CVars that a fit of it varies at first.
    pub first_fit: &'static [(&'static [&'static str], &'static [&'static str])],
    pub contest: Option<Contest>,
}

/// What makes a run by hand a race whose time is kept.
#[derive(Debug)]
pub(crate) struct Contest {
    /// The signal that is 0 until the start.
    pub clock: usize,
    /// The metric that has a value once the race is over.
    pub time: &'static str,
    /// A count that is kept beside the time.
    pub recoveries: &'static str,
}

/// A way in which the player acts. The editor chooses the keys.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Control {
    /// Walks over the ground, turning to face the way.
    Walk,
    /// The same, for an actor that has a dead zone of its own, in the CVar of this name.
    RawWalk(&'static str),
    /// A button that is held for a higher jump.
    Jump,
    /// A button that is tapped for a jump of one height.
    TapJump,
    /// Turns the actor's own camera.
    Look,
    /// Turns what is held.
    Spin,
    /// Goes left and right, seen from the side.
    Run,
    Drive,
    /// Points at the ground; a click is the action.
    Aim,
    /// With the verb for what it does.
    Action(&'static str),
    Press(Press, &'static str),
}

impl Control {
    /// The names of the lanes of input that it is recorded in, where those have presses.
    #[cfg(feature = "gui")]
    pub fn lanes(self) -> Vec<&'static str> {
        match self {
            Self::Walk | Self::RawWalk(_) => vec!["walk_x", "walk_y"],
            Self::Run => vec!["walk_x"],
            Self::Jump | Self::TapJump => vec!["jump"],
            Self::Look => vec!["look"],
            Self::Drive => vec!["throttle", "brake", "steer"],
            Self::Action(_) => vec!["action"],
            Self::Press(press, _) => vec![press.lane()],
            Self::Spin | Self::Aim => Vec::new(),
        }
    }
}

/// The world that an actor is spawned in.
pub(crate) struct Stage<'a> {
    pub world: &'a mut World,
    /// The scene's bodies. Each has its index for its label.
    pub bodies: &'a [Body],
    /// The bodies' handles in the world, in the order of `bodies`.
    pub ids: &'a [BodyId],
    pub values: &'a Values,
}

/// An actor's fields in a scene file.
pub(crate) trait Blueprint {
    fn mechanic(&self) -> &'static Mechanic;

    fn fields(&mut self) -> Vec<Field<'_>>;

    /// What is wrong beyond the limits of single fields.
    fn fault(&self) -> Option<Fault> {
        None
    }

    /// Ready-made versions of this actor by their names, such as one for each item that it can carry.
    fn loadouts(&self) -> Vec<(&'static str, Self)>
    where
        Self: Sized,
    {
        Vec::new()
    }

    fn spawn(&self, stage: Stage) -> Box<dyn Actor>;
}

/// One tick's surroundings.
pub(crate) struct Tick<'a> {
    pub world: &'a mut World,
    pub recorder: &'a mut Recorder,
    pub intent: Intent,
    pub dt_sec: f64,
}

/// A tick that has been played, with the values that it had.
#[derive(Clone, Copy)]
pub(crate) struct Played<'a> {
    pub world: &'a World,
    pub run: &'a Run,
    pub tick: usize,
    pub values: &'a Values,
}

/// A metric and its value, if it has one.
pub(crate) type MetricValue = (&'static Metric, Option<f64>);

/// A mechanic at work in a run.
pub(crate) trait Actor: Send {
    /// Takes new values between two ticks.
    fn tune(&mut self, values: &Values);

    /// Moves, steps the world once, and reports.
    fn tick(&mut self, tick: Tick);

    /// Leaves the ticks so far out of its metrics. That changes nothing of what happens.
    fn measure_from_here(&mut self);

    /// Each of the mechanic's metrics with its value in the run so far.
    fn metrics(&self, run: &Run) -> Vec<MetricValue>;

    /// The verdict all over the ground around the actor, as things stood on a tick that has been
    /// played. It is too much to record, so it is worked out when it is shown.
    fn survey(&self, _then: Played) -> Option<Survey> {
        None
    }

    /// What its values come to on a tick that has been played, as a drawing that can be dragged.
    fn sketch(&self, _then: Played) -> Option<Sketch> {
        None
    }
}

/// Verdicts on a grid of tiles.
pub(crate) struct Survey {
    pub tile_cm: f64,
    /// A point on the ground, the ground's normal there, and the verdict.
    pub tiles: Vec<(glam::DVec3, glam::DVec3, Why)>,
}

impl Survey {
    /// Judges the tiles of a square around `centre`, on a grid that is fixed to the world.
    pub fn around(
        centre: glam::Vec3,
        tile_cm: f64,
        reach: i32,
        judge: impl FnMut(glam::DVec2) -> Option<(glam::DVec3, glam::DVec3, Why)>,
    ) -> Option<Self> {
        let middle = (centre.truncate().as_dvec2() / tile_cm).floor() + 0.5;
        let offsets = (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |y| glam::IVec2::new(x, y)));
        let tiles = offsets.map(|offset| (middle + offset.as_dvec2()) * tile_cm).filter_map(judge).collect();
        Some(Self { tile_cm, tiles })
    }
}

pub(crate) static CONTACT_ENTER: Rule =
    Rule::new("contact", "enter", Tone::Quiet, "{other} touches {body}", "");
pub(crate) static CONTACT_EXIT: Rule = Rule::new("contact", "exit", Tone::Quiet, "{other} leaves {body}", "");
pub(crate) static CONTACT_ENTERS: Metric =
    Metric::new("contact_enters", "", "How often two bodies began to touch.");
pub(crate) static CONTACT_EXITS: Metric = Metric::new("contact_exits", "", "How often two bodies parted.");

/// A catalog's events: a mechanic's own rules, then those of every scene.
pub(crate) fn events(rules: &[&Rule]) -> Vec<Rule> {
    rules.iter().copied().chain([&CONTACT_ENTER, &CONTACT_EXIT]).cloned().collect()
}

impl Mechanic {
    /// The CVars that it reads, most telling first, but for those that the user's own have shadowed.
    pub fn cvars(&self, registry: &Registry) -> Vec<CVarId> {
        let of_group = |group: &'static &str| {
            let is_member =
                move |name: &str| name.split_once('.').is_some_and(|(prefix, _)| prefix == *group);
            let built_ins = registry.iter().take_while(|(id, _)| registry.is_built_in(*id));
            built_ins.filter(move |(_, cvar)| is_member(&cvar.name)).map(|(id, _)| id)
        };
        self.cvar_groups.iter().flat_map(of_group).collect()
    }

    /// The few CVars that did most to decide a run: those of its first study, all of its gravest rule's, the first of
    /// each other rule that was applied, and then the rest, with the gravest rules first.
    #[cfg(feature = "gui")]
    pub fn deciding_cvars(&self, run: &Run) -> Vec<String> {
        const MOST: usize = 7;
        let mut rules: Vec<_> = run.rules().collect();
        rules.sort_by_key(|rule| std::cmp::Reverse(rule.tone));
        // Further groups' short names would mean little away from their headings.
        rules.retain(|rule| self.cvar_groups.iter().take(2).any(|group| rule.cvars.contains(group)));
        let named: Vec<_> = rules.iter().flat_map(|rule| rule.cvars.split_whitespace()).collect();
        let mut seen = std::collections::HashSet::new();
        let studied = self.first_study.0.iter().copied().filter(|name| named.contains(name));
        let leading = rules
            .iter()
            .filter(|rule| rule.tone > Tone::Quiet)
            .filter_map(|rule| rule.cvars.split_whitespace().next());
        let of_gravest = rules.iter().take(1).flat_map(|rule| rule.cvars.split_whitespace());
        studied
            .chain(of_gravest)
            .chain(leading)
            .chain(named.iter().copied())
            .filter(|name| seen.insert(*name))
            .take(MOST)
            .map(String::from)
            .collect()
    }

    /// Its own metrics, then those of every scene.
    pub fn all_metrics(&self) -> impl Iterator<Item = &'static Metric> + Clone + use<> {
        self.metrics.iter().copied().chain([&CONTACT_ENTERS, &CONTACT_EXITS])
    }
}
