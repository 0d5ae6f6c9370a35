use super::*;
use proptest::prelude::*;

const WALL: &str = include_str!("../../../tests/fixtures/v1/wall.scene.ron");

fn read(text: &str) -> Result<Scene, crate::FileError> {
    Scene::from_source(&Source::new("a.ron", text)?, registry())
}

#[test]
fn each_fault_is_named_at_its_line() {
    let cases = [
        ("version: 1", "version: 3", 2, "version 3 is newer"),
        ("duration_sec: 5.0,", "duration_sec: 5.0", 4, "expected a comma"),
        ("duration_sec: 5.0", "duration_sec: 1e9", 4, "`duration_sec` must be from"),
        ("duration_sec: 5.0", "duration_sec: 5.0, hz: 0", 4, "tick rate must be from 10 to 1000"),
        (
            "duration_sec: 5.0",
            "duration_sec: 5.0, values: {\"WallBounc\": 1}",
            4,
            "did you mean `Carry.WallBounce`",
        ),
        (
            "duration_sec: 5.0",
            "duration_sec: 5, edits: [(at_sec: 1, name: \"Padding\", value: 2)]",
            4,
            "hard limits",
        ),
        ("Carrier(", "Carier(", 6, "did you mean `Carrier`"),
        ("reach: 75", "raech: 75", 6, "unknown field `raech`; did you mean `reach`"),
        ("reach: 75", "reach: NaN", 6, "`reach` must be from"),
        ("(20, 1000, 300)", "(20, 0, 300)", 9, "`size` must be from 0.1"),
        ("(20, 1000, 300)", "(20, -5, 300)", 9, "not -5"),
        ("(20, 1000, 300)", "(inf, 1000, 300)", 9, "not inf"),
        ("mass_kg: 40", "mass_kg: 0", 11, "`mass_kg` must be from"),
        ("(at_sec: 0.0,", "(at_sec: 2.0),\n(at_sec: 1.0,", 16, "out of order"),
        ("\"impacts\"", "\"impact\"", 18, "unknown metric `impact`; did you mean `impacts`"),
        (
            "metric: \"impacts\"",
            "event: \"hit_filtered\", reason: \"overhung\"",
            18,
            "did you mean `overhang`",
        ),
        ("min: 1, max: 1", "min: 2, max: 1", 18, "can never hold"),
        (", max: 0.5", "", 19, "needs a `min` or a `max`"),
    ];
    for (from, to, line, cause) in cases {
        let error = read(&WALL.replace(from, to)).unwrap_err();
        assert!(
            error.to_string().starts_with(&format!("a.ron:{line}:")) && error.to_string().contains(cause),
            "{to}: {error}"
        );
    }
}

#[test]
fn too_many_bodies_and_deep_nesting_are_refused() {
    let bodies = "(shape: Box(size: (1, 1, 1)), at: (0, 0, 0)),".repeat(20_000);
    let error = read(&WALL.replace("bodies: [", &format!("bodies: [{bodies}"))).unwrap_err();
    assert!(error.to_string().contains("limit of 20000"), "{error}");
    assert!(read(&"[".repeat(100_000)).unwrap_err().to_string().contains("nest deeper"));
}

#[test]
fn every_built_in_scene_reads_back_from_its_saved_form() {
    for scene in built_in::names().map(|name| built_in::named(name, crate::testing::registry()).unwrap()) {
        assert_eq!(read(&scene.to_ron()), Ok(scene));
    }
}

#[test]
fn a_line_takes_over_on_the_first_tick_at_or_after_its_time() {
    let scene = on_floor(NO_ITEM, "", "(at_sec: 0.1, walk: (1, 0), face: 90), (at_sec: 0.205)", 1.0);
    let run = play(&scene, "Acceleration=1e6 Braking=1e6", 60);
    let speeds = run.series("speed_cm_s");
    assert_eq!((0..60).filter(|tick| speeds[*tick] > 0.0).collect::<Vec<_>>(), (6..13).collect::<Vec<_>>());
    assert_eq!(run.series("yaw_deg")[59], 90.0, "an omitted `face` stays");
}

#[test]
fn a_scenes_values_and_edits_apply_unless_overridden() {
    let own = "values: {\"Damage\": 0.35}, edits: [(at_sec: 1.0, name: \"BounceSpin\", value: 30)], input: [";
    let scene = read(&WALL.replace("input: [", own)).unwrap();
    let outcome =
        |values| ["item_health", "wobble_peak_deg"].map(|name| play(&scene, values, 60).number(name));
    assert_eq!(outcome(""), [51.65, 30.0]);
    assert_eq!(outcome("Damage=2 BounceSpin=5"), [50.0, 5.0]);
}

