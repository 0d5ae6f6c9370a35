//! Making a project's values ready to change while it runs, in its private copy.
//!
//! Reloading a script would cancel every pending `await`. So a tuned number is read from a variable of numbers.gd,
//! a constant that depends on one becomes a static variable, and each member that depends on one gets a function that
//! works it out again. Every line keeps its place. live.gd does the rest as the game runs.

mod code;
mod derived;
mod edits;
mod rewrite;
mod slot;
mod stored;
#[cfg(test)]
mod tests;

pub(super) use edits::Edit;
pub(super) use rewrite::NUMBERS;

use crate::engines::godot::project::GodotProject;
use crate::engines::godot::site::Site;
use crate::engines::godot::tunable::Tunable;
use code::{Code, MemberId};
use derived::Followers;
use rewrite::ScriptChanges;
use slot::{SlotType, Slots};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use stored::Stored;

/// How a change gets into the running game.
enum Route {
    /// Through a variable of numbers.gd.
    Number(SlotType),
    Stored(Box<Stored>),
    /// Through the project's setting of this path.
    Setting(String),
    /// It does not.
    None,
}

/// A member that is worked out again after a change, as live.gd reads it.
#[derive(serde::Serialize)]
struct Follower {
    script: String,
    name: String,
    is_static: bool,
    is_onready: bool,
    /// Whether it is given a new value whatever it holds.
    is_forced: bool,
}

/// One place where a value is written, made ready to change.
struct LiveValue {
    tunable: Tunable,
    route: Route,
    followers: Vec<Follower>,
    start_up_cause: Option<String>,
}

/// Some values of a project, and the changes to its files that make them live.
pub(super) struct LiveValues {
    values: Vec<LiveValue>,
    /// Each one's place among those.
    places: HashMap<Site, usize>,
    scripts: BTreeMap<String, ScriptChanges>,
}

/// Whether a member cannot be the game's own state, since nothing but its setter assigns to it.
fn is_forced(code: &Code, id: MemberId) -> bool {
    let member = code.member(id);
    let sources = &code.project.sources;
    // One of the assignments is its setter's.
    code.is_constant(id) || member.has_accessor && sources.setters.count(&member.name) <= 1
}

fn follower<'p>(code: &Code<'p>, id: MemberId<'p>) -> Follower {
    Follower {
        script: id.script.into(),
        name: code.member(id).name.clone(),
        is_static: code.is_static(id),
        is_onready: code.is_onready(id),
        is_forced: is_forced(code, id),
    }
}

/// Finds each value's route.
struct Router<'c, 'p> {
    code: &'c Code<'p>,
    slots: Slots<'p>,
    /// Whether any script copies an object.
    makes_copies: bool,
}

impl<'p> Router<'_, 'p> {
    fn route(&mut self, tunable: &'p Tunable) -> (Route, Followers<'p>) {
        let (code, site) = (self.code, &tunable.site);
        if let Some(setting) = &tunable.setting {
            return (Route::Setting(setting.clone()), code.followers_of_gravity());
        }
        if let Some(spot) = code.spot_at(&site.file, site.span.start) {
            let followers = code.followers_of_number(spot, site.span.start);
            return match followers.compiled_at {
                Some(_) => (Route::None, followers),
                None => (Route::Number(self.slots.type_for(code, tunable, spot)), followers),
            };
        }
        let export = tunable.member.as_ref().filter(|_| tunable.cvar.default.curve().is_none());
        let export = export.and_then(|(script, name)| code.member_named(script, name));
        let stored = Stored::of(
            tunable,
            &code.project.sources,
            self.makes_copies,
            export.is_some_and(|id| is_forced(code, id)),
        );
        (
            stored.map_or(Route::None, |stored| Route::Stored(stored.into())),
            export.map(|id| code.followers_of_export(id)).unwrap_or_default(),
        )
    }
}

impl LiveValues {
    pub fn of<'p>(project: &'p GodotProject, tunables: impl IntoIterator<Item = &'p Tunable>) -> Self {
        let code = Code::of(project);
        let makes_copies = project.mentions(&[".duplicate"]);
        let mut router = Router { code: &code, slots: Slots::default(), makes_copies };
        let (mut values, mut places) = (Vec::new(), HashMap::new());
        let (mut members, mut copied_scripts) = (BTreeSet::new(), BTreeSet::new());
        for tunable in tunables.into_iter().flat_map(Tunable::with_others) {
            if project.sources.binaries.contains(&tunable.site.file) || places.contains_key(&tunable.site) {
                continue;
            }
            let (route, mut followers) = router.route(tunable);
            let mut start_up_cause = code.start_up_cause(&followers);
            match &route {
                Route::None => {
                    followers.members.clear();
                    start_up_cause.get_or_insert_with(|| "the game reads it only as it loads".into());
                }
                Route::Stored(stored) => {
                    copied_scripts.extend(stored.copies_script().map(String::from));
                    start_up_cause = stored.start_up_cause.clone().or(start_up_cause);
                }
                Route::Number(_) | Route::Setting(_) => {}
            }
            members.extend(followers.members.iter().copied());
            places.insert(tunable.site.clone(), values.len());
            let followers = followers.members.iter().map(|id| follower(&code, *id)).collect();
            values.push(LiveValue { tunable: tunable.clone(), route, followers, start_up_cause });
        }
        let scripts =
            rewrite::script_changes(&code, &members, &router.slots.untyped_constants, copied_scripts);
        Self { values, places, scripts }
    }
}
