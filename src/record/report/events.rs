//! A game's events as its run keeps them, each with the line of code that it came of.

use super::catalog::Decides;
use super::{ReportedEvent, RunBuilder};
use crate::record::trace::{Effect, Subject};
use crate::record::{REFUSED_KIND, Rule, SIGNAL_KIND, Standing, Tone};

/// Whether an event says that the player has begun to rise.
pub(in crate::record) fn is_lift(kind: &str, reason: &str) -> bool {
    matches!((kind, reason), ("take_off", "jump") | super::player::PUSHED)
}

/// What the cause of one of the player's events, a script's signal or a game's own event is looked for as.
fn subject_of(event: &ReportedEvent) -> Subject {
    match (&*event.kind, &*event.reason) {
        (kind, reason) if is_lift(kind, reason) => Subject::Lift,
        ("take_off" | "landing" | "wall" | "ceiling", _) => Subject::Move,
        ("player", "teleport") => Subject::Teleport,
        ("player", "gone") => Subject::Loss,
        super::NOT_A_NUMBER => Subject::NotANumber,
        ("game", "restart") => Subject::Effect(Effect::ChangeScene),
        ("game", "pause") => Subject::Effect(Effect::Pause),
        ("game", "quit") => Subject::Effect(Effect::Quit),
        (SIGNAL_KIND, name) | (name, _) => Subject::Effect(Effect::Emit(name.into())),
    }
}

impl RunBuilder {
    /// Adds the events of the tick that is being recorded. The first that has no room is told of.
    pub(super) fn add_events(&mut self, events: &[ReportedEvent], standing: Standing) -> Result<(), String> {
        let mut outcome = Ok(());
        for event in events {
            outcome = outcome.and(self.add_event(event, standing));
        }
        outcome
    }

    fn add_event(&mut self, event: &ReportedEvent, standing: Standing) -> Result<(), String> {
        let rule = self.catalog.rule(Decides::Event(standing), event.clone())?;
        self.widen_recorder();
        let tick = self.run().ticks;
        let caused = self.trace.as_mut().and_then(|trace| {
            let subject = subject_of(event);
            if subject == Subject::Lift {
                trace.presses.note_jump(tick);
            }
            let blame = trace.cause_of(subject, event.entries_before.unwrap_or(usize::MAX))?;
            Some((self.labels.of_both(&event.text, &blame.text), Some(trace.id_of(blame.points))))
        });
        let (label, cause) = caused.unwrap_or_else(|| (self.labels.of(&event.text), None));
        let why = rule.with([]).on(label).caused_by(cause);
        match standing {
            Standing::Hashed => self.recorder.event(why),
            Standing::Unasked => self.recorder.unasked_event(why),
        }
        Ok(())
    }

    /// Gives a run that is over its trace, and a note for each press that its code refused.
    pub(super) fn finish_trace(&mut self) {
        let Some(mut trace) = self.trace.take() else { return };
        let mut refused = Vec::new();
        for press in trace.presses.take_unanswered() {
            let Some(blame) = press.refusal else { continue };
            let rule = Rule {
                reason: crate::text::one_line(&press.action).into(),
                ..Rule::new(REFUSED_KIND, "", Tone::Caution, "{body}", "")
            };
            let label =
                self.labels.of_both(&format!("the press of {} did nothing", press.action), &blame.text);
            refused.push((press.tick, rule, label, trace.id_of(blame.points)));
        }
        let notes = refused
            .iter()
            .map(|(tick, rule, label, cause)| (*tick, rule.with([]).on(*label).caused_by(Some(*cause))));
        self.recorder.add_late_notes(notes.collect());
        let run = self.recorder.run_mut();
        run.names.clone_from(&self.labels.texts);
        run.trace = trace.finish().into();
    }
}
