use super::{CVarId, Curve, Registry, Tuning, Value};
use std::sync::Arc;

/// Where a value came from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Origin {
    Default,
    /// A preset or one that it extends, by its file.
    Preset(Arc<str>),
    Scene,
    CommandLine,
    /// Changed in the editor and not yet saved.
    Edited,
}

impl Origin {
    /// Where two layers set one CVar, the higher rank wins.
    fn rank(&self) -> u8 {
        match self {
            Self::Default => 0,
            Self::Scene => 1,
            Self::Preset(_) => 2,
            Self::CommandLine | Self::Edited => 3,
        }
    }
}

impl std::fmt::Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Default => "default",
            Self::Preset(file) => file,
            Self::Scene => "scene",
            Self::CommandLine => "--set",
            Self::Edited => "unsaved edit",
        })
    }
}

/// A valid value for every CVar.
#[derive(Clone, Debug)]
pub struct Values {
    registry: Arc<Registry>,
    entries: Vec<(Value, Origin)>,
}

impl PartialEq for Values {
    fn eq(&self, other: &Self) -> bool {
        self.entries == other.entries && self.has_same_registry(other)
    }
}

impl Values {
    pub(crate) fn has_same_registry(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.registry, &other.registry) || self.registry == other.registry
    }

    pub(crate) fn defaults(registry: Arc<Registry>) -> Self {
        let entries = registry.defaults().map(|value| (value.clone(), Origin::Default)).collect();
        Self { registry, entries }
    }

    /// One mechanic's CVars as plain fields. Take it once after loading, not in every tick.
    pub fn tuning<T: Tuning>(&self) -> T {
        T::read(self)
    }

    /// A numeric CVar by any of its names, a schema's CVars included.
    pub fn number(&self, name: &str) -> Option<f64> {
        self.named(name)?.number()
    }

    /// A true-or-false CVar by any of its names, a schema's CVars included.
    pub fn boolean(&self, name: &str) -> Option<bool> {
        if let Value::Bool(flag) = self.named(name)? { Some(*flag) } else { None }
    }

    /// A text CVar, or the name of a choice, by any of its names, a schema's CVars included.
    pub fn text(&self, name: &str) -> Option<&str> {
        if let Value::Text(text) = self.named(name)? { Some(text) } else { None }
    }

    /// A curve by any of its names, a schema's CVars included.
    pub fn curve(&self, name: &str) -> Option<&Curve> {
        self.named(name)?.curve()
    }

    pub(crate) fn named(&self, name: &str) -> Option<&Value> {
        self.registry.find(name).map(|id| self.get(id))
    }

    /// The value under a full name.
    pub(crate) fn exactly(&self, name: &str) -> Option<&Value> {
        self.registry.find_exact(name).map(|id| self.get(id))
    }

    /// The value that mechanics use under a built-in name, whatever the user has declared.
    pub(crate) fn built_in(&self, name: &str) -> Option<&Value> {
        self.registry.stock().find_exact(name).map(|id| self.get(id))
    }

    pub(crate) fn get(&self, id: CVarId) -> &Value {
        &self.entries[id.0].0
    }

    /// Lays valid values over these. A scene's give way to a preset's, and those to the user's edits;
    /// of two layers of one kind, the later wins.
    pub(crate) fn layer(&mut self, origin: &Origin, values: impl IntoIterator<Item = (CVarId, Value)>) {
        for (id, value) in values {
            if origin.rank() >= self.origin(id).rank() {
                self.set(id, value, origin.clone());
            }
        }
    }

    /// Takes every layer's value off a CVar.
    pub(crate) fn unset(&mut self, id: CVarId) {
        self.set(id, self.registry.get(id).default.clone(), Origin::Default);
    }

    /// Sets one CVar, whatever set it before. `value` has passed its declaration's `validate`.
    pub(crate) fn set(&mut self, id: CVarId, value: Value, origin: Origin) {
        self.entries[id.0] = (value, origin);
    }

    /// Whether the two agree on every CVar, wherever the values came from.
    pub(crate) fn has_same_values(&self, other: &Self) -> bool {
        self.has_same_registry(other) && self.entries.iter().zip(&other.entries).all(|(a, b)| a.0 == b.0)
    }

    pub(crate) fn registry(&self) -> &Arc<Registry> {
        &self.registry
    }

    /// Whether anything gives it a value, even one that equals its default.
    pub(crate) fn is_set(&self, id: CVarId) -> bool {
        *self.origin(id) != Origin::Default
    }

    pub(crate) fn origin(&self, id: CVarId) -> &Origin {
        &self.entries[id.0].1
    }
}
