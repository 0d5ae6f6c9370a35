//! What the camera looks at: the user's drags, the actor that it follows, and each viewpoint's angle.

use super::camera::{Camera, Lens};
use super::solids::{self, Finish};
use super::{Viewport, section, side_view};
use crate::editor::{Playback, Workspace};
use crate::gui::action::Action;
use crate::gui::focus::Viewpoint;
use crate::gui::request::Cx;
use crate::gui::theme;
use crate::record::{Follows, Projection, Query, Role, RuleId, View};
use eframe::egui::{self, PointerButton, Rect, Response, Ui};
use glam::Vec3;

/// How quickly a following camera closes on the actor.
const FOLLOW_PER_SEC: f64 = 9.0;

/// The view of a run that asks for none.
const PLAIN_VIEW: View =
    View { yaw_deg: 70.0, pitch_deg: 18.0, distance_cm: 1100.0, follows: Follows::Actor };

/// The view of a 2D game, if that is what is on show.
pub(super) fn flat_view(playback: &Playback) -> Option<View> {
    playback.run().conditions.view.filter(|view| view.follows == Follows::Flat)
}

pub(super) fn is_section(cx: &Cx) -> bool {
    cx.focus.viewpoint == Viewpoint::Section && flat_view(&cx.workspace.playback).is_none()
}

impl Viewport {
    /// Goes to the view that the run on show asks for.
    pub fn start_view(&mut self, workspace: &Workspace) {
        let actor = &workspace.document.scene.edited.actor;
        let run = workspace.playback.run();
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
        self.distance_before_cm = None;
        self.chase_offset_deg = 0.0;
        self.is_orbited = false;
        // A game asks for its view only once it has a run.
        self.asked_view = actor.mechanic().map(|_| view).filter(|_| workspace.playback.abilities().replays);
        self.section_zoom = 1.0;
    }

    /// Takes on the view of another viewport, as it stands.
    pub fn look_as(&mut self, other: &Self) {
        self.camera = other.camera;
        self.section_zoom = other.section_zoom;
        self.layers = other.layers.clone();
        self.chase_offset_deg = other.chase_offset_deg;
        self.is_orbited = other.is_orbited;
        self.asked_view = other.asked_view;
        self.game_view.wipe_share = other.game_view.wipe_share;
    }

    /// The camera as the viewpoint turns it.
    pub fn turned_camera(&self, playback: &Playback, viewpoint: Viewpoint) -> Camera {
        let (yaw_deg, pitch_deg) = match (flat_view(playback), viewpoint) {
            (Some(view), _) => (view.yaw_deg, view.pitch_deg),
            (None, Viewpoint::Orbit | Viewpoint::Game) => {
                (self.camera.yaw_deg + self.side_turn_deg(playback), self.camera.pitch_deg)
            }
            (None, Viewpoint::Camera) => {
                let run = playback.run();
                let tick = playback.tick();
                let pair = run.eye(tick).zip(run.actor(tick));
                return pair.map_or(self.camera, |(eye, actor)| Camera::through(eye, actor.centre));
            }
            (None, Viewpoint::Top) => (90.0, 90.0),
            (None, Viewpoint::Side | Viewpoint::Section) => (90.0, 0.0),
            (None, Viewpoint::Front) => (180.0, 0.0),
        };
        Camera { yaw_deg, pitch_deg, ..self.camera }
    }

    /// How far the camera has turned to the side of a knock. It never does so under the user's hand.
    fn side_turn_deg(&self, playback: &Playback) -> f32 {
        match self.is_orbited || playback.abilities().grows || playback.is_being_felt() {
            true => 0.0,
            false => side_view::turn_deg(playback.run(), playback.tick(), self.camera.yaw_deg),
        }
    }

    pub(super) fn lens(&self, cx: &Cx, rect: Rect) -> Lens {
        let playback = &cx.workspace.playback;
        let cut = is_section(cx).then(|| section::camera(cx, self.aspect, self.section_zoom)).flatten();
        let is_perspective =
            matches!(cx.focus.viewpoint, Viewpoint::Orbit | Viewpoint::Camera | Viewpoint::Game)
                && flat_view(playback).is_none();
        let projection = if is_perspective { Projection::Perspective } else { Projection::Orthographic };
        cut.unwrap_or_else(|| self.turned_camera(&cx.workspace.playback, cx.focus.viewpoint))
            .lens(rect, projection)
    }

    pub fn orbit(&mut self, playback: &Playback, drag: egui::Vec2) {
        self.camera.yaw_deg += self.side_turn_deg(playback);
        self.is_orbited = true;
        let before_deg = self.camera.yaw_deg;
        self.camera.orbit(drag);
        self.chase_offset_deg += self.camera.yaw_deg - before_deg;
    }

    pub fn zoom(&mut self, cx: &Cx, factor: f32) {
        match is_section(cx) {
            true => self.section_zoom = (self.section_zoom * factor).clamp(0.05, 8.0),
            false => self.camera.zoom(factor),
        }
    }

    fn frame(&mut self, cx: &Cx, points: impl Iterator<Item = Vec3>) {
        if let Some((min, max)) =
            points.map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        {
            let mut turned = self.turned_camera(&cx.workspace.playback, cx.focus.viewpoint);
            turned.frame(min, max, self.aspect);
            self.camera.target_cm = turned.target_cm;
            self.camera.distance_cm = turned.distance_cm;
        }
    }

