//! What a piece of GDScript reads, calls and does.

use super::syntax::{AXES, Assignment, comparison, is_name, without_negation};
use crate::engines::godot::script::is_control_read;
use crate::engines::godot::tokens::{Token, bracketed};
use crate::record::trace::{Effect, Logic, PressUse, Sense};

const PUSHES: [&str; 9] = [
    "apply_impulse",
    "apply_central_impulse",
    "apply_force",
    "apply_central_force",
    "add_constant_force",
    "add_constant_central_force",
    "set_velocity",
    "set_linear_velocity",
    "set_axis_velocity",
];
const PLACINGS: [&str; 6] = [
    "set_position",
    "set_global_position",
    "set_transform",
    "set_global_transform",
    "translate",
    "global_translate",
];

/// The strings that a script's members start with, by the members' names.
pub(super) type Texts<'a> = std::collections::HashMap<&'a str, &'a str>;

/// The action that an argument names: itself, by a member, or with an ending that is usually empty.
fn action_named<'a>(argument: &'a [Token], texts: &Texts<'a>) -> Option<&'a str> {
    match argument.split(|token| token.text == "+").next()? {
        [name] if is_name(name) => texts.get(name.text).copied(),
        start => quoted(start),
    }
}

/// The string that some tokens are, with or without the sign of a name.
fn quoted<'a>(tokens: &'a [Token]) -> Option<&'a str> {
    match tokens {
        [only] | [Token { text: "&", .. }, only] => only.unquoted(),
        _ => None,
    }
}

/// The effect of the call whose function's name is at a place.
fn effect_of_call(tokens: &[Token], place: usize) -> Option<Effect> {
    let first_argument = || Some(Effect::Emit(quoted(bracketed(&tokens[place + 1..])?.0.first()?)?.into()));
    match tokens[place].text {
        "move_and_slide" | "move_and_collide" => Some(Effect::Move),
        "emit" => Some(Effect::Emit(tokens.get(place.checked_sub(2)?)?.text.into())),
        "emit_signal" | "event" => first_argument(),
        "queue_free" | "free" => Some(Effect::Free),
        "quit" => Some(Effect::Quit),
        name if PUSHES.contains(&name) => Some(Effect::Push),
        name if PLACINGS.contains(&name) => Some(Effect::Place),
        _ => None,
    }
}

/// The input actions that the call at a place reads.
fn actions_read(tokens: &[Token], place: usize, texts: &Texts) -> Vec<(String, PressUse)> {
    let method = tokens[place].text;
    let is_read = is_control_read(tokens, place);
    let Some((arguments, after)) = is_read.then(|| bracketed(&tokens[place + 1..])).flatten() else {
        return Vec::new();
    };
    let is_all = place == 2 && after.is_empty() && method.contains("pressed");
    let how = match is_all {
        _ if method.contains("released") => PressUse::Release,
        true => PressUse::Asks,
        false => PressUse::Uses,
    };
    arguments
        .into_iter()
        .filter_map(|argument| action_named(argument, texts))
        .map(|action| (action.into(), how))
        .collect()
}

/// The logic of an expression, or of a statement that assigns nothing.
pub(super) fn of_code(whole: &[Token], texts: &Texts) -> Logic {
    let (tokens, is_negated) = without_negation(whole);
    let mut logic = Logic::default();
    for (place, token) in
        tokens.iter().enumerate().filter(|(_, token)| is_name(token) && !AXES.contains(&token.text))
    {
        if token.text.starts_with("change_scene_to") || token.text == "reload_current_scene" {
            logic.effect = Effect::ChangeScene;
        }
        if tokens.get(place + 1).is_none_or(|next| next.text != "(") {
            logic.reads.push(token.text.into());
            continue;
        }
        logic.calls.push(token.text.into());
        logic.actions.extend(actions_read(tokens, place, texts));
        logic.effect = effect_of_call(tokens, place).unwrap_or(logic.effect);
    }
    let asks_if_off = match comparison(tokens).map(|compared| (compared.operator, compared.sides[1])) {
        None => Some(logic.calls == ["is_stopped"]),
        Some(("<=" | "==", [Token { text: "0" | "0.0" | "false", .. }])) => Some(true),
        Some(
            (">" | "!=", [Token { text: "0" | "0.0" | "false", .. }]) | ("==", [Token { text: "true", .. }]),
        ) => Some(false),
        Some(_) => None,
    };
    logic.sense = asks_if_off
        .map_or(Sense::Unknown, |is_off| if is_off == is_negated { Sense::On } else { Sense::Off });
    logic
}

/// Adds what an assignment writes to the logic of its value.
pub(super) fn add_writing(logic: &mut Logic, assignment: &Assignment) {
    let before_index = assignment.target.split(|token| token.text == "[").next().unwrap_or_default();
    let mut names = before_index.iter().filter(|token| is_name(token)).map(|token| token.text);
    let last = names.clone().next_back().unwrap_or_default();
    logic.writes = names.rfind(|name| !AXES.contains(name)).unwrap_or(last).into();
    logic.is_level = matches!(last, "x" | "z") && logic.writes != last;
    logic.is_local = assignment.is_declaration;
    if assignment.is_relative {
        logic.reads.push(logic.writes.clone());
    }
    match &*logic.writes {
        _ if assignment.is_declaration => {}
        "velocity" | "linear_velocity" => logic.effect = Effect::Push,
        "position" | "global_position" | "transform" | "global_transform" | "origin" => {
            logic.effect = Effect::Place
        }
        "paused" | "time_scale" => logic.effect = Effect::Pause,
        _ => {}
    }
}
