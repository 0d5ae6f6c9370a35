//! What the user has made, and every undoable change to it.

use super::Place;
use super::history::History;
use super::open_preset::{OpenPreset, OwnValues};
use super::open_scene::OpenScene;
use super::take::{self, Take};
use crate::cvar::{CVarId, Declaration, Origin, Value, Values};
use crate::mechanics::registry;
use crate::run::{Plan, Scene};
use crate::study::{Knob, Setup};
use std::collections::HashMap;
use std::mem::replace;
use std::sync::Arc;

/// The values that the current ones are compared with.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Baseline {
    pub title: String,
    pub values: Values,
    /// What the preset's values are called since a swap, for as long as they stay these.
    swapped_in: Option<(String, OwnValues)>,
}

impl Baseline {
    pub(super) fn new(title: String, values: Values) -> Self {
        Self { title, values, swapped_in: None }
    }
}

/// Values for some knobs.
pub(crate) type Trial = Vec<(Knob, Value)>;

#[derive(Debug)]
enum Snapshot {
    Values(OwnValues),
    Swap(OwnValues, Option<Baseline>),
    Scene(Arc<Scene>),
    Take(Option<Arc<Take>>),
    /// All that a study's run can change.
    Trial(OwnValues, Arc<Scene>, Option<u32>),
}

/// The parts of a document that undo changes.
#[derive(Debug)]
pub(crate) struct Content {
    pub preset: OpenPreset,
    pub scene: OpenScene,
    pub baseline: Option<Baseline>,
    pub take: Option<Arc<Take>>,
    /// The user's choice, over the scene's own rate.
    pub(super) hz: Option<u32>,
}

