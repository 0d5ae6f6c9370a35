//! Whether a game's code answered a press, and which tests refused it if not.
//!
//! A gate is a test that asks for the action, or for a variable that only carries the press. A press is answered once
//! anything is done behind a gate. Where that cannot be told, nothing is said.

use super::flags::Flags;
use super::lines::{RanLine, RanTest};
use super::{Blame, CodeMap, Effect, Exit, Logic, PointId, PointKind, PressUse, Sense, TracedValue};
use std::collections::{BTreeMap, BTreeSet};

/// Words in the name of a variable that remembers a press for a while.
const BUFFER_WORDS: [&str; 7] = ["buffer", "wish", "want", "queue", "request", "press", "pending"];
const MAX_TESTS_TOLD: usize = 3;
/// How many calls are followed outwards from a gate that was not reached.
const MAX_CALLERS: usize = 2;

/// Where a game's code reads one action.
pub(super) struct Gates {
    action: String,
    /// The statements that put the press in a variable, each with that variable's name.
    carriers: Vec<(PointId, String)>,
    /// Each gate, with what it says of the press that it holds.
    gates: BTreeMap<PointId, Sense>,
    /// The tests for the action's release. What is done behind those answers a press, and they refuse none.
    releases: BTreeSet<PointId>,
}

impl Gates {
    pub fn of(map: &CodeMap, action: &str) -> Self {
        let mut found = Self {
            action: action.into(),
            carriers: Vec::new(),
            gates: BTreeMap::new(),
            releases: BTreeSet::new(),
        };
        found.releases = map
            .ids()
            .filter(|id| found.is_read(map.logic(*id), PressUse::Release))
            .map(|id| map.whole(id))
            .collect();
        let asking: Vec<_> = map.ids().filter(|id| found.is_read(map.logic(*id), PressUse::Asks)).collect();
        for whole in asking.into_iter().map(|id| map.whole(id)) {
            if let PointKind::Assignment { .. } = map.point(whole).kind {
                found.carriers.push((whole, map.logic(whole).writes.clone()));
            }
        }
        found.find_gates(map);
        let buffers: Vec<_> = map
            .ids()
            .filter(|id| found.is_behind_gate(map, *id))
            .filter_map(|id| Some((id, buffer_of(map, id)?.into())))
            .collect();
        found.carriers.extend(buffers);
        found.find_gates(map);
        found
    }

    fn find_gates(&mut self, map: &CodeMap) {
        for id in map.ids().filter(|id| matches!(map.point(*id).kind, PointKind::Test | PointKind::Part(_))) {
            if self.asks(map, id) && map.point(map.whole(id)).kind == PointKind::Test {
                self.gates.insert(map.whole(id), map.logic(id).sense);
            }
        }
    }

    fn is_read(&self, logic: &Logic, how: PressUse) -> bool {
        logic.actions.iter().any(|(name, own)| *name == self.action && *own == how)
    }

    fn is_carrier(&self, map: &CodeMap, name: &str, at: PointId) -> bool {
        let is_in_scope = |id: PointId| !map.logic(id).is_local || map.is_in_same_function(id, at);
        self.carriers.iter().any(|(id, own)| own == name && is_in_scope(*id))
    }

    /// Whether some code asks for the press itself, or reads a variable that carries it.
    fn asks(&self, map: &CodeMap, id: PointId) -> bool {
        let logic = map.logic(id);
        self.is_read(logic, PressUse::Asks) || logic.reads.iter().any(|name| self.is_carrier(map, name, id))
    }

    fn is_behind_gate(&self, map: &CodeMap, id: PointId) -> bool {
        map.guards(id).any(|guard| match self.gates.get(&guard.test) {
            Some(Sense::On) => guard.must_hold,
            Some(Sense::Off) => !guard.must_hold,
            Some(Sense::Unknown) => true,
            None => guard.must_hold && self.releases.contains(&guard.test),
        })
    }

