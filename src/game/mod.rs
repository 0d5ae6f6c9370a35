//! Our end of the user's own game, whatever its engine: linked to us as it plays, or launched to be replayed.

mod channel;
mod command_line;
pub(crate) mod driver;
pub(crate) mod frame;
mod greeting;
pub(crate) mod launch;
pub(crate) mod live;
mod read_ahead;
mod web_socket;

pub(crate) use command_line::CommandLine;
pub(crate) use greeting::Admission;

/// The most CVars that a game may declare.
pub(crate) const MAX_CVARS: usize = 4096;
