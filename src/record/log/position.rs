//! The columns that say where the player is, which give a log its trail.

use super::table::{Column, Table};
use super::ticks::{TimedRow, Timing};
use super::{ColumnUse, Fault, LengthUnit, Mapping, Setting};
use crate::record::report::Axes;
use crate::record::stats::range_of;
use crate::record::unit::Quantity;
use crate::record::{Figure, Follows, Form, Role, View};
use glam::{DVec3, Vec3};

/// Words that mark a vector as a place, and words that mark it as something else.
const PLACE_WORDS: [&str; 7] = ["pos", "position", "loc", "location", "coord", "coords", "coordinates"];
const OTHER_STARTS: [&str; 16] = [
    "vel", "speed", "acc", "rot", "ang", "euler", "quat", "gyr", "mag", "force", "scale", "dir", "forward",
    "normal", "input", "g",
];
/// With no unit given, a position that moves less than this in a second is in metres.
const MOST_METRES_PER_SEC: f64 = 120.0;
const SPEED_OVER_SEC: f64 = 0.1;
/// A way along Y is no climb if it is over five times this, and five times the way along Z.
const LEAST_HEIGHT_M: f64 = 10.0;
/// The figure that stands at the position.
const FIGURE_SIZE_CM: DVec3 = DVec3::new(50.0, 50.0, 170.0);
const FLAT_FIGURE_SIZE_PX: DVec3 = DVec3::new(16.0, 16.0, 24.0);
/// Further out than this nothing is drawn.
const MAX_DISTANCE_CM: f32 = 1e11;

/// Where a log has its player's position, and how that is measured.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Position {
    /// The indices of the columns: three, or two in 2D.
    pub columns: Vec<usize>,
    pub axes: Axes,
    pub cm_per_unit: f32,
}

/// A stem's words without the one that names an axis, if it has that one.
fn without_axis<'a>(stem: &'a str, axis: &str) -> Option<Vec<&'a str>> {
    let mut words: Vec<_> = stem.split('_').collect();
    match words.iter().position(|word| *word == axis) {
        Some(index) => _ = words.remove(index),
        // As in `posx` and `xpos`.
        None => {
            let joined = words.pop()?;
            let word = joined.strip_suffix(axis).or(joined.strip_prefix(axis));
            words.push(word.filter(|word| PLACE_WORDS.contains(word))?);
        }
    }
    Some(words)
}

/// The columns that are most like the player's X, Y and perhaps Z.
fn guess_columns(table: &Table, uses: &[ColumnUse]) -> Option<Vec<usize>> {
    let is_length = |column: &Column| {
        let unit = column.heading.known_unit();
        column.number_count > 0
            && unit.is_none_or(|unit| matches!(unit.quantity, Quantity::Length | Quantity::Pixels))
    };
    let usable = table
        .columns
        .iter()
        .enumerate()
        .filter(|(index, own)| uses[*index] == ColumnUse::Signal && is_length(own));
    let on_axis = |axis: &'static str| {
        usable
            .clone()
            .filter_map(move |(index, column)| Some((index, without_axis(&column.heading.stem, axis)?)))
    };
    let candidate = |(x, words): (usize, Vec<&str>)| {
        let partner = |axis| on_axis(axis).find(|(_, others)| *others == words).map(|(index, _)| index);
        let is_place = words.is_empty() || words.iter().any(|word| PLACE_WORDS.contains(word));
        let is_other = words.iter().any(|word| OTHER_STARTS.iter().any(|start| word.starts_with(start)));
        let is_camera = words.iter().any(|word| word.starts_with("cam"));
        let columns: Vec<_> = [x, partner("y")?].into_iter().chain(partner("z")).collect();
        let is_likely = is_place || !is_other && matches!(words[..], [thing] if thing.len() > 2);
        let is_still = columns.iter().all(|index| extent(&table.columns[*index]) == 0.0);
        let is_player = words.iter().any(|word| word.starts_with("player"));
        is_likely.then_some((!is_place, is_still, is_camera, !is_player, columns.len() < 3, columns))
    };
    on_axis("x").filter_map(candidate).min().map(|(.., columns)| columns)
}

/// How far a column's numbers go, leaving out the rows that have none.
fn extent(column: &Column) -> f64 {
    range_of(column.numbers.iter().copied())
}

