//! The edits that leave a game's run as it was. Once a run has arrived, each is taken back in turn in the background.

use crate::cvar::Value;
use crate::editor::Playback;
use crate::job::{Job, Waker};
use crate::run::{Plan, Runner};
use crate::study::effect::{changed_cvars, has_no_effect};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

/// How long the values must rest first, so that during a drag the replay has the game to itself.
const QUIET: Duration = Duration::from_millis(400);

pub(crate) struct IdleEdits {
    /// The names of the CVars whose edits were last found to change nothing.
    names: BTreeSet<String>,
    /// The edits that were last looked into, by their CVars' names.
    edits: BTreeMap<String, Value>,
    /// Whether the plan has changed since.
    is_due: bool,
    /// Gives each name, and whether its edit is idle.
    job: Job<(String, bool)>,
}

impl IdleEdits {
    pub(super) fn new(wake: &Waker) -> Self {
        let job = Job::new("the search for edits with no effect", wake);
        Self { names: BTreeSet::new(), edits: BTreeMap::new(), is_due: false, job }
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Notes that the plan has changed. A mark lasts only while its CVar keeps its value.
    pub(super) fn follow(&mut self, plan: Option<&Plan>) {
        let value_now = |name: &str| {
            plan.and_then(|plan| Some(plan.values.get(plan.values.registry().find_exact(name)?)))
        };
        self.names.retain(|name| value_now(name) == self.edits.get(name));
        self.is_due = true;
        self.job.cancel();
    }

    /// Starts on the plan's edits once its run is on show, the newest first.
    pub(super) fn keep_up(&mut self, plan: &Plan, runner: &Arc<dyn Runner>, playback: &Playback) {
        if !self.is_due || playback.awaits_results() {
            return;
        }
        self.is_due = false;
        let edit = |id| (plan.values.registry().get(id).name.clone(), plan.values.get(id).clone());
        let in_use = plan.cvars();
        let mut edits: Vec<_> = changed_cvars(plan)
            .into_iter()
            .filter(|id| in_use.contains(id))
            .map(|id| (id, edit(id)))
            .collect();
        edits.sort_by_key(|(_, (name, value))| self.edits.get(name) == Some(value));
        self.edits = edits.iter().map(|(_, edit)| edit.clone()).collect();
        // A value that has been written back is no edit any more.
        self.names.retain(|name| self.edits.contains_key(name));
        if edits.is_empty() {
            return;
        }
        let (plan, runner, run) = (plan.clone(), runner.clone(), playback.share_run());
        // The processes that park for a moment need the cores for longer.
        let quiet = if plan.tune_tick > 0 { super::takes::quiet_time(runner.pace()) } else { QUIET };
        self.job.start(move |task| {
            if task.sleep(quiet) {
                for (id, (name, _)) in edits.into_iter().take_while(|_| !task.progress.is_cancelled()) {
                    task.send((name, has_no_effect(&*runner, &plan, &run, id, &task.progress)));
                }
            }
            Ok(())
        });
    }

    /// Takes in what has been found so far.
    pub(super) fn collect(&mut self) {
        while let Some(Ok((name, is_idle))) = self.job.next(Duration::ZERO) {
            _ = if is_idle { self.names.insert(name) } else { self.names.remove(&name) };
        }
    }
}
