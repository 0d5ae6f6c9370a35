//! From text to terms, looking up each name on the way.

use super::function::{FUNCTIONS, Function, WINDOW_ENDS};
use super::scope::{Scope, Unseen};
use super::token::{Token, tokens};
use super::{Call, EventFilter, ExpressionError, KnownNames, MAX_CHARS, MAX_DEPTH, Operator, Term};
use crate::record::{OwnMetric, Standing};
use crate::text::{excerpt, nearest, unknown};
use std::ops::Range;

type Result<T> = std::result::Result<T, ExpressionError>;

/// What a place in an expression stands for, which decides what a bare name means there.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    /// One number: a name is a metric.
    Number,
    /// A number for each tick: a name is a signal, or else a metric.
    Signal,
    /// Seconds: a name is the first event of that kind, or else a metric.
    Time,
}

struct Parser<'a> {
    scope: &'a Scope<'a>,
    unseen: Unseen,
    /// The tokens that are left, the next one last.
    rest: Vec<(Token<'a>, Range<usize>)>,
    text_bytes: usize,
    depth: usize,
    /// How many signals have been read by the function whose argument this is.
    signal_count: usize,
}

pub(super) fn parse(text: &str, scope: &Scope, unseen: Unseen) -> Result<Term> {
    if let Some((past, _)) = text.char_indices().nth(MAX_CHARS) {
        let cause = format!("the expression is longer than the limit of {MAX_CHARS} characters");
        return Err(ExpressionError::new(past..text.len(), cause));
    }
    let mut rest: Vec<_> = tokens(text).collect();
    rest.reverse();
    let mut parser = Parser { scope, unseen, rest, text_bytes: text.len(), depth: 0, signal_count: 0 };
    let term = parser.sum(Wanted::Number)?;
    if parser.rest.is_empty() { Ok(term) } else { Err(parser.expected("+, -, * or /")) }
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> Option<Token<'a>> {
        self.rest.iter().nth_back(ahead).map(|(token, _)| *token)
    }

    /// The bytes of the next token, or the text's end.
    fn place(&self) -> Range<usize> {
        self.rest.last().map_or(self.text_bytes..self.text_bytes, |(_, place)| place.clone())
    }

    fn expected(&self, what: &str) -> ExpressionError {
        let cause = match self.peek(0) {
            None => format!("expected {what}, but the expression ends"),
            Some(Token::Unclosed(_)) => "this quote is never closed".into(),
            Some(Token::Sign(sign)) => format!("expected {what}, found `{}`", sign.escape_debug()),
            Some(Token::Name(text) | Token::Number(text)) => {
                format!("expected {what}, found `{}`", excerpt(text))
            }
        };
        ExpressionError::new(self.place(), cause)
    }

    /// Takes the next token if it is this sign.
    fn take(&mut self, sign: char) -> bool {
        self.rest.pop_if(|(token, _)| *token == Token::Sign(sign)).is_some()
    }

    /// Takes a sign that the function's form calls for.
    fn require(&mut self, sign: char, function: Function) -> Result<()> {
        if self.take(sign) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{sign}`, as in {}", function.usage())))
        }
    }

    /// Takes a name, and returns its index among `known`. An underscore may stand for a space.
    fn one_of(&mut self, what: &str, known: &[&str]) -> Result<usize> {
        let Some(Token::Name(name)) = self.peek(0) else {
            return Err(self.expected(&format!("the {what}'s name")));
        };
        let exact = known.iter().position(|own| *own == name);
        let index = exact.or_else(|| known.iter().position(|own| own.replace(' ', "_") == name));
        let index =
            index.ok_or_else(|| ExpressionError::new(self.place(), unknown_among(what, name, known)))?;
        self.rest.pop();
        Ok(index)
    }

    fn sum(&mut self, wanted: Wanted) -> Result<Term> {
        self.chain([('+', Operator::Add), ('-', Operator::Subtract)], |parser| {
            parser.chain([('*', Operator::Multiply), ('/', Operator::Divide)], |parser| parser.factor(wanted))
        })
    }

    /// Operands with either of two operators between them, taken from the left.
    fn chain(
        &mut self,
        signs: [(char, Operator); 2],
        operand: impl Fn(&mut Self) -> Result<Term>,
    ) -> Result<Term> {
        let mut term = operand(self)?;
        while let Some((_, operator)) = signs.into_iter().find(|(sign, _)| self.take(*sign)) {
            term = Term::Arithmetic(operator, Box::new([term, operand(self)?]));
        }
        Ok(term)
    }

    fn factor(&mut self, wanted: Wanted) -> Result<Term> {
        let place = self.place();
        if self.depth > MAX_DEPTH {
            return Err(ExpressionError::new(
                place,
                format!("this is nested deeper than the limit of {MAX_DEPTH}"),
            ));
        }
        let Some(token @ (Token::Number(_) | Token::Name(_) | Token::Sign('-' | '('))) = self.peek(0) else {
            return Err(self.expected(if wanted == Wanted::Signal {
                "a signal"
            } else {
                "a number, a metric or a function"
            }));
        };
        self.rest.pop();
        self.depth += 1;
        let fail = |cause| ExpressionError::new(place.clone(), cause);
        let term = match token {
            Token::Number(text) => {
                let number = text.parse().ok().filter(|number: &f64| number.is_finite());
                Term::Number(number.ok_or_else(|| fail(format!("`{}` is not a number", excerpt(text))))?)
            }
            Token::Name(name) if self.take('(') => {
                let names = FUNCTIONS.map(|(_, name, ..)| name);
                self.call(
                    Function::named(name).ok_or_else(|| fail(unknown("function", name, names)))?,
                    wanted,
                )?
            }
            Token::Name(name) => self.look_up(name, wanted).map_err(fail)?,
            Token::Sign('-') => Term::Negate(self.factor(wanted)?.into()),
            _ => {
                let inner = self.sum(wanted)?;
                self.take(')').then_some(inner).ok_or_else(|| self.expected("`)`"))?
            }
        };
        self.depth -= 1;
        Ok(term)
    }

    fn look_up(&mut self, name: &str, wanted: Wanted) -> std::result::Result<Term, String> {
        let (catalog, shown) = (self.scope.catalog, excerpt(name));
        let is_kind = catalog.events.iter().any(|rule| rule.kind == name);
        let is_metric = self.scope.metric_names().any(|own| own == name);
        // A variable that a game happens to have does not take the name from a metric, unless that is about it.
        let is_other_metric =
            |own: &OwnMetric| own.name == name && !super::names_in(&own.expression).any(|word| word == name);
        let is_hidden = |place: &usize| {
            catalog.signals[*place].standing == Standing::Unasked
                && self.scope.own.iter().any(is_other_metric)
        };
        match (wanted, catalog.signal(name).filter(|place| !is_hidden(place))) {
            (Wanted::Signal, Some(signal)) => {
                self.signal_count += 1;
                Ok(Term::Signal(signal))
            }
            (Wanted::Time, _) if is_kind || self.scope.is_open && !is_metric => {
                self.scope.known.map_or(Ok(()), |known| known.events.check_first("event or metric", name))?;
                let first = Call::TimeOf(EventFilter { kind: name.into(), reason: None });
                Ok(Term::Call(Box::new((first, [None, None]))))
            }
            // `max(z_cm)` may well be named `z_cm` too.
            (Wanted::Signal, None) if self.scope.is_open => {
                self.signal_count += 1;
                Ok(Term::UnseenSignal(name.into()))
            }
            _ if is_metric => Ok(Term::Metric(name.into())),
            (_, Some(_)) => Err(format!(
                "`{shown}` is a signal, with a value on every tick; write max({shown}), last({shown}) or the like"
            )),
            _ if is_kind && nearest(name, self.scope.metric_names()).is_some() => {
                Err(format!("{} Or write count({shown})", unknown("metric", name, self.scope.metric_names())))
            }
            _ if is_kind => {
                Err(format!("`{shown}` is a kind of event; write count({shown}) or time_of({shown})"))
            }
            _ if catalog.band(name).is_some() => {
                Err(format!("`{shown}` is a band of states; write time_in({shown}, STATE)"))
            }
            (Wanted::Signal, _) => {
                Err(unknown("signal", name, catalog.signals.iter().map(|signal| &*signal.name)))
            }
            (Wanted::Time, _) => Err(unknown(
                "event or metric",
                name,
                catalog.event_kinds().into_iter().chain(self.scope.metric_names()),
            )),
            (Wanted::Number, _) => Err(unknown("metric", name, self.scope.metric_names())),
        }
    }

    /// What follows a function's opening bracket.
    fn call(&mut self, function: Function, wanted: Wanted) -> Result<Term> {
        let call = match function {
            Function::Abs => {
                let inner = self.sum(wanted)?;
                return self.require(')', function).map(|()| Term::Abs(inner.into()));
            }
            Function::Statistic(statistic) => Call::Statistic(statistic, self.signal()?),
            Function::At | Function::Settle => {
                let signal = self.signal()?;
                self.require(',', function)?;
                match function {
                    Function::At => Call::At { signal, time: self.sum(Wanted::Time)? },
                    _ => Call::Settle { signal, limit: self.sum(Wanted::Number)? },
                }
            }
            Function::TimeIn => {
                let catalog = self.scope.catalog;
                let bands: Vec<_> = catalog.bands.iter().map(|band| &*band.name).collect();
                self.check_next(|known, name| known.bands.check_first("band", name))?;
                let band_name = match self.scope.is_open {
                    true => self.word("band", &bands)?,
                    false => bands[self.one_of("band", &bands)?].into(),
                };
                let band = catalog.band(&band_name);
                self.require(',', function)?;
                self.check_next(|known, name| known.bands.check_second("state", &band_name, name))?;
                let states = band.iter().flat_map(|band| &catalog.bands[*band].states);
                let states: Vec<_> = states.map(|state| &*state.name).collect();
                let state = self.word("state", &states)?;
                Call::TimeIn(band.zip(states.iter().position(|known| *known == state)))
            }
            Function::Count => Call::Count(self.event_filter()?),
            Function::TimeOf => Call::TimeOf(self.event_filter()?),
        };
        let window = if function.takes_window() { self.window()? } else { [None, None] };
        self.require(')', function).map(|()| Term::Call(Box::new((call, window))))
    }

    /// An argument that has a value on each tick.
    fn signal(&mut self) -> Result<Term> {
        let (place, outer_count) = (self.place(), std::mem::take(&mut self.signal_count));
        let term = self.sum(Wanted::Signal)?;
        match std::mem::replace(&mut self.signal_count, outer_count) {
            0 => Err(ExpressionError::new(place, "expected a signal here, but this is one number")),
            _ => Ok(term),
        }
    }

    fn event_filter(&mut self) -> Result<EventFilter> {
        let catalog = self.scope.catalog;
        self.check_next(|known, name| known.events.check_first("event", name))?;
        let kind = self.word("event", &catalog.event_kinds())?;
        let has_reason = self.peek(2) != Some(Token::Sign(':')) && self.take(',');
        if has_reason {
            self.check_next(|known, name| known.events.check_second("reason", &kind, name))?;
        }
        let reason = has_reason.then(|| self.word("reason", &catalog.reasons_of(&kind))).transpose()?;
        Ok(EventFilter { kind, reason })
    }

    /// Refuses the next token if it is a name that the game is known not to have.
    fn check_next(&self, check: impl Fn(&KnownNames, &str) -> std::result::Result<(), String>) -> Result<()> {
        match (self.scope.known, self.peek(0)) {
            (Some(known), Some(Token::Name(name))) => {
                check(known, name).map_err(|cause| ExpressionError::new(self.place(), cause))
            }
            _ => Ok(()),
        }
    }

    /// As [`Self::one_of`], for a name that a game may not have used yet.
    fn word(&mut self, what: &str, known: &[&str]) -> Result<String> {
        match (self.one_of(what, known), self.peek(0)) {
            (Err(_), Some(Token::Name(name))) if self.unseen == Unseen::CountAsNone || self.scope.is_open => {
                self.rest.pop();
                Ok(name.into())
            }
            (found, _) => found.map(|index| known[index].into()),
        }
    }

    fn window(&mut self) -> Result<[Option<Term>; 2]> {
        let mut window = [None, None];
        while self.take(',') {
            let is_named =
                |end: &&str| (self.peek(0), self.peek(1)) == (Some(Token::Name(end)), Some(Token::Sign(':')));
            let end =
                WINDOW_ENDS.iter().position(is_named).ok_or_else(|| self.expected("`from:` or `to:`"))?;
            if window[end].is_some() {
                return Err(ExpressionError::new(
                    self.place(),
                    format!("`{}:` is given twice", WINDOW_ENDS[end]),
                ));
            }
            self.rest.truncate(self.rest.len() - 2);
            window[end] = Some(self.sum(Wanted::Time)?);
        }
        Ok(window)
    }
}

/// Offers the nearest name, or else lists them where they are few.
pub(super) fn unknown_among(what: &str, name: &str, known: &[&str]) -> String {
    let cause = unknown(what, name, known.iter().copied());
    match known.len() {
        1..=8 if !cause.ends_with('?') => format!("{cause}; there are {}", known.join(", ")),
        _ => cause,
    }
}
