//! The section view: the scene cut along the sweep, and drawn to scale.

use super::camera::Camera;
use super::labels::Room;
use super::pen::{self, Pen, Style};
use super::solids::{Finish, Solid};
use super::{Layers, casts};
use crate::gui::focus::Selection;
use crate::gui::request::Cx;
use crate::record::report::Space;
use crate::record::{Figure, Form, QueryHit, Role, Run, Verdict};
use crate::text::{excerpt, rounded};
use eframe::egui::{Align2, Color32, Rect, Stroke, pos2, vec2};
use glam::Vec3;

/// The width of the scale of heights.
const SCALE_WIDTH: f32 = 46.0;
/// The least that is shown above the feet of an actor who holds something.
const LEAST_HEIGHT_CM: f32 = 115.0;
/// The most guides that get a line across the view.
const MAX_LEVELS: usize = 4;

fn feet(actor: &Figure) -> Vec3 {
    actor.centre - Vec3::Z * actor.reach_cm(Vec3::NEG_Z)
}

fn held(run: &Run, tick: usize) -> Option<&Figure> {
    run.figures(tick).iter().find(|figure| figure.role == Role::Held)
}

/// A camera that looks square at the cut, which passes through its target. The sweep runs to the right.
pub(super) fn camera(cx: &Cx, aspect: f32, zoom: f32) -> Option<Camera> {
    let run = cx.workspace.playback.run();
    let tick = cx.workspace.playback.tick();
    let actor = run.actor(tick)?;
    let item = held(run, tick);
    let queries = run.queries(tick);
    let subject = cx
        .isolated()
        .map(|index| &queries[index])
        .or(queries.iter().rev().max_by_key(|query| (query.hit.is_some(), query.verdict.tone())));
    let facing = (actor.rotation() * Vec3::X).truncate();
    // The item is always ahead, so a sweep that goes back or straight down is seen along the facing.
    let swept = subject.and_then(|query| (query.to - query.from).truncate().try_normalize());
    let along = swept
        .filter(|way| item.is_none() || way.dot(facing) > -0.7)
        .unwrap_or(facing)
        .normalize_or(glam::Vec2::X);
    let mut camera = Camera {
        target_cm: [0.0; 3],
        yaw_deg: along.perp().to_angle().to_degrees(),
        pitch_deg: 0.0,
        distance_cm: 100.0,
    };

    let top_cm = item.map_or(1.6 * actor.size.z, |item| {
        (item.centre.z + item.size.z / 2.0 - feet(actor).z + 15.0).max(LEAST_HEIGHT_CM)
    });
    let reach_cm = item.map_or(3.0 * actor.size.x, |item| {
        item.centre.truncate().distance(actor.centre.truncate()) + item.size.x
    });
    let height_cm = (1.55 * top_cm).max((2.2 * reach_cm + actor.size.x) / aspect);
    camera.zoom(camera.height_cm() / height_cm * zoom);
    let middle = item.map_or(actor.centre + along.extend(0.0) * actor.size.x, |item| item.centre);
    let hit = subject.and_then(|query| query.hit);
    // Just inside what was hit, so that a hit on its very edge still cuts it.
    let through = hit
        .map_or(middle, |hit| hit.point - hit.normal * 0.2 + (middle - hit.point).normalize_or_zero() * 0.01);
    let on_cut = middle + camera.forward() * (through - middle).dot(camera.forward());
    let close_up = hit.map_or(on_cut, |hit| hit.point);
    camera.target_cm =
        close_up.lerp(on_cut.with_z(feet(actor).z + top_cm / 2.0), (1.0 / zoom).min(1.0)).into();
    Some(camera)
}

