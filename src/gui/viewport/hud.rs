//! Text and controls over the picture.

use super::Layers;
use super::overlays::{Style, trail_overlay};
use crate::editor::Abilities;
use crate::editor::Command;
use crate::gui::action::Action;
use crate::gui::icons::Icon;
use crate::gui::panels::queries::verdict_name;
use crate::gui::pilot;
use crate::gui::request::Cx;
use crate::gui::theme::{self, PAD};
use crate::gui::widgets::{self, Columns};
use crate::record::{Status, Tone, Verdict};
use eframe::egui::*;

const LINE: f32 = 18.0;

/// A plate that keeps text readable over any picture. Returns the room on it.
pub(super) fn plate(ui: &Ui, rect: Rect) -> Rect {
    ui.painter().rect_filled(rect, 5.0, theme::of(ui).panel.gamma_multiply(0.85));
    rect.shrink2(vec2(PAD, 3.0))
}

pub(super) fn show(ui: &mut Ui, cx: &mut Cx, rect: Rect, layers: &mut Layers) {
    let inner = rect.shrink(PAD);
    show_controls(ui, cx, inner, layers);
    show_readout(ui, cx, inner.translate(vec2(0.0, 30.0)));
    show_checklist(ui, cx, inner.translate(vec2(0.0, 30.0)));
    show_legend(ui, cx, inner);
    show_banners(ui, cx, inner);
    show_trial(ui, cx, inner);
}

fn show_controls(ui: &mut Ui, cx: &mut Cx, inner: Rect, layers: &mut Layers) {
    let mut columns = Columns(inner.with_max_y(inner.top() + 24.0));
    let camera = columns.right(48.0);
    plate(ui, camera);
    let mut cell = widgets::cell(ui, camera.shrink(1.0), Id::unique("camera"));
    cell.spacing_mut().item_spacing.x = 2.0;
    Action::Follow.icon_button(&mut cell, cx, Icon::Follow);
    Action::FrameAll.icon_button(&mut cell, cx, Icon::Fit);

    let (mut cell, palette) = (widgets::cell(ui, columns.0, Id::unique("overlays")), theme::of(ui));
    cell.spacing_mut().item_spacing.x = 3.0;
    for overlay in cx.workspace.playback.run().catalog.overlays.iter().chain([&trail_overlay()]) {
        let is_on = layers.is_on(&overlay.label, true);
        let text = RichText::new(&overlay.label).small();
        let text = if is_on { text.color(palette.strong) } else { text.weak().strikethrough() };
        let button = cell.add(Button::new(text).fill(palette.panel.gamma_multiply(0.85)));
        button.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, is_on, &overlay.label));
        if button.on_hover_text(format!("{}. Click to show or hide", overlay.help)).clicked() {
            layers.set(&overlay.label, !is_on);
        }
    }
}

