//! The order of the arena's tick: answer the last tick's Enters, spawn, move, then report touches.

use super::cast::{Cast, FIGURE_CM, Part};
use super::catalog::{self as said, Bands, Sig, Snow};
use super::pickups::{Pickup, Spawner};
use super::{ThrowerSpec, looks};
use crate::actor::{Actor, MetricValue, Stage, Tick};
use crate::cvar::Values;
use crate::mechanics::TIME_SLACK_SEC;
use crate::mechanics::arena::{ArenaTuning, Rect};
use crate::physics::{BodyId, Phase};
use crate::record::{Label, Recorder, Run, Why};
use crate::scene::BodyKind;
use glam::{DMat3, DVec3};

const SHOT_CM: f64 = 22.0;
const MAX_PICKUPS: usize = 3;

pub(super) struct Round {
    spec: ThrowerSpec,
    tuning: ArenaTuning,
    solids: Vec<Rect>,
    solid_ids: Vec<BodyId>,
    cast: Cast,
    player: BodyId,
    /// The name that every shot shares.
    snow: Label,
    /// For each enemy of the scene that is not alive, when it comes.
    due_sec: Vec<Option<f64>>,
    spawner: Spawner,
    pickups_due: u32,
    /// For each pickup, until when it lasts.
    lasts_sec: [f64; 3],
}

impl Round {
    pub fn spawn(spec: &ThrowerSpec, stage: Stage) -> Self {
        let mut solids = Vec::new();
        let mut solid_ids = Vec::new();
        let mut cast = Cast::default();
        for (body, id) in
            stage.bodies.iter().zip(stage.ids).filter(|(body, _)| !matches!(body.kind, BodyKind::Prop { .. }))
        {
            let (position, rotation) = body.pose();
            for piece in body.shape.pieces() {
                // A body that is turned counts as the box around it.
                let centre = position + rotation * piece.centre;
                let half: DVec3 = DMat3::from_quat(rotation).abs() * piece.size / 2.0;
                if (centre.y - spec.at[1]).abs() <= half.y {
                    solids.push(Rect { centre: [centre.x, centre.z], half: [half.x, half.z] });
                    solid_ids.push(*id);
                }
            }
        }
        let rect = Rect::standing([spec.at[0], spec.at[2]], FIGURE_CM);
        Self {
            player: cast.add(stage.world.add_agent("player"), Part::Player, rect, 1.0),
            snow: stage.world.add_name("snow"),
            tuning: stage.values.tuning(),
            due_sec: vec![Some(0.0); spec.enemies.len()],
            spawner: Spawner::new(spec.seed),
            pickups_due: 0,
            lasts_sec: [0.0; 3],
            spec: spec.clone(),
            solids,
            solid_ids,
            cast,
        }
    }

    fn has(&self, pickup: Pickup, recorder: &Recorder) -> bool {
        recorder.now_sec() < self.lasts_sec[pickup as usize]
    }

    /// Applies the rule for `a` touching `b`. A handle from the last tick may be of something that has died
    /// since, and then nothing happens.
    fn meet(&mut self, a: BodyId, b: BodyId, tick: &mut Tick) -> Option<()> {
        let first = *self.cast.members.get(a)?;
        let second = *self.cast.members.get(b)?;
        let tuning = self.tuning;
        let label = tick.world.label(b)?;
        let other = tick.world.label(a)?;
        match (first.part, second.part) {
            (Part::Shot { .. }, Part::Enemy { ball: None, .. }) => {
                self.cast.remove(tick.world, a);
                let ball = self.cast.wrap(tick.world, b)?;
                let why = said::WRAPPED.with([tuning.stages.into(), tuning.stage_hit_points.into()]);
                tick.recorder.event(why.on(label).and(tick.world.label(ball)?));
            }
            (Part::Shot { .. }, Part::Ball { rolling: None, .. }) => {
                self.cast.remove(tick.world, a);
                let why = self.hit_ball(b, first.facing, tick.recorder)?;
                tick.recorder.event(why.on(label));
            }
            (Part::Ball { rolling: Some(_), .. }, Part::Enemy { .. }) => {
                self.kill(b, said::ROLLED_OVER.with([]).and(other), tick)?
            }
            (Part::Player, Part::Pickup(pickup)) => {
                self.cast.remove(tick.world, b);
                self.lasts_sec[pickup as usize] = tick.recorder.now_sec() + tuning.pickup_lasts_sec;
                let effects = [
                    (&said::SPEED, tuning.speed_pickup),
                    (&said::POWER, tuning.power_pickup.into()),
                    (&said::RANGE, tuning.range_pickup),
                ];
                let (rule, effect) = effects[pickup as usize];
                tick.recorder.event(rule.with([effect, tuning.pickup_lasts_sec]));
            }
            _ => {}
        }
        Some(())
    }

