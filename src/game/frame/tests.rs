//! Frames as a game writes them, and what a run makes of them.

use super::{SceneryReader, report_of};
use crate::cvar::Value;
use crate::link::protocol::FromGame;
use crate::preset::schema::{Entry, declaration};
use crate::record::report::{Axes, RunBuilder, Space};
use crate::record::{Detail, Form, Guide, Role, Run, Tone, Verdict};
use glam::{Quat, Vec3, vec3};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

const ALL_AXES: [Axes; 6] = [Axes::ZUp, Axes::YUp, Axes::ZUpLeft, Axes::YUpLeft, Axes::Flat, Axes::FlatYUp];

/// The run of a game at 50 Hz that has sent these frames and scenery, and what was wrong with those.
fn play(space: Space, messages: &[Json]) -> (Run, Vec<String>) {
    let mut builder = RunBuilder::new("Game".into(), 50, Detail::Full);
    builder.set_space(space);
    let step = Entry { name: "Carry.MaxStep".into(), default: Some(Value::Float(45.0)), ..Entry::default() };
    builder.note_value(&declaration(step).unwrap(), Value::Float(40.0));
    let mut scenery = SceneryReader::default();
    let mut faults = Vec::new();
    for message in messages {
        let mut message = message.clone();
        message.as_object_mut().unwrap().entry("type").or_insert("frame".into());
        match FromGame::parse(message.to_string().as_bytes()) {
            Ok(FromGame::Scenery(message)) => {
                faults.extend(scenery.take_in(message, space));
                builder.set_scenery(scenery.scenery());
            }
            Ok(FromGame::Frame(frame)) => {
                let (report, fault) = report_of(*frame, space);
                faults.extend(fault.or(builder.add(report).err()));
            }
            other => faults.push(other.unwrap_err()),
        }
    }
    (builder.into_run(), faults)
}

#[track_caller]
fn run_in(space: Space, messages: &[Json]) -> Run {
    let (run, faults) = play(space, messages);
    assert_eq!(faults, [""; 0]);
    run
}

#[track_caller]
fn run_of(messages: &[Json]) -> Run {
    run_in(Space::CENTIMETRES, messages)
}

#[track_caller]
fn assert_near(found: Vec3, wanted: Vec3) {
    assert!(found.abs_diff_eq(wanted, 1e-2), "{found} is not {wanted}");
}

fn guard(verdict: Json, reason: &str) -> Json {
    json!({"shapes": [{
        "shape": "sweep", "name": "guard", "at_cm": [0, 0, 55], "size_cm": [44, 36, 6], "to_cm": [7, 0, 55],
        "hit": {"at_cm": [28, 0, 30], "normal": [-1, 0, 0], "body": "sill"},
        "verdict": verdict, "reason": reason, "text": "the sill is {0} cm high",
        "gauges": [{"name": "top", "value": 30, "limit": 45, "cvar": "TC.MaxStepHeight",
                    "from_cm": [28, 0, 0], "to_cm": [28, 0, 30]}],
    }]})
}

#[test]
fn a_dropped_sweep_has_its_reason_its_own_words_and_a_dimension_line_with_its_limit() {
    let run = run_of(&[guard(json!("dropped"), "below_step")]);
    let [query] = run.queries(0) else { panic!("one cast was sent") };
    let rule = run.rule(&query.why);
    assert_eq!(
        (query.verdict, run.query_name(query), &*rule.reason),
        (Verdict::Filtered, "guard", "below_step")
    );
    assert_eq!((&*run.sentence(&query.why), &*rule.cvars), ("the sill is {0} cm high", "TC.MaxStepHeight"));
    // Its front is at 22 cm, and the sill's face at 28.
    assert_near(query.stop(), vec3(6.0, 0.0, 55.0));
    let [gauge] = run.gauges(0) else { panic!("one gauge was sent") };
    assert_eq!((gauge.query, &*run.sentence(&gauge.why)), (Some(0), "top 30 cm, MaxStepHeight 45"));
    assert_eq!(gauge.points(), Some([0.0, 30.0, 45.0].map(|z| vec3(28.0, 0.0, z))));
}

