//! A tick's entries as the lines that a reader sees.

use super::{Bearing, Entry, PointId, PointKind, Trace, TracedValue, Tracepoint};

const MAX_OPEN: usize = 512;

/// A condition, or one side of an `and` or an `or`, as it came out.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RanTest<'a> {
    pub id: PointId,
    pub point: &'a Tracepoint,
    pub holds: bool,
    /// The comparison with its values in place, as in `0.2 < 0.1`, if it is one.
    pub compared: Option<String>,
}

impl RanTest<'_> {
    /// As in "`age < LIMIT` was false (0.2 < 0.1)".
    pub fn sentence(&self) -> String {
        let numbers = self.compared.as_ref().map(|compared| format!(" ({compared})")).unwrap_or_default();
        format!("`{}` was {}{numbers}", self.point.code, self.holds)
    }
}

/// One statement that ran, or one parameter that was given a value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RanLine<'a> {
    pub id: PointId,
    pub point: &'a Tracepoint,
    pub value: &'a TracedValue,
    pub bearing: Bearing,
    /// The tests that it is made of, as far as they were made.
    pub tests: Vec<RanTest<'a>>,
}

impl RanLine<'_> {
    /// Its value in words, with a test's numbers.
    pub fn outcome(&self) -> String {
        let value = self.point.spell(self.value);
        let numbers: Vec<_> = self.tests.iter().filter_map(|test| test.compared.as_deref()).collect();
        if numbers.is_empty() { value } else { format!("{value} ({})", numbers.join(", ")) }
    }
}

/// Gathers the parts and the operands among some entries under their statements.
pub(super) fn ran_lines<'a>(
    entries: &'a [Entry],
    point_of: impl Fn(PointId) -> &'a Tracepoint,
) -> Vec<RanLine<'a>> {
    let mut lines = Vec::new();
    // A call within a test has entries of its own, so these wait for the test that they belong to.
    let mut operands = Vec::<(PointId, &str, String)>::new();
    let mut parts = Vec::<(PointId, RanTest)>::new();
    for Entry { point: id, value, bearing } in entries {
        // No code has so many tests open at once, but a damaged recording may.
        if operands.len() + parts.len() > MAX_OPEN {
            operands.clear();
            parts.clear();
        }
        let point = point_of(*id);
        let mut test = || {
            let own: Vec<_> = operands.extract_if(.., |(of, ..)| of == id).collect();
            let compared = own
                .last_chunk()
                .map(|[(_, operator, left), (.., right)]| format!("{left} {operator} {right}"));
            RanTest { id: *id, point, holds: *value == TracedValue::Bool(true), compared }
        };
        match &point.kind {
            PointKind::Operand { .. } | PointKind::Part(_) if *value == TracedValue::Unreported => {}
            PointKind::Operand { of, operator } => operands.push((*of, operator, point.spell(value))),
            PointKind::Part(whole) => parts.push((*whole, test())),
            kind => {
                let mut tests: Vec<_> =
                    parts.extract_if(.., |(whole, _)| whole == id).map(|(_, test)| test).collect();
                if tests.is_empty() && *kind == PointKind::Test && matches!(value, TracedValue::Bool(_)) {
                    tests.push(test());
                }
                lines.push(RanLine { id: *id, point, value, bearing: *bearing, tests });
            }
        }
    }
    lines
}

impl Trace {
    /// What ran on a tick, in order. A statement that has a value comes after the functions that it called.
    pub fn lines(&self, tick: usize) -> Vec<RanLine<'_>> {
        ran_lines(self.entries(tick), |id| self.point(id))
    }
}
