//! Chooses between the command line and the editor.

use std::process::ExitCode;

#[cfg(feature = "gui")]
use feelbench::gui::main as open_editor;

#[cfg(not(feature = "gui"))]
fn open_editor(_: Vec<std::path::PathBuf>) -> ExitCode {
    use std::io::Write;
    let _ =
        writeln!(std::io::stderr(), "error: this build has no editor; `feelbench --help` lists its commands");
    ExitCode::from(2)
}

fn main() -> ExitCode {
    feelbench::cli::main(open_editor)
}
