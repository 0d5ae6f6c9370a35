use super::*;
use crate::cvar::{Value, Values};
use crate::engines::export::{Format, Scope, render, select};
use crate::engines::findings::{Findings, Found, Role};
use crate::run::tests::values;
use proptest::prelude::*;

fn own_values(new: Vec<(String, Value, String)>) -> Values {
    let found = |(name, value, help): (String, _, _)| Found {
        help,
        ..Found::new(name, value, Role::Override, String::new())
    };
    let findings = Findings { found: new.into_iter().map(found).collect(), ..Findings::default() };
    saved(&Imported::sort(findings, registry())).values()
}

fn exported(values: &Values, format: Format) -> String {
    render(&select(values, Scope::Set, format).0, format, None, &Default::default()).unwrap()
}

#[test]
fn unreal_gets_engine_names_and_a_warning_of_those_that_have_none() {
    let values = values("WallBounce=0.35 WobbleHz=2 BlockOnProps=on");
    assert_eq!(
        exported(&values, Format::Console),
        "TC.GrabV2.WallBounce 0.35\nCarry.WobbleHz 2\nCarry.BlockOnProps 1\n"
    );
    let warnings = select(&values, Scope::Set, Format::UnrealIni).1;
    assert!(
        warnings.len() == 1 && warnings[0].contains("Carry.WobbleHz") && !warnings[0].contains("WallBounce")
    );
}

#[test]
fn unity_gets_nested_objects_and_their_class() {
    let own = |name: &str, value| (name.to_owned(), value, String::new());
    let values = own_values(vec![
        own("r.Shadow", Value::Int(1)),
        own("r.Shadow.3d-size", Value::Float(2.0)),
        own("class", Value::Bool(true)),
    ]);
    let json: serde_json::Value = serde_json::from_str(&exported(&values, Format::UnityJson)).unwrap();
    assert_eq!(json, serde_json::json!({"class": true, "r": {"Shadow": {"_value": 1, "_3d_size": 2.0}}}));
    let class = exported(&values, Format::UnityClass);
    assert!(
        [
            "public bool @class = true;",
            "public ShadowGroup2 Shadow = new ShadowGroup2();",
            "public int _value = 1;",
            "public float _3d_size = 2.0f;"
        ]
        .iter()
        .all(|line| class.contains(line)),
        "{class}"
    );
}

#[test]
fn a_unity_field_starts_at_its_default_and_no_class_is_named_as_a_field() {
    assert!(
        exported(&values("WallBounce=0.8"), Format::UnityClass).contains("public float WallBounce = 0.35f;")
    );
    let names = ["a.x", "aGroup", "b.bGroup", "FeelbenchValues", "c.d.x", "c.dGroup2"];
    let class = exported(
        &own_values(names.map(|name| (name.into(), Value::Int(1), String::new())).into()),
        Format::UnityClass,
    );
    let classes: Vec<_> =
        class.lines().filter_map(|line| line.trim().strip_prefix("public class ")).collect();
    assert_eq!(classes.len(), 5);
    assert!(classes.iter().all(|name| !class.contains(&format!(" {name} = "))), "{class}");
}

fn any_value() -> impl Strategy<Value = Value> {
    prop_oneof![
        (-1e9..1e9f64).prop_map(Value::Float),
        prop::sample::select(vec![0.35, 1e-9, 140.0, 1e20]).prop_map(Value::Float),
        any::<i32>().prop_map(|whole| Value::Int(whole.into())),
        any::<bool>().prop_map(Value::Bool),
        "([a1 한\"\\\\{}|;#\\[=\r\n\u{2028}]|True|//){0,6}".prop_map(Value::Text),
    ]
}

proptest! {
    #![proptest_config(crate::testing::seeded(150))]
    #[test]
    fn export_then_import_gives_the_same_values_and_nothing_leaves_its_line(own in prop::collection::vec((any_value(), "[a한\\\\{\n\r]{0,5}"), 1..5)) {
        let own: Vec<_> = own.into_iter().enumerate().map(|(n, (value, help))| (format!("g.이름{n}"), value, help)).collect();
        let values = own_values(own.clone());
        let expected: Vec<_> = own.iter().map(|(name, value, _)| format!("{name}={}", value.to_ron())).collect();
        for (format, file) in [(Format::UnrealIni, "a.ini"), (Format::ConfigFile, "a.cfg"), (Format::UnityJson, "a.json")] {
            prop_assert_eq!(&taken(file, &exported(&values, format), None), &expected, "{}", exported(&values, format));
        }
        let (ini, commands) = (exported(&values, Format::UnrealIni), exported(&values, Format::Console));
        let could_join = |line: &str| line.ends_with('\\') || line.contains(['{', '\r']);
        prop_assert!(!ini.lines().any(could_join));
        prop_assert!(commands.lines().all(|line| line.starts_with("g.") && line.split(' ').count() == 2 && !line.contains('|')));
    }
}
