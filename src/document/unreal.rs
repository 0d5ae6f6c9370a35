//! The open preset and a running Unreal, kept in step from another thread.

use super::Workspace;
use crate::cvar::{CVarId, Declaration, Value, Values};
use crate::engines::export::{Format, Scope, select, select_where};
use crate::engines::unreal::remote_control::Unreal;
use crate::engines::{Exported, Standing, as_declared};
use crate::record::Tone;
use std::collections::{BTreeMap, HashSet};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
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

/// A value as the editor had it, and what the game made of it.
pub(crate) struct Sent {
    pub cvar: String,
    pub value: Value,
    pub read: Standing,
}

#[derive(Clone, Copy, PartialEq)]
enum Due {
    All,
    Changed,
}

struct Parcel {
    name: String,
    value: Value,
    cvar: Declaration,
}

enum News {
    /// By engine name.
    Sent(String, Sent),
    /// What the game holds, for the names that it knows.
    Pulled(Vec<(Parcel, Value)>),
    Failed(String),
}

struct Heartbeat {
    beats: Receiver<Result<(), String>>,
    _alive: Sender<()>,
}

#[derive(Default)]
pub(crate) struct UnrealLink {
    /// By engine name.
    pub sent: BTreeMap<String, Sent>,
    /// Present while each edit is pushed.
    heartbeat: Option<Heartbeat>,
    pub failure: Option<String>,
    /// What a push leaves out, or cannot vouch for.
    pub warnings: Vec<String>,
    game: Option<Unreal>,
    /// One transfer at a time, so that a slow game is sent the newest value and no backlog.
    news: Option<Receiver<News>>,
    pub(super) is_edited: bool,
}

impl Sent {
    pub fn standing(&self, values: &Values) -> Standing {
        let is_stale = self.read != Standing::Unknown && values.exactly(&self.cvar) != Some(&self.value);
        if is_stale { Standing::Waiting } else { self.read.clone() }
    }
}

impl UnrealLink {
    pub fn is_following(&self) -> bool {
        self.heartbeat.is_some()
    }

    pub(super) fn standing(&self, id: CVarId, values: &Values) -> Option<Standing> {
        let cvar = values.registry().get(id);
        let standing = self.sent.get(cvar.engine_name.as_ref().unwrap_or(&cvar.name))?.standing(values);
        Some(if self.failure.is_some() { Standing::Waiting } else { standing })
    }

    pub fn is_working(&self) -> bool {
        self.news.is_some()
    }
}

impl Parcel {
    fn of(own: &Exported) -> Self {
        Self { name: own.name.into(), value: own.value.clone(), cvar: own.cvar.clone() }
    }

    fn exported(&self) -> Exported<'_> {
        Exported { name: &self.name, value: &self.value, cvar: &self.cvar }
    }
}

/// Tells the editor something, and returns whether it still listens.
type Tell<'a> = &'a dyn Fn(News) -> bool;

impl Workspace {
    pub(super) fn transfer(&mut self, transfer: Transfer, url: &str) -> Result<(), String> {
        (self.unreal.heartbeat, self.unreal.news, self.unreal.failure) = (None, None, None);
        if transfer == Transfer::Stop {
            return Ok(());
        }
        let game = Unreal::at(url.trim())?;
        self.unreal.game = Some(game.clone());
        if transfer != Transfer::Pull {
            self.unreal.heartbeat = (transfer == Transfer::Follow).then(|| self.start_heartbeat(game));
            self.push(Due::All);
            return Ok(());
        }
        self.unreal.sent.clear();
        let values = self.document.preset.values();
        let parcels: Vec<_> = select(&values, Scope::All, Format::Console).0.iter().map(Parcel::of).collect();
        self.in_background(move |tell| {
            let mut pulled = Vec::new();
            for parcel in parcels {
                pulled.extend(game.get(&parcel.exported())?.map(|held| (parcel, held)));
            }
            tell(News::Pulled(pulled));
            Ok(())
        });
        Ok(())
    }

