//! The transport, the ruler, and the bands and plots that share its time axis.

mod against;
mod arrange;
mod axis;
mod band;
mod cover;
mod drawing;
mod event;
mod heights;
mod input;
mod lanes;
mod line;
mod notes;
mod pairs;
mod plot;
mod pointer;
mod presses;
mod readout;
mod ruler;
mod transport;

pub(super) use lanes::Arrangement;

use super::request::{Cx, Request};
use super::theme::{self, PAD};
use super::toggles::Toggles;
use crate::editor::Playback;
use axis::Axis;
use eframe::egui::scroll_area::ScrollBarVisibility;
use eframe::egui::{Rect, ScrollArea, Sense, Ui, UiBuilder, vec2};
use lanes::{Content, Lane};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The column of names and values, left of the time axis.
const GUTTER: f32 = 180.0;
/// The end of the gutter that holds a lane's menu.
const MENU_WIDTH: f32 = 18.0;
const BAND_HEIGHT: f32 = 21.0;
const RULER_HEIGHT: f32 = 30.0;
/// How much of the past shows while the user plays by hand.
const LIVE_SEC: f64 = 8.0;
/// How much of the time before a moment is in view, as a share of its length.
const MOMENT_LEAD_IN: f64 = 0.15;
const MIN_SPAN_SEC: f64 = 0.05;

/// Which lanes are shown, by their keys.
pub(super) type Lanes = Toggles;

#[derive(Clone, Default)]
pub(super) struct Timeline {
    pub lanes: Lanes,
    pub arrangement: Arrangement,
    /// The key of the lane that has the whole panel.
    maximised: Option<String>,
    /// The keys of the lanes that are shown though they are flat.
    unfolded: BTreeSet<String>,
    /// The key of the lane that has just been asked for, and must be scrolled to.
    revealed: Option<String>,
    /// The name of a signal that has been asked for, and gets a lane as soon as a run has it.
    pub awaited_signal: Option<String>,
    /// The values that the user has zoomed each plot to, by its lane's key.
    pub value_ranges: BTreeMap<String, [f64; 2]>,
    /// The stretch that the user has zoomed to.
    pub zoomed_sec: Option<[f64; 2]>,
    /// Whether the view was last fitted to an event.
    is_on_event: bool,
    /// Where a drag that chooses a loop began.
    loop_from_sec: Option<f64>,
    last_playhead_sec: f64,
    /// The moment that was last zoomed to.
    moment: Option<crate::scene::Moment>,
    /// Where this frame has put text on the time axis, which the playhead must not strike through.
    texts: Vec<Rect>,
    line_ticks: Option<Arc<line::LineTicks>>,
    drawing: Option<drawing::Drawing>,
}

impl Timeline {
    pub fn new(lanes: Lanes, arrangement: Arrangement) -> Self {
        Self { lanes, arrangement, ..Self::default() }
    }

    /// Shows the whole run, and all of each plot's values.
    pub fn fit(&mut self) {
        self.zoomed_sec = None;
        self.value_ranges.clear();
    }

    /// Forgets what was done for the sake of the last scene.
    pub fn start_afresh(&mut self) {
        *self = Self::new(std::mem::take(&mut self.lanes), std::mem::take(&mut self.arrangement));
    }

    pub fn reveal_picked_line(&mut self) {
        self.revealed = Some(line::LANE_KEY.into());
    }

    pub fn toggle_against(&mut self, playback: &Playback) {
        self.arrangement.against =
            against::first_choice(playback.run()).filter(|_| self.arrangement.against.is_none());
    }

    pub fn zoom_in(&mut self, playback: &Playback) {
        let [start, end] = self.visible_sec(playback);
        let now_sec = playback.transport.time_sec;
        let half_sec = ((end - start) / 4.0).max(MIN_SPAN_SEC / 2.0);
        self.zoomed_sec = Some([now_sec - half_sec, now_sec + half_sec]);
    }

