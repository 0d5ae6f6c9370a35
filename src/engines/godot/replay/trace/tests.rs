use super::*;
use crate::engines::godot::tests::Folder;
use crate::record::trace::PointKind;
use crate::text::splice::apply;
use proptest::prelude::*;

const PATH: &str = "res://player.gd";

/// A player's script as it is traced, with the hooks' long names cut short, and its tracepoints.
fn traced(script: &str) -> (String, Arc<CodeMap>) {
    let mut traced = TracedScripts::of(&Folder::with(script, &[]).project(), &[]);
    let text = apply(script, traced.splices.remove(PATH).unwrap_or_default());
    let own_lines = text.rsplit_once("\n\nconst _feelbench_trace_0 =").map_or(&*text, |(own, _)| own);
    (own_lines.replace("_feelbench_trace_0.", "#"), traced.map)
}

#[test]
fn a_target_is_read_again_only_where_that_runs_none_of_the_games_code() {
    let script = "var age: int:\n\tget: return 1\nfunc f():\n\tlist[0].x = 1\n\tage = 2\n\tnext().x = 3\n\tage += 4\n\tnext().list = [5]\n";
    let (text, _) = traced(script);
    let lines: Vec<_> = text.lines().skip(3).map(str::trim).collect();
    let expected = [
        "#enter(2, self); list[0].x = 1; #value(3, list[0].x)",
        "age = #value(4, 2)",
        "next().x = #value(5, 3)",
        "#value(6); age += 4",
        "#value(7); next().list = [5]",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn a_line_has_the_cvars_that_it_holds_and_those_that_its_members_come_from() {
    let script = "extends CharacterBody3D\nconst HEIGHT = 2.0\nconst UNUSED = 3.0\nvar speed = sqrt(HEIGHT)\n\
        func _physics_process(_delta):\n\tvelocity.y = speed * 1.5\n";
    let (_, map) = traced(script);
    let (assignment, _) =
        map.points.iter().find(|(point, _)| matches!(point.kind, PointKind::Assignment { .. })).unwrap();
    assert_eq!(assignment.cvars, ["player.HEIGHT", "player._physics_process.velocity_y"]);
}

#[test]
fn code_that_is_nested_without_end_is_left_as_it_is_from_some_depth() {
    for (open, close) in [("if a: ", ""), ("f(func(): ", ")"), ("(a and ", ")")] {
        let script = format!("func f():\n\tif {}a{}: pass\n", open.repeat(3000), close.repeat(3000));
        assert_eq!(traced(&script).0.lines().count(), 2);
    }
}

const PIECES: [&str; 44] = [
    "\n",
    "\n\t",
    "\n\t\t",
    "\r\n\t",
    " ",
    ";",
    ":",
    ",",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ".",
    "=",
    ":=",
    "+=",
    "<",
    "<<",
    "==",
    "&&",
    "!",
    "\\\n",
    "#",
    "\"",
    "a",
    "é",
    "1",
    "velocity",
    "func",
    "func g(b):",
    "if ",
    "elif ",
    "else",
    "for a in ",
    "match ",
    "var ",
    "return ",
    " and ",
    "not ",
    "@rpc",
    "move_and_collide(",
    "static ",
];

proptest! {
    #![proptest_config(crate::testing::seeded(400))]
    #[test]
    fn any_text_keeps_its_lines_and_gives_tracepoints_that_refer_only_to_earlier_ones(
        pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..60),
    ) {
        let script = format!("func f():\n\t{}", pieces.concat());
        let (text, map) = traced(&script);
        prop_assert_eq!(text.matches('\n').count(), script.matches('\n').count());
        for (place, (point, logic)) in map.points.iter().enumerate() {
            prop_assert!((1..=script.split('\n').count()).contains(&(point.line as usize)));
            prop_assert!(logic.guard.is_none_or(|guard| (guard.test.0 as usize) < place));
        }
    }
}

#[test]
fn no_script_of_our_own_addon_is_traced() {
    let folder = Folder::with("func f():\n\tpass\n", &[]);
    for file in std::fs::read_dir("examples/godot/addons/feelbench").unwrap().flatten() {
        std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    assert_eq!(Vec::from_iter(traceable(&folder.project())), [PATH]);
}
