//! Recordings: a run in one `.fbrun` file.
//!
//! After a fixed header comes the [`Run`] as MessagePack, compressed with gzip. Structs are written
//! as arrays, so a field can be added only at the end of one, with `#[serde(default)]`. Any other
//! change needs a new version, and a reader for the old one.

mod consistency;
#[cfg(test)]
mod tests;

use super::report::Axes;
use super::{Follows, Run};
use crate::cvar::Value;
use crate::text::{FileError, Inputs, has_ending, read_bytes};
use flate2::Compression;
use serde::de::{self, Deserialize, Deserializer};
use std::io::{Read, Write};
use std::marker::PhantomData;
use std::path::Path;

pub(crate) const EXTENSION: &str = "fbrun";
/// The line ending shows whether the file has been converted as if it were text.
const SIGNATURE: &[u8; 8] = b"FBRUN\0\r\n";
const VERSION: u32 = 2;
/// The most that a recording holds once it is unpacked: the longest run and the largest level.
const MAX_UNPACKED_BYTES: u64 = 768 << 20;
/// Deflate packs no tighter than this.
const MAX_RATIO: u64 = 1032;

/// Whether a file is a recording: by its content, or by its name where it is too broken for that.
pub(crate) fn is_recording(path: &Path) -> bool {
    has_ending(path, &[EXTENSION]) || crate::text::peek(path).as_bytes().starts_with(&SIGNATURE[..6])
}

/// Whether a file holds a run that is over: a recording or a log.
pub(crate) fn is_stored_run(path: &Path) -> bool {
    is_recording(path) || super::log::is_log(path)
}

impl Run {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::from_bytes(&read_bytes(path, MAX_UNPACKED_BYTES)?)
            .map_err(|cause| FileError::new(path.display(), cause))
    }

    /// Writes the file whole or not at all, and never over one of `inputs`.
    pub fn save(&self, path: &Path, inputs: &Inputs) -> Result<(), FileError> {
        let bytes = self
            .to_bytes()
            .map_err(|cause| FileError::new(path.display(), format!("cannot save it: {cause}")))?;
        inputs.save(path, &bytes)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>, String> {
        // A file that would be refused tomorrow is refused now, while the run is still at hand.
        self.check_consistency()?;
        pack(&rmp_serde::to_vec(self).map_err(|error| error.to_string())?)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |cause: String| format!("the recording is damaged: {}", crate::text::one_line(&cause));
        let (version, content) = unpack(bytes)?;
        let mut run: Self = rmp_serde::from_slice(&content).map_err(|error| damaged(error.to_string()))?;
        if version == 1 {
            run.conditions.axes = axes_of_version_1(&run);
        }
        run.check_consistency().map_err(damaged)?;
        run.fold_all();
        run.pose_count = run.poses.values().map(Vec::len).sum();
        Ok(run)
    }
}

/// The axes of a recording of version 1, which does not name them. Only one kind of game had a player then.
fn axes_of_version_1(run: &Run) -> Axes {
    let has_player_in_metres = run.catalog.signal("height_m").and(run.catalog.signal("rise_m_s")).is_some();
    match run.conditions.view {
        Some(view) if view.follows == Follows::Flat => Axes::Flat,
        _ if has_player_in_metres => Axes::YUp,
        _ => Axes::ZUp,
    }
}

fn over_the_limit() -> String {
    format!("over the limit of {} MiB", MAX_UNPACKED_BYTES >> 20)
}

/// Puts the header before the compressed content: the signature, the version and the content's length.
fn pack(content: &[u8]) -> Result<Vec<u8>, String> {
    if content.len() as u64 > MAX_UNPACKED_BYTES {
        return Err(format!("the run is {}", over_the_limit()));
    }
    let header = [&SIGNATURE[..], &VERSION.to_le_bytes(), &(content.len() as u64).to_le_bytes()].concat();
    let mut packer = flate2::write::GzEncoder::new(header, Compression::new(3));
    packer.write_all(content).and_then(|()| packer.finish()).map_err(|error| error.to_string())
}

/// Returns a file's version and its content.
fn unpack(bytes: &[u8]) -> Result<(u32, Vec<u8>), String> {
    const CUT_SHORT: &str = "the recording is cut short";
    let Some(rest) = bytes.strip_prefix(SIGNATURE) else {
        return Err(match bytes {
            [] => "the file is empty",
            _ if SIGNATURE.starts_with(bytes) => CUT_SHORT,
            _ if bytes.starts_with(&SIGNATURE[..6]) => {
                "the recording is damaged: it has been converted as if it were text"
            }
            _ => "this is not a Feelbench recording",
        }
        .into());
    };
    let (version, rest) = rest.split_first_chunk().ok_or(CUT_SHORT)?;
    let (length, packed) = rest.split_first_chunk().ok_or(CUT_SHORT)?;
    let version = u32::from_le_bytes(*version);
    let length = u64::from_le_bytes(*length);
    if !(1..=VERSION).contains(&version) {
        let advice = if version > VERSION { "update Feelbench" } else { "it is damaged" };
        return Err(format!(
            "the recording is of version {version}, and this Feelbench reads up to version {VERSION}; {advice}"
        ));
    }
    if length > MAX_UNPACKED_BYTES {
        return Err(format!("the recording claims to hold {length} bytes, which is {}", over_the_limit()));
    }
    let mut content = Vec::with_capacity(length.min(MAX_RATIO * packed.len() as u64) as usize);
    // One byte more than is claimed is asked for, so that gzip reaches its checksum.
    match flate2::bufread::GzDecoder::new(packed).take(length + 1).read_to_end(&mut content) {
        Ok(read) if read as u64 == length => Ok((version, content)),
        Ok(_) => Err(format!("the recording is damaged: it does not hold the {length} bytes that it claims")),
        Err(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => Err(CUT_SHORT.into()),
        Err(error) => Err(format!("the recording is damaged: {error}")),
    }
}

/// Reads a list, and refuses one of over `MAX` items before they can fill the memory.
pub(super) fn at_most<'de, D: Deserializer<'de>, T: Deserialize<'de>, const MAX: usize>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    struct List<T>(usize, PhantomData<T>);

    impl<'de, T: Deserialize<'de>> de::Visitor<'de> for List<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            write!(f, "a list of at most {} items", self.0)
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Vec<T>, A::Error> {
            // MessagePack gives a list's length before its items.
            match list.size_hint() {
                Some(length) if length > self.0 => Err(de::Error::invalid_length(length, &self)),
                _ => std::iter::from_fn(|| list.next_element().transpose()).collect(),
            }
        }
    }

    deserializer.deserialize_seq(List(MAX, PhantomData))
}

/// A value with its type beside it. A preset's values have theirs from their declarations.
#[derive(serde::Deserialize, serde::Serialize)]
#[serde(remote = "Value")]
pub(super) enum StoredValue {
    Float(f64),
    Int(i64),
    Bool(bool),
    Text(String),
    Curve(Box<crate::cvar::Curve>),
}
