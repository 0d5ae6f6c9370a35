//! Playing a built-in mechanic, tick by tick.

use super::{Plan, TimedValue};
use crate::actor::{
    Actor, CONTACT_ENTER, CONTACT_ENTERS, CONTACT_EXIT, CONTACT_EXITS, Mechanic, Played, Sketch, Stage,
    Survey, Tick,
};
use crate::cvar::{CVarId, Origin, Value, Values};
use crate::physics::{BodyId, Phase, World};
use crate::record::{Detail, EDIT, MAX_RUN_BYTES, Measured, Metric, Recorder, Run, RunCVar};
use crate::scene::{Body, BodyKind, InputCursor, Intent};
use std::collections::VecDeque;

/// A run in progress, with the world that it is in.
pub(crate) struct Simulation {
    plan: Plan,
    mechanic: &'static Mechanic,
    values: Values,
    world: World,
    actor: Box<dyn Actor>,
    recorder: Recorder,
    input: InputCursor,
    /// The intent of the last tick.
    intent: Intent,
    /// The changes of values that have yet to come.
    changes: VecDeque<TimedValue>,
}

/// A scene's bodies in a world, before the actor is put in. Copying one is cheaper than building it.
#[derive(Clone)]
pub(super) struct BuiltWorld {
    world: World,
    /// In the order of the scene's bodies.
    ids: Vec<BodyId>,
}

impl BuiltWorld {
    pub fn build(plan: &Plan) -> Self {
        let (mut world, bodies) = (World::new(1.0 / f64::from(plan.hz)), &plan.scene.bodies);
        let has_props = bodies.iter().any(|body| matches!(body.kind, BodyKind::Prop { .. }));
        let add = |(index, body): (usize, &Body)| {
            if let Some(level) = body.shape.level() {
                return world.add_level(&body.title(index), &level.mesh, body.pose(), has_props);
            }
            let pieces: Vec<_> = body.shape.pieces().collect();
            world.add(&body.title(index), body.matter(), body.pose(), &pieces)
        };
        let ids = bodies.iter().enumerate().map(add).collect();
        // Rapier's queries see nothing until it has stepped.
        world.step();
        Self { world, ids }
    }
}

impl Simulation {
    /// Starts a plan of a built-in mechanic.
    pub fn new(plan: Plan, detail: Detail) -> Self {
        Self::on(BuiltWorld::build(&plan), plan, detail)
    }

    /// Starts in a world that was built for this plan's bodies and tick rate.
    pub(super) fn on(BuiltWorld { mut world, ids }: BuiltWorld, plan: Plan, detail: Detail) -> Self {
        let values = plan.start_values();
        let stage = Stage { world: &mut world, bodies: &plan.scene.bodies, ids: &ids, values: &values };
        let blueprint = plan.scene.actor.blueprint().expect("a game's plan goes to its own runner");
        let mut recorder =
            Recorder::new(blueprint.mechanic().catalog.clone(), plan.conditions(detail), plan.hz, detail);
        recorder.keep_for(plan.scene.expressions());
        Self {
            actor: blueprint.spawn(stage),
            mechanic: blueprint.mechanic(),
            recorder,
            values,
            input: InputCursor::default(),
            intent: Intent::default(),
            changes: plan.changes().into(),
            world,
            plan,
        }
    }

    /// Plays the rest of the plan for as long as `goes_on` says and the run has room, and measures it.
    pub fn play_while(&mut self, mut goes_on: impl FnMut() -> bool) {
        while !self.is_finished() && !self.is_full() && goes_on() {
            self.step();
        }
        if let Some(wait) = self.input.open_wait(&self.plan.scene.input).filter(|_| self.is_finished()) {
            self.recorder.run_mut().note_wait(wait);
        }
        self.measure();
    }

    /// Whether a run that keeps everything has reached the most memory that it may take.
    pub fn is_full(&self) -> bool {
        self.recorder.detail() == Detail::Full && self.run().bytes() >= MAX_RUN_BYTES
    }

    pub fn is_finished(&self) -> bool {
        self.run().ticks >= self.plan.ticks
    }

    /// Plays one tick of the scene's own input.
    pub fn step(&mut self) {
        let tick = self.run().ticks;
        while let Some(change) = self.changes.pop_front_if(|change| change.tick <= tick) {
            self.set(change.id, change.value);
        }
        let intent = self.input.advance(&self.plan.scene.input, self.recorder.run_mut());
        self.step_with(intent);
    }

