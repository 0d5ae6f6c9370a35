//! Values as another program writes them, which may not have the type of their CVar.

use super::{Declaration, Kind, Value};

/// Reads a value that is written with no quotes, as Unreal's users mean it.
pub(crate) fn infer(text: &str) -> Value {
    let digits = text.strip_suffix(['f', 'F']).unwrap_or(text);
    let is_numeric = digits.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c));
    match (&*text.to_lowercase(), text.parse::<i64>(), digits.parse::<f64>()) {
        ("true" | "yes" | "on", ..) => Value::Bool(true),
        ("false" | "no" | "off", ..) => Value::Bool(false),
        (_, Ok(whole), _) if whole.unsigned_abs() < 9_000_000_000_000_000 => Value::Int(whole),
        (_, Err(_), Ok(number)) if is_numeric && number.is_finite() => Value::Float(number),
        _ => Value::Text(text.to_owned()),
    }
}

/// Converts a value as another engine wrote it to a CVar's own type.
pub(crate) fn as_declared(cvar: &Declaration, value: &Value) -> Result<Value, String> {
    match (&cvar.kind, value) {
        (Kind::Text | Kind::Choice(_), _) => cvar.validate(Value::Text(value.to_string())),
        (_, Value::Text(text)) if !matches!(infer(text), Value::Text(_)) => as_declared(cvar, &infer(text)),
        (Kind::Bool, Value::Int(_) | Value::Float(_)) => Ok(Value::Bool(value.number() != Some(0.0))),
        (Kind::Float(_) | Kind::Int(_), Value::Bool(flag)) => cvar.validate(Value::Int((*flag).into())),
        _ => cvar.validate(value.clone()),
    }
}
