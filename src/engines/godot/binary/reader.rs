//! The header, the resources and the values in Godot's binary format.

use std::fmt;

const MAX_DEPTH: usize = 32;

/// A value, as far as it is kept.
pub(super) enum Variant {
    /// As a text file spells it. What no value lies in, such as a mesh's points, is `null`.
    Spelled(String),
    Text(String),
    Numbers(Vec<i32>),
    List(Vec<Variant>),
    Map(Vec<(Variant, Variant)>),
}

impl Variant {
    pub fn entry(&self, key: &str) -> Option<&Self> {
        let Self::Map(entries) = self else { return None };
        entries.iter().find(|(own, _)| own.as_text() == Some(key)).map(|(_, value)| value)
    }

    pub fn item(&self, index: usize) -> Option<&Self> {
        if let Self::List(items) = self { items.get(index) } else { None }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_whole(&self) -> Option<i32> {
        if let Self::Spelled(text) = self { text.parse().ok() } else { None }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let joined = |items: Vec<String>| items.join(", ");
        match self {
            Self::Spelled(text) => f.write_str(text),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Numbers(numbers) => {
                write!(f, "PackedInt32Array({})", joined(numbers.iter().map(i32::to_string).collect()))
            }
            Self::List(items) => write!(f, "[{}]", joined(items.iter().map(Self::to_string).collect())),
            Self::Map(entries) => {
                write!(
                    f,
                    "{{{}}}",
                    joined(entries.iter().map(|(key, value)| format!("{key}: {value}")).collect())
                )
            }
        }
    }
}

/// What a file says of itself.
pub(super) struct Header {
    pub class: String,
    pub uid: String,
    /// The path and the UID of each file that it uses.
    pub externals: Vec<[String; 2]>,
    /// Where each of its resources starts. The last is the file's own.
    pub offsets: Vec<usize>,
}

/// A UID as text files have it, in the letters `a` to `y` and the digits `0` to `8`. A file with none has -1.
fn uid_text(mut id: u64) -> String {
    const DIGITS: &[u8] = b"abcdefghijklmnopqrstuvwxy012345678";
    let mut text = String::new();
    if id == u64::MAX {
        return text;
    }
    while id > 0 {
        text.insert(0, DIGITS[(id % DIGITS.len() as u64) as usize].into());
        id /= DIGITS.len() as u64;
    }
    format!("uid://{text}")
}

/// Reads on through some bytes. Each method gives nothing where they end too soon.
pub(super) struct Reader<'a> {
    all: &'a [u8],
    rest: &'a [u8],
    /// Whether the parts of vectors have 64 bits.
    is_wide: bool,
    /// The file's table of names.
    names: Vec<String>,
    /// How many more values may be read. Resources could overlap, and so make much of few bytes.
    budget: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { all: bytes, rest: bytes, is_wide: false, names: Vec::new(), budget: bytes.len() }
    }

    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.budget = self.budget.checked_sub(count)?;
        self.rest.split_off(..count)
    }

    fn bytes<const COUNT: usize>(&mut self) -> Option<[u8; COUNT]> {
        self.take(COUNT)?.try_into().ok()
    }

    pub fn word(&mut self) -> Option<u32> {
        self.bytes().map(u32::from_le_bytes)
    }

    /// The top bit of a count is a flag.
    fn count(&mut self) -> Option<usize> {
        Some((self.word()? & 0x7fff_ffff) as usize)
    }

    fn text_of(&mut self, length: usize) -> Option<String> {
        Some(String::from_utf8_lossy(self.take(length)?).trim_end_matches('\0').into())
    }

    fn text(&mut self) -> Option<String> {
        self.count().and_then(|length| self.text_of(length))
    }

    /// A place in the table of names, or with the top bit set the length of a name that follows.
    fn name(&mut self) -> Option<String> {
        match self.word()? {
            index @ ..0x8000_0000 => self.names.get(index as usize).cloned(),
            length => self.text_of((length & 0x7fff_ffff) as usize),
        }
    }

    pub fn header(&mut self) -> Option<Header> {
        let [is_big_endian, _, major_version, _, _] = [(); 5].map(|()| self.word());
        if (is_big_endian?, major_version?) != (0, 4) {
            return None;
        }
        let class = self.text()?;
        self.take(8)?;
        let flags = self.word()?;
        let [has_uids, is_wide, has_script_class] = [2, 4, 8].map(|flag| flags & flag != 0);
        self.is_wide = is_wide;
        let uid = uid_text(u64::from_le_bytes(self.bytes()?));
        if has_script_class {
            self.text()?;
        }
        self.take(11 * 4)?;
        self.names = (0..self.count()?).map(|_| self.text()).collect::<Option<_>>()?;
        let mut externals = Vec::new();
        for _ in 0..self.count()? {
            let (_class, path) = (self.text()?, self.text()?);
            let uid = if has_uids { uid_text(u64::from_le_bytes(self.bytes()?)) } else { String::new() };
            externals.push([path, uid]);
        }
        let mut offsets = Vec::new();
        for _ in 0..self.count()? {
            self.text()?;
            offsets.push(usize::try_from(u64::from_le_bytes(self.bytes()?)).ok()?);
        }
        Some(Header { class, uid, externals, offsets })
    }

    /// The class and the properties of a resource.
    pub fn resource_at(&mut self, offset: usize) -> Option<(String, Vec<(String, Variant)>)> {
        self.rest = self.all.get(offset..)?;
        let class = self.text()?;
        let properties = (0..self.count()?).map(|_| Some((self.name()?, self.variant(MAX_DEPTH)?)));
        Some((class, properties.collect::<Option<_>>()?))
    }

    fn real(&mut self, is_wide: bool) -> Option<String> {
        Some(match is_wide {
            true => format!("{:?}", f64::from_le_bytes(self.bytes()?)),
            false => format!("{:?}", f32::from_le_bytes(self.bytes()?)),
        })
    }

    fn whole(&mut self) -> Option<i32> {
        self.bytes().map(i32::from_le_bytes)
    }

    fn made_of(
        &mut self,
        class: &str,
        count: usize,
        part: impl Fn(&mut Self) -> Option<String>,
    ) -> Option<String> {
        let parts: Vec<_> = (0..count).map(|_| part(self)).collect::<Option<_>>()?;
        Some(format!("{class}({})", parts.join(", ")))
    }

    fn node_path(&mut self) -> Option<String> {
        let [names, subnames] =
            [(); 2].map(|()| self.bytes().map(|bytes| u16::from_le_bytes(bytes) & 0x7fff));
        let parts: Vec<_> = (0..names? + subnames?).map(|_| self.name()).collect::<Option<_>>()?;
        Some(parts.join("/"))
    }

    fn reference(&mut self) -> Option<String> {
        match self.word()? {
            0 => Some("null".into()),
            2 => Some(format!("SubResource(\"{}\")", self.word()?)),
            3 => Some(format!("ExtResource(\"{}\")", self.word()?)),
            _ => None,
        }
    }

    /// Passes over a value that is no number, by its kind.
    fn skip(&mut self, kind: u32) -> Option<()> {
        let real_bytes = if self.is_wide { 8 } else { 4 };
        let bytes = match kind {
            1 | 42 | 43 => 0,
            23 => 4,
            // Color, Rect2i and Vector4i.
            20 | 46 | 51 => 16,
            // Rect2, Plane, Quaternion and Vector4; AABB and Transform2D; Basis; Projection.
            11 | 13 | 14 | 50 => 4 * real_bytes,
            15 | 18 => 6 * real_bytes,
            16 => 9 * real_bytes,
            52 => 16 * real_bytes,
            // Packed arrays of bytes, Vector3s, colours, Vector2s, 64-bit numbers and Vector4s.
            31 => self.count()?.next_multiple_of(4),
            35 => self.count()? * 3 * real_bytes,
            36 => self.count()? * 16,
            37 => self.count()? * 2 * real_bytes,
            48 | 49 => self.count()? * 8,
            53 => self.count()? * 4 * real_bytes,
            _ => return None,
        };
        self.take(bytes).map(drop)
    }

    fn variant(&mut self, depth: usize) -> Option<Variant> {
        let depth = depth.checked_sub(1)?;
        let real = |reader: &mut Self| reader.real(reader.is_wide);
        let whole = |reader: &mut Self| reader.whole().map(|number| number.to_string());
        let spelled = match self.word()? {
            2 => (self.word()? != 0).to_string(),
            3 => whole(self)?,
            4 => real(self)?,
            40 => i64::from_le_bytes(self.bytes()?).to_string(),
            41 => self.real(true)?,
            10 => self.made_of("Vector2", 2, real)?,
            12 => self.made_of("Vector3", 3, real)?,
            17 => self.made_of("Transform3D", 12, real)?,
            45 => self.made_of("Vector2i", 2, whole)?,
            47 => self.made_of("Vector3i", 3, whole)?,
            33 => self
                .count()
                .and_then(|count| self.made_of("PackedFloat32Array", count, |own| own.real(false)))?,
            24 => self.reference()?,
            5 | 44 => return self.text().map(Variant::Text),
            22 => return self.node_path().map(Variant::Text),
            26 => {
                let entries = (0..self.count()?).map(|_| Some((self.variant(depth)?, self.variant(depth)?)));
                return entries.collect::<Option<_>>().map(Variant::Map);
            }
            30 => {
                return (0..self.count()?)
                    .map(|_| self.variant(depth))
                    .collect::<Option<_>>()
                    .map(Variant::List);
            }
            32 => {
                return (0..self.count()?).map(|_| self.whole()).collect::<Option<_>>().map(Variant::Numbers);
            }
            34 => {
                let texts = (0..self.count()?).map(|_| self.text().map(Variant::Text));
                return texts.collect::<Option<_>>().map(Variant::List);
            }
            kind => self.skip(kind).map(|()| "null".into())?,
        };
        Some(Variant::Spelled(spelled))
    }
}
