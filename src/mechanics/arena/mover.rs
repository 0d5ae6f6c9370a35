//! The one walk-and-jump mover, among axis-aligned boxes. X is across the screen and Z is up.

use super::ArenaTuning;

const TERMINAL_FALL_CM_S: f64 = 4000.0;
const SLACK_CM: f64 = 1e-6;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rect {
    pub centre: [f64; 2],
    pub half: [f64; 2],
}

impl Rect {
    pub fn standing([x, z]: [f64; 2], [width, height]: [f64; 2]) -> Self {
        Self { centre: [x, z + height / 2.0], half: [width / 2.0, height / 2.0] }
    }

    pub fn feet(&self) -> [f64; 2] {
        [self.centre[0], self.centre[1] - self.half[1]]
    }

    /// Negative where they overlap along this axis.
    fn gap(&self, other: &Self, axis: usize) -> f64 {
        (self.centre[axis] - other.centre[axis]).abs() - self.half[axis] - other.half[axis]
    }

    pub fn touches(&self, other: &Self) -> bool {
        let [x, z] = [0, 1].map(|axis| self.gap(other, axis));
        x.max(z) <= SLACK_CM && x.min(z) < -SLACK_CM
    }

    /// The box around both.
    pub fn spanning(&self, other: &Self) -> Self {
        let half =
            [0, 1].map(|n| (self.centre[n] - other.centre[n]).abs() / 2.0 + self.half[n].max(other.half[n]));
        Self { centre: [0, 1].map(|n| self.centre[n].midpoint(other.centre[n])), half }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Mover {
    pub rect: Rect,
    pub is_grounded: bool,
    rise_cm_s: f64,
}

impl Mover {
    pub fn new(rect: Rect) -> Self {
        Self { rect, ..Self::default() }
    }

    /// Moves along one axis up to the first solid. Returns whether it met one. A solid that it is
    /// already in does not hold it.
    pub fn slide(&mut self, axis: usize, wanted_cm: f64, solids: &[Rect]) -> bool {
        let rect = self.rect;
        let is_ahead = |solid: &&Rect| {
            rect.gap(solid, 1 - axis) < -SLACK_CM
                && (solid.centre[axis] - rect.centre[axis]) * wanted_cm > 0.0
        };
        let gaps =
            solids.iter().filter(is_ahead).map(|solid| rect.gap(solid, axis)).filter(|gap| *gap > -SLACK_CM);
        let room_cm = gaps.fold(f64::INFINITY, f64::min).max(0.0);
        self.rect.centre[axis] += wanted_cm.abs().min(room_cm).copysign(wanted_cm);
        room_cm <= wanted_cm.abs()
    }

    /// Grows about its feet, and out of any wall that that puts it in.
    pub fn resize(&mut self, size: [f64; 2], solids: &[Rect]) {
        let (before, grown) = (self.rect, Rect::standing(self.rect.feet(), size));
        self.rect = grown;
        for solid in
            solids.iter().filter(|solid| before.gap(solid, 0) > -SLACK_CM && grown.gap(solid, 1) < -SLACK_CM)
        {
            self.rect.centre[0] +=
                self.rect.gap(solid, 0).min(0.0) * (solid.centre[0] - before.centre[0]).signum();
        }
    }

    /// One tick. Returns whether it met a wall. The arc of a jump is exact at any tick rate.
    pub fn advance(
        &mut self,
        speed_cm_s: f64,
        jumps: bool,
        solids: &[Rect],
        tuning: &ArenaTuning,
        dt_sec: f64,
    ) -> bool {
        if jumps && self.is_grounded {
            self.rise_cm_s = (2.0 * tuning.gravity_cm_s2 * tuning.jump_height_cm).sqrt();
        }
        let met_wall = self.slide(0, speed_cm_s * dt_sec, solids);
        let next_cm_s = (self.rise_cm_s - tuning.gravity_cm_s2 * dt_sec).max(-TERMINAL_FALL_CM_S);
        let rise_cm = self.rise_cm_s.midpoint(next_cm_s) * dt_sec;
        let is_stopped = self.slide(1, rise_cm, solids);
        (self.is_grounded, self.rise_cm_s) =
            (is_stopped && rise_cm < 0.0, if is_stopped { 0.0 } else { next_cm_s });
        met_wall
    }
}
