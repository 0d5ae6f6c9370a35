//! A CVar as a game declares and reads it.

use super::protocol::{Declared, Part, Source};
use serde_json::Value as Json;
use std::marker::PhantomData;

/// A type that a CVar can have: `f32`, `f64`, `i32`, `bool` or `String`.
pub trait CVarType: sealed::Convert {}

pub(super) mod sealed {
    use super::Json;

    pub trait Convert: Sized {
        /// The least and the most that it can hold, if it is a number.
        const LIMITS: (f64, f64);

        fn to_json(self) -> Json;
        fn from_json(json: &Json) -> Self;
    }
}

macro_rules! types {
    ($($type:ty, within $limits:ty: |$own:ident| $to:expr, |$json:ident| $from:expr;)*) => {$(
        impl CVarType for $type {}

        impl sealed::Convert for $type {
            const LIMITS: (f64, f64) = (<$limits>::MIN as f64, <$limits>::MAX as f64);

            fn to_json(self) -> Json {
                let $own = self;
                $to.into()
            }

            fn from_json($json: &Json) -> Self {
                $from.unwrap_or_default()
            }
        }
    )*};
}

types! {
    // By way of its text, so that 0.35 does not become 0.3499999940395355.
    f32, within f32: |own| own.to_string().parse::<f64>().ok(), |json| json.as_f64().map(|number| number as f32);
    f64, within f64: |own| own, |json| json.as_f64();
    i32, within i32: |own| own, |json| json.as_f64().map(|number| number as i32);
    bool, within f64: |own| own, |json| json.as_bool();
    String, within f64: |own| own, |json| json.as_str().map(String::from);
}

/// What the editor needs to show a CVar; see [`Link::declare`](super::Link::declare).
#[derive(Clone, Debug)]
pub struct CVar<T>(pub(super) Declared, PhantomData<T>);

impl<T: CVarType> CVar<T> {
    /// The part of `name` before its last dot is its group in the editor. Writing back changes the
    /// default's literal in this very call.
    #[track_caller]
    pub fn new(name: &str, default: T) -> Self {
        let caller = std::panic::Location::caller();
        let source = Source { file: caller.file().into(), line: Some(caller.line().into()), key: None };
        let source = Some(Part(Ok(source)));
        let default = default.to_json();
        let declared =
            Declared { name: name.into(), integer: default.is_i64(), default, source, ..Declared::default() };
        Self(declared, PhantomData)
    }

    /// The ends of its slider. A value beyond them can still be typed.
    pub fn range(mut self, low: f64, high: f64) -> Self {
        self.0.range = Some((low, high));
        self
    }

    /// Says that the default is the literal which is assigned to `key` in a file, as a constant's is.
    pub fn written_in(mut self, file: &str, key: &str) -> Self {
        self.0.source = Some(Part(Ok(Source { file: file.into(), line: None, key: Some(key.into()) })));
        self
    }

    /// Shown beside its value.
    pub fn unit(mut self, unit: &str) -> Self {
        self.0.unit = unit.into();
        self
    }

    /// What it does, and what too low and too high feel like.
    pub fn help(mut self, help: &str) -> Self {
        self.0.help = help.into();
        self
    }
}

impl CVar<String> {
    /// The only texts that it can hold.
    pub fn choices(mut self, choices: &[&str]) -> Self {
        self.0.choices = Some(choices.iter().map(ToString::to_string).collect());
        self
    }
}

/// A declared CVar, for the [`Link`](super::Link) that declared it.
#[derive(Debug)]
pub struct Handle<T>(pub(super) usize, pub(super) PhantomData<fn() -> T>);

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}
