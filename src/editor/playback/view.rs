//! What panels may ask of the playback.

use super::{Ghost, Playback, Shown, times};
use crate::actor::{Control, Sketch, Survey};
use crate::cvar::Values;
use crate::editor::{Document, GridInput};
use crate::record::{OwnMetric, Run};
use crate::run::{Scene, Simulation};
use crate::scene::{Body, Intent};
use std::path::Path;

/// What the user can choose to have on show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RunSource {
    Script,
    Take,
    /// The user's play, which becomes the take.
    Hand,
    /// A linked game, which plays itself.
    Linked,
    Recording,
}

/// What can be done with the run on show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Abilities {
    /// It can be made again, with another scene or tick rate or in a study.
    pub replays: bool,
    /// An edit of a CVar reaches it.
    pub takes_values: bool,
    /// The keys drive it right now.
    pub takes_keys: bool,
    /// Its actor and bodies are ours, and can be edited.
    pub has_bodies_to_edit: bool,
    /// It reads Feelbench's own CVars, so that the shipped presets apply to it.
    pub reads_built_in_cvars: bool,
    /// It may still grow.
    pub grows: bool,
    /// The playhead keeps to its newest tick.
    pub is_at_present: bool,
    /// Its checks were written for its input.
    pub fits_its_checks: bool,
}

impl Playback {
    /// The run on show.
    pub fn run(&self) -> &Run {
        self.shown.pick(&self.scene, &self.linked, &self.recording)
    }

    /// The length of the run on show, counting what has yet to arrive of a replay.
    pub fn duration_sec(&self) -> f64 {
        if self.shown == Shown::Scene { self.scene.duration_sec() } else { self.run().duration_sec() }
    }

    pub fn abilities(&self) -> Abilities {
        let source = self.source();
        Abilities {
            replays: self.shown == Shown::Scene,
            takes_values: source != RunSource::Recording,
            takes_keys: source == RunSource::Hand && self.scene.takes_keys(),
            reads_built_in_cvars: self.shown_simulation().is_some(),
            has_bodies_to_edit: self.shown_simulation().is_some(),
            grows: matches!(source, RunSource::Hand | RunSource::Linked),
            is_at_present: source == RunSource::Hand || self.shown == Shown::LinkedLive,
            fits_its_checks: !matches!(source, RunSource::Take | RunSource::Hand),
        }
    }

    /// What has been chosen, for the buttons that choose it.
    pub fn source(&self) -> RunSource {
        match self.shown {
            Shown::LinkedLive | Shown::LinkedPast => RunSource::Linked,
            Shown::Recording => RunSource::Recording,
            Shown::Scene if self.scene.hand.is_some() => RunSource::Hand,
            Shown::Scene => self.source_of_scene(),
        }
    }

    /// What the scene is played with, even while it is not on show.
    pub(in crate::editor) fn source_of_scene(&self) -> RunSource {
        if self.scene.shows_take { RunSource::Take } else { RunSource::Script }
    }

    /// The script or the take that the scene is played with.
    pub(in crate::editor) fn input(&self, document: &Document) -> GridInput {
        let takes = &document.takes;
        let take = (self.source() == RunSource::Take).then(|| takes.name(takes.place_in_use()));
        GridInput { place: document.scene.place(), take }
    }

    fn shown_simulation(&self) -> Option<&Simulation> {
        self.scene.played().simulation().filter(|_| self.shown == Shown::Scene)
    }

    /// The plan of the run on show, if it is of a built-in mechanic.
    #[cfg(test)]
    pub fn plan(&self) -> Option<&crate::run::Plan> {
        self.shown_simulation().map(Simulation::plan)
    }

    /// The scene's bodies as the run on show has them, if they can be edited.
    pub fn bodies_to_edit(&self) -> Option<&[Body]> {
        Some(&self.shown_simulation()?.plan().scene.bodies)
    }

    /// Whether the run on show is of this scene's actor and bodies, and they can be edited.
    pub fn has_bodies_of(&self, scene: &Scene) -> bool {
        self.shown_simulation()
            .is_some_and(|simulation| simulation.plan().scene.has_same_actor_bodies_and_checks(scene))
    }

