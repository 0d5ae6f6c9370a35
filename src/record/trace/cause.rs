//! Finding the line of a game's code that an event came of.

use super::lines::{RanLine, ran_lines};
use super::{Bearing, Blame, CodeMap, Effect, Entry, PointKind, TracedValue};
use std::collections::HashSet;

/// How many calls are followed outwards from the line.
const MAX_CALLERS: usize = 4;

/// What an event's cause is looked for as.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Subject {
    /// What made the player rise.
    Lift,
    /// The move in which it met or left a surface.
    Move,
    Teleport,
    /// What made its place no number.
    NotANumber,
    /// What took it out of the game.
    Loss,
    /// The last code with this effect.
    Effect(Effect),
}

/// The lines of the tick before an event's and of its own, since what is done after one move shows in the next.
pub(super) struct Recent<'a> {
    map: &'a CodeMap,
    lines: Vec<RanLine<'a>>,
    /// How many of those are of the earlier tick.
    earlier_count: usize,
    /// The entries of the tick before that.
    oldest: &'a [Entry],
}

impl<'a> Recent<'a> {
    /// Takes the entries of an event's tick and of the two before it, in order.
    pub fn new(map: &'a CodeMap, [oldest, earlier, own]: [&'a [Entry]; 3]) -> Self {
        let mut lines = ran_lines(earlier, |id| map.point(id));
        let earlier_count = lines.len();
        lines.extend(ran_lines(own, |id| map.point(id)));
        Self { map, lines, earlier_count, oldest }
    }

    /// The cause of an event of the last tick.
    pub fn cause_of(&self, subject: Subject) -> Option<Blame> {
        let last = |wanted: &Effect, is_meant: fn(&RanLine) -> bool| {
            self.lines.iter().rposition(|line| self.effect(line) == wanted && is_meant(line))
        };
        let anyones = |_: &RanLine| true;
        let place = match subject {
            Subject::Lift => self.lift()?,
            Subject::Move => {
                let line = &self.lines[self.last_move()?];
                return Some(Blame {
                    text: format!("The move was made at {}", line.point.location()),
                    points: vec![line.id],
                });
            }
            Subject::Teleport => last(&Effect::Place, |line| line.bearing == Bearing::MovedPlayer)?,
            Subject::NotANumber => {
                let is_broken =
                    |line: &RanLine| line.value.numbers().iter().any(|(_, number)| !number.is_finite());
                self.lines.iter().position(|line| line.bearing.is_on_player() && is_broken(line))?
            }
            Subject::Loss => last(&Effect::ChangeScene, anyones)
                .or(last(&Effect::Free, |line| line.bearing.is_on_player()))?,
            Subject::Effect(effect) => last(&effect, anyones)?,
        };
        Some(self.blame(place))
    }

    /// The line that made the player's last move on the event's own tick.
    fn last_move(&self) -> Option<usize> {
        // Whether a move within a test has moved the player is not looked at.
        let is_players = |line: &RanLine| {
            line.bearing == Bearing::MovedPlayer
                || line.bearing == Bearing::Players && line.point.kind == PointKind::Test
        };
        let place =
            self.lines.iter().rposition(|line| *self.effect(line) == Effect::Move && is_players(line));
        place.filter(|place| *place >= self.earlier_count)
    }

    fn effect(&self, line: &RanLine) -> &'a Effect {
        &self.map.logic(line.id).effect
    }

    /// The values that a line had on the tick before its own.
    fn values_before(&self, place: usize) -> Vec<&TracedValue> {
        let id = self.lines[place].id;
        match place < self.earlier_count {
            true => self.oldest.iter().filter(|entry| entry.point == id).map(|entry| &entry.value).collect(),
            false => self.lines[..self.earlier_count]
                .iter()
                .filter(|line| line.id == id)
                .map(|line| line.value)
                .collect(),
        }
    }

    /// The places of the lines that the player's rise was worked out from, the latest first.
    fn sources_of_rise(&self) -> Vec<usize> {
        let mut names = HashSet::<&str>::new();
        let mut places = Vec::new();
        for (place, line) in self.lines.iter().enumerate().rev() {
            let logic = self.map.logic(line.id);
            let is_push = logic.effect == Effect::Push && line.bearing.is_on_player()
                || logic.effect == Effect::Place && line.bearing == Bearing::MovedPlayer;
            // Another object's code may write to the player, as a spring's does.
            let is_of_another = matches!(&line.point.kind, PointKind::Assignment { target } if !target.starts_with(&logic.writes));
            let is_source = logic.effect == Effect::None
                && (line.bearing.is_on_player() || is_of_another)
                && names.contains(&*logic.writes)
                && upright(line.value).is_some();
            if !logic.is_level && (is_push || is_source) {
                places.push(place);
                names.extend(logic.reads.iter().map(String::as_str));
            }
        }
        places
    }

    /// By how much a line changed the upright part of what it writes. A push that has no value counts as the most.
    fn change_by(&self, place: usize) -> f64 {
        let line = &self.lines[place];
        let logic = self.map.logic(line.id);
        let writes_it = |other: &&RanLine| {
            self.map.logic(other.id).writes == logic.writes && !self.map.logic(other.id).is_level
        };
        let before = self.lines[..place].iter().rfind(writes_it).and_then(|other| upright(other.value));
        match (upright(line.value), before) {
            // A line that only stops a fall lifts nothing.
            (Some(0.0), _) => 0.0,
            // A place says nothing of a change until the one before it is known.
            (_, None) if logic.effect == Effect::Place => f64::MIN_POSITIVE,
            (Some(now), _) => (now - before.unwrap_or(0.0)).abs(),
            (None, _) => f64::INFINITY,
        }
    }

    /// Whether another line gave a new value to what a line wrote, before the player's last move.
    fn is_overwritten(&self, place: usize, others: &[usize]) -> bool {
        let writes = &self.map.logic(self.lines[place].id).writes;
        let replaces = |other: &usize| {
            let logic = self.map.logic(self.lines[*other].id);
            logic.writes == *writes && !logic.reads.contains(writes) && logic.calls.is_empty()
        };
        let end = self.last_move().unwrap_or(self.lines.len());
        !writes.is_empty() && others.iter().any(|other| (place + 1..end).contains(other) && replaces(other))
    }

    /// The line that lifted the player: of those that had not run on the tick before, the last that changed much.
    fn lift(&self) -> Option<usize> {
        let sources = self.sources_of_rise();
        let new: Vec<_> =
            sources.iter().copied().filter(|place| self.values_before(*place).is_empty()).collect();
        let standing = new.iter().filter(|place| !self.is_overwritten(**place, &new));
        let changes: Vec<_> = standing.map(|place| (*place, self.change_by(*place))).collect();
        let most = changes.iter().map(|(_, change)| *change).fold(0.0, f64::max);
        let lifted = changes.into_iter().find(|(_, change)| *change > 0.0 && *change >= most / 2.0);
        // As in `lift = -300 if wants_jump else 0`, which runs on every tick.
        let has_left_zero = |place: &usize| {
            let logic = self.map.logic(self.lines[*place].id);
            let was_zero = self.values_before(*place).into_iter().all(|value| upright(value) == Some(0.0));
            was_zero && logic.is_local && upright(self.lines[*place].value) != Some(0.0)
        };
        lifted.map(|(place, _)| place).or_else(|| sources.into_iter().rfind(has_left_zero))
    }

    /// The line that called the function of another, if a traced one did.
    fn caller(&self, place: usize) -> Option<usize> {
        let line = &self.lines[place];
        let is_start = |other: &RanLine| {
            other.point.kind == PointKind::Function && self.map.is_in_same_function(other.id, line.id)
        };
        let before = self.lines[..place].iter().rposition(is_start)?.checked_sub(1)?;
        let calls = &self.map.logic(self.lines[before].id).calls;
        calls.iter().any(|name| **name == *line.point.function).then_some(before)
    }

    /// The test that let some lines run, each of which called the one before it, with the depth of the line under it.
    ///
    /// That is the outermost whose answer has just changed, or else the outermost that is new. The inner ones mostly
    /// keep states in order.
    fn test_for(&self, chain: &[usize]) -> Option<(usize, &RanLine<'a>)> {
        let mut tests = Vec::new();
        for (depth, place) in chain.iter().enumerate().rev() {
            for guard in self.map.guards(self.lines[*place].id).filter(|guard| guard.must_hold) {
                let test = self.lines[..*place].iter().rposition(|line| line.id == guard.test);
                tests.extend(test.map(|test| (depth, &self.lines[test], self.values_before(test))));
            }
        }
        tests.retain(|(_, test, before)| !before.contains(&test.value));
        let changed = tests.iter().find(|(.., before)| !before.is_empty());
        changed.or(tests.first()).map(|(depth, test, _)| (*depth, *test))
    }

    fn blame(&self, place: usize) -> Blame {
        let RanLine { point, value, .. } = &self.lines[place];
        let chain: Vec<_> =
            std::iter::successors(Some(place), |place| self.caller(*place)).take(MAX_CALLERS + 1).collect();
        let tested = self.test_for(&chain);
        let chain = &chain[..tested.map_or(chain.len().min(2), |(depth, _)| depth + 1)];
        let mut text = match &point.kind {
            PointKind::Assignment { target } if **value != TracedValue::Nothing => {
                format!("{target} was set to {} by {}", point.spell(value), point.location())
            }
            _ if matches!(self.effect(&self.lines[place]), Effect::Emit(_)) => {
                format!("It came from {}", point.location())
            }
            _ => format!("`{}` ran at {}", point.code, point.location()),
        };
        for (depth, place) in chain.iter().enumerate() {
            text += &format!(
                ", {} {}()",
                if depth == 0 { "in" } else { "from" },
                self.lines[*place].point.function
            );
        }
        let mut points: Vec<_> = chain.iter().map(|place| self.lines[*place].id).collect();
        if let Some((_, test)) = tested {
            text +=
                &format!(", since `{}` was {} at {}", test.point.code, test.outcome(), test.point.location());
            points.push(test.id);
            points.extend(test.tests.iter().map(|part| part.id));
        }
        Blame { text, points }
    }
}

/// A number, or the part of a vector that a game has upright.
fn upright(value: &TracedValue) -> Option<f64> {
    let mut numbers = value.numbers().into_iter().filter(|_| !matches!(value, TracedValue::Bool(_)));
    numbers.find(|(ending, _)| matches!(*ending, "" | "_y")).map(|(_, number)| number)
}
