use super::*;
use crate::testing::registry;
use proptest::prelude::*;
use std::fs;
use std::path::{Path, PathBuf};

const HEAVY: &str = include_str!("../../tests/fixtures/v1/heavy.ron");

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1").join(name)
}

fn id(name: &str) -> CVarId {
    registry().resolve(name).unwrap()
}

#[test]
fn a_cvar_answers_to_each_of_its_names_in_any_case() {
    for name in ["carry.wallbounce", "TC.GrabV2.WallBounce", "WALLBOUNCE"] {
        assert_eq!(registry().get(id(name)).name, "Carry.WallBounce");
    }
    assert_eq!(registry().get(id("Acceleration")).name, "Move.Acceleration");
}

#[test]
fn every_default_is_within_its_own_limits() {
    for (_, cvar) in registry().iter() {
        assert_eq!(cvar.validate(cvar.default.clone()).as_ref(), Ok(&cvar.default));
    }
}

#[test]
fn layers_and_a_schema_resolve() {
    let values = Preset::load(fixture("my-game.ron")).unwrap().values();
    let numbers = ["Jump.Height", "AirJumps", "WallBounce", "Damage"].map(|name| values.number(name));
    assert_eq!(numbers, [Some(140.0), Some(1.0), Some(0.15), Some(8.0)]);
    assert!(values.origin(id("WallBounce")).to_string().ends_with("heavy.ron"));
}

#[test]
fn the_stored_preset_of_version_2_opens_over_one_of_version_1() {
    let preset = Preset::load(fixture("../v2/my-game.ron")).unwrap();
    let values = preset.values();
    let expected = [
        ("Hero.Gravity", 20.0),
        ("Drive.Grip", 80.0),
        ("Carry.BounceSpin", 20.0),
        ("Carry.WobbleHz", 2.0),
        ("Carry.WallBounce", 0.15),
        ("Platformer.JumpHeight", 150.0),
        ("Platformer.CoyoteSec", 0.2),
    ];
    for (name, number) in expected {
        assert_eq!(values.number(name), Some(number), "{name}");
    }
    assert_eq!(values.text("Hero.Landing"), Some("Roll"));
    assert!(matches!(preset.warnings(), [only] if only.to_string().contains("Drive.Grip is your own")));
}

#[test]
fn a_game_shares_a_built_in_cvar_by_its_unit_or_its_engine_name() {
    let is_shared = |name: &str, unit: &str| {
        let default = Some(Value::Float(2.0));
        let entry = schema::Entry { name: name.into(), default, unit: unit.into(), ..Default::default() };
        let mut preset = Preset::parse("Preset(version: 2)").unwrap();
        assert_eq!(preset.declare(&[schema::declaration(entry).unwrap()]), []);
        preset.registry().find_own(name).is_none()
    };
    for name in ["Platformer.JumpHeight", "Move.MinTread", "Move.MaxStepHeight"] {
        assert_eq!(["cm", "m", ""].map(|unit| is_shared(name, unit)), [true, false, false], "{name}");
    }
    assert!(is_shared("TC.GrabV2.WallBounceSpin", ""));
}

#[test]
fn a_bad_value_is_refused_with_its_line_and_cure() {
    let cases = [
        ("0.35f", "write `0.35`"),
        ("True", "write `true`"),
        ("\"0.35\"", "remove the quotes"),
        ("0,35", "with a point"),
        ("NaN", "finite"),
        ("-0.1", "hard limits, 0 to 5"),
        ("true", "takes a number"),
        ("0.1, \"wallbounce\": 0.2", "given twice; first on line 6"),
    ];
    for (literal, cause) in cases {
        let error = Preset::parse(&HEAVY.replace("0.15", literal)).unwrap_err();
        assert!(error.line() == Some(6) && error.to_string().contains(cause), "{literal}: {error}");
    }
}

#[test]
fn a_missing_comma_on_line_40_is_reported_there() {
    let text = "\n".repeat(33) + &HEAVY.replace("5,\n", "5\n");
    assert_eq!(Preset::parse(&text).unwrap_err().line(), Some(40));
}