    /// Plays one tick of input from elsewhere.
    pub fn step_with(&mut self, intent: Intent) {
        if self.run().ticks > 0 && self.run().ticks == self.plan.measure_tick() {
            self.recorder.run_mut().measure_from_here();
            self.actor.measure_from_here();
        }
        let before = std::mem::replace(&mut self.intent, intent);
        if self.recorder.detail() == Detail::Full && intent != before {
            self.note_input(before);
        }
        let (world, recorder) = (&mut self.world, &mut self.recorder);
        self.actor.tick(Tick { world, recorder, intent, dt_sec: 1.0 / f64::from(self.plan.hz) });
        for (body, position, rotation) in world.drain_moved() {
            recorder.pose(body, position.as_vec3(), rotation.as_quat());
        }
        world.end_tick();
        for ([(a, _), (b, _)], phase) in world.contacts() {
            let rule = match phase {
                Phase::Enter => &CONTACT_ENTER,
                Phase::Exit => &CONTACT_EXIT,
                Phase::Stay => continue,
            };
            recorder.event(rule.with([]).on(a).and(b));
            recorder.pair([a, b], phase == Phase::Enter);
        }
        recorder.end_tick(world.names());
    }

    fn note_input(&mut self, before: Intent) {
        let run = self.recorder.run_mut();
        for ((name, value), _) in
            self.intent.controls().into_iter().zip(before.controls()).filter(|(now, old)| now != old)
        {
            run.conditions.input.entry(name.into()).or_default().set(run.ticks, value);
        }
    }

    /// Changes a CVar from the next tick on, and leaves a marker.
    pub fn set(&mut self, id: CVarId, value: Value) {
        let cvar = self.values.registry().get(id);
        self.recorder.note(EDIT.with([]).on(self.world.add_name(&format!("{} set to {value}", cvar.name))));
        if self.recorder.detail() >= Detail::Signals {
            let run = self.recorder.run_mut();
            match run.conditions.cvars.iter_mut().find(|known| known.name == cvar.name) {
                Some(known) => known.history.set(run.ticks, value.clone()),
                None => run.conditions.cvars.push(RunCVar::new(cvar, false, run.ticks, value.clone())),
            }
        }
        self.values.set(id, value, Origin::Scene);
        self.actor.tune(&self.values);
    }

    /// Brings the run's metrics and checks up to its last tick.
    pub fn measure(&mut self) {
        let run = self.recorder.run_mut();
        let mut readings = self.actor.metrics(run);
        for (metric, rule) in [(&CONTACT_ENTERS, &CONTACT_ENTER), (&CONTACT_EXITS, &CONTACT_EXIT)] {
            readings.push((metric, Some(run.measured_count(&rule.kind, Some(&rule.reason)) as f64)));
        }
        let measured = |metric: &Metric| {
            let reading = readings.iter().find(|(read, _)| read.name == metric.name);
            debug_assert!(reading.is_some(), "the actor does not report {}", metric.name);
            Measured::new(metric.clone(), reading.and_then(|(_, value)| *value))
        };
        run.results.built_in = self.mechanic.all_metrics().map(measured).collect();
        run.update_results(&self.plan.scene.expect);
    }

    pub fn mechanic(&self) -> &'static Mechanic {
        self.mechanic
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The values as of the last tick.
    pub fn values(&self) -> &Values {
        &self.values
    }

    /// The intent of the last tick.
    pub fn intent(&self) -> Intent {
        self.intent
    }

    /// The run so far. Its results are as of the last [`Self::measure`].
    pub fn run(&self) -> &Run {
        self.recorder.run()
    }

    pub fn set_title(&mut self, title: String) {
        self.recorder.run_mut().conditions.title = title;
    }

    pub fn into_run(self) -> Run {
        self.recorder.into_run()
    }

    /// The values as they were on a tick.
    pub fn values_at(&self, tick: usize) -> Values {
        let mut values = self.values.clone();
        for cvar in self.run().conditions.cvars.iter().filter(|cvar| !cvar.history.is_constant()) {
            if let Some((id, value)) =
                self.values.registry().stock().find_exact(&cvar.name).zip(cvar.history.at(tick))
            {
                values.set(id, value.clone(), Origin::Scene);
            }
        }
        values
    }

    /// The actor's verdicts on the ground around it on a tick, if it has any.
    pub fn survey(&self, tick: usize, values: &Values) -> Option<Survey> {
        self.actor.survey(Played { world: &self.world, run: self.run(), tick, values })
    }

    /// The actor's drawing of `values` on a tick, if it has one.
    pub fn sketch(&self, tick: usize, values: &Values) -> Option<Sketch> {
        self.actor.sketch(Played { world: &self.world, run: self.run(), tick, values })
    }
}
