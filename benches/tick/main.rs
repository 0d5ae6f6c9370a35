//! Our whole carry tick against the stock way to do it in rapier, and against the size of the world.

mod room;
mod stock;
mod triangles;

use feelbench::internal::Ticker;
use room::Room;
use std::time::Instant;
use stock::Stock;

/// Long enough to reach the wall, and for the props to fall asleep.
const WARM_UP_TICKS: usize = 360;
const ROUND_TICKS: usize = 2400;
const ROUNDS: usize = 41;

/// The way to walk and the way to face, on a tick. Neither route stands still, so no tick repeats the last.
type Route = fn(usize) -> ([f64; 2], f64);

/// A circle every four seconds, turning with it.
fn open_floor(tick: usize) -> ([f64; 2], f64) {
    let face_deg = (tick % 240) as f64 * 1.5;
    ([face_deg.to_radians().cos(), face_deg.to_radians().sin()], face_deg)
}

/// Pressed to the east wall, and sliding to and fro along it.
fn against_a_wall(tick: usize) -> ([f64; 2], f64) {
    ([0.9, if tick % 120 < 60 { 0.4 } else { -0.4 }], 0.0)
}

type Tick<'a> = &'a mut dyn FnMut([f64; 2], f64);

/// The median cost of each one's tick in µs. They take turns, so that a busy machine slows all alike.
fn race<const N: usize>(route: Route, mut runners: [Tick; N]) -> [f64; N] {
    let inputs: Vec<_> = (0..WARM_UP_TICKS + ROUND_TICKS).map(route).collect();
    let run = |tick: &mut Tick, inputs: &[([f64; 2], f64)]| {
        let start = Instant::now();
        inputs.iter().for_each(|(walk, face_deg)| tick(*walk, *face_deg));
        start.elapsed().as_secs_f64() * 1e6 / inputs.len() as f64
    };
    runners.iter_mut().for_each(|tick| _ = run(tick, &inputs[..WARM_UP_TICKS]));
    let rounds: Vec<_> =
        (0..ROUNDS).map(|_| runners.each_mut().map(|tick| run(tick, &inputs[WARM_UP_TICKS..]))).collect();
    std::array::from_fn(|runner| {
        let mut costs: Vec<_> = rounds.iter().map(|round| round[runner]).collect();
        costs.sort_by(f64::total_cmp);
        costs[ROUNDS / 2]
    })
}

fn main() {
    triangles::walls();
    std::env::var_os("LEVEL").iter().for_each(|path| triangles::level(path.as_ref()));
    let routes: [(_, Route); 2] = [("open floor", open_floor), ("against a wall", against_a_wall)];
    let room = Room::with_boxes(43);
    for (name, route) in routes {
        let (mut stock, text) = (Stock::new(&room), room.scene_text());
        let (mut swept, mut edited) = (Ticker::measuring(&text), Ticker::recording(&text));
        let [theirs, ours, recorded] = race(
            route,
            [&mut |a, b| stock.tick(a, b), &mut |a, b| swept.tick(a, b), &mut |a, b| edited.tick(a, b)],
        );
        println!(
            "{name}: stock {theirs:.2} µs; ours {ours:.2} µs, {:.1} times as fast; recording everything {recorded:.2} µs, {:.1} times",
            theirs / ours,
            theirs / recorded
        );
        let mut metric = |name| swept.metric(name).unwrap_or(f64::NAN);
        println!(
            "  they end at x = {:.0} and {:.0} cm; ours had {} impacts",
            stock.centre.x * 100.0,
            metric("end_x_cm"),
            metric("impacts")
        );
    }
    for (name, route) in routes {
        let [mut a, mut b, mut c] =
            [100, 1000, 10_000].map(|count| Ticker::measuring(&Room::with_boxes(count).scene_text()));
        let costs =
            race(route, [&mut |x, y| a.tick(x, y), &mut |x, y| b.tick(x, y), &mut |x, y| c.tick(x, y)]);
        println!("{name}, among 100, 1,000 and 10,000 fixed boxes: {costs:.2?} µs");
    }
}
