//! Which lanes a run has, and how the user has arranged them.

use crate::editor::{Ghost, Playback};
use crate::record::{Guide, History, Prominence, Run, Standing, Track};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub(super) enum Content<'a> {
    Band(usize),
    /// A band for each pair of bodies that touch in view.
    Pairs,
    Plot {
        signals: Vec<usize>,
        guides: &'a [Guide],
    },
    /// One of the player's controls.
    Input(&'a History),
}

pub(super) struct Lane<'a> {
    /// What the user's choices are stored under.
    pub key: String,
    pub title: String,
    pub shown_at_first: bool,
    pub prominence: Prominence,
    pub content: Content<'a>,
}

/// The lanes' order and heights, where the user has changed them. Each is known by its key.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(in crate::gui) struct Arrangement {
    order: Vec<String>,
    pub(super) heights: BTreeMap<String, f32>,
    /// The signals that are plotted against each other, by their names: across, then up.
    pub(super) against: Option<[String; 2]>,
}

impl Arrangement {
    /// The lanes that have been ordered swap places among themselves, and the rest keep theirs.
    pub(super) fn sort(&self, lanes: &mut [Lane]) {
        let rank = |lane: &Lane| self.order.iter().position(|key| *key == lane.key);
        let places: Vec<_> = (0..lanes.len()).filter(|place| rank(&lanes[*place]).is_some()).collect();
        for (done, place) in places.iter().enumerate() {
            let first = places[done..].iter().min_by_key(|other| rank(&lanes[**other]));
            lanes.swap(*place, *first.unwrap_or(place));
        }
    }

    /// Moves one of the lanes that are `shown` to this place among them.
    pub(super) fn move_lane(&mut self, shown: &[&Lane], from: usize, to: usize) {
        let mut keys: Vec<_> = shown.iter().map(|lane| lane.key.clone()).collect();
        let moved = keys.remove(from);
        keys.insert(to.min(keys.len()), moved);
        self.order.retain(|key| !keys.contains(key));
        self.order.extend(keys);
    }
}

/// Of some bands that were recorded unasked: the first few that change, and the rest.
fn worth_a_lane(run: &Run, bands: Vec<usize>) -> (Vec<usize>, Vec<usize>) {
    const MAX_AT_FIRST: usize = 2;
    let changing = bands.iter().copied().filter(|index| run.catalog.bands[*index].states.len() > 1);
    let worthy: Vec<_> = changing.take(MAX_AT_FIRST).collect();
    (worthy.clone(), bands.into_iter().filter(|index| !worthy.contains(index)).collect())
}

/// The first band, a game's own states, the plots, the other bands, the controls, and then each signal that has no plot.
pub(super) fn of(run: &Run) -> Vec<Lane<'_>> {
    let catalog = &*run.catalog;
    let lane = |key: String, title: &str, shown_at_first, content| Lane {
        key,
        title: title.into(),
        shown_at_first,
        prominence: Prominence::Plain,
        content,
    };
    let band = |index: usize, shown_at_first| {
        let band = &catalog.bands[index];
        let plain = lane(format!("band {}", band.name), &band.label, shown_at_first, Content::Band(index));
        Lane { prominence: band.prominence, ..plain }
    };
    let (hashed, unasked): (Vec<_>, Vec<_>) =
        (0..catalog.bands.len()).partition(|index| catalog.bands[*index].standing == Standing::Hashed);
    let (worthy, spare) = worth_a_lane(run, unasked);
    let mut bands = hashed.into_iter().map(|index| band(index, true));
    let plot = |title, shown_at_first, signals: &[usize], guides| {
        lane(
            format!("plot {title}"),
            title,
            shown_at_first,
            Content::Plot { signals: signals.to_vec(), guides },
        )
    };
    let mut lanes: Vec<_> = bands.by_ref().take(catalog.leading_bands).collect();
    lanes.extend(worthy.into_iter().map(|index| band(index, true)));
    lanes.extend(catalog.plots.iter().map(|declared| Lane {
        prominence: declared.prominence,
        ..plot(&*declared.title, true, &declared.signals, &declared.guides[..])
    }));
    lanes.extend(bands);
    // A game may have made bands of its actions already.
    let controls = run.conditions.input.iter().filter(|(name, _)| catalog.band(name).is_none());
    lanes.extend(controls.map(|(name, history)| {
        // Where the pointer is, and how large the window, says little of feel.
        let is_telling = !name.starts_with("pointer_") && !name.starts_with("window_");
        lane(format!("input {name}"), &format!("Input {name}"), is_telling, Content::Input(history))
    }));
    let key = format!("pairs beside {}", catalog.bands.first().map_or("", |band| &band.name));
    lanes.push(lane(key, "Contacts by pair", catalog.shows_pairs, Content::Pairs));
    lanes.extend(spare.into_iter().map(|index| band(index, false)));
    let loose = (0..catalog.signals.len())
        .filter(|index| !catalog.plots.iter().any(|plot| plot.signals.contains(index)));
    lanes.extend(loose.map(|index| plot(&catalog.signals[index].label, false, &[index], &[])));
    lanes
}

/// The lane of a run's signal or band, or of the first part of a vector, by its name.
pub(super) fn of_signal<'l, 'r>(lanes: &'l [Lane<'r>], run: &Run, name: &str) -> Option<&'l Lane<'r>> {
    let signal = run.catalog.signal(name).or_else(|| run.catalog.signal(&format!("{name}_x")));
    lanes.iter().find(|lane| match &lane.content {
        Content::Plot { signals, .. } => signal.is_some_and(|index| signals.contains(&index)),
        Content::Band(index) => run.catalog.band(name) == Some(*index),
        Content::Pairs | Content::Input(_) => false,
    })
}

/// The one value that a track has from its start to its end, or else nothing. One with no value at all gives NaN.
fn constant(track: &Track) -> Option<f32> {
    let Some((low, high)) = track.extremes(0..track.len()) else { return Some(f32::NAN) };
    (high - low < 1e-4).then(|| track.get(0).and(track.get(track.len() - 1))).flatten()
}

impl Lane<'_> {
    /// Whether it shows one value for the whole run, and the same in every variant.
    pub fn is_flat(&self, playback: &Playback) -> bool {
        let run = playback.run();
        let agrees = |ours: &Track, theirs: &dyn Fn(Ghost<'_>) -> Option<&Track>| {
            let is_same = |a: f32, b: f32| (a - b).abs() < 1e-4 || a.is_nan() && b.is_nan();
            constant(ours).is_some_and(|value| {
                playback
                    .ghosts()
                    .filter_map(theirs)
                    .all(|track| constant(track).is_some_and(|other| is_same(value, other)))
            })
        };
        match &self.content {
            Content::Band(index) => agrees(&run.bands[*index], &|ghost| {
                Some(&ghost.run.bands[ghost.run.catalog.band(&run.catalog.bands[*index].name)?])
            }),
            Content::Plot { signals, .. } => signals.iter().all(|index| {
                agrees(&run.signals[*index], &|ghost| {
                    Some(ghost.signal(&run.catalog.signals[*index].name)?.track)
                })
            }),
            Content::Input(history) => history.is_constant(),
            Content::Pairs => false,
        }
    }
}
