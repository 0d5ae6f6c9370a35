//! Routing each command to the part that it is for.

use super::Workspace;
use crate::cvar::{CVarId, Declaration};
use crate::editor::document::console::{self, Line};
use crate::editor::document::{Input, KeptRun};
use crate::editor::effect::{Effect, Effects};
use crate::editor::files::Files;
use crate::editor::{
    Command, GridCommand, Place, RunSource, Subject, TransportCommand, VariantCommand, VariantSource,
};
use crate::record::{Note, OwnMetric, Tone};
use crate::run::Scene;
use crate::study::fit::WHOLE_SEC;

impl Workspace {
    pub(super) fn route(&mut self, command: Command, effects: &mut Effects) -> Result<(), String> {
        if self.ends_hand(&command) {
            if command == Command::Transport(TransportCommand::Restart) {
                return self.play_from_start();
            }
            self.end_hand();
        }
        let document = &mut self.document;
        match command {
            Command::Set(id, value) => document.set([(id, value)])?,
            Command::SetAll(changes) => document.set(changes)?,
            Command::SetTyped(id, typed) => _ = self.set_typed(id, &typed, effects)?,
            Command::Reset(id) => document.reset(id),
            Command::Revert => document.revert(),
            Command::UseRunValues => match document.use_values_of(self.playback.run())? {
                0 => effects.say(Tone::Good, "The preset has the run's values now. Undo takes it back"),
                count => effects
                    .say(Tone::Caution, format!("The preset has no CVar for {count} of the run's values")),
            },
            Command::UsePlayedValues => {
                document.use_played_values()?;
                effects.say(Tone::Good, "The preset has the take's values now. Undo takes it back");
            }
            Command::Console(line) => {
                self.pick_typed_value(&line)?;
                self.run_line(&line, effects)?
            }
            Command::EditScene(scene) => document.edit_scene(*scene)?,
            Command::Expect(expectations) => {
                let input = self.input();
                self.document.expect(expectations, input)?;
                let (owner, action) =
                    if input == Input::Take { ("take", "Save take") } else { ("scene", "Save scene") };
                effects.say(
                    Tone::Good,
                    format!(
                        "The check is added to the {owner}. Press {action} to use it with feelbench check"
                    ),
                );
            }
            Command::SetNotes(notes) => self.set_notes(notes)?,
            Command::SetPresetAbout(about) => document.set_about(about)?,
            Command::SetMetrics(metrics) => self.set_metrics(metrics)?,
            Command::SetTickRate(hz) => {
                document.set_tick_rate(hz, self.playback.take(document).cloned().as_ref())?
            }
            Command::Undo | Command::Redo => {
                if command == Command::Undo {
                    document.undo()
                } else {
                    document.redo()
                }
                // What was said of the step no longer holds.
                self.notice = None;
                // The step may bring back a scene from before a level changed.
                self.refresh_levels();
            }
            Command::Variant(command) => self.route_variant(command, effects)?,
            Command::Grid(command) => self.route_grid(command)?,
            Command::Take(command) => self.route_take(command, effects)?,
            Command::Hand(command) => self.route_hand(command, effects)?,
            Command::Try(trial) => document.trial = trial,
            Command::Adopt(trial) => {
                document.adopt(&trial)?;
                effects.say(Tone::Good, "Applied. Undo takes it back");
            }

            Command::Transport(command) => self.playback.move_playhead(command),
            Command::Show(source) => {
                let had_moment = self.moment().is_some();
                self.playback.show(source, &self.document, &self.game)?;
                if source != RunSource::Hand && (had_moment || self.moment().is_some()) {
                    self.loop_over_moment();
                }
            }
            Command::ClearLinkedRun => self.clear_linked(),

            Command::StartStudy(request) => {
                self.analysis.start_study(request, &self.playback, document, &self.game)?
            }
            Command::CancelStudy => self.analysis.stop_study(),

            Command::Unreal(transfer, url) => {
                self.connections.unreal.start(transfer, &url, &self.preset_values)?
            }
            Command::Link(command) => self.connections.link.apply(command, &self.preset_values, effects)?,

            Command::Launch => self.game.launch(document, effects),

            Command::PlotVariable(variable) => self.playback.plot_variable(variable),
            Command::OpenLine { file, line } => {
                let script =
                    self.game.script(&file).ok_or_else(|| format!("{file} is no script of the open game"))?;
                crate::editor::code_editor::open_line(&script.file, line)?
            }
            Command::PickNumber(name) => document.pick(&name)?,
            Command::PickValue(cvar) => self.pick_value(*cvar)?,
            Command::ShowObjects(is_wanted) => self.analysis.objects.is_wanted = is_wanted,

            Command::NewPreset => self.with_files(effects, Files::new_preset),
            Command::Open(place) => self.with_files(effects, |files, cx| files.open(&place, cx))?,
            Command::OpenAll(places) => self.files.open_all(places),
            Command::RemapLog => self.with_files(effects, Files::remap_log)?,
            Command::Save(subject) => self.with_files(effects, |files, cx| files.save(subject, cx))?,
            Command::AskPath(purpose) => self.files.ask_path(purpose),
            Command::Export(name, bytes) => self.files.export(name, bytes),
            Command::ExportAs(format) => self.files.export_as(format, document)?,
            Command::Import(path, section) => {
                self.with_files(effects, |files, cx| files.import(path, section, cx))?
            }
            Command::WriteBack => self.with_files(effects, Files::offer_write_back)?,
            Command::Answer(answer) => self.with_files(effects, |files, cx| files.answer(answer, cx))?,
            Command::Quit => self.with_files(effects, Files::quit),
        }
        Ok(())
    }

