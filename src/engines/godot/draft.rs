//! From a script's member and its literal to the CVars that they come to.

use super::anchor::Anchor;
use super::hints::Choice;
use super::literal::{Literal, Number};
use super::script::{Member, MemberKind, Script};
use super::tree::Sources;
use super::tunable::{Site, Spelling};
use crate::cvar::Value;
use crate::preset::schema::Entry;
use crate::text::excerpt;

/// A value that is about to become a tunable.
pub(super) struct Draft {
    pub entry: Entry,
    pub site: Site,
    pub spelling: Spelling,
    pub anchor: Anchor,
    pub long_name: String,
}

impl Draft {
    pub fn new(name: String, default: Value, site: Site, spelling: Spelling) -> Self {
        let entry = Entry { name, default: Some(default), ..Entry::default() };
        Self { entry, site, spelling, anchor: Anchor::Setting, long_name: String::new() }
    }

    pub fn of_number(name: String, number: &Number, must_be_whole: bool, file: &str) -> Self {
        let default =
            if must_be_whole { Value::Int(number.value as i64) } else { Value::Float(number.value) };
        let spelling = if number.is_int { Spelling::WholeWherePossible } else { Spelling::Plain };
        Self::new(name, default, Site::of(file, number.span.clone()), spelling)
    }
}

/// The values of a member's enum, and what comes before their names in a script.
fn enum_of(sources: &Sources, path: &str, script: &Script, member: &Member) -> Option<(Vec<Choice>, String)> {
    let of_value = script.text[member.span.clone()].rsplit_once('.').map(|(owner, _)| owner);
    let type_name = member.type_name.as_deref().or(of_value)?;
    let (owner, name) = match type_name.split_once('.') {
        Some((class, name)) => (sources.paths_by_class.get(class)?.as_str(), name),
        None => (path, type_name),
    };
    let choices = sources.lineage(owner).find_map(|(_, script)| script.enums.get(name))?;
    Some((choices.clone(), format!("{type_name}.")))
}

/// The CVars that a member comes to, or why it has none. `literal` is what is written at `site`.
pub(super) fn drafts(
    sources: &Sources,
    name: &str,
    (path, script): (&str, &Script),
    member: &Member,
    literal: Option<Literal>,
    site: Site,
) -> Result<Vec<Draft>, String> {
    let type_name = member.type_name.as_deref().unwrap_or_default();
    let written = excerpt(&sources.text(&site.file)[site.span.clone()]);
    let site =
        if literal.is_some() { site } else { Site::to_insert(&site.file, site.span.start, " = ".into()) };
    let own_enum = enum_of(sources, path, script, member);
    if let Some((choices, owner)) =
        own_enum.or((!member.hints.choices.is_empty()).then(|| (member.hints.choices.clone(), String::new())))
    {
        let is_text = type_name.starts_with("String") || matches!(literal, Some(Literal::Text(_)));
        let is_held = |choice: &&Choice| match &literal {
            Some(Literal::Text(name) | Literal::Name(name)) => choice.name == *name,
            Some(Literal::Number(number)) => choice.number as f64 == number.value,
            None => choice.number == 0 && !is_text,
            Some(_) => false,
        };
        let held = choices.iter().find(is_held).ok_or("has none of its enum's values")?;
        let text = |Choice { name, number }: &Choice| match () {
            () if is_text => format!("\"{name}\""),
            () if site.file == path && !owner.is_empty() => format!("{owner}{name}"),
            () => number.to_string(),
        };
        let spelling =
            Spelling::Choices(choices.iter().map(|choice| (choice.name.clone(), text(choice))).collect());
        let mut draft = Draft::new(name.into(), Value::Text(held.name.clone()), site.clone(), spelling);
        draft.entry.choices = Some(choices.iter().map(|choice| choice.name.clone()).collect());
        return Ok(vec![draft]);
    }
    let is_int = type_name == "int"
        || member.is_inferred && matches!(&member.literal, Some(Literal::Number(own)) if own.is_int);
    let one = |default| Ok(vec![Draft::new(name.into(), default, site.clone(), Spelling::Plain)]);
    match (literal, type_name) {
        _ if member.hints.is_flags => Err("is a set of flags".into()),
        (Some(Literal::Number(number)), _) => {
            Ok(vec![Draft::of_number(name.into(), &number, is_int, &site.file)])
        }
        (Some(Literal::Flag(flag)), _) => one(Value::Bool(flag)),
        (Some(Literal::Vector(parts, is_whole)), _) => {
            let part = |(axis, part)| Draft::of_number(format!("{name}.{axis}"), part, is_whole, &site.file);
            Ok("xyz".chars().zip(&parts).map(part).collect())
        }
        (None, _) if member.kind == MemberKind::Variable => Err("has no value".into()),
        (None, "float") => one(Value::Float(0.0)),
        (None, "int") => one(Value::Int(0)),
        (None, "bool") => one(Value::Bool(false)),
        (Some(Literal::Text(_)), _) => Err("is text".into()),
        (None, _) => Err("has no number written for it".into()),
        (Some(_), _) if written.contains("load(") || site.file != path => {
            Err("is no number, flag, enum or vector".into())
        }
        (Some(_), _) => Err(format!("is the expression `{written}`, and follows what it is made of")),
    }
}
