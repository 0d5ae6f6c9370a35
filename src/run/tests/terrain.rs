//! Slopes, ceilings, valleys and seams. Each shape is tried turned, at every rate, and as a mesh.

use super::*;
use crate::physics::heading;
use glam::DVec2;

const FLOOR: &str = "(name: \"floor\", shape: Box(size: (9000, 9000, 20)), at: (0, 0, -10)),";

/// A run, with the way that the scene's +X has been turned to.
struct Trial {
    run: Simulation,
    ahead: DVec2,
    is_mesh: bool,
    context: String,
}

impl Trial {
    /// Where the feet end, in the scene as it was written.
    fn end(&self) -> [f64; 3] {
        let at = DVec2::new(self.run.number("end_x_cm"), self.run.number("end_y_cm"));
        [at.dot(self.ahead), at.dot(self.ahead.perp()), self.run.number("end_z_cm")]
    }

    /// The last event of this kind has this reason, and names this body unless all are one mesh.
    #[track_caller]
    fn assert_told(&self, kind: &str, reason: &str, body: &str) {
        let run = &self.run;
        let why = run.events.iter().map(|event| run.why(&event.why)).rfind(|why| why.rule.kind == kind);
        let told = why.map(|why| (&*why.rule.reason, &*run.names[why.body.unwrap().0 as usize]));
        assert_eq!(told, Some((reason, if self.is_mesh { "level" } else { body })), "{}", self.context);
    }
}

/// `carrier` is its place, its yaw and its item.
fn trials(
    carrier: ([f64; 3], f64, &str),
    bodies: &str,
    input: &str,
    (sec, values): (f64, &str),
) -> Vec<Trial> {
    let ([x, y, z], yaw, item) = carrier;
    let trial = |(hz, turn_deg, cuts): (u32, f64, u32)| {
        let ahead = heading(turn_deg);
        let turned = |x, y| ahead.rotate(DVec2::new(x, y)).to_array();
        let ([x, y], yaw) = (turned(x, y), yaw + turn_deg);
        let actor = format!("Carrier(at: ({x}, {y}, {z}), yaw: {yaw}, {item})");
        let mut scene = parse(&format!(
            "Scene(version: 1, duration_sec: {sec}, actor: {actor}, bodies: [{FLOOR} {bodies}], input: [{input}])"
        ));
        for body in &mut scene.bodies {
            ([body.at[0], body.at[1]], body.yaw) = (turned(body.at[0], body.at[1]), body.yaw + turn_deg);
        }
        for line in &mut scene.input {
            (line.walk, line.face) =
                (turned(line.walk[0], line.walk[1]), line.face.map(|deg| deg + turn_deg));
        }
        let run = play(&if cuts == 0 { scene } else { meshed(scene, cuts) }, values, hz);
        Trial { run, ahead, is_mesh: cuts > 0, context: format!("{hz} Hz, turned {turn_deg}, {cuts} cuts") }
    };
    RATES
        .into_iter()
        .flat_map(|hz| [(hz, 0.0, 0), (hz, 37.0, 0), (hz, 0.0, 9), (hz, 203.0, 1)])
        .map(trial)
        .collect()
}

fn ramp(name: &str, [x, length, height]: [f64; 3]) -> String {
    let centre = format!("({}, 0, {})", x + length / 2.0, height / 2.0);
    format!("(name: \"{name}\", shape: Ramp(size: ({length}, 900, {height})), at: {centre}),")
}

fn ceiling(height: f64, pitch: f64) -> String {
    format!(
        "(name: \"ceiling\", shape: Box(size: (8000, 900, 10)), at: (400, 0, {}), pitch: {pitch}),",
        height + 5.0
    )
}

#[test]
fn it_leaves_the_way_it_came_from_under_a_pitched_ceiling() {
    for (item, pitch) in [(NO_ITEM, 3.0), (NO_ITEM, -2.0), (STRADDLING, 1.0)] {
        let bodies = ramp("ramp", [100.0, 600.0, 60.0]) + &ceiling(210.0, pitch);
        for trial in trials(
            ([0.0; 3], 0.0, item),
            &bodies,
            "(at_sec: 0, walk: (1, 0)), (at_sec: 2, walk: (-1, 0))",
            (4.0, ""),
        ) {
            assert!(trial.end()[0] < 0.0, "{pitch} deg, {}", trial.context);
        }
    }
}

