//! The program to double-click on Windows, where it opens no console.
//!
//! `feelbench` stays a console program, since a Windows shell neither waits for any other kind nor reads its
//! exit code.

#![windows_subsystem = "windows"]

use std::process::ExitCode;

fn main() -> ExitCode {
    feelbench::gui::attach_to_parents_console();
    feelbench::cli::main(feelbench::gui::main)
}
