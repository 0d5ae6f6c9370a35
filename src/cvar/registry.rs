use super::Declaration;
use std::collections::HashMap;

/// A CVar's place in its registry. Built-in CVars have the same id in every registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CVarId(pub(super) usize);

/// Every declared CVar, found by any of its names.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Registry {
    declarations: Vec<Declaration>,
    /// Lower-case names and engine names.
    by_name: HashMap<String, CVarId>,
    by_short_name: HashMap<String, Vec<CVarId>>,
    built_in_count: usize,
}

impl Registry {
    /// Where two built-in CVars share a short name, the one listed first keeps it.
    pub fn of_built_ins(declarations: impl IntoIterator<Item = Declaration>) -> Self {
        let mut registry = Self::default();
        for declaration in declarations {
            let added = registry.add(declaration);
            debug_assert_eq!(added, Ok(()));
        }
        registry.built_in_count = registry.declarations.len();
        registry
    }

    pub fn add(&mut self, declaration: Declaration) -> Result<(), String> {
        let id = CVarId(self.declarations.len());
        let names = || std::iter::once(&declaration.name).chain(&declaration.engine_name);
        if let Some(name) = names().find(|name| self.by_name.contains_key(&name.to_lowercase())) {
            return Err(format!("`{name}` is already declared"));
        }
        self.by_name.extend(names().map(|name| (name.to_lowercase(), id)));
        let short_name = declaration.short_name().to_lowercase();
        self.by_short_name.entry(short_name).or_default().push(id);
        self.declarations.push(declaration);
        Ok(())
    }

    /// `declaration` has the name of the one that it replaces.
    pub fn replace(&mut self, id: CVarId, declaration: Declaration) {
        self.declarations[id.0] = declaration;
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

    pub fn iter(&self) -> impl Iterator<Item = (CVarId, &Declaration)> {
        (0..).map(CVarId).zip(&self.declarations)
    }

    /// Gives a CVar the name that it has in the user's engine. It still answers to its old one.
    pub fn rename(&mut self, name: &str, engine_name: &str) -> Result<(), String> {
        let id = self.resolve(name)?;
        Declaration::check_name(engine_name)?;
        if *self.by_name.entry(engine_name.to_lowercase()).or_insert(id) != id {
            return Err(format!("`{engine_name}` is already another CVar's name"));
        }
        self.declarations[id.0].engine_name = Some(engine_name.to_owned());
        Ok(())
    }

    /// By name or engine name. Another engine's `Damage` is not our `Carry.Damage`.
    pub fn find_exact(&self, name: &str) -> Option<CVarId> {
        self.by_name.get(&name.to_lowercase()).copied()
    }

    /// By name, engine name or unique last part, in any letter case.
    pub fn find(&self, name: &str) -> Option<CVarId> {
        let name = name.trim().to_lowercase();
        if let Some(id) = self.by_name.get(&name) {
            return Some(*id);
        }
        match self.by_short_name.get(&name)?.as_slice() {
            [only] => Some(*only),
            [first, ..] if first.0 < self.built_in_count => Some(*first),
            _ => None,
        }
    }

    /// As [`Self::find`], with a message that offers the nearest name.
    pub fn resolve(&self, name: &str) -> Result<CVarId, String> {
        self.find(name).ok_or_else(|| {
            if let Some(ids) = self.by_short_name.get(&name.trim().to_lowercase()) {
                let names: Vec<_> = ids.iter().take(5).map(|id| &*self.get(*id).name).collect();
                return format!("`{name}` could be {}", names.join(" or "));
            }
            let names = self
                .declarations
                .iter()
                .flat_map(|declaration| std::iter::once(&declaration.name).chain(&declaration.engine_name));
            crate::text::unknown("CVar", name, names.map(String::as_str))
        })
    }
}
