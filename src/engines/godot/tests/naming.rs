//! Whatever is edited around a stored name, it means its own number or is refused.

use super::{Folder, LEVEL};
use crate::cvar::{Origin, Registry, Value, Values};
use proptest::prelude::*;
use proptest::sample::Index;

/// The mark after the number that is tuned. A comment plays no part in a name.
const MARK: &str = " # this";

/// Statements that give their numbers the same name, and some that are twins.
fn any_statement() -> impl Strategy<Value = String> {
    let shapes = [
        "velocity.y = #",
        "velocity.y = minf(velocity.y, #)",
        "velocity.y += #",
        "if up:\n\t\tvelocity.y = #",
    ];
    (prop::sample::select(shapes.to_vec()), prop::sample::select(vec!["-300.0", "900.0", "5.0"]))
        .prop_map(|(shape, number)| shape.replace('#', number))
}

fn script(statements: &[String]) -> String {
    format!("func step(up):\n\t{}\n", statements.join("\n\t"))
}

/// A level with these nodes, each an enemy with this speed.
fn level(nodes: &[(String, String)]) -> String {
    let node = |(name, speed): &(String, String)| {
        format!(
            "[node name=\"{name}\" type=\"Node\" parent=\".\"]\nscript = ExtResource(\"2\")\nspeed = {speed}\n"
        )
    };
    let script = "[ext_resource type=\"Script\" path=\"res://enemy.gd\" id=\"2\"]\n[node name=\"Level\"";
    LEVEL.replace("[node name=\"Level\"", script) + &nodes.iter().map(node).collect::<String>()
}

/// Stores the value whose literal ends just before `after` in the first project, and sets it to 77 in the second.
/// Returns the file that this gives, unless it is refused.
fn tuned([before, edited]: [Folder; 2], file: &str, after: &str) -> Option<String> {
    let (project, path) = (before.project(), format!("res://{file}"));
    let end = project.text(&path).find(after).unwrap();
    let in_file = project.tunables.iter().filter(|own| own.site.file == path && own.site.span.end <= end);
    let cvar = &in_file.max_by_key(|own| own.site.span.end).unwrap().cvar;
    let mut registry = Registry::default();
    registry.add(cvar.clone()).unwrap();
    let (id, mut values) = (registry.resolve(&cvar.name).unwrap(), Values::defaults(registry.into()));
    values.set(id, Value::Float(77.0), Origin::CommandLine);
    let project = edited.project();
    let changes = project.changes_of(&project.set_values(&values).ok()?).ok()?;
    Some(super::changed_files(&project, &changes).remove(&path).expect("it is tuned if it is not refused"))
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn a_bare_number_stays_on_its_line_as_lines_are_added(
        mut statements in prop::collection::vec(any_statement(), 1..4),
        pick in any::<Index>(),
        added in prop::collection::vec((any::<Index>(), any_statement()), 1..4),
    ) {
        let own = pick.get(&statements).clone();
        *pick.get_mut(&mut statements) += MARK;
        let before = Folder::with(&script(&statements), &[]);
        for (place, statement) in added {
            statements.insert(place.index(statements.len() + 1), statement);
        }
        match tuned([before, Folder::with(&script(&statements), &[])], "player.gd", MARK) {
            Some(text) => prop_assert!(text.lines().all(|line| line.contains("77.0") == line.contains(MARK)), "{}", text),
            // Only a line that is just like it, number and all, leaves any doubt.
            None => prop_assert!(statements.contains(&own), "{}", script(&statements)),
        }
    }

    #[test]
    fn a_nodes_value_stays_on_that_node_as_nodes_come_go_and_move(
        speeds in prop::collection::vec("[56]\\.0", 5),
        [first, second] in [0, 1].map(|_| prop::sample::subsequence(vec![0, 1, 2, 3, 4], 1..5).prop_shuffle()),
        pick in any::<Index>(),
    ) {
        let own = *pick.get(&first);
        let folder = |order: &[usize]| {
            let node = |n: &usize| (format!("Bat{n}"), format!("{}{}", speeds[*n], if *n == own { " ; this" } else { "" }));
            let level = level(&order.iter().map(node).collect::<Vec<_>>());
            Folder::with("", &[("level.tscn", &level), ("enemy.gd", "@export var speed = 1.0")])
        };
        let text = tuned([folder(&first), folder(&second)], "level.tscn", " ; this");
        prop_assert_eq!(text.is_some(), second.contains(&own));
        prop_assert!(text.is_none_or(|text| text.contains("77.0 ; this") && text.matches("77.0").count() == 1));
    }
}
