//! Each form of the language, over a run of ten ticks whose values can be worked out by hand.

use super::*;
use crate::record::{
    Band, Catalog, Conditions, Detail, Measured, Metric, OwnMetric, Recorder, Rule, Run, Signal, State, Tone,
    Why,
};
use proptest::prelude::*;
use std::sync::Arc;

const NONE: f64 = f64::NAN;
/// At 10 Hz, so that tick n is at n tenths of a second.
const Z_CM: [f64; 10] = [10.0, 14.0, 20.0, 16.0, 10.0, 10.0, 12.0, 13.0, 11.0, 4.0];
const WOBBLE_DEG: [f64; 10] = [0.0, 0.0, 8.0, -4.0, 0.2, -1.0, 0.5, 0.25, 0.0, 0.0];
const GAP_CM_S: [f64; 10] = [NONE, NONE, 3.0, NONE, 5.0, 10.0, NONE, NONE, NONE, NONE];
/// 0 is on the ground, and 1 in the air.
const LEGS: [usize; 10] = [0, 1, 1, 1, 0, 0, 1, 1, 0, 0];

const fn rule(kind: &'static str, reason: &'static str) -> Rule {
    Rule::new(kind, reason, Tone::Info, "", "")
}

static RULES: [Rule; 4] =
    [rule("impact", "new"), rule("impact", "again"), rule("land", "soft"), rule("break", "")];
/// Each event's tick and rule.
const EVENTS: [(usize, usize); 5] = [(2, 0), (4, 2), (5, 1), (7, 1), (8, 2)];

fn record(detail: Detail, kept: &str) -> Run {
    let names = [("z_cm", "cm"), ("wobble_deg", "deg"), ("gap_cm_s", "cm/s"), ("left foot", "")];
    let states = ["on ground", "air"].map(|name| State::new(name, Tone::Info));
    let catalog = Catalog {
        signals: names.map(|(name, unit)| Signal::new(name, name, unit)).into(),
        bands: vec![Band::new("legs", "Legs", states.into())],
        events: RULES.to_vec(),
        ..Catalog::default()
    };
    let mut recorder = Recorder::new(Arc::new(catalog), Conditions::default(), 10, detail);
    recorder.keep_for([kept].into_iter());
    for tick in 0..10 {
        for (place, value) in [Z_CM[tick], WOBBLE_DEG[tick], GAP_CM_S[tick], 12.3].into_iter().enumerate() {
            recorder.signal(place, value);
        }
        recorder.band(0usize, LEGS[tick]);
        EVENTS
            .iter()
            .filter(|(at, _)| *at == tick)
            .for_each(|(_, rule)| recorder.event(Why::of(&RULES[*rule])));
        recorder.end_tick(&[]);
    }
    let mut run = recorder.into_run();
    let built_in = [(Metric::new("damage", "hp", ""), Some(8.0)), (Metric::new("broke_sec", "s", ""), None)];
    run.results.built_in = built_in.map(|(metric, value)| Measured::new(metric, value)).into();
    run
}

fn run() -> Run {
    record(Detail::Signals, "")
}

fn own(lines: &[&str]) -> Vec<OwnMetric> {
    lines.iter().map(|line| OwnMetric::from_line(line)).collect()
}

/// Each must give its value both in a full run and in a sweep's, which keeps only what it names.
#[track_caller]
fn assert_values(cases: &[(&str, f64)]) {
    for (text, expected) in cases {
        assert_eq!(run().scope().check(text), Ok(()), "{text}");
        for run in [run(), record(Detail::Metrics, text)] {
            assert_eq!(run.evaluate(text), Some(*expected).filter(|value| !value.is_nan()), "{text}");
        }
    }
}

#[test]
fn statistics_cover_the_ticks_that_have_a_value() {
    assert_values(&[
        ("min(z_cm)", 4.0),
        ("max(z_cm)", 20.0),
        ("mean(z_cm)", 12.0),
        ("first(z_cm)", 10.0),
        ("last(z_cm)", 4.0),
        ("integral(z_cm)", 12.0),
        ("min(gap_cm_s)", 3.0),
        ("mean(gap_cm_s)", 6.0),
        ("first(gap_cm_s)", 3.0),
        ("last(gap_cm_s)", 10.0),
        ("integral(gap_cm_s)", 1.8),
        ("max(gap_cm_s, from: 0.6)", NONE),
        ("max('left foot')", 12.3),
    ]);
}

#[test]
fn at_reads_the_tick_that_is_showing() {
    assert_values(&[
        ("at(z_cm, 0)", 10.0),
        ("at(z_cm, 0.3)", 16.0),
        ("at(z_cm, 0.39)", 16.0),
        ("at(z_cm, 1)", 4.0),
        ("at(z_cm, impact)", 20.0),
        ("at(z_cm, impact + 0.1)", 16.0),
        ("at(z_cm, 1.01)", NONE),
        ("at(z_cm, -0.1)", NONE),
        ("at(gap_cm_s, 0.3)", NONE),
    ]);
}

