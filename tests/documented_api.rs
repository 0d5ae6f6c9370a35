//! The Rust API as README.md and docs/ show it. Rustdoc's examples are tests of their own.
//!
//! Each block of Rust in those pages stands here word for word, so that it is compiled.

use feelbench::mechanics::carry::CarryTuning;
use feelbench::mechanics::platformer::{FollowCamera, FollowCameraTuning, Jumper, PlatformerTuning};
use std::path::{Path, PathBuf};

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<PathBuf> {
    let docs = Path::new(REPOSITORY).join("docs").read_dir().unwrap();
    let mut pages: Vec<_> = docs.map(|entry| entry.unwrap().path()).collect();
    pages.retain(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages.push(Path::new(REPOSITORY).join("README.md"));
    pages
}

fn unindented(code: &str) -> String {
    code.trim().lines().map(str::trim).collect::<Vec<_>>().join("\n")
}

#[test]
fn every_block_of_rust_in_the_docs_is_compiled_here() {
    let compiled = unindented(include_str!("documented_api.rs"));
    let mut blocks = 0;
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        for from_block in text.split("```rust").skip(1) {
            let (block, _) = from_block.split_once("```").unwrap();
            assert!(compiled.contains(&unindented(block)), "add this from {}:{block}", page.display());
            blocks += 1;
        }
    }
    assert!(blocks > 0);
}

/// From docs/presets.md.
#[test]
fn a_preset_file_gives_a_mechanics_tuning() -> Result<(), feelbench::FileError> {
    let folder = tempfile::tempdir().unwrap();
    let preset = r#"Preset(version: 1, values: {"Carry.WallBounce": 0.8})"#;
    std::fs::write(folder.path().join("my-game.ron"), preset).unwrap();
    // No other test here goes by the current folder.
    std::env::set_current_dir(folder.path()).unwrap();

    let tuning: CarryTuning = feelbench::Preset::load("my-game.ron")?.values().tuning();
    assert_eq!(tuning.wall_bounce, 0.8);
    std::env::set_current_dir(REPOSITORY).unwrap();
    Ok(())
}

/// From docs/jumping.md.
#[test]
fn a_game_has_the_jump_and_its_camera() {
    let tuning = PlatformerTuning::default();
    let mut jumper = Jumper::default();
    jumper.press(&tuning);
    let height_cm = jumper.fly(0.1, &tuning);
    assert!(height_cm > 0.0);

    let mut camera = FollowCamera::new([0.0; 3]);
    camera.follow([500.0, 0.0, height_cm], [0.0; 2], 0.1, &FollowCameraTuning::default());
    assert!(camera.focus_cm()[0] > 0.0);
}

#[cfg(feature = "link")]
mod link {
    use super::CarryTuning;
    use feelbench::link::{CVar, DEFAULT_ADDRESS, Link};
    use std::time::Duration;

    /// From docs/link.md and docs/protocol.md.
    #[test]
    fn a_link_gives_notices_and_a_mechanics_tuning() {
        assert_eq!(DEFAULT_ADDRESS, "127.0.0.1:7463");
        let mut link = Link::new("Hopper", 60);
        assert_eq!(link.tuning::<CarryTuning>(), CarryTuning::default());
        link.watch("missing.ron");
        link.receive();
        assert!(link.take_notice().unwrap().contains("missing.ron"));
    }

    /// The loops never end, so they are only compiled. tests/cli/clients plays such a game.
    #[expect(dead_code)]
    mod loops {
        use super::*;

        struct Player {
            rise_cm_s: f64,
            height_cm: f64,
        }

        /// From docs/link.md.
        #[rustfmt::skip]
        fn live(mut player: Player) {
            let mut link = Link::new("Hopper", 60);
            let jump = link.declare(CVar::new("Hop.JumpSpeed", 700.0).range(0.0, 1500.0).unit("cm/s"));
            link.connect(DEFAULT_ADDRESS); // the editor, whenever there is one
            link.watch("hopper.ron");      // a preset, whenever it is saved
            link.wait_for_values(Duration::from_secs(2)); // so that the first frame has the editor's values

            loop {
                link.receive();
                player.rise_cm_s = link.get(jump);
                link.signal("height_cm", player.height_cm);
                link.end_frame();
            }
        }

        /// From docs/link.md.
        #[rustfmt::skip]
        fn explained(at: [f32; 3], size: [f32; 3], to: [f32; 3], [point, normal, foot]: [[f32; 3]; 3], top_m: f32) {
            use feelbench::link::{Axes, Gauge, Hit, Shape, Unit, Verdict};
            let mut link = Link::new("Movers", 60).in_space(Unit::Metre, Axes::YUp);
            let guard = Shape::cuboid(at, size).swept_to(to).named("guard").hit(Hit::new("sill", point, normal));
            let top = Gauge::new("top", top_m).cvar("Carry.MaxStep").between(foot, point);
            link.shape(guard.verdict(Verdict::Dropped, "below_step", "the sill is low enough to step over").gauge(top));
        }

        struct Keys {
            space: bool,
        }

        struct World {
            height_cm: f64,
        }

        impl World {
            fn new(_seed: u32) -> Self {
                Self { height_cm: 0.0 }
            }

            fn step(&mut self, _is_jumping: bool, _jump_cm_s: f64, _tick_sec: f64) {}
        }

        /// From docs/games.md.
        #[rustfmt::skip]
        fn replayed(mut link: Link, keys: Keys, draw_and_wait: fn()) {
            let jump = link.declare(CVar::new("Hop.JumpSpeed", 700.0)); // every CVar, before the first run
            while let Some(run) = link.next_run() {
                let mut world = World::new(run.seed);
                while link.next_tick() {
                    let is_jumping = link.control("jump", keys.space) > 0.5; // a replay gives the recorded value
                    world.step(is_jumping, link.get(jump), 1.0 / f64::from(run.hz));
                    link.signal("height_cm", world.height_cm);
                    link.end_frame();
                    if !run.is_replay {
                        draw_and_wait();
                    }
                }
            }
        }
    }
}
