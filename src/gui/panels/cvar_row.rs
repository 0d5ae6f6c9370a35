//! One CVar: where its value came from, its name, its editor, its unit and a reset.

use crate::cvar::{Bounds, CVarId, Declaration, Kind, Origin, Value};
use crate::editor::Command;
use crate::gui::icons::Icon;
use crate::gui::request::{Cx, Request};
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::record::Tone;
use crate::scene::GameInfo;
use eframe::egui::{
    Align, Checkbox, Id, Rect, Response, Role, Sense, Slider, SliderClamping, StrokeKind, Ui, WidgetInfo,
    vec2,
};

/// Room for a slider that can be dragged, its field, its unit and its marks.
const LEAST_BESIDE_NAME: f32 = 170.0;

const RESTART_WIDTH: f32 = 66.0;

pub(super) struct Shown {
    pub is_pointed_at: bool,
    /// The row's slider, field or box, from left to right.
    pub controls: Vec<Response>,
}

pub(super) fn show(ui: &mut Ui, cx: &mut Cx, id: CVarId, is_revealed: bool) -> Shown {
    let values = &cx.workspace.values;
    let palette = theme::of(ui);
    let cvar = values.registry().get(id);
    let value = values.get(id);
    let origin = values.origin(id);
    let row = widgets::row(ui, ROW, Sense::hover(), is_revealed, || format!("{} row", cvar.name));
    let mut columns = Columns::of(&row);
    let ui = &mut widgets::cell(ui, row.rect, Id::unique(("CVar", id)));

    let mark = columns.left(14.0);
    let shape = match origin {
        Origin::Default => None,
        Origin::Edited => Some(Tone::Good),
        Origin::Preset(_) | Origin::CommandLine => Some(Tone::Info),
        Origin::Scene => Some(Tone::Alarm),
    };
    if ui.rect_contains_pointer(row.rect)
        && (values.registry().is_built_in(id) || cx.workspace.document.game_info().is_some())
        && cx.workspace.playback.abilities().replays
    {
        let ui = &mut widgets::cell(ui, mark.translate(vec2(-7.0, 0.0)), Id::unique(("sweep", id)));
        let button = widgets::icon_button(ui, Icon::Sweep, &format!("Sweep {}", cvar.name), false);
        if button.on_hover_text("Sweep it: run the scene over its whole range").clicked() {
            let keys = crate::study::Knob::of_keys(cvar, value);
            cx.ask(Request::Sweep(keys.get(keys.len() / 2).map_or(&*cvar.name, |key| key.name()).into()));
        }
    } else if let Some(shape) = shape {
        Icon::Mark(shape).paint(ui.painter(), mark.left_center() + vec2(5.0, 0.0), palette.accent);
    }
    let is_flag = cvar.kind == Kind::Bool;
    let mut name = columns.left(if is_flag {
        columns.0.width() - 110.0
    } else {
        // An engine's own names tend to be long.
        let share = if values.registry().is_built_in(id) { 0.34 } else { 0.44 };
        (columns.0.width() * share).clamp(112.0, 260.0).min(columns.0.width() - LEAST_BESIDE_NAME)
    });
    let colour = if *value == cvar.default { palette.text } else { palette.strong };
    // The user's own names stay as their code has them.
    let label = if values.registry().is_built_in(id) {
        widgets::readable(cvar.short_name())
    } else {
        own_label(&cvar.name, cx.workspace.document.game_info().map(|info| &**info)).into()
    };
    show_doubt(ui, cx, &[id], &mut name);
    widgets::name(ui, name, &label, colour);
    let tooltip = || format!("{}, from: {origin}\n{}", cvar.name, cvar.help);
    ui.interact(name, ui.scope_id().with("name"), Sense::hover()).on_hover_ui(|ui| _ = ui.label(tooltip()));

    let reset = columns.right(12.0).translate(vec2(-4.0, 0.0));
    if cx.workspace.document.preset.sets(id) {
        let inherited = cx.workspace.document.preset.saved.inherited.get(id);
        let ui = &mut widgets::cell(ui, reset, Id::unique(("reset", id)));
        let button = widgets::icon_button(ui, Icon::Reset, &format!("Reset {}", cvar.name), false);
        if button.on_hover_text(format!("Reset to {inherited} {}", cvar.unit)).clicked() {
            cx.ask(Command::Reset(id));
        }
    }
    if cx.workspace.connections.has_sync_status() {
        show_standing(ui, cx, id, columns.right(18.0).translate(vec2(-3.0, 0.0)));
    }
    let mut controls = Vec::new();
    if let Some(command) = editor(ui, columns, id, cvar, value, &mut controls) {
        cx.ask(command);
    }
    if controls.iter().any(Response::has_focus) {
        ui.painter().rect_stroke(row.rect, 4.0, (1.0, palette.accent), StrokeKind::Inside);
    }
    let is_pointed_at =
        ui.rect_contains_pointer(row.rect) && !ui.input(|input| input.pointer.is_decidedly_dragging());
    Shown { is_pointed_at, controls }
}

