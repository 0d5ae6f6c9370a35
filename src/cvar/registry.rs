//! Which CVar a name means.
//!
//! A full name means the user's own CVar if they have declared it, and else the built-in one. A short
//! name means the CVar that is in use, else the user's own, else the built-in one. Two equal candidates
//! are an error.

use super::{Declaration, Value};
use std::collections::{BTreeSet, HashMap};

/// A CVar's place in its registry. Built-in CVars have the same id in every registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CVarId(pub(super) usize);

/// What a name stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Unknown,
    One(CVarId),
    /// The equal candidates for a short name.
    Several(Vec<CVarId>),
}

impl Meaning {
    /// The CVar, if there is exactly one.
    pub fn id(&self) -> Option<CVarId> {
        match self {
            Self::One(id) => Some(*id),
            Self::Unknown | Self::Several(_) => None,
        }
    }
}

/// Every declared CVar, found by any of its names.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Registry {
    declarations: Vec<Declaration>,
    /// Lower-case names and engine names.
    by_name: HashMap<String, CVarId>,
    by_short_name: HashMap<String, Vec<CVarId>>,
    /// The built-in CVars as Feelbench declares them, for mechanics and scenes to use.
    stock: Option<std::sync::Arc<Registry>>,
    built_in_count: usize,
    /// The built-in CVars whose names the user has taken for their own.
    shadowed: BTreeSet<CVarId>,
    /// The built-in CVars that count as the user's too, since their game declares them.
    shared: BTreeSet<CVarId>,
    /// The lower-case engine names that a CVar was given, and has had to give up.
    withdrawn: BTreeSet<String>,
}

impl Registry {
    /// A registry of the built-in CVars alone.
    pub fn of_built_ins(declarations: impl IntoIterator<Item = Declaration>) -> Self {
        let mut stock = Self::default();
        for declaration in declarations {
            let added = stock.add(declaration);
            debug_assert_eq!(added, Ok(()));
        }
        stock.built_in_count = stock.declarations.len();
        Self { stock: Some(stock.clone().into()), ..stock }
    }

    /// The built-in CVars alone, as Feelbench declares them.
    pub fn stock(&self) -> &Self {
        self.stock.as_deref().unwrap_or(self)
    }

    /// Adds one of the user's CVars. It may take a name from a built-in CVar, but not from another of the
    /// user's.
    pub fn add(&mut self, declaration: Declaration) -> Result<(), String> {
        let id = self.end();
        let names = || std::iter::once(&declaration.name).chain(&declaration.engine_name);
        if let Some(name) = names().find(|name| self.find_own(name).is_some()) {
            return Err(format!("`{name}` is already declared"));
        }
        for name in names() {
            self.give_name(name, id);
        }
        let short_name = declaration.short_name().to_lowercase();
        self.by_short_name.entry(short_name).or_default().push(id);
        self.declarations.push(declaration);
        Ok(())
    }

    /// Makes `name` mean `id`, and no longer the built-in CVar that it may have meant.
    fn give_name(&mut self, name: &str, id: CVarId) {
        let name = name.to_lowercase();
        let Some(loser) = self.by_name.insert(name.clone(), id).filter(|old| *old != id) else { return };
        let cvar = &mut self.declarations[loser.0];
        cvar.engine_name.take_if(|engine_name| engine_name.to_lowercase() == name);
        if cvar.name.to_lowercase() == name {
            self.shadowed.insert(loser);
            self.by_name.retain(|_, owner| *owner != loser);
            for ids in self.by_short_name.values_mut() {
                ids.retain(|other| *other != loser);
            }
        }
    }

    /// Replaces a CVar's declaration with one of the same name.
    pub fn replace(&mut self, id: CVarId, declaration: Declaration) {
        self.declarations[id.0] = declaration;
    }

    /// Gives a CVar the default that it has in the user's game.
    pub fn set_default(&mut self, id: CVarId, default: Value) -> Result<(), String> {
        self.declarations[id.0].default = self.get(id).validate(default)?;
        Ok(())
    }

    /// Reads a typed value. A fraction for a whole CVar is refused with the ways out.
    pub fn parse(&self, id: CVarId, typed: &str) -> Result<Value, String> {
        let cvar = self.get(id);
        cvar.parse(typed).map_err(|cause| match (&cvar.default, typed.trim().parse::<f64>()) {
            (Value::Int(default), Ok(number))
                if number.fract().abs() > 0.0 && cvar.parse(&number.round().to_string()).is_ok() =>
            {
                let cure = format!(
                    ", or declare it as a float in the game or its schema, with the default {default}.0"
                );
                format!(
                    "{cause}; use {}{}",
                    number.round() + 0.0,
                    if self.is_built_in(id) { "" } else { &cure }
                )
            }
            _ => cause,
        })
    }

    /// The id that the next CVar will have.
    pub fn end(&self) -> CVarId {
        CVarId(self.declarations.len())
    }

    pub fn get(&self, id: CVarId) -> &Declaration {
        &self.declarations[id.0]
    }

    pub fn is_built_in(&self, id: CVarId) -> bool {
        id.0 < self.built_in_count
    }

    /// Notes that the user's game has this built-in CVar too.
    pub fn share(&mut self, id: CVarId) {
        self.shared.insert(id);
    }

    /// Whether [`Self::share`] has noted this CVar.
    pub fn is_shared(&self, id: CVarId) -> bool {
        self.shared.contains(&id)
    }

    /// The built-in CVars that no name leads to. Their mechanics use their defaults.
    pub fn shadowed(&self) -> &BTreeSet<CVarId> {
        &self.shadowed
    }

