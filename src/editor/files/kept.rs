//! Takes, variants and metrics that have no file of the user's, kept from one session to the next.
//!
//! Each editor that is open locks a numbered folder of its own. It holds `work.ron`, and a recording
//! for each variant that is one. A session takes the free folder that was written last.

use super::recovery::lock;
use crate::cvar::{Origin, Value, Values};
use crate::editor::document::logs::LogMemory;
use crate::editor::document::{
    GridChoices, KeptRun, LooseWork, Placement, ProjectKey, RecordingNotes, RunMetrics, Takes,
};
use crate::editor::effect::Effects;
use crate::editor::{MAX_VARIANTS, Place, Variant, VariantSource};
use crate::job::{Job, UNTIL_DONE, Waker};
use crate::mechanics::Library;
use crate::preset::schema::{self, Entry};
use crate::record::file::EXTENSION;
use crate::record::{Run, Tone};
use crate::run::Take;
use crate::text::{FileError, Inputs, LockFile, has_ending, read_bytes};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

const WORK_FILE: &str = "work.ron";
const VERSION: u32 = 2;
/// The most editors that can be open at once and keep their work.
const MAX_FOLDERS: usize = 32;
/// Room for many takes of an hour each.
const MAX_WORK_BYTES: u64 = 512 << 20;

/// `T` is what each scene has: a list of takes, or in version 1 a single one.
#[derive(Deserialize, Serialize)]
#[serde(rename = "Work", deny_unknown_fields)]
struct StoredWork<T> {
    version: u32,
    takes: BTreeMap<Place, T>,
    hz: Option<u32>,
    variants: Vec<StoredVariant>,
    aligned_on: Option<String>,
    run_metrics: RunMetrics,
    #[serde(default)]
    preset_games: BTreeMap<Place, String>,
    #[serde(default)]
    recording_notes: RecordingNotes,
    #[serde(default)]
    grids: GridChoices,
    #[serde(default)]
    logs: LogMemory,
}

#[derive(Deserialize, Serialize)]
struct StoredVariant {
    slot: usize,
    name: String,
    source: StoredSource,
    anchor_sec: Option<f64>,
    #[serde(default)]
    hz: Option<u32>,
    #[serde(default)]
    project: Option<ProjectKey>,
    #[serde(default)]
    placement: Placement,
}

#[derive(Deserialize, Serialize)]
enum StoredSource {
    /// The values that are set, and the CVars that are not as Feelbench declares them.
    Values {
        values: BTreeMap<String, Value>,
        cvars: Vec<Entry>,
    },
    Loadout(String),
    Current,
    /// The id of a recording in the same folder.
    Run(u64),
}

fn recording_path(folder: &Path, id: u64) -> PathBuf {
    folder.join(format!("{id:016x}.{EXTENSION}"))
}

impl StoredSource {
    fn of(source: &VariantSource) -> Self {
        match source {
            VariantSource::Loadout(name) => Self::Loadout(name.clone()),
            VariantSource::Current => Self::Current,
            VariantSource::Run(kept) => Self::Run(kept.id),
            VariantSource::Values(values) => {
                let registry = values.registry();
                let set = registry.iter().filter(|(id, _)| values.is_set(*id));
                let declared = registry.iter().filter(|(id, cvar)| {
                    !registry.is_built_in(*id) || cvar.default != registry.stock().get(*id).default
                });
                Self::Values {
                    values: set.map(|(id, cvar)| (cvar.name.clone(), values.get(id).clone())).collect(),
                    cvars: declared.map(|(_, cvar)| Entry::of(cvar)).collect(),
                }
            }
        }
    }

