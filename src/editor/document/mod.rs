//! What the user has made, and every undoable change to it. Nothing here starts a thread.

pub(crate) mod console;
mod declarations;
mod drawing;
mod game;
mod grid;
mod history;
mod input;
pub(super) mod logs;
mod open_preset;
mod open_scene;
mod plans;
mod project;
mod remarks;
mod takes;
mod variants;

pub(super) use grid::GridChoices;
pub(crate) use grid::{GridChoice, GridInput};
pub(super) use input::Input;
pub(super) use open_preset::OpenPreset;
pub(super) use open_scene::OpenScene;
pub(super) use project::ProjectKey;
pub(super) use remarks::RecordingNotes;
pub(crate) use takes::Takes;
pub(crate) use variants::{KeptRun, MAX_VARIANTS, Placement, Variant, VariantSource};

use super::Place;
use crate::cvar::{CVarId, Registry, Value};
use crate::preset::About;
use crate::record::{Expectation, OwnMetric};
use crate::run::{Scene, Take};
use crate::scene::{GameBuild, GameSpec, SceneActor};
use crate::study::{Knob, Setup};
use history::History;
use open_preset::OwnValues;
use std::collections::BTreeMap;
use std::mem::replace;
use std::sync::Arc;

/// Values for some knobs: a run of a study.
pub(crate) type Trial = Vec<(Knob, Value)>;

/// The metrics that the user has added to runs that have no scene, by the runs' titles.
pub(super) type RunMetrics = BTreeMap<String, Vec<OwnMetric>>;

/// One undo step: how some parts stood before an edit.
#[derive(Debug)]
enum Snapshot {
    Values(OwnValues),
    Swap(OwnValues, Vec<Variant>),
    Variants(Vec<Variant>),
    Scene(Arc<Scene>),
    Takes(Takes),
    RunMetrics(RunMetrics),
    RecordingNotes(RecordingNotes),
    About(About),
    /// All that a study's run can change.
    Trial(OwnValues, Arc<Scene>, Option<u32>),
}

/// The parts of a document that undo changes.
#[derive(Debug)]
pub(crate) struct Content {
    pub preset: OpenPreset,
    pub scene: OpenScene,
    /// In the order in which they were added.
    pub variants: Vec<Variant>,
    pub takes: Takes,
    pub(super) run_metrics: RunMetrics,
    pub(super) recording_notes: RecordingNotes,
    /// The user's choice of tick rate, over the scene's own.
    pub(super) hz: Option<u32>,
}

impl Content {
    fn swap(&mut self, snapshot: Snapshot) -> Snapshot {
        match snapshot {
            Snapshot::Values(own) => Snapshot::Values(replace(&mut self.preset.own, own)),
            Snapshot::Swap(own, variants) => {
                Snapshot::Swap(replace(&mut self.preset.own, own), replace(&mut self.variants, variants))
            }
            Snapshot::Variants(variants) => Snapshot::Variants(replace(&mut self.variants, variants)),
            Snapshot::Scene(scene) => Snapshot::Scene(self.scene.replace(scene)),
            Snapshot::Trial(own, scene, hz) => Snapshot::Trial(
                replace(&mut self.preset.own, own),
                self.scene.replace(scene),
                replace(&mut self.hz, hz),
            ),
            Snapshot::About(about) => Snapshot::About(replace(&mut self.preset.about, about)),
            Snapshot::RecordingNotes(notes) => {
                Snapshot::RecordingNotes(replace(&mut self.recording_notes, notes))
            }
            Snapshot::Takes(takes) => Snapshot::Takes(replace(&mut self.takes, takes)),
            Snapshot::RunMetrics(metrics) => Snapshot::RunMetrics(replace(&mut self.run_metrics, metrics)),
        }
    }
}

/// The work that has no file of the user's, and that the editor keeps from one session to the next.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct LooseWork {
    /// Each scene's takes.
    pub takes: BTreeMap<Place, Takes>,
    pub hz: Option<u32>,
    /// Those of every project.
    pub variants: Vec<Variant>,
    pub aligned_on: Option<String>,
    pub grids: GridChoices,
    pub run_metrics: RunMetrics,
    pub recording_notes: RecordingNotes,
    /// The name of the game that each preset was last sent to.
    pub preset_games: BTreeMap<Place, String>,
    pub logs: logs::LogMemory,
}

/// The open preset and scene, with the takes and the variants.
#[derive(Debug)]
pub(crate) struct Document {
    content: Content,
    /// A run of a study that is shown in place of the document's own, until the next edit.
    pub trial: Option<Trial>,
    /// The loadout and the rate of the grid's cell that is being watched. They stand in for the scene's own.
    pub watched: Trial,
    /// The kind of event that the variants are lined up on.
    pub aligned_on: Option<String>,
    /// The build of the scene's game that plans mean, named for the open preset. It is absent until a launch.
    build: Option<GameBuild>,
    preset_games: BTreeMap<Place, String>,
    /// The open scene's own actor, and the one with the preset's item that stands in for it.
    lent_item: Option<[crate::mechanics::ActorSpec; 2]>,
    history: History<Snapshot>,
    /// The takes of scenes that were open earlier.
    other_takes: BTreeMap<Place, Takes>,
    /// How often another preset has been opened. Saving one under a new name, or reloading it, does not count.
    pub opened_preset_count: usize,
    /// The open scene's project.
    pub(super) project: ProjectKey,
    /// The variants of the other projects.
    other_variants: Vec<Variant>,
    grids: GridChoices,
    logs: logs::LogMemory,
}

