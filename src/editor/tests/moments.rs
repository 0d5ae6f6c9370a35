//! Moments, and takes as things to edit and to check.

use super::*;
use crate::link::tests::until;
use crate::scene::Hold;

/// A floor that ends at x = 400 and goes on at 600. The player jumps on the spot, and at 3.3 s over the gap.
const GAP: &str = r#"Scene(version: 2, duration_sec: 6, actor: Platformer(at: (0, 0, 0), kill_z: -200),
    bodies: [(name: "near", shape: Box(size: (1400, 400, 200)), at: (-300, 0, -100)),
        (name: "far", shape: Box(size: (4000, 400, 200)), at: (2600, 0, -100))],
    input: [(at_sec: 0.2, controls: {"jump": 1}), (at_sec: 1.5, controls: {"jump": 0}), (at_sec: 2.3, walk: (1, 0)),
        (at_sec: 3.3, walk: (1, 0), controls: {"jump": 1}), (at_sec: 4.3, controls: {"jump": 0})])"#;

/// An editor in that scene, with a take of all of its script.
fn with_take(folder: &Path) -> Workspace {
    std::fs::write(folder.join("gap.ron"), GAP).unwrap();
    let mut workspace = Workspace::for_test(Some(&folder.join("own")));
    workspace.run(Command::Open(Place::file(&folder.join("gap.ron"))));
    workspace.run(Command::Transport(TransportCommand::Seek(5.9)));
    workspace.run(Command::Show(RunSource::Hand));
    workspace.walk(5, [0.0; 2]);
    workspace.run(Command::Show(RunSource::Take));
    workspace
}

impl Workspace {
    pub fn edit_take(&mut self, command: TakeCommand) {
        self.run(Command::Take(command));
    }

    fn rounded(&self, expression: &str) -> f64 {
        self.playback
            .run()
            .evaluate(expression)
            .unwrap_or_else(|| panic!("{expression} has no value"))
            .round()
    }

    fn jump(&self, place: usize) -> Hold {
        self.presses.as_ref().unwrap().lanes["jump"].holds[place].clone()
    }

    /// For what is found in the background.
    #[track_caller]
    pub fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        until(|| {
            self.advance(FRAME_SEC, Intent::default());
            is_done(self)
        });
    }
}

#[test]
fn a_take_reaches_its_moment_with_its_own_values_and_is_measured_there() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = with_take(folder.path());
    workspace.edit_take(TakeCommand::SetMoment(Some([2.0, 5.0])));
    workspace.vary(VariantCommand::KeepShown);
    workspace.type_line("Platformer.JumpHeight 150");
    let measured = ["max(z_cm, from: 0, to: 2)", "max(z_cm)", "jumps"].map(|it| workspace.rounded(it));
    assert_eq!(measured, [120.0, 150.0, 1.0]);
    assert_eq!(workspace.playback.ghosts().next().unwrap().run.number("jumps"), 1.0);

    let (saved, hash) = (folder.path().join("take.ron"), workspace.playback.run().hash());
    workspace.save_as(Subject::Take, &saved);
    let mut fresh = Workspace::for_test(None);
    fresh.run(Command::Open(Place::file(&saved)));
    assert_eq!((fresh.playback.run().hash(), fresh.rounded("jumps")), (hash, 1.0));

    workspace.edit_take(TakeCommand::SetMoment(None));
    assert_eq!(["max(z_cm, to: 2)", "jumps"].map(|it| workspace.rounded(it)), [150.0, 2.0]);
}

#[test]
fn a_faster_replay_leaves_its_take_until_its_jump_is_tied_to_the_edge() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = with_take(folder.path());
    let check = ron::from_str(r#"(event: Some("respawn"), max: Some(0.0))"#).unwrap();
    workspace.run(Command::Expect(vec![check]));
    let has_passed = |workspace: &Workspace| workspace.analysis.takes.verdict(0).map(TakeVerdict::has_passed);
    workspace.until(|workspace| has_passed(workspace) == Some(true));

    // It is past the edge and its coyote time before the press.
    workspace.type_line("Move.WalkSpeed 620");
    workspace.until(|workspace| has_passed(workspace) == Some(false));
    workspace.until(|workspace| workspace.analysis.drift.is_late("falls"));
    let fell_sec = workspace.playback.run().evaluate("time_of(respawn)").unwrap();
    assert_eq!(workspace.analysis.drift.departure.as_ref().unwrap().tick as f64, (fell_sec * 60.0).round());
    assert!(!workspace.analysis.drift.is_late("apex_cm"));

    workspace.run(Command::Undo);
    let hash = workspace.playback.run().hash();
    workspace.edit_take(TakeCommand::TiePress(workspace.jump(1)));
    assert!(workspace.jump(1).when.is_some() && workspace.playback.run().hash() == hash);
    workspace.type_line("Move.WalkSpeed 620");
    workspace.until(|workspace| has_passed(workspace) == Some(true));
    assert!(workspace.rounded("last(x_cm)") > 600.0 && workspace.analysis.drift.departure.is_none());
}

