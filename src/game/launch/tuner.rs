//! Keeping a game in its own window up with the editor's values and tag.

use super::connection::Stop;
use super::session::{Arriving, Session};
use crate::cvar::{Origin, Values, as_declared};
use crate::game::driver::{Cue, Heard};
use crate::job::Progress;
use crate::run::{Remote, TimedValue};
use std::time::{Duration, Instant};

/// How often the values are looked at. A change that waited for the game's next report would be a frame later.
const LOOK_EVERY: Duration = Duration::from_millis(3);

/// What one process has been told.
pub(super) struct Tuner<'a> {
    remote: &'a Remote,
    /// The values that its run began with.
    start: &'a Values,
    told: Values,
    tag: String,
    /// The remote's revision when it was last looked at.
    revision: usize,
}

impl<'a> Tuner<'a> {
    /// For a process that began with the values `start`, and now has those of `held`.
    pub fn new(remote: &'a Remote, start: &'a Values, held: Values) -> Self {
        Self { remote, start, told: held, tag: String::new(), revision: 0 }
    }

    /// The next thing that the process says, if that comes by the deadline. Until then it is told of each change.
    pub fn hear(
        &mut self,
        session: &mut Session,
        arriving: &mut Arriving,
        deadline: Option<Instant>,
        progress: &Progress,
    ) -> Result<Heard, Stop> {
        loop {
            // A game that has gone may have said more before it went.
            match self.keep_up(session, arriving) {
                Ok(()) | Err(Stop::Closed) => {}
                Err(stop) => return Err(stop),
            }
            match session.hear(arriving, Some(Instant::now() + LOOK_EVERY), progress) {
                Err(Stop::TimedOut) if deadline.is_none_or(|deadline| Instant::now() < deadline) => {}
                heard => return heard,
            }
        }
    }

    /// Tells the process what has changed.
    fn keep_up(&mut self, session: &mut Session, arriving: &mut Arriving) -> Result<(), Stop> {
        let Some((wanted, tag)) = self.remote.wanted_since(&mut self.revision) else { return Ok(()) };
        let takes_edits = arriving.takes_edits();
        let mut say = |cue: Cue| {
            if !takes_edits {
                return Ok(Some("this game takes its values only as it starts".into()));
            }
            match session.driver.cue(&cue, self.start) {
                Ok(line) => session.connection.say(&line, session.timeouts.frame).map(|()| None),
                Err(refusal) => Ok(Some(refusal.to_string())),
            }
        };
        let registry = self.start.registry();
        let mut edits = Vec::new();
        for (wanted_id, cvar) in
            wanted.registry().iter().filter(|(id, _)| !wanted.registry().is_built_in(*id))
        {
            let value = wanted.get(wanted_id);
            match registry
                .find_exact(&cvar.name)
                .and_then(|id| Some((id, as_declared(registry.get(id), value).ok()?)))
            {
                Some((id, value)) if value != *self.told.get(id) => {
                    edits.push(TimedValue { tick: 0, id, value })
                }
                Some(_) => {}
                None => {
                    let cause =
                        (*value != cvar.default).then(|| "it was picked after the game had started".into());
                    arriving.note_reach(&cvar.name, cause);
                }
            }
        }
        // All of a swap lands on one tick. Only where that is refused is each value told alone.
        if !edits.is_empty() && say(Cue::Edits(edits.clone()))?.is_some() {
            for edit in &edits {
                let refusal = say(Cue::Edits(vec![edit.clone()]))?;
                let is_as_at_start = edit.value == *self.start.get(edit.id);
                arriving.note_reach(&registry.get(edit.id).name, refusal.filter(|_| !is_as_at_start));
            }
        }
        for edit in edits {
            self.told.set(edit.id, edit.value, Origin::Edited);
        }
        if tag != self.tag {
            say(Cue::Tag(tag.clone()))?;
            self.tag = tag;
        }
        Ok(())
    }
}