    /// The lines of a tick that ran for the press: behind a gate, or in a function that was called from there.
    fn behind_gates<'l, 'a>(&self, map: &CodeMap, lines: &'l [RanLine<'a>]) -> Vec<&'l RanLine<'a>> {
        let mut functions = Vec::new();
        let mut found = Vec::new();
        for (place, line) in lines.iter().enumerate() {
            if self.is_behind_gate(map, line.id)
                || functions.iter().any(|start| map.is_in_same_function(*start, line.id))
            {
                let is_called = |next: &&RanLine| {
                    next.point.kind == PointKind::Function
                        && map.logic(line.id).calls.iter().any(|name| **name == *next.point.function)
                };
                match lines.get(place + 1).filter(is_called) {
                    Some(start) => functions.push(start.id),
                    None => found.push(line),
                }
            }
        }
        found
    }

    /// Whether anything was done with the press on a tick.
    pub fn is_answered(&self, map: &CodeMap, lines: &[RanLine]) -> bool {
        let is_deed = |line: &RanLine| {
            let logic = map.logic(line.id);
            let keeps_press =
                self.is_carrier(map, &logic.writes, line.id) || buffer_of(map, line.id).is_some();
            let is_idle = logic.is_local
                || logic.exit == Exit::Empty
                || logic.calls.first().is_some_and(|name| name.starts_with("print"));
            matches!(line.point.kind, PointKind::Statement | PointKind::Assignment { .. })
                && !keeps_press
                && !is_idle
        };
        let is_use = |line: &RanLine| {
            self.is_read(map.logic(line.id), PressUse::Uses) || is_deed(line) && self.asks(map, line.id)
        };
        // A function that returns the press is answered by its caller, which is not followed.
        let is_passed_on = |line: &RanLine| {
            self.gates.contains_key(&line.id)
                && map.logic(line.id).exit != Exit::None
                && *line.value == TracedValue::Bool(true)
        };
        // What a script did past the limit of its repeats is not known.
        let may_hide = |line: &RanLine| {
            *line.value == TracedValue::Unreported
                && self.gates.keys().any(|gate| map.is_in_same_function(*gate, line.id))
        };
        lines.iter().any(|line| is_use(line) || is_passed_on(line) || may_hide(line))
            || self
                .behind_gates(map, lines)
                .into_iter()
                .any(|line| is_deed(line) && !changes_nothing(lines, line))
    }

    /// The tests that kept the press from being answered on a tick, if any can be named.
    pub fn refusal(&self, map: &CodeMap, lines: &[RanLine], flags: &Flags) -> Option<Blame> {
        let mut refusing = BTreeSet::new();
        for (gate, sense) in &self.gates {
            match lines.iter().rfind(|line| line.id == *gate) {
                Some(line)
                    if *sense == Sense::Unknown || *line.value != TracedValue::Bool(*sense == Sense::On) =>
                {
                    _ = refusing.insert(*gate)
                }
                Some(_) => {}
                None => refusing.extend(blocker(map, lines, *gate, MAX_CALLERS)),
            }
        }
        let is_for_press =
            |line: &&RanLine| map.guards(line.id).all(|guard| !self.releases.contains(&guard.test));
        let inner = self
            .behind_gates(map, lines)
            .into_iter()
            .filter(|line| line.point.kind == PointKind::Test)
            .filter(is_for_press);
        refusing.extend(inner.map(|line| line.id));
        // A press that is carried only where some other test holds too.
        refusing.extend(
            self.carriers.iter().map(|(id, _)| *id).filter(|id| {
                lines.iter().any(|line| line.id == *id && *line.value == TracedValue::Bool(false))
            }),
        );
        let mut told = Vec::new();
        let mut points = Vec::new();
        for (place, line) in lines.iter().enumerate().filter(|(_, line)| refusing.remove(&line.id)) {
            let tests = self.deciding_tests(map, &lines[..=place], flags, &mut points);
            if !tests.is_empty() && told.len() < MAX_TESTS_TOLD {
                told.push(format!("{}, at {}", tests.join(" and "), line.point.location()));
            }
        }
        (!told.is_empty()).then(|| Blame { text: told.join("; "), points })
    }

    /// The sentences of what decided the last of some lines, but for the press itself. Adds the places to `points`.
    fn deciding_tests(
        &self,
        map: &CodeMap,
        lines: &[RanLine],
        flags: &Flags,
        points: &mut Vec<PointId>,
    ) -> Vec<String> {
        let Some((line, earlier)) = lines.split_last() else { return Vec::new() };
        let Some(last) = line.tests.last() else {
            points.push(line.id);
            return Vec::from_iter(
                (line.point.kind == PointKind::Test)
                    .then(|| format!("`{}` was {}", line.point.code, line.outcome())),
            );
        };
        // Those before the last that came out the other way did not decide it.
        let first = line.tests.iter().rposition(|test| test.holds != last.holds).map_or(0, |place| place + 1);
        let mut sentences = Vec::new();
        for test in line.tests[first..].iter().filter(|test| !self.asks(map, test.id)) {
            points.push(test.id);
            let inner = source_of(map, earlier, test)
                .map(|end| self.deciding_tests(map, &earlier[..=end], flags, points));
            sentences.push(match inner.filter(|inner| !inner.is_empty()) {
                Some(inner) => format!("{}, as {}", test.sentence(), inner.join(" and ")),
                None if let Some((origin, at_sec)) =
                    flags.origin(map, test.id, test.holds).filter(|_| test.compared.is_none()) =>
                {
                    points.push(origin);
                    format!("{} (since {} at {at_sec:.2} s)", test.sentence(), map.point(origin).location())
                }
                None => test.sentence(),
            });
        }
        sentences
    }
}

