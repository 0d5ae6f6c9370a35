//! What a preset says of itself.

use crate::text::splice::{Splice, insertion, insertion_before, removal};
use crate::text::{Source, quoted};

/// A preset's name and description, and the item that its values were tuned for.
#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
pub(crate) struct About {
    pub name: String,
    pub description: String,
    /// The name of one of an actor's loadouts, or empty.
    pub loadout: String,
}

impl About {
    /// The changes that make `source`, which says `old`, say this.
    pub(super) fn splices(&self, old: &Self, source: &Source) -> Vec<Splice> {
        let (text, root, mut splices, mut added) = (&source.text, &source.root, Vec::new(), Vec::new());
        let fields = [
            ("name", &self.name, &old.name),
            ("description", &self.description, &old.description),
            ("loadout", &self.loadout, &old.loadout),
        ];
        for (field, new, _) in fields.into_iter().filter(|(_, new, old)| new != old) {
            match source.field(field) {
                Some(node) if new.is_empty() => splices.extend(removal(text, node)),
                Some(node) => splices.push((node.span.clone(), quoted(new))),
                None => added.push(format!("{field}: {},", quoted(new))),
            }
        }
        match source.field("values") {
            _ if added.is_empty() => {}
            Some(values) => splices.extend(added.iter().map(|entry| insertion_before(text, values, entry))),
            None => splices.extend(insertion(text, root, root.children.last(), &added)),
        }
        splices
    }
}
