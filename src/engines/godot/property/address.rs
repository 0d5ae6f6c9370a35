//! The parts of a name such as `Player/Legs:gears[0]`.

use wildmatch::WildMatch;

/// The endings of the files that a name may start with.
const FILE_ENDINGS: [&str; 4] = [".tscn", ".scn", ".tres", ".res"];

/// A name of a property, taken apart.
#[derive(Debug, PartialEq)]
pub(super) struct Address<'a> {
    /// All that comes before the property.
    owner: &'a str,
    /// The `res://` path that it starts with, or nothing.
    pub file: &'a str,
    /// The id of a resource within that file, or nothing.
    pub id: &'a str,
    /// A node's path, in which `*` and `?` match any letters. It is `.` for a scene's root.
    pub node: String,
    /// All that follows the node.
    pub property: &'a str,
    /// The property, and then each index, key, axis or property within that.
    pub steps: Vec<String>,
}

/// The steps of a property and its parts, as in `gaits[0]:spring`.
pub(in crate::engines::godot) fn split_steps(property: &str) -> Vec<String> {
    let steps = property.split([':', '.', '[', ']']).map(|step| step.trim_matches('"'));
    steps.filter(|step| !step.is_empty()).map(String::from).collect()
}

/// Some text as a part of a CVar's name, which can have no blank and no `=`. A `?` matches either.
pub(in crate::engines::godot) fn as_name(text: &str) -> String {
    text.replace(|letter: char| letter.is_whitespace() || letter == '=', "?")
}

/// Those of some candidates whose names match a pattern: in its letter case if any does, and else in any.
pub(super) fn matching<T>(
    pattern: &str,
    candidates: impl Iterator<Item = T> + Clone,
    name_of: fn(&T) -> &str,
) -> Vec<T> {
    let with = |matcher: WildMatch| -> Vec<T> {
        let depth = pattern.matches('/').count();
        let is_match = |name: &str| matcher.matches(name) && name.matches('/').count() == depth;
        candidates.clone().filter(|candidate| is_match(name_of(candidate))).collect()
    };
    let exact = with(WildMatch::new(pattern));
    if exact.is_empty() { with(WildMatch::new_case_insensitive(pattern)) } else { exact }
}

impl<'a> Address<'a> {
    pub fn parse(name: &'a str) -> Result<Self, String> {
        let is_file_end = |end: &usize| FILE_ENDINGS.iter().any(|ending| name[..*end].ends_with(ending));
        let mut file_ends = name.match_indices([':', '/']).map(|(end, _)| end).filter(is_file_end);
        let file_end = if name.starts_with("res://") { file_ends.next() } else { Some(0) };
        let malformed =
            || format!("{name} is no node or resource with a property, as in Player/Boost:wait_time");
        let (file, rest) = name.split_at(file_end.ok_or_else(malformed)?);
        let inner = rest.strip_prefix("::").filter(|_| !file.is_empty());
        let (within, property) = inner.unwrap_or(rest).split_once(':').ok_or_else(malformed)?;
        let (id, node) = if inner.is_some() { (within, "") } else { ("", within) };
        let node = if file.is_empty() { node.trim_start_matches("./") } else { node.trim_start_matches('/') };
        let steps = split_steps(property);
        if steps.is_empty() {
            return Err(malformed());
        }
        let owner = &name[..name.len() - property.len() - 1];
        Ok(Self { owner, file, id, node: if node.is_empty() { "." } else { node }.into(), property, steps })
    }

    /// What its value is listed under.
    pub fn heading(&self) -> &'a str {
        self.owner.trim_start_matches("res://")
    }
}
