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
        "r.weak=3",
        "r.Share=0.95",
        "r.One=1.0",
        "t.MaxFPS=60",
        "r.Off=0",
        "r.Flag=true",
        "g.Limits=\"60:1\"",
        "g.Title=\"점프; \\\"high\\\"\"",
    ];
    assert_eq!(taken("a.ini", INI, None), expected);
    assert_eq!(taken("a.ini", &INI.replace('\n', "\r\n\r\n\t").replace("=.", "\t= ."), None), expected);
    let imported = import("a.ini", INI, None).ok().unwrap();
    for (said, words) in [
        (imported.skipped, ["[Core.Log]", "a.ini:18: Carry.WobbleDecay", "Curve"]),
        (imported.warnings, ["above any section", "r.Weak is given", "twice"]),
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
    assert_eq!(imported.cvars[1].entry.as_ref().unwrap().help, "0: off\n1: 잡기");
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
            let values = saved(&imported).values();
            for own in imported.cvars {
                prop_assert_eq!(values.exactly(&own.name), own.value.as_ref().or(own.default.as_ref()));
            }
        }
    }
}

#[test]
fn every_form_of_declaration_is_read() {
    let source = r#"
        FAutoConsoleVariable A(TEXT("g.A"), 1.f, TEXT(""));
        auto B = TAutoConsoleVariable<float>(TEXT("g.B"), 2, TEXT(""));
        TAutoConsoleVariable<unsigned int> C(TEXT("g.C"), 010, TEXT(""));
        TAutoConsoleVariable<bool> D = TAutoConsoleVariable<bool>(TEXT("g.D"), true, TEXT(""));
        static TAutoConsoleVariable E(TEXT("g.E"), 3, TEXT(""));
        float Reach = 4.f;
        void Start() {
            IConsoleManager::Get().RegisterConsoleVariable(TEXT("g.F"), 0.5f, TEXT(""), ECVF_Default);
            Manager.RegisterConsoleVariableRef(TEXT("g.G"), Reach, TEXT(""));
        }"#;
    let expected = ["g.A=1.0", "g.B=2.0", "g.C=8", "g.D=true", "g.E=3", "g.F=0.5", "g.G=4.0"];
    assert_eq!(taken("a.cpp", source, None), expected);
    assert!(saved(&import("a.cpp", source, None).unwrap()).own.is_empty(), "a default is no override");
}

#[test]
fn a_variable_is_the_one_that_its_scope_sees() {
    let source = r#"
        float Speed = 1.f;
        void Tick(float Speed = 7.f) { float Speed = 8.f; char Brace = '{'; }
        namespace Dash::Air { float Speed = 2.f; FAutoConsoleVariableRef A(TEXT("g.A"), Speed, TEXT("")); }
        struct GAME_API FHop : public FBase { static float Speed; };
        float FHop::Speed = 3.f;
        FAutoConsoleVariableRef B(TEXT("g.B"), Speed, TEXT(""));
        FAutoConsoleVariableRef C(TEXT("g.C"), FHop::Speed, TEXT(""));
        namespace Dash { FAutoConsoleVariableRef D(TEXT("g.D"), Air::Speed, TEXT("")); }
        FAutoConsoleVariableRef E(TEXT("g.E"), Other::Speed, TEXT(""));"#;
    assert_eq!(taken("a.cpp", source, None), ["g.A=2.0", "g.B=1.0", "g.C=3.0", "g.D=2.0"]);
    assert!(import("a.cpp", source, None).unwrap().skipped[0].contains("g.E"));
}

