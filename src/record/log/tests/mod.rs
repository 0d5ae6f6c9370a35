mod saving;
mod time;

use super::*;
use crate::record::Columns;
use crate::record::report::Axes;
use crate::run::built_in;
use crate::run::tests::play_built_in;
use glam::Vec3;
use proptest::prelude::*;

fn log(text: &str) -> Log {
    Log::new(Path::new("play.csv"), text.into())
}

/// A mapping from flags between spaces.
fn flags(line: &str) -> Mapping {
    #[derive(clap::Parser)]
    struct Line {
        #[command(flatten)]
        mapping: Mapping,
    }
    <Line as clap::Parser>::parse_from(["feelbench"].into_iter().chain(line.split_whitespace())).mapping
}

#[track_caller]
fn read(text: &str, line: &str) -> Run {
    let Reading { run, warnings } = log(text).read(&flags(line)).unwrap();
    assert_eq!(warnings, []);
    run
}

/// The command line's message for a log that is refused.
#[track_caller]
fn refusal(text: &str, line: &str) -> String {
    let log = log(text);
    log.error(&log.read(&flags(line)).map(|reading| reading.run.ticks).unwrap_err()).to_string()
}

#[track_caller]
fn assert_refused(text: &str, line: &str, words: &[&str]) {
    let message = refusal(text, line);
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

/// A signal's values as they were logged.
fn logged(run: &Run, name: &str) -> Vec<f64> {
    run.samples(run.catalog.signal(name).expect(name)).iter().map(|[_, value]| *value).collect()
}

fn events(run: &Run) -> Vec<(usize, String)> {
    run.events.iter().map(|event| (event.tick, run.rule(&event.why).heading())).collect()
}

#[test]
fn our_own_csv_of_every_scene_comes_back_whole() {
    for (name, hz) in built_in::names().zip([30, 60, 144].into_iter().cycle()) {
        let played = play_built_in(name, "WobbleHz=3", hz).into_run();
        let csv = String::from_utf8(played.to_csv(Columns::WithEvents).unwrap()).unwrap();
        let run = read(&csv, "");
        assert_eq!((run.hz, run.ticks, run.events.len()), (hz, played.ticks, played.events.len()), "{name}");
        assert!(run.signals[..played.signals.len()] == played.signals, "{name}");
        assert!(String::from_utf8(run.to_csv(Columns::WithEvents).unwrap()).unwrap() == csv, "{name}");
    }
}

#[test]
fn text_that_lasts_is_a_band_and_text_that_comes_alone_is_events() {
    let run = read(
        "t,state,note,on_floor\n0,run,,True\n0.1,run,,True\n0.2,'=air,jump,False\n0.3,'=air,,False\n0.4,run,,True\n",
        "",
    );
    assert_eq!(run.states("state"), ["run", "run", "=air", "=air", "run"]);
    assert_eq!(run.states("on_floor")[1..3], ["True", "False"]);
    assert_eq!(events(&run), [(2, "jump".into())]);
    assert_eq!(run.evaluate("time_of(jump)"), Some(0.2));
}

#[test]
fn an_event_that_repeats_counts_each_time_unless_every_frame_holds_it() {
    let run = read("time,event\n0,hit Enemy#3\n0.4,hit Enemy#3\n0.5,hit Enemy#3\n3,land\n", "");
    assert_eq!((run.count("hit Enemy#3", None), run.signals.len()), (3, 0));
    let run = read("time,event\n0,jump\n0.02,jump\n0.04,jump\n0.06,land\n", "");
    assert_eq!(events(&run), [(0, "jump".into()), (3, "land".into())]);
}

#[test]
fn an_event_with_a_row_of_its_own_breaks_no_curve() {
    let run = read("time,v,event\n0,0,\n0.1,1,\n0.15,,hit {0}\n0.2,2,\n0.3,3,\n0.4,4,\n0.5,5,\n", "");
    assert_eq!(run.signals[0].get(run.tick_at(0.15)), Some(1.5));
    assert_eq!(run.sentence(&run.events[0].why), "hit {0}");
}

#[test]
fn a_missing_number_has_no_value_and_a_word_among_numbers_is_named() {
    let text = "t,v\n0,1\n0.1,\n0.2,NaN\n0.3,#DIV/0!\n0.4,-nan(ind)\n0.5,3.4e38\n0.6,7\n";
    assert_eq!(logged(&read(text, ""), "v"), [1.0, 7.0]);
    let dirty = text.replace("NaN", "about 3");
    assert_refused(&dirty, "", &["play.csv:4:", "`about 3` is no number", "--column"]);
    assert_eq!(logged(&read(&dirty, "--column v=signal"), "v"), [1.0, 7.0]);
}

#[test]
fn a_position_gives_a_trail_in_its_engines_units_and_axes() {
    let feet = |text: &str, line: &str| {
        let run = read(text, line);
        let actor = run.actor(run.ticks - 1).unwrap();
        (actor.centre - Vec3::Z * actor.size.z / 2.0, run.conditions.axes)
    };
    let in_metres = "t,VelX,VelY,VelZ,PosX,PosY,PosZ\n0,9,9,9,0,0,0\n0.5,9,9,9,1,2,3\n";
    assert_eq!(feet(in_metres, ""), (Vec3::new(100.0, -300.0, 200.0), Axes::YUp));
    assert_eq!(feet(in_metres, "--axes y-up-left").0, Vec3::new(100.0, 300.0, 200.0));
    assert_eq!(feet(in_metres, "--position VelX,VelY,VelZ --length-unit cm").0, Vec3::splat(9.0));
    let unquoted = "time,position,v\n0,(0.0, 0.0, 0.0),1\n0.5,(1.0, 2.0, 3.0),1\n";
    assert_eq!(feet(unquoted, "").0, Vec3::new(100.0, -300.0, 200.0));
    let spelled = "time,Location\n0,X=0.000 Y=0.000 Z=0.000\n0.5,X=100.000 Y=200.000 Z=-30.500\n";
    assert_eq!(feet(spelled, ""), (Vec3::new(100.0, -200.0, -30.5), Axes::ZUpLeft));
    let jump = read("t,x,y,z\n0,0,0,0\n0.4,2,1.5,0.001\n0.8,4,0,0\n", "");
    assert_eq!((jump.conditions.axes, &*jump.catalog.signals[1].unit), (Axes::YUp, "m"));
    assert!(read("t,gyro_x,gyro_y,gyro_z\n0,1,2,3\n0.5,2,3,4\n", "").actor(0).is_none());
}

const TEXT_LOG: &str = "\
LogInit: Build: 5.3.2, changelist 2910
[2024.05.01-23.59.59:950][ 10]LogTemp: Warning: Speed=0.500 Lean=-1.25
[2024.05.01-23.59.59:975][ 11]LogNet: 4 packets, 2 lost
[2024.05.02-00.00.00:000][ 12]LogTemp: Warning: Speed=2.500 Lean=3.00
[2024.05.02-00.00.00:050][100]LogTemp: Warning: Speed=4.000 Lean=0.00
";

#[test]
fn a_text_log_is_read_by_a_pattern() {
    assert_refused(TEXT_LOG, "", &["--pattern"]);
    let run = read(TEXT_LOG, r"--pattern ^\[(?<time>[^\]]+)\].*Speed=(?<speed_m_s>\S+)");
    assert_eq!((run.hz, logged(&run, "speed_m_s")), (20, vec![0.5, 2.5, 4.0]));
    assert_eq!(run.catalog.signals[0].unit, "m/s");
    assert_refused(TEXT_LOG, "--pattern (?<t>z)", &["no line matches"]);
    assert_refused(TEXT_LOG, r"--pattern (\d+)", &["no named group"]);
    assert_refused(TEXT_LOG, "--pattern (?<t>", &["no regular expression", "unclosed"]);
}

#[test]
#[cfg(feature = "gui")]
fn the_suggested_pattern_reads_a_text_logs_commonest_line() {
    let pattern = log(TEXT_LOG).preview(&Mapping::default()).suggested_pattern;
    let run = log(TEXT_LOG).read(&Mapping { pattern, ..Mapping::default() }).unwrap().run;
    assert_eq!((run.hz, logged(&run, "Lean")), (20, vec![-1.25, 3.0, 0.0]));
    assert_eq!(run.signals.len(), 2, "the frame count is no signal");
    let lines = [
        "t=0.0 pos=(0.0, 1.5, 0.0)",
        "t=0.5 pos=(1.0, 2.5, 0.0)",
        "t=1.0 pos=(2.0, nan, 0.0)",
        "t=1.5 pos=(3.0, 1.5, 0.0)",
    ];
    let vectors = log(&format!("Mono path[0] = 'C:/Game'\n{}\n", lines.join("\nUnloading assets\n")));
    let pattern = vectors.preview(&Mapping::default()).suggested_pattern;
    let run = vectors.read(&Mapping { pattern, ..Mapping::default() }).unwrap().run;
    assert_eq!(logged(&run, "pos_y"), [1.5, 2.5, 1.5]);
}

#[test]
#[cfg(feature = "gui")]
fn a_mapping_reads_back_from_its_flags() {
    let mapping = flags(
        "--time a --time-unit delta-ms --pattern -x --decimal comma --header-line 3 --column a=b=skip --only id=2 \
         --part sorted --position a,b,c --axes flat-y-up --length-unit m",
    );
    let words: Vec<_> = mapping.flags().iter().map(|(flag, value)| format!("{flag} {value}")).collect();
    assert_eq!(flags(&words.join(" ")), mapping);
}

#[test]
fn a_file_that_is_cut_says_where_and_keeps_its_whole_rows() {
    let Reading { run, warnings } = log("t,a,b\n0,1,2\n\n0.1,3,4\n0.2,5\0\0\0").read(&flags("")).unwrap();
    assert_eq!(logged(&run, "a"), [1.0, 3.0]);
    assert_eq!(warnings[0].to_string(), "line 5: the file is cut short here, so `0.2,5` is left out");
    assert_refused(
        "t,a,b\n0,1,x\n0.1,2,x\n0.2,3,\"x\n0.3,4,y\n0.4,5,y\n",
        "",
        &["play.csv:4:", "never closed"],
    );
    let rows: String = (0..10).map(|row| format!("0.{row},125.65\n")).collect();
    for line in ["", "--pattern ^(?<t>[0-9.]+),(?<v>.*)"] {
        let Reading { run, warnings } = log(&format!("t,v\n{rows}1.0,1")).read(&flags(line)).unwrap();
        assert!(run.ticks == 10 && warnings[0].to_string().starts_with("line 12: the file is cut short"));
    }
    assert_refused("t,a\r\n0.0,1.5\r\n0.1,2.5\r\n0.2,3,4\r\n", "", &["play.csv:4:", "3 cells"]);
}

#[test]
fn a_log_past_a_limit_is_refused_with_the_limit() {
    assert_refused(&format!("t,v\n{}", "1,2\n".repeat(MAX_ROWS + 1)), "", &["2000000 rows"]);
    assert_refused(
        &format!("t{}\n0{}\n", ",v".repeat(MAX_COLUMNS), ",1".repeat(MAX_COLUMNS)),
        "",
        &["limit of 1000"],
    );
    assert_refused("time_sec,v\n0,1\n200000,2\n", "", &["limit of 100000 s"]);
}

proptest! {
    #![proptest_config(crate::testing::seeded(400))]
    #[test]
    fn any_text_is_refused_or_gives_a_run_that_can_be_saved(
        header in prop::sample::select(vec!["time,x,y,z", "tick,time_sec,events", "frame;a (m);é", "dt\tevent", ""]),
        cells in prop::collection::vec(prop::sample::select(vec![
            ",", ",", ",", ";", "\t", "\n", "\n", "\r\n", "\"", "0", "1", "0.5", "0,25", "-7", "1e300", "1e-300", "NaN", "é", "(", ")",
            "1:02", "23:59:59.9", "a/b", " ", "#", "5 m", "X=1 Y=2", "[HasHeaderRowAtEnd]",
        ]), 0..60),
        line in prop::sample::select(vec!["", "--log-hz 60", "--time-unit ms --part sorted", "--header-line 2", "--header-line 0 --log-hz 1000", "--pattern (?<t>[^,]*),(?<v>.*)"]),
    ) {
        let log = log(&format!("{header}\n{}", cells.concat()));
        #[cfg(feature = "gui")]
        log.preview(&flags(line));
        if let Ok(Reading { run, .. }) = log.read(&flags(line)) {
            prop_assert!(Run::from_bytes(&run.to_bytes().unwrap()).unwrap() == run);
        }
    }
}
