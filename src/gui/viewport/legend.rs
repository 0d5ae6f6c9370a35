//! What the colours and the marks in the viewport mean, and which way its axes point.

use super::camera::Lens;
use super::hud::Hud;
use super::pen::Style;
use super::{Layers, overlays};
use crate::gui::icons::Icon;
use crate::gui::panels::queries::verdict_name;
use crate::gui::request::Cx;
use crate::gui::theme::{self, PAD, Palette};
use crate::gui::widgets;
use crate::record::{Catalog, Overlay, Role, Tone, Verdict, Why};
use eframe::egui::{self, Align2, Color32, Id, Painter, Rect, Sense, Ui, Vec2, WidgetInfo, vec2};
use std::collections::{BTreeMap, BTreeSet};

pub(super) const SWATCH_WIDTH: f32 = 20.0;
pub(super) const AXES_SIZE: f32 = 56.0;
const LINE: f32 = 17.0;

/// A small sample of how something is drawn.
#[derive(Clone, Copy)]
pub(super) enum Swatch {
    Verdict(Verdict),
    Line(Color32),
    Sheet(Tone),
    Tile(Tone),
    Dimension,
}

impl Swatch {
    /// The sample of an overlay, as it is drawn on the tick at the playhead.
    pub fn of(overlay: &Overlay, cx: &Cx, palette: &Palette) -> Self {
        let run = cx.workspace.playback.run();
        let tick = cx.workspace.playback.tick();
        let Some(index) = run.catalog.overlays.iter().position(|other| other == overlay) else {
            return if *overlay == overlays::trail_overlay() {
                Self::Line(palette.accent)
            } else {
                Self::Dimension
            };
        };
        if overlay.label == Overlay::NAMES {
            return Self::Line(palette.text);
        } else if overlay.is_sketch {
            return Self::Line(palette.good);
        }
        let guide = run.all_figures(tick).find_map(|figure| match figure.role {
            Role::Guide(of, tone) if usize::from(of) == index => Some(Self::Sheet(tone)),
            _ => None,
        });
        let verdicts = run
            .queries(tick)
            .iter()
            .filter(|query| usize::from(query.overlay) == index)
            .map(|query| query.verdict);
        let verdict = Self::Verdict(verdicts.max_by_key(|verdict| verdict.tone()).unwrap_or(Verdict::Missed));
        guide.unwrap_or(if overlay.is_survey { Self::Tile(Tone::Good) } else { verdict })
    }

    pub fn paint(self, painter: &Painter, palette: &Palette, rect: Rect) {
        let ends = [rect.left_center(), rect.right_center() - vec2(4.0, 0.0)];
        let centre = rect.center() - vec2(2.0, 0.0);
        match self {
            Self::Line(colour) => Style::plain(1.5, colour).paint(painter, ends),
            Self::Verdict(verdict) => {
                Style::of(verdict, palette).paint(painter, [ends[0], centre]);
                Icon::Mark(verdict.tone()).paint(
                    painter,
                    centre + vec2(4.0, 0.0),
                    palette.tone(verdict.tone()),
                );
            }
            Self::Sheet(tone) => {
                let sheet = Rect::from_center_size(centre, vec2(14.0, 8.0));
                let colour = palette.tone(tone);
                painter.rect(sheet, 0.0, colour.gamma_multiply(0.2), (1.0, colour), egui::StrokeKind::Inside);
            }
            Self::Tile(tone) => {
                let size = Vec2::splat(2.0 + 11.0 * overlays::tile_share(tone) as f32);
                painter.rect_filled(Rect::from_center_size(centre, size), 0.0, palette.tone(tone));
            }
            Self::Dimension => {
                painter.line_segment(ends, (1.2, palette.text));
                for end in ends {
                    painter.vline(end.x, end.y - 4.0..=end.y + 4.0, (1.2, palette.text));
                }
            }
        }
    }
}

