//! A Godot project in the editor, played by real Godot 4.

use crate::editor::tests::fixture;
use crate::editor::*;
use crate::engines::write_back::Side;
use crate::job::UNTIL_DONE;
use crate::record::{Allowance, BodyRole};
use glam::vec3;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use tempfile::TempDir;

/// Stands in for a player's hands: while a take is recorded, it holds Space on ticks 20 to 24, and then quits.
const HANDS: &str = r#"
var tick = 0

func _process(_delta):
	tick += 1
	if OS.get_environment("FEELBENCH_MODE") == "play" and tick in [20, 25, 120]:
		var key = InputEventKey.new()
		key.physical_keycode = KEY_Q if tick == 120 else KEY_SPACE
		key.keycode = key.physical_keycode
		key.pressed = tick != 25
		Input.parse_input_event(key)
"#;

/// An editor that has launched the 3D test project, in a Godot that never opens a window.
fn launched() -> (Workspace, TempDir) {
    let project = crate::testing::copy_of("tests/godot/solid");
    edit(&project, "rules.gd", "var drag = 0.0\n", &format!("var drag = 0.0\n{HANDS}"));
    let program = project.path().join("windowless");
    fs::write(&program, "#!/bin/sh\nexec \"$GODOT\" --headless \"$@\"\n").unwrap();
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    let mut workspace = Workspace::for_test(None);
    workspace.run(Command::Open(Place::file(project.path())));
    workspace.run(Command::AskPath(PathPurpose::Program(&crate::engines::godot::PROGRAM)));
    workspace.run(Command::Answer(Answer::Path(program)));
    assert!(
        matches!(workspace.files.question(), Some(Question::Launch(_)))
            && !project.path().join(".godot").exists()
    );
    workspace.run(Command::Answer(Answer::Yes));
    (workspace, project)
}

fn edit(project: &TempDir, file: &str, old: &str, new: &str) {
    let path = project.path().join(file);
    fs::write(&path, fs::read_to_string(&path).unwrap().replace(old, new)).unwrap();
}

impl Workspace {
    /// The speed that the first jump of the run on show began with, less the millimetre that the floor pushes it by.
    fn jump_speed(&self) -> Option<f64> {
        self.playback.run().evaluate("max(rise_m_s)").map(|speed| (speed * 2.0).round() / 2.0)
    }

    fn write_back(&mut self) {
        self.run(Command::WriteBack);
        self.run(Command::Answer(Answer::Yes));
        self.take_in_changes();
    }

    fn take_in_changes(&mut self) {
        self.reload();
        self.catch_up(UNTIL_DONE);
    }
}

#[test]
#[ignore = "needs Godot 4"]
fn a_take_replays_as_played_under_a_drag_and_after_writing_back_follows_the_file() {
    let (mut workspace, project) = launched();
    workspace.record_take();
    assert_eq!(workspace.said(), "The take replays exactly as you played it");
    let held = &workspace.playback.run().conditions.input["jump"];
    assert_eq!(
        [19, 20, 24, 25].map(|tick| held.at(tick).and_then(|value| value.number())),
        [None, Some(1.0), Some(1.0), Some(0.0)]
    );
    workspace.type_line("jump_strength 7.5");
    assert_eq!(workspace.jump_speed(), Some(7.5));

    workspace.write_back();
    assert!(
        fs::read_to_string(project.path().join("level.tscn")).unwrap().ends_with("jump_strength = 7.5\n")
    );
    edit(&project, "level.tscn", "7.5", "6");
    workspace.take_in_changes();
    assert_eq!((workspace.jump_speed(), workspace.playback.source()), (Some(6.0), RunSource::Take));
}

