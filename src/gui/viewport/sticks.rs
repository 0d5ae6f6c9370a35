//! A gamepad's sticks over the picture, each with its dead zone.

use crate::actor::Control;
use crate::gui::gamepad::{DEAD_ZONE, REST, Sticks};
use crate::gui::request::Cx;
use crate::gui::theme;
use eframe::egui::{Id, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};

pub(super) const SIZE: Vec2 = vec2(108.0, 56.0);
const RADIUS: f32 = 22.0;

pub(super) fn show(ui: &Ui, cx: &Cx, sticks: Sticks, rect: Rect) {
    let playback = &cx.workspace.playback;
    let palette = theme::of(ui);
    let own_zone = playback.controls().iter().find_map(|control| {
        let Control::RawWalk(cvar) = control else { return None };
        Some(cx.workspace.values.built_in(cvar)?.number()?.max(REST))
    });
    let both = [("Left", sticks.left, own_zone.unwrap_or(DEAD_ZONE)), ("Right", sticks.right, DEAD_ZONE)];
    for ((name, stick, dead_zone), across) in both.into_iter().zip([0.26, 0.74]) {
        let centre = rect.lerp_inside(vec2(across, 0.5));
        ui.painter().circle_stroke(centre, RADIUS, (1.0, palette.weak));
        ui.painter().circle_filled(centre, RADIUS * dead_zone as f32, palette.caution.gamma_multiply(0.4));
        let colour = if stick.length() > dead_zone { palette.accent } else { palette.weak };
        ui.painter().circle_filled(centre + vec2(stick.x as f32, -stick.y as f32) * RADIUS, 3.5, colour);
        let words = format!("{name} stick at {:.2}; dead zone {dead_zone:.2}", stick.length());
        let dial = ui.interact(
            Rect::from_center_size(centre, Vec2::splat(2.0 * RADIUS)),
            Id::unique(("stick", name)),
            Sense::hover(),
        );
        dial.widget_info(|| WidgetInfo::labeled(Role::Label, true, &words));
        dial.on_hover_text(words);
    }
}
