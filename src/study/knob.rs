//! One thing that a study can vary: a CVar, a key of a curve, a rate, the seed, the loadout, or a number in the scene.

use super::Setup;
use crate::cvar::{CVarId, Declaration, Kind, Origin, Registry, Value};
use crate::record::HZ_LIMITS;
use crate::run::Scene;
use crate::scene::{Field, SceneActor, Slot};
use crate::text::unknown;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
enum Target {
    CVar,
    /// The value of one key, by its index, of the curve of this name.
    Key(String, usize),
    TickRate,
    FrameRate,
    Seed,
    Loadout,
    /// Of a body, or else of the actor: the field's path, and which of its numbers.
    Field {
        body: Option<usize>,
        path: String,
        part: usize,
    },
}

/// Whatever it is, it is declared as a CVar would be, with its value in the setup for its default.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Knob {
    pub declaration: Declaration,
    target: Target,
}

fn declare(name: String, kind: Kind, default: Value, unit: &str) -> Declaration {
    Declaration {
        name,
        engine_name: None,
        kind,
        default,
        unit: unit.into(),
        help: String::new(),
        anchor: String::new(),
    }
}

fn of_fields(fields: Vec<Field>, body: Option<usize>, prefix: &str) -> Vec<Knob> {
    let mut knobs = Vec::new();
    for field in fields {
        let (low, high) = field.limits.clone().into_inner();
        let around = |now: f64| {
            let reach = (now.abs() * 0.75).max(50.0).round();
            (now - reach).max(if low > 0.0 { low.ceil() } else { low })..=(now + reach).min(high)
        };
        let parts: Vec<_> = match &field.slot {
            Slot::Numbers(numbers) => numbers
                .iter()
                .map(|now| (Kind::float(around(*now), low..=high), Value::Float(*now)))
                .collect(),
            Slot::Count(now) => vec![(
                Kind::int(low..=(2.0 * f64::from(**now)).max(low + 4.0).min(high), low..=high),
                Value::Int((**now).into()),
            )],
            Slot::Flag(now) => vec![(Kind::Bool, Value::Bool(**now))],
        };
        let suffixes = if parts.len() > 1 { [".x", ".y", ".z"] } else { [""; 3] };
        let stem = field.path.trim_start_matches("shape.").trim_start_matches("kind.");
        knobs.extend(parts.into_iter().zip(suffixes).enumerate().map(|(part, ((kind, now), suffix))| Knob {
            declaration: declare(format!("{prefix}.{stem}{suffix}"), kind, now, field.unit),
            target: Target::Field { body, path: field.path.clone(), part },
        }));
    }
    knobs
}

impl Knob {
    pub fn of_actor(scene: &Scene) -> Vec<Self> {
        of_fields(scene.actor.clone().fields(), None, "actor")
    }

    /// Under the body's name, or under its index if an earlier body has that name.
    pub fn of_body(scene: &Scene, index: usize) -> Vec<Self> {
        let Some(body) = scene.bodies.get(index) else {
            return Vec::new();
        };
        let is_own = !body.name.is_empty()
            && scene.bodies.iter().position(|other| other.name == body.name) == Some(index);
        let name = if is_own { body.name.clone() } else { index.to_string() };
        of_fields(body.clone().fields(), Some(index), &format!("bodies.{name}"))
    }

    /// One for each key of a curve, and none for any other CVar.
    pub fn of_keys(cvar: &Declaration, value: &Value) -> Vec<Self> {
        let (Kind::Curve { bounds, .. }, Value::Curve(curve)) = (&cvar.kind, value) else {
            return Vec::new();
        };
        let knob = |(index, [_, now]): (usize, &[f64; 2])| Self {
            declaration: declare(
                format!("{}.key{}", cvar.name, index + 1),
                Kind::Float(bounds.clone()),
                Value::Float(*now),
                &cvar.unit,
            ),
            target: Target::Key(cvar.name.clone(), index),
        };
        curve.keys().iter().enumerate().map(knob).collect()
    }