/// The unit of a position whose header gives none, by the fastest that it keeps moving. A teleport does not keep on.
fn guess_unit(columns: &[&Column], timing: &Timing) -> LengthUnit {
    let stride = ((SPEED_OVER_SEC / timing.step_sec) as usize).clamp(1, timing.rows.len().div_ceil(4));
    let rows: Vec<_> = timing.rows.iter().step_by(stride).collect();
    let speed = |two: &[&TimedRow]| {
        let ways =
            columns.iter().map(|column| (column.numbers[two[1].row] - column.numbers[two[0].row]).abs());
        ways.fold(0.0, f64::max) / (two[1].time_sec - two[0].time_sec).max(timing.step_sec)
    };
    let speeds: Vec<_> = rows.windows(2).map(speed).collect();
    let kept_up = speeds.windows(2).map(|two| two[0].min(two[1])).reduce(f64::max);
    match kept_up.or(speeds.first().copied()).unwrap_or(0.0) < MOST_METRES_PER_SEC {
        true => LengthUnit::M,
        false => LengthUnit::Cm,
    }
}

/// Engines that count in metres have Y up, unless the log goes far along Y and much less along Z.
fn guess_axes(columns: &[&Column], cm_per_unit: f32) -> Axes {
    match columns {
        [x, _, _] if x.is_unreal_vector => Axes::ZUpLeft,
        [_, y, z] if cm_per_unit == 100.0 && extent(y) < 5.0 * extent(z).max(LEAST_HEIGHT_M) => Axes::YUp,
        [_, _, _] => Axes::ZUp,
        _ if cm_per_unit == 100.0 => Axes::FlatYUp,
        _ => Axes::Flat,
    }
}

impl Position {
    /// The position in a log, if it has one.
    pub fn of(
        table: &Table,
        uses: &[ColumnUse],
        mapping: &Mapping,
        timing: &Timing,
    ) -> Result<Option<Self>, Fault> {
        let named = mapping.position.iter().map(|name| table.find(name.trim(), Setting::Position));
        let named: Vec<_> = named.collect::<Result<_, _>>()?;
        let is_signal = |index: &usize| uses[*index] == ColumnUse::Signal;
        let indices = match named.len() {
            0 => guess_columns(table, uses),
            2 | 3 if named.iter().all(is_signal) => Some(named),
            _ => {
                return Err(Fault::unclear(
                    Setting::Position,
                    "a position is two or three columns of numbers",
                ));
            }
        };
        let Some(indices) = indices else { return Ok(None) };
        let columns: Vec<_> = indices.iter().map(|index| &table.columns[*index]).collect();
        let cm_per_unit = match (mapping.length_unit, columns[0].heading.known_unit()) {
            (None, Some(unit)) => unit.size as f32,
            (None, None) if columns[0].is_unreal_vector => 1.0,
            (chosen, _) => match chosen.unwrap_or_else(|| guess_unit(&columns, timing)) {
                LengthUnit::Cm => 1.0,
                LengthUnit::M => 100.0,
            },
        };
        let axes = mapping.axes.unwrap_or_else(|| guess_axes(&columns, cm_per_unit));
        Ok(Some(Self { columns: indices, axes, cm_per_unit }))
    }

    fn is_in_pixels(&self) -> bool {
        self.axes.directions().len() == 2 && self.cm_per_unit == 1.0
    }

    /// The unit of its lengths, as a run names that.
    pub fn unit(&self) -> &'static str {
        match self.cm_per_unit {
            _ if self.is_in_pixels() => "px",
            100.0 => "m",
            _ => "cm",
        }
    }

    pub fn view(&self) -> View {
        let distance_cm = if self.is_in_pixels() { 400.0 } else { 900.0 };
        match self.axes.directions().len() {
            2 => View { yaw_deg: 90.0, pitch_deg: 0.0, distance_cm, follows: Follows::Flat },
            _ => View { yaw_deg: 70.0, pitch_deg: 18.0, distance_cm, follows: Follows::Actor },
        }
    }

    /// The figure with its feet at a position, if that is one. `value_of` gives a column's value by its index.
    pub fn figure(&self, value_of: impl Fn(usize) -> f32) -> Option<Figure> {
        let theirs = Vec3::from_array(
            [0, 1, 2].map(|axis| self.columns.get(axis).map_or(0.0, |index| value_of(*index))),
        );
        let feet_cm = self.axes.vector(theirs * self.cm_per_unit);
        let size = if self.is_in_pixels() { FLAT_FIGURE_SIZE_PX } else { FIGURE_SIZE_CM };
        let centre = feet_cm.as_dvec3() + DVec3::Z * size.z / 2.0;
        (feet_cm.length() < MAX_DISTANCE_CM)
            .then(|| Figure::upright(Form::Capsule, Role::Actor, centre, size, 0.0))
    }
}