/// Where the lines between these points cross the plane through `origin`. For a convex shape, their hull is the cut.
fn crossings(points: &[Vec3], origin: Vec3, normal: Vec3) -> Vec<Vec3> {
    let depth = |point: &Vec3| (*point - origin).dot(normal);
    let mut found = Vec::new();
    for near in points.iter().filter(|point| depth(point) <= 0.0) {
        let beyond = points.iter().filter(|point| depth(point) > 0.0);
        found.extend(beyond.map(|far| near.lerp(*far, depth(near) / (depth(near) - depth(far)))));
    }
    found
}

/// Draws what the cut passes through, and then the whole of the actor and what it holds.
pub(super) fn draw(pen: &Pen, run: &Run, tick: usize, solids: &[Solid]) {
    let origin = Vec3::from(pen.lens.camera.target_cm);
    let normal = pen.lens.camera.forward();
    let palette = pen.palette;
    let reach_cm = pen.lens.camera.height_cm() * pen.lens.rect.aspect_ratio().max(1.0);
    let is_near =
        |solid: &&Solid| solid.figure.centre.distance(origin) < reach_cm + solid.figure.size.length() / 2.0;
    let is_whole = |solid: &Solid| {
        solid.finish != Finish::Seamless
            && (solid.owner == Some(Selection::Actor)
                || solid.owner.is_none() && solid.finish == Finish::Glass)
    };
    let drawn = || {
        solids.iter().filter(is_near).filter(|solid| !matches!(solid.finish, Finish::Bounds | Finish::Stain))
    };
    let edge = |solid: &Solid| {
        Stroke::new(1.0, solid.colour.lerp_to_gamma(palette.strong, if solid.is_clear() { 0.0 } else { 0.4 }))
    };
    for solid in drawn().filter(|solid| !is_whole(solid)) {
        let is_round = matches!(solid.figure.form, Form::Cylinder | Form::Sphere | Form::Capsule);
        let points: Vec<_> =
            pen::extremes(&solid.figure).into_iter().step_by(if is_round { 4 } else { 1 }).collect();
        pen.fill(
            crossings(&points, origin, normal),
            solid.colour.gamma_multiply(solid.figure.alpha.min(1.0)),
            edge(solid),
        );
    }
    for (index, body) in run.conditions.bodies.iter().enumerate() {
        let Some((mesh, (position, rotation))) = body.mesh.as_ref().zip(run.body_pose(index, tick)) else {
            continue;
        };
        let origin = rotation.inverse() * (origin - position);
        let normal = rotation.inverse() * normal;
        let is_cut = |corners: &&[Vec3; 3]| {
            let [a, b, c] = corners.map(|corner| (corner - origin).dot(normal) > 0.0);
            a != b || b != c
        };
        for corners in mesh.triangles.iter().filter(is_cut) {
            if let [from, to] = crossings(corners, origin, normal)[..] {
                pen.line(
                    position + rotation * from,
                    position + rotation * to,
                    Style::plain(2.0, palette.text),
                );
            }
        }
    }
    let mut whole: Vec<_> = drawn().filter(|solid| is_whole(solid)).collect();
    whole.sort_by(|a, b| b.figure.centre.dot(normal).total_cmp(&a.figure.centre.dot(normal)));
    for solid in whole {
        // The actor's own parts stand back, so that what is measured stands out.
        let is_part = matches!(solid.figure.role, Role::Toned(_)) && !solid.is_clear();
        let fill = if is_part {
            palette.sky.lerp_to_gamma(solid.colour, 0.3)
        } else {
            solid.colour.gamma_multiply(0.75 * solid.figure.alpha.min(1.0))
        };
        pen.fill(pen::extremes(&solid.figure), fill, if is_part { Stroke::NONE } else { edge(solid) });
    }
}

/// A figure's name with the heights that it spans over the feet.
fn span_of(name: &str, figure: &Figure, feet_cm: f32, run: &Run) -> String {
    // A mechanic's item sways a little, and is measured as if it did not.
    let half_cm = if run.catalog.is_reported { figure.reach_cm(Vec3::Z) } else { figure.size.z / 2.0 };
    let [low, high] =
        [-half_cm, half_cm].map(|up| spell(figure.centre.z + up - feet_cm, run.conditions.space()));
    format!("{} {low} to {high}", excerpt(name))
}

