//! A take that is played on one system must pass on another.

use super::Folder;
use rayon::prelude::*;

/// Every system and every build reads the one file. `UPDATE_DOCS=1` rewrites it.
#[test]
fn every_built_in_scene_has_its_recorded_hash_at_three_tick_rates() {
    let folder = Folder::new();
    let listed = folder.ok("scenes");
    let names: Vec<_> = listed.lines().filter_map(|line| line.split(' ').next()).collect();
    let line = |name: &str, hz: u32| {
        let run = folder.json(&format!("run {name} --hz {hz}"));
        format!("{name} {hz} {}\n", run["hash"].as_str().unwrap())
    };
    let lines: String =
        names.par_iter().flat_map_iter(|name| [30, 60, 120].map(|hz| line(name, hz))).collect();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/hashes.txt");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &lines).unwrap();
    }
    assert_eq!(lines, std::fs::read_to_string(path).unwrap());
}
