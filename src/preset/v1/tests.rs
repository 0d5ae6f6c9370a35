use super::table;
use crate::cvar::{Declaration, Registry, Value};
use crate::preset::Preset;
use crate::preset::schema::{Entry, declaration};
use crate::testing::registry;
use crate::text::{FileError, Source};
use proptest::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

fn float(name: &str) -> Declaration {
    declaration(Entry { name: name.into(), default: Some(Value::Float(1.0)), ..Entry::default() }).unwrap()
}

/// The built-in CVars of a release that has added these, ahead of all the others.
fn release_with(names: &[&str]) -> Arc<Registry> {
    let added = names.iter().map(|name| float(name));
    let today = registry().iter().map(|(_, cvar)| cvar.clone());
    Arc::new(Registry::of_built_ins(added.chain(today)))
}

fn read(text: &str, release: &Arc<Registry>) -> Result<Preset, FileError> {
    Preset::from_source(Source::new("p.ron", text)?, release)
}

fn version_1(values: &str) -> String {
    format!("Preset(version: 1, values: {{{values}}})")
}

/// What the preset sets, by full names.
fn meaning(preset: &Preset) -> BTreeMap<String, Value> {
    preset.own.iter().map(|(id, value)| (preset.registry().get(*id).name.clone(), value.clone())).collect()
}

fn names_set(preset: &Preset) -> Vec<String> {
    meaning(preset).into_keys().collect()
}

fn set(preset: &mut Preset, name: &str, number: f64) {
    let id = preset.registry().find_exact(name).unwrap();
    preset.own.insert(id, Value::Float(number));
}

#[test]
fn every_frozen_name_is_still_built_in_and_none_is_added() {
    let lists = [table::ORIGINAL, table::ADDED, table::ENGINE_NAMES];
    assert_eq!(lists.map(<[_]>::len), [73, 21, 7]);
    for name in lists.concat() {
        assert!(registry().find_exact(name).is_some(), "{name}");
    }
}

