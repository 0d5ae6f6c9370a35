//! The upright shapes that are cast.

use super::hull::Plane;
use super::units::{length_to_m, to_m};
use crate::record::{Figure, Form, Role};
use glam::{DQuat, DVec2, DVec3, Vec3};
use rapier3d::math::Pose;
use rapier3d::parry::shape::{Cuboid, Cylinder, Shape};

/// An upright box or cylinder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Probe {
    pub centre: DVec3,
    /// A cylinder's radius is in X and Y.
    pub half: DVec3,
    /// The direction of a box's X axis. A cylinder has none.
    pub(super) forward: Option<DVec2>,
}

impl Probe {
    pub fn cuboid(centre: DVec3, size: DVec3, yaw_deg: f64) -> Self {
        Self::facing(centre, size, super::heading(yaw_deg))
    }

    /// A box whose X axis is this unit vector.
    pub fn facing(centre: DVec3, size: DVec3, forward: DVec2) -> Self {
        Self { centre, half: size / 2.0, forward: Some(forward) }
    }

    pub fn cylinder(foot: DVec3, radius_cm: f64, height_cm: f64) -> Self {
        let half = DVec3::new(radius_cm, radius_cm, height_cm / 2.0);
        Self { centre: foot + DVec3::Z * half.z, half, forward: None }
    }

    pub fn bottom(&self) -> f64 {
        self.centre.z - self.half.z
    }

    pub fn top(&self) -> f64 {
        self.centre.z + self.half.z
    }

    pub fn moved(mut self, by: DVec3) -> Self {
        self.centre += by;
        self
    }

    /// The same footprint between two heights.
    pub fn spanning(mut self, bottom: f64, top: f64) -> Self {
        (self.centre.z, self.half.z) = (bottom.midpoint(top), (top - bottom) / 2.0);
        self
    }

    /// Larger on every side, or smaller for negative margins.
    pub fn grown(mut self, sideways_cm: f64, upright_cm: f64) -> Self {
        self.half += DVec3::new(sideways_cm, sideways_cm, upright_cm);
        self
    }

    pub fn figure(&self, role: Role) -> Figure {
        Figure::upright(self.form(), role, self.centre, self.half * 2.0, self.yaw_deg())
    }

    fn form(&self) -> Form {
        if self.forward.is_some() { Form::Box } else { Form::Cylinder }
    }

    /// Form, size and yaw, as a query records them.
    pub fn outline(&self) -> (Form, Vec3, f32) {
        (self.form(), (self.half * 2.0).as_vec3(), self.yaw_deg() as f32)
    }

    pub fn yaw_deg(&self) -> f64 {
        self.forward.map_or(0.0, |forward| forward.to_angle().to_degrees())
    }

    /// How far the shape reaches from its centre along a unit direction.
    #[inline]
    pub fn reach(&self, direction: DVec3) -> f64 {
        let flat = direction.truncate();
        let sideways = match self.forward {
            Some(x) => self.half.x * x.dot(flat).abs() + self.half.y * x.perp_dot(flat).abs(),
            None => self.half.x * flat.length(),
        };
        sideways + self.half.z * direction.z.abs()
    }

    /// Its furthest point along a direction: the middle of the face or edge, where there are many.
    pub(super) fn support(&self, direction: DVec3) -> DVec3 {
        let side = |along: f64| if along.abs() < 1e-9 { 0.0 } else { along.signum() };
        let flat = direction.truncate();
        let offset = match self.forward {
            Some(x) => x.rotate(DVec2::new(side(x.dot(flat)), side(x.perp_dot(flat))) * self.half.truncate()),
            None => flat.normalize_or_zero() * self.half.x,
        };
        self.centre + offset.extend(side(direction.z) * self.half.z)
    }

    /// The point of the footprint nearest to `point`.
    pub(super) fn nearest(&self, point: DVec2) -> DVec2 {
        let (centre, half) = (self.centre.truncate(), self.half.truncate());
        let offset = point - centre;
        centre
            + match self.forward {
                Some(x) => x.rotate(DVec2::new(x.dot(offset), x.perp_dot(offset)).clamp(-half, half)),
                None => offset.clamp_length_max(half.x),
            }
    }

