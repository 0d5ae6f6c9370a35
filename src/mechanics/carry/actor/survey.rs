//! What lies in the item's way, and how high it must go to clear that.

use super::grip::Rules;
use crate::physics::{
    HEIGHT_TOLERANCE_CM, Hit, Layers, ONE_FACE_DOT, PartId, Probe, SKIN_CM, Sole, Support, World, slope_of,
};
use glam::{DVec2, DVec3};

/// However slow the lift, it looks no further ahead than this.
const MAX_LEAD_SEC: f64 = 0.4;
/// The most layers of a stack that are climbed.
const MAX_LAYERS: usize = 200;
/// After this many layers, a stack that is too high already is measured no further.
const MEASURED_LAYERS: usize = 12;
/// The most steep faces, one over another, that are climbed.
const MAX_STEEP_FACES: usize = 4;
/// The most obstacles that are met along one path.
const MAX_OBSTACLES: usize = 10;

/// Something that obstructs the unlifted item.
#[derive(Clone, Copy, Debug)]
pub(super) struct Obstacle {
    pub part: PartId,
    /// The unlifted item, where it meets the obstacle.
    pub at: Probe,
    pub rise_cm: f64,
    /// How much higher the item must go for each centimetre that it reaches further over it.
    pub slope: f64,
}

/// The item's box as it is held, and as it would be with no lift.
#[derive(Clone, Copy)]
pub(super) struct Held {
    pub solid: Probe,
    pub unlifted: Probe,
}

/// What the lift has found in the item's way.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Survey {
    pub highest_liftable: Option<Obstacle>,
    pub first_too_high: Option<Obstacle>,
    pub too_high_is_next: bool,
    pub is_on_slope: bool,
}

/// How early the lift must start to reach its limit in time.
pub(super) fn lead_sec(rules: &Rules, dt_sec: f64) -> f64 {
    (rules.carry.max_rise_cm / rules.carry.lift_speed_cm_s).min(MAX_LEAD_SEC) + dt_sec
}

/// How far a box can go up or down, of `wanted_cm`. What it is already deep in does not stop it.
pub(super) fn vertical_room_cm(world: &World, solid: &Probe, wanted_cm: f64) -> (f64, Option<PartId>) {
    let mut hits = world.sweep(solid, DVec3::Z * wanted_cm, Layers::Fixed);
    let nearest = hits.find(|hit| hit.touch_cm * hit.normal.z.abs() > -0.5 && hit.touch_cm < wanted_cm.abs());
    nearest.map_or((wanted_cm.abs(), None), |hit| (hit.touch_cm.max(0.0), Some(hit.part)))
}

/// How high the item must go to get over a steep face, on which nothing rests.
fn summit_cm(world: &World, rules: &Rules, unlifted: Probe, face: Support) -> f64 {
    let (limit_cm, flat) =
        (unlifted.bottom() + rules.carry.max_rise_cm + HEIGHT_TOLERANCE_CM, face.normal.truncate());
    let (into, too_high_cm) = (-flat.normalize(), world.top_of(face.part).max(limit_cm + 1.0));
    // Most go on past the lift's limit, which their own piece shows.
    let run_cm = (limit_cm - face.height_cm) * face.normal.z / flat.length();
    let beyond = || world.rest_on(face.part, &unlifted.moved(into.extend(0.0) * run_cm));
    if run_cm <= 0.0 || beyond().is_some_and(|beyond| beyond.normal.dot(face.normal) > ONE_FACE_DOT) {
        return too_high_cm;
    }
    let mut sole = Sole { probe: unlifted.spanning(limit_cm, limit_cm + 1.0), way: into };
    if !world.separations(&sole.probe, -HEIGHT_TOLERANCE_CM, Layers::Fixed).is_empty() {
        let on_face = unlifted.moved(DVec3::Z * (face.height_cm - unlifted.bottom()));
        let highest_cm = raised_toward(world, on_face, limit_cm).bottom();
        sole.probe = unlifted.spanning(highest_cm, highest_cm + 1.0);
    }
    let mut rest = face;
    for _ in 0..Sole::MAX_RESTS {
        if !sole.advance(world, &rules.gait, rest.stride_toward(sole.probe.bottom())) {
            break;
        }
        match sole.rest(world, rest.height_cm - HEIGHT_TOLERANCE_CM) {
            Some(next) if !rules.gait.is_walkable(next.normal) => rest = next,
            crest => return crest.unwrap_or(rest).height_cm,
        }
    }
    too_high_cm
}

