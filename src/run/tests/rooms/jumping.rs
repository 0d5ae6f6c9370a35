//! The same rooms, with a platformer that jumps at random.

use super::*;
use crate::mechanics::ActorSpec;
use crate::mechanics::platformer::actor::PlatformerSpec;

/// Plays the room's own walk, and presses and lets go at random. Returns the count of presses.
fn jump_about(run: &mut Simulation, scene: &Scene, hz: u32, dice: &mut Dice) -> usize {
    let mut cursor = crate::scene::InputCursor::default();
    let mut is_down = false;
    let mut presses = 0;
    for tick in 0..(scene.duration_sec * f64::from(hz)) as usize {
        is_down ^= dice.0.f64() < 6.0 / f64::from(hz);
        let mut intent = cursor.advance(&scene.input, &mut crate::record::Run::of_length(tick, hz));
        intent.jump.is_down = is_down;
        let intent = intent.over(run.intent());
        presses += usize::from(intent.jump.went_down);
        run.step_with(intent);
    }
    presses
}

pub(super) fn try_room(seed: u64, prints: bool) -> Result<(), Broken> {
    let dice = &mut Dice(fastrand::Rng::with_seed(seed));
    let (mut scene, hz) = (build::room(dice), [30, 45, 60, 60, 120, 240][dice.0.usize(0..6)]);
    scene.replace_actor(ActorSpec::Platformer(PlatformerSpec::default()));
    let assignments = format!(
        "WalkSpeed={} Platformer.JumpHeight={} TimeToApex=0.{} AirControl={} AirJumps={} BufferSec=0",
        dice.0.u32(200..900),
        dice.0.u32(20..150),
        dice.0.u32(1..6),
        dice.0.u32(0..3),
        dice.0.u32(0..2)
    );
    if prints {
        println!("// --hz {hz} --set {}\n{}", assignments.replace(' ', " --set "), scene.to_ron());
    }
    let judge = Judge::of(&scene);
    let mesh = mesh_of(&scene, seed);
    for own in [&scene, &mesh] {
        let plan = Plan::new(Arc::new(own.clone()), values(&assignments), Some(hz)).unwrap();
        let run = &mut Simulation::new(plan, Detail::Full);
        let presses = jump_about(run, own, hz, dice);
        push(run, DVec2::ZERO, 3 * hz);
        require(run.states("footing").last() == Some(&"grounded"), "what goes up comes down", || {
            format!("at {}", feet(run))
        })?;
        let answers = run.count("jump", None) + run.count("jump_refused", None);
        require(answers == presses, "each press is answered", || format!("{answers} answers to {presses}"))?;
        if !has_props(&scene) {
            run.step_with(Intent {
                walk: crate::physics::heading(dice.within(0.0, 360.0)).into(),
                ..Intent::default()
            });
            comes_to_rest(run, hz)?;
        }
        gets_away(run, hz).and_then(|()| stays_outside(run, &judge))?;
    }
    Ok(())
}
