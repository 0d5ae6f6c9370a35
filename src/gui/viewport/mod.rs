//! The view of the tick at the playhead.

mod aim;
mod callout;
mod camera;
mod casts;
mod controls;
mod game_view;
mod gauge;
mod gizmo;
mod hud;
mod labels;
mod legend;
mod lighting;
mod meshes;
mod names;
mod overlays;
mod pen;
mod person;
mod pipelines;
mod pointer;
mod renderer;
mod section;
mod side_view;
mod sketch;
mod solids;
mod sticks;
mod tag;
mod textures;
mod trail;

pub(super) use camera::Camera;

use super::focus::{Selection, Viewpoint};
use super::request::Cx;
use super::theme;
use super::toggles::Toggles;
use crate::record::{Role, View};
use callout::Callout;
use eframe::egui::{self, Color32, Rect, Sense, Ui, WidgetInfo, pos2};
use eframe::egui_wgpu::RenderState;
use hud::Hud;
use labels::Room;
use pen::{Pen, Style};
use renderer::Renderer;
use solids::{Finish, Solid};

/// Which overlays are shown, by their labels.
pub(super) type Layers = Toggles;

pub(super) struct Viewport {
    /// The camera of the orbiting view. The other viewpoints share its target and its distance.
    pub camera: Camera,
    pub layers: Layers,
    /// The query whose label is under the pointer.
    pub pointed_query: Option<usize>,
    /// The gamepad's sticks, if one is plugged in.
    pub sticks: Option<super::gamepad::Sticks>,
    /// Draws the solids. It is absent where there is no graphics device, as in most tests.
    renderer: Option<Renderer>,
    game_view: game_view::GameView,
    aspect: f32,
    section_zoom: f32,
    drag: Option<gizmo::Drag>,
    sketch_drag: Option<sketch::Drag>,
    /// How far away the camera was before it closed in on a query.
    distance_before_cm: Option<f32>,
    /// How far the user has orbited from behind an actor that the camera chases.
    chase_offset_deg: f32,
    /// Whether the user has turned the camera, which then no longer turns to the side of each knock.
    is_orbited: bool,
    /// The view that the scene's game has asked for, which is not known until its run arrives.
    asked_view: Option<View>,
}

impl Viewport {
    pub fn new(ctx: &egui::Context, graphics: Option<&RenderState>, layers: Layers) -> Self {
        Self {
            camera: Camera { target_cm: [0.0; 3], yaw_deg: 0.0, pitch_deg: 30.0, distance_cm: 600.0 },
            layers,
            pointed_query: None,
            renderer: graphics.map(Renderer::new),
            game_view: game_view::GameView::new(ctx),
            aspect: 1.6,
            section_zoom: 1.0,
            drag: None,
            sketch_drag: None,
            sticks: None,
            distance_before_cm: None,
            chase_offset_deg: 0.0,
            is_orbited: false,
            asked_view: None,
        }
    }

