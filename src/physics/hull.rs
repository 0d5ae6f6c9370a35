//! A convex piece of a body, as planes and corners in the world.

use super::Probe;
use super::units::to_m;
use glam::{DQuat, DVec3};
use rapier3d::prelude::SharedShape;

/// A box or a wedge, placed within its body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Piece {
    pub centre: DVec3,
    pub size: DVec3,
    /// A wedge is the half of the box below its diagonal, rising toward +X.
    pub is_wedge: bool,
}

/// Corner n has X high if bit 0 is set, Y if bit 1 and Z if bit 2. Faces wind counter-clockwise.
const BOX_FACES: &[&[usize]] =
    &[&[4, 5, 7, 6], &[0, 2, 3, 1], &[1, 3, 7, 5], &[0, 4, 6, 2], &[2, 6, 7, 3], &[0, 1, 5, 4]];
const WEDGE_FACES: &[&[usize]] = &[&[0, 5, 7, 2], &[0, 2, 3, 1], &[1, 3, 7, 5], &[2, 7, 3], &[0, 1, 5]];
const BOX_EDGES: &[[usize; 2]] =
    &[[0, 1], [2, 3], [4, 5], [6, 7], [0, 2], [1, 3], [4, 6], [5, 7], [0, 4], [1, 5], [2, 6], [3, 7]];
const WEDGE_EDGES: &[[usize; 2]] = &[[0, 1], [2, 3], [0, 2], [1, 3], [5, 7], [1, 5], [3, 7], [0, 5], [2, 7]];

type Polygon = smallvec::SmallVec<[DVec3; 10]>;

impl Piece {
    fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|n| {
            let side = |bit: usize| if n & bit == 0 { -0.5 } else { 0.5 };
            let z = if self.is_wedge && n & 1 == 0 { -0.5 } else { side(4) };
            DVec3::new(side(1), side(2), z) * self.size
        })
    }

    pub(super) fn shape(&self) -> SharedShape {
        let half = to_m(self.size / 2.0);
        let corners = self.corners();
        let wedge = || SharedShape::convex_hull(&[0, 1, 2, 3, 5, 7].map(|n| to_m(corners[n])));
        // A wedge too flat for a hull is as good as a box.
        let wedge = self.is_wedge.then(wedge).flatten();
        wedge.unwrap_or_else(|| SharedShape::cuboid(half.x, half.y, half.z))
    }
}

/// The points where `normal · point = offset`; the normal points out.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Plane {
    pub normal: DVec3,
    pub offset: f64,
}

impl Plane {
    pub fn distance(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }
}

#[derive(Clone, Debug)]
pub(super) struct Hull {
    pub centre: DVec3,
    pub rotation: DQuat,
    pub min: DVec3,
    pub max: DVec3,
    pub corners: [DVec3; 8],
    /// The same shape, if it is a box that is turned only about Z. Most are, and they are far cheaper.
    pub upright: Option<Probe>,
    planes: [Plane; 6],
    plane_count: usize,
    faces: &'static [&'static [usize]],
    edges: &'static [[usize; 2]],
}

impl Hull {
    pub fn new(piece: &Piece, position: DVec3, rotation: DQuat) -> Self {
        let centre = position + rotation * piece.centre;
        let local = piece.corners();
        let corners = local.map(|corner| centre + rotation * corner);
        let (faces, edges) = if piece.is_wedge { (WEDGE_FACES, WEDGE_EDGES) } else { (BOX_FACES, BOX_EDGES) };
        let mut planes = [Plane::default(); 6];
        for (plane, face) in planes.iter_mut().zip(faces) {
            let edge = |n: usize| local[face[n]] - local[face[0]];
            plane.normal = rotation * edge(1).cross(edge(2)).normalize();
            plane.offset = plane.normal.dot(corners[face[0]]);
        }
        let min = corners.into_iter().fold(DVec3::INFINITY, DVec3::min);
        let max = corners.into_iter().fold(DVec3::NEG_INFINITY, DVec3::max);
        let is_upright = !piece.is_wedge && rotation.x == 0.0 && rotation.y == 0.0;
        let upright = is_upright.then(|| Probe::facing(centre, piece.size, planes[2].normal.truncate()));
        Self { centre, rotation, min, max, corners, upright, planes, plane_count: faces.len(), faces, edges }
    }

