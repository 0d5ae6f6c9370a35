//! Seeing whether a new take replays as it was played.

use crate::editor::VariantSource;
use crate::editor::document::KeptRun;
use crate::editor::effect::{Effect, Effects};
use crate::job::{Job, Waker};
use crate::record::{Detail, Difference, Run, Tone};
use crate::run::{Plan, Runner};
use std::sync::Arc;
use std::time::Instant;

/// Replays a take in the background. It gives what was played by hand, and where the replay parts from that.
pub(super) struct TakeCheck(Job<(Run, Option<Difference>)>);

impl TakeCheck {
    pub fn new(wake: &Waker) -> Self {
        Self(Job::new("the comparison with the take", wake))
    }

    pub fn start(&mut self, as_played: Run, plan: Plan, runner: Arc<dyn Runner>) {
        self.0.start(move |task| {
            let replayed =
                runner.run(&plan, Detail::Full, &task.progress).map_err(|error| error.to_string())?;
            let difference = Difference::between(&as_played, &replayed);
            task.send((as_played, difference));
            Ok(())
        });
    }

    /// Tells the outcome, if it is ready by `deadline`. Where the two differ, what was played becomes a variant.
    pub fn collect(&mut self, deadline: Instant, effects: &mut Effects) -> Result<(), String> {
        match self.0.result(deadline.saturating_duration_since(Instant::now())).transpose()? {
            Some((_, None)) => effects.say(Tone::Good, "The take replays exactly as you played it"),
            Some((as_played, Some(difference))) => {
                effects.push(Effect::AddVariant(
                    "as played".into(),
                    VariantSource::Run(KeptRun::new(as_played.into())),
                ));
                let cause = "The game reads input that it does not report, or steps by the clock";
                effects.say(
                    Tone::Caution,
                    format!("The replay differs from what you played {difference}. {cause}"),
                );
            }
            None => {}
        }
        Ok(())
    }
}
