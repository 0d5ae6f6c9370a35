//! The player's variables and its scripts' signals, under the names that a run has for them.

use crate::engines::godot::GodotProject;
use crate::engines::godot::hints::Choice;
use crate::engines::godot::known_names::name_with_owner;
use crate::record::SIGNAL_KIND;
use crate::record::report::{ReportedEvent, Unasked};
use crate::record::trace::TracedValue;
use serde::Deserialize;
use serde_json::Value as Json;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// A signal that comes again within this many ticks is told without its arguments, so that its repeats fold.
const REPEAT_TICKS: usize = 3;

/// A variable's name, its script's path and its holder's name.
#[derive(Debug, Deserialize)]
pub(super) struct Listed(String, String, String);

/// What a variable holds now.
enum Held {
    Numbers(Vec<f64>),
    State(Arc<str>),
}

struct Variable {
    name: Arc<str>,
    /// The names of its signals, if it holds a vector.
    axis_names: [Arc<str>; 3],
    choices: Vec<Choice>,
    held: Held,
}

impl Variable {
    fn take(&mut self, value: &Json) {
        let whole = value.as_i64().filter(|_| !self.choices.is_empty());
        let choice = |number: i64| {
            self.choices.iter().find(|choice| choice.number == number).map(|choice| choice.name.clone())
        };
        self.held = match value {
            _ if let Some(number) = whole => {
                Held::State(choice(number).unwrap_or_else(|| number.to_string()).into())
            }
            Json::String(text) if !text.is_empty() => Held::State(text.as_str().into()),
            Json::Array(parts) => Held::Numbers(parts.iter().filter_map(Json::as_f64).collect()),
            _ => Held::Numbers(crate::game::frame::number_of(value).into_iter().collect()),
        };
    }

    /// Less for a band that is likelier to be worth a lane.
    fn rank(&self) -> u8 {
        let is_past =
            ["prev", "last", "old", "next", "initial", "start"].iter().any(|word| self.name.contains(word));
        match &*self.name {
            name if name.to_lowercase().ends_with("state") && !is_past => 0,
            "animation" => 1,
            _ if !self.choices.is_empty() && !is_past => 2,
            _ => 3,
        }
    }
}

/// Keeps up with what the driver's scripts record unasked.
#[derive(Default)]
pub(super) struct UnaskedReader {
    variables: Vec<Variable>,
    /// Their places, with those first that are likeliest to be worth a lane.
    order: Vec<usize>,
    /// The tick on which each signal was last emitted, by its name.
    emitted_on: HashMap<String, usize>,
}

/// A value of a signal's argument, as the driver's scripts send that.
fn argument(value: &Json) -> TracedValue {
    let parts: Vec<_> =
        value.as_array().into_iter().flatten().filter_map(Json::as_f64).map(|part| part as f32).collect();
    match (value, &parts[..]) {
        (_, [x, y]) => TracedValue::Vector2([*x, *y]),
        (_, [x, y, z]) => TracedValue::Vector3([*x, *y, *z]),
        (Json::Number(number), _) => TracedValue::Float(number.as_f64().unwrap_or_default()),
        (Json::Bool(flag), _) => TracedValue::Bool(*flag),
        (Json::String(text), _) => TracedValue::Text(text.as_str().into()),
        _ => TracedValue::Null,
    }
}

impl UnaskedReader {
    /// Takes the variables of a new player. The first of a name gets that, and the others their holder's too.
    pub fn list(&mut self, roster: Vec<Listed>, project: &GodotProject) {
        let mut taken = HashSet::new();
        let mut enums = HashMap::new();
        let actions = project.actions();
        let variable = |Listed(own_name, script, holder): Listed| {
            let enums =
                enums.entry(script).or_insert_with_key(|script| project.sources.enum_variables(script));
            let choices = enums.get(&*own_name).map(|choices| choices.to_vec()).unwrap_or_default();
            // An action has a band of its own name.
            let is_free =
                (choices.is_empty() || !actions.contains(&*own_name)) && taken.insert(own_name.clone());
            let mut name = if is_free { own_name } else { name_with_owner(&holder, &own_name) };
            while !is_free && !taken.insert(name.clone()) {
                name.push('_');
            }
            let axis_names = ["x", "y", "z"].map(|axis| format!("{name}_{axis}").into());
            Variable { name: name.into(), axis_names, choices, held: Held::Numbers(Vec::new()) }
        };
        self.variables = roster.into_iter().map(variable).collect();
        self.order = (0..self.variables.len()).collect();
        self.order.sort_by_key(|place| self.variables[*place].rank());
    }

    /// Takes new values, each with its variable's place in the list.
    pub fn change(&mut self, values: &[(usize, Json)]) {
        for (place, value) in values {
            if let Some(variable) = self.variables.get_mut(*place) {
                variable.take(value);
            }
        }
    }

    /// The event of a signal that a node has emitted on a tick.
    pub fn emitted(&mut self, name: &str, owner: &str, arguments: &[Json], tick: usize) -> ReportedEvent {
        let is_repeat =
            self.emitted_on.insert(name.into(), tick).is_some_and(|last| tick - last <= REPEAT_TICKS);
        let count = arguments.iter().rposition(|value| !value.is_null()).map_or(0, |last| last + 1);
        let spelled: Vec<_> = arguments[..count].iter().map(|value| argument(value).to_string()).collect();
        let given = if is_repeat || count == 0 { String::new() } else { format!("({})", spelled.join(", ")) };
        ReportedEvent::new(SIGNAL_KIND, name, format!("{owner} emitted {name}{given}"))
    }

    /// Adds the variables as they are now to a tick's report.
    pub fn add_to(&self, unasked: &mut Unasked) {
        for Variable { name, axis_names, held, .. } in self.order.iter().map(|place| &self.variables[*place])
        {
            match held {
                Held::State(state) => unasked.states.push((name.clone(), state.clone())),
                Held::Numbers(numbers) if numbers.len() == 1 => {
                    unasked.signals.push((name.clone(), numbers[0]))
                }
                Held::Numbers(parts) => {
                    unasked.signals.extend(axis_names.iter().cloned().zip(parts.iter().copied()))
                }
            }
        }
    }
}
