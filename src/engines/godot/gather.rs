//! Finding every value of a project, and the literal that decides each.

use super::anchor::{Anchor, MemberAnchor, NumberAnchor};
use super::curve;
use super::draft::{Declared, Draft, site_in_script};
use super::literal::{Literal, parts};
use super::script::{Member, MemberKind, Script};
use super::site::Site;
use super::tree::{Object, Sources};
use super::tunable::{Holder, Rank, Tunable};
use crate::text::one_line;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// Resources lie deeper within one another only in a chain, such as a dialogue's lines.
const MAX_RESOURCE_DEPTH: usize = 64;

pub(super) struct Gatherer<'a> {
    pub sources: &'a Sources,
    /// The first part of each script's names.
    pub stems: HashMap<&'a str, String>,
    pub tunables: Vec<Tunable>,
    /// Each value that cannot be tuned, with its place and the reason.
    pub untunable: Vec<String>,
    /// How often each name has been asked for, in lower case.
    name_counts: HashMap<String, usize>,
    /// The members that have been looked at, each with the file and byte that decided it.
    seen: HashSet<(&'a str, usize, &'a str)>,
    /// For each export with a setter, by its script and its name: the places among the tunables of the value that
    /// all share which leave it to the script.
    left_to_script: HashMap<(&'a str, &'a str), Range<usize>>,
    /// The scripts that some node or resource has been seen to use.
    pub used_scripts: HashSet<&'a str>,
    /// The player's node, while the scene that has it is gathered.
    pub player_path: Option<String>,
    /// The path of the scene whose nodes are being gathered.
    pub scene: String,
    /// The path of the scene that the player is from, or nothing if that is the one that is played.
    pub player_scene: String,
    /// The byte at which each value in a script ends, by the script.
    taken: HashSet<(String, usize)>,
    /// Where each file's lines start.
    line_starts: HashMap<String, Vec<usize>>,
}

/// A file's or a node's name as a part of a CVar's.
pub(super) fn as_word(name: &str) -> String {
    name.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_")
}

/// The last `count` parts of a path, with no ending.
fn stem_of(path: &str, count: usize) -> String {
    let bare = path.trim_start_matches("res://");
    let parts: Vec<_> = bare.rsplit_once('.').map_or(bare, |(stem, _)| stem).split('/').collect();
    as_word(&parts[parts.len().saturating_sub(count)..].join("_"))
}

impl<'a> Gatherer<'a> {
    /// Of scripts with one name, the player's keeps it, and the others gain their folder's.
    pub fn new(sources: &'a Sources, player_script: Option<&str>) -> Self {
        let mut paths: Vec<_> = sources.scripts.keys().map(String::as_str).collect();
        paths.sort_by_key(|path| (Some(*path) != player_script, path.matches('/').count()));
        let mut taken = HashSet::new();
        let mut stem =
            |path| (1..9).map(|count| stem_of(path, count)).find(|stem| taken.insert(stem.to_lowercase()));
        let stems =
            paths.into_iter().map(|path| (path, stem(path).unwrap_or_else(|| stem_of(path, 1)))).collect();
        let (tunables, untunable, name_counts, seen, used_scripts, player_path, taken, line_starts) =
            Default::default();
        Self {
            sources,
            stems,
            tunables,
            untunable,
            name_counts,
            seen,
            left_to_script: HashMap::new(),
            used_scripts,
            player_path,
            scene: String::new(),
            player_scene: String::new(),
            taken,
            line_starts,
        }
    }