/// The part of one of the user's names that its heading does not say.
pub(super) fn own_label<'a>(name: &'a str, info: Option<&GameInfo>) -> &'a str {
    let heading =
        info.and_then(|info| info.headings.get(name).filter(|_| !info.spare_cvars.contains_key(name)));
    let stem = heading.and_then(|heading| heading.title.split(" / ").next());
    let after_stem = stem.and_then(|stem| name.strip_prefix(stem)?.strip_prefix('.'));
    let after = |mark| name.rsplit_once(mark).map(|(_, label)| label);
    after(':').or(after_stem).or(after('.')).unwrap_or(name)
}

/// Marks the end of a row's name if one of its CVars does not do what it seems to, and leaves the name the rest.
pub(super) fn show_doubt(ui: &mut Ui, cx: &mut Cx, ids: &[CVarId], name_column: &mut Rect) {
    let workspace = cx.workspace;
    let names = ids.iter().map(|id| &workspace.values.registry().get(*id).name);
    let Some((name, doubt)) = names.filter_map(|name| Some((name, workspace.doubt_about(name)?))).next()
    else {
        return;
    };
    let place;
    if workspace.playback.start_up_cause(name).is_some() {
        (*name_column, place) = name_column.split_left_right_at_x(name_column.right() - RESTART_WIDTH);
        return show_restart(ui, cx, place, name, &doubt);
    }
    (*name_column, place) = name_column.split_left_right_at_x(name_column.right() - 16.0);
    widgets::mark(ui, place, Tone::Caution);
    let mark = ui.interact(place, Id::unique(("doubt", name)), Sense::hover());
    mark.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{name}: {doubt}")));
    mark.on_hover_text(doubt);
}

/// Says that a CVar counts only at start-up, on a button that starts again.
fn show_restart(ui: &mut Ui, cx: &mut Cx, place: Rect, name: &str, doubt: &str) {
    let Some(id) = cx.workspace.values.registry().find_exact(name) else { return };
    let caution = theme::of(ui).caution;
    let place = place.shrink2(vec2(1.0, 3.0));
    let button = ui.interact(place, Id::unique(("restart", name)), Sense::click());
    button.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Restart for {name}: {doubt}")));
    ui.painter().rect_filled(place, 4.0, theme::of(ui).wash(caution));
    widgets::focus_ring(ui, &button);
    let mut columns = Columns(place);
    Icon::Reset.paint(ui.painter(), columns.left(17.0).center(), caution);
    widgets::text(ui, columns.0, Align::Min, "start-up", theme::SMALL, caution);
    if button.on_hover_text(format!("{doubt}\nClick to restart the game with it")).clicked() {
        cx.ask(Command::Hand(crate::editor::HandCommand::StartWith(id)));
    }
}

/// What a running game has made of the value.
fn show_standing(ui: &Ui, cx: &Cx, id: CVarId, place: Rect) {
    let Some((icon, tone, words)) =
        cx.workspace.connections.status(id, &cx.workspace.preset_values).as_ref().map(super::game::describe)
    else {
        return;
    };
    icon.paint(ui.painter(), place.center(), theme::of(ui).tone(tone));
    let mark = ui.interact(place, ui.scope_id().with("standing"), Sense::hover());
    let name = &cx.workspace.values.registry().get(id).name;
    mark.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{name}: {words}")));
    mark.on_hover_text(widgets::sentence_case(&words));
}

