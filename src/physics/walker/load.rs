//! What the walker carries, as far as it bears on walking.

use crate::physics::World;
use glam::{DVec2, DVec3};

/// What a blocked move does to the walker's velocity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stop {
    /// The speed into the obstacle is lost, and this share of it comes back.
    Rebound(f64),
    /// The obstacle is about to clear: the walker keeps its speed.
    Wait,
}

/// Where a load stops a move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub free_cm: f64,
    pub normal: DVec3,
    /// Set if it is only the lip of a seam: how far to shift along the normal to slide on past it.
    pub lip_cm: Option<f64>,
}

/// How high a load is lifted, and how high it is headed. A step changes both.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hold {
    pub lift_cm: f64,
    pub target_cm: f64,
}

/// Something that moves with the walker and can stop it. Each method's default carries nothing.
pub(crate) trait Load {
    /// The first thing in the load's way. Nothing has happened until [`Self::follow`].
    fn sweep(&mut self, _world: &World, _feet: DVec3, _delta: DVec3) -> Option<Block> {
        None
    }

    /// The walker has gone this far along the last sweep.
    fn follow(&mut self, _travel_cm: f64) {}

    /// The block last returned by [`Self::sweep`] has stopped the walker.
    fn on_block(&mut self, _world: &World, _velocity_cm_s: DVec2) -> Stop {
        Stop::Rebound(0.0)
    }

    /// How it is held now, for [`Self::put_back`].
    fn hold(&self) -> Hold {
        Hold::default()
    }

    /// The walker has taken back its last moves, to where the load was held like this.
    fn put_back(&mut self, _hold: Hold) {}

    /// Follows the feet straight up from `feet`, or says that there is no room to.
    fn rise(&mut self, _world: &World, _feet: DVec3, _rise_cm: f64) -> bool {
        true
    }

    /// Follows the feet straight down from `feet`, and says how far they may go.
    fn sink(&mut self, _world: &World, _feet: DVec3, drop_cm: f64) -> f64 {
        drop_cm
    }
}

impl Load for () {}