    /// A CVar, or a curve's key, as in `StickResponse.key2`.
    fn of_cvar(name: &str, setup: &Setup) -> Result<Self, String> {
        let (registry, values) = (setup.values.registry(), setup.plan()?.values);
        let in_use = setup.scene.actor.cvars(registry);
        let owner =
            name.rsplit_once('.').and_then(|(curve, key)| Some((registry.find_among(curve, &in_use)?, key)));
        let (id, key) = match owner.filter(|(id, _)| values.get(*id).curve().is_some()) {
            Some(owner) if registry.find_exact(name).is_none() => owner,
            _ => (registry.resolve_among(name, &in_use)?, ""),
        };
        let (cvar, default) = (registry.get(id), values.get(id).clone());
        let keys = Self::of_keys(cvar, &default);
        if keys.is_empty() {
            return Ok(Self { declaration: Declaration { default, ..cvar.clone() }, target: Target::CVar });
        }
        let found = keys.iter().find(|knob| knob.declaration.short_name().eq_ignore_ascii_case(key));
        found.cloned().ok_or_else(|| {
            format!(
                "{0} is a curve; vary the value of a key, from {0}.key1 to {0}.key{1}",
                cvar.name,
                keys.len()
            )
        })
    }

    /// The rates that a setup is played at, the seed of its game, and its actor's loadout.
    pub fn of_playing(setup: &Setup) -> Result<Vec<Self>, String> {
        let plan = setup.plan()?;
        let knob = |name: &str, kind, now: u32, unit, target| Self {
            declaration: declare(name.into(), kind, Value::Int(now.into()), unit),
            target,
        };
        let rate = || Kind::int(30.0..=240.0, f64::from(*HZ_LIMITS.start())..=f64::from(*HZ_LIMITS.end()));
        let mut knobs = vec![knob("hz", rate(), plan.hz, "Hz", Target::TickRate)];
        if setup.scene.has_frames() {
            knobs.push(knob("fps", rate(), plan.fps(), "fps", Target::FrameRate));
        }
        if let Some(game) = setup.scene.actor.game() {
            knobs.push(knob(
                "seed",
                Kind::int(1.0..=20.0, 0.0..=u32::MAX.into()),
                game.seed(),
                "",
                Target::Seed,
            ));
        }
        knobs.extend(Self::of_loadout(&setup.scene));
        Ok(knobs)
    }

    /// The choice among the actor's loadouts, if it has any.
    fn of_loadout(scene: &Scene) -> Option<Self> {
        let names: Vec<_> = scene.actor.loadouts().iter().map(|(name, _)| name.to_lowercase()).collect();
        let now = Value::Text(scene.actor.loadout_name().to_lowercase());
        (!names.is_empty()).then(|| Self {
            declaration: declare("loadout".into(), Kind::Choice(names), now, ""),
            target: Target::Loadout,
        })
    }

    pub fn is_loadout(&self) -> bool {
        self.target == Target::Loadout
    }

    pub fn is_tick_rate(&self) -> bool {
        self.target == Target::TickRate
    }

    /// Whether it is the rate of the ticks or of the frames.
    pub fn is_rate(&self) -> bool {
        matches!(self.target, Target::TickRate | Target::FrameRate)
    }

    pub fn named(name: &str, setup: &Setup) -> Result<Self, String> {
        let (name, scene) = (name.trim(), &setup.scene);
        // A CVar of the user's keeps its name, and then `actor.seed` still means the scene's.
        let is_cvar = name != "hz" && setup.values.registry().find_among(name, &[]).is_some();
        let is_named = |knob: &Self| knob.name().eq_ignore_ascii_case(name.trim_start_matches("actor."));
        if let Some(knob) = Self::of_playing(setup)?.into_iter().find(is_named).filter(|_| !is_cvar) {
            return Ok(knob);
        }
        let (knobs, field) = if let Some(rest) = name.strip_prefix("bodies.") {
            let after = |key: &str| rest.strip_prefix(key)?.strip_prefix('.').filter(|_| !key.is_empty());
            let mut bodies = scene.bodies.iter().enumerate();
            let found = bodies.find_map(|(index, body)| {
                Some((index, after(&body.name).or_else(|| after(&index.to_string()))?))
            });
            let names = scene.bodies.iter().map(|body| &*body.name);
            let (index, field) =
                found.ok_or_else(|| unknown("body", rest.split('.').next().unwrap_or(rest), names))?;
            (Self::of_body(scene, index), field.trim_start_matches("shape."))
        } else if name.starts_with("actor.") {
            (Self::of_actor(scene), name)
        } else {
            return Self::of_cvar(name, setup);
        };
        let is_it = |knob: &&Self| {
            knob.name() == field || knob.name().ends_with(&format!(".{field}")) && field.len() > 1
        };
        knobs.iter().find(is_it).cloned().ok_or_else(|| unknown("field", name, knobs.iter().map(Self::name)))
    }

