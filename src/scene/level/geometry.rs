//! One node's triangles as the file poses them: morphed, skinned and instanced.

use super::accessor::Buffers;
use super::document::{Document, Node, Primitive, item};
use super::nodes::{Placed, compose};
use glam::{DMat4, DVec3, Vec3};
use std::collections::HashMap;
use std::rc::Rc;

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

pub(super) struct Geometry<'a> {
    pub document: &'a Document,
    pub buffers: Buffers<'a>,
    pub placed: &'a [Option<Placed>],
    pub level_from_file: DMat4,
    /// By accessor. Many primitives may share one long list of positions, which is then read once.
    pub positions: HashMap<usize, Rc<Vec<DVec3>>>,
}

/// The node's primitives that are triangles, each with its mode and its positions' accessor.
fn surfaces<'a>(document: &'a Document, node: &Node) -> Result<Vec<(&'a Primitive, u32, usize)>, String> {
    let Some(mesh) = node.mesh else { return Ok(Vec::new()) };
    let surface =
        |own: &'a Primitive| Some((own, own.mode.unwrap_or(TRIANGLES), *own.attributes.get("POSITION")?));
    let all = item(&document.meshes, mesh, "mesh")?.primitives.iter().filter_map(surface);
    Ok(all.filter(|(_, mode, _)| (TRIANGLES..=FAN).contains(mode)).collect())
}

fn triangles_in(corners: usize, mode: u32) -> usize {
    if mode == TRIANGLES { corners / 3 } else { corners.saturating_sub(2) }
}

