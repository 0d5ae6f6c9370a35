//! A CVar that is a function of one number.

use crate::text::splice::{Splice, insertion, insertion_before, removal};
use crate::text::{Node, excerpt};
use std::fmt;

pub(crate) const MAX_KEYS: usize = 32;
/// Past this, the difference of two keys could overflow.
const MAX_SIZE: f64 = 1e15;

/// A CVar that maps one number to another, by straight lines between its keys.
#[derive(Clone, Copy, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(try_from = "Vec<[f64; 2]>", into = "Vec<[f64; 2]>")]
pub struct Curve {
    /// An array, so that a tuning that holds a curve is still `Copy`. Its unused end is zero.
    keys: [[f64; 2]; MAX_KEYS],
    count: usize,
}

/// What is wrong with a curve, and where: a key's index, or a byte of its text.
type Fault = (usize, String);

impl Curve {
    /// From (0, 0) to (1, 1).
    pub(crate) const STRAIGHT: Self = {
        let mut keys = [[0.0; 2]; MAX_KEYS];
        keys[1] = [1.0; 2];
        Self { keys, count: 2 }
    };

    /// Each key's input and value, by rising input. There is at least one.
    pub fn keys(&self) -> &[[f64; 2]] {
        &self.keys[..self.count]
    }

    /// The value for an input. The curve is level before its first key and after its last.
    pub fn at(&self, input: f64) -> f64 {
        let keys = self.keys();
        let next = keys.partition_point(|[x, _]| *x <= input);
        match (next.checked_sub(1).map(|last| keys[last]), keys.get(next)) {
            (Some([x0, y0]), Some([x1, y1])) => y0 + (y1 - y0) * ((input - x0) / (x1 - x0)),
            (Some([_, y]), None) => y,
            (None, _) => keys[0][1],
        }
    }

    fn new(keys: &[[f64; 2]]) -> Result<Self, Fault> {
        if keys.is_empty() {
            return Err((0, "a curve needs a key, as in [(0, 0), (1, 1)]".into()));
        }
        let mut curve = Self { keys: [[0.0; 2]; MAX_KEYS], count: keys.len() };
        for (index, key) in keys.iter().enumerate() {
            let (number, before) = (index + 1, index.checked_sub(1).map(|last| keys[last][0]));
            let cause = if index == MAX_KEYS {
                format!("the curve has more keys than the limit of {MAX_KEYS}")
            } else if !key.iter().all(|part| part.abs() <= MAX_SIZE) {
                format!("key {number} must be two finite numbers, within ±{MAX_SIZE:e}")
            } else if let Some(before) = before.filter(|before| *before >= key[0]) {
                format!("key {number} is out of order: its input, {}, must be above {before}", key[0])
            } else {
                curve.keys[index] = *key;
                continue;
            };
            return Err((index, cause));
        }
        Ok(curve)
    }

    /// This curve with its keys changed.
    pub(crate) fn edited(&self, change: impl FnOnce(&mut Vec<[f64; 2]>)) -> Result<Self, String> {
        let mut keys = Vec::from(*self);
        change(&mut keys);
        keys.try_into()
    }

    /// Reads `[(0, 0), (1, 1)]`.
    pub(super) fn from_ron(literal: &str) -> Result<Self, Fault> {
        let list = Node::parse(literal)?;
        if list.span.end < literal.trim_end().len() {
            return Err((list.span.end, "nothing may follow a curve's `]`".into()));
        }
        let read = |node: &Node| {
            let text = &literal[node.start()..node.span.end];
            let cause = || format!("a curve's key is two numbers, as in (0.5, 1), not `{}`", excerpt(text));
            ron::from_str::<[f64; 2]>(text).map_err(|_| (node.start(), cause()))
        };
        let keys: Vec<_> = list.children.iter().take(MAX_KEYS + 1).map(read).collect::<Result<_, _>>()?;
        Self::new(&keys).map_err(|(index, cause)| (list.children.get(index).map_or(0, Node::start), cause))
    }

