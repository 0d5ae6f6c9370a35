//! The platformer in a scene: the jump's rules joined to the walker.

mod arcs;
mod boom;
mod catalog;
mod flight;
mod motion;
mod player;
mod reach;
mod stats;

use crate::actor::{Actor, Blueprint, Mechanic, Stage};
use crate::scene::Field;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PlatformerSpec {
    pub at: [f64; 3],
    #[serde(default)]
    pub yaw: f64,
    /// Feet that fall below this are put back where they last landed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kill_z: Option<f64>,
}

impl Blueprint for PlatformerSpec {
    fn mechanic(&self) -> &'static Mechanic {
        &catalog::MECHANIC
    }

    fn fields(&mut self) -> Vec<Field<'_>> {
        let mut fields = crate::mechanics::walk::start_fields(&mut self.at, &mut self.yaw);
        fields.extend(self.kill_z.as_mut().map(|z| {
            Field::position("kill_z", "Kill Z", std::slice::from_mut(z))
                .help("A fall below this goes back to the last landing")
        }));
        fields
    }

    fn spawn(&self, stage: Stage) -> Box<dyn Actor> {
        Box::new(player::Player::spawn(self, stage))
    }
}
