//! From frames to ticks.

use super::*;
use crate::record::{Columns, Verdict};
use proptest::prelude::*;

/// The signal on each tick at 100 Hz, where each frame's is its number from 1.
fn ticks_of(times_sec: &[f64]) -> Vec<Option<f32>> {
    let mut bench = Bench::new();
    let mut game = bench.game(100);
    for (time_sec, number) in times_sec.iter().zip(1..) {
        game.say(json!({"type": "frame", "time_sec": time_sec, "signals": {"n": number}}));
    }
    drop(game);
    bench.until_told("closed the connection");
    let run = bench.until_ticks(0);
    (0..run.ticks).map(|tick| run.signals[0].get(tick)).collect()
}

#[test]
fn frames_land_on_the_ticks_of_their_times() {
    let some = |numbers: &[f32]| numbers.iter().copied().map(Some).collect::<Vec<_>>();
    assert_eq!(ticks_of(&[50.0, 50.01, 50.04]), some(&[1.0, 2.0, 2.0, 2.0, 3.0]), "a slow frame");
    assert_eq!(ticks_of(&[0.0, 0.014, 0.014, 0.03]), some(&[1.0, 2.0, 3.0, 4.0]), "jitter");
    assert_eq!(ticks_of(&[9.0, 0.0, 0.01]), some(&[1.0, 2.0, 3.0]), "a clock that restarts");
    let fast: Vec<_> = (0..=400).map(|frame| f64::from(frame) / 400.0).collect();
    assert_eq!(ticks_of(&fast).len(), 102, "a second, its first tick, and one of slack");
    let gap = ticks_of(&[0.0, 0.5, 1e9]);
    assert_eq!((gap.len(), gap[50], gap[251], gap.iter().flatten().count()), (252, Some(2.0), Some(3.0), 3));
}

#[test]
fn names_may_come_late_and_stay_text_in_a_csv() {
    let mut bench = Bench::new();
    let mut game = bench.game(10);
    game.say(json!({"type": "frame", "signals": {"speed_cm_s": 1}, "states": {"legs": "air"}}));
    let event = json!({"kind": "@land", "reason": "hard", "text": "{0:x} {body}"});
    game.say(json!({"type": "frame", "signals": {"=1+1": -2.5, "speed_cm_s": null}, "states": {"legs": "+x,y"}, "events": [event]}));
    let run = bench.until_ticks(2);
    let csv = String::from_utf8(run.to_csv(Columns::WithEvents).unwrap()).unwrap();
    assert_eq!(
        csv,
        "tick,time_sec,speed_cm_s,'=1+1,legs,events\n0,0,1,,air,\n1,0.1,,-2.5,\"'+x,y\",'@land/hard\n"
    );
    assert_eq!(run.sentence(&run.events[0].why), "{0:x} {body}");
    assert_eq!((&*run.catalog.signals[0].label, &*run.catalog.signals[0].unit), ("speed", "cm/s"));
}

#[test]
fn every_line_on_the_protocols_page_is_taken() {
    let mut bench = Bench::new();
    let mut game = Raw::to(bench.server.address());
    let page = include_str!("../../../docs/protocol.md");
    // A long line is wrapped there, with its other parts indented.
    let page = page.replace("\r\n", "\n").replace("\n   ", " ");
    page.lines().filter_map(|line| line.strip_prefix("> ")).for_each(|line| game.write(format!("{line}\n")));
    let run = bench.until_ticks(1);
    let verdicts: Vec<_> =
        run.queries(0).iter().map(|query| (query.shape.is_some(), query.verdict)).collect();
    assert_eq!(verdicts, [(false, Verdict::Hit), (true, Verdict::Missed)]);
    let kinds: Vec<_> = run.events.iter().map(|event| &*run.rule(&event.why).kind).collect();
    assert_eq!((run.all_figures(0).count(), kinds), (2, vec!["edit", "jump"]));
    assert_eq!(bench.notices, ["Hopper is linked"]);
}

#[test]
fn a_full_stream_takes_nothing_until_it_is_cleared_and_then_has_its_scenery() {
    let mut bench = Bench::new();
    let mut game = bench.game(60);
    bench.stream.as_mut().unwrap().most_ticks = 2;
    game.say(json!({"type": "scenery", "boxes": [{"at_cm": [0, 0, 0], "size_cm": [1, 1, 1]}]}));
    (0..5).for_each(|_| game.say(json!({"type": "frame", "signals": {"a": 1}})));
    game.write("junk\n");
    bench.until_told("not JSON");
    assert_eq!(bench.until_ticks(0).ticks, 2);
    bench.stream.as_mut().unwrap().clear();
    game.say(json!({"type": "frame", "signals": {"b": 7}}));
    let run = bench.until_ticks(1);
    assert_eq!((run.signals[1].get(0), run.all_figures(0).count()), (Some(7.0), 1));
}

