//! Where each value of a RON file lies.
//!
//! `ron` gives values but not their places. Those are needed to put a line on a fault found after
//! parsing, and to change one value while every comment stays.

use std::ops::Range;

const MAX_DEPTH: usize = 24;

/// A value: a scalar, or brackets with children.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Node {
    /// The field name or map key before the colon.
    pub key: Option<Range<usize>>,
    pub span: Range<usize>,
    /// The offset of the comma that follows, if one does.
    pub comma: Option<usize>,
    pub children: Vec<Node>,
}

/// One step down into a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Step<'a> {
    Field(&'a str),
    Index(usize),
}

/// A byte offset and a cause.
type SyntaxFault = (usize, String);

impl Node {
    pub fn parse(text: &str) -> Result<Self, SyntaxFault> {
        let mut cursor = Cursor { text, at: 0 };
        cursor.skip_blank()?;
        // Attributes such as #![enable(implicit_some)] may come first.
        while cursor.rest().starts_with("#!") {
            cursor.at += 2;
            cursor.value(0)?;
            cursor.skip_blank()?;
        }
        if cursor.rest().is_empty() {
            return Err((0, "the file is empty".into()));
        }
        let root = cursor.value(0)?;
        cursor.skip_blank().map(|()| root)
    }

    /// Where the node begins, its key included.
    pub fn start(&self) -> usize {
        self.key.as_ref().map_or(self.span.start, |key| key.start)
    }

    pub fn child(&self, text: &str, step: Step) -> Option<&Self> {
        match step {
            Step::Index(index) => self.children.get(index),
            Step::Field(name) => self.children.iter().find(|child| {
                let key = child.key.clone().map(|key| text[key].trim_matches('"'));
                key == Some(name)
            }),
        }
    }
}

/// The name and the cure of a character that comes with pasted text, and passes for one of RON's.
fn lookalike(letter: char) -> Option<(&'static str, &'static str)> {
    Some(match letter {
        '\u{a0}' | '\u{2007}' | '\u{202f}' => ("a no-break space", "type a plain space"),
        '\u{1680}' | '\u{2000}'..='\u{200a}' | '\u{205f}' | '\u{3000}' => {
            ("a typographic space", "type a plain one")
        }
        '\u{200b}' | '\u{2060}' | '\u{feff}' => ("an invisible character", "delete it"),
        '“' | '”' | '„' => ("a curly quote", "type a straight one"),
        '−' | '–' => ("a typographic minus", "type a plain `-`"),
        _ => return None,
    })
}

struct Cursor<'a> {
    text: &'a str,
    at: usize,
}

impl Cursor<'_> {
    fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    fn eat(&mut self, token: char) -> bool {
        let found = self.rest().starts_with(token);
        self.at += usize::from(found);
        found
    }

    fn skip_blank(&mut self) -> Result<(), SyntaxFault> {
        loop {
            let is_blank = |c: char| c.is_whitespace() && lookalike(c).is_none();
            self.at = self.text.len() - self.rest().trim_start_matches(is_blank).len();
            if let Some((letter, (name, cure))) =
                self.rest().chars().next().and_then(|c| Some((c, lookalike(c)?)))
            {
                return Err((self.at, format!("this is {name} (U+{:04X}); {cure}", u32::from(letter))));
            }
            if self.rest().starts_with("//") {
                self.at += self.rest().find('\n').unwrap_or(self.rest().len());
            } else if self.rest().starts_with("/*") {
                self.block_comment()?;
            } else {
                return Ok(());
            }
        }
    }

    fn block_comment(&mut self) -> Result<(), SyntaxFault> {
        let (start, mut depth) = (self.at, 0);
        loop {
            match &self.text.as_bytes()[self.at..] {
                [b'/', b'*', ..] => (depth, self.at) = (depth + 1, self.at + 2),
                [b'*', b'/', ..] => (depth, self.at) = (depth - 1, self.at + 2),
                [_, ..] => self.at += 1,
                [] => return Err((start, "this comment is never closed".into())),
            }
            if depth == 0 {
                return Ok(());
            }
        }
    }

    fn value(&mut self, depth: usize) -> Result<Node, SyntaxFault> {
        let start = self.at;
        let mut children = Vec::new();
        if !self.string()? {
            let ends_word =
                |c: char| c.is_whitespace() || "()[]{},:\"/".contains(c) || lookalike(c).is_some();
            self.at += self.rest().find(ends_word).unwrap_or(self.rest().len());
            let word_end = self.at;
            self.skip_blank()?;
            let is_name = self.text[start..].starts_with(char::is_alphabetic);
            let bare = word_end == start;
            match self.rest().chars().next() {
                Some('(') if bare || is_name => children = self.items(')', depth)?,
                Some('[') if bare => children = self.items(']', depth)?,
                Some('{') if bare => children = self.items('}', depth)?,
                Some(c) if bare => return Err((start, format!("expected a value, found `{c}`"))),
                None if bare => return Err((start, "the file ends too soon".into())),
                _ => self.at = word_end,
            }
        }
        Ok(Node { key: None, span: start..self.at, comma: None, children })
    }

    /// Skips a plain or raw string, if one starts here.
    fn string(&mut self) -> Result<bool, SyntaxFault> {
        let unclosed = (self.at, "this text has no closing quote".to_owned());
        if let Some(raw) = self.rest().strip_prefix('r') {
            let hashes = raw.bytes().take(255).take_while(|b| *b == b'#').count();
            let Some(body) = raw[hashes..].strip_prefix('"') else {
                return Ok(false);
            };
            let length = body.find(&format!("\"{}", &raw[..hashes]));
            self.at += length.ok_or(unclosed)? + 2 * hashes + 3;
            return Ok(true);
        }
        if !self.eat('"') {
            return Ok(false);
        }
        let mut escaped = false;
        let closes = |byte| {
            let closes = byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
            closes
        };
        self.at += self.rest().bytes().position(closes).ok_or(unclosed)? + 1;
        Ok(true)
    }

    fn items(&mut self, close: char, depth: usize) -> Result<Vec<Node>, SyntaxFault> {
        let open = self.at;
        if depth >= MAX_DEPTH {
            let cause = format!("brackets nest deeper than the limit of {MAX_DEPTH}");
            return Err((open, cause));
        }
        self.at += 1;
        let mut items: Vec<Node> = Vec::new();
        loop {
            self.skip_blank()?;
            if self.eat(close) {
                return Ok(items);
            }
            if self.rest().is_empty() {
                return Err((open, format!("this bracket has no closing `{close}`")));
            }
            if let Some(last) = items.last().filter(|last| last.comma.is_none()) {
                let cause = format!("expected a comma or `{close}` after this value");
                return Err((last.span.end, cause));
            }
            let mut item = self.value(depth + 1)?;
            self.skip_blank()?;
            if self.eat(':') {
                self.skip_blank()?;
                let key = Some(item.span);
                item = self.value(depth + 1)?;
                item.key = key;
                self.skip_blank()?;
            }
            item.comma = self.eat(',').then(|| self.at - 1);
            items.push(item);
        }
    }
}
