//! The views through a game's own camera: its own picture with a variant's, or else the shapes.

use super::callout::Callout;
use super::camera::Lens;
use super::controls::BUTTON;
use super::hud::Hud;
use super::labels::Room;
use super::pen::{self, Pen, Style};
use super::solids;
use super::textures::PictureTexture;
use super::{Viewport, casts, overlays};
use crate::editor::{Frame, Ghost, Side};
use crate::gui::action::Action;
use crate::gui::focus::{VariantPicture, Viewpoint};
use crate::gui::request::{Cx, Request};
use crate::gui::theme::{self, PAD};
use crate::gui::widgets::{self, Columns};
use crate::record::{Figure, GameCamera, Query, Role, RuleId, Run};
use eframe::egui::{self, Align2, Color32, CursorIcon, Id, Rect, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};

/// The gap between two pictures.
const GAP: f32 = 4.0;
/// Beside the middle, where the player mostly is.
const FIRST_WIPE_SHARE: f32 = 0.6;
const PLAIN_ASPECT: f32 = 16.0 / 9.0;

/// What the Game view keeps from frame to frame.
pub(super) struct GameView {
    /// The current run's picture and the variant's.
    textures: [PictureTexture; 2],
    /// Where the wipe is, as a share of the picture's width.
    pub wipe_share: f32,
}

/// One run's part of the view.
#[derive(Clone, Copy)]
struct Pane<'a> {
    side: Side,
    run: &'a Run,
    tick: usize,
    /// Where the game's whole window is on the screen, and the part of that which shows.
    window: Rect,
    visible: Rect,
}

/// What a pane shows of the game.
enum Backdrop {
    /// The picture of a tick.
    Picture(usize),
    /// A picture that has only to say that it is out of date. Nothing of the new run lies right over it.
    Stale,
    /// No picture, with the words for why not, if one is wanted.
    Nothing(Option<String>),
}

/// The largest place of some proportions in the middle of a room.
fn fitted(room: Rect, aspect: f32) -> Rect {
    let width = room.width().min(room.height() * aspect).max(1.0);
    Rect::from_center_size(room.center(), vec2(width, width / aspect))
}

/// Two places, side by side or one over the other, whichever makes them larger.
fn halves(room: Rect, aspect: f32) -> [Rect; 2] {
    let half = |size| fitted(Rect::from_center_size(room.center(), size), aspect);
    let beside = half(vec2((room.width() - GAP) / 2.0, room.height()));
    let stacked = half(vec2(room.width(), (room.height() - GAP) / 2.0));
    let (place, step) = match beside.width() >= stacked.width() {
        true => (beside, vec2(beside.width() + GAP, 0.0)),
        false => (stacked, vec2(0.0, stacked.height() + GAP)),
    };
    [place.translate(-step / 2.0), place.translate(step / 2.0)]
}

/// Whether a camera is inside a figure, as a first-person one is in its player.
fn is_inside(camera: &GameCamera, figure: &Figure) -> bool {
    let local_cm = figure.rotation().inverse() * (camera.position_cm - figure.centre);
    camera.projection == crate::record::Projection::Perspective
        && local_cm.abs().cmplt(figure.size * 0.75).all()
}

/// Whether the view is through a game's own camera.
pub(super) fn is_on(cx: &Cx) -> bool {
    let playback = &cx.workspace.playback;
    let has_camera = playback.run().game_camera(playback.tick()).is_some();
    let is_asked =
        cx.focus.viewpoint == Viewpoint::Game || cx.focus.viewpoint == Viewpoint::Camera && has_camera;
    is_asked && !playback.sides.is_blind()
}

/// Shows a line of text at the foot of a pane.
fn show_caption(ui: &Ui, hud: &mut Hud, pane: &Pane, text: &str) {
    let palette = theme::of(ui);
    let galley = ui.painter().layout(
        text.into(),
        theme::SMALL,
        palette.strong,
        (pane.visible.width() - 4.0 * PAD).max(60.0),
    );
    let place = Align2::CENTER_BOTTOM
        .align_size_within_rect(galley.size() + vec2(2.0 * PAD, 8.0), pane.visible.shrink(4.0));
    ui.painter().galley(hud.plate(ui, place).min + vec2(0.0, 1.0), galley, palette.strong);
    let response = ui.interact(place, Id::unique(("caption", pane.side == Side::Current)), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Status, true, text));
}