    /// A flat convex face of three or four corners. Its planes are its front, its back, and one through
    /// each edge. Nothing if it has no area.
    pub fn of_face(own: &[DVec3]) -> Option<Self> {
        let corners: [_; 8] = std::array::from_fn(|n| own[n.min(own.len() - 1)]);
        let across = (corners[2] - corners[0]).cross(corners[3] - corners[1]);
        let normal = Some(across).filter(|normal| normal.length_squared() > 1e-12)?.normalize();
        let offset = normal.dot(corners[0]);
        let mut planes = [Plane { normal: -normal, offset: -offset }; 6];
        planes[0] = Plane { normal, offset };
        for (n, plane) in planes[2..2 + own.len()].iter_mut().enumerate() {
            let side = (own[(n + 1) % own.len()] - own[n]).cross(normal).try_normalize()?;
            // A hair wider, so that no ray slips between two faces.
            *plane = Plane { normal: side, offset: side.dot(own[n]) + 1e-3 };
        }
        let [min, max] = [DVec3::min, DVec3::max].map(|pick| own.iter().copied().fold(own[0], pick));
        Some(Self {
            centre: min.midpoint(max),
            rotation: DQuat::IDENTITY,
            min,
            max,
            corners,
            planes,
            upright: None,
            plane_count: 2 + own.len(),
            faces: if own.len() == 3 { &[&[0, 1, 2]] } else { &[&[0, 1, 2, 3]] },
            edges: if own.len() == 3 { &[[0, 1], [1, 2], [2, 0]] } else { &[[0, 1], [1, 2], [2, 3], [3, 0]] },
        })
    }

    /// The planes that have a face in them.
    pub fn face_planes(&self) -> &[Plane] {
        &self.planes[..self.faces.len().max(2)]
    }

    pub fn planes(&self) -> &[Plane] {
        &self.planes[..self.plane_count]
    }

    pub fn edges(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        self.edges.iter().map(|[a, b]| (self.corners[*a], self.corners[*b]))
    }

    /// How far its nearest and its furthest point lie along a unit axis.
    #[inline(always)]
    pub fn span(&self, axis: DVec3) -> [f64; 2] {
        let widen = |[low, high]: [f64; 2], corner: &DVec3| {
            // A comparison costs less than `min` and `max`, which look for NaN.
            let at = axis.dot(*corner);
            [if at < low { at } else { low }, if at > high { at } else { high }]
        };
        let nothing = [f64::INFINITY, f64::NEG_INFINITY];
        match &self.upright {
            Some(own) => [-1.0, 1.0].map(|side| axis.dot(own.centre) + side * own.reach(axis)),
            None if self.faces.len() == 1 => {
                let [a, b, c, d, ..] = &self.corners;
                widen(widen(widen([axis.dot(*a); 2], b), c), d)
            }
            None => self.corners.iter().fold(nothing, widen),
        }
    }

    /// The plane with this normal that just holds the hull behind it.
    #[inline]
    pub fn support(&self, normal: DVec3) -> Plane {
        Plane { normal, offset: self.span(normal)[1] }
    }

    /// The distances along a line at which it enters and leaves.
    pub fn crossing(&self, origin: DVec3, direction: DVec3) -> Option<(f64, f64)> {
        let (mut enter, mut leave) = (f64::NEG_INFINITY, f64::INFINITY);
        for plane in self.planes() {
            let (outside, closing) = (plane.distance(origin), -plane.normal.dot(direction));
            match closing {
                1e-12.. => enter = enter.max(outside / closing),
                ..-1e-12 => leave = leave.min(outside / closing),
                _ if outside > 1e-9 => return None,
                _ => {}
            }
        }
        (enter <= leave + 1e-7).then_some((enter, leave))
    }

    /// The corners of whatever part of the surface lies behind all of `cutters`.
    pub fn surface_within(&self, cutters: &[Plane], mut found: impl FnMut(DVec3)) {
        let (mut first, mut second) = (Polygon::new(), Polygon::new());
        let (mut polygon, mut kept) = (&mut first, &mut second);
        for face in self.faces {
            // Most faces lie wholly outside one cutter.
            if cutters.iter().any(|cutter| face.iter().all(|n| cutter.distance(self.corners[*n]) > 0.0)) {
                continue;
            }
            polygon.extend(face.iter().map(|n| self.corners[*n]));
            for cutter in cutters {
                let nexts = polygon.iter().skip(1).chain(polygon.first());
                for (from, to) in polygon.iter().zip(nexts) {
                    let (a, b) = (cutter.distance(*from), cutter.distance(*to));
                    if a <= 0.0 {
                        kept.push(*from);
                    }
                    if (a <= 0.0) != (b <= 0.0) {
                        kept.push(from.lerp(*to, a / (a - b)));
                    }
                }
                std::mem::swap(&mut polygon, &mut kept);
                kept.clear();
            }
            polygon.drain(..).for_each(&mut found);
        }
    }
}
