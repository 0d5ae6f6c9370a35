//! Finding a CVar's literal in source of several languages, and writing another value in its style.

use super::file::within;
use super::find::Sought;
use super::tokens::tokens;
use crate::cvar::{Spot, Value};
use crate::preset::schema::{Entry, declaration};
use crate::text::splice::apply;
use Value::{Bool, Float, Int};
use proptest::prelude::*;
use std::path::Path;

fn key(name: &str) -> Spot {
    Spot::Key(name.into())
}

/// A file's text once the CVar `Car.speed`, which has a default at a spot, has been given a value.
fn written(file: &str, text: &str, spot: Spot, [default, value]: [Value; 2]) -> Result<String, String> {
    let name = if let Spot::Key(key) = &spot { format!("Car.{key}") } else { "Car.speed".into() };
    let cvar = declaration(Entry { name, default: Some(default.clone()), ..Entry::default() })?;
    let sought = Sought {
        cvar: &cvar,
        spot: &spot,
        defaults: [&default, &default],
        other_names: vec!["Car.grip"],
        is_place_shared: text.contains("SHARED"),
    };
    let literal = sought.find(text, &tokens(text, Path::new(file)))?.literal;
    let spelled = literal.respelled(&value, text, Path::new(file))?;
    Ok(apply(text, vec![(literal.span, spelled)]))
}

#[test]
fn a_number_keeps_its_style() {
    let cases = [
        ("0.35f", 0.35, 0.5, "0.5f"),
        ("45.f", 45.0, 50.0, "50.f"),
        ("45.f", 45.0, 47.5, "47.5f"),
        ("2.5F", 2.5, 3.0, "3.0F"),
        (".5", 0.5, 0.25, ".25"),
        (".5", 0.5, 2.0, "2.0"),
        ("0.50", 0.5, 0.7, "0.70"),
        ("45", 45.0, 50.0, "50"),
        ("45", 45.0, 47.5, "47.5"),
        ("-9.8", -9.8, 4.0, "4.0"),
        ("9.8", 9.8, -4.0, "-4.0"),
        ("1e-3f", 0.001, 0.025, "2.5e-2f"),
        ("1_000.0_f32", 1000.0, 1_250_000.0, "1_250_000.0_f32"),
        ("1'000", 1000.0, 12000.0, "12'000"),
        ("0x0F", 15.0, 171.0, "0xAB"),
        ("3u", 3.0, 4.0, "4u"),
        ("0.35f", f64::from(0.35f32), 1.0, "1.0f"),
    ];
    for (old, default, value, new) in cases {
        let text = |literal| format!("float speed = {literal}; // was {old}\r\n");
        for spot in [Spot::Line(1), key("speed")] {
            assert_eq!(written("a.cpp", &text(old), spot, [Float(default), Float(value)]), Ok(text(new)));
        }
    }
}

#[test]
fn a_value_that_its_literal_cannot_be_is_refused() {
    let refusal =
        |old, values| written("a.ts", &format!("speed = {old};"), key("speed"), values).unwrap_err();
    assert!(refusal("3u", [Int(3), Int(-1)]).contains("unsigned"));
    assert!(refusal("0x10", [Float(16.0), Float(1.5)]).contains("whole number"));
    assert!(refusal("010", [Int(10), Int(9)]).contains("no literal"));
    for text in ["${evil()}", "</script>", "a\u{2028}b"] {
        assert!(
            refusal("`walk`", ["walk", text].map(|text| Value::Text(text.into())))
                .contains("cannot be written")
        );
    }
}

