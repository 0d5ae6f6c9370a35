//! Reading a scene, and checking one wherever it came from.

use super::level::Level;
use super::*;
use crate::cvar::Meaning;
use crate::record::expression::{KnownNames, Scope};
use crate::record::{Catalog, Metric};
use crate::text::{FileError, Source, Step, unknown, unknown_among};
use serde::de::{DeserializeOwned, IgnoredAny};
use std::collections::HashSet;
use std::path::PathBuf;

/// What a scene needs to know of its actor.
pub(crate) trait SceneActor: Clone + PartialEq + DeserializeOwned {
    /// The name of each built-in kind.
    const NAMES: &[&str];

    fn of_game(game: GameSpec) -> Self;
    /// Its name and its fields, on one line.
    fn to_ron(&self) -> String;
    /// The name before its fields in a file.
    fn name(&self) -> &'static str;
    fn fields(&mut self) -> Vec<Field<'_>>;
    /// What is wrong beyond the limits of single fields.
    fn fault(&self) -> Option<Fault>;
    /// The user's game, if that is what plays the scene.
    fn game(&self) -> Option<&GameSpec>;
    fn game_mut(&mut self) -> Option<&mut GameSpec>;
    /// The named controls that a built-in actor takes. A game takes any.
    fn named_controls(&self) -> Vec<&'static str>;
    /// The CVars that it reads, most telling first.
    fn cvars(&self, registry: &Registry) -> Vec<CVarId>;
    /// What its runs record. A game's is empty: only a run tells what it reports.
    fn catalog(&self) -> &Catalog;
    /// The metrics that it reports.
    fn metrics(&self) -> Vec<&Metric>;
}

/// Something wrong with a scene, at a path such as `bodies.3.shape.size`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fault {
    pub path: String,
    pub cause: String,
    pub spot: Spot,
}

/// Where a fault is, within what its path leads to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spot {
    Whole,
    /// A byte of the value as it is written.
    InValue(usize),
    /// A byte of a quoted expression, as that reads once its escapes are undone.
    InText(usize),
}

impl Fault {
    pub fn new(path: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { path: path.into(), cause: cause.into(), spot: Spot::Whole }
    }

    pub(super) fn under(self, parent: impl std::fmt::Display) -> Self {
        Self { path: format!("{parent}.{}", self.path), ..self }
    }

    /// The error with its line and column in the scene's file.
    pub fn locate(self, source: &Source) -> FileError {
        let step = |key| str::parse(key).map_or(Step::Field(key), Step::Index);
        let path: Vec<_> = self.path.split('.').map(step).collect();
        match self.spot {
            Spot::InValue(byte) => source.error_in_value(&path, byte, self.cause),
            Spot::InText(byte) => source.error_in_text(&path, byte, self.cause),
            Spot::Whole => source.error_in(&path, self.cause),
        }
    }
}

pub(super) fn check_fields(fields: Vec<Field>) -> Result<(), Fault> {
    let fault = fields.iter().find_map(|field| Some(Fault::new(&field.path, field.fault()?)));
    fault.map_or(Ok(()), Err)
}

pub(super) fn require(holds: bool, path: &str, cause: impl FnOnce() -> String) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::new(path, cause())) }
}

