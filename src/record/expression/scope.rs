//! The names that an expression may use, and the rules that a list of the user's metrics must keep.

use super::parse::parse;
use super::token::is_word;
use super::{Call, ExpressionError, KnownNames, MAX_OWN_METRICS, Operator, Statistic, Term};
use crate::record::{Catalog, Metric, OwnMetric, split_unit};
use crate::text::excerpt;

/// The signals, bands, events and metrics of a scene or a run.
#[derive(Clone)]
pub(crate) struct Scope<'a> {
    pub catalog: &'a Catalog,
    pub built_in: Vec<&'a Metric>,
    pub own: &'a [OwnMetric],
    /// Whether any signal, band or event may yet turn up, as in a game that has not run.
    pub is_open: bool,
    /// What an open scope's events and states are limited to, once its game has told.
    pub known: Option<&'a KnownNames>,
}

/// What to make of a name that is not in the catalog. A game's catalog lists only what has happened.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unseen {
    Refuse,
    /// An event or a state counts as none, and a signal or a band is refused.
    CountAsNone,
}

/// What is wrong with one of the user's metrics.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MetricError {
    /// Its place in the list.
    pub index: usize,
    pub cause: String,
    /// The bytes of its expression that are at fault, unless it is the name that is.
    pub place: Option<std::ops::Range<usize>>,
}

impl MetricError {
    /// The cause, with carets under the place, for a terminal.
    pub fn pointing_into(&self, own: &[OwnMetric]) -> String {
        let Some(place) = self.place.clone() else { return self.cause.clone() };
        ExpressionError::new(place, &self.cause).pointing_into(&own[self.index].expression)
    }
}

impl<'a> Scope<'a> {
    pub fn new(catalog: &'a Catalog, built_in: Vec<&'a Metric>, own: &'a [OwnMetric]) -> Self {
        Self { catalog, built_in, own, is_open: false, known: None }
    }

    /// The built-in metrics, but for those whose names the user's own have taken.
    fn untaken_built_in(&self) -> impl Iterator<Item = &'a Metric> + Clone {
        let is_taken = |name: &str| self.own.iter().any(|own| own.takes_name(name));
        self.built_in.iter().copied().filter(move |metric| !is_taken(&metric.name))
    }

    /// The built-in metrics' names, then the user's.
    pub fn metric_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.untaken_built_in().map(|metric| &*metric.name).chain(self.own.iter().map(|own| &*own.name))
    }

    /// The built-in metrics, then the user's.
    pub fn metrics(&self) -> Vec<Metric> {
        let own = self.own.iter().zip(self.own_terms()).map(|(own, term)| self.describe(own, term.as_ref()));
        self.untaken_built_in().cloned().chain(own).collect()
    }

    /// Says what is wrong with a metric's name or an expression, if anything is.
    pub fn check(&self, text: &str) -> Result<(), ExpressionError> {
        match self.metric_names().any(|name| name == text) {
            true => Ok(()),
            false => parse(text, self, Unseen::Refuse).map(drop),
        }
    }

    /// Says what is wrong with the user's metrics. Only those that are `is_new` must parse.
    pub fn check_own_metrics(&self, is_new: impl Fn(&OwnMetric) -> bool) -> Result<(), MetricError> {
        let fail = |index, cause| Err(MetricError { index, cause, place: None });
        if self.own.len() > MAX_OWN_METRICS {
            return fail(
                MAX_OWN_METRICS,
                format!("there are more metrics than the limit of {MAX_OWN_METRICS}"),
            );
        }
        let built_in_count = self.untaken_built_in().count();
        for (index, own @ OwnMetric { name, expression }) in self.own.iter().enumerate() {
            let shown = excerpt(name);
            if name != expression && !(is_word(name) && name.len() <= 100) {
                return fail(
                    index,
                    format!(
                        "`{shown}` is no name; write one word of up to 100 letters, digits and underscores"
                    ),
                );
            } else if self
                .metric_names()
                .take(built_in_count + index)
                .any(|earlier| earlier.eq_ignore_ascii_case(name))
            {
                return fail(index, format!("there is a metric named `{shown}` already"));
            } else if is_new(own)
                && let Err(error) = parse(expression, self, Unseen::Refuse)
            {
                return Err(MetricError { index, cause: error.cause, place: Some(error.place) });
            } else if name == expression && is_word(name) {
                // It would otherwise be taken for a metric that reads itself.
                let without = Self { own: &self.own[..index], ..self.clone() };
                without.check(name).map_err(|error| MetricError {
                    index,
                    cause: error.cause,
                    place: Some(error.place),
                })?;
            }
        }
        let order = self.reading_order(&self.own_terms());
        match (0..self.own.len()).find(|index| !order.contains(index)) {
            Some(index) => fail(
                index,
                format!("`{}` depends on itself, or on a metric that does", excerpt(&self.own[index].name)),
            ),
            None => Ok(()),
        }
    }

    /// The term of each of the user's metrics, where it parses.
    pub(super) fn own_terms(&self) -> Vec<Option<Term>> {
        self.own.iter().map(|own| parse(&own.expression, self, Unseen::CountAsNone).ok()).collect()
    }

    /// The user's metrics, each after those that it reads. Any in a circle is left out.
    pub(super) fn reading_order(&self, terms: &[Option<Term>]) -> Vec<usize> {
        let reads = |term: &Option<Term>| {
            let mut names = Vec::new();
            term.iter().for_each(|term| term.list_metrics(&mut names));
            (0..self.own.len()).filter(|index| names.contains(&&*self.own[*index].name)).collect()
        };
        let (needs, mut order): (Vec<Vec<_>>, _) = (terms.iter().map(reads).collect(), Vec::new());
        while let Some(next) = (0..terms.len())
            .find(|index| !order.contains(index) && needs[*index].iter().all(|other| order.contains(other)))
        {
            order.push(next);
        }
        order
    }

    /// One of the user's metrics, with the unit that its name ends in, or else that of its expression.
    pub(super) fn describe(&self, own: &OwnMetric, term: Option<&Term>) -> Metric {
        let unit = match split_unit(&own.name).1 {
            unit if !unit.is_empty() && is_word(&own.name) => unit,
            _ => term.map_or("", |term| self.unit_of(term)),
        };
        Metric {
            name: own.name.clone().into(),
            unit: unit.to_owned().into(),
            help: own.expression.clone().into(),
            better: Default::default(),
        }
    }

    /// Empty for a count, and where the unit is not plain, as of a product.
    fn unit_of(&self, term: &Term) -> &str {
        match term {
            Term::Signal(index) => &self.catalog.signals[*index].unit,
            Term::UnseenSignal(name) => split_unit(name).1,
            Term::Metric(name) => {
                let built_in = self.built_in.iter().find(|metric| metric.name == *name);
                built_in.map_or(split_unit(name).1, |metric| &metric.unit)
            }
            Term::Negate(inner) | Term::Abs(inner) => self.unit_of(inner),
            Term::Arithmetic(Operator::Add | Operator::Subtract, terms) => {
                terms.iter().map(|term| self.unit_of(term)).find(|unit| !unit.is_empty()).unwrap_or("")
            }
            Term::Number(_) | Term::Arithmetic(..) => "",
            Term::Call(call) => match &call.0 {
                Call::Statistic(Statistic::Integral, signal) => {
                    self.unit_of(signal).strip_suffix("/s").unwrap_or("")
                }
                Call::Statistic(_, signal) | Call::At { signal, .. } => self.unit_of(signal),
                Call::Settle { .. } | Call::TimeIn(_) | Call::TimeOf(_) => "s",
                Call::Count(_) => "",
            },
        }
    }
}
