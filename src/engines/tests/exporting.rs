use super::*;
use crate::Preset;
use crate::cvar::{Value, Values};
use crate::engines::export::{Format, Scope, render, select};
use crate::engines::ini_update::update;
use crate::run::tests::values;
use proptest::prelude::*;

fn own_values(new: Vec<(String, Value, String)>) -> Values {
    let folder = tempfile::tempdir().unwrap();
    Imported { new, ..Imported::default() }.write(&folder.path().join("p.ron")).unwrap();
    Preset::load(folder.path().join("p.ron")).unwrap().values()
}

fn exported(values: &Values, format: Format) -> String {
    render(&select(values, Scope::Set, format).0, format, None).unwrap()
}

fn updated(text: &str, assignments: &str, section: Option<&str>) -> String {
    update(text, &select(&values(assignments), Scope::Set, Format::UnrealIni).0, section).unwrap().0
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
fn an_update_changes_the_winning_line_and_adds_to_the_right_section() {
    let text = "[Startup]\r\ntc.grabv2.wallbounce = .5 ; soft\r\nTC.GrabV2.WallDamage=8.0f\r\n\r\n[ConsoleVariables]\r\nTC.GrabV2.WallBounce=1\r\n\r\n; next\r\n[Other]\r\nx=1";
    let expected =
        text.replace(".5 ;", "0.25 ;").replace("Bounce=1\r\n", "Bounce=1\r\nCarry.WobbleHz=2.0\r\n");
    assert_eq!(updated(text, "WallBounce=0.25 Damage=8 WobbleHz=2", None), expected);
    assert_eq!(
        updated("[A]\nx=1", "WobbleHz=2", None),
        "[A]\nx=1\n\n[ConsoleVariables]\nCarry.WobbleHz=2.0\n"
    );
    assert_eq!(
        updated("[Low DeviceProfile]\n+CVars=a=1\\\n", "WobbleHz=2", Some("Low")),
        "[Low DeviceProfile]\n+CVars=a=1\\\n\n+CVars=Carry.WobbleHz=2.0\n"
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
            "public bool @class;",
            "public ShadowGroup2 Shadow;",
            "public int _value;",
            "public float _3d_size;"
        ]
        .iter()
        .all(|line| class.contains(line)),
        "{class}"
    );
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
        for (format, file) in [(Format::UnrealIni, "a.ini"), (Format::GodotCfg, "a.cfg"), (Format::UnityJson, "a.json")] {
            prop_assert_eq!(&taken(file, &exported(&values, format), None), &expected, "{}", exported(&values, format));
        }
        let (ini, commands) = (exported(&values, Format::UnrealIni), exported(&values, Format::Console));
        let could_join = |line: &str| line.ends_with('\\') || line.contains(['{', '\r']);
        prop_assert!(!ini.lines().any(could_join));
        prop_assert!(commands.lines().all(|line| line.starts_with("g.") && line.split(' ').count() == 2 && !line.contains('|')));
    }

    #[test]
    fn an_update_changes_only_its_own_value(value in 0.001..1.0f64, lead in "([;#] [a-z=]{0,5}\r?\n|\r?\n){0,3}", pad in "[ \t]{0,2}", tail in "( ; note)?") {
        let file = |value: &str| format!("{lead}[systemsettings]\nr.A=1\n{pad}TC.GrabV2.WallBounce{pad}={pad}{value}{tail}\r\n{lead}r.B=.5");
        let assignment = format!("WallBounce={value}");
        prop_assert_eq!(updated(&file("2.f"), &assignment, None), file(&value.to_string()));
    }
}