    fn hit_ball(&mut self, ball: BodyId, way: f64, recorder: &Recorder) -> Option<Why> {
        let tuning = &self.tuning;
        let points = if self.has(Pickup::Power, recorder) { self.tuning.power_pickup } else { 1 };
        let Part::Ball { snow, age_sec, rolling, .. } = &mut self.cast.members.get_mut(ball)?.part else {
            return None;
        };
        let size = snow.stage(tuning);
        snow.hit(points);
        *age_sec = 0.0;
        *rolling = (snow.points_left(tuning) == 0).then_some(way);
        Some(match snow.stage(tuning) {
            _ if rolling.is_some() => said::SET_ROLLING.with([tuning.launch_speed_cm_s]),
            grown if grown > size => said::GREW.with([grown.into(), tuning.stages.into()]),
            _ => said::HIT.with([points.into(), snow.points_left(tuning).into()]),
        })
    }

    /// Removes an enemy and the ball that it is in, and notes when it comes back.
    fn kill(&mut self, enemy: BodyId, why: Why, tick: &mut Tick) -> Option<()> {
        tick.recorder.event(why.on(tick.world.label(enemy)?));
        if let Part::Enemy { home, ball } = self.cast.remove(tick.world, enemy)?.part {
            self.due_sec[home] = Some(tick.recorder.now_sec() + self.tuning.respawn_sec);
            if let Some(ball) = ball {
                self.cast.remove(tick.world, ball);
            }
        }
        Some(())
    }

    fn spawn_due(&mut self, tick: &mut Tick) {
        let now_sec = tick.recorder.now_sec() + TIME_SLACK_SEC;
        for (home, due_sec) in self.due_sec.iter_mut().enumerate() {
            if due_sec.take_if(|due_sec| *due_sec <= now_sec).is_some() {
                let id = tick.world.add_agent(&format!("enemy {}", home + 1));
                self.cast.add(
                    id,
                    Part::Enemy { home, ball: None },
                    Rect::standing(self.spec.enemies[home], FIGURE_CM),
                    1.0,
                );
            }
        }
        let due = (now_sec / self.tuning.pickup_every_sec) as u32;
        let lying =
            self.cast.members.values().filter(|member| matches!(member.part, Part::Pickup(_))).count();
        if std::mem::replace(&mut self.pickups_due, due) < due
            && lying < MAX_PICKUPS
            && let Some((pickup, rect)) = self.spawner.next(&self.solids)
        {
            self.cast.add(tick.world.add_agent(pickup.name()), Part::Pickup(pickup), rect, 1.0);
        }
        if tick.intent.action {
            let player = self.cast.members[self.player];
            let left_cm = self.tuning.shot_range_cm
                * if self.has(Pickup::Range, tick.recorder) { self.tuning.range_pickup } else { 1.0 };
            let rect = Rect { half: [SHOT_CM / 2.0; 2], ..player.mover.rect };
            self.cast.add(tick.world.add_agent_as(self.snow), Part::Shot { left_cm }, rect, player.facing);
        }
    }

