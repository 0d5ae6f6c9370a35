//! A game that is launched in its window: to be watched, or to be played by hand for a take.

use super::GameRunner;
use super::request::complete;
use super::session::{Session, Stop};
use super::start::Mode;
use crate::job::Progress;
use crate::link::protocol::{ControlChange, FromEditor};
use crate::record::{Detail, Run};
use crate::remote::Stream;
use crate::run::{Plan, RunError, Take};
use crate::scene::{Controls, InputLine, MAX_DURATION_SEC, fault_of_controls};
use serde_json::{Map, Value as Json};
use std::time::{Duration, Instant};

const LEAST_REPORT_INTERVAL: Duration = Duration::from_millis(50);
/// Each report copies the whole run, so a larger one is reported less often: this many bytes of it a second.
const REPORTED_BYTES_PER_SEC: f64 = 5e7;

/// How long to wait before a run that is growing is copied again.
pub(super) fn report_interval(run: &Run) -> Duration {
    LEAST_REPORT_INTERVAL.max(Duration::from_secs_f64(run.bytes() as f64 / REPORTED_BYTES_PER_SEC))
}

/// What has been played so far.
pub(crate) struct Played {
    pub run: Run,
    pub take: Take,
}

/// The controls that a game has reported, as changes.
#[derive(Default)]
struct Reported {
    held: Controls,
    changes: Vec<ControlChange>,
}

impl Reported {
    fn add(&mut self, tick: usize, controls: &Map<String, Json>) -> Result<(), String> {
        let number = |json: &Json| json.as_bool().map_or(json.as_f64().unwrap_or(f64::NAN), f64::from);
        let given = controls.iter().map(|(name, json)| (name.clone(), number(json)));
        let controls: Controls =
            given.filter(|(name, value)| self.held.get(name).unwrap_or(&0.0) != value).collect();
        self.held.extend(controls.clone());
        fault_of_controls(&controls, self.held.len()).map_or(Ok(()), Err)?;
        self.changes.extend((!controls.is_empty()).then_some(ControlChange { tick, controls }));
        Ok(())
    }

    fn played(&self, session: &Session, stream: &Stream, plan: &Plan) -> Played {
        let mut run = session.with_results(stream.run().clone());
        complete(&mut run, plan, &self.changes);
        let line = |change: &ControlChange| InputLine {
            at_sec: run.time_sec(change.tick),
            controls: change.controls.clone(),
            ..InputLine::default()
        };
        let mut take = Take::of_input(run.hz, run.ticks, self.changes.iter().map(line).collect());
        take.allow = run.results.problems.iter().filter_map(|problem| problem.kind.allowance()).collect();
        take.allow.dedup();
        run.results.problems.iter_mut().for_each(|problem| problem.is_allowed = true);
        Played { take, run }
    }
}

impl GameRunner {
    /// Plays a plan in the window of a Godot game, at its true speed.
    pub fn watch(&self, plan: &Plan, progress: &Progress) -> Result<(), RunError> {
        let request = self.request(plan, Mode::Watch, Detail::Signals)?;
        self.starter()
            .launch(Mode::Watch, plan.hz, progress)?
            .replay(&request, Detail::Signals, progress)
            .map(drop)
    }

    /// Has the game played by hand under a plan's values, until it ends or `progress` is cancelled.
    /// `report` gets what there is now and then, and at the end, even where that is a crash.
    pub fn play_by_hand(
        &self,
        plan: &Plan,
        progress: &Progress,
        report: impl Fn(Played),
    ) -> Result<(), RunError> {
        let mut request = self.request(plan, Mode::Play, Detail::Full)?;
        request.message.ticks = 0;
        request.message.input.clear();
        let mut session = self.starter().launch(Mode::Play, plan.hz, progress)?;
        let (mut stream, mut reported) = (session.begin(&request, Detail::Full)?, Reported::default());
        stream.most_ticks = stream.most_ticks.min(MAX_DURATION_SEC as usize * plan.hz as usize);
        let (mut heard, mut due) = (session.say(&FromEditor::Play(request.message)), Instant::now());
        while heard.is_ok() && !stream.is_full() {
            // The player may pause for as long as they like.
            heard = session.hear_frame(&mut stream, None, progress).and_then(|frame| {
                let frame = frame.ok_or(Stop::Cancelled)?;
                let added = reported.add(stream.run().ticks, &frame.controls);
                added.map_err(|cause| Stop::Fault(format!("sent a bad frame: {cause}")))?;
                session.record(&mut stream, frame);
                Ok(())
            });
            if Instant::now() >= due {
                report(reported.played(&session, &stream, plan));
                due = Instant::now() + report_interval(stream.run());
            }
        }
        let ended = match heard {
            Ok(()) | Err(Stop::Cancelled) => Ok(()),
            Err(Stop::Closed) if !session.has_crashed() => Ok(()),
            Err(stop) => Err(session.fail(stop, &format!("after {} frames of the take", stream.run().ticks))),
        };
        session.process.kill();
        let mut played = reported.played(&session, &stream, plan);
        let user_files = session.godot.as_ref().map(|godot| godot.sandbox.user_files_read()).transpose();
        played.take.user_files = user_files.as_ref().ok().cloned().flatten();
        report(played);
        let unread =
            |error| RunError::Failed(format!("the take lacks the files of its user folder: {error}"));
        ended.and(user_files.map(drop).map_err(unread))
    }
}
