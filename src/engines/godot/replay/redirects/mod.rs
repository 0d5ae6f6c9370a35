//! Sending a script's calls to stand_in.gd, where Godot's answer would depend on the clock, on luck or on a window.
//!
//! This is done in the private copy of the project, and keeps every line where it is.

use crate::engines::godot::script::is_control_read;
use crate::engines::godot::tokens::{Token, TokenKind, bracketed, span_of, statements};
use crate::text::splice::Splice;

const STAND_IN: &str = "preload('res://.feelbench/stand_in.gd')";
const LUCK: &str = "preload('res://.feelbench/luck.gd')";

/// Godot's functions, and an array's methods, that use the global stream of random numbers.
const RANDOM_FUNCTIONS: [&str; 6] = ["seed", "randi", "randf", "randi_range", "randf_range", "randfn"];
pub(super) const RANDOM_METHODS: [&str; 2] = ["pick_random", "shuffle"];

/// Each singleton, and those of its members that the stand-in has under the same names.
const SAME_NAMES: [(&str, &[&str]); 6] = [
    (
        "Time",
        &[
            "get_ticks_usec",
            "get_ticks_msec",
            "get_unix_time_from_system",
            "get_datetime_dict_from_system",
            "get_date_dict_from_system",
            "get_time_dict_from_system",
            "get_datetime_string_from_system",
            "get_date_string_from_system",
            "get_time_string_from_system",
        ],
    ),
    ("OS", &["delay_usec", "delay_msec"]),
    ("Engine", &["get_frames_per_second", "get_frames_drawn"]),
    ("ResourceLoader", &["load_threaded_request", "load_threaded_get_status", "load_threaded_get"]),
    (
        "Input",
        &[
            "mouse_mode",
            "get_mouse_mode",
            "set_mouse_mode",
            "get_last_mouse_velocity",
            "is_action_just_pressed",
            "is_action_just_released",
        ],
    ),
    ("DisplayServer", &["window_get_size", "window_set_mode", "screen_get_size"]),
];
/// A class, a member of it, and the stand-in's name for that.
const OTHER_NAMES: [[&str; 3]; 4] = [
    ["RandomNumberGenerator", "new", "new_generator"],
    ["Input", "get_last_mouse_screen_velocity", "get_last_mouse_velocity"],
    ["DisplayServer", "mouse_get_mode", "get_mouse_mode"],
    ["DisplayServer", "mouse_set_mode", "set_mouse_mode"],
];
/// The methods with no arguments whose object is handed to the stand-in.
pub(super) const METHODS: [&str; 5] = [
    "randomize",
    "is_on_screen",
    "get_mouse_position",
    "get_global_mouse_position",
    "get_local_mouse_position",
];
/// What tells a game that its window has lost or won the keyboard. It does so at each drag in the editor, and never in
/// a replay, so a game is told of neither.
const FOCUS_NOTIFICATIONS: [&str; 4] = [
    "NOTIFICATION_APPLICATION_FOCUS_IN",
    "NOTIFICATION_APPLICATION_FOCUS_OUT",
    "NOTIFICATION_WM_WINDOW_FOCUS_IN",
    "NOTIFICATION_WM_WINDOW_FOCUS_OUT",
];
/// The words that may come before a bracket which is no call or index.
const KEYWORDS: [&str; 12] =
    ["if", "elif", "else", "while", "match", "when", "return", "await", "and", "or", "not", "in"];

/// The stand-in's name for a member of a class or a singleton.
fn stand_in_name<'a>(owner: &str, member: &'a str) -> Option<&'a str> {
    let is_same = SAME_NAMES.iter().any(|(own, members)| *own == owner && members.contains(&member));
    let other =
        || OTHER_NAMES.iter().find(|[own, name, _]| (*own, *name) == (owner, member)).map(|names| names[2]);
    is_same.then_some(member).or_else(other)
}

fn ends_value(token: &Token) -> bool {
    match token.kind {
        TokenKind::Word => !KEYWORDS.contains(&token.text),
        TokenKind::Symbol => token.nesting() < 0,
        TokenKind::Number | TokenKind::Text => true,
    }
}

