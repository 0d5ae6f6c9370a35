//! The buttons along the top of the viewport.

use super::hud::Hud;
use super::legend::{SWATCH_WIDTH, Swatch};
use super::overlays::{labels_overlay, trail_overlay};
use super::{Layers, aim};
use crate::gui::action::Action;
use crate::gui::icons::Icon;
use crate::gui::request::Cx;
use crate::gui::theme;
use crate::gui::widgets::{self, Columns};
use eframe::egui::*;

pub(super) const BUTTON: f32 = 22.0;

/// Shows the controls at the top of the viewport. Returns the height on the screen at which they end.
pub(super) fn show(ui: &mut Ui, hud: &mut Hud, cx: &mut Cx, inner: Rect, layers: &mut Layers) -> f32 {
    let mut columns = Columns(inner.with_max_y(inner.top() + BUTTON + 2.0));
    let palette = theme::of(ui);
    let camera = columns.right(3.0 * (BUTTON + 2.0));
    hud.plate(ui, camera);
    let mut cell = widgets::cell(ui, camera.shrink(1.0), Id::unique("camera"));
    cell.spacing_mut().item_spacing.x = 2.0;
    Action::Follow.icon_button(&mut cell, cx, Icon::Follow);
    Action::FrameAll.icon_button(&mut cell, cx, Icon::Fit);
    Action::Maximise.icon_button(&mut cell, cx, Icon::Maximise);
    show_views(ui, hud, cx, &mut columns);

    let run = cx.workspace.playback.run();
    let mut at = inner.min + vec2(0.0, 1.0);
    let built_in = [trail_overlay(), labels_overlay()];
    for overlay in
        run.catalog.overlays.iter().chain(&built_in[..if run.catalog.overlays.is_empty() { 1 } else { 2 }])
    {
        let is_on = layers.is_on(&overlay.label, true);
        let text = RichText::new(&overlay.label).small();
        let text =
            WidgetText::from(if is_on { text.color(palette.strong) } else { text.weak().strikethrough() });
        let galley = text.into_galley(ui, Some(TextWrapMode::Extend), f32::INFINITY, TextStyle::Small);
        let size = vec2(galley.size().x + SWATCH_WIDTH + 12.0, BUTTON);
        if at.x > inner.left() && at.x + size.x > columns.0.right() {
            at = pos2(inner.left(), at.y + BUTTON + 3.0);
        }
        let rect = Rect::from_min_size(at, size);
        let mut room = Columns(hud.plate(ui, rect).expand2(vec2(2.0, 0.0)));
        Swatch::of(overlay, cx, palette).paint(ui.painter(), palette, room.left(SWATCH_WIDTH));
        ui.painter().galley(room.0.left_center() - vec2(0.0, galley.size().y / 2.0), galley, palette.strong);
        let button = ui.interact(rect, Id::unique(("overlay", &overlay.label)), Sense::click());
        button.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, is_on, &overlay.label));
        widgets::focus_ring(ui, &button);
        if button.on_hover_text(format!("{}. Click to show or hide", overlay.help)).clicked() {
            layers.set(&overlay.label, !is_on);
        }
        at.x += size.x + 3.0;
    }
    if cx.focus.selection.is_some() && cx.workspace.playback.abilities().has_bodies_to_edit {
        let bar = Align2::RIGHT_TOP
            .anchor_size(pos2(inner.right(), at.y + BUTTON + 6.0), vec2(214.0, BUTTON + 2.0));
        hud.plate(ui, bar);
        let mut cell = widgets::cell(ui, bar.shrink2(vec2(2.0, 0.0)), Id::unique("handles"));
        cell.spacing_mut().item_spacing.x = 2.0;
        for (action, label) in [
            (Action::ToolMove, "Move"),
            (Action::ToolResize, "Resize"),
            (Action::ToolTurn, "Turn"),
            (Action::Snap, "Snap"),
        ] {
            action.button(&mut cell, cx, label);
        }
    }
    at.y + BUTTON
}

/// Shows the choice of viewpoint, and the views that only a game has.
fn show_views(ui: &mut Ui, hud: &mut Hud, cx: &mut Cx, columns: &mut Columns) {
    use Action::*;
    let has_game = cx.workspace.game.has_pictures() && cx.workspace.playback.abilities().replays;
    let is_flat = aim::flat_view(&cx.workspace.playback).is_some();
    let mut views = match is_flat {
        true => vec![ViewOrbit, ViewCamera],
        false => vec![ViewOrbit, ViewSection, ViewTop, ViewSide, ViewFront, ViewCamera],
    };
    views.extend(has_game.then_some(ViewGame));
    let name = |view: Action| {
        if is_flat && view == ViewOrbit { "2D" } else { view.label().trim_end_matches(" view") }
    };
    let shown = name(views.iter().copied().find(|view| view.is_on(cx)).unwrap_or(views[0]));
    let mut cell = widgets::cell(ui, columns.right(82.0).shrink2(vec2(2.0, 0.0)), Id::unique("viewpoint"));
    let menu = |ui: &mut Ui| {
        for view in views {
            view.named_menu_entry(
                ui,
                cx,
                if is_flat && view == ViewOrbit { "2D view" } else { view.label() },
            );
        }
    };
    let chooser = cell
        .with_layout(Layout::right_to_left(Align::Center), |ui| {
            widgets::dropdown(ui, "Viewpoint", shown, menu)
        })
        .inner;
    let help = "A cut along the sweep, or a view along an axis: keys 6 to 9, and 0. C looks through the actor's camera";
    hud.taken.push(chooser.on_hover_text(help).rect);
    for (action, label, width) in [(ShowSource, "Source", 62.0), (ViewGame, "Game", 54.0)] {
        if action.is_enabled(cx) {
            let place = columns.right(width);
            hud.taken.push(place);
            let button = widgets::cell(ui, place, Id::unique(label))
                .add(Button::new(label).selected(action.is_on(cx)));
            action.offer(button.accessible_name(action.label()), cx);
        }
    }
}
