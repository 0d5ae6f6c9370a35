//! Tracing the runs on show in the background, once their numbers have arrived.

use super::near_lines::NearLines;
use super::{Playback, Shown};
use crate::job::{Job, Waker};
use crate::record::Run;
use crate::record::trace::{ScriptVariable, Trace};
use crate::run::{Plan, Runner};
use std::sync::Arc;
use std::time::Duration;

/// One of the runs on show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Side {
    Current,
    /// The variant in this slot.
    Variant(usize),
}

/// A run that is to be traced.
#[derive(Clone, PartialEq)]
struct Order {
    side: Side,
    plan: Plan,
}

pub(super) struct Tracing {
    job: Job<Run>,
    pub near: NearLines,
    /// What the job is working on.
    order: Option<Order>,
    /// What could not be traced, and why.
    failures: Vec<(Order, String)>,
    /// The last trace of the current run, which stands in until the next has arrived.
    last_trace: Arc<Trace>,
    /// The variables that the user has asked to plot.
    plotted: Vec<ScriptVariable>,
}

/// How the lines of the run on show stand.
pub(crate) enum TraceState<'a> {
    /// They are there, around the playhead.
    Ready,
    /// These are the lines at the playhead. The rest are on their way.
    Near(&'a Arc<Trace>),
    /// They are on their way. These are from before the last edit.
    Awaited(&'a Arc<Trace>),
    /// There are none, for this reason.
    Missing(&'a str),
}

impl Tracing {
    pub fn new(wake: &Waker) -> Self {
        Self {
            job: Job::new("the trace", wake),
            near: NearLines::new(wake),
            order: None,
            failures: Vec::new(),
            last_trace: Arc::default(),
            plotted: Vec::new(),
        }
    }

    /// Forgets all that was of another build of the game. The variables stay plotted.
    pub fn forget_build(&mut self) {
        self.job.cancel();
        self.order = None;
        self.near.forget();
        self.failures.clear();
        self.last_trace = Arc::default();
    }

    pub fn forget_game(&mut self) {
        self.forget_build();
        self.plotted.clear();
    }
}

impl Playback {
    /// The plan and the run of a side, once that run is whole and is the one that the document calls for.
    pub fn settled(&self, side: Side) -> Option<(&Plan, &Run)> {
        let is_at_rest = self.shown == Shown::Scene && self.scene.hand.is_none() && !self.scene.is_awaited();
        match side {
            _ if !is_at_rest => None,
            Side::Current => self.scene.settled(),
            Side::Variant(slot) => self.ghosts.settled(slot),
        }
    }

    fn shown_sides(&self) -> impl Iterator<Item = Side> {
        [Side::Current].into_iter().chain(self.ghosts().map(|ghost| Side::Variant(ghost.variant.slot)))
    }

    /// The tick of a side's run that goes with the playhead.
    pub(in crate::editor) fn tick_of(&self, side: Side) -> usize {
        let ghost = self.ghosts().find(|ghost| side == Side::Variant(ghost.variant.slot));
        ghost.map_or(self.tick(), |ghost| ghost.tick_at(self.run().time_sec(self.tick())))
    }

    pub fn is_being_traced(&self) -> bool {
        self.tracing.near.is_reading()
            || self.tracing.order.as_ref().is_some_and(|order| order.side == Side::Current)
    }

    pub fn trace_state(&self) -> TraceState<'_> {
        let failure = self.tracing.failures.iter().find(|(order, _)| order.side == Side::Current);
        match (self.shown, failure) {
            _ if self.run().trace.kept_ticks().contains(&self.tick()) && !self.awaits_results() => {
                TraceState::Ready
            }
            (Shown::Scene, _) if self.scene.hand.is_some() => {
                TraceState::Missing("they are read once the take is over")
            }
            (Shown::Scene, Some((_, cause))) => TraceState::Missing(cause),
            (Shown::Scene, None)
                if self.transport.is_playing && !self.run().trace.is_empty() && !self.awaits_results() =>
            {
                TraceState::Missing("a long run has them for one stretch. Pause to read them here")
            }
            (Shown::Scene, None) if self.failure().is_some() => TraceState::Missing("the replay has failed"),
            (Shown::Scene, None) if self.tracing.near.trace.kept_ticks().contains(&self.tick()) => {
                TraceState::Near(&self.tracing.near.trace)
            }
            (Shown::Scene, None) => TraceState::Awaited(&self.tracing.last_trace),
            _ => TraceState::Missing("the recording does not have them for this tick"),
        }
    }

    /// Whether a side's run lacks its lines at the playhead, and may yet get them. A long run has them for a stretch only.
    fn lacks_lines(&self, side: Side, run: &Run) -> bool {
        let is_lacking = run.trace.is_empty()
            || !self.transport.is_playing && !run.trace.kept_ticks().contains(&self.tick_of(side));
        is_lacking && self.tracing.failures.iter().all(|(order, _)| order.side != side)
    }

    /// Whether the current run lacks them, and is not being traced.
    pub(super) fn lacks_current_lines(&self) -> bool {
        !self.is_being_traced() && self.lacks_lines(Side::Current, self.run())
    }

    /// The first run that is to be traced, while nothing more urgent needs the game.
    fn next_order(&self) -> Option<(Order, &Run)> {
        let is_free = self.progress().is_none() && !self.is_watched() && !self.tracing.near.is_reading();
        self.shown_sides().filter(|_| is_free).find_map(|side| {
            let (plan, run) = self.settled(side)?;
            self.lacks_lines(side, run).then(|| (Order { side, plan: plan.clone() }, run))
        })
    }

    /// Stops the work on plans that are no longer on show, and lets a replay have the game to itself.
    pub(super) fn drop_outdated_tracing(&mut self) {
        let is_shown = |order: &Order| self.settled(order.side).is_some_and(|(plan, _)| *plan == order.plan);
        let failures = self.tracing.failures.iter().filter(|(order, _)| is_shown(order)).cloned().collect();
        if !self.tracing.order.as_ref().is_some_and(is_shown) {
            self.tracing.job.cancel();
            self.tracing.order = None;
        }
        self.tracing.failures = failures;
        self.drop_outdated_near_lines();
    }

    /// Traces each run that lacks its lines, in turn, and takes in those that are ready within `wait`.
    pub(in crate::editor) fn keep_traced(&mut self, runner: &Arc<dyn Runner>, wait: Duration) {
        self.keep_near_lines(runner, wait);
        loop {
            if self.tracing.order.is_none() {
                let Some((order, plain)) = self.next_order().filter(|_| runner.can_trace()) else { return };
                let (runner, plan, plain, tick) =
                    (runner.clone(), order.plan.clone(), plain.clone(), self.tick_of(order.side));
                self.tracing.order = Some(order);
                self.tracing.job.start(move |task| {
                    task.send(
                        runner
                            .trace(&plan, &plain, tick, &task.progress)
                            .map_err(|error| error.to_string())?,
                    );
                    Ok(())
                });
            }
            let Some(result) = self.tracing.job.result(wait) else { return };
            let Some(order) = self.tracing.order.take() else { return };
            if order.side == Side::Current {
                self.tracing.near.forget();
            }
            match result {
                Ok(run) => self.show_traced(order.side, run),
                Err(cause) => self.tracing.failures.push((order, cause)),
            }
        }
    }

    fn show_traced(&mut self, side: Side, mut run: Run) {
        for variable in &self.tracing.plotted {
            run.add_signals_of(variable);
        }
        match side {
            Side::Current => {
                self.tracing.last_trace = run.trace.clone();
                self.scene.replace_run(run);
                self.revision += 1;
            }
            Side::Variant(slot) => self.ghosts.replace_run(slot, run),
        }
    }

    /// Gives each run on show a signal for a variable of its game's code, now and after every replay.
    pub(in crate::editor) fn plot_variable(&mut self, variable: ScriptVariable) {
        if let Some(recording) = self.recording.as_mut().filter(|_| self.shown == Shown::Recording) {
            Arc::make_mut(&mut recording.run).add_signals_of(&variable);
            self.revision += 1;
        } else if !self.tracing.plotted.contains(&variable) {
            self.tracing.plotted.push(variable);
            let runs: Vec<_> =
                self.shown_sides().filter_map(|side| Some((side, self.settled(side)?.1.clone()))).collect();
            for (side, run) in runs.into_iter().filter(|(_, run)| !run.trace.is_empty()) {
                self.show_traced(side, run);
            }
        }
    }
}
