//! What the mouse means over the viewport: selecting, aiming, or asking about a tile.

use super::solids::{Finish, Solid};
use crate::actor::Control;
use crate::editor::{Command, TransportCommand};
use crate::gui::focus::Selection;
use crate::gui::request::{Cx, Request};
use crate::record::Why;
use crate::scene::Body;
use eframe::egui::Response;
use glam::Vec3;

/// The first solid along a ray. One that is seen through counts only if nothing is behind it.
fn nearest<'a>(
    solids: impl Iterator<Item = &'a Solid>,
    [from, along]: [Vec3; 2],
) -> Option<(&'a Solid, Vec3)> {
    let hits = solids.filter_map(|solid| Some((solid, solid.hit(from, along)?)));
    let is_faded = |solid: &Solid| solid.is_clear() && solid.figure.alpha > 0.1;
    let first = hits.min_by(|(a, x), (b, y)| is_faded(a).cmp(&is_faded(b)).then(x.total_cmp(y)));
    first.map(|(solid, distance)| (solid, from + along * distance))
}

/// A speck where the ray meets each level.
fn on_levels(bodies: &[Body], solids: &[Solid], [from, along]: [Vec3; 2]) -> Vec<Solid> {
    let speck = |bounds: &Solid| {
        let Some(Selection::Body(index)) = bounds.owner else { return None };
        let (position, rotation) = bodies[index].pose();
        let mut speck = Solid { finish: Finish::Ground, ..*bounds };
        let turn = rotation.as_quat().inverse();
        let distance =
            bodies[index].shape.level()?.mesh.first_hit(turn * (from - position.as_vec3()), turn * along)?;
        speck.figure.centre = from + along * distance;
        speck.figure.size = Vec3::splat(0.2);
        speck.figure.alpha = 1.0;
        Some(speck)
    };
    solids.iter().filter(|solid| solid.finish == Finish::Bounds).filter_map(speck).collect()
}

/// Answers the pointer in the viewport. `ray` is the eye, and the direction through the pointer.
pub(super) fn answer(
    cx: &mut Cx,
    response: &Response,
    ray: [Vec3; 2],
    solids: &[Solid],
    tiles: &[(Solid, Why)],
) {
    let playback = &cx.workspace.playback;
    let Some(bodies) = playback.bodies_to_edit() else { return };
    let is_ground = |solid: &&Solid| solid.finish == Finish::Ground && solid.owner.is_some();
    let on_levels = on_levels(bodies, solids, ray);
    let solids = solids.iter().filter(|solid| solid.finish != Finish::Bounds).chain(&on_levels);
    let ground = nearest(solids.clone().filter(is_ground), ray).map(|(_, point)| point);
    if playback.abilities().takes_keys && playback.controls().contains(&Control::Aim) {
        // Past the scene's edge, it aims at the level of the world's origin.
        let level = (ray[1].z < -0.01).then(|| ray[0] - ray[1] * ray[0].z / ray[1].z);
        let aim = ground.or(level).map(|point| point.truncate().round().as_dvec2().into());
        if let Some(aim) = aim {
            cx.ask(Request::Aim(aim, response.clicked()));
        }
        return;
    }
    if let Some(point) = ground.filter(|_| response.double_clicked()) {
        let mut scene = crate::run::Scene::clone(&cx.workspace.document.scene.edited);
        super::gizmo::change_field(&mut scene, Selection::Actor, "at", |at| {
            at.copy_from_slice(&point.round().as_dvec3().to_array())
        });
        cx.requests.extend([
            Command::EditScene(Box::new(scene)).into(),
            Request::Select(Some(Selection::Actor)),
            TransportCommand::Restart.into(),
        ]);
    } else if response.clicked() {
        let picked = nearest(solids.filter(|solid| solid.owner.is_some()), ray);
        cx.ask(Request::select(picked.and_then(|(solid, _)| solid.owner), &response.ctx));
    }
    let distance =
        |(tile, _): &&(Solid, Why)| ground.map_or(f32::MAX, |point| point.distance(tile.figure.centre));
    let tile =
        tiles.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).filter(|tile| distance(tile) < 50.0);
    if let Some((_, why)) = tile.filter(|_| !response.dragged()) {
        let text = format!("{}: {}", why.rule.reason.replace('_', " "), why.sentence(&playback.run().names));
        response.clone().on_hover_text_at_pointer(text);
    }
}
