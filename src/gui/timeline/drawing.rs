//! Drawing the curve that is wanted in a plot.

use super::axis::Axis;
use super::lanes::{self, Content, Lane};
use super::{Timeline, plot};
use crate::editor::{Command, Playback, VariantCommand};
use crate::gui::action::Action;
use crate::gui::request::{Cx, Request};
use crate::gui::{theme, widgets};
use crate::record::Run;
use eframe::egui::{
    Align, Button, CursorIcon, Id, Key, Layout, PointerButton, Rect, Response, Shape, Ui, UiBuilder, lerp,
    pos2, remap,
};

/// How much room there is to draw in beyond the present curve, as a share of its height.
const HEADROOM: f64 = 0.8;
/// The stretch that is shown to draw in, around where the signal first moves.
const AROUND_START_SEC: [f64; 2] = [-0.25, 1.35];

/// A signal that is being drawn.
#[derive(Clone)]
pub(super) struct Drawing {
    pub lane_key: String,
    signal: String,
    /// The times and values that the pointer has passed since its button went down.
    stroke: Vec<[f64; 2]>,
    /// The stretch that was zoomed to before.
    zoomed_sec: Option<[f64; 2]>,
}

/// The signals of a lane that have values to draw over, by their indices.
fn drawable<'a>(lane: &'a Lane, run: &'a Run) -> impl Iterator<Item = usize> + 'a {
    let signals = if let Content::Plot { signals, .. } = &lane.content { &signals[..] } else { &[] };
    signals.iter().copied().filter(|signal| run.signals[*signal].extremes(0..run.ticks).is_some())
}

/// Adds an entry to a lane's menu for each signal that can be drawn there.
pub(super) fn offer(ui: &mut Ui, cx: &mut Cx, lane: &Lane) {
    let run = cx.workspace.playback.run();
    for signal in drawable(lane, run).map(|signal| &run.catalog.signals[signal]) {
        let entry = ui.add_enabled(
            Action::DrawCurve.is_enabled(cx),
            Button::new(format!("Draw {}…", widgets::readable(&signal.name).to_lowercase())),
        );
        if entry.on_hover_text(Action::DrawCurve.help()).clicked() {
            cx.ask(Request::Draw(signal.name.clone()));
        }
    }
}

impl Timeline {
    /// Starts to draw the first signal of the first plot.
    pub fn draw_first_signal(&mut self, playback: &Playback) {
        let run = playback.run();
        if let Some(signal) = lanes::of(run).iter().find_map(|lane| drawable(lane, run).next()) {
            self.start_drawing(&run.catalog.signals[signal].name, playback);
        }
    }

    /// Gives a signal's plot the whole panel, with room to draw in.
    pub fn start_drawing(&mut self, signal: &str, playback: &Playback) {
        let run = playback.run();
        let lanes = lanes::of(run);
        let Some((lane, index)) = lanes::of_signal(&lanes, run, signal).zip(run.catalog.signal(signal))
        else {
            return;
        };
        self.stop_drawing();
        let track = &run.signals[index];
        let (low, high) =
            track.extremes(0..run.ticks).map_or((0.0, 1.0), |(low, high)| (low.into(), high.into()));
        let room = if high > low { HEADROOM * (high - low) } else { 1.0 };
        // An angle may swing to either side of where it rests.
        let below = if run.catalog.signals[index].unit == "deg" { high - low } else { 0.1 * room };
        self.value_ranges.insert(lane.key.clone(), [low - below, high + room]);
        let first_move = (1..run.ticks).find(|tick| track.get(*tick) != track.get(0));
        let around_start = first_move.map(|tick| AROUND_START_SEC.map(|sec| sec + run.time_sec(tick)));
        let zoomed_sec = self.zoomed_sec;
        self.zoomed_sec = zoomed_sec.or(around_start);
        self.maximised = Some(lane.key.clone());
        self.drawing = Some(Drawing {
            lane_key: lane.key.clone(),
            signal: signal.into(),
            stroke: Vec::new(),
            zoomed_sec,
        });
    }

    pub(super) fn stop_drawing(&mut self) {
        if let Some(drawing) = self.drawing.take() {
            self.value_ranges.remove(&drawing.lane_key);
            self.maximised = None;
            self.zoomed_sec = drawing.zoomed_sec;
        }
    }

    /// Lets the user draw in a plot that shows this range of values. Each stroke is one undo step.
    pub(super) fn draw(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx,
        response: &Response,
        axis: Axis,
        range: [f64; 2],
    ) {
        let Some(Drawing { signal, stroke, .. }) = &mut self.drawing else { return };
        let frame = plot::frame_in(response.rect, axis);
        let margin = plot::margin(range, frame);
        let values = range[0] - margin..=range[1] + margin;
        response.clone().on_hover_cursor(CursorIcon::Crosshair);
        let is_down = response.is_pointer_button_down_on()
            && ui.input(|input| input.pointer.button_down(PointerButton::Primary));
        match response.interact_pointer_pos().map(|pointer| frame.clamp(pointer)).filter(|_| is_down) {
            Some(at) => {
                let value = lerp(values.clone(), f64::from((frame.bottom() - at.y) / frame.height()));
                stroke.push([axis.sec_at(at.x), value]);
                stroke.dedup();
            }
            None if stroke.is_empty() => {}
            None => cx.ask(Command::Variant(VariantCommand::Draw(signal.clone(), std::mem::take(stroke)))),
        }
        let heights = f64::from(frame.bottom())..=f64::from(frame.top());
        let place = |[time_sec, value]: &[f64; 2]| {
            pos2(axis.x_of(*time_sec), remap(*value, values.clone(), heights.clone()) as f32)
        };
        ui.painter().add(Shape::line(stroke.iter().map(place).collect(), (2.0, theme::of(ui).strong)));
        let signal = signal.clone();
        self.show_drawing_bar(ui, cx, &signal, frame);
    }

    /// Shows the hint and the buttons at the foot of the gutter, where they hide no curve.
    fn show_drawing_bar(&mut self, ui: &mut Ui, cx: &mut Cx, signal: &str, frame: Rect) {
        let gutter = Rect::from_x_y_ranges(frame.left() - super::GUTTER..=frame.left(), frame.y_range());
        let builder = UiBuilder::new().scope_id(Id::unique("drawing")).max_rect(gutter.shrink(theme::PAD));
        let ui = &mut ui.new_child(builder.layout(Layout::bottom_up(Align::Min)));
        ui.spacing_mut().item_spacing.y = 4.0;
        let mut drawn = cx.workspace.document.variants.iter().filter_map(|variant| variant.drawn_run());
        let has_curve = drawn.any(|run| run.catalog.signal(signal).is_some());
        let buttons =
            ui.horizontal(|ui| [ui.add_enabled(has_curve, Button::new("Fit to it")), ui.button("Done")]);
        let [fit, done] = buttons.inner;
        ui.label("Drag to draw the curve that you want. Draw over a part to change it.");
        let is_fitted = fit.on_hover_text("Find the values that come closest to it").clicked();
        let is_done = done.on_hover_text("Stop drawing. The curve stays as a variant").clicked();
        if is_fitted {
            cx.ask(Request::FitDrawing);
        }
        if is_fitted || is_done || ui.input(|input| input.key_pressed(Key::Escape)) {
            self.stop_drawing();
        }
    }
}