#[test]
fn a_hit_with_no_verdict_is_neutral_and_raises_no_event() {
    let run = run_of(&[guard(Json::Null, "")]);
    let query = &run.queries(0)[0];
    assert_eq!((query.verdict.tone(), run.query_name(query), run.events.len()), (Tone::Info, "guard", 0));
}

#[test]
fn a_verdict_is_an_event_when_it_begins_and_not_while_it_lasts() {
    let [dropped, blocks, accepted] = [("dropped", "low"), ("blocks", "high"), ("accepted", "floor")]
        .map(|(word, why)| guard(json!(word), why));
    let mut told = blocks.clone();
    told["events"] = json!([{"kind": "guard", "reason": "high"}]);
    let run = run_of(&[dropped.clone(), dropped.clone(), accepted, dropped, blocks, json!({}), told]);
    assert_eq!(run.events.iter().map(|event| event.tick).collect::<Vec<_>>(), [0, 3, 4, 6]);
    assert_eq!([run.count("guard", Some("low")), run.count("guard", Some("high"))], [2, 2]);
}

#[test]
fn a_gauge_takes_the_limit_that_its_cvar_has_and_scales_it_as_its_line_is() {
    let gauge = json!({"name": "drop", "value": -20, "cvar": "carry.maxstep", "unit": "in", "from": [0, 1, 0], "to": [0, 0.5, 0]});
    let run = run_in(Space::METRES_Y_UP, &[json!({"gauges": [gauge]})]);
    let gauge = &run.gauges(0)[0];
    assert_eq!(run.sentence(&gauge.why), "drop -20 in, maxstep 40");
    // Twenty of its unit are half a metre, so its limit is a metre above where it starts.
    assert_eq!(gauge.points(), Some([100.0, 50.0, 200.0].map(|z| Vec3::Z * z)));
}

#[test]
fn round_and_pitched_sweeps_stop_where_they_touch() {
    let stop = |keys: Json| {
        let mut sweep = json!({"shape": "sweep", "at": [0, 0, 200], "to": [0, 0, -200], "hit": {"at": [9, 9, 0], "normal": [0, 0, 1]}});
        sweep.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
        run_of(&[json!({"shapes": [sweep]})]).queries(0)[0].stop()
    };
    let pitch = |deg: f32| Quat::from_rotation_y(deg.to_radians()).to_array();
    assert_near(stop(json!({"radius": 25})), Vec3::Z * 25.0);
    assert_near(stop(json!({"radius": 25, "height": 180})), Vec3::Z * 90.0);
    assert_near(
        stop(json!({"radius": 25, "height": 180, "rotation": pitch(60.0)})),
        Vec3::Z * (25.0 + 65.0 / 2.0),
    );
    assert_near(
        stop(json!({"radius": 25, "height": 180, "form": "cylinder", "rotation": pitch(90.0)})),
        Vec3::Z * 25.0,
    );
    assert_near(
        stop(json!({"size": [100, 100, 100], "rotation": pitch(45.0)})),
        Vec3::Z * 50.0 * 2f32.sqrt(),
    );
    assert_near(stop(json!({"radius": 25, "hit": {"at": [0, 0, 0], "distance": 30}})), Vec3::Z * 170.0);
}

#[test]
fn a_games_own_unit_and_axes_need_no_converting() {
    let cases = [
        (Axes::YUp, "m", vec3(100.0, -300.0, 200.0)),
        (Axes::YUpLeft, "m", vec3(100.0, 300.0, 200.0)),
        (Axes::ZUpLeft, "cm", vec3(1.0, -2.0, 3.0)),
        (Axes::Flat, "px", vec3(1.0, 0.0, -2.0)),
        (Axes::FlatYUp, "m", vec3(100.0, 0.0, 200.0)),
    ];
    for (axes, unit, centre_cm) in cases {
        let frame = json!({"shapes": [{"shape": "actor", "at": [1, 2, 3], "size": [1, 1]}], "player": {"at": [1, 2, 3]}});
        let run = run_in(Space::new(axes, unit), &[frame]);
        assert_eq!(
            run.figures(0).iter().map(|figure| figure.centre).collect::<Vec<_>>(),
            [centre_cm],
            "{axes:?}"
        );
        assert_eq!([1.0, 2.0].map(Some), ["x", "y"].map(|axis| run.evaluate(&format!("max({axis}_{unit})"))));
    }
}

