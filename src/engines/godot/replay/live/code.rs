//! Where each name stands in a project's scripts, and what GDScript asks of a value there.

use crate::engines::godot::project::GodotProject;
use crate::engines::godot::script::{Member, MemberKind};
use crate::engines::godot::tokens::{Token, TokenKind, bracketed, find_outside, statements};
use std::collections::HashMap;

/// The functions whose result has the type of their arguments. Godot knows that type only for constants.
const GENERIC_FUNCTIONS: [&str; 11] =
    ["abs", "ceil", "clamp", "floor", "lerp", "max", "min", "round", "sign", "snapped", "wrap"];
/// The words that may come before a bracket which is no call.
const KEYWORDS: [&str; 8] = ["if", "else", "and", "or", "not", "in", "return", "await"];
/// What stands for the name of a function that runs at any time: a lambda, an accessor, or one that has waited.
const ANY_TIME: &str = "";

/// One statement.
struct Line<'p> {
    tokens: Vec<Token<'p>>,
    function: &'p str,
    /// Whether it begins a branch of a `match`.
    is_pattern: bool,
    is_in_inner_class: bool,
    /// Whether it has a lambda, or lies under one.
    is_in_lambda: bool,
}

/// One token of one script.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Spot<'p> {
    pub script: &'p str,
    line: usize,
    place: usize,
}

/// A constant or a variable of a script's own class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MemberId<'p> {
    pub script: &'p str,
    index: usize,
}

/// What a token is a part of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Context<'p> {
    /// The value that a member starts with.
    Initialiser(MemberId<'p>),
    Annotation,
    /// Something that must be known as the script is compiled, such as an enum or a pattern.
    Compiled,
    Function(&'p str),
}

/// A place where a member's name stands.
#[derive(Clone, Copy)]
pub(super) struct Use<'p> {
    pub spot: Spot<'p>,
    /// Whether it is known to mean that member. What `body.speed` means is known only as the game runs.
    pub is_sure: bool,
}

pub(super) struct Code<'p> {
    pub project: &'p GodotProject,
    lines: HashMap<&'p str, Vec<Line<'p>>>,
    words: HashMap<&'p str, Vec<Spot<'p>>>,
    /// The script of each class and autoload.
    globals: HashMap<&'p str, &'p str>,
}

fn lines_of(text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::<Line>::new();
    // The indent and the place of each line that the next may lie under.
    let mut blocks = Vec::<(usize, usize)>::new();
    let mut function = ANY_TIME;
    for statement in statements(text, 0..text.len()) {
        let tokens = statement.tokens;
        blocks.truncate(blocks.partition_point(|(indent, _)| *indent < statement.indent));
        let parent = blocks.last().map(|(_, place)| &lines[*place]);
        let is_member = parent.is_none_or(|parent| parent.tokens[0].text == "class");
        let has_waited = lines
            .last()
            .is_some_and(|last| !last.is_in_lambda && last.tokens.iter().any(|token| token.text == "await"));
        let keyword = tokens.iter().position(|token| token.text == "func");
        function = match keyword {
            Some(place) if is_member => tokens.get(place + 1).map_or(ANY_TIME, |name| name.text),
            _ if is_member || has_waited => ANY_TIME,
            _ => function,
        };
        let is_in_lambda =
            !is_member && (keyword.is_some() || parent.is_some_and(|parent| parent.is_in_lambda));
        let is_pattern = parent.is_some_and(|parent| parent.tokens[0].text == "match");
        let is_in_inner_class =
            tokens[0].text == "class" || parent.is_some_and(|parent| parent.is_in_inner_class);
        blocks.push((statement.indent, lines.len()));
        lines.push(Line { tokens, function, is_pattern, is_in_inner_class, is_in_lambda });
    }
    lines
}

/// The place of the first token after the annotations that some tokens start with.
fn end_of_annotations(tokens: &[Token]) -> usize {
    let mut rest = tokens;
    while let [word, after @ ..] = rest
        && word.text.starts_with('@')
    {
        rest = bracketed(after).map_or(after, |(_, after)| after);
    }
    tokens.len() - rest.len()
}

