//! From an object and the steps of a name to the literal that decides the value.

use super::address::matching;
use super::nodes::{Layouts, Place};
use crate::engines::godot::draft::{Declared, Draft, site_in_script};
use crate::engines::godot::literal::{Literal, parts};
use crate::engines::godot::script::{Member, MemberKind};
use crate::engines::godot::site::Site;
use crate::engines::godot::tree::{Layer, Object, Sources};
use crate::engines::godot::{classes, curve};
use crate::text::{excerpt, unknown};
use glam::{EulerRot, Mat3, Mat4};
use std::ops::Range;

/// Where the three parts of a Transform3D's origin start among its twelve.
const ORIGIN: usize = 9;

/// Looks up one name, in the objects of one place.
pub(super) struct Lookup<'l, 'a> {
    pub layouts: &'l Layouts<'a>,
    pub place: &'l Place<'a>,
    pub name: &'l str,
}

/// A whole property.
struct Whole {
    /// As its object spells it.
    name: String,
    site: Site,
    /// The file that has its literal now. Any resource in that is named as this file names it.
    source: String,
    declared: Declared,
    /// The path of the script that declares it, if one does.
    script: Option<String>,
}

impl<'a> Lookup<'_, 'a> {
    fn sources(&self) -> &'a Sources {
        self.layouts.sources
    }

    fn script_of(&self, object: &Object) -> String {
        let is_autoload = object.layers.is_empty();
        if is_autoload {
            self.place.autoload_script.clone()
        } else {
            self.sources().script_path(object).unwrap_or_default()
        }
    }

    /// The value that some steps lead to from an object, or why there is none, as the end of a sentence.
    pub fn draft(&self, object: &Object<'a>, steps: &[String]) -> Result<Draft, String> {
        let Some((property, mut rest)) = steps.split_first() else {
            return match object.class() {
                "Curve" => curve::draft(self.name, object),
                _ => Err("is a resource. Name one of its properties after another `:`".into()),
            };
        };
        let Whole { name, mut site, source, mut declared, script } = self.whole(object, property)?;
        let mut holder = object.holder(&self.place.scene);
        holder.steps.push(name.clone());
        if let Some(axis) = self.axis_of_origin(&site, rest) {
            holder.steps.extend_from_slice(rest);
            (site, rest) = (axis, &[]);
        }
        loop {
            let text = site.literal(self.sources());
            if let Some(resource) = self.sources().resource_named(&source, text) {
                return self.draft(&resource, rest);
            }
            let parts = parts(text);
            let Some((step, after)) = rest.split_first() else {
                if let Some(first) = parts.first() {
                    return Err(format!("has parts. Name one, as in {}{}", self.name, first.suffix()));
                }
                break;
            };
            if parts.is_empty() {
                return Err(format!("is a part of `{}`, which is not written in parts", excerpt(text)));
            }
            let keys = || parts.iter().map(|part| &*part.key);
            let part = matching(step, parts.iter(), |part| &part.key).into_iter().next();
            let part = part.ok_or_else(|| format!("is not there: {}", unknown("part", step, keys())))?;
            holder.steps.push(part.key.clone());
            (site, declared, rest) = (site.part(part.span.clone()), declared.of_part(part.is_whole), after);
        }
        let mut draft = declared.draft(self.sources(), self.name, site)?;
        draft.shared_with = script
            .as_deref()
            .filter(|path| draft.site.file == *path)
            .and_then(|path| self.other_user(object, path, &name));
        draft.setters = self.setters(object, &name);
        holder.is_in_radians = draft.holder.is_in_radians;
        Ok(Draft { holder, member: script.map(|script| (script, name)), ..draft })
    }

    /// A node beside those that are named which has a member's value from the script at a path, if there is one.
    fn other_user(&self, object: &Object, script: &str, member: &str) -> Option<String> {
        let layout = self.layouts.layout(&self.place.scene);
        let is_node = object.layers.first().is_some_and(|layer| layer.section.kind == "node");
        let mut users = layout.users_of(script).filter(|_| is_node);
        let other = users.find(|node| !self.place.has(&node.path) && node.property(member).is_none())?;
        Some(other.name().into())
    }

    /// The lines of code that seem to set a property too.
    fn setters(&self, object: &Object, property: &str) -> Vec<String> {
        let sources = self.sources();
        let mut lines = sources.setters.in_script(sources, property, &self.script_of(object));
        lines.extend(sources.setters.by_owner(sources, property, &[object.name()]));
        lines
    }

    /// The site of an axis of a position, where a site holds the whole transform.
    fn axis_of_origin(&self, site: &Site, steps: &[String]) -> Option<Site> {
        let text = Some(site.literal(self.sources())).filter(|text| text.starts_with("Transform3D"))?;
        let [axis] = steps else { return None };
        let axis = ["x", "y", "z"].iter().position(|own| own.eq_ignore_ascii_case(axis))?;
        Some(site.part(parts(text).get(ORIGIN + axis)?.span.clone()))
    }

    fn whole(&self, object: &Object<'a>, property: &str) -> Result<Whole, String> {
        let script = self.script_of(object);
        let lineage: Vec<_> = self.sources().lineage(&script).collect();
        let members =
            lineage.iter().flat_map(|(path, own)| own.members.iter().map(move |member| (*path, member)));
        if let Some((path, member)) = matching(property, members.clone(), |(_, member)| &member.name).first()
        {
            return self.of_member(object, path, member);
        }
        let class = lineage.last().and_then(|(_, script)| script.extends.as_deref());
        let class = Some(object.class()).filter(|class| !class.is_empty()).or(class).unwrap_or_default();
        let known = classes::properties(class).find(|own| own.name.eq_ignore_ascii_case(property));
        let name = known.map_or(property, |known| known.name);
        if matches!(name, "position" | "size") && classes::is_a(class, "Control") {
            return Err(
                "follows from the control's anchors and offsets. Tune those, such as offset_right".into()
            );
        }
        let declared =
            known.map(|known| Declared::by_hints(known.hints(), known.is_whole())).unwrap_or_default();
        let made_in = object.layers.first().map_or("", |layer| layer.path);
        let is_in_transform =
            matches!(name, "position" | "rotation" | "scale") && classes::is_a(class, "Node3D");
        let transform = overriding_transform(object, name).filter(|_| is_in_transform);
        let (source, literal) = match (transform, object.property(name), known) {
            (Some((layer, span)), ..) => {
                let text = &layer.file.text[span];
                // Added in another scene, a whole transform would undo the node's other parts.
                let site = self.placed(object, layer.path, ["transform", text])?;
                if name == "position" && site.is_written() {
                    return Ok(Whole {
                        name: name.into(),
                        site,
                        source: layer.path.into(),
                        declared,
                        script: None,
                    });
                }
                (layer.path, part_of_transform(text, name).ok_or("cannot be read")?)
            }
            (None, Some((layer, span)), _) => (layer.path, layer.file.text[span].to_owned()),
            (None, None, Some(known)) => (made_in, known.default.into()),
            (None, None, None) => {
                let written =
                    object.layers.iter().flat_map(|layer| &layer.section.properties).map(|(name, _)| &**name);
                let names = members
                    .map(|(_, member)| &*member.name)
                    .chain(classes::properties(class).map(|own| own.name));
                let names: Vec<_> = names.chain(written).collect();
                return Err(format!(
                    "is not in the project's files: {}",
                    unknown("property", property, names.into_iter())
                ));
            }
        };
        let site = self.placed(object, source, [name, &literal])?;
        Ok(Whole { name: name.into(), site, source: source.into(), declared, script: None })
    }

    fn of_member(&self, object: &Object<'a>, path: &str, member: &Member) -> Result<Whole, String> {
        let declared = Declared::by_script(self.sources(), path, member);
        let whole = |site, source: &str, declared| {
            Ok(Whole {
                name: member.name.clone(),
                site,
                source: source.into(),
                declared,
                script: Some(path.into()),
            })
        };
        let is_export = member.kind == MemberKind::Export;
        if let Some((layer, span)) = object.property(&member.name).filter(|_| is_export) {
            return whole(
                self.placed(object, layer.path, [&member.name, &layer.file.text[span]])?,
                layer.path,
                declared,
            );
        }
        let own = site_in_script(path, member, &declared)?;
        let with_script = object.property("script").filter(|_| is_export);
        match with_script.zip(declared.for_scene(own.literal(self.sources()))) {
            Some(((layer, _), literal)) => {
                whole(self.placed(object, layer.path, [&member.name, &literal])?, path, declared)
            }
            None => whole(own, path, declared),
        }
    }

    /// Where a property is written, given its name and its literal as the file `source` has that.
    fn placed(&self, object: &Object<'a>, source: &str, [name, literal]: [&str; 2]) -> Result<Site, String> {
        // A reference means nothing in another file.
        match object.property(name).filter(|_| literal.contains("Resource(")) {
            Some((layer, span)) => Ok(Site::of(layer.path, span)),
            None => (self.layouts.site_for(self.place, object, source, [name, literal]))
                .ok_or_else(|| "belongs to a node that is in no scene file".into()),
        }
    }
}

