use super::*;
use crate::run::Scene;
use std::fs;
use std::path::PathBuf;

const PRESET: &str =
    "Preset(\n    version: 1,\n    values: {\n        // soft\n        \"WallBounce\": 0.2,\n    },\n)\n";
const SCENE: &str = include_str!("../../../tests/fixtures/v1/wall.scene.ron");

fn open(text: &str) -> (Workspace, PathBuf, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.ron");
    fs::write(&path, text).unwrap();
    let mut workspace = Workspace::for_test(None);
    workspace.run(Command::Open(Place::file(&path)));
    (workspace, path, folder)
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn whatever_would_drop_an_edit_asks_first() {
    let heavy = Place::BuiltIn("heavy".into());
    for command in
        [Command::NewPreset, Command::Quit, Command::Open(heavy.clone()), Command::OpenAll(vec![heavy])]
    {
        let (mut workspace, path, _folder) = open(PRESET);
        workspace.type_line("WallBounce 0.9");
        workspace.run(command.clone());
        assert_eq!(
            workspace.files.question().cloned(),
            Some(Question::Unsaved(Subject::Preset)),
            "{command:?}"
        );
        workspace.run(Command::Answer(Answer::Cancel));
        assert!(workspace.number("WallBounce") == 0.9 && !workspace.files.may_quit);

        workspace.run(command.clone());
        workspace.run(Command::Answer(Answer::Yes));
        assert_eq!(read(&path), PRESET.replace("0.2", "0.9"));
        assert!(
            workspace.files.may_quit || workspace.document.preset.place().path().is_none(),
            "{command:?}"
        );
    }
}

#[test]
fn a_broken_file_leaves_the_open_work_and_names_its_line() {
    let (mut workspace, path, _folder) = open(PRESET);
    let broken = path.with_file_name("broken.ron");
    fs::write(&broken, PRESET.replace("0.2", "NaN")).unwrap();
    workspace.run(Command::Open(Place::file(&broken)));
    assert!(workspace.notice.as_ref().unwrap().text.contains("broken.ron:5:"), "{:?}", workspace.notice);
    assert_eq!(workspace.number("WallBounce"), 0.2);
}

#[test]
fn a_failed_save_keeps_the_edits_and_the_question() {
    let (mut workspace, path, _folder) = open(PRESET);
    workspace.type_line("WallBounce 0.9");
    workspace.run(Command::AskPath(PathPurpose::Save(Subject::Preset)));
    workspace.run(Command::Answer(Answer::Path(path.join("under a file.ron"))));
    assert!(workspace.document.preset.is_modified() && workspace.files.question().cloned().is_some());
    assert_eq!(read(&path), PRESET);
}

#[test]
fn a_scene_changed_outside_reloads_and_a_broken_one_keeps_running() {
    let (mut workspace, path, _folder) = open(SCENE);
    let (woken, wakes) = std::sync::mpsc::channel();
    let mut watch = super::super::files::watch::Watch::new(Arc::new(move || _ = woken.send(())));
    watch.set_files([path.clone()].into_iter());
    fs::write(&path, SCENE.replace("duration_sec: 5.0", "duration_sec: 2.0")).unwrap();
    wakes.recv_timeout(Duration::from_secs(60)).unwrap();
    workspace.reload();
    workspace.catch_up(UNTIL_DONE);
    assert_eq!(workspace.playback.run().ticks, 120);

    fs::write(&path, SCENE.replace("duration_sec", "duration")).unwrap();
    workspace.reload();
    workspace.catch_up(UNTIL_DONE);
    assert!(workspace.files.broken.as_ref().unwrap().line().is_some());
    assert_eq!(workspace.playback.run().ticks, 120);
}

#[test]
fn edits_here_and_outside_are_never_overwritten_silently() {
    let outside = PRESET.replace("// soft", "\"BounceSpin\": 3.0,");
    for (answer, bounce) in [(Answer::Yes, 0.2), (Answer::No, 0.9)] {
        let (mut workspace, path, _folder) = open(PRESET);
        workspace.type_line("WallBounce 0.9");
        fs::write(&path, &outside).unwrap();
        workspace.run(Command::Save(Subject::Preset));
        assert_eq!(workspace.files.question().cloned(), Some(Question::Conflict(Subject::Preset)));
        workspace.run(Command::Answer(answer));
        assert_eq!([workspace.number("WallBounce"), workspace.number("BounceSpin")], [bounce, 3.0]);
        assert_eq!(read(&path), outside);
    }
}

#[test]
fn a_saved_scene_changes_only_what_was_edited() {
    let commented = SCENE.replace("bodies: [", "bodies: [ // the room");
    let (mut workspace, path, _folder) = open(&commented);
    let mut scene = Scene::clone(&workspace.document.scene.edited);
    scene.bodies[1].at[0] = 400.0;
    workspace.run(Command::EditScene(Box::new(scene.clone())));
    workspace.run(Command::Save(Subject::Scene));
    assert_eq!(crate::engines::open_scene(&path, crate::testing::registry()).unwrap(), scene);
    assert_eq!(read(&path).lines().zip(commented.lines()).filter(|(new, old)| new != old).count(), 1);
}

#[test]
fn unsaved_work_is_offered_back_after_a_crash_and_only_then() {
    let folder = tempfile::tempdir().unwrap();
    let mut crashing = Workspace::for_test(Some(folder.path()));
    crashing.type_line("WallBounce 0.77");
    assert_eq!(
        Workspace::for_test(Some(folder.path())).files.question().cloned(),
        None,
        "its editor still runs"
    );
    drop(crashing);

    let mut next = Workspace::for_test(Some(folder.path()));
    assert!(matches!(next.files.question().cloned(), Some(Question::Restore(_))));
    next.run(Command::Answer(Answer::Yes));
    assert_eq!(next.number("WallBounce"), 0.77);
    next.run(Command::Quit);
    next.run(Command::Answer(Answer::No));
    drop(next);
    assert_eq!(Workspace::for_test(Some(folder.path())).files.question().cloned(), None, "it was discarded");
}

#[test]
fn a_version_1_recovery_file_restores() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("recovery")).unwrap();
    fs::write(
        folder.path().join("recovery/unsaved-1.ron"),
        include_str!("../../../tests/fixtures/v1/unsaved.ron"),
    )
    .unwrap();
    let mut workspace = Workspace::for_test(Some(folder.path()));
    workspace.run(Command::Answer(Answer::Yes));
    assert_eq!([workspace.number("WobbleDecay"), workspace.number("WallBounce")], [2.5, 0.35]);
    assert_eq!(workspace.document.scene.edited.duration_sec, 1.5);
}

