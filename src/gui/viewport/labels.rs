//! Finding each label a place near its subject, clear of every other.

use super::pen::Pen;
use crate::gui::theme;
use eframe::egui::{Align2, Color32, Pos2, Rect, Shape, Vec2, vec2};

/// The room that is left between two labels.
const GAP: f32 = 3.0;

/// The part of the screen that labels share.
pub(super) struct Room {
    bounds: Rect,
    taken: Vec<Rect>,
    /// What a label covers only if it has no better place.
    subjects: Vec<Rect>,
    /// The lines from labels to what they speak of, which are drawn under all text.
    pub leaders: Vec<Shape>,
}

impl Room {
    pub fn new(bounds: Rect, taken: Vec<Rect>) -> Self {
        Self { bounds, taken, subjects: Vec::new(), leaders: Vec::new() }
    }

    pub fn keep_in_sight(&mut self, subject: Rect) {
        self.subjects.push(subject);
    }

    /// Has the labels that follow cover no subject at all.
    pub fn spare_subjects(&mut self) {
        self.taken.append(&mut self.subjects);
    }

    /// Joins the label at `place` to its anchor.
    pub fn add_leader(&mut self, anchor: Pos2, place: Rect, colour: Color32) {
        self.leaders.push(Shape::line_segment([anchor, place.clamp(anchor)], (1.0, colour)));
    }

    /// Takes the best of these places that is free, if one is. Each has a cost, in points.
    pub fn take_best(&mut self, places: impl IntoIterator<Item = (Rect, f32)>) -> Option<Rect> {
        let is_free = |rect: &Rect| {
            self.bounds.contains_rect(*rect)
                && self.taken.iter().all(|other| !other.expand(GAP).intersects(*rect))
        };
        let covered = |rect: &Rect| -> f32 {
            self.subjects
                .iter()
                .map(|subject| subject.intersect(*rect))
                .filter(Rect::is_positive)
                .map(|common| 40.0 + common.area() / 15.0)
                .sum()
        };
        let free = places
            .into_iter()
            .filter(|(rect, _)| is_free(rect))
            .map(|(rect, cost)| (rect, cost + covered(&rect)));
        let (best, _) = free.min_by(|a, b| a.1.total_cmp(&b.1))?;
        self.taken.push(best);
        Some(best)
    }

    /// Puts small text at the best of some places, each an anchor and a cost.
    pub fn tag(
        &mut self,
        pen: &Pen,
        text: String,
        colour: Color32,
        places: impl IntoIterator<Item = (Align2, Pos2, f32)>,
    ) -> Option<Rect> {
        let galley = pen.painter.layout_no_wrap(text, theme::SMALL, colour);
        let size = galley.size() + vec2(6.0, 1.0);
        let rect =
            self.take_best(places.into_iter().map(|(side, at, cost)| (side.anchor_size(at, size), cost)))?;
        pen.painter.rect_filled(rect, 3.0, pen.palette.panel);
        pen.painter.galley(rect.min + vec2(3.0, 0.5), galley, colour);
        Some(rect)
    }

    /// Takes a place of this size as near to `anchor` as can be.
    pub fn take_near(&mut self, anchor: Pos2, size: Vec2) -> Option<Rect> {
        let inner = self.bounds.shrink2(size / 2.0 + Vec2::splat(0.5));
        let mut places = Vec::new();
        for reach in [18.0, 40.0, 70.0, 110.0, 160.0, 220.0, 300.0] {
            let sides = [
                Align2::LEFT_BOTTOM,
                Align2::LEFT_TOP,
                Align2::LEFT_CENTER,
                Align2::CENTER_BOTTOM,
                Align2::CENTER_TOP,
                Align2::RIGHT_BOTTOM,
                Align2::RIGHT_TOP,
                Align2::RIGHT_CENTER,
            ];
            for (rank, side) in sides.into_iter().enumerate() {
                let away = vec2(0.5 - side.x().to_factor(), 0.5 - side.y().to_factor()).normalized();
                let centre =
                    side.anchor_size(anchor + away * reach, size).center().max(inner.min).min(inner.max);
                places.push((Rect::from_center_size(centre, size), reach + 2.0 * rank as f32));
            }
        }
        self.take_best(places.into_iter().filter(|(rect, _)| !rect.expand(8.0).contains(anchor)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use eframe::egui::pos2;
    use proptest::prelude::*;

    proptest! {
            #![proptest_config(crate::testing::seeded(200))]
            #[test]
            fn labels_stay_inside_and_apart_however_their_subjects_crowd(
                labels in prop::collection::vec((prop_oneof![Just((300.0f32, 200.0f32)), (-50.0..650.0f32, -50.0..450.0f32)], 30.0..700.0f32, 14.0..60.0f32), 1..14),
            ) {
    let bounds = Rect::from_min_max(Pos2::ZERO, pos2(600.0, 400.0));
    let hud = Rect::from_min_max(Pos2::ZERO, pos2(600.0, 30.0));
    let mut room = Room::new(bounds, vec![hud]);
    let mut placed = vec![hud];
                for ((x, y), width, height) in labels {
                    let rect = room.take_near(pos2(x, y), vec2(width, height));
                    prop_assert!(rect.is_some() || placed.len() > 1 || width > 598.0, "the first that fits has a place");
                    if let Some(rect) = rect {
                        prop_assert!(bounds.contains_rect(rect) && placed.iter().all(|other| !other.intersects(rect)));
                        placed.push(rect);
                    }
                }
            }
        }
}