    fn load(self, folder: &Path, library: &Library) -> Result<VariantSource, FileError> {
        Ok(match self {
            Self::Loadout(name) => VariantSource::Loadout(name),
            Self::Current => VariantSource::Current,
            Self::Run(id) => {
                VariantSource::Run(KeptRun { id, run: Run::read(&recording_path(folder, id))?.into() })
            }
            Self::Values { values: stored, cvars } => {
                let mut preset = library.blank_preset();
                preset.declare(&cvars.into_iter().flat_map(schema::declaration).collect::<Vec<_>>());
                let registry = preset.registry();
                let resolve = |(name, value): (String, Value)| {
                    let id = registry.find_exact(&name)?;
                    Some((id, registry.get(id).validate(value).ok()?))
                };
                let mut values = Values::defaults(registry.clone());
                values.layer(&Origin::Edited, stored.into_iter().filter_map(resolve));
                VariantSource::Values(values)
            }
        })
    }
}

/// Reads a folder's work, of any version.
fn read(folder: &Path, library: &Library, effects: &mut Effects) -> Result<LooseWork, FileError> {
    let path = folder.join(WORK_FILE);
    if !path.exists() {
        return Ok(LooseWork::default());
    }
    #[derive(Deserialize)]
    #[serde(rename = "Work")]
    struct Header {
        version: u32,
    }

    let bytes = read_bytes(&path, MAX_WORK_BYTES)?;
    match parse::<Header>(&path, &bytes)?.version {
        1 => {
            let stored: StoredWork<Take> = parse(&path, &bytes)?;
            Ok(stored.load(|take| Takes::default().with(take), folder, library, effects))
        }
        VERSION => {
            Ok(parse::<StoredWork<Takes>>(&path, &bytes)?.load(|takes| takes, folder, library, effects))
        }
        _ => Err(FileError::new(path.display(), "it is of another version than this Feelbench reads")),
    }
}

fn parse<T: DeserializeOwned>(path: &Path, bytes: &[u8]) -> Result<T, FileError> {
    ron::de::from_bytes(bytes).map_err(|error| {
        FileError::new(path.display(), &error.code).at(error.span.start.line, error.span.start.col)
    })
}

impl<T> StoredWork<T> {
    /// The work, with the recordings in `folder`. A variant whose recording cannot be read is left out, with a warning.
    fn load(
        self,
        as_list: fn(T) -> Takes,
        folder: &Path,
        library: &Library,
        effects: &mut Effects,
    ) -> LooseWork {
        let mut variants = Vec::<Variant>::new();
        for StoredVariant { slot, name, source, anchor_sec, hz, project, placement } in self.variants {
            let is_taken = variants.iter().any(|other| other.slot == slot && other.project == project);
            match source.load(folder, library) {
                Ok(_) if slot >= MAX_VARIANTS || is_taken => {}
                Ok(source) => {
                    let mut variant = Variant::new(slot, &name, source, anchor_sec);
                    variant.hz = hz;
                    variant.project = project;
                    variant.placement = placement;
                    variants.push(variant);
                }
                Err(error) => effects.say(Tone::Caution, format!("A variant is left out: {error}")),
            }
        }
        LooseWork {
            takes: self.takes.into_iter().map(|(place, stored)| (place, as_list(stored))).collect(),
            hz: self.hz,
            variants,
            aligned_on: self.aligned_on,
            grids: self.grids,
            run_metrics: self.run_metrics,
            recording_notes: self.recording_notes,
            preset_games: self.preset_games,
            logs: self.logs,
        }
    }
}

