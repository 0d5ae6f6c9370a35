//! Edits of the input in use, which is the scene's script or a take: its presses, its moment and its checks.

use super::{Document, Snapshot, Takes};
use crate::cvar::CVarId;
use crate::record::{Expectation, OwnMetric, Wait};
use crate::run::{Scene, Take};
use crate::scene::{InputLine, Moment, first_tick_from};
use crate::text::excerpt;

/// Which input is meant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::editor) enum Input {
    Script,
    /// The one that is in use.
    Take,
}

/// Keeps the metrics that some checks name, and those that these name in turn.
fn keep_those_used(metrics: &mut Vec<OwnMetric>, checks: &[Expectation]) {
    let mut unused = std::mem::take(metrics);
    let mut texts: Vec<_> = checks.iter().filter_map(|check| check.metric.clone()).collect();
    while let Some(text) = texts.pop() {
        for used in unused.extract_if(.., |metric| text.contains(&metric.name)) {
            texts.push(used.expression.clone());
            metrics.push(used);
        }
    }
}

impl Document {
    fn edit_takes(&mut self, change: impl FnOnce(&mut Takes)) -> Result<(), String> {
        let mut takes = self.takes.clone();
        change(&mut takes);
        if let Some(take) = takes.in_use() {
            let (mut scene, _) = take.replayed(&self.known_scene(), self.preset.values());
            scene.check(self.registry()).map_err(|fault| fault.cause)?;
        }
        if takes != self.takes {
            self.end_gesture();
            self.edit(Snapshot::Takes(takes));
        }
        Ok(())
    }

    fn edit_take(&mut self, change: impl FnOnce(&mut Take)) -> Result<(), String> {
        self.edit_takes(|takes| _ = takes.in_use_mut().map(change))
    }

    /// Puts another take in use. That is no edit.
    pub(in crate::editor) fn use_take(&mut self, place: usize) {
        self.content.takes.use_take(place);
    }

    pub(in crate::editor) fn rename_take(&mut self, place: usize, name: &str) -> Result<(), String> {
        let name = Some(excerpt(name.trim())).filter(|name| !name.is_empty()).ok_or("a take needs a name")?;
        let before = self.takes.clone();
        self.edit_takes(|takes| _ = takes.get_mut(place).map(|take| take.name.clone_from(&name)))?;
        self.follow_renames_in_grid(&before);
        Ok(())
    }

    pub(in crate::editor) fn remove_take(&mut self, place: usize) {
        let mut takes = self.takes.clone();
        takes.remove(place);
        self.end_gesture();
        self.edit(Snapshot::Takes(takes));
    }

    /// Ends the take in use at a time. `waits` are those of its replay at `hz`.
    pub(in crate::editor) fn trim_take(
        &mut self,
        end_sec: f64,
        hz: u32,
        waits: &[Wait],
    ) -> Result<(), String> {
        self.edit_take(|take| {
            take.trim(first_tick_from(end_sec, take.hz), if take.hz == hz { waits } else { &[] })
        })
    }

    /// Replaces the checks of the take in use.
    pub(in crate::editor) fn set_take_checks(&mut self, checks: Vec<Expectation>) -> Result<(), String> {
        let Some(take) = self.takes.in_use() else { return Ok(()) };
        let mut metrics = take.in_scene(&self.scene.edited, self.registry()).metrics;
        keep_those_used(&mut metrics, &checks);
        self.edit_take(|take| (take.expect, take.metrics) = (checks, metrics))
    }

    /// Has the input start with a CVar's current value, even before its moment, and never edit that.
    pub(in crate::editor) fn start_with(&mut self, input: Input, id: CVarId) -> Result<(), String> {
        let (name, value) = (self.registry().get(id).name.clone(), self.values().get(id).clone());
        if input == Input::Take {
            return self.edit_take(|take| take.start_with(&name, value));
        }
        let (known, mut scene) = (self.known_scene(), Scene::clone(&self.scene.edited));
        let is_of_another = |name: &str| known.find_cvar(self.registry(), name) != Some(id);
        scene.edits.retain(|edit| is_of_another(&edit.name));
        scene.lead_in_values.retain(|own, _| is_of_another(own));
        if self.moment(None).is_some() {
            scene.lead_in_values.insert(name, value);
        }
        self.end_gesture();
        self.edit_scene(scene)
    }

    pub(in crate::editor) fn set_lines(&mut self, input: Input, lines: Vec<InputLine>) -> Result<(), String> {
        if input == Input::Take {
            return self.edit_take(|take| (take.input, take.is_reworked) = (lines, true));
        }
        let mut scene = Scene::clone(&self.scene.edited);
        scene.input = lines;
        self.end_gesture();
        self.edit_scene(scene)
    }

    /// The moment of a take, or else of the script.
    pub(in crate::editor) fn moment(&self, take: Option<&Take>) -> Option<Moment> {
        let scene = &self.scene.edited;
        take.map_or_else(
            || self.takes.script_moment_within(scene.duration_sec).or(scene.moment()),
            |take| take.moment,
        )
    }

    pub(in crate::editor) fn set_moment(
        &mut self,
        input: Input,
        moment: Option<Moment>,
    ) -> Result<(), String> {
        if input == Input::Take {
            return self.edit_take(|take| take.moment = moment);
        }
        if moment.is_none() && self.scene.edited.moment().is_some() {
            let mut scene = Scene::clone(&self.scene.edited);
            (scene.tune_from_sec, scene.measure_from_sec) = (None, None);
            self.edit_scene(scene)?;
        }
        self.edit_takes(|takes| takes.script_moment = moment)
    }
}
