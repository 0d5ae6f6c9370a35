//! Bytes to text and back.

use super::FileError;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// The largest file that is read.
pub(crate) const MAX_FILE_BYTES: u64 = 16 << 20;

/// How a file was encoded, so that saving keeps it that way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Encoding {
    #[default]
    Utf8,
    Utf8WithMark,
    /// Every line ends in a lone CR, which is read as LF.
    Utf8WithCr,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithCr => text.replace('\n', "\r").into(),
            Self::Utf8WithMark => format!("\u{feff}{text}").into(),
            Self::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

pub(crate) fn read_bytes(path: &Path, most_bytes: u64) -> Result<Vec<u8>, FileError> {
    let fail = |cause: String| FileError::new(path.display(), cause);
    let unreadable = |error: io::Error| fail(format!("cannot read it: {error}"));
    let file = fs::metadata(path).map_err(unreadable)?;
    // Opening a pipe or a device could block for ever.
    if !file.is_file() {
        return Err(fail("it is not a file".into()));
    }
    if file.len() > most_bytes {
        return Err(fail(format!("it is over the limit of {} MiB", most_bytes >> 20)));
    }
    let mut bytes = Vec::new();
    super::held::when_free(|| fs::File::open(path))
        .and_then(|file| file.take(most_bytes).read_to_end(&mut bytes))
        .map_err(unreadable)?;
    Ok(bytes)
}

pub(crate) fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|found| endings.iter().any(|ending| found.eq_ignore_ascii_case(ending)))
}

/// The first few lines, to tell a file's kind by. Nothing if it cannot be read.
pub(crate) fn peek(path: &Path) -> String {
    let mut bytes = Vec::new();
    if path.is_file() {
        let _ = fs::File::open(path).and_then(|file| file.take(4096).read_to_end(&mut bytes));
    }
    encoding_rs::UTF_8.decode(&bytes).0.into_owned()
}

pub(crate) fn read_text(path: &Path) -> Result<(String, Encoding), FileError> {
    decode_text(path, &read_bytes(path, MAX_FILE_BYTES)?)
}

pub(crate) fn decode_text(path: &Path, bytes: &[u8]) -> Result<(String, Encoding), FileError> {
    let cause = "this is neither UTF-8 nor UTF-16 with a byte-order mark; save the file as UTF-8";
    decode(bytes).map_err(|(line, column)| FileError::new(path.display(), cause).at(line, column))
}

/// `target` as a file in `folder` names it. Both are absolute.
pub(crate) fn link_from(folder: &Path, target: &Path) -> String {
    let climb = folder.ancestors().enumerate().find_map(|(levels, ancestor)| {
        Some(Path::new(&"../".repeat(levels)).join(target.strip_prefix(ancestor).ok()?))
    });
    climb.as_deref().unwrap_or(target).to_string_lossy().replace('\\', "/")
}

/// The folder that a file is in or will be in, with every link followed, the file's own too.
pub(crate) fn folder_of(path: &Path) -> Option<PathBuf> {
    let file = dunce::canonicalize(path).or_else(|_| std::path::absolute(path)).ok()?;
    dunce::canonicalize(file.parent()?).ok()
}

/// Reads UTF-8, or the encoding that a byte-order mark names. Fails with the line and column of the first
/// byte that is not text.
fn decode(bytes: &[u8]) -> Result<(String, Encoding), (usize, usize)> {
    let (text, codec, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    // UTF-16 without a mark can pass for UTF-8 with a zero beside each letter.
    if text.chars().take(2).any(|letter| letter == '\0') {
        return Err((1, 1));
    }
    if is_malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        return Err(super::source::line_and_column(&text, offset));
    }
    let encoding = if codec == encoding_rs::UTF_16LE {
        Encoding::Utf16Le
    } else if codec == encoding_rs::UTF_16BE {
        Encoding::Utf16Be
    } else if encoding_rs::Encoding::for_bom(bytes).is_some() {
        Encoding::Utf8WithMark
    } else if text.contains('\r') && !text.contains('\n') {
        return Ok((text.replace('\r', "\n"), Encoding::Utf8WithCr));
    } else {
        Encoding::Utf8
    };
    Ok((text.into_owned(), encoding))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_reads_back_and_is_remembered() {
        use Encoding::*;
        for encoding in [Utf8, Utf8WithMark, Utf16Le, Utf16Be] {
            let text = "Preset(name: \"무거움\")\r\n";
            assert_eq!(decode(&encoding.encode(text)), Ok((text.into(), encoding)));
        }
    }

    #[test]
    fn utf_16_without_a_mark_is_refused_with_the_cure() {
        for encoding in [Encoding::Utf16Le, Encoding::Utf16Be] {
            let marked = encoding.encode("Preset(version: 2)");
            let error = decode_text(Path::new("a.ron"), &marked[2..]).unwrap_err().to_string();
            assert!(error.starts_with("a.ron:1:1: ") && error.ends_with("save the file as UTF-8"), "{error}");
        }
    }

    #[test]
    fn a_legacy_code_page_is_refused_at_its_line() {
        assert_eq!(decode(b"Preset(\n  name: \"caf\xe9\")"), Err((2, 13)));
    }
}