/// Whether one of a tick's lines assigns what another line has assigned just before.
fn changes_nothing(lines: &[RanLine], line: &RanLine) -> bool {
    let earlier = lines.iter().take_while(|other| !std::ptr::eq(*other, line));
    let last = earlier.filter(|other| other.point.kind == line.point.kind).last();
    matches!(line.point.kind, PointKind::Assignment { .. })
        && last.is_some_and(|last| last.value == line.value && last.id != line.id)
}

/// The name of the variable or the timer that a statement keeps a press in, if it looks like one for that.
fn buffer_of(map: &CodeMap, id: PointId) -> Option<&str> {
    let logic = map.logic(id);
    let names = match &map.point(id).kind {
        PointKind::Assignment { .. } if logic.effect == Effect::None => std::slice::from_ref(&logic.writes),
        PointKind::Statement if logic.calls == ["start"] => &logic.reads,
        _ => &[],
    };
    names
        .iter()
        .map(String::as_str)
        .find(|name| BUFFER_WORDS.iter().any(|word| name.to_lowercase().contains(word)))
}

/// The place among some lines of the one that worked out a test's answer: a function's `return`, or a variable.
fn source_of(map: &CodeMap, lines: &[RanLine], test: &RanTest) -> Option<usize> {
    let Logic { reads, calls, .. } = map.logic(test.id);
    let is_source = |line: &RanLine| {
        let logic = map.logic(line.id);
        let is_returned = logic.exit != Exit::None && calls.iter().any(|name| **name == *line.point.function);
        is_returned || calls.is_empty() && reads.last() == Some(&logic.writes)
    };
    lines
        .iter()
        .rposition(is_source)
        .filter(|place| test.compared.is_none() && !lines[*place].tests.is_empty())
}

/// The test that ran and kept some code from being reached, in its function or in one that calls that.
fn blocker(map: &CodeMap, lines: &[RanLine], id: PointId, callers_left: usize) -> Option<PointId> {
    let has_run = |id: PointId| lines.iter().any(|line| line.id == id);
    if let Some(guard) = map.guards(id).find(|guard| has_run(guard.test)) {
        return Some(guard.test);
    }
    let callers_left = callers_left.checked_sub(1)?;
    let point = map.point(id);
    let calls_it = |other: &PointId| {
        map.point(*other).file == point.file
            && map.logic(*other).calls.iter().any(|name| **name == *point.function)
    };
    map.ids()
        .filter(calls_it)
        .filter(|caller| !has_run(*caller))
        .find_map(|caller| blocker(map, lines, caller, callers_left))
}
