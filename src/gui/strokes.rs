//! Thousands of thin lines as one mesh. As shapes of their own they would cost several times as much.

use eframe::egui::{Color32, Mesh, Painter, Pos2, Vec2};

#[derive(Default)]
pub(super) struct Strokes(Mesh);

impl Strokes {
    /// Adds a line that fades from its middle to its edges, which smooths it.
    pub fn add(&mut self, ends: [Pos2; 2], width: f32, colour: Color32) {
        let along = ends[1] - ends[0];
        let first = self.0.vertices.len() as u32;
        let side = along.rot90() * (width / along.length_sq().sqrt().max(1e-6));
        for end in ends {
            self.0.colored_vertex(end - side, Color32::TRANSPARENT);
            self.0.colored_vertex(end, colour);
            self.0.colored_vertex(end + side, Color32::TRANSPARENT);
        }
        self.0.indices.extend([0, 1, 3, 1, 3, 4, 1, 2, 4, 2, 4, 5].map(|corner| first + corner));
    }

    /// Adds a path in dashes of this length. One of a single point is a dot.
    pub fn add_dashed(&mut self, path: &[Pos2], dash: f32, width: f32, colour: Color32) {
        if let [only] = *path {
            return self.add([only - Vec2::X * width, only + Vec2::X * width], width, colour);
        }
        // How far the leg's start is past the start of a dash.
        let period = 1.6 * dash;
        let mut phase = 0.0;
        for leg in path.windows(2) {
            let length = leg[0].distance_sq(leg[1]).sqrt().max(1e-6);
            let mut start = -phase;
            while start < length {
                let [from, to] = [f32::max(start, 0.0), (start + dash).min(length)];
                if from < to {
                    self.add([from, to].map(|way| leg[0].lerp(leg[1], way / length)), width, colour);
                }
                start += period;
            }
            phase = (phase + length) % period;
        }
    }

    pub fn paint(self, painter: &Painter) {
        painter.add(self.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use eframe::egui::pos2;

    #[test]
    fn dashes_keep_their_rhythm_round_a_corner() {
        let mut strokes = Strokes::default();
        strokes.add_dashed(&[pos2(0.0, 0.0), pos2(10.0, 0.0), pos2(10.0, 8.0)], 5.0, 1.0, Color32::RED);
        let middles: Vec<_> =
            strokes.0.vertices.iter().skip(1).step_by(3).map(|vertex| [vertex.pos.x, vertex.pos.y]).collect();
        assert_eq!(
            middles,
            [
                [0.0, 0.0],
                [5.0, 0.0],
                [8.0, 0.0],
                [10.0, 0.0],
                [10.0, 0.0],
                [10.0, 3.0],
                [10.0, 6.0],
                [10.0, 8.0]
            ]
        );
    }
}
