//! Pictures and clips of the viewport and the plots, drawn with no window.

mod canvas;
mod encode;

use super::focus::{Focus, Pane, Viewpoint};
use super::png::to_png;
use super::request::Cx;
use super::timeline::Timeline;
use super::viewport::Viewport;
use super::{theme, widgets};
use crate::editor::{DrawnPictures, Side, Transport, Workspace};
use crate::record::{Run, RunCVar};
use canvas::Canvas;
use eframe::egui::{self, Align, CentralPanel, ColorImage, Frame, Panel, Theme, Ui, vec2};
use encode::Gif;

pub(crate) const MAX_CLIP_SEC: f64 = 30.0;
pub(crate) const PICTURE_SIZE: [u32; 2] = [1280, 720];
pub(crate) const CLIP_SIZE: [u32; 2] = [880, 560];
/// A GIF counts time in hundredths of a second.
const FRAME_HUNDREDTHS: u16 = 5;
const FRAME_SEC: f64 = FRAME_HUNDREDTHS as f64 / 100.0;

/// What is filmed.
#[derive(Clone, Copy)]
pub(crate) enum Shot {
    /// A PNG of this moment.
    Picture { at_sec: f64 },
    /// A GIF of this stretch.
    Clip { from_sec: f64, to_sec: f64 },
}

/// How a film from the command line looks.
pub(crate) struct Look {
    pub size: [u32; 2],
    pub viewpoint: Viewpoint,
    pub theme: Theme,
    pub has_plots: bool,
}

/// A finished run that is filmed, with its game's own pictures if those are shown.
pub(crate) struct FilmedRun {
    pub run: Run,
    pub pictures: DrawnPictures,
}

/// A picture or a clip in the making.
pub(crate) struct Film {
    canvas: Canvas,
    shot: Shot,
    focus: Focus,
    viewport: Viewport,
    timeline: Timeline,
    frames_done: usize,
    gif: Option<Gif>,
}

impl Film {
    fn new(
        shot: Shot,
        size: [u32; 2],
        theme: Theme,
        focus: Focus,
        mut timeline: Timeline,
    ) -> Result<Self, String> {
        let canvas = Canvas::new(size)?;
        theme::install(&canvas.ctx);
        canvas.ctx.set_theme(theme);
        let mut gif = None;
        if let Shot::Clip { from_sec, to_sec } = shot {
            gif = Some(Gif::new(size).map_err(|error| error.to_string())?);
            timeline.zoomed_sec = Some([from_sec, to_sec]);
        }
        let viewport = Viewport::new(&canvas.ctx, Some(&canvas.graphics), Default::default());
        let focus = Focus { is_picture: true, ..focus };
        Ok(Self { canvas, shot, focus, viewport, timeline, frames_done: 0, gif })
    }

    /// Starts a film that looks as the editor does now.
    pub(super) fn of_editor(
        shot: Shot,
        viewport: &Viewport,
        timeline: &Timeline,
        focus: &Focus,
        theme: Theme,
    ) -> Result<Self, String> {
        let size = if let Shot::Clip { .. } = shot { CLIP_SIZE } else { PICTURE_SIZE };
        let focus = Focus { selection: None, also_selected: Vec::new(), ..focus.clone() };
        let mut film = Self::new(shot, size, theme, focus, timeline.clone())?;
        film.viewport.look_as(viewport);
        Ok(film)
    }

    /// Films a finished run, with named others as its ghosts. `on_frame` is called after each frame.
    pub fn of_run(
        filmed: FilmedRun,
        variants: Vec<(String, FilmedRun)>,
        shot: Shot,
        look: Look,
        on_frame: impl Fn(),
    ) -> Result<Vec<u8>, String> {
        let (runs, mut pictures): (Vec<_>, Vec<_>) =
            variants.into_iter().map(|(name, own)| ((name, own.run), own.pictures)).unzip();
        let mut workspace = Workspace::showing(filmed.run, runs)?;
        workspace.pictures.give(Side::Current, filmed.pictures);
        if let Some((pictures, variant)) = pictures.pop().zip(workspace.document.variants.last()) {
            workspace.pictures.give(Side::Variant(variant.slot), pictures);
        }
        let mut focus = Focus { viewpoint: look.viewpoint, ..Focus::default() };
        focus.set_shown(Pane::Timeline, look.has_plots);
        let mut film = Self::new(shot, look.size, look.theme, focus, Timeline::default())?;
        film.viewport.start_view(&workspace);
        loop {
            match film.step(&mut workspace)? {
                Some(bytes) => return Ok(bytes),
                None => on_frame(),
            }
        }
    }

