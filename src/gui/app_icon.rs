//! The window's icon: a wobble that dies away.

use super::theme;
use eframe::egui::{IconData, Rgba};
use glam::Vec2;

const SIDE: usize = 128;

pub(super) fn draw() -> IconData {
    let curve: Vec<_> = (0..=200)
        .map(|step| step as f32 / 200.0)
        .map(|t| {
            Vec2::new(
                22.0 + 84.0 * t,
                70.0 - 58.0 * (-2.6 * t).exp() * (t * 4.0 * std::f32::consts::PI).sin(),
            )
        })
        .collect();
    let pixel = |index: usize| {
        let at = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5;
        let cover = |distance: f32| (0.5 - distance).clamp(0.0, 1.0);
        let plate = cover(((at - 64.0).abs() - 34.0).max(Vec2::ZERO).length() - 24.0);
        let line =
            cover(curve.iter().map(|point| point.distance_squared(at)).fold(f32::MAX, f32::min).sqrt() - 5.5);
        let colour = theme::ANY.raised.lerp_to_gamma(theme::ANY.accent, line);
        (Rgba::from(colour) * plate).to_srgba_unmultiplied()
    };
    IconData { rgba: (0..SIDE * SIDE).flat_map(pixel).collect(), width: SIDE as u32, height: SIDE as u32 }
}
