use crate::cvar::Values;
use crate::mechanics::Library;
use crate::record::Detail;
use crate::run::{Plan, Scene, Simulation};
use crate::scene::Intent;
use crate::scene::level::{Level, glb_writer};
use crate::text::Source;
use std::sync::Arc;

/// A GLB file of these triangles, which are in centimetres.
pub fn glb_of(triangles: &[[[f64; 3]; 3]]) -> Vec<u8> {
    glb_writer::glb(&triangles.iter().map(|own| own.map(Into::into)).collect::<Vec<_>>(), "")
}

/// A level's triangles and a place to stand in it, in centimetres.
pub fn read_level(path: &std::path::Path) -> (Vec<[[f32; 3]; 3]>, [f64; 3]) {
    let level = Level::read(path).expect("the level is sound");
    (level.mesh.triangles().iter().map(|own| own.map(Into::into)).collect(), level.start_cm())
}

/// A scene that is stepped by hand.
pub struct Ticker(Simulation);

impl Ticker {
    /// As in a sweep, which keeps only metrics.
    pub fn measuring(scene_text: &str) -> Self {
        Self::new(scene_text, Detail::Metrics)
    }

    /// As in the editor, which keeps everything.
    pub fn recording(scene_text: &str) -> Self {
        Self::new(scene_text, Detail::Full)
    }

    fn new(scene_text: &str, detail: Detail) -> Self {
        let library = Library::new();
        let read = || {
            let scene = Scene::from_source(&Source::new("benchmark", scene_text)?, library.registry())?;
            Plan::new(Arc::new(scene), Values::defaults(library.registry().clone()), None)
        };
        Self(Simulation::new(read().expect("the benchmark wrote it"), detail))
    }

    pub fn tick(&mut self, walk: [f64; 2], face_deg: f64) {
        self.0.step_with(Intent { walk, face_deg: Some(face_deg), ..Intent::default() });
    }

    pub fn metric(&mut self, name: &str) -> Option<f64> {
        self.0.measure();
        self.0.run().metric(name)
    }
}
