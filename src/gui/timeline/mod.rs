//! The transport, the ruler, and the bands and plots that share its time axis.

mod axis;
mod band;
mod pairs;
mod plot;
mod ruler;
mod transport;

use super::remembered::Toggles;
use super::request::{Cx, Request};
use super::theme::{self, PAD};
use crate::editor::{Playback, TransportCommand};
use crate::record::{Catalog, Guide};
use axis::Axis;
use eframe::egui::{Id, PointerButton, Rect, Response, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};

/// The column of names and values, left of the time axis.
const GUTTER: f32 = 168.0;
const BAND_HEIGHT: f32 = 21.0;
const RULER_HEIGHT: f32 = 30.0;
/// How much of the past shows while the user plays by hand.
const LIVE_SEC: f64 = 8.0;
const MIN_SPAN_SEC: f64 = 0.05;

/// Which lanes are shown, by their keys.
pub(super) type Lanes = Toggles;

enum Content<'a> {
    Band(usize),
    /// A band for each pair of bodies that touch in view.
    Pairs,
    Plot {
        signals: Vec<usize>,
        guides: &'a [Guide],
    },
}

struct Lane<'a> {
    key: String,
    title: &'a str,
    shown_at_first: bool,
    content: Content<'a>,
}

/// The mechanic's first band, its plots, its other bands, then each signal that has no plot.
fn lanes(catalog: &Catalog) -> Vec<Lane<'_>> {
    let mut bands = catalog.bands.iter().enumerate().map(|(index, band)| Lane {
        key: format!("band {}", band.name),
        title: &band.label,
        shown_at_first: true,
        content: Content::Band(index),
    });
    let plot = |title, shown_at_first, signals: &[usize], guides| Lane {
        key: format!("plot {title}"),
        title,
        shown_at_first,
        content: Content::Plot { signals: signals.to_vec(), guides },
    };
    let mut lanes: Vec<_> = bands.by_ref().take(catalog.leading_bands).collect();
    lanes.extend(catalog.plots.iter().map(|own| plot(&*own.title, true, &own.signals, &own.guides[..])));
    lanes.extend(bands);
    let key = format!("pairs beside {}", catalog.bands.first().map_or("", |band| &band.name));
    lanes.push(Lane {
        key,
        title: "Contacts by pair",
        shown_at_first: catalog.shows_pairs,
        content: Content::Pairs,
    });
    let is_loose = |index: &usize| !catalog.plots.iter().any(|plot| plot.signals.contains(index));
    let loose = (0..catalog.signals.len()).filter(is_loose);
    lanes.extend(loose.map(|index| plot(&catalog.signals[index].label, false, &[index], &[])));
    lanes
}

pub(super) struct Timeline {
    pub lanes: Lanes,
    /// The stretch that the user has zoomed to.
    zoomed_sec: Option<[f64; 2]>,
    /// Where a drag that chooses a loop began.
    loop_from_sec: Option<f64>,
    last_playhead_sec: f64,
}

impl Timeline {
    pub fn new(lanes: Lanes) -> Self {
        Self { lanes, zoomed_sec: None, loop_from_sec: None, last_playhead_sec: 0.0 }
    }

    pub fn fit(&mut self) {
        self.zoomed_sec = None;
    }

    pub fn zoom_in(&mut self, playback: &Playback) {
        let ([start, end], now_sec) = (self.visible_sec(playback), playback.transport.time_sec);
        let half_sec = ((end - start) / 4.0).max(MIN_SPAN_SEC / 2.0);
        self.zoomed_sec = Some([now_sec - half_sec, now_sec + half_sec]);
    }

