//! A scene that launches the user's own game.

use super::*;
use crate::link::tests::until;
use crate::study::Vary;
use crate::testing::stand_in_game;
use std::fs;
use tempfile::TempDir;

/// An editor that has just opened a scene of the stand-in game. The folder holds both's files.
fn opened(fault: &str) -> (Workspace, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.ron"), stand_in_game::scene(fault, r#"watch: ["boost.txt"]"#))
        .unwrap();
    (reopened(&folder), folder)
}

fn reopened(folder: &TempDir) -> Workspace {
    let mut workspace = Workspace::for_test(Some(&folder.path().join("own")));
    workspace.run(Command::Open(Place::file(&folder.path().join("game.ron"))));
    workspace
}

fn launched(fault: &str) -> (Workspace, TempDir) {
    let (mut workspace, folder) = opened(fault);
    workspace.run(Command::Answer(Answer::Yes));
    (workspace, folder)
}

impl Workspace {
    /// The apex of each ghost, and then of the run on show.
    fn apexes_cm(&self) -> Vec<f64> {
        let runs = self.playback.ghosts().map(|ghost| ghost.run).chain([self.playback.run()]);
        runs.filter_map(|run| run.evaluate("max(height_cm)")).collect()
    }

    /// Has the game played by hand until it ends, and waits for the take's replay.
    pub fn record_take(&mut self) {
        self.run(Command::Show(RunSource::Hand));
        self.until_take_is_over();
    }

    fn until_hand_has_begun(&mut self) {
        until(|| {
            self.advance(FRAME_SEC, Intent::default());
            (1..=10).contains(&self.playback.run().ticks)
        });
    }

    fn until_take_is_over(&mut self) {
        until(|| {
            self.advance(FRAME_SEC, Intent::default());
            self.playback.source() != RunSource::Hand
        });
        // The comparison may add a variant, which the second takes in.
        (0..2).for_each(|_| self.catch_up(UNTIL_DONE));
    }
}

#[test]
fn a_game_is_launched_once_that_is_agreed_and_asked_about_again_if_its_command_changes() {
    let (mut workspace, folder) = opened("");
    let place = dunce::canonicalize(folder.path()).unwrap();
    assert!(matches!(workspace.files.question(), Some(Question::Launch(command)) if command.folder == place));
    workspace.run(Command::Answer(Answer::No));
    workspace.run(Command::Show(RunSource::Hand));
    workspace.vary(VariantCommand::KeepShown);
    assert!(workspace.playback.run().ticks == 0 && !place.join("launches").exists());
    workspace.run(Command::Launch);
    workspace.run(Command::Answer(Answer::Yes));
    assert_eq!(workspace.apexes_cm(), [80.0, 80.0]);
    drop(workspace);

    let mut workspace = reopened(&folder);
    assert_eq!((workspace.files.question(), workspace.apexes_cm()), (None, vec![80.0, 80.0]));
    fs::write(place.join("game.ron"), stand_in_game::scene("once", "")).unwrap();
    workspace.reload();
    assert!(matches!(workspace.files.question(), Some(Question::Launch(_))));
}

#[test]
fn version_1_of_the_consent_file_reads_from_the_folder_that_the_window_uses() {
    use crate::game::launch::Consent;
    let command = |last: &str| crate::game::CommandLine {
        words: vec!["python3".into(), last.into()],
        folder: "/games/hop".into(),
    };
    let consent = Consent::in_folder(Some(&fixture("")));
    assert!(consent.is_given_to(&command("hop.py")) && !consent.is_given_to(&command("other.py")));
    assert_eq!(
        Consent::in_folder(crate::folders::own_data().as_deref()),
        Consent::in_folder(eframe::storage_dir("feelbench").as_deref())
    );
}

#[test]
fn a_drag_ends_on_its_newest_value_over_the_ghost_and_never_shows_nothing() {
    let (mut workspace, _folder) = launched("");
    workspace.vary(VariantCommand::KeepShown);
    for speed in 500..=600 {
        workspace.apply(Command::Console(format!("Speed {speed}")));
        workspace.advance(FRAME_SEC, Intent::default());
        assert_eq!(workspace.playback.run().ticks, 100);
    }
    workspace.catch_up(UNTIL_DONE);
    assert_eq!(workspace.apexes_cm(), [80.0, 180.0]);
}

