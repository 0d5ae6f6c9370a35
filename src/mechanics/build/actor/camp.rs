//! What stands where a piece might go: surfaces, things that block building, and lights.

use super::catalog::{self as said, Layer};
use crate::mechanics::build::{BuildTuning, Lights, Refusal, Site};
use crate::physics::{Layers, Probe, RayHit, World};
use crate::record::{Figure, Form, Label, Recorder, Role, Rule, Tone, Why};
use crate::scene::{Body, BodyKind};
use glam::{DVec2, DVec3};
use std::ops::Range;

const BLOCKING_TAG: &str = "BlockBuilding";

struct Light {
    body: Label,
    at: DVec3,
    was_lit_at_first: bool,
    /// The ticks on which it was switched.
    switched: Vec<usize>,
    figures: Range<usize>,
}

impl Light {
    fn is_lit(&self, tick: usize) -> bool {
        self.was_lit_at_first ^ (self.switched.partition_point(|switched| *switched <= tick) % 2 == 1)
    }
}

pub(super) struct Camp {
    /// For each of the scene's bodies: whether it can be built on, and whether it blocks building.
    roles: Vec<(bool, bool)>,
    /// From above the highest of them to below the lowest.
    heights_cm: [f64; 2],
    /// In the order of their labels, each with the tick that it was placed on.
    pub pieces: Vec<(Label, usize)>,
    lights: Vec<Light>,
    pub lit: Lights,
    /// What `lit` and the lights' figures were made for.
    radius_cm: Option<f64>,
}

impl Camp {
    pub fn new(bodies: &[Body]) -> Self {
        let role = |body: &Body| {
            (
                body.kind == BodyKind::Static,
                body.kind == BodyKind::Pawn || body.tags.iter().any(|tag| tag == BLOCKING_TAG),
            )
        };
        let light = |(index, body): (u32, &Body)| {
            Some(Light {
                body: Label(index),
                at: body.at.into(),
                was_lit_at_first: body.light? > 0.0,
                switched: Vec::new(),
                figures: 0..0,
            })
        };
        let reach = |side: f64| {
            bodies.iter().map(|body| side * body.at[2] + body.shape.size().length()).fold(0.0, f64::max)
                * side
        };
        Self {
            roles: bodies.iter().map(role).collect(),
            heights_cm: [reach(1.0), reach(-1.0)],
            pieces: Vec::new(),
            lights: (0..).zip(bodies).filter_map(light).collect(),
            lit: Lights::new(0.0),
            radius_cm: None,
        }
    }

    pub fn lights_on(&self, tick: usize, radius_cm: f64) -> Lights {
        let mut lit = Lights::new(radius_cm);
        self.lights
            .iter()
            .filter(|light| light.is_lit(tick))
            .for_each(|light| lit.switch(light.body.0.into(), light.at.into(), true));
        lit
    }

    /// Does nothing unless the radius has changed.
    pub fn set_radius(&mut self, radius_cm: f64, recorder: &mut Recorder) {
        if self.radius_cm.replace(radius_cm) != Some(radius_cm) {
            self.lit = self.lights_on(usize::MAX, radius_cm);
            self.lights.iter_mut().for_each(|light| Self::draw(light, radius_cm, recorder));
        }
    }

    fn draw(light: &mut Light, radius_cm: f64, recorder: &mut Recorder) {
        recorder.remove_fixed(light.figures.clone());
        let glow = Figure::upright(
            Form::Sphere,
            Role::Toned(Tone::Caution),
            light.at + DVec3::Z * 50.0,
            DVec3::splat(50.0),
            0.0,
        );
        let (role, size) =
            (Role::Guide(Layer::Radii as u8, Tone::Caution), DVec2::splat(2.0 * radius_cm).extend(0.0));
        let mut ring = Figure::upright(Form::Cylinder, role, light.at, size, 0.0);
        ring.alpha = 0.0;
        light.figures = recorder.add_fixed([glow, ring].into_iter().filter(|_| light.is_lit(usize::MAX)));
    }

