//! `picture` and `clip`.

use super::options::{self, ValueFlags};
use super::scene_flags::{Opened, SceneFlags};
use super::{Outcome, Result, output, progress};
use crate::editor::DrawnPictures;
use crate::gui::Viewpoint;
use crate::gui::film::{CLIP_SIZE, Film, FilmedRun, Look, MAX_CLIP_SEC, PICTURE_SIZE, Shot};
use crate::job::{Progress, lock};
use crate::record::file::is_stored_run;
use crate::record::log::Mapping;
use crate::record::{Detail, Run};
use crate::run::{PictureOrder, Plan, Runner};
use crate::text::{Inputs, has_ending};
use eframe::egui::Theme;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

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
    /// A built-in scene, a scene file, a recording or a log
    scene: PathBuf,
    /// The file to write: a .png for a picture, and a .gif for a clip
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    values: ValueFlags,
    #[command(flatten)]
    flags: SceneFlags,
    /// Show a preset, a recording or a log as a ghost; may be repeated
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
    #[command(flatten)]
    log: Mapping,
}

pub(super) fn picture(Picture { at, shared }: Picture, out: &mut impl Write) -> Result {
    shared.film("png", PICTURE_SIZE, out, |run| {
        // A time may have been printed to the nearest millisecond.
        Ok(Shot::Picture { at_sec: options::within(run.duration_sec(), "--at", at)? + 0.0005 })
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

/// A run, with what has played it unless it is a recording.
struct Played {
    run: Run,
    player: Option<(Arc<dyn Runner>, Plan)>,
}

impl Played {
    /// The game's own pictures for a shot, if any are wanted. Where it cannot draw them, that is a warning.
    fn draw(&self, wanted: Option<Shot>) -> DrawnPictures {
        let Some(shot) = wanted else { return DrawnPictures::default() };
        let mut ticks: Vec<_> =
            (0..shot.frame_count()).map(|frame| self.run.tick_at(shot.time_sec(frame))).collect();
        ticks.dedup();
        let arrived = Arc::new(Mutex::new(Vec::new()));
        let sink = arrived.clone();
        let failure = match &self.player {
            None => Some((0, "a recording has none".into())),
            Some((runner, plan)) => {
                let order = PictureOrder::new(
                    plan,
                    &self.run,
                    ticks,
                    Arc::new(move |picture| lock(&sink).push(picture)),
                );
                match runner.draw(&order, &Progress::default()) {
                    Ok(likeness) => likeness.fault(plan.hz),
                    Err(error) => Some((0, error.to_string())),
                }
            }
        };
        let pictures = std::mem::take(&mut *lock(&arrived));
        let is_telling =
            |(tick, _): &&(usize, String)| self.run.time_sec(*tick) <= shot.time_sec(shot.frame_count() - 1);
        if let Some((_, cause)) = failure.as_ref().filter(is_telling) {
            output::warn(&[format!(
                "{}: shapes stand in for the game's own picture: {cause}",
                self.run.conditions.title
            )]);
        }
        DrawnPictures { pictures, failure }
    }
}

impl Shared {
    /// Plays a scene or reads a recording, once sure that the output is none of its files.
    fn play(&self, path: &Path, values: &ValueFlags, has_flags: bool) -> Result<Played> {
        if is_stored_run(path) {
            Inputs::from_iter([path.to_owned()]).check(&self.out)?;
            return Ok(Played { run: options::read_stored_run(path, &self.log, has_flags)?, player: None });
        }
        let Opened { setup, runner, inputs, .. } = self.flags.open(path, values, &Default::default())?;
        inputs.check(&self.out)?;
        let plan = options::plan(path, &setup)?;
        Ok(Played { run: options::play(path, &*runner, &plan, Detail::Full)?, player: Some((runner, plan)) })
    }

    /// A variant, with its game's own pictures if they are `wanted`.
    fn variant(&self, path: &Path, wanted: Option<Shot>) -> Result<(String, FilmedRun)> {
        let scene = if is_stored_run(path) { path } else { &self.scene };
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let played = self.play(scene, &ValueFlags::of_preset(path), scene != path)?;
        Ok((name, FilmedRun { pictures: played.draw(wanted), run: played.run }))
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
        let played = self.play(&self.scene, &self.values, self.values.is_given() || self.flags.is_given())?;
        let shot = shot(&played.run)?;
        let wanted = Some(shot).filter(|_| self.view == Viewpoint::Game);
        if wanted.is_some() && !played.player.as_ref().is_some_and(|(runner, _)| runner.can_draw()) {
            let cause = "--view game needs a scene whose game is replayed and can draw its own picture";
            return Err(format!("{}: {cause}", self.scene.display()).into());
        }
        // The last variant is the one that is shown beside.
        let variants = self
            .variant
            .iter()
            .zip(1..)
            .map(|(path, count)| self.variant(path, wanted.filter(|_| count == self.variant.len())));
        let variants = variants.collect::<Result<_>>()?;
        let pictures = played.draw(wanted);
        let run = match played.player {
            Some((runner, plan)) => options::traced(&*runner, &plan, played.run, 0),
            None => played.run,
        };
        let run = FilmedRun { run, pictures };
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
