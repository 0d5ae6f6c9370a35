//! From one declaration to a struct of plain fields.

use super::{Curve, Value, Values};

/// A mechanic's CVars as plain fields; see [`Values::tuning`].
pub trait Tuning: Default {
    #[doc(hidden)]
    fn read(values: &Values) -> Self;

    #[doc(hidden)]
    fn names() -> &'static [&'static str] {
        &[]
    }
}

/// A Rust type that a CVar can have.
pub(crate) trait Typed: Sized {
    fn to_value(self) -> Value;
    fn from_value(value: &Value) -> Option<Self>;
}

impl Typed for f64 {
    fn to_value(self) -> Value {
        Value::Float(self)
    }

    fn from_value(value: &Value) -> Option<Self> {
        value.number()
    }
}

impl Typed for u32 {
    fn to_value(self) -> Value {
        Value::Int(self.into())
    }

    fn from_value(value: &Value) -> Option<Self> {
        value.number().map(|number| number as Self)
    }
}

impl Typed for bool {
    fn to_value(self) -> Value {
        Value::Bool(self)
    }

    fn from_value(value: &Value) -> Option<Self> {
        Some(*value == Value::Bool(true))
    }
}

impl Typed for Curve {
    fn to_value(self) -> Value {
        self.into()
    }

    fn from_value(value: &Value) -> Option<Self> {
        value.curve().copied()
    }
}

/// Declares CVars and the struct that holds them. Each entry is
/// `field: type = default, "Name" [as "engine name"], "unit", kind, "help";`.
macro_rules! cvars {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $tuning:ident {
            $($field:ident: $type:ty = $default:expr, $name:literal $(as $engine:literal)?,
                $unit:literal, $kind:expr, $help:literal;)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        $visibility struct $tuning {
            $(#[doc = concat!("`", $name, "`: ", $help)] pub $field: $type,)*
        }

        impl Default for $tuning {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $crate::cvar::Tuning for $tuning {
            fn read(values: &$crate::cvar::Values) -> Self {
                Self {
                    $($field: values
                        .built_in($name)
                        .and_then($crate::cvar::Typed::from_value)
                        .unwrap_or($default),)*
                }
            }

            fn names() -> &'static [&'static str] {
                &[$($name),*]
            }
        }

        impl $tuning {
            pub(crate) fn declarations() -> Vec<$crate::cvar::Declaration> {
                vec![$($crate::cvar::Declaration {
                    name: $name.into(),
                    engine_name: None$(.or(Some($engine.into())))?,
                    kind: $kind,
                    default: <$type as $crate::cvar::Typed>::to_value($default),
                    unit: $unit.into(),
                    help: $help.into(),
                    anchor: String::new(),
                },)*]
            }
        }
    };
}
pub(crate) use cvars;
