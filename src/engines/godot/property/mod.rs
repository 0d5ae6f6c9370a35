//! Values by the names that Godot would give them, such as `Player/Boost:wait_time` and `res://light.tres:spring`.
//!
//! A name is looked up when it is first used, since a project has too many properties to list.

mod address;
mod layout;
mod nodes;
mod placement;
mod usual;
mod value;

pub(super) use address::{as_name, split_steps};
pub(super) use nodes::Layouts;
pub(super) use usual::usual_values;

use super::anchor::{Anchor, other_value_mark};
use super::tunable::{Rank, Tunable};
use address::Address;
use nodes::Place;
use std::collections::BTreeSet;
use value::Lookup;

/// The most nodes that one name may set.
const MAX_MATCHES: usize = 256;
/// How many of the places that a name could mean are listed.
const MAX_LISTED: usize = 8;

/// Whether a name is of this kind, and not a script's stem and a member.
pub(super) fn is_property_name(name: &str) -> bool {
    name.contains(':')
}

impl<'a> Layouts<'a> {
    /// The value that a name means, or why it means none. `anchor` is the exact name that was stored with it, if
    /// any. That decides unless the played scene has the node.
    pub fn tunable(&self, name: &str, anchor: Option<&str>) -> Result<Tunable, String> {
        let address = Address::parse(name)?;
        if let Some(place) = self.named_place(&address)? {
            return self.tunable_at(name, &place, &address);
        }
        if let Some(anchored) = anchor.map(Address::parse).transpose()?
            && let Ok(Some(place)) = self.named_place(&anchored)
        {
            return self.tunable_at(name, &place, &anchored);
        }
        let places = self.later_places(&address.node);
        let found: Vec<_> = places.iter().map(|place| self.tunable_at(name, place, &address)).collect();
        let mut tunables: Vec<_> = found.iter().flatten().collect();
        let sites = |tunable: &Tunable| tunable.with_others().map(|own| own.site.clone()).collect::<Vec<_>>();
        tunables.dedup_by_key(|tunable| sites(tunable));
        match tunables[..] {
            [only] => Ok(only.clone()),
            [] => found.into_iter().next().unwrap_or_else(|| Err(self.why_no_node(name, &address))),
            _ => {
                let line = |own: &&Tunable| {
                    format!("\n    {} is {}", as_name(own.anchor.exact_name()), own.cvar.default)
                };
                let lines: String = tunables.iter().take(MAX_LISTED).map(line).collect();
                Err(format!(
                    "{name} is in more than one scene. Write one of these names in its place:{lines}"
                ))
            }
        }
    }

    /// The property of each object at a place that has it, as one value.
    fn tunable_at(&self, name: &str, place: &Place<'a>, address: &Address) -> Result<Tunable, String> {
        if place.objects.len() > MAX_MATCHES {
            return Err(format!("{name} matches more nodes than the limit of {MAX_MATCHES}"));
        }
        let heading = Address::parse(name)?.heading();
        let lookup = Lookup { layouts: self, place, name };
        let mut tunables = Vec::<Tunable>::new();
        let mut refusal = None;
        // Only the first one's help is shown.
        let mut first_location = None;
        for object in &place.objects {
            match lookup.draft(object, &address.steps) {
                Ok(mut draft) => {
                    draft.anchor = Anchor::Property(format!("{}:{}", place.exact_path, address.property));
                    let location = first_location.get_or_insert_with(|| {
                        self.sources.location(&draft.site.file, draft.site.span.start)
                    });
                    tunables.push(draft.finish(Rank::Picked, heading, location)?);
                }
                Err(cause) => refusal = refusal.or(Some(cause)),
            }
        }
        let mut tunables = tunables.into_iter();
        let mut first = tunables.next().ok_or_else(|| format!("{name} {}", refusal.unwrap_or_default()))?;
        let is_alike = |other: &Tunable| first.cvar.can_stand_for(&other.cvar);
        first.others = tunables.filter(is_alike).collect();
        if !first.others.is_empty() {
            let defaults = first.others.iter().map(|other| &other.cvar.default);
            let marks: BTreeSet<_> =
                defaults.filter(|own| **own != first.cvar.default).map(other_value_mark).collect();
            let remark =
                if marks.is_empty() { "" } else { ", which differ now; this is the first one's value" };
            // By these, a write back tells what the nodes had at first from what somebody has changed since.
            first.cvar.anchor.extend(marks);
            first.cvar.help =
                format!("It sets {} nodes{remark}. {}", first.others.len() + 1, first.cvar.help);
        }
        Ok(first)
    }
}
