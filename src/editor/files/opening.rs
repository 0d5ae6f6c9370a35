//! Opening presets, scenes, schemas, recordings and logs.

use super::loading::{Loaded, RunUse};
use super::{Context, Files, Subject};
use crate::cvar::Values;
use crate::editor::document::{KeptRun, OpenPreset, OpenScene, ProjectKey};
use crate::editor::effect::Effect;
use crate::editor::{Command, Notice, Place, VariantSource};
use crate::preset::Preset;
use crate::record::file::{is_recording, is_stored_run};
use crate::record::log::is_log;
use crate::record::{Provenance, Run, Tone};
use crate::run::{Plan, Scene, released};
use crate::study::fit::{WHOLE_SEC, held_jump};
use crate::text::{FileError, FileKind, Source};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

impl Files {
    /// Reads a preset, and gives it the CVars that a game has declared.
    pub(super) fn parse_preset(&self, source: Source, cx: &Context) -> Result<Preset, FileError> {
        let open = &cx.document.preset.saved;
        let mut preset = self.library.preset(source)?;
        if preset.source.path.is_some() && preset.source.path == open.source.path {
            preset.declare(&open.unsaved_cvars().cloned().collect::<Vec<_>>());
        }
        let linked = cx.linked_cvars.map(|cvars| cvars.declarations());
        let launched = cx.game.build_for(cx.document, &preset, &preset.values()).map(|(_, cvars)| cvars);
        for cvars in linked.iter().chain(&launched) {
            let refused = preset.declare(cvars);
            preset.warnings.splice(0..0, refused);
        }
        Ok(preset)
    }

    fn replace_preset(&mut self, preset: Preset, cx: &mut Context) {
        cx.effects.push(Effect::OpenPreset(OpenPreset::new(preset)));
        cx.effects.push(Effect::UsePresetLoadout);
        self.exchange.written_into = None;
        self.preset_project = None;
    }

    /// Opens a preset, with no question about unsaved edits.
    pub(super) fn open_preset(&mut self, preset: Preset, cx: &mut Context) {
        cx.effects.push(Effect::Say(preset_notice(&preset)));
        self.remember(&Place::of(&preset.source));
        self.replace_preset(preset, cx);
    }

    pub(in crate::editor) fn new_preset(&mut self, cx: &mut Context) {
        if self.may_discard(Subject::Preset, Command::NewPreset, cx.document) {
            let blank = self.library.blank_preset();
            self.replace_preset(self.parse_preset(Source::clone(&blank.source), cx).unwrap_or(blank), cx);
        }
    }

    /// Has these opened in turn. One that cannot be opened does not keep the others from it.
    pub(in crate::editor) fn open_all(&mut self, mut places: Vec<Place>) {
        // A scene may set the preset's own CVars, and a recording is to stay on show.
        places.sort_by_cached_key(|place| match place.path().is_some_and(is_stored_run) {
            true => 2,
            false => u8::from(place.read().is_ok_and(|source| matches!(source.file_kind(), FileKind::Scene))),
        });
        self.questions.queue(places.into_iter().map(Command::Open));
    }

    pub(in crate::editor) fn open(&mut self, place: &Place, cx: &mut Context) -> Result<(), String> {
        let place = &place.refined();
        match place.path() {
            Some(path) if is_recording(path) => {
                return self.loading.start_recording(path, RunUse::Show);
            }
            Some(path) if is_log(path) && !path.is_dir() => return self.open_log(path, RunUse::Show, cx),
            Some(path) if matches!(place, Place::File(_)) && crate::engines::import::is_engine_file(path) => {
                return self.import(path.into(), None, cx);
            }
            _ if self.loading.start_if_slow(place, cx.document.registry()) => return Ok(()),
            _ => {}
        }
        let source = place.read()?;
        let command = Command::Open(place.clone());
        match source.file_kind() {
            FileKind::Scene => {
                let scene = OpenScene::read(place, cx.document.registry())?;
                let needs_new_preset = self.needs_new_preset(&scene.edited, cx.document);
                if self.may_discard(Subject::Scene, command.clone(), cx.document)
                    && (!needs_new_preset || self.may_discard(Subject::Preset, command, cx.document))
                {
                    if needs_new_preset {
                        self.replace_preset(self.library.blank_preset(), cx);
                    }
                    self.preset_project.get_or_insert_with(|| ProjectKey::of(&scene.edited));
                    self.loading.forget();
                    self.remember(place);
                    let notice = scene_notice(
                        &scene.edited,
                        cx.document.preset.values(),
                        self.library.blank_preset().values(),
                    );
                    cx.effects.push(Effect::OpenScene(scene));
                    cx.effects.push(Effect::UsePresetLoadout);
                    cx.effects.push(Effect::Say(notice));
                }
            }
            FileKind::Preset => {
                let preset = self.parse_preset(source, cx)?;
                if self.may_discard(Subject::Preset, command, cx.document) {
                    self.open_preset(preset, cx);
                }
            }
            FileKind::Schema => {
                // It opens as a new preset over it.
                let schema = crate::text::quoted(&source.label);
                let text =
                    format!("Preset(\n    version: 2,\n    schema: {schema},\n    values: {{\n    }},\n)\n");
                let preset = self.parse_preset(Source::new("untitled", &text)?, cx)?;
                if self.may_discard(Subject::Preset, command, cx.document) {
                    self.replace_preset(preset, cx);
                }
            }
        }
        Ok(())
    }

