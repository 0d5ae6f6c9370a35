//! Finding the line of a game's code that an event came of.

use super::lines::{RanLine, ran_lines};
use super::{Blame, CodeMap, Effect, Entry, PointKind, TracedValue};
use std::collections::HashSet;

/// How many calls are followed outwards from the line.
const MAX_CALLERS: usize = 4;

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

    /// The cause of an event. `repeats_to_come` is how many more like it the tick has.
    pub fn cause_of(&self, kind: &str, reason: &str, repeats_to_come: usize) -> Option<Blame> {
        let last = |wanted: &[Effect], must_be_players: bool| {
            let is_it =
                |line: &RanLine| wanted.contains(self.effect(line)) && (line.is_players || !must_be_players);
            self.lines.iter().rposition(is_it)
        };
        let emitter = |name: &str| {
            let emits =
                |place: &usize| matches!(self.effect(&self.lines[*place]), Effect::Emit(own) if own == name);
            (self.earlier_count..self.lines.len()).rev().filter(emits).nth(repeats_to_come)
        };
        let place = match (kind, reason) {
            ("take_off", "jump") => self.lift()?,
            ("take_off" | "landing" | "wall" | "ceiling", _) => {
                let line =
                    &self.lines[last(&[Effect::Move], true).filter(|place| *place >= self.earlier_count)?];
                return Some(Blame {
                    text: format!("The move was made at {}", line.point.location()),
                    points: vec![line.id],
                });
            }
            ("player", "teleport") => last(&[Effect::Place], true)?,
            ("player", "not_a_number") => self.lines.iter().position(|line| {
                line.value.numbers().iter().any(|(_, number)| !number.is_finite()) && line.is_players
            })?,
            ("player", "gone") => last(&[Effect::ChangeScene], false).or(last(&[Effect::Free], true))?,
            ("game", "restart") => last(&[Effect::ChangeScene], false)?,
            ("game", "pause") => last(&[Effect::Pause], false)?,
            ("game", "quit") => last(&[Effect::Quit], false)?,
            ("signal", name) | (name, _) => emitter(name)?,
        };
        Some(self.blame(place))
    }

    fn effect(&self, line: &RanLine) -> &'a Effect {
        &self.map.logic(line.id).effect
    }

    /// Whether a line did not run on the tick before its own.
    fn is_new(&self, place: usize) -> bool {
        let id = self.lines[place].id;
        match place < self.earlier_count {
            true => self.oldest.iter().all(|entry| entry.point != id),
            false => self.lines[..self.earlier_count].iter().all(|line| line.id != id),
        }
    }

    /// The line that lifted the player: the latest of those that its velocity was made from, which had not run before.
    fn lift(&self) -> Option<usize> {
        let mut sources = HashSet::<&str>::new();
        let mut last_push = None;
        for (place, line) in self.lines.iter().enumerate().rev() {
            let logic = self.map.logic(line.id);
            let is_push = matches!(logic.effect, Effect::Push | Effect::Place) && line.is_players;
            // Another object's code may write to the player, as a spring does.
            let is_of_another = matches!(&line.point.kind, PointKind::Assignment { target } if !target.starts_with(&logic.writes));
            let is_source = logic.effect == Effect::None
                && (line.is_players || is_of_another)
                && sources.contains(&*logic.writes)
                && !matches!(line.value, TracedValue::Bool(_) | TracedValue::Text(_));
            if logic.is_level || !(is_push || is_source) {
                continue;
            }
            if self.is_new(place) && !is_zero(line.value) {
                return Some(place);
            }
            last_push = last_push.or(is_push.then_some(place));
            sources.extend(logic.reads.iter().map(String::as_str));
        }
        // A push that is made on every tick tells nothing, unless it is all there is.
        last_push.filter(|place| self.is_new(*place))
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

    /// The test that let a line run, if that is a condition which held.
    fn test_for(&self, place: usize) -> Option<&RanLine<'a>> {
        let guard = self.map.guards(self.lines[place].id).find(|guard| guard.must_hold)?;
        self.lines[..place].iter().rfind(|line| line.id == guard.test)
    }

    fn blame(&self, place: usize) -> Blame {
        let RanLine { point, value, .. } = &self.lines[place];
        let chain: Vec<_> =
            std::iter::successors(Some(place), |place| self.caller(*place)).take(MAX_CALLERS + 1).collect();
        // The outermost test is the one that met the world: the inner ones mostly keep states in order.
        let tested =
            chain.iter().enumerate().rev().find_map(|(depth, place)| Some((depth, self.test_for(*place)?)));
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

fn is_zero(value: &TracedValue) -> bool {
    let numbers = value.numbers();
    !numbers.is_empty() && numbers.iter().all(|(_, number)| *number == 0.0)
}