#[test]
fn flags_and_text_keep_their_style() {
    let set = |file, text, values| written(file, text, key("speed"), values).unwrap();
    assert_eq!(
        set("a.py", "speed = False  # speed = False", [Bool(false), Bool(true)]),
        "speed = True  # speed = False"
    );
    assert_eq!(set("a.c", "int speed = 1;", [Bool(true), Bool(false)]), "int speed = 0;");
    assert_eq!(set("a.cs", "float speed = 45;", [Float(45.0), Float(47.5)]), "float speed = 47.5f;");
    let texts = ["walk", "it's \\ \"so\"\n"].map(|text| Value::Text(text.into()));
    assert_eq!(set("a.js", "x = { speed: 'walk' }", texts), r#"x = { speed: 'it\'s \\ "so"\n' }"#);
}

#[test]
fn a_key_is_found_however_its_language_assigns() {
    // Each has the literal that is meant as `@`.
    let cases = [
        (
            "a.ts",
            "speed",
            "export const car = {\n  // speed: 5,\n  text: 'speed: 5', speed: @, top: 5 } as const;",
        ),
        (
            "a.ts",
            "speed",
            "interface Car { speed: number }\nclass A { speed: number = @; stop() { this.speed = 5 } }",
        ),
        ("a.js", "speed", "const bus = { speed: 5 };\nconst CAR = { speed: @ };"),
        (
            "a.js",
            "speed",
            "const all = { rear: { speed: 5 }, speed: @ }; if (all.speed == 5) f(x ? speed : 5)",
        ),
        ("a.js", "grip.front", "const t = { brake: { front: 5 }, grip: { rear: 5, front: @ } }"),
        ("a.js", "speed", "const t = { speed: @ };\ntune('Car', t, { speed: { range: [0, 5] } });"),
        ("a.js", "speed", "const TUNING = { speed: @ }; function spawn(speed = 5) {}"),
        (
            "a.js",
            "speed",
            "const TUNING = { speed: @ }; let speed = 0; function stop(car) { car.speed = 0; }",
        ),
        ("a.cpp", "speed", "struct T { float speed = 3; }; void f() { t.speed = @; bind(\"Car.speed\"); }"),
        ("a.cpp", "speed", "T::T() { speed = @; probe->speed = 5; }"),
        ("a.py", "speed", "'''\nspeed = 5\n'''\nTUNING = Tuning(top=5, speed=@)"),
        ("a.js", "speed", "const carTuning = { speed: @ }, busTuning = { speed: 5 }; // SHARED"),
        ("a.cs", "speed", "class A { float speed { get; set; } = @; void Reset() { speed = 5; } }"),
        ("a.js", "speed", "class A { constructor() { this.speed = @; } stop() { this.speed = 5; } }"),
        ("a.js", "speed", "const t = { speed: @ };\nconst now = { speed: t.speed };"),
        ("a.js", "speed", "class A { speed = 0; static t = { speed: @ }; }"),
        ("a.js", "gears.1", "const t = { gears: [5, @, 5] }"),
        ("a.json", "speed", r#"{"top": 5, "speed": @}"#),
        ("a.h", "speed", "#define other 5\n#define speed @\n/* speed = 5 */ char quote = '\"';"),
        ("a.cpp", "speed", "struct T { public: float top{5}, speed{@}; };"),
        ("a.c", "speed", "static T tuning = { .top = 5, .speed = @ };"),
        ("a.cpp", "T.speed", "U::U() : speed(5) {}\nT::T() : top(5), speed(@) {}"),
        ("a.rs", "SPEED", "const NAME: &'static str = \"a\";\nconst SPEED: f32 = @;"),
        ("a.lua", "speed", "--[[ speed = 5 ]]\nlocal speed = @ -- 5"),
        ("a.gd", "speed", "var speed := @\nvar top := 5"),
    ];
    for (file, name, text) in cases {
        let changed = written(file, &text.replace('@', "5"), key(name), [Float(5.0), Float(7.0)]);
        assert_eq!(changed, Ok(text.replace('@', "7")), "{text}");
    }
}

#[test]
fn a_line_is_followed_through_its_call_and_to_where_it_has_moved() {
    let cases = [
        (1, "CVAR(speed, \"Car.speed\", @, 0, 10);\nCVAR(grip, \"Car.grip\", 5, 0, 10);"),
        (1, "let a = CVar::new(\n    \"Car.speed\",\n    @,\n);\nlet b = 5;"),
        (3, "f(5);\nCVAR(speed, \"Car.speed\", @,\n    0, 10);"),
        (1, "CVAR(grip, \"Car.grip\", 5, 0, 10);\nCVAR(speed, \"Car.speed\", @, 0, 10);"),
        (1, "int lives = 5;\nCVAR(speed, \"Car.speed\", @, 0, 10);\nlimit(\"v\", \"Car.speed\");"),
        (1, "CVar::new(\"Car.speed\", @).range(5, 10); declare(TEXT(\"Car.grip\"), 5);"),
        (1, "declare(TEXT(\"Car.speed\"), &speed, @, { 0, 5 });"),
        (1, "send({name: \"Car.speed\", default: @, range: [0, 5]})"),
        (1, "float gravity = 5;\nfloat speed = @;"),
        (1, "float k = @;"),
        (1, "float top = @;\ndeclare(\"Car.speed\", &top);"),
    ];
    for (line, text) in cases {
        let changed = written("a.cpp", &text.replace('@', "5"), Spot::Line(line), [Float(5.0), Float(7.0)]);
        assert_eq!(changed, Ok(text.replace('@', "7")), "{text}");
    }
}

#[test]
fn none_or_several_literals_are_told_of_and_nothing_is_guessed() {
    let refusal = |text, spot| written("a.cpp", text, spot, [Float(5.0), Float(7.0)]).unwrap_err();
    assert!(refusal("CVAR(\"Car.speed\", 5, 0, 5);", Spot::Line(1)).starts_with(":1: 2 literals"));
    assert!(refusal("CVAR(\"Car.speed\", BASE * 2, 0, 9);", Spot::Line(1)).starts_with(":1: no literal"));
    assert!(refusal("CVAR(\"Car.speed\", BASE * 2);", Spot::Line(1)).starts_with(":1: no literal"));
    assert!(refusal("CVAR(\"Car.grip\", 5);", Spot::Line(1)).contains("now of Car.grip"));
    for worked_out in [
        "new(\"Car.speed\", SPEED).range(5, 7)",
        "CVAR(\"Car.speed\", SPEED, 5, 7);",
        "CVAR(\"Car.speed\", A * 7);",
    ] {
        assert!(refusal(worked_out, Spot::Line(1)).starts_with(":1: no literal"), "{worked_out}");
    }
    assert!(
        refusal("E boss = { .speed = 5 };\nint main() { P p = { .speed = 5 }; }", key("speed"))
            .contains("2 literals")
    );
    assert!(refusal("T car = { .speed = TOP }, bus = { .speed = 5 };", key("speed")).contains("no literal"));
    assert!(refusal("k = 5;", Spot::Line(9)).starts_with(":9: no literal"));
    assert!(refusal("CVAR(\"Car.other\", 5);", Spot::Line(1)).contains("now of Car.other"));
    assert!(
        refusal("T a = { .speed = 6 }, b = { .speed = 5 }; // SHARED", key("speed")).contains("2 literals")
    );
    // The other 5 is the default by chance: the CVar's own is worked out, or a teammate has changed it.
    for chance in [
        "const t = { speed: 2.5 * 2 };\nconst enemy = { speed: 5 };",
        "const t = { speed: 6, dash: { speed: 5 } };",
    ] {
        assert!(refusal(chance, key("speed")).contains("another `speed`"), "{chance}");
    }
    for logic in ["void land() { rules.speed = 5; }", "T f() { return { .speed = 5 }; }"] {
        assert!(refusal(logic, key("speed")).contains("no literal"), "{logic}");
    }
    assert!(refusal("speed = 2 + 3;", key("speed")).contains("no literal"));
    assert!(
        refusal("#if A\nint speed = 5;\n#else\nint speed = 5;\n#endif", key("speed")).contains("2 literals")
    );
}

#[test]
fn a_path_from_a_game_never_leads_out_of_the_folder() {
    let outer = tempfile::tempdir().unwrap();
    let top = dunce::canonicalize(outer.path()).unwrap().join("game");
    std::fs::create_dir_all(top.join("src")).unwrap();
    let [own, secret] = [top.join("src/a.cpp"), top.with_file_name("secret.h")];
    for file in [&own, &secret] {
        std::fs::write(file, "").unwrap();
    }
    for named in [
        "src/a.cpp",
        "./src\\a.cpp",
        "../src/a.cpp",
        "game/src/a.cpp",
        "C:\\work\\game\\src\\a.cpp",
        own.to_str().unwrap(),
    ] {
        assert_eq!(within(&top, named).as_ref(), Ok(&own), "{named}");
    }
    for named in
        ["../secret.h", "src/../../secret.h", secret.to_str().unwrap(), "other/src/a.cpp", "src", "", "\0"]
    {
        assert!(within(&top, named).unwrap_err().starts_with("is no file within"), "{named}");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&secret, top.join("link.h")).unwrap();
        assert!(within(&top, "link.h").unwrap_err().contains("outside"));
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(500))]

    #[test]
    fn a_written_number_reads_back_as_itself(
        style in prop::sample::select(vec!["5", "5.", "5.f", "5.00", "5e0", "5E+0f", "0.5e1", "5.0_f64"]),
        before in prop::sample::select(vec!["speed = ", "speed=", "#define speed ", "speed: f32 = "]),
        value in prop_oneof![-1e4..1e4, (-2000..2000).prop_map(f64::from), -1e-12..1e-12, -1e30..1e30],
    ) {
        let text = written("a.c", &format!("{before}{style}\n"), key("speed"), [Float(5.0), Float(value)]).unwrap();
        let literal = text[before.len()..].trim_end().trim_end_matches("_f64").trim_end_matches('f');
        prop_assert_eq!(literal.parse(), Ok(value), "{}", text);
        prop_assert!(written("a.c", &text, key("speed"), [Float(value), Float(5.0)]).is_ok(), "{}", text);
    }

    #[test]
    fn any_text_is_searched_without_a_panic(
        pieces in prop::collection::vec(prop::sample::select(vec![
            "speed", "\"Car.speed\"", "5", "-", ".", "0x", "e", "'", "\"", "`", "\\", "/*", "//", "\n", "é", "{", "}", "(", ")",
            "[", "]", "=", ":", ",", " ", "#define ", "..", "_",
        ]), 0..30),
        file in prop::sample::select(vec!["a.c", "a.js", "a.py", "a.lua"]),
        spot in prop::sample::select(vec![Spot::Line(0), Spot::Line(1), Spot::Line(2), key("speed"), key("speed.0"), key("")]),
    ) {
        let text = pieces.concat();
        if let Ok(changed) = written(file, &text, spot, [Float(5.0), Float(7.0)]) {
            prop_assert!(changed.contains('7'), "{text} became {changed}");
        }
    }
}