#[test]
fn guides_names_colours_and_limits_reach_the_run() {
    let shapes = json!([
        {"shape": "capsule", "role": "held", "name": "lamp", "colour": "#C08040", "at": [0, 0, 0], "radius": 5, "height": 40},
        {"shape": "plane", "at": [0, 0, 45]},
        {"shape": "label", "at": [0, 0, 9], "text": "one\ntwo"},
    ]);
    let signals = json!({"a": 1, "b": 1, "c": 1, "rise_cm": 3});
    let run =
        run_of(&[json!({"shapes": shapes, "signals": signals, "limits": {"rise_cm": "Carry.MaxStep"}})]);
    let [lamp, plane, label] = run.figures(0) else { panic!("three shapes were sent") };
    assert_eq!((lamp.form, lamp.role, lamp.colour), (Form::Capsule, Role::Held, Some([192, 128, 64])));
    assert_eq!([lamp, plane, label].map(|figure| run.name_of(figure)), [Some("lamp"), None, Some("one two")]);
    let Role::Guide(overlay, _) = plane.role else { panic!("a plane is a guide") };
    assert_eq!(
        (&*run.catalog.overlays[usize::from(overlay)].label, plane.size),
        ("Guides", vec3(200.0, 200.0, 0.0))
    );
    let plot = run.catalog.plots.last().unwrap();
    assert_eq!((&*plot.title, &plot.guides[..]), ("rise", &[Guide::CVar("Carry.MaxStep".into())][..]));
}

#[test]
fn scenery_is_added_to_line_by_line_and_replaced_by_the_next() {
    let mesh = |indices: Json| json!({"shape": "mesh", "vertices": [[0, 0, 0], [1, 0, 0], [0, 0, 1], [1, 0, 1]], "indices": indices});
    let crate_box = json!({"at": [0, 0, 0], "size": [1, 1, 1]});
    let run = run_in(
        Space::METRES_Y_UP,
        &[
            json!({"type": "scenery", "boxes": [crate_box], "shapes": [mesh(json!([0, 1, 2]))]}),
            json!({"type": "scenery", "append": true, "shapes": [mesh(json!([2, 1, 3]))]}),
            json!({}),
            json!({"type": "scenery", "boxes": [crate_box, crate_box]}),
            json!({}),
        ],
    );
    let meshes_on = |tick| {
        let there =
            run.conditions.bodies.iter().filter(move |body| body.ticks.as_ref().unwrap().contains(&tick));
        there.map(|body| body.mesh.as_ref().unwrap().triangles.clone()).collect::<Vec<_>>()
    };
    let [a, b, c, d] = [Vec3::ZERO, Vec3::X, Vec3::NEG_Y, Vec3::X - Vec3::Y].map(|corner| corner * 100.0);
    assert_eq!([meshes_on(0), meshes_on(1)], [vec![vec![[a, b, c]], vec![[c, b, d]]], vec![]]);
    assert_eq!([0, 1].map(|tick| run.all_figures(tick).count()), [1, 2]);
}

#[test]
fn a_camera_sees_its_target_in_the_middle_and_a_2d_one_its_height() {
    let camera = json!({"at": [0, 1, 5], "target": [0, 1, 0], "fov_deg": 90, "aspect": 2});
    let run = run_in(Space::METRES_Y_UP, &[json!({"camera": camera})]);
    let seen = |run: &Run, at: Vec3| run.game_camera(0).unwrap().place_in_window(at).unwrap().extend(0.0);
    assert_near(seen(&run, Vec3::Z * 100.0), vec3(0.5, 0.5, 0.0));
    assert_near(seen(&run, vec3(500.0, 0.0, 600.0)), vec3(0.75, 0.0, 0.0));
    let run = run_in(Space::PIXELS, &[json!({"camera": {"at": [400, 300], "height": 600, "aspect": 1}})]);
    assert_near(seen(&run, vec3(100.0, 0.0, -600.0)), vec3(0.0, 1.0, 0.0));
}