    /// Frames all that stands on the floor, which is itself left out.
    pub fn frame_all(&mut self, cx: &Cx) {
        let solids = solids::gather(&cx.workspace.playback, theme::ANY);
        let has_more = solids.iter().any(|solid| !solid.is_floor());
        let framed = solids.iter().filter(|solid| !(has_more && solid.is_floor()));
        self.frame(cx, framed.flat_map(|solid| solids::corners(&solid.figure)));
    }

    pub fn frame_query(&mut self, cx: &Cx, query: &Query<RuleId>) {
        self.distance_before_cm.get_or_insert(self.camera.distance_cm);
        let margin = Vec3::splat(query.shape.map_or(0.0, |(_, size, _)| size.length() / 2.0) + 35.0);
        self.frame(cx, [query.from, query.stop()].into_iter().flat_map(|end| [end - margin, end + margin]));
    }

    pub(super) fn move_camera(&mut self, ui: &Ui, cx: &mut Cx, response: &Response, frame_sec: f64) {
        let playback = &cx.workspace.playback;
        if let Some(view) = playback.run().conditions.view.filter(|_| self.asked_view.is_none()) {
            let View { yaw_deg, pitch_deg, distance_cm, .. } = *self.asked_view.insert(view);
            self.camera = Camera { yaw_deg, pitch_deg, distance_cm, ..self.camera };
        }
        if response.dragged_by(PointerButton::Primary)
            && flat_view(playback).is_none()
            && !ui.input(|input| input.modifiers.shift)
        {
            if cx.focus.viewpoint != Viewpoint::Orbit {
                cx.ask(Action::ViewOrbit);
            }
            self.orbit(playback, response.drag_delta());
        } else if response.dragged() && !is_section(cx) {
            let mut turned = self.turned_camera(&cx.workspace.playback, cx.focus.viewpoint);
            turned.pan(response.drag_delta(), response.rect.height());
            self.camera.target_cm = turned.target_cm;
            if !cx.focus.is_camera_free {
                cx.ask(Action::Follow);
            }
        }
        if response.hovered() {
            self.zoom(
                cx,
                ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y * 0.003).exp()),
            );
        }
        if cx.isolated().is_some() {
            return;
        }
        self.camera.distance_cm = self.distance_before_cm.take().unwrap_or(self.camera.distance_cm);
        // A camera that moved with the replay would pull a handle from under the hand that drags it.
        if !ui.input(|input| input.pointer.any_down()) {
            self.drag = None;
            self.sketch_drag = None;
        }
        if cx.focus.is_camera_free || self.drag.is_some() || self.sketch_drag.is_some() {
            return;
        }
        let run = playback.run();
        let tick = playback.tick();
        let follows = run.conditions.view.unwrap_or(PLAIN_VIEW).follows;
        // A 2D game asks for a view whether or not it has an actor.
        let has_no_player =
            run.conditions.view.is_none() || follows == Follows::Flat && run.conditions.bodies.is_empty();
        let has_nobody_to_follow = has_no_player && run.actor(tick).is_none();
        if follows == Follows::Nothing {
            if response.hovered() && ui.input(|input| input.is_scrolling()) {
                cx.ask(Action::Follow);
            }
            let solids = solids::gather(playback, theme::ANY);
            let fixed = solids.iter().filter(|solid| solid.finish == Finish::Ground);
            self.frame(cx, fixed.flat_map(|solid| solids::corners(&solid.figure)));
        } else if has_nobody_to_follow {
            self.frame(cx, run.all_figures(tick).flat_map(solids::corners));
        } else {
            self.follow(playback, follows, frame_sec);
        }
    }

    /// Closes on the middle of the actor and what it holds.
    fn follow(&mut self, playback: &Playback, follows: Follows, frame_sec: f64) {
        let run = playback.run();
        let tick = playback.tick();
        let subjects =
            run.figures(tick).iter().filter(|figure| matches!(figure.role, Role::Actor | Role::Held));
        let centres: Vec<_> = subjects.map(|figure| figure.centre).collect();
        if centres.is_empty() {
            return;
        }
        let mut centre = centres.iter().sum::<Vec3>() / centres.len() as f32;
        let target = Vec3::from(self.camera.target_cm);
        // When the run starts again, easing all the way back would leave the actor out of view.
        let eases = playback.transport.is_playing && centre.distance(target) < self.camera.distance_cm * 0.75;
        let share = if eases { 1.0 - (-FOLLOW_PER_SEC * frame_sec).exp() } else { 1.0 };
        if let (Follows::Chase(sway), Some(actor)) = (follows, run.actor(tick)) {
            let ahead = actor.rotation() * Vec3::X;
            let sway_deg = run.signals[sway].get(tick).unwrap_or(0.0);
            let wanted_deg = ahead.truncate().to_angle().to_degrees() + sway_deg + self.chase_offset_deg;
            self.camera.yaw_deg +=
                (crate::physics::turn_deg(self.camera.yaw_deg.into(), wanted_deg.into()) * share) as f32;
            // The road ahead matters more than the road behind.
            centre += ahead * self.camera.distance_cm * 0.2;
        }
        self.camera.target_cm = if eases { target.lerp(centre, share as f32) } else { centre }.into();
    }
}
