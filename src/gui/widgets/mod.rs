//! The parts that panels are made of.

mod lists;

pub(super) use lists::{Search, checklist, choose, dropdown};

use super::icons::Icon;
use super::theme::{self, PAD, ROW};
use crate::record::Tone;
use eframe::egui::text::{CCursor, CCursorRange, LayoutJob, TextWrapping};
use eframe::egui::*;

/// The tick rates that every list of them offers.
pub(super) const RATES_HZ: [u32; 7] = [20, 30, 50, 60, 120, 144, 240];

/// Lets a panel fill its space, with no gap between its rows.
pub(super) fn tight(ui: &mut Ui) -> &mut Ui {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.take_available_space();
    ui
}

/// One line of text in `rect`, cut short with an ellipsis if it does not fit. Returns its width.
pub(super) fn text(ui: &Ui, rect: Rect, align: Align, text: &str, font: FontId, colour: Color32) -> f32 {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(rect.width().max(0.0));
    let galley = ui.painter().layout_job(job);
    let place = Align2([align, Align::Center]).align_size_within_rect(galley.size(), rect);
    ui.painter().galley(place.min, galley, colour);
    place.width()
}

/// Paints a name. One that does not fit loses its middle, since its end tells it from its neighbours.
pub(super) fn name(ui: &Ui, rect: Rect, name: &str, colour: Color32) {
    let width = |text: &str| ui.painter().layout_no_wrap(text.into(), theme::BODY, colour).size().x;
    let letters: Vec<_> = name.chars().collect();
    let mut shown = name.to_owned();
    let mut kept = letters.len();
    while kept > 2 && width(&shown) > rect.width() {
        kept = ((kept as f32 * rect.width() / width(&shown)) as usize).min(kept - 1);
        shown = letters[..kept / 2]
            .iter()
            .chain(&['…'])
            .chain(&letters[letters.len() - kept.div_ceil(2)..])
            .collect();
    }
    text(ui, rect, Align::Min, &shown, theme::BODY, colour);
}

/// Cuts columns off a row.
pub(super) struct Columns(pub Rect);

impl Columns {
    pub fn of(row: &Response) -> Self {
        Self(row.rect.shrink2(vec2(PAD, 0.0)))
    }

    pub fn left(&mut self, width: f32) -> Rect {
        let taken;
        (taken, self.0) = self.0.split_left_right_at_x((self.0.left() + width).min(self.0.right()));
        taken
    }

    pub fn right(&mut self, width: f32) -> Rect {
        let taken;
        (self.0, taken) = self.0.split_left_right_at_x((self.0.right() - width).max(self.0.left()));
        taken
    }
}

/// A row across the panel that the caller paints. `name` is what a screen reader says.
pub(super) fn row(
    ui: &mut Ui,
    height: f32,
    sense: Sense,
    is_selected: bool,
    name: impl Fn() -> String,
) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), sense);
    let role = if sense.senses_click() { Role::Button } else { Role::Label };
    response.widget_info(|| WidgetInfo::labeled(role, true, name()));
    let palette = theme::of(ui);
    if is_selected {
        ui.painter().rect_filled(rect, 0.0, palette.wash(palette.accent));
    } else if response.hovered() && sense.senses_click() {
        ui.painter().rect_filled(rect, 0.0, palette.raised);
    }
    focus_ring(ui, &response);
    response
}

pub(super) fn focus_ring(ui: &Ui, response: &Response) {
    if response.has_focus() {
        ui.painter().rect_stroke(response.rect, 4.0, (1.0, theme::of(ui).accent), StrokeKind::Inside);
    }
}

pub(super) fn heading(ui: &mut Ui, title: &str) -> Columns {
    let response = row(ui, ROW + 2.0, Sense::hover(), false, || title.to_owned());
    let mut columns = Columns::of(&response);
    let width = text(ui, columns.0, Align::Min, title, theme::bold(12.0), theme::of(ui).strong);
    columns.left(width + PAD);
    columns
}

pub(super) fn mark(ui: &Ui, rect: Rect, tone: Tone) {
    Icon::Mark(tone).paint(ui.painter(), rect.left_center() + vec2(5.0, 0.0), theme::of(ui).tone(tone));
}

/// A variant's letter on a patch of its colour.
pub(super) fn variant_tag(
    painter: &Painter,
    palette: &theme::Palette,
    centre: Pos2,
    variant: &crate::editor::Variant,
) {
    painter.rect_filled(
        Rect::from_center_size(centre, Vec2::splat(14.0)),
        3.0,
        palette.variants[variant.slot],
    );
    painter.text(centre, Align2::CENTER_CENTER, variant.letter(), theme::bold(10.5), palette.on_accent);
}

/// A place for widgets, left to right, that takes no room of its own.
pub(super) fn cell(ui: &mut Ui, rect: Rect, id: Id) -> Ui {
    ui.new_child(UiBuilder::new().scope_id(id).max_rect(rect).layout(Layout::left_to_right(Align::Center)))
}

/// Fills a bar with a row of controls, and a button of this name that closes it. Returns whether it stays.
pub(super) fn closable_bar(ui: &mut Ui, close_name: &str, add: impl FnOnce(&mut Ui)) -> bool {
    let mut columns = Columns(ui.max_rect().shrink2(vec2(PAD, 0.0)));
    let end = columns.right(ROW);
    add(&mut cell(ui, columns.0, Id::unique(close_name)));
    let ui = &mut cell(ui, end, Id::unique(close_name).with("close"));
    !icon_button(ui, Icon::Close, close_name, false).on_hover_text(close_name).clicked()
}

