use super::Plan;
use crate::cvar::{CVarId, Origin, Value, Values};
use crate::mechanics::actor::{Actor, CONTACT_ENTER, CONTACT_EXIT, Stage, Survey, Tick};
use crate::physics::{BodyId, Phase, World};
use crate::record::{Detail, EDIT, Metric, Recorder, Recording};
use crate::scene::{Body, BodyKind, Expectation, Intent, Script};

/// A metric and its value, if it has one in this run.
pub(crate) type Measured = (&'static Metric, Option<f64>);

/// A run in progress. The editor, the command line, sweeps and tests all step this.
pub(crate) struct Simulation {
    plan: Plan,
    values: Values,
    world: World,
    actor: Box<dyn Actor>,
    recorder: Recorder,
    script: Script,
    next_edit: usize,
}

/// A scene's bodies in a world, before the actor is put in. Copying one is cheaper than building it.
#[derive(Clone)]
pub(crate) struct BuiltWorld {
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
    pub fn new(plan: Plan, detail: Detail) -> Self {
        Self::on(BuiltWorld::build(&plan), plan, detail)
    }

    /// Starts in a world that was built for this plan's bodies and tick rate.
    pub fn on(BuiltWorld { mut world, ids }: BuiltWorld, plan: Plan, detail: Detail) -> Self {
        let stage = Stage { world: &mut world, bodies: &plan.scene.bodies, ids: &ids, values: &plan.values };
        Self {
            actor: plan.scene.actor.blueprint().spawn(stage),
            recorder: Recorder::new(&plan.mechanic().catalog, plan.hz, detail),
            values: plan.values.clone(),
            script: Script::default(),
            next_edit: 0,
            world,
            plan,
        }
    }

    /// Runs the whole plan.
    pub fn complete(plan: Plan, detail: Detail) -> Self {
        let mut simulation = Self::new(plan, detail);
        while !simulation.is_finished() {
            simulation.step();
        }
        simulation
    }

    pub fn is_finished(&self) -> bool {
        self.recording().ticks >= self.plan.ticks
    }

    /// One tick of the scene's own input.
    pub fn step(&mut self) {
        let tick = self.recording().ticks;
        while let Some(edit) = self.plan.edits.get(self.next_edit).filter(|edit| edit.tick <= tick) {
            self.next_edit += 1;
            self.set(edit.id, edit.value.clone());
        }
        let intent = self.script.advance(&self.plan.scene.input, tick, self.plan.hz);
        self.step_with(intent);
    }

    /// One tick of input from elsewhere.
    pub fn step_with(&mut self, intent: Intent) {
        self.script.intent = intent;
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

    /// Changes a CVar from the next tick on, and leaves a marker.
    pub fn set(&mut self, id: CVarId, value: Value) {
        let text = format!("{} set to {value}", self.values.registry().get(id).name);
        self.recorder.note(EDIT.with([]).on(self.world.add_name(&text)));
        self.values.set(id, value, Origin::Scene);
        self.actor.tune(&self.values);
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// As of the last tick.
    pub fn values(&self) -> &Values {
        &self.values
    }

    /// The intent of the last tick.
    pub fn intent(&self) -> Intent {
        self.script.intent
    }

    pub fn recording(&self) -> &Recording {
        self.recorder.recording()
    }

    pub fn survey(&self, tick: usize) -> Option<Survey> {
        self.actor.survey(&self.world, tick, self.recording().actor(tick)?)
    }

    pub fn hash(&self) -> String {
        format!("{:016x}", self.recorder.hash())
    }

    pub fn metrics(&self) -> Vec<Measured> {
        let contacts = [&CONTACT_ENTER, &CONTACT_EXIT]
            .map(|rule| Some(self.recorder.count(rule.kind, Some(rule.reason)) as f64));
        // Nine places are far finer than the simulation, and hide the last bits of its sums.
        let tidy = |value: f64| (value * 1e9).round() / 1e9 + 0.0;
        let values = self.actor.metrics(&self.recorder).into_iter().chain(contacts);
        self.plan.mechanic().all_metrics().zip(values.map(|value| value.map(tidy))).collect()
    }

    pub fn metric(&self, name: &str) -> Option<f64> {
        self.metrics().into_iter().find(|(metric, _)| metric.name == name)?.1
    }

    /// The number that an expectation bounds.
    pub fn measure(&self, expectation: &Expectation) -> Option<f64> {
        match (&expectation.metric, &expectation.event) {
            (Some(name), _) => self.metric(name),
            (_, kind) => Some(self.recorder.count(kind.as_ref()?, expectation.reason.as_deref()) as f64),
        }
    }
}
