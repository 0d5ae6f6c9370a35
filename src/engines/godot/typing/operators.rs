//! What GDScript's operators make of their operands' types, and which they refuse.

use super::evaluate::{Operand, Reader, Target};
use super::types::Type;
use super::{Fault, engine};
use crate::engines::godot::tokens::{Token, TokenKind};

const ASSIGNING: u8 = 1;
const COMPARING: u8 = 6;
const SIGN: u8 = 13;

/// How tightly each operator between two values binds.
const BINDINGS: [(&[&str], u8); 13] = [
    (&["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "**="], ASSIGNING),
    (&["as"], 2),
    (&["if"], 3),
    (&["or", "||", "and", "&&"], 4),
    (&["in", "not"], 5),
    (&["==", "!=", "<", ">", "<=", ">="], COMPARING),
    (&["|"], 7),
    (&["^"], 8),
    (&["&"], 9),
    (&["<<", ">>"], 10),
    (&["+", "-"], 11),
    (&["*", "/", "%"], 12),
    (&["**", "is"], 14),
];

/// The type of a sum, a product or the like, with no constant value.
pub(super) fn arithmetic<'p>(left: Type<'p>, right: Type<'p>) -> Type<'p> {
    match (left, right) {
        (Type::Other, _) | (_, Type::Other) => Type::Other,
        (Type::Text(_), _) => Type::Text(None),
        (Type::Changed, _) | (_, Type::Changed) => Type::Changed,
        (Type::Unset, _) | (_, Type::Unset) => Type::Unset,
        (Type::Whole(_), Type::Whole(_)) => Type::Whole(None),
        (Type::Whole(_) | Type::WholeVector, Type::Whole(_) | Type::WholeVector) => Type::WholeVector,
        (left @ Type::Collection(..), right) => left.or(right).varying(),
        _ => Type::Unknown,
    }
}

fn constant(operator: &str, left: i64, right: i64) -> Option<i64> {
    match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        "%" => left.checked_rem(right),
        "&" => Some(left & right),
        "|" => Some(left | right),
        "^" => Some(left ^ right),
        "<<" => left.checked_shl(right.try_into().ok()?),
        ">>" => left.checked_shr(right.try_into().ok()?),
        _ => None,
    }
}

/// What is wrong with an operator between two types, if anything is.
fn fault_of(operator: &str, left: &Type, right: &Type) -> Option<Fault> {
    let other =
        if *left == Type::Changed { Some(right) } else { Some(left).filter(|_| *right == Type::Changed) };
    let is_negative = |side: &Type| matches!(side, Type::Whole(Some(..0)));
    match (operator, other) {
        // It formats text.
        ("%", _) if matches!(left, Type::Text(_)) => None,
        ("%" | "&" | "|" | "^" | "<<" | ">>", Some(_)) => Some(Fault::NeedsWhole),
        ("==" | "!=" | "+" | "-", Some(Type::WholeVector)) => Some(Fault::NeedsWhole),
        ("/", Some(Type::Whole(_) | Type::WholeVector | Type::Changed)) => Some(Fault::WholeDivision),
        ("/", Some(Type::Unknown | Type::Unset)) => Some(Fault::DoubtfulDivision),
        ("/" | "%", _) if *right == Type::Whole(Some(0)) && *left != Type::Other => {
            Some(Fault::DivisionByZero)
        }
        ("<<" | ">>", _) if is_negative(left) || is_negative(right) => Some(Fault::NegativeShift),
        _ => None,
    }
}

impl<'p> Reader<'_, 'p> {
    pub fn expression(&mut self) -> Operand<'p> {
        self.binding_from(ASSIGNING)
    }

    /// The operator that comes next: its text, how many tokens it has, and how tightly it binds.
    fn next_operator(&self) -> Option<(&'p str, usize, u8)> {
        let text = self.program.project.text(self.script);
        let doubled = match self.rest {
            [one, two, ..] if one.kind == TokenKind::Symbol && one.end() == two.start => {
                Some((&text[one.start..two.end()], 2))
            }
            _ => None,
        };
        doubled.into_iter().chain([(self.peek(), 1)]).find_map(|(operator, length)| {
            let (_, binding) = BINDINGS.iter().find(|(operators, _)| operators.contains(&operator))?;
            Some((operator, length, *binding))
        })
    }

    /// An expression whose operators bind at least this tightly.
    fn binding_from(&mut self, least: u8) -> Operand<'p> {
        let mut left = self.nested(Self::prefix);
        while let Some((operator, length, binding)) =
            self.next_operator().filter(|(.., binding)| *binding >= least)
        {
            let byte = self.byte();
            self.rest = &self.rest[length..];
            left = self.infix(left, (operator, binding), byte).into();
        }
        left
    }

    fn prefix(&mut self) -> Operand<'p> {
        let byte = self.byte();
        // An edit of a number replaces its sign too.
        if let [Token { text: "-" | "+", .. }, number, ..] = self.rest
            && let Some(edited) = self.edited(number)
        {
            self.rest = &self.rest[2..];
            return edited.into();
        }
        let operator = self.peek();
        if !matches!(operator, "-" | "+" | "~" | "not" | "!" | "await") {
            return self.postfix();
        }
        self.next();
        let value = self.binding_from(if matches!(operator, "not" | "!") { COMPARING } else { SIGN }).value;
        match (operator, value) {
            ("not" | "!", _) => Type::Other,
            ("-", Type::Whole(Some(number))) => Type::Whole(number.checked_neg()),
            ("~", value) => self.combine("|", value, Type::Whole(None), byte),
            (_, value) => value,
        }
        .into()
    }

    fn infix(&mut self, left: Operand<'p>, (operator, binding): (&'p str, u8), byte: usize) -> Type<'p> {
        match operator {
            "as" => return self.type_name().into_type(),
            "is" => {
                self.take("not");
                if left.value == Type::Changed {
                    self.fault(byte, Fault::NeedsWhole);
                }
                self.type_name();
                return Type::Other;
            }
            "not" => _ = self.take("in"),
            _ => {}
        }
        let right = self.nested(|reader| reader.binding_from(binding + 1)).value;
        match operator {
            "if" if self.take("else") => {
                left.value.or(self.nested(|reader| reader.binding_from(binding)).value)
            }
            "=" => self.assign(left.target, right, byte),
            _ if binding == ASSIGNING => {
                let value = self.combine(operator.trim_end_matches('='), left.value, right, byte);
                self.assign(left.target, value, byte)
            }
            _ if binding <= COMPARING => {
                self.combine(operator, left.value, right, byte);
                Type::Other
            }
            _ => self.combine(operator, left.value, right, byte),
        }
    }

    fn combine(&mut self, operator: &str, left: Type<'p>, right: Type<'p>, byte: usize) -> Type<'p> {
        if let Some(fault) = fault_of(operator, &left, &right) {
            self.fault(byte, fault);
        }
        match (left, right) {
            (Type::Whole(Some(left)), Type::Whole(Some(right))) => {
                Type::Whole(constant(operator, left, right))
            }
            (left, right) => arithmetic(left, right),
        }
    }

    fn assign(&mut self, target: Target<'p>, value: Type<'p>, byte: usize) -> Type<'p> {
        match target {
            Target::Places(places) => {
                places.into_iter().for_each(|place| self.store(place, value.clone().varying(), byte))
            }
            Target::ItemOf(places) => {
                places.into_iter().for_each(|place| self.store(place, Type::holding(value.clone()), byte))
            }
            Target::Property(name) if engine::takes_enum(name) && value == Type::Changed => {
                self.fault(byte, Fault::NeedsWhole)
            }
            Target::Property(name) if engine::takes_whole(name) => self.narrow(&value, byte),
            Target::Property(_) | Target::None => {}
        }
        Type::Other
    }
}
