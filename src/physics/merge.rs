//! Merging a level's coplanar triangles, so that a flat wall costs the same however finely it is cut.
//!
//! Each flat region's plane is split along the region's outline until every cell is wholly in or out.

use crate::record::surfaces::NO_NEIGHBOUR;
use glam::{DVec2, DVec3, Vec3};
use rayon::prelude::*;

/// A corner this near a plane or a line is on it. It covers the rounding of a file's `f32`.
const ON_CM: f64 = 0.02;
/// A region that needs more cells than this keeps its triangles.
const MAX_CELLS: usize = 512;

/// A flat convex polygon of a level.
#[derive(Clone, Copy)]
pub(super) struct Face {
    /// Its corners in order. A triangle repeats its last corner.
    pub corners: [Vec3; 4],
    /// One of the triangles that it stands for.
    pub triangle: u32,
}

impl Face {
    pub fn corner_count(&self) -> usize {
        if self.corners[2] == self.corners[3] { 3 } else { 4 }
    }
}

type Segment = [DVec2; 2];

/// Twice the triangle's area, along its normal.
fn area_vector(triangle: &[Vec3; 3]) -> DVec3 {
    let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
    (b - a).cross(c - a)
}

/// The triangles of each connected flat region, and each triangle's region.
fn regions(triangles: &[[Vec3; 3]], neighbours: &[[u32; 3]]) -> (Vec<u32>, Vec<u32>) {
    let mut order = Vec::with_capacity(triangles.len());
    let mut region_of = vec![NO_NEIGHBOUR; triangles.len()];
    for (seed, triangle) in triangles.iter().enumerate() {
        if region_of[seed] != NO_NEIGHBOUR {
            continue;
        }
        // The sum of all so far, since one small triangle's normal is too rough to judge a far one by.
        let origin = triangle[0].as_dvec3();
        let mut area = area_vector(triangle);
        let mut next = order.len();
        region_of[seed] = seed as u32;
        order.push(seed as u32);
        while let Some(index) = order.get(next).copied() {
            next += 1;
            for other in neighbours[index as usize].into_iter().filter(|other| *other != NO_NEIGHBOUR) {
                let corners = &triangles[other as usize];
                let is_on_plane = |corner: &Vec3| {
                    (corner.as_dvec3() - origin).dot(area).powi(2) <= ON_CM * ON_CM * area.length_squared()
                };
                if region_of[other as usize] == NO_NEIGHBOUR && corners.iter().all(is_on_plane) {
                    region_of[other as usize] = seed as u32;
                    area += area_vector(corners);
                    order.push(other);
                }
            }
        }
    }
    (order, region_of)
}

/// The faces that stand for these triangles. `neighbours` has the triangle beyond each edge.
pub(super) fn merge(triangles: &[[Vec3; 3]], neighbours: &[[u32; 3]]) -> Vec<Face> {
    let (order, region_of) = regions(triangles, neighbours);
    let faces_of = |region: &[u32]| {
        let is_outline = |index: u32, edge: usize| {
            region_of.get(neighbours[index as usize][edge] as usize) != Some(&region_of[index as usize])
        };
        let unmerged = region.iter().map(|index| {
            let [a, b, c] = triangles[*index as usize];
            Face { corners: [a, b, c, c], triangle: *index }
        });
        let merged = (region.len() > 1).then(|| merge_region(triangles, region, is_outline)).flatten();
        merged.filter(|faces| faces.len() < region.len()).unwrap_or_else(|| unmerged.collect())
    };
    order
        .par_chunk_by(|a, b| region_of[*a as usize] == region_of[*b as usize])
        .flat_map_iter(faces_of)
        .collect()
}

