//! The flags that name engines' programs, one for each engine that has one.

use crate::engines::{ENGINES, Program, Programs};
use clap::{Arg, ArgMatches, Command};
use std::path::PathBuf;

/// The programs that were named on the command line.
pub(super) struct ProgramFlags(Vec<(&'static Program, PathBuf)>);

fn programs() -> impl Iterator<Item = &'static Program> {
    ENGINES.iter().filter_map(|engine| engine.program.as_ref())
}

impl ProgramFlags {
    /// Where programs are: as named here, or as the editor remembers.
    pub fn programs(&self) -> Programs {
        let mut programs = Programs::remembered_in(crate::folders::own_data().as_deref());
        for (program, path) in &self.0 {
            programs.name(program, path.clone());
        }
        programs
    }

    /// Keeps each program that was named, for the editor to use from now on.
    pub fn remember(&self) -> Result<(), String> {
        let programs = self.programs();
        for (program, _) in &self.0 {
            let homeless = || format!("there is no folder to keep the choice of {} in", program.name);
            let folder = crate::folders::own_data().ok_or_else(homeless)?;
            std::fs::create_dir_all(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
            programs.remember(program, &programs.find(program).map_err(|missing| missing.to_string())?)?;
        }
        Ok(())
    }
}

impl clap::FromArgMatches for ProgramFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let named = |program: &'static Program| Some((program, matches.get_one(program.name).cloned()?));
        Ok(Self(programs().filter_map(named).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

impl clap::Args for ProgramFlags {
    fn augment_args(command: Command) -> Command {
        command.args(programs().map(|program| {
            let help = format!(
                "The program that plays a {} project [default: ${}, or one on the path or in a usual place]",
                program.name,
                program.variable(),
            );
            let flag = Arg::new(program.name).long(program.flag()).value_name("PROGRAM");
            flag.value_parser(clap::value_parser!(PathBuf)).help(help)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
