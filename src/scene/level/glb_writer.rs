//! Levels for tests and benchmarks, made from boxes.

use glam::DVec3;

/// A box's faces, each cut into `cuts` by `cuts` squares.
#[cfg(any(test, feature = "gui"))]
pub(crate) fn box_triangles(centre: DVec3, size: DVec3, rotation: glam::DQuat, cuts: u32) -> Vec<[DVec3; 3]> {
    let mut triangles = Vec::new();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let [normal, across, up] = [0, 1, 2].map(|n| DVec3::AXES[(axis + n) % 3]);
        let at = |u: u32, v: u32| {
            let [u, v] = [u, v].map(|n| f64::from(n) / f64::from(cuts) - 0.5);
            centre + rotation * ((normal * side / 2.0 + across * u * side + up * v) * size)
        };
        for (u, v) in (0..cuts).flat_map(|u| (0..cuts).map(move |v| (u, v))) {
            triangles.extend([
                [at(u, v), at(u + 1, v), at(u + 1, v + 1)],
                [at(u, v), at(u + 1, v + 1), at(u, v + 1)],
            ]);
        }
    }
    triangles
}

/// A GLB file with no indices. `node` is more of its one node's JSON.
pub(crate) fn glb(triangles: &[[DVec3; 3]], node: &str) -> Vec<u8> {
    let numbers = triangles.iter().flatten().flat_map(|corner| [corner.x, corner.z, -corner.y]);
    let bin: Vec<u8> = numbers.flat_map(|cm| ((cm / 100.0) as f32).to_le_bytes()).collect();
    let (length, count) = (bin.len(), 3 * triangles.len());
    let json = format!(
        r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "nodes": [{{"mesh": 0 {node}}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}], "buffers": [{{"byteLength": {length}}}],
        "bufferViews": [{{"buffer": 0, "byteLength": {length}}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": {count}, "type": "VEC3"}}]}}"#
    );
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    gltf::Glb { header, json: json.into_bytes().into(), bin: Some(bin.into()) }
        .to_vec()
        .expect("it is written to memory")
}