    /// Adds a preset, a recording or a log to the variants.
    pub(in crate::editor) fn add_variant(&mut self, place: &Place, cx: &mut Context) -> Result<(), String> {
        if let Some(path) = place.path().filter(|path| is_recording(path)) {
            return self.loading.start_recording(path, RunUse::Variant);
        }
        if let Some(path) = place.path().filter(|path| is_log(path)) {
            return self.open_log(path, RunUse::Variant, cx);
        }
        let open = &cx.document.preset;
        let values = if *place == open.place() {
            open.saved.values()
        } else {
            self.parse_preset(place.read()?, cx)?.values()
        };
        cx.effects.push(Effect::AddVariant(place.title(), VariantSource::Values(values)));
        Ok(())
    }

    /// Adds the jump of a shipped preset to the variants.
    pub(in crate::editor) fn add_jump(&mut self, name: &str, cx: &mut Context) -> Result<(), String> {
        let preset = self.library.file_or_shipped_preset(Path::new(name))?;
        let run = held_jump(name, preset.values())?.into();
        cx.effects.push(Effect::LayOver { name: name.into(), run, stretch_sec: WHOLE_SEC });
        Ok(())
    }

    /// Shows a recording or a log that has been read, or adds it to the variants.
    pub(super) fn take_run(&mut self, path: &Path, run: Run, purpose: RunUse, cx: &mut Context) {
        let name = Place::file(path).title();
        let is_log = run.conditions.provenance == Provenance::Log;
        match purpose {
            RunUse::Show => {
                self.remember(&Place::file(path));
                let (title, duration_sec) = (&run.conditions.title, run.duration_sec());
                let text = match is_log {
                    true => format!("The log {title}: {duration_sec:.1} s"),
                    false => format!("A recording of {title}: {duration_sec:.1} s at {} Hz", run.hz),
                };
                cx.effects.say(Tone::Info, crate::text::one_line(&text));
                cx.effects.push(Effect::ShowRecording(path.into(), run.into()));
            }
            // A log starts whenever its game did, so it is of no use from its start.
            RunUse::Variant if is_log => {
                cx.effects.push(Effect::LayOver { name, run: run.into(), stretch_sec: WHOLE_SEC })
            }
            RunUse::Variant => {
                cx.effects.push(Effect::AddVariant(name, VariantSource::Run(KeptRun::new(run.into()))))
            }
        }
    }

    /// Opens what another thread has read, if that is ready within `wait`. Says whether it was.
    pub(in crate::editor) fn finish_loading(
        &mut self,
        wait: Duration,
        cx: &mut Context,
    ) -> Result<bool, String> {
        if self.question().is_some() {
            return Ok(false);
        }
        match self.loading.finish(wait)? {
            None => return Ok(false),
            Some(Loaded::Scene(scene)) => self.open(&scene.place(), cx)?,
            Some(Loaded::Recording(path, run, purpose)) => self.take_run(&path, *run, purpose, cx),
            Some(Loaded::Log(path, loaded)) => self.take_log(&path, loaded, cx)?,
        }
        Ok(true)
    }
}

/// What to say of a preset that has been opened.
pub(super) fn preset_notice(preset: &Preset) -> Notice {
    let (tone, text) = match preset.warnings() {
        [] => (Tone::Info, preset.about.description.clone()),
        [only] => (Tone::Caution, only.to_string()),
        [first, rest @ ..] => (Tone::Caution, format!("{first} (and {} more)", rest.len())),
    };
    Notice { tone, text }
}

/// What to say of a scene that has been opened. A saved take is a bug report, so it is said when the
/// preset keeps one from playing as it was saved.
fn scene_notice(scene: &Arc<Scene>, preset: Values, defaults: Values) -> Notice {
    let start = |values| Plan::new(scene.clone(), released(scene, values), None).ok();
    let is_overridden = || {
        start(preset).zip(start(defaults)).is_some_and(|(with_preset, alone)| {
            let read = alone.cvars();
            read.into_iter().any(|id| with_preset.values.get(id) != alone.values.get(id))
        })
    };
    let (tone, text) = if let warnings @ [_, ..] = &scene.warnings()[..] {
        (Tone::Caution, warnings.join("; "))
    } else if scene.hz.is_some() && scene.actor.mechanic().is_some() && is_overridden() {
        (
            Tone::Caution,
            "The open preset overrides this take's values; the default preset plays it as saved".into(),
        )
    } else if scene.input.is_empty() && scene.actor.mechanic().is_some() {
        (Tone::Info, "Double-click the ground to put the actor there, then take over with the keys".into())
    } else {
        (Tone::Info, scene.description.clone())
    };
    Notice { tone, text }
}