    pub fn name(&self) -> &str {
        &self.declaration.name
    }

    pub fn short_name(&self) -> &str {
        match self.target {
            Target::CVar => self.declaration.short_name(),
            Target::Key(ref curve, _) => &self.name()[curve.rfind('.').map_or(0, |dot| dot + 1)..],
            _ => self.name().trim_start_matches("bodies.").trim_start_matches("actor."),
        }
    }

    /// This knob at a value, in a few words.
    pub fn describe(&self, value: &Value) -> String {
        match self.target {
            Target::Loadout => value.to_string(),
            Target::TickRate | Target::FrameRate => format!("{value} {}", self.declaration.unit),
            _ => format!("{} {value}", self.short_name()),
        }
    }

    pub fn cvar(&self, registry: &Registry) -> Option<CVarId> {
        match &self.target {
            Target::CVar => registry.find_exact(self.name()),
            Target::Key(curve, _) => registry.find_exact(curve),
            Target::TickRate | Target::FrameRate | Target::Seed | Target::Loadout | Target::Field { .. } => {
                None
            }
        }
    }

    /// A scene that this changes has yet to be checked.
    pub(super) fn set(&self, setup: &mut Setup, value: Value) -> Result<(), String> {
        let (value, gone) =
            (self.declaration.validate(value)?, || format!("there is no longer a `{}`", self.name()));
        match &self.target {
            Target::CVar => setup.values.set(
                self.cvar(setup.values.registry()).ok_or_else(gone)?,
                value,
                Origin::CommandLine,
            ),
            Target::Key(_, index) => {
                let (id, values) =
                    (self.cvar(setup.values.registry()).ok_or_else(gone)?, setup.plan()?.values);
                let curve = values.get(id).curve().filter(|curve| *index < curve.keys().len());
                let (curve, number) = curve.zip(value.number()).ok_or_else(gone)?;
                setup.values.set(
                    id,
                    curve.edited(|keys| keys[*index][1] = number)?.into(),
                    Origin::CommandLine,
                );
            }
            Target::TickRate => setup.hz = value.number().map(|hz| hz as u32),
            Target::FrameRate => Arc::make_mut(&mut setup.scene).fps = value.number().map(|fps| fps as u32),
            Target::Seed => {
                let game = Arc::make_mut(&mut setup.scene).actor.game_mut().ok_or_else(gone)?;
                game.set_seed(value.number().ok_or_else(gone)? as u32);
            }
            Target::Loadout => {
                let Value::Text(name) = &value else { return Err(gone()) };
                let scene = Arc::make_mut(&mut setup.scene);
                scene.actor = scene.actor.with_loadout(name)?;
            }
            Target::Field { body: None, path, part } => {
                write(Arc::make_mut(&mut setup.scene).actor.fields(), path, *part, &value)
                    .ok_or_else(gone)?;
            }
            Target::Field { body: Some(index), path, part } => {
                let body = Arc::make_mut(&mut setup.scene).bodies.get_mut(*index).ok_or_else(gone)?;
                let old = body.shape.clone();
                write(body.fields(), path, *part, &value).ok_or_else(gone)?;
                body.keep_base(&old);
                // So that going there and back gives the very same scene.
                body.at[2] = super::vary::tidy(body.at[2]);
            }
        }
        Ok(())
    }
}

fn write(fields: Vec<Field>, path: &str, part: usize, value: &Value) -> Option<()> {
    match fields.into_iter().find(|field| field.path == path)?.slot {
        Slot::Numbers(numbers) => *numbers.get_mut(part)? = value.number()?,
        Slot::Count(count) => *count = value.number()? as u32,
        Slot::Flag(flag) => *flag = *value == Value::Bool(true),
    }
    Some(())
}
