//! docs/reference.md is made from the declarations. `UPDATE_DOCS=1 cargo test reference` rewrites it.

use crate::cvar::{Declaration, Kind};
use crate::mechanics::ActorSpec;
use crate::run::built_in;
use crate::scene::SceneActor;
use crate::testing::registry;
use std::collections::BTreeMap;

fn table<const N: usize>(title: &str, heads: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let lines = [heads.map(String::from), [(); N].map(|()| "---".into())].into_iter().chain(rows);
    format!("\n{title}\n\n{}", lines.map(|cells| format!("| {} |\n", cells.join(" | "))).collect::<String>())
}

fn cvar_row(cvar: &Declaration) -> [String; 4] {
    let engine = cvar.engine_name.iter().map(|name| format!("<br>`{name}`")).collect::<String>();
    let allowed = match &cvar.kind {
        Kind::Float(bounds) | Kind::Int(bounds) | Kind::Curve { bounds, .. } => {
            format!("{} to {}", bounds.limits.start(), bounds.limits.end())
        }
        Kind::Choice(choices) => choices.join(", "),
        Kind::Bool | Kind::Text => String::new(),
    };
    let default = format!("{} {}", cvar.default, cvar.unit).trim_end().to_owned();
    [format!("`{}`{engine}", cvar.name), default, allowed, cvar.help.clone()]
}

fn actor_tables(mut actor: ActorSpec) -> String {
    let (name, mechanic) = (actor.name(), actor.mechanic().unwrap());
    let metrics =
        mechanic.all_metrics().map(|metric| [format!("`{}`", metric.name), metric.help.to_string()]);
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    for rule in &mechanic.catalog.events {
        let (reasons, reason) = (kinds.entry(&rule.kind).or_default(), format!("`{}`", rule.reason));
        reasons.extend((!reasons.contains(&reason)).then_some(reason));
    }
    let events = kinds.into_iter().map(|(kind, reasons)| [format!("`{kind}`"), reasons.join(", ")]);
    let columns = mechanic.catalog.signals.iter().map(|signal| &signal.name);
    let columns = columns.chain(mechanic.catalog.bands.iter().map(|band| &band.name));
    let columns: Vec<_> = columns.map(|name| format!("`{name}`")).collect();
    actor = actor.loadouts().into_iter().next().map_or(actor, |(_, equipped)| equipped);
    let fields = actor
        .fields()
        .into_iter()
        .map(|field| [format!("`{}`", field.path), field.unit.into(), field.help.into()]);
    table(&format!("## {name}"), ["Field", "Unit", "Meaning"], fields)
        + &table("Metrics:", ["Metric", "Meaning"], metrics)
        + &table("Events:", ["Kind", "Reasons"], events)
        + &format!("\nSignals and states, as `run --csv` names them: {}.\n", columns.join(", "))
}

#[test]
fn the_reference_is_current() {
    let scenes = built_in::names().map(|name| {
        [format!("`{name}`"), built_in::named(name, crate::testing::registry()).unwrap().description]
    });
    let cvars = registry().iter().map(|(_, cvar)| cvar_row(cvar));
    let text = "# Reference\n\n<!-- `UPDATE_DOCS=1 cargo test reference` writes this page. -->\n\nEvery built-in scene, CVar, actor field, metric and event.\n"
        .to_owned()
        + &table("## Scenes", ["Scene", "What happens"], scenes)
        + &table("## CVars", ["Name, and name in Unreal", "Default", "Hard limits", "Meaning"], cvars)
        + &ActorSpec::all().into_iter().map(actor_tables).collect::<String>();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == text, "run `UPDATE_DOCS=1 cargo test reference`");
}
