//! One value on its way to an engine.

use crate::cvar::{Declaration, Value};

/// A value, under the name that the format uses for its CVar.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exported<'a> {
    pub name: &'a str,
    pub value: &'a Value,
    pub cvar: &'a Declaration,
}

/// A CVar's help as a comment line that cannot join the next; nothing if it has none.
pub(super) fn help_line(lead: &str, cvar: &Declaration) -> String {
    let safe = |c: char| match c {
        '\\' => '/',
        '{' => '(',
        '}' => ')',
        _ if c.is_control() || c.is_whitespace() => ' ',
        _ => c,
    };
    let help: String = cvar.help.chars().map(safe).collect();
    if help.trim().is_empty() { String::new() } else { format!("{lead} {}\n", help.trim()) }
}
