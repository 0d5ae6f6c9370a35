//! What the user has said of how a log is to be read.

use crate::record::report::Axes;
use serde::{Deserialize, Serialize};

/// What a time column counts.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, Deserialize, Serialize)]
pub(crate) enum TimeUnit {
    #[value(name = "s")]
    Seconds,
    #[value(name = "ms")]
    Milliseconds,
    #[value(name = "us")]
    Microseconds,
    #[value(name = "ns")]
    Nanoseconds,
    #[value(name = "min")]
    Minutes,
    /// Each row's own length, in seconds
    #[value(name = "delta-s")]
    DeltaSeconds,
    /// Each row's own length, in milliseconds
    #[value(name = "delta-ms")]
    DeltaMilliseconds,
}

/// The mark between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, Deserialize, Serialize)]
pub(crate) enum Decimal {
    Point,
    Comma,
}

/// What a column becomes in the run.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, Deserialize, Serialize)]
pub(crate) enum ColumnUse {
    /// A signal. A cell that is no number has no value.
    Signal,
    Band,
    Events,
    Skip,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, Deserialize, Serialize)]
pub(crate) enum LengthUnit {
    Cm,
    M,
}

/// Which rows are read of a log whose time starts again.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) enum Part {
    /// One stretch in which time goes forward, counted from 1.
    Number(usize),
    /// Every row, in the order of their times.
    Sorted,
}

impl std::str::FromStr for Part {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim() {
            "sorted" => Ok(Self::Sorted),
            number => number.parse().map(Self::Number).map_err(|_| "expected a number or `sorted`".into()),
        }
    }
}

impl std::fmt::Display for Part {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Sorted => f.write_str("sorted"),
        }
    }
}

fn parse_column_use(text: &str) -> Result<(String, ColumnUse), String> {
    let expected = "expected COLUMN=signal, COLUMN=band, COLUMN=events or COLUMN=skip";
    let (column, name) = text.rsplit_once('=').ok_or(expected)?;
    Ok((column.trim().into(), clap::ValueEnum::from_str(name.trim(), true).map_err(|_| expected)?))
}

/// How a log is to be read. Whatever is left out is worked out from the log.
#[derive(Clone, Debug, Default, PartialEq, clap::Args, Deserialize, Serialize)]
#[command(about = None, long_about = None, next_help_heading = "Reading a log")]
#[serde(default)]
pub(crate) struct Mapping {
    /// The column that holds the time or the frame count, or `row` if each row is a frame
    #[arg(long, value_name = "COLUMN")]
    pub time: Option<String>,
    /// What that column counts
    #[arg(long, value_enum, value_name = "UNIT", conflicts_with = "log_hz")]
    pub time_unit: Option<TimeUnit>,
    /// Time is a frame count, at this many frames a second. With no column of frames, each row is one
    #[arg(long, value_name = "N")]
    pub log_hz: Option<f64>,
    /// Read a text log: each line that matches is a row, and each named group such as (?<speed>\S+) a column
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    pub pattern: Option<String>,
    /// The mark before a number's fraction
    #[arg(long, value_enum, value_name = "MARK")]
    pub decimal: Option<Decimal>,
    /// The line that names the columns, or 0 if none does
    #[arg(long, value_name = "N")]
    pub header_line: Option<usize>,
    /// Make a column a signal, a band or events, or skip it; may be repeated
    #[arg(long = "column", value_name = "COLUMN=USE", value_parser = parse_column_use)]
    pub columns: Vec<(String, ColumnUse)>,
    /// Read only the rows that have this value, such as player=2
    #[arg(long, value_name = "COLUMN=VALUE", value_parser = Mapping::parse_only)]
    pub only: Option<(String, String)>,
    /// Where time starts again, which part to read, counted from 1; or `sorted` for all rows in order of time
    #[arg(long, value_name = "N")]
    pub part: Option<Part>,
    /// The columns that give the trail: three, or two in 2D
    #[arg(long, value_name = "X,Y,Z", value_delimiter = ',')]
    pub position: Vec<String>,
    /// Which way those point
    #[arg(long, value_enum)]
    pub axes: Option<Axes>,
    /// Their unit, if the header does not give it
    #[arg(long, value_enum, value_name = "UNIT")]
    pub length_unit: Option<LengthUnit>,
}

