use super::*;
use crate::mechanics::build::{BuildTuning, Refusal, Site, Stock, place};

const BUILDER: &str = r#"recipe: "chest", recipes: {"chest": (size: (100, 100, 100))}"#;
const LAMP: &str = "(shape: Box(size: (20, 20, 20)), at: (-200, 0, 10), light: 1.0),";

fn verdict(bodies: &str, [x, y]: [f64; 2]) -> String {
    let run = play(
        &actor_on_floor(
            "Builder",
            BUILDER,
            bodies,
            &format!("(at_sec: 0, aim: ({x}, {y}), action: true)"),
            0.05,
        ),
        "",
        60,
    );
    [run.reasons("placed"), run.reasons("placement_refused")].concat()[0].into()
}

#[test]
fn the_camp_meets_every_reason() {
    let run = play_built_in("build-camp", "", 60);
    assert_eq!(
        run.reasons("placement_refused").join(" "),
        "no_authority blocked slope blocked no_ground dark ingredients no_recipe"
    );
    assert_eq!([run.number("attempts"), run.number("placed")], [11.0, 3.0]);
}

#[test]
fn forty_five_degrees_passes_and_forty_six_does_not() {
    let slope = |pitch| {
        verdict(
            &format!("{LAMP} (shape: Box(size: (400, 400, 20)), at: (800, 0, 200), pitch: {pitch}),"),
            [800.0, 0.0],
        )
    };
    assert_eq!([slope(45), slope(46)], ["valid", "slope"]);
}

#[test]
fn only_the_scaled_box_against_a_pawn_or_a_tagged_body_blocks() {
    // The scaled box reaches 45 cm from the aim, and the body's face is at 550.
    let beside = |extra: &str, x| {
        verdict(&format!("{LAMP} (shape: Box(size: (100, 100, 100)), at: (600, 0, 50), {extra}),"), [x, 0.0])
    };
    let tagged = r#"tags: ["BlockBuilding"]"#;
    assert_eq!(
        [beside(tagged, 504.0), beside(tagged, 506.0), beside("kind: Pawn", 506.0), beside("", 540.0)],
        ["valid", "blocked", "blocked", "valid"]
    );
    assert_eq!(
        [verdict(LAMP, [78.0, 0.0]), verdict(LAMP, [80.0, 0.0])],
        ["blocked", "valid"],
        "the builder is a pawn"
    );
}

#[test]
fn a_light_reaches_its_radius_and_shows_on_the_tick_that_it_goes_out() {
    assert_eq!([4799.0, 4801.0].map(|x| verdict(LAMP, [x, 0.0])), ["valid", "dark"]);
    assert_eq!(verdict(&LAMP.replace("1.0", "0.0"), [300.0, 0.0]), "dark");
    let run = play(
        &actor_on_floor(
            "Builder",
            BUILDER,
            LAMP,
            "(at_sec: 0, aim: (300, 0)), (at_sec: 0.5, press: [SwitchLight])",
            1.0,
        ),
        "",
        60,
    );
    assert_eq!(run.states("preview")[29..31], ["valid", "dark"]);
    assert_eq!(run.reasons("preview_changed"), ["valid", "dark"], "only changes are events");
    let is_lit = |tick| {
        run.survey(tick, run.values()).unwrap().tiles.iter().any(|(.., why)| why.rule.reason == "valid")
    };
    assert!(is_lit(29) && !is_lit(30), "the overlay shows the tick at the playhead");
}

#[test]
fn the_checks_stop_at_the_first_failure() {
    // A third of a second each: no ground, blocked by the builder, valid.
    let input = "(at_sec: 0, aim: (9000, 0)), (at_sec: 0.333, aim: (0, 0)), (at_sec: 0.666, aim: (300, 0))";
    let run = play(&actor_on_floor("Builder", BUILDER, LAMP, input, 1.0), "", 60);
    assert_eq!(
        ["slope_checks", "blocked_checks", "dark_checks"].map(|name| run.number(name)),
        [60.0, 40.0, 20.0]
    );
}

struct Lawn {
    is_lit: bool,
}

impl Site for Lawn {
    fn up_dot(&mut self) -> Option<f64> {
        Some(1.0)
    }

    fn is_blocked(&mut self, _: f64) -> bool {
        false
    }

    fn is_lit(&mut self, _: f64) -> bool {
        self.is_lit
    }
}

#[test]
fn a_placement_takes_every_ingredient_or_none() {
    let stock = |iron, wood| Stock::from([("iron".to_owned(), iron), ("wood".to_owned(), wood)]);
    for (has_authority, is_lit, wood, expected, left) in [
        (true, true, 5, Ok(()), stock(1, 1)),
        (true, true, 3, Err(Refusal::Ingredients), stock(2, 3)),
        (true, false, 5, Err(Refusal::Dark), stock(2, 5)),
        (false, false, 5, Err(Refusal::NoAuthority), stock(2, 5)),
    ] {
        let mut inventory = stock(2, wood);
        let verdict = place(
            &BuildTuning::default(),
            has_authority,
            Some(&stock(1, 4)),
            &mut Lawn { is_lit },
            &mut inventory,
        );
        assert_eq!((verdict, inventory), (expected, left));
    }
}
