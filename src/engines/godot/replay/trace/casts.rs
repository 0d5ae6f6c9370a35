//! Sending a script's casts through code_casts.gd, which reports them.

use super::blocks::Block;
use super::tracer::{Scope, Tracer};
use crate::engines::godot::replay::redirects::start_of_chain;
use crate::engines::godot::tokens::{Token, find_outside};
use crate::record::trace::{Logic, PointKind};

const CODE_CASTS: &str = "preload('res://.feelbench/code_casts.gd')";

/// Godot's methods that cast. code_casts.gd has a function of each name.
pub(super) const CAST_METHODS: [&str; 10] = [
    "move_and_collide",
    "test_move",
    "body_test_motion",
    "intersect_ray",
    "cast_motion",
    "get_rest_info",
    "intersect_shape",
    "collide_shape",
    "force_raycast_update",
    "force_shapecast_update",
];

impl Tracer<'_> {
    /// Traces the casts in a statement's own tokens. It comes after the calls that are put around those.
    pub fn casts(&mut self, block: &Block, scope: &Scope) {
        let tokens = &block.head;
        // From the last, so that of two in one chain the outer call opens first.
        for place in
            (0..tokens.len()).rev().filter(|place| self.project.cast_methods.contains(&tokens[*place].text))
        {
            let Some((open, close)) = brackets_of_call(&tokens[place + 1..]) else { continue };
            let method = &tokens[place];
            let dot = tokens[..place].last().filter(|before| before.text == ".");
            let Some(first) = dot.map_or(Some(place), |_| start_of_chain(&tokens[..place - 1])) else {
                continue;
            };
            let id = self.point(
                PointKind::Cast,
                &tokens[first..=place + 1 + close],
                &tokens[place + 1..=place + 1 + close],
                Logic::default(),
                scope,
            );
            let ending = if matches!(method.text, "move_and_collide" | "collide_shape") {
                self.dimensions(tokens, dot.is_none())
            } else {
                ""
            };
            let object = if dot.is_some() { "" } else { "self" };
            let start = format!("{CODE_CASTS}.{}{ending}({}, {}, {object}", method.text, id.0, scope.this);
            self.insert(tokens[first].start, start);
            let close = &tokens[place + 1 + close];
            let replaced = dot
                .into_iter()
                .chain([method])
                .map(|token| (token, ""))
                .chain([(open, ", ["), (close, "])")]);
            self.splices.extend(replaced.map(|(token, text)| (token.start..token.end(), text.into())));
        }
    }

    /// The ending of the function that gives an answer of the right type, where a variable takes its type from that.
    fn dimensions(&self, statement: &[Token], is_of_self: bool) -> &'static str {
        let project = self.project.project;
        let is_inferred = statement.iter().any(|token| matches!(token.text, ":=" | ":"));
        let base =
            project.sources.lineage(&self.path).last().and_then(|(_, script)| script.extends.as_deref());
        let is_flat = match base.filter(|_| is_of_self) {
            Some(class) if class.ends_with("2D") || class.ends_with("3D") => Some(class.ends_with("2D")),
            _ => project.space.map(|space| space.is_flat()),
        };
        match is_flat.filter(|_| is_inferred) {
            Some(true) => "_2d",
            Some(false) => "_3d",
            None => "",
        }
    }
}

/// For tokens that start with a call's bracket: that bracket, and the place of its partner.
fn brackets_of_call<'a, 't>(tokens: &'a [Token<'t>]) -> Option<(&'a Token<'t>, usize)> {
    tokens.first().filter(|open| open.text == "(").zip(find_outside(tokens, |_| true))
}
