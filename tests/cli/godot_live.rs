//! Values of a Godot game that change while it runs.

use super::Folder;
use super::godot::assert_near;
use super::small_game::{SmallGame, WALKER};

/// A hero with these members, which moves to the right at the speed that an expression gives.
fn mover(members: &str, speed: &str) -> String {
    format!("{members}\n\nfunc _physics_process(_delta):\n\tvelocity.x = {speed}\n\tmove_and_slide()\n")
}

impl Folder {
    /// Gives the scene these edits, each as its time, its CVar and its value.
    pub(super) fn add_edits(&self, edits: &[(f64, &str, &str)]) {
        let line = |(at_sec, name, value): &(f64, &str, &str)| {
            format!("(at_sec: {at_sec}, name: {name:?}, value: {value}),")
        };
        self.edit(
            "game.ron",
            "duration_sec",
            &format!("edits: [{}], duration_sec", edits.iter().map(line).collect::<String>()),
        );
    }

    /// The hero's speed on the last tick before 1 s and on the first from there, and the run's warnings.
    #[track_caller]
    fn speeds_around_edit(&self) -> ([f64; 2], String) {
        let output = self
            .run("run game.ron --trust --json --metric a=at(speed_px_s,0.99) --metric b=at(speed_px_s,1)");
        let run: serde_json::Value =
            serde_json::from_str(&output.out).unwrap_or_else(|_| panic!("{}", output.err));
        assert_eq!(run["problems"], serde_json::json!([]));
        (["a", "b"].map(|name| (run["metrics"][name].as_f64().unwrap() * 10.0).round() / 10.0), output.err)
    }
}

/// Asserts that a game whose hero moves at 100 px/s is the same once it is live, and that an edit at 1 s makes that `after`.
#[track_caller]
fn assert_follows(game: SmallGame, [name, value]: [&str; 2], after: f64) {
    let folder = game.played(&[]);
    let untouched = folder.json("run game.ron --trust")["hash"].clone();
    assert_eq!(
        folder.json(&format!("run game.ron --trust --tune-from 3 --set {name}={}", value.trim_matches('"')))
            ["hash"],
        untouched,
        "{name}"
    );
    folder.add_edits(&[(1.0, name, value)]);
    assert_eq!(folder.speeds_around_edit(), ([100.0, after], String::new()), "{}", game.script);
}

#[test]
#[ignore = "needs Godot 4"]
fn each_kind_of_value_in_a_script_changes_on_its_tick_with_what_derives_from_it() {
    let cases = [
        ("@export var run := 100.0", "run", ["hero.run", "250"], 250.0),
        ("@export var run = 100", "run", ["hero.run", "250.5"], 250.5),
        ("@export var more: float", "100 + more", ["hero.more", "7"], 107.0),
        ("const TWICE = 2 * RUN\nconst RUN = 50", "TWICE", ["hero.RUN", "60.25"], 120.5),
        (
            "const RUN = 100\nfunc f():\n\tvar step := RUN * 1.0\n\treturn step",
            "f()",
            ["hero.RUN", "60.5"],
            60.5,
        ),
        (
            "const WAY := Vector2(100, 0)\n@export_range(0, WAY.x) var other := 1.0",
            "WAY.x",
            ["hero.WAY.x", "30.5"],
            30.5,
        ),
        ("const H = 20.0\n@export var t := 0.4\n@onready var v := 2 * H / t", "v", ["hero.t", "0.2"], 200.0),
        ("const RUN = 100.0\nstatic var fast := RUN", "fast", ["hero.RUN", "40"], 40.0),
        (
            "enum Gait {WALK = 1, RUN = 3}\n@export var gait := Gait.WALK",
            "100 * gait",
            ["hero.gait", "\"RUN\""],
            300.0,
        ),
        ("@export var is_fast := false", "300 if is_fast else 100", ["hero.is_fast", "true"], 300.0),
        ("", "25 * 4.0", ["hero._physics_process.velocity_x", "12.5"], 50.0),
        (
            "var g: int = ProjectSettings.get_setting('physics/2d/default_gravity')",
            "g - 880",
            ["project.gravity", "1000"],
            120.0,
        ),
    ];
    for (members, speed, edit, after) in cases {
        assert_follows(SmallGame { script: &mover(members, speed), ..WALKER }, edit, after);
    }
}

