use super::*;

/// A standing enemy 200 cm away, and this many throws at it.
fn pelt(throws: u32, assignments: &str) -> Simulation {
    let input: String =
        (0..throws).map(|n| format!("(at_sec: {}, action: true),", f64::from(n) * 0.3)).collect();
    let values = format!("EnemySpeed=0 PickupEverySec=999 RespawnSec=99 {assignments}");
    play(&actor_on_floor("Thrower", "enemies: [(200, 0), (900, 0)]", "", &input, 9.0), &values, 60)
}

#[test]
fn one_hit_wraps_and_every_point_of_every_size_sets_it_rolling() {
    let short = pelt(6, "");
    assert_eq!(short.reasons("snowball"), ["wrapped", "hit", "grew", "hit", "grew", "hit", "melted"]);
    assert_eq!(pelt(7, "").reasons("kill"), ["rolled_over", "burst"]);
    assert_eq!(
        [4, 5].map(|throws| pelt(throws, "Stages=1 StageHitPoints=4").number("snowballs_launched")),
        [0.0, 1.0]
    );
    assert!(pelt(7, "ShotRange=150").reasons("snowball").is_empty());
}

#[test]
fn a_jump_is_as_high_as_asked_at_any_rate() {
    for hz in RATES {
        let run = play(
            &actor_on_floor("Thrower", "", "", "(at_sec: 0.1, press: [Jump])", 1.5),
            "Arena.JumpHeight=180",
            hz,
        );
        assert_near!(highest(&run.series("z_cm")), 180.0, 0.5, "{hz} Hz");
    }
}

#[test]
fn an_enemy_walks_to_the_player_and_jumps_only_if_it_is_below() {
    let meets = |ledge_cm: f64, jump: &str| {
        let ledge = block([-100.0, -50.0, -1.0], [100.0, 50.0, ledge_cm]);
        let run = play(
            &actor_on_floor(
                "Thrower",
                &format!("at: (0, 0, {ledge_cm}), enemies: [(400, 0)]"),
                &ledge,
                "",
                6.0,
            ),
            jump,
            60,
        );
        let names = &run.names;
        run.pairs.keys().any(|pair| pair.map(|label| &*names[label.0 as usize]) == ["player", "enemy 1"])
    };
    assert_eq!(
        [meets(0.0, "Arena.JumpHeight=0"), meets(150.0, ""), meets(150.0, "Arena.JumpHeight=0")],
        [true, true, false]
    );
}

#[test]
fn the_speed_pickup_multiplies_the_run_and_the_seed_decides_where_pickups_lie() {
    let run = play_built_in("arena", "", 60);
    let (x, boosted) = (run.series("x_cm"), run.series("speed_left_sec"));
    let fastest = |is_boosted| {
        highest(
            &(1..x.len())
                .filter(|n| boosted[*n].is_nan() != is_boosted)
                .map(|n| (x[n] - x[n - 1]).abs() * 60.0)
                .collect::<Vec<_>>(),
        )
    };
    assert_near!(fastest(false), 420.0, 0.1);
    assert_near!(fastest(true), 420.0 * 1.4, 0.1);
    let hash = |seed| play(&actor_on_floor("Thrower", &format!("seed: {seed}"), "", "", 3.0), "", 60).hash();
    assert!(hash(1) == hash(1) && hash(1) != hash(2));
}
