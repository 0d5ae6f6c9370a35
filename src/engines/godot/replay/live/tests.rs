use super::*;
use crate::engines::godot::tests::Folder;
use crate::text::splice::apply;
use proptest::prelude::*;

/// A player's script once all of its values and numbers are live, and why each counts only at start-up.
fn made_live(script: &str) -> (String, BTreeMap<String, String>) {
    let project = Folder::with(script, &[]).project();
    let live = LiveValues::of(&project, &project.tunables);
    let (mut files, _) = live.splices(&project, &Vec::new());
    let cause = |value: &LiveValue| Some((value.tunable.cvar.name.clone(), value.start_up_cause.clone()?));
    let text = apply(script, files.remove("res://player.gd").unwrap_or_default());
    (text, live.values.iter().filter_map(cause).collect())
}

#[test]
fn a_value_that_is_read_only_as_its_node_starts_is_told_from_one_that_is_read_later() {
    let script = "extends CharacterBody3D\nconst EARLY = 1.0\nconst HELPED = 2.0\nconst WAITED = 3.0\nconst LATE = 4.0\n\
        func _ready():\n\tvelocity.x = EARLY\n\tset_up()\n\tawait get_tree().process_frame\n\tvelocity.y = WAITED\n\
        func set_up():\n\tvelocity.z = HELPED\n\
        func _physics_process(_delta):\n\tvelocity.x = LATE\n";
    let causes = [("player.EARLY", 7), ("player.HELPED", 12)]
        .map(|(name, line)| (name.into(), format!("player.gd:{line} reads it once, as its node starts")));
    assert_eq!(made_live(script).1, BTreeMap::from(causes));
}

#[test]
fn a_read_after_a_lambda_or_through_another_object_is_at_start_up_too() {
    let script = "extends CharacterBody3D\nconst INSIDE = 1.0\nconst AFTER = 2.0\n@export var height := 3.0\n\
        func _ready():\n\tready.connect(func(): velocity.x = INSIDE)\n\tvelocity.y = AFTER\n\tvelocity.z = owner.height\n";
    assert_eq!(made_live(script).1.keys().collect::<Vec<_>>(), ["player.AFTER", "player.height"]);
}

/// Declarations as people write them. `N` stands for its number, and `M` for that of the one before.
const DECLARATIONS: [&str; 9] = [
    "const VALUE_N = 7",
    "const VALUE_N := -2.5 # é",
    "const VALUE_N: float = VALUE_M * 2",
    "const VALUE_N = (\n\tVALUE_M # half\n\t/ 2.0\n)",
    "const VALUE_N = VALUE_M + \\\n\t1",
    "@export\nvar VALUE_N := 1e3",
    "@export var VALUE_N: float",
    "@onready var VALUE_N = VALUE_M",
    "@export var VALUE_N := 4.0:\n\tset(value):\n\t\tVALUE_N = value",
];

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    /// An error of the game's must name the line that the user has.
    #[test]
    fn every_line_keeps_its_place(
        declarations in prop::collection::vec(prop::sample::select(&DECLARATIONS[..]), 1..7),
        newline in prop::sample::select(&["\n", "\r\n"][..]),
    ) {
        let mut script = String::from("extends CharacterBody3D\nconst VALUE_0 = 3.0\n");
        for (before, text) in declarations.iter().enumerate() {
            let text = text.replace("_N", &format!("_{}", before + 1)).replace("_M", &format!("_{before}"));
            script += &format!("{text}\n## after {before}\n");
        }
        let script = script.trim_end().replace('\n', newline);
        let (live, _) = made_live(&script);
        let comments = |text: &str| -> Vec<_> {
            text.lines().enumerate().filter(|(_, line)| line.starts_with("##")).map(|(place, line)| (place, line.trim().to_owned())).collect()
        };
        prop_assert!(live.contains("static var VALUE_0"), "{}", live);
        prop_assert_eq!(comments(&live), comments(&script));
    }
}
