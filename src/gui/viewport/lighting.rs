//! What the shader knows of a whole frame: the sun, what darkens its surroundings, and the marks of hits.

use super::camera::Lens;
use super::solids::{Finish, Solid};
use super::{Layers, casts};
use crate::gui::request::Cx;
use crate::gui::theme::Palette;
use crate::record::{Figure, Form, Query, Role, RuleId, Tone};
use bytemuck::{Pod, Zeroable};
use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3};

pub(super) const SHADOW_PIXELS: u32 = 1024;
/// The way to the sun. It is left of the usual camera, so that a carrier's shadow runs ahead of it and up the wall.
const TO_SUN: Vec3 = Vec3::new(-0.66, 0.12, 0.74);
/// The shader has arrays of these lengths too.
const MAX_OCCLUDERS: usize = 4;
const MAX_MARKS: usize = 4;
/// The radius of a grave hit's mark, as a share of the camera's distance.
const MARK_SHARE: f32 = 0.085;

/// A box or an upright cylinder that darkens the surfaces near it.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
struct Occluder {
    /// The fourth part is 1 if there is one.
    centre: [f32; 4],
    /// The fourth part is the radius of its corners.
    half_size: [f32; 4],
    /// The rotation from the world into its own frame.
    local_from_world: [f32; 4],
}

/// A patch of colour around a hit, on whatever surfaces are there.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
struct Mark {
    centre_and_radius: [f32; 4],
    colour_and_strength: [f32; 4],
}

#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(super) struct Uniforms {
    clip_from_world: [f32; 16],
    light_from_world: [f32; 16],
    eye_and_grid_cm: [f32; 4],
    ink: [f32; 4],
    subject: [f32; 4],
    to_sun_and_texel_cm: [f32; 4],
    /// The fourth part is the distance at which haze has half hidden the world, or 0 in a view with no depth.
    sky: [f32; 4],
    occluders: [Occluder; MAX_OCCLUDERS],
    marks: [Mark; MAX_MARKS],
}

/// The first of some things, and then zeroes.
fn filled<T: Zeroable, const N: usize>(mut things: impl Iterator<Item = T>) -> [T; N] {
    std::array::from_fn(|_| things.next().unwrap_or_else(T::zeroed))
}

/// The sun's view of what is around the camera's target, and the width of one of its texels.
fn sun_view(lens: &Lens) -> (Mat4, f32) {
    let reach_cm = lens.camera.distance_cm.max(500.0) * 1.6;
    let texel_cm = 2.0 * reach_cm / SHADOW_PIXELS as f32;
    let sun_from_world = view::look_to_mat4(Vec3::ZERO, -TO_SUN.normalize(), Vec3::Z);
    // Whole texels, so that a shadow's edge does not crawl as the camera moves.
    let centre =
        (sun_from_world.transform_point3(lens.camera.target_cm.into()) / texel_cm).round() * texel_cm;
    let clip_from_sun =
        directx::orthographic(-reach_cm, reach_cm, -reach_cm, reach_cm, -2.0 * reach_cm, 2.0 * reach_cm);
    (clip_from_sun * Mat4::from_translation(-centre) * sun_from_world, texel_cm)
}

/// The actor and its item, and then the props that are nearest to the camera's target.
fn occluders(solids: &[Solid], lens: &Lens) -> [Occluder; MAX_OCCLUDERS] {
    let is_ours =
        |solid: &Solid| matches!(solid.figure.role, Role::Actor | Role::Held) && solid.owner.is_some();
    let is_prop = |solid: &Solid| {
        solid.finish == Finish::Moving && !matches!(solid.figure.role, Role::Toned(_) | Role::Eye)
    };
    let mut chosen: Vec<_> = solids.iter().filter(|solid| is_ours(solid) || is_prop(solid)).collect();
    let distance_cm = |solid: &Solid| {
        if is_ours(solid) { 0.0 } else { solid.figure.centre.distance(lens.camera.target_cm.into()) }
    };
    chosen.sort_by(|a, b| distance_cm(a).total_cmp(&distance_cm(b)));
    let occluder = |solid: &Solid| {
        let Figure { centre, size, form, .. } = solid.figure;
        // A person is slimmer than the cylinder that collides.
        let girth = if solid.finish == Finish::Bounds { 0.5 } else { 1.0 };
        let half = size.abs() / 2.0 * Vec3::new(girth, girth, 1.0);
        let corner_cm = if matches!(form, Form::Cylinder | Form::Sphere | Form::Capsule) {
            half.min_element()
        } else {
            0.0
        };
        Occluder {
            centre: centre.extend(1.0).into(),
            half_size: half.extend(corner_cm).into(),
            local_from_world: solid.figure.rotation().inverse().into(),
        }
    };
    filled(chosen.into_iter().map(occluder))
}

/// The hits of events that have just happened, which spread and fade, and then those of this tick.
fn marks(cx: &Cx, layers: &Layers, lens: &Lens, palette: &Palette) -> [Mark; MAX_MARKS] {
    let playback = &cx.workspace.playback;
    let mark = |query: &Query<RuleId>, age: f32| {
        // Ground is hit on every tick, and is marked only where it blocks.
        let hit = query.hit.filter(|hit| hit.normal.z < 0.9 || query.verdict.tone() == Tone::Alarm)?;
        let [red, green, blue, _] = palette.tone(query.verdict.tone()).to_normalized_gamma_f32();
        let share = MARK_SHARE * if query.verdict.tone() >= Tone::Caution { 1.0 } else { 0.4 };
        let radius_cm = lens.camera.distance_cm * share * (1.0 + age);
        Some(Mark {
            centre_and_radius: hit.point.extend(radius_cm).into(),
            colour_and_strength: [red, green, blue, 1.0 - age],
        })
    };
    let age = |tick: usize| (playback.run().time_sec(playback.tick() - tick) / casts::LINGER_SEC) as f32;
    let past = casts::recent(cx, layers)
        .into_iter()
        .take(MAX_MARKS / 2)
        .filter_map(|(tick, query)| mark(query, age(tick)));
    let now = casts::shown(cx, layers).into_iter().rev().filter_map(|(_, query)| mark(query, 0.0));
    filled(past.chain(now))
}

impl Uniforms {
    pub fn new(cx: &Cx, layers: &Layers, lens: &Lens, solids: &[Solid], palette: &Palette) -> Self {
        let camera = lens.camera;
        let subject = solids.iter().find(|solid| solid.figure.role == Role::Actor);
        let (light_from_world, texel_cm) = sun_view(lens);
        let [red, green, blue, _] = palette.sky.to_normalized_gamma_f32();
        Self {
            clip_from_world: lens.clip_from_world.to_cols_array(),
            light_from_world: light_from_world.to_cols_array(),
            eye_and_grid_cm: camera
                .eye()
                .extend(if camera.distance_cm > 8000.0 { 1000.0 } else { 100.0 })
                .into(),
            ink: palette.strong.to_normalized_gamma_f32(),
            subject: subject.map_or([0.0; 4], |solid| solid.figure.centre.extend(1.0).into()),
            to_sun_and_texel_cm: TO_SUN.normalize().extend(texel_cm).into(),
            sky: [red, green, blue, if lens.has_depth() { 6.0 * camera.distance_cm.max(500.0) } else { 0.0 }],
            occluders: occluders(solids, lens),
            marks: marks(cx, layers, lens, palette),
        }
    }
}
