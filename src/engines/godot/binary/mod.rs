//! A binary scene or resource, as the text that Godot would save it as.
//!
//! Only what decides a value is kept: nodes, references, numbers, and what is made of those. The text is for
//! reading the project by. It is never written anywhere.

mod reader;

use reader::{Reader, Variant};
use std::fmt::Write;
use std::io::Read;

/// The largest file that is read, once it is unpacked.
pub(super) const MAX_BYTES: usize = 64 << 20;
const ZSTD: u32 = 2;

/// The content of a file that is packed in blocks, which is how Godot's editor saves one.
fn unpacked(packed: &[u8]) -> Option<Vec<u8>> {
    let mut reader = Reader::new(packed);
    let [method, block_bytes, total_bytes] = [reader.word()?, reader.word()?, reader.word()?];
    if method != ZSTD || total_bytes as usize > MAX_BYTES {
        return None;
    }
    let block_count = total_bytes.checked_div(block_bytes)? + 1;
    let sizes: Vec<_> = (0..block_count).map(|_| reader.word()).collect::<Option<_>>()?;
    let mut content = Vec::new();
    for size in sizes {
        let block = ruzstd::decoding::StreamingDecoder::new(reader.take(size as usize)?).ok()?;
        block.take(u64::from(total_bytes) - content.len() as u64).read_to_end(&mut content).ok()?;
    }
    Some(content)
}

/// The text form of a file's bytes, unless they are damaged or of a kind that is not known here.
pub(super) fn as_text(bytes: &[u8]) -> Option<String> {
    match bytes.split_first_chunk()? {
        (b"RSCC", packed) => convert(&unpacked(packed)?, 0),
        (b"RSRC", _) => convert(bytes, 4),
        _ => None,
    }
}

fn convert(content: &[u8], header_start: usize) -> Option<String> {
    let mut reader = Reader::new(content);
    reader.take(header_start)?;
    let header = reader.header()?;
    let mut text = format!("[gd_resource type={:?} uid={:?}]\n", header.class, header.uid);
    for (id, [path, uid]) in header.externals.iter().enumerate() {
        writeln!(text, "[ext_resource uid={uid:?} path=\"{path}\" id=\"{id}\"]").ok()?;
    }
    let (main, inner) = header.offsets.split_last()?;
    for (id, offset) in inner.iter().enumerate() {
        let (class, properties) = reader.resource_at(*offset)?;
        writeln!(text, "[sub_resource type={class:?} id=\"{id}\"]").ok()?;
        write_properties(&mut text, properties.iter().map(|(name, value)| (&**name, value)))?;
    }
    let (_, properties) = reader.resource_at(*main)?;
    match properties.iter().find(|(name, _)| name == "_bundled") {
        Some((_, bundle)) => write_nodes(&mut text, bundle)?,
        None => {
            text += "[resource]\n";
            write_properties(&mut text, properties.iter().map(|(name, value)| (&**name, value)))?;
        }
    }
    Some(text)
}

fn write_properties<'a>(
    text: &mut String,
    properties: impl Iterator<Item = (&'a str, &'a Variant)>,
) -> Option<()> {
    for (name, value) in properties {
        writeln!(text, "{name} = {value}").ok()?;
    }
    // One large value may be given to any number of nodes.
    (text.len() <= MAX_BYTES).then_some(())
}

/// Writes the nodes of a packed scene, which has them as one list of numbers that point into its other lists.
fn write_nodes(text: &mut String, bundle: &Variant) -> Option<()> {
    const NONE: i32 = i32::MAX;
    const IS_PATH: i32 = 1 << 30;
    let Variant::Numbers(numbers) = bundle.entry("nodes")? else { return None };
    let item = |list: &str, index: i32| bundle.entry(list)?.item((index & 0xff_ffff) as usize);
    let mut numbers = numbers.iter().copied();
    let mut paths = Vec::<String>::new();
    while let Some(parent) = numbers.next() {
        let [_owner, class, name, instance, property_count] = [(); 5].map(|()| numbers.next());
        let name = item("names", name? & 0x3_ffff)?.as_text()?;
        let parent = match parent {
            ..0 | NONE => None,
            IS_PATH.. => Some(item("node_paths", parent)?.as_text()?.trim_start_matches("./").to_owned()),
            _ => Some(paths.get(parent as usize)?.clone()),
        };
        write!(text, "[node name=\"{name}\"").ok()?;
        if class? != NONE {
            write!(text, " type={}", item("names", class?)?).ok()?;
        }
        let base = bundle.entry("base_scene").filter(|_| parent.is_none()).and_then(Variant::as_whole);
        if let Some(scene) = base.or(instance.filter(|index| (0..IS_PATH).contains(index))) {
            write!(text, " instance={}", item("variants", scene)?).ok()?;
        }
        paths.push(match parent.as_deref() {
            None => ".".into(),
            Some(".") => name.into(),
            Some(parent) => format!("{parent}/{name}"),
        });
        writeln!(text, "{}]", parent.map(|parent| format!(" parent=\"{parent}\"")).unwrap_or_default())
            .ok()?;
        for _ in 0..property_count? {
            let property = (item("names", numbers.next()?)?.as_text()?, item("variants", numbers.next()?)?);
            write_properties(text, [property].into_iter())?;
        }
        for _group in 0..numbers.next()? {
            numbers.next()?;
        }
    }
    Some(())
}
