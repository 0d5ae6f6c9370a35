//! What is worked out from a value: the constants and variables that follow it, and the lines that read it only once.

use super::code::{Code, Context, MemberId, Spot, Use};
use crate::engines::godot::tokens::{Token, TokenKind};
use std::collections::BTreeSet;

/// The functions that change nothing, and that give the same answer each time.
const PURE_FUNCTIONS: &str = "abs absf absi acos asin atan atan2 ceil ceilf ceili clamp clampf clampi cos deg_to_rad \
    exp float floor floorf floori get_setting int inverse_lerp length lerp lerpf log max maxf maxi min minf mini \
    normalized pow rad_to_deg remap rotated round roundf roundi sign signf sin sqrt tan Vector2 Vector2i Vector3 \
    Vector3i Color Array Dictionary PackedFloat32Array PackedFloat64Array PackedInt32Array PackedInt64Array";
const OPERATOR_WORDS: [&str; 11] =
    ["if", "else", "and", "or", "not", "as", "true", "false", "null", "float", "int"];
const START_UP_FUNCTIONS: [&str; 4] = ["_init", "_static_init", "_enter_tree", "_ready"];
/// How many calls are followed, from a function to the start of its node.
const MAX_CALL_DEPTH: usize = 3;

/// The members that follow a value, and how that is read.
#[derive(Default)]
pub(super) struct Followers<'p> {
    /// Each after those that it is worked out from.
    pub members: Vec<MemberId<'p>>,
    /// Where it or one of those is read, beside the initialisers of those.
    pub reads: Vec<Use<'p>>,
    /// A place that needs one of those to be a true constant, if there is one.
    pub compiled_at: Option<String>,
}

impl<'p> Code<'p> {
    /// Whether a member's first value can be worked out again while the game runs, with no side effect.
    fn is_pure(&self, id: MemberId<'p>) -> bool {
        let tokens = self.declaration(id);
        let span = &self.member(id).span;
        let is_pure_at = |(place, token): (usize, &Token)| {
            let (before, next) = (&tokens[..place], tokens.get(place + 1).map_or("", |next| next.text));
            match (token.kind, before) {
                (TokenKind::Word, _) if OPERATOR_WORDS.contains(&token.text) => true,
                (TokenKind::Word, [.., Token { text: "ProjectSettings", .. }, _]) => {
                    token.text.starts_with("get")
                }
                (TokenKind::Word, _) if next == "(" => {
                    PURE_FUNCTIONS.split(' ').any(|name| name == token.text)
                }
                (TokenKind::Word, [.., Token { text: ".", .. }]) => true,
                // A node that was fetched once may have been freed since.
                (TokenKind::Word, _) => match self.member_named(id.script, token.text) {
                    Some(other) => next != "." || !self.is_onready(other),
                    None => token.text.starts_with(char::is_uppercase) || next == "=",
                },
                _ => !matches!(token.text, "$" | "%"),
            }
        };
        self.is_constant(id)
            || tokens.iter().enumerate().filter(|(_, token)| span.contains(&token.start)).all(is_pure_at)
    }

    /// What follows a number that stands at a spot.
    pub fn followers_of_number(&self, spot: Spot<'p>, byte: usize) -> Followers<'p> {
        let context = self.member_at(spot.script, byte).filter(|id| self.member(*id).span.is_empty());
        match context.map_or_else(|| self.context(spot), Context::Initialiser) {
            Context::Initialiser(id) if self.is_pure(id) => self.followers(&[id], |_| true),
            Context::Compiled | Context::Annotation => {
                Followers { compiled_at: Some(self.location(spot)), ..Followers::default() }
            }
            _ => Followers { reads: vec![Use { spot, is_sure: true }], ..Followers::default() },
        }
    }

    /// What follows an export that a scene or a resource gives its value.
    pub fn followers_of_export(&self, export: MemberId<'p>) -> Followers<'p> {
        // Its object's other variables have their first values before a scene gives it one, unless they wait.
        let is_later = |id| {
            self.is_onready(id) || self.member_named(id.script, &self.member(export).name) != Some(export)
        };
        let mut followers = self.followers(&[export], is_later);
        followers.members.retain(|id| *id != export);
        followers
    }

    /// What follows the project's gravity.
    pub fn followers_of_gravity(&self) -> Followers<'p> {
        let names_gravity = |spot: &Spot| {
            self.around(*spot)
                .1
                .iter()
                .take(6)
                .any(|token| token.unquoted().is_some_and(|text| text.ends_with("/default_gravity")))
        };
        let (mut members, mut reads) = (Vec::new(), Vec::new());
        for spot in self.spots_of("ProjectSettings").filter(names_gravity) {
            match self.context(spot) {
                Context::Initialiser(id) if self.is_pure(id) => members.push(id),
                _ => reads.push(Use { spot, is_sure: true }),
            }
        }
        let mut followers = self.followers(&members, |_| true);
        followers.reads.extend(reads);
        followers
    }

    /// Some members, and all that is worked out from them and `may_follow`.
    fn followers(&self, first: &[MemberId<'p>], may_follow: impl Fn(MemberId<'p>) -> bool) -> Followers<'p> {
        let mut found = Followers::default();
        let mut seen = BTreeSet::new();
        // Each member comes up twice: to be looked into, and again once all that follows it has been listed.
        let mut open: Vec<_> = first.iter().map(|id| (*id, false)).collect();
        while let Some((id, is_done)) = open.pop() {
            if is_done {
                found.members.push(id);
            } else if seen.insert(id) {
                open.push((id, true));
                found.compiled_at = found.compiled_at.or_else(|| self.inner_script_naming(id));
                for used in self.uses_of(id) {
                    let context = self.context(used.spot);
                    if self.is_constant(id) && self.needs_true_constant(id, used, context) {
                        found.compiled_at.get_or_insert_with(|| self.location(used.spot));
                    }
                    match context {
                        Context::Initialiser(next) if self.is_constant(next) && !self.is_constant(id) => {}
                        Context::Initialiser(next) if self.is_pure(next) && may_follow(next) => {
                            open.push((next, false))
                        }
                        Context::Annotation => {}
                        _ => found.reads.push(used),
                    }
                }
            }
        }
        found.members.reverse();
        found
    }

