//! The property of a scene's node or of a resource that a value is, or is a part of.

use crate::engines::godot::resource::{ResourceFile, Section};
use crate::engines::godot::site::Site;
use crate::engines::godot::tree::Sources;
use crate::engines::godot::tunable::{Spelling, Tunable};
use crate::text::splice::newline_of;

/// What marks a resource, and so each copy that the game makes of it.
const ORIGIN_KEY: &str = "metadata/_feelbench_origin";

/// A value in a scene or a resource, as stored.gd reads it.
#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct Stored {
    file: String,
    /// The node's path in that file, or nothing for a resource.
    node: String,
    /// The resource's path, or nothing for a node.
    resource: String,
    /// The property, and then each index, key or axis within that.
    steps: Vec<String>,
    /// The same as the file has them, which keeps a 3D position within a transform.
    steps_in_file: Vec<String>,
    /// The property's whole value, where the file leaves that out.
    unwritten: String,
    /// The script of a resource whose copies are to follow it.
    copies_script: String,
    /// Whether it is given a new value whatever it holds, since the game's own code does not set it.
    is_forced: bool,
    /// What the file must gain ahead of any change: the node's section, or the resource's mark.
    #[serde(skip)]
    pub addition: Option<Site>,
    #[serde(skip)]
    pub start_up_cause: Option<String>,
}

impl Stored {
    pub fn of(tunable: &Tunable, sources: &Sources, makes_copies: bool, is_forced: bool) -> Option<Self> {
        let site = &tunable.site;
        let file = sources.resources.get(&site.file)?;
        let new_section = ResourceFile::parse(site.new_header().into());
        let has_site = |section: &&Section| match site.is_written() {
            true => section.properties.iter().any(|(_, span)| span.contains(&site.span.start)),
            false => section.end == site.span.start,
        };
        let section = new_section.section("node").or_else(|| file.sections.iter().find(has_site))?;
        let written = section.properties.iter().find(|(_, span)| span.contains(&site.span.start));
        let (property, unwritten) = site.added_text().split_once(" = ").unwrap_or_default();
        let property = written.map_or(property.trim(), |(name, _)| name);
        let steps = match tunable.spelling {
            Spelling::Curve(_) => vec![property.into()],
            _ => tunable.holder.steps.clone(),
        };
        let mut steps_in_file = steps.clone();
        if property == "transform" && steps.first()? == "position" {
            steps_in_file.splice(..1, [property, "origin"].map(String::from));
        }
        let (node, resource) = match &*section.kind {
            "node" => (section.owner(), String::new()),
            "sub_resource" => (String::new(), format!("{}::{}", site.file, section.owner())),
            _ => (String::new(), site.file.clone()),
        };
        let is_local = section.property("resource_local_to_scene").is_some();
        let script = tunable.member.as_ref().filter(|_| node.is_empty() && (makes_copies || is_local));
        let mark = || {
            let line = format!("{}{ORIGIN_KEY} = {}", newline_of(&file.text), serde_json::json!(resource));
            Site::to_add(&site.file, section.end, [&line, "", ""])
        };
        Some(Self {
            addition: script.map(|_| mark()).or_else(|| site.bare_section()),
            start_up_cause: (is_local && script.is_none())
                .then(|| "each node makes its own copy of that resource as it starts".into()),
            copies_script: script.map(|(path, _)| path.clone()).unwrap_or_default(),
            file: site.file.clone(),
            unwritten: unwritten.into(),
            is_forced: is_forced || tunable.cvar.default.curve().is_some(),
            node,
            resource,
            steps,
            steps_in_file,
        })
    }

    /// The script whose objects must be known for a change to reach them all, if there is one.
    pub fn copies_script(&self) -> Option<&str> {
        Some(&*self.copies_script).filter(|path| !path.is_empty())
    }
}
