//! What a mechanic provides so that scenes, runs and the editor can use it without naming it.

use super::ActorSpec;
use crate::cvar::{CVarId, Registry, Values};
use crate::physics::{BodyId, World};
use crate::record::{Catalog, Figure, Metric, Recorder, Rule, Tone, Why};
use crate::scene::{Body, Fault, Field, Intent, Press, Vocabulary};

/// A mechanic, described as data.
#[derive(Debug)]
pub(crate) struct Mechanic {
    pub catalog: Catalog,
    pub metrics: &'static [Metric],
    /// The groups of CVars that it reads, most telling first.
    pub cvar_groups: &'static [&'static str],
    pub controls: &'static [Control],
    pub view: View,
    /// The CVars of a first sweep that is worth seeing, and its metric.
    pub first_study: (&'static [&'static str], &'static str),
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

/// Where the camera starts, from the actor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct View {
    /// The way that it looks.
    pub yaw_deg: f32,
    /// How far it looks down.
    pub pitch_deg: f32,
    pub distance_cm: f32,
    pub follows: Follows,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Follows {
    Actor,
    /// The yaw turns with the actor, and sways by this signal.
    Chase(usize),
    /// The whole scene is always in view.
    Nothing,
}

/// The scene that an actor is put into.
pub(crate) struct Stage<'a> {
    pub world: &'a mut World,
    /// Each has its index for its label.
    pub bodies: &'a [Body],
    /// In the order of `bodies`.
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

    /// Named variants of this actor, such as the items that it can carry.
    fn loadouts(&self) -> Vec<(&'static str, ActorSpec)> {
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

/// A mechanic at work in a run.
pub(crate) trait Actor: Send {
    /// Takes new values between two ticks.
    fn tune(&mut self, values: &Values);

    /// Moves, steps the world once, and reports.
    fn tick(&mut self, tick: Tick);

    /// The run so far, in the order of the mechanic's metrics.
    fn metrics(&self, recorder: &Recorder) -> Vec<Option<f64>>;

    /// The verdict all over the ground around `actor`, as things stood on a tick that has been
    /// played. It is too much to record, so it is worked out when it is shown.
    fn survey(&self, _world: &World, _tick: usize, _actor: &Figure) -> Option<Survey> {
        None
    }
}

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
    Rule { kind: "contact", reason: "enter", tone: Tone::Quiet, text: "{other} touches {body}", cvars: &[] };

pub(crate) static CONTACT_EXIT: Rule =
    Rule { kind: "contact", reason: "exit", tone: Tone::Quiet, text: "{other} leaves {body}", cvars: &[] };

const CONTACT_METRICS: &[Metric] = &[
    Metric::new("contact_enters", "", "How often two bodies began to touch."),
    Metric::new("contact_exits", "", "How often two bodies parted."),
];

impl Mechanic {
    /// The CVars that it reads, most telling first, but for those that the user's own have shadowed.
    pub fn cvars(&self, registry: &Registry) -> Vec<CVarId> {
        let of_group = |group: &'static &str| {
            let is_member = move |name: &str| name.split_once('.').is_some_and(|(own, _)| own == *group);
            let built_ins = registry.iter().take_while(|(id, _)| registry.is_built_in(*id));
            built_ins.filter(move |(_, cvar)| is_member(&cvar.name)).map(|(id, _)| id)
        };
        self.cvar_groups.iter().flat_map(of_group).collect()
    }

    /// Its own metrics, then those of every scene.
    pub fn all_metrics(&self) -> impl Iterator<Item = &'static Metric> + Clone + use<> {
        self.metrics.iter().chain(CONTACT_METRICS)
    }
}

impl ActorSpec {
    /// Where it starts, if a point says so.
    pub fn start_cm(&self) -> Option<[f64; 3]> {
        match self.clone().blueprint_mut().fields().into_iter().find(|field| field.path == "at")?.slot {
            crate::scene::Slot::Numbers(numbers) => (&*numbers).try_into().ok(),
            _ => None,
        }
    }
}

impl Vocabulary for ActorSpec {
    fn name(&self) -> &'static str {
        ActorSpec::name(self)
    }

    fn fields(&mut self) -> Vec<Field<'_>> {
        self.blueprint_mut().fields()
    }

    fn fault(&self) -> Option<Fault> {
        self.blueprint().fault()
    }

    fn metric_names(&self) -> Vec<&'static str> {
        self.blueprint().mechanic().all_metrics().map(|metric| metric.name).collect()
    }

    fn event_rules(&self) -> Vec<&'static Rule> {
        [self.blueprint().mechanic().catalog.events, &[&CONTACT_ENTER, &CONTACT_EXIT]].concat()
    }
}

/// Reads and writes `Carrier(at: ..)`. Derived code for a variant that wraps a struct would need
/// `Carrier((at: ..))`, and ron's extension for that also changes how every `Some(..)` reads.
macro_rules! serde_as_struct_variants {
    ($($actor:ident),*) => {
        impl<'de> serde::Deserialize<'de> for ActorSpec {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                use serde::de::{self, VariantAccess, value::MapAccessDeserializer};

                #[derive(serde::Deserialize)]
                #[serde(variant_identifier)]
                enum Name { $($actor,)* }

                struct Visit(Option<Name>);

                impl<'de> de::Visitor<'de> for Visit {
                    type Value = ActorSpec;

                    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                        write!(f, "an actor: one of {}", ActorSpec::NAMES.join(", "))
                    }

                    fn visit_enum<A: de::EnumAccess<'de>>(self, data: A) -> Result<ActorSpec, A::Error> {
                        let (name, fields) = data.variant()?;
                        fields.struct_variant(&[], Visit(Some(name)))
                    }

                    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<ActorSpec, A::Error> {
                        let fields = MapAccessDeserializer::new(map);
                        match self.0 {
                            $(Some(Name::$actor) => de::Deserialize::deserialize(fields).map(ActorSpec::$actor),)*
                            None => Err(de::Error::invalid_type(de::Unexpected::Map, &self)),
                        }
                    }
                }

                deserializer.deserialize_enum("Actor", Self::NAMES, Visit(None))
            }
        }

        /// Only the fields: whoever writes the scene puts the name before them.
        impl serde::Serialize for ActorSpec {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match self { $(Self::$actor(spec) => spec.serialize(serializer),)* }
            }
        }
    };
}
pub(super) use serde_as_struct_variants;
