//! `why`: the events, the casts and the game's own lines of one tick.

use super::options::{self, ValueFlags};
use super::run::event_json;
use super::scene_flags::{Opened, SceneFlags};
use super::{Outcome, Result, output};
use crate::record::file::is_stored_run;
use crate::record::log::Mapping;
use crate::record::trace::{PointKind, RanLine, TracedValue};
use crate::record::{Detail, Event, Query, RuleId, Run};
use crate::text::{one_line, rounded};
use serde_json::{Value as Json, json};
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A built-in scene, a scene file, a recording or a log
    scene: PathBuf,
    /// The time to explain, in seconds, as `run` prints it for an event
    #[arg(long, value_name = "SEC")]
    at: f64,
    #[command(flatten)]
    values: ValueFlags,
    #[command(flatten)]
    flags: SceneFlags,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    log: Mapping,
}

/// The tick at a time, which may have been printed to the nearest millisecond.
fn tick_at(run: &Run, time_sec: f64) -> Result<usize> {
    Ok(run.tick_at(options::within(run.duration_sec(), "--at", time_sec)? + 0.0005))
}

pub(super) fn main(arguments: Arguments, out: &mut impl Write) -> Result {
    let Arguments { scene: path, at, values, flags, json, .. } = &arguments;
    let run = if is_stored_run(path) {
        options::read_stored_run(path, &arguments.log, values.is_given() || flags.is_given())?
    } else {
        let Opened { setup, runner, .. } = flags.open(path, values, &Default::default())?;
        let plan = options::plan(path, &setup)?;
        options::within(plan.ticks as f64 / f64::from(plan.hz), "--at", *at)?;
        let plain = options::play(path, &*runner, &plan, Detail::Full)?;
        let tick = tick_at(&plain, *at)?;
        options::traced(&*runner, &plan, plain, tick)
    };
    let tick = tick_at(&run, *at)?;
    let kept = run.trace.kept_ticks();
    if !kept.is_empty() && !kept.contains(&tick) {
        let [from, to] = [kept.start, kept.end].map(|tick| rounded(run.time_sec(tick), 2));
        output::warn(&[format!("{}: it has the lines from {from} to {to} s alone", path.display())]);
    }
    match json {
        true => output::json(out, &to_json(&run, tick))?,
        false => print(&run, tick, out)?,
    }
    Ok(Outcome::Success)
}

fn events(run: &Run, tick: usize) -> impl Iterator<Item = &Event> {
    run.events.iter().filter(move |event| event.tick == tick)
}

/// The statements that ran on a tick, without the entries of functions and their parameters.
fn statements(run: &Run, tick: usize) -> Vec<RanLine<'_>> {
    let mut lines = run.trace.lines(tick);
    lines.retain(|line| !matches!(line.point.kind, PointKind::Function | PointKind::Parameter));
    lines
}

fn value_json(value: &TracedValue) -> Json {
    // JSON has no number for what is not finite.
    let number = |number: f64| if number.is_finite() { json!(number) } else { json!(number.to_string()) };
    match value {
        TracedValue::Nothing | TracedValue::Null | TracedValue::Unreported => Json::Null,
        TracedValue::Bool(flag) => json!(flag),
        TracedValue::Int(whole) => json!(whole),
        TracedValue::Float(float) => number(*float),
        TracedValue::Text(text) => {
            json!(text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text))
        }
        TracedValue::Vector2(_) | TracedValue::Vector3(_) => {
            value.numbers().into_iter().map(|(_, part)| number(part)).collect()
        }
    }
}

fn line_json(line: &RanLine) -> Json {
    let tests = line
        .tests
        .iter()
        .map(|test| json!({"code": test.point.code, "held": test.holds, "compared": test.compared}));
    json!({
        "file": line.point.file, "line": line.point.line, "value": value_json(line.value),
        "function": line.point.function, "code": line.point.code, "text": line.outcome(),
        "tests": tests.collect::<Vec<_>>(),
    })
}