#[test]
fn a_part_at_fault_is_named_and_the_rest_of_its_frame_is_kept() {
    let cases = [
        (json!({"shapes": [{"shape": "sphere", "at": [0, 0, 0]}]}), "missing key `radius`"),
        (json!({"shapes": [{"shape": "box", "at": [0], "size": [1, 1]}]}), "2 or 3 numbers"),
        (
            json!({"shapes": [{"shape": "line", "at": [0, 0], "to": [1, 1], "colour": "red"}]}),
            "`red` is no colour",
        ),
        (json!({"shapes": [{"shape": "plane", "at": [0, 0], "rotation": [0, 0, 0, 0]}]}), "no quaternion"),
        (json!({"shapes": [{"shape": "mesh", "vertices": [[0, 0]]}]}), "belongs in `scenery`"),
        (
            json!({"shapes": [{"shape": "ray", "at": [0, 0], "to": [1, 1], "verdict": "fine"}]}),
            "`accepted`, `blocks`, `dropped`",
        ),
        (
            json!({"shapes": [{"shape": "ray", "name": "eye", "hit": {"point": [0, 0]}}]}),
            "eye: in `hit`: missing key `at`",
        ),
        (
            json!({"gauges": [{"name": "top", "value": 1, "cvar": "Carry.MaxStp"}]}),
            "did you mean `Carry.MaxStep`",
        ),
        (json!({"player": {"stands": true}}), "the player: missing key `at`"),
        (json!({"camera": {"at": [1, 1, 1], "target": [1, 1, 1]}}), "where it stands"),
    ];
    for (mut frame, cause) in cases {
        frame["signals"] = json!({"kept": 1});
        let (run, faults) = play(Space::CENTIMETRES, &[frame]);
        assert!(
            faults.concat().contains(cause) && run.evaluate("max(kept)") == Some(1.0),
            "{cause}: {faults:?}"
        );
    }
}

#[test]
fn a_games_own_signals_are_plotted_before_its_players_and_keep_their_names() {
    let frame = |time_sec: f64| json!({"time_sec": time_sec, "signals": {"lift": 1, "height_cm": 7}, "player": {"at": [0, 0, time_sec]}});
    let run = run_of(&[frame(0.0), frame(0.06)]);
    assert_eq!(
        run.catalog.plots.iter().map(|plot| &*plot.title).collect::<Vec<_>>(),
        ["lift", "height", "speed"]
    );
    assert_eq!(["min", "max"].map(|end| run.evaluate(&format!("{end}(height_cm)"))), [Some(7.0); 2]);
}

#[test]
fn a_rise_by_whole_pixels_is_no_push_in_the_air_but_a_second_jump_is() {
    let pushes = |heights_px: &[i32]| {
        let frame = |height: &i32| json!({"player": {"at": [0, -height], "stands": *height == 0}});
        run_in(Space::PIXELS, &heights_px.iter().map(frame).collect::<Vec<_>>()).count("push", None)
    };
    assert_eq!(pushes(&[0, 0, 3, 6, 8, 10, 11, 12, 12, 13, 13]), 0);
    assert_eq!(pushes(&[0, 0, 3, 6, 8, 10, 11, 12, 12, 15, 18]), 1);
}

#[test]
fn a_level_that_comes_in_pieces_between_frames_is_kept_once() {
    let boxes = vec![json!({"at": [0, 0, 0], "size": [1, 1, 1]}); 500];
    let piece = |index| [json!({"type": "scenery", "append": index > 0, "boxes": boxes}), json!({})];
    let run = run_of(&(0..40).flat_map(piece).collect::<Vec<_>>());
    assert_eq!((run.ticks, run.all_figures(0).count(), run.all_figures(39).count()), (40, 500, 20_000));
}

#[test]
fn gauges_leave_room_for_events_and_a_later_versions_verdict_is_a_plain_hit() {
    let gauges = |frame: usize| {
        (0..60).map(|own| json!({"name": format!("{frame} {own}"), "value": 1})).collect::<Vec<_>>()
    };
    let mut frames: Vec<_> = (0..5).map(|frame| json!({"gauges": gauges(frame)})).collect();
    frames.extend([guard(json!("dropped"), "low"), guard(json!("slides"), "")]);
    let (run, _) = play(Space::CENTIMETRES, &frames);
    assert_eq!((run.count("guard", Some("low")), run.queries(6)[0].verdict), (1, Verdict::Hit));
}

