//! One room with a carrier in it, who has an item in two rooms of three.

use super::promises::walks_back;
use super::*;

/// The strides in which the body retraces its steps.
const SHORT_STRIDE_CM: f64 = 5.0;
/// More than any tick's travel in these rooms, so that each is retraced in one stride.
const WHOLE_STRIDE_CM: f64 = 24.0;

/// A random room, with the values and the tick rate that it is played at.
pub(super) struct Room {
    pub seed: u64,
    pub boxes: Scene,
    pub mesh: Scene,
    pub values: String,
    pub hz: u32,
}

impl Room {
    pub fn new(seed: u64) -> Self {
        let dice = &mut Dice(fastrand::Rng::with_seed(seed));
        let boxes = build::room(dice);
        let hz = [30, 30, 45, 45, 60, 60, 120, 240][dice.0.usize(0..8)];
        let values = format!("WalkSpeed={} BounceSpin={}", dice.0.u32(200..700), dice.0.u32(0..40));
        Self { seed, mesh: mesh_of(&boxes, seed), boxes, values, hz }
    }

    /// Plays on from the end of the room's own walk. `Err` is the first promise that the run has broken.
    fn play_on(&self, run: &mut Simulation, stride_cm: f64) -> Result<(), Broken> {
        if !has_props(&self.boxes) {
            let is_empty_handed = run.metric("item_health").is_none();
            comes_to_rest(run, self.hz)?;
            if is_empty_handed {
                walks_back(run, self.hz, stride_cm)?;
            }
        }
        gets_away(run, self.hz)
    }

    /// Holds a finished run of the boxes or of the mesh to every promise.
    fn try_run(&self, mut run: Simulation, scene: &Scene, judge: &Judge) -> Result<Option<Limit>, Broken> {
        let kept = self.play_on(&mut run, SHORT_STRIDE_CM);
        stays_outside(&run, judge)?;
        match kept {
            // A body that has dropped into a hole under its trail must still get back by the strides that it came in.
            Err((promises::KEEPS_TO_TRAIL, _)) => {
                let mut again = play(scene, &self.values, self.hz);
                self.play_on(&mut again, WHOLE_STRIDE_CM)?;
                stays_outside(&again, judge)?;
                Ok(Some(Limit::HoleWithinStride))
            }
            kept => kept.map(|()| None),
        }
    }
}

pub(super) fn try_room(seed: u64, prints: bool) -> Outcome {
    let room = Room::new(seed);
    if prints {
        println!(
            "// --hz {} --set {}\n{}",
            room.hz,
            room.values.replace(' ', " --set "),
            room.boxes.to_ron()
        );
    }
    let judge = Judge::of(&room.boxes);
    let forms = [("boxes", &room.boxes), ("mesh", &room.mesh)];
    let runs = forms.map(|(_, scene)| play(scene, &room.values, room.hz));
    let likeness = likeness::mesh_gives_what_boxes_give(&room, &runs);
    let mut limits = Vec::new();
    for (run, (form, scene)) in runs.into_iter().zip(forms) {
        let met = room.try_run(run, scene, &judge);
        limits.extend(met.map_err(|(promise, how)| (promise, format!("{form}: {how}")))?);
    }
    limits.dedup();
    limits.extend(likeness?);
    Ok(limits)
}
