//! Carrying out what one part needs of the others.

use super::Workspace;
use crate::editor::effect::{Effect, Effects};
use crate::editor::{Notice, PathPurpose, Question, RunSource, TransportCommand};
use crate::record::Tone;
use crate::remote::MAX_CVARS;

impl Workspace {
    pub(super) fn carry_out(&mut self, effects: Effects) {
        for effect in effects.0 {
            if let Err(cause) = self.try_effect(effect) {
                self.say(Tone::Alarm, cause);
            }
        }
    }

    pub(super) fn try_effect(&mut self, effect: Effect) -> Result<(), String> {
        if matches!(
            effect,
            Effect::OpenScene(_) | Effect::ShowRecording(..) | Effect::ShowGame | Effect::GameEnded { .. }
        ) {
            self.end_hand();
        }
        match effect {
            Effect::Say(notice) => {
                self.notice = Some(notice);
                return Ok(());
            }
            Effect::OpenPreset(preset) => {
                self.document.open_preset(preset);
                self.document.rename_game_cvars();
            }
            Effect::OpenScene(scene) => {
                self.playback.show_script_from_start();
                self.document.open_scene(scene);
            }
            Effect::UsePresetLoadout => self.document.use_preset_loadout()?,
            Effect::ReloadScene(scene) => self.document.open_scene(scene),
            Effect::EditScene(scene) => self.document.edit_scene(*scene)?,
            Effect::PresetSaved(preset) => self.document.note_preset_saved(preset),
            Effect::SceneSaved(scene) => self.document.note_scene_saved(scene),
            Effect::SetValues(values) => {
                self.document.end_gesture();
                self.document.set(values)?;
                self.document.end_gesture();
            }
            Effect::WrittenBack { agreed, theirs } => self.document.note_written_back(agreed, theirs),
            Effect::AddVariant(name, source) => {
                let letter = self.document.add_variant(&name, source, None)?;
                self.say(Tone::Info, format!("Variant {letter} is {name}"));
            }
            Effect::ShowRecording(path, run) => self.playback.show_recording(path, *run),
            Effect::ShowGame => self.playback.show(RunSource::Game, &self.document)?,
            Effect::DeclareGameCVars => self.declare_game_cvars(),
            Effect::AskToSendPreset { game, owner } => {
                self.files.ask_later(Question::SendPreset { game, owner })
            }
            Effect::GivePresetToGame => self.give_preset_to_game(),
            Effect::AskToLaunch(command) => self.files.ask_later(Question::Launch(command)),
            Effect::AgreeToLaunch(command) => {
                self.with_launcher(|launcher, spec, effects| launcher.agree(&command, spec, effects))
            }
            Effect::AskForGodot => self.files.ask_later(Question::Path(PathPurpose::Godot)),
            Effect::UseGodot(program) => {
                self.with_launcher(|launcher, spec, effects| launcher.choose_godot(program, spec, effects))
            }
            Effect::GameStarted(runner) => {
                let (name, warnings) = self.document.learn_game(runner.known_game());
                self.notice = Some(Notice::done(format!("{name} is launched"), &warnings));
                self.document.give_preset_to(&name);
                self.playback.use_game(runner);
            }
            Effect::GameEnded { is_coming_back } => {
                if !is_coming_back {
                    self.document.forget_game();
                }
                self.analysis.note_game_ended(is_coming_back && self.document.plays_a_copy());
                self.playback.drop_game(is_coming_back, &self.document);
            }
            Effect::EndHand => {
                self.end_hand();
                self.playback.move_playhead(TransportCommand::Restart);
                self.playback.move_playhead(TransportCommand::Play);
            }
        }
        self.refresh_values();
        Ok(())
    }

    fn give_preset_to_game(&mut self) {
        self.playback.game.iter().for_each(|stream| self.document.give_preset_to(stream.game()));
    }

    fn declare_game_cvars(&mut self) {
        self.give_preset_to_game();
        let declared = self.connections.game.server.as_ref().map(|server| server.cvars.declarations());
        let warnings = match self.document.preset.saved.unsaved_cvars().count() > 2 * MAX_CVARS {
            true => vec!["this preset can take no more games' CVars; start a new one".into()],
            false => self.document.declare(&declared.unwrap_or_default()),
        };
        let mut effects = Effects::default();
        self.connections.game.settle_declared(&self.document.preset.values(), &warnings, &mut effects);
        self.carry_out(effects);
    }
}
