//! What each line of the script on show did at the playhead.

use crate::record::trace::{PointKind, RanLine, Trace, TracedValue};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// How many of a line's outcomes are told, where it ran several times.
const MAX_OUTCOMES: usize = 3;

/// A trace and one of its ticks.
pub(super) type Place<'a> = (&'a Arc<Trace>, usize);

/// A line that ran.
#[derive(Default, PartialEq)]
pub(super) struct LitLine {
    /// Its values in words, or nothing if it has none.
    pub outcome: String,
    /// Whether its test held, if all that it did is one test.
    pub holds: Option<bool>,
    /// The code of each test in it, and whether that held the last time.
    pub tests: Vec<(String, bool)>,
    /// A sentence for each test.
    pub details: Vec<String>,
}

#[derive(Default)]
pub(super) struct Lit {
    /// The path, and the traces and ticks, that it was made for. Holding the traces keeps their addresses their own.
    source: (String, Vec<(Arc<Trace>, usize)>),
    pub lines: BTreeMap<u32, LitLine>,
    /// The same for the variant, if that has its lines for the tick.
    pub variant: Option<BTreeMap<u32, LitLine>>,
    /// The number of the line that ran first.
    pub first_line: Option<u32>,
    /// The paths of the scripts that ran.
    pub scripts: BTreeSet<Arc<str>>,
}

fn outcome_of(runs: &[&RanLine]) -> String {
    let spell = |line: &&RanLine| match line.point.kind {
        PointKind::Parameter => format!("{} = {}", line.point.code, line.outcome()),
        _ => line.outcome(),
    };
    let mut outcomes: Vec<_> =
        runs.iter().filter(|line| *line.value != TracedValue::Nothing).map(spell).collect();
    outcomes.dedup();
    let skipped = outcomes.len().saturating_sub(MAX_OUTCOMES);
    let repeats = runs.iter().filter(|line| line.id == runs[0].id).count();
    let start = if skipped > 0 { "… " } else { "" };
    let is_cut = runs.iter().any(|line| *line.value == TracedValue::Unreported);
    let end = if repeats > (outcomes.len() - skipped).max(1) && !is_cut {
        format!(" ×{repeats}")
    } else {
        String::new()
    };
    format!("{start}{}{end}", outcomes[skipped..].join(", ")).trim().into()
}

fn lit_lines(ran: &[RanLine], path: &str) -> BTreeMap<u32, LitLine> {
    let mut by_line = BTreeMap::<u32, Vec<&RanLine>>::new();
    for line in ran.iter().filter(|line| *line.point.file == *path) {
        by_line.entry(line.point.line).or_default().push(line);
    }
    let mut lines = BTreeMap::<u32, LitLine>::new();
    for (number, mut runs) in by_line {
        // Of several objects with one script, the player is the one of interest.
        if runs.iter().any(|line| line.bearing.is_on_player()) {
            runs.retain(|line| line.bearing.is_on_player());
        }
        let tested = runs.iter().filter(|line| line.point.kind == PointKind::Test);
        let truths = tested
            .filter_map(|line| if let TracedValue::Bool(holds) = line.value { Some(*holds) } else { None });
        let lit = lines.entry(number).or_default();
        lit.outcome = outcome_of(&runs);
        lit.holds = truths.max();
        let telling = runs
            .iter()
            .filter(|line| !line.tests.is_empty())
            .max_by_key(|line| *line.value == TracedValue::Bool(true));
        for test in telling.into_iter().flat_map(|line| &line.tests) {
            let own = lines.entry(test.point.line).or_default();
            own.tests.push((test.point.code.clone(), test.holds));
            own.details.push(test.sentence());
        }
    }
    lines
}

impl Lit {
    pub fn follow(&mut self, path: &str, current: Place, variant: Option<Place>) {
        let places: Vec<_> = [current]
            .into_iter()
            .chain(variant.filter(|(trace, tick)| trace.kept_ticks().contains(tick)))
            .collect();
        let (old_path, old) = &self.source;
        let is_same =
            |(one, other): (&Place, &(Arc<Trace>, usize))| Arc::ptr_eq(one.0, &other.0) && one.1 == other.1;
        if old_path == path && old.len() == places.len() && places.iter().zip(old).all(is_same) {
            return;
        }
        let ran = current.0.lines(current.1);
        *self = Self {
            source: (path.into(), places.iter().map(|(trace, tick)| (Arc::clone(trace), *tick)).collect()),
            lines: lit_lines(&ran, path),
            variant: places.get(1).map(|(trace, tick)| lit_lines(&trace.lines(*tick), path)),
            first_line: ran.iter().find(|line| *line.point.file == *path).map(|line| line.point.line),
            scripts: ran.iter().map(|line| line.point.file.clone()).collect(),
        };
    }

    /// What the variant did on a line, in words, if that is not what the current run did.
    pub fn other_outcome(&self, number: u32) -> Option<&str> {
        let [ours, theirs] =
            [&self.lines, self.variant.as_ref()?].map(|lines| lines.get(&number).map(|line| &*line.outcome));
        (ours != theirs).then_some(match theirs {
            None => "did not run",
            Some("") => "ran",
            Some(outcome) => outcome,
        })
    }
}