    /// The names of the built-in CVars that decided the run on show.
    pub fn deciding_cvars(&self) -> Vec<String> {
        let deciding = |simulation: &Simulation| simulation.mechanic().deciding_cvars(simulation.run());
        self.shown_simulation().map(deciding).unwrap_or_default()
    }

    /// The ways in which the user can take over the run on show.
    pub fn controls(&self) -> &'static [Control] {
        self.shown_simulation().map_or(&[], |simulation| simulation.mechanic().controls)
    }

    /// What the actor last wanted, for the keys to go on from.
    pub fn intent(&self) -> Intent {
        self.scene.played().simulation().map(Simulation::intent).unwrap_or_default()
    }

    /// The actor's verdicts on the ground at the playhead, if they can be worked out.
    pub fn survey(&self, live: &Values) -> Option<Survey> {
        let simulation = self.shown_simulation()?;
        simulation.survey(self.tick(), &self.values_at_playhead(simulation, live))
    }

    /// The actor's drawing of its values at the playhead, if it has one.
    pub fn sketch(&self, live: &Values) -> Option<Sketch> {
        let simulation = self.shown_simulation()?;
        simulation.sketch(self.tick(), &self.values_at_playhead(simulation, live))
    }

    /// Play by hand has the panel's values, `live`, even before its next tick takes them.
    fn values_at_playhead(&self, simulation: &Simulation, live: &Values) -> Values {
        if self.scene.hand.is_some() { live.clone() } else { simulation.values_at(self.tick()) }
    }

    /// If the run on show is a race: the finishes under its rules, best first, and the count of others.
    pub fn best_times(&self) -> Option<(Vec<&times::Finish>, usize)> {
        let race = self.shown_simulation().filter(|race| race.mechanic().contest.is_some());
        race.map(|race| self.times.under_rules_of(race))
    }

    /// The file of the recording that is open, even while it is not on show.
    pub fn recording_path(&self) -> Option<&Path> {
        self.recording.as_ref().map(|recording| &*recording.path)
    }

    /// Whether that file is a log.
    pub fn has_open_log(&self) -> bool {
        self.recording.as_ref().is_some_and(|recording| recording.is_log)
    }

    /// The user's metrics that belong to the run on show for good, and cannot be removed.
    pub fn fixed_metrics(&self) -> &[OwnMetric] {
        self.recording
            .as_ref()
            .filter(|_| self.shown == Shown::Recording)
            .map_or(&[], |recording| &recording.stored_metrics)
    }

    /// The variants that have a run, each lined up with the run on show.
    pub fn ghosts(&self) -> impl Iterator<Item = Ghost<'_>> {
        self.ghosts.placed(self.run(), self.transport.time_sec)
    }

    /// The event that the ghosts are lined up on: its number from 0, and its time.
    pub fn anchor(&self) -> Option<(usize, f64)> {
        self.ghosts.anchor(self.transport.time_sec)
    }

    /// When a variant has the event that runs are aligned on.
    pub fn occurrences_sec(&self, slot: usize) -> &[f64] {
        self.ghosts.occurrences_sec(slot)
    }

    /// Why the run on show is not the one that the document calls for, where its replay has failed.
    pub fn failure(&self) -> Option<&str> {
        self.scene.failure.as_deref().filter(|_| self.shown == Shown::Scene)
    }

    /// Whether the results on show are not those of the document as it stands, since its run has not arrived.
    pub fn awaits_results(&self) -> bool {
        self.shown == Shown::Scene && self.scene.is_awaited()
    }

    /// The tick at the playhead.
    pub fn tick(&self) -> usize {
        self.run().tick_at(self.transport.time_sec)
    }

    /// The share of the replay that is done, while what is shown is behind the document.
    pub fn progress(&self) -> Option<f32> {
        self.scene.progress().or(self.ghosts.is_replaying().then_some(1.0))
    }
}