/// A part of a mapping that a log may leave in doubt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Setting {
    Time,
    TimeUnit,
    FrameRate,
    Pattern,
    Decimal,
    HeaderLine,
    ColumnUse,
    Only,
    Part,
    Position,
}

impl Setting {
    /// How to give it in the editor.
    #[cfg(feature = "gui")]
    pub(super) fn editor_advice(self) -> &'static str {
        match self {
            Self::Time => "Choose the time column, or give the frames a second if each row is a frame.",
            Self::TimeUnit => "Choose what it counts, or give the frames a second.",
            Self::FrameRate => "Give the frames a second.",
            Self::Pattern => {
                "Give a pattern with a named group for each value, such as t=(?<time>\\S+) v=(?<speed>\\S+)"
            }
            Self::Decimal => "Choose the decimal mark.",
            Self::HeaderLine => "Give the header's line, or a pattern if this is a text log.",
            Self::ColumnUse => "Choose what that column is, under its name.",
            Self::Only => {
                "Read only the rows of one thing, or choose row as the time column if each row is a frame."
            }
            Self::Part => "Give the part to read.",
            Self::Position => "Name the columns of the position.",
        }
    }

    /// How to give it on the command line.
    pub(super) fn flag_advice(self) -> &'static str {
        match self {
            Self::Time => "name the column with --time COLUMN, or give --log-hz N if each row is a frame",
            Self::TimeUnit => "give --time-unit s, ms, us or ns, or --log-hz N if it counts frames",
            Self::FrameRate => "give the frames a second with --log-hz N",
            Self::Pattern => {
                "a text log is read with --pattern, such as \"t=(?<time>\\S+) v=(?<speed>\\S+)\""
            }
            Self::Decimal => "give --decimal point or --decimal comma",
            Self::HeaderLine => "give the header's line with --header-line N",
            Self::ColumnUse => "say what the column is with --column COLUMN=signal, band, events or skip",
            Self::Only => {
                "choose rows with --only COLUMN=VALUE, or give --time row --log-hz N if each row is a frame"
            }
            Self::Part => "choose one with --part N, or give --part sorted",
            Self::Position => "name the columns with --position X,Y,Z",
        }
    }
}

impl Mapping {
    /// Reads `COLUMN=VALUE`.
    pub fn parse_only(text: &str) -> Result<(String, String), String> {
        let (column, value) = text.split_once('=').ok_or("expected COLUMN=VALUE")?;
        Ok((column.trim().into(), value.trim().into()))
    }

    /// The flags that give it on the command line, each with its value.
    #[cfg(feature = "gui")]
    pub fn flags(&self) -> Vec<(&'static str, String)> {
        fn name_of(value: impl clap::ValueEnum) -> String {
            value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
        }
        let single = [
            ("--pattern", self.pattern.clone()),
            ("--header-line", self.header_line.map(|line| line.to_string())),
            ("--decimal", self.decimal.map(name_of)),
            ("--time", self.time.clone()),
            ("--time-unit", self.time_unit.map(name_of)),
            ("--log-hz", self.log_hz.map(|hz| hz.to_string())),
            ("--only", self.only.as_ref().map(|(column, value)| format!("{column}={value}"))),
            ("--part", self.part.map(|part| part.to_string())),
            ("--position", (!self.position.is_empty()).then(|| self.position.join(","))),
            ("--axes", self.axes.map(name_of)),
            ("--length-unit", self.length_unit.map(name_of)),
        ];
        let given = single.into_iter().filter_map(|(flag, value)| Some((flag, value?)));
        let uses = self.columns.iter().map(|(name, used)| ("--column", format!("{name}={}", name_of(*used))));
        given.chain(uses).collect()
    }
}
