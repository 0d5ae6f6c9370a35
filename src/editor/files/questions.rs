//! The questions that keep opening, saving and quitting from losing work, and what waits on them.

use super::recovery::Unsaved;
use crate::editor::Command;
use std::collections::VecDeque;
use std::path::PathBuf;

/// Something that is saved to a file of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Preset,
    Scene,
    Take,
    /// The run on show, whole.
    Recording,
    Export,
    /// The preset that an import makes.
    Import,
}

impl Subject {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Preset => "preset",
            Self::Scene => "scene",
            Self::Take => "take",
            Self::Recording => "recording",
            Self::Export => "export",
            Self::Import => "imported preset",
        }
    }
}

/// What a path is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PathPurpose {
    Open,
    /// A preset, a recording or a log to compare with.
    Variant,
    Import,
    ImportFolder,
    /// An ini file or a project to update in place.
    ExportInto,
    /// A project's folder to open.
    OpenProject,
    /// A play log to open.
    OpenLog,
    /// Where an engine's program is.
    Program(&'static crate::engines::Program),
    Save(Subject),
}

/// What the editor needs to know before it can go on.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Question {
    /// There are unsaved edits. Yes saves, and no discards.
    Unsaved(Subject),
    /// Takes, variants or a game's run could not be kept for the next session, for this reason. Yes quits.
    NotKept(String),
    Path(PathPurpose),
    /// The file exists. Yes replaces it, and no asks for another.
    Overwrite(Subject, PathBuf),
    /// The file changed outside while there were edits here. Yes loads it, and no keeps the edits.
    Conflict(Subject),
    /// Yes restores what an editor that crashed had not saved, and no discards it.
    Restore(Box<Unsaved>),
    /// Which of these sections of a file to import.
    Section(PathBuf, Vec<String>),
    /// How a log is to be read.
    ReadLog(Box<super::LogQuestion>),
    /// What writing into an ini file or a project would change. Yes writes, and no asks for another place.
    WriteBack(Box<crate::engines::WriteBack>),
    /// The open scene names this command. Yes launches it, now and whenever it is named again.
    Launch(crate::game::CommandLine),
    /// `game` has linked, and the open preset is that of `owner`. Yes sends it, and no starts a new one.
    SendPreset {
        game: String,
        owner: String,
    },
    /// A summary and its details, which need only be read.
    Report(String, Vec<String>),
}

/// The user's answer to a question.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Answer {
    Yes,
    No,
    Cancel,
    Path(PathBuf),
    Section(String),
    Mapping(Box<crate::record::log::Mapping>),
    /// Whose version of the value of this name a write back is to keep.
    Choose(String, crate::engines::write_back::Side),
}

/// The one question that is open, and the commands that wait for its answer.
#[derive(Default)]
pub(super) struct Questions {
    open: Option<Question>,
    /// Questions that come once the waiting commands are done.
    set_aside: VecDeque<Question>,
    waiting: VecDeque<Command>,
    /// What the user has agreed that the waiting commands may discard.
    given_up: Vec<Subject>,
}

impl Questions {
    pub fn open(&self) -> Option<&Question> {
        self.open.as_ref()
    }

    pub fn ask(&mut self, question: Question) {
        self.open = Some(question);
    }

    /// Asks once nothing else is being asked or done, in place of any such question that has not been answered.
    pub fn ask_later(&mut self, question: Question) {
        let is_alike = |other: &Question| std::mem::discriminant(other) == std::mem::discriminant(&question);
        self.open.take_if(|open| is_alike(open));
        self.set_aside.retain(|other| !is_alike(other));
        match self.open.is_none() && self.waiting.is_empty() {
            true => self.ask(question),
            false => self.set_aside.push_back(question),
        }
    }

    /// Asks, and tries `command` again once that is settled.
    pub fn ask_before(&mut self, question: Question, command: Command) {
        self.ask(question);
        self.waiting.push_front(command);
    }

    /// Closes the open question, which is being answered.
    pub fn close(&mut self) -> Option<Question> {
        self.open.take()
    }

    /// Has these commands run in turn, ahead of a question that is open.
    pub fn queue(&mut self, commands: impl IntoIterator<Item = Command>) {
        self.set_aside.extend(self.open.take());
        self.waiting.extend(commands);
    }

    /// Drops the commands that wait.
    pub fn abandon(&mut self) {
        self.waiting.clear();
    }

    pub fn give_up(&mut self, subject: Subject) {
        self.given_up.push(subject);
    }

    pub fn is_given_up(&self, subject: Subject) -> bool {
        self.given_up.contains(&subject)
    }

    /// The next command that may run now.
    pub fn next_command(&mut self) -> Option<Command> {
        if self.open.is_none() && self.waiting.is_empty() {
            self.given_up.clear();
            self.open = self.set_aside.pop_front();
        }
        self.waiting.pop_front_if(|_| self.open.is_none())
    }
}
