//! The text that a project is played with while its values are live.

use super::code::{Code, Context, MemberId};
use super::slot::{SlotType, reading};
use super::{LiveValues, Route};
use crate::engines::godot::changes::Changes;
use crate::engines::godot::project::GodotProject;
use crate::engines::godot::site::{Site, splices};
use crate::text::splice::{Splice, apply};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

/// The script that holds the live numbers. It is written for each run.
pub(in crate::engines::godot::replay) const NUMBERS: &str = "res://.feelbench/numbers.gd";
const OBJECTS: &str = "preload('res://.feelbench/objects.gd')";
/// Ends the name of the true constant that a live one starts from.
const FIXED: &str = "_feelbench_fixed";

/// A member that gets a function which works it out again.
struct Formula {
    /// The function's first words.
    head: String,
    /// Where the member's value is written.
    span: Range<usize>,
    is_constant: bool,
}

/// What one script needs, whichever values a run starts with.
#[derive(Default)]
pub(super) struct ScriptChanges {
    splices: Vec<Splice>,
    formulas: Vec<Formula>,
    /// Whether each object of it must be known.
    is_listed: bool,
}

fn inserted(byte: usize, text: impl Into<String>) -> Splice {
    (byte..byte, text.into())
}

/// The changes that let these members be worked out again. `untyped` are the constants among them that may change type.
pub(super) fn script_changes<'p>(
    code: &Code<'p>,
    members: &BTreeSet<MemberId<'p>>,
    untyped: &BTreeSet<MemberId<'p>>,
    listed_scripts: BTreeSet<String>,
) -> BTreeMap<String, ScriptChanges> {
    let listed = |path| (path, ScriptChanges { is_listed: true, ..ScriptChanges::default() });
    let mut scripts: BTreeMap<_, _> = listed_scripts.into_iter().map(listed).collect();
    for id in members.iter().copied() {
        let (member, is_static, is_constant) = (code.member(id), code.is_static(id), code.is_constant(id));
        let name = &member.name;
        let returned = member.type_name.as_ref().map(|name| format!(" -> {name}")).unwrap_or_default();
        let head = format!("{}func _feelbench_{name}(){returned}", if is_static { "static " } else { "" });
        let script = scripts.entry(id.script.into()).or_default();
        script.formulas.push(Formula { head, span: member.span.clone(), is_constant });
        script.is_listed |= !is_static;
        let Some(pair) = code.declaration(id).windows(2).find(|pair| is_constant && pair[0].text == "const")
        else {
            continue;
        };
        let sign = if untyped.contains(&id) { "=" } else { ":=" };
        script.splices.push(inserted(pair[0].start, format!("static var {name} {sign} {name}{FIXED}; ")));
        script.splices.push(inserted(pair[1].end(), FIXED));
        for used in code.uses_of(id).into_iter().filter(|used| used.is_sure) {
            // A static variable may be given its value before the one that it reads.
            let is_early = match code.context(used.spot) {
                Context::Initialiser(user) => code.is_static(user),
                context => context == Context::Annotation,
            };
            if is_early {
                let script = scripts.entry(used.spot.script.into()).or_default();
                script.splices.push(inserted(code.token(used.spot).end(), FIXED));
            }
        }
    }
    scripts
}

/// The name of the variable that holds the value at this place among the live ones.
pub(super) fn variable(place: usize) -> String {
    format!("number_{place}")
}

impl ScriptChanges {
    /// The text that the script gains at its end. `readings` puts the live numbers in its own text.
    fn ending(&self, path: &str, number: usize, text: &str, readings: &[Splice]) -> String {
        let mut ending = String::from("\n");
        for Formula { head, span, .. } in &self.formulas {
            let within = readings.iter().filter(|(own, _)| span.start <= own.start && own.end <= span.end);
            let within = within.map(|(own, new)| (own.start - span.start..own.end - span.start, new.clone()));
            let value = apply(&text[span.clone()], within.collect());
            ending += &format!("{head}: return ({})\n", value.trim_start_matches(" = "));
        }
        if self.is_listed {
            ending += &format!(
                "var _feelbench_listed_{number} = {OBJECTS}.add(self, {})\n",
                serde_json::json!(path)
            );
        }
        ending
    }
}