/// Puts text in a figure, or near it.
fn tag_figure(pen: &Pen, room: &mut Room, text: String, figure: &Figure, colour: Color32) {
    let seen = Rect::from_points(&pen.silhouette(pen::extremes(figure)));
    let above = (0..4).map(|step| {
        (Align2::CENTER_BOTTOM, seen.center_top() - vec2(0.0, 2.0 + 18.0 * step as f32), 10.0 + step as f32)
    });
    let inside = (seen.height() > 20.0).then_some((Align2::CENTER_CENTER, seen.center(), 0.0));
    let beside = [
        (Align2::RIGHT_CENTER, seen.left_center() - vec2(3.0, 0.0), 11.5),
        (Align2::CENTER_TOP, seen.center_bottom() + vec2(0.0, 2.0), 11.8),
    ];
    room.tag(pen, text, colour, inside.into_iter().chain(above).chain(beside));
}

/// The guides that are drawn as a line across the view: each level one that has a name, or else the first.
fn level_guides(guides: &[Solid]) -> impl Iterator<Item = &Solid> {
    let is_level = |guide: &&Solid| {
        let Figure { size, .. } = guide.figure;
        size.z == 0.0 && size.x > 0.0 && (guide.figure.rotation() * Vec3::Z).z.abs() > 0.9999
    };
    let levels = guides.iter().filter(is_level).enumerate();
    levels
        .filter(|(index, guide)| *index == 0 || guide.figure.name.is_some())
        .map(|(_, guide)| guide)
        .take(MAX_LEVELS)
}

/// The heights over the feet that a line is drawn across at, each with its name and its colour.
fn levels<'a>(pen: &Pen, run: &'a Run, feet: Vec3, guides: &[Solid]) -> Vec<(&'a str, f32, Color32)> {
    let named = level_guides(guides).filter_map(|guide| {
        let Role::Guide(overlay, _) = guide.figure.role else { return None };
        let name = run
            .name_of(&guide.figure)
            .or_else(|| Some(&run.catalog.overlays.get(usize::from(overlay))?.label));
        Some((name?, guide.figure.centre.z - feet.z, guide.colour))
    });
    [("Feet", 0.0, pen.palette.text)].into_iter().chain(named).collect()
}

/// The figures that [`annotate`] names.
pub(super) fn annotated(run: &Run, tick: usize, guides: &[Solid]) -> Vec<Figure> {
    level_guides(guides).map(|guide| guide.figure).chain(held(run, tick).copied()).collect()
}

/// A height in a run's own unit, without that.
fn spell(height_cm: f32, space: Space) -> String {
    rounded((height_cm / space.cm_per_unit).into(), space.decimals())
}

/// Draws the lines of the feet and of the level guides.
pub(super) fn draw_levels(pen: &Pen, run: &Run, tick: usize, guides: &[Solid]) {
    let Some(feet) = run.actor(tick).map(feet) else { return };
    let rect = pen.lens.rect;
    for (_, height_cm, colour) in levels(pen, run, feet, guides) {
        let y = pen.lens.point(feet + Vec3::Z * height_cm).map_or(0.0, |at| at.y);
        Style::plain(1.0, colour)
            .dashed()
            .paint(pen.painter, [pos2(rect.left(), y), pos2(rect.right() - SCALE_WIDTH, y)]);
    }
}

