//! Reading an expression for its type. What cannot be read is passed over, so that the rest is still seen.

use super::program::{Edits, Knowledge, Place, Program};
use super::types::{Extent, Type};
use super::{Fault, engine};
use crate::engines::godot::literal::Number;
use crate::engines::godot::tokens::{Token, TokenKind};

/// Brackets that nest deeper are passed over.
const MAX_DEPTH: usize = 64;

/// What an expression gives, and where an assignment to it would go.
#[derive(Clone, Default)]
pub(super) struct Operand<'p> {
    pub value: Type<'p>,
    pub target: Target<'p>,
}

#[derive(Clone, Default)]
pub(super) enum Target<'p> {
    #[default]
    None,
    /// Any of these.
    Places(Vec<Place<'p>>),
    /// An item of any of these.
    ItemOf(Vec<Place<'p>>),
    /// A property of Godot's own.
    Property(&'p str),
}

impl<'p> From<Type<'p>> for Operand<'p> {
    fn from(value: Type<'p>) -> Self {
        Self { value, target: Target::None }
    }
}

/// One pass over one script.
pub(super) struct Reader<'r, 'p> {
    pub program: &'r Program<'p>,
    edits: &'r Edits<'p>,
    pub known: &'r mut Knowledge<'p>,
    pub script: &'p str,
    /// The function that is being read, and the indent of its first line.
    pub function: (&'p str, usize),
    /// What is left of the statement.
    pub rest: &'r [Token<'p>],
    /// What a lambda would be called with: an item of the collection whose method is being called.
    pub lambda_argument: Type<'p>,
    depth: usize,
}

impl<'r, 'p> Reader<'r, 'p> {
    pub fn new(
        program: &'r Program<'p>,
        edits: &'r Edits<'p>,
        known: &'r mut Knowledge<'p>,
        script: &'p str,
    ) -> Self {
        Self {
            program,
            edits,
            known,
            script,
            function: ("", 0),
            rest: &[],
            lambda_argument: Type::Unset,
            depth: 0,
        }
    }

    /// The text of the next token, or nothing at the end.
    pub fn peek(&self) -> &'p str {
        self.rest.first().map_or("", |token| token.text)
    }

    /// Where the next token is.
    pub fn byte(&self) -> usize {
        self.rest.first().map_or(0, |token| token.start)
    }

    pub fn next(&mut self) -> Option<Token<'p>> {
        self.rest.split_off_first().copied()
    }

    /// Takes the next token if it is this one.
    pub fn take(&mut self, text: &str) -> bool {
        self.peek() == text && self.next().is_some()
    }

    /// Does some work one bracket deeper, unless that is too deep.
    pub fn nested(&mut self, work: impl FnOnce(&mut Self) -> Operand<'p>) -> Operand<'p> {
        if self.depth >= MAX_DEPTH {
            self.rest = &[];
            return Type::Unknown.into();
        }
        self.depth += 1;
        let operand = work(self);
        self.depth -= 1;
        operand
    }

    /// The items up to a closing bracket, each with its byte. A lambda's last statement stands for it.
    fn items(&mut self, close: &str) -> Vec<(Type<'p>, usize)> {
        let mut items = Vec::new();
        while !self.rest.is_empty() && !self.take(close) {
            let (byte, mut value) = (self.byte(), Type::Unknown);
            while !self.rest.is_empty() && self.peek() != close && !self.take(",") {
                value = self.clause();
            }
            items.push((value, byte));
        }
        items
    }

    fn dictionary(&mut self) -> Type<'p> {
        let mut entries = Vec::new();
        while !self.rest.is_empty() && !self.take("}") {
            let byte = self.byte();
            let key = match self.rest {
                [name, Token { text: "=", .. }, ..] => {
                    self.rest = &self.rest[2..];
                    Type::Text(Some(name.text.trim_matches(['"', '\''])))
                }
                _ => self.expression().value,
            };
            self.take(":");
            let mut value = Type::Unknown;
            while !self.rest.is_empty() && self.peek() != "}" && !self.take(",") {
                value = self.clause();
            }
            if matches!(key, Type::Whole(Some(_)))
                && entries.iter().take(1000).any(|(earlier, _)| *earlier == key)
            {
                self.fault(byte, Fault::KeyTwice);
            }
            entries.push((key, value));
        }
        Type::collection(entries, Extent::FixedDictionary)
    }

    /// What a number would be after the edits, with its sign, if they change it.
    pub fn edited(&self, number: &Token) -> Option<Type<'p>> {
        self.edits.literals.get(&(self.script, number.end())).cloned()
    }

    /// A value with all that follows it and binds tightest: attributes, calls and indices.
    pub fn postfix(&mut self) -> Operand<'p> {
        let mut operand = self.primary();
        loop {
            let byte = self.byte();
            operand = if self.take(".") {
                let Some(name) = self.next() else { return operand };
                self.attribute(operand, name)
            } else if self.take("[") {
                let key = self.items("]").pop().unwrap_or_default().0;
                self.index(operand, &key, byte)
            } else {
                return operand;
            };
        }
    }

    fn primary(&mut self) -> Operand<'p> {
        // These end an expression, and are the caller's.
        if matches!(self.peek(), "," | ")" | "]" | "}" | ":") {
            return Type::Unknown.into();
        }
        let Some(token) = self.next() else { return Type::Unknown.into() };
        let value = match (token.kind, token.text) {
            (TokenKind::Number, _) => self.edited(&token).unwrap_or(match Number::of(&[token]) {
                Some(number) if number.is_int => Type::Whole(Some(number.value as i64)),
                Some(_) => Type::Other,
                // Such as 0xFF.
                None => Type::Whole(None),
            }),
            (TokenKind::Text, text) => Type::Text(Some(text.trim_matches(['"', '\'']))),
            (_, "&" | "^") => return self.nested(Self::primary),
            (_, "(") => self.items(")").pop().unwrap_or_default().0,
            (_, "[") => {
                let items = (0..)
                    .map(|index| Type::Whole(Some(index)))
                    .zip(self.items("]").into_iter().map(|(item, _)| item));
                Type::collection(items.collect(), Extent::FixedArray)
            }
            (_, "{") => self.dictionary(),
            (_, "$" | "%") => {
                self.next();
                while self.take("/") && self.next().is_some() {}
                Type::Other
            }
            (_, "self" | "super") if self.peek() != "(" => Type::Script(self.script),
            (TokenKind::Word, _) => return self.name(token),
            _ => Type::Unknown,
        };
        value.into()
    }

    fn name(&mut self, token: Token<'p>) -> Operand<'p> {
        let local = Place { script: self.script, function: self.function.0, name: token.text };
        let is_own = !self.owners_of(token.text, &Type::Script(self.script)).is_empty();
        if self.known.variables.contains_key(&local) && self.peek() != "(" {
            Operand { value: self.known.read(&local), target: Target::Places(vec![local]) }
        } else if let Some(script) = self.program.globals.get(token.text).filter(|_| !is_own) {
            Type::Script(script).into()
        } else if token.text == "preload" && self.take("(") {
            let named = self.items(")").pop().unwrap_or_default().0;
            let sources = &self.program.project.sources;
            let path = if let Type::Text(Some(path)) = named {
                sources.resolve(path, self.script)
            } else {
                String::new()
            };
            sources.scripts.get_key_value(&path).map_or(Type::Other, |(path, _)| Type::Script(path)).into()
        } else {
            self.attribute(Type::Script(self.script).into(), token)
        }
    }

    fn attribute(&mut self, object: Operand<'p>, name: Token<'p>) -> Operand<'p> {
        if self.take("(") {
            let item = if matches!(object.value, Type::Collection(..)) {
                object.value.any_item()
            } else {
                Type::Unset
            };
            let outer = std::mem::replace(&mut self.lambda_argument, item);
            let arguments = self.items(")");
            self.lambda_argument = outer;
            return self.call(object, name.text, arguments).into();
        }
        let is_part = matches!(name.text, "x" | "y" | "z" | "w");
        let owners = match &object.value {
            Type::Collection(..) => return self.index(object, &Type::Text(Some(name.text)), name.start),
            Type::WholeVector if is_part => {
                return Operand { value: Type::Whole(None), target: Target::Property("_index") };
            }
            Type::WholeVector | Type::Changed | Type::Unset => return object.value.into(),
            Type::Unknown if is_part => return Type::Unknown.into(),
            Type::Other if is_part => return Type::Other.into(),
            other => self.owners_of(name.text, other),
        };
        if owners.is_empty() {
            return Operand { value: engine::property(name.text), target: Target::Property(name.text) };
        }
        let places: Vec<_> =
            owners.into_iter().map(|script| Place { script, function: "", name: name.text }).collect();
        let value = places.iter().fold(Type::Unset, |all, place| all.or(self.known.read(place)));
        Operand { value, target: Target::Places(places) }
    }

    fn index(&mut self, collection: Operand<'p>, key: &Type<'p>, byte: usize) -> Operand<'p> {
        match (&collection.value, key) {
            (Type::Collection(_, Extent::FixedDictionary | Extent::WholeKeys), Type::Changed) => {
                self.fault(byte, Fault::NeedsWhole)
            }
            _ => self.narrow(key, byte),
        }
        let value = collection.value.item(key).unwrap_or_else(|| {
            self.fault(byte, Fault::NoSuchItem);
            Type::Unknown
        });
        let target = match collection.target {
            Target::Places(places) | Target::ItemOf(places) => Target::ItemOf(places),
            _ => Target::None,
        };
        Operand { value, target }
    }

    fn call(&mut self, object: Operand<'p>, name: &'p str, arguments: Vec<(Type<'p>, usize)>) -> Type<'p> {
        let called = if name == "new" { "_init" } else { name };
        let is_collection = matches!(object.value, Type::Collection(..));
        let mut scripts = if is_collection { Vec::new() } else { self.owners_of(called, &object.value) };
        scripts.retain(|script| self.known.functions.contains_key(&(*script, called)));
        let mut result = Type::Unset;
        for script in &scripts {
            let parameters = self.known.functions[&(*script, called)].clone();
            for (parameter, (value, byte)) in parameters.into_iter().zip(&arguments) {
                self.store(
                    Place { script, function: called, name: parameter },
                    value.clone().varying(),
                    *byte,
                );
            }
            result = result.or(self.known.read(&Place { script, function: called, name: "" }));
        }
        match name {
            "new" if matches!(object.value, Type::Script(_)) => object.value,
            _ if !scripts.is_empty() => result,
            _ => self.call_engine(object, name, arguments),
        }
    }

    fn call_engine(
        &mut self,
        object: Operand<'p>,
        name: &'p str,
        arguments: Vec<(Type<'p>, usize)>,
    ) -> Type<'p> {
        for (value, byte) in &arguments {
            if *value == Type::Changed
                && (engine::takes_enum(name) || name == "Color" && arguments.len() == 1)
            {
                self.fault(*byte, Fault::NeedsWhole);
            } else if engine::takes_whole(name) {
                self.narrow(value, *byte);
            }
        }
        let mut values = arguments.iter().map(|(value, _)| value.clone());
        match (&object.value, object.target) {
            (Type::Collection(..), Target::Places(places)) if engine::adds_item(name) => {
                let item = Type::holding(values.next().unwrap_or_default());
                places.into_iter().for_each(|place| self.store(place, item.clone(), self.byte()));
                Type::Other
            }
            (Type::Collection(..), _) if engine::gives_item(name) => object.value.any_item(),
            (Type::Collection(..), _) if matches!(name, "duplicate" | "values" | "slice" | "filter") => {
                object.value.varying()
            }
            // The lambda may give anything, and that may be made of an item.
            (Type::Collection(..), _) if name == "map" => {
                Type::holding(object.value.any_item().or(Type::Unknown))
            }
            (Type::Collection(..), _) if name == "reduce" => object.value.any_item().or(Type::Unknown),
            (Type::Text(_), _) if name == "length" => Type::Whole(None),
            (Type::Script(_), _) if engine::is_generic(name) => {
                values.reduce(super::operators::arithmetic).unwrap_or_default().varying()
            }
            (Type::Unknown | Type::Unset, _) if engine::gives_item(name) => Type::Unknown,
            _ => engine::result_of(name),
        }
    }
}
