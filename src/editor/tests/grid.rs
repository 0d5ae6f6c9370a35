//! The grid of conditions.

use super::*;
use crate::run::tests::assert_near;
use crate::study::ConditionLists;

fn script(name: &str) -> GridInput {
    GridInput { place: Place::BuiltIn(name.into()), take: None }
}

impl Workspace {
    pub(super) fn choose_grid(&mut self, inputs: Vec<GridInput>, loadouts: &[&str], rates_hz: &[u32]) {
        let loadouts = loadouts.iter().map(ToString::to_string).collect();
        let lists = ConditionLists { loadouts, rates_hz: rates_hz.into() };
        self.analysis.grid.is_shown = true;
        self.run(Command::Grid(GridCommand::Choose(GridChoice { inputs, lists, metric: String::new() })));
    }

    /// Whether each cell passes, and one of its metrics.
    pub(super) fn cells(&self, metric: &str) -> Vec<(bool, Option<f64>)> {
        assert!(self.analysis.grid.cells().all(|cell| cell.is_current));
        let results = self.analysis.grid.cells().filter_map(|cell| cell.result.as_ref());
        results.map(|result| (result.has_passed(), result.metric(metric))).collect()
    }

    fn watch_cell(&mut self, section: usize, cell: usize) {
        let section = &self.analysis.grid.sections[section];
        let condition = section.cells.as_ref().unwrap()[cell].condition.clone();
        self.run(Command::Grid(GridCommand::Watch(section.input.clone(), condition)));
    }
}

#[test]
fn every_cell_follows_an_edit_with_its_own_scene_item_and_rate() {
    let mut workspace = Workspace::for_test(None);
    workspace.choose_grid(
        vec![script("carry-wall"), script("carry-stairs")],
        &["Lamp", "Wardrobe"],
        &[30, 120],
    );
    assert!(workspace.cells("impacts").iter().all(|(passes, _)| *passes));
    workspace.type_line("WeightEffect 1");
    let peaks = workspace.cells("wobble_peak_deg");
    for ((_, peak), expected_deg) in peaks.iter().zip([20.0, 20.0, 4.8, 4.8, 0.0, 0.0, 0.0, 0.0]) {
        assert_near!(peak.unwrap(), expected_deg, 1e-3);
    }
    // The lamp is back at the wall after 0.23 s and the wardrobe after 0.05 s, so only the lamp knocks again.
    workspace.type_line("ContactResetSec 0.15");
    let passes: Vec<_> = workspace.cells("impacts").into_iter().map(|(passes, _)| passes).collect();
    assert_eq!(passes, [false, false, true, true, true, true, true, true]);
    // A Corrective guard sinks in by up to one tick of 400 cm/s.
    workspace.type_line("Guard Corrective");
    let depths: Vec<_> =
        workspace.cells("max_penetration_cm").into_iter().map(|(_, depth)| depth.unwrap()).collect();
    assert!(depths[0] > 400.0 / 120.0 && depths[1] <= 400.0 / 120.0, "{depths:?}");
}

#[test]
fn a_cell_that_is_watched_stays_on_show_through_a_drag_and_edits_no_scene() {
    let mut workspace = Workspace::for_test(None);
    workspace.choose_grid(
        vec![script("carry-stairs"), script("carry-wall")],
        &["Lamp", "Wardrobe"],
        &[30, 120],
    );
    workspace.watch_cell(0, 1);
    assert_eq!((workspace.document.scene.title(), workspace.loadout_name()), ("carry-stairs".into(), "Lamp"));
    workspace.watch_cell(1, 2);
    workspace.vary(VariantCommand::KeepShown);
    workspace.type_line("WeightEffect 1");
    let ghost = workspace.playback.ghosts().next().unwrap().run;
    assert_eq!(
        (ghost.hz, ghost.number("item_health")),
        (30, 112.0),
        "a ghost is of the wardrobe at 30 Hz too"
    );
    let run = workspace.playback.run();
    assert_eq!((run.hz, workspace.cells("impacts").len()), (30, 8));
    assert_near!(run.number("wobble_peak_deg"), 4.8, 1e-3);
    assert!(!workspace.document.scene.is_modified());
    workspace.run(Command::Try(None));
    assert_eq!((workspace.playback.run().hz, workspace.loadout_name()), (60, "Microwave"));
}

