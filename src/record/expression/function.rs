//! The functions of the language, as the parser and the completions know them.

use super::Statistic;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Function {
    Statistic(Statistic),
    At,
    Settle,
    TimeIn,
    Count,
    TimeOf,
    Abs,
}

/// Each function with its name, its arguments and what it gives.
pub(super) const FUNCTIONS: [(Function, &str, &str, &str); 12] = [
    (Function::Statistic(Statistic::Max), "max", "signal", "a signal's highest value"),
    (Function::Statistic(Statistic::Min), "min", "signal", "a signal's lowest value"),
    (Function::Statistic(Statistic::Mean), "mean", "signal", "a signal's average"),
    (Function::Statistic(Statistic::First), "first", "signal", "a signal's first value"),
    (Function::Statistic(Statistic::Last), "last", "signal", "a signal's last value"),
    (Function::Statistic(Statistic::Integral), "integral", "signal", "a signal summed over time"),
    (Function::At, "at", "signal, SEC", "a signal at a time"),
    (Function::Settle, "settle", "signal, LIMIT", "time to stay within a limit"),
    (Function::TimeIn, "time_in", "band, state", "seconds in a state"),
    (Function::Count, "count", "kind, reason", "how many events"),
    (Function::TimeOf, "time_of", "kind, reason", "when the first event was"),
    (Function::Abs, "abs", "number", "a size, with no sign"),
];

/// The names of the two arguments that give a window.
pub(super) const WINDOW_ENDS: [&str; 2] = ["from", "to"];

impl Function {
    pub fn named(name: &str) -> Option<Self> {
        FUNCTIONS.iter().find(|(_, own, ..)| *own == name).map(|(function, ..)| *function)
    }

    /// How it is written, such as `at(signal, SEC)`.
    pub fn usage(self) -> String {
        let found = FUNCTIONS.iter().find(|(function, ..)| *function == self);
        found.map(|(_, name, arguments, _)| format!("{name}({arguments})")).unwrap_or_default()
    }

    /// Whether `from:` and `to:` may follow its arguments.
    pub fn takes_window(self) -> bool {
        !matches!(self, Self::At | Self::Abs)
    }
}
