//! The runner of the built-in mechanics.

use super::simulation::BuiltWorld;
use super::{
    EndedHand, Hand, HandControls, Pace, Plan, Played, RunError, Runner, Scene, Simulation, Take, Takeover,
};
use crate::cvar::Values;
use crate::job::{Job, Progress};
use crate::record::{Detail, MAX_TICKS, Run};
use crate::scene::{Intent, MAX_DURATION_SEC};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

/// Plays the built-in mechanics, in this process.
#[derive(Default)]
pub(crate) struct Simulator {
    /// The first plan and its world, which is copied for each later plan with the same bodies and rate.
    first: OnceLock<(Plan, BuiltWorld)>,
}

/// Plays as much of a plan as a run can hold, and counts each tick as a step.
fn play_in_full(plan: Plan, progress: &Progress) -> Played {
    let mut simulation = Simulation::new(plan, Detail::Full);
    simulation.play_while(|| {
        progress.add_step();
        !progress.is_cancelled()
    });
    Played::Simulated(simulation.into())
}

impl Runner for Simulator {
    fn run(&self, plan: &Plan, detail: Detail, progress: &Progress) -> Result<Run, RunError> {
        let (first, world) = self.first.get_or_init(|| (plan.clone(), BuiltWorld::build(plan)));
        let is_same_world = first.hz == plan.hz && first.scene.bodies == plan.scene.bodies;
        let world = if is_same_world { world.clone() } else { BuiltWorld::build(plan) };
        let mut simulation = Simulation::on(world, plan.clone(), detail);
        simulation.play_while(|| !progress.is_cancelled());
        match simulation.is_finished() {
            true => Ok(simulation.into_run()),
            false if progress.is_cancelled() => Err(RunError::Cancelled),
            false => Err(RunError::Failed(simulation.run().describe_cap())),
        }
    }

    fn replay(&self, plan: Plan, progress: &Progress, _: &dyn Fn(Run)) -> Result<Played, RunError> {
        Ok(play_in_full(plan, progress))
    }

    fn start_hand(self: Arc<Self>, takeover: Takeover) -> Result<Box<dyn Hand>, RunError> {
        let Takeover { plan, title, wake, .. } = takeover;
        let mut hand = SimulatedHand {
            take: Take::from_start_of(&plan, plan.ticks),
            plan,
            title,
            played: None,
            catching_up: Job::new("the replay", &wake),
            owed_sec: 0.0,
            failure: None,
        };
        hand.catch_up();
        Ok(Box::new(hand))
    }

    fn pace(&self) -> Pace {
        Pace::Quick
    }
}

/// A built-in mechanic that is being played by hand.
struct SimulatedHand {
    take: Take,
    /// The ticks that are replayed before the user's next one.
    plan: Plan,
    title: String,
    played: Option<Played>,
    /// Replays `plan`.
    catching_up: Job<Played>,
    /// Time that has passed and is not yet a whole tick.
    owed_sec: f64,
    failure: Option<String>,
}

/// Whether a run by hand can take no more ticks.
fn is_full(simulation: &Simulation) -> bool {
    let run = simulation.run();
    simulation.is_full() || run.ticks >= MAX_TICKS || run.duration_sec() >= MAX_DURATION_SEC
}

impl SimulatedHand {
    fn catch_up(&mut self) {
        let plan = self.plan.clone();
        self.catching_up.start(|task| {
            task.send(play_in_full(plan, &task.progress));
            Ok(())
        });
    }

    fn is_full(&self) -> bool {
        self.played.as_ref().and_then(Played::simulation).is_some_and(is_full)
    }
}

impl Hand for SimulatedHand {
    fn played(&self) -> Option<&Played> {
        self.played.as_ref()
    }

    fn take_so_far(&self) -> &Take {
        &self.take
    }

    fn collect(&mut self, deadline: Instant) -> bool {
        match self.catching_up.result(deadline.saturating_duration_since(Instant::now())) {
            Some(Ok(played)) => self.played.insert(played).set_title(&self.title),
            Some(Err(cause)) => self.failure = Some(cause),
            None => return false,
        }
        true
    }

    fn is_over(&self) -> bool {
        self.failure.is_some() || self.is_full()
    }

    fn end(self: Box<Self>) -> EndedHand {
        let is_full = self.is_full();
        let take = Some(self.take).filter(|take| take.ticks > 0);
        EndedHand { take, played: self.played, to_compare: None, is_full, failure: self.failure }
    }

    fn controls(&mut self) -> Option<&mut dyn HandControls> {
        Some(self)
    }

    fn takes_keys(&self) -> bool {
        true
    }

    fn progress(&self) -> Option<f32> {
        Some(self.catching_up.progress()?.done() as f32 / self.plan.ticks.max(1) as f32)
    }
}

impl HandControls for SimulatedHand {
    fn play(&mut self, elapsed_sec: f64, mut intent: Intent, values: &Values) -> bool {
        let Some(Played::Simulated(simulation)) = &mut self.played else { return false };
        if self.catching_up.is_running() {
            return false;
        }
        let tick_sec = 1.0 / f64::from(self.take.hz);
        let ticks_before = self.take.ticks;
        self.owed_sec += elapsed_sec;
        while !is_full(simulation) && self.owed_sec >= tick_sec - 1e-9 {
            self.owed_sec -= tick_sec;
            self.take.play(simulation, values, intent);
            intent = intent.held();
        }
        let has_played = self.take.ticks > ticks_before;
        if has_played {
            simulation.measure();
        }
        has_played
    }

    fn step(&mut self, ticks: usize) {
        self.owed_sec = ticks as f64 / f64::from(self.take.hz);
    }

    /// Values reach the run from its next tick, but another actor or other bodies need it made anew.
    fn follow_scene(&mut self, scene: &Scene) -> Result<(), String> {
        if self.plan.scene.has_same_actor_bodies_and_checks(scene) {
            return Ok(());
        }
        self.plan = self.take.plan_as_played(&self.plan, scene)?;
        self.catch_up();
        Ok(())
    }
}
