//! May I place this?

#[cfg(feature = "cli")]
pub(crate) mod actor;
mod lights;
mod rules;

pub use lights::Lights;
pub use rules::{Refusal, Site, Stock, place};

use crate::cvar::{Kind, cvars};

cvars! {
    /// The `Build.*` CVars.
    pub struct BuildTuning {
        min_up_dot: f64 = 0.7, "Build.MinUpDot", "dot", Kind::float(0.0..=1.0, -1.0..=1.0),
            "The least Z of the surface's normal; 0.7 lets 45 degrees pass. Too low builds on cliffs; too high needs a lawn.";
        extent_scale: f64 = 0.9, "Build.ExtentScale", "×", Kind::float(0.5..=1.5, 0.01..=10.0),
            "The size of the box that is tested, against the piece's. Too low lets pieces sink into each other; at 1 or more they cannot touch.";
        light_radius_cm: f64 = 5000.0, "Build.LightRadius", "cm", Kind::float(200.0..=10_000.0, 0.0..=1e7),
            "How near a lit light must be. Too low crowds the camp; too high makes lights pointless.";
    }
}
