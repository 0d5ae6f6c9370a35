//! Suggesting a pattern for a text log, from its commonest kind of line.

use regex::Regex;
use std::collections::HashMap;

/// A longer line is no row of numbers.
const MAX_LINE_BYTES: usize = 500;

/// A sort of value in a line.
struct Sort {
    /// The name of its group in the expression that finds values.
    group: &'static str,
    /// What finds it in a line,
    found_by: &'static str,
    /// and what stands for it in the pattern.
    read_by: &'static str,
}

/// The earlier ones are tried first.
const SORTS: [Sort; 5] = [
    Sort {
        group: "clock",
        found_by: r"(?:\d{4}[-.]\d\d[-.]\d\d[-T ])?\d\d[:.]\d\d[:.]\d\d(?:[:.,]\d+)?",
        read_by: r"[-\d:.,T ]+",
    },
    Sort { group: "vector", found_by: r"\((?:-?[\d.]+, ){1,3}-?[\d.]+\)", read_by: r"\([^)]*\)" },
    Sort { group: "location", found_by: r"X=\S+ Y=\S+ Z=[-\d.]+", read_by: r"X=\S+ Y=\S+ Z=[-\w.]+" },
    // Unreal counts frames so, right after its clock.
    Sort { group: "frame", found_by: r"\]\[ *\d+", read_by: r"\d+" },
    Sort { group: "value", found_by: r"-?\b\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?", read_by: r"[-+\w.,]*\w" },
];

/// Finds a value of any sort, with the word and the sign before it, as in `speed=4.5`.
fn value_finder() -> Option<Regex> {
    let sorts: Vec<_> = SORTS.iter().map(|sort| format!("(?<{}>{})", sort.group, sort.found_by)).collect();
    Regex::new(&format!(r"(?:(?<word>[A-Za-z]\w*)(?:\s*[=:]\s*|\s+))??(?:{})", sorts.join("|"))).ok()
}

/// A pattern for lines like this one, with a named group for each value.
fn pattern_like(line: &str, finder: &Regex) -> Option<String> {
    let mut pattern = String::new();
    let mut words = Vec::new();
    let mut end = 0;
    for found in finder.captures_iter(line) {
        let (sort, value) = SORTS.iter().find_map(|sort| Some((sort, found.name(sort.group)?)))?;
        let word =
            found.name("word").filter(|_| sort.group != "clock").map_or(sort.group, |word| word.as_str());
        let start = value.end() - value.as_str().trim_start_matches([']', '[', ' ']).len();
        let repeats = words.iter().filter(|earlier| **earlier == word).count();
        let name = if repeats == 0 { word.into() } else { format!("{word}_{}", repeats + 1) };
        pattern += &format!("{} *(?<{name}>{})", regex::escape(line[end..start].trim_end()), sort.read_by);
        words.push(word);
        end = value.end();
    }
    (words.len() > 1).then(|| pattern.trim_start_matches(" *").to_owned())
}

/// A pattern for the commonest kind of line that has several values in it.
pub(super) fn pattern_for(text: &str) -> Option<String> {
    let finder = value_finder()?;
    let mut kinds = HashMap::<String, (usize, &str)>::new();
    for line in text.lines().filter(|line| line.len() < MAX_LINE_BYTES) {
        let kind = line.replace(|letter: char| letter.is_ascii_digit() || " -.".contains(letter), "");
        kinds.entry(kind).or_insert((0, line)).0 += 1;
    }
    let mut kinds: Vec<_> = kinds.into_values().filter(|(count, _)| *count > 2).collect();
    kinds.sort_unstable();
    kinds.iter().rev().find_map(|(_, line)| pattern_like(line, &finder))
}
