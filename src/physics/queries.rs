//! Asking the world what is in the way.

use super::cast::Separation;
use super::hull::Plane;
use super::part::Part;
use super::{Few, HEIGHT_TOLERANCE_CM, Hit, Layers, PartId, Probe, SKIN_CM, World};
use glam::{DVec2, DVec3};
use rapier3d::math::Pose;
use rapier3d::parry::query::{contact, sat};
use rapier3d::parry::shape::Shape;

/// Where a probe would come to rest on a part.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Support {
    pub part: PartId,
    pub height_cm: f64,
    /// Of the touch. It is straight up on a level edge or a point, and steep where the rim hangs on a sloping edge.
    pub normal: DVec3,
}

impl Support {
    fn of(probe: &Probe, hit: &Hit) -> Self {
        Self { part: hit.part, height_cm: probe.bottom() - hit.touch_cm, normal: hit.normal }
    }

    fn on(part: &Part, probe: &Probe) -> Option<Self> {
        let above = probe.moved(DVec3::Z * (part.hull.max.z + 1.0 - probe.bottom()));
        let hit = part.cast(&above, DVec3::NEG_Z, above.bottom() - part.hull.min.z)?;
        Some(Self::of(&above, &hit))
    }

    /// How far to look on up a steep face for its crest: a little, and not so far as to pass `limit_cm`.
    pub fn stride_toward(&self, limit_cm: f64) -> f64 {
        ((limit_cm - self.height_cm) * self.normal.z / self.normal.truncate().length() / 2.0).clamp(1.0, 5.0)
    }
}

fn nearer(a: &Hit, b: &Hit) -> std::cmp::Ordering {
    a.enter_cm.total_cmp(&b.enter_cm).then(a.part.cmp(&b.part))
}

fn swept_bounds(probe: &Probe, delta: DVec3) -> [DVec3; 2] {
    let (from, to, extent) = (probe.centre, probe.centre + delta, probe.extent());
    [from.min(to) - extent, from.max(to) + extent]
}

/// The hits of a sweep, nearest first.
pub(crate) struct Hits<'a> {
    world: &'a World,
    first: Option<Hit>,
    /// The others, furthest first.
    left: Vec<Hit>,
    /// The sweep, while only its first hit has been worked out.
    unread: Option<(Probe, DVec3, Layers)>,
}

impl Hits<'_> {
    /// The nearest hit, before any has been taken.
    pub fn first(&self) -> Option<Hit> {
        self.first
    }
}

impl Iterator for Hits<'_> {
    type Item = Hit;

    fn next(&mut self) -> Option<Hit> {
        if self.first.is_some() {
            return self.first.take();
        }
        if let Some((probe, delta, layers)) = self.unread.take() {
            let (direction, length_cm) = (delta.normalize(), delta.length());
            self.world.each_along(&probe, delta, layers, |part| {
                self.left.extend(part.cast(&probe, direction, length_cm))
            });
            self.left.sort_unstable_by(|a, b| nearer(b, a));
            self.left.pop();
        }
        self.left.pop()
    }
}

impl World {
    pub(super) fn each_along(
        &self,
        probe: &Probe,
        delta: DVec3,
        layers: Layers,
        mut visit: impl FnMut(&Part),
    ) {
        let [min, max] = swept_bounds(probe, delta);
        self.each_near(min - SKIN_CM, max + SKIN_CM, layers, &mut visit);
    }

    /// Whether anything at all lies near the probe: a cheap test before many dear ones.
    pub fn is_clear(&self, probe: &Probe, layers: Layers) -> bool {
        let mut is_clear = true;
        self.each_along(probe, DVec3::ZERO, layers, |part| {
            is_clear = is_clear && part.hull.planes().iter().any(|plane| probe.gap(plane) > 0.0);
        });
        is_clear
    }

