//! Keeping the item out of walls while it turns, wobbles or is first picked up.

use super::grip::{Grip, ITEM_CEILING_Z, Rules};
use crate::physics::{
    BODY_RADIUS_CM, GRAZE_CM, HEIGHT_TOLERANCE_CM, Layers, PartId, Probe, SKIN_CM, Walker, World,
};
use glam::{DVec2, DVec3};

/// The share of a turn that the item has room for, and what stops the rest.
pub(super) fn room_to_turn(
    world: &World,
    layers: Layers,
    grip: Grip,
    feet: DVec3,
    (body_deg, spin_deg): (f64, f64),
) -> (f64, Option<PartId>) {
    let [depth_cm, width_cm, _] = grip.spec.size;
    let corner_cm = DVec2::new(depth_cm, width_cm).length() / 2.0;
    let arc_cm = (body_deg.abs() * (grip.spec.reach + corner_cm) + spin_deg.abs() * corner_cm).to_radians();
    if arc_cm == 0.0
        || world.is_clear(&grip.solid(feet).grown(arc_cm + SKIN_CM, -HEIGHT_TOLERANCE_CM), layers)
    {
        return (1.0, None);
    }
    let overlaps = |share: f64| {
        let solid = grip.turned(body_deg * share, spin_deg * share).solid(feet);
        let mut found = world.separations(&solid.grown(SKIN_CM / 2.0, 0.0), -GRAZE_CM / 2.0, layers);
        // A wall has its skin to give. A ceiling has none, and a later move must find the item outside it.
        found.retain(|own| own.gap_cm <= -HEIGHT_TOLERANCE_CM || own.normal.z < ITEM_CEILING_Z);
        found
    };
    // It may always turn its way out of something that it is already in.
    let before = overlaps(0.0);
    let entered = |share: f64| {
        let was_cm = |part| before.iter().find(|old| old.part == part).map_or(0.0, |old| old.gap_cm);
        overlaps(share).into_iter().find(|now| now.gap_cm < was_cm(now.part) - 1e-9).map(|now| now.part)
    };
    // In steps shorter than the item is thick, so that it cannot jump a thin wall.
    let steps = (arc_cm / depth_cm.min(width_cm).min(4.0)).ceil().min(256.0);
    let mut shares = (1..=steps as usize).map(|step| step as f64 / steps);
    let Some((mut blocked, part)) = shares.find_map(|share| Some((share, entered(share)?))) else {
        return (1.0, None);
    };
    let mut free = blocked - 1.0 / steps;
    for _ in 0..6 {
        let middle = free.midpoint(blocked);
        *(if entered(middle).is_some() { &mut blocked } else { &mut free }) = middle;
    }
    (free, Some(part))
}

/// The item as it is drawn, and how much of the wobble there was room for.
pub(super) fn wobbled(world: &World, grip: Grip, feet: DVec3, wobble_deg: f64) -> (Probe, f64) {
    let steady = grip.solid(feet);
    if wobble_deg == 0.0 {
        return (steady, 0.0);
    }
    let fit = |angle_deg: f64| give_way(world, &steady, grip.turned(0.0, angle_deg).solid(feet));
    if let Some(drawn) = fit(wobble_deg) {
        return (drawn, wobble_deg);
    }
    let (mut best, mut too_much_deg) = ((steady, 0.0), wobble_deg);
    for _ in 0..6 {
        let angle_deg = too_much_deg.midpoint(best.1);
        match fit(angle_deg) {
            Some(drawn) => best = (drawn, angle_deg),
            None => too_much_deg = angle_deg,
        }
    }
    best
}

/// Moves the swung item along contact normals until it is no deeper in anything than the steady one.
fn give_way(world: &World, steady: &Probe, mut swung: Probe) -> Option<Probe> {
    for _ in 0..4 {
        let overlaps = world.separations(&swung, -HEIGHT_TOLERANCE_CM, Layers::Fixed);
        let push = overlaps.iter().find_map(|overlap| {
            // The steady item's normal: the swung one's may point out of a thin wall's far side.
            let contact = world.separation(overlap.part, steady)?;
            let is_deeper = overlap.gap_cm < contact.gap_cm.min(0.0) - HEIGHT_TOLERANCE_CM;
            is_deeper.then(|| {
                (contact.normal, contact.gap_cm.min(0.0) - world.gap_cm(overlap.part, &swung, contact.normal))
            })
        });
        let Some((normal, depth_cm)) = push else {
            return Some(swung);
        };
        let flat = Some(normal.with_z(0.0)).filter(|flat| flat.length() > 0.3)?;
        swung = swung.moved(flat * depth_cm / flat.length_squared());
    }
    None
}

/// Frees an item that starts inside something: by lifting if that will do, or by moving the carrier.
pub(super) fn free_at_start(world: &World, rules: &Rules, grip: &mut Grip, walker: &mut Walker) {
    for _ in 0..8 {
        let solid = grip.solid(walker.feet);
        let Some(&overlap) = world.separations(&solid, -HEIGHT_TOLERANCE_CM, Layers::Fixed).first() else {
            return;
        };
        let rise_cm = world.rest_on(overlap.part, &solid).map(|rest| rest.height_cm - solid.bottom());
        if let Some(rise_cm) = rise_cm.filter(|rise_cm| rules.carry.can_lift(grip.lift_cm + rise_cm)) {
            grip.lift_cm += rise_cm;
            continue;
        }
        // Out on the body's side, even if the far side of a thin wall is nearer.
        let body = Probe::cylinder(walker.feet.with_z(solid.bottom()), BODY_RADIUS_CM, solid.half.z * 2.0);
        let sides = [Some(overlap), world.separation(overlap.part, &body)].into_iter().flatten();
        let mut normals = sides.map(|side| side.normal).filter(|normal| normal.z.abs() < 0.9);
        let Some(normal) =
            normals.find(|normal| world.gap_cm(overlap.part, &body, *normal) > -BODY_RADIUS_CM)
        else {
            return;
        };
        let flat = normal.truncate();
        let depth_cm = SKIN_CM - world.gap_cm(overlap.part, &solid, normal);
        walker.slide(world, &rules.gait, flat * depth_cm / flat.length_squared(), &mut ());
    }
}

/// The shortest way for a falling carrier to slide the item off what it has caught on.
pub(super) fn way_off(world: &World, grip: Grip, walker: &Walker) -> Option<DVec2> {
    let sunk = grip.solid(walker.feet).moved(DVec3::NEG_Z);
    let longest_cm = grip.spec.reach + libm::hypot(grip.spec.size[0], grip.spec.size[1]);
    let ways = [180.0, 135.0, 225.0, 90.0, 270.0, 45.0, 315.0, 0.0]
        .map(|deg| crate::physics::heading(grip.body_yaw_deg + deg));
    (1..=16).find_map(|step| {
        ways.into_iter().find(|way| {
            let delta = (*way * longest_cm * f64::from(step) / 16.0).extend(0.0);
            world.separations(&sunk.moved(delta), -HEIGHT_TOLERANCE_CM, Layers::Fixed).is_empty()
                && world.sweep(&walker.body(), delta, Layers::Fixed).first().is_none()
        })
    })
}
