use super::ParkourTuning;

/// Lengths and angles this close to a limit are on it.
const SLACK: f64 = 1e-6;

/// What the six rays found. Leave the rest at its default if Center misses.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClimbSenses {
    /// A vault or a mantle is under way.
    pub is_climbing: bool,
    /// Attacking, hurt or in the air.
    pub is_occupied: bool,
    /// A unit vector.
    pub facing: [f64; 3],
    /// The unit normals that Center, Left and Right hit.
    pub normals: [Option<[f64; 3]>; 3],
    /// Along Center.
    pub distance_cm: f64,
    /// From the feet to the obstacle's top.
    pub height_cm: f64,
    /// Square to the obstacle's face.
    pub thickness_cm: f64,
    /// Ceil hit something.
    pub has_ceiling: bool,
    /// Land hit ground to stand on.
    pub has_landing: bool,
    /// Floor hit something else, or a solid body is in the path.
    pub is_obstructed: bool,
}

/// The conditions of a climb, in order, each named for how it fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ClimbCheck {
    /// Already climbing.
    Busy,
    /// Attacking, hurt or in the air.
    NotIdle,
    /// Center misses.
    NoObstacle,
    /// Center hits beyond `max_distance_cm`.
    TooFar,
    /// Left or Right misses.
    Edge,
    /// The three normals differ.
    Corner,
    /// The runner does not face the obstacle squarely enough.
    Angle,
    /// The top is above `max_height_cm`.
    TooHigh,
    /// Ceil hits.
    NoHeadroom,
    /// Land misses.
    NoLanding,
    /// Something is in the path.
    Obstructed,
}

/// How an obstacle is crossed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Climb {
    /// Over it.
    Vault,
    /// Onto it.
    Mantle,
}

fn between_deg(a: [f64; 3], b: [f64; 3]) -> f64 {
    // From the chord, which unlike `acos` is precise for small angles.
    let chord = (0..3).map(|n| (a[n] - b[n]).powi(2)).sum::<f64>().sqrt();
    2.0 * libm::asin((chord / 2.0).min(1.0)).to_degrees()
}

impl ClimbSenses {
    /// The true angle between the facing and Center's reversed normal. Subtracting yaws goes wrong
    /// where they wrap.
    pub(crate) fn angle_deg(&self) -> f64 {
        self.normals[0].map_or(0.0, |normal| between_deg(self.facing, normal.map(|part| -part)))
    }

    /// The widest angle between two of the normals.
    pub(crate) fn spread_deg(&self) -> f64 {
        let pair = |n: usize| Some(between_deg(self.normals[n]?, self.normals[(n + 1) % 3]?));
        (0..3).filter_map(pair).fold(0.0, f64::max)
    }
}

impl ParkourTuning {
    /// Each condition in order, and whether it holds.
    pub(crate) fn checklist(&self, senses: &ClimbSenses) -> [(ClimbCheck, bool); 11] {
        [
            (ClimbCheck::Busy, !senses.is_climbing),
            (ClimbCheck::NotIdle, !senses.is_occupied),
            (ClimbCheck::NoObstacle, senses.normals[0].is_some()),
            (ClimbCheck::TooFar, senses.distance_cm <= self.max_distance_cm + SLACK),
            (ClimbCheck::Edge, senses.normals.iter().all(Option::is_some)),
            (ClimbCheck::Corner, senses.spread_deg() <= self.normal_tolerance_deg + SLACK),
            (ClimbCheck::Angle, senses.angle_deg() < self.max_front_angle_deg - SLACK),
            (ClimbCheck::TooHigh, senses.height_cm <= self.max_height_cm + SLACK),
            (ClimbCheck::NoHeadroom, !senses.has_ceiling),
            (ClimbCheck::NoLanding, senses.has_landing),
            (ClimbCheck::Obstructed, !senses.is_obstructed),
        ]
    }

    /// How an obstacle of this thickness would be crossed, which says where Land is cast.
    pub fn climb_for(&self, thickness_cm: f64) -> Climb {
        if thickness_cm <= self.vault_thickness_cm + SLACK { Climb::Vault } else { Climb::Mantle }
    }

    /// The climb to make, or the first condition that fails.
    pub fn judge(&self, senses: &ClimbSenses) -> Result<Climb, ClimbCheck> {
        let failed = self.checklist(senses).into_iter().find(|(_, holds)| !holds);
        failed.map_or(Ok(self.climb_for(senses.thickness_cm)), |(check, _)| Err(check))
    }
}
