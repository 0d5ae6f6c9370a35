//! Where a replay leaves the take that it is of: by a death, a restart or another landing.
//!
//! A tuned run always differs from its take a little, so the two are compared by their landmarks alone.

use super::Run;
use glam::Vec3;

/// The kinds of event after which the input no longer meets what it was played for.
const FATES: [&str; 5] = ["player", "game", "respawn", "destroyed", "recovery"];
const LANDINGS: [&str; 2] = ["landing", "land"];
const TAKE_OFFS: [&str; 2] = ["take_off", "jump"];
/// How long a landmark may be in coming, before the other run counts as having missed it.
const PATIENCE_SEC: f64 = 1.0;
/// Two landings are on one floor if that would be no steeper than this, as a rise over a run.
const FLOOR_SLOPE: f32 = 0.25;

/// The tick from which a replay is no longer its take.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Departure {
    pub tick: usize,
    /// What happens there, as in "it lands somewhere else".
    pub what: String,
}

struct Landmark<'a> {
    tick: usize,
    kind: &'a str,
    sentence: String,
    /// The actor's centre and its height, if it is there.
    actor_cm: Option<(Vec3, f32)>,
}

impl Landmark<'_> {
    fn is_landing(&self) -> bool {
        LANDINGS.contains(&self.kind)
    }

    fn is_level_with(&self, actor_cm: Option<(Vec3, f32)>) -> bool {
        self.actor_cm.zip(actor_cm).is_none_or(|((ours, height), (theirs, _))| {
            let apart = ours - theirs;
            apart.z.abs() <= (height / 2.0).max(FLOOR_SLOPE * apart.truncate().length())
        })
    }
}

/// A run's fates, and its landings on another level than it last stood on. A hop on the spot leads nowhere.
fn landmarks(run: &Run) -> Vec<Landmark<'_>> {
    let actor_cm = |tick| run.actor(tick).map(|actor| (actor.centre, actor.size.z));
    let mut found = Vec::new();
    let mut stood_cm = None;
    for event in &run.events {
        let (rule, tick) = (run.rule(&event.why), event.tick);
        let landmark = || Landmark {
            tick,
            kind: &rule.kind,
            sentence: run.sentence(&event.why),
            actor_cm: actor_cm(tick),
        };
        if TAKE_OFFS.contains(&&*rule.kind) {
            stood_cm = stood_cm.or(actor_cm(tick.saturating_sub(1)));
        } else if LANDINGS.contains(&&*rule.kind) {
            let from_cm = stood_cm
                .take()
                .map(|(from, height)| (actor_cm(tick).map_or(from, |(to, _)| to).with_z(from.z), height));
            found.extend(
                Some(landmark()).filter(|landing| from_cm.is_none() || !landing.is_level_with(from_cm)),
            );
        } else if FATES.contains(&&*rule.kind) && rule.reason != "pause" {
            stood_cm = None;
            found.push(landmark());
        }
    }
    found
}

impl Departure {
    /// Compares a replay with its take's own run. Both keep their shapes.
    pub fn of(replay: &Run, take: &Run) -> Option<Self> {
        let (ours, theirs) = (landmarks(replay), landmarks(take));
        let is_alike = |ours: &Landmark, theirs: &Landmark| {
            ours.kind == theirs.kind && (!ours.is_landing() || ours.is_level_with(theirs.actor_cm))
        };
        let shared = ours.iter().zip(&theirs).take_while(|(ours, theirs)| is_alike(ours, theirs)).count();
        let is_overdue = |landmark: &&Landmark, run: &Run| {
            !landmark.is_landing() || run.time_sec(landmark.tick) + PATIENCE_SEC < run.duration_sec()
        };
        let own = |ours: &Landmark| Self {
            tick: ours.tick,
            what: if ours.is_landing() { "it lands somewhere else".into() } else { ours.sentence.clone() },
        };
        let missed = |theirs: &Landmark| Self {
            tick: theirs.tick,
            what: match theirs.is_landing() {
                true => "it misses a landing of the take".into(),
                false => format!("in the take, {}", theirs.sentence),
            },
        };
        let departure = match (ours.get(shared), theirs.get(shared)) {
            (Some(ours), Some(theirs))
                if replay.time_sec(ours.tick) > take.time_sec(theirs.tick) + PATIENCE_SEC =>
            {
                missed(theirs)
            }
            (Some(ours), Some(_)) => own(ours),
            (Some(ours), None) => own(Some(ours).filter(|ours| is_overdue(ours, take))?),
            (None, theirs) => missed(theirs.filter(|theirs| is_overdue(theirs, replay))?),
        };
        // It cannot have left before the two differ at all.
        let tick = departure.tick.max(replay.first_difference(take)?);
        Some(Self { tick, ..departure }).filter(|_| tick < replay.ticks)
    }
}
