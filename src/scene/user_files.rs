//! The saved games and settings that a scene brings along, so that it plays the same on any machine.

use super::{Fault, is_default};
use crate::text::excerpt;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::SystemTime;

/// All that a game finds in its user folder.
pub(crate) type UserFiles = Arc<[UserFile]>;

/// A file of a game's user folder. With no content it is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct UserFile {
    /// From the user folder. One that ends in `/` is a folder.
    pub path: String,
    /// When it was last written, in seconds since 1970.
    #[serde(default, skip_serializing_if = "is_default")]
    pub modified_sec: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    text: String,
    /// Its content, where that is not text.
    #[serde(default, skip_serializing_if = "is_default")]
    base64: String,
}

impl UserFile {
    pub fn new(path: String, bytes: &[u8], modified: SystemTime) -> Self {
        let since_1970 = modified.duration_since(SystemTime::UNIX_EPOCH).ok();
        let file = Self {
            path,
            modified_sec: since_1970.and_then(|time| time.as_secs().try_into().ok()),
            ..Self::default()
        };
        match str::from_utf8(bytes) {
            Ok(text) if !text.contains('\0') => Self { text: text.into(), ..file },
            _ => Self { base64: STANDARD.encode(bytes), ..file },
        }
    }

    pub fn folder(path: &str) -> Self {
        Self { path: format!("{path}/"), ..Self::default() }
    }

    /// Its content, or what is wrong with that.
    pub fn bytes(&self) -> Result<Vec<u8>, String> {
        match (self.text.is_empty(), self.base64.is_empty()) {
            (_, true) => Ok(self.text.clone().into()),
            (true, false) => {
                STANDARD.decode(&self.base64).map_err(|error| format!("its `base64` is broken: {error}"))
            }
            (false, false) => Err("a file has `text` or `base64`, and not both".into()),
        }
    }

    /// Whether it has any content.
    pub fn is_filled(&self) -> bool {
        !(self.text.is_empty() && self.base64.is_empty())
    }
}

/// Refuses a path that could lead out of the user folder, and content that cannot be read.
pub(super) fn check(files: &[UserFile]) -> Result<(), Fault> {
    for (index, file) in files.iter().enumerate() {
        let fail = |cause| Fault::new(format!("user_files.{index}"), cause);
        let leaves = |part: &str| {
            part.trim_end_matches(['.', ' ']).is_empty()
                || part.contains(['\\', '\0'])
                || cfg!(windows) && part.contains(':')
        };
        if file.path.strip_suffix('/').unwrap_or(&file.path).split('/').any(leaves) {
            let path = excerpt(&file.path);
            return Err(fail(format!(
                "`{path}` is no path inside the user folder; write one like \"saves/slot1.cfg\""
            )));
        }
        file.bytes().map_err(fail)?;
    }
    Ok(())
}
