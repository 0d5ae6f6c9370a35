//! The live link over loopback, with the game on a thread of its own.

use feelbench::internal::BenchEditor;
use feelbench::link::{CVar, Link};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

/// A game with `g.Speed` and this many signals.
struct Game {
    link: Link,
    names: Vec<String>,
    frames: u32,
}

impl Game {
    fn linked_to(bench: &mut BenchEditor, hz: u32, signals: usize) -> Self {
        let mut link = Link::new("Benchmark", hz);
        link.declare(CVar::new("g.Speed", 1.0));
        link.connect(&bench.listen());
        while !bench.is_confirmed("g.Speed") {
            (_, _) = (link.receive(), bench.hear());
        }
        Self { link, names: (0..signals).map(|n| format!("signal_{n}_cm")).collect(), frames: 0 }
    }

    /// Returns the time that the link took.
    fn frame(&mut self) -> Duration {
        self.frames += 1;
        let (wave, start) = ((f64::from(self.frames) / 50.0).sin(), Instant::now());
        self.link.receive();
        self.names.iter().zip(1..).for_each(|(name, n)| self.link.signal(name, wave * f64::from(n)));
        self.link.end_frame();
        start.elapsed()
    }

    /// Runs in real time until `is_over`, and returns what the link took of each frame.
    fn play(&mut self, hz: u32, is_over: &AtomicBool) -> Vec<Duration> {
        let (start, mut costs) = (Instant::now(), Vec::new());
        while !is_over.load(Relaxed) {
            costs.push(self.frame());
            sleep((Duration::from_secs(costs.len() as u64) / hz).saturating_sub(start.elapsed()));
        }
        costs
    }
}

fn summary(mut times: Vec<Duration>) -> String {
    times.sort();
    let at = |percent: usize| times[(times.len() - 1) * percent / 100];
    format!("median {:.2?}, 99% {:.2?}, worst {:.2?}", at(50), at(99), at(100))
}

fn confirmation_and_cost() {
    let (mut bench, is_over) = (BenchEditor::new("carry-wall", 5.0), AtomicBool::new(false));
    let mut game = Game::linked_to(&mut bench, 60, 10);
    scope(|scope| {
        let playing = scope.spawn(|| game.play(60, &is_over));
        let edit = |n: u32| {
            // So that edits fall all over the game's frame.
            sleep(Duration::from_micros(u64::from(n * 7919 % 16_667)));
            let start = Instant::now();
            bench.type_line(format!("g.Speed {n}"));
            while !bench.is_confirmed("g.Speed") {
                sleep(Duration::from_micros(20));
                bench.hear();
            }
            start.elapsed()
        };
        println!("an edit is confirmed by a 60 Hz game in: {}", summary((2..1002).map(edit).collect()));
        is_over.store(true, Relaxed);
        println!(
            "10 signals, with an edit in most frames, cost the game: {}",
            summary(playing.join().unwrap())
        );
    });
    is_over.store(false, Relaxed);
    scope(|scope| {
        let playing = scope.spawn(|| game.play(60, &is_over));
        for _ in 0..600 {
            bench.frame();
            sleep(Duration::from_secs(1) / 60);
        }
        is_over.store(true, Relaxed);
        println!("10 signals alone cost the game: {}", summary(playing.join().unwrap()));
    });
}

/// The editor draws once for every four of the game's frames, as at 60 Hz, and neither sleeps.
fn ten_minutes() {
    let mut bench = BenchEditor::new("carry-wall", 5.0);
    let mut game = Game::linked_to(&mut bench, 240, 100);
    let draw = |bench: &mut BenchEditor| {
        let start = Instant::now();
        bench.frame();
        start.elapsed()
    };
    for minute in 1..=10 {
        let mut times = Vec::new();
        for _ in 0..60 * 60 {
            (0..4).for_each(|_| _ = game.frame());
            times.push(draw(&mut bench));
        }
        if [1, 5, 10].contains(&minute) {
            println!("the editor's frame in minute {minute} of 100 signals at 240 Hz: {}", summary(times));
        }
    }
    sleep(Duration::from_secs(1));
    let (ticks, bytes) = (0..100).map(|_| bench.hear()).last().unwrap_or_default();
    println!("{ticks} of {} frames were recorded, in {} MiB", game.frames, bytes >> 20);
    bench.show_all();
    println!("a frame with all of it in view: {}", summary((0..300).map(|_| draw(&mut bench)).collect()));
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status
        .lines()
        .filter_map(|line| line.strip_prefix("VmHWM:"))
        .for_each(|peak| println!("peak memory: {}", peak.trim()));
}

fn main() {
    confirmation_and_cost();
    ten_minutes();
}
