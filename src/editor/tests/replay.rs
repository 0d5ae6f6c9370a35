use super::*;
use crate::cvar::Value;
use crate::record::Detail;
use crate::run::tests::{play_built_in, values};
use crate::run::{Plan, Scene, Simulation};
use proptest::prelude::*;

#[test]
fn a_recomputed_run_equals_a_fresh_one_and_leaves_the_playhead() {
    let mut workspace = Workspace::for_test(None);
    workspace.run(Command::Transport(TransportCommand::Seek(2.0)));
    workspace.type_line("WallBounce 1");
    workspace.type_line("ContactResetSec 0.25");
    let fresh = play_built_in("carry-wall", "WallBounce=1 ContactResetSec=0.25", 60);
    assert_eq!(workspace.playback.run().hashes, fresh.run().hashes);
    assert_ne!(fresh.hash(), play_built_in("carry-wall", "", 60).hash());
    assert_eq!(workspace.playback.tick(), 120);
}

#[test]
fn a_drag_is_one_undo_step() {
    let mut workspace = Workspace::for_test(None);
    let id = workspace.values.registry().find("WallBounce").unwrap();
    for drag in [[0.4, 0.5, 0.6], [0.7, 0.8, 0.9]] {
        drag.into_iter().for_each(|value| workspace.apply(Command::Set(id, Value::Float(value))));
        workspace.end_gesture();
    }
    for (command, expected) in [(Command::Undo, 0.6), (Command::Undo, 0.35), (Command::Redo, 0.6)] {
        workspace.run(command);
        assert_eq!(workspace.number("WallBounce"), expected);
    }
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut workspace = Workspace::for_test(None);
    for line in ["WallBounce NaN", "WallBounce -1", "WallBounce high", "WalBounce 1"] {
        workspace.type_line(line);
        assert_eq!(workspace.notice.as_ref().unwrap().tone, crate::record::Tone::Alarm, "{line}");
    }
    let mut scene = Scene::clone(&workspace.document.scene.edited);
    scene.bodies[1].at[0] = f64::INFINITY;
    workspace.run(Command::EditScene(Box::new(scene)));
    assert!(!workspace.document.can_undo());
}

#[test]
fn a_thirty_second_frame_plays_a_quarter_of_a_second() {
    let mut workspace = Workspace::for_test(None);
    workspace.run(Command::Show(RunSource::Hand));
    workspace.advance(30.0, Intent::default());
    assert_eq!(workspace.playback.run().ticks, 15);
}

#[test]
fn an_edit_by_hand_applies_from_the_next_tick_and_leaves_a_marker() {
    let mut workspace = Workspace::for_test(None);
    workspace.run(Command::Show(RunSource::Hand));
    workspace.walk(30, [-1.0, 0.0]);
    workspace.type_line("WalkSpeed 100");
    workspace.walk(30, [-1.0, 0.0]);
    let (run, slowing) = (workspace.playback.run(), 2048.0 / 60.0);
    let speeds = run.series("speed_cm_s");
    assert!((speeds[29] - 400.0).abs() < 0.01 && (speeds[30] - 400.0 + slowing).abs() < 0.01, "{speeds:?}");
    let markers = run.events.iter().filter(|event| run.rule(&event.why).kind == "edit");
    assert_eq!(markers.map(|event| event.tick).collect::<Vec<_>>(), [30]);
}

proptest! {
    #![proptest_config(crate::testing::seeded(12))]

    #[test]
    fn a_take_replays_tick_for_tick_and_its_file_gives_the_same_hash(
        hz in prop::sample::select(vec![30u32, 60, 144]),
        from_sec in 0.0..2.0f64,
        moves in prop::collection::vec((1usize..40, -1.0..1.0f64, -1.0..1.0f64, prop::option::of(0.0..1.0f64)), 1..6),
    ) {
        let mut workspace = Workspace::for_test(None);
        workspace.type_line("BounceSpin 17");
        workspace.run(Command::SetTickRate(hz));
        workspace.run(Command::Transport(TransportCommand::Seek(from_sec)));
        // Twice, so that the second takes over from the middle of the first.
        for _ in 0..2 {
            workspace.run(Command::Transport(TransportCommand::Seek(workspace.playback.transport.time_sec * 0.9)));
            workspace.run(Command::Show(RunSource::Hand));
            for (frames, x, y, bounce) in &moves {
                bounce.iter().for_each(|bounce| workspace.type_line(&format!("WallBounce {bounce}")));
                workspace.walk(frames + 2, [*x + 0.5, *y]);
            }
            let live = workspace.playback.run().hashes.clone();
            workspace.run(Command::Show(RunSource::Take));
            prop_assert_eq!(&workspace.playback.run().hashes, &live);
        }
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("bug.scene.ron");
        workspace.run(Command::Save(Subject::Take));
        workspace.run(Command::Answer(Answer::Path(path.clone())));
        let plan = Plan::new(Arc::new(crate::engines::open_scene(&path, crate::testing::registry()).unwrap()), values(""), None).unwrap();
        prop_assert_eq!(Simulation::complete(plan, Detail::Metrics).hash(), workspace.playback.run().hash());
    }
}
