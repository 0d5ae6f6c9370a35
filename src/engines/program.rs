//! Finding the program that plays an engine's projects.

use crate::text::{FileError, Inputs, Source, quoted};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The version of the file that remembers a choice of program.
const VERSION: u32 = 1;

/// An engine's own program, which each user has somewhere else.
#[derive(Debug)]
pub(crate) struct Program {
    /// One word. In lower case it is the flag that names the program, and in upper case the environment variable.
    pub name: &'static str,
    /// The name with the version that is needed.
    pub title: &'static str,
    /// What it is called on the path, best first.
    pub names_on_path: &'static [&'static str],
    /// Lists the copies of it in the places that installers and downloads use, best first.
    pub installed: fn() -> Vec<PathBuf>,
    /// Where it is inside a macOS bundle, which is what a user picks there.
    pub in_bundle: &'static str,
}

impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Program {}

/// A program that could not be found, and why.
#[derive(Debug, thiserror::Error)]
#[error("{cause}. {}", program.how_to_name())]
pub(crate) struct MissingProgram {
    pub program: &'static Program,
    cause: String,
}

impl Program {
    /// The flag that names it, without its dashes.
    pub fn flag(&self) -> String {
        self.name.to_lowercase()
    }

    /// The environment variable that names it.
    pub fn variable(&self) -> String {
        self.name.to_uppercase()
    }

    /// The sentence that tells a user how to say where it is.
    pub fn how_to_name(&self) -> String {
        format!(
            "Name {}'s program with --{} or ${}, or put it on the path as `{}`",
            self.title,
            self.flag(),
            self.variable(),
            self.names_on_path[0]
        )
    }

    /// The program that is at a path, in the bundle there, or on the path under that name.
    fn at(&self, path: &Path) -> Option<PathBuf> {
        let file = if path.is_dir() { path.join(self.in_bundle) } else { path.into() };
        if file.is_file() { Some(file) } else { which::which(path).ok() }
    }

    /// The first copy that can be started, on the path or in a usual place.
    fn search(&self) -> Option<PathBuf> {
        let startable = |path: PathBuf| which::which(self.at(&path)?).ok();
        let on_path = self.names_on_path.iter().find_map(|name| which::which(name).ok());
        on_path.or_else(|| (self.installed)().into_iter().find_map(startable))
    }

    fn remembered_in(&self, own_folder: &Path) -> PathBuf {
        own_folder.join(self.flag() + ".ron")
    }
}

/// Where the user has said that programs are.
#[derive(Debug, Default)]
pub(crate) struct Programs {
    /// Those that were named since we started, by [`Program::name`].
    named: BTreeMap<&'static str, PathBuf>,
    /// Feelbench's own folder, which remembers earlier choices.
    own_folder: Option<PathBuf>,
}

impl Programs {
    pub fn remembered_in(own_folder: Option<&Path>) -> Self {
        Self { named: BTreeMap::new(), own_folder: own_folder.map(PathBuf::from) }
    }

    /// Uses this path for a program, until we end.
    pub fn name(&mut self, program: &Program, path: PathBuf) {
        self.named.insert(program.name, path);
    }

    /// Keeps a path for later starts too.
    pub fn remember(&self, program: &Program, path: &Path) -> Result<(), FileError> {
        let Some(folder) = &self.own_folder else { return Ok(()) };
        let text =
            format!("{}(version: {VERSION}, program: {})\n", program.name, quoted(&path.to_string_lossy()));
        Inputs::default().save(&program.remembered_in(folder), text.as_bytes())
    }

    fn remembered(&self, program: &Program) -> Option<PathBuf> {
        let source = Source::read(&program.remembered_in(self.own_folder.as_ref()?)).ok()?;
        ron::from_str(source.text_of(source.field("program")?)).ok()
    }

    /// The program that was named, or is in its variable, or is remembered, or can be found.
    pub fn find(&self, program: &'static Program) -> Result<PathBuf, MissingProgram> {
        let missing = |cause: String| MissingProgram { program, cause };
        let in_variable = std::env::var_os(program.variable()).filter(|path| !path.is_empty());
        let found = match self.named.get(program.name).cloned().or(in_variable.map(PathBuf::from)) {
            Some(path) => {
                program.at(&path).ok_or_else(|| format!("there is no {} at {}", program.name, path.display()))
            }
            None => {
                let remembered = self.remembered(program).and_then(|path| program.at(&path));
                remembered
                    .or_else(|| program.search())
                    .ok_or_else(|| format!("{} was not found", program.name))
            }
        };
        std::path::absolute(found.map_err(missing)?).map_err(|error| missing(error.to_string()))
    }
}
