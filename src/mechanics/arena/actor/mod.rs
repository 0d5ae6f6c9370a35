//! The arena in a scene. What happens in it is decided by the contact tracker's Enters.

mod cast;
mod catalog;
mod looks;
mod pickups;
mod round;
#[cfg(test)]
mod tests;

use crate::actor::{Actor, Blueprint, Mechanic, Stage};
use crate::scene::{Fault, Field};
use serde::{Deserialize, Serialize};

const MAX_ENEMIES: usize = 50;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ThrowerSpec {
    /// The screen is the plane of X and Z through this point.
    pub at: [f64; 3],
    /// X and Z of each one's feet.
    #[serde(default)]
    pub enemies: Vec<[f64; 2]>,
    #[serde(default)]
    pub seed: u32,
}

impl Default for ThrowerSpec {
    fn default() -> Self {
        Self { at: [0.0; 3], enemies: vec![[400.0, 0.0], [-400.0, 0.0]], seed: 0 }
    }
}

impl Blueprint for ThrowerSpec {
    fn mechanic(&self) -> &'static Mechanic {
        &catalog::MECHANIC
    }

    fn fields(&mut self) -> Vec<Field<'_>> {
        let mut fields = vec![
            Field::position("at", "Feet", &mut self.at)
                .help("Where the player starts; the screen is the plane of X and Z through it"),
            Field::count("seed", "Seed", &mut self.seed)
                .within(0.0..=u32::MAX.into())
                .help("Decides where pickups appear"),
        ];
        fields.extend(self.enemies.iter_mut().enumerate().map(|(index, at)| {
            Field::position(&format!("enemies.{index}"), &format!("Enemy {}", index + 1), at)
                .help("X and Z of an enemy's feet")
        }));
        fields
    }

    fn fault(&self) -> Option<Fault> {
        (self.enemies.len() > MAX_ENEMIES)
            .then(|| Fault::new("enemies", format!("there are more enemies than the limit of {MAX_ENEMIES}")))
    }

    fn spawn(&self, stage: Stage) -> Box<dyn Actor> {
        Box::new(round::Round::spawn(self, stage))
    }
}
