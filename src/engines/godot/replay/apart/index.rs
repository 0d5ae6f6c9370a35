//! The lists in Godot's cache by which a game finds things: its classes, UIDs and extensions.

use super::listing::{Listing, godot_spelling};
use crate::engines::godot::{GlobalClass, GodotProject};
use crate::text::{has_ending, read_text};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub(super) const CLASS_LIST: &str = "global_script_class_cache.cfg";
pub(super) const EXTENSION_LIST: &str = "extension_list.cfg";
pub(super) const UID_LIST: &str = "uid_cache.bin";
/// Resources that hold their UIDs, and the files that they use, in a form that we do not read.
pub(super) const BINARY_ENDINGS: [&str; 7] = ["res", "scn", "material", "mesh", "meshlib", "theme", "anim"];

/// What the lists must hold for a project as it is now.
pub(super) struct Index {
    classes: Vec<GlobalClass>,
    extensions: BTreeSet<String>,
    binary_resources: BTreeSet<String>,
}

impl Index {
    pub fn of(project: &GodotProject, listing: &Listing) -> Self {
        let with_ending = |endings: &[&str]| {
            let files = listing.files.keys().filter(|file| has_ending(file, endings));
            files.map(|file| format!("res://{}", godot_spelling(file))).collect()
        };
        Self {
            classes: project.classes(),
            extensions: with_ending(&["gdextension"]),
            binary_resources: with_ending(&BINARY_ENDINGS),
        }
    }

    /// Returns the whole index as text, to tell later whether it has changed.
    pub fn summary(&self) -> String {
        let classes =
            self.classes.iter().map(|class| format!("{} {} {}", class.name, class.base, class.path));
        let files = self.extensions.iter().chain(&self.binary_resources).cloned();
        classes.chain(files).collect::<Vec<_>>().join("\n")
    }

    /// Whether the lists in a cache folder are up to date.
    pub fn is_listed_in(&self, cache: &Path) -> bool {
        let read = |name: &str| read_text(&cache.join(name)).unwrap_or_default().0;
        let listed = listed_classes(&read(CLASS_LIST));
        let is_listed = |class: &GlobalClass| {
            // Godot lists the class that a base's path leads to.
            let is_path = class.base.contains(['.', '/']);
            listed
                .get(&class.name)
                .is_some_and(|entry| entry.path == class.path && (is_path || entry.base == class.base))
        };
        let uid_paths: BTreeSet<_> = Uids::read(cache).0.into_values().collect();
        listed.len() == self.classes.len()
            && self.classes.iter().all(is_listed)
            && read(EXTENSION_LIST).lines().map(String::from).collect::<BTreeSet<_>>() == self.extensions
            && self.binary_resources.is_subset(&uid_paths)
    }
}

/// The GDScript classes in the text of a class list, by their names.
fn listed_classes(text: &str) -> BTreeMap<String, GlobalClass> {
    let class = |entry: &str| {
        let field = |key: &str| {
            let (_, rest) = entry.split_once(&format!("\"{key}\":"))?;
            rest.split('"').nth(1).map(String::from)
        };
        Some(GlobalClass { name: field("class")?, base: field("base")?, path: field("path")? })
    };
    let classes = text.split("\n}").filter_map(class).filter(|class| class.path.ends_with(".gd"));
    classes.map(|class| (class.name.clone(), class)).collect()
}

/// The `res://` path of each UID.
///
/// Its file is a count, then for each an id, a length and a path, in little-endian order. It is cheap
/// to work out, so each snapshot gets a new one and a file that has moved needs no import.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Uids(pub BTreeMap<u64, String>);

impl Uids {
    /// Reads as much as is sound of the list in a cache folder.
    pub fn read(cache: &Path) -> Self {
        let bytes = std::fs::read(cache.join(UID_LIST)).unwrap_or_default();
        let mut rest = bytes.get(4..).unwrap_or_default();
        let mut next = || {
            let id = u64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?);
            let length = u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?);
            Some((id, String::from_utf8_lossy(rest.split_off(..length as usize)?).into_owned()))
        };
        Self(std::iter::from_fn(&mut next).collect())
    }

    /// Takes in the UIDs that files declare. If two files declare the same one, the file already listed keeps
    /// it.
    pub fn update(&mut self, claims: impl Iterator<Item = (String, String)>) {
        let mut paths_by_id = BTreeMap::<_, Vec<_>>::new();
        for (uid, path) in claims {
            if let Some(id) = id_of(&uid) {
                paths_by_id.entry(id).or_default().push(path);
            }
        }
        for (id, mut paths) in paths_by_id {
            if self.0.get(&id).is_none_or(|listed| !paths.contains(listed)) {
                self.0.insert(id, paths.swap_remove(0));
            }
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = (self.0.len() as u32).to_le_bytes().to_vec();
        for (id, path) in &self.0 {
            bytes.extend(id.to_le_bytes());
            bytes.extend((path.len() as u32).to_le_bytes());
            bytes.extend(path.as_bytes());
        }
        bytes
    }
}

/// The number that a UID's text stands for: its digits are `a` to `y` and then `0` to `8`.
fn id_of(uid: &str) -> Option<u64> {
    const LETTERS: u64 = 25;
    const BASE: u64 = 34;
    let digit = |letter: u8| match letter {
        b'a'..=b'z' => Some(u64::from(letter - b'a')),
        b'0'..=b'9' => Some(u64::from(letter - b'0') + LETTERS),
        _ => None,
    };
    let mut digits = uid.trim().strip_prefix("uid://")?.bytes();
    let id = digits.try_fold(0u64, |id, letter| Some(id.wrapping_mul(BASE).wrapping_add(digit(letter)?)))?;
    Some(id & u64::MAX >> 1)
}
