//! The `UPROPERTY` defaults of a project's classes: in a header, or in the constructor that overrides that.

use crate::cvar::{SourcePlace, Spot, Value};
use crate::engines::findings::{Findings, Found, Role};
use crate::engines::literal::is_plain_name;
use crate::text::excerpt;
use std::collections::HashMap;

/// Where a member is given a value.
pub(super) struct Setting {
    /// The literal's type and its value, unless the value is no plain literal.
    pub value: Option<(&'static str, Value)>,
    pub location: String,
    /// The file's path from the project's folder.
    pub file: String,
    /// The line of the name that it assigns to.
    pub line: usize,
}

/// A member of a class, or something that its constructor sets on one of its parts.
pub(super) struct Member {
    class: String,
    /// Its name, after those of the parts that it is reached through.
    path: Vec<String>,
    /// Its type, if it is declared with `UPROPERTY`.
    pub kind: Option<String>,
    pub help: String,
    pub location: String,
    pub in_class: Option<Setting>,
    /// Each place in a constructor that sets it.
    pub in_constructor: Vec<Setting>,
}

/// What the files so far say of their classes' members.
#[derive(Default)]
pub(in crate::engines) struct Properties {
    members: Vec<Member>,
    /// Each one's place, by its class and its path.
    places: HashMap<(String, Vec<String>), usize>,
}

/// The type that a property's values are read as, if it is a number or a flag.
fn value_kind(declared: &str, is_flag: bool) -> Option<&'static str> {
    match declared {
        "float" | "double" => Some("float"),
        "bool" => Some("bool"),
        "uint8" | "uint32" if is_flag => Some("bool"),
        "int" | "int8" | "int16" | "int32" | "int64" | "uint8" | "uint16" | "uint32" => Some("int32"),
        _ => None,
    }
}

impl Properties {
    /// Whether a text is worth reading for them.
    pub fn may_be_in(text: &str) -> bool {
        text.contains("UPROPERTY") || text.contains("::")
    }

    /// The member of a class at a path, which is added if it is new.
    pub(super) fn member(&mut self, class: &str, path: Vec<String>, location: &str) -> &mut Member {
        let place = *self.places.entry((class.into(), path.clone())).or_insert(self.members.len());
        if place == self.members.len() {
            self.members.push(Member {
                class: class.into(),
                path,
                kind: None,
                help: String::new(),
                location: location.into(),
                in_class: None,
                in_constructor: Vec::new(),
            });
        }
        &mut self.members[place]
    }

    /// Adds each member that can be tuned as a default, and says why each other is passed over.
    pub fn add_to(self, findings: &mut Findings) {
        let has_properties =
            |class: &str| self.members.iter().any(|own| own.class == class && own.kind.is_some());
        let mut is_unreal_class = HashMap::new();
        for member in &self.members {
            if !*is_unreal_class.entry(&member.class).or_insert_with(|| has_properties(&member.class)) {
                continue;
            }
            match member.found() {
                Ok(found) => findings.found.push(found),
                Err(Some(cause)) => {
                    findings.skipped.push(format!("{}: {} {cause}", member.location, excerpt(&member.name())))
                }
                Err(None) => {}
            }
        }
    }
}

impl Member {
    /// Its CVar's name. As in an ini file, the class has no prefix.
    fn name(&self) -> String {
        let is_prefix = |rest: &&str| rest.starts_with(char::is_uppercase);
        let class = self.class.strip_prefix(['A', 'U', 'F']).filter(is_prefix).unwrap_or(&self.class);
        let (name, parts) = self.path.split_last().map_or(("", &[][..]), |(name, parts)| (name, parts));
        let parts = parts.iter().map(|part| part.strip_prefix("Get").filter(is_prefix).unwrap_or(part));
        [class].into_iter().chain(parts).chain([name]).collect::<Vec<_>>().join(".")
    }

    /// Its default, or why it is passed over. What is no property and no number needs no reason.
    fn found(&self) -> Result<Found, Option<String>> {
        let setting = self.in_constructor.last().or(self.in_class.as_ref());
        let written = setting.and_then(|setting| setting.value.as_ref());
        let after_prefix = self.path.last().and_then(|name| name.strip_prefix('b'));
        let is_flag = after_prefix.is_some_and(|rest| rest.starts_with(char::is_uppercase));
        let kind = match (&self.kind, written) {
            (Some(declared), _) => value_kind(declared, is_flag)
                .ok_or_else(|| format!("is of the type {}, and no number or flag", excerpt(declared)))?,
            // It is declared in the engine, so its literal is all that tells its type.
            (None, Some((kind @ ("float" | "int32"), _))) if !is_flag => kind,
            (None, _) => return Err(None),
        };
        let setting = setting.ok_or("has no default in C++".to_owned())?;
        let fits = |(written, _): &&(&str, Value)| *written != "bool" || kind == "bool";
        let (_, value) = written
            .filter(fits)
            .ok_or_else(|| format!("is not set to a literal of its type at {}", setting.location))?;
        if self.in_constructor.len() > 1 {
            return Err(Some("is set more than once in constructors".into()));
        } else if !is_plain_name(&self.name()) {
            return Err(Some("has a name that cannot be a CVar's".into()));
        }
        let number =
            if let Value::Bool(flag) = value { f64::from(*flag) } else { value.number().unwrap_or_default() };
        let default = match kind {
            "float" => Value::Float(number),
            "bool" => Value::Bool(number != 0.0),
            _ => Value::Int(number as i64),
        };
        let key = format!("{}.{}", self.class, self.path.join("."));
        Ok(Found {
            help: self.help.clone(),
            anchor: SourcePlace {
                file: setting.file.clone(),
                spot: Spot::Property { key, line: setting.line },
            }
            .to_string(),
            ..Found::new(self.name(), default, Role::Declared, setting.location.clone())
        })
    }
}
