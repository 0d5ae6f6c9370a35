//! Putting tracepoints in one script. Every line keeps its place, and every variable its type.

use super::blocks::{Block, blocks_of};
use super::syntax::{self, Assignment, code_of, is_name};
use super::{Project, logic};
use crate::engines::godot::enums::EnumVariables;
use crate::engines::godot::hints::Choice;
use crate::engines::godot::literal::Literal;
use crate::engines::godot::script::Member;
use crate::engines::godot::tokens::{Token, TokenKind, bracketed, span_of};
use crate::record::trace::{Effect, Exit, Guard, Logic, MAX_CHOICES, PointId, PointKind, Tracepoint};
use crate::text::splice::Splice;
use std::sync::Arc;

const TRACE_SCRIPT: &str = "res://.feelbench/trace.gd";
const MAX_PARAMETERS: usize = 4;
const MAX_CODE_CHARS: usize = 120;

/// Where some code stands.
#[derive(Clone)]
pub(super) struct Scope {
    function: Arc<str>,
    /// What stands for the script's own object there, which is nothing in a static function or a lambda.
    pub this: &'static str,
    guard: Option<Guard>,
}

pub(super) struct Tracer<'a> {
    pub project: &'a Project<'a>,
    pub path: Arc<str>,
    /// The name of the constant that holds trace.gd. A `preload` at each tracepoint would slow the loading of a game.
    trace: String,
    /// The byte at which each line starts.
    line_starts: Vec<usize>,
    enums: EnumVariables<'a>,
    texts: logic::Texts<'a>,
    points: &'a mut Vec<(Tracepoint, Logic)>,
    /// Of two insertions at one byte, the one that is first here comes first.
    pub splices: Vec<Splice>,
}

/// Adds the tracepoints of a script, and returns the changes that put them in.
pub(super) fn trace<'a>(
    project: &'a Project<'a>,
    path: &str,
    points: &'a mut Vec<(Tracepoint, Logic)>,
) -> Vec<Splice> {
    let sources = &project.project.sources;
    let text = sources.text(path);
    let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(byte, _)| byte + 1)).collect();
    let mut tracer = Tracer {
        project,
        path: path.into(),
        // A script may not declare a name that its base class has.
        trace: format!("_feelbench_trace_{}", points.len()),
        line_starts,
        enums: sources.enum_variables(path),
        texts: sources.lineage(path).flat_map(|(_, script)| &script.members).filter_map(text_of).collect(),
        points,
        splices: Vec::new(),
    };
    tracer.class(&blocks_of(text));
    if !tracer.splices.is_empty() {
        tracer.insert(text.len(), format!("\n\nconst {} = preload('{TRACE_SCRIPT}')\n", tracer.trace));
    }
    tracer.splices
}

/// A member's name and the string that it starts with, if it does.
fn text_of(member: &Member) -> Option<(&str, &str)> {
    if let Some(Literal::Text(text)) = &member.literal { Some((&member.name, text)) } else { None }
}

/// Whether some code may move a body.
fn is_motion(logic: &Logic) -> bool {
    matches!(logic.effect, Effect::Push | Effect::Place | Effect::Move)
}

/// Whether the last statement of a body leaves its function or its loop.
fn leaves(body: &[Block]) -> bool {
    body.last().is_some_and(|last| matches!(last.keyword(), "return" | "continue" | "break"))
}

impl<'a> Tracer<'a> {
    /// Adds a tracepoint for some code, which has at least one token. `read` is what its CVars are looked for in.
    pub fn point(
        &mut self,
        kind: PointKind,
        code: &[Token],
        read: &[Token],
        logic: Logic,
        scope: &Scope,
    ) -> PointId {
        let mut shown = code_of(code);
        if let Some((byte, _)) = shown.char_indices().nth(MAX_CODE_CHARS) {
            shown.replace_range(byte.., "…");
        }
        let point = Tracepoint {
            file: self.path.clone(),
            line: self.line_starts.partition_point(|start| *start <= span_of(code).start) as u32,
            function: scope.function.clone(),
            kind,
            code: shown,
            cvars: self.project.cvars.cvars_in(&self.path, read),
            choices: Vec::new(),
        };
        self.points.push((point, Logic { guard: scope.guard, ..logic }));
        PointId(self.points.len() as u32 - 1)
    }

