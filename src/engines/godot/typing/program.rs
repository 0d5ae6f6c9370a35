//! A project's scripts as a whole: what each name holds, and the passes that find that out.

use super::evaluate::Reader;
use super::types::Type;
use super::{Fault, Faults};
use crate::cvar::Value;
use crate::engines::godot::GodotProject;
use crate::engines::godot::tokens::{Statement, statements};
use crate::engines::godot::tunable::Tunable;
use std::collections::HashMap;

/// The most passes that are made. A type needs one each time that it flows to an earlier line, and no real
/// script needs more.
const MAX_PASSES: usize = 24;

/// The numbers that would be written differently.
#[derive(Default)]
pub(super) struct Edits<'p> {
    /// The new types of numbers in scripts, by the script and the byte at which the number ends.
    pub literals: HashMap<(&'p str, usize), Type<'p>>,
    /// The exports that a scene or a resource would give a fraction, each as its script and its name.
    pub exports: Vec<(&'p str, &'p str)>,
}

impl<'p> Edits<'p> {
    pub fn of(changes: &[(&'p Tunable, Value)]) -> Self {
        let mut edits = Self::default();
        for (tunable, value) in changes {
            let new = match (tunable.whole_number(value), tunable.is_written_whole()) {
                (Some(whole), _) => Type::Whole(Some(whole)),
                (None, true) => Type::Changed,
                (None, false) => continue,
            };
            if tunable.site.file.ends_with(".gd") {
                edits.literals.insert((&*tunable.site.file, tunable.site.span.end), new);
            } else if new == Type::Changed
                && let Some((script, member)) = &tunable.member
                && tunable.holder.steps.len() == 1
            {
                edits.exports.push((script, member));
            }
        }
        edits
    }

    pub fn is_empty(&self) -> bool {
        self.literals.is_empty() && self.exports.is_empty()
    }
}

/// Something that holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Place<'p> {
    pub script: &'p str,
    /// The function that it is in. It is empty for a member of the script.
    pub function: &'p str,
    /// Its name. It is empty for what the function returns.
    pub name: &'p str,
}

/// What a place is declared to hold.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Declared<'p> {
    Anything,
    Enum,
    Fixed(Type<'p>),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Variable<'p> {
    pub declared: Declared<'p>,
    /// All that has been put in it.
    pub held: Type<'p>,
}

/// What is known after some passes.
#[derive(Default)]
pub(super) struct Knowledge<'p> {
    pub variables: HashMap<Place<'p>, Variable<'p>>,
    /// The names of each function's parameters, by its script and its name.
    pub functions: HashMap<(&'p str, &'p str), Vec<&'p str>>,
    /// The scripts that have a member or a function of each name.
    pub owners: HashMap<&'p str, Vec<&'p str>>,
    pub faults: Faults<'p>,
    /// Whether this pass has learnt anything.
    pub has_grown: bool,
}

impl<'p> Knowledge<'p> {
    /// Notes that a script has a member or a function of this name.
    pub fn add_owner(&mut self, name: &'p str, script: &'p str) {
        let owners = self.owners.entry(name).or_default();
        if !owners.contains(&script) {
            owners.push(script);
            self.has_grown = true;
        }
    }

    /// What a place gives when it is read.
    pub fn read(&self, place: &Place<'p>) -> Type<'p> {
        match self.variables.get(place) {
            Some(Variable { declared: Declared::Fixed(fixed), held }) => match (fixed, held) {
                (Type::Whole(_), Type::Whole(Some(_))) | (Type::Collection(..), Type::Collection(..))
                    if place.function.is_empty() && fixed.any_item() == held.any_item() =>
                {
                    held.clone()
                }
                _ => fixed.clone(),
            },
            Some(Variable { declared: Declared::Enum, .. }) => Type::Whole(None),
            Some(variable) => variable.held.clone(),
            None => Type::Unset,
        }
    }
}

pub(super) struct Program<'p> {
    pub project: &'p GodotProject,
    scripts: Vec<(&'p str, Vec<Statement<'p>>)>,
    /// The script of each class and autoload.
    pub globals: HashMap<&'p str, &'p str>,
    /// Whether the project makes it an error to cut a fraction short, which is otherwise a warning.
    pub refuses_narrowing: bool,
}

impl<'p> Program<'p> {
    pub fn of(project: &'p GodotProject) -> Self {
        let sources = &project.sources;
        let parse = |(path, script): (&'p String, &'p super::super::script::Script)| {
            (&**path, statements(&script.text, 0..script.text.len()))
        };
        let classes = sources.paths_by_class.iter().map(|(class, path)| (&**class, &**path));
        Self {
            project,
            scripts: sources.scripts.iter().map(parse).collect(),
            globals: classes.chain(project.autoload_scripts()).collect(),
            refuses_narrowing: project.sources.setting("debug/gdscript/warnings/narrowing_conversion")
                == Some("2"),
        }
    }

