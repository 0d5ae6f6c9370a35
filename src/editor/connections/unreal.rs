//! A running Unreal, kept in step with the open preset from another thread.

use crate::cvar::{CVarId, Declaration, Value, Values};
use crate::editor::effect::{Effect, Effects};
use crate::engines::export::{Format, Scope, select, select_where};
use crate::engines::unreal::remote_control::{Unreal, as_sent};
use crate::game::live::{CVarSync, Precision, SyncStatus};
use crate::job::{Job, Waker};
use crate::record::Tone;
use std::time::Duration;

/// How often a game that is followed is asked whether it is still there.
const HEARTBEAT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Transfer {
    Push,
    /// Pushes, and then sends each edit.
    Follow,
    Pull,
    Stop,
}

/// Which values a push sends.
#[derive(Clone, Copy, PartialEq)]
enum Due {
    All,
    Changed,
}

/// What a transfer hears from the game.
enum Answer {
    /// What it holds under a name after a push; nothing if it has no such variable.
    Pushed(String, Option<Value>),
    /// Each CVar that it knows, and what it holds.
    Pulled(Vec<(Declaration, Value)>),
}

pub(crate) struct UnrealLink {
    /// The CVars that have been pushed or pulled.
    pub cvars: CVarSync,
    /// Why the game is not taking values.
    pub failure: Option<String>,
    /// What a push leaves out, or cannot vouch for.
    pub warnings: Vec<String>,
    link: Option<Unreal>,
    /// The transfer in progress. There is one at a time, so that a slow game is sent the newest value and
    /// no backlog.
    transfer: Job<Answer>,
    /// Runs while each edit is pushed. A game that restarts has lost its values, and only a call that
    /// fails can tell us so.
    heartbeat: Job<Result<(), String>>,
    is_edited: bool,
}

impl UnrealLink {
    pub(super) fn new(wake: &Waker) -> Self {
        Self {
            cvars: CVarSync::new(Precision::Exact),
            failure: None,
            warnings: Vec::new(),
            link: None,
            transfer: Job::new("the transfer to Unreal", wake),
            heartbeat: Job::new("the watch on Unreal", wake),
            is_edited: false,
        }
    }

    pub fn is_following(&self) -> bool {
        self.heartbeat.is_running()
    }

    pub fn is_working(&self) -> bool {
        self.transfer.is_running()
    }

    pub(super) fn status(&self, id: CVarId, values: &Values) -> Option<SyncStatus> {
        let (_, status) = self.cvars.tracked(id, values)?;
        Some(if self.failure.is_some() { SyncStatus::Waiting } else { status })
    }

    pub(super) fn note_edit(&mut self, values: &Values) {
        self.is_edited = true;
        self.cvars.look_up(values);
    }

    pub(in crate::editor) fn start(
        &mut self,
        transfer: Transfer,
        url: &str,
        values: &Values,
    ) -> Result<(), String> {
        self.heartbeat.cancel();
        self.transfer.cancel();
        self.failure = None;
        if transfer == Transfer::Stop {
            return Ok(());
        }
        let link = self.link.insert(Unreal::at(url.trim())?).clone();
        if transfer == Transfer::Pull {
            self.pull(link, values);
            return Ok(());
        }
        if transfer == Transfer::Follow {
            self.heartbeat.start(move |task| {
                while task.sleep(HEARTBEAT) {
                    task.send(link.ping());
                }
                Ok(())
            });
        }
        self.push(Due::All, values);
        Ok(())
    }

    fn pull(&mut self, link: Unreal, values: &Values) {
        self.cvars = CVarSync::new(Precision::Exact);
        let asked: Vec<_> = select(values, Scope::All, Format::Console)
            .0
            .iter()
            .map(|selected| (as_sent(selected), selected.value.clone()))
            .collect();
        self.transfer.start(move |task| {
            let mut pulled = Vec::new();
            for (cvar, ours) in asked.into_iter().take_while(|_| !task.progress.is_cancelled()) {
                pulled.extend(link.get(&cvar.name, &ours)?.map(|held| (cvar, held)));
            }
            task.send(Answer::Pulled(pulled));
            Ok(())
        });
    }

    /// Sends what the preset sets and what was sent before, since a value that has been reset must
    /// go back to its default in the game too.
    fn push(&mut self, due: Due, values: &Values) {
        let is_owed = |id, _: &Declaration| values.is_set(id) || self.cvars.tracked(id, values).is_some();
        let (owed, warnings) = select_where(values, is_owed, Format::Console);
        self.warnings = warnings;
        self.cvars.track_only(owed.iter().map(as_sent));
        if due == Due::All {
            self.cvars.forget_answers();
        }
        let mut sent = Vec::new();
        self.cvars.reconcile(values, |cvar, value| sent.push((cvar.name.clone(), value)));
        let Some(link) = self.link.clone().filter(|_| !sent.is_empty()) else { return };
        self.transfer.start(move |task| {
            for (name, value) in sent.into_iter().take_while(|_| !task.progress.is_cancelled()) {
                let held = link.set(&name, &value).map_err(|error| error.cause)?;
                task.send(Answer::Pushed(name, held));
            }
            Ok(())
        });
    }

    fn fail(&mut self, cause: String, effects: &mut Effects) {
        if self.failure.replace(cause).is_none() {
            // An alarm would be cleared by the next move of the drag that met it.
            effects.say(Tone::Caution, "Unreal is not taking values; the Game panel says why");
        }
    }

    /// Takes in the game's answers for up to `wait` each, and sends the edits made since.
    pub(in crate::editor) fn keep_in_step(&mut self, values: &Values, wait: Duration, effects: &mut Effects) {
        while let Some(beat) = self.heartbeat.next(Duration::ZERO) {
            match beat.flatten() {
                Err(cause) => self.fail(cause, effects),
                Ok(()) if self.failure.is_some() && !self.is_working() => {
                    self.push(Due::All, values);
                    self.failure.take_if(|_| !self.transfer.is_running());
                }
                Ok(()) => {}
            }
        }
        loop {
            match self.transfer.next(wait) {
                Some(Ok(Answer::Pushed(name, held))) => {
                    self.cvars.count_answer(&name);
                    self.cvars.hear(&name, held);
                    if self.failure.take().is_some() {
                        effects.say(Tone::Good, "Unreal takes values again");
                    }
                }
                Some(Ok(Answer::Pulled(pulled))) => self.take_pulled(pulled, values, effects),
                Some(Err(cause)) => self.fail(cause, effects),
                None if self.is_working() || !self.is_following() || self.failure.is_some() => return,
                None if std::mem::take(&mut self.is_edited) => self.push(Due::Changed, values),
                None => return,
            }
        }
    }

    fn take_pulled(&mut self, pulled: Vec<(Declaration, Value)>, values: &Values, effects: &mut Effects) {
        self.cvars.track_only(pulled.iter().map(|(cvar, _)| cvar.clone()));
        // Nothing is sent: this only notes our values, against which the game's are then told apart.
        self.cvars.reconcile(values, |_, _| ());
        for (cvar, held) in pulled {
            self.cvars.count_answer(&cvar.name);
            self.cvars.hear(&cvar.name, Some(held));
        }
        let known = self.cvars.ids().count();
        let changes = self.cvars.differences(values);
        effects.say(
            Tone::Good,
            format!("The game knows {known} of these CVars; {} changed here", changes.len()),
        );
        effects.push(Effect::SetValues(changes));
    }
}
