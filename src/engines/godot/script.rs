//! What a GDScript file declares.

use super::hints::{Choice, Hints, numbered};
use super::literal::{Literal, Number};
use super::numbers::{self, BareNumber};
use super::tokens::{Statement, Token, TokenKind, bracketed, find_outside, span_of, statements};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum MemberKind {
    Constant,
    Export,
    Variable,
}

/// A constant or a variable of the script's own class.
#[derive(Clone, Debug)]
pub(super) struct Member {
    pub name: String,
    pub kind: MemberKind,
    /// The type that is written after its name.
    pub type_name: Option<String>,
    /// Whether it takes its type from its value, with `:=`.
    pub is_inferred: bool,
    pub literal: Option<Literal>,
    /// Where its value is, or where one would go.
    pub span: Range<usize>,
    pub hints: Hints,
    /// Its export group.
    pub group: String,
    pub doc: String,
    /// Whether it has a setter or a getter. Godot calls no setter for the value in the script.
    pub has_accessor: bool,
}

/// A statement that gives a variable or a property a value.
#[derive(Clone, Debug)]
pub(super) struct Assignment {
    /// The names before the sign, as `Legs` and `kick` of `$Legs.kick = 3`. `self` is left out.
    pub names: Vec<String>,
    pub byte: usize,
    /// Whether it builds on the value that was there, as `+=` does.
    pub is_relative: bool,
}

#[derive(Debug, Default)]
pub(super) struct Script {
    pub text: String,
    pub class_name: Option<String>,
    /// A class's name or a path.
    pub extends: Option<String>,
    pub members: Vec<Member>,
    pub enums: HashMap<String, Vec<Choice>>,
    /// The values of each enum that has no name.
    pub bare_enums: Vec<Vec<Choice>>,
    /// The names of the signals that it declares.
    pub signals: Vec<String>,
    /// The names of the variables that run code when they are read, its inner classes' too.
    pub getters: Vec<String>,
    pub numbers: Vec<BareNumber>,
    /// The names that its functions assign to.
    pub assigned: HashSet<String>,
    /// The properties of other objects that they add to or take from, as in `body.coins += 1`.
    pub counted: HashSet<String>,
    pub assignments: Vec<Assignment>,
    /// Whether it reads the player's controls.
    pub reads_controls: bool,
    pub strings: Vec<Quote>,
    pub reports: Vec<Report>,
}

/// A string in a script.
#[derive(Debug)]
pub(crate) struct Quote {
    pub text: String,
    /// Whether it is the argument of `load` or `preload`.
    pub is_loaded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ReportKind {
    Event,
    State,
}

/// A call that may tell feelbench.gd of an event or a state. A name is absent where the code works it out.
#[derive(Clone, Debug)]
pub(super) struct Report {
    pub kind: ReportKind,
    /// The kind of event, or the band.
    pub name: Option<String>,
    /// The reason, or the state.
    pub detail: Option<String>,
}

/// What the statements so far mean for the next member.
#[derive(Default)]
struct Pending {
    hints: Hints,
    doc: Vec<String>,
    group: String,
    subgroup: String,
}

impl Pending {
    /// Takes in the annotations that tokens start with, and returns the rest.
    fn annotate<'a, 't>(&mut self, mut tokens: &'a [Token<'t>]) -> &'a [Token<'t>] {
        while let Some((word, rest)) = tokens.split_first().filter(|(word, _)| word.text.starts_with('@')) {
            let (arguments, after) = bracketed(rest).unwrap_or((Vec::new(), rest));
            let title =
                arguments.first().and_then(|first| first.first()?.unquoted()).unwrap_or_default().into();
            match word.text {
                "@export_group" | "@export_category" => (self.group, self.subgroup) = (title, String::new()),
                "@export_subgroup" => self.subgroup = title,
                name => self.hints.add(name, &arguments),
            }
            tokens = after;
        }
        tokens
    }

    /// `tokens` follow `var` or `const`.
    fn member(&mut self, is_constant: bool, tokens: &[Token]) -> Option<Member> {
        let (name, rest) = tokens.split_first()?;
        let sign = find_outside(rest, |token| matches!(token.text, "=" | ":="));
        // A setter or a getter follows a colon of its own.
        let until_colon =
            |tokens: &[Token]| find_outside(tokens, |token| token.text == ":").unwrap_or(tokens.len());
        let typed = rest[..sign.unwrap_or(rest.len())].get(1..).unwrap_or_default();
        let sign = sign.filter(|_| until_colon(typed) == typed.len());
        let typed = &typed[..until_colon(typed)];
        let value = sign.map(|sign| &rest[sign + 1..]).map(|value| &value[..until_colon(value)]);
        let value = value.filter(|value| !value.is_empty());
        let end = typed.last().unwrap_or(name).end();
        let kind = match (is_constant, self.hints.is_exported) {
            (true, _) => MemberKind::Constant,
            (false, true) => MemberKind::Export,
            (false, false) => MemberKind::Variable,
        };
        let groups = [&*self.group, &self.subgroup].into_iter();
        let groups = groups.filter(|title| kind == MemberKind::Export && !title.is_empty());
        Some(Member {
            name: name.text.into(),
            kind,
            type_name: (!typed.is_empty()).then(|| typed.iter().map(|token| token.text).collect()),
            is_inferred: matches!(
                rest,
                [Token { text: ":=", .. }, ..] | [Token { text: ":", .. }, Token { text: "=", .. }, ..]
            ),
            literal: value.map(Literal::of),
            span: value.map_or(end..end, span_of),
            hints: self.hints.clone(),
            group: groups.collect::<Vec<_>>().join(" / "),
            doc: self.doc.join(" ").replace("[br]", ""),
            has_accessor: rest.iter().any(|token| {
                token.text == ":" && token.start >= value.map_or(end, |value| span_of(value).end)
            }),
        })
    }
}

