//! The gameplay rules, as plain numbers in and out.
//!
//! Nothing public here needs a physics engine, a window or a clock, so a game can run the very
//! rules that were tuned. Each mechanic's private `actor` joins them to Feelbench's own scenes.

pub mod arena;
pub mod build;
pub mod carry;
pub mod drive;
pub mod parkour;
pub(crate) mod walk;

#[cfg(feature = "sim")]
pub(crate) mod actor;

use crate::cvar::Registry;
use std::sync::{Arc, LazyLock};

/// The one list of mechanics: each actor's name in a scene file, and every group of CVars.
macro_rules! mechanics {
    (actors: [$($actor:ident => $blueprint:ty),* $(,)?], cvars: [$($tuning:ty),* $(,)?]) => {
        /// The built-in CVars.
        pub(crate) fn registry() -> &'static Arc<Registry> {
            static REGISTRY: LazyLock<Arc<Registry>> = LazyLock::new(|| {
                Arc::new(Registry::of_built_ins([$(<$tuning>::declarations()),*].concat(), LATER_CVARS))
            });
            &REGISTRY
        }

        /// An actor as a scene describes it.
        #[cfg(feature = "sim")]
        #[derive(Clone, Debug, PartialEq)]
        pub(crate) enum ActorSpec {
            $($actor($blueprint),)*
        }

        #[cfg(feature = "sim")]
        impl ActorSpec {
            pub const NAMES: &[&str] = &[$(stringify!($actor)),*];

            /// One of each kind, at its defaults.
            pub fn all() -> Vec<Self> {
                vec![$(Self::$actor(Default::default())),*]
            }

            pub fn name(&self) -> &'static str {
                match self { $(Self::$actor(_) => stringify!($actor),)* }
            }

            pub fn blueprint(&self) -> &dyn actor::Blueprint {
                match self { $(Self::$actor(spec) => spec,)* }
            }

            pub fn blueprint_mut(&mut self) -> &mut dyn actor::Blueprint {
                match self { $(Self::$actor(spec) => spec,)* }
            }
        }

        #[cfg(feature = "sim")]
        actor::serde_as_struct_variants!($($actor),*);
    };
}

/// The CVars that came after the first release. Every new one is listed, since a user's schema may
/// already have its name, and must keep it.
const LATER_CVARS: &[&str] = &["Move.MinTread"];

// New groups go last: the first CVar to take a short name keeps it.
mechanics! {
    actors: [
        Carrier => carry::actor::CarrierSpec,
        Car => drive::actor::CarSpec,
        Runner => parkour::actor::RunnerSpec,
        Builder => build::actor::BuilderSpec,
        Thrower => arena::actor::ThrowerSpec,
    ],
    cvars: [
        carry::CarryTuning,
        walk::MoveTuning,
        drive::RecoveryTuning,
        drive::DriveTuning,
        parkour::ParkourTuning,
        build::BuildTuning,
        arena::ArenaTuning,
    ]
}

/// Seconds that differ by less than this are the same: sums of tick lengths are not exact.
const TIME_SLACK_SEC: f64 = 1e-9;