#[test]
#[ignore = "needs Godot 4"]
fn a_picked_number_stays_on_its_line_when_another_takes_its_name() {
    let (mut workspace, project) = launched();
    let name = "player._physics_process.velocity_x";
    workspace.run(Command::PickNumber(name.into()));
    workspace.type_line(&format!("{name} 3"));
    assert_eq!(workspace.playback.run().conditions.cvar(name).unwrap().at(0).number(), Some(3.0));
    edit(&project, "player.gd", "\tvelocity += ", "\tvelocity.x = 0\n\tvelocity += ");
    workspace.take_in_changes();
    workspace.write_back();
    let script = fs::read_to_string(project.path().join("player.gd")).unwrap();
    assert!(workspace.number(name) == 3.0 && script.contains("\tvelocity.x = 0\n\tvelocity += "), "{script}");
    assert!(script.contains("legs.speed * 3 "), "{script}");
}

#[test]
#[ignore = "needs Godot 4"]
fn the_level_the_player_its_ray_and_its_contacts_are_drawn_where_they_are() {
    let (workspace, _project) = launched();
    let run = workspace.playback.run();
    let fixed = run.conditions.bodies.iter().filter(|body| body.role == BodyRole::Fixed);
    let boxes: Vec<_> =
        fixed.map(|body| (body.position, body.pieces[0].size.round(), body.mesh.is_some())).collect();
    // Godot's Y is our Z.
    assert_eq!(
        boxes,
        [
            (vec3(0.0, 0.0, -50.0), vec3(4000.0, 4000.0, 100.0), false),
            (vec3(900.0, 0.0, 500.0), vec3(100.0, 400.0, 1000.0), true)
        ]
    );
    assert_eq!(
        run.actor(30).map(|actor| (actor.centre.round(), actor.size)),
        Some((vec3(0.0, 0.0, 50.0), glam::Vec3::splat(100.0)))
    );
    let [ray, contact, ..] = run.queries(30) else { panic!("{:?}", run.queries(30)) };
    assert_eq!(
        (ray.to.round(), ray.hit, contact.hit.map(|hit| hit.normal.round())),
        (vec3(200.0, 0.0, 50.0), None, Some(glam::Vec3::Z))
    );
}

#[test]
#[ignore = "needs Godot 4"]
fn a_value_is_written_again_and_again_and_the_user_chooses_where_both_changed_it() {
    let (mut workspace, project) = launched();
    let level = || fs::read_to_string(project.path().join("level.tscn")).unwrap();
    for speed in ["7.5", "8.5"] {
        workspace.type_line(&format!("jump_strength {speed}"));
        workspace.write_back();
        assert!(level().ends_with(&format!("jump_strength = {speed}\n")), "{}", workspace.said());
    }
    for (old, [mine, theirs], side, kept) in
        [("8.5", ["9.5", "6.5"], Side::Theirs, 6.5), ("6.5", ["4.5", "5.5"], Side::Mine, 4.5)]
    {
        workspace.type_line(&format!("jump_strength {mine}"));
        edit(&project, "level.tscn", old, theirs);
        workspace.take_in_changes();
        workspace.run(Command::WriteBack);
        let Some(Question::WriteBack(plan)) = workspace.files.question() else { panic!() };
        assert_eq!((plan.undecided().count(), plan.is_change()), (1, false));
        workspace.run(Command::Answer(Answer::Choose("player.jump_strength".into(), side)));
        workspace.run(Command::Answer(Answer::Yes));
        workspace.take_in_changes();
        assert!(level().ends_with(&format!("jump_strength = {kept}\n")), "{}", workspace.said());
        assert_eq!(workspace.number("player.jump_strength"), kept);
    }
}

#[test]
#[ignore = "needs Godot 4"]
fn a_saved_take_allows_what_happened_and_keeps_its_values_as_a_record() {
    let (mut workspace, project) = launched();
    edit(
        &project,
        "rules.gd",
        "\ttick += 1\n",
        "\ttick += 1\n\tif tick == 9: get_node_or_null(\"None\").hide()\n",
    );
    workspace.take_in_changes();
    workspace.type_line("jump_strength 7.5");
    workspace.record_take();
    assert!(workspace.problems().is_empty());
    let path = project.path().join("take.scene.ron");
    workspace.save_as(Subject::Take, &path);
    assert!(workspace.said().contains("script errors"), "{}", workspace.said());
    workspace.run(Command::Open(Place::file(&path)));
    let scene = &workspace.document.scene.edited;
    assert!(scene.allow.contains(&Allowance::ScriptErrors) && scene.values.is_empty());
    assert_eq!(scene.played_with["player.jump_strength"].number(), Some(7.5));
    assert!(fs::read_to_string(path).unwrap().contains("user_files: ["));
}

