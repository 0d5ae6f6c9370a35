//! A small game to tune. It links to the editor, and it watches a preset file.
//!
//!     cargo run --example hopper -- [PRESET [ADDRESS]]

mod game;

use feelbench::link::{DEFAULT_ADDRESS, Link};
use game::{HZ, Hopper};
use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

fn main() {
    let mut arguments = std::env::args().skip(1);
    let mut link = Link::new("Hopper", HZ);
    let mut hopper = Hopper::new(&mut link);
    link.watch(
        arguments.next().unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/hopper/hopper.ron").into()),
    );
    link.connect(&arguments.next().unwrap_or(DEFAULT_ADDRESS.into()));

    let (mut screen, mut due) = (std::io::stdout(), Instant::now());
    loop {
        link.receive();
        hopper.tick(&mut link);
        link.end_frame();

        while let Some(notice) = link.take_notice() {
            eprintln!("\r{notice:78}");
        }
        if screen.is_terminal() {
            let _ = write!(screen, "\r{}  bumps: {}", hopper.picture(), hopper.bumps)
                .and_then(|()| screen.flush());
        }
        // After a stall it goes on from now, and does not rush to catch up.
        due = (due + Duration::from_secs(1) / HZ).max(Instant::now());
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }
}