#[test]
fn only_the_branches_that_can_be_compiled_declare() {
    let lines = [
        "#if 0 // old",
        "dead",
        "#if(WITH_EDITOR)",
        "dead",
        "#else",
        "dead",
        "#endif",
        "dead",
        "#elif SOME",
        "A",
        "#endif",
        "#  if (false)",
        "dead",
        "#else",
        "B",
        "#endif",
        "#if 1",
        "C",
        "#else",
        "dead",
        "#endif",
        "D",
    ];
    let code = |line: &str| match line.starts_with('#') {
        true => format!("{line}\n"),
        false => format!("TAutoConsoleVariable<int32> V(TEXT(\"g.{line}\"), 1, TEXT(\"\"));\n"),
    };
    assert_eq!(taken("a.cpp", &lines.map(code).concat(), None), ["g.A=1", "g.B=1", "g.C=1", "g.D=1"]);
}

#[test]
fn a_dump_sets_only_what_the_team_has_set() {
    let csv = "NAME,VALUE,SETBY\ng.A,1.5,Constructor\ng.B,\"a,b\",Console\nsg.Shadow,3,Scalability\ng.C,x,y,SystemSettingsIni\n";
    assert_eq!(taken("d.csv", csv, None), ["g.A=1.5", "g.B=\"a,b\"", "sg.Shadow=3", "g.C=\"x,y\""]);
    for (file, text, expected) in [("d.csv", csv, ["g.B", "g.C"]), ("d.log", DUMP, ["r.VSync", "g.Name"])] {
        let preset = saved(&import(file, text, None).unwrap());
        assert_eq!(
            preset.own.keys().map(|id| &preset.registry().get(*id).name).collect::<Vec<_>>(),
            expected
        );
    }
}

#[test]
fn which_section_wins_depends_on_the_file() {
    let text = "[Startup]\na=1\n[ConsoleVariables]\na=2\n[SystemSettings]\na=3\n[/Script/Engine.NetworkSettings]\na=4\nb=5\n";
    assert_eq!(taken("DefaultEngine.ini", text, None), ["a=2", "b=5"]);
    assert_eq!(taken("ConsoleVariables.ini", text, None), ["a=1", "b=5"]);
    let warnings = import("DefaultEngine.ini", text, None).unwrap().warnings;
    assert!(
        warnings[0].contains(":2:") && warnings[0].contains("only from ConsoleVariables.ini"),
        "{warnings:?}"
    );
}

#[test]
fn removing_and_clearing_stay_within_a_section_and_slashes_begin_a_comment() {
    let text = "[SystemSettings]\na=1\nb=2\n[ConsoleVariables] // ours\n-a=1\n!b\nc=3\nd=Roll// was Soft\ne=\"x//y\" // z\n[ConsoleVariables]\n-c=3\n";
    assert_eq!(taken("Engine.ini", text, None), ["a=1", "b=2", "d=\"Roll\"", "e=\"x//y\""]);
    assert_eq!(import("Engine.ini", text, None).unwrap().warnings, [""; 0]);
}

#[test]
fn a_line_that_unreal_reads_otherwise_is_taken_with_a_warning() {
    for (text, expected, words) in [
        ("[ConsoleVariables] ; note\na=1", "a=1", "no header"),
        ("[ConsoleVariables]\n; C:\\\na=1", "a=1", "joins"),
        ("[ConsoleVariables]\na=True ; note", "a=true", "part of the value"),
        ("[ConsoleVariables]\na=http://x", "a=\"http://x\"", "cuts the value"),
    ] {
        assert_eq!(taken("Engine.ini", text, None), [expected]);
        assert!(import("Engine.ini", text, None).unwrap().warnings.concat().contains(words), "{text}");
    }
}

#[test]
fn a_listed_cvar_leaves_its_neighbours_and_a_decimal_comma_is_warned_of() {
    let ini = "[ConsoleVariables]\na.b=1\n+CVars=c.d=2\ne.f=0,35\n";
    assert_eq!(taken("a.ini", ini, None), ["c.d=2", "a.b=1", "e.f=\"0,35\""]);
    assert!(import("a.ini", ini, None).ok().unwrap().warnings[1].ends_with("write 0.35"));
}