impl Content {
    fn swap(&mut self, snapshot: Snapshot) -> Snapshot {
        match snapshot {
            Snapshot::Values(own) => Snapshot::Values(replace(&mut self.preset.own, own)),
            Snapshot::Swap(own, baseline) => {
                Snapshot::Swap(replace(&mut self.preset.own, own), replace(&mut self.baseline, baseline))
            }
            Snapshot::Scene(scene) => Snapshot::Scene(self.scene.replace(scene)),
            Snapshot::Trial(own, scene, hz) => Snapshot::Trial(
                replace(&mut self.preset.own, own),
                self.scene.replace(scene),
                replace(&mut self.hz, hz),
            ),
            Snapshot::Take(take) => Snapshot::Take(replace(&mut self.take, take)),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Document {
    pub(super) content: Content,
    /// A run of a study that is shown in place of the document's own, until the next edit.
    pub trial: Option<Trial>,
    history: History<Snapshot>,
    /// The takes of scenes that were open earlier.
    other_takes: HashMap<Place, Arc<Take>>,
}

impl std::ops::Deref for Document {
    type Target = Content;

    fn deref(&self) -> &Content {
        &self.content
    }
}

impl Document {
    pub(super) fn new(preset: OpenPreset, scene: OpenScene) -> Self {
        Self {
            content: Content { preset, scene, baseline: None, take: None, hz: None },
            trial: None,
            history: History::default(),
            other_takes: HashMap::new(),
        }
    }

    fn edit(&mut self, next: Snapshot) {
        let before = self.content.swap(next);
        self.history.record(before);
    }

    fn edit_values(&mut self, change: impl FnOnce(&mut OwnValues)) {
        let mut own = self.preset.own.clone();
        change(&mut own);
        if own != self.preset.own {
            self.edit(Snapshot::Values(own));
        }
    }

    /// Sets several CVars as one step. Nothing changes unless all are valid.
    pub(super) fn set(&mut self, changes: impl IntoIterator<Item = (CVarId, Value)>) -> Result<(), String> {
        let own = self.own_with(changes)?;
        self.edit_values(|old| *old = own);
        Ok(())
    }

    /// Makes a study's values the document's own, as one step.
    pub(super) fn adopt(&mut self, trial: &Trial) -> Result<(), String> {
        let setup = Setup { scene: self.scene.edited.clone(), values: self.preset.values(), hz: self.hz }
            .with(trial)?;
        let cvars = trial
            .iter()
            .filter_map(|(knob, value)| Some((knob.cvar(setup.values.registry())?, value.clone())));
        let own = self.own_with(cvars)?;
        self.edit(Snapshot::Trial(own, setup.scene, setup.hz));
        Ok(())
    }

    fn own_with(&self, changes: impl IntoIterator<Item = (CVarId, Value)>) -> Result<OwnValues, String> {
        let mut own = self.preset.own.clone();
        for (id, value) in changes {
            let value = self.preset.saved.registry().get(id).validate(value)?;
            match self.preset.needs_entry(id, &value) || self.scene_sets(id) {
                true => own.insert(id, value),
                false => own.remove(&id),
            };
        }
        Ok(own)
    }

    /// Whether the scene has a value that would show through if the preset had none.
    fn scene_sets(&self, id: CVarId) -> bool {
        let scene = &self.scene.edited;
        let mut names = scene.values.keys().chain(scene.edits.iter().map(|edit| &edit.name));
        names.any(|name| registry().find(name) == Some(id))
    }

    pub(super) fn reset(&mut self, id: CVarId) {
        self.edit_values(|own| drop(own.remove(&id)));
    }

    pub(super) fn revert(&mut self) {
        let saved = self.preset.saved.own.clone();
        self.edit_values(|own| *own = saved);
    }

    pub(super) fn edit_scene(&mut self, mut scene: Scene) -> Result<(), String> {
        scene.check(registry()).map_err(|fault| fault.cause)?;
        self.hz.map(|hz| scene.ticks_at(hz)).transpose()?;
        if scene != *self.scene.edited {
            self.edit(Snapshot::Scene(Arc::new(scene)));
        }
        Ok(())
    }

    pub(super) fn keep_take(&mut self, take: Take) {
        self.history.end_gesture();
        self.edit(Snapshot::Take(Some(Arc::new(take))));
    }

    pub(super) fn pin_current(&mut self) {
        self.content.baseline = Some(Baseline::new(self.values_title(), self.preset.values()));
    }

    /// What the current values are called beside the baseline.
    pub fn values_title(&self) -> String {
        let swapped_in = self.baseline.as_ref().and_then(|baseline| baseline.swapped_in.as_ref());
        swapped_in
            .filter(|(_, own)| *own == self.preset.own)
            .map_or_else(|| self.preset.title(), |(title, _)| title.clone())
    }

    pub(super) fn swap_with_baseline(&mut self) {
        let Some(baseline) = &self.baseline else {
            return;
        };
        let current = self.preset.values();
        let entry = |(id, cvar): (CVarId, &Declaration)| {
            let theirs = baseline.values.registry().find_exact(&cvar.name);
            // A shadowed name means another thing on each side.
            let theirs = theirs.filter(|theirs| {
                baseline.values.registry().is_built_in(*theirs) == current.registry().is_built_in(id)
            });
            let value = theirs.and_then(|theirs| cvar.validate(baseline.values.get(theirs).clone()).ok());
            let value = value.unwrap_or_else(|| current.get(id).clone());
            let was_set = theirs.is_some_and(|theirs| *baseline.values.origin(theirs) != Origin::Default);
            (self.preset.needs_entry(id, &value) || was_set && self.scene_sets(id)).then_some((id, value))
        };
        let own: OwnValues = current.registry().iter().filter_map(entry).collect();
        let swapped_in = Some((baseline.title.clone(), own.clone()));
        self.edit(Snapshot::Swap(
            own,
            Some(Baseline { title: self.values_title(), values: current, swapped_in }),
        ));
    }

    pub(super) fn open_preset(&mut self, preset: OpenPreset) {
        self.content.preset = preset;
        self.content.baseline.iter_mut().for_each(|baseline| baseline.swapped_in = None);
        self.history
            .forget(|step| matches!(step, Snapshot::Values(_) | Snapshot::Swap(..) | Snapshot::Trial(..)));
    }

    /// Adds a game's CVars to the open preset, and keeps its edits. Returns what to warn of.
    pub(super) fn declare(&mut self, cvars: &[Declaration]) -> Vec<String> {
        let (old, mut saved) = (&self.preset.saved, self.preset.saved.clone());
        let (mut fitting, mut refused) = (Vec::new(), Vec::new());
        for cvar in cvars {
            let id = old.registry().find_own(&cvar.name);
            match id.and_then(|id| self.preset.own.get(&id)).map(|own| cvar.validate(own.clone())) {
                Some(Err(cause)) => refused.push(format!("the game's {cause}; reset it, and link again")),
                _ => fitting.push(cvar.clone()),
            }
        }
        refused.extend(saved.declare(&fitting).into_iter().map(String::from));
        let (shadowed, mut changes) = (saved.registry().shadowed().clone(), self.preset.changes());
        let newly_shadowed: Vec<_> = shadowed.difference(old.registry().shadowed()).collect();
        if !newly_shadowed.is_empty() {
            refused.extend(saved.registry().shadow_warnings());
        }
        // An edit in our units must not reach a game that means another thing by the name.
        let mut dropped = Vec::new();
        for cvar in newly_shadowed.iter().map(|id| old.registry().get(**id)) {
            if let Some(Some(value)) = changes.get(&cvar.name) {
                dropped.push(format!("{} = {value} {}", cvar.name, cvar.unit));
                changes.remove(&cvar.name);
            }
        }
        if !dropped.is_empty() {
            refused.insert(0, format!("your edit of the built-in {} is dropped", dropped.join(" and ")));
        }
        // Undo's steps hold values by id, and stay good while the file's names mean what they meant.
        if saved.own.keys().eq(old.own.keys()) && newly_shadowed.is_empty() {
            let registry = saved.registry().clone();
            let retype = |own: &mut OwnValues| {
                own.retain(|id, value| {
                    registry.get(*id).validate(value.clone()).map(|valid| *value = valid).is_ok()
                });
            };
            retype(&mut self.content.preset.own);
            for step in self.history.steps_mut() {
                if let Snapshot::Values(own) | Snapshot::Swap(own, _) | Snapshot::Trial(own, ..) = step {
                    retype(own);
                }
            }
            self.content.preset.saved = saved;
        } else {
            let mut preset = OpenPreset::new(saved);
            preset.apply(changes);
            self.open_preset(preset);
        }
        refused
    }

    pub(super) fn open_scene(&mut self, scene: OpenScene) {
        let (left, content) = (self.scene.place(), &mut self.content);
        self.other_takes.extend(content.take.take().map(|take| (left, take)));
        content.take = self.other_takes.remove(&scene.place());
        // A saved take replays at its own rate, and a long scene may not fit the chosen one.
        content.hz = content.hz.filter(|hz| scene.edited.hz.is_none() && scene.edited.ticks_at(*hz).is_ok());
        content.scene = scene;
        self.history
            .forget(|step| matches!(step, Snapshot::Scene(_) | Snapshot::Take(_) | Snapshot::Trial(..)));
    }

    pub(super) fn undo(&mut self) {
        self.history.undo(|step| self.content.swap(step));
    }

    pub(super) fn redo(&mut self) {
        self.history.redo(|step| self.content.swap(step));
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub(super) fn end_gesture(&mut self) {
        self.history.end_gesture();
    }

    /// The run of the script, or of a take, under a preset's values.
    pub(super) fn plan(&self, take: Option<&Take>, values: Values) -> Result<Plan, String> {
        let scene = &self.scene.edited;
        let scene = take.map_or_else(|| scene.clone(), |take| Arc::new(take.in_scene(scene)));
        take::plan(scene, values, self.hz)
    }

    /// The values that the user sees: the preset's, and the scene's where the preset has none.
    pub(super) fn values(&self) -> Values {
        let (mut values, scene) = (self.preset.values(), &self.scene.edited);
        let edits = scene.edits.iter().map(|edit| (&edit.name, &edit.value));
        for (name, value) in scene.values.iter().chain(edits) {
            if let Some(id) = registry().find(name)
                && matches!(values.origin(id), Origin::Default | Origin::Scene)
                && let Ok(value) = registry().get(id).validate(value.clone())
            {
                values.set(id, value, Origin::Scene);
            }
        }
        values
    }
}
