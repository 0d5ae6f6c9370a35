//! Levels: glTF and GLB files as triangle meshes.

mod accessor;
mod document;
mod geometry;
pub(crate) mod glb_writer;
mod gltf_file;
mod nodes;
#[cfg(test)]
mod tests;

use crate::job::lock;
use crate::physics::TriangleMesh;
use crate::text::FileError;
use glam::Vec3;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};
use std::time::SystemTime;

/// The most triangles in all of a scene's levels together.
pub(super) const MAX_TRIANGLES: usize = 4_000_000;
const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;

/// The levels that are in use, so that saving or reloading a scene does not read its level again.
static LOADED: Mutex<Vec<Weak<Loaded>>> = Mutex::new(Vec::new());
/// In thousandths, and 0 while nothing loads.
static PROGRESS: AtomicU32 = AtomicU32::new(0);

/// A level's file, read at one scale. Clones share it.
#[derive(Clone)]
pub(crate) struct Level(Arc<Loaded>);

pub(crate) struct Loaded {
    /// Absolute.
    pub path: PathBuf,
    pub scale: f64,
    pub mesh: Arc<TriangleMesh>,
    /// What was left out, and why.
    pub warnings: Vec<String>,
    /// Every file that it was read from, as it was then.
    stamps: Vec<Stamp>,
}

/// A file with its length and the time of its last change.
type Stamp = (PathBuf, Option<(u64, SystemTime)>);

fn stamp(path: PathBuf) -> Stamp {
    let state = path.metadata().ok().and_then(|file| Some((file.len(), file.modified().ok()?)));
    (path, state)
}

fn too_many() -> String {
    format!(
        "there are more triangles than the limit of {MAX_TRIANGLES}, which holds for all of a scene's levels together"
    )
}

impl std::ops::Deref for Level {
    type Target = Loaded;

    fn deref(&self) -> &Loaded {
        &self.0
    }
}

impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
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
        Self::read_scaled(path, 1.0, MAX_TRIANGLES)
    }

    /// Reads a level `scale` times as large as its file says, unless it has over `most_triangles`.
    pub(super) fn read_scaled(path: &Path, scale: f64, most_triangles: usize) -> Result<Self, FileError> {
        let whole_path = dunce::canonicalize(path)
            .map_err(|error| FileError::new(path.display(), format!("cannot read it: {error}")))?;
        let loaded = || lock(&LOADED);
        let is_it = |own: &Self| own.path == whole_path && own.scale == scale && own.is_current();
        if let Some(known) = loaded().iter().filter_map(Weak::upgrade).map(Self).find(is_it) {
            let fits = known.mesh.triangles().len() <= most_triangles;
            return fits.then_some(known).ok_or_else(|| FileError::new(path.display(), too_many()));
        }
        // Stamped first, so that a save during the reading is not missed.
        let (own_stamp, report) =
            (stamp(whole_path.clone()), |share: f32| PROGRESS.store((share * 1000.0) as u32, Relaxed));
        report(0.05);
        let level = gltf_file::read(path, scale, most_triangles).map(
            |gltf_file::Contents { triangles, warnings, buffer_files }| {
                report(0.25);
                let stamps = [own_stamp].into_iter().chain(buffer_files.into_iter().map(stamp)).collect();
                let mesh = Arc::new(TriangleMesh::new(triangles, |share| report(0.25 + 0.75 * share)));
                Arc::new(Loaded { path: whole_path, scale, mesh, warnings, stamps })
            },
        );
        report(0.0);
        let (level, mut loaded) = (level?, loaded());
        loaded.retain(|own| own.strong_count() > 0);
        loaded.push(Arc::downgrade(&level));
        Ok(Self(level))
    }

    /// A level that has no file.
    #[cfg(test)]
    pub fn of_triangles(triangles: &[[glam::DVec3; 3]]) -> Self {
        let mesh = TriangleMesh::new(
            triangles.iter().map(|own| own.map(|corner| corner.as_vec3())).collect(),
            |_| (),
        );
        Self(Arc::new(Loaded {
            path: PathBuf::new(),
            scale: 1.0,
            mesh: mesh.into(),
            warnings: Vec::new(),
            stamps: Vec::new(),
        }))
    }

    /// Every file that it was read from.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.stamps.iter().map(|(path, _)| path.clone())
    }

    /// Whether its files are still as they were read.
    pub fn is_current(&self) -> bool {
        self.stamps.iter().all(|own| stamp(own.0.clone()) == *own)
    }

    /// Somewhere to stand: low, wide ground near the middle, or else beside the level.
    pub fn start_cm(&self) -> [f64; 3] {
        let [min, max] = self.mesh.bounds_cm;
        let score = |[a, b, c]: &[Vec3; 3]| {
            let (up, centre) = ((b - a).cross(c - a), (a + b + c) / 3.0);
            let has_room = || {
                self.mesh.first_hit(centre + Vec3::Z * 180.0, Vec3::NEG_Z).is_some_and(|down| down > 170.0)
            };
            let cost = centre.truncate().distance(min.midpoint(max).truncate()) + 3.0 * centre.z
                - 2.0 * up.z.abs().sqrt();
            // A face that looks down is mostly the underside of something, but may be the only floor.
            let cost = if up.z < 0.0 { cost + 1e7 } else { cost };
            (up.z.abs() > 0.9 * up.length() && has_room()).then_some((cost, centre))
        };
        let candidates = self
            .mesh
            .triangles()
            .iter()
            .step_by(self.mesh.triangles().len().div_ceil(20_000).max(1))
            .filter_map(score);
        candidates
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(min - Vec3::X * 200.0, |(_, centre)| centre)
            .ceil()
            .as_dvec3()
            .into()
    }
}
