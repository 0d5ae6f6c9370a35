//! What is to be played: the script or a take, with the values that it is played under.

use super::{Document, Takes};
use crate::cvar::{Origin, Values};
use crate::run::{Plan, Scene, Take, released};
use crate::study::Setup;
use std::sync::Arc;

impl Document {
    /// The script, or a take, under a preset's values.
    pub(in crate::editor) fn setup(&self, take: Option<&Take>, values: Values) -> Setup {
        self.setup_in(self.known_scene(), &self.takes, take, values)
    }

    /// The same for any scene, which has these takes.
    pub(super) fn setup_in(
        &self,
        mut scene: Arc<Scene>,
        takes: &Takes,
        take: Option<&Take>,
        values: Values,
    ) -> Setup {
        if let Some(take) = take {
            let (scene, values) = take.replayed(&scene, values);
            return Setup { scene: scene.into(), values, hz: self.hz };
        }
        if let Some(moment) = takes.script_moment_within(scene.duration_sec) {
            Arc::make_mut(&mut scene).keep_to(moment);
        }
        Setup { values: released(&scene, values), scene, hz: self.hz }
    }

    pub(in crate::editor) fn plan(&self, take: Option<&Take>, values: Values) -> Result<Plan, String> {
        self.setup(take, values).plan()
    }

    /// The values that the user sees: the preset's, and the scene's where the preset has none.
    pub(in crate::editor) fn values(&self) -> Values {
        self.over_scene(self.preset.values())
    }

    /// A preset's values, and the scene's where that has none.
    pub(in crate::editor) fn over_scene(&self, mut values: Values) -> Values {
        values.layer(&Origin::Scene, self.scene_values());
        values
    }

    /// A take, or else the script, as it was played: with its own values and no preset's.
    pub(in crate::editor) fn own_plan(&self, take: Option<&Take>, like: &Plan) -> Result<Plan, String> {
        let known = self.known_scene();
        let mut scene =
            take.map_or_else(|| Scene::clone(&known), |take| take.with_lead_in(&known, self.registry()));
        // It is only compared with, so what is measured of it is no reason to play it again.
        scene.metrics.clear();
        scene.expect.clear();
        scene.notes.clear();
        scene.duration_sec = like.scene.duration_sec;
        scene.measure_from_sec = None;
        scene.tune_from_sec = Some(scene.duration_sec).filter(|_| !scene.lead_in_values.is_empty());
        Plan::new(scene.into(), Values::defaults(self.registry().clone()), Some(like.hz))
    }

    /// A take, or else the script, with a preset's values from 0 s, as after writing those back. It is still
    /// measured over its moment.
    pub(in crate::editor) fn setup_from_start(&self, take: Option<&Take>, values: Values) -> Setup {
        let mut scene = self.setup(take, values.clone()).scene;
        let own = Arc::make_mut(&mut scene);
        let of_lead_in = std::mem::take(&mut own.lead_in_values);
        own.edits.retain(|edit| !of_lead_in.contains_key(&edit.name));
        own.tune_from_sec = None;
        Setup { scene, values, hz: self.hz }
    }

    /// What is played before a take that starts from nothing: no ticks, under the values that the user sees.
    pub(in crate::editor) fn empty_plan(&self, values: Values, hz: u32) -> Result<Plan, String> {
        let mut scene = Scene::clone(&self.known_scene());
        scene.edits.clear();
        (scene.tune_from_sec, scene.measure_from_sec) = (None, None);
        Ok(Plan { ticks: 0, ..Plan::new(scene.into(), values, Some(hz))? })
    }

    /// A variant's values as the user would see them if they were the preset's.
    pub(in crate::editor) fn values_as_own(&self, theirs: &Values) -> Values {
        let (old, new) = (theirs.registry(), self.registry());
        let carried = old.iter().filter(|(id, _)| theirs.is_set(*id)).filter_map(|(old_id, cvar)| {
            let id = new.find_exact(&cvar.name)?;
            Some((id, new.get(id).validate(theirs.get(old_id).clone()).ok()?))
        });
        let mut values = Values::defaults(new.clone());
        values.layer(&Origin::Edited, carried);
        values
    }
}
