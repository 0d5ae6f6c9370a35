//! A scene as text: one line for each body, input line and expectation, so that diffs are small.

use super::{Scene, Vocabulary};
use crate::text::{FORMAT_VERSION, quoted};
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::Serialize;

fn one_line(value: &impl Serialize) -> String {
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    let text = options.to_string_pretty(value, PrettyConfig::new().depth_limit(0));
    text.expect("plain data always serialises")
}

fn block(name: &str, [open, close]: [char; 2], lines: impl Iterator<Item = String>) -> String {
    let body: String = lines.map(|line| format!("        {line},\n")).collect();
    match body.is_empty() {
        true => body,
        false => format!("    {name}: {open}\n{body}    {close},\n"),
    }
}

fn list(name: &str, items: &[impl Serialize]) -> String {
    block(name, ['[', ']'], items.iter().map(one_line))
}

impl<A: Vocabulary> Scene<A> {
    pub fn to_ron(&self) -> String {
        let mut text = format!("Scene(\n    version: {FORMAT_VERSION},\n    name: {},\n", quoted(&self.name));
        if !self.description.is_empty() {
            text += &format!("    description: {},\n", quoted(&self.description));
        }
        text += &format!("    duration_sec: {:?},\n", self.duration_sec);
        if let Some(hz) = self.hz {
            text += &format!("    hz: {hz},\n");
        }
        text += &format!("    actor: {}{},\n", self.actor.name(), one_line(&self.actor));
        text += &list("bodies", &self.bodies);
        let values = self.values.iter().map(|(name, value)| format!("{}: {}", quoted(name), value.to_ron()));
        text += &block("values", ['{', '}'], values);
        text += &list("edits", &self.edits);
        text += &list("input", &self.input);
        text += &list("expect", &self.expect);
        text + ")\n"
    }
}
