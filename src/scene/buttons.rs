//! The player's buttons on one tick, and their names in a line's `press`.

/// A button on one tick: whether it is down, and whether it went down on this tick.
///
/// A tap that is over within the tick went down, and is not down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ButtonState {
    pub is_down: bool,
    pub went_down: bool,
}

impl ButtonState {
    /// Whether it was down for any part of the tick.
    pub fn was_down_at_all(self) -> bool {
        self.is_down || self.went_down
    }

    /// Whether it is down now, and was up `before`.
    pub fn is_newly_down(self, before: Self) -> bool {
        self.is_down && !before.is_down
    }

    /// This state as it follows `before`: a button that is newly down went down.
    pub fn following(self, before: Self) -> Self {
        Self { went_down: self.went_down || self.is_newly_down(before), ..self }
    }

    /// The button on the next tick, if it is left as it is.
    pub fn held(self) -> Self {
        Self { went_down: false, ..self }
    }
}

/// A key beside the action key and the jump.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Press {
    Attack,
    NextRecipe,
    SwitchLight,
    SwitchAuthority,
    Retry,
}

impl Press {
    pub const ALL: [Self; 5] =
        [Self::Attack, Self::NextRecipe, Self::SwitchLight, Self::SwitchAuthority, Self::Retry];

    /// The name of its lane of input.
    pub fn lane(self) -> &'static str {
        match self {
            Self::Attack => "attack",
            Self::NextRecipe => "next_recipe",
            Self::SwitchLight => "switch_light",
            Self::SwitchAuthority => "switch_authority",
            Self::Retry => "retry",
        }
    }
}

/// A set of presses.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Presses(u8);

impl Presses {
    pub fn has(self, press: Press) -> bool {
        self.0 & 1 << press as u8 != 0
    }

    pub fn add(&mut self, press: Press) {
        self.0 |= 1 << press as u8;
    }

    pub fn remove(&mut self, press: Press) {
        self.0 &= !(1 << press as u8);
    }

    /// The presses of both sets.
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A line's `press`, which is written as a list of names.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(from = "Vec<PressName>", into = "Vec<PressName>")]
pub(crate) struct PressList {
    pub has_jump: bool,
    pub others: Presses,
}

/// A name in a line's `press`.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(rename = "Press")]
enum PressName {
    Jump,
    Attack,
    NextRecipe,
    SwitchLight,
    SwitchAuthority,
    Retry,
}

impl PressName {
    /// Every name, in the order in which a list is written.
    const ALL: [Self; 6] =
        [Self::Jump, Self::Attack, Self::NextRecipe, Self::SwitchLight, Self::SwitchAuthority, Self::Retry];

    /// The press of this name. The jump has none, since it is a [`ButtonState`].
    fn press(self) -> Option<Press> {
        match self {
            Self::Jump => None,
            Self::Attack => Some(Press::Attack),
            Self::NextRecipe => Some(Press::NextRecipe),
            Self::SwitchLight => Some(Press::SwitchLight),
            Self::SwitchAuthority => Some(Press::SwitchAuthority),
            Self::Retry => Some(Press::Retry),
        }
    }
}

impl From<Vec<PressName>> for PressList {
    fn from(names: Vec<PressName>) -> Self {
        let mut others = Presses::default();
        for press in names.iter().filter_map(|name| name.press()) {
            others.add(press);
        }
        Self { has_jump: names.contains(&PressName::Jump), others }
    }
}

impl From<PressList> for Vec<PressName> {
    fn from(list: PressList) -> Self {
        let is_listed = |name: &PressName| name.press().map_or(list.has_jump, |press| list.others.has(press));
        PressName::ALL.into_iter().filter(is_listed).collect()
    }
}