fn show_readout(ui: &Ui, cx: &Cx, inner: Rect) {
    let (run, tick, palette) = (cx.workspace.playback.run(), cx.workspace.playback.tick(), theme::of(ui));
    let signals = run.catalog.signals.iter().zip(&run.signals).filter(|(signal, _)| signal.on_hud);
    let lines: Vec<_> = signals.filter_map(|(signal, track)| Some((signal, track.get(tick)?))).collect();
    if lines.is_empty() {
        return;
    }
    let room = plate(ui, Rect::from_min_size(inner.min, vec2(150.0, LINE * lines.len() as f32 + 6.0)));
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

fn show_checklist(ui: &Ui, cx: &Cx, inner: Rect) {
    const HEIGHT: f32 = 16.0;
    let (run, palette) = (cx.workspace.playback.run(), theme::of(ui));
    let lines = run.checklist(cx.workspace.playback.tick());
    if lines.is_empty() {
        return;
    }
    let room = plate(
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

fn show_legend(ui: &Ui, cx: &Cx, inner: Rect) {
    let palette = theme::of(ui);
    let mut foot = Columns(inner.with_min_y(inner.bottom() - LINE - 4.0));
    if cx.workspace.playback.run().catalog.overlays.is_empty() {
        return show_keys(ui, cx, foot.0);
    }
    let mut columns = Columns(plate(ui, foot.left(246.0)));
    for verdict in [Verdict::Accepted, Verdict::Filtered, Verdict::Missed] {
        let (style, sample) = (Style::of(verdict, palette), columns.left(24.0));
        style.paint(ui.painter(), [sample.left_center(), sample.right_center() - vec2(6.0, 0.0)]);
        if let Some(mark) = style.mark {
            mark.paint(ui.painter(), sample.right_center() - vec2(5.0, 0.0), style.stroke.color);
        }
        columns.left(3.0);
        let width =
            widgets::text(ui, columns.0, Align::Min, verdict_name(verdict), theme::SMALL, palette.text);
        columns.left(width + 10.0);
    }
    foot.left(PAD);
    show_keys(ui, cx, foot.0);
}

/// In the lower right corner, on as many lines as it takes.
fn show_keys(ui: &Ui, cx: &Cx, foot: Rect) {
    let (playback, palette) = (&cx.workspace.playback, theme::of(ui));
    let controls = playback.controls().iter().map(|control| pilot::describe(*control));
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
        Abilities { replays: true, .. } if has_figures => "Replayed by your game  ·  3 records a take".into(),
        Abilities { grows: false, replays: false, .. } => "What was recorded  ·  1 shows the scene".into(),
        _ if !has_figures => "Boxes, rays and sweeps that the game reports are drawn here".into(),
        _ if !cx.workspace.connections.game.is_linked() => "What the game last reported".into(),
        Abilities { is_at_present: true, .. } => "Live  ·  Space pauses the view, not the game".into(),
        _ => "The game's past  ·  4 goes back to live".into(),
    };
    let galley = ui.painter().layout(text, theme::SMALL, palette.text, (foot.width() - 2.0 * PAD).max(80.0));
    let place = Align2::RIGHT_BOTTOM.anchor_size(foot.max, galley.size() + vec2(2.0 * PAD, 8.0));
    ui.painter().galley(plate(ui, place).min + vec2(0.0, 1.0), galley, palette.text);
}

/// What the game would tell its player, and what is wrong with a file.
fn show_banners(ui: &Ui, cx: &Cx, inner: Rect) {
    let (workspace, palette) = (cx.workspace, theme::of(ui));
    let (run, tick) = (workspace.playback.run(), workspace.playback.tick());
    let broken = workspace
        .files
        .broken
        .iter()
        .map(|error| format!("{error}\nThe last good version is still running."));
    let is_free = workspace.files.question().is_none();
    let failed = workspace
        .notice
        .iter()
        .filter(|notice| notice.tone == Tone::Alarm && is_free)
        .map(|notice| notice.text.clone());
    let errors = broken.chain(failed).map(|text| (text, Tone::Alarm));
    let errors = errors
        .chain(crate::gui::panels::game::banner(workspace))
        .map(|(text, tone)| (text, tone, theme::BODY));
    let states = (0..run.bands.len()).filter_map(|band| run.state(band, tick));
    let messages = states.filter_map(|state| Some((state.banner.clone()?, state.tone, theme::bold(17.0))));
    let mut top = inner.top() + (inner.height() * 0.2).min(100.0);
    for (text, tone, font) in errors.chain(messages) {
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
        top = place.bottom() + 4.0;
    }
}

/// Says that the run on show is a study's, and not the document's own.
fn show_trial(ui: &mut Ui, cx: &mut Cx, inner: Rect) {
    let Some(trial) = &cx.workspace.document.trial else {
        return;
    };
    let (bar, palette) = (
        Rect::from_x_y_ranges(inner.x_range(), inner.bottom() - 70.0..=inner.bottom() - 40.0),
        theme::of(ui),
    );
    ui.painter().rect(bar, 5.0, palette.wash(palette.accent), (1.0, palette.accent), StrokeKind::Inside);
    let mut columns = Columns(bar.shrink2(vec2(PAD, 0.0)));
    let buttons = &mut widgets::cell(ui, columns.right(108.0), Id::unique("trial"));
    if buttons.button("Apply").on_hover_text("Make these values your own; Undo takes it back").clicked() {
        cx.ask(Command::Adopt(trial.clone()));
    }
    if buttons.button("Back").on_hover_text("Show the run with your own values again").clicked() {
        cx.ask(Command::Try(None));
    }
    let values: Vec<_> = trial.iter().map(|(knob, value)| format!("{} {value}", knob.short_name())).collect();
    widgets::text(
        ui,
        columns.0,
        Align::Min,
        &format!("Trying {}", values.join(", ")),
        theme::BODY,
        palette.strong,
    );
}
