//! MD5 sums in hexadecimal. They tell files apart, and guard nothing.

use md5::{Digest, Md5};
use std::io::{self, Read};
use std::path::Path;

fn hex(sum: Md5) -> String {
    sum.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(crate) fn checksum(bytes: impl AsRef<[u8]>) -> String {
    hex(Md5::new_with_prefix(bytes))
}

/// The checksum of a file, which may be too large for memory.
pub(crate) fn checksum_of_file(path: &Path) -> io::Result<String> {
    let mut file = std::fs::File::open(path)?;
    let mut sum = Md5::new();
    let mut chunk = vec![0; 1 << 16];
    loop {
        match file.read(&mut chunk)? {
            0 => return Ok(hex(sum)),
            length => sum.update(&chunk[..length]),
        }
    }
}