#[test]
fn a_take_has_only_its_own_checks_and_the_grid_comes_back_with_it_under_a_new_name() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = Workspace::for_test(Some(folder.path()));
    // It stops short of the wall, so the script's check of one impact is not for it.
    workspace.play_take(30);
    let take = GridInput { take: Some("Take 1".into()), ..script("carry-wall") };
    workspace.choose_grid(vec![take], &[], &[30]);
    workspace.run(Command::Take(TakeCommand::Rename(0, "Short".into())));
    for (command, name) in [(Command::Undo, "Take 1"), (Command::Redo, "Short")] {
        workspace.run(command);
        assert_eq!(workspace.document.grid_choice().inputs[0].take.as_deref(), Some(name));
    }
    workspace.open_built_in("carry-room");
    assert_eq!(workspace.cells("impacts"), [(true, Some(0.0))]);
    drop(workspace);

    let mut next = Workspace::for_test(Some(folder.path()));
    next.analysis.grid.is_shown = true;
    next.open_built_in("carry-room");
    next.watch_cell(0, 0);
    assert_eq!((next.playback.source(), next.playback.run().ticks), (RunSource::Take, 15));
    next.open_built_in("arena");
    assert_eq!(
        next.analysis.grid.sections[0].input,
        script("arena"),
        "another mechanic has a grid of its own"
    );
}

#[test]
fn a_take_in_the_grid_outlasts_later_ones_and_follows_its_scene_to_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = Workspace::for_test(None);
    workspace.play_take(5);
    workspace.choose_grid(vec![GridInput { take: Some("Take 1".into()), ..script("carry-wall") }], &[], &[]);
    for _ in 0..12 {
        workspace.play_take(2);
    }
    workspace.save_as(Subject::Scene, &folder.path().join("mine.scene.ron"));
    assert_eq!(workspace.cells("impacts"), [(true, Some(0.0))]);
    assert_eq!(workspace.analysis.grid.sections[0].input.title(), "mine.scene.ron: Take 1");
}

#[test]
fn a_study_is_of_the_cell_that_is_watched() {
    let mut workspace = Workspace::for_test(None);
    workspace.type_line("WeightEffect 1");
    workspace.choose_grid(Vec::new(), &["Lamp"], &[120]);
    workspace.watch_cell(0, 0);
    let setup = workspace.playback.setup(&workspace.document).unwrap();
    workspace.run(Command::StartStudy(StudyRequest::Solve {
        varies: vec![crate::study::Vary::parse("BounceSpin", &setup).unwrap()],
        targets: vec![crate::study::solve::Target::parse("wobble_peak_deg=10").unwrap()],
        scope: SolveScope::Shown,
    }));
    let StudyResult::Solve(_, solution) = &workspace.analysis.study.as_ref().unwrap().result else {
        panic!()
    };
    // The lamp swings by five thirds of it.
    assert_near!(solution.after.moves[0].1.number().unwrap(), 6.0, 0.06);
}

#[test]
fn a_scene_that_is_gone_from_the_disk_costs_only_its_own_cells() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.scene.ron");
    let text = crate::run::built_in::source("carry-wall").unwrap().text.to_string();
    std::fs::write(&path, &text).unwrap();
    let mut workspace = Workspace::for_test(None);
    workspace.choose_grid(
        vec![GridInput { place: Place::file(&path), take: None }, script("carry-wall")],
        &[],
        &[],
    );
    assert_eq!(workspace.cells("impacts"), [(true, Some(1.0)); 2]);
    std::fs::remove_file(&path).unwrap();
    workspace.type_line("Damage 1");
    workspace.analysis.other_scenes.collect(UNTIL_DONE).unwrap();
    workspace.catch_up(UNTIL_DONE);
    assert_eq!(workspace.cells("impacts"), [(true, Some(1.0))]);
    assert_eq!(workspace.analysis.grid.sections[0].cells.as_ref().err().unwrap(), "Its scene cannot be read");
}
