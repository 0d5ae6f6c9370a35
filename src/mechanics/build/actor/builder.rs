//! The order of a builder's tick: walk, switch things, validate the preview, then place.

use super::camp::{Camp, Plot, Question};
use super::catalog::{self as said, Bands, Layer, Preview, Sig};
use super::{BuilderSpec, Recipe};
use crate::actor::{Actor, MetricValue, Played, Stage, Survey, Tick};
use crate::cvar::Values;
use crate::mechanics::build::rules::first_short;
use crate::mechanics::build::{BuildTuning, Refusal, Stock, place};
use crate::mechanics::walk::Legs;
use crate::physics::{Matter, Piece, Probe, World};
use crate::record::{Label, Query, Recorder, Role, Run, Status, Tone, Verdict};
use crate::scene::Press;
use glam::{DQuat, DVec2, DVec3};
use std::collections::BTreeMap;

pub(super) struct Builder {
    legs: Legs,
    label: Label,
    tuning: BuildTuning,
    camp: Camp,
    has_authority: bool,
    /// What the recipe key goes through, each with its name. Some may be unknown.
    recipes: Vec<(Label, Option<Recipe>)>,
    /// The ticks on which that key was pressed.
    recipe_presses: Vec<usize>,
    inventory: Stock,
    ingredient_labels: BTreeMap<String, Label>,
    preview: Preview,
    /// How often the slope, blocked and dark checks have run.
    counts: [u32; 3],
}

fn ran(plot: &Plot) -> [bool; 3] {
    [plot.surface.is_some(), plot.blocker.is_some(), plot.light.is_some()]
}

impl Builder {
    pub fn spawn(spec: &BuilderSpec, mut stage: Stage) -> Self {
        let (legs, world) = (Legs::spawn(&mut stage, "the builder", spec.at, spec.yaw), stage.world);
        let names = [&spec.recipe]
            .into_iter()
            .chain(spec.recipes.keys().chain(&spec.unknown).filter(|name| **name != spec.recipe));
        let ingredients =
            spec.inventory.keys().chain(spec.recipes.values().flat_map(|recipe| recipe.ingredients.keys()));
        Self {
            label: world.add_name("the builder"),
            tuning: stage.values.tuning(),
            camp: Camp::new(stage.bodies),
            has_authority: spec.authority,
            recipes: names.map(|name| (world.add_name(name), spec.recipes.get(name).cloned())).collect(),
            recipe_presses: Vec::new(),
            inventory: spec.inventory.clone(),
            ingredient_labels: ingredients.map(|name| (name.clone(), world.add_name(name))).collect(),
            preview: Preview::None,
            counts: [0; 3],
            legs,
        }
    }

    fn recipe(&self, tick: usize) -> (Label, Option<&Recipe>) {
        let (name, recipe) = &self.recipes
            [self.recipe_presses.partition_point(|pressed| *pressed <= tick) % self.recipes.len()];
        (*name, recipe.as_ref())
    }

    fn question<'a>(&'a self, world: &'a World, tick: usize, yaw_deg: f64) -> Question<'a> {
        let size = self.recipe(tick).1.map_or(DVec3::ZERO, |recipe| recipe.size.into());
        Question {
            world,
            camp: &self.camp,
            lit: &self.camp.lit,
            tick,
            builder: (self.label, self.legs.walker.body()),
            size,
            yaw_deg,
        }
    }

    fn plot<'a>(&'a self, world: &'a World, tick: &Tick) -> Plot<'a> {
        Plot::new(
            self.question(world, usize::MAX, tick.intent.spin_deg.unwrap_or(0.0)),
            tick.intent.aim.map(DVec2::from),
        )
    }

    fn count(&mut self, ran: [bool; 3]) {
        self.counts.iter_mut().zip(ran).for_each(|(count, ran)| *count += u32::from(ran));
    }