#[test]
fn a_short_name_is_the_users_own_where_it_can_be_and_else_the_original_cvars() {
    let cases: [(&[&str], &str, &[&str]); 6] = [
        (&[], r#""JumpHeight": 100"#, &["Arena.JumpHeight"]),
        (&[], r#""CoyoteSec": 0.2"#, &["Platformer.CoyoteSec"]),
        (&["A.Gravity"], r#""Gravity": 300"#, &["A.Gravity"]),
        (&["A.Gravity", "B.Gravity"], r#""Gravity": 300"#, &["Arena.Gravity"]),
        (&["A.Gravity"], r#""Gravity": 300, "A.Gravity": 2"#, &["A.Gravity", "Arena.Gravity"]),
        (&["A.Guard"], r#""Guard": "Swept""#, &["Carry.Guard"]),
    ];
    for (of_game, values, expected) in cases {
        let mut preset = read(&version_1(values), registry()).unwrap();
        let cvars: Vec<_> = of_game.iter().map(|name| float(name)).collect();
        assert_eq!(preset.declare(&cvars), []);
        assert_eq!(names_set(&preset), expected, "{values}");
    }
}

#[test]
fn a_value_that_an_added_cvar_cannot_hold_is_kept_for_a_game() {
    let text = version_1(r#""Platformer.AirJumps": 2.5"#);
    let mut preset = read(&text, registry()).unwrap();
    assert!(preset.warnings()[0].to_string().contains("takes a whole number"));
    assert_eq!(preset.to_text().unwrap(), text);
    preset.declare(&[float("Platformer.AirJumps")]);
    assert_eq!(preset.values().number("Platformer.AirJumps"), Some(2.5));
    assert!(read(&text.replace("version: 1", "version: 2"), registry()).is_err());
}

#[test]
fn a_newer_cvar_is_meant_only_once_the_game_has_declared_it() {
    let mut preset = read(&version_1(r#""Swim.Speed": 3"#), &release_with(&["Swim.Speed"])).unwrap();
    assert!(preset.own.is_empty());
    assert!(preset.warnings()[0].to_string().ends_with("Swim.Speed needs `version: 2`"));
    preset.declare(&[float("Swim.Speed")]);
    assert_eq!(names_set(&preset), ["Swim.Speed"]);
}

#[test]
fn saving_keeps_version_1_until_a_newer_cvar_is_set() {
    let text = r#"Preset(version: 1, engine_names: {"JumpHeight": "my.Hop"}, values: {
        "JumpHeight": 100, // kept
        "Unheard": 1,
    })"#;
    let release = release_with(&["Swim.Speed"]);
    let mut preset = read(text, &release).unwrap();
    set(&mut preset, "Arena.JumpHeight", 90.0);
    let edited = text.replace("100", "90.0");
    assert_eq!(preset.to_text().unwrap(), edited);

    set(&mut preset, "Swim.Speed", 3.0);
    let upgraded = preset.to_text().unwrap();
    let spelled_out = edited.replace("version: 1", "version: 2").replace("JumpHeight", "Arena.JumpHeight");
    assert_eq!(upgraded.replace("        \"Swim.Speed\": 3.0,\n", ""), spelled_out);
    assert_eq!(read(&upgraded, &release).unwrap().own, preset.own);
}

#[test]
fn an_upgrade_that_would_give_a_line_a_new_meaning_is_refused() {
    let mut preset = read(&version_1(r#""Depth": 3"#), &release_with(&["Swim.Speed", "Swim.Depth"])).unwrap();
    set(&mut preset, "Swim.Speed", 3.0);
    let error = preset.to_text().unwrap_err().to_string();
    assert!(error.contains("Swim.Speed needs version 2") && error.contains("declare `Depth`"), "{error}");
}

#[test]
fn an_upgrade_that_would_give_an_engine_name_twice_is_refused() {
    let text = r#"Preset(version: 1, engine_names: {"CoyoteSec": "my.Hop", "WallBounce": "my.Hop"})"#;
    let mut preset = read(text, &release_with(&["Swim.Speed"])).unwrap();
    set(&mut preset, "Swim.Speed", 3.0);
    let error = preset.to_text().unwrap_err().to_string();
    assert!(error.contains("Swim.Speed needs version 2") && error.contains("`my.Hop`"), "{error}");
}

#[test]
fn a_game_that_gives_no_unit_shares_only_an_original_cvar() {
    let mut preset = read(&version_1(r#""Platformer.JumpHeight": 0.5"#), registry()).unwrap();
    assert_eq!(preset.declare(&[float("Platformer.JumpHeight"), float("Move.WalkSpeed")]), []);
    let values = preset.values();
    assert_eq!(values.number("Platformer.JumpHeight"), Some(0.5));
    assert_eq!(values.built_in("Platformer.JumpHeight").unwrap().number(), Some(120.0));
    assert_eq!(values.built_in("Move.WalkSpeed").unwrap().number(), Some(1.0));
}

const WRITTEN: &[&str] = &[
    "JumpHeight",
    "gravity",
    "AirJumps",
    "Speed",
    "A.Gravity",
    "Arena.Gravity",
    "Platformer.AirJumps",
    "Swim.Speed",
    "Swim.Gravity",
];
const OF_GAME: &[&str] = &["A.Gravity", "B.Gravity", "A.AirJumps", "A.Speed", "Swim.Speed", "Swim.Gravity"];
const NEWER: &[&str] = &["Swim.Speed", "Swim.Gravity", "Swim.JumpHeight", "Swim.AirJumps", "Swim.Depth"];

/// The text of any preset of version 1, and the CVars that its game declares.
fn preset_and_game() -> impl Strategy<Value = (String, Vec<Declaration>)> {
    let value = prop::sample::select(&["2", "2.5", "100", "100", "-1"][..]);
    let values = prop::collection::btree_map(prop::sample::select(WRITTEN), value, 0..4);
    (values, prop::sample::subsequence(OF_GAME, 0..4)).prop_map(|(values, of_game)| {
        let lines: String = values.iter().map(|(name, value)| format!("\"{name}\": {value},")).collect();
        (version_1(&lines), of_game.into_iter().map(float).collect())
    })
}

fn read_with_game(text: &str, game: &[Declaration], release: &Arc<Registry>) -> Option<Preset> {
    let mut blank = read(&version_1(""), release).unwrap();
    blank.declare(game);
    read(text, blank.registry()).ok()
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn no_new_cvar_changes_what_a_file_means(
        (text, game) in preset_and_game(),
        newer in prop::sample::subsequence(NEWER, 1..=NEWER.len()),
    ) {
        let today = read_with_game(&text, &game, registry());
        let later = read_with_game(&text, &game, &release_with(&newer));
        prop_assert_eq!(today.as_ref().map(meaning), later.as_ref().map(meaning));
    }

    #[test]
    fn saving_one_value_changes_no_other(
        (text, game) in preset_and_game(),
        name in prop::sample::select(&["Swim.Depth", "Swim.Gravity", "Arena.Gravity", "Platformer.JumpHeight"][..]),
    ) {
        let release = release_with(NEWER);
        let Some(mut preset) = read_with_game(&text, &game, &release) else { return Ok(()) };
        set(&mut preset, name, 120.0);
        let Ok(saved) = preset.to_text() else { return Ok(()) };
        let read_back = read_with_game(&saved, &game, &release);
        prop_assert_eq!(read_back.as_ref().map(meaning), Some(meaning(&preset)), "{}", saved);
    }
}