/// Where a node's path such as `$Arm/Hand` or `%Hand` starts, if some tokens end in one.
fn start_of_node_path(tokens: &[Token]) -> Option<usize> {
    // In a lambda that is an argument, a line's `%Hand` follows the last token of the line above.
    let is_modulo = |before: &Token, sign: &Token, after: &Token| {
        let is_spaced_as_path = sign.end() == after.start && before.end() + 1 < sign.start;
        ends_value(before) && !is_spaced_as_path
    };
    let mut start = tokens.len().checked_sub(1)?;
    while let [.., before, Token { text: "/", .. }]
    | [.., before, Token { text: "/", .. }, Token { text: "%", .. }] = &tokens[..start]
        && before.kind == TokenKind::Word
    {
        start = tokens[..start].iter().rposition(|token| token.start == before.start)?;
    }
    match &tokens[..start] {
        [.., Token { text: "$", .. }, Token { text: "%" | "/", .. }] => Some(start - 2),
        [.., Token { text: "$", .. }] => Some(start - 1),
        [.., before, sign @ Token { text: "%", .. }] if is_modulo(before, sign, &tokens[start]) => None,
        [.., Token { text: "%", .. }] => Some(start - 1),
        _ => None,
    }
}

/// Where the chain of names, calls and indices starts that some tokens end in.
pub(super) fn start_of_chain(tokens: &[Token]) -> Option<usize> {
    let mut end = tokens.len();
    loop {
        if tokens[..end].last()?.nesting() < 0 {
            let mut depth = 0;
            end = tokens[..end].iter().rposition(|token| {
                depth += token.nesting();
                depth == 0
            })?;
            if !tokens[..end].last().is_some_and(ends_value) {
                return Some(end);
            }
        } else if let Some(start) = start_of_node_path(&tokens[..end]) {
            return Some(start);
        } else if tokens[..end - 1].last().is_some_and(|before| before.text == ".") {
            end -= 2;
        } else {
            return Some(end - 1)
                .filter(|start| ends_value(&tokens[*start]) && tokens[*start].text != "super");
        }
    }
}

fn replaced(token: &Token, text: &str) -> Splice {
    (token.start..token.end(), text.into())
}

/// What the rest of a project means for one script.
#[derive(Clone, Copy, Default)]
pub(super) struct Surroundings<'a> {
    /// Those of [`METHODS`] and [`RANDOM_METHODS`] that any script has a function of its own for.
    pub own_methods: &'a [&'a str],
    /// Those that this script has, or one that it extends.
    pub own_methods_here: &'a [&'a str],
    /// Whether the engine takes other random numbers with a window than with none, which luck.gd makes up for.
    pub is_luck_uneven: bool,
}

/// Finds the changes to one script.
struct Redirector<'a> {
    surroundings: Surroundings<'a>,
    /// What `self` is where the code stands, which is nothing in a static function.
    this: &'static str,
    splices: Vec<Splice>,
    /// The starts of the calls that are put around objects, each after those that lie within it.
    wrappers: Vec<Splice>,
}

