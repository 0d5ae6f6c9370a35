//! The item as the walker's load: the guard's sweep, then the backstop behind it.

use super::catalog::Layer;
use super::filters::{Filters, Placed};
use super::grip::{Rules, Sweep};
use super::item::Item;
use super::lift::vertical_room_cm;
use super::reasons;
use crate::mechanics::carry::GuardMode;
use crate::mechanics::carry::heights::at_or_below;
use crate::physics::{Block, Few, HEIGHT_TOLERANCE_CM, Hit, Load, PartId, SKIN_CM, Stop, Walker, World};
use crate::record::{Recorder, Verdict, Why};
use glam::{DVec2, DVec3};

/// An item that has not slid off in this time is wedged, and is held up instead.
const MAX_CAUGHT_SEC: f64 = 0.6;

/// What the last sweep ended on.
enum Obstruction {
    Wall(Sweep, Placed),
    Backstop(Sweep, Hit, Stop),
}

pub(super) struct Guard<'a> {
    item: &'a mut Item,
    rules: &'a Rules,
    recorder: &'a mut Recorder,
    pending: Option<Obstruction>,
}

impl<'a> Guard<'a> {
    pub fn new(item: &'a mut Item, rules: &'a Rules, recorder: &'a mut Recorder) -> Self {
        Self { item, rules, recorder, pending: None }
    }

    fn filters<'w>(&self, world: &'w World, feet: DVec3, delta: DVec3) -> Filters<'w>
    where
        'a: 'w,
    {
        let (grip, lift_target_cm) = (self.item.grip, self.item.lift.target_cm);
        Filters { world, rules: self.rules, grip, feet, delta, lift_target_cm }
    }

    fn log_once(&mut self, part: PartId, why: Why) {
        if !self.item.now.logged.contains(&part) {
            self.item.now.logged.push(part);
            self.recorder.event(why);
        }
    }

    /// Returns the nearest accepted hit. `let_by` gains the parts that the backstop must leave alone.
    fn sweep_span(&mut self, filters: &Filters, sweep: &Sweep, let_by: &mut Few<PartId>) -> Option<Placed> {
        let (world, tuning) = (filters.world, &self.rules.carry);
        let (top_cm, ceiling_cm) =
            (filters.grip.solid(filters.feet).top(), self.rules.ceiling_cm(filters.feet));
        let is_swept = tuning.sweep_low_items || !at_or_below(top_cm, ceiling_cm);
        let hits = world.sweep(&sweep.probe, sweep.delta, self.rules.walls());
        if !is_swept || hits.is_empty() {
            let why = match is_swept {
                true => reasons::CLEAR.with([sweep.probe.bottom(), sweep.probe.top()]),
                false => reasons::NOT_SWEPT.with([top_cm, ceiling_cm]),
            };
            self.recorder.query(|| sweep.query(None, Verdict::Missed, why));
        }
        for placed in hits.into_iter().map(|hit| Placed::new(world, sweep, hit)) {
            let dropped = filters.dropped(&placed);
            if dropped.is_none_or(|why| std::ptr::eq(why.rule, &reasons::BELOW_STEP)) {
                let_by.push(placed.part());
            }
            let why = match dropped {
                _ if !is_swept => continue,
                None if tuning.guard == GuardMode::Swept => return Some(placed),
                None => {
                    self.item.sunk.push(placed);
                    reasons::MOVES_FIRST.with([]).on(world.label_of(placed.part()))
                }
                Some(why) => {
                    self.log_once(placed.part(), why);
                    why
                }
            };
            self.recorder.query(|| sweep.query(placed.recorded(world), Verdict::Filtered, why));
        }
        None
    }

    /// Pushes the carrier out of what a Corrective guard let the item into on the last tick.
    pub fn correct(&mut self, world: &World, walker: &mut Walker) {
        let span_at = |item: &Item, feet| self.rules.span(&item.grip.solid(feet), feet);
        let mut sunk = std::mem::take(&mut self.item.sunk);
        let still = Sweep { layer: Layer::Guard, probe: span_at(self.item, walker.feet), delta: DVec3::ZERO };
        let top_cm = self.item.grip.solid(walker.feet).top();
        if self.rules.carry.sweep_low_items || !at_or_below(top_cm, self.rules.ceiling_cm(walker.feet)) {
            // Turning is not guarded, so it can have put the item into walls that no sweep met.
            let filters = self.filters(world, walker.feet, DVec3::ZERO);
            for overlap in world.separations(&still.probe, -HEIGHT_TOLERANCE_CM, self.rules.walls()) {
                let (part, normal) = (overlap.part, overlap.normal);
                let hit =
                    Hit { part, normal, touch_cm: overlap.gap_cm, free_cm: 0.0, witness: still.probe.centre };
                let placed = Placed::new(world, &still, hit);
                if normal.z.abs() < 0.7
                    && !sunk.iter().any(|old| old.part() == part)
                    && filters.dropped(&placed).is_none()
                {
                    sunk.push(placed);
                }
            }
        }
        for placed in sunk {
            let (span, flat) = (span_at(self.item, walker.feet), placed.hit.normal.truncate());
            let depth_cm = -world.gap_cm(placed.part(), &span, placed.hit.normal);
            let Some(normal) = flat.try_normalize().filter(|_| depth_cm > 1e-6) else {
                continue;
            };
            let push = normal * depth_cm / flat.length().max(0.3);
            let (sweep, velocity) =
                (Sweep { probe: span, delta: push.extend(0.0), ..still }, walker.velocity_cm_s);
            walker.slide(world, &self.rules.gait, push, &mut ());
            let share = self.item.strike(world, self.rules, (&sweep, &placed), velocity, self.recorder);
            walker.rebound(normal, share);
        }
    }
}

