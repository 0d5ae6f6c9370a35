//! A game's gauges as its run keeps them.

use super::{ReportedGauge, RunBuilder};
use crate::record::{Gauge, RuleId, RunCVar, Tone};
use crate::text::{excerpt, rounded, unknown};
use glam::Vec3;

/// The furthest that a limit is marked from where it is measured.
const MAX_LIMIT_CM: f64 = 1e8;

/// A number with about three digits that matter.
fn spell(number: f64) -> String {
    rounded(number.clamp(-1e15, 1e15), (2.0 - libm::log10(number.abs()).floor()).clamp(1.0, 5.0) as usize)
}

/// The way that a gauge's values grow, and how many centimetres stand for 1 of them.
fn scale_of([from, to]: [Vec3; 2], value: f64, cm_per_unit: f32) -> (Vec3, f64) {
    match (to - from).try_normalize().filter(|_| value.abs() > 1e-9) {
        Some(direction) => (direction * value.signum() as f32, f64::from(from.distance(to)) / value.abs()),
        // A length of nothing has no direction, and most are heights.
        None => (Vec3::Z, cm_per_unit.into()),
    }
}

impl RunBuilder {
    /// The CVar of a name as it is now. A game names it in full.
    fn cvar_now(&self, name: &str) -> Option<&RunCVar> {
        self.cvar_places.get(&name.to_lowercase()).map(|place| &self.run().conditions.cvars[*place])
    }

    /// Refuses the name of a CVar that is to give a limit, if the game has none of that name.
    pub(super) fn check_declared(&self, name: &str) -> Result<(), String> {
        let names = || self.run().conditions.cvars.iter().map(|cvar| &*cvar.name);
        self.cvar_now(name).map(drop).ok_or_else(|| format!("a limit: {}", unknown("CVar", name, names())))
    }

    /// A gauge that decided the query at a place among its tick's, or none.
    pub(super) fn gauge(
        &mut self,
        gauge: &ReportedGauge,
        query: Option<u32>,
    ) -> Result<Gauge<RuleId>, String> {
        let space = self.world.space;
        let cvar = self.cvar_now(&gauge.cvar);
        let limit = gauge.limit.or_else(|| cvar?.history.last()?.number());
        let units =
            [&*gauge.unit, cvar.map_or("", |cvar| &cvar.unit), gauge.line_cm.map_or("", |_| space.unit)];
        let unit = units.into_iter().find(|unit| !unit.is_empty()).unwrap_or_default();
        let mut sentence = format!("{} {} {}", excerpt(&gauge.name), spell(gauge.value), excerpt(unit));
        sentence.truncate(sentence.trim_end().len());
        if let Some(limit) = limit {
            let owner = gauge.cvar.rsplit('.').next().filter(|name| !name.is_empty()).unwrap_or("limit");
            sentence += &format!(", {} {}", excerpt(owner), spell(limit));
        }
        let scale = gauge.line_cm.map(|ends| scale_of(ends, gauge.value, space.cm_per_unit));
        let in_cm =
            |number: f64| (number * scale.map_or(1.0, |(_, cm)| cm)).clamp(-MAX_LIMIT_CM, MAX_LIMIT_CM);
        let is_past_limit = limit.is_some_and(|limit| gauge.value > limit);
        let rule = self.catalog.gauge_rule(gauge, if is_past_limit { Tone::Caution } else { Tone::Info })?;
        let why = rule.with([gauge.value, limit.unwrap_or(gauge.value)].map(in_cm));
        Ok(Gauge {
            why: why.on(self.labels.of(&sentence)).under(self.recorder.rule_id(&rule)),
            line: gauge.line_cm.zip(scale).map(|([from, _], (direction, _))| (from, direction)),
            query,
        })
    }
}