/// What the item rests on at its lowest free place at or above `from_cm`, if it is obstructed there.
fn rest_above(world: &World, rules: &Rules, unlifted: Probe, from_cm: f64) -> Option<Support> {
    let mut found = None;
    let mut rise_cm = from_cm;
    // Each round climbs one layer of a stack, such as a tiled wall.
    for round in 0..MAX_LAYERS {
        if round >= MEASURED_LAYERS && !rules.carry.can_lift(rise_cm) {
            break;
        }
        // Only the last rest is a true one: the faces under it are met by edges that lie within the solid.
        // The top that is true may be only a hair above one of them, so later rounds look a little lower.
        let sunk_cm = if found.is_some() { 0.9 * HEIGHT_TOLERANCE_CM } else { 0.0 };
        let rest = world.highest_rest_within(&unlifted, &unlifted.moved(DVec3::Z * (rise_cm - sunk_cm)));
        let Some(rest) = rest.filter(|rest| rest.height_cm - unlifted.bottom() > rise_cm) else { break };
        rise_cm = rest.height_cm - unlifted.bottom();
        found = Some(rest);
    }
    found
}

/// The lowest place at or above `from_cm` where the item can be borne, if it is obstructed there.
pub(super) fn obstacle_at(
    world: &World,
    rules: &Rules,
    unlifted: Probe,
    mut from_cm: f64,
) -> Option<Obstacle> {
    let mut found = None;
    // Each round climbs one steep face, over which there may be something more.
    for _ in 0..MAX_STEEP_FACES {
        let Some(rest) = rest_above(world, rules, unlifted, from_cm) else { break };
        let is_walkable = rules.gait.is_walkable(rest.normal);
        let top_cm = if is_walkable { rest.height_cm } else { summit_cm(world, rules, unlifted, rest) };
        let slope = if is_walkable { slope_of(rest.normal) } else { 0.0 };
        from_cm = top_cm - unlifted.bottom();
        let can_lift = rules.carry.can_lift(from_cm);
        // Past the limit only the whole height matters, and a level's wall knows its own.
        if slope == 0.0 && !can_lift {
            from_cm = from_cm.max(world.top_of(rest.part) - unlifted.bottom());
        }
        found = Some(Obstacle { part: rest.part, at: unlifted, rise_cm: from_cm, slope });
        if is_walkable || !can_lift {
            break;
        }
    }
    found
}

/// The box, moved up or down toward this height of its bottom as far as there is room.
fn raised_toward(world: &World, solid: Probe, bottom_cm: f64) -> Probe {
    let wanted_cm = bottom_cm - solid.bottom();
    if wanted_cm.abs() < 1e-9 {
        return solid;
    }
    solid.moved(DVec3::Z * vertical_room_cm(world, &solid, wanted_cm).0.copysign(wanted_cm))
}

impl Survey {
    /// The lift that clears all that can be cleared.
    pub fn need_cm(&self) -> f64 {
        self.highest_liftable.map_or(0.0, |obstacle| obstacle.rise_cm)
    }

    /// Takes in an obstacle, and says whether the item can be lifted over it.
    pub fn note(&mut self, rules: &Rules, obstacle: Obstacle, is_next: bool) -> bool {
        let can_lift = rules.carry.can_lift(obstacle.rise_cm);
        if !can_lift {
            self.first_too_high.get_or_insert(obstacle);
            self.too_high_is_next |= is_next;
        } else if obstacle.rise_cm > self.need_cm() {
            self.highest_liftable = Some(obstacle);
        }
        can_lift
    }