/// Merges a flat region into fewer faces. Gives nothing if the region is too intricate, or if the result does
/// not cover just what the region covers.
fn merge_region(
    triangles: &[[Vec3; 3]],
    region: &[u32],
    is_outline: impl Fn(u32, usize) -> bool,
) -> Option<Vec<Face>> {
    let members = || region.iter().map(|index| (*index, &triangles[*index as usize]));
    let area: DVec3 = members().map(|(_, triangle)| area_vector(triangle)).sum();
    let normal = area.try_normalize()?;
    let origin = triangles[region[0] as usize][0].as_dvec3();
    let x = normal.any_orthonormal_vector();
    let y = normal.cross(x);
    let mut outline = Vec::new();
    for (index, triangle) in members() {
        let offsets = triangle.map(|corner| corner.as_dvec3() - origin);
        // A gentle curve passes for a plane from one triangle to the next, but not as a whole.
        offsets.iter().all(|offset| offset.dot(normal).abs() <= ON_CM / 4.0).then_some(())?;
        let flat = offsets.map(|offset| DVec2::new(offset.dot(x), offset.dot(y)));
        outline.extend(
            (0..3).filter(|edge| is_outline(index, *edge)).map(|edge| [flat[edge], flat[(edge + 1) % 3]]),
        );
    }
    let cells = cells_inside(&outline)?;
    let covered: f64 = cells.iter().map(|cell| edges(cell).map(|[a, b]| a.perp_dot(b)).sum::<f64>()).sum();
    let perimeter_cm: f64 = outline.iter().map(|[a, b]| a.distance(*b)).sum();
    ((covered - area.length()).abs() <= perimeter_cm * ON_CM / 4.0).then_some(())?;
    let fan = |cell: &Vec<DVec2>| {
        let corner = |n: usize| cell[n.min(cell.len() - 1)];
        let quads =
            (1..cell.len() - 1).step_by(2).map(|n| [corner(0), corner(n), corner(n + 1), corner(n + 2)]);
        let face = |quad: [DVec2; 4]| Face {
            corners: quad.map(|at| (origin + x * at.x + y * at.y).as_vec3()),
            triangle: region[0],
        };
        quads.map(face).collect::<Vec<_>>()
    };
    Some(cells.iter().flat_map(fan).collect())
}

fn edges(polygon: &[DVec2]) -> impl Iterator<Item = Segment> {
    polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(a, b)| [*a, *b])
}

/// How far to the left of a line a point is.
fn left_of([from, to]: Segment) -> impl Fn(DVec2) -> f64 {
    let along = (to - from).normalize_or_zero();
    move |point| along.perp_dot(point - from)
}

/// The line of the longest segment, through the furthest ends of all that lie on it.
fn splitter(segments: &[Segment]) -> Option<Segment> {
    let length = |[a, b]: &&Segment| a.distance_squared(*b);
    let longest @ [from, to] = *segments.iter().max_by(|a, b| length(a).total_cmp(&length(b)))?;
    let side = left_of(longest);
    let ends =
        || segments.iter().filter(|segment| segment.iter().all(|end| side(*end).abs() <= ON_CM)).flatten();
    let by_place = |a: &&DVec2, b: &&DVec2| a.dot(to - from).total_cmp(&b.dot(to - from));
    Some([*ends().min_by(by_place)?, *ends().max_by(by_place)?])
}

/// Convex cells that together fill the outline.
fn cells_inside(outline: &[Segment]) -> Option<Vec<Vec<DVec2>>> {
    let [min, max] = [DVec2::min, DVec2::max].map(|pick| outline.iter().flatten().copied().reduce(pick));
    let min = min? - 1.0;
    let max = max? + 1.0;
    let mut left = vec![(vec![min, min.with_x(max.x), max, min.with_y(max.y)], outline.to_vec())];
    let mut inside = Vec::new();
    for _ in 0..2 * MAX_CELLS {
        let Some((cell, segments)) = left.pop() else { return Some(inside) };
        let Some([from, to]) = splitter(&segments) else {
            let centre = cell.iter().sum::<DVec2>() / cell.len() as f64;
            if winding(outline, centre) > 0 {
                inside.push(cell);
            }
            continue;
        };
        for side in [left_of([from, to]), left_of([to, from])] {
            let cut = |[a, b]: Segment| a.lerp(b, side(a) / (side(a) - side(b)));
            let crosses =
                |[a, b]: Segment| side(a).min(side(b)) < -ON_CM / 4.0 && side(a).max(side(b)) > ON_CM / 4.0;
            let corners = edges(&cell).flat_map(|edge| {
                [(side(edge[0]) >= -ON_CM / 4.0).then_some(edge[0]), crosses(edge).then(|| cut(edge))]
            });
            let half: Vec<_> = corners.flatten().collect();
            let kept = segments.iter().filter(|[a, b]| side(*a).max(side(*b)) > ON_CM);
            let clipped =
                kept.map(|segment| segment.map(|end| if side(end) < 0.0 { cut(*segment) } else { end }));
            if half.len() >= 3 && half.iter().any(|corner| side(*corner) > ON_CM / 4.0) {
                left.push((half, clipped.collect()));
            }
        }
    }
    None
}

/// How many times the outline goes counter-clockwise round a point.
fn winding(outline: &[Segment], point: DVec2) -> i32 {
    let turn = |[a, b]: &Segment| match (a.y <= point.y, b.y <= point.y, (b - a).perp_dot(point - a) > 0.0) {
        (true, false, true) => 1,
        (false, true, false) => -1,
        _ => 0,
    };
    outline.iter().map(turn).sum()
}
