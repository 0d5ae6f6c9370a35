//! The memory of the processes that this one has started, as Linux tells it.

use std::fs::read_to_string;

/// A field of a process's status, which is a number.
fn field(status: &str, name: &str) -> Option<u64> {
    status.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse().ok())
}

/// How many processes of Godot's there are, and the MiB that they hold apart from its program.
pub fn of_games() -> (usize, u64) {
    let processes = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let own_kib: Vec<_> = processes
        .filter_map(|process| read_to_string(process.path().join("status")).ok())
        .filter(|status| field(status, "PPid:") == Some(std::process::id().into()))
        .filter(|status| field(status, "Threads:") > Some(1))
        .filter_map(|status| field(&status, "RssAnon:"))
        .collect();
    (own_kib.len(), own_kib.iter().sum::<u64>() / 1024)
}