    /// Every part that the probe would meet, nearest first. Most callers want only the first, which
    /// is far cheaper to find, so the rest are worked out only if they are asked for.
    pub fn sweep(&self, probe: &Probe, delta: DVec3, layers: Layers) -> Hits<'_> {
        let (mut first, mut is_alone) = (None::<Hit>, true);
        if let Some(direction) = delta.try_normalize() {
            let (length_cm, mut before_cm) = (delta.length(), f64::INFINITY);
            // What lies outside these bounds is met later than the first hit so far.
            let [mut min, mut max] = [DVec3::NEG_INFINITY, DVec3::INFINITY];
            self.each_along(probe, delta, layers, |part| {
                is_alone &= first.is_none();
                if !(part.hull.min.cmple(max) & part.hull.max.cmpge(min)).all() {
                    return;
                }
                let hit = part.cast_before(probe, direction, length_cm, before_cm);
                if let Some(hit) = hit.filter(|hit| first.is_none_or(|first| nearer(hit, &first).is_lt())) {
                    (first, before_cm) = (Some(hit), hit.enter_cm);
                    [min, max] = swept_bounds(probe, direction * before_cm.max(0.0));
                }
            });
        }
        Hits { world: self, first, left: Vec::new(), unread: (!is_alone).then_some((*probe, delta, layers)) }
    }

    /// As [`Self::sweep`] among fixed parts, without those that lie wholly behind the plane of an earlier
    /// hit. So a level's solid is met once, as a box is, and not again from within.
    pub fn sweep_visible(&self, probe: &Probe, delta: DVec3) -> impl Iterator<Item = Hit> + use<'_> {
        let mut planes = Few::<Plane>::new();
        self.sweep(probe, delta, Layers::Fixed).filter(move |hit| {
            self.with_part(hit.part, |part| {
                let is_hidden = planes
                    .iter()
                    .any(|plane| part.hull.support(plane.normal).offset < plane.offset + HEIGHT_TOLERANCE_CM);
                planes.extend((!is_hidden).then(|| part.hull.support(hit.normal)));
                !is_hidden
            })
        })
    }

    pub fn sweep_part(&self, part: PartId, probe: &Probe, delta: DVec3) -> Option<Hit> {
        self.with_part(part, |part| part.cast(probe, delta.try_normalize()?, delta.length()))
    }

    /// Every part within `within_cm` of the probe, deepest first. A negative value asks for overlaps.
    pub fn separations(&self, probe: &Probe, within_cm: f64, layers: Layers) -> Few<Separation> {
        let (mut found, reach) = (Few::new(), probe.extent() + within_cm.max(0.0));
        self.each_near(probe.centre - reach, probe.centre + reach, layers, &mut |part| {
            if let Some(separation) = part.separation(probe, within_cm) {
                found.push(separation);
            }
        });
        found.sort_unstable_by(|a: &Separation, b| a.gap_cm.total_cmp(&b.gap_cm).then(a.part.cmp(&b.part)));
        found
    }

    pub fn separation(&self, part: PartId, probe: &Probe) -> Option<Separation> {
        self.with_part(part, |part| part.separation(probe, f64::INFINITY))
    }

    /// The gap between the probe and a part, measured along a unit `normal` out of the part.
    pub fn gap_cm(&self, part: PartId, probe: &Probe, normal: DVec3) -> f64 {
        self.with_part(part, |part| probe.gap(&part.hull.support(normal)))
    }

    /// A point moved along `normal` into the plane of the part's face.
    pub fn onto_face(&self, part: PartId, point: DVec3, normal: DVec3) -> DVec3 {
        point - normal * self.with_part(part, |part| part.hull.support(normal).distance(point))
    }

    /// The highest thing that `bears` and that the probe would rest on within `drop_cm` below it.
    pub fn highest_support(
        &self,
        probe: &Probe,
        drop_cm: f64,
        layers: Layers,
        bears: impl Fn(&Support) -> bool,
    ) -> Option<Support> {
        let supports = self.sweep(probe, DVec3::NEG_Z * drop_cm, layers).map(|hit| Support::of(probe, &hit));
        supports.filter(|support| support.height_cm >= probe.bottom() - drop_cm).find(bears)
    }

    /// Where the probe's footprint would rest if it were lowered onto this part from above.
    pub fn rest_on(&self, part: PartId, probe: &Probe) -> Option<Support> {
        self.with_part(part, |part| Support::on(part, probe))
    }

    /// The highest rest of the probe's footprint on the fixed parts that `at` is sunk in.
    pub fn highest_rest_within(&self, probe: &Probe, at: &Probe) -> Option<Support> {
        // Of two rests at one height, the flatter is the true one.
        let order = |rest: &Support| rest.height_cm + 1e-3 * rest.normal.z;
        let (mut best, [min, max]) = (None::<Support>, swept_bounds(at, DVec3::ZERO));
        self.each_near(min, max, Layers::Fixed, &mut |part| {
            let to_beat_cm = best.as_ref().map_or(f64::NEG_INFINITY, order);
            if part.hull.max.z + 2e-3 > to_beat_cm && part.separation(at, -HEIGHT_TOLERANCE_CM).is_some() {
                let is_better =
                    |own: &Support| best.is_none_or(|best| (order(own), own.part) > (to_beat_cm, best.part));
                best = Support::on(part, probe).filter(is_better).or(best);
            }
        });
        best
    }

    /// The height of a piece's top, or of the top of the smooth surface that a level's face is in.
    pub fn top_of(&self, part: PartId) -> f64 {
        self.with_part(part, Part::top_cm)
    }

    /// The heights of the lowest and the highest point of this one piece.
    pub fn heights_of(&self, part: PartId) -> [f64; 2] {
        self.with_part(part, |part| [part.hull.min.z, part.hull.max.z])
    }

    /// Whether a hit is on the edge of a level's face that looks another way, such as the side of a step.
    pub fn is_edge_on(&self, hit: &Hit) -> bool {
        let looks_away = |part: &Part| part.hull.planes()[0].normal.dot(hit.normal).abs() < 0.99;
        self.with_part(hit.part, |part| part.surface().is_some() && looks_away(part))
    }

    pub fn is_loose(&self, part: PartId) -> bool {
        self.parts[part.slot].is_loose
    }

    /// The lowest point at which a box, placed where it meets the part, touches it. Sideways the
    /// point is the middle of what touches.
    pub fn lowest_touch(&self, part: PartId, touching: &Probe) -> Option<DVec3> {
        // Grown only sideways, so that no point is reported below the box.
        let grown = touching.grown(0.02, 0.0);
        let face = |normal: DVec3| Plane { normal, offset: normal.dot(grown.centre) + grown.reach(normal) };
        let faces: smallvec::SmallVec<[_; 6]> = grown.normals().map(face).collect();
        let (mut sum, mut count, mut lowest_cm) = (DVec3::ZERO, 0.0, f64::INFINITY);
        self.with_part(part, |part| {
            part.hull.surface_within(&faces, |point| {
                (sum, count, lowest_cm) = (sum + point, count + 1.0, lowest_cm.min(point.z))
            });
        });
        (count > 0.0).then(|| (sum / count).with_z(lowest_cm))
    }

    /// The stretches of a vertical line that are solid, from bottom to top, with touching ones joined.
    pub fn column(&self, at: DVec2, low_cm: f64, high_cm: f64, layers: Layers) -> Few<(f64, f64)> {
        self.solid_spans(at.extend(0.0), DVec3::Z, [low_cm, high_cm], layers, |_| true)
    }

    /// How deep the probe is in fixed geometry. The depth is parry's own answer, so that it can judge the casts.
    pub fn penetration_cm(&self, probe: &Probe) -> f64 {
        let depth_m = |own: &Pose, own_shape: &dyn Shape| {
            probe.with_shape(|pose, shape| match shape.as_cuboid().zip(own_shape.as_cuboid()) {
                // For two boxes the separating-axis test is exact, where `contact` iterates.
                Some((a, b)) => {
                    let b_in_a = pose.inv_mul(own);
                    let (of_a, _) = sat::cuboid_cuboid_find_local_separating_normal_oneway(a, b, &b_in_a);
                    let (of_b, _) =
                        sat::cuboid_cuboid_find_local_separating_normal_oneway(b, a, &b_in_a.inverse());
                    let (of_edges, _) = sat::cuboid_cuboid_find_local_separating_edge_twoway(a, b, &b_in_a);
                    -of_a.max(of_b).max(of_edges)
                }
                None => {
                    contact(pose, shape, own, own_shape, 0.0).ok().flatten().map_or(0.0, |found| -found.dist)
                }
            })
        };
        let mut deepest_m = 0.0;
        self.each_along(probe, DVec3::ZERO, Layers::Fixed, |part| {
            // Parry is slow, and need not be asked where a plane plainly parts the two.
            if part.separation(probe, -0.001).is_some() {
                part.each_shape(probe.centre, |own, shape| deepest_m = depth_m(own, shape).max(deepest_m));
            }
        });
        let depth_cm = super::units::to_cm(rapier3d::math::Vector::X * deepest_m).x;
        // Below a hundredth of a centimetre it is `f32` noise.
        (depth_cm * 100.0).floor() / 100.0
    }
}
