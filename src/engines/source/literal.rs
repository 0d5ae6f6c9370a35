//! A literal in a game's source, and another value written in its style.

use super::tokens::{Kind, Token};
use crate::cvar::{Declaration, Value, as_declared};
use crate::text::has_ending;
use std::ops::Range;
use std::path::Path;

/// The words after which a minus is a sign, and subtracts nothing.
const WORDS_BEFORE_VALUES: [&str; 4] = ["return", "case", "else", "default"];

/// How a number is written.
#[derive(Clone, Debug, PartialEq)]
struct NumberStyle {
    /// `0x`, `0b`, `0o` or nothing.
    prefix: String,
    /// Its digits, with any point, separators and exponent.
    digits: String,
    /// Such as `f`, `u` or `_f32`.
    suffix: String,
}

#[derive(Clone, Debug, PartialEq)]
enum Style {
    Number(NumberStyle),
    /// Whether it begins with a capital, as Python's do.
    Flag {
        is_capital: bool,
    },
    Text {
        quote: char,
    },
}

/// A number, a flag or a string.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Literal {
    /// Its bytes, with any sign.
    pub span: Range<usize>,
    value: Value,
    style: Style,
}

impl NumberStyle {
    fn read(text: &str) -> Option<(Self, f64)> {
        let radix = match text.as_bytes() {
            [b'0', b'x' | b'X', ..] => 16,
            [b'0', b'b' | b'B', ..] => 2,
            [b'0', b'o' | b'O', ..] => 8,
            _ => 10,
        };
        let (prefix, rest) = text.split_at(if radix == 10 { 0 } else { 2 });
        let is_of_digits = |letter: char| {
            letter.is_digit(radix) || "_'".contains(letter) || radix == 10 && ".eE+-".contains(letter)
        };
        let digits =
            rest[..rest.find(|letter| !is_of_digits(letter)).unwrap_or(rest.len())].trim_end_matches('_');
        let bare = digits.replace(['_', '\''], "");
        let number = match radix {
            10 => bare.parse().ok()?,
            _ => u64::from_str_radix(&bare, radix).ok()? as f64,
        };
        // To some languages `010` is eight, and to others ten.
        let is_doubtful = radix == 10
            && bare.len() > 1
            && bare.starts_with('0')
            && bare.bytes().all(|byte| byte.is_ascii_digit());
        let style =
            Self { prefix: prefix.into(), digits: digits.into(), suffix: rest[digits.len()..].into() };
        (!is_doubtful).then_some((style, number))
    }

    /// Whether it is digits and nothing else.
    fn is_bare_whole(&self) -> bool {
        self.suffix.is_empty() && !self.digits.contains(['.', 'e', 'E'])
    }

    /// Whether its suffix makes a whole number of it, as `u`, `L`, `i32` and `n` do.
    fn has_whole_suffix(&self) -> bool {
        let is_long_double = self.digits.contains(['.', 'e', 'E']);
        !is_long_double
            && self.suffix.trim_start_matches('_').starts_with(['u', 'U', 'l', 'L', 'i', 'n', 'z', 'Z'])
    }

    /// The digits of a number that is not negative.
    fn digits_of(&self, size: f64) -> String {
        let whole = size as u64;
        match &*self.prefix.to_lowercase() {
            "0x" if self.digits.contains(|letter: char| letter.is_ascii_lowercase()) => {
                format!("{whole:00$x}", self.digits.len())
            }
            "0x" => format!("{whole:00$X}", self.digits.len()),
            "0b" => format!("{whole:00$b}", self.digits.len()),
            "0o" => format!("{whole:o}"),
            _ if self.digits.contains('E') => format!("{size:E}"),
            _ if self.digits.contains('e') || size >= 1e15 || size != 0.0 && size < 1e-9 => {
                format!("{size:e}")
            }
            _ => self.decimal_digits_of(size),
        }
    }

    fn decimal_digits_of(&self, size: f64) -> String {
        let plain = size.to_string();
        let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
        let (old_whole, old_fraction) =
            self.digits.split_once('.').map_or((&*self.digits, None), |(whole, rest)| (whole, Some(rest)));
        let mut text = String::new();
        for (index, digit) in whole.chars().enumerate() {
            let starts_group = index > 0 && (whole.len() - index) % 3 == 0;
            text.extend(old_whole.chars().find(|own| "_'".contains(*own)).filter(|_| starts_group));
            text.push(digit);
        }
        if old_whole.is_empty() && whole == "0" && !fraction.is_empty() {
            text.clear();
        }
        // Zeros at the end of the old one, as in `0.50`, are a width that the new one keeps.
        let width = match old_fraction {
            None if fraction.is_empty() => return text,
            None | Some("") => 0,
            Some(old) if old.ends_with('0') => old.len(),
            Some(_) => 1,
        };
        format!("{text}.{fraction:0<width$}")
    }

    fn spell(&self, number: f64) -> Result<String, String> {
        let old = format!("{}{}{}", self.prefix, self.digits, self.suffix);
        let must_be_whole = !self.prefix.is_empty() || self.has_whole_suffix();
        if must_be_whole && (number.fract() != 0.0 || number.abs() >= 1e15) {
            return Err(format!("cannot be {number}, since `{old}` is written as a whole number"));
        } else if number < 0.0 && self.suffix.contains(['u', 'U']) {
            return Err(format!("cannot be {number}, since `{old}` is written as unsigned"));
        }
        let sign = if number < 0.0 { "-" } else { "" };
        Ok(format!("{sign}{}{}{}", self.prefix, self.digits_of(number.abs()), self.suffix))
    }
}