impl Redirector<'_> {
    fn insert(&mut self, byte: usize, text: String) {
        self.splices.push((byte..byte, text));
    }

    fn look_at(&mut self, tokens: &[Token], place: usize) {
        let (before, token, after) = (&tokens[..place], &tokens[place], &tokens[place + 1..]);
        let previous = before.last().map_or("", |previous| previous.text);
        if let [Token { text: ".", .. }, member, ..] = after
            && let Some(name) = stand_in_name(token.text, member.text)
                .filter(|_| previous != "." && start_of_node_path(&tokens[..=place]).is_none())
        {
            self.splices.extend([replaced(token, STAND_IN), replaced(member, name)]);
        } else if FOCUS_NOTIFICATIONS.contains(&token.text) && previous != "." {
            self.splices.push(replaced(token, "-1"));
        } else if is_control_read(tokens, place) {
            let control = bracketed(after).and_then(|(arguments, _)| arguments.first().copied());
            if let Some(span) =
                control.filter(|tokens| tokens.first().is_some_and(|first| first.text != "[")).map(span_of)
            {
                self.insert(span.start, format!("{STAND_IN}.heard({}, ", self.this));
                self.insert(span.end, ")".into());
            }
        } else if let [open @ Token { text: "(", .. }, Token { text: ")", .. }, ..] = after
            && METHODS.contains(&token.text)
            && !matches!(previous, "func" | "signal")
        {
            self.redirect_method(before, token, open);
        } else if self.surroundings.is_luck_uneven && !matches!(previous, "func" | "signal") {
            self.redirect_random(before, token, after);
        }
    }

    fn redirect_random(&mut self, before: &[Token], name: &Token, after: &[Token]) {
        let [open @ Token { text: "(", .. }, next, ..] = after else { return };
        let function = format!("{LUCK}.own_{}", name.text);
        match before.split_last().filter(|(dot, _)| dot.text == ".") {
            None if RANDOM_FUNCTIONS.contains(&name.text) => self.splices.push(replaced(name, &function)),
            Some((dot, object)) if RANDOM_METHODS.contains(&name.text) && next.text == ")" => {
                // The game's own function may be awaited, or give a type that a variable takes.
                let is_safe = !self.surroundings.own_methods.contains(&name.text)
                    || object.iter().all(|token| !matches!(token.text, "await" | ":="));
                if is_safe {
                    self.hand_over(object, &function, [dot, name, open]);
                }
            }
            _ => {}
        }
    }

    /// Turns the `.method(` that follows some tokens into a call of a function, with the object that they end in.
    fn hand_over(&mut self, object: &[Token], function: &str, call: [&Token; 3]) {
        if let Some(start) = start_of_chain(object).map(|place| object[place].start) {
            self.wrappers.push((start..start, format!("{function}(")));
            self.splices.extend(call.map(|token| replaced(token, "")));
        }
    }

    fn redirect_method(&mut self, before: &[Token], method: &Token, open: &Token) {
        let may_be_own = self.surroundings.own_methods.contains(&method.text);
        let Some((dot, object)) = before.split_last().filter(|(dot, _)| dot.text == ".") else {
            match method.text {
                // Godot's global function is called even where the script has one of this name.
                "randomize" => self.splices.push(replaced(method, &format!("{STAND_IN}.reseed"))),
                name if self.surroundings.own_methods_here.contains(&name) => {}
                name => self
                    .splices
                    .extend([replaced(method, &format!("{STAND_IN}.{name}")), replaced(open, "(self")]),
            }
            return;
        };
        // The game's own function may give another type than Godot's, which the stand-in must promise.
        let is_viewport =
            object.iter().rev().take(3).any(|token| matches!(token.text, "get_viewport" | "get_window"));
        let is_safe = !may_be_own || is_viewport || !method.text.ends_with("position");
        if is_safe {
            let name = if method.text == "randomize" { "reseed_generator" } else { method.text };
            self.hand_over(object, &format!("{STAND_IN}.{name}"), [dot, method, open]);
        }
    }
}

/// The changes that a script is played with.
pub(super) fn redirects(script: &str, surroundings: Surroundings) -> Vec<Splice> {
    let mut redirector = Redirector { surroundings, this: "self", splices: Vec::new(), wrappers: Vec::new() };
    // The indent of the static function or variable that the code lies in.
    let mut static_indent = None;
    // Whether the last statement began an inner class that is a generator.
    let mut is_in_new_generator = false;
    for statement in statements(script, 0..script.len()) {
        let tokens = &statement.tokens;
        static_indent.take_if(|indent| statement.indent <= *indent && starts_line(script, &tokens[0]));
        if tokens.windows(2).any(|pair| pair[0].text == "static" && matches!(pair[1].text, "func" | "var")) {
            static_indent = Some(statement.indent);
        }
        redirector.this = if static_indent.is_some() { "null" } else { "self" };
        for place in 0..tokens.len() {
            redirector.look_at(tokens, place);
        }
        if std::mem::take(&mut is_in_new_generator) {
            redirector.insert(tokens[0].start, format!("{}; ", seeding_member()));
        } else if tokens.windows(2).any(extends_generator) {
            is_in_new_generator = tokens.last().is_some_and(|last| last.text == ":");
            if tokens[0].text != "class" && statement.indent == 0 {
                redirector.insert(script.len(), format!("\n{}\n", seeding_member()));
            }
        }
    }
    redirector.splices.into_iter().chain(redirector.wrappers.into_iter().rev()).collect()
}

/// A member that seeds the generator which it is a member of, before any `_init` can.
fn seeding_member() -> String {
    format!("var _feelbench_seeded = {STAND_IN}.reseed_generator(self)")
}

fn extends_generator(pair: &[Token]) -> bool {
    matches!(pair, [Token { text: "extends", .. }, Token { text: "RandomNumberGenerator", .. }])
}

/// Whether a token is the first on its line, and does not follow a `;`.
fn starts_line(script: &str, token: &Token) -> bool {
    !script[..token.start].trim_end_matches([' ', '\t']).ends_with(';')
}

#[cfg(test)]
mod tests;
