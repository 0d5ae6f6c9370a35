//! Opening a play log, and asking how it is to be read where that is in doubt.

use super::loading::{Loaded, RunUse};
use super::{Context, Files, Question};
use crate::editor::document::logs::{KnownLayout, columns_of};
use crate::editor::effect::Effect;
use crate::record::Tone;
use crate::record::log::{Fault, Log, Mapping, Reading};
use std::path::Path;

/// A log whose mapping the user is asked for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LogQuestion {
    pub log: Log,
    /// The mapping to start from.
    pub mapping: Mapping,
    /// What came of reading the whole log with that, unless the user has asked to change it.
    pub fault: Option<Fault>,
    purpose: RunUse,
}

/// Where the mapping that a log was read with came from.
pub(super) enum MappedBy {
    /// The log itself told all.
    Log,
    Memory,
    /// The user has just chosen it, and it is to be remembered.
    User(Box<KnownLayout>),
}

/// What came of reading a log.
pub(super) enum LoadedLog {
    Read(Box<Reading>, RunUse, MappedBy),
    InDoubt(Box<LogQuestion>),
    /// It lists CVars, and so is to be imported.
    Dump,
}

/// Reads a log. A fault that no mapping could settle is an error.
fn read(log: Log, mapping: Mapping, purpose: RunUse, mapped_by: MappedBy) -> Result<LoadedLog, String> {
    match log.read(&mapping) {
        Ok(reading) => Ok(LoadedLog::Read(reading.into(), purpose, mapped_by)),
        // A fault of a mapping that the user has chosen may be mended by choosing again.
        Err(fault) if fault.setting.is_some() || mapping != Mapping::default() => {
            Ok(LoadedLog::InDoubt(LogQuestion { log, mapping, fault: Some(fault), purpose }.into()))
        }
        Err(fault) => Err(log.error(&fault).into()),
    }
}

impl Files {
    /// Starts to read a log, with the mapping that was last chosen for its columns.
    pub(super) fn open_log(&mut self, path: &Path, purpose: RunUse, cx: &Context) -> Result<(), String> {
        let memory = cx.document.log_memory().clone();
        self.loading.start_file(path, move |path| {
            let log = Log::open(&path)?;
            if purpose == RunUse::Show && crate::engines::import::lists_cvars(log.text()) {
                return Ok(Loaded::Log(path, LoadedLog::Dump));
            }
            let mapping = memory.mapping_for(&log);
            let mapped_by = if mapping == Mapping::default() { MappedBy::Log } else { MappedBy::Memory };
            Ok(Loaded::Log(path, read(log, mapping, purpose, mapped_by)?))
        })
    }

    /// Asks anew how the log that is open is to be read.
    pub(in crate::editor) fn remap_log(&mut self, cx: &mut Context) -> Result<(), String> {
        let path = cx.playback.recording_path().ok_or("no log is open")?;
        let memory = cx.document.log_memory().clone();
        self.loading.start_file(path, move |path| {
            let log = Log::open(&path)?;
            let question =
                LogQuestion { mapping: memory.mapping_for(&log), log, fault: None, purpose: RunUse::Show };
            Ok(Loaded::Log(path, LoadedLog::InDoubt(question.into())))
        })
    }

    /// Starts to read a log as the user has answered.
    pub(super) fn read_log_as(&mut self, question: LogQuestion, mapping: Mapping) -> Result<(), String> {
        let LogQuestion { log, purpose, .. } = question;
        self.loading.start_file(&log.path.clone(), move |path| {
            let layout =
                columns_of(&log, &mapping).map(|columns| KnownLayout { columns, mapping: mapping.clone() });
            Ok(Loaded::Log(
                path,
                read(log, mapping, purpose, layout.map_or(MappedBy::Log, |own| MappedBy::User(own.into())))?,
            ))
        })
    }

    pub(super) fn take_log(
        &mut self,
        path: &Path,
        loaded: LoadedLog,
        cx: &mut Context,
    ) -> Result<(), String> {
        match loaded {
            LoadedLog::Dump => self.import(path.into(), None, cx)?,
            LoadedLog::InDoubt(question) => self.questions.ask(Question::ReadLog(question)),
            LoadedLog::Read(reading, purpose, mapped_by) => {
                let Reading { run, warnings } = *reading;
                let name = run.conditions.title.clone();
                self.take_run(path, run, purpose, cx);
                match mapped_by {
                    MappedBy::User(layout) => cx.effects.push(Effect::RememberLayout(*layout)),
                    MappedBy::Memory if purpose == RunUse::Show => {
                        cx.effects
                            .say(Tone::Info, format!("{name} is read as the last log with its columns was"));
                    }
                    _ => {}
                }
                if !warnings.is_empty() {
                    let warnings: Vec<_> = warnings.iter().map(ToString::to_string).collect();
                    cx.effects.say(Tone::Caution, format!("{name}, {}", warnings.join("; ")));
                }
            }
        }
        Ok(())
    }
}