    /// A scene or a resource that has a script within it which may use a constant, since that is not rewritten.
    fn inner_script_naming(&self, id: MemberId<'p>) -> Option<String> {
        let name = format!(".{}", self.member(id).name);
        let mut files = self.project.sources.resources.iter().filter(|_| self.is_constant(id));
        files.find_map(|(path, file)| {
            let mut scripts = file.sections.iter().filter_map(|section| section.property("script/source"));
            let span = scripts.find(|span| file.text[span.clone()].contains(&name))?;
            Some(self.project.sources.location(path, span.start))
        })
    }

    /// Whether a use of a constant would not compile if that were a variable.
    fn needs_true_constant(&self, id: MemberId<'p>, used: Use<'p>, context: Context<'p>) -> bool {
        // Godot knows the type of an item only where its table is a constant.
        let is_item_of_table = || {
            let is_table = self.declaration(id).iter().any(|token| matches!(token.text, "[" | "{"));
            let is_item = matches!(
                self.around(used.spot).1,
                [_, Token { text: "[", .. }, ..] | [_, Token { text: ".", .. }, _]
            ) || matches!(self.around(used.spot).1, [_, Token { text: ".", .. }, _, next, ..] if next.text != "(");
            is_table && is_item && self.has_inferred_type(used.spot)
        };
        match context {
            Context::Compiled => true,
            Context::Annotation => !used.is_sure,
            Context::Initialiser(next) if self.is_constant(next) => !used.is_sure,
            _ => used.is_sure && self.reaches_outward(used.spot) || is_item_of_table(),
        }
    }

    /// Whether the code at a spot runs only as its object is made or enters the game.
    fn runs_at_start_up(&self, spot: Spot<'p>, depth: usize) -> bool {
        let name = match self.context(spot) {
            Context::Function(name) => name,
            _ => return true,
        };
        let is_declaration =
            |other: &Spot| self.around(*other).0.last().is_some_and(|last| last.text == "func");
        let is_early_call = |other: Spot<'p>| {
            self.around(other).1.get(1).is_some_and(|next| next.text == "(")
                && self.runs_at_start_up(other, depth + 1)
        };
        let mut others = self.spots_of(name).filter(|other| !is_declaration(other)).peekable();
        // Godot calls these itself, whoever else does.
        let is_callback = name.starts_with("_on_") || name.contains("process") || name.contains("input");
        START_UP_FUNCTIONS.contains(&name)
            || depth < MAX_CALL_DEPTH && !is_callback && others.peek().is_some() && others.all(is_early_call)
    }

    /// Why some or all of the game does not see a change to a value with these followers, if that is so.
    pub fn start_up_cause(&self, followers: &Followers<'p>) -> Option<String> {
        if let Some(place) = &followers.compiled_at {
            return Some(format!("{place} needs it as the script is compiled"));
        }
        let is_early = |used: &&Use<'p>| self.runs_at_start_up(used.spot, 0);
        // A name after a dot may be another's. But if all such places are early, so is each one that is ours.
        let are_all_early = followers.reads.iter().all(|used| is_early(&used));
        let early = followers.reads.iter().filter(|used| used.is_sure || are_all_early).find(is_early)?;
        let has_later = followers.reads.iter().any(|used| used.is_sure && !is_early(&used));
        let rest = if has_later { ", though other lines follow at once" } else { "" };
        Some(format!("{} reads it once, as its node starts{rest}", self.location(early.spot)))
    }
}
