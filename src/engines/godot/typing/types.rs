//! As much of a value's type as tells whether it is a whole number.

use std::rc::Rc;

/// A collection with more items is taken to hold any of them at every key.
const MAX_ITEMS: usize = 256;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Type<'p> {
    /// Nothing has been seen to be put in it yet.
    #[default]
    Unset,
    /// An `int`, with its value if that is a constant.
    Whole(Option<i64>),
    /// A vector of `int`s.
    WholeVector,
    /// A whole number, or a vector of them, that a new value has made a fraction.
    Changed,
    Text(Option<&'p str>),
    /// An array or a dictionary: its keys and items, and whether those are all that it will ever have.
    Collection(Rc<Vec<(Self, Self)>>, Extent),
    /// One of the project's scripts, or an object of it.
    Script(&'p str),
    /// A `float`, or anything else that is no whole number.
    Other,
    Unknown,
}

/// What is known of a collection's keys.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Extent {
    FixedArray,
    FixedDictionary,
    /// A dictionary whose keys are `int`s.
    WholeKeys,
    Growing,
}

impl<'p> Type<'p> {
    /// The type of what may hold either.
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unset, only) | (only, Self::Unset) => only,
            (one, other) if one == other => one,
            (Self::Changed, _) | (_, Self::Changed) => Self::Changed,
            (Self::Whole(_), Self::Whole(_)) => Self::Whole(None),
            (Self::Text(_), Self::Text(_)) => Self::Text(None),
            // A variable that starts at 0 and then adds up fractions is no whole number to speak of.
            (Self::Whole(_), Self::Other) | (Self::Other, Self::Whole(_)) => Self::Other,
            (one @ Self::Collection(..), other @ Self::Collection(..)) => {
                Self::holding(one.any_item().or(other.any_item()))
            }
            // `null` stands in for it until it is made.
            (made @ (Self::Script(_) | Self::Collection(..)), Self::Other)
            | (Self::Other, made @ (Self::Script(_) | Self::Collection(..))) => made,
            _ => Self::Unknown,
        }
    }

    /// The same type with no constant value, as a variable has it.
    pub fn varying(self) -> Self {
        match self {
            Self::Whole(_) => Self::Whole(None),
            Self::Text(_) => Self::Text(None),
            Self::Collection(items, extent @ (Extent::FixedArray | Extent::FixedDictionary)) => {
                let has_whole_keys = extent == Extent::FixedDictionary
                    && items.iter().any(|(key, _)| matches!(key, Self::Whole(_)));
                let items = items.iter().map(|(key, item)| (key.clone(), item.clone().varying()));
                Self::Collection(
                    Rc::new(items.collect()),
                    if has_whole_keys { Extent::WholeKeys } else { Extent::Growing },
                )
            }
            other => other,
        }
    }

    /// A collection that may have this at any key.
    pub fn holding(item: Self) -> Self {
        // One that holds itself would otherwise grow deeper on each pass.
        let item = if matches!(item, Self::Collection(..)) { item.any_item().flattened() } else { item };
        Self::Collection(Rc::new(vec![(Self::Unknown, item.varying())]), Extent::Growing)
    }

    fn flattened(self) -> Self {
        match self {
            Self::Collection(..) => self.any_item().flattened(),
            Self::Changed => self,
            _ => Self::Unknown,
        }
    }

    pub fn collection(items: Vec<(Self, Self)>, extent: Extent) -> Self {
        match items.len() {
            ..=MAX_ITEMS => Self::Collection(Rc::new(items), extent),
            _ => Self::holding(items.into_iter().fold(Self::Unset, |all, (_, item)| all.or(item))),
        }
    }

    /// What a collection may give at a key that is not known.
    pub fn any_item(&self) -> Self {
        match self {
            Self::Collection(items, _) => {
                items.iter().fold(Self::Unset, |all, (_, item)| all.or(item.clone())).varying()
            }
            Self::Whole(_) | Self::WholeVector => Self::Whole(None),
            Self::Changed | Self::Unset => self.clone(),
            Self::Text(_) => Self::Text(None),
            Self::Script(_) | Self::Other | Self::Unknown => Self::Unknown,
        }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self, Self::Whole(Some(_)) | Self::Text(Some(_)))
    }

    /// What it gives at a key, unless it is a constant that lacks that key.
    pub fn item(&self, key: &Self) -> Option<Self> {
        let (Self::Collection(items, extent), true) = (self, key.is_constant()) else {
            return Some(self.any_item());
        };
        let key = match (key, extent) {
            (Self::Whole(Some(index @ ..0)), Extent::FixedArray) => {
                &Self::Whole(Some(index + items.len() as i64))
            }
            _ => key,
        };
        let has_all_keys = matches!(extent, Extent::FixedArray | Extent::FixedDictionary)
            && items.iter().all(|(own, _)| own.is_constant());
        let found = items.iter().find(|(own, _)| own == key).map(|(_, item)| item.clone());
        found.or_else(|| (!has_all_keys).then(|| self.any_item()))
    }
}
