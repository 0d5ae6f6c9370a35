//! Work that has no file of the user's, from one session to the next.

use super::*;
use crate::record::Run;
use serde_json::json;
use std::fs;

const SCENES: [&str; 5] = ["carry-wall", "carry-stairs", "drive-lap", "parkour-yard", "arena"];

/// How an editor ends.
#[derive(Clone, Copy, Debug)]
enum End {
    Quit,
    /// It gets no chance to write anything more.
    Kill,
}

impl Workspace {
    fn end(mut self, end: End) {
        if let End::Quit = end {
            self.run(Command::Quit);
            assert!(self.files.may_quit, "{:?}", self.files.question());
        }
    }

    fn variant_hashes(&self) -> Vec<(String, String)> {
        self.playback.ghosts().map(|ghost| (ghost.variant.name.clone(), ghost.run.hash())).collect()
    }
}

#[test]
fn takes_in_five_scenes_survive_a_sixth_scene_and_quitting_or_a_kill() {
    for end in [End::Quit, End::Kill] {
        let folder = tempfile::tempdir().unwrap();
        let mut workspace = Workspace::for_test(Some(folder.path()));
        let hashes = SCENES.map(|scene| {
            workspace.open_built_in(scene);
            workspace.play_take(20);
            workspace.playback.run().hashes.clone()
        });
        workspace.open_built_in("build-camp");
        workspace.end(end);

        let mut next = Workspace::for_test(Some(folder.path()));
        for (scene, hashes) in SCENES.into_iter().zip(hashes) {
            next.open_built_in(scene);
            next.run(Command::Show(RunSource::Take));
            assert_eq!(
                (next.playback.run().ticks, &next.playback.run().hashes),
                (20, &hashes),
                "{scene} {end:?}"
            );
        }
    }
}

#[test]
fn variants_of_every_kind_survive_with_their_names_and_alignment() {
    for end in [End::Quit, End::Kill] {
        let folder = tempfile::tempdir().unwrap();
        let recording = folder.path().join("yesterday.fbrun");
        fs::copy(fixture("wall.fbrun"), &recording).unwrap();
        let mut workspace = Workspace::for_test(Some(folder.path()));
        workspace.vary(VariantCommand::AddFile(Place::file(&fixture("my-game.ron"))));
        workspace.vary(VariantCommand::AddLoadout("Lamp".into()));
        workspace.vary(VariantCommand::AddFile(Place::file(&recording)));
        workspace.vary(VariantCommand::Rename(1, "the \"tall\" one".into()));
        workspace.vary(VariantCommand::AlignOn(Some("impact".into())));
        let before = workspace.variant_hashes();
        workspace.end(end);
        fs::remove_file(recording).unwrap();

        let next = Workspace::for_test(Some(folder.path()));
        assert_eq!((before.len(), next.variant_hashes()), (3, before), "{end:?}");
        assert_eq!(next.document.aligned_on.as_deref(), Some("impact"));
    }
}

#[test]
fn a_linked_games_run_is_there_after_quitting_and_once_the_game_has_gone() {
    for end in [End::Quit, End::Kill] {
        let folder = tempfile::tempdir().unwrap();
        let mut workspace = Workspace::for_test(Some(folder.path()));
        let mut game = workspace.link_game(1.0);
        (1..=3).for_each(|n| game.say(json!({"type": "frame", "signals": {"n": n}})));
        workspace.until_ticks(3);
        if let End::Kill = end {
            drop(game);
            crate::link::tests::until(|| {
                workspace.advance(FRAME_SEC, Intent::default());
                workspace
                    .files
                    .last_linked_recording()
                    .is_some_and(|path| Run::read(path).is_ok_and(|run| run.ticks == 3))
            });
        }
        workspace.end(end);

        let next = Workspace::for_test(Some(folder.path()));
        let path = next.files.last_linked_recording().unwrap();
        // The game calls itself `../../x`.
        assert_eq!(path.parent(), Some(&*folder.path().join("recordings")));
        assert_eq!(Run::read(path).unwrap().series("n"), [1.0, 2.0, 3.0]);
    }
}

