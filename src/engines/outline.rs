//! What the editor shows of a project, as plain data.

use std::ops::Range;

/// What can be chosen and picked in a project.
#[derive(Debug, Default)]
pub(crate) struct Outline {
    /// The options of its actor that have a list to choose from.
    pub choices: Vec<Choice>,
    /// Present where a property of any node can be recorded.
    pub signals: Option<Signals>,
    /// Its scripts, the player's first.
    pub scripts: Vec<Script>,
    /// Each value that cannot be tuned, with its place and the reason.
    pub untunable: Vec<String>,
}

/// An option of a game's actor that holds a name, or is left out.
#[derive(Debug)]
pub(crate) struct Choice {
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    /// What is in use now, or a prompt.
    pub shown: String,
    /// What leaving it out is called.
    pub when_left_out: &'static str,
    pub names: Vec<String>,
    /// The other options that lose their meaning when it changes.
    pub clears: &'static [&'static str],
}

/// The nodes whose properties can be recorded.
#[derive(Debug)]
pub(crate) struct Signals {
    /// The option that maps each signal's name to `NODE:PROPERTY`.
    pub key: &'static str,
    pub nodes: Vec<Node>,
    /// The path of the node to offer first.
    pub first_node: String,
}

/// A node of the scene that is played.
#[derive(Debug)]
pub(crate) struct Node {
    pub path: String,
    /// The properties to offer. Any other may be typed.
    pub properties: Vec<String>,
}

/// A script, in which any number can become a CVar.
#[derive(Debug)]
pub(crate) struct Script {
    /// As the engine spells it.
    pub path: String,
    pub file: std::path::PathBuf,
    pub text: String,
    /// The bytes of each value in it, in order, with its CVar's usual name.
    pub numbers: Vec<(Range<usize>, String)>,
}
