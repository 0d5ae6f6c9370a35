//! A command that starts a game.

use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// A command and the folder that it runs in: what the user consents to.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
// Stored consent has this name.
#[serde(rename = "GameCommandLine")]
pub(crate) struct CommandLine {
    /// The program, and then its arguments.
    pub words: Vec<String>,
    pub folder: PathBuf,
}

impl CommandLine {
    /// The file that is started. A bare name is looked for on the path, and a path starts in the folder.
    ///
    /// On Windows the ending may be left out, as in a shell, so that one scene serves every system.
    pub fn program(&self) -> PathBuf {
        let name = &self.words[0];
        let mut named = if name.contains(['/', '\\']) { self.folder.join(name) } else { name.into() };
        which::which(&named).unwrap_or_else(|_| {
            if named.extension().is_none() {
                named.set_extension(std::env::consts::EXE_EXTENSION);
            }
            named
        })
    }
}

/// Every word in full, and in quotes where it could be misread.
impl std::fmt::Display for CommandLine {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let is_plain_letter = |letter: char| letter.is_ascii_graphic() && !"\"'".contains(letter);
        let spell = |word: &String| {
            let escaped = format!("{word:?}");
            let quoted = format!("\"{word}\"");
            if !word.is_empty() && word.chars().all(is_plain_letter) {
                word.clone()
            } else if escaped == quoted.replace('\\', "\\\\") {
                // A Windows path with a space keeps its single backslashes.
                quoted
            } else {
                escaped
            }
        };
        f.write_str(&self.words.iter().map(spell).collect::<Vec<_>>().join(" "))
    }
}
