//! Saving and opening recordings, and saving takes.

use super::*;
use crate::record::{OwnMetric, Run};

#[test]
fn a_played_run_is_recorded_whole_and_opens_in_another_editor() {
    let (folder, mut workspace) = (tempfile::tempdir().unwrap(), Workspace::for_test(None));
    workspace.run(Command::Show(RunSource::Hand));
    workspace.walk(50, [1.0, 0.0]);
    workspace.type_line("BounceSpin 25");
    workspace.walk(50, [1.0, 0.0]);
    workspace.run(Command::Save(Subject::Recording));
    workspace.run(Command::Answer(Answer::Path(folder.path().join("played"))));

    let mut other = Workspace::for_test(None);
    other.open_built_in("arena");
    other.run(Command::Open(Place::file(&folder.path().join("played.fbrun"))));
    let (run, abilities) = (other.playback.run(), other.playback.abilities());
    assert!(run == workspace.playback.run() && !abilities.replays && !abilities.takes_values);
    let spins = [49, 50].map(|tick| run.conditions.cvar("BounceSpin").unwrap().at(tick).number());
    assert_eq!((spins, run.number("wobble_peak_deg")), ([Some(12.0), Some(25.0)], 25.0));
    other.run(Command::UseRunValues);
    assert_eq!(other.number("BounceSpin"), 25.0);
}

#[test]
fn a_damaged_recording_is_named_and_leaves_the_run_on_show() {
    let (folder, mut workspace) = (tempfile::tempdir().unwrap(), Workspace::for_test(None));
    let path = folder.path().join("cut.fbrun");
    std::fs::write(&path, &std::fs::read(fixture("wall.fbrun")).unwrap()[..900]).unwrap();
    workspace.run(Command::Open(Place::file(&path)));
    assert!(workspace.said().ends_with("cut.fbrun: the recording is cut short"), "{}", workspace.said());
    assert_eq!(workspace.playback.source(), RunSource::Script);
}

#[test]
fn a_metric_added_to_a_recording_is_measured_and_undone_and_leaves_its_file() {
    let mut workspace = Workspace::for_test(None);
    workspace.run(Command::Open(Place::file(&fixture("game.fbrun"))));
    let mut own = workspace.playback.run().conditions.own_metrics.clone();
    own.push(OwnMetric::from_line("air_sec = time_in(legs, air)"));
    workspace.run(Command::SetMetrics(own));
    assert_eq!(["apex_cm", "air_sec"].map(|name| workspace.playback.run().number(name)), [40.0, 0.3]);
    workspace.run(Command::Undo);
    assert!(*workspace.playback.run() == Run::read(&fixture("game.fbrun")).unwrap());
}

#[test]
fn a_saved_take_keeps_its_scenes_checks_and_only_the_values_that_it_reads() {
    let (folder, mut workspace) = (tempfile::tempdir().unwrap(), Workspace::for_test(None));
    workspace.type_line("WallBounce 0.9");
    workspace.type_line("TopSpeed 3000");
    workspace.run(Command::Show(RunSource::Hand));
    workspace.walk(5, [1.0, 0.0]);
    workspace.type_line("JumpHeight 100");
    workspace.walk(5, [1.0, 0.0]);
    let path = folder.path().join("take.scene.ron");
    workspace.run(Command::Save(Subject::Take));
    workspace.run(Command::Answer(Answer::Path(path.clone())));
    let saved = crate::engines::open_scene(&path, crate::testing::registry()).unwrap();
    assert!(!saved.expect.is_empty() && saved.expect == workspace.document.scene.edited.expect);
    assert_eq!(
        (saved.values.keys().map(String::as_str).collect(), saved.edits.len()),
        (vec!["Carry.WallBounce"], 0)
    );
}
