//! Working out terms over a run.
//!
//! NaN stands for no value throughout, so that it carries through arithmetic by itself.

use super::parse::parse;
use super::scope::{Scope, Unseen};
use super::{Call, EventFilter, Operator, Statistic, Term};
use crate::record::metric::tidy;
use crate::record::{Measured, OwnMetric, Run};
use std::ops::Range;

/// Forgives a time that was written as a rounded `tick / hz`.
const SLACK_TICKS: f64 = 1e-4;

impl Run {
    /// The value of an expression over this run. One that does not parse has none.
    pub fn evaluate(&self, text: &str) -> Option<f64> {
        let term = parse(text, &self.scope(), Unseen::CountAsNone).ok()?;
        Evaluator { run: self, own: &self.results.own }.value(&term)
    }

    /// What to warn of an expression over a game's run: a name that it lacks, or one that looks mistyped.
    pub fn doubt_about(&self, text: &str) -> Option<String> {
        let cause = self.scope().check(text).err()?.cause;
        let is_missed = parse(text, &self.scope(), Unseen::CountAsNone).is_err();
        (is_missed || cause.ends_with('?')).then(|| format!("in `{}`: {cause}", crate::text::excerpt(text)))
    }

    /// Works out some metrics of the user's over this run. One that names what the run lacks has no value.
    pub fn evaluate_metrics(&self, own: &[OwnMetric]) -> Vec<Measured> {
        let scope = Scope { own, ..self.scope() };
        let terms = scope.own_terms();
        let described = scope.own.iter().zip(&terms).map(|(own, term)| scope.describe(own, term.as_ref()));
        let mut own: Vec<_> = described.map(|metric| Measured::new(metric, None)).collect();
        for index in scope.reading_order(&terms) {
            own[index].value =
                terms[index].as_ref().and_then(|term| Evaluator { run: self, own: &own }.value(term));
        }
        own
    }
}

impl Operator {
    fn apply(self, left: f64, right: f64) -> f64 {
        let result = match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
        };
        if result.is_finite() { result } else { f64::NAN }
    }
}

/// A stretch of a run.
struct Window {
    start_sec: f64,
    /// The ticks whose times lie in it, both ends included.
    ticks: Range<usize>,
    /// Those that last into it. A tick lasts until the next, so one at the very end is left out.
    lasting_ticks: Range<usize>,
}

struct Evaluator<'a> {
    run: &'a Run,
    /// The user's metrics, as far as they have been worked out.
    own: &'a [Measured],
}

