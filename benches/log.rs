//! Opening logs and fitting to one, as processes: their time and their peak of memory.

mod process;

use std::f64::consts::TAU;
use std::fs::File;
use std::io::{BufWriter, Result, Write};
use std::path::Path;
use std::process::{Command, Stdio};

const REPEATS: usize = 5;

/// How a log is saved.
#[derive(Clone, Copy, Debug)]
enum Style {
    /// Seconds, commas and even rows.
    Plain,
    /// A clock, semicolons, decimal commas and uneven rows.
    Spreadsheet,
}

/// Writes a log of ten columns at about 60 rows a second, with a knock after 2 s of every 20.
fn write_log(path: &Path, rows: usize, style: Style) -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut file = BufWriter::new(File::create(path)?);
    let mut write_line = |line: String| match style {
        Style::Plain => writeln!(file, "{line}"),
        Style::Spreadsheet => writeln!(file, "{}\r", line.replace(',', ";").replace('.', ",")),
    };
    write_line("time,pos_x,pos_y,pos_z,wobble_deg,pace,stick_x,stick_y,state,event".into())?;
    for row in 0..rows {
        let sec = match style {
            Style::Plain => row as f64 / 60.0,
            Style::Spreadsheet => (row as f64 + 0.6 * random.f64()) / 60.0,
        };
        let time = match style {
            Style::Plain => format!("{sec:.4}"),
            Style::Spreadsheet => {
                format!("{}:{:02}:{:07.4}", sec as u32 / 3600, sec as u32 / 60 % 60, sec % 60.0)
            }
        };
        let since_sec = (sec + 18.0) % 20.0;
        let wobble_deg = 20.0 * (-4.0 * since_sec).exp() * (TAU * 3.0 * since_sec).cos() + random.f64() - 0.5;
        let [x, y, z] = [0.11, 0.07, 0.5].map(|rate: f64| 3000.0 * (rate * sec).sin());
        let [pace, stick_x, stick_y] = [400.0, 1.0, 1.0].map(|most| most * random.f64());
        let state = if since_sec < 1.0 { "contact" } else { "free" };
        let event = if row % 1200 == 120 { "impact" } else { "" };
        write_line(format!(
            "{time},{x:.3},{y:.3},{z:.3},{wobble_deg:.3},{pace:.3},{stick_x:.3},{stick_y:.3},{state},{event}"
        ))?;
    }
    Ok(())
}

/// Runs `feelbench` some times in a folder, and prints the median.
fn report(what: &str, folder: &Path, line: &str, exit_code: i32) -> Result<()> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_feelbench"));
    command.args(line.split(' ')).current_dir(folder).stderr(Stdio::null());
    let mut results =
        (0..REPEATS).map(|_| process::time_command(&mut command, exit_code)).collect::<Result<Vec<_>>>()?;
    results.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (sec, peak) = &results[REPEATS / 2];
    println!("{what}: {sec:.2} s, peak {peak}");
    Ok(())
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let path = folder.join("log.csv");
    let fit = "fit carry-wall --to log.csv --vary BounceSpin WobbleDecay WobbleHz";
    for (rows, style) in [
        (10_000, Style::Plain),
        (100_000, Style::Plain),
        (1_000_000, Style::Spreadsheet),
        (1_000_000, Style::Plain),
    ] {
        write_log(&path, rows, style)?;
        let size_mib = path.metadata()?.len() as f64 / f64::from(1 << 20);
        report(&format!("Opening {rows} rows, {style:?}, {size_mib:.1} MiB"), folder, "inspect log.csv", 0)?;
    }
    report("Fitting three values to the last of those", folder, fit, 0)?;
    write_log(&path, 600, Style::Plain)?;
    report("Fitting three values to 10 s", folder, fit, 0)?;
    write_log(&path, 2_100_000, Style::Plain)?;
    report("Refusing 2100000 rows", folder, "inspect log.csv", 2)
}
