//! The times of races that were finished by hand.

use crate::cvar::Value;
use crate::run::Simulation;
use crate::text::{FORMAT_VERSION, FileError, Inputs, Source};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// What must be the same for two times to be compared.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Rules {
    /// The actor and the bodies, as a scene file has them.
    scene: String,
    /// The CVars that the mechanic reads, where they are not at their defaults.
    values: BTreeMap<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Finish {
    pub race_sec: f64,
    #[serde(default)]
    pub recoveries: u32,
    rules: Rules,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(rename = "Times")]
struct Stored {
    version: u32,
    runs: Vec<Finish>,
}

#[derive(Debug, Default)]
pub(crate) struct Times {
    path: Option<PathBuf>,
    finishes: Vec<Finish>,
    /// The rules of the race in progress, if it has been played by hand from its start.
    racing_under: Option<Rules>,
}

impl Rules {
    fn of(simulation: &Simulation) -> Self {
        let values = simulation.values();
        let groups = simulation.mechanic().cvar_groups;
        let is_read = |name: &str| name.split_once('.').is_some_and(|(group, _)| groups.contains(&group));
        let changed = values
            .registry()
            .stock()
            .iter()
            .filter(|(id, cvar)| is_read(&cvar.name) && *values.get(*id) != cvar.default);
        let values = changed.map(|(id, cvar)| (cvar.name.clone(), values.get(id).clone())).collect();
        Self { scene: simulation.plan().scene.actor_and_bodies_ron(), values }
    }
}

fn read(path: &std::path::Path) -> Result<Vec<Finish>, FileError> {
    if !path.exists() {
        return Ok(Vec::new());
    }
    let source = Source::read(path)?;
    source.expect("Times")?;
    Ok(source.deserialize::<Stored>()?.runs)
}

impl Times {
    pub(in crate::editor) fn open(path: Option<PathBuf>) -> Self {
        let finishes = path.as_deref().and_then(|path| read(path).ok()).unwrap_or_default();
        Self { path, finishes, racing_under: None }
    }

    /// The finishes under this run's rules, best first, and how many there are under others.
    pub fn under_rules_of(&self, simulation: &Simulation) -> (Vec<&Finish>, usize) {
        let rules = Rules::of(simulation);
        let (mut same, other): (Vec<_>, Vec<_>) =
            self.finishes.iter().partition(|finish| finish.rules == rules);
        same.sort_by(|a, b| a.race_sec.total_cmp(&b.race_sec));
        (same, other.len())
    }

    /// What to tell the user of a finish, before it is kept.
    pub(super) fn describe(&self, finish: &Finish) -> String {
        let rivals = self.finishes.iter().filter(|other| other.rules == finish.rules);
        match rivals
            .map(|other| other.race_sec)
            .reduce(f64::min)
            .filter(|best_sec| *best_sec <= finish.race_sec)
        {
            Some(best_sec) => {
                format!("{:.3} s. The best under these rules is {best_sec:.3} s", finish.race_sec)
            }
            None => format!("{:.3} s: the best under these rules", finish.race_sec),
        }
    }

    pub(super) fn abandon_race(&mut self) {
        self.racing_under = None;
    }

    /// Looks at the ticks that were played by hand from `first_tick` on, and returns a finish that counts.
    pub(super) fn follow(&mut self, simulation: &Simulation, first_tick: usize) -> Option<Finish> {
        let contest = simulation.mechanic().contest.as_ref()?;
        let run = simulation.run();
        let ticks = first_tick.saturating_sub(1)..run.ticks;
        let (lowest_sec, _) = run.signals[contest.clock].extremes(ticks.clone())?;
        let before_sec = run.signals[contest.clock].get(ticks.start)?;
        if first_tick == 0 || lowest_sec == 0.0 || lowest_sec < before_sec {
            self.racing_under = Some(Rules::of(simulation));
        }
        let race_sec = run.metric(contest.time)?;
        let rules = self.racing_under.take()?;
        Some(Finish { race_sec, recoveries: run.metric(contest.recoveries)? as u32, rules })
    }

    /// Adds a finish to the file as it is now, since another editor may have added to it. A file that
    /// cannot be read is left alone.
    pub(super) fn keep(&mut self, finish: Finish) -> Result<(), FileError> {
        self.finishes.push(finish.clone());
        let Some(path) = &self.path else {
            return Ok(());
        };
        let stored = Stored { version: FORMAT_VERSION, runs: [read(path)?, vec![finish]].concat() };
        let text = ron::ser::to_string_pretty(&stored, ron::ser::PrettyConfig::new().depth_limit(2));
        Inputs::default()
            .save(path, text.map_err(|error| FileError::new(path.display(), error))?.as_bytes())?;
        self.finishes = stored.runs;
        Ok(())
    }
}
