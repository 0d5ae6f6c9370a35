use super::*;

impl Workspace {
    fn for_race(folder: &Path) -> Self {
        let mut workspace = Self::for_test(Some(folder));
        workspace.run(Command::Open(Place::BuiltIn("drive-stuck".into())));
        workspace
    }

    /// Takes over at a time, and drives to the finish.
    fn race(&mut self, from_sec: f64, throttle: f64) {
        self.run(Command::Show(RunSource::Script));
        self.run(Command::Transport(TransportCommand::Seek(from_sec)));
        self.run(Command::Show(RunSource::Hand));
        while self.playback.run().metric("race_sec").is_none() {
            self.advance(0.1, Intent { throttle, lane_cm: Some(0.0), ..Intent::default() });
        }
    }

    fn times(&self) -> (Vec<f64>, usize) {
        let (best, others) = self.playback.best_times().unwrap();
        (best.iter().map(|finish| finish.race_sec).collect(), others)
    }
}

#[test]
fn finishes_by_hand_are_kept_and_compared_only_under_the_same_rules() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = Workspace::for_race(folder.path());
    workspace.race(0.0, 0.5);
    workspace.race(0.5, 1.0);
    let fast_sec = workspace.playback.run().number("race_sec");
    workspace.race(2.0, 1.0);
    assert!(
        matches!(workspace.times(), (best, 0) if best.len() == 2 && best[0] == fast_sec),
        "the script helped the third"
    );
    drop(workspace);

    let mut workspace = Workspace::for_race(folder.path());
    workspace.type_line("WallBounce 0.9");
    assert_eq!(workspace.times().0.len(), 2, "no car reads that");
    workspace.type_line("TopSpeed 3000");
    workspace.race(0.0, 1.0);
    assert!(matches!(workspace.times(), (best, 2) if best.len() == 1));
}

#[test]
fn a_version_1_file_of_times_reads_and_a_broken_one_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (path, fixture) =
        (folder.path().join("times.ron"), include_str!("../../../tests/fixtures/v1/times.ron"));
    std::fs::write(&path, fixture).unwrap();
    let mut workspace = Workspace::for_race(folder.path());
    let (best, _) = workspace.playback.best_times().unwrap();
    assert_eq!(
        best.iter().map(|finish| (finish.race_sec, finish.recoveries)).collect::<Vec<_>>(),
        [(7.5, 0), (11.5, 1)]
    );
    std::fs::write(&path, &fixture[..40]).unwrap();
    workspace.race(0.0, 1.0);
    assert_eq!(std::fs::read_to_string(path).unwrap(), fixture[..40]);
}