    /// The way from a box's corner to a point that lies beyond both of the sides that meet there.
    pub(super) fn off_corner(&self, point: DVec2) -> Option<DVec3> {
        let (x, offset) = (self.forward?, point - self.centre.truncate());
        let local = DVec2::new(x.dot(offset), x.perp_dot(offset));
        let beyond = local.abs() - self.half.truncate();
        (beyond.x > 0.0 && beyond.y > 0.0)
            .then(|| x.rotate(beyond.copysign(local)).extend(0.0))?
            .try_normalize()
    }

    pub fn overlaps_cylinder(&self, cylinder: &Self) -> bool {
        let axis = cylinder.centre.truncate();
        self.nearest(axis).distance(axis) < cylinder.half.x
            && self.bottom() < cylinder.top()
            && cylinder.bottom() < self.top()
    }

    /// How far in front of a plane the shape is.
    pub(super) fn gap(&self, plane: &Plane) -> f64 {
        plane.distance(self.centre) - self.reach(plane.normal)
    }

    /// The normals of its flat faces.
    pub(super) fn normals(&self) -> impl Iterator<Item = DVec3> + use<> {
        let sides = self.forward.into_iter().flat_map(|x| [x, -x, x.perp(), -x.perp()]);
        [DVec3::Z, DVec3::NEG_Z].into_iter().chain(sides.map(|side| side.extend(0.0)))
    }

    /// The axes, of any length and sign, along which this shape could lie against an edge.
    #[inline(always)]
    pub(super) fn axes_against(&self, (from, to): (DVec3, DVec3)) -> [DVec3; 3] {
        let edge = to - from;
        match self.forward {
            Some(x) => [
                edge.truncate().perp().extend(0.0),
                x.extend(0.0).cross(edge),
                x.perp().extend(0.0).cross(edge),
            ],
            None => self.cylinder_axes_against(from, edge),
        }
    }

    fn cylinder_axes_against(&self, from: DVec3, edge: DVec3) -> [DVec3; 3] {
        // A cylinder meets the nearest point of the stretch that is level with it, by its side or its rim.
        let level = |z: f64| ((z - from.z) / edge.z).clamp(0.0, 1.0);
        let (a, b) = if edge.z.abs() > 1e-9 { (level(self.bottom()), level(self.top())) } else { (0.0, 1.0) };
        let (offset, flat) = ((self.centre - from).truncate(), edge.truncate());
        let share = (offset.dot(flat) / flat.length_squared().max(1e-12)).clamp(a.min(b), a.max(b));
        let radial = offset - flat * share;
        // Within the rim, the edge is met where it passes under it.
        let inside_cm2 = self.half.x * self.half.x - radial.length_squared();
        let to_rim = || {
            let (along, rise) = (
                flat.normalize_or_zero(),
                edge.z.signum() * (self.centre.z - from.z - edge.z * share).signum(),
            );
            let beside = offset - along * offset.dot(along);
            beside - along * rise * (self.half.x * self.half.x - beside.length_squared()).max(0.0).sqrt()
        };
        let rim = if inside_cm2 > 1.0 { to_rim() } else { radial };
        [DVec3::Z.cross(edge), radial.extend(0.0), rim.perp().extend(0.0).cross(edge)]
    }

    /// The half size of its axis-aligned bounds.
    pub(super) fn extent(&self) -> DVec3 {
        let (half, turn) = (self.half, self.forward.unwrap_or(DVec2::X).abs());
        DVec3::new(half.x * turn.x + half.y * turn.y, half.x * turn.y + half.y * turn.x, half.z)
    }

    /// Lends the shape to parry, centred on the origin: there an `f32` is at its most precise.
    pub(super) fn with_shape<T>(&self, query: impl FnOnce(&Pose, &dyn Shape) -> T) -> T {
        let pose = |rotation: DQuat| super::units::pose_m(DVec3::ZERO, rotation);
        match self.forward {
            Some(x) => query(&pose(DQuat::from_rotation_z(x.to_angle())), &Cuboid::new(to_m(self.half))),
            // Parry's cylinder stands on Y.
            None => query(
                &pose(DQuat::from_rotation_x(std::f64::consts::FRAC_PI_2)),
                &Cylinder::new(length_to_m(self.half.z), length_to_m(self.half.x)),
            ),
        }
    }
}