#[test]
fn with_nowhere_to_keep_a_take_quitting_asks_about_it_until_it_is_saved() {
    let (mut workspace, path, _folder) = open(PRESET);
    workspace.run(Command::Show(RunSource::Hand));
    workspace.walk(10, [0.0, 1.0]);
    workspace.run(Command::Quit);
    assert_eq!(workspace.files.question().cloned(), Some(Question::Unsaved(Subject::Take)));
    workspace.run(Command::Answer(Answer::Yes));
    workspace.run(Command::Answer(Answer::Path(path.with_file_name("take"))));
    assert!(workspace.files.may_quit && path.with_file_name("take.scene.ron").is_file());
}

#[test]
fn a_number_that_an_ini_wrote_whole_takes_a_fraction_and_keeps_it() {
    let (mut workspace, path, _folder) = open(PRESET);
    let (ini, preset) = (path.with_file_name("Engine.ini"), path.with_file_name("game.ron"));
    fs::write(&ini, "[ConsoleVariables]\nr.Scale=1\nr.Other=2\n").unwrap();
    workspace.run(Command::Import(ini.clone(), None));
    workspace.run(Command::Answer(Answer::Path(preset.clone())));
    workspace.run(Command::Answer(Answer::Cancel));
    workspace.type_line("r.Other 9");
    workspace.type_line("r.Scale 0.5");
    assert!(workspace.notice.as_ref().unwrap().text.contains("takes fractions"));
    workspace.run(Command::Undo);
    workspace.run(Command::Undo);
    workspace.type_line("r.Scale 0.5");
    workspace.run(Command::Save(Subject::Preset));
    assert_eq!(crate::Preset::load(preset).unwrap().values().number("r.Scale"), Some(0.5));
    workspace.run(Command::AskPath(PathPurpose::ExportInto));
    workspace.run(Command::Answer(Answer::Path(ini.clone())));
    workspace.run(Command::Answer(Answer::Yes));
    assert_eq!(read(&ini), "[ConsoleVariables]\nr.Scale=0.5\nr.Other=2\n");
}

