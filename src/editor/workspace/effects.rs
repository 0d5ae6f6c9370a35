//! Carrying out what one part needs of the others.

use super::Workspace;
use crate::cvar::Declaration;
use crate::editor::effect::{Effect, Effects};
use crate::editor::{Notice, PathPurpose, Question, RunSource, TransportCommand};
use crate::game::MAX_CVARS;
use crate::record::Tone;
use crate::scene::GameBuild;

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
            Effect::OpenScene(_)
                | Effect::ShowRecording(..)
                | Effect::ShowLinked
                | Effect::GameRelaunching { .. }
                | Effect::GameReplaced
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
                self.document.set_build(self.named_build().map(|(build, _)| build));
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
            Effect::ReplaceVariant(name, source) => {
                self.document.forget_variant(&name);
                self.try_effect(Effect::AddVariant(name, source))?
            }
            Effect::LayOver { name, run, stretch_sec } => self.lay_over(&name, run, stretch_sec)?,
            Effect::PlaceAsFitted { run_id, shift_sec, turned } => {
                self.place_as_fitted(run_id, shift_sec, &turned)
            }
            Effect::RememberLayout(layout) => self.document.remember_layout(layout),
            Effect::ShowRecording(path, run) => self.playback.show_recording(path, *run),
            Effect::ShowLinked => self.playback.show(RunSource::Linked, &self.document, &self.game)?,
            Effect::DeclareLinkedCVars => self.declare_linked_cvars(),
            Effect::AskToSendPreset { game, owner } => {
                self.files.ask_later(Question::SendPreset { game, owner })
            }
            Effect::GivePresetToGame => self.give_preset_to_game(),
            Effect::AskToLaunch(command) => self.files.ask_later(Question::Launch(command)),
            Effect::AgreeToLaunch(command) => {
                self.with_game(|game, document, effects| game.agree(&command, document, effects))
            }
            Effect::AskForProgram(program) => {
                self.files.ask_later(Question::Path(PathPurpose::Program(program)))
            }
            Effect::UseProgram(program, path) => {
                self.with_game(|game, document, effects| game.use_program(program, path, document, effects))
            }
            Effect::GameStarted => {
                if let Some((build, cvars)) = self.named_build() {
                    let text = format!("{} is launched", build.info.name);
                    let warnings = self.document.learn_build(build, &cvars);
                    // Whether a new take replays as it was played matters more.
                    if !self.game.is_launched_for_player || !warnings.is_empty() {
                        self.notice = Some(Notice::done(text, &warnings));
                    }
                }
            }
            Effect::GameRelaunching { had_a_copy } => {
                self.document.set_build(self.named_build().map(|(build, _)| build));
                self.playback.await_new_build();
                if !had_a_copy {
                    self.analysis.stop_study_of_game();
                }
            }
            Effect::GameReplaced => {
                self.document.set_build(None);
                self.playback.forget_runs(&self.document);
                self.pictures.forget();
                self.analysis.stop_study_of_game();
            }
            Effect::EndHand => {
                // What was played in another window has yet to be seen here.
                let is_unseen = !self.playback.abilities().takes_keys;
                let taken_over = self.playback.hand_ticks().unwrap_or(0);
                self.end_hand();
                if is_unseen {
                    // A take may begin in a menu, where there is nothing to see.
                    let run = self.playback.run();
                    let start = (taken_over..run.ticks).find(|tick| run.actor(*tick).is_some()).unwrap_or(0);
                    self.playback.move_playhead(TransportCommand::Seek(run.time_sec(start)));
                    self.playback.move_playhead(TransportCommand::Play);
                }
            }
        }
        self.refresh_values();
        Ok(())
    }

    /// The build of the scene's game as the open preset names it, and the CVars for that preset to declare.
    pub(super) fn named_build(&self) -> Option<(GameBuild, Vec<Declaration>)> {
        let preset = &self.document.preset;
        self.game.build_for(&self.document, &preset.saved, &preset.values())
    }

    fn give_preset_to_game(&mut self) {
        if let Some(linked) = &self.playback.linked {
            self.document.give_preset_to(linked.game_name());
        }
    }

    fn declare_linked_cvars(&mut self) {
        self.give_preset_to_game();
        let declared = self.connections.link.server.as_ref().map(|server| server.cvars.declarations());
        let warnings = match self.document.preset.saved.unsaved_cvars().count() > 2 * MAX_CVARS {
            true => vec!["this preset can take no more games' CVars; start a new one".into()],
            false => self.document.declare(&declared.unwrap_or_default()),
        };
        let mut effects = Effects::default();
        self.connections.link.settle_declared(&self.document.preset.values(), &warnings, &mut effects);
        self.carry_out(effects);
    }
}