impl Evaluator<'_> {
    fn value(&self, term: &Term) -> Option<f64> {
        Some(self.number(term)).filter(|number| number.is_finite()).map(tidy)
    }

    /// The value of a term that is one number.
    fn number(&self, term: &Term) -> f64 {
        self.series(term, 0..1)[0]
    }

    /// The value of a term on each of these ticks.
    fn series(&self, term: &Term, ticks: Range<usize>) -> Vec<f64> {
        let constant = |value: Option<f64>| vec![value.unwrap_or(f64::NAN); ticks.len()];
        let mapped =
            |inner, map: fn(f64) -> f64| self.series(inner, ticks.clone()).into_iter().map(map).collect();
        match term {
            Term::Number(number) => constant(Some(*number)),
            Term::UnseenSignal(_) => constant(None),
            Term::Metric(name) => {
                let mut metrics = self.run.results.built_in.iter().chain(self.own);
                constant(
                    metrics
                        .find(|measured| measured.metric.name == *name)
                        .and_then(|measured| measured.value),
                )
            }
            Term::Call(call) => constant(self.window(&call.1).and_then(|window| self.call(&call.0, window))),
            Term::Signal(index) => {
                ticks.map(|tick| self.run.signals[*index].get(tick).map_or(f64::NAN, f64::from)).collect()
            }
            Term::Negate(inner) => mapped(inner, |value| -value),
            Term::Abs(inner) => mapped(inner, f64::abs),
            Term::Arithmetic(operator, terms) => {
                let left = self.series(&terms[0], ticks.clone());
                left.into_iter()
                    .zip(self.series(&terms[1], ticks))
                    .map(|(a, b)| operator.apply(a, b))
                    .collect()
            }
        }
    }

    /// Nothing if one of its ends has no value, or if it ends before it starts.
    fn window(&self, ends: &[Option<Term>; 2]) -> Option<Window> {
        let end_sec = |end: &Option<Term>, whole| end.as_ref().map_or(whole, |term| self.number(term));
        let to_sec = end_sec(&ends[1], f64::INFINITY);
        let from_sec = end_sec(&ends[0], self.run.time_sec(self.run.conditions.measure_from_tick));
        let hz = f64::from(self.run.hz);
        let first_from = |ticks: f64| (ticks.ceil() as usize).min(self.run.ticks);
        let start = first_from(from_sec * hz - SLACK_TICKS);
        (from_sec <= to_sec).then(|| Window {
            start_sec: from_sec.max(0.0),
            ticks: start..first_from(to_sec * hz + SLACK_TICKS),
            lasting_ticks: start..first_from(to_sec * hz - SLACK_TICKS),
        })
    }

    fn call(&self, call: &Call, window: Window) -> Option<f64> {
        let run = self.run;
        match call {
            Call::Statistic(statistic, signal) => self.statistic(*statistic, signal, window),
            Call::At { signal, time } => {
                let time_sec =
                    Some(self.number(time)).filter(|sec| (0.0..=run.duration_sec()).contains(sec))?;
                let tick = run.tick_at(time_sec + SLACK_TICKS / f64::from(run.hz));
                Some(as_recorded(self.series(signal, tick..tick + 1)[0]))
            }
            Call::Settle { signal, limit } => {
                let limit = Some(self.number(limit)).filter(|limit| !limit.is_nan())?;
                let values = self.series(signal, window.ticks.clone());
                let last_valued = values.iter().rposition(|value| !value.is_nan())?;
                // Compared as it was recorded, so that a signal that rests on the limit is within it.
                match values.iter().rposition(|value| value.abs() as f32 > limit as f32) {
                    None => Some(0.0),
                    Some(last) if last == last_valued => None,
                    Some(last) => Some(run.time_sec(window.ticks.start + last + 1) - window.start_sec),
                }
            }
            Call::TimeIn(places) => {
                let is_in = |tick: &usize| {
                    places.is_some_and(|(band, state)| run.bands[band].get(*tick) == Some(state as f32))
                };
                Some(run.time_sec(window.lasting_ticks.filter(is_in).count()))
            }
            Call::Count(filter) => Some(self.event_ticks(filter, window).count() as f64),
            Call::TimeOf(filter) => self.event_ticks(filter, window).next().map(|tick| run.time_sec(tick)),
        }
    }

    fn statistic(&self, statistic: Statistic, signal: &Term, window: Window) -> Option<f64> {
        let ticks = if statistic == Statistic::Integral { window.lasting_ticks } else { window.ticks };
        let mut values = self.series(signal, ticks.clone());
        let valued_end = ticks.start + values.iter().rposition(|value| !value.is_nan())? + 1;
        if statistic == Statistic::Last && self.turns_not_a_number(valued_end..ticks.end) {
            return None;
        }
        values.retain(|value| !value.is_nan());
        let (first, last, sum) = (*values.first()?, *values.last()?, || values.iter().sum::<f64>());
        Some(as_recorded(match statistic {
            Statistic::Min => values.iter().copied().fold(first, f64::min),
            Statistic::Max => values.iter().copied().fold(first, f64::max),
            Statistic::First => first,
            Statistic::Last => last,
            Statistic::Mean => sum() / values.len() as f64,
            Statistic::Integral => sum() / f64::from(self.run.hz),
        }))
    }

    /// Whether the player's position stops being a number on the first of these ticks. A signal that ends there
    /// has not merely stopped, so the value before that is not its last.
    fn turns_not_a_number(&self, ticks: Range<usize>) -> bool {
        let (kind, reason) = crate::record::report::NOT_A_NUMBER;
        let mut events = self.run.events.iter().filter(|event| event.tick == ticks.start);
        !ticks.is_empty() && events.any(|event| self.run.rule(&event.why).is(kind, Some(reason)))
    }

    fn event_ticks(&self, filter: &EventFilter, window: Window) -> impl Iterator<Item = usize> {
        let events = &self.run.events;
        let from = events[events.partition_point(|event| event.tick < window.ticks.start)..].iter();
        from.take_while(move |event| event.tick < window.ticks.end)
            .filter(|event| self.run.rule(&event.why).is(&filter.kind, filter.reason.as_deref()))
            .map(|event| event.tick)
    }
}

/// Rounds to the digits that a signal has. It is kept in 32 bits, where 12.3 would read 12.3000002
/// and fail a check of at most 12.3.
fn as_recorded(value: f64) -> f64 {
    (value as f32).to_string().parse().ok().filter(|short: &f64| short.is_finite()).unwrap_or(value)
}