    /// Sends what the preset sets and what was sent before, since a value that has been reset must
    /// go back to its default in the game too.
    fn push(&mut self, due: Due) {
        let (values, sent) = (&self.preset_values, &self.unreal.sent);
        let is_owed = |id, cvar: &Declaration| {
            values.is_set(id) || sent.contains_key(cvar.engine_name.as_ref().unwrap_or(&cvar.name))
        };
        let (owed, warnings) = select_where(values, is_owed, Format::Console);
        let is_due = |own: &&Exported| {
            due == Due::All || sent.get(own.name).is_none_or(|sent| sent.value != *own.value)
        };
        let parcels: Vec<_> = owed.iter().filter(is_due).map(Parcel::of).collect();
        if due == Due::All {
            // The rest belong to a preset that is no longer open.
            let names: HashSet<_> = owed.iter().map(|own| own.name).collect();
            self.unreal.sent.retain(|name, _| names.contains(&**name));
        }
        self.unreal.warnings = warnings;
        let Some(game) = self.unreal.game.clone().filter(|_| !parcels.is_empty()) else { return };
        self.in_background(move |tell| {
            for parcel in parcels {
                let read = game.set(&parcel.exported()).map_err(|error| {
                    let Parcel { name, value, cvar } = &parcel;
                    if error.was_sent {
                        let sent =
                            Sent { cvar: cvar.name.clone(), value: value.clone(), read: Standing::Waiting };
                        tell(News::Sent(name.clone(), sent));
                    }
                    error.cause
                })?;
                if !tell(News::Sent(parcel.name, Sent { cvar: parcel.cvar.name, value: parcel.value, read }))
                {
                    break;
                }
            }
            Ok(())
        });
    }

    /// A game that restarts has lost its values, and only a call that fails can tell us so.
    fn start_heartbeat(&self, game: Unreal) -> Heartbeat {
        let ((beat, beats), (alive, stopped), wake) = (sync_channel(1), channel(), self.wake.clone());
        std::thread::spawn(move || {
            while stopped.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout)
                && beat.send(game.ping()).is_ok()
            {
                wake();
            }
        });
        Heartbeat { beats, _alive: alive }
    }

    fn fail(&mut self, cause: String) {
        if self.unreal.failure.replace(cause).is_none() {
            // An alarm would be cleared by the next move of the drag that met it.
            self.say(Tone::Caution, "Unreal is not taking values; the Game panel says why");
        }
    }

    fn in_background(&mut self, work: impl FnOnce(Tell) -> Result<(), String> + Send + 'static) {
        let ((sender, news), wake) = (channel(), self.wake.clone());
        self.unreal.news = Some(news);
        std::thread::spawn(move || {
            let tell = |news| sender.send(news).inspect(|()| wake()).is_ok();
            if let Err(cause) = work(&tell) {
                tell(News::Failed(cause));
            }
            drop(sender);
            wake();
        });
    }

    pub(super) fn keep_unreal_in_step(&mut self, wait: Duration) {
        match self.unreal.heartbeat.as_ref().and_then(|heartbeat| heartbeat.beats.try_recv().ok()) {
            Some(Err(cause)) => self.fail(cause),
            Some(Ok(())) if self.unreal.failure.is_some() && !self.unreal.is_working() => {
                self.push(Due::All);
                self.unreal.failure.take_if(|_| self.unreal.news.is_none());
            }
            _ => {}
        }
        loop {
            let link = &mut self.unreal;
            let may_push = link.is_following() && link.failure.is_none();
            match link.news.as_ref().map(|news| news.recv_timeout(wait)) {
                Some(Ok(News::Sent(name, sent))) => {
                    let is_answered = sent.read != Standing::Waiting;
                    link.sent.insert(name, sent);
                    if is_answered && link.failure.take().is_some() {
                        self.say(Tone::Good, "Unreal takes values again");
                    }
                }
                Some(Ok(News::Pulled(pulled))) => self.take_pulled(pulled),
                Some(Ok(News::Failed(cause))) => self.fail(cause),
                Some(Err(RecvTimeoutError::Disconnected)) => link.news = None,
                None if may_push && std::mem::take(&mut link.is_edited) => self.push(Due::Changed),
                Some(Err(RecvTimeoutError::Timeout)) | None => return,
            }
        }
    }

    fn take_pulled(&mut self, pulled: Vec<(Parcel, Value)>) {
        let (values, mut changes) = (self.document.preset.values(), Vec::new());
        for (Parcel { name, value, cvar }, held) in pulled {
            // Another preset, with another schema, may have been opened meanwhile.
            let Some(id) = values.registry().find_exact(&cvar.name) else { continue };
            let (value, read) = match as_declared(values.registry().get(id), &held) {
                Ok(held) => {
                    changes.extend((held != *values.get(id)).then(|| (id, held.clone())));
                    (held, Standing::Confirmed)
                }
                Err(_) => (value, Standing::Different(held.to_string())),
            };
            self.unreal.sent.insert(name, Sent { cvar: cvar.name, value, read });
        }
        let text = format!(
            "The game knows {} of these CVars; {} changed here",
            self.unreal.sent.len(),
            changes.len()
        );
        self.document.end_gesture();
        match self.document.set(changes) {
            Ok(()) => self.say(Tone::Good, text),
            Err(cause) => self.say(Tone::Alarm, cause),
        }
        self.note_edit();
        self.end_gesture();
    }
}
