use super::BuildTuning;
use std::collections::BTreeMap;

/// Counts by name: an inventory, or a recipe's ingredients.
pub type Stock = BTreeMap<String, u32>;

/// Why a piece may not be placed, in the order that it is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Refusal {
    /// This copy of the game may not change the world.
    NoAuthority,
    /// The recipe is not known.
    NoRecipe,
    /// There is no surface.
    NoGround,
    /// The surface is too steep.
    Slope,
    /// The scaled box overlaps a pawn or a body that blocks building.
    Blocked,
    /// No lit light is near.
    Dark,
    /// An ingredient is short.
    Ingredients,
}

/// What the game can say of one place. It is asked cheapest first, and no further than the first failure.
pub trait Site {
    /// The Z of the surface's normal, if there is a surface.
    fn up_dot(&mut self) -> Option<f64>;
    /// Whether the piece's box, scaled about its centre, overlaps something that blocks building.
    fn is_blocked(&mut self, extent_scale: f64) -> bool;
    /// Whether a lit light is within this distance.
    fn is_lit(&mut self, radius_cm: f64) -> bool;
}

impl BuildTuning {
    /// The three checks that a preview shows.
    pub fn check(&self, site: &mut impl Site) -> Result<(), Refusal> {
        match site.up_dot() {
            None => Err(Refusal::NoGround),
            Some(up_dot) if up_dot < self.min_up_dot => Err(Refusal::Slope),
            Some(_) if site.is_blocked(self.extent_scale) => Err(Refusal::Blocked),
            Some(_) if !site.is_lit(self.light_radius_cm) => Err(Refusal::Dark),
            Some(_) => Ok(()),
        }
    }
}

/// Decides a placement, and takes all of its ingredients or none.
pub fn place(
    tuning: &BuildTuning,
    has_authority: bool,
    ingredients: Option<&Stock>,
    site: &mut impl Site,
    inventory: &mut Stock,
) -> Result<(), Refusal> {
    if !has_authority {
        return Err(Refusal::NoAuthority);
    }
    let ingredients = ingredients.ok_or(Refusal::NoRecipe)?;
    tuning.check(site)?;
    if first_short(ingredients, inventory).is_some() {
        return Err(Refusal::Ingredients);
    }
    for (name, held) in inventory {
        *held -= ingredients.get(name).unwrap_or(&0);
    }
    Ok(())
}

/// An ingredient's name, how many are held and how many are needed.
pub(crate) fn first_short<'a>(ingredients: &'a Stock, inventory: &Stock) -> Option<(&'a str, u32, u32)> {
    let mut counts =
        ingredients.iter().map(|(name, needed)| (&**name, *inventory.get(name).unwrap_or(&0), *needed));
    counts.find(|(_, held, needed)| held < needed)
}