#[test]
fn a_kept_take_of_version_1_opens_with_its_allowance_and_its_user_files() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("kept/1")).unwrap();
    fs::copy(fixture("work-godot.ron"), folder.path().join("kept/1/work.ron")).unwrap();
    let workspace = Workspace::for_test(Some(folder.path()));
    let takes = workspace.kept_takes(&Place::Project("/games/jumper".into()));
    let take = takes.in_use().unwrap();
    let files = take.user_files.iter().flat_map(|files| files.iter()).map(|file| file.bytes().unwrap());
    assert_eq!(files.collect::<Vec<_>>(), [&b"[hero]\n"[..], &[0, 255, 16]]);
    assert_eq!(take.allow, [Allowance::ScriptErrors]);
}

#[test]
#[ignore = "needs Godot 4"]
fn before_writing_back_a_moment_is_played_from_0_s_and_shown_if_it_differs() {
    let (mut workspace, project) = launched();
    workspace.record_take();
    let outcome_for = |workspace: &mut Workspace, moment| {
        workspace.edit_take(TakeCommand::SetMoment(Some(moment)));
        workspace.run(Command::WriteBack);
        let outcome = workspace.analysis.from_start.outcome.clone();
        workspace.run(Command::Answer(Answer::Cancel));
        outcome
    };
    workspace.type_line("jump_strength 7.5");
    // The jump is on tick 20.
    assert_eq!(outcome_for(&mut workspace, [0.2, 1.5]), FromStart::Same);
    assert_eq!((workspace.jump_speed(), workspace.document.variants.len()), (Some(7.5), 0));
    let FromStart::Differs(lines) = outcome_for(&mut workspace, [0.5, 1.5]) else { panic!("it is the same") };
    assert!(lines[0].starts_with("it begins with y_m at"), "{lines:?}");
    assert_eq!(workspace.document.variants.len(), 1);

    workspace.type_line("jump_strength 8");
    workspace.type_line("jump_strength 7.5");
    assert!(workspace.document.variants.is_empty());

    // The take still reaches its moment as it was played, once the project has the new value.
    let height = workspace.playback.run().evaluate("at(y_m, 0.5)");
    let saved = project.path().join("take.ron");
    workspace.save_as(Subject::Take, &saved);
    workspace.write_back();
    assert_eq!(
        (workspace.number("jump_strength"), workspace.playback.run().evaluate("at(y_m, 0.5)")),
        (7.5, height)
    );

    // So does the saved one, and from there it has the project's value.
    workspace.run(Command::Open(Place::file(&saved)));
    workspace.take_in_changes();
    let run = workspace.playback.run();
    let strength = run.conditions.cvar("player.jump_strength").unwrap();
    assert_eq!((run.evaluate("at(y_m, 0.5)"), strength.at(30).number()), (height, Some(7.5)));
}