impl<'p> Code<'p> {
    pub fn of(project: &'p GodotProject) -> Self {
        let sources = &project.sources;
        let mut words = HashMap::<_, Vec<_>>::new();
        let mut lines = HashMap::new();
        for (script, source) in &sources.scripts {
            let own = lines_of(&source.text);
            for (line, Line { tokens, .. }) in own.iter().enumerate() {
                for (place, token) in
                    tokens.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Word)
                {
                    words.entry(token.text).or_default().push(Spot { script, line, place });
                }
            }
            lines.insert(&**script, own);
        }
        let classes = sources.paths_by_class.iter().map(|(class, path)| (&**class, &**path));
        Self { project, lines, words, globals: classes.chain(project.autoload_scripts()).collect() }
    }

    pub fn member(&self, id: MemberId) -> &'p Member {
        &self.project.sources.scripts[id.script].members[id.index]
    }

    pub fn is_constant(&self, id: MemberId) -> bool {
        self.member(id).kind == MemberKind::Constant
    }

    /// The member of this name that a script has or inherits.
    pub fn member_named(&self, script: &str, name: &str) -> Option<MemberId<'p>> {
        self.project.sources.lineage(script).find_map(|(script, source)| {
            Some(MemberId { script, index: source.members.iter().position(|member| member.name == name)? })
        })
    }

    /// The member whose value starts at a byte of a script, or has that within it.
    pub fn member_at(&self, script: &'p str, byte: usize) -> Option<MemberId<'p>> {
        let mut spans = self.project.sources.scripts.get(script)?.members.iter().map(|member| &member.span);
        Some(MemberId { script, index: spans.position(|span| span.start == byte || span.contains(&byte))? })
    }

    /// The token that starts at a byte of a script, or else the last before that.
    pub fn spot_at(&self, script: &'p str, byte: usize) -> Option<Spot<'p>> {
        let lines = self.lines.get(script)?;
        let line = lines.partition_point(|line| line.tokens[0].start <= byte).checked_sub(1)?;
        Some(Spot {
            script,
            line,
            place: lines[line].tokens.partition_point(|token| token.start <= byte) - 1,
        })
    }

    fn line(&self, spot: Spot) -> &Line<'p> {
        &self.lines[spot.script][spot.line]
    }

    /// The tokens of a spot's statement before it, and those from it on.
    pub fn around(&self, spot: Spot) -> (&[Token<'p>], &[Token<'p>]) {
        self.line(spot).tokens.split_at(spot.place)
    }

    pub fn token(&self, spot: Spot) -> Token<'p> {
        self.around(spot).1[0]
    }

    /// A spot's file and line, as in `player.gd:8`.
    pub fn location(&self, spot: Spot) -> String {
        self.project.sources.location(spot.script, self.token(spot).start)
    }

    /// The tokens of the statement that declares a member.
    pub fn declaration(&self, id: MemberId<'p>) -> &[Token<'p>] {
        let spot = self.spot_at(id.script, self.member(id).span.start.saturating_sub(1));
        spot.map_or(&[], |spot| &self.line(spot).tokens)
    }

    /// Whether a member is given its value only once its node is ready.
    pub fn is_onready(&self, id: MemberId<'p>) -> bool {
        let Some(spot) = self.spot_at(id.script, self.member(id).span.start.saturating_sub(1)) else {
            return false;
        };
        let above = self.lines[id.script][..spot.line].iter().rev();
        let annotations = above.take_while(|line| end_of_annotations(&line.tokens) == line.tokens.len());
        annotations
            .chain([self.line(spot)])
            .any(|line| line.tokens.iter().any(|token| token.text == "@onready"))
    }

    /// Whether a member belongs to its script, and not to each object of that.
    pub fn is_static(&self, id: MemberId<'p>) -> bool {
        self.is_constant(id) || self.declaration(id).iter().any(|token| token.text == "static")
    }

    pub fn spots_of(&self, word: &str) -> impl Iterator<Item = Spot<'p>> + use<'_, 'p> {
        self.words.get(word).into_iter().flatten().copied()
    }

    /// The script that a name before a dot stands for, where that is known without running anything.
    fn script_named(&self, name: &str, from: &'p str) -> Option<&'p str> {
        let preloaded = || {
            let alias = self.member_named(from, name).filter(|alias| self.is_constant(*alias))?;
            let text = &self.project.sources.text(alias.script)[self.member(alias).span.clone()];
            let path = text.strip_prefix("preload(")?.split(['"', '\'']).nth(1)?;
            let sources = &self.project.sources;
            Some(&**sources.scripts.get_key_value(&sources.resolve(path, alias.script))?.0)
        };
        if name == "self" { Some(from) } else { preloaded().or(self.globals.get(name).copied()) }
    }

    /// Each place that reads a member, or may.
    pub fn uses_of(&self, id: MemberId<'p>) -> Vec<Use<'p>> {
        let name = &*self.member(id).name;
        let judge = |spot: Spot<'p>| {
            let (before, from) = self.around(spot);
            let owner = match before {
                [.., Token { text: "var" | "const" | "func" | "signal", .. }] => return None,
                _ if from.get(1).is_some_and(|next| next.text == "=") => return None,
                [.., Token { text: ".", .. }, _, Token { text: ".", .. }] => None,
                [.., owner, Token { text: ".", .. }] => self.script_named(owner.text, spot.script),
                // An inner class may extend any script.
                _ if self.line(spot).is_in_inner_class && self.member_named(spot.script, name).is_none() => {
                    None
                }
                _ => Some(spot.script),
            };
            match owner {
                Some(script) => {
                    (self.member_named(script, name) == Some(id)).then_some(Use { spot, is_sure: true })
                }
                None => Some(Use { spot, is_sure: false }),
            }
        };
        self.spots_of(name).filter_map(judge).collect()
    }

    /// Whether a spot names a member of the outer class from within an inner one, which sees only its constants.
    pub fn reaches_outward(&self, spot: Spot) -> bool {
        self.line(spot).is_in_inner_class && self.around(spot).0.last().is_none_or(|last| last.text != ".")
    }

    /// Each bracket that a spot lies within, innermost first: the token before it, and the tokens from it on.
    fn brackets(&self, spot: Spot) -> impl Iterator<Item = (&str, &[Token<'p>])> {
        let tokens = &self.line(spot).tokens;
        let mut depth = 0;
        let opens = move |place: &usize| {
            depth += tokens[*place].nesting();
            let is_outer = depth > 0;
            depth = depth.min(0);
            is_outer
        };
        (0..spot.place)
            .rev()
            .filter(opens)
            .map(|place| (tokens[..place].last().map_or("", |word| word.text), &tokens[place..]))
    }

    pub fn context(&self, spot: Spot<'p>) -> Context<'p> {
        let line = self.line(spot);
        let before = &line.tokens[..spot.place];
        let follows = |word: &str| before.iter().any(|token| token.text == word);
        let end_of_pattern = || find_outside(&line.tokens, |token| matches!(token.text, ":" | "when"));
        // A lambda among a call's arguments is one statement, however many lines it has.
        let is_in_lambdas_match =
            before.windows(2).any(|pair| pair[0].text != "." && pair[1].text == "match");
        if spot.place < end_of_annotations(&line.tokens) {
            Context::Annotation
        } else if self.brackets(spot).any(|(callee, _)| callee == "preload") {
            Context::Compiled
        } else if let Some(id) =
            self.member_at(spot.script, self.token(spot).start).filter(|_| !follows("func"))
        {
            Context::Initialiser(id)
        } else if follows("enum")
            || follows("const")
            || is_in_lambdas_match
            || line.is_pattern && end_of_pattern().is_none_or(|end| spot.place < end)
            || self.has_inferred_type(spot) && self.is_folded(spot)
        {
            Context::Compiled
        } else {
            Context::Function(if line.is_in_lambda { ANY_TIME } else { line.function })
        }
    }

    /// Whether a spot is an argument of a generic function that is given nothing but constants.
    fn is_folded(&self, spot: Spot) -> bool {
        let is_variable =
            |token: &Token| token.kind == TokenKind::Word && token.text.starts_with(char::is_lowercase);
        self.brackets(spot).any(|(callee, from)| {
            let arguments = bracketed(from).map(|(arguments, _)| arguments.concat()).unwrap_or_default();
            let own = self.token(spot);
            GENERIC_FUNCTIONS.contains(&callee)
                && !arguments.iter().any(|token| *token != own && is_variable(token))
        })
    }

    /// Whether the type of the value at a spot can decide that of the whole expression, as in `2 * x` but not `f(x)`.
    pub fn decides_type(&self, spot: Spot) -> bool {
        self.brackets(spot).all(|(before, from)| {
            let is_call = before.ends_with(|last: char| last.is_alphanumeric() || last == '_');
            from[0].text == "("
                && (!is_call || KEYWORDS.contains(&before) || GENERIC_FUNCTIONS.contains(&before))
        })
    }

    /// Whether Godot takes a variable's type from the value at a spot, which must then have a type of its own.
    pub fn has_inferred_type(&self, spot: Spot) -> bool {
        let before = self.around(spot).0;
        let is_sign = |pair: &[Token]| pair[1].text == ":=" || (pair[0].text, pair[1].text) == (":", "=");
        // Within a lambda the brackets around a spot are no part of its statement.
        let is_in_lambda = before.iter().skip(2).any(|token| token.text == "func");
        let is_parameter = before.iter().take(2).any(|token| token.text == "func");
        (before.windows(2).any(is_sign) || before.iter().any(|token| token.text == "for"))
            && (is_in_lambda || is_parameter || self.decides_type(spot))
    }
}