#[test]
#[ignore = "needs Godot 4"]
fn a_body_is_told_of_new_gravity_by_the_next_step_of_physics() {
    let folder = SmallGame { script: &mover("", "get_gravity().y / 9.8"), ..WALKER }.played(&[]);
    folder.add_edits(&[(1.0, "project.gravity", "490")]);
    assert_near(folder.measure("at(speed_px_s,1)", ""), 100.0, 0.1);
    assert_near(folder.measure("at(speed_px_s,1.02)", ""), 50.0, 0.1);
}

#[test]
#[ignore = "needs Godot 4"]
fn a_constant_is_followed_by_another_scripts_constant() {
    let script = mover("const RUN = Rules.BASE * 2", "RUN");
    let files = &[("rules.gd", "class_name Rules\nconst BASE = 50.0\n")];
    assert_follows(SmallGame { script: &script, files, ..WALKER }, ["rules.BASE", "80"], 160.0);
}

#[test]
#[ignore = "needs Godot 4"]
fn a_script_that_depends_on_a_broken_one_still_has_its_constants() {
    let script = mover("const RUN = 100.0\nfunc never():\n\tGone.call('f')", "RUN");
    let settings = "\n[autoload]\nGone=\"*res://gone.gd\"\n";
    let folder = SmallGame { script: &script, settings, ..WALKER }.played(&[]);
    let [plain, live] = ["", "--tune-from 3"]
        .map(|flags| folder.json(&format!("run game.ron --trust --metric x=last(x_px) {flags}")));
    assert_near(plain["metrics"]["x"].as_f64().unwrap(), 400.0, 0.01);
    assert_eq!(live["hash"], plain["hash"]);
}

const GEAR: [(&str, &str); 2] = [
    ("gear.gd", "extends Resource\n@export var run := 1.0\n"),
    (
        "gear.tres",
        "[gd_resource type=\"Resource\" format=3]\n\n[ext_resource type=\"Script\" path=\"res://gear.gd\" id=\"1\"]\n\n[resource]\nscript = ExtResource(\"1\")\nrun = 100.0\n",
    ),
];

#[test]
#[ignore = "needs Godot 4"]
fn a_nodes_property_a_resource_its_copy_and_a_curve_change_on_their_tick() {
    let script = mover("@export var run := 1.0", "run");
    assert_follows(
        SmallGame { script: &script, properties: "run = 100.0", ..WALKER },
        ["hero.run", "150"],
        150.0,
    );

    let (script, nodes) =
        (mover("", "100 * $Clock.wait_time"), "[node name=\"Clock\" type=\"Timer\" parent=\"Hero\"]");
    assert_follows(SmallGame { script: &script, nodes, ..WALKER }, ["Hero/Clock:wait_time", "1.5"], 150.0);

    let (resources, properties) = (
        "[ext_resource type=\"Resource\" path=\"res://gear.tres\" id=\"gear\"]",
        "gear = ExtResource(\"gear\")",
    );
    for members in [
        "@export var gear: Resource",
        "@export var gear: Resource\nfunc _ready():\n\tgear = gear.duplicate()",
    ] {
        let script = mover(members, "gear.run");
        assert_follows(
            SmallGame { script: &script, resources, properties, files: &GEAR, ..WALKER },
            ["gear.run", "70"],
            70.0,
        );
    }

    let script = mover("@export var pace: Curve", "100 * pace.sample_baked(0.5)");
    let resources = "[sub_resource type=\"Curve\" id=\"pace\"]\n_data = [Vector2(0, 1), 0.0, 0.0, 0, 0, Vector2(1, 1), 0.0, 0.0, 0, 0]\npoint_count = 2";
    let game = SmallGame { script: &script, resources, properties: "pace = SubResource(\"pace\")", ..WALKER };
    assert_follows(game, ["hero.pace", "[(0,0.25),(1,0.25)]"], 25.0);
}