    fn pick_value(&mut self, cvar: Declaration) -> Result<(), String> {
        if self.document.registry().find_own(&cvar.name).is_none() {
            self.document.declare(&[cvar]).into_iter().next().map_or(Ok(()), Err)?;
            self.document.set_build(self.named_build().map(|(build, _)| build));
            self.refresh_values();
        }
        Ok(())
    }

    /// Makes a CVar of the game's value that a line of the console starts with, if that is none yet.
    fn pick_typed_value(&mut self, line: &str) -> Result<(), String> {
        let name = line.trim_start().split([' ', '=']).next().unwrap_or_default();
        let game = self.game.known().filter(|_| self.document.registry().find(name).is_none());
        match game.map(|game| game.cvar_named(name)) {
            Some(Ok(cvar)) => self.pick_value(cvar),
            Some(Err(cause)) if name.contains(':') => Err(cause),
            _ => Ok(()),
        }
    }

    fn route_variant(&mut self, command: VariantCommand, effects: &mut Effects) -> Result<(), String> {
        let document = &mut self.document;
        let playback = &self.playback;
        match command {
            VariantCommand::KeepShown if playback.abilities().replays => {
                effects.push(Effect::AddVariant(
                    document.values_title(),
                    VariantSource::Values(document.preset.values()),
                ));
            }
            VariantCommand::KeepShown => {
                let run = playback.share_run();
                let time_sec = playback.transport.time_sec;
                let name = format!("{} at {time_sec:.1} s", run.conditions.title);
                let letter =
                    document.add_variant(&name, VariantSource::Run(KeptRun::new(run)), Some(time_sec))?;
                effects.say(
                    Tone::Info,
                    format!("Kept as variant {letter}. Align it on an event to lay this moment over another"),
                );
            }
            VariantCommand::AddFile(place) => {
                self.with_files(effects, |files, cx| files.add_variant(&place, cx))?
            }
            VariantCommand::AddJump(name) => {
                self.with_files(effects, |files, cx| files.add_jump(&name, cx))?
            }
            VariantCommand::LayOver(stretch_sec) => {
                let run = playback.share_run();
                let name = playback
                    .recording_path()
                    .map_or(run.conditions.title.clone(), |path| Place::file(path).title());
                self.route(Command::Show(self.playback.source_of_scene()), effects)?;
                effects.push(Effect::LayOver { name, run, stretch_sec });
            }
            VariantCommand::Draw(name, stroke) => {
                let shown = playback.run();
                if let Some(signal) = shown.catalog.signal(&name) {
                    document.draw(shown, &shown.catalog.signals[signal], &stroke)?;
                }
            }
            VariantCommand::Shift(slot, shift_sec) => document.shift_variant(slot, shift_sec),
            VariantCommand::LineUp(slot) => self.line_up(slot, WHOLE_SEC),
            VariantCommand::Pair(slot, pairs) => self.pair_signals(slot, pairs),
            VariantCommand::AddLoadout(name) => {
                effects.push(Effect::AddVariant(name.clone(), VariantSource::Loadout(name)))
            }
            VariantCommand::AddRate(hz) => {
                let letter = document.add_rate_variant(hz)?;
                effects.say(Tone::Info, format!("Variant {letter} is this run at {hz} Hz"));
            }
            VariantCommand::SetRate(slot, hz) => document.set_variant_rate(slot, hz)?,
            VariantCommand::Remove(slot) => document.remove_variant(slot),
            VariantCommand::Rename(slot, name) => document.rename_variant(slot, &name),
            VariantCommand::AlignOn(kind) => document.aligned_on = kind,
            VariantCommand::Anchor(slot, time_sec) => document.anchor_variant(slot, time_sec),
            VariantCommand::Swap(slot) => {
                document.swap_with_variant(slot);
                let title = document.values_title();
                effects.say(
                    Tone::Info,
                    format!("The preset now holds the values of {title}, and saving it would keep them"),
                );
            }
        }
        Ok(())
    }

