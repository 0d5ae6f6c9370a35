//! The gameplay rules, as plain numbers in and out.
//!
//! Nothing public here needs a physics engine, a window or a clock, so a game can run the very
//! rules that were tuned. Each mechanic's private `actor` joins them to Feelbench's own scenes.

pub mod arena;
pub mod build;
pub mod carry;
pub mod drive;
pub mod parkour;
pub mod platformer;
pub(crate) mod walk;

#[cfg(feature = "cli")]
mod spec;

mod library;

pub(crate) use library::Library;

#[cfg(feature = "cli")]
use crate::actor::Blueprint;

/// The one list of mechanics: each actor's name in a scene file, and every group of CVars.
macro_rules! mechanics {
    (actors: [$($actor:ident => $blueprint:ty),* $(,)?], cvars: [$($tuning:ty),* $(,)?]) => {
        /// The built-in CVars.
        fn declarations() -> Vec<crate::cvar::Declaration> {
            [$(<$tuning>::declarations()),*].into_iter().flatten().collect()
        }

        /// An actor as a scene describes it.
        #[cfg(feature = "cli")]
        #[derive(Clone, Debug, PartialEq)]
        pub(crate) enum ActorSpec {
            $($actor($blueprint),)*
            Game(crate::scene::GameSpec),
        }

        #[cfg(feature = "cli")]
        impl ActorSpec {
            const BUILT_IN_NAMES: &[&str] = &[$(stringify!($actor)),*];

            /// One of each built-in kind, at its defaults.
            pub fn all() -> Vec<Self> {
                vec![$(Self::$actor(Default::default())),*]
            }

            pub fn name(&self) -> &'static str {
                match self { $(Self::$actor(_) => stringify!($actor),)* Self::Game(game) => game.syntax.actor }
            }

            /// Its name and its fields, as a scene file has them.
            fn to_ron(&self) -> String {
                match self {
                    $(Self::$actor(spec) => format!("{}{}", self.name(), crate::scene::one_line(spec)),)*
                    Self::Game(game) => game.to_ron(),
                }
            }

            /// Ready-made versions of this actor, by their names.
            pub fn loadouts(&self) -> Vec<(&'static str, Self)> {
                match self {
                    $(Self::$actor(spec) => {
                        spec.loadouts().into_iter().map(|(name, spec)| (name, Self::$actor(spec))).collect()
                    })*
                    Self::Game(_) => Vec::new(),
                }
            }

            /// How a built-in actor is made. A game has no blueprint.
            pub fn blueprint(&self) -> Option<&dyn Blueprint> {
                match self { $(Self::$actor(spec) => Some(spec),)* Self::Game(_) => None }
            }

            fn blueprint_mut(&mut self) -> Option<&mut dyn Blueprint> {
                match self { $(Self::$actor(spec) => Some(spec),)* Self::Game(_) => None }
            }
        }

        #[cfg(feature = "cli")]
        spec::deserialize_as_struct_variants!($($actor),*);
    };
}

mechanics! {
    actors: [
        Carrier => carry::actor::CarrierSpec,
        Car => drive::actor::CarSpec,
        Runner => parkour::actor::RunnerSpec,
        Builder => build::actor::BuilderSpec,
        Thrower => arena::actor::ThrowerSpec,
        Platformer => platformer::actor::PlatformerSpec,
    ],
    cvars: [
        carry::CarryTuning,
        walk::MoveTuning,
        drive::RecoveryTuning,
        drive::DriveTuning,
        parkour::ParkourTuning,
        build::BuildTuning,
        arena::ArenaTuning,
        platformer::PlatformerTuning,
        platformer::FollowCameraTuning,
    ]
}

/// Seconds that differ by less than this are the same: sums of tick lengths are not exact.
const TIME_SLACK_SEC: f64 = 1e-9;
