//! A program that uses every public item as it was released. It may gain lines, and none may change:
//! if this stops compiling or passing, so does somebody's game.

use feelbench::mechanics::arena::{ArenaTuning, Snowball};
use feelbench::mechanics::build::{BuildTuning, Lights, Refusal, Site, Stock, place};
use feelbench::mechanics::carry::{CarryTuning, GuardMode, Touch, WallContacts, WallHit, Wobble};
use feelbench::mechanics::drive::{CarReport, RecoveryTuning, StuckWatch, WatchState};
use feelbench::mechanics::parkour::{Climb, ClimbCheck, ClimbSenses, ParkourTuning};
use feelbench::{FileError, Preset, Tuning, Values};
use std::fmt::Debug;
use std::panic::UnwindSafe;

/// Compiles only if each type has these traits, and can go to another thread.
macro_rules! assert_traits {
    ($($type:ty),+: $($bounds:tt)+) => {{
        fn has<T: $($bounds)+ + Send + Sync + Unpin + UnwindSafe + 'static>() {}
        $(has::<$type>();)+
    }};
}

/// Each of these fields, which must be of this type.
macro_rules! fields {
    ($value:ident: $type:ty; $($field:ident)+) => {
        Vec::<$type>::from([$($value.$field),+])
    };
}

#[test]
fn the_types_keep_their_traits() {
    assert_traits!(ArenaTuning, BuildTuning, CarryTuning, ParkourTuning, RecoveryTuning: Tuning + Copy + Debug + PartialEq);
    assert_traits!(Snowball, Wobble, CarReport, StuckWatch, ClimbSenses: Copy + Debug + Default + PartialEq);
    assert_traits!(Snowball, GuardMode, WatchState, Climb: Copy + Debug + Eq);
    assert_traits!(Refusal, ClimbCheck: Copy + Debug + Ord);
    assert_traits!(WallHit, Touch: Copy + Debug + PartialEq);
    assert_traits!(WallContacts: Clone + Debug + Default);
    assert_traits!(Lights: Clone + Debug);
    assert_traits!(Preset, Values: Clone + Debug + PartialEq);
    assert_traits!(FileError: std::error::Error + Clone + Eq + Into<String>);
    assert!(Refusal::NoAuthority < Refusal::Ingredients && ClimbCheck::Busy < ClimbCheck::Obstructed);
}

#[test]
fn presets_are_read_and_their_faults_told() {
    let preset: Preset =
        Preset::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1/heavy.ron")).unwrap();
    let (name, warnings, values): (&str, &[FileError], Values) =
        (preset.name(), preset.warnings(), preset.values());
    assert!(!name.is_empty() && warnings.is_empty());
    assert_eq!(values.number("Carry.WallBounce"), Some(values.tuning::<CarryTuning>().wall_bounce));
    assert_eq!((values.boolean("BlockOnProps"), values.text("Guard")), (Some(false), Some("Swept")));
    let error: FileError = Preset::parse("Preset(\nversion: 1, nonsense)").unwrap_err();
    assert_eq!(error.line(), Some(2usize));
}