    pub fn switch_nearest(&mut self, to: DVec2, recorder: &mut Recorder) {
        let distance = |light: &Light| light.at.truncate().distance(to);
        if let Some(light) = self.lights.iter_mut().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            light.switched.push(recorder.run().ticks);
            let is_lit = light.is_lit(usize::MAX);
            self.lit.switch(light.body.0.into(), light.at.into(), is_lit);
            Self::draw(light, self.radius_cm.unwrap_or(0.0), recorder);
            recorder.event(if is_lit { &said::LIT } else { &said::PUT_OUT }.with([]).on(light.body));
        }
    }

    fn blocks(&self, body: Label, tick: usize) -> bool {
        let piece = || {
            self.pieces
                .binary_search_by_key(&body, |(label, _)| *label)
                .is_ok_and(|index| self.pieces[index].1 <= tick)
        };
        self.roles.get(body.0 as usize).map_or_else(piece, |(_, blocks)| *blocks)
    }
}

/// What is asked about: a piece at an aim, on a tick, with the builder somewhere.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub world: &'a World,
    pub camp: &'a Camp,
    pub lit: &'a Lights,
    pub tick: usize,
    pub builder: (Label, Probe),
    pub size: DVec3,
    pub yaw_deg: f64,
}

/// One place, and what each check that ran found there.
pub(super) struct Plot<'a> {
    question: Question<'a>,
    aim: Option<DVec2>,
    pub surface: Option<Option<RayHit>>,
    pub blocker: Option<Option<Label>>,
    pub light: Option<Option<Label>>,
}

impl<'a> Plot<'a> {
    pub fn new(question: Question<'a>, aim: Option<DVec2>) -> Self {
        Self { question, aim, surface: None, blocker: None, light: None }
    }

    /// The piece's box, standing on the surface.
    pub fn piece(&self, scale: f64) -> Option<Probe> {
        let Question { size, yaw_deg, .. } = self.question;
        Some(Probe::cuboid(self.surface??.point + DVec3::Z * size.z / 2.0, size * scale, yaw_deg))
    }

    /// One of the three checks' refusals in the words of `rules`, or else the valid preview.
    pub fn explain(
        &self,
        verdict: Result<(), Refusal>,
        rules: &'static [Rule; 4],
        tuning: &BuildTuning,
    ) -> Why {
        let surface = self.surface.flatten();
        match verdict {
            Ok(()) => said::VALID.with([]).on_any(self.light.flatten()),
            Err(Refusal::Slope) => rules[1]
                .with([surface.map_or(0.0, |hit| hit.normal.z), tuning.min_up_dot])
                .on_any(surface.map(|hit| hit.body)),
            Err(Refusal::Blocked) => rules[2].with([tuning.extent_scale]).on_any(self.blocker.flatten()),
            Err(Refusal::Dark) => rules[3].with([tuning.light_radius_cm]),
            Err(_) => rules[0].with([]),
        }
    }
}

impl Site for Plot<'_> {
    fn up_dot(&mut self) -> Option<f64> {
        let Question { world, camp, .. } = self.question;
        let is_static =
            |body: Label| camp.roles.get(body.0 as usize).is_some_and(|(is_static, _)| *is_static);
        let hit = self.aim.and_then(|aim| world.ray(camp.heights_cm.map(|z| aim.extend(z)), is_static));
        self.surface.insert(hit).map(|hit| hit.normal.z)
    }

    fn is_blocked(&mut self, extent_scale: f64) -> bool {
        let Question { world, camp, tick, builder: (builder, body), .. } = self.question;
        let blocker = self.piece(extent_scale).and_then(|piece| {
            let overlaps = world
                .separations(&piece, -1e-6, Layers::All)
                .into_iter()
                .map(|overlap| world.label_of(overlap.part));
            overlaps
                .filter(|body| camp.blocks(*body, tick))
                .chain(piece.overlaps_cylinder(&body).then_some(builder))
                .next()
        });
        self.blocker.insert(blocker).is_some()
    }

    fn is_lit(&mut self, _: f64) -> bool {
        let light = self.surface.flatten().and_then(|hit| self.question.lit.find(hit.point.into()));
        self.light.insert(light.map(|id| Label(id as u32))).is_some()
    }
}