/// Says whose picture a pane has, in its top corner.
fn show_owner(ui: &Ui, hud: &mut Hud, pane: &Pane, ghost: &Ghost, corner: Align2) {
    let palette = theme::of(ui);
    let is_variant = pane.side != Side::Current;
    let name = if is_variant { &*ghost.variant.name } else { "Now" };
    let text_width = ui.painter().layout_no_wrap(name.into(), theme::SMALL, palette.strong).size().x;
    let width =
        (text_width + 2.0 * PAD + if is_variant { 19.0 } else { 1.0 }).min(pane.visible.width() - 8.0);
    let mut columns =
        Columns(hud.plate(ui, corner.align_size_within_rect(vec2(width, 20.0), pane.visible.shrink(4.0))));
    if is_variant {
        widgets::variant_tag(
            ui.painter(),
            palette,
            columns.left(18.0).left_center() + vec2(6.0, 0.0),
            ghost.variant,
        );
    }
    widgets::text(ui, columns.0, egui::Align::Min, name, theme::SMALL, palette.strong);
}

/// Shows how the variant is shown, and which one. Returns the room that is left above.
fn show_variant_controls(ui: &mut Ui, cx: &mut Cx, room: Rect, compared: &Ghost) -> Rect {
    let (above, bar) = room.split_top_bottom_at_y(room.bottom() - BUTTON - 4.0);
    let cell = &mut widgets::cell(ui, bar.with_min_y(bar.top() + 4.0), Id::unique("variant picture"));
    cell.spacing_mut().item_spacing.x = 3.0;
    let variants = cx
        .workspace
        .playback
        .ghosts()
        .map(|ghost| (format!("{} {}", ghost.variant.letter(), ghost.variant.name), ghost.variant.slot));
    let shown = format!("Variant {}", compared.variant.letter());
    cx.requests.extend(
        widgets::choose(cell, ("Compared variant", "The variant whose picture is shown"), &shown, variants)
            .map(Request::CompareWith),
    );
    for (action, label) in
        [(Action::VariantBeside, "Beside"), (Action::VariantWipe, "Wipe"), (Action::VariantGhost, "Ghost")]
    {
        action.button(cell, cx, label);
    }
    above
}

impl GameView {
    pub fn new(ctx: &egui::Context) -> Self {
        Self { textures: std::array::from_fn(|_| PictureTexture::new(ctx)), wipe_share: FIRST_WIPE_SHARE }
    }

    /// Paints a pane's picture, if there is one.
    fn paint(&mut self, ui: &Ui, cx: &Cx, pane: &Pane) -> Backdrop {
        let texture = &mut self.textures[usize::from(pane.side != Side::Current)];
        let frame = cx.workspace.pictures.frame(pane.side, &cx.workspace.playback);
        let jpeg = match frame {
            Frame::Current(jpeg) | Frame::Stale(jpeg) if cx.focus.viewpoint == Viewpoint::Game => jpeg,
            _ => {
                texture.clear();
                return Backdrop::Nothing(match frame {
                    _ if cx.focus.viewpoint != Viewpoint::Game => None,
                    Frame::Missing(cause) => {
                        Some(format!("No picture from the game: {}", crate::text::one_line(cause)))
                    }
                    _ => Some("The game is drawing its picture…".into()),
                });
            }
        };
        let Some(unpacked) = texture.show(ui.ctx(), pane.tick, jpeg, cx.focus.is_picture) else {
            return Backdrop::Nothing(None);
        };
        let is_stale = matches!(frame, Frame::Stale(_));
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        let painter = ui.painter().with_clip_rect(pane.visible);
        painter.image(
            unpacked.texture.id(),
            pane.window,
            whole,
            Color32::from_gray(if is_stale { 110 } else { 255 }),
        );
        let response =
            ui.interact(pane.visible, Id::unique(("picture", pane.side == Side::Current)), Sense::hover());
        response.widget_info(|| {
            WidgetInfo::labeled(
                egui::Role::Image,
                true,
                format!("The game's picture of tick {}", unpacked.tick),
            )
        });
        if is_stale { Backdrop::Stale } else { Backdrop::Picture(unpacked.tick) }
    }

