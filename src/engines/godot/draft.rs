//! From a value's declaration and its literal to the CVars that they come to.

use super::anchor::Anchor;
use super::hints::{Choice, Hints};
use super::literal::{Literal, Number, parts};
use super::script::{Member, MemberKind, Script};
use super::site::Site;
use super::tree::Sources;
use super::tunable::{Holder, Rank, Spelling, Tunable};
use crate::cvar::{Declaration, Value};
use crate::preset::schema::{Entry, declaration};
use crate::text::excerpt;

/// The most values of one array or dictionary that are offered unasked.
const MAX_PARTS: usize = 32;
const MAX_PART_DEPTH: usize = 3;

/// A value that is about to become a tunable.
pub(super) struct Draft {
    pub entry: Entry,
    pub site: Site,
    pub spelling: Spelling,
    pub anchor: Anchor,
    pub long_name: String,
    pub holder: Holder,
    pub member: Option<(String, String)>,
    pub setters: Vec<String>,
    pub shared_with: Option<String>,
}

impl Draft {
    pub fn new(name: String, default: Value, site: Site, spelling: Spelling) -> Self {
        Self {
            entry: Entry { name, default: Some(default), ..Entry::default() },
            site,
            spelling,
            anchor: Anchor::Setting,
            long_name: String::new(),
            holder: Holder::default(),
            member: None,
            setters: Vec::new(),
            shared_with: None,
        }
    }

    pub fn of_number(name: String, number: &Number, must_be_whole: bool, site: Site) -> Self {
        let default =
            if must_be_whole { Value::Int(number.value as i64) } else { Value::Float(number.value) };
        let spelling = if number.is_int { Spelling::WholeWherePossible } else { Spelling::Plain };
        Self::new(name, default, site, spelling)
    }

    /// The tunable. `location` is its file and its line.
    pub fn finish(self, rank: Rank, heading: &str, location: &str) -> Result<Tunable, String> {
        let Self { mut entry, site, spelling, anchor, long_name, holder, member, setters, shared_with } =
            self;
        if !setters.is_empty() {
            entry.help += &format!(" It is set at {} too, which may undo a change.", setters.join(" and "));
        }
        let place = if site.is_written() { "It is written in" } else { "A change is added to" };
        entry.help = format!("{} {place} {location}.", entry.help).trim().into();
        entry.anchor = anchor.to_string();
        let cvar = declaration(entry)?;
        let (heading, others) = (heading.into(), Vec::new());
        Ok(Tunable {
            cvar,
            rank,
            heading,
            site,
            setting: None,
            spelling,
            anchor,
            long_name,
            holder,
            member,
            setters,
            shared_with,
            others,
        })
    }
}

/// What a value's declaration says of it, beside its literal.
#[derive(Clone, Debug, Default)]
pub(super) struct Declared {
    pub hints: Hints,
    /// What comes before the names of its enum's values in a script.
    enum_owner: String,
    pub is_whole: bool,
    is_text: bool,
    /// Whether its script gives it in degrees, by `deg_to_rad`.
    is_in_degrees: bool,
    pub help: String,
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

impl Declared {
    pub fn by_hints(hints: Hints, is_whole: bool) -> Self {
        Self { hints, is_whole, ..Self::default() }
    }

    /// What the script at a path says of one of its members.
    pub fn by_script(sources: &Sources, path: &str, member: &Member) -> Self {
        let type_name = member.type_name.as_deref().unwrap_or_default();
        let is_int = matches!(&member.literal, Some(Literal::Number(own)) if own.is_int);
        let mut declared = Self {
            hints: member.hints.clone(),
            enum_owner: String::new(),
            is_whole: type_name == "int" || type_name.ends_with("int]") || member.is_inferred && is_int,
            is_text: type_name.starts_with("String"),
            is_in_degrees: matches!(member.literal, Some(Literal::Degrees(_))),
            help: member.doc.chars().take(1000).collect(),
        };
        if let Some(own_enum) = enum_of(sources, path, &sources.scripts[path], member) {
            (declared.hints.choices, declared.enum_owner) = own_enum;
        }
        declared
    }

    /// The same, where an angle that is written in radians is tuned in those.
    pub fn in_written_unit(self) -> Self {
        Self { is_in_degrees: false, ..self }
    }

    /// A member's own value as a scene file would have it, unless that has to be worked out.
    pub fn for_scene(&self, text: &str) -> Option<String> {
        match Literal::read(text) {
            Literal::Name(name) if !self.hints.choices.is_empty() => {
                Some(self.hints.choices.iter().find(|choice| choice.name == name)?.number.to_string())
            }
            _ => super::literal::for_scene(text),
        }
    }