fn editor(
    ui: &mut Ui,
    mut columns: Columns,
    id: CVarId,
    cvar: &Declaration,
    value: &Value,
    controls: &mut Vec<Response>,
) -> Option<Command> {
    let mut cell =
        |rect: Rect, part: &str| widgets::cell(ui, rect.shrink2(vec2(2.0, 0.0)), Id::unique((part, id)));
    let typed = |ui: &mut Ui, align, controls: &mut Vec<_>| {
        // The field has room for seven characters.
        let is_long =
            matches!(value, Value::Float(number) if number.abs() > 0.1 && value.to_string().len() > 7);
        let shown = value.number().filter(|_| is_long).map_or_else(|| value.to_string(), widgets::number);
        let (field, text) = widgets::typed(ui, &format!("{} value", cvar.name), &shown, align);
        controls.push(field.on_hover_text("Type a value. One beyond the slider is kept"));
        text.map(|text| Command::SetTyped(id, text))
    };
    match &cvar.kind {
        Kind::Float(bounds) | Kind::Int(bounds) => {
            let ui = &mut cell(columns.right(36.0), "unit");
            widgets::text(ui, ui.max_rect(), Align::Min, &cvar.unit, theme::SMALL, theme::of(ui).weak);
            let field = columns.right(56.0);
            let dragged = slider(&mut cell(columns.0, "slider"), cvar, bounds, value.number()?, controls);
            typed(&mut cell(field, "field"), Align::Max, controls)
                .or(dragged.map(|number| Command::Set(id, Value::Float(number))))
        }
        Kind::Bool => {
            let mut is_on = *value == Value::Bool(true);
            columns.right(36.0);
            let ui = &mut cell(columns.right(20.0), "flag");
            let toggle = ui.add(Checkbox::without_text(&mut is_on)).accessible_name(&cvar.name);
            controls.push(toggle.clone());
            toggle.on_hover_text(&cvar.help).changed().then_some(Command::Set(id, Value::Bool(is_on)))
        }
        Kind::Choice(choices) => {
            let choices = choices.iter().map(|choice| (choice, choice));
            let ui = &mut cell(columns.0, "choice");
            let picked = widgets::choose(ui, (&cvar.name, &cvar.help), &value.to_string(), choices);
            picked.map(|choice| Command::Set(id, Value::Text(choice.clone())))
        }
        Kind::Text => typed(&mut cell(columns.0, "field"), Align::Min, controls),
        Kind::Curve { .. } => {
            controls.push(super::curve::thumbnail(&mut cell(columns.0, "curve"), cvar, value.curve()?));
            None
        }
    }
}

fn slider(
    ui: &mut Ui,
    cvar: &Declaration,
    bounds: &Bounds,
    mut number: f64,
    controls: &mut Vec<Response>,
) -> Option<f64> {
    ui.spacing_mut().slider_width = ui.available_width();
    ui.spacing_mut().interact_size.y = 16.0;
    let palette = theme::of(ui);
    let visuals = ui.visuals_mut();
    visuals.selection.bg_fill = palette.accent.gamma_multiply(0.75);
    visuals.widgets.inactive.fg_stroke.width = 1.5;
    // Showing a value must never change it, so nothing is clamped or rounded until it is dragged.
    let slider =
        Slider::new(&mut number, bounds.slider.clone()).show_value(false).clamping(SliderClamping::Never);
    let slider = ui.add(slider).accessible_name(&cvar.name);
    controls.push(slider.clone());
    if !slider.changed() {
        return None;
    }
    let span = bounds.slider.end() - bounds.slider.start();
    let decimals =
        if matches!(cvar.kind, Kind::Int(_)) { 0.0 } else { (3.0 - span.log10()).floor().clamp(0.0, 12.0) };
    let number: f64 = crate::text::rounded(number, decimals as usize).parse().ok()?;
    Some(number.max(*bounds.limits.start()).min(*bounds.limits.end()))
}
