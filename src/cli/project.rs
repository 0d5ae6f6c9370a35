//! The flags that say whose values of a project are meant.

use super::Result;
use crate::engines::{GameRef, Project};
use std::sync::Arc;

#[derive(clap::Args)]
pub(super) struct ProjectFlags {
    /// The scene of a project that gives the values [default: its main scene]
    #[arg(long, value_name = "RES_PATH")]
    scene: Option<String>,
    /// The node in that scene whose values have the plain names [default: the body that reads the input]
    #[arg(long, value_name = "NODE")]
    player: Option<String>,
}

impl ProjectFlags {
    /// Gives a game these flags as its options, and reads its project.
    pub fn read(&self, game: &mut GameRef) -> Result<Arc<dyn Project>> {
        game.options.set("scene", &self.scene);
        game.options.set("player", &self.player);
        let project = game.read()?;
        project.check_options()?;
        Ok(project)
    }
}
