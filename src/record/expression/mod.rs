//! The language of the user's own metrics, such as `max(z_cm) - first(z_cm)`.
//!
//! Text is read against a [`Scope`] into a tree of terms, which is worked out over a run.

mod complete;
mod evaluate;
mod function;
mod known_names;
mod parse;
mod scope;
#[cfg(test)]
mod tests;
mod token;

pub(crate) use complete::Completion;
pub(crate) use known_names::{KnownNames, Names};
pub(crate) use scope::{MetricError, Scope};
pub(crate) use token::{names_in, spelled};

use std::ops::Range;

pub(crate) const MAX_OWN_METRICS: usize = 64;
const MAX_CHARS: usize = 500;
/// How deep brackets, calls and signs may nest.
const MAX_DEPTH: usize = 32;

/// What is wrong with an expression, and where.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ExpressionError {
    /// The bytes of the text that are at fault.
    pub place: Range<usize>,
    pub cause: String,
}

impl ExpressionError {
    fn new(place: Range<usize>, cause: impl Into<String>) -> Self {
        Self { place, cause: cause.into() }
    }

    /// The cause, then the text with carets under the place, for a terminal.
    pub fn pointing_into(&self, text: &str) -> String {
        let chars = |bytes: Range<usize>| text.get(bytes).map_or(0, |part| part.chars().count());
        if text.len() > 4 * MAX_CHARS {
            return self.cause.clone();
        }
        let (indent, carets) =
            (" ".repeat(chars(0..self.place.start)), "^".repeat(chars(self.place.clone()).max(1)));
        format!("{}\n    {}\n    {indent}{carets}", self.cause, text.replace(char::is_control, " "))
    }
}

/// An expression with its names looked up.
#[derive(Clone, Debug)]
enum Term {
    Number(f64),
    /// A signal by its index. It has a value for each tick, and so stands only inside a function.
    Signal(usize),
    /// A signal that an open scope takes on trust.
    UnseenSignal(String),
    Metric(String),
    Negate(Box<Term>),
    Abs(Box<Term>),
    Arithmetic(Operator, Box<[Term; 2]>),
    /// A function and its window: from when and up to when, where those are given.
    Call(Box<(Call, [Option<Term>; 2])>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// A function that reads the run, with its arguments.
#[derive(Clone, Debug)]
enum Call {
    Statistic(Statistic, Term),
    At {
        signal: Term,
        time: Term,
    },
    Settle {
        signal: Term,
        limit: Term,
    },
    /// A band and its state, unless the run has never been in that.
    TimeIn(Option<(usize, usize)>),
    Count(EventFilter),
    TimeOf(EventFilter),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Statistic {
    Min,
    Max,
    Mean,
    First,
    Last,
    Integral,
}

#[derive(Clone, Debug)]
struct EventFilter {
    kind: String,
    reason: Option<String>,
}

impl Term {
    /// Adds the name of each metric that it reads.
    fn list_metrics<'a>(&'a self, names: &mut Vec<&'a str>) {
        let parts: Vec<&Self> = match self {
            Self::Metric(name) => return names.push(name),
            Self::Number(_) | Self::Signal(_) | Self::UnseenSignal(_) => return,
            Self::Negate(term) | Self::Abs(term) => vec![term],
            Self::Arithmetic(_, terms) => terms.iter().collect(),
            Self::Call(call) => {
                let arguments = match &call.0 {
                    Call::Statistic(_, signal) => vec![signal],
                    Call::At { signal, time: other } | Call::Settle { signal, limit: other } => {
                        vec![signal, other]
                    }
                    Call::TimeIn(_) | Call::Count(_) | Call::TimeOf(_) => Vec::new(),
                };
                arguments.into_iter().chain(call.1.iter().flatten()).collect()
            }
        };
        parts.into_iter().for_each(|part| part.list_metrics(names));
    }
}
