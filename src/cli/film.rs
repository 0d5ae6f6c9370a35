//! `picture` and `clip`.

use super::options::{self, Opened, SceneFlags, ValueFlags};
use super::{Outcome, Result, progress};
use crate::gui::Viewpoint;
use crate::gui::film::{CLIP_SIZE, Film, Look, MAX_CLIP_SEC, PICTURE_SIZE, Shot};
use crate::record::file::is_recording;
use crate::record::{Detail, Run};
use crate::text::{Inputs, has_ending};
use eframe::egui::Theme;
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct Picture {
    /// The moment to show, in seconds
    #[arg(long, value_name = "SEC", default_value_t = 0.0)]
    at: f64,
    #[command(flatten)]
    shared: Shared,
}

#[derive(clap::Args)]
pub(super) struct Clip {
    /// Where it starts, in seconds
    #[arg(long, value_name = "SEC", default_value_t = 0.0)]
    from: f64,
    /// Where it ends, at most 30 s later [default: the run's end]
    #[arg(long, value_name = "SEC")]
    to: Option<f64>,
    #[command(flatten)]
    shared: Shared,
}

#[derive(clap::Args)]
struct Shared {
    /// A built-in scene, a scene file or a recording
    scene: PathBuf,
    /// The file to write: a .png for a picture, and a .gif for a clip
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    values: ValueFlags,
    #[command(flatten)]
    flags: SceneFlags,
    /// Show a preset or a recording as a ghost; may be repeated
    #[arg(long, value_name = "FILE")]
    variant: Vec<PathBuf>,
    /// Where the scene is seen from
    #[arg(long, value_enum, default_value = "orbit")]
    view: Viewpoint,
    /// In pixels [default: 1280 for a picture, 880 for a clip]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(400..=3840))]
    width: Option<u32>,
    /// In pixels [default: 720 for a picture, 560 for a clip]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(300..=2160))]
    height: Option<u32>,
    /// Use the light theme
    #[arg(long)]
    light: bool,
    /// Show the viewport alone
    #[arg(long)]
    no_plots: bool,
}

pub(super) fn picture(Picture { at, shared }: Picture, out: &mut impl Write) -> Result {
    shared.film("png", PICTURE_SIZE, out, |run| {
        Ok(Shot::Picture { at_sec: options::within(run.duration_sec(), "--at", at)? })
    })
}

pub(super) fn clip(Clip { from, to, shared }: Clip, out: &mut impl Write) -> Result {
    shared.film("gif", CLIP_SIZE, out, |run| {
        let from_sec = options::within(run.duration_sec(), "--from", from)?;
        let to_sec = to.map_or(Ok(run.duration_sec().min(from_sec + MAX_CLIP_SEC)), |to| {
            options::within(run.duration_sec(), "--to", to)
        })?;
        match to_sec - from_sec {
            ..=0.0 => Err(format!("--to, {to_sec} s, must come after --from, {from_sec} s").into()),
            sec if sec > MAX_CLIP_SEC + 1e-9 => {
                Err(format!("a clip of {sec} s is over the limit of {MAX_CLIP_SEC} s").into())
            }
            _ => Ok(Shot::Clip { from_sec, to_sec }),
        }
    })
}

impl Shared {
    /// Plays a scene or reads a recording, once sure that the output is none of its files.
    fn run_of(&self, path: &Path, values: &ValueFlags, has_flags: bool) -> Result<Run> {
        if is_recording(path) {
            Inputs::from_iter([path.to_owned()]).check(&self.out)?;
            return options::read_recording(path, has_flags);
        }
        let Opened { setup, runner, inputs, .. } = self.flags.open(path, values, &Default::default())?;
        inputs.check(&self.out)?;
        options::play(path, &*runner, &options::plan(path, &setup)?, Detail::Full)
    }

    fn variant(&self, path: &Path) -> Result<(String, Run)> {
        let scene = if is_recording(path) { path } else { &self.scene };
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok((name, self.run_of(scene, &ValueFlags::of_preset(path), scene != path)?))
    }

    fn film(
        &self,
        extension: &str,
        [width, height]: [u32; 2],
        out: &mut impl Write,
        shot: impl FnOnce(&Run) -> Result<Shot>,
    ) -> Result {
        if !has_ending(&self.out, &[extension]) {
            return Err(format!("{}: the file's name must end in .{extension}", self.out.display()).into());
        }
        let run = self.run_of(&self.scene, &self.values, self.values.is_given() || self.flags.is_given())?;
        let (shot, variants) =
            (shot(&run)?, self.variant.iter().map(|path| self.variant(path)).collect::<Result<_>>()?);
        let look = Look {
            size: [self.width.unwrap_or(width), self.height.unwrap_or(height)],
            viewpoint: self.view,
            theme: if self.light { Theme::Light } else { Theme::Dark },
            has_plots: !self.no_plots,
        };
        let bytes = progress::frames(shot.frame_count(), |progress| {
            Film::of_run(run, variants, shot, look, || progress.add_step())
        })?;
        Inputs::default().save(&self.out, &bytes)?;
        writeln!(out, "Wrote {}, {} kB", self.out.display(), bytes.len().div_ceil(1000))?;
        Ok(Outcome::Success)
    }
}
