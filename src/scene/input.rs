//! What the player wants on each tick, as a script and as a recording of play.

use super::{Field, is_default};
use crate::cvar::Value;
use crate::text::excerpt;
use std::collections::BTreeMap;

const MAX_CONTROLS: usize = 256;
const MAX_CONTROL_NAME_BYTES: usize = 128;

/// The named controls of a built-in actor: a button that is down above a half, and the turn of its camera.
pub(crate) const JUMP: &str = "jump";
pub(crate) const LOOK: &str = "look";

/// Controls by their names. Each holds its value until it is given again, and starts at 0.
pub(crate) type Controls = BTreeMap<String, f64>;

/// What is wrong with one line's controls, where the input has `count` different ones so far.
pub(crate) fn fault_of_controls(controls: &Controls, count: usize) -> Option<String> {
    let fault = |(name, value): (&String, &f64)| {
        if !(1..=MAX_CONTROL_NAME_BYTES).contains(&name.len()) {
            Some(format!(
                "the control `{}` needs a name of 1 to {MAX_CONTROL_NAME_BYTES} bytes",
                excerpt(name)
            ))
        } else {
            (!value.is_finite()).then(|| format!("the control `{}` must be a finite number", excerpt(name)))
        }
    };
    let too_many =
        (count > MAX_CONTROLS).then(|| format!("there are more controls than the limit of {MAX_CONTROLS}"));
    too_many.or_else(|| controls.iter().find_map(fault))
}

/// What the player wants on one tick. Each actor reads the parts that it has a use for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Intent {
    /// A direction in world axes, of length up to 1.
    pub walk: [f64; 2],
    /// The yaw to turn the body toward.
    pub face_deg: Option<f64>,
    /// The yaw to turn the item toward, from where it is gripped.
    pub spin_deg: Option<f64>,
    /// A point on the ground.
    pub aim: Option<[f64; 2]>,
    /// One press.
    pub action: bool,
    pub presses: Presses,
    /// Whether the jump button is held. Going down is also a [`Press::Jump`].
    pub is_jump_down: bool,
    /// How fast to turn the actor's own camera: from -1, to the right, to 1.
    pub look: f64,
    /// From 0 to 1.
    pub throttle: f64,
    pub brake: f64,
    /// From -1, full right, to 1.
    pub steer: f64,
    /// In place of `steer`: keeps this far left of the road's centre, and slows for corners.
    pub lane_cm: Option<f64>,
}

/// A key beside the action key.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub(crate) enum Press {
    Jump,
    Attack,
    NextRecipe,
    SwitchLight,
    SwitchAuthority,
    Retry,
}

/// A set of presses, written as a list.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(from = "Vec<Press>", into = "Vec<Press>")]
pub(crate) struct Presses(u8);

impl Presses {
    pub fn has(self, press: Press) -> bool {
        self.0 & 1 << press as u8 != 0
    }

    pub fn add(&mut self, press: Press) {
        self.0 |= 1 << press as u8;
    }

    fn with_jump_if(self, is_pressed: bool) -> Self {
        Self(self.0 | u8::from(is_pressed) << Press::Jump as u8)
    }
}

impl From<Vec<Press>> for Presses {
    fn from(list: Vec<Press>) -> Self {
        Self(list.into_iter().fold(0, |bits, press| bits | 1 << press as u8))
    }
}

impl From<Presses> for Vec<Press> {
    fn from(presses: Presses) -> Self {
        use Press::*;
        [Jump, Attack, NextRecipe, SwitchLight, SwitchAuthority, Retry]
            .into_iter()
            .filter(|press| presses.has(*press))
            .collect()
    }
}

/// A line takes over on the first tick at or after its time.
#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct InputLine {
    pub at_sec: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub walk: [f64; 2],
    #[serde(skip_serializing_if = "is_default")]
    pub face: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub spin: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub aim: Option<[f64; 2]>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub action: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub press: Presses,
    #[serde(default, skip_serializing_if = "is_default")]
    pub throttle: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub brake: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub steer: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub lane: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub controls: Controls,
}

/// The first tick at or after a time. The slack forgives a time written as `tick / hz`.
pub(crate) fn first_tick_from(time_sec: f64, hz: u32) -> usize {
    (time_sec * f64::from(hz) - 1e-6).ceil() as usize
}

