//! The limits on a scene's bodies, which keep a run quick and small.

use super::read::{check_fields, require};
use super::{Body, BodyKind, Fault, MAX_BODIES, Shape};

const MAX_PIECES: usize = 50_000;
const MAX_LEVELS: usize = 64;
const MAX_PROP_PIECES: usize = 500;
/// Every two props that overlap are a contact to solve, so the cost of a heap grows with its square.
const MAX_PROPS_IN_ONE: usize = 20;

pub(super) fn check_bodies(bodies: &mut [Body]) -> Result<(), Fault> {
    let (mut pieces, mut prop_pieces, mut levels) = (0, 0, 0);
    for (index, body) in bodies.iter_mut().enumerate() {
        let place = |fault: Fault| fault.under(format!("bodies.{index}"));
        check_fields(body.fields()).map_err(place)?;
        if matches!(body.shape, Shape::Mesh { .. }) {
            levels += 1;
            let is_fixed = body.pitch == 0.0 && !matches!(body.kind, BodyKind::Prop { .. });
            require(is_fixed, "", || "a mesh can have a `yaw` but no `pitch`, and cannot be a prop".into())
                .map_err(place)?;
        }
        pieces += body.shape.piece_count();
        if matches!(body.kind, BodyKind::Prop { .. }) {
            prop_pieces += body.shape.piece_count();
        }
        for (count, limit, what) in [
            (index + 1, MAX_BODIES, "bodies"),
            (pieces, MAX_PIECES, "boxes and steps"),
            (prop_pieces, MAX_PROP_PIECES, "props"),
            (levels, MAX_LEVELS, "meshes"),
        ] {
            require(count <= limit, "", || format!("there are more {what} than the limit of {limit}"))
                .map_err(place)?;
        }
    }
    check_crowding(bodies)
}

fn check_crowding(bodies: &[Body]) -> Result<(), Fault> {
    let props: Vec<_> =
        bodies.iter().enumerate().filter(|(_, body)| matches!(body.kind, BodyKind::Prop { .. })).collect();
    for (index, prop) in props.iter().filter(|_| props.len() > MAX_PROPS_IN_ONE) {
        let ((centre, rotation), half) = (prop.pose(), prop.shape.size() / 2.0);
        let is_inside =
            |other: &Body| (rotation.inverse() * (other.pose().0 - centre)).abs().cmplt(half).all();
        let count = props.iter().filter(|(_, other)| is_inside(other)).count();
        require(count <= MAX_PROPS_IN_ONE, &format!("bodies.{index}"), || {
            format!(
                "{count} props start inside one another here, over the limit of {MAX_PROPS_IN_ONE}; spread them out"
            )
        })?;
    }
    Ok(())
}
