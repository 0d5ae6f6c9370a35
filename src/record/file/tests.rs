use super::*;
use crate::record::{Columns, OwnMetric, Tone};
use crate::run::built_in;
use crate::run::tests::{play, play_built_in};
use crate::testing::registry;
use proptest::prelude::*;
use std::sync::LazyLock;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1");
const HEADER_BYTES: usize = 20;

/// A short run with an impact, a prop that moves and a metric of the user's.
static SMALL: LazyLock<Run> = LazyLock::new(|| {
    let mut scene = built_in::named("carry-props", registry()).unwrap();
    scene.metrics = vec![OwnMetric::from_line("far_cm = last(x_cm)")];
    play(&scene, "WallBounce=0.5", 10).into_run()
});

fn fixture(name: &str) -> Run {
    Run::read(&Path::new(FIXTURES).join(name)).unwrap()
}

#[test]
fn a_recording_of_any_scene_or_level_equals_the_run_that_made_it() {
    let level = crate::engines::open_scene(&Path::new(FIXTURES).join("level.scene.ron"), registry()).unwrap();
    let runs = built_in::names().map(|name| play_built_in(name, "Guard=Corrective", 30));
    for run in runs.chain([play(&level, "", 60)]).map(|simulation| simulation.into_run()) {
        assert!(Run::from_bytes(&run.to_bytes().unwrap()).unwrap() == run, "{}", run.conditions.title);
    }
}

#[test]
fn a_version_1_recording_of_a_scene_opens_whole() {
    // It was made of `metrics.scene.ron` at 30 Hz, with BounceSpin at 20.
    let run = fixture("wall.fbrun");
    assert_eq!((&*run.conditions.title, run.hz, run.ticks), ("Wobble at a wall", 30, 90));
    assert_eq!(run.conditions.cvar("BounceSpin").unwrap().at(0), &Value::Float(20.0));
    assert_eq!(run.conditions.input.keys().collect::<Vec<_>>(), ["walk_x"]);
    assert_eq!(["impacts", "wobble_peak_deg", "peak_deg"].map(|name| run.number(name)), [1.0, 20.0, 20.0]);
    assert_eq!(
        run.results.checks.iter().map(|check| check.passed()).collect::<Vec<_>>(),
        [true, false, true]
    );
    let impact = run.events.iter().find(|event| run.rule(&event.why).kind == "impact").unwrap();
    assert!(run.sentence(&impact.why).contains("wall") && !run.queries(impact.tick).is_empty());
    // The item's front, 100 cm ahead of the feet, is then at the wall's face.
    assert!((run.actor(impact.tick).unwrap().centre.x - 500.0).abs() < 1.0);
    assert_eq!(run.conditions.bodies.iter().map(|body| body.position.x).collect::<Vec<_>>(), [0.0, 610.0]);
}

#[test]
fn version_1_recordings_of_a_level_and_of_a_game_open_whole() {
    let level = fixture("level.fbrun");
    assert!(level.conditions.bodies[0].mesh.as_ref().is_some_and(|mesh| !mesh.triangles.is_empty()));
    let game = fixture("game.fbrun");
    assert_eq!((&*game.conditions.title, game.series("z_cm")), ("Tiny", vec![0.0, 30.0, 40.0, 30.0, 0.0]));
    assert_eq!(game.states("legs"), ["ground", "air", "air", "air", "ground"]);
    assert_eq!(game.conditions.cvar("Tiny.Jump").unwrap().at(4).number(), Some(400.0));
    let land = game.events.last().unwrap();
    assert_eq!(
        (land.tick, game.rule(&land.why).tone, &*game.sentence(&land.why)),
        (4, Tone::Alarm, "at 400 cm/s")
    );
    assert_eq!((game.actor(2).unwrap().centre.z, game.number("apex_cm")), (40.0, 40.0));
}

#[test]
fn a_recording_of_version_2_keeps_a_games_lines_variables_and_camera() {
    let run = fixture("../v2/traced.fbrun");
    let refused = run.events.iter().find(|event| run.rule(&event.why).kind == "refused").unwrap();
    assert_eq!((refused.tick, run.cause(&refused.why).next().unwrap().location()), (12, "hero.gd:7".into()));
    let outcomes: Vec<_> = run.trace.lines(12).iter().map(|line| line.outcome()).collect();
    assert_eq!(outcomes, ["", "13", "false (13 < 10)", "null"]);
    assert_eq!(run.cause(&run.queries(12)[0].why).next().unwrap().line, 9);
    assert_eq!((run.evaluate("last(age)"), run.game_camera(12).unwrap().half_view_cm.x), (Some(15.0), 576.0));
}