    /// The faults that the scripts have with these edits.
    pub fn faults(&self, edits: &Edits<'p>) -> Faults<'p> {
        self.knowledge(edits).faults
    }

    /// All that is known of the scripts with these edits.
    pub fn knowledge(&self, edits: &Edits<'p>) -> Knowledge<'p> {
        let mut known = Knowledge::default();
        // The first pass only finds what is declared, since until then any name could be Godot's.
        self.pass(edits, &mut known);
        for variable in known.variables.values_mut() {
            variable.held = Type::Unset;
        }
        for (script, name) in &edits.exports {
            if let Some(export) = known.variables.get_mut(&Place { script, function: "", name }) {
                export.held = Type::Changed;
            }
        }
        for _ in 0..MAX_PASSES {
            self.pass(edits, &mut known);
            if !known.has_grown {
                break;
            }
        }
        known
    }

    fn pass(&self, edits: &Edits<'p>, known: &mut Knowledge<'p>) {
        known.faults = Faults::new();
        known.has_grown = false;
        for (script, statements) in &self.scripts {
            let mut reader = Reader::new(self, edits, known, script);
            for statement in statements {
                reader.read_statement(statement);
            }
        }
    }
}

impl<'p> Reader<'_, 'p> {
    pub fn fault(&mut self, byte: usize, fault: Fault) {
        self.known.faults.insert((self.script, byte, fault));
    }

    /// Notes a value that is cut to a whole number at this byte.
    pub fn narrow(&mut self, value: &Type<'p>, byte: usize) {
        if *value == Type::Changed && self.program.refuses_narrowing {
            self.fault(byte, Fault::NeedsWhole);
        }
    }

    pub fn declare(&mut self, place: Place<'p>, declared: Declared<'p>) {
        if place.function.is_empty() {
            self.known.add_owner(place.name, place.script);
        }
        let variable = self
            .known
            .variables
            .entry(place)
            .or_insert(Variable { declared: declared.clone(), held: Type::Unset });
        // Two blocks of one function may each have a variable of this name.
        if variable.declared != declared {
            variable.declared = Declared::Anything;
        }
    }

    /// Puts a value in a place, as the code at this byte does.
    pub fn store(&mut self, place: Place<'p>, value: Type<'p>, byte: usize) {
        let Some(variable) = self.known.variables.get_mut(&place) else { return };
        let declared = variable.declared.clone();
        let held = variable.held.clone().or(value.clone());
        self.known.has_grown |= held != variable.held;
        variable.held = held;
        match declared {
            Declared::Enum if value == Type::Changed => self.fault(byte, Fault::NeedsWhole),
            Declared::Fixed(Type::Whole(_) | Type::WholeVector) => self.narrow(&value, byte),
            Declared::Fixed(fixed) if matches!(fixed.any_item(), Type::Whole(_)) => {
                self.narrow(&value.any_item(), byte)
            }
            _ => {}
        }
    }

    /// The scripts whose member or function a name may mean on an object of this type.
    pub fn owners_of(&self, name: &str, object: &Type<'p>) -> Vec<&'p str> {
        let owners = self.known.owners.get(name).map_or(&[][..], Vec::as_slice);
        let Type::Script(script) = object else { return owners.to_vec() };
        let mut lineage = self.program.project.sources.lineage(script).map(|(path, _)| path);
        lineage.find(|path| owners.contains(path)).into_iter().collect()
    }
}
