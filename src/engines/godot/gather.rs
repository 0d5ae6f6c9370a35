//! Finding every value of a project, and the literal that decides each.

use super::anchor::{Anchor, MemberAnchor, NumberAnchor};
use super::draft::{Draft, drafts};
use super::literal::Literal;
use super::script::{Member, MemberKind, Script};
use super::tree::{Object, Sources};
use super::tunable::{Rank, Site, Tunable};
use crate::preset::schema::declaration;
use crate::text::{excerpt, one_line};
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
    /// The scripts that some node or resource has been seen to use.
    pub used_scripts: HashSet<&'a str>,
    /// The player's node, while the scene that has it is gathered.
    pub player_path: Option<String>,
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
            used_scripts,
            player_path,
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
        format!("{}:{}", file.trim_start_matches("res://"), self.line_at(file, byte).0)
    }

    pub fn refuse(&mut self, name: &str, (file, byte): (&str, usize), why: &str) {
        let location = self.location(file, byte);
        self.untunable.push(one_line(&format!("{location}: {name} {why}")));
    }

    pub fn add(
        &mut self,
        Draft { mut entry, site, spelling, anchor, long_name }: Draft,
        rank: Rank,
        heading: &str,
    ) {
        // CVars' names ignore letter case, and GDScript's do not.
        let count = self.name_counts.entry(entry.name.to_lowercase()).or_default();
        *count += 1;
        if *count > 1 {
            entry.name = format!("{}-{count}", entry.name);
        }
        self.taken.insert((site.file.clone(), site.span.end));
        let place = if site.span.is_empty() { "A change is added to" } else { "It is written in" };
        entry.help =
            format!("{} {place} {}.", entry.help, self.location(&site.file, site.span.start)).trim().into();
        entry.anchor = anchor.to_string();
        match declaration(entry) {
            Ok(cvar) => self.tunables.push(Tunable {
                cvar,
                rank,
                heading: heading.into(),
                site,
                setting: None,
                spelling,
                anchor,
                long_name,
            }),
            Err(cause) => {
                self.refuse("a value", (&site.file, site.span.start), &format!("is left out: {cause}"))
            }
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
        for (own_path, script) in sources.lineage(path) {
            self.used_scripts.insert(own_path);
            for member in &script.members {
                let given = object.property(&member.name).filter(|_| member.kind == MemberKind::Export);
                let (file, span) =
                    given.clone().map_or((own_path, member.span.clone()), |(layer, span)| (layer.path, span));
                // A variable that the code sets is the game's state, and no setting.
                let is_state = member.kind == MemberKind::Variable && is_assigned(&member.name);
                if is_state || !self.seen.insert((file, span.start, &member.name)) {
                    continue;
                }
                match given
                    .and_then(|(layer, span)| sources.resource_at(layer, span))
                    .or_else(|| self.preloaded(file, &span))
                {
                    Some(resource) => self.add_object(&resource, rank, depth + 1),
                    None => self.add_member((own_path, script), member, (file, span), object, rank),
                }
            }
        }
    }

    /// The resource of a value such as `preload("stats.tres")`.
    fn preloaded(&self, file: &str, span: &Range<usize>) -> Option<Object<'a>> {
        let named = self.sources.text(file)[span.clone()].split_once("load(")?.1.split(['"', '\'']).nth(1)?;
        self.sources.resource_in(&self.sources.resolve(named, file))
    }

    fn add_member(
        &mut self,
        (path, script): (&str, &Script),
        member: &Member,
        (file, span): (&str, Range<usize>),
        object: &Object,
        rank: Rank,
    ) {
        let mut stem = self.stems[path].clone();
        let owner = if object.name().is_empty() { stem_of(&object.path, 1) } else { as_word(object.name()) };
        let long_stem = format!("{stem}.{owner}");
        if [".x", ""].iter().any(|part| {
            self.name_counts.contains_key(&format!("{stem}.{}{part}", member.name).to_lowercase())
        }) && member.kind == MemberKind::Export
        {
            stem.clone_from(&long_stem);
        }
        let name = format!("{stem}.{}", member.name);
        let literal = if file == path {
            member.literal.clone()
        } else {
            Some(Literal::at(self.sources.text(file), span.clone()))
        };
        let heading = if member.group.is_empty() { stem } else { format!("{stem} / {}", member.group) };
        match drafts(self.sources, &name, (path, script), member, literal, Site::of(file, span.clone())) {
            Ok(drafts) => drafts.into_iter().for_each(|mut draft| {
                (draft.entry.range, draft.entry.unit) = (member.hints.range, excerpt(&member.hints.unit));
                draft.entry.help = member.doc.chars().take(1000).collect();
                if script.assigned.contains(&member.name) {
                    draft.entry.help += " Its script sets it too, which may undo a change.";
                }
                // What follows the member's name is the part of a vector.
                let member_name = format!("{}{}", member.name, &draft.entry.name[name.len()..]);
                if member.kind == MemberKind::Export && !object.layers.is_empty() {
                    draft.long_name = format!("{long_stem}.{member_name}");
                }
                let given = object.property(&member.name).filter(|_| file != path);
                draft.anchor = Anchor::Member(MemberAnchor {
                    script: path.into(),
                    member: member_name,
                    file: file.into(),
                    owner: given.map(|(layer, _)| layer.section.owner()).unwrap_or_default(),
                    is_players: self.player_path.as_ref() == Some(&object.path),
                });
                self.add(draft, rank, &heading)
            }),
            Err(_) if member.kind == MemberKind::Variable => {}
            Err(why) => self.refuse(&name, (file, span.start), &why),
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
            let mut draft = Draft::of_number(name, &bare.number, false, path);
            draft.anchor = Anchor::Number(NumberAnchor { script: path.into(), ..bare.anchor.clone() });
            let line = script.text[self.line_at(path, bare.number.span.start).1].trim_start();
            draft.entry.help =
                format!("A number in `{}`.", line.chars().take(120).collect::<String>().trim_end());
            self.add(draft, Rank::BareNumber, &heading);
        }
    }
}
