//! A game's casts as its run keeps them.

use super::builder::Row;
use super::catalog::{Decides, GameCatalog};
use super::{Cast, CastKind, CastMaker, ReportedEvent, RunBuilder, TickReport, bounded};
use crate::record::{Detail, Query, QueryHit, RuleId, Tone, Verdict, Why};
use glam::{EulerRot, Quat, Vec3};

/// A rotation as a yaw in degrees, and the tilt that comes before it.
fn yaw_and_tilt(rotation: Quat) -> (f32, Vec3) {
    let (yaw, ..) = rotation.to_euler(EulerRot::ZYX);
    let tilt = Quat::from_rotation_z(-yaw) * rotation;
    (yaw.to_degrees(), if tilt.w < 0.0 { -tilt } else { tilt }.to_scaled_axis())
}

impl RunBuilder {
    /// What came of a cast, as a sentence.
    fn outcome(&self, cast: &Cast) -> String {
        if !cast.explanation.text.is_empty() {
            return cast.explanation.text.clone();
        }
        let space = self.world.space;
        let spell = |cm: f32| space.spell_finely((cm / space.cm_per_unit).into());
        let body = cast.hit.as_ref().map(|hit| if hit.body.is_empty() { "something" } else { &hit.body });
        let length = || spell(cast.from_cm.distance(cast.to_cm));
        match (body, cast.maker) {
            (None, _) => "it met nothing".into(),
            (Some(body), CastMaker::Code { travel_cm, moves_body: true, .. }) => {
                format!("{body} stopped the move after {} of {}", spell(travel_cm), length())
            }
            (Some(body), CastMaker::Code { travel_cm, .. }) if cast.from_cm != cast.to_cm => {
                format!("it met {body} after {} of {}", spell(travel_cm), length())
            }
            (Some(body), _) => format!("it met {body}"),
        }
    }

    /// Adds a tick's casts and its gauges to its row. The first that has no room is told of.
    pub(super) fn add_casts(&mut self, report: &TickReport, row: &mut Row) -> Result<(), String> {
        let mut outcome = Ok(());
        if self.recorder.detail() != Detail::Full {
            return outcome;
        }
        let mut gauges = Vec::new();
        for cast in &report.casts {
            let place = row.queries.len() as u32;
            match self.query(cast) {
                Ok(query) => {
                    row.queries.push(query);
                    gauges.extend(cast.explanation.gauges.iter().map(|gauge| (gauge, Some(place))));
                }
                Err(cause) => outcome = outcome.and(Err(cause)),
            }
        }
        for (gauge, query) in gauges.into_iter().chain(report.gauges.iter().map(|gauge| (gauge, None))) {
            outcome = outcome.and(self.gauge(gauge, query).map(|gauge| row.gauges.push(gauge)));
            if gauge.limit.is_none() && !gauge.cvar.is_empty() {
                outcome = outcome.and(self.check_declared(&gauge.cvar));
            }
        }
        outcome
    }

    /// Raises an event for each cast that has begun to be dropped or to block, unless the game has raised it.
    pub(super) fn add_verdict_events(&mut self, report: &TickReport) -> Result<(), String> {
        let before = std::mem::take(&mut self.grave_verdicts);
        for cast in &report.casts {
            let Some(verdict) = cast.explanation.verdict else { continue };
            let rule = self.catalog.verdict_rule(cast, verdict)?;
            self.widen_recorder();
            let topic = (rule.clone(), cast.hit.as_ref().map(|hit| hit.body.clone()));
            if verdict.tone() < Tone::Caution || self.grave_verdicts.contains(&topic) {
                continue;
            }
            let is_raised = report.events.iter().any(|event| rule.is(&event.kind, Some(&event.reason)));
            if !is_raised && !before.contains(&topic) {
                let label = self.labels.of(&self.outcome(cast));
                self.recorder.event(rule.with([]).on(label));
            }
            self.grave_verdicts.push(topic);
        }
        Ok(())
    }

    fn query(&mut self, cast: &Cast) -> Result<Query<RuleId>, String> {
        let from = bounded(cast.from_cm);
        let (place, travel_cm) = match cast.maker {
            CastMaker::Game => match cast.kind {
                CastKind::Sweep { travel_cm, .. } => (None, Some(travel_cm)),
                _ => (None, None),
            },
            CastMaker::Code { point, travel_cm, .. } => {
                (self.trace.as_mut().and_then(|trace| trace.place_of_cast(point)), Some(travel_cm))
            }
        };
        let sentence = self.outcome(cast);
        let hit = cast.hit.as_ref().map(|hit| QueryHit {
            body: self.labels.of(&hit.body),
            point: bounded(hit.point_cm),
            normal: bounded(hit.normal).normalize_or_zero(),
            distance_cm: travel_cm.unwrap_or_else(|| from.distance(bounded(hit.point_cm))),
        });
        let mut tilt = Vec3::ZERO;
        let shape = match cast.kind {
            CastKind::Ray | CastKind::Contact => None,
            CastKind::Sweep { form, size_cm, rotation, .. } => {
                let yaw_deg;
                (yaw_deg, tilt) = yaw_and_tilt(rotation);
                Some((form, size_cm, yaw_deg))
            }
            CastKind::SweepOfShape(id) => self.world.outline(id).map(|(form, size_cm)| (form, size_cm, 0.0)),
            CastKind::SweepOfPosedShape { shape, scale, yaw_deg } => {
                self.world.outline(shape).map(|(form, size_cm)| (form, bounded(size_cm * scale), yaw_deg))
            }
        };
        let (overlay, kind) = match shape {
            _ if cast.kind == CastKind::Contact => (self.catalog.contacts_overlay(), "contact"),
            Some(_) => (GameCatalog::SWEEPS_OVERLAY, "sweep"),
            None => (GameCatalog::RAYS_OVERLAY, "ray"),
        };
        let rule = match cast.explanation.verdict {
            Some(verdict) => self.catalog.verdict_rule(cast, verdict)?,
            None => self.catalog.rule(Decides::Cast, ReportedEvent::new(kind, &cast.name, ""))?,
        };
        let why = Why::of(self.recorder.rule_id(&rule)).on(self.labels.of(&sentence)).caused_by(place);
        let verdict =
            cast.explanation.verdict.unwrap_or(if hit.is_some() { Verdict::Hit } else { Verdict::Missed });
        Ok(Query { overlay, shape, from, to: bounded(cast.to_cm), verdict, hit, why, tilt })
    }
}
