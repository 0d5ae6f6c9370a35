use super::{Outcome, Result, output};
use crate::cvar::Registry;
use crate::engines::{GameRef, read_scene};
use crate::mechanics::Library;
use crate::preset;
use crate::record::Provenance;
use crate::record::file::is_stored_run;
use crate::record::log::Mapping;
use crate::scene::SceneActor;
use crate::scene::level::{Level, is_level};
use crate::text::{FileKind, Source, one_line};
use serde_json::json;

#[derive(clap::Args)]
pub(super) struct Arguments {
    file: std::path::PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    log: Mapping,
}

fn facts(path: &std::path::Path, mapping: &Mapping) -> Result<serde_json::Value> {
    if is_stored_run(path) {
        let run = super::options::read_stored_run(path, mapping, false)?;
        let mut facts = json!({
            "kind": "recording", "scene": run.conditions.title, "hz": run.hz, "ticks": run.ticks,
            "duration_sec": run.duration_sec(), "hash": run.hash(), "bodies": run.conditions.bodies.len(),
            "signals": run.signals.len(), "events": run.events.len(), "metrics": run.metrics().count(),
            "expectations": run.results.checks.len(),
        });
        if run.conditions.provenance == Provenance::Log {
            let catalog = &run.catalog;
            facts["kind"] = "log".into();
            facts["signal_names"] = catalog.signals.iter().map(|signal| &*signal.name).collect();
            facts["band_names"] = catalog.bands.iter().map(|band| &*band.name).collect();
            facts["event_kinds"] = catalog.event_kinds().into();
            let space = run.conditions.space();
            facts["trail"] =
                run.conditions.view.map(|_| format!("in {}: {}", space.unit, space.axes.label())).into();
        }
        return Ok(facts);
    }
    if let Some(game) = GameRef::at(path) {
        let mut facts = serde_json::Map::new();
        facts.insert("kind".into(), format!("{}_project", game.engine.name().to_lowercase()).into());
        if let serde_json::Value::Object(of_project) = game.read()?.facts() {
            facts.extend(of_project);
        }
        return Ok(facts.into());
    }
    if is_level(path) {
        let level = Level::read(path)?;
        let mesh = &level.mesh;
        let warnings = &level.warnings;
        output::warn(warnings);
        let bounds_cm =
            mesh.bounds_cm.map(|corner| ((corner.as_dvec3() * 1e3).round() / 1e3 + 0.0).to_array());
        return Ok(
            json!({"kind": "level", "triangles": mesh.triangles().len(), "bounds_cm": bounds_cm, "warnings": warnings.len()}),
        );
    }
    let source = Source::read(path)?;
    let library = Library::new();
    Ok(match source.file_kind() {
        FileKind::Scene => {
            let scene = read_scene(&source, library.registry())?;
            output::warn(&scene.warnings());
            let mut facts = json!({
                "kind": "scene", "name": scene.name, "actor": scene.actor.name(), "duration_sec": scene.duration_sec,
                "bodies": scene.bodies.len(), "input_lines": scene.input.len(), "expectations": scene.expect.len(),
            });
            if let Some(command) = scene.actor.game().map(|spec| GameRef::of(spec).written_command()) {
                facts["command"] = json!(command.words);
                facts["folder"] = json!(command.folder.to_string_lossy());
            }
            facts
        }
        FileKind::Schema => {
            let mut extended = Registry::clone(library.registry());
            preset::declare_schema(&source, &mut extended)?;
            output::warn(&extended.shadow_warnings().collect::<Vec<_>>());
            json!({"kind": "schema", "cvars": extended.iter().filter(|(id, _)| !extended.is_built_in(*id)).count()})
        }
        FileKind::Preset => {
            let preset = library.preset(source)?;
            output::warn(preset.warnings());
            json!({"kind": "preset", "name": preset.name(), "values": preset.own.len(), "warnings": preset.warnings().len()})
        }
    })
}

pub(super) fn main(arguments: Arguments, out: &mut impl std::io::Write) -> Result {
    let facts = super::progress::loading(|| facts(&arguments.file, &arguments.log))?;
    if arguments.json {
        output::json(out, &facts)?;
        return Ok(Outcome::Success);
    }
    let plain = |value: &serde_json::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    // A project's values are a list, and get a table of their own.
    let values = facts["values"].as_array();
    let brief =
        facts.as_object().into_iter().flatten().filter(|(key, _)| *key != "values" || values.is_none());
    output::table(out, brief.map(|(key, value)| [key.clone(), plain(value)]))?;
    if let Some(values) = values {
        let row = |value: &serde_json::Value| {
            ["name", "value", "unit", "help"].map(|key| one_line(&plain(&value[key])))
        };
        writeln!(out)?;
        output::table(out, values.iter().map(row))?;
    }
    Ok(Outcome::Success)
}
