//! Reading the statements of a script for what they declare and store.

use super::Fault;
use super::evaluate::Reader;
use super::program::{Declared, Place};
use super::types::{Extent, Type};
use crate::engines::godot::tokens::{Statement, Token, TokenKind};
use std::rc::Rc;

/// Words that begin a clause, and mean nothing for a type.
const PLAIN_KEYWORDS: [&str; 8] = ["if", "elif", "else", "while", "match", "static", "when", "pass"];
/// The parameter that Godot gives a frame's time in, under its usual names.
const DELTA_NAMES: [&str; 2] = ["delta", "_delta"];

impl<'p> Declared<'p> {
    pub(super) fn into_type(self) -> Type<'p> {
        match self {
            Self::Anything => Type::Unknown,
            Self::Enum => Type::Whole(None),
            Self::Fixed(fixed) => fixed,
        }
    }
}

impl<'r, 'p> Reader<'r, 'p> {
    pub fn read_statement(&mut self, statement: &'r Statement<'p>) {
        self.rest = &statement.tokens;
        if statement.indent <= self.function.1 {
            self.function = ("", statement.indent);
        }
        if matches!(self.peek(), "signal" | "class_name" | "extends" | "class") {
            return;
        }
        while !self.rest.is_empty() {
            self.clause();
        }
    }

