//! Finding a label a place on a plot that no curve crosses.

use eframe::egui::{Pos2, Rect, Vec2, pos2};

/// The side of a cell, in points. In a very tall plot a cell is taller.
const CELL: f32 = 3.0;

/// The cells of a plot that its curves and labels cover.
pub(super) struct Cover {
    frame: Rect,
    cells_per_point: Vec2,
    /// A bit for each cell, from the top.
    columns: Vec<u64>,
}

impl Cover {
    /// Finds the cells that curves cover. `legs` are their straight pieces, each from left to right.
    pub fn of(frame: Rect, legs: impl Iterator<Item = [Pos2; 2]>) -> Self {
        let cells_per_point = Vec2::new(1.0 / CELL, (1.0 / CELL).min(63.0 / frame.height()));
        let mut cover =
            Self { frame, cells_per_point, columns: vec![0; (frame.width() / CELL) as usize + 2] };
        for [from, to] in legs {
            if to.x - from.x <= CELL || from.y == to.y {
                cover.mark(Rect::from_two_pos(from, to));
                continue;
            }
            let steps = ((to.x - from.x) / CELL).ceil();
            let at = |step: usize| from.lerp(to, step as f32 / steps);
            for step in 0..steps as usize {
                cover.mark(Rect::from_two_pos(at(step), at(step + 1)));
            }
        }
        cover
    }

    /// The columns that `rect` touches, and its cells in each.
    fn cells(&self, rect: Rect) -> (std::ops::Range<usize>, u64) {
        let [min, max] = [rect.min, rect.max]
            .map(|corner| (self.frame.clamp(corner) - self.frame.min) * self.cells_per_point);
        let [top, bottom] = [min.y, max.y].map(|row| (row as u32).min(63));
        (min.x as usize..max.x as usize + 1, u64::MAX << top & u64::MAX >> (63 - bottom))
    }

    pub fn mark(&mut self, rect: Rect) {
        let (columns, cells) = self.cells(rect);
        for column in self.columns[columns].iter_mut() {
            *column |= cells;
        }
    }

    /// Takes a free place just above or below the level at `y`, as far to the right as can be.
    pub fn take(&mut self, y: f32, size: Vec2) -> Option<Rect> {
        let room = self.frame.width() - size.x - 3.0;
        let stride = 12.0;
        let gap = 1.0 / self.cells_per_point.y + 1.0;
        let lefts =
            (0..=(room / stride) as usize).map(|step| self.frame.left() + room - step as f32 * stride);
        let mut places = lefts.flat_map(|left| {
            [y - size.y - gap, y + gap].map(|top| Rect::from_min_size(pos2(left, top), size))
        });
        let place = places.find(|place| {
            let (columns, cells) = self.cells(*place);
            self.frame.contains_rect(*place) && self.columns[columns].iter().all(|column| column & cells == 0)
        })?;
        self.mark(place.expand2(Vec2::new(6.0, 0.0)));
        Some(place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(100))]
        #[test]
        fn no_curve_crosses_a_label(heights in prop::collection::vec(prop_oneof![Just(40.0f32), 0.0..80.0f32], 2..40), y in 0.0..80.0f32) {
            let frame = Rect::from_min_max(Pos2::ZERO, pos2(600.0, 80.0));
            let point = |index: usize| pos2(600.0 * index as f32 / (heights.len() - 1) as f32, heights[index]);
            let legs = || (1..heights.len()).map(|index| [point(index - 1), point(index)]);
            if let Some(place) = Cover::of(frame, legs()).take(y, Vec2::new(70.0, 11.0)) {
                let mut samples = legs().flat_map(|[from, to]| (0..=200u8).map(move |step| from.lerp(to, f32::from(step) / 200.0)));
                prop_assert!(frame.contains_rect(place) && samples.all(|sample| !place.contains(sample)));
            }
        }
    }

    #[test]
    fn a_label_goes_left_of_a_curve_that_fills_the_right_end() {
        let frame = Rect::from_min_max(Pos2::ZERO, pos2(600.0, 80.0));
        let zigzag = (300..600).map(|x| [pos2(x as f32, 0.0), pos2(x as f32 + 1.0, 80.0)]);
        let place = Cover::of(frame, zigzag).take(40.0, Vec2::new(70.0, 11.0)).unwrap();
        assert!((285.0..300.0).contains(&place.right()), "{place}");
    }
}
