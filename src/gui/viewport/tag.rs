//! The tag that says which values are being felt, with the buttons of a blind trial.

use super::hud::Hud;
use crate::gui::action::Action;
use crate::gui::request::Cx;
use crate::gui::theme::{self, PAD};
use crate::gui::widgets;
use eframe::egui::{Align2, Button, Id, Rect, Role, Sense, StrokeKind, Ui, WidgetInfo, pos2, vec2};

/// How far above the viewport's foot it stands, clear of the legend and the hint about keys.
const LIFT: f32 = 58.0;
const BUTTONS_SIZE: [f32; 2] = [232.0, 30.0];

pub(super) fn show(ui: &mut Ui, hud: &mut Hud, cx: &mut Cx, inner: Rect) {
    let playback = &cx.workspace.playback;
    let Some(text) = playback.tag(&cx.workspace.document).filter(|_| !cx.focus.is_picture) else { return };
    let palette = theme::of(ui);
    let galley = ui.painter().layout(text.clone(), theme::BODY, palette.strong, inner.width() - 4.0 * PAD);
    let foot = pos2(inner.center().x, inner.bottom() - LIFT);
    let place = Align2::CENTER_BOTTOM.anchor_size(foot, galley.size() + vec2(2.0 * PAD, 10.0));
    ui.painter().rect(place, 5.0, palette.wash(palette.accent), (1.0, palette.accent), StrokeKind::Inside);
    ui.painter().galley(place.min + vec2(PAD, 5.0), galley, palette.strong);
    ui.interact(place, Id::unique("tag"), Sense::hover())
        .widget_info(|| WidgetInfo::labeled(Role::Status, true, &text));
    hud.taken.push(place);
    if playback.sides.is_blind() {
        let bar = Align2::CENTER_BOTTOM.anchor_size(place.center_top() - vec2(0.0, 4.0), BUTTONS_SIZE.into());
        let room = hud.plate(ui, bar);
        let cell = &mut widgets::cell(ui, room, Id::unique("blind trial"));
        for (action, label) in
            [(Action::SwapSides, "Swap"), (Action::PickSide, "This feels better"), (Action::Blind, "Stop")]
        {
            action.offer(cell.add_enabled(action.is_enabled(cx), Button::new(label)), cx);
        }
    }
}