    pub fn insert(&mut self, byte: usize, text: String) {
        // As in `if(a) or b`, where a call would run into the keyword.
        let is_of_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let before = &self.project.project.sources.text(&self.path)[..byte];
        let is_joined = before.ends_with(is_of_word) && text.starts_with(is_of_word);
        self.splices.push((byte..byte, if is_joined { format!(" {text}") } else { text }));
    }

    /// A call of one of trace.gd's functions, up to its first argument.
    fn call(&self, function: &str, id: PointId) -> String {
        format!("{}.{function}({}", self.trace, id.0)
    }

    /// The enum that an expression is a value or a variable of.
    fn enum_of(&self, tokens: &[Token]) -> Option<&'a [Choice]> {
        let is_chain = tokens.iter().all(|token| token.kind == TokenKind::Word || token.text == ".");
        let of_variable =
            tokens.last().filter(|_| is_chain).and_then(|last| self.enums.get(last.text)).copied();
        of_variable.or_else(|| self.project.project.sources.enum_of_value(&self.path, tokens))
    }

    fn name_values(&mut self, id: PointId, choices: Option<&[Choice]>) {
        let named = choices
            .into_iter()
            .flatten()
            .take(MAX_CHOICES)
            .map(|choice| (choice.number, choice.name.clone()));
        self.points[id.0 as usize].0.choices = named.collect();
    }

    fn class(&mut self, members: &[Block]) {
        for member in members.iter().filter(|member| member.has_body) {
            let is_static = member.head.first().is_some_and(|first| first.text == "static");
            let Some((name, after)) =
                member.head.get(usize::from(is_static) + 1..).and_then(<[_]>::split_first)
            else {
                continue;
            };
            let scope = Scope {
                function: name.text.into(),
                this: if is_static { "null" } else { "self" },
                guard: None,
            };
            match member.keyword() {
                "class" => self.class(&member.body),
                "func" => self.function(member, after, &scope),
                "var" if member.head.iter().all(|token| token.text != "func") => {
                    for accessor in member
                        .body
                        .iter()
                        .filter(|block| block.has_body && matches!(block.keyword(), "get" | "set"))
                    {
                        let function = format!("{}_{}", accessor.keyword(), name.text).into();
                        self.function(accessor, &accessor.head[1..], &Scope { function, ..scope.clone() });
                    }
                }
                _ => {}
            }
        }
    }

    /// `parameters` starts with their bracket, if there is one.
    fn function(&mut self, function: &Block, parameters: &[Token], scope: &Scope) {
        let Some(first) = function.body.first().and_then(|first| first.head.first()) else { return };
        let id = self.point(PointKind::Function, &function.head, &[], Logic::default(), scope);
        self.insert(first.start, format!("{}, {}); ", self.call("enter", id), scope.this));
        let names = bracketed(parameters)
            .into_iter()
            .flat_map(|(all, _)| all)
            .filter_map(|parameter| parameter.get(..1));
        let is_telling =
            |name: &&[Token]| is_name(&name[0]) && !name[0].text.starts_with('_') && name[0].text != "delta";
        for name in names.filter(is_telling).take(MAX_PARAMETERS) {
            self.parameter(name, &[], first.start, scope);
        }
        self.body(&function.body, scope.clone());
    }

    /// Reports a parameter or a loop's variable, before the statement at a byte.
    fn parameter(&mut self, name: &[Token], read: &[Token], byte: usize, scope: &Scope) {
        let id = self.point(PointKind::Parameter, name, read, Logic::default(), scope);
        self.name_values(id, self.enum_of(name));
        self.insert(byte, format!("{}, {}); ", self.call("value", id), name[0].text));
    }

    fn body(&mut self, blocks: &[Block], mut scope: Scope) {
        // What must hold to reach an `elif` or an `else`.
        let mut otherwise = scope.guard;
        // Whether every branch before that has left, so that the same must hold for what follows them.
        let mut have_left = false;
        for block in blocks.iter().filter(|block| !block.head.is_empty()) {
            let under = |guard| Scope { guard, ..scope.clone() };
            let rest = &block.head[1..];
            match block.keyword() {
                keyword @ ("if" | "elif" | "while") if block.has_body && !rest.is_empty() => {
                    let guard = if keyword == "elif" { otherwise } else { scope.guard };
                    let test = self.condition(rest, Exit::None, &under(guard));
                    self.casts(block, &scope);
                    self.body(&block.body, under(Some(Guard { test, must_hold: true })));
                    otherwise = Some(Guard { test, must_hold: false });
                    have_left = (keyword == "if" || keyword == "elif" && have_left) && leaves(&block.body);
                    if have_left {
                        scope.guard = otherwise;
                    }
                }
                "else" => self.body(&block.body, under(otherwise)),
                "for" => {
                    self.casts(block, &scope);
                    if let Some((name, first)) =
                        rest.get(..1).zip(block.body.first().and_then(|first| first.head.first()))
                    {
                        self.parameter(name, rest, first.start, &scope);
                    }
                    self.body(&block.body, scope.clone());
                }
                "match" if block.has_body && !rest.is_empty() => {
                    let test =
                        self.point(PointKind::Test, rest, rest, logic::of_code(rest, &self.texts), &scope);
                    self.name_values(test, self.enum_of(rest));
                    self.wrap(rest, "value", test, |_| {});
                    for branch in &block.body {
                        self.body(&branch.body, under(Some(Guard { test, must_hold: true })));
                    }
                }
                "pass" | "const" | "breakpoint" => {}
                _ if matches!(block.head[..], [Token { kind: TokenKind::Text, .. }]) => {}
                _ => self.statement(block, &scope),
            }
            let is_lambda = block.has_body
                && !matches!(block.keyword(), "if" | "elif" | "else" | "while" | "for" | "match");
            for lambda in block.lambdas.iter().chain(is_lambda.then_some(&block.body)) {
                self.body(lambda, Scope { this: "null", guard: None, ..scope.clone() });
            }
        }
    }

    /// Puts a call of one of trace.gd's functions around an expression. `inside` traces what lies within that.
    fn wrap(&mut self, tokens: &[Token], function: &str, id: PointId, inside: impl FnOnce(&mut Self)) {
        let span = span_of(tokens);
        self.insert(span.start, format!("{}, ", self.call(function, id)));
        inside(self);
        self.insert(span.end, ")".into());
    }

    /// Reports whether a test holds, with the two values that it compares if it is a comparison.
    fn test(&mut self, tokens: &[Token], id: PointId, scope: &Scope) {
        self.wrap(tokens, "test", id, |tracer| {
            let Some(compared) = syntax::comparison(tokens) else { return };
            let choices = compared.sides.iter().find_map(|side| tracer.enum_of(side));
            for side in compared.sides {
                let kind = PointKind::Operand { of: id, operator: compared.operator.into() };
                let operand = tracer.point(kind, side, &[], Logic::default(), scope);
                tracer.name_values(operand, choices);
                tracer.wrap(side, "value", operand, |_| {});
            }
        });
    }

    fn parts(&mut self, tokens: &[Token], whole: PointId, scope: &Scope) {
        for part in syntax::logical_parts(tokens) {
            let id = self.point(PointKind::Part(whole), part, part, logic::of_code(part, &self.texts), scope);
            self.test(part, id, scope);
        }
    }

    fn condition(&mut self, tokens: &[Token], exit: Exit, scope: &Scope) -> PointId {
        let tokens = syntax::unbracketed(tokens);
        if syntax::logical_parts(tokens).len() == 1 {
            let logic = Logic { exit, ..logic::of_code(tokens, &self.texts) };
            let id = self.point(PointKind::Test, tokens, tokens, logic, scope);
            self.test(tokens, id, scope);
            return id;
        }
        let id = self.point(PointKind::Test, tokens, &[], Logic { exit, ..Logic::default() }, scope);
        self.wrap(tokens, "test", id, |tracer| tracer.parts(tokens, id, scope));
        id
    }

    fn statement(&mut self, block: &Block, scope: &Scope) {
        let tokens = &block.head[..];
        let exit = match (block.keyword(), &tokens[1..]) {
            ("return" | "continue" | "break", [] | [Token { text: "false" | "null", .. }]) => Exit::Empty,
            ("return", _) => Exit::WithValue,
            _ => Exit::None,
        };
        let leaves = exit != Exit::None;
        match syntax::assignment(tokens).filter(|_| !block.has_body && !leaves) {
            Some(assignment) => self.assignment(block, &assignment, scope),
            None if leaves && !block.has_body && syntax::is_logical(&tokens[1..]) => {
                self.condition(&tokens[1..], exit, scope);
                self.casts(block, scope);
            }
            None => self.plain_statement(block, Logic { exit, ..logic::of_code(tokens, &self.texts) }, scope),
        }
    }

    /// Traces a statement that has no value to report.
    fn plain_statement(&mut self, block: &Block, logic: Logic, scope: &Scope) {
        let span = span_of(&block.head);
        let may_move = is_motion(&logic) && !block.has_body && logic.exit == Exit::None;
        let id = self.point(PointKind::Statement, &block.head, &block.head, logic, scope);
        self.insert(
            span.start,
            if may_move {
                format!("{}.before_motion(); ", self.trace)
            } else {
                format!("{}); ", self.call("value", id))
            },
        );
        self.casts(block, scope);
        if may_move {
            self.insert(span.end, format!("; {})", self.call("after_motion", id)));
        }
    }

    fn assignment(&mut self, block: &Block, assignment: &Assignment, scope: &Scope) {
        let Assignment { target, value, is_relative, is_declaration } = *assignment;
        let is_logical = syntax::is_logical(value);
        let mut logic = if is_logical { Logic::default() } else { logic::of_code(value, &self.texts) };
        logic::add_writing(&mut logic, assignment);
        // Reading the target again must run none of the game's code, and add no line. Wrapping the value would lose a list's type.
        let is_unfit = |token: &Token| {
            token.text == "(" || token.text.contains('\n') || self.project.getters.contains(token.text)
        };
        // As in `next[next[0]] = 9`, which may be another item afterwards.
        let is_own_index =
            target.iter().skip_while(|token| token.text != "[").any(|token| token.text == logic.writes);
        let can_be_read =
            is_declaration || !target.iter().any(is_unfit) && !is_own_index && target[0].text != "Input";
        if !can_be_read && (is_relative || value.iter().any(|token| matches!(token.text, "[" | "{"))) {
            return self.plain_statement(block, logic, scope);
        }
        let may_move = is_motion(&logic) && can_be_read;
        let kind = PointKind::Assignment { target: code_of(target) };
        let id = self.point(kind, &block.head, if is_logical { &[] } else { value }, logic, scope);
        self.name_values(id, self.enum_of(target));
        let span = span_of(&block.head);
        if may_move {
            self.insert(span.start, format!("{}.before_motion(); ", self.trace));
        }
        let within = |tracer: &mut Self| {
            if is_logical {
                tracer.parts(value, id, scope);
            }
            tracer.casts(block, scope);
        };
        if !can_be_read {
            return self.wrap(value, "value", id, within);
        }
        within(self);
        let function = if may_move { "after_motion" } else { "value" };
        self.insert(span.end, format!("; {}, {})", self.call(function, id), code_of(target)));
    }
}