/// The `transform` that a node is given, unless a property that is a part of that is given after it.
fn overriding_transform<'a>(node: &Object<'a>, property: &str) -> Option<(Layer<'a>, Range<usize>)> {
    let order = |name| {
        let mut layers = node.layers.iter().enumerate().rev();
        layers.find_map(|(index, layer)| Some((index, layer.section.property(name)?.start)))
    };
    node.property("transform").filter(|_| order("transform") > order(property))
}

/// The position, the rotation or the scale of a Transform3D, as a vector's text.
fn part_of_transform(text: &str, property: &str) -> Option<String> {
    if property == "position" {
        let axes: Vec<_> = parts(text).get(ORIGIN..)?.iter().map(|part| &text[part.span.clone()]).collect();
        return Some(format!("Vector3({})", axes.join(", ")));
    }
    let numbers =
        parts(text).into_iter().map(|part| Literal::read(&text[part.span]).number().map(|own| own as f32));
    let numbers: Vec<_> = numbers.collect::<Option<_>>()?;
    // Godot writes a basis by rows.
    let basis = Mat3::from_cols_slice(numbers.get(..ORIGIN)?).transpose();
    let (scale, rotation, _) =
        Some(Mat4::from_mat3(basis)).filter(|own| own.determinant() != 0.0)?.to_scale_rotation_translation();
    let (y, x, z) = rotation.to_euler(EulerRot::YXZ);
    let vector = if property == "scale" { scale.to_array() } else { [x, y, z] };
    let [x, y, z] = vector.map(|part| (f64::from(part) * 1e6).round() / 1e6 + 0.0);
    Some(format!("Vector3({x:?}, {y:?}, {z:?})"))
}