fn number() -> impl Strategy<Value = Json> {
    prop_oneof![4 => -200.0..200.0, 1 => prop::sample::select(vec![0.0, 1e-44, 1e38, -1e300, 1.0])]
        .prop_map(Json::from)
}

fn point() -> impl Strategy<Value = Json> {
    prop::collection::vec(number(), 2..4).prop_map(Json::from)
}

prop_compose! {
    fn any_shape()(
        kind in prop::sample::select(vec!["actor", "box", "sphere", "capsule", "cylinder", "line", "plane", "label", "mesh", "ray", "sweep"]),
        points in prop::collection::vec(point(), 6),
        numbers in prop::collection::vec(number(), 9),
        left_out in prop::sample::subsequence(vec!["size", "height", "rotation", "verdict", "hit", "indices", "role"], 0..7),
    ) -> Json {
        let mut shape = json!({
            "shape": kind, "at": points[0], "to": points[1], "size": points[2], "radius": numbers[0], "height": numbers[1],
            "yaw_deg": numbers[2], "rotation": numbers[3..7], "vertices": points, "indices": [0, 1, numbers[7]],
            "text": "{body} }{", "name": "é", "role": "held", "verdict": "blocks", "hit": {"at": points[3], "normal": points[4]},
            "gauges": [{"name": "top", "value": numbers[7], "limit": numbers[8], "from": points[5], "to": points[3]}],
        });
        for key in left_out {
            shape[key] = Json::Null;
        }
        shape
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn whatever_numbers_a_game_sends_its_run_can_be_saved_and_opened(
        axes in prop::sample::select(&ALL_AXES[..]),
        shapes in prop::collection::vec(any_shape(), 1..6),
        points in prop::collection::vec(point(), 4),
        size in prop::option::of(number()),
    ) {
        let frame = |at: &Json, time_sec: f64| json!({
            "time_sec": time_sec, "shapes": shapes, "player": {"at": at, "stands": time_sec == 0.0},
            "camera": {"at": points[2], "target": points[3], "up": at, "height": size},
        });
        let messages = [json!({"type": "scenery", "shapes": shapes}), frame(&points[0], 0.0), frame(&points[1], 0.06)];
        let (run, _) = play(Space::new(axes, "m"), &messages);
        prop_assert_eq!(Run::from_bytes(&run.to_bytes().unwrap()).unwrap().ticks, 4);
        for query in run.queries(0) {
            prop_assert!(query.stop().is_finite());
        }
    }

    #[test]
    fn a_turned_box_has_its_corner_where_the_game_has_it(
        axes in prop::sample::select(&ALL_AXES[..4]),
        turn in prop::array::uniform3(-3.0..3.0f32),
    ) {
        let rotation = Quat::from_scaled_axis(turn.into());
        let space = Space::new(axes, "m");
        let keys = |kind| json!({"shape": kind, "at": [0, 0, 0], "to": [1, 0, 0], "size": [2, 4, 6], "rotation": rotation.to_array()});
        let run = run_in(space, &[json!({"shapes": [keys("box"), keys("sweep")]})]);
        let corner_cm = axes.vector(rotation * vec3(100.0, 200.0, 300.0));
        for figure in [run.figures(0)[0], run.queries(0)[0].shape_at(Vec3::ZERO).unwrap()] {
            prop_assert!((figure.rotation().inverse() * corner_cm).abs().abs_diff_eq(figure.size / 2.0, 0.5));
        }
    }

    #[test]
    fn a_steady_player_has_its_true_speed_however_its_frames_are_spaced(
        gaps_sec in prop::collection::vec(prop_oneof![0.002..0.02, 0.02..0.07], 20..60),
    ) {
        let times_sec = gaps_sec.iter().scan(0.0, |sum, gap| Some(std::mem::replace(sum, *sum + gap)));
        let frames: Vec<_> = times_sec.map(|sec: f64| json!({"time_sec": sec, "player": {"at": [300.0 * sec, 0, 0], "stands": true}})).collect();
        let run = run_of(&frames);
        let speeds = &run.signals[run.catalog.signal("speed_cm_s").unwrap()];
        for tick in 1..run.ticks {
            prop_assert!((speeds.get(tick).unwrap() - 300.0).abs() < 1.0, "tick {}: {:?}", tick, speeds.get(tick));
        }
    }
}
