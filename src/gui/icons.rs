//! Icons, painted from lines so that none depends on a font.

use crate::record::Tone;
use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Icon {
    Play,
    Pause,
    Restart,
    StepBack,
    StepForward,
    EventBack,
    EventForward,
    Loop,
    Measure,
    Fit,
    FitEvent,
    Sweep,
    Follow,
    Reset,
    Close,
    Swap,
    Tick,
    Waiting,
    Unequal,
    Open,
    Closed,
    Maximise,
    More,
    Note,
    Pin,
    /// A shape for each tone, so that colour is never the only difference.
    Mark(Tone),
}

impl Icon {
    /// Within about 12 points around `centre`.
    pub fn paint(self, painter: &Painter, centre: Pos2, colour: Color32) {
        let stroke = Stroke::new(1.4, colour);
        let flip = if matches!(self, Self::StepBack | Self::EventBack) { -1.0 } else { 1.0 };
        let place = |points: &[(f32, f32)]| points.iter().map(|(x, y)| centre + vec2(x * flip, *y)).collect();
        let line = |points: &[(f32, f32)]| _ = painter.line(place(points), stroke);
        let fill = |points: &[(f32, f32)]| {
            _ = painter.add(Shape::convex_polygon(place(points), colour, Stroke::NONE))
        };
        let diamond = |x: f32, r: f32| fill(&[(x, -r), (x + r, 0.0), (x, r), (x - r, 0.0)]);
        match self {
            Self::Play => fill(&[(-4.0, -5.5), (5.5, 0.0), (-4.0, 5.5)]),
            Self::Swap => {
                line(&[(-5.0, -2.0), (5.0, -2.0), (2.0, -5.0)]);
                line(&[(5.0, 2.0), (-5.0, 2.0), (-2.0, 5.0)]);
            }
            Self::Pause => {
                for x in [-4.5, 1.5] {
                    fill(&[(x, -5.0), (x + 3.0, -5.0), (x + 3.0, 5.0), (x, 5.0)]);
                }
            }
            Self::Restart => {
                fill(&[(5.0, -5.0), (5.0, 5.0), (-3.0, 0.0)]);
                line(&[(-4.5, -5.0), (-4.5, 5.0)]);
            }
            Self::StepBack | Self::StepForward => line(&[(-2.0, -4.5), (2.5, 0.0), (-2.0, 4.5)]),
            Self::EventBack | Self::EventForward => {
                line(&[(-6.0, -3.5), (-2.5, 0.0), (-6.0, 3.5)]);
                diamond(3.0, 3.8);
            }
            Self::Loop => {
                line(&[(-5.5, 1.0), (-5.5, -3.0), (3.0, -3.0)]);
                fill(&[(2.0, -6.0), (6.0, -3.0), (2.0, 0.0)]);
                line(&[(5.5, 0.0), (5.5, 3.5), (-3.0, 3.5)]);
                fill(&[(-2.0, 0.5), (-2.0, 6.5), (-6.0, 3.5)]);
            }
            Self::Measure => {
                for x in [-5.0, 5.0] {
                    line(&[(x, -5.0), (x, 5.0)]);
                }
                line(&[(-5.0, 0.0), (5.0, 0.0)]);
            }
            Self::Fit => {
                for (x, y) in [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)] {
                    line(&[(2.0 * x, 5.0 * y), (5.0 * x, 5.0 * y), (5.0 * x, 2.0 * y)]);
                }
            }
            Self::FitEvent => {
                for side in [-1.0, 1.0] {
                    line(&[(4.0 * side, -5.0), (6.5 * side, -5.0), (6.5 * side, 5.0), (4.0 * side, 5.0)]);
                }
                diamond(0.0, 3.5);
            }
            Self::Sweep => {
                line(&[(-5.0, -5.0), (-5.0, 5.0), (5.0, 5.0)]);
                line(&[(-2.5, 2.0), (0.0, -2.0), (2.0, 0.0), (5.0, -4.5)]);
            }
            Self::Follow => {
                painter.circle_stroke(centre, 5.2, stroke);
                painter.circle_filled(centre, 2.0, colour);
            }
            Self::Reset => {
                let arc =
                    (0..=12).map(|n| (n as f32 * 0.39 - 2.3).sin_cos()).map(|(y, x)| (4.3 * x, 4.3 * y));
                line(&arc.collect::<Vec<_>>());
                fill(&[(-5.2, -5.6), (-0.6, -1.2), (-5.2, -1.0)]);
            }
            Self::Close => {
                for y in [-3.5, 3.5] {
                    line(&[(-3.5, y), (3.5, -y)]);
                }
            }
            Self::Waiting => {
                for x in [-4.0, 0.0, 4.0] {
                    painter.circle_filled(centre + vec2(x, 0.0), 1.2, colour);
                }
            }
            Self::Unequal => {
                line(&[(-4.5, -2.0), (4.5, -2.0)]);
                line(&[(-4.5, 2.0), (4.5, 2.0)]);
                line(&[(-2.5, 5.0), (2.5, -5.0)]);
            }
            Self::Maximise => {
                line(&[(-5.0, 1.0), (-5.0, 5.0), (-1.0, 5.0)]);
                line(&[(5.0, -1.0), (5.0, -5.0), (1.0, -5.0)]);
                line(&[(-4.5, 4.5), (4.5, -4.5)]);
            }
            Self::More => {
                for y in [-3.5, 0.0, 3.5] {
                    painter.circle_filled(centre + vec2(0.0, y), 1.1, colour);
                }
            }
            Self::Note => {
                line(&[(-3.5, 6.0), (-3.5, -5.5)]);
                fill(&[(-3.5, -5.5), (5.0, -2.2), (-3.5, 1.0)]);
            }
            Self::Pin => {
                painter.circle_stroke(centre - vec2(0.0, 2.0), 2.6, stroke);
                fill(&[(-2.8, 0.0), (2.8, 0.0), (0.0, 5.5)]);
            }
            Self::Tick => line(&[(-4.0, 0.0), (-1.2, 3.0), (4.2, -3.5)]),
            Self::Open => line(&[(-3.5, -1.5), (0.0, 2.0), (3.5, -1.5)]),
            Self::Closed => line(&[(-1.5, -3.5), (2.0, 0.0), (-1.5, 3.5)]),
            Self::Mark(Tone::Quiet) => _ = painter.circle_filled(centre, 1.6, colour),
            Self::Mark(Tone::Info) => _ = painter.circle_stroke(centre, 3.0, stroke),
            Self::Mark(Tone::Good) => _ = painter.circle_filled(centre, 3.5, colour),
            Self::Mark(Tone::Caution) => fill(&[(0.0, -4.2), (4.4, 3.6), (-4.4, 3.6)]),
            Self::Mark(Tone::Alarm) => diamond(0.0, 4.6),
        }
    }
}
