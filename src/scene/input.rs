//! What the player wants on each tick, as a script and as a recording of play.

use super::buttons::{ButtonState, Press, PressList, Presses};
use super::{Condition, Field, is_default};
use crate::cvar::Value;
use crate::record::{Run, Wait};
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
    pub jump: ButtonState,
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

/// One line of a script. It takes over on the first tick at or after its time, unless it has a `when`.
#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct InputLine {
    pub at_sec: f64,
    /// What it waits for in place of its time. Later lines keep their distance from it.
    #[serde(skip_serializing_if = "is_default")]
    pub when: Option<Condition>,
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
    pub press: PressList,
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
        let pressed = |press: Press| (press.lane(), Value::Bool(self.presses.has(press)));
        [
            ("walk_x", Value::Float(self.walk[0])),
            ("walk_y", Value::Float(self.walk[1])),
            ("face_deg", given(self.face_deg)),
            ("spin_deg", given(self.spin_deg)),
            ("aim_x_cm", given(self.aim.map(|[x, _]| x))),
            ("aim_y_cm", given(self.aim.map(|[_, y]| y))),
            ("action", Value::Bool(self.action)),
            (JUMP, Value::Bool(self.jump.was_down_at_all())),
            (LOOK, Value::Float(self.look)),
            pressed(Press::Attack),
            pressed(Press::NextRecipe),
            pressed(Press::SwitchLight),
            pressed(Press::SwitchAuthority),
            pressed(Press::Retry),
            ("throttle", Value::Float(self.throttle)),
            ("brake", Value::Float(self.brake)),
            ("steer", Value::Float(self.steer)),
            ("lane_cm", given(self.lane_cm)),
        ]
    }

    /// What stays of this intent on the next tick, when no line takes over.
    pub fn held(self) -> Self {
        Self { action: false, presses: Presses::default(), jump: self.jump.held(), ..self }
    }

    /// This intent, with the facing, spin and aim of the last tick where it names none.
    pub fn over(self, before: Self) -> Self {
        Self {
            face_deg: self.face_deg.or(before.face_deg),
            spin_deg: self.spin_deg.or(before.spin_deg),
            aim: self.aim.or(before.aim),
            jump: self.jump.following(before.jump),
            ..self
        }
    }

    /// The intent after `line`. Presses of lines that share a tick add up.
    fn after(self, line: &InputLine) -> Self {
        Self {
            walk: line.walk,
            face_deg: line.face.or(self.face_deg),
            spin_deg: line.spin.or(self.spin_deg),
            aim: line.aim.or(self.aim),
            action: self.action || line.action,
            presses: self.presses.union(line.press.others),
            jump: line.jump_after(self.jump),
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
        let named = |intent: Intent| [(JUMP, f64::from(intent.jump.is_down)), (LOOK, intent.look)];
        let changed = named(now).into_iter().zip(named(before)).filter(|(now, before)| now != before);
        // A button that is newly down is said by its control alone.
        let has_jump = now.jump.went_down && !now.jump.is_newly_down(before.jump);
        let line = Self {
            at_sec,
            when: None,
            walk: now.walk,
            face: now.face_deg.filter(|_| now.face_deg != before.face_deg),
            spin: now.spin_deg.filter(|_| now.spin_deg != before.spin_deg),
            aim: now.aim.filter(|_| now.aim != before.aim),
            action: now.action,
            press: PressList { has_jump, others: now.presses },
            throttle: now.throttle,
            brake: now.brake,
            steer: now.steer,
            lane: now.lane_cm,
            controls: changed.map(|((name, amount), _)| (name.into(), amount)).collect(),
        };
        (before.held().after(&line) != before.held()).then_some(line)
    }

    /// The jump button after this line. `press: [Jump]` taps it, and the control `jump` holds it or lets it go.
    fn jump_after(&self, before: ButtonState) -> ButtonState {
        let is_down = self.controls.get(JUMP).map_or(before.is_down, |amount| *amount > 0.5);
        let went_down = before.went_down || self.press.has_jump;
        ButtonState { is_down, went_down }.following(before)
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
    /// The tick on which the last line took over.
    last_tick: usize,
    /// How many ticks later than its time the last line with a `when` took over.
    shift_ticks: isize,
    /// The intent of the tick last asked for.
    intent: Intent,
}

impl InputCursor {
    /// Returns the intent of the tick that follows those of `run`. Ticks must be asked for in order. Lines may be
    /// added to the end in between. Each line whose `when` has come is noted among the run's waits.
    pub fn advance(&mut self, lines: &[InputLine], run: &mut Run) -> Intent {
        let tick = run.ticks;
        self.intent = self.intent.held();
        while let Some(line) = lines.get(self.next_line) {
            let written = first_tick_from(line.at_sec, run.hz);
            match &line.when {
                None if written.saturating_add_signed(self.shift_ticks) <= tick => {}
                Some(when) if tick > self.last_tick && when.holds(run, tick - 1) => {
                    self.shift_ticks = (tick as isize).saturating_sub_unsigned(written);
                    run.note_wait(when.wait_in(run, self.next_line, tick));
                }
                _ => break,
            }
            self.intent = self.intent.after(line);
            self.last_tick = tick;
            self.next_line += 1;
        }
        self.intent
    }

    /// The wait of the next line, if that has a `when`.
    pub fn open_wait(&self, lines: &[InputLine]) -> Option<Wait> {
        Some(lines.get(self.next_line)?.when.as_ref()?.wait(self.next_line, None))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const HZ: u32 = 10;

    fn play(text: &str, ticks: usize) -> Vec<Intent> {
        let lines: Vec<InputLine> = ron::from_str(text).unwrap();
        let mut cursor = InputCursor::default();
        (0..ticks).map(|tick| cursor.advance(&lines, &mut Run::of_length(tick, HZ))).collect()
    }

    #[test]
    fn both_spellings_of_a_jump_work_one_button() {
        let script = r#"[
            (at_sec: 0.0, press: [Jump]),
            (at_sec: 0.2, controls: {"jump": 1}),
            (at_sec: 0.3, controls: {"jump": 0.6}),
            (at_sec: 0.4, press: [Jump]),
            (at_sec: 0.5, controls: {"jump": 0.5}),
            (at_sec: 0.6, controls: {"jump": 1}), (at_sec: 0.6, controls: {"jump": 0}),
        ]"#;
        let jumps: Vec<_> = play(script, 8).into_iter().map(|intent| intent.jump).collect();
        let ticks_where =
            |holds: fn(&ButtonState) -> bool| (0..8).filter(|tick| holds(&jumps[*tick])).collect::<Vec<_>>();
        assert_eq!(ticks_where(|jump| jump.is_down), [2, 3, 4]);
        assert_eq!(ticks_where(|jump| jump.went_down), [0, 2, 4, 6]);
    }

    #[test]
    fn every_press_is_written_as_it_was_read() {
        let text = "[Jump,Attack,NextRecipe,SwitchLight,SwitchAuthority,Retry]";
        assert_eq!(ron::to_string(&ron::from_str::<PressList>(text).unwrap()).unwrap(), text);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn a_jump_played_by_hand_replays_from_its_text(states in prop::collection::vec(any::<(bool, bool)>(), 1..12)) {
            let mut played = Vec::new();
            let mut lines = Vec::new();
            for (tick, (is_down, went_down)) in states.into_iter().enumerate() {
                let before = played.last().copied().unwrap_or_default();
                let now = Intent { jump: ButtonState { is_down, went_down }, ..Intent::default() }.over(before);
                lines.extend(InputLine::between(before, now, tick as f64 / f64::from(HZ)));
                played.push(now);
            }
            prop_assert_eq!(play(&ron::to_string(&lines).unwrap(), played.len()), played);
        }
    }
}
