//! Finding each row's time.

use super::*;

fn table(heading: &str, times: &[&str]) -> String {
    let rows = times.iter().zip(1..).map(|(time, value)| format!("{time},{value}\n"));
    format!("{heading},v\n{}", rows.collect::<String>())
}

#[test]
fn every_kind_of_time_gives_a_row_each_twentieth_of_a_second() {
    let kinds = [
        ("Time", ["812.5", "812.55", "812.6"], ""),
        ("time_ms", ["1000", "1050", "1100"], ""),
        ("TimestampMS", ["1000", "1050", "1100"], ""),
        ("millis", ["1000", "1050", "1100"], ""),
        ("time", ["1000", "1050", "1100"], "--time-unit ms"),
        ("timestamp", ["1714564800000", "1714564800050", "1714564800100"], ""),
        ("when", ["1:59.95", "2:00.00", "2:00.05"], ""),
        ("when", ["23:59:59.950", "00:00:00.000", "00:00:00.050"], ""),
        ("when", ["2024-05-01T11:59:59.95Z", "2024-05-01T14:00:00+02:00", "2024-05-01T12:00:00.05Z"], ""),
        ("when", ["2024-12-31 23:59:59.95", "2025-01-01 00:00:00", "2025-01-01 00:00:00.05"], ""),
        ("when", ["5/1/2024 11:59:59.95 AM", "5/1/2024 12:00:00 PM", "5/1/2024 12:00:00.05 PM"], ""),
        ("when", ["08-04-2022 17:54:33 950", "08-04-2022 17:54:34 0", "08-04-2022 17:54:34 50"], ""),
        ("frame", ["700", "701", "702"], "--log-hz 20"),
        ("time", ["700", "702", "704"], "--log-hz 40"),
        ("DeltaTime", ["0.05", "0.05", "0.05"], ""),
        ("time", ["0", "0", "0"], "--time row --log-hz 20"),
        ("other", ["9", "3", "4"], "--log-hz 20"),
    ];
    for (heading, times, line) in kinds {
        let run = read(&table(heading, &times), line);
        assert_eq!((run.hz, run.ticks, logged(&run, "v")), (20, 3, vec![1.0, 2.0, 3.0]), "{times:?}");
    }
}

#[test]
fn a_doubt_about_time_names_its_cause_and_its_flag() {
    assert_refused(&table("time", &["0", "17", "33"]), "", &["time has no unit", "--time-unit"]);
    assert_refused(&table("frame", &["0", "1", "2"]), "", &["counts frames", "--log-hz"]);
    assert_refused(&table("a", &["5", "1", "2"]), "", &["no column", "--time COLUMN"]);
    assert_refused(&table("t", &["0", "0.1"]), "--time tiem", &["unknown column `tiem`"]);
    assert_refused(&table("t", &["0", "soon", "0.2", "0.3"]), "", &["play.csv:3:", "`soon` is no time"]);
    assert_refused(&table("Time (h)", &["0", "0.1"]), "", &["`h` is no unit of time"]);
    assert_eq!(read(&table("Time (min)", &["0", "0.5"]), "").ticks, 301);
    let timer = |seconds: &dyn Fn(i32) -> i32| -> String {
        (0..20).map(|frame| format!("{frame},0.{}\n", seconds(frame))).collect()
    };
    assert_refused(&format!("frame,time_left\n{}", timer(&|frame| 90 - frame)), "", &["counts frames"]);
    assert_refused(&format!("frame,cooldown_sec\n{}", timer(&|frame| frame % 10)), "", &["counts frames"]);
}

#[test]
fn time_that_starts_again_is_asked_about_and_rows_out_of_order_are_sorted() {
    let twice = table("t", &["0.5", "0.6", "0.7", "0.8", "0", "0.1", "0.2"]);
    assert_refused(&twice, "", &["play.csv:6:", "2 parts", "--part"]);
    assert_eq!(logged(&read(&twice, "--part 2"), "v"), [5.0, 6.0, 7.0]);
    assert_eq!(logged(&read(&twice, "--part sorted"), "v"), [5.0, 6.0, 7.0, 1.0, 2.0, 3.0, 4.0]);
    assert_refused(&twice, "--part 3", &["no part 3"]);
    assert_eq!(
        logged(&read(&table("t", &["0", "0.2", "0.1", "0.3", "0.4", "0.5"]), ""), "v")[..4],
        [1.0, 3.0, 2.0, 4.0]
    );
    let Reading { run, warnings } = log(&table("t", &["0.9", "0.8", "0.7"])).read(&flags("")).unwrap();
    assert_eq!((logged(&run, "v"), warnings.len()), (vec![3.0, 2.0, 1.0], 1));
}

#[test]
fn rows_of_two_players_are_never_mixed() {
    let text = "t,player,v\n0,1,10\n0,2,20\n0.1,1,11\n0.1,2,21\n";
    assert_refused(text, "", &["play.csv:3:", "same t as line 2", "--only"]);
    assert_eq!(logged(&read(text, "--only player=2.0"), "v"), [20.0, 21.0]);
    assert_refused(text, "--only player=3", &["no row has `3`"]);
    let alone: String = (1..30).map(|row| format!("{},1,{row}\n", f64::from(row) / 10.0)).collect();
    let Reading { run, warnings } =
        log(&format!("t,player,v\n0,1,0\n0,2,500\n{alone}")).read(&flags("")).unwrap();
    assert!(
        logged(&run, "v")[0] == 0.0 && warnings[0].to_string().starts_with("line 3: this row has the same t")
    );
}

#[test]
fn a_slow_log_is_interpolated_but_not_across_a_pause() {
    let run = read(&table("time_sec", &["0", "0.5", "1", "1.5", "60", "60.5"]), "");
    assert_eq!(
        [0.2, 30.0, 60.0].map(|sec| run.signals[0].get(run.tick_at(sec))),
        [Some(1.4), None, Some(5.0)]
    );
}

#[test]
fn rows_faster_than_any_tick_keep_a_spike_and_say_that_they_are_merged() {
    let rows = (0..100).map(|row| format!("{},{}\n", f64::from(row) / 4000.0, if row == 41 { 9 } else { 0 }));
    let Reading { run, warnings } =
        log(&format!("t,v\n{}", rows.collect::<String>())).read(&flags("")).unwrap();
    assert_eq!((run.hz, run.signals[0].extremes(0..run.ticks)), (1000, Some((0.0, 9.0))));
    assert!(warnings[0].to_string().contains("share a tick"));
}

proptest! {
    #![proptest_config(crate::testing::seeded(100))]
    #[test]
    fn an_uneven_log_keeps_every_row_and_its_true_time(
        usual_ms in 8.0..400.0,
        shares in prop::collection::vec(prop_oneof![8 => 0.6..1.4, 1 => 2.0..6.0f64], 30..200),
    ) {
        let times_sec: Vec<f64> = shares.iter().scan(0.0, |sum, share| { *sum += share * usual_ms / 1e3; Some(*sum) }).collect();
        let texts: Vec<_> = times_sec.iter().map(ToString::to_string).collect();
        let run = read(&table("time_sec", &texts.iter().map(|text| &**text).collect::<Vec<_>>()), "");
        let expected: Vec<_> = times_sec.iter().zip(1..).map(|(sec, value)| [sec - times_sec[0], f64::from(value)]).collect();
        prop_assert_eq!(run.samples(0), expected);
    }
}
