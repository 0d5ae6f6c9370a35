//! Variants: the runs that the one on show is compared with.

use super::open_preset::OwnValues;
use super::{Document, ProjectKey, Snapshot};
use crate::cvar::{CVarId, Declaration, Value, Values};
use crate::record::{Provenance, Run, SignalPair};
use crate::text::excerpt;
use std::sync::Arc;

pub(crate) const MAX_VARIANTS: usize = 6;

/// Something to compare with.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Variant {
    /// The number that gives it its letter and its colour. It stays as others come and go.
    pub slot: usize,
    pub name: String,
    pub source: VariantSource,
    /// When runs are aligned, the time of the event to use. Without one, it is the one whose number
    /// is that of the event nearest to the playhead.
    pub anchor_sec: Option<f64>,
    pub placement: Placement,
    /// The tick rate that it is replayed at, unless it follows the run on show.
    pub hz: Option<u32>,
    /// The project that it was kept in. One from before variants had projects joins that of the next scene to be opened.
    pub(in crate::editor) project: Option<ProjectKey>,
    /// What the preset's values are called since a swap with this one, for as long as they stay these.
    pub(super) swapped_in: Option<(String, OwnValues)>,
}

/// How a finished run lies over the run on show, unless the two are lined up on an event.
#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
pub(crate) struct Placement {
    /// How much later things happen in it.
    pub shift_sec: f64,
    /// The signals that the user has paired. The others are paired by their names.
    pub pairs: Vec<SignalPair>,
}

/// Where a variant's run comes from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum VariantSource {
    /// The open scene and input, under these values.
    Values(Values),
    /// The open scene, input and values, with the actor's loadout of this name.
    Loadout(String),
    /// The open scene, input and values, which differ only in the variant's tick rate.
    Current,
    /// A run that is over.
    Run(KeptRun),
}

/// A finished run that is shared and never changes.
#[derive(Clone, Debug)]
pub(crate) struct KeptRun {
    /// The number that tells it from every other, and names its file in the editor's own folder.
    pub id: u64,
    pub run: Arc<Run>,
}

impl KeptRun {
    pub fn new(run: Arc<Run>) -> Self {
        Self { id: fastrand::u64(..), run }
    }
}

impl PartialEq for KeptRun {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Variant {
    pub(in crate::editor) fn new(
        slot: usize,
        name: &str,
        source: VariantSource,
        anchor_sec: Option<f64>,
    ) -> Self {
        Self {
            slot,
            name: excerpt(name.trim()),
            source,
            anchor_sec,
            placement: Placement::default(),
            hz: None,
            project: None,
            swapped_in: None,
        }
    }

    /// Its letter, from A to F.
    pub fn letter(&self) -> char {
        char::from(b'A' + self.slot as u8)
    }

    /// Whether its run is made anew, and so can be made at another rate.
    pub fn is_replayed(&self) -> bool {
        !matches!(self.source, VariantSource::Run(_))
    }

    /// Its run, if that holds the curves that the user has drawn.
    pub fn drawn_run(&self) -> Option<&Arc<Run>> {
        self.kept_run().filter(|run| run.conditions.provenance == Provenance::Drawn)
    }

    /// Its run, if that is one that is over.
    pub fn kept_run(&self) -> Option<&Arc<Run>> {
        if let VariantSource::Run(kept) = &self.source { Some(&kept.run) } else { None }
    }

    /// Whether it is a set of values, which the preset's can be swapped with.
    pub fn has_values(&self) -> bool {
        matches!(self.source, VariantSource::Values(_))
    }
}

impl Document {
    /// Adds a variant in the first free slot, and returns its letter.
    pub(in crate::editor) fn add_variant(
        &mut self,
        name: &str,
        source: VariantSource,
        anchor_sec: Option<f64>,
    ) -> Result<char, String> {
        let mut variant = Variant::new(0, name, source, anchor_sec);
        variant.placement.pairs = variant.kept_run().map(|run| self.logs.pairs_for(run)).unwrap_or_default();
        self.insert_variant(variant)
    }

    /// Adds a variant that is the run on show at another tick rate, and returns its letter.
    pub(in crate::editor) fn add_rate_variant(&mut self, hz: u32) -> Result<char, String> {
        self.scene.edited.ticks_at(hz)?;
        self.insert_variant(Variant {
            hz: Some(hz),
            ..Variant::new(0, "The same values", VariantSource::Current, None)
        })
    }

    fn insert_variant(&mut self, variant: Variant) -> Result<char, String> {
        let free = (0..MAX_VARIANTS).find(|slot| self.variants.iter().all(|variant| variant.slot != *slot));
        let slot = free
            .ok_or_else(|| format!("there are {MAX_VARIANTS} variants already; remove one under Compare"))?;
        let variant = Variant { slot, project: Some(self.project.clone()), ..variant };
        let letter = variant.letter();
        self.edit_variants(|variants| variants.push(variant));
        Ok(letter)
    }

    /// Drops any variant of this name that is out of date, and says whether there was one. That is no edit.
    pub(in crate::editor) fn forget_variant(&mut self, name: &str) -> bool {
        self.content.variants.extract_if(.., |variant| variant.name == name).count() > 0
    }

    pub(in crate::editor) fn remove_variant(&mut self, slot: usize) {
        self.edit_variants(|variants| variants.retain(|variant| variant.slot != slot));
    }

