//! A knob and the values that it goes through.

use super::{Knob, Setup};
use crate::cvar::{Kind, Value};

const DEFAULT_STEPS: usize = 21;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Domain {
    /// Only a sweep counts the steps.
    Range {
        low: f64,
        high: f64,
        steps: usize,
    },
    List(Vec<Value>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Vary {
    pub knob: Knob,
    pub domain: Domain,
}

/// To twelve digits, so that a step reads 0.35 and can be typed back.
pub(super) fn tidy(number: f64) -> f64 {
    format!("{number:.11e}").parse::<f64>().map_or(number, |tidy| if tidy.abs() < 1e-12 { 0.0 } else { tidy })
}

impl Vary {
    /// `NAME=LO:HI:N`, `NAME=LO:HI`, `NAME=A,B,C` or `NAME`.
    pub fn parse(text: &str, setup: &Setup) -> Result<Self, String> {
        let (name, spec) = text.split_once('=').map_or((text, None), |(name, spec)| (name, Some(spec)));
        let knob = Knob::named(name, setup)?;
        spec.map_or_else(|| Self::whole(knob.clone()), |spec| Self::over(knob.clone(), spec))
    }

    /// Over its slider's range, or all its choices.
    pub fn whole(knob: Knob) -> Result<Self, String> {
        let domain = match &knob.declaration.kind {
            _ if knob.is_rate() => {
                Domain::List(super::rates::RATES_HZ.map(|hz| Value::Int(hz.into())).into())
            }
            Kind::Float(bounds) | Kind::Int(bounds) | Kind::Curve { bounds, .. } => Domain::Range {
                low: *bounds.slider.start(),
                high: *bounds.slider.end(),
                steps: DEFAULT_STEPS,
            },
            Kind::Bool => Domain::List(vec![Value::Bool(false), Value::Bool(true)]),
            Kind::Choice(choices) => Domain::List(choices.iter().cloned().map(Value::Text).collect()),
            Kind::Text => return Err(format!("{} is text; list its values, as in NAME=A,B", knob.name())),
        };
        Ok(Self { knob, domain })
    }

    pub fn over(knob: Knob, spec: &str) -> Result<Self, String> {
        let cvar = &knob.declaration;
        let end = |text: &str| {
            cvar.parse(text)?
                .number()
                .ok_or_else(|| format!("{} is no number; list its values, as in NAME=A,B", cvar.name))
        };
        let range = |low: &str, high: &str, steps: usize| match (end(low)?, end(high)?) {
            (low, high) if low > high => {
                Err(format!("the range must run from low to high, not from {low} to {high}"))
            }
            (low, high) if steps == 0 || steps == 1 && low < high => {
                Err("a range needs at least 2 steps".to_owned())
            }
            (low, high) => Ok(Domain::Range { low, high, steps }),
        };
        let domain = match spec.split(':').collect::<Vec<_>>()[..] {
            [list] => Domain::List(list.split(',').map(|text| cvar.parse(text)).collect::<Result<_, _>>()?),
            [low, high] => range(low, high, DEFAULT_STEPS)?,
            [low, high, steps] => range(
                low,
                high,
                steps.trim().parse().map_err(|_| "the count of steps must be a whole number")?,
            )?,
            _ => return Err("expected LO:HI:N, LO:HI or A,B,C".into()),
        };
        Ok(Self { knob, domain })
    }

    /// How many values a sweep takes. A whole number is not taken twice.
    pub fn count(&self) -> usize {
        match (&self.domain, &self.knob.declaration.kind) {
            (Domain::List(values), _) => values.len(),
            (Domain::Range { low, high, steps }, Kind::Int(_)) => (*steps).min((high - low) as usize + 1),
            (Domain::Range { steps, .. }, _) => *steps,
        }
    }

    fn number(&self, number: f64) -> Value {
        match self.knob.declaration.kind {
            Kind::Int(_) => Value::Int(number.round() as i64),
            _ => Value::Float(number),
        }
    }

    /// A sweep's value at this step.
    pub fn nth(&self, step: usize) -> Value {
        match &self.domain {
            Domain::List(values) => values[step].clone(),
            Domain::Range { low, high, .. } => {
                let share = step as f64 / (self.count() - 1).max(1) as f64;
                self.number(tidy(low * (1.0 - share) + high * share).clamp(*low, *high))
            }
        }
    }

    /// The value this far through the domain, from 0 to 1, with no more digits than matter.
    pub fn at(&self, share: f64) -> Value {
        match &self.domain {
            Domain::List(values) => {
                values[((share * values.len() as f64) as usize).min(values.len() - 1)].clone()
            }
            Domain::Range { low, high, .. } => {
                let spare = if matches!(self.knob.declaration.kind, Kind::Int(_)) { 0.5 } else { 0.0 };
                let (number, grain) = (
                    (low - spare) * (1.0 - share) + (high + spare) * share,
                    10f64.powf((high - low).log10().floor() - 4.0),
                );
                self.number(
                    if grain.is_normal() { tidy((number / grain).round() * grain) } else { number }
                        .clamp(*low, *high),
                )
            }
        }
    }

    /// Where a value lies among a sweep's steps, if it lies among them.
    pub fn step_of(&self, value: &Value) -> Option<f64> {
        match &self.domain {
            Domain::List(values) => values.iter().position(|own| own == value).map(|step| step as f64),
            Domain::Range { low, high, .. } => {
                let share = (value.number().filter(|number| (low..=high).contains(&number))? - low)
                    / (high - low).max(f64::MIN_POSITIVE);
                Some(share * (self.count() - 1) as f64)
            }
        }
    }
}