#[test]
fn a_ceiling_stops_the_item_on_the_gentlest_slope() {
    for slope in [0.005, 0.01, 0.1] {
        let bodies = ramp("ramp", [150.0, 3000.0, 3000.0 * slope]) + &ceiling(195.0, 0.0);
        for trial in trials(([0.0; 3], 0.0, STRADDLING), &bodies, FORWARD, (4.0, "")) {
            // The item's top is 190 cm up, and its bottom 20.
            assert_near!(trial.end()[2], 4.9, 0.11, "{slope}, {}", trial.context);
            assert_eq!(
                (trial.run.number("max_penetration_cm"), trial.run.number("impacts")),
                (0.0, 0.0),
                "{}",
                trial.context
            );
            trial.assert_told("blocked", "no_clearance", "ceiling");
        }
    }
}

#[test]
fn a_ceiling_or_a_lintel_is_blamed_and_not_what_is_under_it() {
    let stairs = "(shape: Stairs(riser: 18, tread: 28, count: 8, width: 900), at: (262, 0, 72)),";
    let lintel = "(name: \"ceiling\", shape: Box(size: (20, 900, 200)), at: (300, 0, 330)),";
    for bodies in [
        ramp("ramp", [150.0, 275.0, 100.0]) + &ceiling(230.0, 0.0),
        ceiling(230.0, 0.0) + stairs,
        format!("{stairs}{lintel}"),
    ] {
        for trial in trials(([0.0; 3], 0.0, NO_ITEM), &bodies, FORWARD, (2.0, "")) {
            trial.assert_told("body_stopped", "no_headroom", "ceiling");
            assert!(!trial.run.reasons("body_stopped").contains(&"step_too_high"), "{}", trial.context);
        }
    }
}

#[test]
fn the_feet_go_into_a_steep_kerb_only_as_far_as_the_head_can_rise() {
    for trial in trials(
        ([0.0; 3], 0.0, NO_ITEM),
        &(ramp("kerb", [315.0, 30.0, 40.0]) + &ceiling(177.0, 0.0)),
        FORWARD,
        (2.0, ""),
    ) {
        // One centimetre of headroom is 0.75 cm of this slope.
        assert!((280.9..=281.76).contains(&trial.end()[0]), "{:?}, {}", trial.end(), trial.context);
    }
    for (height, is_climbed) in [(44.0, true), (46.0, false)] {
        for trial in trials(
            ([0.0; 3], 0.0, NO_ITEM),
            &(ramp("kerb", [100.0, 30.0, height]) + &across(130.0, 900.0, height)),
            FORWARD,
            (1.0, ""),
        ) {
            assert_near!(trial.end()[2], if is_climbed { height } else { 0.0 }, 0.01, "{}", trial.context);
        }
    }
}

#[test]
fn a_body_stands_between_two_steep_banks_and_walks_along_their_crease() {
    let banks = |turn_deg: f64| {
        let bank = |side: f64| {
            format!(
                "(shape: Ramp(size: (100, 500, 240)), at: (380, {}, 120), yaw: {}),",
                side * 70.0,
                side * turn_deg
            )
        };
        bank(1.0) + &bank(-1.0)
    };
    for (turn_deg, way) in [(86.0, 1.0), (90.0, 1.0), (86.0, -1.0), (94.0, 1.0)] {
        let input = format!("(at_sec: 1.5, walk: ({way}, 0))");
        for trial in trials(([380.0, 3.0, 150.0], 0.0, NO_ITEM), &banks(turn_deg), &input, (3.5, "")) {
            let footing = trial.run.states("footing");
            assert_eq!(footing[footing.len() * 2 / 5], "grounded", "{}", trial.context);
            assert!(
                (trial.end()[0] - 380.0) * way > 300.0,
                "{turn_deg}, {:?}, {}",
                trial.end(),
                trial.context
            );
        }
    }
}

#[test]
fn an_item_that_is_wedged_on_a_ledge_is_let_go_and_never_lifted_past_the_limit() {
    let bodies = "(name: \"ledge\", shape: Box(size: (400, 1400, 300)), at: (0, 0, 150)),".to_owned()
        + &across(300.0, 20.0, 700.0);
    for trial in trials(([100.0, 0.0, 300.0], 180.0, STRADDLING), &bodies, FORWARD, (4.0, "")) {
        assert!(trial.run.number("item_bob_cm") <= 60.0 && trial.end()[2].abs() < 0.01, "{}", trial.context);
        trial.assert_told("caught", "let_go", "ledge");
    }
}

