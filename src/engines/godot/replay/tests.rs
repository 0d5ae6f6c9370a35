//! Reading what real Godot has sent, with no Godot at hand.
//!
//! Each stream in `tests/fixtures/godot` is what the driver sent for one run of a project in `tests/godot`. The
//! recording of the same name was made of that run by version 0.1.0.

use super::decoder::RecordDecoder;
use super::driver::script_error;
use super::records::{self, Record};
use crate::engines::GameRef;
use crate::engines::godot::GodotProject;
use crate::game::driver::{Decoder, Heard};
use crate::game::launch::GameLog;
use crate::link::protocol::{ControlChange, RunRequest};
use crate::record::report::{Axes, RunBuilder};
use crate::record::{Detail, Run, RunBody};
use proptest::prelude::*;
use std::io::BufRead;
use std::path::{Path, PathBuf};

fn in_tests(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(path)
}

fn lines_of(project: &str) -> Vec<Vec<u8>> {
    let file = std::fs::File::open(in_tests(&format!("fixtures/godot/{project}.records.gz"))).unwrap();
    std::io::BufReader::new(flate2::read::GzDecoder::new(file)).split(b'\n').map(Result::unwrap).collect()
}

/// The run of some lines. `input` is each change of a control: its tick, its name and its value.
fn decode(
    project: &str,
    lines: &[Vec<u8>],
    ticks: usize,
    input: &[(usize, &str, f64)],
) -> Result<Run, String> {
    let project = GodotProject::read(&GameRef::at(&in_tests(&format!("godot/{project}"))).unwrap()).unwrap();
    let hz = project.hz;
    let change = |&(tick, name, value): &(usize, &str, f64)| ControlChange {
        tick,
        controls: [(name.into(), value)].into(),
    };
    let message =
        RunRequest { ticks, hz, input: input.iter().map(change).collect(), ..RunRequest::default() };
    let mut decoder = RecordDecoder::new(project.into(), &message, GameLog::new(|_| {}).into());
    let mut builder = RunBuilder::new(String::new(), hz, Detail::Full);
    for (line, number) in lines.iter().zip(1..) {
        decoder.take_in(line, number)?;
        while let Some(heard) = decoder.next()? {
            if let Heard::Tick(report) = heard {
                builder.add(*report)?;
            }
        }
    }
    let mut run = builder.into_run();
    decoder.add_results(&mut run.results);
    Ok(run)
}

/// Asserts that a run has the path, the bodies and the jumps of the recorded one.
#[track_caller]
fn assert_is_as_recorded(run: Run, project: &str) {
    let recorded = Run::read(&in_tests(&format!("fixtures/v1/godot-{project}.fbrun"))).unwrap();
    let is_motion = |name: &str| name.starts_with("speed_") || name.starts_with("rise_");
    // Those recordings have no player on the tick that loads the scene again.
    let ticks: Vec<_> = (0..run.ticks).filter(|tick| recorded.actor(*tick).is_some()).collect();
    for signal in recorded.catalog.signals.iter().filter(|signal| !is_motion(&signal.name)) {
        let [ours, theirs] =
            [&run, &recorded].map(|run| &run.signals[run.catalog.signal(&signal.name).unwrap()]);
        assert!(ticks.iter().all(|tick| ours.get(*tick) == theirs.get(*tick)), "{}", signal.name);
    }
    let shapes = |run: &Run| {
        run.conditions.bodies.iter().map(|body| RunBody { ticks: None, ..body.clone() }).collect::<Vec<_>>()
    };
    assert_eq!((shapes(&run), run.conditions.view), (shapes(&recorded), recorded.conditions.view));
    for measured in recorded.metrics() {
        assert_eq!(run.metric(&measured.metric.name), measured.value, "{}", measured.metric.name);
    }
    assert_eq!(run.results.problems, recorded.results.problems);
    assert!(ticks.iter().all(|tick| run.figures(*tick) == recorded.figures(*tick)));
    assert!(ticks.iter().all(|tick| run.queries(*tick).len() == recorded.queries(*tick).len()));
}

#[test]
fn a_3d_stream_with_a_mesh_a_ray_a_restart_and_an_early_end_gives_the_recorded_run() {
    let input = [
        (0, "right", 1.0),
        (12, "jump", 1.0),
        (18, "jump", 0.0),
        (120, "again", 1.0),
        (122, "again", 0.0),
        (138, "leave", 1.0),
    ];
    let run = decode("solid", &lines_of("solid"), 150, &input).unwrap();
    assert_eq!([run.count("game", Some("restart")), run.count("game", Some("quit"))], [1, 1]);
    assert_eq!(run.conditions.axes, Axes::YUp);
    assert_is_as_recorded(run, "solid");
}

#[test]
fn a_2d_stream_with_what_the_game_told_the_addon_gives_the_recorded_run() {
    let run =
        decode("flat", &lines_of("flat"), 240, &[(0, "right", 1.0), (60, "jump", 1.0), (72, "jump", 0.0)])
            .unwrap();
    assert_eq!((run.count("shout", None), run.conditions.axes), (1, Axes::Flat));
    assert_is_as_recorded(run, "flat");
}

#[test]
fn ticks_that_wait_for_the_players_answer_are_all_given_once_a_take_is_stopped() {
    let project = GodotProject::read(&GameRef::at(&in_tests("godot/flat")).unwrap()).unwrap();
    let request = RunRequest { hz: 60, ..RunRequest::default() };
    let mut decoder = RecordDecoder::new(project.into(), &request, GameLog::new(|_| {}).into());
    let records = lines_of("flat").into_iter().flat_map(|line| records::in_line(&line).unwrap());
    decoder.waiting.extend(records.filter(|record| !matches!(record, Record::Answered(..))));
    let count_ticks = |decoder: &mut RecordDecoder| {
        std::iter::from_fn(|| decoder.next().unwrap()).filter(|heard| matches!(heard, Heard::Tick(_))).count()
    };
    assert_eq!(count_ticks(&mut decoder), 0);
    decoder.finish();
    assert_eq!(count_ticks(&mut decoder), 240);
}

#[test]
fn a_scripts_error_gets_its_place_from_the_next_line() {
    let error = "SCRIPT ERROR: Bad call.";
    let placed = script_error(error, "at: _ready (res://my (old) game.gd:7)");
    assert_eq!(placed.as_deref(), Some("res://my (old) game.gd:7: Bad call."));
    assert_eq!(script_error(error, "").as_deref(), Some("Bad call."));
    assert_eq!(script_error("ERROR: Not a script's.", "at: load (core/io.cpp:1)"), None);
}

proptest! {
    #![proptest_config(crate::testing::seeded(48))]

    #[test]
    fn a_damaged_stream_is_refused_or_gives_a_run_that_can_be_saved(
        project in prop::sample::select(&["solid", "flat"][..]),
        changes in prop::collection::vec((any::<prop::sample::Index>(), "[A-Za-z0-9+/]"), 1..4),
    ) {
        // The first line holds the shapes and the bodies.
        let mut line = lines_of(project).remove(0);
        for (place, letter) in changes {
            *place.get_mut(&mut line) = letter.as_bytes()[0];
        }
        if let Ok(run) = decode(project, &[line], 150, &[]) {
            prop_assert_eq!(run.to_bytes().err(), None);
        }
    }
}
