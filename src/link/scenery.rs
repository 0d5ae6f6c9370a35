//! What stands still in a game, cut into lines that the editor takes.

use super::Link;
use super::protocol::{Cuboid, FromGame, MAX_LINE_BYTES, Part, Scenery, Shape, line_of};

/// The most vertices of a mesh on one line: whole triangles, which fit however long their numbers are.
const MAX_LINE_VERTICES: usize = 3 * 800;
/// The room on a line for its shapes.
const MAX_SHAPES_BYTES: usize = MAX_LINE_BYTES - 100;

/// A shape in pieces that each fit a line.
fn pieces_of(shape: &Shape) -> Vec<Shape> {
    if shape.vertices.len() <= MAX_LINE_VERTICES {
        return vec![shape.clone()];
    }
    let bare = Shape { vertices: Vec::new(), ..shape.clone() };
    let piece = |vertices: &[_]| Shape { vertices: vertices.into(), ..bare.clone() };
    shape.vertices.chunks(MAX_LINE_VERTICES).map(piece).collect()
}

/// The `scenery` lines for some shapes, unless one shape is too long for a line.
fn lines_of(shapes: &[Shape]) -> Option<Vec<u8>> {
    let mut lines = Vec::new();
    let mut next = Scenery::default();
    let mut used_bytes = 0;
    for piece in shapes.iter().flat_map(pieces_of) {
        let bytes = Some(line_of(&piece).len()).filter(|bytes| *bytes <= MAX_SHAPES_BYTES)?;
        if used_bytes + bytes > MAX_SHAPES_BYTES {
            lines.extend(line_of(&FromGame::Scenery(next)));
            next = Scenery { append: true, ..Scenery::default() };
            used_bytes = 0;
        }
        used_bytes += bytes;
        next.shapes.push(Part(Ok(piece)));
    }
    lines.extend(line_of(&FromGame::Scenery(next)));
    Some(lines)
}

impl Link {
    /// The boxes that stand still, in place of the last scenery. Each editor that connects is sent them.
    pub fn scenery(&mut self, boxes: &[Cuboid]) {
        self.level(&boxes.iter().copied().map(Shape::from).collect::<Vec<_>>());
    }

    /// As [`scenery`](Self::scenery), for shapes of any kind and for meshes.
    pub fn level(&mut self, shapes: &[Shape]) {
        match lines_of(shapes) {
            None => self
                .notices
                .fault(format!("a shape of the scenery is over the limit of {} KiB", MAX_LINE_BYTES >> 10)),
            lines if lines == self.scenery => {}
            lines => {
                self.scenery = lines;
                self.is_scenery_due = true;
            }
        }
    }
}