    /// The number of the line that a byte is on, and that line's bytes.
    fn line_at(&mut self, file: &str, byte: usize) -> (usize, Range<usize>) {
        let text = self.sources.text(file);
        let all = || [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let starts = self.line_starts.entry(file.into()).or_insert_with(all);
        let number = starts.partition_point(|start| *start <= byte);
        (number, starts[number - 1]..starts.get(number).copied().unwrap_or(text.len()))
    }

    fn location(&mut self, file: &str, byte: usize) -> String {
        match self.sources.binaries.contains(file) {
            true => self.sources.location(file, byte),
            false => format!("{}:{}", file.trim_start_matches("res://"), self.line_at(file, byte).0),
        }
    }

    pub fn refuse(&mut self, name: &str, (file, byte): (&str, usize), why: &str) {
        let location = self.location(file, byte);
        self.untunable.push(one_line(&format!("{location}: {name} {why}")));
    }

    pub fn add(&mut self, mut draft: Draft, rank: Rank, heading: &str) {
        // CVars' names ignore letter case, and GDScript's do not.
        let count = self.name_counts.entry(draft.entry.name.to_lowercase()).or_default();
        *count += 1;
        if *count > 1 {
            draft.entry.name = format!("{}-{count}", draft.entry.name);
        }
        let (file, byte) = (draft.site.file.clone(), draft.site.span.start);
        let location = self.location(&file, byte);
        match draft.finish(rank, heading, &location) {
            Ok(tunable) => self.tunables.push(tunable),
            Err(cause) => self.refuse("a value", (&file, byte), &format!("is left out: {cause}")),
        }
    }

    /// Adds the values of a node's or a resource's scripts, and of the resources that it is given.
    pub fn add_object(&mut self, object: &Object<'a>, rank: Rank, depth: usize) {
        let Some((layer, span)) = object.property("script").filter(|_| depth < MAX_RESOURCE_DEPTH) else {
            return;
        };
        let path = self.sources.script_path(object).unwrap_or_default();
        if self.sources.scripts.contains_key(&path) {
            self.add_script(&path, object, rank, depth);
        } else if &layer.file.text[span.clone()] != "null" && self.seen.insert((layer.path, span.start, "")) {
            let why = if path.ends_with(".cs") {
                "is C#, which is not read"
            } else {
                "is not a .gd file of the project"
            };
            self.refuse(&format!("the script of {}", object.name()), (layer.path, span.start), why);
        }
    }

    /// Adds the values that a script, and those that it extends, have on an object.
    pub fn add_script(&mut self, path: &str, object: &Object<'a>, rank: Rank, depth: usize) {
        let sources = self.sources;
        let is_assigned = |name: &str| {
            sources.counted.contains(name)
                || sources.lineage(path).any(|(_, script)| script.assigned.contains(name))
        };
        // As a speed that upgrades add to, whose first value still counts.
        let is_only_built_on = |member: &Member| {
            let mut assignments = sources.lineage(path).flat_map(|(_, script)| &script.assignments);
            let is_replaced =
                assignments.any(|own| !own.is_relative && own.names.first() == Some(&member.name));
            rank == Rank::Player
                && !is_replaced
                && member.literal.as_ref().and_then(Literal::number).is_some_and(|first| first != 0.0)
        };
        for (own_path, script) in sources.lineage(path) {
            self.used_scripts.insert(own_path);
            for member in &script.members {
                // A variable that the code sets is the game's state, and no setting.
                if member.kind != MemberKind::Variable || !is_assigned(&member.name) {
                    self.add_member(own_path, member, object, (rank, depth));
                } else if is_only_built_on(member) {
                    self.add_member(own_path, member, object, (rank, depth));
                    // Its number keeps its name as a bare one too.
                    self.taken.remove(&(own_path.into(), member.span.end));
                }
            }
            for quote in script.strings.iter().filter(|quote| quote.is_loaded && rank != Rank::Rest) {
                if let Some(resource) = sources.resource_in(&sources.resolve(&quote.text, own_path)) {
                    self.add_object(&resource, rank, depth + 1);
                }
            }
        }
    }

    /// Adds the values of the resources that a literal in a file is or holds, and returns whether there were any.
    fn add_resources(&mut self, file: &str, text: &str, (rank, depth): (Rank, usize)) -> bool {
        if let Some(resource) = self.sources.resource_named(file, text) {
            self.add_object(&resource, rank, depth + 1);
            return true;
        }
        let may_hold_any =
            depth < MAX_RESOURCE_DEPTH && (text.contains("Resource(") || text.contains("load("));
        let mut has_any = false;
        for part in if may_hold_any { parts(text) } else { Vec::new() } {
            has_any |= self.add_resources(file, &text[part.span], (rank, depth + 1));
        }
        has_any
    }

    /// Adds what a member of the script at `path` is on an object.
    fn add_member(
        &mut self,
        path: &'a str,
        member: &'a Member,
        object: &Object<'a>,
        (rank, depth): (Rank, usize),
    ) {
        let sources = self.sources;
        let is_export = member.kind == MemberKind::Export;
        let given = object.property(&member.name).filter(|_| is_export);
        // A setter runs only for a value that a scene gives, so that is where a change must go.
        let for_setter = object.property("script").filter(|_| is_export && member.has_accessor);
        let deciding = given.clone().or(for_setter.clone());
        let (file, span) =
            deciding.clone().map_or((path, member.span.clone()), |(layer, span)| (layer.path, span));
        if !self.seen.insert((file, span.start, &member.name)) {
            return;
        }
        let is_left_to_script = given.is_none() && for_setter.is_some();
        if is_left_to_script {
            self.seen.insert((path, member.span.start, &member.name));
        }
        let (source, text) = match &given {
            Some((layer, span)) => (layer.path, &layer.file.text[span.clone()]),
            None => (path, &sources.text(path)[member.span.clone()]),
        };
        let [stem, long_stem] = self.stems_of(path, member, object);
        let name = format!("{stem}.{}", member.name);
        let declared = Declared::by_script(sources, path, member);
        // Presets hold such an angle in radians under this name. Its node's path names it in degrees.
        let declared = if given.is_some() { declared.in_written_unit() } else { declared };
        let site = match (&given, for_setter) {
            (Some(_), _) => Ok(Site::of(file, span.clone())),
            (None, Some((layer, _))) => site_in_script(path, member, &declared).map(|own| {
                let literal = declared.for_scene(own.literal(sources));
                literal.map_or(own, |literal| Site::new_property(layer, &member.name, &literal))
            }),
            (None, None) => site_in_script(path, member, &declared),
        };
        let is_listed = is_export || member.literal != Some(Literal::Compound) || text.starts_with("Vector");
        let drafts = match sources.resource_named(source, text).filter(|resource| resource.class() == "Curve")
        {
            Some(curve) => curve::draft(&name, &curve).map(|draft| vec![draft]),
            None if self.add_resources(source, text, (rank, depth)) => return,
            None if is_listed => site.and_then(|site| declared.drafts(sources, &name, site)),
            None => Err("is a table, whose numbers are tuned once they are picked or named".into()),
        };
        let drafts = match drafts {
            Ok(drafts) => drafts,
            Err(_) if member.kind == MemberKind::Variable => return,
            Err(why) => return self.refuse(&name, (file, span.start), &why),
        };
        let heading = if member.group.is_empty() { stem } else { format!("{stem} / {}", member.group) };
        let setters = self.setters(path, member, object);
        let is_plain = text.starts_with("Vector") || matches!(member.literal, Some(Literal::Number(_)));
        let shared = self.left_to_script.get(&(path, &*member.name)).filter(|_| is_left_to_script).cloned();
        let first_place = self.tunables.len();
        for (index, mut draft) in drafts.into_iter().enumerate() {
            // What follows the member's name is a part of it.
            let member_name = format!("{}{}", member.name, &draft.entry.name[name.len()..]);
            if is_export && !object.layers.is_empty() {
                draft.long_name = format!("{long_stem}.{member_name}");
            }
            // A number within an array or a call keeps its name as a bare number too.
            if is_plain {
                self.taken.insert((draft.site.file.clone(), draft.site.span.end));
            }
            draft.setters.clone_from(&setters);
            draft.anchor = Anchor::Member(MemberAnchor {
                script: path.into(),
                member: member_name,
                file: file.into(),
                owner: deciding.as_ref().map(|(layer, _)| layer.section.owner()).unwrap_or_default(),
                is_players: self.player_path.as_ref() == Some(&object.path),
                player_scene: if rank == Rank::Rest { String::new() } else { self.player_scene.clone() },
            });
            draft.holder = self.holder(path, member, object, draft.holder);
            draft.member = Some((path.into(), member.name.clone()));
            match shared.clone().and_then(|mut places| places.nth(index)) {
                Some(place) => self.tunables[place].others.extend(draft.finish(rank, &heading, "")),
                None => self.add(draft, rank, &heading),
            }
        }
        if is_left_to_script && shared.is_none() {
            self.left_to_script.insert((path, &member.name), first_place..self.tunables.len());
            let numbers = sources.scripts[path].numbers.iter().map(|bare| &bare.number.span);
            let own = numbers.filter(|span| is_plain && member.span.contains(&span.start));
            self.taken.extend(own.map(|span| (path.into(), span.end)));
        }
    }

    /// What a member's names start with: the usual one, and the one that has its object's name too.
    fn stems_of(&self, path: &str, member: &Member, object: &Object) -> [String; 2] {
        let stem = self.stems[path].clone();
        let owner = if object.name().is_empty() { stem_of(&object.path, 1) } else { as_word(object.name()) };
        let long_stem = format!("{stem}.{owner}");
        let is_taken = |part: &&str| {
            self.name_counts.contains_key(&format!("{stem}.{}{part}", member.name).to_lowercase())
        };
        let needs_long = member.kind == MemberKind::Export && [".x", "[0]", ""].iter().any(is_taken);
        [if needs_long { long_stem.clone() } else { stem }, long_stem]
    }

    /// The lines of code that seem to set a member too.
    fn setters(&self, path: &str, member: &Member, object: &Object) -> Vec<String> {
        let sources = self.sources;
        let class = sources.scripts[path].class_name.as_deref().unwrap_or_default();
        let mut lines = sources.setters.in_script(sources, &member.name, path);
        // Its own setter is no rival.
        lines.retain(|_| !member.has_accessor);
        lines.extend(sources.setters.by_owner(
            sources,
            &member.name,
            &[object.name(), &self.stems[path], class],
        ));
        lines
    }

    /// What holds a member in the game. `part` has the steps within the member.
    fn holder(&self, path: &str, member: &Member, object: &Object, part: Holder) -> Holder {
        let autoload = || {
            let (name, _) = self.sources.autoloads().find(|(_, file)| file == path)?;
            Some(Holder { file: "/root".into(), node: name.into(), ..Holder::default() })
        };
        let owner = match member.kind {
            MemberKind::Constant => Holder::default(),
            _ if object.layers.is_empty() => autoload().unwrap_or_default(),
            _ => object.holder(&self.scene),
        };
        Holder {
            steps: [vec![member.name.clone()], part.steps].concat(),
            is_in_radians: part.is_in_radians,
            ..owner
        }
    }

    /// Adds the numbers in a script's code that are no other value's.
    pub fn add_bare_numbers(&mut self, path: &'a str, script: &'a Script) {
        // The default of an export that every node overrides does nothing.
        let is_idle = |member: &&Member| {
            member.kind == MemberKind::Export
                && !self.seen.contains(&(path, member.span.start, &*member.name))
        };
        let idle: Vec<_> = script.members.iter().filter(is_idle).map(|member| &member.span).collect();
        let is_free = |span: &Range<usize>| {
            let next_idle = idle.get(idle.partition_point(|own| own.end <= span.start));
            !self.taken.contains(&(path.into(), span.end))
                && next_idle.is_none_or(|own| !own.contains(&span.start))
        };
        let free: Vec<_> = script.numbers.iter().filter(|bare| is_free(&bare.number.span)).collect();
        for bare in free {
            let name = format!("{}.{}", self.stems[path], bare.name);
            let heading = name.rsplit_once('.').map_or("", |(heading, _)| heading).replacen('.', " / ", 1);
            let mut draft =
                Draft::of_number(name, &bare.number, false, Site::of(path, bare.number.span.clone()));
            draft.anchor = Anchor::Number(NumberAnchor { script: path.into(), ..bare.anchor.clone() });
            let line = script.text[self.line_at(path, bare.number.span.start).1].trim_start();
            draft.entry.help =
                format!("A number in `{}`.", line.chars().take(120).collect::<String>().trim_end());
            self.add(draft, Rank::BareNumber, &heading);
        }
    }
}
