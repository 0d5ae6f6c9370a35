use super::MoveTuning;
use super::reasons::{gauge, why_stopped};
use crate::actor::{MetricValue, Stage};
use crate::cvar::Values;
use crate::physics::{BODY_HEIGHT_CM, BODY_RADIUS_CM, BodyId, Few, Gait, Walker, World, heading, turn_deg};
use crate::record::{Figure, Form, Metric, Recorder, Role, Tone};
use crate::scene::{Field, Intent};
use glam::{DVec2, DVec3};

pub(crate) static END_X: Metric = Metric::new("end_x_cm", "cm", "X of the feet at the end.");
pub(crate) static END_Y: Metric = Metric::new("end_y_cm", "cm", "Y of the feet at the end.");
pub(crate) static END_Z: Metric = Metric::new("end_z_cm", "cm", "Z of the feet at the end.");

/// The fields that every actor on foot has.
pub(crate) fn start_fields<'a>(at: &'a mut [f64; 3], yaw: &'a mut f64) -> Vec<Field<'a>> {
    vec![
        Field::position("at", "Feet", at).help("Where it starts"),
        Field::angle("yaw", "Yaw", yaw).help("The way it faces at the start"),
    ]
}

/// A walker with a facing, driven by intent and the `Move.*` CVars.
pub(crate) struct Legs {
    pub walker: Walker,
    pub yaw_deg: f64,
    pub tuning: MoveTuning,
    pub gait: Gait,
    pub id: BodyId,
}

impl MoveTuning {
    pub fn gait(&self) -> Gait {
        Gait::new(self.max_step_height_cm, self.min_tread_cm, self.walkable_angle_deg)
    }
}

impl Legs {
    pub fn spawn(stage: &mut Stage, name: &str, feet: [f64; 3], yaw_deg: f64) -> Self {
        let tuning: MoveTuning = stage.values.tuning();
        let walker = Walker::spawn(stage.world, &tuning.gait(), feet.into());
        Self { walker, yaw_deg, tuning, gait: tuning.gait(), id: stage.world.add_agent(name) }
    }

    pub fn tune(&mut self, values: &Values) {
        self.tuning = values.tuning();
        self.gait = self.tuning.gait();
    }

    pub fn accelerate(&mut self, intent: &Intent, dt_sec: f64) {
        let velocity = self.walker.velocity_cm_s.into();
        self.walker.velocity_cm_s = self.tuning.accelerate(velocity, intent.walk, dt_sec).into();
    }

    /// The velocity that the intent asks for.
    pub fn wanted_cm_s(&self, intent: &Intent) -> DVec2 {
        DVec2::from(intent.walk).clamp_length_max(1.0) * self.tuning.walk_speed_cm_s
    }

    /// How far the body would turn in this time.
    pub fn wanted_turn_deg(&self, intent: &Intent, time_sec: f64) -> f64 {
        let most_deg = self.tuning.turn_rate_deg_s * time_sec;
        intent.face_deg.map_or(0.0, |face| turn_deg(self.yaw_deg, face).clamp(-most_deg, most_deg))
    }

    /// One whole tick with nothing in the hands. It steps the world.
    pub fn walk(&mut self, world: &mut World, intent: &Intent, dt_sec: f64) {
        self.accelerate(intent, dt_sec);
        self.yaw_deg += self.wanted_turn_deg(intent, dt_sec);
        self.walker.push_props(world, dt_sec);
        world.step();
        self.walker.advance(world, &self.gait, dt_sec, &mut ());
    }

    /// Records the body, and tells the tracker what it touches.
    pub fn report(&self, world: &mut World, recorder: &mut Recorder) {
        world.look_around(self.walker.body().centre);
        world.touch_around(self.id, &self.walker.body());
        let (feet, yaw_deg) = (self.walker.feet, self.yaw_deg);
        let mut told = Few::new();
        for (part, obstacle) in self.walker.obstacles(world, &self.gait) {
            let why = why_stopped(obstacle, &self.gait).on(world.label_of(part));
            if !told.contains(&(&why.rule.reason, why.body)) {
                told.push((&why.rule.reason, why.body));
                recorder.event(why);
                let toes = feet + (heading(yaw_deg) * BODY_RADIUS_CM).extend(0.0);
                gauge(obstacle, &self.gait, toes).into_iter().for_each(|gauge| recorder.lone_gauge(|| gauge));
            }
        }
        recorder.figure(Figure::upright(
            Form::Cylinder,
            Role::Actor,
            self.walker.body().centre,
            self.walker.body().half * 2.0,
            yaw_deg,
        ));
        // A visor shows which way a cylinder faces.
        let eyes = feet + (heading(yaw_deg) * (BODY_RADIUS_CM - 9.0)).extend(BODY_HEIGHT_CM - 22.0);
        let visor = Role::Toned(Tone::Quiet);
        recorder.figure(Figure::upright(Form::Box, visor, eyes, DVec3::new(20.0, 38.0, 12.0), yaw_deg));
    }

    /// For [`END_X`], [`END_Y`] and [`END_Z`].
    pub fn end_metrics(&self) -> [MetricValue; 3] {
        let feet = self.walker.feet;
        [(&END_X, Some(feet.x)), (&END_Y, Some(feet.y)), (&END_Z, Some(feet.z))]
    }
}