    /// The changes that turn the text of `old` into this curve, and leave the comments among its keys.
    pub(crate) fn splices(&self, old: &Self, text: &str, list: &Node) -> Vec<Splice> {
        let (new, old, nodes) = (self.keys(), old.keys(), &list.children);
        let same_start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let ends = old[same_start..].iter().rev().zip(new[same_start..].iter().rev());
        let same_end = ends.take_while(|(a, b)| a == b).count();
        let (old_end, new_end) = (old.len() - same_end, new.len() - same_end);
        let paired_end = old_end.min(new_end);

        let mut splices = Vec::new();
        for index in same_start..paired_end {
            let changed = (0..2).filter(|part| old[index][*part] != new[index][*part]);
            splices.extend(changed.filter_map(|part| {
                Some((nodes[index].children.get(part)?.span.clone(), new[index][part].to_string()))
            }));
        }
        splices.extend(nodes[paired_end..old_end].iter().filter_map(|node| removal(text, node)));
        let added: Vec<_> = new[paired_end..new_end].iter().map(|[x, y]| format!("({x}, {y}),")).collect();
        match nodes.get(old_end) {
            Some(next) => splices.extend(added.iter().map(|key| insertion_before(text, next, key))),
            None if added.is_empty() => {}
            None => splices.extend(insertion(text, list, nodes.last(), &added)),
        }
        splices
    }

    /// Each key as `spell` writes it, between commas.
    pub(crate) fn spelled(&self, spell: impl Fn([f64; 2]) -> String) -> String {
        self.keys().iter().map(|key| spell(*key)).collect::<Vec<_>>().join(", ")
    }
}

impl TryFrom<Vec<[f64; 2]>> for Curve {
    type Error = String;

    fn try_from(keys: Vec<[f64; 2]>) -> Result<Self, String> {
        Self::new(&keys).map_err(|(_, cause)| cause)
    }
}

impl From<Curve> for Vec<[f64; 2]> {
    fn from(curve: Curve) -> Self {
        curve.keys().into()
    }
}

/// As a preset writes it.
impl fmt::Display for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}]", self.spelled(|[x, y]| format!("({x}, {y})")))
    }
}

impl fmt::Debug for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::splice::apply;
    use proptest::prelude::*;

    #[test]
    fn it_is_straight_between_keys_and_level_beyond_them() {
        let curve = Curve::from_ron("[(-1, 4), (1, 0), (5.0, 2)]").unwrap();
        assert_eq!(
            [-9.0, -1.0, 0.5, 1.0, 2.0, 5.0, 9.0].map(|x| curve.at(x)),
            [4.0, 4.0, 1.0, 0.0, 0.5, 2.0, 2.0]
        );
    }

    fn curves() -> impl Strategy<Value = Curve> {
        let value = prop_oneof![Just(0.0), Just(1.0), Just(1e-7), Just(-1e15), -5.0..5.0];
        prop::collection::btree_map(-4..5, value, 1..8).prop_map(|keys| {
            keys.into_iter().map(|(x, y)| [f64::from(x) / 3.0, y]).collect::<Vec<_>>().try_into().unwrap()
        })
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]
        #[test]
        fn any_edit_reads_back_and_keeps_every_comment(
            old in curves(),
            new in curves(),
            gap in prop::sample::select(vec![" /* why */ ", " // why\n  ", " // why\r\n\t"]),
            last_comma in prop::sample::select(vec!["", ","]),
        ) {
            let keys: Vec<_> = old.keys().iter().map(|[x, y]| format!("({x},{gap}{y})")).collect();
            let text = format!("[{gap}{}{last_comma}{gap}]", keys.join(&format!(",{gap}")));
            let edited = apply(&text, new.splices(&old, &text, &Node::parse(&text).unwrap()));
            prop_assert_eq!(Curve::from_ron(&edited), Ok(new), "{}", edited);
            // Only a comment inside a key that is taken out goes with it.
            let removed = old.keys().len().saturating_sub(new.keys().len());
            prop_assert_eq!(edited.matches("why").count(), text.matches("why").count() - removed);
        }
    }
}