    /// Shows the line between the two pictures, which can be dragged.
    fn show_wipe(&mut self, ui: &Ui, window: Rect) {
        let x = egui::lerp(window.x_range(), self.wipe_share);
        let handle = ui.interact(
            Rect::from_x_y_ranges(x - 8.0..=x + 8.0, window.y_range()),
            Id::unique("wipe"),
            Sense::DRAG,
        );
        handle.widget_info(|| WidgetInfo::slider(true, self.wipe_share.into(), "Wipe"));
        if let Some(pointer) = handle.interact_pointer_pos() {
            self.wipe_share = egui::remap_clamp(pointer.x, window.x_range(), 0.0..=1.0).clamp(0.02, 0.98);
        }
        handle
            .on_hover_cursor(CursorIcon::ResizeHorizontal)
            .on_hover_text("Drag to wipe between the two pictures");
        let palette = theme::of(ui);
        ui.painter().vline(x, window.y_range(), (2.0, palette.strong));
        ui.painter().circle(pos2(x, window.center().y), 7.0, palette.panel, (2.0, palette.strong));
    }
}

impl Viewport {
    pub(super) fn show_through_game(&mut self, ui: &mut Ui, cx: &mut Cx, rect: Rect) {
        ui.painter().rect_filled(rect, 0.0, theme::of(ui).sunken);
        let (mut hud, inner) = Hud::with_controls(ui, cx, rect, &mut self.layers);
        let compared = cx.compared().filter(|_| cx.focus.viewpoint == Viewpoint::Game);
        let room = match compared.as_ref().filter(|_| !cx.focus.is_picture) {
            Some(ghost) => show_variant_controls(ui, cx, inner, ghost),
            None if cx.focus.is_picture => rect,
            None => inner,
        };
        // A variant that can have no picture is a ghost in the current one.
        let has_picture = |ghost: &Ghost| {
            !matches!(
                cx.workspace.pictures.frame(Side::Variant(ghost.variant.slot), &cx.workspace.playback),
                Frame::Missing(_)
            )
        };
        let compared =
            compared.filter(|ghost| cx.focus.variant_picture != VariantPicture::Ghost && has_picture(ghost));
        let is_wiped = compared.is_some() && cx.focus.variant_picture == VariantPicture::Wipe;
        let panes = self.panes(cx, room, compared.as_ref());
        for (pane, corner) in
            panes.iter().zip([Align2::LEFT_TOP, if is_wiped { Align2::RIGHT_TOP } else { Align2::LEFT_TOP }])
        {
            self.show_pane(ui, cx, &mut hud, pane, compared.is_some());
            if let Some(ghost) = &compared {
                show_owner(ui, &mut hud, pane, ghost, corner);
            }
        }
        if is_wiped {
            self.game_view.show_wipe(ui, panes[0].window);
        }
        hud.show_messages(ui, cx, inner);
    }

    fn panes<'a>(&self, cx: &Cx<'a>, room: Rect, compared: Option<&Ghost<'a>>) -> Vec<Pane<'a>> {
        let playback = &cx.workspace.playback;
        let (run, tick) = (playback.run(), playback.tick());
        // A menu has no camera that is reported, but it has the same window.
        let camera = run.game_camera(tick).or(run.game_camera(run.ticks.saturating_sub(1)));
        let aspect = camera.map_or(PLAIN_ASPECT, |camera| camera.window_aspect);
        let window = fitted(room, aspect);
        let current = Pane { side: Side::Current, run, tick, window, visible: window };
        let Some(ghost) = compared else { return vec![current] };
        let variant = Pane {
            side: Side::Variant(ghost.variant.slot),
            run: ghost.run,
            tick: ghost.tick_at(run.time_sec(tick)),
            ..current
        };
        if cx.focus.variant_picture == VariantPicture::Wipe {
            let (left, right) = window.split_left_right_at_fraction(self.game_view.wipe_share);
            return vec![Pane { visible: left, ..current }, Pane { visible: right, ..variant }];
        }
        [current, variant]
            .into_iter()
            .zip(halves(room, aspect))
            .map(|(pane, window)| Pane { window, visible: window, ..pane })
            .collect()
    }

