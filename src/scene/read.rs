//! Reading a scene, and checking one wherever it came from.

use super::level::Level;
use super::*;
use crate::cvar::Registry;
use crate::record::Rule;
use crate::text::{FileError, Source, Step, unknown};
use serde::de::DeserializeOwned;
use std::path::PathBuf;

/// What a scene needs to know of its actor.
pub(crate) trait Vocabulary: Clone + DeserializeOwned + serde::Serialize {
    /// The name before its fields in a file.
    fn name(&self) -> &'static str;
    fn fields(&mut self) -> Vec<Field<'_>>;
    /// What is wrong beyond the limits of single fields.
    fn fault(&self) -> Option<Fault>;
    fn metric_names(&self) -> Vec<&'static str>;
    fn event_rules(&self) -> Vec<&'static Rule>;
}

/// Something wrong with a scene, at a path such as `bodies.3.shape.size`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fault {
    pub path: String,
    pub cause: String,
}

impl Fault {
    pub fn new(path: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { path: path.into(), cause: cause.into() }
    }

    pub(super) fn under(self, parent: impl std::fmt::Display) -> Self {
        Self { path: format!("{parent}.{}", self.path), ..self }
    }
}

pub(super) fn check_fields(fields: Vec<Field>) -> Result<(), Fault> {
    let fault = fields.iter().find_map(|field| Some(Fault::new(&field.path, field.fault()?)));
    fault.map_or(Ok(()), Err)
}

pub(super) fn require(holds: bool, path: &str, cause: impl FnOnce() -> String) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::new(path, cause())) }
}

fn check_order(list: &str, times: impl Iterator<Item = f64>) -> Result<(), Fault> {
    let mut before = 0.0;
    for (index, time) in times.enumerate() {
        if !(time >= before && time.is_finite()) {
            let cause = format!("`{list}` is out of order: at_sec {time} comes after {before}");
            return Err(Fault::new(format!("{list}.{index}.at_sec"), cause));
        }
        before = time;
    }
    Ok(())
}

impl<A: Vocabulary> Scene<A> {
    pub fn from_source(source: &Source, registry: &Registry) -> Result<Self, FileError> {
        source.expect("Scene")?;
        if let Some(extra) = source.field("bodies").and_then(|list| list.children.get(MAX_BODIES)) {
            let cause = format!("there are more bodies than the limit of {MAX_BODIES}");
            return Err(source.error_at(extra.start(), cause));
        }
        // Unlike a preset, a scene has no schema, so an unknown name can only be a mistake.
        if let Some(unknown) = crate::preset::read_entries(source, registry)?.warnings.into_iter().next() {
            return Err(unknown);
        }
        let mut scene: Self = source.deserialize()?;
        scene
            .check(registry)
            .and_then(|()| {
                scene.load_levels(|named, _| Some(source.locate(named).unwrap_or_else(|| named.into())))
            })
            .map_err(|fault| {
                let step = |key| str::parse(key).map_or(Step::Field(key), Step::Index);
                source.error_in(&fault.path.split('.').map(step).collect::<Vec<_>>(), fault.cause)
            })?;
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
            room = room.saturating_sub(level.as_ref().map_or(0, |level| level.mesh.triangles.len()));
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

    /// The files that its levels were read from.
    pub fn level_files(&self) -> impl Iterator<Item = PathBuf> {
        self.levels().flat_map(Level::files)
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
        super::limits::check_bodies(&mut self.bodies)?;
        let is_stale = |body: &Body| matches!(&body.shape, Shape::Mesh { scale, level: Some(level), .. } if level.scale != *scale);
        if self.bodies.iter().any(is_stale) {
            self.refresh_levels()?;
        }
        for (index, line) in self.input.iter_mut().enumerate() {
            check_fields(line.fields()).map_err(|fault| fault.under(format!("input.{index}")))?;
        }
        check_order("input", self.input.iter().map(|line| line.at_sec))?;
        check_order("edits", self.edits.iter().map(|edit| edit.at_sec))?;
        for (index, edit) in self.edits.iter().enumerate() {
            let id = registry.stock().resolve(&edit.name);
            let checked = id.and_then(|id| registry.get(id).validate(edit.value.clone()));
            checked.map_err(|cause| Fault::new(format!("edits.{index}"), cause))?;
        }
        for (index, expectation) in self.expect.iter().enumerate() {
            self.check_expectation(expectation).map_err(|fault| fault.under(format!("expect.{index}")))?;
        }
        Ok(())
    }

    /// Drops the expectations that mean nothing for the new actor.
    pub fn replace_actor(&mut self, actor: A) {
        self.actor = actor;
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
                let names = self.actor.metric_names();
                require(names.contains(&&**metric), "metric", || unknown("metric", metric, names))?;
            }
            (None, Some(kind), reason) => {
                let rules = self.actor.event_rules();
                let of_kind = rules.iter().filter(|rule| rule.kind == kind);
                let reasons: Vec<_> = of_kind.map(|rule| rule.reason).collect();
                let kinds = rules.iter().map(|rule| rule.kind);
                require(!reasons.is_empty(), "event", || unknown("event", kind, kinds))?;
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
