//! An actor as a scene file describes it, whichever mechanic it is of.

use super::ActorSpec;
use crate::record::{Catalog, Metric};
use crate::scene::{Fault, Field, SceneActor};

impl ActorSpec {
    /// Where it starts, if a point says so.
    pub fn start_cm(&self) -> Option<[f64; 3]> {
        match self.clone().blueprint_mut().fields().into_iter().find(|field| field.path == "at")?.slot {
            crate::scene::Slot::Numbers(numbers) => (&*numbers).try_into().ok(),
            _ => None,
        }
    }
}

impl SceneActor for ActorSpec {
    fn name(&self) -> &'static str {
        ActorSpec::name(self)
    }

    fn fields(&mut self) -> Vec<Field<'_>> {
        self.blueprint_mut().fields()
    }

    fn fault(&self) -> Option<Fault> {
        self.blueprint().fault()
    }

    fn catalog(&self) -> &Catalog {
        &self.blueprint().mechanic().catalog
    }

    fn metrics(&self) -> Vec<&Metric> {
        self.blueprint().mechanic().all_metrics().collect()
    }
}

/// Reads and writes `Carrier(at: ..)`. Derived code for a variant that wraps a struct would need
/// `Carrier((at: ..))`, and ron's extension for that also changes how every `Some(..)` reads.
macro_rules! serde_as_struct_variants {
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
                        write!(f, "an actor: one of {}", ActorSpec::NAMES.join(", "))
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

                deserializer.deserialize_enum("Actor", Self::NAMES, Visit(None))
            }
        }

        /// Only the fields: whoever writes the scene puts the name before them.
        impl serde::Serialize for ActorSpec {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match self { $(Self::$actor(spec) => spec.serialize(serializer),)* }
            }
        }
    };
}
pub(super) use serde_as_struct_variants;