pub(super) fn icon_button(ui: &mut Ui, icon: Icon, name: &str, is_on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(ROW - 2.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), is_on, name));
    let palette = theme::of(ui);
    let (fill, colour) = match (is_on, response.hovered()) {
        (true, _) => (palette.wash(palette.accent), palette.accent),
        (false, true) => (palette.hovered, palette.strong),
        (false, false) => (Color32::TRANSPARENT, palette.text),
    };
    ui.painter().rect_filled(rect, 4.0, fill);
    icon.paint(ui.painter(), rect.center(), colour);
    focus_ring(ui, &response);
    response
}

pub(super) fn tab_id(help: &str) -> Id {
    Id::unique(("tab", help))
}

/// The bar at the head of a panel. Each tab has a label and a tooltip. Returns the one clicked.
pub(super) fn tabs<T: Copy + PartialEq>(ui: &mut Ui, current: T, tabs: &[(T, &str, &str)]) -> Option<T> {
    let palette = theme::of(ui);
    let (bar, _) = ui.allocate_exact_size(vec2(ui.available_width(), theme::BAR - 2.0), Sense::hover());
    ui.painter().hline(bar.x_range(), bar.bottom() - 0.5, (1.0, palette.line));
    let mut columns = Columns(bar);
    let mut clicked = None;
    for (tab, label, help) in tabs {
        let width = ui.painter().layout_no_wrap((*label).into(), theme::bold(12.5), palette.text).size().x;
        let rect = columns.left(width + 2.0 * PAD + 2.0);
        let response = ui.interact(rect, tab_id(help), Sense::click()).on_hover_text(*help);
        response.widget_info(|| WidgetInfo::selected(Role::Tab, true, *tab == current, *label));
        let colour = if *tab == current || response.hovered() { palette.strong } else { palette.weak };
        text(ui, rect, Align::Center, label, theme::bold(12.5), colour);
        if *tab == current {
            ui.painter().hline(rect.x_range().shrink(PAD), rect.bottom() - 1.0, (2.0, palette.accent));
        }
        focus_ring(ui, &response);
        clicked = clicked.or(response.clicked().then_some(*tab));
    }
    clicked
}

pub(super) fn padded<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    let add = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.set_width(ui.available_width());
        add(ui)
    };
    Frame::new().inner_margin(Margin::symmetric(PAD as i8, 6)).show(ui, add).inner
}

/// What an empty panel says.
pub(super) fn hint(ui: &mut Ui, text: &str) {
    padded(ui, |ui| ui.weak(text));
}

/// Gives a text field the keyboard, with the characters from `start` on selected.
pub(super) fn focus_text(ctx: &Context, id: Id, text: &str, start: usize) {
    let mut state = TextEdit::load_state(ctx, id).unwrap_or_default();
    let end = text.chars().count();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(start.min(end)), CCursor::new(end))));
    state.store(ctx, id);
    ctx.memory_mut(|memory| {
        if !memory.has_focus(id) {
            memory.request_focus(id);
        }
    });
}

/// A field that shows `shown` until it is typed in. Gives the text when the typing ends, unless
/// that is by Escape or nothing changed.
pub(super) fn typed(ui: &mut Ui, name: &str, shown: &str, align: Align) -> (Response, Option<String>) {
    let id = ui.scope_id().with(name);
    let draft = ui.data_mut(|data| data.remove_temp::<String>(id));
    let is_typing = ui.memory(|memory| memory.has_focus(id) || memory.had_focus_last_frame(id));
    let had_draft = draft.is_some() && is_typing;
    let mut text = draft.filter(|_| is_typing).unwrap_or_else(|| shown.to_owned());
    let field = TextEdit::singleline(&mut text)
        .id(id)
        .align(Align2([align, Align::Center]))
        .margin(Margin::symmetric(3, 2))
        .text_color(theme::of(ui).strong);
    let response = ui.add(field.desired_width(ui.available_width())).accessible_name(name);
    if response.gained_focus() {
        focus_text(ui.ctx(), id, &text, 0);
    }
    let is_edited = had_draft || response.changed();
    if response.has_focus() {
        if is_edited {
            ui.data_mut(|data| data.insert_temp(id, text));
        }
        return (response, None);
    }
    let is_meant = is_edited && text != shown && !ui.input(|input| input.key_pressed(Key::Escape));
    (response, is_meant.then_some(text))
}

/// Turns `hit_filtered` into `Hit filtered`.
pub(super) fn sentence_case(name: &str) -> String {
    let mut letters = name.chars().map(|c| if c == '_' { ' ' } else { c });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A measured number, with about four digits.
pub(super) fn number(value: f64) -> String {
    let decimals = match value.abs() {
        100.0.. => 1,
        10.0.. => 2,
        _ => 3,
    };
    crate::text::rounded(value, decimals)
}

pub(super) fn measured(value: Option<f64>, unit: &str) -> String {
    value.map_or("no value".into(), |value| format!("{} {unit}", number(value)).trim_end().to_owned())
}

/// 1, 2 or 5 times a power of ten, at least `least`.
pub(super) fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|n| n * power).into_iter().find(|step| *step >= least).unwrap_or(10.0 * power)
}

/// Turns `WobbleDecay` into `Wobble decay`, and `wobble_settle_sec` into `Wobble settle`, with no unit.
pub(super) fn readable(name: &str) -> String {
    let stem = crate::record::split_unit(name.strip_suffix("Sec").unwrap_or(name)).0;
    let mut words = String::new();
    for letter in stem.chars() {
        if letter.is_uppercase() && !words.is_empty() {
            words.push(' ');
        }
        words.extend(letter.to_lowercase());
    }
    sentence_case(&words).replace(" hz", " Hz")
}