#[test]
fn a_body_comes_to_rest_in_a_corner_of_any_width() {
    for half_deg in [20.0, 45.0, 60.0, 80.0] {
        let wall = |side: f64| {
            let [x, y] = (DVec2::X * 400.0 + heading(180.0 + side * half_deg) * 280.0).to_array();
            format!("(shape: Box(size: (600, 20, 300)), at: ({x}, {y}, 150), yaw: {}),", side * half_deg)
        };
        for trial in trials(
            ([0.0, 20.0, 0.0], 0.0, NO_ITEM),
            &(wall(1.0) + &wall(-1.0)),
            "(at_sec: 0, walk: (0.9986, 0.0523))",
            (4.0, ""),
        ) {
            let speeds = trial.run.series("speed_cm_s");
            assert!(highest(&speeds[speeds.len() * 3 / 4..]) < 0.01, "{half_deg}, {}", trial.context);
        }
    }
}

#[test]
fn a_step_needs_a_tread() {
    for (tread, values, is_climbed) in
        [(2.0, "", false), (9.5, "", false), (10.0, "", true), (2.0, "MinTread=1", true)]
    {
        let ledge = |n: i32| {
            block([200.0 + tread * f64::from(n), -400.0, 0.0], [2000.0, 400.0, 40.0 * f64::from(n + 1)])
        };
        for trial in
            trials(([0.0; 3], 0.0, NO_ITEM), &(0..6).map(ledge).collect::<String>(), FORWARD, (1.5, values))
        {
            assert_near!(
                trial.end()[2],
                if is_climbed { 240.0 } else { 0.0 },
                0.01,
                "{tread}, {}",
                trial.context
            );
            if !is_climbed {
                trial.assert_told("body_stopped", "no_tread", "body 2");
            }
        }
    }
}

#[test]
fn the_lift_serves_a_turn_up_a_ramp() {
    for trial in trials(
        ([600.0, 0.0, 252.0], 170.0, LOW),
        &ramp("ramp", [200.0, 1039.23, 600.0]),
        "(at_sec: 0.5, face: 0)",
        (2.0, ""),
    ) {
        let yaw_deg = *trial.run.series("yaw_deg").last().unwrap();
        assert_near!(heading(yaw_deg).dot(trial.ahead), 1.0, 1e-6, "{}", trial.context);
    }
}

#[test]
fn a_seam_of_up_to_half_a_centimetre_is_slid_past_and_a_deeper_one_is_not() {
    for (lip_cm, push_deg) in [(0.2, 20.0), (0.49, 20.0), (0.3, 60.0), (0.7, 20.0)] {
        let bodies = block([-200.0, 100.0, 0.0], [400.0, 120.0, 300.0])
            + &block([400.0, 100.0 - lip_cm, 0.0], [2800.0, 120.0, 300.0]);
        let [x, y] = heading(push_deg).to_array();
        for trial in
            trials(([0.0; 3], 0.0, STRADDLING), &bodies, &format!("(at_sec: 0, walk: ({x}, {y}))"), (4.0, ""))
        {
            let expected = if lip_cm <= 0.5 { (true, 1.0) } else { (false, 2.0) };
            assert_eq!(
                (trial.end()[0] > 500.0, trial.run.number("impacts")),
                expected,
                "{lip_cm} cm, {}",
                trial.context
            );
        }
    }
}

#[test]
fn a_slope_at_the_walkable_angle_is_climbed_and_the_foot_of_a_steeper_one_is_level_ground() {
    let bodies = ramp("ramp", [200.0, 300.0, 300.0]) + &across(500.0, 2000.0, 300.0);
    for trial in trials(([0.0; 3], 0.0, NO_ITEM), &bodies, FORWARD, (2.0, "WalkableAngle=45")) {
        assert_near!(trial.end()[2], 300.0, 0.01, "{}", trial.context);
    }
    for trial in
        trials(([0.0, -300.0, 0.0], 0.0, NO_ITEM), &bodies, "(at_sec: 0, walk: (0.7, 0.7))", (2.0, ""))
    {
        assert!(
            !trial.run.states("footing").contains(&"falling") && trial.end()[1] > 200.0,
            "{}",
            trial.context
        );
        trial.assert_told("body_stopped", "too_steep", "ramp");
    }
}

#[test]
fn a_bounce_carries_as_far_and_parts_the_item_from_the_wall_at_every_rate() {
    for hz in RATES {
        let run = play_built_in("carry-wall", "", hz);
        assert_near!(run.number("rebound_cm"), (0.35f64 * 400.0).powi(2) / (2.0 * 2048.0), 0.2, "{hz} Hz");
        // The sofa and the carrier each touch the floor, and the item touches the wall twice.
        assert_eq!((run.number("contact_enters"), run.number("contact_exits")), (4.0, 1.0), "{hz} Hz");
    }
}
