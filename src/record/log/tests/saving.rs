//! A file as a spreadsheet or an engine saves it reads like a clean one.

use super::*;

/// One way to save a table of times, leans and speeds.
#[derive(Clone, Debug)]
struct Saving {
    separator: &'static str,
    has_decimal_comma: bool,
    title: &'static str,
    header: &'static str,
    line_end: &'static str,
    is_quoted: bool,
    /// What stands after every third row.
    filler: &'static str,
    has_last_line_end: bool,
}

fn savings() -> impl Strategy<Value = Saving> {
    use prop::sample::select;
    let titles = vec![
        "",
        "Knock test\n\n",
        "sep=|\n",
        "Build|412\nRate|60|Hz\n||\n",
        "# made on 2024-05-01, 12:00:00\n",
    ];
    let headers = vec![
        "time_sec|lean_deg|speed_m_s",
        "TIME_SEC|LEAN_DEG|SPEED_M_S",
        "Time (s)| Lean (°) |Speed [m/s]|",
        "Time|Lean|Speed\ns|deg|m/s",
        "|Body|\nTime (s)|lean_deg (deg)|Speed (m/s)",
        "# t|lean_deg|speed_ms",
    ];
    let layout = (select(vec![",", ";", "\t", ", "]), any::<bool>(), select(titles), select(headers));
    let lines = (
        select(vec!["\n", "\r\n"]),
        any::<bool>(),
        select(vec!["", "\n", "||\n", "  \n", "# paused\n"]),
        any::<bool>(),
    );
    (layout, lines).prop_map(
        |(
            (separator, has_decimal_comma, title, header),
            (line_end, is_quoted, filler, has_last_line_end),
        )| {
            let is_quoted = is_quoted && separator != ", ";
            let has_decimal_comma = has_decimal_comma && (is_quoted || !separator.contains(','));
            Saving {
                separator,
                has_decimal_comma,
                title,
                header,
                line_end,
                is_quoted,
                filler,
                has_last_line_end,
            }
        },
    )
}

impl Saving {
    fn text(&self, rows: &[[f64; 3]]) -> String {
        let cell = |number: f64| {
            let digits = format!("{number:.4}").replace('.', if self.has_decimal_comma { "," } else { "." });
            if self.is_quoted { format!("\"{digits}\"") } else { digits }
        };
        let mut text = format!("{}{}\n", self.title, self.header);
        for (index, row) in rows.iter().enumerate() {
            text +=
                &format!("{}\n{}", row.map(cell).join("|"), if index % 3 == 1 { self.filler } else { "" });
        }
        let text = if self.has_last_line_end { &text } else { text.trim_end_matches('\n') };
        text.replace('|', self.separator).replace('\n', self.line_end)
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(400))]
    #[test]
    fn every_way_of_saving_gives_the_same_numbers(
        saving in savings(),
        start_sec in prop_oneof![Just(0.0), -50.0..5000.0],
        quarters in prop::collection::vec((-8000..8000, -40..40), 2..40),
    ) {
        let row = |(index, (lean, speed)): (usize, &(i32, i32))| {
            [start_sec + index as f64 / 50.0, f64::from(*lean) / 4.0, f64::from(*speed) / 4.0]
        };
        let rows: Vec<_> = quarters.iter().enumerate().map(row).collect();
        let run = read(&saving.text(&rows), "");
        let units: Vec<_> = run.catalog.signals.iter().map(|signal| &*signal.unit).collect();
        prop_assert_eq!((run.hz, run.ticks, units, run.bands.len()), (50, rows.len(), vec!["deg", "m/s"], 0));
        prop_assert_eq!(logged(&run, "lean_deg"), rows.iter().map(|row| row[1]).collect::<Vec<_>>());
        prop_assert_eq!(run.curve(1), rows.iter().map(|row| row[2] as f32).collect::<Vec<_>>());
    }
}

#[test]
fn thousands_are_read_where_the_file_shows_its_mark_and_asked_about_where_it_does_not() {
    assert_eq!(
        logged(&read("t;v\n0,0;1.234,5\n0,5;1\u{a0}000\n1,0;−2.000\n", ""), "v"),
        [1234.5, 1000.0, -2000.0]
    );
    assert_eq!(logged(&read("t,v\n0.0,\"1,234.5\"\n0.5,\"1,000\"\n", ""), "v"), [1234.5, 1000.0]);
    let doubtful = "time_ms\tv\n0\t1,250\n100\t2,500\n";
    assert_refused(doubtful, "", &["play.csv:2:", "`1,250`", "--decimal"]);
    assert_eq!(logged(&read(doubtful, "--decimal comma"), "v"), [1.25, 2.5]);
    assert_eq!(logged(&read(doubtful, "--decimal point"), "v"), [1250.0, 2500.0]);
    assert_refused("t,v\n0,10,1,5\n0,20,2,5\n0,30,2,5\n", "", &["play.csv:2:", "decimal commas"]);
}

#[test]
fn a_column_keeps_a_decimal_mark_of_its_own() {
    assert_eq!(logged(&read("t;v\n0,0;1.250\n0,5;0.750\n1,0;1.500\n", ""), "v"), [1.25, 0.75, 1.5]);
    assert_refused("t;v\n0,0;1.250\n0,5;1.500\n", "", &["`1.250`", "--decimal"]);
    assert_eq!(read("t;v\n0,500;1.250\n1,000;1.500\n", "--decimal point").ticks, 6);
    assert_eq!(logged(&read("t=0,5 v=1,250\n", r"--pattern t=(?<t>\S+).v=(?<v>\S+)"), "v"), [1.25]);
}

#[test]
fn units_beside_the_numbers_are_converted_to_the_first() {
    let run = read("t,drop\n0,1.5 m\n0.5,50cm\n", "");
    assert_eq!(logged(&run, "drop_m"), [1.5, 0.5]);
}

#[test]
fn a_header_may_have_commas_over_semicolons_or_come_again_or_be_missing() {
    assert_eq!(logged(&read("t,a,b\n0,0;1,5;2\n0,5;2,5;3\n", ""), "a"), [1.5, 2.5]);
    assert_eq!(logged(&read("t,a\n0,1\n0.5,2\nt,a\n1,3\n", ""), "a"), [1.0, 2.0, 3.0]);
    assert_refused("0,7\n0.5,7\n", "", &["always rise: column_1;", "--time"]);
    assert_eq!(logged(&read("0,7\n0.5,8\n", "--time column_1"), "column_2"), [7.0, 8.0]);
}

#[test]
fn a_profile_whose_whole_header_is_at_its_end_has_every_column() {
    let text = "EVENTS,FrameTime\n,20\nJump,20,3.5\n,20,4.5\nEVENTS,FrameTime,Height\n[HasHeaderRowAtEnd],1,[platform],Windows\n";
    let run = read(text, "");
    assert_eq!(
        (run.hz, logged(&run, "Height"), events(&run)),
        (50, vec![3.5, 4.5], vec![(1, "Jump".into())])
    );
}

#[test]
fn a_total_below_the_rows_is_left_out_and_said() {
    let Reading { run, warnings } = log("t,v\n0,1\n0.5,2\n1,4\nTotal,7\n").read(&flags("")).unwrap();
    assert_eq!(logged(&run, "v"), [1.0, 2.0, 4.0]);
    assert_eq!(warnings[0].to_string(), "line 5: this row has no time, and is left out");
}