#[test]
fn a_scene_dropped_with_an_ini_opens_after_it_and_another_preset_forgets_the_ini() {
    let (mut workspace, path, _folder) = open(PRESET);
    let ini = path.with_file_name("Game.INI");
    fs::write(&ini, "[ConsoleVariables]\nr.Scale=1\n").unwrap();
    workspace.run(Command::OpenAll(vec![Place::file(&ini), Place::BuiltIn("arena".into())]));
    assert_eq!(workspace.files.write_back_target(&workspace.document), None);
    workspace.run(Command::Answer(Answer::Path(path.with_file_name("game.ron"))));
    workspace.run(Command::Answer(Answer::Cancel));
    assert_eq!(
        (workspace.files.write_back_target(&workspace.document), &*workspace.document.scene.title()),
        (Some(&*ini), "arena")
    );
    workspace.run(Command::NewPreset);
    assert_eq!(workspace.files.write_back_target(&workspace.document), None);
}

#[test]
fn no_dialog_writes_over_a_file_that_something_else_was_read_from() {
    let folder = tempfile::tempdir().unwrap();
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1");
    let names = ["my-game.ron", "level.scene.ron", "heavy.ron", "my-game.cvars.ron", "level.gltf"];
    let paths = names.map(|name| folder.path().join(name));
    names.iter().for_each(|name| drop(std::fs::copy(fixtures.join(name), folder.path().join(name))));
    let mut workspace = Workspace::for_test(None);
    paths[..2].iter().for_each(|path| workspace.run(Command::Open(Place::file(path))));
    for (subject, own) in
        [(Subject::Preset, 0), (Subject::Scene, 1), (Subject::Take, 9), (Subject::Export, 9)]
    {
        for (index, path) in paths.iter().enumerate().filter(|(index, _)| *index != own) {
            workspace.run(Command::AskPath(PathPurpose::Save(subject)));
            workspace.run(Command::Answer(Answer::Path(path.clone())));
            assert!(workspace.notice.as_ref().unwrap().text.contains("left alone"), "{subject:?} {path:?}");
            workspace.run(Command::Answer(Answer::Yes));
            assert_eq!(std::fs::read(path).unwrap(), std::fs::read(fixtures.join(names[index])).unwrap());
        }
    }
}

#[test]
fn a_level_that_changes_on_disk_is_walked_at_once_and_is_no_edit() {
    use crate::scene::level::glb_writer::{box_triangles, glb};
    let (mut workspace, path, _folder) = open(PRESET);
    let level = path.with_file_name("level.glb");
    let export = |top_cm: f64, cuts| {
        let floor = box_triangles(
            glam::DVec3::Z * (top_cm - 10.0),
            glam::dvec3(900.0, 900.0, 20.0),
            glam::DQuat::IDENTITY,
            cuts,
        );
        fs::write(&level, glb(&floor, "")).unwrap();
    };
    export(0.0, 1);
    workspace.run(Command::Open(Place::file(&level)));
    export(-100.0, 2);
    crate::link::tests::until(|| {
        workspace.advance(FRAME_SEC, Intent::default());
        workspace.playback.run().metric("end_z_cm").is_some_and(|cm| (cm + 100.0).abs() < 0.01)
    });
    assert!(!workspace.document.scene.is_modified());
}