/// A string's text, if its escapes are ones that every language shares.
fn unquoted(written: &str) -> Option<String> {
    let mut letters = written[1..written.len() - 1].chars();
    let mut text = String::new();
    while let Some(letter) = letters.next() {
        text.push(match (letter, letter == '\\') {
            (plain, false) => plain,
            _ => match letters.next()? {
                'n' => '\n',
                't' => '\t',
                escaped @ ('\\' | '"' | '\'' | '`' | '$' | '/') => escaped,
                _ => return None,
            },
        });
    }
    Some(text)
}

/// Text as a string that nothing in it can end, or make code of.
fn quoted(text: &str, quote: char) -> Result<String, String> {
    let mut written = String::from(quote);
    for letter in text.chars() {
        match letter {
            '\n' => written += "\\n",
            '\t' => written += "\\t",
            // Some languages work out what follows these in a string, and a page ends its script at `</`.
            '$' | '{' | '`' | '<' => {
                return Err(format!(
                    "cannot be written, since `{letter}` in its text could be taken for code"
                ));
            }
            _ if letter.is_control() || "\u{2028}\u{2029}".contains(letter) => {
                return Err("cannot be written, since its text has a control character".into());
            }
            _ if letter == quote || letter == '\\' => written.extend(['\\', letter]),
            _ => written.push(letter),
        }
    }
    written.push(quote);
    Ok(written)
}

/// Whether the token at a place is a minus that belongs to the number after it.
fn is_sign(text: &str, tokens: &[Token], place: usize) -> bool {
    let word = |back: usize| place.checked_sub(back).map_or("", |place| &text[tokens[place].span.clone()]);
    let ends_value = match place.checked_sub(1).map(|before| tokens[before].kind) {
        Some(Kind::Word) => !WORDS_BEFORE_VALUES.contains(&word(1)) && word(2) != "define",
        Some(Kind::Mark) => matches!(word(1), ")" | "]"),
        Some(Kind::Number | Kind::Text) => true,
        None => false,
    };
    word(0) == "-" && !ends_value
}

impl Literal {
    /// The literal that ends with the token at a place, if that is one.
    pub fn at(text: &str, tokens: &[Token], place: usize) -> Option<Self> {
        let mut span = tokens[place].span.clone();
        let written = &text[span.clone()];
        let (value, style) = match (tokens[place].kind, written) {
            (Kind::Word, "true" | "false" | "True" | "False") => {
                let is_capital = written.starts_with(char::is_uppercase);
                (Value::Bool(written.eq_ignore_ascii_case("true")), Style::Flag { is_capital })
            }
            (Kind::Text, _) => {
                (Value::Text(unquoted(written)?), Style::Text { quote: written.chars().next()? })
            }
            (Kind::Number, _) => {
                let (style, mut number) = NumberStyle::read(written)?;
                if place > 0 && is_sign(text, tokens, place - 1) {
                    span.start = tokens[place - 1].span.start;
                    number = -number;
                }
                (Value::Float(number), Style::Number(style))
            }
            (Kind::Word | Kind::Mark, _) => return None,
        };
        Some(Self { span, value, style })
    }

    /// Whether it could be the default of a CVar that has this one. C writes a flag as 0 or 1.
    pub fn has_type_of(&self, default: &Value) -> bool {
        match (&self.value, default) {
            (Value::Float(number), Value::Bool(_)) => [0.0, 1.0].contains(number),
            (Value::Float(_), Value::Float(_) | Value::Int(_)) => true,
            (Value::Bool(_), Value::Bool(_)) | (Value::Text(_), Value::Text(_)) => true,
            _ => false,
        }
    }

    /// Whether it is this value. A game may have sent a 32-bit float with all the digits of a longer one.
    pub fn is(&self, value: &Value) -> bool {
        match (&self.value, value) {
            (Value::Float(own), Value::Bool(flag)) => *own == f64::from(*flag),
            (Value::Float(own), Value::Int(whole)) => *own == *whole as f64,
            (Value::Float(own), Value::Float(number)) => {
                let short = *own as f32;
                own == number || f64::from(short) == *number || short.to_string() == number.to_string()
            }
            (own, _) => own == value,
        }
    }

    /// Its value, in a CVar's type where that can hold it.
    pub fn value_for(&self, cvar: &Declaration) -> Value {
        as_declared(cvar, &self.value).unwrap_or_else(|_| self.value.clone())
    }

    /// The text to put in its place for a value, in the `text` of the file at a path. An error reads on from
    /// a CVar's name.
    pub fn respelled(&self, value: &Value, text: &str, path: &Path) -> Result<String, String> {
        let spelled = match (&self.style, value) {
            _ if self.is(value) => text[self.span.clone()].into(),
            (Style::Number(style), Value::Bool(flag)) => style.spell(f64::from(*flag))?,
            // These languages take `45` for a float, and `47.5` only for a double.
            (Style::Number(style), Value::Float(number))
                if style.is_bare_whole()
                    && number.fract() != 0.0
                    && has_ending(path, &["cs", "java", "kt"]) =>
            {
                style.spell(*number)? + "f"
            }
            (Style::Number(style), Value::Float(number)) => style.spell(*number)?,
            (Style::Number(style), Value::Int(whole)) => style.spell(*whole as f64)?,
            (Style::Flag { is_capital: true }, Value::Bool(flag)) => {
                if *flag { "True" } else { "False" }.into()
            }
            (Style::Flag { .. }, Value::Bool(flag)) => flag.to_string(),
            (Style::Text { quote }, Value::Text(new)) => quoted(new, *quote)?,
            _ => return Err(format!("cannot be {value} in that place")),
        };
        // Two minuses side by side would be another operator.
        let meets_minus = spelled.starts_with('-') && text[..self.span.start].ends_with('-');
        Ok(if meets_minus { format!(" {spelled}") } else { spelled })
    }
}
