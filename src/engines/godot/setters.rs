//! Finding the lines of code that give a value another than its files do.

use super::tree::Sources;

/// How many lines are named.
const MAX_NAMED: usize = 2;

/// A name as it is compared: `coyote_timer` and `$CoyoteTimer` are alike.
fn plain(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Each assignment's script and byte, by the names that it assigns to.
#[derive(Debug, Default)]
pub(super) struct Setters(std::collections::HashMap<String, Vec<Setter>>);

#[derive(Debug)]
struct Setter {
    script: String,
    byte: usize,
    /// The name before the property's, as it is compared. It is empty where a script sets its own.
    owner: String,
}

impl Setters {
    pub fn of(sources: &Sources) -> Self {
        let mut setters = Self::default();
        for (path, script) in &sources.scripts {
            for assignment in &script.assignments {
                for (place, name) in assignment.names.iter().enumerate() {
                    let owner = place.checked_sub(1).map(|before| plain(&assignment.names[before]));
                    let setter = Setter {
                        script: path.clone(),
                        byte: assignment.byte,
                        owner: owner.unwrap_or_default(),
                    };
                    setters.0.entry(name.clone()).or_default().push(setter);
                }
            }
        }
        setters
    }

    /// How many statements set anything of this name.
    pub fn count(&self, name: &str) -> usize {
        self.0.get(name).map_or(0, Vec::len)
    }

    /// The lines that set a property of something which goes by one of these names, as in `hero.gd:8`.
    pub fn by_owner(&self, sources: &Sources, property: &str, owners: &[&str]) -> Vec<String> {
        let owners: Vec<_> = owners.iter().map(|name| plain(name)).filter(|name| !name.is_empty()).collect();
        self.lines(sources, property, |setter| owners.contains(&setter.owner))
    }

    /// The lines of a script, and of those that it extends, that set a property of its own.
    pub fn in_script(&self, sources: &Sources, property: &str, path: &str) -> Vec<String> {
        let is_own = |script: &str| sources.lineage(path).any(|(own, _)| own == script);
        self.lines(sources, property, |setter| setter.owner.is_empty() && is_own(&setter.script))
    }

    /// The lines that set a property of this name on any other object, outside addons.
    pub fn of_any_owner(&self, sources: &Sources, property: &str) -> Vec<String> {
        self.lines(sources, property, |setter| {
            !setter.owner.is_empty() && !setter.script.starts_with("res://addons/")
        })
    }

    fn lines(&self, sources: &Sources, property: &str, is_wanted: impl Fn(&Setter) -> bool) -> Vec<String> {
        let setters = self.0.get(property).into_iter().flatten().filter(|setter| is_wanted(setter));
        setters.take(MAX_NAMED).map(|setter| sources.location(&setter.script, setter.byte)).collect()
    }
}