    /// `has_other` says whether another pane shows the variant, which then needs no ghost here.
    fn show_pane(&mut self, ui: &Ui, cx: &mut Cx, hud: &mut Hud, pane: &Pane, has_other: bool) {
        let backdrop = self.game_view.paint(ui, cx, pane);
        let palette = theme::of(ui);
        let painter = ui.painter().with_clip_rect(pane.visible);
        let (tick, caption) = match &backdrop {
            Backdrop::Picture(tick) => (*tick, None),
            Backdrop::Stale => {
                return show_caption(ui, hud, pane, "Out of date: the game is drawing it again…");
            }
            Backdrop::Nothing(caption) => (pane.tick, caption.as_deref()),
        };
        let has_picture = matches!(backdrop, Backdrop::Picture(_));
        if !has_picture {
            painter.rect_filled(pane.window, 0.0, palette.sky);
        }
        // With no player there, the picture is of a menu, which no trail belongs on.
        if let Some(camera) =
            pane.run.game_camera(tick).filter(|_| !has_picture || pane.run.actor(tick).is_some())
        {
            let lens = Lens::of_game(camera, pane.window);
            let pen = Pen { painter: &painter, lens: &lens, palette, is_over_picture: has_picture };
            match pane.side {
                Side::Current => {
                    if !has_picture {
                        let mut solids = solids::gather(&cx.workspace.playback, palette);
                        solids.retain(|solid| {
                            solid.figure.role != Role::Actor || !is_inside(camera, &solid.figure)
                        });
                        self.draw_solids(ui, cx, &pen, solids);
                    }
                    self.draw_overlays(ui, cx, hud, &pen, camera, has_other)
                }
                Side::Variant(slot) => {
                    overlays::draw_own_trail(&pen, &self.layers, pane.run, tick, palette.variants[slot])
                }
            }
        }
        if let Some(text) = caption {
            show_caption(ui, hud, pane, text);
        }
    }

    /// Lays the trails, the ghosts and the casts over the current run's picture, or over its shapes.
    fn draw_overlays(
        &mut self,
        ui: &Ui,
        cx: &mut Cx,
        hud: &Hud,
        pen: &Pen,
        camera: &GameCamera,
        has_other: bool,
    ) {
        let playback = &cx.workspace.playback;
        let mut room = Room::new(pen.painter.clip_rect().shrink(4.0), hud.taken.clone());
        if has_other {
            overlays::draw_own_trail(pen, &self.layers, playback.run(), playback.tick(), pen.palette.accent);
        } else {
            let ghosts = solids::ghosts(playback, pen.palette);
            for ghost in ghosts
                .iter()
                .filter(|ghost| ghost.figure.role == Role::Actor && !is_inside(camera, &ghost.figure))
            {
                pen.fill(pen::extremes(&ghost.figure), ghost.colour.gamma_multiply(0.25), Stroke::NONE);
                pen.outline(&ghost.figure, Style::plain(1.2, ghost.colour));
            }
            overlays::draw(pen, cx, &self.layers, &[]);
            overlays::show_ghost_tags(pen, cx, &mut room);
        }
        // A sweep around the camera would fill the picture with its lines.
        let is_around_camera =
            |query: &Query<RuleId>| query.shape_at(query.from).is_some_and(|shape| is_inside(camera, &shape));
        casts::draw(pen, cx, &self.layers, is_around_camera);
        for figure in playback.run().figures(playback.tick()) {
            room.keep_in_sight(Rect::from_points(&pen.silhouette(pen::extremes(figure))));
        }
        let callout = Callout::begin(ui, cx, pen, &self.layers);
        self.pointed_query = callout.and_then(|callout| callout.finish(ui, cx, pen, &mut room));
    }
}
