//! Feeling the current values against a variant's, and trying one place again.

use super::*;

/// An editor that is played by hand on a long floor. The variant walks at 200 cm/s, and the current values at 500.
fn with_two_speeds() -> Workspace {
    let mut workspace = Workspace::for_test(None);
    workspace.open_built_in("jump-arc");
    workspace.type_line("Move.WalkSpeed 200");
    workspace.vary(VariantCommand::KeepShown);
    workspace.type_line("Move.WalkSpeed 500");
    workspace.run(Command::Transport(TransportCommand::Restart));
    workspace.run(Command::Show(RunSource::Hand));
    workspace
}

impl Workspace {
    /// Walks until it is up to speed, to and fro so that it stays on the floor, and returns that speed.
    fn felt_speed(&mut self) -> f64 {
        let x_cm = self.playback.run().evaluate("last(x_cm)").unwrap_or(0.0);
        self.walk(25, [if x_cm > 0.0 { -1.0 } else { 1.0 }, 0.0]);
        self.playback.run().evaluate("last(speed_cm_s)").unwrap().round()
    }

    pub fn ask(&mut self, command: HandCommand) {
        self.run(Command::Hand(command));
    }
}

#[test]
fn a_swap_is_felt_at_once_and_is_part_of_the_take_but_not_of_the_preset() {
    let mut workspace = with_two_speeds();
    assert_eq!(workspace.felt_speed(), 500.0);
    workspace.ask(HandCommand::SwapSides);
    assert_eq!(workspace.felt_speed(), 200.0);
    assert!(workspace.playback.tag(&workspace.document).unwrap().starts_with("A: "));
    let played = workspace.playback.run().hash();
    workspace.run(Command::Show(RunSource::Take));
    assert_eq!((workspace.playback.run().hash(), workspace.number("Move.WalkSpeed")), (played, 500.0));
}

#[test]
fn a_blind_trial_shuffles_and_finds_only_a_player_who_can_feel_the_difference() {
    fastrand::seed(1);
    for can_feel in [true, false] {
        let mut workspace = with_two_speeds();
        workspace.ask(HandCommand::Blind);
        let mut first_speeds = Vec::new();
        for round in 0..10 {
            first_speeds.push(workspace.felt_speed());
            // A pick counts only once both have been felt.
            workspace.ask(HandCommand::PickSide);
            let tag = workspace.playback.tag(&workspace.document).unwrap();
            assert!(tag.starts_with(&format!("Round {} of 10, side 1", round + 1)), "{tag}");
            workspace.ask(HandCommand::SwapSides);
            let liked = if can_feel || round % 2 == 0 { 200.0 } else { 500.0 };
            if workspace.felt_speed() != liked {
                workspace.ask(HandCommand::SwapSides);
            }
            workspace.ask(HandCommand::PickSide);
        }
        assert!(first_speeds.contains(&200.0) && first_speeds.contains(&500.0));
        let verdict =
            if can_feel { "You can tell them apart: you picked variant A in 10 of 10" } else { "No sign" };
        assert!(workspace.said().starts_with(verdict), "{}", workspace.said());
        assert_eq!(workspace.felt_speed(), 500.0);
    }
}

#[test]
fn trying_again_goes_back_to_the_same_place_and_only_the_last_try_is_kept() {
    let mut workspace = Workspace::for_test(None);
    workspace.run(Command::Transport(TransportCommand::Seek(0.5)));
    for frames in [20, 7] {
        workspace.ask(HandCommand::PlayFromHere);
        assert_eq!(workspace.playback.run().ticks, 31);
        workspace.run(Command::Show(RunSource::Hand));
        workspace.walk(frames, [0.0, 1.0]);
    }
    workspace.run(Command::Show(RunSource::Take));
    assert_eq!(workspace.document.takes.lengths(), [38]);
}

#[test]
fn play_from_0_s_is_kept_when_the_player_tries_again() {
    let mut workspace = with_two_speeds();
    workspace.walk(20, [1.0, 0.0]);
    workspace.ask(HandCommand::PlayFromHere);
    assert_eq!((workspace.document.takes.lengths(), workspace.playback.run().ticks), (vec![20], 0));
}