    fn place(&mut self, tick: &mut Tick) {
        let mut inventory = std::mem::take(&mut self.inventory);
        let (name, recipe) = self.recipe(usize::MAX);
        let (ingredients, mut plot) = (recipe.map(|recipe| &recipe.ingredients), self.plot(tick.world, tick));
        let verdict = place(&self.tuning, self.has_authority, ingredients, &mut plot, &mut inventory);
        let why = match (verdict, ingredients.and_then(|ingredients| first_short(ingredients, &inventory))) {
            (Ok(()), _) => said::PLACED.with([]).on(name),
            (Err(Refusal::NoAuthority), _) => said::NO_AUTHORITY.with([]),
            (Err(Refusal::NoRecipe), _) => said::NO_RECIPE.with([]).on(name),
            (Err(Refusal::Ingredients), Some((short, held, needed))) => said::INGREDIENTS
                .with([held.into(), needed.into()])
                .on_any(self.ingredient_labels.get(short).copied()),
            _ => plot.explain(verdict, &said::REFUSED, &self.tuning),
        };
        let (ran, piece) = (ran(&plot), plot.piece(1.0).filter(|_| verdict.is_ok()));
        self.inventory = inventory;
        self.count(ran);
        tick.recorder.event(why);
        if let Some(piece) = piece {
            let title = format!("{} {}", tick.world.names()[name.0 as usize], self.camp.pieces.len() + 1);
            let pose = (piece.centre, DQuat::from_rotation_z(piece.yaw_deg().to_radians()));
            let id = tick.world.add(
                &title,
                Matter::Fixed,
                pose,
                &[Piece { centre: DVec3::ZERO, size: piece.half * 2.0, is_wedge: false }],
            );
            self.camp.pieces.extend(tick.world.label(id).map(|label| (label, tick.recorder.run().ticks)));
            tick.recorder.add_fixed([piece.figure(Role::Built)]);
        }
    }

    fn validate_preview(&mut self, tick: &mut Tick) {
        let (tuning, mut plot) = (self.tuning, self.plot(tick.world, tick));
        let is_shown = tick.intent.aim.is_some() && self.recipe(usize::MAX).1.is_some();
        let verdict = is_shown.then(|| tuning.check(&mut plot));
        let preview = match verdict {
            None => Preview::None,
            Some(Ok(())) => Preview::Valid,
            Some(Err(Refusal::Slope)) => Preview::Slope,
            Some(Err(Refusal::Blocked)) => Preview::Blocked,
            Some(Err(Refusal::Dark)) => Preview::Dark,
            Some(Err(_)) => Preview::NoGround,
        };
        if let Some(verdict) = verdict.filter(|_| preview != self.preview) {
            tick.recorder.event(plot.explain(verdict, &said::PREVIEWED, &tuning));
        }
        self.report_plot(&plot, preview, tick.recorder);
        let ran = ran(&plot);
        self.count(ran);
        self.preview = preview;
    }

    fn report_plot(&self, plot: &Plot, preview: Preview, recorder: &mut Recorder) {
        let (tuning, surface, (name, recipe)) =
            (&self.tuning, plot.surface.flatten(), self.recipe(usize::MAX));
        // A good site is not shown green while a press would still be refused.
        let is_short =
            recipe.is_some_and(|recipe| first_short(&recipe.ingredients, &self.inventory).is_some());
        let preview = match preview {
            Preview::Valid if !self.has_authority => Preview::NoAuthority,
            Preview::Valid if is_short => Preview::Short,
            other => other,
        };
        if let Some((hit, piece)) = surface.zip(plot.piece(1.0)) {
            let mut figure =
                piece.figure(Role::Toned(if preview == Preview::Valid { Tone::Good } else { Tone::Alarm }));
            figure.alpha = 0.4;
            recorder.figure(figure);
            recorder.signal(Sig::UpDot, hit.normal.z);
            let ends = [hit.point.with_z(piece.top() + 100.0), hit.point];
            recorder.query(|| {
                Query::ray(Layer::Test as u8, ends, Some(hit.recorded()), said::SURFACE.with([]).on(hit.body))
            });
        }
        if let Some((blocker, scaled)) = plot.blocker.zip(plot.piece(tuning.extent_scale)) {
            let (why, verdict) = (
                said::TEST_BOX.with([tuning.extent_scale]).on_any(blocker),
                blocker.map_or(Verdict::Missed, |_| Verdict::Blocked),
            );
            recorder.query(|| Query {
                shape: Some(scaled.outline()),
                verdict,
                ..Query::ray(Layer::Test as u8, [scaled.centre; 2], None, why)
            });
        }
        let [slope, blocked, dark] = [0, 1, 2].map(|n| f64::from(self.counts[n] + u32::from(ran(plot)[n])));
        let status = |holds: Option<bool>| holds.map_or(Status::NotReached, Status::from);
        recorder.check(said::HAS_AUTHORITY.with([]), self.has_authority);
        recorder.check(said::HAS_RECIPE.with([]).on(name), recipe.is_some());
        let flat = said::IS_FLAT.with([surface.map_or(0.0, |hit| hit.normal.z), tuning.min_up_dot, slope]);
        recorder.check(flat, status(plot.surface.map(|_| plot.blocker.is_some())));
        recorder.check(
            said::IS_CLEAR.with([blocked]).on_any(plot.blocker.flatten()),
            status(plot.blocker.map(|body| body.is_none())),
        );
        recorder.check(
            said::IS_LIT.with([dark]).on_any(plot.light.flatten()),
            status(plot.light.map(|body| body.is_some())),
        );
        for (name, label) in &self.ingredient_labels {
            let (held, needed) = (
                *self.inventory.get(name).unwrap_or(&0),
                recipe.and_then(|recipe| recipe.ingredients.get(name)),
            );
            let why = said::HAS_INGREDIENT.with([held.into(), (*needed.unwrap_or(&0)).into()]).on(*label);
            recorder.check(why, needed.map_or(Status::Fact, |needed| (held >= *needed).into()));
        }
        [(Sig::SlopeChecks, slope), (Sig::BlockedChecks, blocked), (Sig::DarkChecks, dark)]
            .into_iter()
            .for_each(|(signal, count)| recorder.signal(signal, count));
        recorder.signal(Sig::Placed, self.camp.pieces.len() as f64);
        recorder.band(Bands::Preview, preview);
    }
}