#[test]
fn every_tuning_keeps_its_fields_and_their_defaults() {
    let values = Preset::parse("Preset(version: 1)").unwrap().values();
    let carry: CarryTuning = values.tuning();
    assert_eq!(
        fields!(carry: f64; wall_bounce bounce_spin_deg wobble_decay_per_sec wobble_hz contact_reset_sec same_face_dot
            damage_speed_cm_s damage damage_cooldown_sec padding step_margin_cm slab_lift_cm min_slab_cm max_rise_cm
            lift_speed_cm_s spin_rate_deg_s),
        [0.35, 12.0, 6.0, 0.0, 0.35, 0.85, 250.0, 8.0, 0.6, 0.0, 5.0, 2.0, 6.0, 60.0, 400.0, 180.0]
    );
    assert_eq!(
        fields!(carry: bool; sweep_low_items block_on_props lift_only_within_max_rise),
        [true, false, true]
    );
    assert!(carry.guard == GuardMode::Swept && carry.guard != GuardMode::Corrective);

    let arena: ArenaTuning = values.tuning();
    assert_eq!(
        fields!(arena: f64; run_speed_cm_s enemy_speed_cm_s jump_height_cm gravity_cm_s2 shot_speed_cm_s shot_range_cm
            launch_speed_cm_s roll_sec melt_sec respawn_sec pickup_every_sec pickup_lasts_sec speed_pickup range_pickup),
        [420.0, 130.0, 230.0, 2600.0, 1000.0, 380.0, 950.0, 2.5, 5.0, 4.0, 2.0, 8.0, 1.4, 1.8]
    );
    assert_eq!(fields!(arena: u32; stages stage_hit_points power_pickup), [3, 2, 2]);

    let build: BuildTuning = values.tuning();
    assert_eq!(fields!(build: f64; min_up_dot extent_scale light_radius_cm), [0.7, 0.9, 5000.0]);

    let recovery: RecoveryTuning = values.tuning();
    assert_eq!(
        fields!(recovery: f64; move_threshold_cm wait_sec notice_sec contact_grace_sec blink_sec),
        [12.0, 3.0, 0.5, 0.2, 1.5]
    );
    assert_eq!(fields!(recovery: bool; reduced_motion), [false]);

    let parkour: ParkourTuning = values.tuning();
    assert_eq!(
        fields!(parkour: f64; trace_distance_cm max_front_angle_deg max_distance_cm side_offset_cm normal_tolerance_deg
            max_height_cm vault_thickness_cm climb_sec max_drop_cm attack_sec hurt_sec),
        [600.0, 60.0, 150.0, 30.0, 1.0, 220.0, 60.0, 0.7, 150.0, 0.5, 0.6]
    );
}

#[test]
fn carrying_tells_impacts_from_contact_and_wobbles() {
    let (tuning, mut contacts, mut wobble) =
        (CarryTuning::default(), WallContacts::default(), Wobble::default());
    let hit = WallHit::new(7u64, [-1.0, 0.0, 0.0], [600.0, 0.0, 52.0]);
    assert_eq!((hit.collider, hit.normal[0], hit.point_cm[0]), (7, -1.0f64, 600.0f64));
    assert!(matches!(contacts.hit(hit, &tuning), touch @ Touch::NewSurface if touch.is_impact()));
    contacts.advance(0.25);
    assert!(matches!(contacts.hit(hit, &tuning), Touch::Continued { apart_sec: 0.25f64, .. }));
    (0..2).for_each(|_| contacts.advance(0.25));
    assert!(!contacts.any_open(&tuning));
    assert!(matches!(contacts.hit(hit, &tuning), Touch::AfterReset { apart_sec: 0.5f64, .. }));
    let side = WallHit::new(7, [0.0, 1.0, 0.0], [0.0; 3]);
    assert!(matches!(contacts.hit(side, &tuning), Touch::NewFace { dot: 0.0f64, .. }));

    wobble.strike([-1.0, 0.0], [400.0, 0.0], &tuning);
    wobble.advance(2f64.ln() / 6.0, &tuning);
    assert!((wobble.angle_deg() - 6.0).abs() < 1e-9 && (wobble.envelope_deg() - 6.0).abs() < 1e-9);
}

#[test]
fn a_stuck_car_goes_through_every_state() {
    let (tuning, mut watch, mut car) =
        (RecoveryTuning::default(), StuckWatch::default(), CarReport::default());
    let mut states = vec![watch.advance(&car, 0.1, &tuning)];
    (car.is_racing, car.is_throttle_down, car.is_brake_down, car.touches_rail) = (true, true, false, true);
    (car.along_cm, car.across_cm) = (1.0f64, 2.0f64);
    states.extend((0..38).map(|_| watch.advance(&car, 0.1, &tuning)));
    states.dedup();
    use WatchState::*;
    assert_eq!(states, [Driving, Watching, Notice, Recover, Blinking]);
    assert!(watch.alpha(&tuning) < 1.0);
}

