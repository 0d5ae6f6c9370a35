use crate::engines::godot::tests::{Folder, values};

/// What a fraction in place of a whole number does to a script.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Outcome {
    Harmless,
    DoesNotCompile,
    /// It compiles, and then fails or keeps a remainder that it dropped.
    RunsOtherwise,
}
use Outcome::*;

/// A member or nothing, a statement, and what `X = 7.5` does to them.
const USES: [(&str, &str, Outcome); 48] = [
    ("", "velocity.y = -X * 2", Harmless),
    ("", "print(X / 2.0)", Harmless),
    ("", "print(float(X) / 2)", Harmless),
    ("", "print(velocity / X)", Harmless),
    ("", "print(velocity.x / X)", Harmless),
    ("", "print(int(X) % 2)", Harmless),
    ("", "print(get_viewport().get_visible_rect().size / X)", Harmless),
    ("", "print(get_viewport().get_mouse_position().x / X)", Harmless),
    ("var hp: float:\n\tget:\n\t\treturn X", "print(hp / 2)", Harmless),
    ("", "print(20 % roundi(X))", Harmless),
    ("", "print('%d' % X)", Harmless),
    ("", "print(2 ** X, X as int)", Harmless),
    ("", "for i in range(X): print(i % 2)", Harmless),
    ("", "var X = 3; print(20 % X)", Harmless),
    ("var whole: int = X", "print(20 % whole)", Harmless),
    ("", "print(\"20 % X\") # 20 % X", Harmless),
    ("", "print(20 % X)", DoesNotCompile),
    ("", "print(X % 2)", DoesNotCompile),
    ("", "print(count % (X + 1))", DoesNotCompile),
    ("", "print(1 << X)", DoesNotCompile),
    ("", "print(count & X)", DoesNotCompile),
    ("", "print(~X)", DoesNotCompile),
    ("", "count %= X", DoesNotCompile),
    ("", "for i in X: print(i % 2)", DoesNotCompile),
    ("", "var twice := X * 2; print(twice % 3)", DoesNotCompile),
    ("", "print(Vector2i.ONE % X)", DoesNotCompile),
    ("", "print(Input.is_mouse_button_pressed(X))", DoesNotCompile),
    ("", "print(20 % absi(count) % X)", DoesNotCompile),
    ("const TWICE = X * 2", "print(20 % TWICE)", DoesNotCompile),
    ("const NAMES = {7: \"a\"}", "print(NAMES[X])", DoesNotCompile),
    ("enum Kind { A = X }", "pass", DoesNotCompile),
    ("", "print(20 / X)", RunsOtherwise),
    ("", "print(X / 2)", RunsOtherwise),
    ("", "print(count / X)", RunsOtherwise),
    ("", "print([1, 2].size() / X)", RunsOtherwise),
    ("var loose = X", "print(loose / 2)", RunsOtherwise),
    ("var loose = X", "print(20 % loose)", RunsOtherwise),
    ("func half(value): return value / 2", "print(half(X))", RunsOtherwise),
    ("var hp:\n\tget:\n\t\treturn X", "print(hp % 2)", RunsOtherwise),
    ("var hp: get = get_hp\nfunc get_hp(): return X", "print(hp / 4)", RunsOtherwise),
    ("var hp:\n\tset(value):\n\t\tprint(value / 2)", "hp = X", RunsOtherwise),
    ("var hp: set = set_hp\nfunc set_hp(value): print(value / 2)", "hp = X", RunsOtherwise),
    ("", "print(get_viewport().size.x / X)", RunsOtherwise),
    ("", "print([X].map(func(item): return item / 4))", RunsOtherwise),
    ("", "print([X, 1].reduce(func(a, b): return a + b) / 4)", RunsOtherwise),
    ("", "print(Time.get_time_dict_from_system().minute / X)", RunsOtherwise),
    ("var names = {7: \"a\"}", "print(names[X])", RunsOtherwise),
    ("func get_x(): return X", "print(get_x() / 2)", RunsOtherwise),
];

fn script(literal: &str, member: &str, statement: &str) -> String {
    format!("extends CharacterBody3D\nconst X = {literal}\n{member}\nfunc step(count: int):\n\t{statement}\n")
}

fn breakages(folder: &Folder, typed: &[(&str, &str)]) -> Vec<String> {
    let project = folder.project();
    let values = values(&project, typed);
    project.breakages(&project.changes_of(&project.set_values(&values).unwrap()).unwrap())
}

#[test]
fn a_fraction_is_refused_just_where_it_does_harm_and_a_whole_number_never_is() {
    for (member, statement, outcome) in USES {
        let folder = Folder::with(&script("7", member, statement), &[]);
        let told = breakages(&folder, &[("player.X", "7.5")]);
        assert_eq!(told.is_empty(), outcome == Harmless, "{member}; {statement}: {told:?}");
        if !member.contains("NAMES") {
            assert_eq!(breakages(&folder, &[("player.X", "8")]), [""; 0], "{member}; {statement}");
        }
    }
}

#[test]
fn a_use_in_another_script_and_a_whole_number_that_breaks_a_constant_are_found() {
    let rules = "class_name Rules\nconst LANES = 4\nconst NAMES = [\"a\", \"b\"]\nconst FIRST = 0\n";
    let player = "func f():\n\tprint(9 % Rules.LANES)\n\tprint(Rules.NAMES[Rules.FIRST])\n";
    let folder = Folder::with(player, &[("rules.gd", rules)]);
    for (typed, words) in [
        (("rules.LANES", "4.5"), ["player.gd:2", "whole number"]),
        (("rules.LANES", "0"), ["player.gd:2", "zero"]),
        (("rules.FIRST", "2"), ["player.gd:3", "does not have"]),
    ] {
        let told = breakages(&folder, &[typed]).concat();
        assert!(words.iter().all(|word| told.contains(word)), "{typed:?}: {told}");
    }
    assert!(breakages(&folder, &[("rules.FIRST", "1"), ("rules.LANES", "5")]).is_empty());
}

#[test]
#[ignore = "needs Godot 4"]
fn godot_agrees_on_which_of_those_compile() {
    const JUDGE: &str = "extends SceneTree\nfunc _init():\n\
        \tfor text in JSON.parse_string(FileAccess.get_file_as_string(\"res://all.json\")):\n\
        \t\tvar script = GDScript.new()\n\t\tscript.source_code = text\n\
        \t\tprint(\"compiles \", script.reload() == OK)\n\tquit()\n";
    let pairs = USES.map(|(member, statement, _)| ["7", "7.5"].map(|x| script(x, member, statement)));
    let all = serde_json::to_string(pairs.as_flattened()).unwrap();
    let folder = Folder::with("", &[("judge.gd", JUDGE), ("all.json", &all)]);
    let mut godot = std::process::Command::new(std::env::var("GODOT").unwrap());
    godot.args(["--headless", "--script", "judge.gd"]).current_dir(folder.path());
    let output = godot.env("XDG_DATA_HOME", folder.path()).output().unwrap();
    let said = String::from_utf8(output.stdout).unwrap();
    let verdicts: Vec<_> = said.lines().filter_map(|line| line.strip_prefix("compiles ")).collect();
    assert_eq!(verdicts.len(), 2 * USES.len());
    for ((_, statement, outcome), found) in USES.iter().zip(verdicts.chunks(2)) {
        assert_eq!(found, ["true", &(*outcome != DoesNotCompile).to_string()], "{statement}");
    }
}