    pub(in crate::editor) fn rename_variant(&mut self, slot: usize, name: &str) {
        if !name.trim().is_empty() {
            self.edit_variant(slot, |variant| variant.name = excerpt(name.trim()));
        }
    }

    pub(in crate::editor) fn anchor_variant(&mut self, slot: usize, anchor_sec: Option<f64>) {
        self.edit_variant(slot, |variant| variant.anchor_sec = anchor_sec);
    }

    /// Shifts a variant in time. Like lining runs up on an event, that is a way of looking, and no edit.
    pub(in crate::editor) fn shift_variant(&mut self, slot: usize, shift_sec: f64) {
        if let Some(variant) = self.content.variants.iter_mut().find(|variant| variant.slot == slot) {
            variant.placement.shift_sec = shift_sec;
            self.aligned_on = None;
        }
    }

    /// Says which of a variant's signals stand for ours, there and in the next run that has them.
    pub(in crate::editor) fn pair_signals(&mut self, slot: usize, pairs: Vec<SignalPair>) {
        let Some(variant) = self.content.variants.iter_mut().find(|variant| variant.slot == slot) else {
            return;
        };
        if let Some(run) = variant.kept_run() {
            self.logs.remember_pairs(run, &pairs);
        }
        variant.placement.pairs = pairs;
    }

    pub(in crate::editor) fn set_variant_rate(&mut self, slot: usize, hz: Option<u32>) -> Result<(), String> {
        hz.map(|hz| self.scene.edited.ticks_at(hz)).transpose()?;
        self.edit_variant(slot, |variant| variant.hz = hz);
        Ok(())
    }

    pub(super) fn edit_variant(&mut self, slot: usize, mut change: impl FnMut(&mut Variant)) {
        self.edit_variants(|variants| {
            for variant in variants.iter_mut().filter(|variant| variant.slot == slot) {
                change(variant);
            }
        });
    }

    fn edit_variants(&mut self, change: impl FnOnce(&mut Vec<Variant>)) {
        let mut variants = self.variants.clone();
        change(&mut variants);
        if variants != self.variants {
            self.history.end_gesture();
            self.edit(Snapshot::Variants(variants));
        }
    }

    /// What the current values are called beside the variants: the preset's name and its first edits.
    pub fn values_title(&self) -> String {
        let mut swaps = self.variants.iter().filter_map(|variant| variant.swapped_in.as_ref());
        if let Some((title, _)) = swaps.rfind(|(_, values)| *values == self.preset.own) {
            return title.clone();
        }
        let changes = self.preset.changes();
        let edit = |(name, value): (&String, &Option<Value>)| {
            let short_name = name.rsplit('.').next().unwrap_or_default();
            value.as_ref().map_or(format!("{short_name} reset"), |value| format!("{short_name} {value}"))
        };
        let more = (changes.len() > 2).then(|| format!("{} more", changes.len() - 2));
        let parts =
            [self.preset.place().title()].into_iter().chain(changes.iter().take(2).map(edit)).chain(more);
        parts.collect::<Vec<_>>().join(", ")
    }

    /// Exchanges the preset's values with a variant's.
    pub(in crate::editor) fn swap_with_variant(&mut self, slot: usize) {
        let mut variants = self.variants.clone();
        let Some(variant) = variants.iter_mut().find(|variant| variant.slot == slot) else { return };
        let VariantSource::Values(theirs) = &mut variant.source else { return };
        let current = self.preset.values();
        let entry = |(id, cvar): (CVarId, &Declaration)| {
            // A shadowed name means another thing on each side.
            let is_same = |other: &CVarId| {
                theirs.registry().is_built_in(*other) == current.registry().is_built_in(id)
                    || theirs.registry().get(*other).counts_like(cvar)
            };
            let other = theirs.registry().find_exact(&cvar.name).filter(is_same);
            let value = other.and_then(|other| cvar.validate(theirs.get(other).clone()).ok());
            let value = value.unwrap_or_else(|| current.get(id).clone());
            let was_set = other.is_some_and(|other| theirs.is_set(other));
            (self.preset.needs_entry(id, &value) || was_set && self.scene_sets(id)).then_some((id, value))
        };
        let own: OwnValues = current.registry().iter().filter_map(entry).collect();
        *theirs = current;
        let name = std::mem::replace(&mut variant.name, excerpt(&self.values_title()));
        variant.swapped_in = Some((name, own.clone()));
        self.edit(Snapshot::Swap(own, variants));
    }

    /// Gives the preset the values that a run ended with. Returns how many of them it has no CVar for.
    pub(in crate::editor) fn use_values_of(&mut self, run: &Run) -> Result<usize, String> {
        let registry = self.registry();
        let read = run.conditions.cvars.iter().filter(|cvar| cvar.is_read);
        let fitting = read.clone().filter_map(|theirs| {
            let id =
                registry.find_exact(&theirs.name).filter(|id| registry.get(*id).has_unit(&theirs.unit))?;
            Some((id, registry.get(id).validate(theirs.at(run.ticks).clone()).ok()?))
        });
        let fitting: Vec<_> = fitting.collect();
        let left_out = read.count() - fitting.len();
        let now = self.values();
        self.set(fitting.into_iter().filter(|(id, value)| now.get(*id) != value)).map(|()| left_out)
    }
}