impl std::ops::Deref for Document {
    type Target = Content;

    fn deref(&self) -> &Content {
        &self.content
    }
}

impl Document {
    pub(super) fn new(preset: OpenPreset, scene: OpenScene, work: LooseWork) -> Self {
        let LooseWork {
            takes,
            hz,
            variants,
            aligned_on,
            grids,
            run_metrics,
            recording_notes,
            preset_games,
            logs,
        } = work;
        let content = Content {
            preset,
            scene: scene.clone(),
            variants: Vec::new(),
            takes: Takes::default(),
            run_metrics,
            recording_notes,
            hz,
        };
        let mut document = Self {
            content,
            trial: None,
            watched: Trial::new(),
            aligned_on,
            build: None,
            preset_games,
            lent_item: None,
            history: History::default(),
            other_takes: takes,
            opened_preset_count: 0,
            project: ProjectKey::of(&scene.edited),
            other_variants: variants,
            grids,
            logs,
        };
        document.open_scene(scene);
        document.swap_variants_for_project();
        document
    }

    pub(super) fn loose_work(&self) -> LooseWork {
        let mut takes = self.other_takes.clone();
        if self.takes.has_work() {
            takes.insert(self.scene.place(), self.takes.clone());
        }
        LooseWork {
            takes,
            hz: self.hz,
            variants: [&self.variants[..], &self.other_variants].concat(),
            aligned_on: self.aligned_on.clone(),
            grids: self.grids.clone(),
            run_metrics: self.run_metrics.clone(),
            recording_notes: self.recording_notes.clone(),
            preset_games: self.preset_games.clone(),
            logs: self.logs.clone(),
        }
    }

    /// The CVars that there are under the open preset.
    pub fn registry(&self) -> &Arc<Registry> {
        self.preset.saved.registry()
    }

    /// The game that plays the open scene, if one does.
    pub fn game_spec(&self) -> Option<&GameSpec> {
        self.scene.edited.actor.game()
    }

    /// The open scene, with what is known of its game.
    pub(super) fn known_scene(&self) -> Arc<Scene> {
        self.with_build(&self.scene.edited)
    }

    /// A scene of the open one's game, with what is known of that.
    fn with_build(&self, scene: &Arc<Scene>) -> Arc<Scene> {
        let mut scene = scene.clone();
        if scene.actor.game().is_some() {
            Arc::make_mut(&mut scene).set_build(self.build.clone());
        }
        scene
    }

    /// The name of the game that the open preset's values were tuned for, if it has any.
    pub fn game_of_preset(&self) -> Option<&str> {
        let owner = self.preset_games.get(&self.preset.place())?;
        let inherited = &self.preset.saved.inherited;
        (!self.preset.own.is_empty() || self.registry().iter().any(|(id, _)| inherited.is_set(id)))
            .then_some(owner)
    }

    /// Notes that the open preset is tuned on the game of this name.
    pub(super) fn give_preset_to(&mut self, game: &str) {
        self.preset_games.insert(self.preset.place(), game.into());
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
        let ids = trial.iter().filter_map(|(knob, _)| knob.cvar(self.registry()));
        let own = self.own_with(ids.map(|id| (id, setup.values.get(id).clone())))?;
        self.edit(Snapshot::Trial(own, setup.scene, setup.hz));
        Ok(())
    }

    fn own_with(&self, changes: impl IntoIterator<Item = (CVarId, Value)>) -> Result<OwnValues, String> {
        let mut own = self.preset.own.clone();
        for (id, value) in changes {
            let value = self.registry().get(id).validate(value)?;
            match self.preset.needs_entry(id, &value) || self.scene_sets(id) {
                true => own.insert(id, value),
                false => own.remove(&id),
            };
        }
        Ok(own)
    }

    /// The values that the scene starts with, and then those of its timed edits.
    fn scene_values(&self) -> Vec<(CVarId, Value)> {
        let scene = self.known_scene();
        let registry = self.registry();
        scene.start_values(registry).chain(scene.timed_values(registry).map(|(_, edit)| edit)).collect()
    }

    /// Whether the scene has a value that would show through if the preset had none.
    fn scene_sets(&self, id: CVarId) -> bool {
        self.scene_values().iter().any(|(set, _)| *set == id)
    }

    pub(super) fn reset(&mut self, id: CVarId) {
        self.edit_values(|values| drop(values.remove(&id)));
    }

    pub(super) fn revert(&mut self) {
        let saved = self.preset.saved.own.clone();
        self.edit_values(|values| *values = saved);
        if self.preset.edited_about().is_some() {
            self.edit(Snapshot::About(self.preset.saved.about.clone()));
        }
    }

