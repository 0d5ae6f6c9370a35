//! Godot's binary encoding of a Variant, as far as the driver uses it.

use crate::record::trace::TracedValue;
use serde_json::Value as Json;

const MAX_DEPTH: usize = 16;

/// The Variant at the start of some bytes, unless it is cut short or holds a type that is not known here.
pub(super) fn decode(bytes: &[u8]) -> Option<Json> {
    Variants(bytes).next(MAX_DEPTH)
}

/// The items of an array of plain values. Unlike [`decode`], it keeps what is not a number.
pub(super) fn decode_plain_values(bytes: &[u8]) -> Option<Vec<TracedValue>> {
    let mut rest = Variants(bytes);
    rest.bytes::<4>()?;
    (0..rest.count()?).map(|_| rest.plain_value()).collect()
}

/// The bytes that have yet to be read.
struct Variants<'a>(&'a [u8]);

impl Variants<'_> {
    fn bytes<const COUNT: usize>(&mut self) -> Option<[u8; COUNT]> {
        self.0.split_off(..COUNT)?.try_into().ok()
    }

    fn count(&mut self) -> Option<usize> {
        // The top bit says whether a collection is shared.
        Some((u32::from_le_bytes(self.bytes()?) & 0x7fff_ffff) as usize)
    }

    fn any_real(&mut self, is_wide: bool) -> Option<f64> {
        Some(if is_wide {
            f64::from_le_bytes(self.bytes()?)
        } else {
            f32::from_le_bytes(self.bytes()?).into()
        })
    }

    fn plain_value(&mut self) -> Option<TracedValue> {
        let header = u32::from_le_bytes(*self.0.first_chunk()?);
        let is_wide = header >> 16 & 1 == 1;
        if !matches!(header & 0xff, 3 | 5 | 9) {
            return Some(match self.next(1)? {
                Json::Bool(flag) => TracedValue::Bool(flag),
                Json::Number(number) => TracedValue::Int(number.as_i64()?),
                Json::String(text) => TracedValue::Text(crate::text::one_line(&text).into()),
                _ => TracedValue::Null,
            });
        }
        self.bytes::<4>()?;
        let first = self.any_real(is_wide)?;
        let mut part = || self.any_real(is_wide).map(|part| part as f32);
        Some(match header & 0xff {
            3 => TracedValue::Float(first),
            5 => TracedValue::Vector2([first as f32, part()?]),
            _ => TracedValue::Vector3([first as f32, part()?, part()?]),
        })
    }

    /// What is not a number becomes 0, and all stays within what a camera can work with.
    fn real(&mut self, is_wide: bool) -> Option<Json> {
        let number = self.any_real(is_wide)?;
        Some(if number.is_nan() { 0.0 } else { number.clamp(-1e15, 1e15) }.into())
    }

    fn reals(&mut self, count: usize, is_wide: bool) -> Option<Json> {
        (0..count).map(|_| self.real(is_wide)).collect()
    }

    fn text(&mut self) -> Option<Json> {
        let length = self.count()?;
        let padded = self.0.split_off(..length.next_multiple_of(4))?;
        Some(String::from_utf8_lossy(&padded[..length]).trim_end_matches('\0').into())
    }

    /// Passes over the type of a typed collection's items.
    fn skip_type(&mut self, kind: u32) -> Option<()> {
        match kind & 3 {
            0 => Some(()),
            1 => self.count().map(drop),
            _ => self.text().map(drop),
        }
    }

    fn next(&mut self, depth: usize) -> Option<Json> {
        let header = u32::from_le_bytes(self.bytes()?);
        let depth = depth.checked_sub(1)?;
        let is_wide = header >> 16 & 1 == 1;
        match header & 0xff {
            0 => Some(Json::Null),
            1 => Some((self.count()? != 0).into()),
            2 if is_wide => Some(i64::from_le_bytes(self.bytes()?).into()),
            2 => Some(i32::from_le_bytes(self.bytes()?).into()),
            3 => self.real(is_wide),
            // String and StringName.
            4 | 21 => self.text(),
            // Vector2, Vector3, Transform2D and Transform3D.
            5 => self.reals(2, is_wide),
            9 => self.reals(3, is_wide),
            11 => self.reals(6, is_wide),
            18 => self.reals(12, is_wide),
            27 => {
                self.skip_type(header >> 16).and(self.skip_type(header >> 18))?;
                let entry = |rest: &mut Self| {
                    let key = rest.next(depth)?;
                    Some((key.as_str().map_or_else(|| key.to_string(), String::from), rest.next(depth)?))
                };
                (0..self.count()?).map(|_| entry(self)).collect()
            }
            28 => {
                self.skip_type(header >> 16)?;
                (0..self.count()?).map(|_| self.next(depth)).collect()
            }
            // Packed arrays of floats, strings, Vector2s and Vector3s.
            32 => self.count().and_then(|count| self.reals(count, false)),
            34 => (0..self.count()?).map(|_| self.text()).collect(),
            kind @ (35 | 36) => (0..self.count()?).map(|_| self.reals(kind as usize - 33, is_wide)).collect(),
            _ => None,
        }
    }
}