#[test]
fn settling_ends_when_the_size_last_comes_within_the_limit() {
    assert_values(&[
        // It dips to 0.2 on tick 4, but is last outside on tick 5.
        ("settle(wobble_deg, 0.5)", 0.6),
        ("settle(wobble_deg, 0.5, from: impact)", 0.4),
        ("settle(wobble_deg, 1, from: impact)", 0.2),
        ("settle(wobble_deg, 0.5, from: impact, to: 0.4)", 0.2),
        ("settle(wobble_deg, 8)", 0.0),
        ("settle('left foot', 12.3)", 0.0),
        ("settle(z_cm, 3)", NONE),
        ("settle(wobble_deg, 0.5, from: break)", NONE),
    ]);
}

#[test]
fn states_are_timed_and_events_counted() {
    assert_values(&[
        ("time_in(legs, air)", 0.5),
        ("time_in(legs, on_ground)", 0.5),
        ("time_in(legs, \"on ground\", from: 0.4, to: 0.9)", 0.3),
        ("time_in(legs, air, to: land)", 0.3),
        ("count(impact)", 3.0),
        ("count(impact, again)", 2.0),
        ("count(impact, from: land)", 2.0),
        ("count(impact, again, to: 0.5)", 1.0),
        ("count(break)", 0.0),
        ("time_of(land)", 0.4),
        ("time_of(impact, again)", 0.5),
        ("time_of(land, from: 0.5)", 0.8),
        ("time_of(break)", NONE),
    ]);
}

#[test]
fn what_a_game_has_not_done_yet_counts_as_none() {
    let found = ["count(swim)", "count(land, hard)", "time_in(legs, water)", "time_of(swim)"]
        .map(|text| run().evaluate(text));
    assert_eq!(found, [Some(0.0), Some(0.0), Some(0.0), None]);
}

#[test]
fn a_window_holds_both_its_ends_and_lasts_as_long_as_it_says() {
    assert_values(&[
        ("first(z_cm, from: 0.3)", 16.0),
        ("first(z_cm, from: 0.21)", 16.0),
        ("last(z_cm, to: 0.3)", 16.0),
        ("mean(z_cm, to: land, from: impact)", 15.333333),
        ("integral(z_cm, from: 0.1, to: 0.3)", 3.4),
        ("max(z_cm, from: -5, to: 99)", 20.0),
        ("max(z_cm, from: time_of(land, from: 0.5))", 11.0),
        ("max(z_cm, from: 0.5, to: 0.4)", NONE),
        ("max(z_cm, from: 2)", NONE),
        ("count(land, to: break)", NONE),
    ]);
}

#[test]
fn arithmetic_is_the_usual_and_no_value_carries_through_it() {
    assert_values(&[
        ("1 + 2 * 3", 7.0),
        ("(1 + 2) * 3", 9.0),
        ("10 - 4 - 3", 3.0),
        ("12 / 3 / 2", 2.0),
        ("--2 * -.5", -1.0),
        ("2.5e-1 + 1E2", 100.25),
        ("abs(last(z_cm) - first(z_cm))", 6.0),
        ("damage / count(land)", 4.0),
        ("max(abs(wobble_deg), from: 0.3)", 4.0),
        ("max(z_cm - first(z_cm))", 10.0),
        ("max(z_cm / wobble_deg)", 52.0),
        ("damage / count(break)", NONE),
        ("1 / (1 / 0)", NONE),
        ("0 * broke_sec", NONE),
        ("1e308 * 10", NONE),
    ]);
}

#[test]
fn metrics_read_each_other_in_any_order_and_get_their_units() {
    let own = own(&[
        "twice = 2 * apex_cm",
        "apex_cm = max(z_cm) - first(z_cm)",
        "time_of(land)",
        "far = integral(gap_cm_s)",
    ]);
    assert_eq!(run().check_own_metrics(&own), Ok(()));
    let measured = run().evaluate_metrics(&own);
    let found: Vec<_> =
        measured.iter().map(|own| (&*own.metric.name, own.value.unwrap(), &*own.metric.unit)).collect();
    assert_eq!(
        found,
        [("twice", 20.0, ""), ("apex_cm", 10.0, "cm"), ("time_of(land)", 0.4, "s"), ("far", 1.8, "cm")]
    );
}