/// Draws the scale of heights over the feet, and names each level, the item, the swept shapes and what they hit.
pub(super) fn annotate(pen: &Pen, cx: &Cx, layers: &Layers, guides: &[Solid], room: &mut Room) -> Option<()> {
    let run = cx.workspace.playback.run();
    let tick = cx.workspace.playback.tick();
    let rect = pen.lens.rect;
    let feet = feet(run.actor(tick)?);
    let palette = pen.palette;
    let space = run.conditions.space();
    let y_of = |height_cm: f32| pen.lens.point(feet + Vec3::Z * height_cm).map_or(0.0, |at| at.y);
    let step_cm = crate::gui::widgets::round_step((34.0 * pen.lens.cm_per_point(feet)).into()) as f32;
    let middle = ((pen.lens.camera.target_cm[2] - feet.z) / step_cm).round();
    for height_cm in (-40..40i8).map(|step| (middle + f32::from(step)) * step_cm + 0.0) {
        let at = pos2(rect.right() - 9.0, y_of(height_cm));
        if room
            .tag(
                pen,
                format!("{} {}", spell(height_cm, space), space.unit),
                palette.weak,
                [(Align2::RIGHT_CENTER, at, 0.0)],
            )
            .is_some()
        {
            pen.painter.hline(at.x + 1.0..=rect.right(), at.y, (1.0, palette.text));
        }
    }
    for (name, height_cm, colour) in levels(pen, run, feet, guides) {
        let y = y_of(height_cm);
        let places = (0..6).map(|step| {
            (Align2::LEFT_BOTTOM, pos2(rect.left() + 8.0 + 60.0 * step as f32, y - 2.0), step as f32)
        });
        room.tag(
            pen,
            format!("{} {}", excerpt(name).to_lowercase(), spell(height_cm, space)),
            colour,
            places,
        );
    }
    if let Some(item) = held(run, tick) {
        let text = span_of(run.name_of(item).unwrap_or("item"), item, feet.z, run);
        tag_figure(pen, room, text, item, palette.strong);
    }
    let mut named = Vec::new();
    let mut bodies = Vec::new();
    for (_, query) in casts::shown(cx, layers).into_iter().rev() {
        let name = match run.catalog.overlays.get(usize::from(query.overlay)) {
            _ if run.catalog.is_reported => run.query_name(query),
            overlay => overlay.map_or("", |overlay| &overlay.shape_name),
        };
        if let Some(shape) =
            query.shape_at(query.stop()).filter(|_| !name.is_empty() && !named.contains(&name))
        {
            named.push(name);
            let colour = if query.verdict == Verdict::Missed {
                palette.text
            } else {
                palette.tone(query.verdict.tone())
            };
            tag_figure(pen, room, span_of(name, &shape, feet.z, run), &shape, colour);
        }
        // A shape that its game has named has its name on it already.
        let is_unnamed = |hit: &QueryHit| run.all_figures(tick).all(|figure| figure.name != Some(hit.body));
        let hit = query.hit.filter(|hit| run.catalog.judges_hits() && !bodies.contains(&hit.body));
        if let Some(hit) = hit.filter(is_unnamed) {
            bodies.push(hit.body);
            let name = run.names.get(hit.body.0 as usize)?;
            let at = pen.lens.point(hit.point)?;
            let places = [14.0, 34.0, -14.0, 54.0]
                .into_iter()
                .zip(0u8..)
                .map(|(down, cost)| (Align2::LEFT_CENTER, at + vec2(62.0, down), cost.into()));
            room.tag(pen, excerpt(name), palette.text, places);
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_across_a_turned_box_is_as_long_as_its_diagonal() {
        let cube =
            Figure::upright(Form::Box, Role::Built, glam::DVec3::ZERO, glam::DVec3::splat(100.0), 45.0);
        let cut = crossings(&pen::extremes(&cube), Vec3::Y * 0.001, Vec3::Y);
        let most = cut.iter().fold(Vec3::ZERO, |most, point| most.max(point.abs()));
        assert!(most.abs_diff_eq(Vec3::new(50.0 * 2f32.sqrt(), 0.0, 50.0), 0.01), "{most}");
        assert!(crossings(&pen::extremes(&cube), Vec3::Y * 71.0, Vec3::Y).is_empty());
    }
}
