//! The faces that the walker is touching, and the moves that they leave it.

use crate::physics::Gait;
use glam::{DVec2, DVec3};

/// A face that the walker has moved this far from no longer touches it.
const LEFT_CM: f64 = 0.05;

/// What a face can do for the walker.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    /// It bears the body, which walks over it.
    Ground,
    /// It is too steep alone, but may bear the body together with another.
    Steep,
    /// It only stops the body.
    Wall,
    /// It only stops the load, which props no body up a steep face.
    Load,
    /// It is over a body that is part way up a step, which may go back down along it.
    Ceiling,
    /// It stops the move but takes none of the speed: a late lift's obstacle, or a prop that gives way.
    Passing,
}

#[derive(Clone, Copy, Debug)]
struct Plane {
    normal: DVec3,
    role: Role,
    gap_cm: f64,
}

#[derive(Clone, Default)]
pub(super) struct Planes(smallvec::SmallVec<[Plane; 6]>);

/// Whether gravity presses a body into both faces, and their crease is no steeper than walkable ground.
pub(super) fn is_walkable_crease(gait: &Gait, a: DVec3, b: DVec3) -> bool {
    let dot = a.dot(b);
    a.z - dot * b.z > 1e-9 && b.z - dot * a.z > 1e-9 && gait.is_gentle(a.cross(b))
}

impl Planes {
    pub fn add(&mut self, normal: DVec3, role: Role) {
        self.0.retain(|plane| plane.normal.distance_squared(normal) > 1e-16);
        self.0.push(Plane { normal, role, gap_cm: 0.0 });
    }

    /// Forgets the faces that this move has left.
    pub fn follow(&mut self, motion: DVec3) {
        self.0.retain(|plane| {
            plane.gap_cm += plane.normal.dot(motion);
            plane.gap_cm < LEFT_CM
        });
    }

    pub fn forget_ground(&mut self) {
        self.0.retain(|plane| plane.role != Role::Ground);
    }

    /// Whether any of them stops the load.
    pub fn any_stops_load(&self) -> bool {
        self.0.iter().any(|plane| plane.role == Role::Load)
    }

    pub fn without_passing(&self) -> Self {
        Self(self.0.iter().copied().filter(|plane| plane.role != Role::Passing).collect())
    }

    /// The normals of the faces that the body itself touches.
    pub fn at_body(&self) -> impl Iterator<Item = DVec3> {
        self.0.iter().filter(|plane| plane.role != Role::Load).map(|plane| plane.normal)
    }

    fn normals(&self) -> impl Iterator<Item = DVec3> {
        self.0.iter().map(|plane| plane.normal)
    }

    fn allows(&self, motion: DVec3) -> bool {
        let slack_cm = -1e-10 * motion.length();
        self.normals().all(|normal| normal.dot(motion) >= slack_cm)
    }

    /// The move that comes nearest to a level `wish`: over the ground, along a crease, or none.
    pub fn walk(&self, gait: &Gait, wish: DVec2) -> DVec3 {
        let (mut best, mut is_borne) = (DVec3::ZERO, false);
        let mut offer = |motion: DVec3| {
            if motion.truncate().dot(wish) > best.truncate().dot(wish) * (1.0 + 1e-12) && self.allows(motion)
            {
                best = motion;
            }
        };
        let over = |normal: DVec3| wish.extend(-normal.truncate().dot(wish) / normal.z);
        let along = |line: DVec3| match line.truncate().length_squared() {
            length2 @ 1e-18.. => line * (line.truncate().dot(wish) / length2),
            _ => DVec3::ZERO,
        };
        for Plane { normal, role, .. } in
            self.0.iter().filter(|plane| matches!(plane.role, Role::Ground | Role::Steep))
        {
            if *role == Role::Ground {
                is_borne = true;
                offer(over(*normal));
            }
            for other in &self.0 {
                let crease = normal.cross(other.normal);
                let is_firm = !matches!(other.role, Role::Load | Role::Passing);
                if *role == Role::Ground || is_firm && is_walkable_crease(gait, *normal, other.normal) {
                    is_borne = true;
                    offer(along(crease));
                }
            }
        }
        if !is_borne {
            offer(wish.extend(0.0));
            self.normals().for_each(|normal| offer(along(DVec3::Z.cross(normal))));
            for Plane { normal, .. } in self.0.iter().filter(|plane| plane.role == Role::Ceiling) {
                let creases = self.normals().map(|other| along(normal.cross(other)));
                let ways = creases.chain([over(*normal)]);
                ways.filter(|way| way.z < 0.0 && gait.is_gentle(*way)).for_each(&mut offer);
            }
        }
        best
    }

    /// The unit vector nearest to `wanted` that the faces leave, if one goes that way at all.
    fn steepest_way(&self, wanted: DVec3) -> Option<DVec3> {
        let faces = self.normals().map(|normal| wanted.reject_from_normalized(normal));
        let creases = self.normals().flat_map(|a| self.normals().map(move |b| a.cross(b)));
        let ways = [wanted].into_iter().chain(faces).chain(creases).filter_map(DVec3::try_normalize);
        let against = |way: &DVec3| -way.dot(wanted);
        ways.filter(|way| against(way) < 0.0 && self.allows(*way))
            .min_by(|a, b| against(a).total_cmp(&against(b)))
    }

    /// The steepest way up, as a unit vector. Nothing if the faces leave none that is nearer to up than to level.
    pub fn way_up(&self) -> Option<DVec3> {
        self.steepest_way(DVec3::Z).filter(|way| way.z > std::f64::consts::FRAC_1_SQRT_2)
    }

    /// The steepest way down, for a drop of 1 cm. Nothing if the faces leave none that is too steep to stand on.
    pub fn way_down(&self, gait: &Gait) -> Option<DVec3> {
        let steepest = self.steepest_way(DVec3::NEG_Z)?;
        (!gait.is_gentle(steepest)).then(|| steepest / -steepest.z)
    }
}
