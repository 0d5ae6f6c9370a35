//! Numbers out of a glTF's buffers. The `gltf` crate's own readers panic on a file that lies about
//! its sizes, so every range is checked here.

use gltf::json::accessor::{ComponentType, Type};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root, buffer::View};

pub(super) struct Buffers<'a> {
    pub root: &'a Root,
    pub data: Vec<Vec<u8>>,
}

fn whole_number(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |number, byte| number << 8 | u32::from(*byte))
}

impl Buffers<'_> {
    /// `count` items of `size` bytes each.
    fn items(
        &self,
        view: Index<View>,
        offset: u64,
        count: usize,
        size: usize,
    ) -> Result<impl Iterator<Item = &[u8]>, String> {
        let short =
            || format!("buffer view {} is missing or shorter than what is read from it", view.value());
        let view = self.root.get(view).ok_or_else(short)?;
        let (start, stride) = (
            view.byte_offset.map_or(0, |offset| offset.0),
            view.byte_stride.map_or(size, |stride| stride.0.max(size)),
        );
        let bytes = self.data.get(view.buffer.value()).and_then(|buffer| {
            buffer
                .get(usize::try_from(start).ok()?..)?
                .get(..usize::try_from(view.byte_length.0).ok()?)?
                .get(usize::try_from(offset).ok()?..)
        });
        let needed =
            count.checked_sub(1).map_or(0, |before| before.saturating_mul(stride).saturating_add(size));
        Ok(bytes
            .filter(|bytes| bytes.len() >= needed)
            .ok_or_else(short)?
            .chunks(stride)
            .take(count)
            .map(move |item| &item[..size]))
    }

    fn read<T: Clone + Default>(
        &self,
        accessor: &Accessor,
        size: usize,
        decode: impl Fn(&[u8]) -> T,
    ) -> Result<Vec<T>, String> {
        let count = usize::try_from(accessor.count.0)
            .ok()
            .filter(|count| *count <= 3 * super::gltf_file::MAX_TRIANGLES);
        let count = count.ok_or_else(super::gltf_file::too_many)?;
        let mut values = match accessor.buffer_view {
            Some(view) => self
                .items(view, accessor.byte_offset.map_or(0, |offset| offset.0), count, size)?
                .map(&decode)
                .collect(),
            None => vec![T::default(); count],
        };
        if let Some(sparse) = &accessor.sparse {
            let (Valid(index_type), changed) =
                (&sparse.indices.component_type, sparse.count.0.min(count as u64) as usize)
            else {
                return Err("a sparse accessor's indices are of no known type".into());
            };
            let places = self.items(
                sparse.indices.buffer_view,
                sparse.indices.byte_offset.0,
                changed,
                index_type.0.size(),
            )?;
            for (place, item) in places.zip(self.items(
                sparse.values.buffer_view,
                sparse.values.byte_offset.0,
                changed,
                size,
            )?) {
                *values
                    .get_mut(whole_number(place) as usize)
                    .ok_or("a sparse accessor changes an item past its end")? = decode(item);
            }
        }
        Ok(values)
    }

    pub fn accessor(&self, index: Index<Accessor>) -> Result<&Accessor, String> {
        self.root.get(index).ok_or_else(|| format!("there is no accessor {}", index.value()))
    }

    pub fn positions(&self, index: Index<Accessor>) -> Result<Vec<[f32; 3]>, String> {
        let accessor = self.accessor(index)?;
        if !matches!((&accessor.type_, &accessor.component_type), (Valid(Type::Vec3), Valid(part)) if part.0 == ComponentType::F32)
        {
            return Err(format!("accessor {} holds positions that are not three floats", index.value()));
        }
        self.read(accessor, 12, |item| [0, 4, 8].map(|at| f32::from_bits(whole_number(&item[at..at + 4]))))
    }

    pub fn indices(&self, index: Index<Accessor>) -> Result<Vec<u32>, String> {
        let accessor = self.accessor(index)?;
        match &accessor.component_type {
            Valid(part) if part.0 != ComponentType::F32 => self.read(accessor, part.0.size(), whole_number),
            _ => Err(format!("accessor {} holds indices that are not whole numbers", index.value())),
        }
    }
}