impl Intent {
    /// Each control by its name, with its value. One that is not given is false.
    pub fn controls(self) -> [(&'static str, Value); 18] {
        let given = |number: Option<f64>| number.map_or(Value::Bool(false), Value::Float);
        let pressed = |press| Value::Bool(self.presses.has(press));
        [
            ("walk_x", Value::Float(self.walk[0])),
            ("walk_y", Value::Float(self.walk[1])),
            ("face_deg", given(self.face_deg)),
            ("spin_deg", given(self.spin_deg)),
            ("aim_x_cm", given(self.aim.map(|[x, _]| x))),
            ("aim_y_cm", given(self.aim.map(|[_, y]| y))),
            ("action", Value::Bool(self.action)),
            (JUMP, Value::Bool(self.is_jump_down || self.presses.has(Press::Jump))),
            (LOOK, Value::Float(self.look)),
            ("attack", pressed(Press::Attack)),
            ("next_recipe", pressed(Press::NextRecipe)),
            ("switch_light", pressed(Press::SwitchLight)),
            ("switch_authority", pressed(Press::SwitchAuthority)),
            ("retry", pressed(Press::Retry)),
            ("throttle", Value::Float(self.throttle)),
            ("brake", Value::Float(self.brake)),
            ("steer", Value::Float(self.steer)),
            ("lane_cm", given(self.lane_cm)),
        ]
    }

    /// What stays of this intent on the next tick, when no line takes over.
    pub fn held(self) -> Self {
        Self { action: false, presses: Presses::default(), ..self }
    }

    /// This intent, with the facing, spin and aim of the last tick where it names none.
    pub fn over(self, before: Self) -> Self {
        Self {
            face_deg: self.face_deg.or(before.face_deg),
            spin_deg: self.spin_deg.or(before.spin_deg),
            aim: self.aim.or(before.aim),
            presses: self.presses.with_jump_if(self.is_jump_down && !before.is_jump_down),
            ..self
        }
    }

    /// The intent after `line`. Presses of lines that share a tick add up.
    fn after(self, line: &InputLine) -> Self {
        let is_jump_down = line.controls.get(JUMP).map_or(self.is_jump_down, |amount| *amount > 0.5);
        Self {
            walk: line.walk,
            face_deg: line.face.or(self.face_deg),
            spin_deg: line.spin.or(self.spin_deg),
            aim: line.aim.or(self.aim),
            action: self.action || line.action,
            presses: Presses(self.presses.0 | line.press.0).with_jump_if(is_jump_down && !self.is_jump_down),
            is_jump_down,
            look: line.controls.get(LOOK).map_or(self.look, |amount| amount.clamp(-1.0, 1.0)),
            throttle: line.throttle,
            brake: line.brake,
            steer: line.steer,
            lane_cm: line.lane,
        }
    }
}

impl InputLine {
    /// The line that turns the last tick's intent into this one's, if one is needed.
    pub fn between(before: Intent, now: Intent, at_sec: f64) -> Option<Self> {
        let named = |intent: Intent| [(JUMP, f64::from(intent.is_jump_down)), (LOOK, intent.look)];
        let changed = named(now).into_iter().zip(named(before)).filter(|(now, before)| now != before);
        let implied = Presses::default().with_jump_if(now.is_jump_down && !before.is_jump_down);
        let line = Self {
            at_sec,
            walk: now.walk,
            face: now.face_deg.filter(|_| now.face_deg != before.face_deg),
            spin: now.spin_deg.filter(|_| now.spin_deg != before.spin_deg),
            aim: now.aim.filter(|_| now.aim != before.aim),
            action: now.action,
            press: Presses(now.presses.0 & !implied.0),
            throttle: now.throttle,
            brake: now.brake,
            steer: now.steer,
            lane: now.lane_cm,
            controls: changed.map(|((name, amount), _)| (name.into(), amount)).collect(),
        };
        (before.held().after(&line) != before.held()).then_some(line)
    }

    /// Whether it has anything for a built-in mechanic.
    pub(super) fn has_built_in_fields(&self) -> bool {
        Intent::default().after(&Self { controls: Controls::new(), ..self.clone() }) != Intent::default()
    }

    pub(super) fn fields(&mut self) -> Vec<Field<'_>> {
        let time = Field::number("at_sec", "Time", "s", &mut self.at_sec);
        let walk = Field { unit: "", ..Field::position("walk", "Walk", &mut self.walk) };
        let mut fields = vec![
            time,
            walk,
            Field::number("throttle", "Throttle", "", &mut self.throttle).within(0.0..=1.0),
            Field::number("brake", "Brake", "", &mut self.brake).within(0.0..=1.0),
            Field::number("steer", "Steer", "", &mut self.steer).within(-1.0..=1.0),
        ];
        fields.extend(
            self.lane.as_mut().map(|lane| Field::position("lane", "Lane", std::slice::from_mut(lane))),
        );
        fields.extend(self.face.as_mut().map(|yaw| Field::angle("face", "Face", yaw)));
        fields.extend(self.spin.as_mut().map(|yaw| Field::angle("spin", "Spin", yaw)));
        fields.extend(self.aim.as_mut().map(|point| Field::position("aim", "Aim", point)));
        fields
    }
}

/// A place in a list of input lines.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct InputCursor {
    next_line: usize,
    /// The intent of the tick last asked for.
    intent: Intent,
}

impl InputCursor {
    /// Ticks must be asked for in order. Lines may be added to the end in between.
    pub fn advance(&mut self, lines: &[InputLine], tick: usize, hz: u32) -> Intent {
        self.intent = self.intent.held();
        let is_due = |line: &&InputLine| first_tick_from(line.at_sec, hz) <= tick;
        while let Some(line) = lines.get(self.next_line).filter(is_due) {
            self.intent = self.intent.after(line);
            self.next_line += 1;
        }
        self.intent
    }
}
