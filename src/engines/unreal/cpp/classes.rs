//! Reading a file's classes for their properties and their constructors.

use super::properties::{Properties, Setting};
use super::tokens::Token::{self, Mark, Text, Word};
use super::tokens::tokens;
use super::{MAX_TOKENS, arguments, kind_of, literal};

/// A file of C++, under both of the names that it goes by.
pub(in crate::engines) struct SourceFile<'a> {
    /// Its path as messages give it.
    pub shown: &'a str,
    /// Its path from the project's folder, with forward slashes.
    pub from_top: &'a str,
}

/// The place after the bracket that closes the one at a place.
fn past_brackets(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    for (place, token) in tokens.iter().enumerate().skip(open) {
        match token {
            Mark('(' | '{') => depth += 1,
            Mark(')' | '}') if depth <= 1 => return place + 1,
            Mark(')' | '}') => depth -= 1,
            _ => {}
        }
    }
    tokens.len()
}

/// The names that lead to what a statement assigns to, and the tokens of its value: `GetMovement()->Speed = 5`.
fn assignment<'a, 'b>(statement: &'b [Token<'a>]) -> Option<(Vec<String>, &'b [Token<'a>])> {
    let sign = statement.iter().position(|token| *token == Mark('='))?;
    let mut path = Vec::new();
    let mut rest = &statement[..sign];
    while let [Word(name), after @ ..] = rest {
        path.extend(name.split('.').filter(|part| !matches!(*part, "" | "this")).map(String::from));
        rest = match after.strip_prefix(&[Mark('('), Mark(')')]).unwrap_or(after) {
            [] => return Some((path, &statement[sign + 1..])),
            [Mark('-'), Mark('>'), after @ ..] => after,
            _ => return None,
        };
    }
    None
}

/// The names of the object's own members that a statement changes in any way: `A = B = 1`, `if (C) D *= 2`.
fn changed_names<'a>(statement: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    (0..statement.len()).filter_map(|place| match (&statement[..place], &statement[place..]) {
        // A local variable, or a member of something else.
        ([.., Word(kind)], _) if *kind != "else" => None,
        ([.., owner, Mark('-'), Mark('>')], _) if *owner != Word("this") => None,
        (_, [_, Mark('='), Mark('='), ..]) => None,
        (
            _,
            [Word(name), Mark('='), ..]
            | [Word(name), Mark('+' | '-' | '*' | '/' | '|' | '&'), Mark('='), ..],
        ) => Some(*name),
        _ => None,
    })
}

impl Properties {
    /// Takes in a file.
    pub fn read(&mut self, file: &SourceFile, source: &str) {
        let (tokens, lines): (Vec<_>, Vec<_>) = tokens(source).0.into_iter().unzip();
        let reader =
            FileReader { file, source_lines: source.lines().collect(), tokens: &tokens, lines: &lines };
        // Each open brace, with the name of its class if it is one's.
        let mut scopes = Vec::new();
        let mut next_class = None;
        let mut place = 0;
        while place < tokens.len() {
            let class = scopes.last().copied().flatten();
            place = match (&tokens[place..], class) {
                ([Word("UPROPERTY"), Mark('('), ..], Some(class)) => reader.read_property(self, class, place),
                ([Word(name), Mark('('), ..], Some(class)) if *name == class => {
                    reader.read_constructor(self, class, place + 1)
                }
                ([Word(class), Mark(':'), Mark(':'), Word(name), Mark('('), ..], _) if name == class => {
                    reader.read_constructor(self, class, place + 4)
                }
                // A destructor is no constructor.
                ([Mark('~'), ..], _) => place + 2,
                (rest, _) => {
                    match rest {
                        [Word("class" | "struct"), Word(export), Word(name), ..]
                            if export.ends_with("_API") =>
                        {
                            next_class = Some(*name)
                        }
                        [Word("class" | "struct"), Word(name), ..] => next_class = Some(*name),
                        [Mark('{'), ..] => scopes.push(next_class.take()),
                        [Mark('}'), ..] => _ = scopes.pop(),
                        [Mark(';' | ')'), ..] => next_class = None,
                        _ => {}
                    }
                    place + 1
                }
            };
        }
    }
}

/// The tokens of one file, each with its line.
struct FileReader<'a> {
    file: &'a SourceFile<'a>,
    source_lines: Vec<&'a str>,
    tokens: &'a [Token<'a>],
    lines: &'a [usize],
}

