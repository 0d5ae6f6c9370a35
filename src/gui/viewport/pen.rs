//! Drawing lines and flat shapes over the picture, in the world's coordinates.

use super::camera::Lens;
use super::solids;
use crate::gui::theme::Palette;
use crate::record::{Figure, Form, Verdict};
use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke};
use glam::{Vec2, Vec3};

const RING_SIDES: u8 = 48;

#[derive(Clone, Copy)]
pub(super) struct Style {
    pub stroke: Stroke,
    pub is_dashed: bool,
}

impl Style {
    pub fn plain(width: f32, colour: Color32) -> Self {
        Self { stroke: Stroke::new(width, colour), is_dashed: false }
    }

    pub fn dashed(self) -> Self {
        Self { is_dashed: true, ..self }
    }

    /// A hit that counted is bold, a dropped one dashed, and a miss thin.
    pub fn of(verdict: Verdict, palette: &Palette) -> Self {
        let colour = palette.tone(verdict.tone());
        match verdict {
            Verdict::Accepted | Verdict::Blocked | Verdict::Hit => Self::plain(2.2, colour),
            Verdict::Filtered => Self::plain(1.8, colour).dashed(),
            Verdict::Missed => Self::plain(1.0, colour),
        }
    }

    pub fn faint(self) -> Self {
        Self::plain(1.0, self.stroke.color.gamma_multiply(0.35))
    }

    pub fn paint(self, painter: &Painter, ends: [Pos2; 2]) {
        match self.is_dashed {
            true => painter.extend(Shape::dashed_line(&ends, self.stroke, 6.0, 3.0)),
            false => _ = painter.line_segment(ends, self.stroke),
        }
    }
}

/// The corners of the smallest convex polygon around these points, in order.
pub(super) fn hull(mut points: Vec<Pos2>) -> Vec<Pos2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut corners = Vec::<Pos2>::new();
    for _side in 0..2 {
        let start = corners.len();
        for point in &points {
            while let [.., a, b] = corners[start..]
                && (b - a).rot90().dot(*point - a) >= -0.01
            {
                corners.pop();
            }
            corners.push(*point);
        }
        corners.pop();
        points.reverse();
    }
    // Corners that all but coincide would give a stroke long spikes.
    corners.dedup_by(|a, b| a.distance(*b) < 0.1);
    corners
}

fn ring(figure: &Figure, turn: fn(Vec3) -> Vec3, z: f32) -> impl Iterator<Item = Vec3> {
    let around = move |n: u8| {
        (Vec2::from_angle(f32::from(n) * std::f32::consts::TAU / f32::from(RING_SIDES)) / 2.0).extend(z)
    };
    (0..=RING_SIDES).map(move |n| figure.centre + figure.rotation() * (turn(around(n)) * figure.size))
}

fn rings(figure: &Figure) -> Vec<Vec<Vec3>> {
    let turns: [fn(Vec3) -> Vec3; 3] = [|p| p, |p| Vec3::new(p.x, p.z, p.y), |p| Vec3::new(p.z, p.x, p.y)];
    match figure.form {
        _ if figure.size.z == 0.0 => vec![ring(figure, turns[0], 0.0).collect()],
        Form::Sphere => turns.map(|turn| ring(figure, turn, 0.0).collect()).into(),
        Form::Capsule => {
            figure.pieces().filter(|piece| piece.form == Form::Sphere).flat_map(|ball| rings(&ball)).collect()
        }
        _ => [-0.5, 0.5].map(|z| ring(figure, turns[0], z).collect()).into(),
    }
}

/// Points whose hull is the figure, or close to it.
pub(super) fn extremes(figure: &Figure) -> Vec<Vec3> {
    let corners = solids::corners(figure);
    match figure.form {
        Form::Box => corners.into(),
        Form::Wedge => [0, 1, 2, 3, 5, 7].map(|corner| corners[corner]).into(),
        Form::Cylinder | Form::Sphere | Form::Capsule => rings(figure).concat(),
    }
}

pub(super) struct Pen<'a> {
    pub painter: &'a Painter,
    pub lens: &'a Lens,
    pub palette: &'a Palette,
    /// Whether it draws over a game's own picture.
    pub is_over_picture: bool,
}

impl Pen<'_> {
    pub fn line(&self, from: Vec3, to: Vec3, style: Style) {
        if let Some(ends) = self.lens.segment(from, to) {
            style.paint(self.painter, ends);
        }
    }

    pub fn outline(&self, figure: &Figure, style: Style) {
        if matches!(figure.form, Form::Box | Form::Wedge) {
            let corners = solids::corners(figure);
            let edges = (0..8).flat_map(|n| [1, 2, 4].map(|bit| (n, n | bit))).filter(|(a, b)| a != b);
            for (a, b) in edges {
                self.line(corners[a], corners[b], style);
            }
            return;
        }
        if let Some(middle) = figure.pieces().nth(1) {
            for side in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y] {
                let end = |z: f32| middle.centre + middle.rotation() * (side.with_z(z) * middle.size / 2.0);
                self.line(end(-1.0), end(1.0), style);
            }
        }
        for ring in rings(figure) {
            for ends in ring.windows(2) {
                self.line(ends[0], ends[1], style);
            }
        }
    }

    /// The hull of these points on the screen. It is empty if one of them is behind the eye.
    pub fn silhouette(&self, points: impl IntoIterator<Item = Vec3>) -> Vec<Pos2> {
        points
            .into_iter()
            .map(|point| self.lens.point(point))
            .collect::<Option<_>>()
            .map(hull)
            .unwrap_or_default()
    }

    pub fn fill(&self, points: impl IntoIterator<Item = Vec3>, colour: Color32, stroke: Stroke) {
        let corners = self.silhouette(points);
        if corners.len() > 2 {
            self.painter.add(Shape::convex_polygon(corners, colour, stroke));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use eframe::egui::pos2;

    #[test]
    fn a_hull_drops_what_is_inside_repeated_or_on_an_edge() {
        let points = [(0, 0), (10, 0), (5, 5), (10, 10), (0, 0), (5, 0), (0, 10), (10, 10)];
        let corners = hull(points.map(|(x, y)| pos2(x as f32, y as f32)).into());
        assert_eq!(corners, [pos2(0.0, 0.0), pos2(10.0, 0.0), pos2(10.0, 10.0), pos2(0.0, 10.0)]);
        assert!(hull(Vec::new()).is_empty());
    }
}
