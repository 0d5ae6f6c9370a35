//! Our end of the user's own game, whatever its engine: linked to us as it plays, or launched to be replayed.

mod command_line;
pub(crate) mod driver;
pub(crate) mod frame;
mod greeting;
pub(crate) mod launch;
pub(crate) mod live;

pub(crate) use command_line::CommandLine;

/// The most CVars that a game may declare.
pub(crate) const MAX_CVARS: usize = 4096;
