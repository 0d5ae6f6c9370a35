//! The program to double-click on Windows, where it opens no console.
//!
//! `feelbench` stays a console program, since a Windows shell neither waits for any other kind nor reads its
//! exit code.

#![windows_subsystem = "windows"]

use feelbench::gui::console;
use std::process::ExitCode;

fn main() -> ExitCode {
    console::attach_to_parent();
    feelbench::cli::main(|files| {
        // The shell is back at its prompt by now.
        console::detach();
        feelbench::gui::main(files)
    })
}
