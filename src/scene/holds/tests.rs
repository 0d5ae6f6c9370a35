use super::*;
use crate::record::Run;
use crate::scene::{InputCursor, Intent};
use proptest::prelude::*;

const HZ: u32 = 60;
const TICKS: usize = 40;

fn channels() -> [Channel; 4] {
    [Channel::Named(JUMP.into()), Channel::Axis(0), Channel::Axis(1), Channel::Action]
}

/// What a mechanic is given on each tick, for each of the channels.
fn played(lines: &[InputLine]) -> [Vec<f64>; 4] {
    let mut cursor = InputCursor::default();
    let intents: Vec<_> =
        (0..TICKS).map(|tick| cursor.advance(lines, &mut Run::of_length(tick, HZ))).collect();
    let readers: [fn(&Intent) -> f64; 4] = [
        |intent| intent.jump.is_down.into(),
        |intent| intent.walk[0],
        |intent| intent.walk[1],
        |intent| intent.action.into(),
    ];
    readers.map(|read| intents.iter().map(read).collect())
}

/// Lines that may share a tick, lie between two, repeat an amount or never let go.
fn scripts() -> impl Strategy<Value = Vec<InputLine>> {
    let amount = || prop::sample::select(vec![0.0, 0.0, 0.5, -0.5]);
    let line =
        (0..2 * TICKS - 20, amount(), amount(), prop::option::of(any::<bool>()), prop::bool::weighted(0.2));
    prop::collection::vec(line, 0..10).prop_map(|mut lines| {
        lines.sort_by_key(|line| line.0);
        let line = |(half_ticks, x, y, jump, action): (usize, f64, f64, Option<bool>, bool)| InputLine {
            at_sec: half_ticks as f64 / f64::from(2 * HZ),
            walk: [x, y],
            controls: jump.map(|is_down| (JUMP.into(), is_down.into())).into_iter().collect(),
            action,
            ..InputLine::default()
        };
        lines.into_iter().map(line).collect()
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(400))]

    #[test]
    fn a_new_press_changes_its_own_ticks_and_no_others(lines in scripts(), place in 0..4usize, start in 0..30usize, length in 1..9usize) {
        let channel = &channels()[place];
        let ticks = start..start + if channel.is_tap() { 1 } else { length };
        let mut expected = played(&lines);
        let amount = if matches!(channel, Channel::Axis(_)) { 0.25 } else { 1.0 };
        expected[place][ticks.clone()].fill(amount);
        let mut input = TimedInput::new(&lines, HZ, &[]);
        input.fill(channel, ticks, amount);
        prop_assert_eq!(played(&input.into_lines()), expected);
    }

    #[test]
    fn deleting_each_press_of_a_lane_empties_it_and_no_other(lines in scripts(), place in 0..4usize) {
        let mut expected = played(&lines);
        expected[place].fill(0.0);
        let mut input = TimedInput::new(&lines, HZ, &[]);
        for hold in input.holds(&channels()[place]) {
            input.delete(&hold);
        }
        prop_assert_eq!(played(&input.into_lines()), expected);
    }

    #[test]
    fn a_press_that_is_dragged_takes_its_amounts_along(lines in scripts(), place in 0..4usize, which in 0..4usize, to in 0..20usize) {
        let mut input = TimedInput::new(&lines, HZ, &[]);
        let holds = input.holds(&channels()[place]);
        if let Some(hold) = holds.get(which).filter(|hold| to.saturating_add(hold.ticks.len()) < TICKS) {
            let mut expected = played(&lines);
            let amounts = expected[place][hold.ticks.clone()].to_vec();
            expected[place][hold.ticks.clone()].fill(0.0);
            expected[place][to..to + amounts.len()].copy_from_slice(&amounts);
            input.shift(hold, to..to + amounts.len());
            prop_assert_eq!(played(&input.into_lines()), expected);
        }
    }
}