impl Load for Guard<'_> {
    fn sweep(&mut self, world: &World, feet: DVec3, delta: DVec2) -> Option<Block> {
        let (solid, delta) = (self.item.grip.solid(feet), delta.extend(0.0));
        let filters = self.filters(world, feet, delta);
        let guard = Sweep { layer: Layer::Guard, probe: self.rules.span(&solid, feet), delta };
        let mut let_by = Few::new();
        let wall = self.sweep_span(&filters, &guard, &mut let_by);

        let hits = world.sweep(&solid, delta, self.rules.walls());
        let comes_first = |hit: &Hit| wall.is_none_or(|wall| hit.free_cm < wall.hit.free_cm - 1e-6);
        // A wall that stops the item also stops the real box, where that meets it sooner.
        let stops =
            |hit: &Hit| !let_by.contains(&hit.part) || wall.is_some_and(|wall| wall.part() == hit.part);
        let backstop = hits.into_iter().filter(comes_first).find(stops);
        let (hit, obstruction) = match (backstop, wall) {
            // A leaning wall meets the two boxes a hair apart, and that is still the guard's hit.
            (Some(hit), Some(wall)) if wall.hit.free_cm - hit.free_cm < SKIN_CM => {
                (Hit { free_cm: hit.free_cm, ..wall.hit }, Obstruction::Wall(guard, wall))
            }
            (Some(hit), _) => {
                let stop = if filters.lift_clears(&hit) { Stop::Wait } else { Stop::Rebound(0.0) };
                (hit, Obstruction::Backstop(Sweep { layer: Layer::Backstop, probe: solid, delta }, hit, stop))
            }
            (None, wall) => (wall?.hit, Obstruction::Wall(guard, wall?)),
        };
        let yields_to_rise = matches!(obstruction, Obstruction::Backstop(..));
        self.pending = Some(obstruction);
        Some(Block { free_cm: hit.free_cm, normal: hit.normal, yields_to_rise })
    }

    fn on_block(&mut self, world: &World, velocity_cm_s: DVec2) -> Stop {
        match self.pending.take() {
            Some(Obstruction::Wall(sweep, placed)) => Stop::Rebound(self.item.strike(
                world,
                self.rules,
                (&sweep, &placed),
                velocity_cm_s,
                self.recorder,
            )),
            Some(Obstruction::Backstop(sweep, hit, stop)) => {
                let lift_cm = self.item.grip.lift_cm;
                let why = match stop {
                    Stop::Wait => reasons::LIFT_LATE.with([lift_cm, self.item.lift.target_cm]),
                    Stop::Rebound(_) => reasons::NO_CLEARANCE.with([lift_cm, self.rules.carry.max_rise_cm]),
                };
                let why = why.on(world.label_of(hit.part));
                self.recorder.event(why);
                self.recorder.query(|| {
                    sweep.query(Placed::new(world, &sweep, hit).recorded(world), Verdict::Accepted, why)
                });
                stop
            }
            None => Stop::Rebound(0.0),
        }
    }

    fn rise(&mut self, world: &World, feet: DVec3, rise_cm: f64) -> bool {
        let (grip, lift) = (self.item.grip, self.item.lift);
        // A lifted item stays where it is as the feet catch up, unless it has further to go.
        let spare_cm = grip.lift_cm - (lift.target_cm - rise_cm).max(0.0);
        let wanted_cm = rise_cm - if lift.has_more_to_climb() { 0.0 } else { spare_cm.clamp(0.0, rise_cm) };
        let (room_cm, overhead) = vertical_room_cm(world, &grip.solid(feet), wanted_cm);
        let lift_cm = grip.lift_cm - (rise_cm - room_cm);
        if let Some(part) = overhead.filter(|_| lift_cm < -HEIGHT_TOLERANCE_CM) {
            self.log_once(part, reasons::NO_HEADROOM.with([rise_cm]).on(world.label_of(part)));
            return false;
        }
        self.item.grip.lift_cm = lift_cm.max(0.0);
        self.item.lift.target_cm = (lift.target_cm - rise_cm).max(0.0);
        true
    }

    fn sink(&mut self, world: &World, feet: DVec3, drop_cm: f64) -> f64 {
        let grip = &mut self.item.grip;
        let (room_cm, _) = vertical_room_cm(world, &grip.solid(feet), -drop_cm);
        let spare_cm = (self.rules.carry.max_rise_cm - grip.lift_cm).max(0.0);
        let held_cm = drop_cm - room_cm;
        self.item.now.is_caught = held_cm > spare_cm + HEIGHT_TOLERANCE_CM;
        if self.item.now.is_caught && self.item.caught_sec < MAX_CAUGHT_SEC {
            grip.lift_cm += spare_cm;
            return room_cm + spare_cm;
        }
        grip.lift_cm += held_cm;
        drop_cm
    }
}
