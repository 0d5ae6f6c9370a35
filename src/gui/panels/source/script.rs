//! The text of the script on show, and what can be clicked in it.

use crate::engines::outline::Script;
use crate::gui::request::Cx;
use crate::record::Standing;
use crate::record::trace::{PointKind, ScriptVariable, Trace};
use crate::scene::BuildStamp;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

/// No more of a line is shown.
const MAX_LINE_BYTES: usize = 400;

/// What a click on a piece of code does.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Target {
    /// Tunes the number that is written there, by its CVar's usual name.
    Number(String),
    /// Tunes the value that is named there, likewise.
    CVar(String),
    /// Plots the run's signal or band of this name.
    Signal(String),
    Variable(ScriptVariable),
}

/// A line of a script.
pub(super) struct Row {
    pub number: u32,
    pub text: String,
    /// The bytes of each number that can be tuned, with its CVar's usual name.
    numbers: Vec<(Range<usize>, String)>,
}

/// What the rows were made from.
#[derive(Default, PartialEq)]
struct Source {
    path: String,
    search: String,
    build: Option<BuildStamp>,
    script_count: usize,
}

#[derive(Default)]
pub(super) struct ShownScript {
    source: Source,
    trace: Arc<Trace>,
    pub rows: Vec<Row>,
    /// What its lines that have run assign to.
    assigned: HashSet<String>,
    /// The usual names of the CVars that those read, by their lines.
    cvars: BTreeMap<u32, Vec<String>>,
    is_players: bool,
}

/// The scripts of the game whose run is on show. A recording has none.
pub(super) fn of_project<'a>(cx: &Cx<'a>) -> &'a [Script] {
    if cx.workspace.playback.abilities().replays { cx.workspace.game.scripts() } else { &[] }
}

fn rows_of_script(script: &Script) -> Vec<Row> {
    let mut start = 0;
    let row = |(number, whole): (u32, &str)| {
        let line = whole.trim_end();
        let line = &line[..line.floor_char_boundary(MAX_LINE_BYTES)];
        let from_here = &script.numbers[script.numbers.partition_point(|(span, _)| span.start < start)..];
        let within = from_here.iter().take_while(|(span, _)| span.end <= start + line.len());
        let numbers =
            within.map(|(span, name)| (span.start - start..span.end - start, name.clone())).collect();
        start += whole.len();
        Row { number, text: line.into(), numbers }
    };
    (1..).zip(script.text.split_inclusive('\n')).map(row).collect()
}

/// The lines that a recording has of a script, which are those that ran.
fn rows_of_trace(trace: &Trace, path: &str) -> Vec<Row> {
    let mut lines = BTreeMap::<u32, Vec<String>>::new();
    for point in trace.points().filter(|point| *point.file == *path) {
        match point.kind {
            PointKind::Function => lines.entry(point.line).or_default().push(format!("{}:", point.code)),
            PointKind::Test => lines
                .entry(point.line)
                .or_insert_with(|| vec!["  ".into()])
                .push(format!("test {}:", point.code)),
            PointKind::Statement | PointKind::Assignment { .. } => {
                lines.entry(point.line).or_insert_with(|| vec!["  ".into()]).push(point.code.clone())
            }
            _ => {}
        }
    }
    lines
        .into_iter()
        .map(|(number, codes)| Row { number, text: codes.join("  "), numbers: Vec::new() })
        .collect()
}

/// The bytes of each chain of names in a line, such as `velocity.y`, up to any comment and outside any string.
fn chains(line: &str) -> Vec<Range<usize>> {
    let mut found = Vec::<Range<usize>>::new();
    let mut quote = None;
    for (byte, letter) in line.char_indices() {
        let end = byte + letter.len_utf8();
        match (quote, found.last_mut().filter(|last| last.end == byte)) {
            (Some(open), _) => quote = quote.filter(|_| letter != open || line[..byte].ends_with('\\')),
            (None, _) if letter == '#' => break,
            (None, _) if matches!(letter, '"' | '\'') => quote = Some(letter),
            (None, Some(chain)) if letter.is_alphanumeric() || matches!(letter, '_' | '.') => chain.end = end,
            (None, None) if letter.is_alphabetic() || letter == '_' => found.push(byte..end),
            _ => {}
        }
    }
    found
}

