//! Opening logs, laying them over the scene, and what is remembered of them.

use super::*;
use crate::record::SignalPair;
use crate::record::log::{Mapping, TimeUnit};
use crate::run::tests::assert_near;
use crate::study::fit::WHOLE_SEC;

/// Writes a log in milliseconds with no unit, whose lean of 0.3 rad comes at `knock_ms` and decays as ours does.
fn write_knock(path: &Path, knock_ms: i32) -> Place {
    let row = |ms: i32| {
        let lean_rad = if ms < knock_ms { 0.0 } else { 0.3 * (-0.006 * f64::from(ms - knock_ms)).exp() };
        format!("{ms},{lean_rad:.4},{}\n", 70.0 + 0.004 * f64::from((ms - knock_ms).clamp(-1250, 0)))
    };
    let rows: String = (0..6000).step_by(20).map(row).collect();
    std::fs::write(path, format!("time,lean_rad,x_m\n{rows}")).unwrap();
    Place::file(path)
}

fn lean_pair() -> SignalPair {
    SignalPair { ours: "wobble_deg".into(), theirs: "lean_rad".into(), factor: 1f64.to_degrees() }
}

impl Workspace {
    /// The first variant's value for one of our signals, at a time of the run on show.
    fn ghost_value(&self, name: &str, time_sec: f64) -> f64 {
        let ghost = self.playback.ghosts().next().unwrap();
        ghost.signal(name).unwrap().get(ghost.tick_at(time_sec)).unwrap()
    }
}

#[test]
fn a_mapping_and_a_pair_hold_for_the_next_log_in_the_next_session() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = Workspace::for_test(Some(folder.path()));
    workspace.run(Command::Open(write_knock(&folder.path().join("first.csv"), 2000)));
    assert!(matches!(workspace.files.question(), Some(Question::ReadLog(_))));
    let mapping = Mapping { time_unit: Some(TimeUnit::Milliseconds), ..Mapping::default() };
    workspace.run(Command::Answer(Answer::Mapping(mapping.into())));
    assert_eq!((workspace.playback.source(), workspace.playback.run().hz), (RunSource::Recording, 50));
    workspace.vary(VariantCommand::LayOver(WHOLE_SEC));
    // It is in metres from another origin, and walks 5 m up to its wall as we do.
    assert_near!(workspace.ghost_value("x_cm", 3.0), 500.0, 20.0);
    workspace.vary(VariantCommand::Pair(0, vec![lean_pair()]));
    workspace.vary(VariantCommand::Remove(0));
    workspace.run(Command::Quit);
    drop(workspace);

    let mut workspace = Workspace::for_test(Some(folder.path()));
    workspace.vary(VariantCommand::AddFile(write_knock(&folder.path().join("second.csv"), 3000)));
    assert_eq!(workspace.files.question(), None);
    assert_near!(workspace.document.variants[0].placement.shift_sec, 3.0 - 80.0 / 60.0, 0.017);
    let peak_deg =
        (75..90).map(|tick| workspace.ghost_value("wobble_deg", f64::from(tick) / 60.0)).fold(0.0, f64::max);
    assert_near!(peak_deg, 0.3f64.to_degrees(), 0.01);
}

#[test]
fn stored_work_with_a_log_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let kept = folder.path().join("kept/1");
    std::fs::create_dir_all(&kept).unwrap();
    std::fs::copy(fixture("../v2/work-log.ron"), kept.join("work.ron")).unwrap();
    std::fs::copy(fixture("../v2/log.fbrun"), kept.join("0000000000000007.fbrun")).unwrap();
    let mut workspace = Workspace::for_test(Some(folder.path()));
    let variant = &workspace.document.variants[0];
    assert_eq!((variant.placement.shift_sec, &variant.placement.pairs), (-1.25, &vec![lean_pair()]));
    let run = variant.kept_run().unwrap();
    assert_eq!(run.samples(0), [[0.0, 0.0], [0.11, 0.25], [0.19, 0.125], [0.33, 0.0]]);
    assert_eq!(run.conditions.provenance, crate::record::Provenance::Log);
    workspace.run(Command::Open(write_knock(&folder.path().join("next.csv"), 2000)));
    assert_eq!((workspace.files.question(), workspace.playback.run().hz), (None, 50));
}

#[test]
fn an_engines_log_with_cvars_in_it_is_still_imported() {
    let mut workspace = Workspace::for_test(None);
    workspace.run(Command::Open(Place::file(&fixture("dump.log"))));
    assert_eq!(workspace.files.question(), Some(&Question::Path(PathPurpose::Save(Subject::Import))));
}

#[test]
fn a_stroke_replaces_the_part_that_it_covers_and_is_one_undo_step() {
    let mut workspace = Workspace::for_test(None);
    workspace.vary(VariantCommand::Draw("wobble_deg".into(), vec![[1.0, 20.0], [2.0, 0.0]]));
    workspace.vary(VariantCommand::Draw("wobble_deg".into(), vec![[9.0, 3.0], [1.5, 3.0]]));
    assert_eq!([1.25, 1.75, 4.9].map(|sec| workspace.ghost_value("wobble_deg", sec)), [15.0, 3.0, 3.0]);
    workspace.run(Command::Undo);
    assert_eq!((workspace.document.variants.len(), workspace.ghost_value("wobble_deg", 1.75)), (1, 5.0));
}