    /// Whether a command needs the take to be finished first.
    fn ends_hand(&self, command: &Command) -> bool {
        match command {
            Command::Transport(command) => self.playback.is_ended_by(*command),
            Command::Show(source) => *source != RunSource::Hand,
            Command::Save(subject) => matches!(subject, Subject::Take | Subject::Recording),
            _ => matches!(
                command,
                Command::SetTickRate(_)
                    | Command::Take(_)
                    | Command::WriteBack
                    | Command::SetNotes(_)
                    | Command::StartStudy(_)
                    | Command::Try(_)
                    | Command::Grid(GridCommand::Watch(..))
                    | Command::Quit
            ),
        }
    }

    /// Sets a CVar from text, and returns whether that made a whole CVar take fractions.
    fn set_typed(&mut self, id: CVarId, typed: &str, effects: &mut Effects) -> Result<bool, String> {
        // A game knows its own types.
        let has_game = self.connections.link.server.is_some() || self.document.game_info().is_some();
        let is_widened = !has_game && self.document.allow_fraction(id, typed);
        let cvar = self.document.registry().get(id);
        if is_widened {
            effects.say(Tone::Info, format!("{} takes fractions from now on", cvar.name));
        }
        self.document.set([(id, self.document.registry().parse(id, typed)?)]).map(|()| is_widened)
    }

    fn run_line(&mut self, line: &str, effects: &mut Effects) -> Result<(), String> {
        if ["help", "?"].contains(&line.trim()) {
            effects.say(Tone::Info, console::HELP);
            return Ok(());
        }
        let (id, is_widened) = match console::parse(line, self.values.registry(), &self.cvars_in_use())? {
            Line::Ask(id) => (id, false),
            Line::Set(id, typed) => (id, self.set_typed(id, typed, effects)?),
            Line::Reset(id) => self.route(Command::Reset(id), effects).map(|()| (id, false))?,
        };
        let more = if is_widened { ". It takes fractions from now on" } else { "" };
        effects.say(Tone::Info, console::describe(&self.document.values(), id) + more);
        Ok(())
    }

    /// A scene holds its own metrics. Those of any other run are kept under its title.
    fn set_metrics(&mut self, mut metrics: Vec<OwnMetric>) -> Result<(), String> {
        if self.playback.abilities().replays {
            let mut scene = Scene::clone(&self.document.scene.edited);
            scene.metrics = metrics;
            return self.document.edit_scene(scene);
        }
        let run = self.playback.run();
        run.check_own_metrics(&metrics).map_err(|error| error.cause)?;
        metrics.retain(|metric| !self.playback.fixed_metrics().contains(metric));
        self.document.set_run_metrics(&run.conditions.title, metrics);
        Ok(())
    }

    fn set_notes(&mut self, mut notes: Vec<Note>) -> Result<(), String> {
        notes.sort_by(|a, b| a.at_sec.total_cmp(&b.at_sec));
        Note::first_fault(&notes).map_or(Ok(()), |(_, cause)| Err(cause))?;
        self.document.end_gesture();
        match (self.playback.source(), &mut self.playback.linked) {
            (RunSource::Linked, Some(linked)) => linked.set_notes(notes),
            (RunSource::Recording, _) => {
                self.document.set_recording_notes(self.playback.recording_notes_key(), notes)
            }
            (RunSource::Take, _) => self.document.set_take_notes(notes),
            _ => self.document.set_script_notes(notes)?,
        }
        Ok(())
    }
}