    fn draw_solids(&mut self, ui: &Ui, cx: &Cx, pen: &Pen, solids: Vec<Solid>) {
        let (run, tick) = (cx.workspace.playback.run(), cx.workspace.playback.tick());
        let Pen { painter, lens, palette, .. } = *pen;
        painter.rect_filled(lens.rect, 0.0, palette.sky);
        if aim::is_section(cx) {
            section::draw(pen, run, tick, &solids);
        } else if let Some(renderer) = &mut self.renderer {
            let uniforms = lighting::Uniforms::new(cx, &self.layers, lens, &solids, palette);
            let picture = renderer.draw(lens, ui.pixels_per_point(), uniforms, solids, (run, tick), palette);
            painter.image(
                picture,
                lens.rect,
                Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, frame_sec: f64) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Canvas, true, "Viewport"));
        if rect.size().min_elem() < 8.0 {
            return;
        }
        ui.shrink_clip_rect(rect);
        if game_view::is_on(cx) {
            return self.show_through_game(ui, cx, rect);
        }
        self.aspect = rect.aspect_ratio();
        self.move_camera(ui, cx, &response, frame_sec);
        let playback = &cx.workspace.playback;
        let palette = theme::of(ui);
        let lens = self.lens(cx, rect);
        let run = playback.run();
        let tick = playback.tick();
        let is_section = aim::is_section(cx);
        let mut solids = solids::gather(playback, palette);
        solids.retain(|solid| solid.figure.role != Role::Eye || cx.focus.viewpoint != Viewpoint::Camera);
        if !is_section {
            solids::clear_view(&mut solids, run.figures(tick), &lens);
        }
        let hidden_item = solids::item_behind_carrier(&solids, &lens).filter(|_| !is_section);
        let tiles = if is_section { Vec::new() } else { overlays::tiles(cx, &self.layers, palette) };
        if let Some(pointer) =
            response.hover_pos().or(response.interact_pointer_pos()).filter(|_| !is_section)
        {
            pointer::answer(cx, &response, lens.ray(pointer), &solids, &tiles);
        }
        let painter = ui.painter().clone();
        let pen = Pen { painter: &painter, lens: &lens, palette, is_over_picture: false };
        // A ghost, an arc or a label would give away which side is on.
        if playback.sides.is_blind() {
            self.draw_solids(ui, cx, &pen, solids);
            return tag::show(ui, &mut Hud::default(), cx, rect.shrink(theme::PAD));
        }
        let selection = cx.focus.selected();
        let is_selected = |solid: &&Solid| {
            let is_limb = solid.finish == Finish::Moving
                && solid.owner == Some(Selection::Actor)
                && solid.figure.role != Role::Held
                && run.catalog.is_on_foot;
            solid.owner.is_some_and(|owner| selection.contains(&owner))
                && solid.finish != Finish::Seamless
                && !is_limb
        };
        let selected: Vec<_> = solids.iter().filter(is_selected).map(|solid| solid.figure).collect();
        let guides = overlays::guides(cx, &self.layers, palette);
        solids.extend(
            solids::ghosts(playback, palette)
                .into_iter()
                .chain(guides.iter().copied())
                .chain(tiles.iter().map(|(tile, _)| *tile)),
        );

        self.draw_solids(ui, cx, &pen, solids);
        for figure in selected.iter() {
            pen.outline(figure, Style::plain(1.5, palette.accent));
        }
        if let Some(item) = hidden_item {
            pen.outline(&item, Style::plain(1.2, palette.held));
        }
        if is_section {
            section::draw_levels(&pen, run, tick, &guides);
        }
        overlays::draw(&pen, cx, &self.layers, &guides);
        casts::draw(&pen, cx, &self.layers, |_| false);
        let sketch = sketch::shown(cx, &self.layers);
        if let Some(sketch) = &sketch {
            sketch::draw(&pen, sketch);
        }

        let callout = Callout::begin(ui, cx, &pen, &self.layers);
        let under_text = painter.add(egui::Shape::Noop);

        // All text lies over all lines. Labels come after the controls, since they must know what room is left.
        let verdicts: Vec<_> = tiles.iter().map(|(_, why)| *why).collect();
        let mut room = Room::new(
            rect.shrink(4.0),
            Hud::show(ui, cx, &lens, &mut self.layers, &verdicts, self.sticks).taken,
        );
        if is_section {
            section::annotate(&pen, cx, &self.layers, &guides, &mut room);
        }
        overlays::show_ghost_tags(&pen, cx, &mut room);
        for figure in
            run.figures(tick).iter().filter(|figure| matches!(figure.role, Role::Actor | Role::Held))
        {
            room.keep_in_sight(Rect::from_points(&pen.silhouette(pen::extremes(figure))));
        }
        let pointed = callout.and_then(|callout| callout.finish(ui, cx, &pen, &mut room));
        if std::mem::replace(&mut self.pointed_query, pointed) != pointed {
            ui.ctx().request_repaint();
        }
        let told_of = if is_section { section::annotated(run, tick, &guides) } else { Vec::new() };
        names::show(&pen, cx, &self.layers, &mut room, &told_of);
        if let Some(sketch) = sketch {
            sketch::show_labels(ui, &pen, &sketch, &mut room);
            if !cx.focus.is_picture {
                sketch::show_handles(ui, cx, &pen, sketch, &mut self.sketch_drag);
            }
        }
        painter.set(under_text, room.leaders);
        if !is_section && !cx.focus.is_picture && playback.abilities().has_bodies_to_edit {
            gizmo::show(ui, cx, &pen, &mut self.drag);
        }
    }
}
