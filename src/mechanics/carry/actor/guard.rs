//! The item as the walker's load: the guard's sweep, then the backstop behind it.

use super::catalog::Layer;
use super::filters::{Filters, Placed};
use super::grip::{ITEM_CEILING_Z, Rules, Sweep};
use super::item::Item;
use super::reasons;
use super::survey::vertical_room_cm;
use crate::mechanics::carry::GuardMode;
use crate::mechanics::carry::heights::at_or_below;
use crate::physics::{
    Block, Few, HEIGHT_TOLERANCE_CM, Hit, Hits, Hold, Load, PartId, Probe, SKIN_CM, Stop, Walker, World,
};
use crate::record::{Recorder, Verdict, Why};
use glam::{DVec2, DVec3};

/// A face whose normal rises more than this is a level top.
const LEVEL_Z: f64 = 0.9999;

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
    /// How the lift changes for each centimetre along the last sweep.
    lift_rate: f64,
    /// Where the feet were at the start of the last sweep.
    feet: DVec3,
}

impl<'a> Guard<'a> {
    pub fn new(item: &'a mut Item, rules: &'a Rules, recorder: &'a mut Recorder) -> Self {
        Self { item, rules, recorder, pending: None, lift_rate: 0.0, feet: DVec3::ZERO }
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
        if !is_swept || hits.first().is_none() {
            let why = match is_swept {
                true => reasons::CLEAR.with([sweep.probe.bottom(), sweep.probe.top()]),
                false => reasons::NOT_SWEPT.with([top_cm, ceiling_cm]),
            };
            self.recorder.query(|| sweep.query(None, Verdict::Missed, why));
        }
        // A ceiling is a lack of headroom, which is the backstop's to tell, and no impact.
        let is_wall = |hit: &Hit| hit.normal.z > ITEM_CEILING_Z;
        let mut dropped_so_far = Few::<(Placed, Why)>::new();
        for placed in hits.filter(is_wall).map(|hit| Placed::new(world, sweep, hit)) {
            // A level's faces that meet at a corner are each hit there, and that one touch gets one verdict.
            let earlier = dropped_so_far.iter().find(|(other, _)| other.is_same_touch(world, &placed));
            let dropped = filters.dropped(&placed).or(earlier.map(|(_, why)| *why));
            dropped_so_far.extend(dropped.map(|why| (placed, why)));
            if dropped.is_none_or(|why| *why.rule == reasons::BELOW_STEP) {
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
            filters.record_gauges(&placed, &why, self.recorder);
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
                    Hit { part, normal, touch_cm: overlap.gap_cm, free_cm: 0.0, enter_cm: overlap.gap_cm };
                let placed = Placed::new(world, &still, hit);
                if normal.z.abs() < -ITEM_CEILING_Z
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

impl Guard<'_> {
    /// The real box's move and its hits, for this move of the feet. Where going up or down with them
    /// would stop it sooner, it stays as level as the lift allows.
    fn choose_path<'w>(&mut self, world: &'w World, solid: &Probe, delta: DVec3) -> (DVec3, Hits<'w>) {
        let (walls, lift_cm) = (self.rules.walls(), self.item.grip.lift_cm);
        let hits = world.sweep(solid, delta, walls);
        let lift_by_cm = (-delta.z).clamp(-lift_cm, (self.rules.carry.max_rise_cm - lift_cm).max(0.0));
        self.lift_rate = 0.0;
        let Some(first) = hits.first().filter(|hit| hit.normal.z * lift_by_cm > 1e-4 * lift_by_cm.abs())
        else {
            return (delta, hits);
        };
        let level = delta + DVec3::Z * lift_by_cm;
        let level_hits = world.sweep(solid, level, walls);
        if level_hits
            .first()
            .is_some_and(|hit| hit.free_cm / level.length() <= first.free_cm / delta.length())
        {
            return (delta, hits);
        }
        self.lift_rate = lift_by_cm / delta.length();
        (level, level_hits)
    }

    fn why_backstop(&self, world: &World, hit: &Hit, stop: Stop) -> Why {
        let (lift_cm, lift, body) = (self.item.grip.lift_cm, &self.item.lift, world.label_of(hit.part));
        match (stop, lift.overhead) {
            (Stop::Wait, _) => reasons::LIFT_LATE.with([lift_cm, lift.target_cm]).on(body),
            _ if hit.normal.z < ITEM_CEILING_Z => reasons::CEILING.with([]).on(body),
            (_, Some(ceiling)) => reasons::LIFT_STOPPED.with([lift_cm]).on(world.label_of(ceiling)).and(body),
            (_, None) => reasons::NO_CLEARANCE.with([lift_cm, self.rules.carry.max_rise_cm]).on(body),
        }
    }
}

impl Load for Guard<'_> {
    fn sweep(&mut self, world: &World, feet: DVec3, feet_delta: DVec3) -> Option<Block> {
        self.feet = feet;
        let solid = self.item.grip.solid(feet);
        let (delta, hits) = self.choose_path(world, &solid, feet_delta);
        let filters = self.filters(world, feet, delta);
        let guard = Sweep { layer: Layer::Guard, probe: self.rules.span(&solid, feet), delta };
        let mut let_by = Few::new();
        let wall = self.sweep_span(&filters, &guard, &mut let_by);

        let comes_first = |hit: &Hit| wall.is_none_or(|wall| hit.enter_cm < wall.hit.enter_cm - 1e-6);
        // A wall that stops the item also stops the real box, where that meets it sooner.
        let stops =
            |hit: &Hit| !let_by.contains(&hit.part) || wall.is_some_and(|wall| wall.part() == hit.part);
        // The lift leaves no skin over a top, so only a touch counts there.
        let is_skimmed = |hit: &Hit| hit.normal.z > LEVEL_Z && hit.touch_cm > delta.length();
        let backstop = hits.take_while(comes_first).find(|hit| stops(hit) && !is_skimmed(hit));
        let (hit, obstruction) = match (backstop, wall) {
            // A leaning wall meets the two boxes a hair apart, and that is still the guard's hit.
            (Some(hit), Some(wall))
                if wall.hit.free_cm - hit.free_cm < SKIN_CM && wall.hit.normal.dot(hit.normal) > 0.99 =>
            {
                (hit, Obstruction::Wall(guard, wall))
            }
            (Some(hit), _) => {
                let stop = if filters.lift_clears(&hit) { Stop::Wait } else { Stop::Rebound(0.0) };
                (hit, Obstruction::Backstop(Sweep { layer: Layer::Backstop, probe: solid, delta }, hit, stop))
            }
            (None, wall) => (wall?.hit, Obstruction::Wall(guard, wall?)),
        };
        let (Obstruction::Wall(sweep, _) | Obstruction::Backstop(sweep, ..)) = &obstruction;
        let lip = world.way_round_lip(&sweep.probe, &hit, delta.normalize(), self.rules.walls());
        self.pending = Some(obstruction);
        let free_cm = hit.free_cm * feet_delta.length() / delta.length();
        Some(Block {
            free_cm,
            normal: lip.map_or(hit.normal, |(normal, _)| normal),
            lip_cm: lip.map(|(_, cm)| cm),
        })
    }

    fn follow(&mut self, travel_cm: f64) {
        self.item.grip.lift_cm = (self.item.grip.lift_cm + self.lift_rate * travel_cm).max(0.0);
    }

    fn hold(&self) -> Hold {
        Hold { lift_cm: self.item.grip.lift_cm, target_cm: self.item.lift.target_cm }
    }

    fn put_back(&mut self, hold: Hold) {
        self.item.grip.lift_cm = hold.lift_cm;
        self.item.lift.target_cm = hold.target_cm;
    }

    fn on_block(&mut self, world: &World, velocity_cm_s: DVec2) -> Stop {
        self.item.now.blocked_by = self.pending.as_ref().and_then(|obstruction| match obstruction {
            Obstruction::Wall(_, placed) => Some(placed.part()),
            Obstruction::Backstop(_, hit, stop) => (*stop != Stop::Wait).then_some(hit.part),
        });
        match self.pending.take() {
            Some(Obstruction::Wall(sweep, placed)) => {
                let filters = self.filters(world, self.feet, sweep.delta);
                let share =
                    self.item.strike(world, self.rules, (&sweep, &placed), velocity_cm_s, self.recorder);
                self.recorder.gauge(|| filters.height_gauge(&placed, &reasons::ABOVE_CEILING));
                Stop::Rebound(share)
            }
            Some(Obstruction::Backstop(sweep, hit, stop)) => {
                let why = self.why_backstop(world, &hit, stop);
                self.recorder.event(why);
                self.recorder.query(|| {
                    sweep.query(Placed::new(world, &sweep, hit).recorded(world), Verdict::Blocked, why)
                });
                let filters = self.filters(world, self.feet, sweep.delta);
                if stop == Stop::Wait {
                    self.recorder.gauge(|| filters.lift_gauge(&reasons::LIFT_SO_FAR, filters.lift_target_cm));
                } else if *why.rule == reasons::NO_CLEARANCE {
                    self.recorder
                        .gauge(|| filters.lift_gauge(&reasons::LIFT_LEFT, self.rules.carry.max_rise_cm));
                }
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
        if let Some(part) = overhead.filter(|_| lift_cm < -1e-6) {
            self.log_once(part, reasons::NO_HEADROOM.with([rise_cm]).on(world.label_of(part)));
            return false;
        }
        self.item.grip.lift_cm = lift_cm.max(0.0);
        self.item.lift.target_cm = (lift.target_cm - rise_cm).max(0.0);
        true
    }

    fn sink(&mut self, world: &World, feet: DVec3, drop_cm: f64) -> f64 {
        let grip = &mut self.item.grip;
        let (room_cm, under) = vertical_room_cm(world, &grip.solid(feet), -drop_cm);
        let (held_cm, spare_cm) = (drop_cm - room_cm, (self.rules.carry.max_rise_cm - grip.lift_cm).max(0.0));
        grip.lift_cm += held_cm.min(spare_cm);
        if held_cm <= spare_cm {
            return drop_cm;
        }
        self.item.now.caught_on = under;
        room_cm + spare_cm
    }
}

#[cfg(test)]
mod tests {
    use super::super::grip::Grip;
    use super::*;
    use crate::mechanics::carry::CarryTuning;
    use crate::physics::Gait;
    use crate::record::Detail;

    #[test]
    fn a_step_that_is_taken_back_leaves_the_lift_as_it_was() {
        let mut world = World::new(1.0 / 60.0);
        let spec = ron::from_str("(size: (50, 40, 30), reach: 75, height: 25)").unwrap();
        let mut item = Item::new(world.add_agent("item"), Grip::new(spec, 0.0, 0.0).lifted(20.0));
        item.lift.target_cm = 30.0;
        let rules = Rules { carry: CarryTuning::default(), gait: Gait::new(45.0, 10.0, 45.0) };
        let mut recorder = Recorder::new(Default::default(), Default::default(), 60, Detail::Metrics);
        let mut guard = Guard::new(&mut item, &rules, &mut recorder);

        let before = guard.hold();
        assert!(guard.rise(&world, DVec3::ZERO, 18.0));
        assert_eq!((guard.hold().lift_cm, guard.hold().target_cm), (12.0, 12.0));
        guard.put_back(before);
        assert_eq!((item.grip.lift_cm, item.lift.target_cm), (20.0, 30.0));
    }
}
