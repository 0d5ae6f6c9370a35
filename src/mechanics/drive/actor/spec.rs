use super::race::Race;
use crate::actor::{Actor, Blueprint, Mechanic, Stage};
use crate::scene::{Fault, Field, is_default};
use serde::{Deserialize, Serialize};

const MAX_PIECES: usize = 200;
const MAX_CHECKPOINTS: usize = 100;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CarSpec {
    /// The middle of the start line.
    pub at: [f64; 3],
    #[serde(default)]
    pub yaw: f64,
    pub width: f64,
    pub road: Vec<Stretch>,
    /// Distances along the road. The finish is at its end.
    #[serde(default)]
    pub checkpoints: Vec<f64>,
    #[serde(default)]
    pub countdown_sec: f64,
    /// How far left of the centre the car starts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub across: f64,
}

/// An arc, or a straight.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stretch {
    pub length: f64,
    /// To the left, in degrees.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: f64,
}

impl Default for CarSpec {
    fn default() -> Self {
        let road = [(2500.0, 0.0), (2400.0, 90.0), (2400.0, -90.0), (2000.0, 0.0)];
        let road = road.map(|(length, turn)| Stretch { length, turn }).into();
        Self {
            at: [0.0; 3],
            yaw: 0.0,
            width: 900.0,
            road,
            checkpoints: vec![4900.0],
            countdown_sec: 1.0,
            across: 0.0,
        }
    }
}

impl Blueprint for CarSpec {
    fn mechanic(&self) -> &'static Mechanic {
        &super::catalog::MECHANIC
    }

    fn fields(&mut self) -> Vec<Field<'_>> {
        let mut fields = vec![
            Field::position("at", "Start", &mut self.at).help("The middle of the start line"),
            Field::angle("yaw", "Yaw", &mut self.yaw).help("The way the road sets off"),
            Field::length("width", "Road width", &mut self.width)
                .within(500.0..=1e4)
                .help("From rail to rail"),
            Field::position("across", "Car across", std::slice::from_mut(&mut self.across))
                .help("How far left of the centre the car starts"),
            Field::number("countdown_sec", "Countdown", "s", &mut self.countdown_sec)
                .within(0.0..=60.0)
                .help("The time before the start"),
        ];
        for (index, stretch) in self.road.iter_mut().enumerate() {
            let (path, number) = (|name| format!("road.{index}.{name}"), index + 1);
            fields.extend([
                Field::length(&path("length"), &format!("Stretch {number}"), &mut stretch.length)
                    .within(10.0..=1e5)
                    .help("A stretch's length along the centre"),
                Field::angle(&path("turn"), &format!("Turn {number}"), &mut stretch.turn)
                    .within(-270.0..=270.0)
                    .help("How far it turns to the left"),
            ]);
        }
        for (index, along) in self.checkpoints.iter_mut().enumerate() {
            let field =
                Field::length(&format!("checkpoints.{index}"), &format!("Checkpoint {}", index + 1), along);
            fields.push(field.help("Its distance along the road; the finish is at the road's end"));
        }
        fields
    }

    fn fault(&self) -> Option<Fault> {
        if !(1..=MAX_PIECES).contains(&self.road.len()) {
            return Some(Fault::new("road", format!("`road` needs from 1 to {MAX_PIECES} stretches")));
        }
        if self.checkpoints.len() > MAX_CHECKPOINTS {
            return Some(Fault::new(
                "checkpoints",
                format!("there are more checkpoints than the limit of {MAX_CHECKPOINTS}"),
            ));
        }
        let half_cm = self.width / 2.0;
        if self.across.abs() > half_cm {
            return Some(Fault::new(
                "across",
                format!("`across` must be within half the width, {half_cm} cm"),
            ));
        }
        let radius_cm = |stretch: &Stretch| stretch.length / stretch.turn.to_radians().abs();
        if let Some(index) = self.road.iter().position(|stretch| radius_cm(stretch) < half_cm + 50.0) {
            let (found, least) = (radius_cm(&self.road[index]), half_cm + 50.0);
            let cause =
                format!("this turn's radius, {found:.0} cm, must be at least {least:.0} cm; make it longer");
            return Some(Fault::new(format!("road.{index}"), cause));
        }
        let length_cm: f64 = self.road.iter().map(|stretch| stretch.length).sum();
        let is_misplaced = |index: &usize| {
            self.checkpoints[*index] >= *self.checkpoints.get(index + 1).unwrap_or(&length_cm)
        };
        let index = (0..self.checkpoints.len()).find(is_misplaced)?;
        let cause = format!("checkpoints must be in order, and before the finish at {length_cm} cm");
        Some(Fault::new(format!("checkpoints.{index}"), cause))
    }

    fn spawn(&self, stage: Stage) -> Box<dyn Actor> {
        Box::new(Race::spawn(self, stage))
    }
}
