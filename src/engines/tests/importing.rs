use super::*;
use proptest::prelude::*;

const INI: &str = include_str!("../../../tests/fixtures/v1/Engine.ini");
const CPP: &str = include_str!("../../../tests/fixtures/v1/Grab.cpp");
const DUMP: &str = include_str!("../../../tests/fixtures/v1/dump.log");

#[test]
fn an_ini_is_read_as_its_writer_meant_it() {
    let expected = [
        "Carry.WallBounce=0.5",
        "Carry.Damage=1.0",
        "loose=1",
        "r.Share=0.95",
        "r.One=1.0",
        "t.MaxFPS=60",
        "r.Off=0",
        "r.Flag=true",
        "g.Limits=\"60:1\"",
        "g.Title=\"점프; \\\"high\\\"\"",
        "r.weak=3",
    ];
    assert_eq!(taken("a.ini", INI, None), expected);
    assert_eq!(taken("a.ini", &INI.replace('\n', "\r\n\r\n\t").replace("=.", "\t= ."), None), expected);
    let imported = import("a.ini", INI, None).ok().unwrap();
    for (said, words) in [
        (imported.skipped, ["[Core.Log]", "a.ini:18: Carry.WobbleDecay", "Curve"]),
        (imported.warnings, ["above any section", "comment after t.MaxFPS", "twice"]),
    ] {
        assert!(words.iter().all(|word| said.iter().any(|line| line.contains(word))), "{said:#?}");
    }
}

#[test]
fn alternatives_need_a_section_and_lists_add_remove_and_clear() {
    let text = "[Low DeviceProfile]\nDeviceType=IOS\n+CVars=r.Gone=1\n!CVars=ClearArray\n+CVars=r.A=1\n+CVars=r.B=2\n-CVars=r.B=2\n-CVars=r.A=9\n[Shadows@2]\nr.A=7\n";
    assert!(
        matches!(import("a.ini", text, None), Err(Refusal::ChooseSection(names)) if names == ["Low DeviceProfile", "Shadows@2"])
    );
    assert_eq!(
        [taken("a.ini", text, Some("low")), taken("a.ini", text, Some("[shadows@2]"))],
        [["r.A=1"], ["r.A=7"]]
    );
    assert!(
        matches!(import("a.ini", text, Some("Shadow@2")), Err(Refusal::Other(cause)) if cause.contains("Shadows@2"))
    );
    assert_eq!(
        taken("a.ini", "[SystemSettings]\nDamage=3\n", None),
        ["Damage=3"],
        "a short name there is not ours"
    );
}

#[test]
fn cpp_gives_names_defaults_and_help_and_reports_the_rest() {
    let expected = [
        "Carry.BounceSpin=38.0",
        "g.Mode=-2",
        "g.Debug=true",
        "g.Map=\"a//b\"",
        "g.Reach=0.001",
        "g.Count=0",
    ];
    assert_eq!(taken("a.cpp", CPP, None), expected);
    let imported = import("a.cpp", CPP, None).ok().unwrap();
    assert_eq!(imported.new[0].2, "0: off\n1: 잡기");
    assert!(
        imported.skipped.len() == 2
            && imported.skipped[0].contains("macro")
            && imported.skipped[1].contains("g.Sum"),
        "{:?}",
        imported.skipped
    );
}

#[test]
fn a_dump_is_read_behind_its_log_prefix() {
    assert_eq!(
        taken("dump.txt", DUMP, None),
        ["Carry.WallBounce=0.25", "r.VSync=false", "g.Name=\"a = b\"", "g.Empty=\"\""]
    );
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]
    #[test]
    fn a_damaged_source_never_panics(
        source in prop::sample::select(vec![("a.ini", INI), ("a.cpp", CPP), ("a.log", DUMP), ("a.cfg", INI), ("a.json", "{\"a\": {\"b\": 1}}")]),
        changes in prop::collection::vec((any::<prop::sample::Index>(), "[\"\\\\=\\[\\](){}#;/*'!+\\-\n 한Ru]{0,3}", 0usize..9), 1..8),
    ) {
        let mut letters: Vec<_> = source.1.chars().collect();
        for (place, new, cut) in changes {
            let at = place.index(letters.len() + 1);
            letters.splice(at..letters.len().min(at + cut), new.chars());
        }
        if let Ok(imported) = import(source.0, &String::from_iter(letters), None) {
            let folder = tempfile::tempdir().unwrap();
            imported.write(&folder.path().join("p.ron")).unwrap();
            prop_assert_eq!(crate::Preset::load(folder.path().join("p.ron")).unwrap().own.len(), imported.known.len() + imported.new.len());
        }
    }
}

#[test]
fn every_form_of_declaration_is_read_and_a_name_in_two_scopes_is_not_guessed_at() {
    let source = r#"
        FAutoConsoleVariable A(TEXT("g.A"), 1.f, TEXT(""));
        auto B = TAutoConsoleVariable<float>(TEXT("g.B"), 2, TEXT(""));
        TAutoConsoleVariable<unsigned int> C(TEXT("g.C"), 010, TEXT(""));
        TAutoConsoleVariable<bool> D = TAutoConsoleVariable<bool>(TEXT("g.D"), true, TEXT(""));
        float Speed = 600.f;
        void Tick() { float Speed = 0.f; }
        FAutoConsoleVariableRef E(TEXT("g.E"), Speed, TEXT(""));"#;
    assert_eq!(taken("a.cpp", source, None), ["g.A=1.0", "g.B=2.0", "g.C=8", "g.D=true"]);
    let imported = import("a.cpp", source, None).ok().unwrap();
    assert!(imported.warnings.is_empty() && imported.skipped[0].contains("g.E"), "{imported:?}");
}

#[test]
fn a_listed_cvar_leaves_its_neighbours_and_a_decimal_comma_is_warned_of() {
    let ini = "[ConsoleVariables]\na.b=1\n+CVars=c.d=2\ne.f=0,35\n";
    assert_eq!(taken("a.ini", ini, None), ["a.b=1", "c.d=2", "e.f=\"0,35\""]);
    assert!(import("a.ini", ini, None).ok().unwrap().warnings[0].ends_with("write 0.35"));
}
