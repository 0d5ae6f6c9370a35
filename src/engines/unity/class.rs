//! The C# class that the JSON fills.

use super::{Group, OWN_VALUE};
use crate::cvar::Value;
use crate::engines::exported::{Exported, help_line};
use crate::engines::literal::quote;
use std::collections::HashSet;

/// An `@` lets a keyword be a field's name, and every keyword is all in lower case.
fn escaped(key: &str) -> String {
    if key.len() > 1 && key.chars().all(|c| c.is_ascii_lowercase()) {
        format!("@{key}")
    } else {
        key.to_owned()
    }
}

/// A field's type and initialiser. A field that the JSON lacks keeps that, so it is the CVar's default.
fn type_and_default(own: &Exported) -> (&'static str, String) {
    let default = &own.cvar.default;
    let fits =
        |most: f64| [own.value, default].iter().all(|value| value.number().is_none_or(|n| n.abs() <= most));
    match default {
        Value::Float(_) if fits(f32::MAX.into()) => ("float", default.to_ron() + "f"),
        Value::Float(_) => ("double", default.to_ron()),
        Value::Int(_) => (if fits(i32::MAX.into()) { "int" } else { "long" }, default.to_ron()),
        Value::Bool(_) => ("bool", default.to_ron()),
        Value::Text(text) => ("string", quote(text)),
        Value::Curve(curve) => {
            let keys = curve.spelled(|[x, y]| format!("new UnityEngine.Vector2({x:?}f, {y:?}f)"));
            ("UnityEngine.Vector2[]", format!("{{ {keys} }}"))
        }
    }
}

/// Every name in the file so far. In C# a member may not be named as its class or a class beside it.
struct Taken(HashSet<String>);

impl Taken {
    fn add_fields(&mut self, group: &Group) {
        self.0.extend(group.parts.keys().cloned());
        group.parts.values().for_each(|part| self.add_fields(part));
    }

    fn class_name(&mut self, wanted: &str) -> String {
        let (mut name, mut number) = (wanted.to_owned(), self.0.len());
        while !self.0.insert(name.clone()) {
            (name, number) = (format!("{wanted}_{number}"), number + 1);
        }
        name
    }
}

impl Group<'_> {
    fn class(&self, name: &str, depth: usize, taken: &mut Taken) -> String {
        let (outer, inner) = ("    ".repeat(depth), "    ".repeat(depth + 1));
        let field = |key: &str, own: &Exported| {
            let (help, (kind, default)) = (help_line(&format!("{inner}//"), own.cvar), type_and_default(own));
            format!("{help}{inner}public {kind} {} = {default};\n", escaped(key))
        };
        let member = |(key, group): (&String, &Self)| match group.own {
            Some(own) if group.parts.is_empty() => field(key, own),
            _ => {
                let level = if depth > 0 { (depth + 1).to_string() } else { String::new() };
                let class = taken.class_name(&format!("{key}Group{level}"));
                let body = group.class(&class, depth + 1, taken);
                format!("{inner}public {class} {} = new {class}();\n{body}", escaped(key))
            }
        };
        let own = self.own.map(|own| field(OWN_VALUE, own));
        let members: String = own.into_iter().chain(self.parts.iter().map(member)).collect();
        format!("{outer}[System.Serializable]\n{outer}public class {name}\n{outer}{{\n{members}{outer}}}\n")
    }

    pub fn to_class(&self) -> String {
        let mut taken = Taken(HashSet::new());
        taken.add_fields(self);
        let name = taken.class_name("FeelbenchValues");
        format!("// var values = UnityEngine.JsonUtility.FromJson<{name}>(json);\n")
            + &self.class(&name, 0, &mut taken)
    }
}
