//! The commands that the user has agreed to have launched.

use crate::game::CommandLine;
use crate::text::{FORMAT_VERSION, FileError, Inputs, Source};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const FILE: &str = "trusted.ron";

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Trusted {
    version: u32,
    commands: Vec<CommandLine>,
}

/// Consent that the editor and the command line share.
#[derive(Debug, PartialEq)]
pub(crate) struct Consent {
    /// Absent where the editor has no folder of its own.
    path: Option<PathBuf>,
    /// What was agreed to since this process started, whether or not it could be stored.
    given: Vec<CommandLine>,
}

impl Consent {
    /// As stored in the editor's own folder.
    pub fn in_folder(folder: Option<&Path>) -> Self {
        Self { path: folder.map(|folder| folder.join(FILE)), given: Vec::new() }
    }

    fn stored(&self) -> Result<Vec<CommandLine>, FileError> {
        let Some(path) = self.path.as_ref().filter(|path| path.exists()) else { return Ok(Vec::new()) };
        let source = Source::read(path)?;
        source.expect("Trusted")?;
        Ok(source.deserialize::<Trusted>()?.commands)
    }

    pub fn is_given_to(&self, command: &CommandLine) -> bool {
        self.given.contains(command) || self.stored().is_ok_and(|stored| stored.contains(command))
    }

    /// Agrees to a command. It is an error if that cannot be remembered for the next launch.
    pub fn give(&mut self, command: &CommandLine) -> Result<(), String> {
        self.given.push(command.clone());
        let Some(path) = &self.path else { return Ok(()) };
        let commands = [self.stored()?, vec![command.clone()]].concat();
        let style = ron::ser::PrettyConfig::new().struct_names(true).depth_limit(2);
        let text = ron::ser::to_string_pretty(&Trusted { version: FORMAT_VERSION, commands }, style);
        Ok(Inputs::default().save(path, text.map_err(|error| error.to_string())?.as_bytes())?)
    }
}
