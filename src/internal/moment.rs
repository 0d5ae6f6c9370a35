//! The editor on a moment of a launched game, for the benchmarks.

use super::BenchEditor;
use crate::editor::{Command, HandCommand, TakeCommand};
use crate::job::Progress;
use crate::record::Detail;
use crate::run::Plan;
use std::time::{Duration, Instant};

/// How often a wait takes in what has arrived. A window is woken at once.
const LOOK_EVERY: Duration = Duration::from_millis(2);
const FRAME: Duration = Duration::from_millis(16);
/// How long the next process takes to start.
const START_TIME: Duration = Duration::from_millis(1500);

impl BenchEditor {
    /// The names of the game's input actions.
    pub fn actions(&self) -> Vec<String> {
        self.editor.workspace.document.game_info().map(|info| info.actions.clone()).unwrap_or_default()
    }

    pub fn set_moment(&mut self, range_sec: [f64; 2]) {
        self.editor.workspace.apply(Command::Take(TakeCommand::SetMoment(Some(range_sec))));
        self.wait_for_replay();
    }

    /// Lets time pass, with all that the editor does in the background.
    pub fn idle(&mut self, time: Duration) {
        let end = Instant::now() + time;
        while Instant::now() < end {
            self.editor.workspace.catch_up(Duration::ZERO);
            std::thread::sleep(FRAME);
        }
    }

    pub(super) fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        self.editor.workspace.catch_up(Duration::ZERO);
        while !is_done(self) {
            std::thread::sleep(LOOK_EVERY);
            self.editor.workspace.catch_up(Duration::ZERO);
        }
    }

    /// Changes the game's first value a little, and returns once all of its replay is on show.
    pub fn nudge_and_wait(&mut self) {
        let (name, _) = self.first_float().expect("the project has a value");
        let value = self.editor.workspace.values.number(&name).expect("it is a number") + 1e-3;
        self.type_line(format!("{name} {value}"));
        self.wait_for_replay();
        let run = self.editor.workspace.playback.run();
        assert_eq!(run.conditions.cvar(&name).and_then(|cvar| cvar.at(run.ticks).number()), Some(value));
    }

    /// Times the whole run twice: as the game is written, and made ready for live values.
    pub fn time_plain_and_live(&self) -> (Duration, Duration) {
        let workspace = &self.editor.workspace;
        let plan = workspace.playback.setup(&workspace.document).and_then(|setup| setup.plan());
        let plan = plan.expect("it has been played");
        let runner = workspace.game.runner().expect("it has been launched");
        let time = |tune_tick| {
            std::thread::sleep(START_TIME);
            let start = Instant::now();
            runner
                .run(&Plan { tune_tick, ..plan.clone() }, Detail::Full, &Progress::default())
                .expect("it plays");
            start.elapsed()
        };
        (time(0), time(plan.ticks))
    }

    /// Takes the controls or tries again, and returns once the countdown is over and a tick has been played by hand.
    pub fn play_from_here(&mut self) {
        let ticks = |own: &Self| own.editor.workspace.playback.run().ticks;
        let before = ticks(self);
        self.editor.workspace.apply(Command::Hand(HandCommand::PlayFromHere));
        let first = self.editor.workspace.playback.hand_ticks().expect("the game can be played") + 1;
        self.until(|own| ticks(own) < before);
        self.until(|own| ticks(own) > first);
    }
}
