//! The 3D view of the tick at the playhead.

mod camera;
mod gizmo;
mod hud;
mod meshes;
mod overlays;
mod pipelines;
mod pointer;
mod renderer;
mod solids;
mod trail;

pub(super) use camera::Camera;

use super::action::Action;
use super::remembered::Toggles;
use super::request::Cx;
use super::theme;
use crate::editor::Workspace;
use crate::record::{Follows, Query, Role, RuleId, View};
use eframe::egui::{self, Color32, PointerButton, Rect, Response, Sense, Ui, WidgetInfo, pos2};
use eframe::egui_wgpu::RenderState;
use glam::Vec3;
use overlays::{Pen, Style};
use renderer::Renderer;
use solids::Finish;

/// How quickly a following camera closes on the actor.
const FOLLOW_PER_SEC: f64 = 9.0;

/// The view of a run that asks for none.
const PLAIN_VIEW: View =
    View { yaw_deg: 70.0, pitch_deg: 18.0, distance_cm: 1100.0, follows: Follows::Actor };

/// Which overlays are shown, by their labels.
pub(super) type Layers = Toggles;

pub(super) struct Viewport {
    pub camera: Camera,
    pub layers: Layers,
    /// Absent where there is no graphics device, as in most tests.
    renderer: Option<Renderer>,
    aspect: f32,
    drag: Option<gizmo::Drag>,
    /// How far away the camera was before it closed in on a query.
    distance_before_cm: Option<f32>,
    /// How far the user has orbited from behind an actor that the camera chases.
    chase_offset_deg: f32,
    /// The view that the scene's game has asked for. Only its run tells.
    game_view: Option<View>,
}

impl Viewport {
    pub fn new(graphics: Option<&RenderState>, layers: Layers) -> Self {
        Self {
            camera: Camera { target_cm: [0.0; 3], yaw_deg: 0.0, pitch_deg: 30.0, distance_cm: 600.0 },
            layers,
            renderer: graphics.map(Renderer::new),
            aspect: 1.6,
            drag: None,
            distance_before_cm: None,
            chase_offset_deg: 0.0,
            game_view: None,
        }
    }

    /// Goes to the view that the run on show asks for.
    pub fn start_view(&mut self, workspace: &Workspace) {
        let (actor, run) = (&workspace.document.scene.edited.actor, workspace.playback.run());
        // A scene that has just been opened has no run yet.
        let (view, target_cm) = match workspace.playback.abilities().replays {
            true => (
                actor.mechanic().map_or(PLAIN_VIEW, |mechanic| mechanic.view),
                actor.start_cm().unwrap_or_default().map(|cm| cm as f32),
            ),
            false => (
                run.conditions.view.unwrap_or(PLAIN_VIEW),
                run.actor(0).map_or([0.0; 3], |actor| actor.centre.into()),
            ),
        };
        self.camera = Camera {
            target_cm,
            yaw_deg: view.yaw_deg,
            pitch_deg: view.pitch_deg,
            distance_cm: view.distance_cm,
        };
        (self.distance_before_cm, self.chase_offset_deg, self.game_view) = (None, 0.0, None);
    }

    pub fn orbit(&mut self, drag: egui::Vec2) {
        let before_deg = self.camera.yaw_deg;
        self.camera.orbit(drag);
        self.chase_offset_deg += self.camera.yaw_deg - before_deg;
    }

    fn frame(&mut self, points: impl Iterator<Item = Vec3>) {
        if let Some((min, max)) =
            points.map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        {
            self.camera.frame(min, max, self.aspect);
        }
    }

    pub fn frame_all(&mut self, workspace: &Workspace) {
        let solids = solids::gather(&workspace.playback, theme::ANY);
        self.frame(solids.iter().flat_map(|solid| solids::corners(&solid.figure)));
    }