impl LiveValues {
    /// For each number that is live, the place of the first value that is written there. Two names may share one.
    pub(super) fn slot_places(&self) -> Vec<usize> {
        let mut first = HashMap::new();
        let slot = |(place, value): (usize, &super::LiveValue)| {
            let site = &value.tunable.site;
            if site.is_written() {
                *first.entry((site.file.clone(), site.span.end)).or_insert(place)
            } else {
                place
            }
        };
        self.values.iter().enumerate().map(slot).collect()
    }

    /// The changes to each file for a run that starts with these values, and the text of [`NUMBERS`].
    pub(in crate::engines::godot::replay) fn splices(
        &self,
        project: &GodotProject,
        start: &Changes,
    ) -> (BTreeMap<String, Vec<Splice>>, String) {
        let slots = self.slot_places();
        let mut literals = BTreeMap::<&str, Vec<(&Site, String)>>::new();
        let mut start_values = HashMap::new();
        for (tunable, value) in start {
            match self.places.get(&tunable.site).map(|place| slots[*place]) {
                Some(slot) if matches!(self.values[slot].route, Route::Number(_)) => {
                    _ = start_values.insert(slot, value)
                }
                _ => literals
                    .entry(&tunable.site.file)
                    .or_default()
                    .push((&tunable.site, tunable.literal(value))),
            }
        }
        let mut readings = BTreeMap::<&str, Vec<(&Site, String)>>::new();
        let mut numbers = String::from("extends RefCounted\n");
        for (place, value) in self.values.iter().enumerate().filter(|(place, _)| slots[*place] == *place) {
            let (tunable, site) = (&value.tunable, &value.tunable.site);
            let slot = match &value.route {
                Route::Number(slot) => *slot,
                Route::Stored(stored) => {
                    let addition = stored.addition.iter().map(|addition| (addition, String::new()));
                    addition.for_each(|added| literals.entry(&site.file).or_default().push(added));
                    continue;
                }
                Route::Setting(_) | Route::None => continue,
            };
            let start = start_values.get(&place).copied().unwrap_or(&tunable.cvar.default);
            let sign = if slot == SlotType::Any { "=" } else { ":=" };
            numbers += &format!("static var {} {sign} {}\n", variable(place), slot.held(tunable, start));
            let read = reading(tunable, &format!("preload('{NUMBERS}').{}", variable(place)));
            let mut formulas = self.scripts.get(&site.file).into_iter().flat_map(|script| &script.formulas);
            let is_in_constant = formulas.any(|own| own.is_constant && own.span.contains(&site.span.start));
            let in_place = if is_in_constant { slot.literal(tunable, start) } else { read.clone() };
            literals.entry(&site.file).or_default().push((site, in_place));
            readings.entry(&site.file).or_default().push((site, read));
        }
        // A formula also has the start values of those of its numbers that are not live.
        for (path, own) in &literals {
            let live = readings.entry(path).or_default();
            let fixed: Vec<_> =
                own.iter().filter(|(site, _)| live.iter().all(|(other, _)| other != site)).cloned().collect();
            live.extend(fixed);
        }
        let spliced =
            |(path, literals): (&&str, &Vec<_>)| (path.to_string(), splices(project.text(path), literals));
        let mut files: BTreeMap<_, _> = literals.iter().map(spliced).collect();
        for (number, (path, script)) in self.scripts.iter().enumerate() {
            let text = project.text(path);
            let readings = splices(text, readings.get(&**path).map_or(&[][..], Vec::as_slice));
            let ending = inserted(text.len(), script.ending(path, number, text, &readings));
            files.entry(path.clone()).or_default().extend(script.splices.iter().cloned().chain([ending]));
        }
        (files, numbers)
    }
}
