//! What has been played by hand in one scene.

use crate::run::Take;
use crate::scene::Moment;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// How many takes a scene keeps that the user has done nothing with. The oldest of those make way.
const MAX_LOOSE_TAKES: usize = 10;
/// What a take is called until the user names it, before its number.
const STEM: &str = "Take ";

/// A scene's takes, and which of them is replayed.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(crate) struct Takes {
    /// Oldest first.
    list: Vec<Arc<Take>>,
    /// A place in the list.
    in_use: usize,
    /// The moment of the scene's own script.
    #[serde(default)]
    pub(super) script_moment: Option<Moment>,
}

fn number_of(take: &Take) -> Option<usize> {
    take.name.strip_prefix(STEM)?.parse().ok()
}

fn is_loose(take: &Take) -> bool {
    let has_work = take.is_reworked
        || take.moment.is_some()
        || !take.expect.is_empty()
        || !take.checked.is_empty()
        || !take.notes.is_empty();
    (take.name.is_empty() || number_of(take).is_some()) && !has_work
}

impl Takes {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub(super) fn has_work(&self) -> bool {
        !self.is_empty() || self.script_moment.is_some()
    }

    pub fn all(&self) -> &[Arc<Take>] {
        &self.list
    }

    pub fn in_use(&self) -> Option<&Take> {
        self.list.get(self.in_use).map(Arc::as_ref)
    }

    pub fn place_in_use(&self) -> usize {
        self.in_use
    }

    /// What the take at a place is called. One from before takes had names goes by its place.
    pub fn name(&self, place: usize) -> String {
        let name = self.list.get(place).map(|take| &take.name).filter(|name| !name.is_empty());
        name.cloned().unwrap_or_else(|| format!("{STEM}{}", place + 1))
    }

    /// The place of the first take of this name.
    pub fn place_of(&self, name: &str) -> Option<usize> {
        (0..self.list.len()).find(|place| self.name(*place) == name)
    }

    /// The name of the take that had this one `before`, if it differs from then in nothing else.
    pub(super) fn new_name(&self, before: &Self, name: &str) -> Option<String> {
        let place = before.place_of(name).filter(|_| self.place_of(name).is_none())?;
        let (mut old, new) = (Take::clone(&before.list[place]), self.list.get(place)?);
        old.name.clone_from(&new.name);
        (old == **new).then(|| self.name(place))
    }

    /// The moment that the user has chosen in the script, as far as that is still this long.
    pub(super) fn script_moment_within(&self, duration_sec: f64) -> Option<Moment> {
        let Moment { from_sec, to_sec } = self.script_moment?;
        let to_sec = to_sec.min(duration_sec);
        (0.0 <= from_sec && from_sec < to_sec).then_some(Moment { from_sec, to_sec })
    }

    /// How many ticks each take has.
    #[cfg(test)]
    pub fn lengths(&self) -> Vec<usize> {
        self.list.iter().map(|take| take.ticks).collect()
    }

    pub(super) fn all_mut(&mut self) -> impl Iterator<Item = &mut Take> {
        self.list.iter_mut().map(Arc::make_mut)
    }

    pub(super) fn get_mut(&mut self, place: usize) -> Option<&mut Take> {
        self.list.get_mut(place).map(Arc::make_mut)
    }

    pub(super) fn in_use_mut(&mut self) -> Option<&mut Take> {
        self.get_mut(self.in_use)
    }

    pub(super) fn use_take(&mut self, place: usize) {
        self.in_use = place.min(self.list.len().saturating_sub(1));
    }

    pub(super) fn remove(&mut self, place: usize) {
        if place < self.list.len() {
            self.list.remove(place);
            self.use_take(self.in_use - usize::from(place < self.in_use));
        }
    }

    /// These takes and then a new one, which is in use.
    pub(in crate::editor) fn with(&self, take: Take) -> Self {
        self.with_sparing(take, &[])
    }

    /// The same, where the takes of these names never make way.
    pub(super) fn with_sparing(&self, mut take: Take, spared: &[&str]) -> Self {
        let is_loose = |take: &Take| is_loose(take) && !spared.contains(&&*take.name);
        let last_number =
            self.list.iter().filter_map(|take| number_of(take)).fold(self.list.len(), usize::max);
        take.name = format!("{STEM}{}", last_number.saturating_add(1));
        let mut list = self.list.clone();
        let surplus = list.iter().filter(|take| is_loose(take)).count().saturating_sub(MAX_LOOSE_TAKES - 1);
        list.extract_if(.., |take| is_loose(take)).take(surplus).for_each(drop);
        list.push(take.into());
        Self { in_use: list.len() - 1, list, script_moment: self.script_moment }
    }
}
