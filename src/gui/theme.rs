//! Every colour, font and size.

use crate::record::Tone;
use eframe::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily, VariationCoords};
use eframe::egui::style::{HandleShape, WidgetVisuals};
use eframe::egui::{self, Color32, FontData, FontFamily, FontId, FontTweak, Stroke, TextStyle, Theme, vec2};

pub(super) const ROW: f32 = 24.0;
pub(super) const BAR: f32 = 32.0;
pub(super) const PAD: f32 = 8.0;
pub(super) const BODY: FontId = FontId::proportional(12.5);
pub(super) const SMALL: FontId = FontId::proportional(11.0);

pub(super) fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub(super) struct Palette {
    pub sunken: Color32,
    pub panel: Color32,
    pub raised: Color32,
    pub hovered: Color32,
    pub line: Color32,
    pub strong: Color32,
    pub text: Color32,
    pub weak: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    pub info: Color32,
    pub good: Color32,
    pub caution: Color32,
    pub alarm: Color32,
    /// Each variant's ghost and curves, by its slot.
    pub variants: [Color32; crate::editor::MAX_VARIANTS],
    /// The curves of one plot, in order.
    pub curves: [Color32; 3],
    pub axes: [Color32; 3],
    pub sky: Color32,
    pub ground: Color32,
    pub fixed: Color32,
    pub built: Color32,
    pub prop: Color32,
    pub actor: Color32,
    pub held: Color32,
}