    /// Reads one declaration or expression, and always at least one token. Returns its type.
    pub fn clause(&mut self) -> Type<'p> {
        let (before, keyword) = (self.rest.len(), self.peek());
        if matches!(keyword, "get" | "set")
            && let Some(member) = self.open_member()
        {
            self.accessor(member);
            return Type::Other;
        }
        if !matches!(keyword, "var" | "const" | "func" | "for" | "return" | "enum")
            && !PLAIN_KEYWORDS.contains(&keyword)
        {
            let value = self.expression().value;
            if self.rest.len() == before {
                self.next();
            }
            return value;
        }
        let byte = self.byte();
        self.next();
        match keyword {
            "var" | "const" => _ = self.variable(keyword == "const"),
            "func" => self.function_head(),
            "for" => self.loop_head(byte),
            "enum" => self.enumeration(byte),
            "return" => {
                let value = self.expression().value.varying();
                self.store(self.open_member().unwrap_or(self.place("")), value, byte);
            }
            _ => {}
        }
        Type::Other
    }

    /// The place of a name that is declared here.
    fn place(&self, name: &'p str) -> Place<'p> {
        Place { script: self.script, function: self.function.0, name }
    }

    /// The member whose getter or setter is being read, if one is.
    fn open_member(&self) -> Option<Place<'p>> {
        let member = Place { script: self.script, function: "", name: self.function.0 };
        let is_member = !member.name.is_empty() && self.known.variables.contains_key(&member);
        is_member.then_some(member)
    }

    /// Reads the head of a member's getter or setter: `set(value)`, `set = name` or `get = name`.
    fn accessor(&mut self, member: Place<'p>) {
        let (byte, is_setter) = (self.byte(), self.peek() == "set");
        self.next();
        if self.take("=")
            && let Some(Token { text: function, .. }) = self.next()
        {
            let in_function = |name| Place { script: member.script, function, name };
            let parameter =
                self.known.functions.get(&(member.script, function)).and_then(|names| names.first());
            let (from, to) = match parameter.filter(|_| is_setter) {
                Some(name) => (member, in_function(name)),
                None => (in_function(""), member),
            };
            self.store(to, self.known.read(&from), byte);
        } else if is_setter
            && let [Token { text: "(", .. }, name, Token { text: ")" | ":", .. }, ..] = self.rest
        {
            self.declare(self.place(name.text), Declared::Anything);
            self.store(self.place(name.text), self.known.read(&member), byte);
        }
    }

    /// Reads the type after a name, if it has one.
    fn annotation(&mut self) -> Declared<'p> {
        match self.rest {
            [Token { text: ":", .. }, next, ..]
                if next.kind == TokenKind::Word && !matches!(next.text, "set" | "get") =>
            {
                self.next();
                self.type_name()
            }
            _ => Declared::Anything,
        }
    }

    pub fn type_name(&mut self) -> Declared<'p> {
        let mut name = self.next().map_or("", |token| token.text);
        let is_dotted = self.peek() == ".";
        while self.take(".") {
            name = self.next().map_or("", |token| token.text);
        }
        let mut items = Vec::new();
        if self.take("[") {
            while !self.rest.is_empty() && !self.take("]") {
                items.push(self.nested(|reader| reader.type_name().into_type().into()).value);
                self.take(",");
            }
        }
        let is_enum =
            || self.program.project.sources.scripts.values().any(|script| script.enums.contains_key(name));
        Declared::Fixed(match (name, &items[..]) {
            ("Variant" | "Array" | "Dictionary", []) => return Declared::Anything,
            (_, [Type::Whole(_), item]) => {
                Type::Collection(Rc::new(vec![(Type::Unknown, item.clone())]), Extent::WholeKeys)
            }
            (_, [.., item]) => Type::holding(item.clone()),
            ("int", _) => Type::Whole(None),
            ("float" | "bool" | "void" | "Vector2" | "Vector3", _) => Type::Other,
            ("Vector2i" | "Vector3i" | "Vector4i" | "Rect2i", _) => Type::WholeVector,
            ("String" | "StringName", _) => Type::Text(None),
            ("PackedInt32Array" | "PackedInt64Array" | "PackedByteArray", _) => {
                Type::holding(Type::Whole(None))
            }
            _ if name.starts_with("Packed") && name.ends_with("Array") => Type::holding(Type::Other),
            _ if let Some(script) = self.program.globals.get(name) => Type::Script(script),
            _ if is_dotted || is_enum() => return Declared::Enum,
            _ => Type::Other,
        })
    }

    /// Reads a variable, a constant or a parameter, and returns its name.
    fn variable(&mut self, is_constant: bool) -> &'p str {
        let Some(name) = self.next() else { return "" };
        let mut declared = self.annotation();
        if DELTA_NAMES.contains(&name.text)
            && declared == Declared::Anything
            && matches!(self.peek(), "," | ")")
        {
            declared = Declared::Fixed(Type::Other);
        }
        // A member's setter and getter are read as its function.
        let place = self.place(name.text);
        self.declare(place, declared);
        if matches!(self.rest, [Token { text: ":", .. }, Token { text: "=", .. }, ..]) {
            self.next();
        }
        if self.take("=") || self.take(":=") {
            let value = self.expression().value;
            self.store(place, if is_constant { value } else { value.varying() }, name.start);
        }
        if place.function.is_empty() && self.take(":") {
            self.function.0 = name.text;
        }
        name.text
    }

    /// Reads what follows `func`. A lambda's parameters are variables of the function that it is in.
    fn function_head(&mut self) {
        let is_named = self.peek() != "(" && self.function.0.is_empty();
        let name = if self.peek() == "(" { "" } else { self.next().map_or("", |token| token.text) };
        if is_named {
            self.function.0 = name;
        }
        let mut parameters = Vec::new();
        self.take("(");
        while !self.rest.is_empty() && !self.take(")") {
            parameters.push(self.nested(|reader| Type::Text(Some(reader.variable(false))).into()).value);
            self.take(",");
        }
        let returned = if self.take("-") && self.take(">") { self.type_name() } else { Declared::Anything };
        let names = parameters.iter().map(|name| if let Type::Text(Some(name)) = name { *name } else { "" });
        if is_named {
            self.known.functions.insert((self.script, name), names.collect());
            self.known.add_owner(name, self.script);
            self.declare(self.place(""), returned);
        } else {
            names.for_each(|name| self.store(self.place(name), self.lambda_argument.clone(), self.byte()));
        }
    }

    fn loop_head(&mut self, byte: usize) {
        let Some(name) = self.next() else { return };
        let (place, declared) = (self.place(name.text), self.annotation());
        self.declare(place, declared);
        self.take("in");
        let item = self.expression().value.any_item();
        self.store(place, item, byte);
    }

    fn enumeration(&mut self, byte: usize) {
        let name = if self.peek() == "{" { None } else { self.next() };
        self.take("{");
        let mut entries = Vec::new();
        while let Some(key) = self.next().filter(|key| key.text != "}") {
            let value = if self.take("=") { self.expression().value } else { Type::Whole(None) };
            if value == Type::Changed {
                self.fault(key.start, Fault::NeedsWhole);
            }
            entries.push((key.text, value));
            self.take(",");
        }
        let constants = match name {
            Some(name) => {
                let items = entries.into_iter().map(|(key, value)| (Type::Text(Some(key)), value));
                vec![(name.text, Type::collection(items.collect(), Extent::FixedDictionary))]
            }
            None => entries,
        };
        for (name, value) in constants {
            self.declare(self.place(name), Declared::Anything);
            self.store(self.place(name), value, byte);
        }
    }
}