    /// The value at a site, or why that is none.
    pub fn draft(&self, sources: &Sources, name: &str, site: Site) -> Result<Draft, String> {
        let text = site.literal(sources);
        let is_in_script = site.file.ends_with(".gd");
        let name = name.to_owned();
        let mut draft = match Literal::read(text) {
            literal if !self.hints.choices.is_empty() => self.choice(name, &literal, site)?,
            _ if self.hints.is_flags => return Err("is a set of flags".into()),
            Literal::Degrees(angle) => {
                in_degrees(Draft::of_number(name, &angle, false, site.part(angle.span.clone())))
            }
            Literal::Number(angle) if self.is_in_degrees => {
                // Godot keeps seven digits, so the degrees are good for about six.
                let degrees = format!("{:.5e}", angle.value.to_degrees()).parse().unwrap_or_default();
                in_degrees(Draft::new(name, Value::Float(degrees), site, Spelling::Radians))
            }
            Literal::Number(number) => Draft::of_number(name, &number, self.is_whole, site),
            Literal::Flag(flag) => Draft::new(name, Value::Bool(flag), site, Spelling::Plain),
            Literal::Text(_) => return Err("is text".into()),
            _ if text.contains("load(") || !is_in_script => {
                return Err("is no number, flag, enum or vector".into());
            }
            _ => {
                return Err(format!("is the expression `{}`, and follows what it is made of", excerpt(text)));
            }
        };
        draft.entry.help.clone_from(&self.help);
        if draft.holder.is_in_radians {
            let is_of_radians = self.hints.unit == "rad";
            let range = self.hints.range.filter(|_| is_of_radians);
            draft.entry.range =
                range.map(|(low, high)| (low.to_degrees().round(), high.to_degrees().round()));
            draft.entry.range.take_if(|(low, high)| low >= high);
        } else {
            (draft.entry.range, draft.entry.unit) = (self.hints.range, excerpt(&self.hints.unit));
        }
        Ok(draft)
    }

    fn choice(&self, name: String, literal: &Literal, site: Site) -> Result<Draft, String> {
        let choices = &self.hints.choices;
        let is_text = self.is_text || matches!(literal, Literal::Text(_));
        let is_held = |choice: &&Choice| match literal {
            Literal::Text(name) | Literal::Name(name) => choice.name == *name,
            Literal::Number(number) => choice.number as f64 == number.value && !is_text,
            _ => false,
        };
        let held = choices.iter().find(is_held).ok_or("has none of its enum's values")?;
        let is_named = site.file.ends_with(".gd") && !self.enum_owner.is_empty();
        let text = |Choice { name, number }: &Choice| match () {
            () if is_text => format!("\"{name}\""),
            () if is_named => format!("{}{name}", self.enum_owner),
            () => number.to_string(),
        };
        let spelling =
            Spelling::Choices(choices.iter().map(|choice| (choice.name.clone(), text(choice))).collect());
        let mut draft = Draft::new(name, Value::Text(held.name.clone()), site, spelling);
        draft.entry.choices = Some(choices.iter().map(|choice| choice.name.clone()).collect());
        Ok(draft)
    }

    /// What it says of a part of the value, which may be of whole numbers by its own type.
    pub fn of_part(&self, is_whole: bool) -> Self {
        Self { is_whole: self.is_whole || is_whole, ..self.clone() }
    }

    /// The value at a site, or else those of its parts, or why there are none. Each holder has the part's steps.
    pub fn drafts(&self, sources: &Sources, name: &str, site: Site) -> Result<Vec<Draft>, String> {
        let mut drafts = Vec::new();
        self.add_parts(sources, name, &site, &[], &mut drafts);
        match drafts.len() {
            0 => self.draft(sources, name, site).map(|draft| vec![draft]),
            1..=MAX_PARTS => Ok(drafts),
            _ => Err(format!(
                "has more than {MAX_PARTS} values, which are tuned once they are picked or named"
            )),
        }
    }

    fn add_parts(
        &self,
        sources: &Sources,
        name: &str,
        site: &Site,
        steps: &[String],
        drafts: &mut Vec<Draft>,
    ) {
        let is_nameable =
            |key: &str| Declaration::check_name(key).is_ok() && !key.contains(['.', ':', '[', ']']);
        for part in parts(site.literal(sources)).into_iter().filter(|part| is_nameable(&part.key)) {
            let (name, site) = (format!("{name}{}", part.suffix()), site.part(part.span.clone()));
            let (declared, steps) = (self.of_part(part.is_whole), [steps, &[part.key]].concat());
            match declared.draft(sources, &name, site.clone()) {
                _ if drafts.len() > MAX_PARTS => return,
                Ok(draft) => drafts.push(Draft { holder: Holder { steps, ..draft.holder }, ..draft }),
                Err(_) if steps.len() < MAX_PART_DEPTH => {
                    declared.add_parts(sources, &name, &site, &steps, drafts)
                }
                Err(_) => {}
            }
        }
    }
}

fn in_degrees(mut draft: Draft) -> Draft {
    draft.entry.unit = "deg".into();
    draft.holder.is_in_radians = true;
    draft
}

/// Where the script at a path gives a member its value, or would.
pub(super) fn site_in_script(path: &str, member: &Member, declared: &Declared) -> Result<Site, String> {
    let unwritten = match member.type_name.as_deref().unwrap_or_default() {
        _ if member.literal.is_some() => return Ok(Site::of(path, member.span.clone())),
        _ if member.kind == MemberKind::Variable && declared.hints.choices.is_empty() => {
            return Err("has no value".into());
        }
        "float" => "0.0",
        "bool" => "false",
        "int" => "0",
        "Vector2" => "Vector2(0.0, 0.0)",
        "Vector3" => "Vector3(0.0, 0.0, 0.0)",
        _ if !declared.hints.choices.is_empty() => "0",
        _ => return Err("has no number written for it".into()),
    };
    Ok(Site::to_add(path, member.span.start, [" = ", unwritten, ""]))
}