const fn hex(rgb: u32) -> Color32 {
    Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

static DARK: Palette = Palette {
    sunken: hex(0x0b0c0f),
    panel: hex(0x121418),
    raised: hex(0x1d2026),
    hovered: hex(0x292d35),
    line: hex(0x272a32),
    strong: hex(0xf1f3f6),
    text: hex(0xc0c5ce),
    weak: hex(0x868d9a),
    accent: hex(0x5b9dff),
    on_accent: hex(0x06101f),
    info: hex(0x62c4e8),
    good: hex(0x52cc91),
    caution: hex(0xf2b93b),
    alarm: hex(0xff6b70),
    variants: [hex(0xc79bff), hex(0xf0dc5a), hex(0x4fe0d6), hex(0xff8fc0), hex(0xb4e06a), hex(0xd9c3a5)],
    curves: [hex(0x5b9dff), hex(0xf2a35e), hex(0x52cc91)],
    axes: [hex(0xff6b70), hex(0x52cc91), hex(0x5b9dff)],
    sky: hex(0x161c28),
    ground: hex(0x3c4a60),
    fixed: hex(0x998c7a),
    built: hex(0xa67c52),
    prop: hex(0x4f9482),
    actor: hex(0xdde4ee),
    held: hex(0xf2933a),
};

static LIGHT: Palette = Palette {
    sunken: hex(0xffffff),
    panel: hex(0xf5f6f8),
    raised: hex(0xe7e9ee),
    hovered: hex(0xd8dce3),
    line: hex(0xd9dce2),
    strong: hex(0x11141a),
    text: hex(0x363c48),
    weak: hex(0x656c7a),
    accent: hex(0x1c64d9),
    on_accent: hex(0xffffff),
    info: hex(0x0b7ba5),
    good: hex(0x12804a),
    caution: hex(0xa66a00),
    alarm: hex(0xcf2630),
    variants: [hex(0x8540d6), hex(0x947800), hex(0x00858a), hex(0xc92f80), hex(0x55800f), hex(0x7d5f3d)],
    curves: [hex(0x1c64d9), hex(0xc2610c), hex(0x12804a)],
    axes: [hex(0xcf2630), hex(0x12804a), hex(0x1c64d9)],
    sky: hex(0xe9ecf1),
    ground: hex(0xa6b5cc),
    fixed: hex(0xc9bda9),
    built: hex(0xc4b59a),
    prop: hex(0x86bba9),
    actor: hex(0x6f7f9c),
    held: hex(0xf0a457),
};

impl Palette {
    pub fn tone(&self, tone: Tone) -> Color32 {
        match tone {
            Tone::Quiet => self.weak,
            Tone::Info => self.info,
            Tone::Good => self.good,
            Tone::Caution => self.caution,
            Tone::Alarm => self.alarm,
        }
    }

    /// A faint fill of a colour, opaque so that it can cover the viewport.
    pub fn wash(&self, colour: Color32) -> Color32 {
        self.panel.lerp_to_gamma(colour, 0.2)
    }
}

/// For work that needs a palette and shows no colour.
pub(super) static ANY: &Palette = &DARK;

pub(super) fn of(ui: &egui::Ui) -> &'static Palette {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

pub(super) fn install(ctx: &egui::Context) {
    for (name, weight, family) in [("Inter", 420.0, BODY.family), ("Inter bold", 620.0, bold(0.0).family)] {
        let tweak = FontTweak { coords: VariationCoords::new([(b"wght", weight)]), ..FontTweak::default() };
        let data = FontData::from_static(damascene_fonts_inter::INTER_VARIABLE).tweak(tweak);
        ctx.add_font(FontInsert::new(
            name,
            data,
            vec![InsertFontFamily { family, priority: FontPriority::Highest }],
        ));
    }
    // As on most desktops.
    ctx.options_mut(|options| options.input_options.max_double_click_delay = 0.5);
    ctx.style_mut_of(Theme::Dark, |style| restyle(style, &DARK));
    ctx.style_mut_of(Theme::Light, |style| restyle(style, &LIGHT));
}

fn restyle(style: &mut egui::Style, palette: &Palette) {
    style.text_styles.extend([
        (TextStyle::Body, BODY),
        (TextStyle::Button, BODY),
        (TextStyle::Small, SMALL),
        (TextStyle::Heading, bold(15.0)),
    ]);
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.4;
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, 4.0);
    spacing.button_padding = vec2(8.0, 3.0);
    spacing.interact_size = vec2(24.0, 20.0);
    spacing.slider_rail_height = 3.0;
    spacing.tooltip_width = 340.0;
    spacing.combo_height = 420.0;
    // A bar that always shows says that there is more to see.
    spacing.scroll.dormant_handle_opacity = 0.35;
    spacing.scroll.floating_width = 3.0;
    spacing.scroll.bar_width = 7.0;

    let visuals = &mut style.visuals;
    let widget = |fill, text| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::NONE,
        corner_radius: 4.into(),
        fg_stroke: Stroke::new(1.0, text),
        expansion: 0.0,
    };
    let line = Stroke::new(1.0, palette.line);
    visuals.widgets.noninteractive = WidgetVisuals { bg_stroke: line, ..widget(palette.panel, palette.text) };
    visuals.widgets.inactive =
        WidgetVisuals { bg_fill: palette.hovered, ..widget(palette.raised, palette.text) };
    visuals.widgets.hovered = widget(palette.hovered, palette.strong);
    visuals.widgets.open = widget(palette.hovered, palette.strong);
    visuals.widgets.active = WidgetVisuals {
        bg_stroke: Stroke::new(1.0, palette.accent),
        ..widget(palette.hovered, palette.strong)
    };
    visuals.selection.bg_fill = palette.panel.lerp_to_gamma(palette.accent, 0.4);
    visuals.selection.stroke = Stroke::new(1.0, palette.strong);
    visuals.weak_text_color = Some(palette.weak);
    visuals.hyperlink_color = palette.accent;
    visuals.panel_fill = palette.panel;
    visuals.window_fill = palette.panel;
    visuals.window_stroke = Stroke::new(1.0, palette.hovered);
    visuals.extreme_bg_color = palette.sunken;
    visuals.text_edit_bg_color = Some(palette.raised);
    visuals.handle_shape = HandleShape::Rect { aspect_ratio: 0.45 };
    visuals.slider_trailing_fill = true;
    // A blinking cursor would keep an idle editor drawing.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke = Stroke::new(1.5, palette.accent);
}
