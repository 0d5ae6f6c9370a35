//! Chooses between the command line and the editor.

use std::process::ExitCode;

#[cfg(feature = "gui")]
use feelbench::gui::main as open_editor;

#[cfg(not(feature = "gui"))]
fn open_editor(_: Vec<std::path::PathBuf>) -> Result<(), &'static str> {
    Err("this build has no editor; `feelbench --help` lists its commands")
}

fn main() -> ExitCode {
    feelbench::cli::main(open_editor)
}
