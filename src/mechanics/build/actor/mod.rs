//! The builder in a scene: the building rules joined to the world.

mod builder;
mod camp;
mod catalog;

use super::Stock;
use crate::actor::{Actor, Blueprint, Mechanic, Stage};
use crate::scene::{Fault, Field};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const MAX_NAMES: usize = 64;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BuilderSpec {
    pub at: [f64; 3],
    #[serde(default)]
    pub yaw: f64,
    #[serde(default = "has_authority")]
    pub authority: bool,
    /// The one in hand at the start. It need not be known.
    #[serde(default)]
    pub recipe: String,
    #[serde(default)]
    pub recipes: BTreeMap<String, Recipe>,
    /// Recipes that the recipe key offers too, though they are not known.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unknown: Vec<String>,
    #[serde(default)]
    pub inventory: Stock,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recipe {
    pub size: [f64; 3],
    #[serde(default)]
    pub ingredients: Stock,
}

fn has_authority() -> bool {
    true
}

impl Default for BuilderSpec {
    fn default() -> Self {
        let wood = |count| Stock::from([("wood".to_owned(), count)]);
        let recipes =
            BTreeMap::from([("chest".to_owned(), Recipe { size: [100.0; 3], ingredients: wood(4) })]);
        Self {
            at: [0.0; 3],
            yaw: 0.0,
            authority: true,
            recipe: "chest".into(),
            recipes,
            unknown: Vec::new(),
            inventory: wood(20),
        }
    }
}

fn counts<'a>(
    path: String,
    prefix: &'a str,
    stock: &'a mut Stock,
    help: &'static str,
) -> impl Iterator<Item = Field<'a>> {
    stock.iter_mut().map(move |(name, count)| {
        Field::count(&format!("{path}.{name}"), &format!("{prefix} {name}"), count).help(help)
    })
}

impl Blueprint for BuilderSpec {
    fn mechanic(&self) -> &'static Mechanic {
        &catalog::MECHANIC
    }

    fn fields(&mut self) -> Vec<Field<'_>> {
        let mut fields = crate::mechanics::walk::start_fields(&mut self.at, &mut self.yaw);
        fields.push(
            Field::flag("authority", "Authority", &mut self.authority)
                .help("Whether it may change the world"),
        );
        fields.extend(counts("inventory".into(), "Holds", &mut self.inventory, "How many it starts with"));
        for (name, recipe) in &mut self.recipes {
            let size =
                Field::size(&format!("recipes.{name}.size"), &format!("Size of {name}"), &mut recipe.size);
            fields.push(
                size.within(1.0..=1e4)
                    .help("The piece's depth, width and height; `recipe` names the one in hand"),
            );
            fields.extend(counts(
                format!("recipes.{name}.ingredients"),
                name,
                &mut recipe.ingredients,
                "How many one piece takes",
            ));
        }
        fields
    }

    fn fault(&self) -> Option<Fault> {
        let ingredients = self.recipes.values().map(|recipe| recipe.ingredients.len()).max().unwrap_or(0);
        let lists = [("recipes", self.recipes.len().max(ingredients)), ("inventory", self.inventory.len())];
        let (path, _) = lists.into_iter().find(|(_, count)| *count > MAX_NAMES)?;
        Some(Fault::new(path, format!("there are more names in `{path}` than the limit of {MAX_NAMES}")))
    }

    fn spawn(&self, stage: Stage) -> Box<dyn Actor> {
        Box::new(builder::Builder::spawn(self, stage))
    }
}
