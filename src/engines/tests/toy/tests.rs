//! The editor does all of this for the toy engine, and has never heard of it.
#![cfg(feature = "gui")]

use super::FILE;
use crate::editor::{
    Answer, Command, Place, Question, StudyRequest, StudyResult, Subject, VariantCommand, Workspace,
};
use crate::job::UNTIL_DONE;
use crate::study::Vary;
use std::fs;
use tempfile::TempDir;

/// An editor that has opened a toy project's folder, and launched it.
fn launched() -> (Workspace, TempDir) {
    let project = tempfile::tempdir().unwrap();
    fs::write(project.path().join(FILE), "jump_speed = 4\ngravity = 8\n").unwrap();
    let mut workspace = Workspace::for_test(None);
    workspace.run(Command::Open(Place::file(project.path())));
    assert!(matches!(workspace.files.question(), Some(Question::Launch(_))));
    workspace.run(Command::Answer(Answer::Yes));
    (workspace, project)
}

/// A jump at v under g is v² / 2g high.
fn apex_m(workspace: &Workspace) -> Option<f64> {
    workspace.playback.run().metric("jump_1_apex_m")
}

#[test]
fn a_project_opens_replays_under_an_edit_and_takes_it_back_into_its_file() {
    let (mut workspace, project) = launched();
    assert_eq!(apex_m(&workspace), Some(1.0), "{}", workspace.said());
    workspace.type_line("jump_speed 6");
    assert_eq!(apex_m(&workspace), Some(2.25));
    let tuned = workspace.playback.run().hash();

    workspace.run(Command::WriteBack);
    workspace.run(Command::Answer(Answer::Yes));
    assert_eq!(fs::read_to_string(project.path().join(FILE)).unwrap(), "jump_speed = 6\ngravity = 8\n");
    workspace.reload();
    workspace.catch_up(UNTIL_DONE);
    assert!(!workspace.document.preset.is_modified(), "the project has the value now");
    assert_eq!(workspace.playback.run().hash(), tuned);
}

#[test]
fn a_teammates_edit_makes_a_new_build_and_is_not_written_over() {
    let (mut workspace, project) = launched();
    workspace.type_line("jump_speed 6");
    let plan = |workspace: &Workspace| workspace.playback.setup(&workspace.document).unwrap().plan().unwrap();
    let before = plan(&workspace);
    fs::write(project.path().join(FILE), "jump_speed = 5\ngravity = 12\n").unwrap();
    workspace.reload();
    assert!(before.differs_only_in_build(&plan(&workspace)));
    workspace.catch_up(UNTIL_DONE);
    assert_eq!(apex_m(&workspace), Some(1.5));
    let stale =
        workspace.game.runner().unwrap().run(&before, crate::record::Detail::Metrics, &Default::default());
    assert!(stale.is_err(), "a runner plays only its own build");

    workspace.run(Command::WriteBack);
    let Some(Question::WriteBack(plan)) = workspace.files.question() else { panic!("{}", workspace.said()) };
    assert_eq!((plan.undecided().count(), plan.is_change()), (1, false));
}

#[test]
fn its_metrics_are_solved_for_its_errors_fail_a_run_and_its_scene_is_saved() {
    let (mut workspace, project) = launched();
    let setup = workspace.playback.setup(&workspace.document).unwrap();
    let varies = vec![Vary::parse("jump_speed=1:9", &setup).unwrap()];
    workspace.run(Command::StartStudy(StudyRequest::Solve {
        varies,
        targets: vec![crate::study::solve::Target::parse("jump_1_apex_m=4").unwrap()],
        scope: Default::default(),
    }));
    let StudyResult::Solve(_, solution) = &workspace.analysis.study.as_ref().unwrap().result else {
        panic!()
    };
    assert!((solution.after.moves[0].1.number().unwrap() - 8.0).abs() < 0.05, "{solution:?}");

    workspace.type_line("gravity 0");
    assert_eq!(
        workspace.problems().iter().map(|problem| &*problem.detail).collect::<Vec<_>>(),
        ["nothing ever lands"]
    );

    let path = project.path().join("jump.scene.ron");
    workspace.save_as(Subject::Scene, &path);
    assert!(
        fs::read_to_string(path).unwrap().contains(r#"actor: Toy(project: "."),"#),
        "{}",
        workspace.said()
    );
}

#[test]
fn a_variant_keeps_its_values_when_the_project_changes_and_in_the_next_session() {
    let (own, project) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let start = |text: &str| {
        fs::write(project.path().join(FILE), text).unwrap();
        let mut workspace = Workspace::for_test(Some(own.path()));
        workspace.run(Command::Open(Place::file(project.path())));
        workspace.run(Command::Answer(Answer::Yes));
        workspace
    };
    let mut first = start("jump_speed = 4\ngravity = 8\n");
    first.run(Command::Variant(VariantCommand::KeepShown));
    drop(first);

    let mut next = start("jump_speed = 6\ngravity = 8\n");
    let ghost_apex_m = next.playback.ghosts().next().unwrap().run.metric("jump_1_apex_m");
    assert_eq!((apex_m(&next), ghost_apex_m), (Some(2.25), Some(1.0)));
    next.run(Command::Variant(VariantCommand::Swap(0)));
    assert_eq!(apex_m(&next), Some(1.0));
}

#[test]
fn a_project_starts_with_a_preset_of_its_own_unless_one_was_just_opened_for_it() {
    let (mut workspace, first) = launched();
    let preset = first.path().join("first.ron");
    workspace.type_line("jump_speed 6");
    workspace.save_as(Subject::Preset, &preset);
    let open = |workspace: &mut Workspace, path: &std::path::Path| {
        workspace.run(Command::Open(Place::file(path)));
        workspace.run(Command::Answer(Answer::Yes));
        apex_m(workspace)
    };
    workspace.run(Command::Open(Place::BuiltIn("carry-wall".into())));
    assert_eq!(open(&mut workspace, first.path()), Some(2.25));

    let second = tempfile::tempdir().unwrap();
    fs::write(second.path().join(FILE), "jump_speed = 8\ngravity = 8\n").unwrap();
    assert_eq!(open(&mut workspace, second.path()), Some(4.0));
    assert_eq!(workspace.document.preset.place().path(), None);

    open(&mut workspace, &preset);
    assert_eq!(open(&mut workspace, first.path()), Some(2.25));
}