    /// The feet rise with a slope, so only its next stretch, which is `ahead`, needs clearing.
    fn note_slope(&mut self, world: &World, rules: &Rules, held: Held, ahead: DVec3) {
        let most_cm = rules.carry.max_rise_cm;
        let lowest_cm = held.unlifted.bottom();
        let raised = raised_toward(world, held.solid, lowest_cm + most_cm);
        let wall = world.sweep(&raised, ahead, Layers::Fixed).first();
        let travel = wall.map_or(ahead, |hit| ahead.clamp_length_max(hit.free_cm));
        let rest =
            world
                .highest_support(&raised.moved(travel), raised.bottom() - lowest_cm, Layers::Fixed, |_| true);
        if let Some(rest) = rest.filter(|rest| rules.gait.is_walkable(rest.normal)) {
            let rise_cm = (rest.height_cm - lowest_cm).min(most_cm);
            let at = held.unlifted.moved(travel);
            self.note(rules, Obstacle { part: rest.part, at, rise_cm, slope: 0.0 }, true);
        }
        self.is_on_slope = true;
    }

    /// Follows the item's path, over what it can be lifted over and along what it cannot.
    pub fn march(&mut self, world: &World, rules: &Rules, held: Held, velocity_cm_s: DVec2, dt_sec: f64) {
        let next_cm = velocity_cm_s.length() * dt_sec * 2.0 + 2.0;
        let direction = velocity_cm_s.normalize_or_zero().extend(0.0);
        let mut path = direction * next_cm.max(velocity_cm_s.length() * lead_sec(rules, dt_sec));
        // The scout starts where the item really is, since from within a solid a mesh shows its far faces.
        let mut scout = held.solid;
        let mut has_met_slope = false;
        let mut has_met_wall = false;
        for _ in 0..MAX_OBSTACLES {
            let way = path.normalize_or_zero();
            scout = raised_toward(world, scout, held.unlifted.bottom() + self.need_cm());
            let mut hits = world.sweep_visible(&scout, path);
            let mut next = hits.next();
            let has_entered_slope = next.is_some_and(|hit| rules.gait.is_walkable(hit.normal));
            while next.is_some_and(|hit| rules.gait.is_walkable(hit.normal)) {
                if !std::mem::replace(&mut has_met_slope, true) {
                    self.note_slope(world, rules, held, way * next_cm);
                }
                next = hits.next();
            }
            let Some(hit) = next else { return };
            scout = scout.moved(way * hit.free_cm);
            path -= way * hit.free_cm;
            let at = held.unlifted.moved((scout.centre - held.unlifted.centre).with_z(0.0));
            let into = -hit.normal.with_z(0.0).normalize_or_zero();
            // Only the first wall's height is told. A later one need only be known for a wall.
            let is_wall = |hit: &Hit| !rules.carry.can_lift(world.heights_of(hit.part)[0] - at.bottom());
            let obstacle = match self.first_too_high.filter(|_| is_wall(&hit)) {
                Some(wall) => Some(Obstacle { slope: 0.0, ..wall }),
                None => obstacle_at(world, rules, at.moved(into * SKIN_CM * 1.5), self.need_cm()),
            };
            let Some(obstacle) = obstacle else { return };
            let is_next = at.centre.distance(held.unlifted.centre) <= next_cm;
            let can_lift = self.note(rules, obstacle, is_next);
            // It has passed into the slope to get here, and can see no further.
            if has_entered_slope {
                return;
            }
            if can_lift {
                if obstacle.slope > 0.0 && !std::mem::replace(&mut has_met_slope, true) {
                    self.note_slope(world, rules, held, way * next_cm);
                }
                continue;
            }
            // It slides along one wall, and a second makes a corner.
            if std::mem::replace(&mut has_met_wall, true) {
                return;
            }
            path -= into * path.dot(into).max(0.0);
        }
    }
}