    fn advance(&mut self, id: BodyId, tick: &mut Tick) -> Option<()> {
        let mut member = *self.cast.members.get(id)?;
        let player = self.cast.members[self.player].mover;
        let tuning = &self.tuning;
        let solids = &self.solids;
        let dt_sec = tick.dt_sec;
        let mover = &mut member.mover;
        member.before = mover.rect;
        let mut walk = |speed_cm_s: f64, jumps| {
            member.facing = if speed_cm_s == 0.0 { member.facing } else { speed_cm_s.signum() };
            mover.advance(speed_cm_s, jumps, solids, tuning, dt_sec);
        };
        match &mut member.part {
            Part::Player => {
                let boost = if self.has(Pickup::Speed, tick.recorder) { tuning.speed_pickup } else { 1.0 };
                walk(
                    tick.intent.walk[0].clamp(-1.0, 1.0) * tuning.run_speed_cm_s * boost,
                    tick.intent.jump.went_down,
                );
            }
            Part::Enemy { ball: None, .. } => {
                let [x, z] = [0, 1].map(|n| player.rect.feet()[n] - member.before.feet()[n]);
                walk(
                    (x / dt_sec).clamp(-tuning.enemy_speed_cm_s, tuning.enemy_speed_cm_s),
                    z > 1.0 && player.is_grounded,
                );
            }
            Part::Shot { left_cm } if *left_cm <= 0.0 => return self.cast.remove(tick.world, id).map(drop),
            Part::Shot { left_cm } => {
                let step_cm = (tuning.shot_speed_cm_s * dt_sec).min(*left_cm);
                *left_cm =
                    if mover.slide(0, step_cm * member.facing, solids) { 0.0 } else { *left_cm - step_cm };
            }
            Part::Ball { enemy, snow, age_sec, rolling } => {
                *age_sec += dt_sec;
                let label = tick.world.label(id)?;
                let inside = (*enemy)?;
                if rolling.is_some() && *age_sec >= tuning.roll_sec {
                    return self.kill(inside, said::BURST.with([tuning.roll_sec]).and(label), tick);
                } else if rolling.is_none() && *age_sec >= tuning.melt_sec {
                    tick.recorder
                        .event(said::MELTED.with([tuning.melt_sec]).on(label).and(tick.world.label(inside)?));
                    return self.cast.remove(tick.world, id).map(drop);
                }
                mover.resize(
                    [70.0 + 60.0 * f64::from(snow.stage(tuning)) / f64::from(tuning.stages); 2],
                    solids,
                );
                if mover.advance(
                    rolling.unwrap_or(0.0) * tuning.launch_speed_cm_s,
                    false,
                    solids,
                    tuning,
                    dt_sec,
                ) {
                    *rolling = rolling.map(|way| -way);
                }
                self.cast.members.get_mut(inside)?.mover.rect.centre = mover.rect.centre;
            }
            Part::Enemy { .. } | Part::Pickup(_) => {}
        }
        self.cast.members[id] = member;
        Some(())
    }

    fn report(&self, recorder: &mut Recorder) {
        let mut state = Snow::None;
        let mut nearest = None::<(u32, u32)>;
        for member in self.cast.members.values() {
            looks::draw(member, self.spec.at[1], recorder);
            if let Part::Ball { snow, rolling, .. } = member.part {
                state = state.max(if rolling.is_some() { Snow::Rolling } else { Snow::Growing });
                let progress = (snow.points_left(&self.tuning), snow.stage(&self.tuning));
                nearest = Some(nearest.map_or(progress, |nearest| nearest.min(progress)));
            }
        }
        if let Some((points, size)) = nearest {
            recorder.signal(Sig::Points, points.into());
            recorder.signal(Sig::Size, size.into());
        }
        for (signal, until_sec) in [Sig::Speed, Sig::Power, Sig::Range].into_iter().zip(self.lasts_sec) {
            recorder.signal(
                signal,
                Some(until_sec - recorder.now_sec()).filter(|left_sec| *left_sec > 0.0).unwrap_or(f64::NAN),
            );
        }
        let [x, z] = self.cast.members[self.player].mover.rect.feet();
        recorder.signal(Sig::X, x);
        recorder.signal(Sig::Z, z);
        recorder.signal(Sig::Kills, recorder.run().count(&said::BURST.kind, None) as f64);
        recorder.band(Bands::Snow, state);
    }
}

impl Actor for Round {
    fn tune(&mut self, values: &Values) {
        self.tuning = values.tuning();
    }

    fn tick(&mut self, mut tick: Tick) {
        let entered = tick.world.contacts().filter(|(_, phase)| *phase == Phase::Enter);
        for [(_, a), (_, b)] in entered.map(|(pair, _)| pair).collect::<Vec<_>>() {
            self.meet(a, b, &mut tick);
            self.meet(b, a, &mut tick);
        }
        self.spawn_due(&mut tick);
        for id in self.cast.members.keys().collect::<Vec<_>>() {
            self.advance(id, &mut tick);
        }
        tick.world.step();
        self.cast.report_touches(tick.world, &self.solids, &self.solid_ids);
        self.report(tick.recorder);
    }

    fn measure_from_here(&mut self) {}

    fn metrics(&self, run: &Run) -> Vec<MetricValue> {
        [
            (&said::SNOWBALLS_SET_ROLLING, &said::SET_ROLLING),
            (&said::KILLS, &said::BURST),
            (&said::PICKUPS, &said::SPEED),
        ]
        .map(|(metric, rule)| (metric, Some(run.measured_count(&rule.kind, None) as f64)))
        .into()
    }
}