#[test]
fn a_run_that_is_still_arriving_gives_no_verdict_and_blanks_no_metric() {
    let (mut workspace, _folder) = launched("");
    workspace.run(Command::SetMetrics(vec![crate::record::OwnMetric::from_line("apex_cm = max(height_cm)")]));
    let expected = ron::from_str(r#"(metric: Some("apex_cm"), min: Some(170.0))"#);
    workspace.run(Command::Expect(vec![expected.unwrap()]));
    assert_eq!(workspace.failures().len(), 1);
    let before = workspace.playback.run().results.clone();
    workspace.apply(Command::Console("Speed 600".into()));
    workspace.end_gesture();
    workspace.advance(FRAME_SEC, Intent::default());
    assert!(workspace.playback.awaits_results());
    until(|| {
        assert!(workspace.failures().is_empty() && workspace.playback.run().results == before);
        workspace.advance(FRAME_SEC, Intent::default());
        !workspace.playback.awaits_results()
    });
    assert!(workspace.failures().is_empty() && workspace.apexes_cm() == [180.0]);
}

#[test]
fn a_run_that_fails_leaves_the_last_on_show_with_the_games_last_words() {
    let (mut workspace, _folder) = launched("crashes-over-800");
    workspace.type_line("Speed 900");
    assert!(
        workspace.playback.failure().unwrap().contains("the ball is lost") && workspace.apexes_cm() == [80.0]
    );
    workspace.type_line("Speed 600");
    assert_eq!((workspace.playback.failure(), workspace.apexes_cm()), (None, vec![180.0]));
}

#[test]
fn a_change_of_the_games_files_shows_over_the_ghost() {
    let (mut workspace, folder) = launched("");
    workspace.vary(VariantCommand::KeepShown);
    fs::write(folder.path().join("boost.txt"), "1.5").unwrap();
    until(|| {
        workspace.advance(FRAME_SEC, Intent::default());
        workspace.apexes_cm().last() == Some(&180.0)
    });
    workspace.run(Command::SetMetrics(
        ["apex_cm = max(height_cm)", "first(noise)"].map(crate::record::OwnMetric::from_line).into(),
    ));
    assert_eq!(workspace.apexes_cm(), [80.0, 180.0]);
}

#[test]
fn a_take_is_recorded_compared_solved_on_and_saved_elsewhere_as_a_check() {
    let (mut workspace, folder) = launched("");
    workspace.record_take();
    assert_eq!(
        (workspace.said(), workspace.playback.source()),
        ("The take replays exactly as you played it", RunSource::Take)
    );
    assert_eq!(workspace.playback.run().series("height_cm").iter().position(|cm| *cm > 0.0), Some(20));

    let varies = vec![Vary::parse("Speed", &workspace.playback.setup(&workspace.document).unwrap()).unwrap()];
    workspace.run(Command::StartStudy(StudyRequest::Solve {
        varies,
        targets: vec![crate::study::solve::Target::parse("apex_cm=125").unwrap()],
        scope: Default::default(),
    }));
    let study = workspace.analysis.study.as_ref().unwrap();
    let StudyResult::Solve(goal, solution) = &study.result else { panic!("there is no solution") };
    let commands = [
        Command::Adopt(solution.settings(goal)),
        Command::Expect(vec![goal.targets[0].expectation().unwrap()]),
    ];
    commands.into_iter().for_each(|command| workspace.run(command));
    let hash = workspace.playback.run().hash();
    fs::create_dir(folder.path().join("checks")).unwrap();
    let path = folder.path().join("checks/jump.scene.ron");
    workspace.save_as(Subject::Take, &path);

    // It names the same command in the same folder, so nothing is asked.
    let mut other = Workspace::for_test(Some(&folder.path().join("own")));
    other.run(Command::Open(Place::file(&path)));
    // It judges the game as that is, until it is asked for the values that it was played with.
    assert_eq!(other.playback.run().results.checks[0].measured, Some(80.0));
    other.run(Command::UsePlayedValues);
    let [check] = &other.playback.run().results.checks[..] else { panic!("{}", other.said()) };
    assert!(
        check.passed() && check.expectation.min == Some(123.75) && other.playback.run().hash() == hash,
        "{check:?}"
    );
}

#[test]
fn a_take_that_replays_otherwise_says_where_and_keeps_what_was_played() {
    let (mut workspace, _folder) = launched("reads-more-keys");
    workspace.record_take();
    assert!(workspace.said().contains("differs from what you played from tick 20"), "{}", workspace.said());
    assert_eq!(workspace.apexes_cm(), [320.0, 80.0]);
}

#[test]
fn a_game_that_crashes_in_a_take_leaves_what_was_played() {
    let (mut workspace, _folder) = launched("crashes");
    workspace.record_take();
    assert!(
        workspace.document.takes.in_use().unwrap().ticks == 40
            && workspace.said().contains("the ball is lost")
    );
}

#[test]
fn a_variant_from_before_the_launch_gets_the_scenes_values_and_a_study_outlives_a_launch() {
    let (mut workspace, folder) = opened("");
    workspace.run(Command::Answer(Answer::No));
    workspace.vary(VariantCommand::KeepShown);
    let scene = stand_in_game::scene("", "").replace("input:", r#"values: {"Speed": 600}, input:"#);
    fs::write(folder.path().join("game.ron"), scene).unwrap();
    workspace.reload();
    workspace.save_as(Subject::Take, &folder.path().join("take.ron"));
    assert!(workspace.said().contains("launch the game first"));
    workspace.run(Command::Answer(Answer::Cancel));
    workspace.run(Command::Launch);
    workspace.run(Command::Answer(Answer::Yes));
    assert_eq!(workspace.apexes_cm(), [180.0, 180.0]);

    workspace.run(Command::StartStudy(StudyRequest::Rates));
    workspace.run(Command::Launch);
    assert!(
        workspace
            .analysis
            .study
            .as_ref()
            .is_some_and(|study| study.is_stale && matches!(study.result, StudyResult::Rates(_)))
    );
}

#[test]
fn ghosts_stay_during_a_take_and_a_take_that_a_new_launch_ends_is_still_compared() {
    let (mut workspace, _folder) = launched("reads-more-keys");
    workspace.vary(VariantCommand::KeepShown);
    workspace.apply(Command::Show(RunSource::Hand));
    workspace.playback.follow(&workspace.document, &workspace.game).unwrap();
    let ghosts_in_take = workspace.playback.ghosts().count();
    // The effects are dropped, so that the game's own end does not end the take.
    until(|| {
        workspace.playback.collect(std::time::Instant::now(), &workspace.document, &mut Default::default());
        workspace.playback.take_in_progress().is_some_and(|take| take.ticks == 100)
    });
    workspace.run(Command::Launch);
    let names: Vec<_> = workspace.document.variants.iter().map(|variant| &*variant.name).collect();
    assert_eq!((ghosts_in_take, &names[1..]), (1, &["as played"][..]));
}

#[test]
fn a_variant_stays_in_its_project_and_is_there_again_in_the_next_session() {
    let names = |workspace: &Workspace| -> Vec<_> {
        workspace.document.variants.iter().map(|variant| (variant.letter(), variant.name.clone())).collect()
    };
    let (mut workspace, folder) = launched("");
    workspace.vary(VariantCommand::KeepShown);
    workspace.vary(VariantCommand::Rename(0, "Theirs".into()));
    workspace.open_built_in("carry-wall");
    workspace.run(Command::Undo);
    assert_eq!((names(&workspace), workspace.playback.ghosts().count()), (vec![], 0));
    workspace.vary(VariantCommand::AddLoadout("Lamp".into()));
    workspace.open_built_in("carry-stairs");
    assert_eq!(names(&workspace), [('A', "Lamp".into())]);
    drop(workspace);

    let mut workspace = reopened(&folder);
    assert_eq!(names(&workspace), [('A', "Theirs".into())]);
    workspace.open_built_in("carry-wall");
    assert_eq!(names(&workspace), [('A', "Lamp".into())]);
}

#[test]
fn a_games_grid_is_played_by_that_game() {
    let (mut workspace, _folder) = launched("");
    workspace.choose_grid(Vec::new(), &[], &[50, 100]);
    workspace.type_line("Ball.Speed 600");
    let apexes_cm: Vec<_> =
        workspace.cells("apex_cm").into_iter().map(|(_, apex)| apex.unwrap().round()).collect();
    assert_eq!(apexes_cm, [180.0, 180.0]);
}

#[test]
fn a_drag_in_a_take_reaches_a_game_that_takes_edits_and_is_replayed_on_its_tick() {
    let (mut workspace, _folder) = launched("takes-edits");
    workspace.run(Command::Show(RunSource::Hand));
    workspace.until_hand_has_begun();
    workspace.type_line("Speed 600");
    workspace.until_take_is_over();
    let run = workspace.playback.run();
    let speed = run.conditions.cvar("Ball.Speed").unwrap();
    assert_eq!([9, 10].map(|tick| speed.at(tick).number()), [Some(400.0), Some(600.0)]);
    // With no ghost, the replay is what was played.
    assert_eq!(workspace.apexes_cm(), [180.0]);
}

#[test]
fn a_games_value_is_written_back_twice_with_no_new_build_between() {
    let (mut workspace, folder) = launched("");
    let source = folder.path().join("ball.c");
    fs::write(&source, "float speed = 400.f;\n").unwrap();
    for speed in [600, 550] {
        workspace.type_line(&format!("Speed {speed}"));
        workspace.run(Command::WriteBack);
        workspace.run(Command::Answer(Answer::Yes));
        assert_eq!(
            fs::read_to_string(&source).unwrap(),
            format!("float speed = {speed}.f;\n"),
            "{}",
            workspace.said()
        );
    }
    workspace.run(Command::Reset(workspace.document.registry().find("Ball.Speed").unwrap()));
    workspace.run(Command::WriteBack);
    workspace.run(Command::Answer(Answer::Yes));
    assert_eq!(fs::read_to_string(&source).unwrap(), "float speed = 400.f;\n");
}

#[test]
fn the_level_that_a_scene_names_is_drawn_around_its_game() {
    let triangle = [glam::Vec3::ZERO, glam::Vec3::X * 100.0, glam::Vec3::Z * 200.0];
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("room.glb"),
        crate::scene::level::glb_writer::glb(&[triangle.map(Into::into)], ""),
    )
    .unwrap();
    fs::write(folder.path().join("game.ron"), stand_in_game::scene("", r#"level: "room.glb""#)).unwrap();
    let mut workspace = reopened(&folder);
    workspace.run(Command::Answer(Answer::Yes));
    let [level] = &workspace.playback.run().conditions.bodies[..] else { panic!("it has one level") };
    assert_eq!(level.mesh.as_ref().unwrap().triangles, [triangle]);
}