    pub(super) fn edit_scene(&mut self, mut scene: Scene) -> Result<(), String> {
        scene.check(self.registry()).map_err(|fault| fault.cause)?;
        self.hz.map(|hz| scene.ticks_at(hz)).transpose()?;
        if scene != *self.scene.edited {
            self.edit(Snapshot::Scene(Arc::new(scene)));
        }
        Ok(())
    }

    /// Adds expectations to the script or the take, in place of any on the same subjects.
    pub(super) fn expect(&mut self, expectations: Vec<Expectation>, input: Input) -> Result<(), String> {
        let is_kept = |old: &Expectation| expectations.iter().all(|new| new.subject() != old.subject());
        if let Some(take) = self.takes.in_use().filter(|_| input == Input::Take) {
            let kept = take.expect.iter().filter(|old| is_kept(old));
            return self.set_take_checks(kept.chain(&expectations).cloned().collect());
        }
        let mut scene = Scene::clone(&self.scene.edited);
        scene.expect.retain(is_kept);
        scene.expect.extend(expectations);
        self.end_gesture();
        self.edit_scene(scene)
    }

    /// Sets the metrics that are added to every run of this title that has no scene.
    pub(super) fn set_run_metrics(&mut self, title: &str, added: Vec<OwnMetric>) {
        let mut metrics = self.run_metrics.clone();
        metrics.insert(title.into(), added);
        metrics.retain(|_, added| !added.is_empty());
        self.edit(Snapshot::RunMetrics(metrics));
    }

    /// Sets the tick rate, unless the script or the take would then be too long.
    pub(super) fn set_tick_rate(&mut self, hz: u32, take: Option<&Take>) -> Result<(), String> {
        let old = self.content.hz.replace(hz);
        self.plan(take, self.preset.values()).map(drop).inspect_err(|_| self.content.hz = old)
    }

    pub(super) fn keep_take(&mut self, take: Take) {
        self.history.end_gesture();
        self.edit(Snapshot::Takes(self.takes.with_sparing(take, &self.takes_in_grid())));
    }

    pub(super) fn open_preset(&mut self, preset: OpenPreset) {
        self.opened_preset_count += usize::from(preset.place() != self.preset.place());
        self.content.preset = preset;
        for variant in self.content.variants.iter_mut().chain(&mut self.other_variants) {
            variant.swapped_in = None;
        }
        self.history.forget(|step| {
            matches!(
                step,
                Snapshot::Values(_) | Snapshot::About(_) | Snapshot::Swap(..) | Snapshot::Trial(..)
            )
        });
    }

    pub(super) fn open_scene(&mut self, scene: OpenScene) {
        let left = self.scene.place();
        let registry = self.registry().clone();
        let content = &mut self.content;
        if content.takes.has_work() {
            self.other_takes.insert(left, std::mem::take(&mut content.takes));
        }
        // A take may come from a file that has been tampered with.
        let is_playable = |take: &Take| take.in_scene(&scene.edited, &registry).check(&registry).is_ok();
        if self.other_takes.get(&scene.place()).is_some_and(|takes| takes.in_use().is_none_or(is_playable)) {
            content.takes = self.other_takes.remove(&scene.place()).unwrap_or_default();
        }
        // A saved take replays at its own rate, and a long scene may not fit the chosen one.
        content.hz = content.hz.filter(|hz| scene.edited.hz.is_none() && scene.edited.ticks_at(*hz).is_ok());
        content.scene = scene;
        self.lent_item = None;
        self.watched.clear();
        self.follow_project();
        self.history
            .forget(|step| matches!(step, Snapshot::Scene(_) | Snapshot::Takes(_) | Snapshot::Trial(..)));
    }

    /// Takes on the preset as it stands after saving. That is no edit.
    pub(super) fn note_preset_saved(&mut self, preset: OpenPreset) {
        let owner = self.preset_games.get(&self.preset.place()).cloned();
        self.preset_games.extend(owner.map(|owner| (preset.place(), owner)));
        self.content.preset = preset;
    }

    /// Takes on the scene as it stands after saving. That is no edit.
    pub(super) fn note_scene_saved(&mut self, scene: OpenScene) {
        self.move_in_grid(&scene.place());
        self.content.scene = scene;
    }

    /// Reads again the levels whose files have changed, and says whether any had.
    pub(super) fn refresh_levels(&mut self) -> Result<bool, crate::text::FileError> {
        self.content.scene.refresh_levels()
    }

    pub(super) fn undo(&mut self) {
        let takes = self.takes.clone();
        self.history.undo(|step| self.content.swap(step));
        self.follow_renames_in_grid(&takes);
    }

    pub(super) fn redo(&mut self) {
        let takes = self.takes.clone();
        self.history.redo(|step| self.content.swap(step));
        self.follow_renames_in_grid(&takes);
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// Makes the next edit start a new undo step.
    pub(super) fn end_gesture(&mut self) {
        self.history.end_gesture();
    }
}
