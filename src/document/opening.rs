//! Opening presets, scenes and schemas.

use super::open_preset::OpenPreset;
use super::open_scene::OpenScene;
use super::{Baseline, Command, Place, Question, Subject, Workspace, take};
use crate::link::host::Presence;
use crate::mechanics::registry;
use crate::preset::Preset;
use crate::record::Tone;
use crate::text::{FileError, FileKind, Source};

impl Workspace {
    pub(super) fn read_preset(&self, place: &Place) -> Result<Preset, FileError> {
        self.parse_preset(place.read()?)
    }

    pub(super) fn parse_preset(&self, source: Source) -> Result<Preset, FileError> {
        let (open, mut preset) = (&self.document.preset.saved, Preset::from_source(source, registry())?);
        if preset.source.path.is_some() && preset.source.path == open.source.path {
            preset.declare(&open.unfiled().cloned().collect::<Vec<_>>());
        }
        if let Some(host) = self.game.host.as_ref().filter(|host| !matches!(host.presence, Presence::Gone(_)))
        {
            let refused = preset.declare(&host.cvars.declarations());
            preset.warnings.splice(0..0, refused);
        }
        Ok(preset)
    }

    fn replace_preset(&mut self, preset: Preset) {
        self.document.open_preset(OpenPreset::new(preset));
        self.exchange.written_into = None;
    }

    /// With no question about unsaved edits.
    pub(super) fn open_preset_file(&mut self, place: &Place) -> Result<(), String> {
        let preset = self.read_preset(place)?;
        self.say_opened(&preset);
        self.replace_preset(preset);
        self.files.remember(place);
        Ok(())
    }

    pub(super) fn new_preset(&mut self) {
        if self.may_discard(Subject::Preset, Command::NewPreset) {
            let blank = Preset::blank(registry());
            self.replace_preset(self.parse_preset(Source::clone(&blank.source)).unwrap_or(blank));
        }
    }

    /// A file that cannot be opened does not keep the others from it.
    pub(super) fn open_all(&mut self, places: Vec<Place>) -> Result<(), String> {
        let (mut result, question) = (Ok(()), self.files.question.take());
        for (index, place) in places.iter().enumerate() {
            result = result.and(self.open(place));
            if self.files.question.is_some() {
                // An import's own questions carry it through; unsaved work has it tried again.
                let next = index + usize::from(!matches!(self.files.question, Some(Question::Unsaved(_))));
                self.files.interrupted = Some(Command::OpenAll(places[next..].to_vec()));
                return result;
            }
        }
        self.files.question = question;
        result
    }

    pub(super) fn open(&mut self, place: &Place) -> Result<(), String> {
        let place = &place.refined();
        if let Place::File(path) = place
            && crate::engines::import::is_engine_file(path)
        {
            return self.import(path.clone(), None);
        }
        if !self.is_quick_to_open(place) {
            return Ok(());
        }
        let (source, command) = (place.read()?, Command::Open(place.clone()));
        match source.file_kind() {
            FileKind::Scene => {
                let scene = OpenScene::read(place)?;
                if self.may_discard(Subject::Scene, command) {
                    self.player.end_hand(&mut self.document);
                    self.player.show_script_from_start();
                    self.document.open_scene(scene);
                    self.loading = Default::default();
                    self.files.remember(place);
                    self.say_opened_scene();
                }
            }
            FileKind::Preset => {
                self.parse_preset(source)?;
                if self.may_discard(Subject::Preset, command) {
                    self.open_preset_file(place)?;
                }
            }
            FileKind::Schema => {
                // It opens as a new preset over it.
                let text = format!(
                    "Preset(\n    version: 1,\n    schema: {},\n    values: {{\n    }},\n)\n",
                    crate::text::quoted(&source.label)
                );
                let preset = self.parse_preset(Source::new("untitled", &text)?)?;
                if self.may_discard(Subject::Preset, command) {
                    self.replace_preset(preset);
                }
            }
        }
        Ok(())
    }

    pub(super) fn say_opened(&mut self, preset: &Preset) {
        match preset.warnings() {
            [] => self.say(Tone::Info, &preset.description),
            [only] => self.say(Tone::Caution, only.to_string()),
            [first, rest @ ..] => self.say(Tone::Caution, format!("{first} (and {} more)", rest.len())),
        }
    }

    /// A saved take is a bug report, so say when the preset keeps it from playing as it was saved.
    fn say_opened_scene(&mut self) {
        let (scene, values) = (self.document.scene.edited.clone(), self.document.preset.values());
        let alone = take::plan(scene.clone(), crate::cvar::Values::defaults(registry().clone()), None);
        let differs = |alone: crate::run::Plan| {
            let with_preset = take::plan(scene.clone(), values, None);
            with_preset.is_ok_and(|plan| {
                registry().iter().any(|(id, _)| plan.values.get(id) != alone.values.get(id))
            })
        };
        if let warnings @ [_, ..] = &scene.warnings()[..] {
            return self.say(Tone::Caution, warnings.join("; "));
        }
        match scene.hz.is_some() && alone.is_ok_and(differs) {
            true => self.say(
                Tone::Caution,
                "The open preset overrides this take's values; the default preset plays it as saved",
            ),
            false if scene.input.is_empty() => self.say(
                Tone::Info,
                "Double-click the ground to put the actor there, then take over with the keys",
            ),
            false => self.say(Tone::Info, &scene.description),
        }
    }

    pub(super) fn pin(&mut self, place: &Place) -> Result<(), String> {
        let open = &self.document.preset;
        let values =
            if *place == open.place() { open.saved.values() } else { self.read_preset(place)?.values() };
        self.document.content.baseline = Some(Baseline::new(place.title(), values));
        Ok(())
    }
}
