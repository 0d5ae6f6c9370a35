//! The open scene's run: its script or take replayed, or played by hand.

use super::launched::LaunchedPlayback;
use super::replay::Replay;
use super::transport::Transport;
use crate::cvar::Values;
use crate::editor::Document;
use crate::job::Waker;
use crate::record::{Detail, MAX_TICKS, Run};
use crate::run::{Plan, Simulation, Take};
use crate::scene::{Intent, MAX_DURATION_SEC};
use crate::study::Setup;

/// Play by hand, in progress.
pub(super) struct Hand {
    pub take: Take,
    /// Time that has passed and is not yet a whole tick.
    pub owed_sec: f64,
}

pub(super) struct ScenePlayback {
    pub replay: Replay<Simulation>,
    /// Stands in until the first run arrives.
    unplayed: Simulation,
    pub shows_take: bool,
    pub hand: Option<Hand>,
    /// Stands in for the simulation and the hand while the user's own game plays the scene.
    pub launched: Option<LaunchedPlayback>,
}

impl ScenePlayback {
    pub fn new(plan: Plan, wake: &Waker) -> Self {
        Self {
            replay: Replay::new(wake),
            unplayed: Simulation::new(plan, Detail::Full),
            shows_take: false,
            hand: None,
            launched: None,
        }
    }

    pub fn simulation(&self) -> &Simulation {
        self.replay.result.as_ref().unwrap_or(&self.unplayed)
    }

    pub fn run(&self) -> &Run {
        self.launched.as_ref().map_or_else(|| self.simulation().run(), LaunchedPlayback::run)
    }

    pub fn is_by_hand(&self) -> bool {
        self.hand.is_some() || self.launched.as_ref().is_some_and(LaunchedPlayback::is_by_hand)
    }

    /// What has been played by hand so far, while that goes on.
    pub fn take_in_progress(&self) -> Option<&Take> {
        let of_game = || self.launched.as_ref()?.take_in_progress();
        self.hand.as_ref().map(|hand| &hand.take).or_else(of_game).filter(|take| take.ticks > 0)
    }

    /// Ends play by hand. Returns what was played, if anything was.
    pub fn end_hand(&mut self) -> Option<Take> {
        let take = match &mut self.launched {
            Some(game) => game.end_hand()?,
            None => self.hand.take()?.take,
        };
        self.replay.requested = None;
        self.shows_take |= take.ticks > 0;
        (take.ticks > 0).then_some(take)
    }

    /// The share of the replay that is done, while what is shown is behind the document.
    pub fn progress(&self) -> Option<f32> {
        self.launched.as_ref().map_or_else(|| self.replay.progress(), |game| game.replay.progress())
    }

    /// The document's take, if that is the input in use.
    pub fn take<'a>(&self, document: &'a Document) -> Option<&'a Take> {
        document.take.as_deref().filter(|_| self.shows_take)
    }

    /// The script or the take under the preset's values, at the rate that it plays at.
    pub fn setup(&self, document: &Document) -> Result<Setup, String> {
        let setup = document.setup(self.take(document), document.preset.values());
        Ok(Setup { hz: Some(setup.plan()?.hz), ..setup })
    }

    fn want(&mut self, plan: Plan, document: &Document) {
        let title = document.scene.place().title();
        if let Some(game) = &mut self.launched {
            return game.want(plan, title);
        }
        self.replay.want(plan, |plan, progress| {
            let mut simulation = Simulation::new(plan, Detail::Full);
            simulation.set_title(title);
            simulation.play_while(|| {
                progress.add_step();
                !progress.is_cancelled()
            });
            Ok(simulation)
        });
    }

    /// Asks for the run that the document now calls for.
    pub fn follow(&mut self, document: &Document) -> Result<(), String> {
        let Some(hand) = &self.hand else {
            let trial = document.trial.as_deref().unwrap_or_default();
            return self.setup(document)?.with(trial)?.plan().map(|plan| self.want(plan, document));
        };
        // Values reach a run by hand from its next tick. A changed scene needs it made anew.
        if !self
            .replay
            .requested
            .as_ref()
            .is_some_and(|plan| plan.scene.has_same_stage(&document.scene.edited))
        {
            let values = hand.take.releasing(self.simulation().plan().values.clone());
            self.want(Plan { ticks: hand.take.ticks, ..document.plan(Some(&hand.take), values)? }, document);
        }
        Ok(())
    }

    /// Goes on by hand after this many ticks of the script or the take. A game is played from its start.
    pub fn take_over(&mut self, ticks: usize, document: &Document) -> Result<(), String> {
        if let Some(game) = &mut self.launched {
            // It starts from the scene's user folder, and not from that of the last take.
            return game.start_hand(document.plan(None, document.preset.values())?);
        }
        let plan = self.setup(document)?.plan()?;
        let plan = Plan { ticks: ticks.min(plan.ticks), ..plan };
        self.hand = Some(Hand { take: Take::from_start_of(&plan, plan.ticks), owed_sec: 0.0 });
        self.replay.requested = None;
        self.want(plan, document);
        Ok(())
    }

    /// Whether the run was cut short, or play by hand must stop, because it can hold no more.
    pub fn is_full(&self) -> bool {
        let run = self.simulation().run();
        self.simulation().is_full()
            || self.hand.is_some() && (run.ticks >= MAX_TICKS || run.duration_sec() >= MAX_DURATION_SEC)
    }

    /// Plays by hand the ticks that fit into a frame, and returns whether there were any.
    pub fn play(
        &mut self,
        transport: &Transport,
        frame_sec: f64,
        mut intent: Intent,
        values: &Values,
    ) -> bool {
        let Some(hand) = self.hand.as_mut().filter(|_| self.replay.progress().is_none()) else {
            return false;
        };
        hand.owed_sec += transport.elapsed_sec(frame_sec);
        let (tick_sec, mut has_played) = (1.0 / f64::from(hand.take.hz), false);
        while !self.is_full()
            && let (Some(hand), Some(simulation)) = (&mut self.hand, &mut self.replay.result)
            && hand.owed_sec >= tick_sec - 1e-9
        {
            hand.owed_sec -= tick_sec;
            hand.take.play(simulation, values, intent);
            (intent, has_played) = (intent.held(), true);
        }
        self.replay.result.iter_mut().filter(|_| has_played).for_each(Simulation::measure);
        has_played
    }
}