    pub fn frame_query(&mut self, query: &Query<RuleId>) {
        self.distance_before_cm.get_or_insert(self.camera.distance_cm);
        let margin = Vec3::splat(query.shape.map_or(0.0, |(_, size, _)| size.length() / 2.0) + 35.0);
        let ends =
            [query.from, query.hit.filter(|_| query.shape.is_none()).map_or(query.to, |hit| hit.point)];
        self.frame(ends.into_iter().flat_map(|end| [end - margin, end + margin]));
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, frame_sec: f64) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Canvas, true, "Viewport"));
        if rect.size().min_elem() < 8.0 {
            return;
        }
        ui.shrink_clip_rect(rect);
        self.aspect = rect.aspect_ratio();
        self.move_camera(ui, cx, &response, frame_sec);
        let (playback, palette, lens) = (&cx.workspace.playback, theme::of(ui), self.camera.lens(rect));
        let mut solids = solids::gather(playback, palette);
        solids::clear_view(&mut solids, self.camera.eye());
        let tiles = overlays::tiles(cx, &self.layers, palette);
        if let Some(pointer) = response.hover_pos().or(response.interact_pointer_pos()) {
            pointer::answer(cx, &response, [self.camera.eye(), lens.ray(pointer)], &solids, &tiles);
        }
        let is_selected = |solid: &&solids::Solid| {
            solid.owner.is_some() && solid.owner == cx.focus.selection && solid.finish != Finish::Seamless
        };
        let selected: Vec<_> = solids.iter().filter(is_selected).map(|solid| solid.figure).collect();
        let guides = overlays::guides(cx, &self.layers, palette);
        solids.extend(
            solids::ghosts(playback, palette)
                .into_iter()
                .chain(guides.iter().copied())
                .chain(tiles.iter().map(|(tile, _)| *tile)),
        );

        ui.painter().rect_filled(rect, 0.0, palette.sky);
        if let Some(renderer) = &mut self.renderer {
            let picture = renderer.draw(
                &lens,
                ui.pixels_per_point(),
                solids,
                (playback.run(), playback.tick()),
                palette,
            );
            ui.painter().image(
                picture,
                rect,
                Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
        let pen = Pen { painter: ui.painter(), lens: &lens, palette };
        overlays::show(&pen, cx, &self.layers, &guides);
        selected.iter().for_each(|figure| pen.outline(figure, Style::plain(1.5, palette.accent)));
        gizmo::show(ui, cx, &pen, &mut self.drag);
        hud::show(ui, cx, rect, &mut self.layers);
    }

    fn move_camera(&mut self, ui: &Ui, cx: &mut Cx, response: &Response, frame_sec: f64) {
        let view = cx.workspace.playback.run().conditions.view;
        if let Some(view) =
            view.filter(|_| cx.workspace.playback.plan().is_none() && self.game_view.is_none())
        {
            let View { yaw_deg, pitch_deg, distance_cm, .. } = *self.game_view.insert(view);
            self.camera = Camera { yaw_deg, pitch_deg, distance_cm, ..self.camera };
        }
        let flat = view.filter(|view| view.follows == Follows::Flat);
        if let Some(View { yaw_deg, pitch_deg, .. }) = flat {
            self.camera = Camera { yaw_deg, pitch_deg, ..self.camera };
        }
        if response.dragged_by(PointerButton::Primary)
            && flat.is_none()
            && !ui.input(|input| input.modifiers.shift)
        {
            self.orbit(response.drag_delta());
        } else if response.dragged() {
            self.camera.pan(response.drag_delta(), response.rect.height());
            cx.requests.extend((!cx.focus.is_camera_free).then_some(Action::Follow.into()));
        }
        if response.hovered() {
            self.camera
                .zoom(ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y * 0.003).exp()));
        }
        if cx.isolated().is_some() {
            return;
        }
        self.camera.distance_cm = self.distance_before_cm.take().unwrap_or(self.camera.distance_cm);
        // A camera that moved with the replay would pull an arrow from under the hand that drags it.
        self.drag.take_if(|_| !ui.input(|input| input.pointer.any_down()));
        if cx.focus.is_camera_free || self.drag.is_some() {
            return;
        }
        let playback = &cx.workspace.playback;
        let follows = playback.run().conditions.view.unwrap_or(PLAIN_VIEW).follows;
        if follows == Follows::Nothing {
            if response.hovered() && ui.input(|input| input.is_scrolling()) {
                cx.ask(Action::Follow);
            }
            let solids = solids::gather(playback, theme::ANY);
            let fixed = solids.iter().filter(|solid| solid.finish == Finish::Ground);
            return self.frame(fixed.flat_map(|solid| solids::corners(&solid.figure)));
        }
        if playback.run().conditions.view.is_none() && playback.run().actor(playback.tick()).is_none() {
            let figures = playback.run().all_figures(playback.tick());
            return self.frame(figures.flat_map(solids::corners));
        }
        let figures = playback.run().figures(playback.tick()).iter();
        let centres: Vec<_> = figures
            .filter(|figure| matches!(figure.role, Role::Actor | Role::Held))
            .map(|figure| figure.centre)
            .collect();
        if !centres.is_empty() {
            let mut centre = centres.iter().sum::<Vec3>() / centres.len() as f32;
            // When the run starts again, easing all the way back would leave the actor out of view.
            let is_near = centre.distance(self.camera.target_cm.into()) < self.camera.distance_cm * 0.75;
            let share = if playback.transport.is_playing && is_near {
                1.0 - (-FOLLOW_PER_SEC * frame_sec).exp()
            } else {
                1.0
            };
            if let (Follows::Chase(sway), Some(actor)) = (follows, playback.run().actor(playback.tick())) {
                let ahead = actor.rotation() * Vec3::X;
                let sway_deg = playback.run().signals[sway].get(playback.tick()).unwrap_or(0.0);
                let wanted_deg = ahead.truncate().to_angle().to_degrees() + sway_deg + self.chase_offset_deg;
                self.camera.yaw_deg +=
                    (crate::physics::turn_deg(self.camera.yaw_deg.into(), wanted_deg.into()) * share) as f32;
                // The road ahead matters more than the road behind.
                centre += ahead * self.camera.distance_cm * 0.2;
            }
            self.camera.target_cm = if share == 1.0 {
                centre
            } else {
                Vec3::from(self.camera.target_cm).lerp(centre, share as f32)
            }
            .into();
        }
    }
}
