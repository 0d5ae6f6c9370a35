//! Numbers out of a glTF's buffers. A file may lie about its sizes, so every range is checked here.

use super::document::{Accessor, Document, item};
use super::{MAX_TRIANGLES, MAX_VERTICES};
use std::cell::Cell;

/// However often a file names its accessors, no more numbers than this are read from it.
const MAX_NUMBERS: usize = 24 * MAX_TRIANGLES;

pub(super) struct Buffers<'a> {
    document: &'a Document,
    data: Vec<Vec<u8>>,
    numbers_read: Cell<usize>,
}

/// How one number is stored.
#[derive(Clone, Copy)]
struct Component {
    bytes: usize,
    read: fn(&[u8]) -> f64,
    /// The number that stands for 1 where the accessor is normalized.
    most: f64,
}

impl Component {
    fn of(code: u32) -> Result<Self, String> {
        let (bytes, read, most): (_, fn(&[u8]) -> f64, _) = match code {
            5120 => (1, |b| f64::from(b[0] as i8), 127.0),
            5121 => (1, |b| f64::from(b[0]), 255.0),
            5122 => (2, |b| f64::from(i16::from_le_bytes([b[0], b[1]])), 32_767.0),
            5123 => (2, |b| f64::from(u16::from_le_bytes([b[0], b[1]])), 65_535.0),
            5125 => (4, |b| f64::from(u32::from_le_bytes([b[0], b[1], b[2], b[3]])), 1.0),
            5126 => (4, |b| f64::from(f32::from_le_bytes([b[0], b[1], b[2], b[3]])), 1.0),
            _ => return Err(format!("{code} is no known component type")),
        };
        Ok(Self { bytes, read, most })
    }
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, data: Vec<Vec<u8>>) -> Self {
        Self { document, data, numbers_read: Cell::new(0) }
    }

    /// `count` items of `size` bytes each, from where `place` says.
    fn items(
        &self,
        place: &Accessor,
        count: usize,
        size: usize,
    ) -> Result<impl Iterator<Item = &[u8]>, String> {
        let index = place.buffer_view.ok_or("a sparse accessor has no buffer view")?;
        let short = || format!("buffer view {index} is missing or shorter than what is read from it");
        let view = self.document.buffer_views.get(index).ok_or_else(short)?;
        let stride = view.byte_stride.max(size);
        let needed =
            count.checked_sub(1).map_or(0, |before| before.saturating_mul(stride).saturating_add(size));
        let bytes = self.data.get(view.buffer).and_then(|buffer| {
            buffer.get(view.byte_offset..)?.get(..view.byte_length)?.get(place.byte_offset..)
        });
        Ok(bytes.filter(|bytes| bytes.len() >= needed).ok_or_else(short)?.chunks(stride).take(count))
    }

    /// How many items an accessor has.
    pub fn count(&self, index: usize) -> Result<usize, String> {
        item(&self.document.accessors, index, "accessor").map(|accessor| accessor.count)
    }

    /// Every item of an accessor that has `N` numbers in each.
    pub fn read<const N: usize>(&self, index: usize) -> Result<Vec<[f64; N]>, String> {
        let accessor = item(&self.document.accessors, index, "accessor")?;
        let shapes = [("SCALAR", 1), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        if !shapes.contains(&(&accessor.shape, N)) {
            return Err(format!("accessor {index} does not hold {N} numbers in each item"));
        }
        let count = accessor.count;
        self.numbers_read.update(|read| read.saturating_add(count.saturating_mul(N)));
        if count > MAX_VERTICES || self.numbers_read.get() > MAX_NUMBERS {
            return Err(format!("it has more vertices than the limit of {MAX_VERTICES}"));
        }
        let part = Component::of(accessor.component_type)?;
        let decode = |item: &[u8]| {
            let numbers: [f64; N] = std::array::from_fn(|n| (part.read)(&item[n * part.bytes..]));
            if accessor.normalized { numbers.map(|number| (number / part.most).max(-1.0)) } else { numbers }
        };
        let mut values = match accessor.buffer_view {
            Some(_) => self.items(accessor, count, N * part.bytes)?.map(decode).collect(),
            None => vec![[0.0; N]; count],
        };
        if let Some(sparse) = &accessor.sparse {
            let (place, changed) = (Component::of(sparse.indices.component_type)?, sparse.count.min(count));
            let places =
                self.items(&sparse.indices, changed, place.bytes)?.map(|bytes| (place.read)(bytes) as usize);
            for (place, item) in places.zip(self.items(&sparse.values, changed, N * part.bytes)?) {
                *values.get_mut(place).ok_or("a sparse accessor changes an item past its end")? =
                    decode(item);
            }
        }
        Ok(values)
    }
}
