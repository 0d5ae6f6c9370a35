//! Text and controls over the picture.

use super::camera::Lens;
use super::legend::{self, AXES_SIZE};
use super::{Layers, sticks};
use crate::editor::{Abilities, Command};
use crate::gui::bindings;
use crate::gui::gamepad::Sticks;
use crate::gui::icons::Icon;
use crate::gui::request::Cx;
use crate::gui::theme::{self, PAD};
use crate::gui::widgets::{self, Columns};
use crate::record::{Status, Tone, Why};
use eframe::egui::*;

const LINE: f32 = 18.0;
const READOUT_WIDTH: f32 = 150.0;
/// The room for Apply and Back.
const BUTTONS_WIDTH: f32 = 108.0;
/// How long a note stays up after its moment.
const NOTE_SEC: f64 = 1.5;

/// The places that text and controls have taken.
#[derive(Default)]
pub(super) struct Hud {
    pub taken: Vec<Rect>,
}

impl Hud {
    /// Paints a plate that keeps text readable over any picture. Returns the room on it.
    pub fn plate(&mut self, ui: &Ui, rect: Rect) -> Rect {
        self.taken.push(rect);
        ui.painter().rect_filled(rect, 5.0, theme::of(ui).panel);
        rect.shrink2(vec2(PAD, 3.0))
    }

    /// Shows the text and controls over the picture. `tiles` are the verdicts on the ground that are in view.
    pub fn show(
        ui: &mut Ui,
        cx: &mut Cx,
        lens: &Lens,
        layers: &mut Layers,
        tiles: &[Why],
        pad: Option<Sticks>,
    ) -> Self {
        let (mut hud, inner) = Self::with_controls(ui, cx, lens.rect, layers);
        show_readout(ui, &mut hud, cx, inner);
        show_checklist(ui, &mut hud, cx, inner);
        let axes = Align2::RIGHT_BOTTOM.anchor_size(inner.max, Vec2::splat(AXES_SIZE));
        hud.plate(ui, axes);
        legend::show_axes(ui, cx, lens, axes);
        let mut foot = inner.with_max_x(axes.left() - 6.0);
        if let Some(pad) = pad {
            let place = Align2::RIGHT_BOTTOM.anchor_size(foot.max, sticks::SIZE);
            hud.plate(ui, place);
            sticks::show(ui, cx, pad, place);
            foot.max.x = place.left() - 6.0;
        }
        let legend = legend::show(ui, &mut hud, cx, layers, tiles, foot);
        if !cx.focus.is_picture {
            show_keys(ui, &mut hud, cx, foot, legend);
        }
        hud.show_messages(ui, cx, inner);
        hud
    }

    /// Shows the controls along the top of a viewport, unless it is drawn for a picture. Returns the room under them.
    pub fn with_controls(ui: &mut Ui, cx: &mut Cx, rect: Rect, layers: &mut Layers) -> (Self, Rect) {
        let mut hud = Self::default();
        let mut inner = rect.shrink(PAD);
        if !cx.focus.is_picture {
            inner.min.y = super::controls::show(ui, &mut hud, cx, inner, layers) + 6.0;
        }
        (hud, inner)
    }

    /// Shows what must be read, whatever the view: errors, notes, and which values are on.
    pub fn show_messages(&mut self, ui: &mut Ui, cx: &mut Cx, inner: Rect) {
        show_banners(ui, self, cx, inner);
        show_trial(ui, self, cx, inner);
        super::tag::show(ui, self, cx, inner);
    }
}

fn show_readout(ui: &Ui, hud: &mut Hud, cx: &Cx, inner: Rect) {
    let run = cx.workspace.playback.run();
    let tick = cx.workspace.playback.tick();
    let palette = theme::of(ui);
    let signals = run.catalog.signals.iter().zip(&run.signals).filter(|(signal, _)| signal.on_hud);
    let lines: Vec<_> = signals.filter_map(|(signal, track)| Some((signal, track.get(tick)?))).collect();
    if lines.is_empty() {
        return;
    }
    let room =
        hud.plate(ui, Rect::from_min_size(inner.min, vec2(READOUT_WIDTH, LINE * lines.len() as f32 + 6.0)));
    for (index, (signal, value)) in lines.into_iter().enumerate() {
        let mut columns =
            Columns(Rect::from_min_size(room.min + vec2(0.0, LINE * index as f32), vec2(room.width(), LINE)));
        widgets::text(ui, columns.right(26.0), Align::Min, &signal.unit, theme::SMALL, palette.weak);
        columns.right(4.0);
        let shown = crate::text::rounded(value.into(), if signal.unit == "s" { 2 } else { 0 });
        widgets::text(ui, columns.0, Align::Max, &shown, theme::bold(12.5), palette.strong);
        widgets::text(ui, columns.0, Align::Min, &signal.label, theme::SMALL, palette.text);
    }
}