#[test]
fn presses_are_moved_added_deleted_and_trimmed_and_each_is_one_undo() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = with_take(folder.path());
    let jump_ticks = |workspace: &Workspace| -> Vec<_> {
        let run = workspace.playback.run();
        run.events
            .iter()
            .filter(|event| run.rule(&event.why).kind == "jump")
            .map(|event| event.tick)
            .collect()
    };
    workspace.edit_take(TakeCommand::MovePress(workspace.jump(0), 30..60));
    assert_eq!(jump_ticks(&workspace), [30, 198]);
    workspace.edit_take(TakeCommand::AddPress("jump".into(), 100..104));
    assert_eq!(jump_ticks(&workspace), [30, 100, 198]);
    workspace.edit_take(TakeCommand::DeletePress(workspace.jump(0)));
    assert_eq!(jump_ticks(&workspace), [100, 198]);
    workspace.run(Command::Transport(TransportCommand::Seek(2.0)));
    workspace.edit_take(TakeCommand::Trim);
    assert_eq!((jump_ticks(&workspace), workspace.playback.run().ticks), (vec![100], 121));
    for expected in [&[100, 198][..], &[30, 100, 198], &[30, 198], &[12, 198]] {
        workspace.run(Command::Undo);
        assert_eq!(jump_ticks(&workspace), expected);
    }
}

#[test]
fn a_named_take_outlasts_any_number_of_later_ones_and_quitting_with_its_moment_and_its_tie() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = with_take(folder.path());
    workspace.edit_take(TakeCommand::Rename(0, "over the \"gap\"".into()));
    workspace.edit_take(TakeCommand::TiePress(workspace.jump(1)));
    workspace.edit_take(TakeCommand::SetMoment(Some([2.0, 5.0])));
    let take = workspace.document.takes.all()[0].clone();
    workspace.run(Command::Show(RunSource::Script));
    for frames in 1..=12 {
        workspace.run(Command::Transport(TransportCommand::Restart));
        workspace.play_take(frames);
    }
    workspace.run(Command::Quit);
    drop(workspace);
    let workspace = Workspace::for_test(Some(&folder.path().join("own")));
    let takes = workspace.kept_takes(&Place::file(&folder.path().join("gap.ron")));
    assert_eq!((takes.all().len(), &takes.all()[0], &*takes.name(10)), (11, &take, "Take 13"));
}

#[test]
fn a_value_that_was_changed_while_playing_follows_its_row_once_that_differs() {
    let mut workspace = Workspace::for_test(None);
    workspace.open_built_in("jump-arc");
    let usual = workspace.number("Move.WalkSpeed");
    workspace.run(Command::Transport(TransportCommand::Restart));
    workspace.run(Command::Show(RunSource::Hand));
    for (speed, way) in [(100, 1.0), (200, -1.0), (250, 1.0)] {
        workspace.type_line(&format!("Move.WalkSpeed {speed}"));
        workspace.walk(30, [way, 0.0]);
    }
    workspace.run(Command::Show(RunSource::Take));
    let speeds =
        |own: &Workspace| [0.49, 0.99, 1.49].map(|sec| own.rounded(&format!("at(speed_cm_s, {sec})")));
    assert_eq!(speeds(&workspace), [100.0, 200.0, 250.0]);
    workspace.edit_take(TakeCommand::SetMoment(Some([0.5, 1.5])));
    assert_eq!(speeds(&workspace), [100.0, 250.0, 250.0]);
    workspace.type_line("reset Move.WalkSpeed");
    assert_eq!(speeds(&workspace), [100.0, usual, usual]);
    workspace.edit_take(TakeCommand::SetMoment(None));
    assert_eq!(speeds(&workspace), [usual; 3]);
}

#[test]
fn a_takes_check_keeps_the_metrics_that_it_needs_when_the_scene_loses_them() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = with_take(folder.path());
    let metrics = ["far_cm = last(x_cm)", "spare = max(z_cm)", "past_cm = far_cm - 600"];
    workspace.run(Command::SetMetrics(metrics.map(crate::record::OwnMetric::from_line).into()));
    workspace
        .run(Command::Expect(vec![ron::from_str(r#"(metric: Some("past_cm"), min: Some(0.0))"#).unwrap()]));
    workspace.run(Command::SetMetrics(Vec::new()));
    let run = workspace.playback.run();
    assert!(
        run.results.checks[0].passed() && run.metric("far_cm").is_some() && run.metric("spare").is_none()
    );
}

#[test]
fn version_2_of_the_kept_work_opens_with_its_moments_ties_and_checks() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(folder.path().join("kept/1")).unwrap();
    std::fs::copy(fixture("../v2/work-moment.ron"), folder.path().join("kept/1/work.ron")).unwrap();
    let mut workspace = Workspace::for_test(Some(folder.path()));
    workspace.open_built_in("jump-arc");
    assert_eq!(workspace.moment().map(|moment| moment.from_sec), Some(1.0));
    workspace.run(Command::Show(RunSource::Take));
    assert_eq!(["max(z_cm, from: 0, to: 2)", "top_cm"].map(|it| workspace.rounded(it)), [80.0, 120.0]);
    assert!(workspace.document.takes.name(0) == "the second hop" && workspace.jump(1).when.is_some());
}

#[test]
fn a_take_that_has_been_trimmed_or_edited_does_not_make_way_for_later_ones() {
    for command in [TakeCommand::Trim, TakeCommand::AddPress("jump".into(), 100..104)] {
        let folder = tempfile::tempdir().unwrap();
        let mut workspace = with_take(folder.path());
        workspace.run(Command::Transport(TransportCommand::Seek(2.0)));
        workspace.edit_take(command);
        let take = workspace.document.takes.all()[0].clone();
        for frames in 1..=10 {
            workspace.run(Command::Transport(TransportCommand::Restart));
            workspace.play_take(frames);
        }
        assert_eq!(workspace.document.takes.all()[0], take);
    }
}