#[test]
fn an_unknown_name_warns_and_survives_a_save_with_all_else() {
    let text = HEAVY.replace("Carry.WobbleDecay", "Carry.WobleDecay").replace('\n', "\r\n");
    let mut preset = Preset::parse(&text).unwrap();
    assert!(preset.warnings()[0].to_string().contains("did you mean `Carry.WobbleDecay`"));
    preset.own.insert(id("WallBounce"), Value::Float(0.35));
    preset.own.insert(id("Padding"), Value::Float(0.5));
    preset.own.remove(&id("Guard"));
    let expected = text
        .replace("0.15", "0.35")
        .replace("        \"Carry.Guard\": \"Swept\",\r\n", "")
        .replace("    },", "        \"Carry.Padding\": 0.5,\r\n    },");
    assert_eq!(preset.to_text().unwrap(), expected);
}

#[test]
fn saving_elsewhere_keeps_the_layers() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("복사.ron");
    Preset::load(fixture("my-game.ron")).unwrap().save_as(&path, &Default::default()).unwrap();
    let values = Preset::load(&path).unwrap().values();
    assert_eq!((values.number("WallBounce"), values.number("Jump.Height")), (Some(0.15), Some(140.0)));
}

#[test]
fn a_cycle_is_named() {
    let folder = tempfile::tempdir().unwrap();
    for (name, other) in [("a", "b"), ("b", "a")] {
        fs::write(folder.path().join(name), format!("Preset(version: 1, extends: \"{other}\")")).unwrap();
    }
    let error = Preset::load(folder.path().join("a")).unwrap_err().to_string();
    assert!(error.contains("cycle") && error.matches(" -> ").count() == 2, "{error}");
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn any_edit_of_any_layout_reads_back_exactly(
        layout in prop::sample::select(vec![
            HEAVY,
            "Preset(version: 1)",
            "(version:2,values:{\"damage\":1,\"WallBounce\":0.5})",
            "(version:1,values:{\"damage\":1,\"WallBounce\":0.5})",
            "Preset(\n\tversion: 1,\n\tvalues: {\"Damage\": 1 /* kept */ // too\n\t}\n)",
        ]),
        edits in prop::collection::vec((prop::sample::select(vec!["WallBounce", "Damage", "Padding"]), prop::option::of(0.0..1.0f64)), 0..5),
    ) {
        let mut preset = Preset::parse(layout).unwrap();
        for (name, value) in edits {
            match value {
                Some(value) => preset.own.insert(id(name), Value::Float(value)),
                None => preset.own.remove(&id(name)),
            };
        }
        let text = preset.to_text().unwrap();
        prop_assert_eq!(Preset::parse(&text).unwrap().own, preset.own);
        prop_assert_eq!(text.matches('/').count(), layout.matches('/').count());
    }

    #[test]
    fn no_text_makes_the_reader_panic(text in "(Preset|version: 1|values|r#|[-0-9e가\"#!/*:,.()\\[\\]{}\\\\ \n]){0,30}") {
        prop_assert!(Preset::parse(&text).is_err() || text.contains("version: 1"));
    }
}

#[test]
fn booleans_and_text_are_read_by_any_name_and_only_as_their_own_type() {
    let text = r#"Preset(version: 1, values: {"Carry.BlockOnProps": true, "Guard": "corrective"})"#;
    let values = Preset::parse(text).unwrap().values();
    assert_eq!(
        ["blockonprops", "WallBounce", "Nothing"].map(|name| values.boolean(name)),
        [Some(true), None, None]
    );
    assert_eq!(["Carry.Guard", "BlockOnProps"].map(|name| values.text(name)), [Some("Corrective"), None]);
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn any_name_description_and_item_are_saved_beside_a_new_value(
        layout in prop::sample::select(vec![HEAVY, "Preset(version: 1)", "(version:1,name:\"a\",loadout:\"Lamp\")", "Preset(\n\tversion: 1, // kept\n\tvalues: {}\n)"]),
        [name, description, loadout] in prop::array::uniform3("(|[a가\"\\\\ ,)\n]{1,6})"),
    ) {
        let folder = tempfile::tempdir().unwrap();
        let (path, about) = (folder.path().join("a.ron"), About { name, description, loadout });
        fs::write(&path, layout).unwrap();
        let mut preset = Preset::load(&path).unwrap();
        preset.own.insert(id("Padding"), Value::Float(0.5));
        preset.save_with(about.clone(), &path, &Default::default()).unwrap();
        let saved = Preset::load(&path).unwrap();
        prop_assert_eq!((&saved.about, &saved.own), (&about, &preset.own));
        prop_assert_eq!(saved.source.text.matches("//").count(), layout.matches("//").count());
    }
}