#[test]
fn an_error_names_its_cause_and_points_at_its_place() {
    for (text, place, cause) in [
        ("max(z_cn)", "z_cn", "did you mean `z_cm`"),
        ("mx(z_cm)", "mx", "did you mean `max`"),
        ("1 + z_cm", "z_cm", "is a signal"),
        ("impact", "impact", "count(impact)"),
        ("max(legs)", "legs", "time_in(legs, STATE)"),
        ("max(damage)", "damage", "expected a signal"),
        ("time_in(legs, swimming)", "swimming", "there are on ground, air"),
        ("count(impact, soft)", "soft", "there are new, again"),
        ("max(z_cm, since: 1)", "since", "`from:` or `to:`"),
        ("max(z_cm, to: 1, to: 2)", "to", "given twice"),
        ("at(z_cm)", ")", "as in at(signal, SEC)"),
        ("max(z_cm", "", "the expression ends"),
        ("max('z_cm)", "'z_cm)", "never closed"),
        ("1.2.3", "1.2.3", "not a number"),
        ("1e999", "1e999", "not a number"),
        ("2 × 3", "×", "expected +"),
        ("", "", "the expression ends"),
    ] {
        let error = run().scope().check(text).unwrap_err();
        assert!(&text[error.place.clone()] == place && error.cause.contains(cause), "{text}: {error:?}");
    }
    let shown = run().scope().check("max('ü') + nope").unwrap_err().pointing_into("max('ü') + nope");
    assert!(shown.ends_with("\n    max('ü') + nope\n        ^^^"), "{shown}");
}

#[test]
fn a_list_with_a_circle_a_taken_name_or_too_many_is_refused() {
    let many: Vec<_> = (0..=MAX_OWN_METRICS).map(|n| format!("m{n} = 1")).collect();
    let many: Vec<_> = many.iter().map(String::as_str).collect();
    assert_eq!(run().check_own_metrics(&own(&many[1..])), Ok(()));
    for (lines, index, cause) in [
        (&["a = 1", "b = c", "c = b + 1"][..], 1, "depends on itself"),
        (&["a = max(z_cm, from: a)"], 0, "depends on itself"),
        (&["Damage = 1"], 0, "already"),
        (&["a = 1", "a = 2"], 1, "already"),
        (&["two words = 1"], 0, "is no name"),
        (&["apex"], 0, "unknown metric"),
        (&many, MAX_OWN_METRICS, "limit of 64"),
    ] {
        let error = run().check_own_metrics(&own(lines)).unwrap_err();
        assert!(error.index == index && error.cause.contains(cause), "{lines:?}: {error:?}");
    }
}

#[test]
fn length_and_depth_are_taken_up_to_their_limits() {
    let nested = |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
    let longest = format!("{}10", "1+".repeat(249));
    assert_values(&[(&nested(32), 1.0), (&longest, 259.0)]);
    for (text, limit) in
        [(nested(33), "32"), ("-".repeat(400), "32"), (longest + "0", "500"), (nested(1 << 20), "500")]
    {
        assert!(run().scope().check(&text).unwrap_err().cause.contains(&format!("limit of {limit}")));
    }
}

#[test]
fn completion_offers_what_fits_at_the_cursor() {
    for (typed, start, offers) in [
        ("1 + ma", 4, &["max(", "damage"][..]),
        ("max(wo", 4, &["wobble_deg"]),
        ("max(abs(foo", 8, &["'left foot'"]),
        ("time_in(", 8, &["legs"]),
        ("time_in(legs, ", 14, &["'on ground'", "air"]),
        ("count(", 6, &["impact", "land", "break"]),
        ("count(impact, ", 14, &["new", "again", "from: ", "to: "]),
        ("max(z_cm, ", 10, &["from: ", "to: "]),
        ("max(z_cm, from: imp", 16, &["impact"]),
        ("max(z_cm)", 9, &[]),
    ] {
        let (found_start, found) = run().scope().completions(typed);
        assert_eq!(
            (found_start, found.iter().map(|offer| &*offer.text).collect()),
            (start, offers.to_vec()),
            "{typed}"
        );
    }
}

fn any_text() -> impl Strategy<Value = String> {
    let words = "max( at( settle( time_in( count( time_of( abs( ( ) ) , + - * / from: to: z_cm gap_cm_s legs air \
                 impact damage 0 0.3 1e308 1e- ' \" é \u{a0} \n";
    let word = prop::sample::select(words.split(' ').collect::<Vec<_>>());
    prop::collection::vec(word, 0..12).prop_map(|words| words.concat())
}

proptest! {
    #![proptest_config(crate::testing::seeded(3000))]

    #[test]
    fn any_text_is_finite_or_refused_at_a_place_inside_it(text in any_text()) {
        let run = run();
        match run.scope().check(&text) {
            Ok(()) => prop_assert!(run.evaluate(&text).is_none_or(f64::is_finite)),
            Err(error) => prop_assert!(text.get(error.place).is_some()),
        }
        prop_assert!(text.is_char_boundary(run.scope().completions(&text).0));
    }

    #[test]
    fn two_windows_that_meet_add_up_to_the_whole(hundredths in 0u32..=100) {
        let (run, at) = (run(), f64::from(hundredths) / 100.0);
        for (call, whole) in [("integral(z_cm", 12.0), ("time_in(legs, air", 0.5)] {
            let parts = ["to", "from"].map(|end| run.evaluate(&format!("{call}, {end}: {at})")).unwrap_or(0.0));
            prop_assert!((parts[0] + parts[1] - whole).abs() < 1e-6, "{call}: {parts:?}");
        }
    }
}