#[test]
fn a_fence_is_vaulted_and_a_block_mantled() {
    let (tuning, mut senses) = (ParkourTuning::default(), ClimbSenses::default());
    assert_eq!(tuning.judge(&senses), Err(ClimbCheck::NoObstacle));
    (senses.facing, senses.normals) = ([1.0f64, 0.0, 0.0], [Some([-1.0f64, 0.0, 0.0]); 3]);
    (senses.distance_cm, senses.height_cm, senses.thickness_cm, senses.has_landing) =
        (50.0f64, 90.0f64, 9.0f64, true);
    assert_eq!(fields!(senses: bool; is_climbing is_occupied has_ceiling is_obstructed), [false; 4]);
    assert_eq!((tuning.judge(&senses), tuning.climb_for(61.0)), (Ok(Climb::Vault), Climb::Mantle));
    use ClimbCheck::*;
    assert!(
        [Busy, NotIdle, NoObstacle, TooFar, Edge, Corner, Angle, TooHigh, NoHeadroom, NoLanding, Obstructed]
            .is_sorted()
    );
}

struct Lawn(Lights);

impl Site for Lawn {
    fn up_dot(&mut self) -> Option<f64> {
        Some(1.0)
    }

    fn is_blocked(&mut self, _extent_scale: f64) -> bool {
        false
    }

    fn is_lit(&mut self, _radius_cm: f64) -> bool {
        self.0.find([0.0; 3]) == Some(1u64)
    }
}

#[test]
fn a_piece_needs_light_and_a_snowball_grows() {
    let (tuning, mut lawn) = (BuildTuning::default(), Lawn(Lights::new(100.0)));
    assert_eq!(tuning.check(&mut lawn), Err(Refusal::Dark));
    lawn.0.switch(1, [50.0, 0.0, 0.0], true);
    let [cost, mut held]: [Stock; 2] =
        [2u32, 3].map(|count| std::collections::BTreeMap::from([("wood".to_owned(), count)]));
    assert_eq!((place(&tuning, true, Some(&cost), &mut lawn, &mut held), held["wood"]), (Ok(()), 1));
    use Refusal::*;
    assert!([NoAuthority, NoRecipe, NoGround, Slope, Blocked, Dark, Ingredients].is_sorted());

    let (tuning, mut ball) = (ArenaTuning::default(), Snowball::default());
    ball.hit(3u32);
    assert_eq!((ball.stage(&tuning), ball.points_left(&tuning)), (2u32, 3u32));
}