    fn visible_sec(&mut self, playback: &Playback) -> [f64; 2] {
        let (now_sec, duration_sec) =
            (playback.transport.time_sec, playback.duration_sec().max(MIN_SPAN_SEC));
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
        let is_lost = has_moved && playback.transport.loop_sec.is_none() && !(start..=end).contains(&now_sec);
        let start =
            if is_lost { now_sec - span_sec * 0.1 } else { start }.clamp(0.0, duration_sec - span_sec);
        *self.zoomed_sec.insert([start, start + span_sec])
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let playback = &cx.workspace.playback;
        let lanes = lanes(&playback.run().catalog);
        transport::show(ui, cx, &lanes, &mut self.lanes);
        let area = ui.available_rect_before_wrap();
        let x = (area.left() + GUTTER..=(area.right() - PAD - 2.0).max(area.left() + GUTTER + 1.0)).into();
        let axis = Axis { x, sec: self.visible_sec(playback) };

        let (ruler, _) = ui.allocate_exact_size(vec2(area.width(), RULER_HEIGHT), Sense::hover());
        let response = Self::sense(ui, ruler, axis, "ruler", "Time ruler");
        self.interact(ui, cx, &response, axis, true);
        ruler::show(ui, cx, ruler, axis, &response);

        let shown: Vec<_> =
            lanes.iter().filter(|lane| self.lanes.is_on(&lane.key, lane.shown_at_first)).collect();
        let has_pairs = shown.iter().any(|lane| matches!(lane.content, Content::Pairs));
        let pairs = if has_pairs { pairs::in_view(playback.run(), axis) } else { Vec::new() };
        let band_count = shown.iter().filter(|lane| !matches!(lane.content, Content::Plot { .. })).count();
        let band_height =
            BAND_HEIGHT + band::GHOST_HEIGHT * playback.ghosts().count().saturating_sub(1) as f32;
        let room =
            ui.available_height() - band_count as f32 * band_height - pairs.len() as f32 * pairs::HEIGHT;
        let plot_height = (room / (shown.len() - band_count).max(1) as f32).clamp(54.0, 260.0).floor();
        ScrollArea::vertical().id_salt("lanes").auto_shrink(false).show(ui, |ui| {
            if shown.is_empty() {
                super::widgets::hint(ui, "Choose what to plot under Signals.");
            }
            for lane in shown {
                let height = match lane.content {
                    Content::Band(_) => band_height,
                    Content::Pairs => BAND_HEIGHT + pairs.len() as f32 * pairs::HEIGHT,
                    Content::Plot { .. } => plot_height,
                };
                let (rect, _) = ui.allocate_exact_size(vec2(area.width(), height), Sense::hover());
                if ui.is_rect_visible(rect) {
                    self.show_lane(ui, cx, lane, &pairs, rect, axis);
                }
            }
        });
        ruler::show_cursors(ui, cx, area, axis);
    }

    fn show_lane(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx,
        lane: &Lane,
        pairs: &[pairs::Pair],
        rect: Rect,
        axis: Axis,
    ) {
        ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, (1.0, theme::of(ui).line));
        match &lane.content {
            Content::Pairs => pairs::show(ui, cx, pairs, rect, axis),
            Content::Band(index) => band::show(ui, cx, *index, rect, axis),
            Content::Plot { signals, guides } => plot::show(ui, cx, lane.title, signals, guides, rect, axis),
        }
        let response = Self::sense(ui, rect, axis, &lane.key, &format!("{} lane", lane.title));
        self.interact(ui, cx, &response, axis, false);
        if let Content::Plot { signals, .. } = &lane.content
            && response.dragged()
            && self.loop_from_sec.is_some()
        {
            let catalog = &cx.workspace.playback.run().catalog;
            cx.ask(Request::SelectSignals(
                signals.iter().map(|signal| catalog.signals[*signal].name.clone()).collect(),
            ));
        }
    }

    fn sense(ui: &Ui, rect: Rect, axis: Axis, key: &str, name: &str) -> Response {
        let rect = Rect::from_x_y_ranges(axis.x.expand(3.0), rect.y_range());
        // Not focusable: the arrow keys already step the playhead.
        let response = ui.interact(rect, Id::unique(("lane", key)), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
        response
    }

    fn interact(&mut self, ui: &Ui, cx: &mut Cx, response: &Response, axis: Axis, is_ruler: bool) {
        let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else {
            return;
        };
        let time_sec = axis.sec_at(axis.x.clamp(pointer.x));
        let (is_primary, is_shift) = ui.input(|input| (input.pointer.primary_down(), input.modifiers.shift));
        if response.is_pointer_button_down_on() && is_primary || response.clicked() {
            if ui.input(|input| input.pointer.primary_pressed()) {
                self.loop_from_sec = is_shift.then_some(time_sec);
            }
            cx.ask(match self.loop_from_sec {
                Some(from_sec) => TransportCommand::SetLoop(Some([from_sec, time_sec])),
                None => TransportCommand::Seek(time_sec),
            });
        }
        let is_panning = response.dragged() && !response.dragged_by(PointerButton::Primary);
        let (mut zoom, mut pan) = (1.0, if is_panning { response.drag_delta().x } else { 0.0 });
        if response.hovered() {
            let (pinch, scroll) = ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta()));
            zoom = pinch * if is_ruler { (scroll.y * 0.005).exp() } else { 1.0 };
            pan += scroll.x;
        }
        if zoom != 1.0 || pan != 0.0 {
            let span_sec = (axis.span_sec() / f64::from(zoom)).max(MIN_SPAN_SEC);
            let share = f64::from((axis.x.clamp(pointer.x) + pan - axis.x.min) / axis.x.span());
            let start = time_sec - share * span_sec;
            let is_part = span_sec < cx.workspace.playback.run().duration_sec();
            self.zoomed_sec = is_part.then_some([start, start + span_sec]);
            ui.ctx().request_repaint();
        }
    }
}
