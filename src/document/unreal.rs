//! The open preset and a running Unreal, kept in step from another thread.

use super::Workspace;
use crate::cvar::{Declaration, Value};
use crate::engines::export::{Exported, Format, Scope, select};
use crate::engines::import::as_declared;
use crate::engines::remote_control::{ReadBack, Unreal};
use crate::record::Tone;
use std::collections::{BTreeMap, HashSet};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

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
    pub read: ReadBack,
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

#[derive(Default)]
pub(crate) struct UnrealLink {
    /// By engine name.
    pub sent: BTreeMap<String, Sent>,
    pub is_following: bool,
    pub failure: Option<String>,
    /// What a push leaves out, or cannot vouch for.
    pub warnings: Vec<String>,
    game: Option<Unreal>,
    /// One transfer at a time, so that a slow game is sent the newest value and no backlog.
    news: Option<Receiver<News>>,
    pub(super) is_edited: bool,
}

impl UnrealLink {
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
        (self.unreal.is_following, self.unreal.news, self.unreal.failure) = (false, None, None);
        if transfer == Transfer::Stop {
            return Ok(());
        }
        let game = Unreal::at(url.trim())?;
        self.unreal.game = Some(game.clone());
        if transfer != Transfer::Pull {
            self.unreal.is_following = transfer == Transfer::Follow;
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
        let values = self.document.preset.values();
        let (set, warnings) = select(&values, Scope::Set, Format::Console);
        let (set, link): (HashSet<_>, _) = (set.iter().map(|own| own.name).collect(), &self.unreal);
        let parcels: Vec<_> = select(&values, Scope::All, Format::Console)
            .0
            .iter()
            .filter(|own| set.contains(own.name) || link.sent.contains_key(own.name))
            .filter(|own| {
                due == Due::All || link.sent.get(own.name).is_none_or(|sent| sent.value != *own.value)
            })
            .map(Parcel::of)
            .collect();
        self.unreal.warnings = warnings;
        self.unreal.sent.retain(|_, _| due == Due::Changed);
        let Some(game) = self.unreal.game.clone().filter(|_| !parcels.is_empty()) else { return };
        self.in_background(move |tell| {
            for parcel in parcels {
                let read = game.set(&parcel.exported())?;
                if !tell(News::Sent(parcel.name, Sent { cvar: parcel.cvar.name, value: parcel.value, read }))
                {
                    break;
                }
            }
            Ok(())
        });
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
        loop {
            let link = &mut self.unreal;
            match link.news.as_ref().map(|news| news.recv_timeout(wait)) {
                Some(Ok(News::Sent(name, sent))) => drop(link.sent.insert(name, sent)),
                Some(Ok(News::Pulled(pulled))) => self.take_pulled(pulled),
                Some(Ok(News::Failed(cause))) => {
                    (link.is_following, link.failure) = (false, Some(cause));
                    // An alarm would be cleared by the next move of the drag that met it.
                    self.say(Tone::Caution, "Nothing more is sent to Unreal; the Game panel says why");
                }
                Some(Err(RecvTimeoutError::Disconnected)) => link.news = None,
                None if link.is_following && std::mem::take(&mut link.is_edited) => self.push(Due::Changed),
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
                    (held, ReadBack::Confirmed)
                }
                Err(_) => (value, ReadBack::Different(held.to_string())),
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