/// The sentences of the gauges that decided the cast at a place among its tick's, or that belong to none.
fn gauges(run: &Run, tick: usize, cast: Option<usize>) -> Vec<String> {
    let own = run.gauges(tick).iter().filter(|gauge| gauge.query.map(|place| place as usize) == cast);
    own.map(|gauge| run.sentence(&gauge.why)).collect()
}

fn cast_json(run: &Run, query: &Query<RuleId>, gauges: Vec<String>) -> Json {
    let point = run.cause(&query.why).next();
    let detail = run.sentence(&query.why);
    json!({
        "name": run.query_name(query), "verdict": query.verdict.key(),
        "reason": if run.is_unjudged(query) { &detail } else { &*run.rule(&query.why).reason },
        "hit": query.hit.map(|hit| run.names.get(hit.body.0 as usize)),
        "file": point.map(|point| &point.file), "line": point.map(|point| point.line),
        "detail": detail, "gauges": gauges,
    })
}

fn to_json(run: &Run, tick: usize) -> Json {
    let cast = |(place, query)| cast_json(run, query, gauges(run, tick, Some(place)));
    json!({
        "tick": tick, "time_sec": run.time_sec(tick), "hash": run.hash(),
        "events": events(run, tick).map(|event| event_json(run, event)).collect::<Vec<_>>(),
        "casts": run.queries(tick).iter().enumerate().map(cast).collect::<Vec<_>>(),
        "gauges": gauges(run, tick, None),
        "lines": statements(run, tick).iter().map(line_json).collect::<Vec<_>>(),
        "untraced": run.trace.untraced,
    })
}

fn print_section<const N: usize>(
    out: &mut impl Write,
    title: &str,
    rows: Vec<[String; N]>,
) -> io::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n{title}")?;
    output::table(out, rows)
}

fn print(run: &Run, tick: usize, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{}: tick {tick}, at {:.3} s", one_line(&run.conditions.title), run.time_sec(tick))?;
    let event = |event: &Event| {
        let rule = run.rule(&event.why);
        [rule.heading(), run.sentence(&event.why)]
    };
    let cast = |(index, query): (usize, &Query<RuleId>)| {
        let place = run
            .cause(&query.why)
            .next()
            .map(|point| format!(", at {}", point.location()))
            .unwrap_or_default();
        let reason = &run.rule(&query.why).reason;
        let verdict = match run.is_unjudged(query) || reason.is_empty() {
            true => query.verdict.key().into(),
            false => format!("{} ({reason})", query.verdict.key()),
        };
        let numbers: String =
            gauges(run, tick, Some(index)).iter().map(|gauge| format!("; {gauge}")).collect();
        [run.query_name(query).into(), verdict, run.sentence(&query.why) + &place + &numbers]
    };
    let line = |line: &RanLine| {
        let arrow = if *line.value == TracedValue::Nothing { "" } else { "  ->  " };
        [one_line(&line.point.location()), one_line(&format!("{}{arrow}{}", line.point.code, line.outcome()))]
    };
    let events: Vec<_> = events(run, tick).map(event).collect();
    let casts: Vec<_> = run.queries(tick).iter().enumerate().map(cast).collect();
    let lines: Vec<_> = statements(run, tick).iter().map(line).collect();
    if events.is_empty() {
        writeln!(out, "This tick has no event.")?;
        let (earlier, later) = run.events.split_at(run.events.partition_point(|event| event.tick < tick));
        for (word, near) in [("last", earlier.last()), ("next", later.first())]
            .into_iter()
            .filter_map(|(word, near)| Some((word, near?)))
        {
            writeln!(out, "The {word} is {}, at {:.3} s.", event(near)[0], run.time_sec(near.tick))?;
        }
    }
    print_section(out, "Events", events)?;
    print_section(out, "Casts", casts)?;
    print_section(out, "Gauges", gauges(run, tick, None).into_iter().map(|gauge| [gauge]).collect())?;
    print_section(out, "Lines", lines)
}
