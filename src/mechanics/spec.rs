//! An actor as a scene file describes it, whichever mechanic it is of.

use super::ActorSpec;
use crate::actor::{Control, Mechanic};
use crate::cvar::{CVarId, Registry};
use crate::record::{Catalog, Metric};
use crate::scene::{Fault, Field, GameInfo, GameSpec, SceneActor};
use std::sync::{Arc, LazyLock};

impl ActorSpec {
    /// Its mechanic, unless it is a game.
    pub fn mechanic(&self) -> Option<&'static Mechanic> {
        Some(self.blueprint()?.mechanic())
    }

    /// What its game has said of itself, if it is one that has been launched.
    pub fn game_info(&self) -> Option<&Arc<GameInfo>> {
        Some(&self.game()?.build.as_ref()?.info)
    }

    /// The name of the loadout that it has, or "Custom".
    pub fn loadout_name(&self) -> &'static str {
        self.loadouts().into_iter().find(|(_, actor)| actor == self).map_or("Custom", |(name, _)| name)
    }

    /// This actor with the loadout of this name, in any letter case.
    pub fn with_loadout(&self, wanted: &str) -> Result<Self, String> {
        let loadouts = self.loadouts();
        let found = loadouts.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        let names = loadouts.iter().map(|(name, _)| *name);
        Ok(found.ok_or_else(|| crate::text::unknown("loadout", wanted, names))?.1.clone())
    }

    /// The same for the loadout that a preset remembers, if it has one and this kind of actor has any.
    pub fn remembered_loadout(&self, name: &str) -> Result<Option<Self>, String> {
        let applies = !name.is_empty() && !self.loadouts().is_empty();
        applies
            .then(|| self.with_loadout(name).map_err(|cause| format!("in the preset: {cause}")))
            .transpose()
    }

    /// Where it starts, if a point says so.
    pub fn start_cm(&self) -> Option<[f64; 3]> {
        match self.clone().fields().into_iter().find(|field| field.path == "at")?.slot {
            crate::scene::Slot::Numbers(numbers) => (&*numbers).try_into().ok(),
            _ => None,
        }
    }
}

impl SceneActor for ActorSpec {
    const NAMES: &[&str] = Self::BUILT_IN_NAMES;

    fn of_game(game: GameSpec) -> Self {
        Self::Game(game)
    }

    fn to_ron(&self) -> String {
        ActorSpec::to_ron(self)
    }

    fn name(&self) -> &'static str {
        ActorSpec::name(self)
    }

    fn fields(&mut self) -> Vec<Field<'_>> {
        self.blueprint_mut().map(|blueprint| blueprint.fields()).unwrap_or_default()
    }

    fn fault(&self) -> Option<Fault> {
        match self.game() {
            Some(game) => game.check().err(),
            None => self.blueprint()?.fault(),
        }
    }

    fn game(&self) -> Option<&GameSpec> {
        if let Self::Game(game) = self { Some(game) } else { None }
    }

    fn game_mut(&mut self) -> Option<&mut GameSpec> {
        if let Self::Game(game) = self { Some(game) } else { None }
    }

    fn named_controls(&self) -> Vec<&'static str> {
        let name = |control: &Control| match control {
            Control::Jump => Some(crate::scene::JUMP),
            Control::Look => Some(crate::scene::LOOK),
            _ => None,
        };
        self.mechanic().iter().flat_map(|mechanic| mechanic.controls).filter_map(name).collect()
    }

    fn cvars(&self, registry: &Registry) -> Vec<CVarId> {
        let of_game = || self.game_info().map(|info| info.ids_in(registry)).unwrap_or_default();
        self.mechanic().map_or_else(of_game, |mechanic| mechanic.cvars(registry))
    }

    fn catalog(&self) -> &Catalog {
        static EMPTY: LazyLock<Catalog> = LazyLock::new(Catalog::default);
        self.mechanic().map_or(&EMPTY, |mechanic| &mechanic.catalog)
    }

    fn metrics(&self) -> Vec<&Metric> {
        if let Some(game) = self.game() {
            return game.metrics().iter().collect();
        }
        self.mechanic().into_iter().flat_map(Mechanic::all_metrics).collect()
    }
}

/// Reads `Carrier(at: ..)`. Derived code for a variant that wraps a struct would need
/// `Carrier((at: ..))`, and ron's extension for that also changes how every `Some(..)` reads.
macro_rules! deserialize_as_struct_variants {
    ($($actor:ident),*) => {
        impl<'de> serde::Deserialize<'de> for ActorSpec {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                use serde::de::{self, VariantAccess, value::MapAccessDeserializer};

                #[derive(serde::Deserialize)]
                #[serde(variant_identifier)]
                enum Name { $($actor,)* }

                struct Visit(Option<Name>);

                impl<'de> de::Visitor<'de> for Visit {
                    type Value = ActorSpec;

                    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                        write!(f, "an actor: one of {}", ActorSpec::BUILT_IN_NAMES.join(", "))
                    }

                    fn visit_enum<A: de::EnumAccess<'de>>(self, data: A) -> Result<ActorSpec, A::Error> {
                        let (name, fields) = data.variant()?;
                        fields.struct_variant(&[], Visit(Some(name)))
                    }

                    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<ActorSpec, A::Error> {
                        let fields = MapAccessDeserializer::new(map);
                        match self.0 {
                            $(Some(Name::$actor) => de::Deserialize::deserialize(fields).map(ActorSpec::$actor),)*
                            None => Err(de::Error::invalid_type(de::Unexpected::Map, &self)),
                        }
                    }
                }

                deserializer.deserialize_enum("Actor", Self::BUILT_IN_NAMES, Visit(None))
            }
        }
    };
}
pub(super) use deserialize_as_struct_variants;
