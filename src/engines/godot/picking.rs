//! The CVar for a value that has been picked in the running game.

use super::property::as_name;
use super::{GodotProject, Rank, Tunable};
use crate::cvar::Declaration;

impl GodotProject {
    /// The CVar for a value, given the way to it in the game and the name that the files have for it.
    pub(super) fn picked_cvar(&self, address: &str, home: &str) -> Result<Declaration, String> {
        let shared =
            Some(self.property_even_if_shared(&as_name(home), "")?).filter(|own| own.shared_with.is_some());
        // Its script's name for it says that it is not this node's alone.
        if let Some(listed) = shared.and_then(|shared| self.listed_at(&shared.site)) {
            return Ok(listed.cvar.clone());
        }
        let exact = self.property(&as_name(home), "")?;
        if let Some(listed) = self.tunables.iter().find(|listed| is_same_value(listed, exact)) {
            return Ok(listed.cvar.clone());
        }
        // The game's own way to it is the shorter, but the played scene may have another node there.
        let short = self.property(&as_name(address), &exact.cvar.anchor).ok();
        Ok(short.filter(|short| short.site == exact.site).unwrap_or(exact).cvar.clone())
    }
}

/// Whether a listed value changes just what a picked one would.
fn is_same_value(listed: &Tunable, picked: &Tunable) -> bool {
    let is_one_of_many = !listed.others.is_empty() || !picked.others.is_empty();
    let is_players_own =
        listed.rank == Rank::Player && !listed.holder.file.is_empty() && listed.holder == picked.holder;
    listed.rank != Rank::BareNumber && !is_one_of_many && (listed.site == picked.site || is_players_own)
}