fn any_message() -> impl Strategy<Value = Json> {
    let number = || prop_oneof![-9.0..9.0, Just(1e308), Just(-1e308), Just(0.0)];
    let point = move || [number(), number(), number()];
    let scalar = move || {
        prop_oneof![
            number().prop_map(Json::from),
            ".{0,3}".prop_map(Json::from),
            any::<Option<bool>>().prop_map(Json::from)
        ]
    };
    prop_oneof![
        (".{0,2}", scalar(), scalar(), any::<bool>(), [number(), number()]).prop_map(|(name, default, value, integer, range)| {
            json!({"type": "cvar", "name": name, "default": default, "value": value, "integer": integer, "range": range})
        }),
        (".{0,2}", scalar()).prop_map(|(name, value)| json!({"type": "value", "name": name, "value": value})),
        (number(), ".{0,1}", scalar(), point(), point()).prop_map(|(time_sec, name, value, a, b)| {
            let shapes = ["actor", "sweep"].map(|shape| json!({"shape": shape, "at_cm": a, "size_cm": b, "to_cm": b, "yaw_deg": a[0], "hit": {"at_cm": b, "normal": a}}));
            json!({"type": "frame", "time_sec": time_sec, "signals": {&name: value}, "states": {&name: value}, "shapes": shapes})
        }),
    ]
}

proptest! {
    #![proptest_config(crate::testing::seeded(24))]
    #[test]
    fn whatever_a_game_says_its_run_stays_finite_and_can_be_recorded(messages in prop::collection::vec(any_message(), 0..40)) {
        let mut bench = Bench::new();
        let mut game = bench.game(10);
        messages.into_iter().for_each(|message| game.say(message));
        game.0.get_ref().shutdown(std::net::Shutdown::Write).unwrap();
        bench.until_told("closed the connection");
        let run = bench.until_ticks(0);
        prop_assert_eq!(&Run::from_bytes(&run.to_bytes().unwrap()).unwrap(), run);
        for tick in 0..run.ticks {
            prop_assert!(run.signals.iter().filter_map(|track| track.get(tick)).all(f32::is_finite));
            prop_assert!(run.figures(tick).iter().all(|own| own.centre.is_finite() && own.rotation().is_finite()));
            prop_assert!(run.queries(tick).iter().flat_map(|query| query.hit).all(|hit| hit.distance_cm.is_finite()));
        }
    }
}

#[test]
fn null_is_a_key_left_out_and_a_bad_part_costs_only_itself() {
    let mut bench = Bench::new();
    let mut game = bench.game(60);
    game.say(json!({"type": "cvar", "name": "g.A", "default": 1, "unit": null, "range": null}));
    let (shapes, events) =
        (json!([{"shape": "capsule"}]), json!([{"reason": "x"}, {"kind": "k", "text": null}]));
    game.say(
        json!({"type": "frame", "states": null, "signals": {"a": 1}, "shapes": shapes, "events": events}),
    );
    game.say(json!({"type": "value", "name": "G.a", "value": 2}));
    game.say(json!({"type": "frame"}));
    let run = bench.until_ticks(2);
    let said: Vec<_> = run.events.iter().map(|event| (event.tick, run.sentence(&event.why))).collect();
    assert_eq!(said, [(0, String::new()), (1, "G.a set by the game to 2".into())]);
    assert_eq!(run.signals[0].get(0), Some(1.0));
    let held = [0, 1].map(|tick| run.conditions.cvar("g.A").unwrap().at(tick).number());
    assert_eq!(held, [Some(1.0), Some(2.0)]);
}

#[test]
fn another_game_cannot_replace_a_recording_that_is_meant_for_a_file() {
    let mut bench = Bench {
        server: LinkServer::listen(
            "0",
            Admission::default(),
            Purpose::File(crate::record::Detail::Signals),
            Arc::new(|| ()),
        )
        .unwrap(),
        ..Bench::new()
    };
    bench.game(60).say(json!({"type": "frame"}));
    bench.until_told("closed the connection");
    let mut other = Raw::to(bench.server.address());
    other.say(json!({"type": "hello", "version": 1, "game": "Raw", "hz": 30}));
    bench.until_told("would replace the recording");
    assert_eq!((bench.until_ticks(0).ticks, other.hear()["type"].as_str()), (1, Some("error")));
}