impl Geometry<'_> {
    fn instance_count(&self, node: &Node) -> Result<usize, String> {
        let accessors = node.extensions.instancing.iter().flat_map(|own| own.attributes.values());
        accessors.min().map_or(Ok(1), |index| self.buffers.count(*index))
    }

    /// How many triangles the node has, from the file's counts alone.
    pub fn count(&self, node: &Node) -> Result<usize, String> {
        let mut count = 0usize;
        for (primitive, mode, positions) in surfaces(self.document, node)? {
            // Even an empty one is work, and so counts toward the limit.
            count = count.saturating_add(
                triangles_in(self.buffers.count(primitive.indices.unwrap_or(positions))?, mode).max(1),
            );
        }
        Ok(count.saturating_mul(self.instance_count(node)?.max(1)))
    }

    /// Each copy's place within the node.
    fn instances(&self, node: &Node) -> Result<Vec<DMat4>, String> {
        let Some(instancing) = &node.extensions.instancing else { return Ok(vec![DMat4::IDENTITY]) };
        let accessor = |name: &str| instancing.attributes.get(name).copied();
        let vectors = |name| accessor(name).map_or(Ok(Vec::new()), |index| self.buffers.read::<3>(index));
        let (scales, places) = (vectors("SCALE")?, vectors("TRANSLATION")?);
        let turns = accessor("ROTATION").map_or(Ok(Vec::new()), |index| self.buffers.read::<4>(index))?;
        let instance = |n: usize| {
            let (scale, place) = (*scales.get(n).unwrap_or(&[1.0; 3]), *places.get(n).unwrap_or(&[0.0; 3]));
            compose(scale.into(), *turns.get(n).unwrap_or(&[0.0, 0.0, 0.0, 1.0]), place.into())
        };
        Ok((0..self.instance_count(node)?).map(instance).collect())
    }

    fn morph(
        &self,
        positions: &mut Rc<Vec<DVec3>>,
        primitive: &Primitive,
        weights: &[f64],
    ) -> Result<(), String> {
        for (target, weight) in primitive.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            if let Some(index) = target.get("POSITION") {
                let shifts = self.buffers.read::<3>(*index)?;
                Rc::make_mut(positions)
                    .iter_mut()
                    .zip(shifts)
                    .for_each(|(own, shift)| *own += DVec3::from(shift) * weight);
            }
        }
        Ok(())
    }

    /// Moves the positions with their bones, into the file's own space.
    fn skin(&self, positions: &mut Rc<Vec<DVec3>>, primitive: &Primitive, skin: usize) -> Result<(), String> {
        let skin = item(&self.document.skins, skin, "skin")?;
        let binds =
            skin.inverse_bind_matrices.map_or(Ok(Vec::new()), |index| self.buffers.read::<16>(index))?;
        let bone = |joint: f64| {
            let node = *item(&skin.joints, joint as usize, "joint")?;
            let placed = item(self.placed, node, "node")?.ok_or("a bone is inside itself")?;
            Ok::<_, String>(
                placed.file_from_node
                    * binds.get(joint as usize).map_or(DMat4::IDENTITY, DMat4::from_cols_array),
            )
        };
        let (mut posed, attribute) =
            (vec![DVec3::ZERO; positions.len()], |name: String| primitive.attributes.get(&name));
        for (joints, weights) in
            (0..).map_while(|set| attribute(format!("JOINTS_{set}")).zip(attribute(format!("WEIGHTS_{set}"))))
        {
            let bindings =
                self.buffers.read::<4>(*joints)?.into_iter().zip(self.buffers.read::<4>(*weights)?);
            for ((posed, position), (joints, weights)) in posed.iter_mut().zip(positions.iter()).zip(bindings)
            {
                for (joint, weight) in joints.into_iter().zip(weights).filter(|(_, weight)| *weight != 0.0) {
                    *posed += bone(joint)?.transform_point3(*position) * weight;
                }
            }
        }
        *positions = Rc::new(posed);
        Ok(())
    }

    /// The node's triangles, in centimetres with Z up.
    pub fn triangles(&mut self, node: &Node, file_from_node: DMat4) -> Result<Vec<[Vec3; 3]>, String> {
        let (mut triangles, instances) = (Vec::new(), self.instances(node)?);
        for (primitive, mode, accessor) in surfaces(self.document, node)? {
            if !self.positions.contains_key(&accessor) {
                self.positions.insert(
                    accessor,
                    Rc::new(self.buffers.read::<3>(accessor)?.into_iter().map(DVec3::from).collect()),
                );
            }
            let mut positions = self.positions[&accessor].clone();
            let of_mesh = node.mesh.map_or(&[][..], |mesh| &self.document.meshes[mesh].weights);
            self.morph(&mut positions, primitive, node.weights.as_deref().unwrap_or(of_mesh))?;
            let skin = node.skin.filter(|_| primitive.attributes.contains_key("JOINTS_0"));
            skin.map(|skin| self.skin(&mut positions, primitive, skin)).transpose()?;
            let indices: Vec<_> = match primitive.indices {
                Some(index) => self.buffers.read::<1>(index)?.into_iter().map(|[own]| own as usize).collect(),
                None => (0..positions.len()).collect(),
            };
            // Bones alone place a skinned mesh; its node's own transform does not count.
            let level_from_node =
                self.level_from_file * if skin.is_some() { DMat4::IDENTITY } else { file_from_node };
            for instance in &instances {
                add(&mut triangles, &positions, &indices, mode, level_from_node * instance)?;
            }
        }
        Ok(triangles)
    }
}

fn add(
    triangles: &mut Vec<[Vec3; 3]>,
    positions: &[DVec3],
    indices: &[usize],
    mode: u32,
    transform: DMat4,
) -> Result<(), String> {
    let corner = |at: usize| {
        let position = positions.get(indices[at]).ok_or("a triangle names a vertex that is not there");
        position.map(|position| transform.transform_point3(*position).as_vec3())
    };
    // A mirrored node turns its triangles inside out.
    let is_mirrored = transform.determinant() < 0.0;
    for n in 0..triangles_in(indices.len(), mode) {
        let [a, b, c] = match mode {
            STRIP => [n, n + 1 + n % 2, n + 2 - n % 2],
            FAN => [0, n + 1, n + 2],
            _ => [3 * n, 3 * n + 1, 3 * n + 2],
        };
        let (b, c) = if is_mirrored { (c, b) } else { (b, c) };
        triangles.push([corner(a)?, corner(b)?, corner(c)?]);
    }
    Ok(())
}
