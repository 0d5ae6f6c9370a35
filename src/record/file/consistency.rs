//! What must hold of a run that was read from a file, before anything indexes into it or draws it.

use crate::record::run::PerTick;
use crate::record::{
    Figure, Follows, GameCamera, Guide, HZ_LIMITS, History, MAX_SIGNAL, MAX_TICKS, Note, Query, RuleId, Run,
    RunBody, Why,
};
use glam::{Quat, Vec3};

/// Further than this the camera's arithmetic would overflow.
const MAX_DISTANCE_CM: f32 = 1e12;
const MAX_PIECES: usize = 100_000;
/// The longest sentence of a rule, which bounds how often it can repeat a name.
const MAX_RULE_BYTES: usize = 1000;
const MAX_NAME_BYTES: usize = 4000;

fn is_point(point: &Vec3) -> bool {
    point.abs().cmple(Vec3::splat(MAX_DISTANCE_CM)).all()
}

fn is_pose(position: &Vec3, rotation: &Quat) -> bool {
    is_point(position) && (rotation.length() - 1.0).abs() < 0.01
}

fn is_figure(figure: &Figure) -> bool {
    is_pose(&figure.centre, &figure.rotation()) && is_point(&figure.size) && figure.alpha.is_finite()
}

fn is_body(body: &RunBody) -> bool {
    let has_mesh = body.mesh.as_ref().is_none_or(|mesh| {
        mesh.triangles.len() == mesh.inner_edges.len() && mesh.triangles.as_flattened().iter().all(is_point)
    });
    is_pose(&body.position, &body.rotation) && body.pieces.iter().all(is_figure) && has_mesh
}

fn is_query(query: &Query<RuleId>) -> bool {
    [query.from, query.to, query.tilt].iter().all(is_point)
        && query.shape.is_none_or(|(_, size, yaw_deg)| is_point(&size) && yaw_deg.is_finite())
        && query.hit.is_none_or(|hit| is_point(&hit.point) && is_point(&hit.normal))
}

fn is_in_order(history: &History) -> bool {
    history.0.is_sorted_by_key(|change| change.tick)
}

impl<T> PerTick<T> {
    /// Items may follow the last tick: a game's frame can come too early for a tick of its own.
    fn fits(&self, ticks: usize, is_sound: impl Fn(&T) -> bool) -> bool {
        self.ends.len() <= ticks
            && self.ends.is_sorted()
            && self.ends.last().is_none_or(|end| *end <= self.items.len())
            && self.items.iter().all(is_sound)
    }
}

impl Run {
    /// Names the first part that does not fit the rest, if there is one.
    pub(super) fn check_consistency(&self) -> Result<(), String> {
        let (catalog, conditions, ticks) = (&self.catalog, &self.conditions, self.ticks);
        let has_rule = |why: &Why<RuleId>| usize::from(why.rule.0) < self.rules.len();
        let is_signal = |index: &usize| *index < catalog.signals.len();
        let is_guide =
            |guide: &Guide| !matches!(guide, Guide::Fixed(_, value) if !(-1e18..=1e18).contains(value));
        let mut tracks = self.signals.iter().chain(&self.bands);
        let parts = [
            ("tick rate", HZ_LIMITS.contains(&self.hz)),
            ("count of ticks", ticks <= MAX_TICKS && self.hashes.len() == ticks),
            (
                "list of signals",
                (self.signals.len(), self.bands.len()) == (catalog.signals.len(), catalog.bands.len()),
            ),
            (
                "signals",
                tracks.all(|track| {
                    track.len() == ticks
                        && track.extremes(0..ticks).is_none_or(|(low, high)| high.max(-low) <= MAX_SIGNAL)
                }),
            ),
            (
                "plots",
                catalog
                    .plots
                    .iter()
                    .all(|plot| plot.signals.iter().all(is_signal) && plot.guides.iter().all(is_guide)),
            ),
            (
                "sentences",
                self.rules.iter().all(|(rule, _)| rule.text.len() <= MAX_RULE_BYTES)
                    && self.names.iter().all(|name| name.len() <= MAX_NAME_BYTES),
            ),
            (
                "events",
                self.events.is_sorted_by_key(|event| event.tick)
                    && self.events.iter().all(|event| event.tick <= ticks && has_rule(&event.why)),
            ),
            (
                "figures",
                self.figures.fits(ticks, is_figure)
                    && self.fixed_figures.iter().all(|(_, figure)| is_figure(figure)),
            ),
            ("queries", self.queries.fits(ticks, |query| is_query(query) && has_rule(&query.why))),
            (
                "gauges",
                self.gauges.fits(ticks, |gauge| {
                    has_rule(&gauge.why) && gauge.points().iter().flatten().all(is_point)
                }),
            ),
            ("game's camera", self.cameras.iter().flatten().all(GameCamera::is_sound)),
            (
                "times of rows",
                self.row_times_sec.is_sorted_by(|a, b| a < b)
                    && self.row_times_sec.iter().all(|sec| (0.0..=self.duration_sec()).contains(sec)),
            ),
            ("trace", self.trace.is_sound(ticks)),
            ("notes", Note::first_fault(&conditions.notes).is_none()),
            ("checklist", self.checklist.fits(ticks, |(why, _)| has_rule(why))),
            (
                "contacts",
                self.pairs.values().all(|spans| {
                    spans.iter().all(|span| span.start <= span.end)
                        && spans.is_sorted_by(|a, b| a.start <= b.start && a.end <= b.end)
                }),
            ),
            (
                "poses",
                self.poses.values().all(|poses| {
                    poses.is_sorted_by_key(|(tick, ..)| *tick)
                        && poses.iter().all(|(_, position, rotation)| is_pose(position, rotation))
                }),
            ),
            (
                "bodies",
                conditions.bodies.iter().all(is_body)
                    && conditions.bodies.iter().map(|body| body.pieces.len()).sum::<usize>() <= MAX_PIECES,
            ),
            (
                "values",
                conditions
                    .cvars
                    .iter()
                    .map(|cvar| &cvar.history)
                    .chain(conditions.input.values())
                    .all(is_in_order),
            ),
            (
                "camera",
                conditions.view.is_none_or(|view| {
                    (1.0..=1e6).contains(&view.distance_cm)
                        && view.yaw_deg.abs() <= 360.0
                        && view.pitch_deg.abs() < 90.0
                        && !matches!(view.follows, Follows::Chase(sway) if !is_signal(&sway))
                }),
            ),
            (
                "metrics",
                self.results
                    .own
                    .iter()
                    .map(|own| &*own.metric.name)
                    .eq(conditions.own_metrics.iter().map(|own| &*own.name))
                    && self.metrics().all(|measured| measured.value.is_none_or(f64::is_finite)),
            ),
        ];
        let broken = parts.iter().find(|(_, holds)| !holds);
        broken.map_or(Ok(()), |(part, _)| Err(format!("its {part} cannot be right")))
    }
}
