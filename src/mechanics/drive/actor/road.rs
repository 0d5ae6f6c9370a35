//! A flat road of arcs and straights, and the way between its coordinates and the world's.

use super::CarSpec;
use glam::DVec2;

/// A place on the centre line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Station {
    pub along_cm: f64,
    pub centre: DVec2,
    pub heading: DVec2,
    /// Radians a centimetre, to the left.
    pub curvature: f64,
}

impl Station {
    fn ahead(&self, distance_cm: f64) -> Self {
        let turn = self.curvature * distance_cm;
        let chord_cm =
            if turn.abs() < 1e-9 { distance_cm } else { 2.0 * libm::sin(turn / 2.0) / self.curvature };
        let turned = |angle| DVec2::from_angle(angle).rotate(self.heading);
        Self {
            along_cm: self.along_cm + distance_cm,
            centre: self.centre + turned(turn / 2.0) * chord_cm,
            heading: turned(turn),
            ..*self
        }
    }

    pub fn beside(&self, across_cm: f64) -> DVec2 {
        self.centre + self.heading.perp() * across_cm
    }

    pub fn across_cm(&self, point: DVec2) -> f64 {
        self.heading.perp_dot(point - self.centre)
    }
}

/// It runs straight on past both its ends.
pub(super) struct Road {
    /// The start of each stretch, then the finish.
    pub joints: Vec<Station>,
    pub half_width_cm: f64,
    pub height_cm: f64,
}

impl Road {
    pub fn new(spec: &CarSpec) -> Self {
        let [x, y, height_cm] = spec.at;
        let mut end = Station {
            along_cm: 0.0,
            centre: DVec2::new(x, y),
            heading: crate::physics::heading(spec.yaw),
            curvature: 0.0,
        };
        let mut joints = Vec::new();
        for stretch in &spec.road {
            end.curvature = stretch.turn.to_radians() / stretch.length;
            joints.push(end);
            end = end.ahead(stretch.length);
        }
        joints.push(Station { curvature: 0.0, ..end });
        Self { joints, half_width_cm: spec.width / 2.0, height_cm }
    }

    pub fn length_cm(&self) -> f64 {
        self.joints[self.joints.len() - 1].along_cm
    }

    pub fn at(&self, along_cm: f64) -> Station {
        let joint = match self.joints.partition_point(|joint| joint.along_cm <= along_cm) {
            0 => Station { curvature: 0.0, ..self.joints[0] },
            count => self.joints[count - 1],
        };
        joint.ahead(along_cm - joint.along_cm)
    }

    /// The station level with a point. It is sought from one nearby, so that a road may cross itself.
    pub fn level_with(&self, point: DVec2, mut station: Station) -> Station {
        for _ in 0..12 {
            let ahead_cm = station.heading.dot(point - station.centre);
            if ahead_cm.abs() < 1e-7 {
                break;
            }
            // On an arc this is exact, and on a straight it is `ahead_cm`.
            let (curvature, across_cm) = (station.curvature, station.across_cm(point));
            let angle = libm::atan2(ahead_cm * curvature, (1.0 - across_cm * curvature).max(0.05));
            station = self
                .at(station.along_cm + if curvature.abs() < 1e-12 { ahead_cm } else { angle / curvature });
        }
        station
    }
}
