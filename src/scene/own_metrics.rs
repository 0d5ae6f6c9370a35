//! The `metrics: { "name": "expression" }` map of a scene.

use crate::record::OwnMetric;
use serde::de::{Deserializer, MapAccess, Visitor};

/// Keeps the order, and a name that is given twice, which the scene's check then points at.
pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<OwnMetric>, D::Error> {
    struct Map;

    impl<'de> Visitor<'de> for Map {
        type Value = Vec<OwnMetric>;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str(r#"a map, as in {"apex_cm": "max(z_cm)"}"#)
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            let entries = std::iter::from_fn(|| map.next_entry().transpose());
            entries.map(|entry| entry.map(|(name, expression)| OwnMetric { name, expression })).collect()
        }
    }

    deserializer.deserialize_map(Map)
}