/// `tokens` start with the enum's brace.
fn read_enum(tokens: &[Token]) -> Option<Vec<Choice>> {
    let (items, _) = bracketed(tokens)?;
    let names = items.iter().map(|item| match item {
        [name] => Some((name.text, None)),
        [name, _, number @ ..] => Some((name.text, Some(Number::of(number)?.value as i64))),
        [] => None,
    });
    Some(numbered(names.collect::<Option<Vec<_>>>()?.into_iter()))
}

/// The names of the variables that have a `get`.
fn getters(statements: &[Statement]) -> Vec<String> {
    let mut found = Vec::new();
    // Each variable that the next statement may lie under, with its indent.
    let mut open = Vec::<(usize, &str)>::new();
    for Statement { tokens, indent, .. } in statements {
        open.retain(|(outer, _)| outer < indent);
        open.extend(tokens.windows(2).find(|pair| pair[0].text == "var").map(|pair| (*indent, pair[1].text)));
        let is_getter = |place: usize| {
            let texts: Vec<_> = tokens[place..].iter().take(4).map(|token| token.text).collect();
            matches!(texts[..], ["get", ":" | "=", ..] | ["get", "(", ")", ":"])
                && (place == 0 || matches!(tokens[place - 1].text, ":" | ","))
        };
        if (0..tokens.len()).any(|place| tokens[place].text == "get" && is_getter(place)) {
            found.extend(open.last().map(|(_, name)| name.to_string()));
        }
    }
    found
}

impl Script {
    pub fn parse(text: String) -> Self {
        let (mut script, mut pending) = (Self::default(), Pending::default());
        let statements = statements(&text, 0..text.len());
        for Statement { tokens, indent, doc } in &statements {
            script.note_uses(tokens, *indent > 0);
            script.note_strings(tokens);
            if *indent == 0 {
                pending.doc.extend(doc.iter().map(|line| line.to_string()));
                let rest = pending.annotate(tokens);
                if !rest.is_empty() {
                    script.declare(rest, &mut pending);
                    (pending.hints, pending.doc) = Default::default();
                }
            }
        }
        Self { numbers: numbers::find(&statements), getters: getters(&statements), text, ..script }
    }

    fn declare(&mut self, tokens: &[Token], pending: &mut Pending) {
        match tokens {
            [Token { text: word @ ("var" | "const"), .. }, rest @ ..] => {
                self.members.extend(pending.member(*word == "const", rest))
            }
            [Token { text: "static", .. }, Token { text: "var", .. }, rest @ ..] => {
                self.members.extend(pending.member(false, rest))
            }
            [Token { text: "signal", .. }, name, ..] => self.signals.push(name.text.into()),
            [Token { text: "enum", .. }, Token { text: "{", .. }, ..] => {
                self.bare_enums.extend(read_enum(&tokens[1..]))
            }
            [Token { text: "enum", .. }, name, rest @ ..] => {
                self.enums.extend(read_enum(rest).map(|choices| (name.text.into(), choices)))
            }
            [Token { text: "class_name", .. }, name, rest @ ..] => {
                self.class_name = Some(name.text.into());
                self.extends = extended(rest).or(self.extends.take());
            }
            _ => self.extends = extended(tokens).or(self.extends.take()),
        }
    }