    /// The share of the frames that are drawn.
    pub(super) fn progress(&self) -> f32 {
        self.frames_done as f32 / self.shot.frame_count() as f32
    }

    pub(super) fn extension(&self) -> &'static str {
        if self.gif.is_some() { "gif" } else { "png" }
    }

    /// Draws the next frame. After the last, returns the file's bytes.
    pub(super) fn step(&mut self, workspace: &mut Workspace) -> Result<Option<Vec<u8>>, String> {
        let time_sec = self.shot.time_sec(self.frames_done);
        let is_playing = self.frames_done > 0;
        let kept = std::mem::replace(
            &mut workspace.playback.transport,
            Transport { time_sec, is_playing, ..Transport::default() },
        );
        let picture = workspace.has_pictures_at_playhead().then(|| self.draw(workspace));
        workspace.playback.transport = kept;
        let Some(picture) = picture else {
            // The game draws from the playhead on, so that goes to where the film has come.
            workspace.playback.transport.time_sec = time_sec;
            return Ok(None);
        };
        self.frames_done += 1;
        let Some(gif) = &mut self.gif else { return Ok(Some(to_png(&picture?))) };
        gif.add(&picture?, FRAME_HUNDREDTHS).map_err(|error| error.to_string())?;
        let finished = self.gif.take_if(|_| self.frames_done >= self.shot.frame_count());
        finished.map(Gif::finish).transpose().map_err(|error| error.to_string())
    }

    fn draw(&mut self, workspace: &Workspace) -> Result<ColorImage, String> {
        let Self { canvas, focus, viewport, timeline, .. } = self;
        let mut show = |ui: &mut Ui| {
            let cx = &mut Cx { workspace, focus, requests: &mut Vec::new() };
            let frame = Frame::new().fill(theme::of(ui).panel);
            Panel::top("title")
                .frame(frame)
                .resizable(false)
                .exact_size(theme::BAR)
                .show(ui, |ui| show_title(ui, workspace));
            if focus.shows(Pane::Timeline) {
                let plots = Panel::bottom("plots")
                    .frame(frame)
                    .resizable(false)
                    .exact_size((ui.available_height() * 0.42).round());
                plots.show(ui, |ui| timeline.show(widgets::tight(ui), cx));
            }
            CentralPanel::no_frame().show(ui, |ui| viewport.show(ui, cx, FRAME_SEC));
        };
        // egui needs a frame to load its fonts, and one to learn its sizes.
        if self.frames_done == 0 {
            canvas.lay_out(&mut show);
            canvas.lay_out(&mut show);
        }
        canvas.draw(show)
    }
}

impl Shot {
    /// The time in the run that a frame shows.
    pub fn time_sec(self, frame: usize) -> f64 {
        let (Self::Picture { at_sec: start_sec } | Self::Clip { from_sec: start_sec, .. }) = self;
        start_sec + frame as f64 * FRAME_SEC
    }

    pub fn frame_count(self) -> usize {
        match self {
            Self::Picture { .. } => 1,
            Self::Clip { from_sec, to_sec } => {
                (((to_sec - from_sec) / FRAME_SEC - 1e-6).ceil() as usize).max(1)
            }
        }
    }
}

/// Shows the scene's name and its values, and at the right each variant's letter and name.
fn show_title(ui: &Ui, workspace: &Workspace) {
    let playback = &workspace.playback;
    let palette = theme::of(ui);
    let run = playback.run();
    let mut columns = widgets::Columns(ui.max_rect().shrink2(vec2(theme::PAD, 0.0)));
    for ghost in playback.ghosts().collect::<Vec<_>>().into_iter().rev() {
        let room = columns.0.with_min_x(columns.0.right() - 130.0);
        columns.right(widgets::text(ui, room, Align::Max, &ghost.variant.name, theme::SMALL, palette.text));
        widgets::variant_tag(
            ui.painter(),
            palette,
            columns.right(26.0).center() + egui::Vec2::X,
            ghost.variant,
        );
    }
    let scene = run.conditions.title.rsplit(['/', '\\']).next().unwrap_or_default();
    let width = widgets::text(ui, columns.0, Align::Min, scene, theme::bold(14.0), palette.strong);
    columns.left(width + 12.0);
    let values = format!("{} · {} Hz", RunCVar::describe_changed(&run.conditions.cvars), run.hz);
    widgets::text(ui, columns.0, Align::Min, &values, theme::BODY, palette.text);
}
