//! Levels: glTF and GLB files as triangle meshes.

mod accessor;
#[cfg(any(test, feature = "gui"))]
pub(crate) mod glb_writer;
mod gltf_file;
#[cfg(test)]
mod tests;

use crate::physics::TriangleMesh;
use crate::text::FileError;
use glam::Vec3;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};
use std::time::SystemTime;

/// A file as it was when it was read.
type Stamp = (PathBuf, u64, Option<SystemTime>);

type Loaded = (Stamp, Weak<TriangleMesh>, Vec<PathBuf>);

/// The levels that are in use, so that saving or reloading a scene does not read its level again.
static LOADED: Mutex<Vec<Loaded>> = Mutex::new(Vec::new());
/// In thousandths, and 0 while nothing loads.
static PROGRESS: AtomicU32 = AtomicU32::new(0);

#[derive(Clone)]
pub(crate) struct Level {
    /// Absolute.
    pub path: PathBuf,
    pub mesh: Arc<TriangleMesh>,
    /// The files that hold its buffers.
    buffer_files: Vec<PathBuf>,
}

impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.mesh, &other.mesh)
    }
}

impl std::fmt::Debug for Level {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.path.fmt(f)
    }
}

/// From 0 to 1, while a level loads.
pub(crate) fn progress() -> Option<f32> {
    Some(PROGRESS.load(Relaxed) as f32 / 1000.0).filter(|share| *share > 0.0)
}

/// Told by the content, or by the name where the file is too broken for that.
pub(crate) fn is_level(path: &Path) -> bool {
    let start = crate::text::peek(path);
    start.starts_with("glTF")
        || start.trim_start().starts_with('{')
            && ["\"asset\"", "\"accessors\""].iter().any(|key| start.contains(key))
        || crate::text::has_ending(path, &["glb", "gltf"])
}

impl Level {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let unreadable = |error| FileError::new(path.display(), format!("cannot read it: {error}"));
        let (whole_path, file) =
            (path.canonicalize().map_err(unreadable)?, path.metadata().map_err(unreadable)?);
        let stamp = (whole_path.clone(), file.len(), file.modified().ok());
        let loaded = || LOADED.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let known = loaded()
            .iter()
            .filter(|(other, ..)| *other == stamp)
            .find_map(|(_, mesh, buffer_files)| Some((mesh.upgrade()?, buffer_files.clone())));
        if let Some((mesh, buffer_files)) = known {
            return Ok(Self { path: whole_path, mesh, buffer_files });
        }
        let report = |share: f32| PROGRESS.store((share * 1000.0) as u32, Relaxed);
        report(0.05);
        let mut buffer_files = Vec::new();
        let mesh = gltf_file::triangles(path, &mut buffer_files).map(|triangles| {
            report(0.25);
            Arc::new(TriangleMesh::new(triangles, |share| report(0.25 + 0.75 * share)))
        });
        report(0.0);
        let (mesh, mut loaded) = (mesh?, loaded());
        loaded.retain(|(_, mesh, _)| mesh.strong_count() > 0);
        loaded.push((stamp, Arc::downgrade(&mesh), buffer_files.clone()));
        Ok(Self { path: whole_path, mesh, buffer_files })
    }

    /// Every file that it was read from.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        std::iter::once(&self.path).chain(&self.buffer_files).cloned()
    }

    /// Somewhere to stand: low, wide ground near the middle, or else beside the level.
    pub fn start_cm(&self) -> [f64; 3] {
        let [min, max] = self.mesh.bounds_cm;
        let score = |[a, b, c]: &[Vec3; 3]| {
            let (up, centre) = ((b - a).cross(c - a), (a + b + c) / 3.0);
            let has_room = || {
                self.mesh.first_hit(centre + Vec3::Z * 180.0, Vec3::NEG_Z).is_some_and(|down| down > 170.0)
            };
            let cost =
                centre.truncate().distance(min.midpoint(max).truncate()) + 3.0 * centre.z - 2.0 * up.z.sqrt();
            (up.z > 0.9 * up.length() && has_room()).then_some((cost, centre))
        };
        let candidates = self
            .mesh
            .triangles
            .iter()
            .step_by(self.mesh.triangles.len().div_ceil(20_000).max(1))
            .filter_map(score);
        candidates
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(min - Vec3::X * 200.0, |(_, centre)| centre)
            .ceil()
            .as_dvec3()
            .into()
    }
}
