//! Tables and JSON.

use crate::text::rounded;
use std::io::{self, Write};

pub(super) fn json(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

/// A whole number is written without a fraction, so that a count reads as one.
pub(super) fn json_number(value: Option<f64>) -> serde_json::Value {
    match value {
        Some(number) if number.fract() == 0.0 && number.abs() < 1e15 => (number as i64).into(),
        other => other.into(),
    }
}

pub(super) fn measured(value: Option<f64>, unit: &str) -> String {
    value.map_or("no value".into(), |value| format!("{} {unit}", rounded(value, 4)).trim_end().to_owned())
}

/// Rows in aligned columns.
pub(super) fn table<R: AsRef<[String]>>(
    out: &mut impl Write,
    rows: impl IntoIterator<Item = R>,
) -> io::Result<()> {
    let rows: Vec<_> = rows.into_iter().collect();
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.as_ref().get(column)).map(|cell| cell.chars().count()).max()
    };
    let widths: Vec<_> = (0..).map_while(width).map(|width| width.min(60)).collect();
    for row in &rows {
        let cells = row.as_ref().iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  "));
        writeln!(out, "{}", cells.collect::<String>().replace(char::is_control, " ").trim_end())?;
    }
    Ok(())
}

/// Writes a line to standard error. Work goes on if nobody reads that.
pub(crate) fn say(line: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub(super) fn warn(warnings: &[impl std::fmt::Display]) {
    warnings.iter().for_each(|warning| say(format!("warning: {warning}")));
}