impl Actor for Builder {
    fn tune(&mut self, values: &Values) {
        self.tuning = values.tuning();
        self.legs.tune(values);
    }

    fn tick(&mut self, mut tick: Tick) {
        let intent = tick.intent;
        self.legs.walk(tick.world, &intent, tick.dt_sec);
        self.legs.report(tick.world, tick.recorder);
        self.camp.set_radius(self.tuning.light_radius_cm, tick.recorder);
        self.has_authority ^= intent.presses.has(Press::SwitchAuthority);
        self.recipe_presses
            .extend(intent.presses.has(Press::NextRecipe).then_some(tick.recorder.run().ticks));
        if intent.presses.has(Press::SwitchLight) {
            self.camp.switch_nearest(
                intent.aim.map_or(self.legs.walker.feet.truncate(), DVec2::from),
                tick.recorder,
            );
        }
        self.validate_preview(&mut tick);
        if intent.action {
            self.place(&mut tick);
        }
    }

    fn measure_from_here(&mut self) {
        self.counts = [0; 3];
    }

    fn metrics(&self, run: &Run) -> Vec<MetricValue> {
        let [placed, refused] =
            [&said::PLACED, &said::NO_RECIPE].map(|rule| run.measured_count(&rule.kind, None) as f64);
        let [slope_checks, blocked_checks, dark_checks] = self.counts.map(f64::from);
        let own = [
            (&said::ATTEMPTS, Some(placed + refused)),
            (&said::PLACED_COUNT, Some(placed)),
            (&said::SLOPE_CHECKS, Some(slope_checks)),
            (&said::BLOCKED_CHECKS, Some(blocked_checks)),
            (&said::DARK_CHECKS, Some(dark_checks)),
        ];
        own.into_iter().chain(self.legs.end_metrics()).collect()
    }

    fn survey(&self, Played { world, run, tick, .. }: Played) -> Option<Survey> {
        let actor = run.actor(tick)?;
        self.recipe(tick).1?;
        let (size, lit) = (actor.size.as_dvec3(), self.camp.lights_on(tick, self.tuning.light_radius_cm));
        let body = Probe::cylinder(actor.centre.as_dvec3() - DVec3::Z * size.z / 2.0, size.x / 2.0, size.z);
        let question = Question { lit: &lit, builder: (self.label, body), ..self.question(world, tick, 0.0) };
        Survey::around(actor.centre, 70.0, 14, |at| {
            let mut plot = Plot::new(question, Some(at));
            let verdict = self.tuning.check(&mut plot);
            plot.surface?
                .map(|hit| (hit.point, hit.normal, plot.explain(verdict, &said::PREVIEWED, &self.tuning)))
        })
    }
}