fn show_checklist(ui: &Ui, hud: &mut Hud, cx: &Cx, inner: Rect) {
    const HEIGHT: f32 = 16.0;
    let run = cx.workspace.playback.run();
    let palette = theme::of(ui);
    let lines = run.checklist(cx.workspace.playback.tick());
    if lines.is_empty() {
        return;
    }
    let room = hud.plate(
        ui,
        Align2::LEFT_TOP.align_size_within_rect(vec2(226.0, HEIGHT * lines.len() as f32 + 6.0), inner),
    );
    for (index, (why, status)) in lines.iter().enumerate() {
        let (icon, colour, text_colour) = match status {
            Status::Passed => (Icon::Tick, palette.good, palette.text),
            Status::Failed => (Icon::Close, palette.alarm, palette.alarm),
            Status::NotReached => (Icon::Mark(Tone::Quiet), palette.weak, palette.weak),
            Status::Fact => (Icon::Mark(Tone::Quiet), palette.weak, palette.text),
        };
        let mut columns = Columns(Rect::from_min_size(
            room.min + vec2(0.0, HEIGHT * index as f32),
            vec2(room.width(), HEIGHT),
        ));
        icon.paint(ui.painter(), columns.left(10.0).center(), colour);
        columns.left(6.0);
        let text =
            if *status == Status::NotReached { run.rule(why).reason.to_string() } else { run.sentence(why) };
        widgets::text(ui, columns.0, Align::Min, &text, theme::SMALL, text_colour);
    }
}

/// Shows the hint about keys: beside the legend if it fits there, and else above it.
fn show_keys(ui: &Ui, hud: &mut Hud, cx: &Cx, foot: Rect, legend: Rect) {
    let playback = &cx.workspace.playback;
    let palette = theme::of(ui);
    let controls = playback.controls().iter().map(|control| bindings::describe(*control));
    let has_eye = playback.run().eye(playback.tick()).is_some();
    let controls = controls.chain(has_eye.then(|| ("C".into(), "look through it")));
    let brief =
        |(keys, effect): (String, &str)| format!("{keys} {}", effect.split(';').next().unwrap_or_default());
    let keys =
        controls.map(|control| brief(control).replace(' ', "\u{a0}")).collect::<Vec<_>>().join("  ·  ");
    let has_figures = playback.run().all_figures(playback.tick()).next().is_some();
    let text = match playback.abilities() {
        Abilities { takes_keys: true, .. } if !playback.transport.is_playing => {
            "Paused: any key of the controls goes on".into()
        }
        Abilities { takes_keys: true, .. } => format!("{keys}  ·  Esc\u{a0}replays"),
        Abilities { has_bodies_to_edit: true, .. } => format!("Take over: {keys}"),
        Abilities { replays: true, grows: true, .. } => {
            "Play in the game's own window  ·  Closing it, or Esc here, ends the take".into()
        }
        Abilities { replays: true, .. }
            if has_figures && !cx.workspace.document.abilities().is_played_by_hand =>
        {
            "Replayed by your game".into()
        }
        Abilities { replays: true, .. } if has_figures => {
            "Replayed by your game  ·  Key 3 records a take".into()
        }
        Abilities { grows: false, replays: false, .. } => {
            "What was recorded  ·  Key 1 shows the scene".into()
        }
        _ if !has_figures => "Boxes, rays and sweeps that the game reports are drawn here".into(),
        _ if !cx.workspace.connections.link.is_linked() => "What the game last reported".into(),
        Abilities { is_at_present: true, .. } => "Live  ·  Space pauses the view, not the game".into(),
        _ => "The game's past  ·  Key 4 goes back to live".into(),
    };
    let galley = ui.painter().layout(text, theme::SMALL, palette.text, (foot.width() - 2.0 * PAD).max(80.0));
    let size = galley.size() + vec2(2.0 * PAD, 8.0);
    let place = match legend.right() + 6.0 + size.x <= foot.right() {
        true => Align2::RIGHT_BOTTOM.anchor_size(foot.max, size),
        false => Align2::RIGHT_BOTTOM.anchor_size(pos2(foot.right(), legend.top() - 3.0), size),
    };
    ui.painter().galley(hud.plate(ui, place).min + vec2(0.0, 1.0), galley, palette.text);
}

