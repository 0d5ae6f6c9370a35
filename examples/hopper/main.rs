//! A small game to tune. Feelbench can launch and replay it, as `hopper.scene.ron` has it do. On its own,
//! it links to the editor and watches a preset file.
//!
//!     cargo run --example hopper -- [PRESET [ADDRESS]]

mod game;
#[cfg(feature = "gui")]
mod window;

use feelbench::link::{DEFAULT_ADDRESS, Link};
use game::{HZ, Hopper};
use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

fn main() {
    let mut arguments = std::env::args().skip(1);
    let mut link = Link::new("Hopper", HZ).taking_edits();
    let mut hopper = Hopper::new(&mut link);
    link.watch(
        arguments.next().unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/hopper/hopper.ron").into()),
    );
    link.connect(&arguments.next().unwrap_or(DEFAULT_ADDRESS.into()));
    link.wait_for_values(Duration::from_secs(2));

    while let Some(run) = link.next_run() {
        hopper.start_over(run.hz);
        if run.is_replay {
            while step(&mut hopper, &mut link) {}
            continue;
        }
        #[cfg(feature = "gui")]
        if window::play(&mut hopper, &mut link, run.hz).is_ok() {
            continue;
        }
        play_in_terminal(&mut hopper, &mut link, run.hz);
    }
}

/// Plays a tick, unless the run is over.
fn step(hopper: &mut Hopper, link: &mut Link) -> bool {
    let goes_on = link.next_tick();
    if goes_on {
        hopper.tick(link);
        link.end_frame();
    }
    while let Some(notice) = link.take_notice() {
        eprintln!("\r{notice:78}");
    }
    goes_on
}

/// Where there is no window, it plays itself.
fn play_in_terminal(hopper: &mut Hopper, link: &mut Link, hz: u32) {
    let (mut screen, mut due) = (std::io::stdout(), Instant::now());
    while step(hopper, link) {
        if screen.is_terminal() {
            let _ = write!(screen, "\r{}  bumps: {}", hopper.picture(), hopper.bumps)
                .and_then(|()| screen.flush());
        }
        // After a stall it goes on from now, and does not rush to catch up.
        due = (due + Duration::from_secs(1) / hz).max(Instant::now());
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }
}