    /// A warning for each built-in CVar that one of the user's has shadowed.
    pub fn shadow_warnings(&self) -> impl Iterator<Item = String> {
        // One that a game has placed in its own source was never meant for those scenes.
        let is_in_a_game = |id: &CVarId| {
            self.find_own(&self.stock().get(*id).name)
                .is_some_and(|own| self.get(own).source_place().is_some())
        };
        self.shadowed.iter().filter(move |id| !is_in_a_game(id)).map(|id| {
            let Declaration { name, default, unit, .. } = self.stock().get(*id);
            let default = format!("{default} {unit}");
            format!(
                "{name} is your own CVar here, so Feelbench's scenes use the built-in one's default, {}",
                default.trim_end()
            )
        })
    }

    /// Every CVar that a name leads to.
    pub fn iter(&self) -> impl Iterator<Item = (CVarId, &Declaration)> {
        (0..).map(CVarId).zip(&self.declarations).filter(|(id, _)| !self.shadowed.contains(id))
    }

    /// The default of every id, in order.
    pub(super) fn defaults(&self) -> impl Iterator<Item = &Value> {
        let declaration = |id| if self.shadowed.contains(&id) { self.stock().get(id) } else { self.get(id) };
        (0..self.declarations.len()).map(move |index| &declaration(CVarId(index)).default)
    }

    /// Gives a CVar the name that it has in the user's engine. It still answers to its old one.
    ///
    /// As in [`Self::add`], the user may take a name from Feelbench, but may not give one name twice.
    pub fn rename(&mut self, id: CVarId, engine_name: &str) -> Result<(), String> {
        Declaration::check_name(engine_name)?;
        if let Some(owner) = self.find_exact(engine_name)
            && owner != id
            && self.stock().find_exact(engine_name) != Some(owner)
        {
            return Err(format!("`{engine_name}` is already another CVar's name"));
        }
        self.give_name(engine_name, id);
        self.declarations[id.0].engine_name = Some(engine_name.to_owned());
        Ok(())
    }

    /// Takes an engine name away from the CVar that has it, so that another can be given it.
    pub fn withdraw(&mut self, engine_name: &str) {
        let engine_name = engine_name.to_lowercase();
        if let Some(owner) = self.by_name.remove(&engine_name) {
            self.declarations[owner.0].engine_name.take_if(|given| given.to_lowercase() == engine_name);
            self.withdrawn.insert(engine_name);
        }
    }

    /// Whether [`Self::withdraw`] has taken this engine name from a CVar.
    pub fn was_withdrawn(&self, engine_name: &str) -> bool {
        self.withdrawn.contains(&engine_name.to_lowercase())
    }

    /// Finds a CVar by its name or engine name. Another engine's `Damage` is not our `Carry.Damage`.
    pub fn find_exact(&self, name: &str) -> Option<CVarId> {
        self.by_name.get(&name.to_lowercase()).copied()
    }

    /// As [`Self::find_exact`], among the user's own CVars.
    pub fn find_own(&self, name: &str) -> Option<CVarId> {
        self.find_exact(name).filter(|id| !self.is_built_in(*id))
    }

    /// The CVars whose names end in this part, the built-in ones first.
    pub fn with_short_name(&self, short_name: &str) -> &[CVarId] {
        self.by_short_name.get(&short_name.trim().to_lowercase()).map_or(&[], Vec::as_slice)
    }

    /// What a name stands for, given the CVars that the scene or the game in use reads.
    pub fn meaning(&self, name: &str, in_use: &[CVarId]) -> Meaning {
        if let Some(id) = self.find_exact(name.trim()) {
            return Meaning::One(id);
        }
        let mut candidates = self.with_short_name(name).to_vec();
        if candidates.iter().any(|id| in_use.contains(id)) {
            candidates.retain(|id| in_use.contains(id));
        } else if candidates.iter().any(|id| !self.is_built_in(*id)) {
            candidates.retain(|id| !self.is_built_in(*id));
        }
        match candidates[..] {
            [] => Meaning::Unknown,
            [only] => Meaning::One(only),
            _ => Meaning::Several(candidates),
        }
    }

    /// Finds a CVar by its name, engine name or last part, in any letter case.
    pub fn find(&self, name: &str) -> Option<CVarId> {
        self.find_among(name, &[])
    }

    /// As [`Self::find`], where a short name first means one of the CVars `in_use`.
    pub fn find_among(&self, name: &str, in_use: &[CVarId]) -> Option<CVarId> {
        self.meaning(name, in_use).id()
    }

    /// As [`Self::find`], with a message that offers the nearest name.
    pub fn resolve(&self, name: &str) -> Result<CVarId, String> {
        self.resolve_among(name, &[])
    }

    /// As [`Self::find_among`], with a message that lists equal candidates or offers the nearest name.
    pub fn resolve_among(&self, name: &str, in_use: &[CVarId]) -> Result<CVarId, String> {
        match self.meaning(name, in_use) {
            Meaning::One(id) => Ok(id),
            Meaning::Unknown => Err(self.unknown(name)),
            Meaning::Several(candidates) => Err(self.ambiguous(name, &candidates)),
        }
    }

    /// The message for a name that no CVar has. It offers the nearest one.
    pub fn unknown(&self, name: &str) -> String {
        let names = self.iter().flat_map(|(_, cvar)| std::iter::once(&cvar.name).chain(&cvar.engine_name));
        crate::text::unknown("CVar", name, names.map(String::as_str))
    }

    /// The message for a short name that has several candidates.
    pub fn ambiguous(&self, name: &str, candidates: &[CVarId]) -> String {
        let names: Vec<_> = candidates.iter().take(8).map(|id| &*self.get(*id).name).collect();
        format!("`{name}` could be {}; write the full name", names.join(" or "))
    }
}
