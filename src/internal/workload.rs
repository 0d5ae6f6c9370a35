//! The work that the benchmarks time.

use crate::cvar::{Value, Values};
use crate::editor::{Command, GridCommand, GridInput, Place, TransportCommand};
use crate::gui::{Editor, Platform};
use crate::job::Progress;
use crate::mechanics::Library;
use crate::record::{Detail, Run};
use crate::run::{Plan, Runner, Scene, Simulation, Simulator, built_in};
use crate::scene::level::glb_writer::{box_triangles, glb};
use crate::scene::{Body, InputLine, Shape};
use eframe::App;
use eframe::egui::{self, Rect};
use glam::DVec3;
use std::sync::Arc;

/// A built-in scene with its script repeated to fill this time, and an item that never breaks.
fn stretched(name: &str, duration_sec: f64) -> Scene {
    let mut scene =
        built_in::named(name, Library::new().registry()).expect("benchmarks name built-in scenes");
    let script = std::mem::take(&mut scene.input);
    let lap_sec = scene.duration_sec;
    for lap in 0..(duration_sec / lap_sec).ceil() as u32 {
        let later =
            |line: &InputLine| InputLine { at_sec: line.at_sec + f64::from(lap) * lap_sec, ..line.clone() };
        scene.input.extend(script.iter().map(later));
    }
    scene.values.insert("Carry.Padding".into(), Value::Float(1.0));
    scene.duration_sec = duration_sec;
    scene
}

fn plan(scene: Scene) -> Plan {
    Plan::new(Arc::new(scene), Values::defaults(Library::new().registry().clone()), None)
        .expect("it is within the limits")
}

/// Plays a plan to its end, as the editor does.
fn complete(plan: Plan, detail: Detail) -> Run {
    let mut simulation = Simulation::new(plan, detail);
    simulation.play_while(|| true);
    simulation.into_run()
}

/// Records all that the editor keeps of a run.
pub fn record(name: &str, duration_sec: f64) -> impl Sized + use<> {
    complete(plan(stretched(name, duration_sec)), Detail::Full)
}

/// A run that can be saved to a file and opened again.
pub struct Recording(Run);

impl Recording {
    /// A built-in scene's script repeated for this long, with each lap's walking turned a little so
    /// that no lap is a copy of another.
    pub fn of(name: &str, duration_sec: f64) -> Self {
        let mut scene = stretched(name, duration_sec);
        let mut random = fastrand::Rng::with_seed(1);
        for line in &mut scene.input {
            line.walk = glam::DVec2::from_angle(0.2 * random.f64() - 0.1).rotate(line.walk.into()).into();
        }
        Self(
            Simulator::default()
                .run(&plan(scene), Detail::Full, &Progress::default())
                .expect("it is within the limits"),
        )
    }

    pub fn save(&self, path: &std::path::Path) {
        self.0.save(path, &Default::default()).expect("the folder can be written to");
    }

    pub fn open(path: &std::path::Path) -> Self {
        Self(Run::read(path).expect("the benchmark wrote it"))
    }
}

/// The editor at 1920 x 1080, playing, with no graphics device.
pub struct BenchEditor {
    pub(super) editor: Editor,
    ctx: egui::Context,
    frames: u32,
}

impl BenchEditor {
    pub fn start() -> Self {
        let ctx = egui::Context::default();
        let editor =
            Editor::new(&eframe::CreationContext::_new_kittest(ctx.clone()), Platform::Offscreen, &[]);
        Self { editor, ctx, frames: 0 }
    }

    pub fn new(name: &str, duration_sec: f64) -> Self {
        let mut bench = Self::start();
        bench.editor.workspace.apply(Command::Open(Place::BuiltIn(name.into())));
        bench.editor.workspace.apply(Command::EditScene(Box::new(stretched(name, duration_sec))));
        bench.editor.seek(duration_sec / 2.0);
        bench.editor.workspace.apply(Command::Transport(TransportCommand::Play));
        bench
    }

    pub fn open(&mut self, path: &std::path::Path) {
        self.editor.workspace.apply(Command::Open(Place::file(path)));
    }

    /// Changes a CVar, and waits until the whole run has been recorded again.
    pub fn edit(&mut self) {
        self.frames += 1;
        let workspace = &mut self.editor.workspace;
        workspace.apply(Command::Console(format!("WallBounce {}", f64::from(self.frames % 50) / 100.0)));
        workspace.catch_up(crate::job::UNTIL_DONE);
    }