impl<A: SceneActor> Scene<A> {
    /// Reads the text as it stands. Its actor may be a game of one of these engines.
    pub(super) fn deserialize(source: &Source, engines: &[&'static GameSyntax]) -> Result<Self, FileError> {
        let Some(actor) = source.field("actor") else { return source.deserialize() };
        let name =
            source.text_of(actor).split(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default();
        if let Some(syntax) = engines.iter().find(|syntax| syntax.actor == name) {
            let rest: Scene<IgnoredAny> = source.deserialize()?;
            let game =
                GameSpec::read(syntax, source, actor).map_err(|fault| fault.under("actor").locate(source))?;
            return Ok(rest.with_actor(A::of_game(game)));
        }
        if name.starts_with(char::is_alphabetic) && !A::NAMES.contains(&name) {
            let names: Vec<_> =
                A::NAMES.iter().copied().chain(engines.iter().map(|syntax| syntax.actor)).collect();
            return Err(source.error_at(actor.span.start, unknown_among("actor", name, &names)));
        }
        source.deserialize()
    }

    /// Reads what the text says, and no level.
    pub(super) fn parse(
        source: &Source,
        registry: &Registry,
        engines: &[&'static GameSyntax],
    ) -> Result<Self, FileError> {
        source.expect_any_version("Scene")?;
        if let Some(extra) = source.field("bodies").and_then(|list| list.children.get(MAX_BODIES)) {
            let cause = format!("there are more bodies than the limit of {MAX_BODIES}");
            return Err(source.error_at(extra.start(), cause));
        }
        // The entries have the more helpful errors, so their shape is checked first.
        crate::preset::check_shape(source)?;
        let mut scene = Self::deserialize(source, engines)?;
        scene.settle_names(source, registry)?;
        Ok(scene)
    }

    /// Reads a built-in mechanic's scene and its levels. It may set any CVar of `registry`, which is the preset's.
    pub fn from_source(source: &Source, registry: &Registry) -> Result<Self, FileError> {
        Self::from_source_with(source, registry, &[])
    }

    /// As [`Self::from_source`], where the actor may also be a game of one of these engines.
    pub fn from_source_with(
        source: &Source,
        registry: &Registry,
        engines: &[&'static GameSyntax],
    ) -> Result<Self, FileError> {
        let mut scene = Self::parse(source, registry, engines)?;
        scene
            .check(registry)
            .and_then(|()| {
                scene.load_levels(|named, _| Some(source.locate(named).unwrap_or_else(|| named.into())))
            })
            .map_err(|fault| fault.locate(source))?;
        Ok(scene)
    }

    /// Reads each level for which `file_of` gives a file. It is told the path in the scene, and the level in hand.
    fn load_levels(
        &mut self,
        file_of: impl Fn(&str, Option<&Level>) -> Option<PathBuf>,
    ) -> Result<(), Fault> {
        let mut room = level::MAX_TRIANGLES;
        for (index, body) in self.bodies.iter_mut().enumerate() {
            let Shape::Mesh { path, scale, level } = &mut body.shape else { continue };
            if let Some(file) = file_of(path, level.as_ref()) {
                let read = Level::read_scaled(&file, *scale, room);
                *level = Some(read.map_err(|error| Fault::new(format!("bodies.{index}.shape"), error))?);
            }
            room = room.saturating_sub(level.as_ref().map_or(0, |level| level.mesh.triangles().len()));
        }
        Ok(())
    }

    /// Reads again the levels whose files or scales have changed.
    pub fn refresh_levels(&mut self) -> Result<(), Fault> {
        self.load_levels(|_, level| level.map(|level| level.path.clone()).filter(|path| path.is_absolute()))
    }

    pub fn levels(&self) -> impl Iterator<Item = &Level> {
        self.bodies.iter().filter_map(|body| body.shape.level())
    }

    /// What its levels leave out.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings: Vec<_> = self.levels().flat_map(|level| level.warnings.clone()).collect();
        warnings.dedup();
        warnings
    }

    /// Says what is wrong with it, if anything is. A level whose scale has been edited is read again.
    pub fn check(&mut self, registry: &Registry) -> Result<(), Fault> {
        check_fields(vec![duration_field(&mut self.duration_sec)])?;
        self.ticks_at(self.hz.unwrap_or(DEFAULT_HZ)).map_err(|cause| Fault::new("hz", cause))?;
        check_fields(self.actor.fields()).map_err(|fault| fault.under("actor"))?;
        self.actor.fault().map_or(Ok(()), |fault| Err(fault.under("actor")))?;
        self.check_fit_for_actor()?;
        super::limits::check_bodies(&mut self.bodies)?;
        let is_stale = |body: &Body| matches!(&body.shape, Shape::Mesh { scale, level: Some(level), .. } if level.scale != *scale);
        if self.bodies.iter().any(is_stale) {
            self.refresh_levels()?;
        }
        for (index, line) in self.input.iter_mut().enumerate() {
            check_fields(line.fields()).map_err(|fault| fault.under(format!("input.{index}")))?;
        }
        if let Some((index, cause)) = Note::first_fault(&self.notes) {
            return Err(Fault::new(format!("notes.{index}"), cause));
        }
        self.check_times()?;
        self.check_conditions()?;
        if self.actor.game().is_none() {
            self.check_edits(registry)?;
        }
        super::user_files::check(self.user_files.as_deref().unwrap_or_default())?;
        self.check_measures()
    }

    /// Says what is wrong with its metrics and expectations. More is refused once its game is known.
    pub fn check_measures(&self) -> Result<(), Fault> {
        self.scope().check_own_metrics(|_| true).map_err(|error| Fault {
            spot: error.place.map_or(Spot::Whole, |place| Spot::InText(place.start)),
            ..Fault::new(format!("metrics.{}", error.index), error.cause)
        })?;
        for (index, expectation) in self.expect.iter().enumerate() {
            self.check_expectation(expectation).map_err(|fault| fault.under(format!("expect.{index}")))?;
        }
        Ok(())
    }

    /// Whether its actor has frames that can come at another rate than its ticks.
    pub fn has_frames(&self) -> bool {
        self.actor.game().is_some_and(|game| game.syntax.has_frames)
    }

    /// Refuses a frame rate that it cannot be played at.
    pub fn check_fps(&self) -> Result<(), String> {
        let (low, high) = HZ_LIMITS.into_inner();
        match self.fps {
            Some(_) if !self.has_frames() => {
                Err(format!("a {} has no frames apart from its ticks, and takes no `fps`", self.actor.name()))
            }
            Some(fps) if !HZ_LIMITS.contains(&fps) => {
                Err(format!("the frame rate must be from {low} to {high} a second, not {fps}"))
            }
            _ => Ok(()),
        }
    }

    /// Refuses what the actor would pass over in silence.
    fn check_fit_for_actor(&self) -> Result<(), Fault> {
        let is_game = self.actor.game().is_some();
        require(!is_game || self.bodies.is_empty(), "bodies", || {
            "a game brings its own world, and takes no `bodies`".into()
        })?;
        require(self.takes_edits() || self.edits.is_empty(), "edits", || {
            format!("a {} takes its values once, and no timed `edits`", self.actor.name())
        })?;
        self.check_fps().map_err(|cause| Fault::new("fps", cause))?;
        let has_user_folder = self.actor.game().is_some_and(|game| game.syntax.has_user_folder);
        require(has_user_folder || self.user_files.is_none(), "user_files", || {
            format!("a {} has no user folder of its own, and takes no `user_files`", self.actor.name())
        })?;
        let mut names = HashSet::new();
        let known = self.actor.named_controls();
        for (index, line) in self.input.iter().enumerate() {
            names.extend(line.controls.keys());
            let fault = match is_game {
                true if line.has_built_in_fields() => {
                    Some(r#"a game takes only `controls`, as in controls: {"jump": 1}"#.into())
                }
                false if known.is_empty() && !line.controls.is_empty() => {
                    Some(format!("a {} has no named `controls`", self.actor.name()))
                }
                _ => {
                    let stranger =
                        line.controls.keys().find(|name| !is_game && !known.contains(&name.as_str()));
                    let fault = stranger.map(|name| unknown("control", name, known.iter().copied()));
                    fault.or_else(|| super::input::fault_of_controls(&line.controls, names.len()))
                }
            };
            fault.map_or(Ok(()), |cause| Err(Fault::new(format!("input.{index}"), cause)))?;
        }
        Ok(())
    }

    /// What is wrong with the values that a game's scene sets, once the game's CVars are known.
    pub fn value_faults(&self, registry: &Registry) -> Vec<String> {
        let read = self.actor.cvars(registry);
        let find = |name: &str| {
            registry.find_among(name, &read).filter(|id| read.contains(id)).ok_or_else(|| {
                match registry.meaning(name, &read) {
                    Meaning::Several(ids) if read.contains(&ids[0]) => registry.ambiguous(name, &ids),
                    _ => unknown("CVar", name, read.iter().map(|id| &*registry.get(*id).name)),
                }
            })
        };
        let mut seen = HashSet::new();
        let of_values = self.values.iter().filter_map(|(name, value)| {
            let checked = find(name).and_then(|id| match seen.insert(id) {
                true => registry.get(id).validate(value.clone()),
                false => Err(format!("{} is given twice", registry.get(id).name)),
            });
            checked.err().map(|cause| format!("in the scene's `values`: {cause}"))
        });
        let of_edits = self.edits.iter().find_map(|edit| {
            let checked = find(&edit.name).and_then(|id| registry.get(id).validate(edit.value.clone()));
            checked.err().map(|cause| format!("in the scene's `edits`, at {} s: {cause}", edit.at_sec))
        });
        let of_lead_in = self.lead_in_values.iter().filter_map(|(name, value)| {
            let checked = find(name).and_then(|id| registry.get(id).validate(value.clone()));
            checked.err().map(|cause| format!("in the scene's `lead_in_values`: {cause}"))
        });
        of_values.chain(of_lead_in).chain(of_edits).collect()
    }

    /// The names that an expression over its runs may use.
    pub fn scope(&self) -> Scope<'_> {
        let scope = Scope::new(self.actor.catalog(), self.actor.metrics(), &self.metrics);
        let info = self.actor.game().and_then(|game| game.build.as_ref()).map(|build| &build.info);
        Scope { is_open: self.actor.game().is_some(), known: info.map(|info| &info.names), ..scope }
    }

    /// Takes out of its input the named controls that its actor does not have.
    pub fn drop_unknown_controls(&mut self) {
        if self.actor.game().is_none() {
            let known = self.actor.named_controls();
            for line in &mut self.input {
                line.controls.retain(|name, _| known.contains(&name.as_str()));
            }
        }
    }

    /// Puts in another actor, and drops the controls, metrics and expectations that mean nothing for it.
    pub fn replace_actor(&mut self, actor: A) {
        self.actor = actor;
        self.user_files = None;
        self.drop_unknown_controls();
        for line in &mut self.input {
            line.when.take_if(|when| self.actor.catalog().signal(&when.signal).is_none());
        }
        while let Err(error) = self.scope().check_own_metrics(|_| true) {
            self.metrics.remove(error.index);
        }
        let old = std::mem::take(&mut self.expect);
        self.expect =
            old.into_iter().filter(|expectation| self.check_expectation(expectation).is_ok()).collect();
    }

    /// The length of the run at a tick rate, unless that is past a limit.
    pub fn ticks_at(&self, hz: u32) -> Result<usize, String> {
        if !HZ_LIMITS.contains(&hz) {
            let (low, high) = HZ_LIMITS.into_inner();
            return Err(format!("the tick rate must be from {low} to {high} Hz, not {hz}"));
        }
        match first_tick_from(self.duration_sec, hz).max(1) {
            ticks @ ..=MAX_TICKS => Ok(ticks),
            ticks => Err(format!(
                "{} s at {hz} Hz is {ticks} ticks, over the limit of {MAX_TICKS}",
                self.duration_sec
            )),
        }
    }

    fn check_expectation(&self, expectation: &Expectation) -> Result<(), Fault> {
        match (&expectation.metric, &expectation.event, &expectation.reason) {
            (Some(metric), None, None) => {
                self.scope().check(metric).map_err(|error| Fault {
                    spot: Spot::InText(error.place.start),
                    ..Fault::new("metric", error.cause)
                })?;
            }
            (None, Some(kind), reason) if self.actor.game().is_some() => {
                if let Some(KnownNames { events, .. }) = self.scope().known {
                    events.check_first("event", kind).map_err(|cause| Fault::new("event", cause))?;
                    let checked = reason.as_ref().map(|reason| events.check_second("reason", kind, reason));
                    checked.transpose().map_err(|cause| Fault::new("reason", cause))?;
                }
            }
            (None, Some(kind), reason) => {
                let catalog = self.actor.catalog();
                let reasons = catalog.reasons_of(kind);
                require(!reasons.is_empty(), "event", || unknown("event", kind, catalog.event_kinds()))?;
                if let Some(reason) = reason {
                    require(reasons.contains(&&**reason), "reason", || unknown("reason", reason, reasons))?;
                }
            }
            _ => {
                let cause = "an expectation names either a `metric`, or an `event` and perhaps its `reason`";
                return Err(Fault::new("", cause));
            }
        }
        let bounds = [expectation.min, expectation.max];
        require(bounds != [None; 2], "", || "an expectation needs a `min` or a `max`".into())?;
        require(bounds.iter().flatten().all(|n| n.is_finite()), "", || {
            "a bound must be a finite number".into()
        })?;
        let crossed = matches!(bounds, [Some(min), Some(max)] if min > max);
        require(!crossed, "min", || "`min` is above `max`, so this can never hold".into())
    }
}
