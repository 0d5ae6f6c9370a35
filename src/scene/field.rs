//! The editable numbers of a body or an actor, declared once for checking, editing and sweeping.

use std::ops::RangeInclusive;

/// Ten kilometres each way; beyond that rapier's `f32` is too coarse.
const POSITION_LIMITS_CM: RangeInclusive<f64> = -1e6..=1e6;
const SIZE_LIMITS_CM: RangeInclusive<f64> = 0.1..=1e6;
const ANGLE_LIMITS_DEG: RangeInclusive<f64> = -36_000.0..=36_000.0;

pub(crate) enum Slot<'a> {
    /// One number, or the parts of a vector.
    Numbers(&'a mut [f64]),
    Count(&'a mut u32),
    Flag(&'a mut bool),
}

pub(crate) struct Field<'a> {
    /// Its place in the file, such as `item.size`. A number is an index into a list.
    pub path: String,
    pub label: String,
    pub unit: &'static str,
    pub help: &'static str,
    pub limits: RangeInclusive<f64>,
    pub slot: Slot<'a>,
}

impl<'a> Field<'a> {
    fn new(path: &str, label: &str, unit: &'static str, slot: Slot<'a>) -> Self {
        Self { path: path.into(), label: label.into(), unit, help: "", limits: 0.0..=1e6, slot }
    }

    /// From 0 up, unless [`Self::within`] says otherwise.
    pub fn number(path: &str, label: &str, unit: &'static str, value: &'a mut f64) -> Self {
        Self::new(path, label, unit, Slot::Numbers(std::slice::from_mut(value)))
    }

    pub fn position(path: &str, label: &str, value: &'a mut [f64]) -> Self {
        Self::new(path, label, "cm", Slot::Numbers(value)).within(POSITION_LIMITS_CM)
    }

    pub fn size(path: &str, label: &str, value: &'a mut [f64]) -> Self {
        Self::new(path, label, "cm", Slot::Numbers(value)).within(SIZE_LIMITS_CM)
    }

    pub fn length(path: &str, label: &str, value: &'a mut f64) -> Self {
        Self::size(path, label, std::slice::from_mut(value))
    }

    pub fn angle(path: &str, label: &str, value: &'a mut f64) -> Self {
        Self::number(path, label, "deg", value).within(ANGLE_LIMITS_DEG)
    }

    pub fn count(path: &str, label: &str, value: &'a mut u32) -> Self {
        Self::new(path, label, "", Slot::Count(value))
    }

    pub fn flag(path: &str, label: &str, value: &'a mut bool) -> Self {
        Self::new(path, label, "", Slot::Flag(value))
    }

    pub fn within(mut self, limits: RangeInclusive<f64>) -> Self {
        self.limits = limits;
        self
    }

    pub fn help(mut self, help: &'static str) -> Self {
        self.help = help;
        self
    }

    /// Says what is wrong with the value, if anything is.
    pub fn fault(&self) -> Option<String> {
        let outside = |number: &f64| !self.limits.contains(number);
        let found = match &self.slot {
            Slot::Numbers(numbers) => numbers.iter().copied().find(outside),
            Slot::Count(count) => Some(f64::from(**count)).filter(outside),
            Slot::Flag(_) => None,
        }?;
        let name = self.path.rsplit('.').find(|key| key.parse::<usize>().is_err())?;
        let range = format!("{} to {} {}", self.limits.start(), self.limits.end(), self.unit);
        let found = crate::cvar::Value::Float(found);
        Some(format!("`{name}` must be from {}, not {found}", range.trim_end()))
    }
}