/// Writes the recordings first and removes old ones last, so that `work.ron` never names one that is not there.
fn write(folder: &Path, work: LooseWork) -> Result<(), String> {
    let mut recordings = Vec::new();
    for variant in &work.variants {
        let VariantSource::Run(kept) = &variant.source else { continue };
        let path = recording_path(folder, kept.id);
        if !path.exists() {
            kept.run.save(&path, &Inputs::default())?;
        }
        recordings.push(path);
    }
    let store = |variant: Variant| StoredVariant {
        slot: variant.slot,
        source: StoredSource::of(&variant.source),
        name: variant.name,
        anchor_sec: variant.anchor_sec,
        hz: variant.hz,
        project: variant.project,
        placement: variant.placement,
    };
    let LooseWork {
        takes,
        hz,
        variants,
        aligned_on,
        grids,
        run_metrics,
        recording_notes,
        preset_games,
        logs,
    } = work;
    let variants = variants.into_iter().map(store).collect();
    let stored = StoredWork {
        version: VERSION,
        takes,
        hz,
        variants,
        aligned_on,
        run_metrics,
        preset_games,
        recording_notes,
        grids,
        logs,
    };
    let text = ron::to_string(&stored).map_err(|error| error.to_string())?;
    Inputs::default().save(&folder.join(WORK_FILE), text.as_bytes())?;
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    for path in files.filter(|path| has_ending(path, &[EXTENSION]) && !recordings.contains(path)) {
        let _ = fs::remove_file(path);
    }
    Ok(())
}

/// This editor's folder of kept work.
pub(super) struct Kept {
    /// The folder and its lock, unless the editor has nowhere to write.
    folder: Option<(PathBuf, LockFile)>,
    /// What was last handed over to be written.
    last: LooseWork,
    /// Why that could not be written.
    failure: Option<String>,
    job: Job<()>,
}

impl Kept {
    /// Takes a folder inside `parent`, and returns the work in it. One that cannot be read is left as it is.
    pub fn open(
        parent: Option<&Path>,
        library: &Library,
        wake: &Waker,
        effects: &mut Effects,
    ) -> (Self, LooseWork) {
        let mut kept = Self {
            folder: None,
            last: LooseWork::default(),
            failure: None,
            job: Job::new("the keeping of work", wake),
        };
        let mut folders: Vec<_> =
            parent.iter().flat_map(|parent| (1..=MAX_FOLDERS).map(|n| parent.join(n.to_string()))).collect();
        let written_at =
            |folder: &PathBuf| folder.join(WORK_FILE).metadata().and_then(|file| file.modified()).ok();
        folders.sort_by_cached_key(|folder| std::cmp::Reverse(written_at(folder)));
        for folder in folders {
            let Some(held) = fs::create_dir_all(&folder).ok().and_then(|()| lock(&folder.join("lock")))
            else {
                continue;
            };
            match read(&folder, library, effects) {
                Ok(work) => {
                    kept.folder = Some((folder, held));
                    kept.last = work;
                    break;
                }
                Err(error) => effects
                    .say(Tone::Caution, format!("Earlier takes and variants are left as they are: {error}")),
            }
        }
        let work = kept.last.clone();
        (kept, work)
    }

    /// Starts to write the work, if it has changed.
    pub fn keep(&mut self, work: LooseWork) {
        if let Some((folder, _)) = self.folder.as_ref().filter(|_| work != self.last) {
            let folder = folder.clone();
            self.last = work.clone();
            self.job.start(move |task| write(&folder, work).map(|()| task.send_quietly(())));
        }
    }

    /// Takes in how the last writing ended. A failure is returned only if it is the first in a row.
    pub fn collect(&mut self) -> Result<(), String> {
        let Some(result) = self.job.result(Duration::ZERO) else { return Ok(()) };
        let has_failed_before = std::mem::replace(&mut self.failure, result.clone().err()).is_some();
        if has_failed_before { Ok(()) } else { result }
    }

    /// Returns once the work is on disk, or says why it is not.
    pub fn flush(&mut self, work: LooseWork) -> Result<(), String> {
        if let Some(result) = self.job.result(UNTIL_DONE) {
            self.failure = result.err();
        }
        let (folder, _) = self.folder.as_ref().ok_or("the editor has no folder of its own to write to")?;
        if work != self.last || self.failure.is_some() {
            self.failure = write(folder, work.clone()).err();
            self.last = work;
        }
        self.failure.clone().map_or(Ok(()), Err)
    }
}

impl Drop for Kept {
    /// Lets the last writing end before the lock is let go.
    fn drop(&mut self) {
        self.job.result(UNTIL_DONE);
    }
}