/// What the game would tell its player, what is wrong with a file, and the note at the playhead.
fn show_banners(ui: &Ui, hud: &mut Hud, cx: &Cx, inner: Rect) {
    let workspace = cx.workspace;
    let palette = theme::of(ui);
    let run = workspace.playback.run();
    let tick = workspace.playback.tick();
    let broken = workspace
        .files
        .broken
        .iter()
        .map(|error| format!("{error}\nThe last good version is still running."));
    let is_free = workspace.files.question().is_none();
    let failed = workspace
        .notice
        .iter()
        .filter(|notice| notice.tone == Tone::Alarm && is_free && !cx.focus.is_picture)
        .map(|notice| notice.text.clone());
    let errors = broken.chain(failed).map(|text| (text, Tone::Alarm));
    let errors = errors
        .chain(crate::gui::panels::game::banner(workspace))
        .map(|(text, tone)| (text, tone, theme::BODY));
    let states = (0..run.bands.len()).filter_map(|band| run.state(band, tick));
    let messages = states.filter_map(|state| Some((state.banner.clone()?, state.tone, theme::bold(17.0))));
    let is_due = |note: &&crate::record::Note| {
        run.tick_at(note.at_sec) <= tick && run.time_sec(tick) < note.at_sec + NOTE_SEC
    };
    let note =
        workspace.notes().iter().rfind(is_due).map(|note| (note.text.clone(), Tone::Info, theme::BODY));
    let mut top = inner.top() + (inner.height() * 0.13).min(70.0);
    for (text, tone, font) in errors.chain(messages).chain(note) {
        let galley =
            ui.painter().layout(text.clone(), font, palette.strong, (inner.width() - 60.0).min(620.0));
        let place =
            Align2::CENTER_TOP.anchor_size(pos2(inner.center().x, top), galley.size() + vec2(24.0, 14.0));
        ui.painter().rect(
            place,
            5.0,
            palette.wash(palette.tone(tone)),
            (1.0, palette.tone(tone)),
            StrokeKind::Inside,
        );
        ui.painter().galley(place.min + vec2(12.0, 7.0), galley, palette.strong);
        ui.interact(place, Id::unique(&text), Sense::hover())
            .widget_info(|| WidgetInfo::labeled(Role::Alert, true, &text));
        hud.taken.push(place);
        top = place.bottom() + 4.0;
    }
}

/// Says that the run on show is a study's or a cell's of the grid, and not the document's own.
fn show_trial(ui: &mut Ui, hud: &mut Hud, cx: &mut Cx, inner: Rect) {
    let document = &cx.workspace.document;
    let (verb, trial) =
        document.trial.as_ref().map_or(("Watching", &document.watched), |trial| ("Trying", trial));
    if trial.is_empty() || cx.focus.is_picture {
        return;
    }
    let palette = theme::of(ui);
    let values: Vec<_> = trial.iter().map(|(knob, value)| knob.describe(value)).collect();
    let text = format!("{verb} {}", values.join(", "));
    let width = ui.painter().layout_no_wrap(text.clone(), theme::BODY, palette.strong).size().x
        + BUTTONS_WIDTH
        + 3.0 * PAD;
    // The handles' buttons may be in that corner.
    let top = inner.top() + if cx.focus.selection.is_some() { 30.0 } else { 0.0 };
    let size = vec2(width.min(inner.width() - READOUT_WIDTH - PAD).max(BUTTONS_WIDTH + 2.0 * PAD), 30.0);
    let bar = Align2::RIGHT_TOP.anchor_size(pos2(inner.right(), top), size);
    ui.painter().rect(bar, 5.0, palette.wash(palette.accent), (1.0, palette.accent), StrokeKind::Inside);
    hud.taken.push(bar);
    let mut columns = Columns(bar.shrink2(vec2(PAD, 0.0)));
    let buttons = &mut widgets::cell(ui, columns.right(BUTTONS_WIDTH), Id::unique("trial"));
    if buttons.button("Apply").on_hover_text("Make these your own; Undo takes it back").clicked() {
        cx.ask(Command::Adopt(trial.clone()));
    }
    if buttons
        .button("Back")
        .on_hover_text("Show the run with your own values, item and rate again")
        .clicked()
    {
        cx.ask(Command::Try(None));
    }
    widgets::text(ui, columns.0, Align::Min, &text, theme::BODY, palette.strong);
}
