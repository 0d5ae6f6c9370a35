//! Chooses between the command line and the editor.

use std::process::ExitCode;

fn main() -> ExitCode {
    feelbench::cli::main(|_| {
        eprintln!("error: this build has no editor; `feelbench --help` lists its commands");
        ExitCode::from(2)
    })
}