    fn note_strings(&mut self, tokens: &[Token]) {
        for (place, token) in tokens.iter().enumerate() {
            let before = &tokens[..place];
            if let Some(text) = token.unquoted() {
                let is_loaded = match before {
                    // As in `image.load(path)`, which reads the file itself.
                    [.., owner, Token { text: ".", .. }, _, _] if owner.text != "ResourceLoader" => false,
                    _ => matches!(
                        before,
                        [.., Token { text: "load" | "preload", .. }, Token { text: "(", .. }]
                    ),
                };
                self.strings.push(Quote { text: text.into(), is_loaded });
            }
            let kind = match (before.last().map(|dot| dot.text), token.text) {
                (Some("."), "event") => ReportKind::Event,
                (Some("."), "state") => ReportKind::State,
                _ => continue,
            };
            if let Some((arguments, _)) =
                bracketed(&tokens[place + 1..]).filter(|_| tokens[place + 1].text == "(")
            {
                let written = |index: usize| match arguments.get(index)? {
                    [only] | [Token { text: "&", .. }, only] => only.unquoted().map(String::from),
                    _ => None,
                };
                self.reports.push(Report { kind, name: written(0), detail: written(1) });
            }
        }
    }

    fn note_uses(&mut self, tokens: &[Token], is_indented: bool) {
        self.reads_controls |= (0..tokens.len()).any(|place| is_control_read(tokens, place))
            || tokens.iter().any(|token| matches!(token.text, "InputEventKey" | "InputEventMouseMotion"));
        // A timer that is started with a time takes that as its own.
        for call in tokens
            .windows(5)
            .filter(|call| call[2].text == "start" && call[3].text == "(" && call[4].text != ")")
        {
            self.assignments.push(Assignment {
                names: vec![call[0].text.into(), "wait_time".into()],
                byte: call[0].start,
                is_relative: false,
            });
        }
        let sign = find_outside(tokens, |token| matches!(token.text, "=" | "+=" | "-=" | "*=" | "/=" | "%="));
        if let Some(sign) = sign.filter(|_| is_indented && tokens[0].text != "var") {
            let target = tokens[..sign].rsplit(|token| token.text == ":").next().unwrap_or_default();
            let mut names =
                target.iter().filter(|token| token.kind == TokenKind::Word && token.text != "self");
            let all = names.clone().map(|name| name.text.into()).collect();
            self.assignments.push(Assignment {
                names: all,
                byte: tokens[sign].start,
                is_relative: tokens[sign].text != "=",
            });
            self.assigned.extend(names.next().map(|name| name.text.into()));
            self.counted
                .extend(names.next_back().filter(|_| tokens[sign].text != "=").map(|name| name.text.into()));
        }
    }
}

/// Whether the token at a place is a method that reads a control, which is its first argument.
pub(super) fn is_control_read(tokens: &[Token], place: usize) -> bool {
    const OF_INPUT: [&str; 8] = [
        "get_axis",
        "get_vector",
        "get_joy_axis",
        "is_joy_button_pressed",
        "is_key_pressed",
        "is_key_label_pressed",
        "is_physical_key_pressed",
        "is_mouse_button_pressed",
    ];
    /// These are methods of an event too.
    const OF_ACTION: [&str; 9] = [
        "is_action",
        "is_action_pressed",
        "is_action_released",
        "is_action_just_pressed",
        "is_action_just_released",
        "is_action_just_pressed_by_event",
        "is_action_just_released_by_event",
        "get_action_strength",
        "get_action_raw_strength",
    ];
    let [.., owner, Token { text: ".", .. }, method] = &tokens[..=place] else { return false };
    let is_read =
        owner.text == "Input" && OF_INPUT.contains(&method.text) || OF_ACTION.contains(&method.text);
    is_read && tokens.get(place + 1).is_some_and(|next| next.text == "(")
}

fn extended(tokens: &[Token]) -> Option<String> {
    let [Token { text: "extends", .. }, base, ..] = tokens else { return None };
    Some(base.unquoted().unwrap_or(base.text).into())
}