    /// Shows a grid of 24 cells of 5 s: the wall and the ledge, by three items, by four rates.
    pub fn show_grid(&mut self) {
        let workspace = &mut self.editor.workspace;
        let input = |name: &str| GridInput { place: Place::BuiltIn(name.into()), take: None };
        let mut choice = workspace.document.grid_choice();
        choice.inputs = vec![input("carry-wall"), input("carry-ledge")];
        choice.lists.rates_hz = crate::study::rates::RATES_HZ.into();
        workspace.apply(Command::Grid(GridCommand::Choose(choice)));
        self.editor.show_grid();
        self.frame();
        assert_eq!(
            self.editor.workspace.analysis.grid.cells().filter(|cell| cell.result.is_some()).count(),
            24
        );
    }

    /// Keeps this many variants, each with a walking speed and a bounce of its own.
    pub fn add_variants(&mut self, count: u32) {
        let workspace = &mut self.editor.workspace;
        for index in 0..=count {
            workspace.apply(Command::Console(format!("WalkSpeed {}", 300 + 20 * index)));
            workspace.apply(Command::Console(format!("WallBounce 0.{index}")));
            if index < count {
                workspace.apply(Command::Variant(crate::editor::VariantCommand::KeepShown));
            }
        }
        workspace.catch_up(crate::job::UNTIL_DONE);
    }

    /// Lays out and tessellates one frame.
    pub fn frame(&mut self) -> usize {
        self.frames += 1;
        let input = egui::RawInput {
            screen_rect: Some(Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1920.0, 1080.0))),
            time: Some(f64::from(self.frames) / 60.0),
            ..Default::default()
        };
        let mut output = self.ctx.run_ui(input, |ui| self.editor.ui(ui, &mut eframe::Frame::_new_kittest()));
        let meshes = self.ctx.tessellate(std::mem::take(&mut output.shapes), 1.0).len();
        output.drop_without_applying_deltas();
        meshes
    }
}

/// A second of validating a preview in the dark, among this many lights. The clock starts after
/// the scene has been set up.
pub fn preview_among(lights: u32) -> impl FnMut() {
    let mut scene = stretched("build-camp", 3600.0);
    scene.bodies.retain(|body| body.light.is_none());
    scene.bodies.extend((0..lights).map(|index| {
        let at = DVec3::new(9000.0 + f64::from(index % 32) * 90.0, f64::from(index / 32) * 90.0, 10.0);
        Body { light: Some(1.0), ..Body::new("lamp", Shape::Box { size: [20.0; 3] }, at) }
    }));
    scene.input = vec![InputLine { aim: Some([3900.0, 0.0]), ..InputLine::default() }];
    let mut run = Simulation::new(plan(scene), Detail::Metrics);
    for _ in 0..300 {
        run.step();
    }
    move || {
        for _ in 0..60 {
            run.step();
        }
    }
}

/// A level of rooms like carry-wall's, with about this many triangles.
pub fn level_file(triangles: u32) -> Vec<u8> {
    let rooms = triangles / 600;
    let room = |index: u32| {
        let origin = DVec3::new(f64::from(index % 40), f64::from(index / 40), 0.0) * 1400.0;
        let boxes =
            [([0.0, 0.0, -10.0], [1400.0, 1400.0, 20.0]), ([610.0, 0.0, 150.0], [20.0, 1000.0, 300.0])];
        boxes.into_iter().flat_map(move |(at, size)| {
            box_triangles(origin + DVec3::from(at), size.into(), glam::DQuat::IDENTITY, 5)
        })
    };
    glb(&(0..rooms).flat_map(room).collect::<Vec<_>>(), "")
}

/// Loads a level, and returns a run of carry-wall's script in it.
pub fn walk_level(path: &std::path::Path) -> impl Fn() + use<> {
    let mut scene = stretched("carry-wall", 5.0);
    let level = crate::scene::level::Level::read(path).expect("the benchmark wrote it");
    scene.bodies = vec![Body::new("level", Shape::of_level(level), DVec3::ZERO)];
    let plan = plan(scene);
    move || drop(complete(plan.clone(), Detail::Metrics))
}