proptest! {
    #![proptest_config(crate::testing::seeded(1000))]
    #[test]
    fn a_damaged_file_is_read_or_refused_without_a_panic(at in 0..WALL.len(), cut in 0..12usize, junk in "[-0-9a-z가\"#/*:,.()\\[\\]{}\\\\ ]{0,4}") {
        let text = format!("{}{junk}{}", &WALL[..at], &WALL[(at + cut).min(WALL.len())..]);
        match read(&text) {
            Ok(scene) => prop_assert_eq!(read(&scene.to_ron()), Ok(scene)),
            Err(error) => prop_assert!(error.line().is_some_and(|line| line > 0), "{}", error),
        }
    }
}

#[test]
fn props_in_one_place_are_refused_and_as_many_side_by_side_are_not() {
    let scene = |apart_cm: u32| {
        let prop = |n: u32| {
            format!(
                "(shape: Box(size: (60, 60, 60)), at: ({}, 0, 30), kind: Prop(mass_kg: 10)),",
                n * apart_cm
            )
        };
        let text = format!(
            "Scene(version: 1, duration_sec: 1, actor: Carrier(at: (0, 99, 0)), bodies: [{}])",
            (0..500).map(prop).collect::<String>()
        );
        Scene::from_source(&Source::new("a.ron", &text).unwrap(), registry())
    };
    assert!(
        scene(0).unwrap_err().to_string().contains("500 props start inside one another") && scene(59).is_ok()
    );
}

#[test]
fn a_saved_scene_keeps_version_1_for_as_long_as_that_says_the_same() {
    let text = r#"Scene(
    version: 1, // kept
    duration_sec: 2.0,
    actor: Carrier(at: (0, 0, 0)),
    edits: [(at_sec: 1.0, name: "JumpHeight", value: 100.0)],
)"#;
    let registry = crate::testing::registry();
    let source = crate::text::Source::new("s.ron", text).unwrap();
    let mut scene = Scene::from_source(&source, registry).unwrap();
    scene.duration_sec = 3.0;
    assert_eq!(scene.to_ron_over(&source, registry), text.replace("2.0", "3.0"));

    // In version 1, a platformer would take the short name for its own CVar.
    scene.actor = built_in::named("jump-arc", registry).unwrap().actor;
    let saved = scene.to_ron_over(&source, registry);
    assert!(saved.contains("version: 2, // kept") && saved.contains("\"Arena.JumpHeight\""), "{saved}");
}

#[test]
fn the_lines_that_version_1_passed_over_survive_every_save() {
    let text = r#"Scene(
    version: 1,
    duration_sec: 2.0,
    actor: Platformer(at: (0, 0, 0)),
    values: {"my.Hop": 1.5, "JumpHeight": 90, "Platformer.JumpHeight": 150, "AirJumps": 2.5},
    edits: [(at_sec: 1.0, name: "JumpHeight", value: 0), (at_sec: 1.5, name: "BufferSec", value: 0.3)],
)"#;
    let passed_over = [r#""my.Hop": 1.5"#, r#""JumpHeight": 90"#, r#""AirJumps": 2.5"#, "at_sec: 1.0"];
    let mut with_schema = crate::cvar::Registry::clone(registry());
    let schema = r#"Schema(version: 1, cvars: [(name: "A.AirJumps", default: 1.0)],
        engine_names: {"Platformer.TimeToApex": "my.Hop"})"#;
    crate::preset::declare_schema(&Source::new("schema", schema).unwrap(), &mut with_schema).unwrap();
    let source = Source::new("s.ron", text).unwrap();
    let opened = Scene::from_source(&source, &with_schema).unwrap();
    assert_eq!(opened.to_ron_over(&source, &with_schema), text);

    let changes: [fn(&mut Scene); 3] = [
        |scene| drop(scene.values.insert("Platformer.LandSquash".into(), crate::cvar::Value::Float(0.1))),
        |scene| scene.edits.clear(),
        |scene| scene.actor = built_in::named("arena", registry()).unwrap().actor,
    ];
    // Another preset may be open by the time that the scene is saved.
    for registry in [&with_schema, registry()] {
        for change in changes {
            let mut scene = opened.clone();
            change(&mut scene);
            let saved = Source::new("s.ron", &scene.to_ron_over(&source, registry)).unwrap();
            for line in passed_over {
                assert_eq!(saved.text.matches(line).count(), 1, "{line} in {}", saved.text);
            }
            assert_eq!(Scene::from_source(&saved, registry).unwrap(), scene);
            assert_eq!(scene.to_ron_over(&saved, registry), saved.text);
        }
    }
}
