//! Variants, and lining them up.

use super::*;
use crate::record::{OwnMetric, Run};
use crate::run::tests::play_built_in;

fn impact_sec(run: &Run) -> f64 {
    run.evaluate("time_of(impact)").unwrap()
}

fn align_on(kind: &str) -> VariantCommand {
    VariantCommand::AlignOn(Some(kind.into()))
}

#[test]
fn swapping_exchanges_the_run_and_a_variant() {
    let mut workspace = Workspace::for_test(None);
    workspace.vary(VariantCommand::KeepShown);
    workspace.type_line("BounceSpin 20");
    let peaks = |playback: &Playback| {
        [playback.ghosts().next().unwrap().run, playback.run()].map(|run| run.number("wobble_peak_deg"))
    };
    assert_eq!(peaks(&workspace.playback), [12.0, 20.0]);
    workspace.vary(VariantCommand::Swap(0));
    assert_eq!(peaks(&workspace.playback), [20.0, 12.0]);
    workspace.run(Command::Undo);
    assert_eq!(peaks(&workspace.playback), [12.0, 20.0]);
    workspace.vary(VariantCommand::AddFile(Place::BuiltIn("heavy".into())));
    (0..2).for_each(|_| workspace.vary(VariantCommand::Swap(1)));
    assert_eq!(workspace.document.variants[1].name, "heavy");
}

#[test]
fn six_are_kept_and_each_keeps_its_letter_as_others_go() {
    let mut workspace = Workspace::for_test(None);
    for spin in 1..=7 {
        workspace.type_line(&format!("BounceSpin {spin}"));
        workspace.vary(VariantCommand::KeepShown);
    }
    assert!(workspace.said().contains("6 variants already"));
    workspace.vary(VariantCommand::Remove(1));
    workspace.vary(VariantCommand::Remove(3));
    workspace.vary(VariantCommand::KeepShown);
    let ghosts = workspace
        .playback
        .ghosts()
        .map(|ghost| (ghost.variant.letter(), ghost.run.number("wobble_peak_deg")));
    assert_eq!(ghosts.collect::<Vec<_>>(), [('A', 1.0), ('B', 7.0), ('C', 3.0), ('E', 5.0), ('F', 6.0)]);
}

#[test]
fn aligned_on_the_impact_every_kind_of_variant_has_its_wobble_under_the_playhead() {
    let mut workspace = Workspace::for_test(None);
    workspace.type_line("WalkSpeed 200");
    workspace.vary(VariantCommand::KeepShown);
    workspace.type_line("WalkSpeed 400");
    workspace.vary(VariantCommand::AddLoadout("Wardrobe".into()));
    workspace.vary(VariantCommand::AddFile(Place::file(&fixture("wall.fbrun"))));
    assert!(workspace.playback.ghosts().all(|ghost| ghost.shift_sec == 0.0));

    workspace.vary(align_on("impact"));
    let (playback, at_sec) = (&workspace.playback, impact_sec(workspace.playback.run()));
    let wobbles = playback.ghosts().map(|ghost| ghost.run.series("wobble_deg")[ghost.tick_at(at_sec)]);
    assert_eq!(wobbles.collect::<Vec<_>>(), [12.0, 12.0, 20.0]);
    // 500 cm takes 500 / v + v / 2a, which is 1.35 s at 400 cm/s and 2.55 s at 200.
    assert!((playback.ghosts().next().unwrap().shift_sec + 1.2).abs() < 0.02);
}

#[test]
fn a_variant_without_the_event_stays_at_its_start() {
    let mut workspace = Workspace::for_test(None);
    workspace.type_line("WalkSpeed 50");
    workspace.vary(VariantCommand::KeepShown);
    workspace.type_line("WalkSpeed 400");
    workspace.vary(align_on("impact"));
    let ghost = workspace.playback.ghosts().next().unwrap();
    assert_eq!((ghost.occurrence, ghost.shift_sec), (None, 0.0));
}

#[test]
fn a_variant_of_values_replays_in_each_scene_and_is_measured_by_its_metrics() {
    let mut workspace = Workspace::for_test(None);
    workspace.type_line("BounceSpin 30");
    workspace.vary(VariantCommand::KeepShown);
    workspace.vary(VariantCommand::AddFile(Place::file(&fixture("wall.fbrun"))));
    workspace.run(Command::SetMetrics(vec![OwnMetric::from_line("half_deg = max(wobble_deg) / 2")]));
    let halves = workspace.playback.ghosts().map(|ghost| ghost.metrics().last().unwrap().value);
    assert_eq!(halves.collect::<Vec<_>>(), [Some(15.0), Some(10.0)]);

    workspace.run(Command::Undo);
    workspace.open_built_in("carry-room");
    let ghost = workspace.playback.ghosts().next().unwrap();
    assert_eq!(ghost.run.hash(), play_built_in("carry-room", "BounceSpin=30", 60).hash());
}

#[test]
fn one_jump_of_a_linked_game_lies_over_another() {
    use serde_json::json;
    let mut workspace = Workspace::for_test(None);
    let mut game = workspace.link_game(1.0);
    // It walks 10 cm a tick, and jumps on ticks 30 and 150.
    for tick in 0..180 {
        let events: Vec<_> = [30, 150].contains(&tick).then(|| json!({"kind": "jump"})).into_iter().collect();
        let actor = json!({"shape": "actor", "at_cm": [tick * 10, 0, 0], "size_cm": [1, 1, 1]});
        game.say(json!({"type": "frame", "events": events, "shapes": [actor]}));
    }
    workspace.until_ticks(180);
    workspace.run(Command::Transport(TransportCommand::Seek(0.6)));
    workspace.vary(VariantCommand::KeepShown);
    workspace.vary(align_on("jump"));
    workspace.run(Command::Transport(TransportCommand::Seek(2.6)));
    let ghost = workspace.playback.ghosts().next().unwrap();
    assert_eq!((ghost.shift_sec, ghost.shift_cm.x, ghost.tick_at(2.5)), (2.0, 1200.0, 30));
}

#[test]
fn a_variant_has_a_rate_of_its_own_which_is_kept_and_undone() {
    let rates =
        |workspace: &Workspace| -> Vec<_> { workspace.playback.ghosts().map(|ghost| ghost.run.hz).collect() };
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = Workspace::for_test(Some(folder.path()));
    workspace.vary(VariantCommand::KeepShown);
    workspace.vary(VariantCommand::AddRate(30));
    workspace.run(Command::SetTickRate(120));
    workspace.type_line("BounceSpin 20");
    let peaks: Vec<_> =
        workspace.playback.ghosts().map(|ghost| ghost.run.number("wobble_peak_deg")).collect();
    assert_eq!((rates(&workspace), peaks), (vec![120, 30], vec![12.0, 20.0]));
    workspace.vary(VariantCommand::SetRate(0, Some(240)));
    workspace.vary(VariantCommand::SetRate(1, Some(0)));
    assert_eq!(rates(&workspace), [240, 30], "a rate that cannot be played is refused");
    workspace.run(Command::Undo);
    assert_eq!(rates(&workspace), [120, 30]);
    drop(workspace);
    assert_eq!(rates(&Workspace::for_test(Some(folder.path()))), [120, 30]);
}