impl FileReader<'_> {
    fn location(&self, place: usize) -> String {
        format!("{}:{}", self.file.shown, self.lines[place])
    }

    fn setting(&self, place: usize, value: &[Token]) -> Setting {
        let kind = kind_of(value);
        let is_plain = kind != "FString" && matches!(value, [Word(_)] | [Mark('-'), Word(_)]);
        let value = literal(kind, value).filter(|_| is_plain).map(|value| (kind, value));
        Setting {
            value,
            location: self.location(place),
            file: self.file.from_top.into(),
            line: self.lines[place],
        }
    }

    /// The comment on the lines just above a line, which Unreal shows as a tooltip.
    fn comment_above(&self, line: usize) -> String {
        let above = self.source_lines[..line - 1].iter().rev().map(|line| line.trim()).take(20);
        let mut lines: Vec<_> = above.take_while(|line| line.starts_with(['/', '*'])).collect();
        lines.reverse();
        let words = lines.iter().flat_map(|line| line.trim_matches(['/', '*']).split_whitespace());
        words.collect::<Vec<_>>().join(" ").chars().take(1000).collect()
    }

    /// Reads the `UPROPERTY` at a place. Returns the place after its declaration.
    fn read_property(&self, properties: &mut Properties, class: &str, place: usize) -> usize {
        let start = past_brackets(self.tokens, place + 1);
        let length = self.tokens[start..].iter().take(MAX_TOKENS).position(|token| *token == Mark(';'));
        let declaration = &self.tokens[start..start + length.unwrap_or(0)];
        let value_at = declaration.iter().position(|token| matches!(token, Mark('=' | '{')));
        let named = &declaration[..value_at.unwrap_or(declaration.len())];
        // A flag may be one bit wide.
        let named = named.strip_suffix(&[Mark(':'), Word("1")]).unwrap_or(named);
        let [kind @ .., Word(name)] = named else { return start };
        let member = properties.member(class, vec![name.to_string()], &self.location(place));
        let word = |token: &Token| match token {
            Word("class" | "struct" | "const" | "mutable") | Text(_) => String::new(),
            Word(word) => word.to_string(),
            Mark(mark) => mark.to_string(),
        };
        member.kind = Some(kind.iter().map(word).collect());
        member.location = self.location(place);
        member.help = self.comment_above(self.lines[place]);
        member.in_class = value_at.map(|at| {
            let value: Vec<_> = declaration[at..]
                .iter()
                .filter(|token| !matches!(token, Mark('=' | '{' | '}')))
                .cloned()
                .collect();
            self.setting(start + named.len() - 1, &value)
        });
        start + declaration.len()
    }

    /// Reads the constructor whose parameters open at a place. Returns the place after it.
    fn read_constructor(&self, properties: &mut Properties, class: &str, open: usize) -> usize {
        let mut set = |path: Vec<String>, place: usize, value: &[Token]| {
            properties
                .member(class, path, &self.location(place))
                .in_constructor
                .push(self.setting(place, value));
        };
        let mut place = past_brackets(self.tokens, open);
        while let [Mark(':' | ','), Word(name), Mark('(' | '{'), ..] = &self.tokens[place..] {
            if let Some([value]) = arguments(&self.tokens[place + 2..]).as_deref() {
                set(vec![name.to_string()], place + 1, value);
            }
            place = past_brackets(self.tokens, place + 2);
        }
        if self.tokens.get(place) != Some(&Mark('{')) {
            return place;
        }
        let end = past_brackets(self.tokens, place);
        let mut start = place + 1;
        let mut depth = 0;
        for piece in self.tokens[start..end].split_inclusive(|token| matches!(token, Mark(';' | '{' | '}'))) {
            let statement = piece.strip_suffix(&[Mark(';')]).unwrap_or(piece);
            // What is set under a condition or in a loop may not be what the object ends up with.
            match assignment(statement)
                .filter(|(path, value)| depth == 0 && !path.is_empty() && !value.contains(&Mark('=')))
            {
                Some((path, value)) => set(path, start, value),
                None => {
                    for name in changed_names(statement) {
                        set(vec![name.into()], start, &[]);
                    }
                }
            }
            depth +=
                isize::from(piece.last() == Some(&Mark('{'))) - isize::from(piece.last() == Some(&Mark('}')));
            start += piece.len();
        }
        end
    }
}
