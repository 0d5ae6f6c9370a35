//! Opening a line of a script in the user's own editor.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Names the program to open scripts with.
const VARIABLE: &str = "FEELBENCH_EDITOR";

/// How an editor is told the line.
#[derive(Clone, Copy)]
enum LineStyle {
    /// `--goto FILE:LINE`
    Goto,
    /// `FILE:LINE`
    Suffix,
    /// `--line LINE FILE`
    Flag,
    /// `+LINE FILE`
    Plus,
    /// `-nLINE FILE`
    DashN,
}

/// The editors whose way of taking a line is known, in the order in which they are looked for.
const EDITORS: [(&str, LineStyle); 13] = [
    ("code", LineStyle::Goto),
    ("codium", LineStyle::Goto),
    ("cursor", LineStyle::Goto),
    ("rider", LineStyle::Flag),
    ("rider64", LineStyle::Flag),
    ("zed", LineStyle::Suffix),
    ("subl", LineStyle::Suffix),
    ("sublime_text", LineStyle::Suffix),
    ("notepad++", LineStyle::DashN),
    ("kate", LineStyle::Flag),
    ("gedit", LineStyle::Plus),
    ("gvim", LineStyle::Plus),
    ("emacs", LineStyle::Plus),
];

/// What a program is given to open a file at a line. One that is not known gets the file alone.
fn arguments(program: &Path, file: &Path, line: u32) -> Vec<OsString> {
    let name = program.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut with_line = OsString::from(file);
    with_line.push(format!(":{line}"));
    match EDITORS.iter().find(|(known, _)| *known == name).map(|(_, style)| style) {
        Some(LineStyle::Goto) => vec!["--goto".into(), with_line],
        Some(LineStyle::Suffix) => vec![with_line],
        Some(LineStyle::Flag) => vec!["--line".into(), line.to_string().into(), file.into()],
        Some(LineStyle::Plus) => vec![format!("+{line}").into(), file.into()],
        Some(LineStyle::DashN) => vec![format!("-n{line}").into(), file.into()],
        None => vec![file.into()],
    }
}

fn start(program: &Path, file: &Path, line: u32) -> io::Result<()> {
    let mut command = Command::new(program);
    command
        .args(arguments(program, file, line))
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    // VS Code is started by a batch file, for which Windows would open a console.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        &mut command,
        crate::game::launch::CREATE_NO_WINDOW,
    );
    let mut child = command.spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(())
}

/// Opens a file at a line: in the editor that the user has named, or else in a known one that is installed.
pub(super) fn open_line(file: &Path, line: u32) -> Result<(), String> {
    // A path that starts with a dash would be read as a flag.
    let file = std::path::absolute(file).map_err(|error| format!("{}: {error}", file.display()))?;
    let named = std::env::var_os(VARIABLE)
        .filter(|name| !name.is_empty())
        .map(|name| which::which(&name).unwrap_or(PathBuf::from(name)));
    let started = match named.or_else(|| EDITORS.iter().find_map(|(name, _)| which::which(name).ok())) {
        Some(program) => start(&program, &file, line),
        None => open::that_detached(&file).map_err(|_| io::Error::other("no editor was found")),
    };
    started.map_err(|error| {
        format!("Cannot open {}: {error}. Name your editor's program in {VARIABLE}", file.display())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_editor_is_told_the_line_in_its_own_way_and_a_path_stays_one_argument() {
        let told = |program: &str| arguments(Path::new(program), Path::new("my game/a;b.gd"), 98);
        assert_eq!(told("tools/Code.cmd"), ["--goto", "my game/a;b.gd:98"]);
        assert_eq!(told("rider64.exe"), ["--line", "98", "my game/a;b.gd"]);
        assert_eq!(told("notepad++.exe"), ["-n98", "my game/a;b.gd"]);
        assert_eq!(told("some-editor"), ["my game/a;b.gd"]);
    }
}