#[cfg(feature = "link")]
#[test]
fn a_game_that_is_not_linked_plays_on_its_own_values() {
    use feelbench::link::{CVar, CVarType, Cuboid, DEFAULT_ADDRESS, Handle, Hit, Link};
    use serde::{Serialize, de::DeserializeOwned};

    fn declared<T: CVarType>(link: &mut Link, name: &str, default: T) -> T {
        let handle = link.declare(CVar::new(name, default));
        link.get(handle)
    }
    fn is_send<T: Send + Sync + 'static>() {}
    is_send::<Link>();
    assert_traits!(CVar<f32>: Clone + Debug);
    assert_traits!(Handle<String>: Copy + Debug);
    assert_traits!(Cuboid: Copy);
    assert_traits!(Cuboid, Hit: Clone + Debug + PartialEq + Serialize + DeserializeOwned);
    let _: fn(&mut Link, &str) = Link::connect;
    let _: fn(&mut Link, &str, &str) = Link::connect_with_token;
    assert_eq!(DEFAULT_ADDRESS, "127.0.0.1:7463");

    let mut link = Link::new("Game", 60u32);
    assert_eq!((declared(&mut link, "a", 1.5f32), declared(&mut link, "b", 2.5f64)), (1.5, 2.5));
    assert_eq!((declared(&mut link, "c", -3i32), declared(&mut link, "d", true)), (-3, true));
    let speed: Handle<f32> =
        link.declare(CVar::new("Speed", 1.0).range(0.0, 9.0).unit("cm/s").help("How fast."));
    let mode = link.declare(CVar::new("Mode", "a".to_owned()).choices(&["a", "b"]));
    link.set(speed, 2.0);
    assert_eq!(
        (link.get(speed), link.get(mode), link.tuning()),
        (2.0, "a".to_owned(), CarryTuning::default())
    );

    let (body, hit) =
        (Cuboid::new([0.0f32; 3], [1.0f32; 3]).yaw_deg(90.0), Hit::new("floor", [0.0; 3], [0.0; 3]));
    link.scenery(&[body]);
    link.signal("speed", 1.0f32);
    link.state("legs", "air");
    link.event("jump", "pressed", format_args!("at {}", 1), &["Speed"]);
    link.alarm("land", "hard", "ouch", &[]);
    link.actor(body);
    link.body(body);
    link.ray("down", [0.0; 3], [1.0; 3], Some(hit));
    link.sweep("ahead", body, [1.0; 3], None);
    link.end_frame();
    link.end_frame_at(1.0f64);
    assert_eq!((link.receive(), link.is_connected(), link.take_notice()), (false, false, None::<String>));
    let run: feelbench::link::RunSettings = link.next_run().unwrap();
    let _: u32 = run.seed;
    assert_eq!(
        (run.hz, run.is_replay, link.next_tick(), link.control("jump", true)),
        (60u32, false, true, 1.0f64)
    );
    assert!(!link.wait_for_values(std::time::Duration::ZERO));
    link.watch(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1/heavy.ron"));
}

#[test]
fn the_jump_and_its_camera() {
    use feelbench::mechanics::platformer::{
        FollowCamera, FollowCameraTuning, JumpAnswer::*, Jumper, PlatformerTuning,
    };
    let values = feelbench::Preset::parse("Preset(version: 1)").unwrap().values();
    let (tuning, lens): (PlatformerTuning, FollowCameraTuning) = (values.tuning(), values.tuning());
    let curve: feelbench::Curve = *values.curve("StickResponse").unwrap();
    assert_eq!((curve.keys().len(), curve.at(0.25), tuning.stick_response), (2, 0.25, curve));
    assert_eq!(
        [tuning.gravity_cm_s2(), tuning.launch_speed_cm_s(), tuning.shape_stick([0.0, 2.0])[1]],
        [1500.0, 600.0, 1.0]
    );

    let mut jumper = Jumper::default();
    jumper.leave_ground();
    jumper.press(&tuning);
    jumper.release();
    assert!(jumper.fly(0.1, &tuning) > 0.0 && jumper.rise_cm_s() > 0.0 && !jumper.is_grounded());
    jumper.bump_head();
    jumper.land(&tuning);
    jumper.respawn();
    assert_eq!(jumper.take_answers(), [Coyote(0.0)]);
    let answers = [Ground, Buffered(0.1), Air(1), TooLate(0.2), TooEarly(0.2), NoLanding];
    assert_eq!(answers.iter().filter(|answer| answer.is_jump()).count(), 3);

    let mut camera = FollowCamera::new([0.0; 3]);
    camera.follow([0.0; 3], [0.0; 2], 0.1, &lens);
    assert!(camera.focus_cm() == [0.0; 3] && camera.eye_cm(0.0, &lens)[0] < 0.0);
}

#[cfg(feature = "gui")]
const _: fn() -> std::process::ExitCode =
    || feelbench::cli::main(|files: Vec<std::path::PathBuf>| feelbench::gui::main(files));
