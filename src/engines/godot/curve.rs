//! A Curve resource as one of our curves. Its points are tuned, and they keep their tangents.

use super::draft::Draft;
use super::literal::{Literal, parts};
use super::site::Site;
use super::tree::Object;
use super::tunable::Spelling;
use crate::cvar::{Curve, Value};

/// Godot's number for a tangent that points at the next point.
const LINEAR: f64 = 1.0;

/// One point of a Curve. Each pair is for its left side, and then its right.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Point {
    place: [f64; 2],
    slopes: [f64; 2],
    modes: [f64; 2],
}

/// What a Curve's text has beside the places of its points.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct CurveShape {
    points: Vec<Point>,
    /// The text from the end of the points to their count, where that follows them.
    before_count: Option<String>,
}

fn read_points(data: &str) -> Option<Vec<Point>> {
    let items: Vec<_> = parts(data).into_iter().map(|part| &data[part.span]).collect();
    let number = |text: &str| Literal::read(text).number();
    let point = |[place, left, right, left_mode, right_mode]: &[&str; 5]| {
        let axes: Vec<_> =
            parts(place).into_iter().map(|axis| number(&place[axis.span])).collect::<Option<_>>()?;
        Some(Point {
            place: axes.try_into().ok()?,
            slopes: [number(left)?, number(right)?],
            modes: [number(left_mode)?, number(right_mode)?],
        })
    };
    items.as_chunks().0.iter().map(point).collect()
}

/// The value that a Curve resource comes to, or why it comes to none.
pub(super) fn draft(name: &str, curve: &Object) -> Result<Draft, String> {
    let (layer, data) = curve.property("_data").ok_or("is a Curve with no points; give it one in Godot")?;
    let text = &layer.file.text;
    let points = read_points(&text[data.clone()]).ok_or("is a Curve whose points cannot be read")?;
    let keys: Vec<_> = points.iter().map(|point| point.place).collect();
    let value = Curve::try_from(keys).map_err(|cause| format!("is a Curve that cannot be tuned: {cause}"))?;
    let count = layer.section.property("point_count").filter(|count| count.start > data.end);
    let before_count = count.as_ref().map(|count| text[data.end..count.start].into());
    let site = Site::of(layer.path, data.start..count.map_or(data.end, |count| count.end));
    let mut draft =
        Draft::new(name.into(), value.into(), site, Spelling::Curve(CurveShape { points, before_count }));
    draft.entry.range = value_range(curve, &value);
    Ok(draft)
}

/// The values that Godot's editor shows of a curve, widened to hold its points.
fn value_range(curve: &Object, value: &Curve) -> Option<(f64, f64)> {
    let text_of = |name: &str| curve.property(name).map(|(layer, span)| &layer.file.text[span]);
    let limits = text_of("_limits").unwrap_or_default();
    let limits = parts(limits).into_iter().take(2).map(|part| &limits[part.span]);
    let written = limits.chain(text_of("min_value")).chain(text_of("max_value"));
    let ends =
        written.filter_map(|text| Literal::read(text).number()).chain(value.keys().iter().map(|[_, y]| *y));
    let (low, high) = ends.fold((0.0f64, 1.0f64), |(low, high), end| (low.min(end), high.max(end)));
    Some((low, high))
}

impl CurveShape {
    /// The text that gives the Curve these points. A new one is joined to its neighbours by straight lines.
    pub fn literal(&self, curve: &Curve) -> String {
        let keys = curve.keys();
        let slope = |from: usize, to: usize| match (keys.get(from), keys.get(to)) {
            (Some([x0, y0]), Some([x1, y1])) => (y1 - y0) / (x1 - x0),
            _ => 0.0,
        };
        let spell = |(index, [x, y]): (usize, &[f64; 2])| {
            let old = match self.points.len() == keys.len() {
                true => self.points.get(index),
                false => self.points.iter().find(|point| point.place[0] == *x),
            };
            let Point { mut slopes, modes, .. } =
                old.copied().unwrap_or(Point { place: [*x, *y], slopes: [0.0; 2], modes: [LINEAR; 2] });
            for (side, neighbour) in [index.wrapping_sub(1), index + 1].into_iter().enumerate() {
                if modes[side] == LINEAR && neighbour < keys.len() {
                    slopes[side] = slope(index, neighbour);
                }
            }
            let [left, right] = slopes.map(|slope| Value::Float(slope + 0.0).to_ron());
            format!("Vector2({x}, {y}), {left}, {right}, {}, {}", modes[0], modes[1])
        };
        let data = keys.iter().enumerate().map(spell).collect::<Vec<_>>().join(", ");
        let count = self.before_count.as_ref().map(|before| format!("{before}{}", keys.len()));
        format!("[{data}]{}", count.unwrap_or_default())
    }
}
