//! What the grid is to show: scenes and takes, by loadouts, by tick rates.

use super::{Document, ProjectKey, Takes};
use crate::editor::Place;
use crate::engines::LaunchSettings;
use crate::run::Scene;
use crate::scene::SceneActor;
use crate::study::{ConditionLists, Setup};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// More cells than this could not be read, nor kept up with a drag.
const MAX_CELLS: usize = 400;
const FIRST_LOADOUT_COUNT: usize = 3;
const FIRST_RATES_HZ: [u32; 3] = [30, 60, 120];

/// The grid of each project and kind of actor, where the user has changed it.
pub(in crate::editor) type GridChoices = BTreeMap<(ProjectKey, String), GridChoice>;

/// A scene's script, or one of its takes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub(crate) struct GridInput {
    pub place: Place,
    /// The take's name.
    pub take: Option<String>,
}

impl GridInput {
    pub fn title(&self) -> String {
        self.take.as_ref().map_or(self.place.title(), |take| format!("{}: {take}", self.place.title()))
    }
}

/// The conditions that the user wants the preset to hold in.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(crate) struct GridChoice {
    /// With none, the grid is of whatever is on show.
    pub inputs: Vec<GridInput>,
    pub lists: ConditionLists,
    /// The name of the metric that each cell shows.
    pub metric: String,
}

impl Document {
    fn grid_key(&self) -> (ProjectKey, String) {
        (self.project.clone(), self.scene.edited.actor.name().into())
    }

    pub fn grid_choice(&self) -> GridChoice {
        let actor = &self.scene.edited.actor;
        let first = || {
            let loadouts =
                actor.loadouts().into_iter().take(FIRST_LOADOUT_COUNT).map(|(name, _)| name.into());
            GridChoice {
                inputs: Vec::new(),
                lists: ConditionLists { loadouts: loadouts.collect(), rates_hz: FIRST_RATES_HZ.into() },
                metric: actor.mechanic().map_or("", |mechanic| mechanic.first_study.1).into(),
            }
        };
        self.grids.get(&self.grid_key()).cloned().unwrap_or_else(first)
    }

    /// Changes the grid. That is no edit.
    pub(in crate::editor) fn choose_grid(&mut self, choice: GridChoice) -> Result<(), String> {
        let counts = [choice.inputs.len(), choice.lists.loadouts.len(), choice.lists.rates_hz.len()];
        if counts.into_iter().map(|count| count.max(1)).product::<usize>() > MAX_CELLS {
            return Err(format!("the grid holds at most {MAX_CELLS} cells; `feelbench check` does more"));
        }
        self.grids.insert(self.grid_key(), choice);
        Ok(())
    }

    /// Keeps in the grid each take of the open scene that has another name than it had `before`.
    pub(super) fn follow_renames_in_grid(&mut self, before: &Takes) {
        let (place, now) = (self.scene.place(), &self.content.takes);
        for input in
            self.grids.values_mut().flat_map(|grid| &mut grid.inputs).filter(|own| own.place == place)
        {
            let renamed = input.take.as_ref().and_then(|name| now.new_name(before, name));
            input.take = renamed.or(input.take.take());
        }
    }

    /// Keeps the open scene and its takes in the grid as it is saved to another place.
    pub(super) fn move_in_grid(&mut self, to: &Place) {
        let from = self.scene.place();
        for grid in self.grids.values_mut().filter(|_| from != *to) {
            if grid.inputs.iter().any(|input| input.place == from) {
                grid.inputs.retain(|input| input.place != *to);
            }
            for input in grid.inputs.iter_mut().filter(|input| input.place == from) {
                input.place = to.clone();
            }
        }
    }

    /// The names of the open scene's takes that a grid has.
    pub(super) fn takes_in_grid(&self) -> Vec<&str> {
        let inputs = self.grids.values().flat_map(|grid| &grid.inputs);
        inputs
            .filter(|input| input.place == self.scene.place())
            .filter_map(|input| input.take.as_deref())
            .collect()
    }

    /// The takes of a scene, whether it is open or not.
    pub fn takes_of(&self, place: &Place) -> Option<&Takes> {
        if *place == self.scene.place() { Some(&self.takes) } else { self.other_takes.get(place) }
    }

    /// Whether what plays the open scene can play this one.
    pub fn can_play(&self, scene: &Scene) -> bool {
        let settings = |scene: &Scene| scene.actor.game().map(LaunchSettings::of);
        scene.actor.name() == self.scene.edited.actor.name()
            && settings(scene) == settings(&self.scene.edited)
    }

    /// One of the grid's inputs under the preset's values. `saved` is its scene as it is on disk.
    pub(in crate::editor) fn grid_setup(
        &self,
        input: &GridInput,
        saved: Option<&Arc<Scene>>,
    ) -> Result<Setup, String> {
        let scene = match saved {
            _ if input.place == self.scene.place() => &self.scene.edited,
            Some(scene) if self.can_play(scene) => scene,
            Some(_) => return Err("It launches the game in another way than the open scene does".into()),
            None => return Err("Its scene cannot be read".into()),
        };
        let no_takes = Takes::default();
        let takes = self.takes_of(&input.place).unwrap_or(&no_takes);
        let find =
            |name: &String| takes.place_of(name).map(|place| &*takes.all()[place]).ok_or("The take is gone");
        let take = input.take.as_ref().map(find).transpose()?;
        let mut setup = self.setup_in(self.with_build(scene), takes, take, self.preset.values());
        // Opening a built-in scene would give it the preset's item, and a cell must be what a click on it shows.
        if matches!(input.place, Place::BuiltIn(_))
            && input.place != self.scene.place()
            && let Some(lent) = scene.actor.remembered_loadout(&self.preset.about.loadout)?
        {
            Arc::make_mut(&mut setup.scene).actor = lent;
        }
        if let Some(take) = take {
            Arc::make_mut(&mut setup.scene).expect.retain(|check| take.has_check(check));
        }
        Ok(setup)
    }
}
