//! Opening presets, scenes, schemas and recordings.

use super::loading::{Loaded, RecordingUse};
use super::{Context, Files, Subject};
use crate::cvar::Values;
use crate::editor::document::{KeptRun, OpenPreset, OpenScene};
use crate::editor::effect::Effect;
use crate::editor::{Command, Notice, Place, VariantSource};
use crate::preset::Preset;
use crate::record::Tone;
use crate::record::file::is_recording;
use crate::run::{Plan, Scene, released};
use crate::text::{FileError, FileKind, Source};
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
        places.sort_by_cached_key(|place| match place.path().is_some_and(is_recording) {
            true => 2,
            false => u8::from(place.read().is_ok_and(|source| matches!(source.file_kind(), FileKind::Scene))),
        });
        self.questions.queue(places.into_iter().map(Command::Open));
    }

    pub(in crate::editor) fn open(&mut self, place: &Place, cx: &mut Context) -> Result<(), String> {
        let place = &place.refined();
        match place.path() {
            Some(path) if is_recording(path) => {
                return self.loading.start_recording(path, RecordingUse::Show);
            }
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
                if self.may_discard(Subject::Scene, command, cx.document) {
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

    /// Adds a preset or a recording to the variants.
    pub(in crate::editor) fn add_variant(&mut self, place: &Place, cx: &mut Context) -> Result<(), String> {
        if let Some(path) = place.path().filter(|path| is_recording(path)) {
            return self.loading.start_recording(path, RecordingUse::Variant);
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
            Some(Loaded::Recording(path, run, RecordingUse::Show)) => {
                self.remember(&Place::file(&path));
                let text = format!(
                    "A recording of {}: {:.1} s at {} Hz",
                    run.conditions.title,
                    run.duration_sec(),
                    run.hz
                );
                cx.effects.say(Tone::Info, crate::text::one_line(&text));
                cx.effects.push(Effect::ShowRecording(path, run));
            }
            Some(Loaded::Recording(path, run, RecordingUse::Variant)) => {
                let source = VariantSource::Run(KeptRun::new(run.into()));
                cx.effects.push(Effect::AddVariant(Place::file(&path).title(), source));
            }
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