impl ShownScript {
    pub fn path(&self) -> &str {
        &self.source.path
    }

    /// Keeps up with the script that is chosen, its text and its trace.
    pub fn follow(&mut self, cx: &Cx, path: &str, trace: &Arc<Trace>, search: &str) {
        let scripts = of_project(cx);
        let build = cx.workspace.document.game_spec().and_then(|game| Some(game.build.as_ref()?.stamp));
        let source = Source {
            path: path.into(),
            search: search.trim().to_lowercase(),
            build,
            script_count: scripts.len(),
        };
        if source == self.source && Arc::ptr_eq(trace, &self.trace) {
            return;
        }
        let script = scripts.iter().find(|script| script.path == path);
        let mut rows = script.map_or_else(|| rows_of_trace(trace, path), rows_of_script);
        rows.retain(|row| row.text.to_lowercase().contains(&source.search));
        *self = Self {
            source,
            trace: trace.clone(),
            rows,
            is_players: trace.is_players_script(path),
            ..Self::default()
        };
        for point in trace.points().filter(|point| *point.file == *path) {
            self.cvars.entry(point.line).or_default().extend(point.cvars.iter().cloned());
            match &point.kind {
                PointKind::Assignment { target } => _ = self.assigned.insert(target.clone()),
                PointKind::Parameter => _ = self.assigned.insert(point.code.clone()),
                _ => {}
            }
        }
    }

    fn target_of(&self, cx: &Cx, row: &Row, name: &str) -> Option<Target> {
        let catalog = &cx.workspace.playback.run().catalog;
        let last = name.rsplit('.').next().unwrap_or(name);
        let is_named = |cvar: &&String| {
            cvar.rsplit(['.', ':']).next() == Some(last)
                && last.len() > 1
                && row.numbers.iter().all(|(_, own)| own != *cvar)
        };
        let is_unasked = |name: &str| {
            catalog
                .signal(name)
                .map(|place| catalog.signals[place].standing)
                .or(catalog.band(name).map(|place| catalog.bands[place].standing))
                == Some(Standing::Unasked)
        };
        if let Some(cvar) = self
            .cvars
            .get(&row.number)
            .and_then(|cvars| cvars.iter().find(is_named))
            .filter(|_| self.source.script_count > 0)
        {
            Some(Target::CVar(cvar.clone()))
        } else if self.is_players && (is_unasked(name) || is_unasked(&format!("{name}_x"))) {
            Some(Target::Signal(name.into()))
        } else {
            self.assigned
                .contains(name)
                .then(|| Target::Variable(ScriptVariable { file: self.path().into(), name: name.into() }))
        }
    }

    /// What can be clicked in a row, in order, each with its bytes.
    pub fn targets(&self, cx: &Cx, row: &Row) -> Vec<(Range<usize>, Target)> {
        let mut targets: Vec<_> =
            row.numbers.iter().map(|(span, name)| (span.clone(), Target::Number(name.clone()))).collect();
        for chain in chains(&row.text) {
            let text = &row.text[chain.clone()];
            // The longest start of it that means something: `velocity.y`, or else `velocity`.
            let ends = [text.len()].into_iter().chain(text.rmatch_indices('.').map(|(byte, _)| byte));
            let found = ends.into_iter().find_map(|end| {
                Some((chain.start..chain.start + end, self.target_of(cx, row, &text[..end])?))
            });
            let is_free =
                row.numbers.iter().all(|(span, _)| span.end <= chain.start || span.start >= chain.end);
            targets.extend(found.filter(|_| is_free));
        }
        targets.sort_by_key(|(span, _)| span.start);
        targets
    }
}