    fn visible_sec(&mut self, playback: &Playback) -> [f64; 2] {
        let now_sec = playback.transport.time_sec;
        let duration_sec = playback.duration_sec().max(MIN_SPAN_SEC);
        let has_moved = std::mem::replace(&mut self.last_playhead_sec, now_sec) != now_sec;
        let abilities = playback.abilities();
        if abilities.is_at_present {
            let span_sec = self.zoomed_sec.map_or(LIVE_SEC, |[start, end]| end - start);
            let start = (now_sec - span_sec * 0.9).max(0.0);
            // A game records on while its past is looked at, and the view must then stay where it was.
            if self.zoomed_sec.is_some() || !abilities.replays {
                self.zoomed_sec = Some([start, start + span_sec]);
            }
            return [start, start + span_sec];
        }
        let Some([start, end]) = self.zoomed_sec else {
            return [0.0, duration_sec];
        };
        let duration_sec = if abilities.grows { duration_sec.max(LIVE_SEC) } else { duration_sec };
        let span_sec = (end - start).min(duration_sec);
        let is_lost = has_moved
            && playback.transport.loop_sec.is_none()
            && !(start..=end).contains(&now_sec)
            && self.drawing.is_none();
        let start =
            if is_lost { now_sec - span_sec * 0.1 } else { start }.clamp(0.0, duration_sec - span_sec);
        *self.zoomed_sec.insert([start, start + span_sec])
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let playback = &cx.workspace.playback;
        // A zoom keeps within the run, so it waits for one that reaches the moment's end.
        let moment = cx.workspace.moment();
        let is_there = moment.is_none_or(|moment| moment.to_sec < playback.duration_sec() + MIN_SPAN_SEC);
        if is_there && std::mem::replace(&mut self.moment, moment) != moment {
            let with_lead_in = |from_sec: f64, to_sec: f64| {
                [(from_sec - MOMENT_LEAD_IN * (to_sec - from_sec)).max(0.0), to_sec]
            };
            // A playhead that does not keep to the moment would drag the zoom away from it.
            let looped = moment.filter(|_| playback.transport.loop_sec.is_some());
            self.zoomed_sec = looped.map(|moment| with_lead_in(moment.from_sec, moment.to_sec));
        }
        let is_lane_left = |drawing: &drawing::Drawing| self.maximised.as_ref() != Some(&drawing.lane_key);
        if !playback.abilities().replays || self.drawing.as_ref().is_some_and(is_lane_left) {
            self.stop_drawing();
        }
        let line_ticks = self.follow_picked_line(cx);
        let mut lanes = lanes::of(playback.run());
        self.arrangement.sort(&mut lanes);
        lanes.splice(0..0, line_ticks.iter().map(|ticks| ticks.lane()));
        if let Some(lane) =
            self.awaited_signal.as_ref().and_then(|name| lanes::of_signal(&lanes, playback.run(), name))
        {
            self.awaited_signal = None;
            self.lanes.set(&lane.key, true);
            self.unfolded.insert(lane.key.clone());
            self.revealed = Some(lane.key.clone());
        }
        if !cx.focus.is_picture {
            transport::show(ui, cx, &lanes, self);
        }
        let mut area = ui.available_rect_before_wrap();
        let side = self
            .arrangement
            .against
            .is_some()
            .then(|| area.with_min_x(area.right() - (area.width() * 0.38).min(380.0)));
        area.max.x = side.map_or(area.right(), |side| side.left());
        let x = (area.left() + GUTTER..=(area.right() - PAD - 2.0).max(area.left() + GUTTER + 1.0)).into();
        let axis = Axis { x, sec: self.visible_sec(playback) };
        if let Some(side) = side {
            self.arrangement.against.take_if(|names| !against::show(ui, cx, names, side, axis));
        }
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(area));