/// A scene of one node, whose script has a `run` of 100 and notes that before the node is in the tree.
fn shot_files(property: &str) -> [(&'static str, String); 2] {
    let scene = "[gd_scene format=3]\n\n[ext_resource type=\"Script\" path=\"res://shot.gd\" id=\"1\"]\n\n[node name=\"Shot\" type=\"Node\"]\nscript = ExtResource(\"1\")\n";
    [
        ("shot.gd", "extends Node\n@export var run := 100.0\n".into()),
        ("shot.tscn", format!("{scene}{property}\n")),
    ]
}

#[test]
#[ignore = "needs Godot 4"]
fn what_is_spawned_later_has_the_new_value_before_it_enters_the_tree() {
    let script = mover(
        "func fired():\n\tvar shot = load('res://shot.tscn').instantiate()\n\tvar run = shot.run\n\tshot.free()\n\treturn run",
        "fired()",
    );
    for (property, name) in [("", "shot.run"), ("run = 100", "shot.run"), ("", "res://shot.tscn:run")] {
        let files = shot_files(property);
        let files = files.each_ref().map(|(name, text)| (*name, &**text));
        assert_follows(SmallGame { script: &script, files: &files, ..WALKER }, [name, "60"], 60.0);
    }
}

#[test]
#[ignore = "needs Godot 4"]
fn a_drag_passes_by_a_node_that_has_a_value_of_its_own() {
    let files = shot_files("");
    let files = files.each_ref().map(|(name, text)| (*name, &**text));
    let game = SmallGame {
        script: &mover("", "$Plain.run + 1000 * $Own.run"),
        resources: "[ext_resource type=\"PackedScene\" path=\"res://shot.tscn\" id=\"shot\"]",
        nodes: "[node name=\"Plain\" parent=\"Hero\" instance=ExtResource(\"shot\")]\n\n[node name=\"Own\" parent=\"Hero\" instance=ExtResource(\"shot\")]\nrun = 0.5",
        files: &files,
        ..WALKER
    };
    let folder = game.played(&[]);
    folder.add_edits(&[(0.5, "shot.run", "0.5"), (1.0, "shot.run", "40")]);
    assert_eq!(folder.speeds_around_edit().0, [500.5, 540.0]);
}

#[test]
#[ignore = "needs Godot 4"]
fn an_edit_keeps_the_games_state_and_a_pending_await() {
    let members = "const RUN = 100.0\n@export var health := 5\nvar bonus := 0.0\n\nfunc _ready():\n\tawait get_tree().create_timer(0.5).timeout\n\thealth -= 2\n\tawait get_tree().create_timer(1.5).timeout\n\tbonus = 1000.0";
    let folder = SmallGame { script: &mover(members, "RUN + health + bonus"), ..WALKER }.played(&[]);
    folder.add_edits(&[(1.0, "hero.RUN", "200"), (1.0, "hero.health", "9")]);
    let (speeds, warnings) = folder.speeds_around_edit();
    assert_eq!(speeds, [103.0, 203.0]);
    assert!(warnings.contains("hero.health counts only at start-up: the game has changed it"), "{warnings}");
    assert_near(folder.measure("last(speed_px_s)", ""), 1203.0, 0.1);
}

#[test]
#[ignore = "needs Godot 4"]
fn a_value_that_counts_only_at_start_up_is_named_with_its_line_and_breaks_nothing() {
    let cases = [
        (
            "@export var run := 100.0\nvar kept\nfunc _ready():\n\tkept = run",
            "kept",
            "hero.run",
            "hero.gd:5 reads it once",
        ),
        (
            "const RUN = 100\nfunc f(n):\n\tmatch n:\n\t\tRUN: return 100\n\treturn 0",
            "f(100)",
            "hero.RUN",
            "hero.gd:5 needs it",
        ),
        ("const RUN = 100\nenum {FAST = RUN}", "FAST", "hero.RUN", "hero.gd:3 needs it"),
        (
            "const RUN = 100.0\nclass Legs:\n\tfunc f(): return RUN",
            "Legs.new().f()",
            "hero.RUN",
            "hero.gd:4 needs it",
        ),
    ];
    for (members, speed, name, cause) in cases {
        let folder = SmallGame { script: &mover(members, speed), ..WALKER }.played(&[]);
        folder.add_edits(&[(1.0, name, "200")]);
        let (speeds, warnings) = folder.speeds_around_edit();
        assert_eq!(speeds, [100.0; 2]);
        assert!(warnings.contains(&format!("{name} counts only at start-up: {cause}")), "{warnings}");
    }
}

#[test]
#[ignore = "needs Godot 4"]
fn a_game_keeps_its_own_values_until_it_is_tuned_and_a_press_waits_for_its_place() {
    let folder = WALKER.played(&[(0, "right", 1.0)]);
    // From x = 100, a second at 100 px/s and two at 300.
    assert_near(folder.measure("last(x_px)", "--tune-from 1 --set hero.run=300"), 800.0, 0.01);
    let input = r#"(at_sec: 0, controls: {"right": 1}), (at_sec: 9, when: "x_px >= 199.9", controls: {"jump": 1}),
        (at_sec: 9.5, controls: {"right": 0})"#;
    folder.write_godot_scene("", input);
    for (run, ticks_to_there) in [(100.0, 60.0), (200.0, 30.0)] {
        let flags = format!("--set hero.run={run}");
        assert_near(folder.measure("time_of(take_off,jump)", &flags), ticks_to_there / 60.0, 1e-6);
        assert_near(folder.measure("last(x_px)", &flags), 200.0 + run / 2.0, 0.01);
    }
    assert!(folder.run("run game.ron --trust --set hero.run=10").err.contains("`x_px >= 199.9` never held"));
    folder.edit("game.ron", "x_px", "x_pz");
    folder.refuses("run game.ron --trust", &["input line 2", "x_px"]);
}

#[test]
#[ignore = "needs Godot 4"]
fn each_of_our_projects_is_the_same_with_every_number_live() {
    let input = r#"(at_sec: 0.3, controls: {"right": 1}), (at_sec: 0.9, controls: {"jump": 1})"#;
    for project in ["examples/godot", "tests/godot/solid", "tests/godot/flat"] {
        let folder = Folder::new();
        folder.copy_in(project, "game");
        folder.copy_in("clients/godot", "game");
        folder.write_godot_scene("", input);
        let untouched = folder.json("run game.ron --trust");
        let values = folder.json("inspect game")["values"].as_array().unwrap().clone();
        let texts: Vec<_> = values
            .iter()
            .filter(|own| own["value"].is_number())
            .map(|own| (own["name"].as_str().unwrap(), own["value"].to_string()))
            .collect();
        assert!(texts.len() > 5);
        folder.add_edits(&texts.iter().map(|(name, value)| (1.0, *name, &**value)).collect::<Vec<_>>());
        let live = folder.json("run game.ron --trust");
        assert_eq!(
            (&live["hash"], &live["problems"]),
            (&untouched["hash"], &untouched["problems"]),
            "{project}"
        );
    }
}

#[test]
#[ignore = "needs Godot 4"]
fn the_tutorials_snappier_jump_clears_the_gap_at_speed_once_it_is_tied() {
    let folder = Folder::new();
    folder.copy_in("examples/godot", "game");
    let scene = "game/stones.scene.ron";
    folder.edit(scene, "4.0", "1.6, tune_from_sec: 0.2, measure_from_sec: 0.2");
    let flags = "--set project.gravity=60 --set jump_strength=12.5 --set run_speed=10";
    let landed_m = || {
        folder.json(&format!("run {scene} --trust {flags} --metric it=at(y_m,landing)"))["metrics"]["it"]
            .as_f64()
    };
    assert_eq!(landed_m(), None);
    folder.edit(scene, "at_sec: 0.9,", r#"at_sec: 0.9, when: "x_m >= 3","#);
    // The first stone is 3.6 m high, about -1.2 m.
    assert_near(landed_m().unwrap(), 0.6, 0.01);
}

#[test]
#[ignore = "needs Godot 4"]
fn a_drag_is_one_event_that_names_its_last_value() {
    let folder = WALKER.played(&[]);
    folder.add_edits(&[(0.1, "hero.run", "110"), (0.2, "hero.run", "120"), (2.0, "hero.run", "130")]);
    let run = folder.json("run game.ron --trust");
    let edits = run["events"].as_array().unwrap().iter().filter(|event| event["kind"] == "edit");
    assert_eq!(
        edits.map(|edit| edit["detail"].as_str().unwrap()).collect::<Vec<_>>(),
        ["hero.run set to 120", "hero.run set to 130"]
    );
}