#[test]
fn two_editors_at_once_keep_their_own_work() {
    let folder = tempfile::tempdir().unwrap();
    let start_two = || [(); 2].map(|()| Workspace::for_test(Some(folder.path())));
    for (mut workspace, frames) in start_two().into_iter().zip([10, 20]) {
        workspace.play_take(frames);
        workspace.end(End::Quit);
    }
    let mut ticks = start_two().map(|workspace| workspace.document.takes.in_use().unwrap().ticks);
    ticks.sort();
    assert_eq!(ticks, [10, 20]);
}

#[test]
fn with_nowhere_to_keep_them_quitting_asks_about_variants_and_other_takes() {
    let changes: [fn(&mut Workspace); 2] = [
        |workspace| workspace.vary(VariantCommand::KeepShown),
        |workspace| {
            workspace.play_take(5);
            workspace.open_built_in("arena");
        },
    ];
    for change in changes {
        let mut workspace = Workspace::for_test(None);
        change(&mut workspace);
        workspace.run(Command::Quit);
        assert!(
            matches!(workspace.files.question(), Some(Question::NotKept(_))) && !workspace.files.may_quit
        );
        workspace.run(Command::Answer(Answer::Yes));
        assert!(workspace.files.may_quit);
    }
}

#[test]
fn version_1_of_kept_work_opens_and_a_broken_file_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (kept, text) = (folder.path().join("kept/1"), fs::read_to_string(fixture("work.ron")).unwrap());
    fs::create_dir_all(&kept).unwrap();
    fs::write(kept.join("work.ron"), &text).unwrap();
    fs::copy(fixture("wall.fbrun"), kept.join("0000000000000007.fbrun")).unwrap();
    let mut workspace = Workspace::for_test(Some(folder.path()));
    let peaks =
        workspace.playback.ghosts().map(|ghost| (&*ghost.variant.name, ghost.run.number("wobble_peak_deg")));
    assert_eq!(peaks.collect::<Vec<_>>(), [("loose", 30.0), ("Wardrobe", 12.0), ("yesterday", 20.0)]);
    workspace.run(Command::Show(RunSource::Take));
    let run = workspace.playback.run();
    assert_eq!((run.hz, run.ticks, run.number("wobble_peak_deg")), (30, 60, 5.0));
    workspace.run(Command::Open(Place::file(&fixture("game.fbrun"))));
    assert_eq!(workspace.playback.run().number("air_sec"), 0.3);
    drop(workspace);

    fs::write(kept.join("work.ron"), &text[..80]).unwrap();
    let mut workspace =
        Workspace::new(crate::mechanics::Library::new(), Arc::new(|| ()), Some(folder.path()));
    assert!(workspace.said().contains("work.ron:"), "{}", workspace.said());
    workspace.vary(VariantCommand::KeepShown);
    workspace.end(End::Quit);
    assert_eq!(fs::read_to_string(kept.join("work.ron")).unwrap(), text[..80]);
}

#[test]
fn a_scenes_newest_takes_are_kept_in_order_and_the_last_is_in_use() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = Workspace::for_test(Some(folder.path()));
    for frames in 1..=12 {
        workspace.run(Command::Transport(TransportCommand::Restart));
        workspace.play_take(frames);
    }
    workspace.run(Command::Undo);
    workspace.run(Command::Redo);
    workspace.run(Command::Quit);
    drop(workspace);
    let workspace = Workspace::for_test(Some(folder.path()));
    assert_eq!(workspace.document.takes.lengths(), (3..=12).collect::<Vec<_>>());
    assert_eq!(workspace.document.takes.in_use().unwrap().ticks, 12);
}

#[test]
fn version_2_of_the_kept_work_opens_with_every_take() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("kept/1")).unwrap();
    fs::copy(fixture("../v2/work.ron"), folder.path().join("kept/1/work.ron")).unwrap();
    let workspace = Workspace::for_test(Some(folder.path()));
    assert_eq!(workspace.document.takes.lengths(), [30, 45]);
    assert_eq!(workspace.document.takes.in_use().unwrap().ticks, 30);
    assert_eq!(workspace.kept_takes(&Place::Project("/games/jumper".into())).lengths(), [120]);
}