        let (ruler, _) = ui.allocate_exact_size(vec2(area.width(), RULER_HEIGHT), Sense::hover());
        let response = Self::sense(ui, ruler, axis, "ruler", "Time ruler");
        self.interact(ui, cx, &response, axis, true);
        self.texts = ruler::show(ui, cx, ruler, axis, &response);
        if !cx.workspace.notes().is_empty() {
            let (rect, _) = ui.allocate_exact_size(vec2(area.width(), BAND_HEIGHT), Sense::hover());
            notes::show(ui, cx, rect, axis);
        }
        self.show_lanes(ui, cx, &lanes, axis);
        ruler::show_cursors(ui, cx, area, axis, &self.texts);
    }

    /// The ticks of the line that is picked, whose lane comes into view as it is.
    fn follow_picked_line(&mut self, cx: &Cx) -> Option<Arc<line::LineTicks>> {
        let picked = cx.focus.picked_line.as_ref().filter(|_| cx.focus.is_source_shown)?;
        let trace = &cx.workspace.playback.run().trace;
        if self.line_ticks.as_ref().is_none_or(|ticks| !ticks.is_of(picked, trace)) {
            let is_new = self.line_ticks.as_ref().is_none_or(|ticks| ticks.line != *picked);
            self.line_ticks = Some(line::LineTicks::new(picked, trace).into());
            self.lanes.set(line::LANE_KEY, true);
            self.unfolded.insert(line::LANE_KEY.into());
            if is_new {
                self.reveal_picked_line();
            }
        }
        self.line_ticks.clone()
    }

    /// The lanes that are shown, and those that are folded away.
    fn sort_out<'a>(
        &mut self,
        lanes: &'a [Lane<'a>],
        playback: &Playback,
    ) -> (Vec<&'a Lane<'a>>, Vec<&'a Lane<'a>>) {
        if let Some(lane) = lanes.iter().find(|lane| Some(&lane.key) == self.maximised.as_ref()) {
            return (vec![lane], Vec::new());
        }
        self.maximised = None;
        // A run that still grows may yet move, and its lanes must not come and go under the eye.
        let folds = !playback.abilities().grows && playback.run().ticks > 1;
        let wanted = lanes.iter().filter(|lane| self.lanes.is_on(&lane.key, lane.shown_at_first));
        wanted.partition(|lane| !folds || self.unfolded.contains(&lane.key) || !lane.is_flat(playback))
    }

    fn show_lanes(&mut self, ui: &mut Ui, cx: &mut Cx, lanes: &[Lane], axis: Axis) {
        let playback = &cx.workspace.playback;
        let (shown, mut flat) = self.sort_out(lanes, playback);
        flat.retain(|_| !cx.focus.is_picture);
        if !flat.is_empty() {
            let foot = ui.max_rect().with_min_y(ui.max_rect().bottom() - BAND_HEIGHT);
            self.show_flat(ui, cx, &flat, foot);
            self.texts.push(foot);
        }
        let height = ui.available_height() - if flat.is_empty() { 0.0 } else { BAND_HEIGHT };
        let bottom = ui.max_rect().bottom();
        let has_pairs = shown.iter().any(|lane| matches!(lane.content, Content::Pairs));
        let pairs = if has_pairs { pairs::in_view(playback.run(), axis) } else { Vec::new() };
        let heights = self.heights(cx, &shown, pairs.len(), height);
        let bar = if cx.focus.is_picture {
            ScrollBarVisibility::AlwaysHidden
        } else {
            ScrollBarVisibility::VisibleWhenNeeded
        };
        ScrollArea::vertical()
            .id_salt("lanes")
            .max_height(height)
            .min_scrolled_height(0.0)
            .auto_shrink(false)
            .scroll_bar_visibility(bar)
            .show(ui, |ui| {
                if shown.is_empty() && flat.is_empty() {
                    super::widgets::hint(ui, "Choose what to plot under Signals.");
                }
                let mut allocate =
                    |height| ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover()).0;
                let rects: Vec<_> = heights.into_iter().map(&mut allocate).collect();

                for (index, rect) in rects.iter().enumerate() {
                    if self.revealed.take_if(|key| *key == shown[index].key).is_some() {
                        ui.scroll_to_rect_animation(
                            *rect,
                            None,
                            eframe::egui::style::ScrollAnimation::none(),
                        );
                    }
                    // A picture cannot be scrolled, so it has whole lanes only.
                    if ui.is_rect_visible(*rect) && !(cx.focus.is_picture && rect.bottom() > bottom + 1.0) {
                        let range = self.show_lane(ui, cx, shown[index], &pairs, *rect, axis);
                        // While the user draws, the gutter holds the drawing's buttons.
                        if !cx.focus.is_picture && self.drawing.is_none() {
                            let stack = arrange::Stack { shown: &shown, rects: &rects };
                            self.show_handles(ui, cx, stack, index, axis, range);
                        }
                    }
                }
            });
    }

    /// Shows one lane. For a plot, it returns the range of values that is in view.
    fn show_lane(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx,
        lane: &Lane,
        pairs: &[pairs::Pair],
        rect: Rect,
        axis: Axis,
    ) -> Option<[f64; 2]> {
        ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, (1.0, theme::of(ui).line));
        let mut range = None;
        match &lane.content {
            Content::Pairs => pairs::show(ui, cx, pairs, rect, axis),
            Content::Band(index) => band::show(ui, cx, *index, rect, axis, &mut self.texts),
            Content::Input(history) => input::show(ui, cx, &lane.title, history, rect, axis),
            Content::Plot { signals, guides } => {
                let plot = plot::Shown {
                    title: &lane.title,
                    signals,
                    guides,
                    range: self.value_ranges.get(&lane.key).copied(),
                };
                range = Some(plot::show(ui, cx, plot, rect, axis, &mut self.texts));
            }
        }
        let response = Self::sense(ui, rect, axis, &lane.key, &format!("{} lane", lane.title));
        if let Some(range) = range {
            self.zoom_values(ui, lane, &response, range);
        }
        if let Some(range) = range.filter(|_| self.drawing.is_some()) {
            self.zoom_time(ui, cx, &response, axis, false);
            self.draw(ui, cx, &response, axis, range);
            return Some(range);
        }
        self.interact(ui, cx, &response, axis, false);
        match &lane.content {
            Content::Input(_) => {
                presses::show(ui, cx, lane.title.trim_start_matches("Input "), &response, axis)
            }
            // Some controls are shown as bands.
            Content::Band(index) => presses::show(
                ui,
                cx,
                &cx.workspace.playback.run().catalog.bands[*index].name,
                &response,
                axis,
            ),
            _ => {}
        }
        if let Content::Plot { signals, .. } = &lane.content
            && response.dragged()
            && self.loop_from_sec.is_some()
        {
            let catalog = &cx.workspace.playback.run().catalog;
            cx.ask(Request::SelectSignals(
                signals.iter().map(|signal| catalog.signals[*signal].name.clone()).collect(),
            ));
        }
        let is_reading = !matches!(lane.content, Content::Pairs)
            && !ui.input(|input| input.pointer.any_down())
            && !eframe::egui::Popup::is_any_open(ui.ctx());
        if let Some(pointer) = response.hover_pos().filter(|_| is_reading) {
            ui.painter().vline(pointer.x, rect.y_range(), (1.0, theme::of(ui).weak));
            let tooltip = eframe::egui::Tooltip::always_open(
                ui.ctx().clone(),
                ui.layer_id(),
                response.id,
                eframe::egui::PopupAnchor::Pointer,
            );
            tooltip.gap(14.0).show(|ui| readout::show(ui, cx, lane, axis.sec_at(axis.x.clamp(pointer.x))));
        }
        range
    }
}
