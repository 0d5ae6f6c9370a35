//! Tuning and measuring from a later time, and input that waits for a place, in the built-in scenes.

use super::Folder;
use super::godot::assert_near;

/// A platformer on a long floor, with these fields.
fn with_scene(fields: &str) -> Folder {
    let folder = Folder::new();
    let floor = r#"(name: "floor", shape: Box(size: (20000, 2000, 20)), at: (0, 0, -10))"#;
    folder.write("s.ron", format!("Scene(version: 2, duration_sec: 4, actor: Platformer(at: (0, 0, 0)), bodies: [{floor}],\n{fields})"));
    folder
}

fn measure(folder: &Folder, expression: &str, flags: &str) -> f64 {
    folder.json(&format!("run s.ron --metric it={expression} {flags}"))["metrics"]["it"].as_f64().unwrap()
}

const TWO_JUMPS: &str = r#"values: {"Platformer.JumpHeight": 100}, input: [(at_sec: 0.5, controls: {"jump": 1}), (at_sec: 1.5, controls: {"jump": 0}),
    (at_sec: 2.5, controls: {"jump": 1})]"#;

#[test]
fn a_scene_has_its_own_values_until_it_is_tuned() {
    let folder = with_scene(TWO_JUMPS);
    let heights =
        |flags| ["max(z_cm,to:2)", "max(z_cm,from:2)"].map(|it| measure(&folder, it, flags).round());
    assert_eq!(heights("--set Platformer.JumpHeight=60 --tune-from 2"), [100.0, 60.0]);
    assert_eq!(heights("--set Platformer.JumpHeight=60 --tune-from 0"), [60.0, 60.0]);
    folder.edit(
        "s.ron",
        "values",
        r#"tune_from_sec: 2, edits: [(at_sec: 0.1, name: "Platformer.JumpHeight", value: 80)], values"#,
    );
    assert_eq!(heights("--set Platformer.JumpHeight=60"), [80.0, 60.0]);
    assert_eq!(heights(""), [80.0, 80.0]);
    folder.refuses("run s.ron --tune-from 5", &["--tune-from", "4 s"]);
    folder.refuses("run s.ron --tune-from NaN", &["--tune-from"]);
}

#[test]
fn metrics_and_checks_leave_out_what_comes_before_they_are_measured() {
    let folder = with_scene(&format!(
        r#"tune_from_sec: 2, measure_from_sec: 2, expect: [(event: "jump", min: 1, max: 1)], {TWO_JUMPS}"#
    ));
    let run = folder.json(
        "run s.ron --set Platformer.JumpHeight=60 --metric top=max(z_cm) --metric early=max(z_cm,from:0)",
    );
    assert_eq!(
        ["jumps", "apex_cm", "top", "early"].map(|name| run["metrics"][name].as_f64().unwrap().round()),
        [1.0, 60.0, 60.0, 100.0]
    );
    folder.ok("check s.ron");
}

#[test]
fn a_line_with_a_when_takes_over_at_its_place_and_later_lines_keep_their_distance() {
    let input = r#"input: [(at_sec: 0.2, walk: (1, 0)), (at_sec: 0, when: "x_cm >= 300", walk: (1, 0), press: [Jump]),
        (at_sec: 1.5, walk: (1, 0), press: [Jump])]"#;
    let folder = with_scene(input);
    for speed in [300.0, 600.0] {
        let flags = format!("--set Move.WalkSpeed={speed}");
        let jump_sec = measure(&folder, "time_of(jump)", &flags);
        let [before, there] = [2.0, 1.0]
            .map(|ticks| measure(&folder, &format!("at(x_cm,{})", jump_sec - ticks / 60.0), &flags));
        assert!(before < 300.0 && there >= 300.0, "{before} and {there}");
        assert_near(measure(&folder, "time_of(jump,from:time_of(land))", &flags), jump_sec + 1.5, 1e-6);
    }
    assert_eq!(folder.run("run s.ron").err, "");
    folder.edit("s.ron", "(1, 0)),", "(1, 0)), (at_sec: 2, walk: (0.9, 0)),");
    assert!(folder.run("run s.ron").err.contains("its press came late"));
    folder.edit("s.ron", "300", "3e9");
    let output = folder.run("run s.ron");
    assert!(
        output.err.contains("`x_cm >= 3000000000` never held") && !output.out.contains("jump (ground)"),
        "{}",
        output.err
    );
    folder.write(
        "t.ron",
        folder.read("s.ron").replacen(
            "duration_sec",
            r#"expect: [(metric: "max(x_cm)", min: 0)], duration_sec"#,
            1,
        ),
    );
    let checked = folder.run("check t.ron");
    assert!(checked.status == 1 && checked.out.contains("an input never came"), "{}", checked.out);
    folder.edit("s.ron", "x_cm", "x_mc");
    folder.refuses("run s.ron", &["s.ron:2", "x_cm"]);
    folder.edit("s.ron", ">=", "and");
    folder.refuses("run s.ron", &["s.ron:2", "compares one signal"]);
}

#[test]
fn version_2_of_a_scene_with_a_moment_passes_and_a_wrong_lead_in_is_refused() {
    let folder = Folder::new();
    folder.copy_in("tests/fixtures/v2", "v2");
    folder.ok("check v2/moment.scene.ron");
    folder.edit("v2/moment.scene.ron", r#"JumpHeight": 100.0"#, r#"JumpHieght": 100.0"#);
    folder.refuses("check v2/moment.scene.ron", &["moment.scene.ron:10", "JumpHeight"]);
}