fn entries(cx: &Cx, layers: &Layers, tiles: &[Why], palette: &Palette) -> Vec<(Swatch, String)> {
    let playback = &cx.workspace.playback;
    let mut entries = Vec::new();
    let run = playback.run();
    let tick = playback.tick();
    if !run.catalog.overlays.is_empty() {
        let verdicts: &[_] = match &*run.catalog {
            Catalog { is_on_foot: true, .. } => {
                &[Verdict::Accepted, Verdict::Blocked, Verdict::Filtered, Verdict::Missed]
            }
            Catalog { has_reported_verdicts: true, .. } => {
                &[Verdict::Accepted, Verdict::Blocked, Verdict::Filtered, Verdict::Hit, Verdict::Missed]
            }
            Catalog { is_reported: true, .. } => &[Verdict::Hit, Verdict::Missed],
            _ => &[Verdict::Accepted, Verdict::Missed],
        };
        entries.extend(
            verdicts.iter().map(|verdict| (Swatch::Verdict(*verdict), verdict_name(*verdict).to_owned())),
        );
    }
    if !run.gauges(tick).is_empty() && overlays::is_shown(layers, Some(&overlays::labels_overlay())) {
        entries.push((Swatch::Dimension, "measured; the dashes mark its limit".into()));
    }
    // A picture has no buttons to name the guides.
    for overlay in run
        .catalog
        .overlays
        .iter()
        .filter(|overlay| cx.focus.is_picture && overlays::is_shown(layers, Some(overlay)))
    {
        if let sheet @ Swatch::Sheet(_) = Swatch::of(overlay, cx, palette) {
            entries.push((sheet, overlay.label.to_lowercase()));
        }
    }
    let mut reasons = BTreeMap::<Tone, BTreeSet<&str>>::new();
    for why in tiles.iter() {
        reasons.entry(why.rule.tone).or_default().insert(&why.rule.reason);
    }
    let words =
        |reasons: BTreeSet<&str>| reasons.into_iter().collect::<Vec<_>>().join(", ").replace('_', " ");
    entries.extend(reasons.into_iter().map(|(tone, reasons)| (Swatch::Tile(tone), words(reasons))));
    entries
}

/// Shows the legend in the lower left corner of `room`, on as many lines as it needs. Returns its place.
pub(super) fn show(ui: &Ui, hud: &mut Hud, cx: &Cx, layers: &Layers, tiles: &[Why], room: Rect) -> Rect {
    let palette = theme::of(ui);
    let mut cursor = Vec2::ZERO;
    let mut size = Vec2::ZERO;
    let lay_out = |(swatch, text): (Swatch, String)| {
        let width =
            SWATCH_WIDTH + ui.painter().layout_no_wrap(text.clone(), theme::SMALL, palette.text).size().x;
        if cursor.x > 0.0 && cursor.x + width > room.width() - 2.0 * PAD {
            cursor = vec2(0.0, cursor.y + LINE);
        }
        let rect = Rect::from_min_size(cursor.to_pos2(), vec2(width + 1.0, LINE));
        cursor.x = cursor.x + width + 12.0;
        size = size.max(rect.max.to_vec2());
        (swatch, text, rect)
    };
    let laid_out: Vec<_> = entries(cx, layers, tiles, palette).into_iter().map(lay_out).collect();
    if laid_out.is_empty() {
        return Rect::from_pos(room.left_bottom());
    }
    let place = Align2::LEFT_BOTTOM.anchor_size(room.left_bottom(), size + vec2(2.0 * PAD, 6.0));
    let origin = hud.plate(ui, place).min.to_vec2();
    for (swatch, text, rect) in &laid_out {
        let mut columns = widgets::Columns(rect.translate(origin));
        swatch.paint(ui.painter(), palette, columns.left(SWATCH_WIDTH));
        widgets::text(ui, columns.0, egui::Align::Min, text, theme::SMALL, palette.text);
    }
    let words = || laid_out.iter().map(|(_, text, _)| &**text).collect::<Vec<_>>().join("; ");
    ui.interact(place, Id::unique("legend"), Sense::hover())
        .widget_info(|| WidgetInfo::labeled(egui::Role::Label, true, format!("Legend: {}", words())));
    place
}

/// Shows where the axes point. In a game they are the game's own.
pub(super) fn show_axes(ui: &Ui, cx: &Cx, lens: &Lens, rect: Rect) {
    let playback = &cx.workspace.playback;
    let palette = theme::of(ui);
    let (right, up) = lens.sides;
    let axes = playback.run().conditions.axes.directions();
    for ((axis, name), colour) in axes.iter().zip(["X", "Y", "Z"]).zip(palette.axes) {
        let way = vec2(axis.dot(right), -axis.dot(up));
        if way.length() > 0.15 {
            ui.painter().line_segment([rect.center(), rect.center() + way * 17.0], (2.0, colour));
            let at = rect.center() + way * 17.0 + way.normalized() * 7.0;
            ui.painter().text(at, Align2::CENTER_CENTER, name, theme::bold(10.5), colour);
        }
    }
}
