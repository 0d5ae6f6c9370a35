//! What a value of a project is, told in a way that outlasts edits around it.
//!
//! A value's name is short, and depends on its neighbours: `enemy.speed` is the first enemy's. Its anchor
//! does not. A schema stores the two together, so that the name keeps its meaning.

use crate::cvar::Value;
use crate::text::checksum;

/// What comes before the player's scene in an anchor's text.
const IN_SCENE: &str = "|from:";
/// What comes before the fingerprint of each other value that a property's nodes have, in an anchor's text.
const ALSO: &str = "|also:";

/// What an anchor's text gains where one of its nodes has this value, and the first has another.
pub(super) fn other_value_mark(value: &Value) -> String {
    format!("{ALSO}{}", fingerprint(&value.to_ron()))
}

/// A few letters that stand for some text.
pub(super) fn fingerprint(text: &str) -> String {
    checksum(text)[..6].into()
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Anchor {
    /// A setting of the project. Its name says all.
    Setting,
    /// A CVar that a script declares to the addon under this name, which says all too.
    Declared(String),
    Member(MemberAnchor),
    Number(NumberAnchor),
    /// A property, by a name that starts with its file.
    Property(String),
}

/// A member of a script, or a property of a body, as one node or resource has it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct MemberAnchor {
    pub script: String,
    /// With its part, if it is a vector: `offset.x`.
    pub member: String,
    /// The file that gives the value.
    pub file: String,
    /// The node or the resource in that file. It is empty for a script's own default.
    pub owner: String,
    /// Whether it is the player's. That is found again on the player, wherever it is then written.
    pub is_players: bool,
    /// The scene that the player was from, if the value is near the player and that was not the one that was played.
    pub player_scene: String,
}

/// A bare number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct NumberAnchor {
    pub script: String,
    /// Its function and the first name in its statement.
    pub stem: String,
    /// The fingerprint of the lines that its statement lies under, without their numbers.
    pub block: String,
    /// The fingerprint of its statement without its numbers, and of its place among those.
    pub statement: String,
    /// Its place among the numbers that are alike in all of that, from 1.
    pub ordinal: usize,
    /// How many those are.
    pub twins: usize,
    /// How many numbers have its stem and its statement.
    pub same_statement: usize,
    /// How many numbers have its stem.
    pub same_stem: usize,
}

impl Anchor {
    /// Reads what [`Self::to_string`] gave.
    pub fn parse(text: &str) -> Option<Self> {
        if let Some(name) = text.strip_prefix("property|") {
            return Some(Self::Property(name.split_once(ALSO).map_or(name, |(name, _)| name).into()));
        }
        let (text, player_scene) = text.rsplit_once(IN_SCENE).unwrap_or((text, ""));
        let parts: Vec<_> = text.split('|').collect();
        Some(match parts[..] {
            [kind @ ("member" | "player"), script, member, file, ref owner @ ..] => {
                Self::Member(MemberAnchor {
                    script: script.into(),
                    member: member.into(),
                    file: file.into(),
                    owner: owner.join("|"),
                    is_players: kind == "player",
                    player_scene: player_scene.into(),
                })
            }
            ["number", script, stem, block, statement, ordinal, twins, same_statement, same_stem] => {
                Self::Number(NumberAnchor {
                    script: script.into(),
                    stem: stem.into(),
                    block: block.into(),
                    statement: statement.into(),
                    ordinal: ordinal.parse().ok()?,
                    twins: twins.parse().ok()?,
                    same_statement: same_statement.parse().ok()?,
                    same_stem: same_stem.parse().ok()?,
                })
            }
            _ => return None,
        })
    }

    /// The path of the script that declares the value, or has the number.
    pub fn script(&self) -> &str {
        match self {
            Self::Setting | Self::Declared(_) | Self::Property(_) => "",
            Self::Member(anchor) => &anchor.script,
            Self::Number(anchor) => &anchor.script,
        }
    }

    /// The name that a property has whichever scene is played. It is empty for any other value.
    pub fn exact_name(&self) -> &str {
        if let Self::Property(name) = self { name } else { "" }
    }

    /// What it shares with the values that could take its name: its script's file name, and its member or stem.
    pub fn family(&self) -> String {
        let name = match self {
            Self::Setting => "",
            Self::Member(anchor) => &anchor.member,
            Self::Declared(name) | Self::Property(name) => name,
            Self::Number(anchor) => &anchor.stem,
        };
        format!("{} {name}", file_name(self.script()))
    }

    /// A few letters that tell it from the rest of its family, and stay while it does.
    pub fn mark(&self) -> String {
        fingerprint(&match self {
            Self::Setting => String::new(),
            Self::Declared(name) | Self::Property(name) => name.clone(),
            Self::Member(MemberAnchor { file, owner, .. }) => format!("{file} {owner}"),
            Self::Number(NumberAnchor { block, statement, ordinal, twins, .. }) => {
                format!("{block} {statement} {ordinal} {twins}")
            }
        })
    }
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

impl std::fmt::Display for Anchor {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Setting | Self::Declared(_) => Ok(()),
            Self::Property(name) => write!(f, "property|{name}"),
            Self::Member(MemberAnchor { script, member, file, owner, is_players, player_scene }) => {
                let kind = if *is_players { "player" } else { "member" };
                let from = if player_scene.is_empty() { "" } else { IN_SCENE };
                write!(f, "{kind}|{script}|{member}|{file}|{owner}{from}{player_scene}")
            }
            Self::Number(NumberAnchor {
                script,
                stem,
                block,
                statement,
                ordinal,
                twins,
                same_statement,
                same_stem,
            }) => {
                write!(
                    f,
                    "number|{script}|{stem}|{block}|{statement}|{ordinal}|{twins}|{same_statement}|{same_stem}"
                )
            }
        }
    }
}