#[test]
fn a_recording_of_version_2_names_its_axes_and_one_of_version_1_has_them_worked_out() {
    let player = fixture("../v2/player.fbrun");
    assert_eq!((player.conditions.axes, player.ticks, player.number("jumps")), (Axes::YUp, 15, 0.0));
    let axes = ["wall.fbrun", "game.fbrun", "quits.fbrun"].map(|name| fixture(name).conditions.axes);
    assert_eq!(axes, [Axes::ZUp, Axes::ZUp, Axes::Flat]);
}

#[test]
fn a_file_cut_anywhere_says_so() {
    let bytes = SMALL.to_bytes().unwrap();
    for length in (1..60).chain((60..bytes.len()).step_by(97)).chain(bytes.len() - 9..bytes.len()) {
        assert_eq!(Run::from_bytes(&bytes[..length]).unwrap_err(), "the recording is cut short", "{length}");
    }
}

#[test]
fn a_wrong_header_is_named_before_anything_is_unpacked() {
    let bytes = SMALL.to_bytes().unwrap();
    let with = |at: usize, part: &[u8]| [&bytes[..at], part, &bytes[at + part.len()..]].concat();
    for (bytes, cause) in [
        (Vec::new(), "empty"),
        (b"Scene(version: 1)".into(), "not a Feelbench recording"),
        ([&bytes[..6], &bytes[7..]].concat(), "converted as if it were text"),
        (with(8, &3u32.to_le_bytes()), "version 3, and this Feelbench reads up to version 2; update"),
        (with(12, &u64::MAX.to_le_bytes()), "over the limit of 768 MiB"),
        (with(12, &MAX_UNPACKED_BYTES.to_le_bytes()), "does not hold"),
        (with(12, &9u64.to_le_bytes()), "does not hold"),
    ] {
        let error = Run::from_bytes(&bytes).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_list_that_claims_a_huge_length_is_refused() {
    // A run's first three fields, and then a catalog whose list of signals claims four billion.
    let content = [0xdc, 0, 18, 60, 0, 0, 0x97, 0xdd, 0xff, 0xff, 0xff, 0xff];
    assert!(Run::from_bytes(&pack(&content).unwrap()).unwrap_err().contains("at most 1024"));
}

#[test]
fn parts_that_do_not_fit_together_are_neither_written_nor_read() {
    let changes: [fn(&mut Run); 5] = [
        |run| run.hz = 0,
        |run| run.ticks += 1,
        |run| run.rules.clear(),
        |run| run.events.reverse(),
        |run| run.conditions.bodies[0].position.x = f32::NAN,
    ];
    for change in changes {
        let mut run = SMALL.clone();
        change(&mut run);
        let forced = pack(&rmp_serde::to_vec(&run).unwrap()).unwrap();
        assert!(run.to_bytes().is_err() && Run::from_bytes(&forced).unwrap_err().contains("cannot be right"));
    }
}

/// Reads all that the command line and the panels do, and returns how much there was.
fn read_through(run: &Run) -> usize {
    let sentences: usize = run.events.iter().map(|event| run.sentence(&event.why).len()).sum();
    let on_tick = |tick| {
        let states = (0..run.bands.len()).filter_map(|band| run.state(band, tick));
        let whys = run
            .queries(tick)
            .iter()
            .map(|query| &query.why)
            .chain(run.checklist(tick).iter().map(|(why, _)| why));
        run.all_figures(tick).count()
            + states.count()
            + whys.map(|why| run.sentence(why).len()).sum::<usize>()
    };
    let measured = run.evaluate_metrics(&run.conditions.own_metrics).len();
    sentences
        + (0..run.ticks).map(on_tick).sum::<usize>()
        + measured
        + run.to_csv(Columns::WithEvents).unwrap().len()
}

proptest! {
    #![proptest_config(crate::testing::seeded(600))]

    #[test]
    fn a_flipped_bit_is_noticed_or_changes_nothing(place: prop::sample::Index, bit in 0..8u8) {
        static BYTES: LazyLock<Vec<u8>> = LazyLock::new(|| SMALL.to_bytes().unwrap());
        let mut bytes = BYTES.clone();
        let at = place.index(bytes.len());
        bytes[at] ^= 1u8 << bit;
        // Gzip's own header has a time and a system, which mean nothing here.
        prop_assert!(Run::from_bytes(&bytes).ok().is_none_or(|run| at >= HEADER_BYTES && run == *SMALL));
    }

    #[test]
    fn altered_content_is_refused_or_can_be_read_through(changes: [(prop::sample::Index, u8); 2]) {
        let mut content = rmp_serde::to_vec(&*SMALL).unwrap();
        for (place, byte) in changes {
            *place.get_mut(&mut content) = byte;
        }
        prop_assert!(Run::from_bytes(&pack(&content).unwrap()).ok().is_none_or(|run| read_through(&run) > 0));
    }
}