#[test]
#[ignore = "needs Godot 4"]
fn a_press_takes_the_button_and_the_stick_that_caused_it_along() {
    let (mut workspace, _project) = launched();
    let mut scene = crate::run::Scene::clone(&workspace.document.scene.edited);
    let lines = r#"[(at_sec: 0.5, controls: {"jump": 1, "mouse_button:1": 1}), (at_sec: 0.6, controls: {"jump": 0, "mouse_button:1": 0}),
        (at_sec: 1, controls: {"pad_axis:0": 0.1}), (at_sec: 1.5, controls: {"ui_right": 1, "jump": 1, "pad_axis:0": 1}),
        (at_sec: 2, controls: {"ui_right": 0, "jump": 0, "pad_axis:0": 0})]"#;
    scene.input = ron::from_str(lines).unwrap();
    workspace.run(Command::EditScene(scene.into()));
    for lane in ["jump", "ui_right"] {
        let hold = workspace.presses.as_ref().unwrap().lanes[lane].holds[0].clone();
        workspace.edit_take(TakeCommand::DeletePress(hold));
    }
    let left = r#"[(at_sec: 1, controls: {"pad_axis:0": 0.1}), (at_sec: 1.5, controls: {"jump": 1, "pad_axis:0": 0}), (at_sec: 2, controls: {"jump": 0})]"#;
    assert_eq!(workspace.document.scene.edited.input, ron::from_str::<Vec<_>>(left).unwrap());
}

#[test]
#[ignore = "needs Godot 4"]
fn a_value_that_counts_only_at_start_up_is_marked_until_the_take_starts_with_it() {
    let (mut workspace, project) = launched();
    edit(
        &project,
        "rules.gd",
        "var drag = 0.0\n",
        "var drag = 0.0\nconst LIVES = 3\nfunc _enter_tree():\n\tdrag = LIVES * 0.0\n",
    );
    workspace.take_in_changes();
    workspace.record_take();
    workspace.edit_take(TakeCommand::SetMoment(Some([0.5, 1.5])));
    workspace.type_line("rules.LIVES 5");
    assert!(
        workspace.doubt_about("rules.LIVES").unwrap().starts_with("It counts only at start-up: rules.gd:")
    );
    workspace.ask(HandCommand::StartWith(workspace.values.registry().find_exact("rules.LIVES").unwrap()));
    let lives = workspace.playback.run().conditions.cvar("rules.LIVES").unwrap().at(0).number();
    assert_eq!((workspace.playback.start_up_cause("rules.LIVES"), lives), (None, Some(5.0)));
    assert!(workspace.moment().is_some());
}

#[test]
#[ignore = "needs Godot 4"]
fn the_lines_near_a_tick_are_those_that_the_whole_trace_has() {
    let (workspace, _project) = launched();
    let (plan, run) = workspace.playback.settled(crate::editor::Side::Current).unwrap();
    let runner = workspace.game.runner().unwrap();
    let around = |run, tick| runner.trace_around(plan, tick, &Default::default()).unwrap().lines_of(run);
    for tick in [0, 70, run.ticks - 1] {
        let near = around(run, tick).unwrap();
        assert!(near.lines(tick).len() > 3 && near.lines(tick) == run.trace.lines(tick), "on tick {tick}");
        assert!(near.kept_ticks().all(|tick| !near.lines(tick).is_empty()) && near.kept_ticks().len() <= 31);
    }
    let mut other = run.clone();
    other.hashes[60] += 1;
    assert_eq!(around(&other, 70), None);
}

#[test]
#[ignore = "needs Godot 4"]
fn the_lines_that_are_read_beside_a_replay_are_those_of_the_last_edit() {
    use crate::editor::{TraceState, TransportCommand};
    let (mut workspace, _project) = launched();
    workspace.playback.are_lines_shown = true;
    workspace.run(Command::Transport(TransportCommand::Pause));
    workspace.run(Command::Transport(TransportCommand::Seek(1.0)));
    for speed in [5, 6] {
        workspace.apply(Command::Console(format!("jump_strength {speed}")));
        workspace.end_gesture();
        workspace.catch_up(std::time::Duration::ZERO);
        assert!(workspace.playback.is_being_traced() && workspace.playback.progress().is_some());
    }
    workspace.until(|own| !matches!(own.playback.trace_state(), TraceState::Awaited(_)));
    let TraceState::Near(near) = workspace.playback.trace_state() else { panic!("they did not come first") };
    let near = near.clone();
    workspace.catch_up(crate::job::UNTIL_DONE);
    assert!(near.lines(60).len() > 3 && near.lines(60) == workspace.playback.run().trace.lines(60));
}
