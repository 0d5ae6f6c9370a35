use super::glb_writer::{box_triangles, glb};
use super::*;
use crate::run::built_in;
use crate::run::tests::{assert_near, meshed, play};
use glam::{DQuat, DVec3};
use proptest::prelude::*;

const FIXTURE: &str = include_str!("../../../tests/fixtures/v1/level.gltf");

fn read(bytes: impl AsRef<[u8]>) -> Result<Level, FileError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("level"), bytes).unwrap();
    Level::read(&folder.path().join("level"))
}

fn crate_glb(node: &str) -> Vec<u8> {
    glb(&box_triangles(DVec3::new(100.0, 0.0, 50.0), DVec3::new(20.0, 40.0, 100.0), DQuat::IDENTITY, 1), node)
}

#[test]
fn a_meshed_room_gives_the_same_impacts_as_its_boxes() {
    for name in built_in::names().filter(|name| name.starts_with("carry")) {
        let mut scene = built_in::named(name, crate::testing::registry()).unwrap();
        for ((loadout, actor), (cuts, hz)) in scene
            .actor
            .loadouts()
            .into_iter()
            .take(3)
            .flat_map(|own| [(own.clone(), (1, 60)), (own, (7, 30))])
        {
            scene.actor = actor;
            let (boxes, mesh) = (play(&scene, "", hz), play(&meshed(scene.clone(), cuts), "", hz));
            for (metric, within) in
                [("impacts", 0.0), ("item_health", 0.0), ("max_penetration_cm", 0.5), ("end_z_cm", 0.1)]
            {
                assert_near!(
                    mesh.number(metric),
                    boxes.number(metric),
                    within,
                    "{metric} in {name} with the {loadout}, {cuts} cuts"
                );
            }
            assert_eq!(
                mesh.metric("first_impact_sec"),
                boxes.metric("first_impact_sec"),
                "{name} with the {loadout}"
            );
        }
    }
}

#[test]
fn a_meshed_step_is_exact_a_meshed_cliff_is_not_climbed_and_a_meshed_fence_is_vaulted() {
    let end = |actor: &str, body: &str, metric| {
        let floor = "(shape: Box(size: (4000, 4000, 20)), at: (0, 0, -10))";
        let text = format!(
            "Scene(version: 1, duration_sec: 2, actor: {actor}(at: (0, 0, 0)), bodies: [{floor}, {body}], input: [(at_sec: 0, walk: (1, 0), action: true)])"
        );
        play(&meshed(crate::run::tests::parse(&text), 30), "", 60).number(metric)
    };
    let step = |height: f64| {
        end(
            "Carrier",
            &format!("(shape: Box(size: (2000, 900, {height})), at: (1200, 0, {}))", height / 2.0),
            "end_z_cm",
        )
    };
    assert_eq!([step(44.0).round(), step(46.0).round()], [44.0, 0.0]);
    let slope = |pitch| {
        end(
            "Carrier",
            &format!("(shape: Box(size: (1400, 900, 20)), at: (300, 0, 0), pitch: {pitch})"),
            "end_z_cm",
        )
    };
    assert!(slope(30) > 200.0 && slope(60) < 46.0);
    assert_eq!(end("Runner", "(shape: Box(size: (30, 800, 110)), at: (75, 0, 55))", "accepted"), 1.0);
}

#[test]
fn nodes_move_and_mirror_a_mesh_without_turning_it_inside_out() {
    let mesh = read(crate_glb(r#", "scale": [-2, 1, 1], "translation": [0, 1, 3]"#)).unwrap().mesh.clone();
    assert_eq!(
        mesh.bounds_cm.map(|corner| corner.round().to_array()),
        [[-220.0, -320.0, 100.0], [-180.0, -280.0, 200.0]]
    );
    let down_cm = mesh.first_hit(glam::vec3(-200.0, -295.0, 500.0), Vec3::NEG_Z).unwrap();
    assert_near!(down_cm.into(), 300.0, 0.01);
}

#[test]
fn a_sparse_interleaved_strip_reads() {
    let mesh = read(FIXTURE).unwrap().mesh.clone();
    assert_eq!(
        (mesh.triangles().len(), mesh.bounds_cm.map(|corner| corner.to_array())),
        (2, [[-1000.0, -1000.0, 0.0], [2000.0, 1000.0, 0.0]])
    );
    assert!(
        [-500.0, 500.0].iter().all(|x| mesh.first_hit(glam::vec3(*x, 0.0, 9.0), Vec3::NEG_Z).is_some()),
        "both face up"
    );
}

#[test]
fn a_broken_level_says_what_is_wrong() {
    let whole = crate_glb("");
    for (bytes, word) in [
        (whole[..whole.len() - 9].to_vec(), "cut short"),
        (crate_glb(r#", "children": [0]"#), "inside itself"),
        (crate_glb(r#", "scale": [1e30, 1, 1]"#), "10 km"),
        (FIXTURE.replace("data:application/octet-stream;base64,", "gone.bin").into(), "buffer 0 is missing"),
        (
            FIXTURE
                .replace("\"asset\"", "\"extensionsRequired\": [\"KHR_draco_mesh_compression\"], \"asset\"")
                .into(),
            "KHR_draco",
        ),
        (FIXTURE.replace("\"count\": 4", "\"count\": 40").into(), "shorter"),
        (FIXTURE.replace("\"count\": 4", "\"count\": 4000000000").into(), "limit"),
        (
            FIXTURE
                .replace("\"count\": 4", "\"count\": 13000000")
                .replace("\"mode\": 5", "\"indices\": 1")
                .replace("\"byteOffset\": 4}}", r#""byteOffset": 4}}}, {"bufferView": 1, "componentType": 5125, "count": 3, "type": "SCALAR""#)
                .into(),
            "more vertices",
        ),
        ("[".repeat(100_000).into(), "not valid glTF"),
    ] {
        let error = read(bytes).unwrap_err().to_string();
        assert!(error.contains(word), "{error}");
    }
}

/// A document whose one mesh is an upright triangle at the origin, 1 m wide and tall. Accessor 0 holds its
/// positions, and the others `numbers`: floats with their item's type.
fn document(numbers: &[(&str, &[f32])], fields: &str) -> String {
    use base64::Engine;
    let all = [&[("VEC3", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0][..])], numbers].concat();
    let (mut bytes, mut accessors) = (Vec::new(), Vec::new());
    for (shape, own) in all {
        let count = own.len()
            / [("VEC3", 3), ("VEC4", 4), ("MAT4", 16)].iter().find(|(name, _)| *name == shape).unwrap().1;
        let offset = bytes.len();
        accessors.push(format!(r#"{{"bufferView": 0, "byteOffset": {offset}, "componentType": 5126, "count": {count}, "type": "{shape}"}}"#));
        bytes.extend(own.iter().flat_map(|number| number.to_le_bytes()));
    }
    let (length, data, accessors) =
        (bytes.len(), base64::prelude::BASE64_STANDARD.encode(bytes), accessors.join(","));
    let mesh = if fields.contains("meshes") {
        ""
    } else {
        r#""meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],"#
    };
    format!(
        r#"{{"accessors": [{accessors}], "bufferViews": [{{"buffer": 0, "byteLength": {length}}}],
        "buffers": [{{"uri": "data:;base64,{data}"}}], {mesh} {fields}}}"#
    )
}

/// Its triangles, the height of its top, and its warnings.
fn facts(text: String) -> (usize, f32, String) {
    let level = read(text).unwrap();
    (level.mesh.triangles().len(), level.mesh.bounds_cm[1].z.round(), level.warnings.concat())
}

#[test]
fn instances_morphs_skins_and_quantized_positions_are_placed_as_the_file_shows_them() {
    let instanced = r#""nodes": [{"mesh": 0, "translation": [0, 10, 0],
        "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1, "SCALE": 2}}}}]"#;
    let copies = [("VEC3", &[0.0, 0.0, 0.0, 0.0, 3.0, 0.0][..]), ("VEC3", &[1.0, 1.0, 1.0, 2.0, 2.0, 2.0])];
    assert_eq!(facts(document(&copies, instanced)), (2, 1500.0, String::new()));

    let mesh = r#""meshes": [{"weights": [1], "primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}]}]}]"#;
    for (weights, top_cm) in [("", 500.0), (r#", "weights": [0.5]"#, 300.0)] {
        let text = document(
            &[("VEC3", &[0.0, 4.0, 0.0].repeat(3))],
            &format!(r#"{mesh}, "nodes": [{{"mesh": 0 {weights}}}]"#),
        );
        assert_eq!(facts(text).1, top_cm);
    }

    // The bone is 7 m up and was bound 2 m up. The node's own 100 m do not count.
    let skinned = r#""meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]}],
        "skins": [{"joints": [1], "inverseBindMatrices": 3}],
        "nodes": [{"mesh": 0, "skin": 0, "translation": [0, 100, 0]}, {"translation": [0, 7, 0]}]"#;
    let bind = glam::Mat4::from_translation(Vec3::Y * -2.0).to_cols_array();
    assert_eq!(
        facts(document(
            &[("VEC4", &[0.0; 12]), ("VEC4", &[1.0, 0.0, 0.0, 0.0].repeat(3)), ("MAT4", &bind)],
            skinned
        ))
        .1,
        600.0
    );

    // As bytes, the float 1.0 is 0, 0, 128, 63. From byte 7, the third item has that 128 for its Y.
    let bytes = document(&[], r#""extensionsRequired": ["KHR_mesh_quantization"], "nodes": [{"mesh": 0}]"#)
        .replace(
            r#""byteOffset": 0, "componentType": 5126"#,
            r#""byteOffset": 7, "normalized": true, "componentType": 5121"#,
        );
    assert_eq!(facts(bytes).1, (100.0f32 * 128.0 / 255.0).round());
}

#[test]
fn what_is_no_part_of_the_shape_is_not_read_and_what_is_left_out_is_named() {
    let nodes = r#""animations": [{"channels": [{"target": {"path": "pointer"}}]}], "scenes": [{"nodes": [0, 1, 2]}, {}],
        "extensionsRequired": ["KHR_node_visibility"],
        "nodes": [{"mesh": 0, "extras": "note"}, {"name": "Sky", "mesh": 0, "scale": [2e4, 2e4, 2e4]},
        {"children": [3], "extensions": {"KHR_node_visibility": {"visible": false}}}, {"name": "Marker", "mesh": 0}, {"name": "Spare", "mesh": 0}]"#;
    let (triangles, top_cm, warnings) = facts(document(&[], nodes));
    assert_eq!((triangles, top_cm), (1, 100.0));
    assert!(
        ["10 km: Sky", "hidden: Marker", "main scene: Spare"].iter().all(|words| warnings.contains(words)),
        "{warnings}"
    );
}

#[test]
fn a_collision_mesh_stands_in_for_what_is_drawn() {
    // Each is 1 m wide for each 1 of its scale, and stands as tall.
    let node = |(name, scale): &(&str, u32)| {
        format!(
            r#"{{"name": "{name}", "mesh": 0, "scale": [{scale}, {scale}, 1], "rotation": [0, 0.382683, 0, 0.92388]}}"#
        )
    };
    for (nodes, expected, left_out) in [
        (&[("Floor", 3), ("SM_Wall_01", 9), ("UCX_SM_Wall_01_02", 2)][..], (2, 300.0), "SM_Wall_01"),
        (&[("Floor", 30), ("Wall", 9), ("Wall-colonly.001", 2)], (2, 3000.0), "Wall"),
        (&[("Floor-col", 5), ("Bush", 6)], (1, 500.0), "Bush"),
    ] {
        let nodes: Vec<_> = nodes.iter().map(node).collect();
        let (triangles, top_cm, warnings) =
            facts(document(&[], &format!(r#""nodes": [{}]"#, nodes.join(","))));
        assert_eq!((triangles, top_cm), expected);
        assert!(warnings.ends_with(left_out), "{warnings}");
    }
}

fn scene_with(level: &[u8], bodies: &str) -> Result<crate::run::Scene, FileError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.glb"), level).unwrap();
    let text =
        format!("Scene(version: 1, duration_sec: 2, actor: Carrier(at: (0, 0, 5)), bodies: [{bodies}])");
    std::fs::write(folder.path().join("a.ron"), text).unwrap();
    crate::engines::open_scene(&folder.path().join("a.ron"), crate::testing::registry())
}

#[test]
fn a_scale_resizes_a_level_and_the_triangle_limit_is_the_whole_scenes() {
    let scene = scene_with(
        &crate_glb(r#", "scale": [1e4, 1e4, 1e4]"#),
        r#"(shape: Mesh(path: "a.glb", scale: 0.0002), at: (0, 0, 0))"#,
    )
    .unwrap();
    assert_near!(scene.levels().next().unwrap().mesh.bounds_cm[1].z.into(), 200.0, 0.01);
    assert!(scene.to_ron().contains("scale: 0.0002"));

    // 63,948 triangles: 62 of them are within the limit, and 63 are not.
    let fine = glb(&box_triangles(DVec3::ZERO, DVec3::splat(900.0), DQuat::IDENTITY, 73), "");
    let copies =
        |count| scene_with(&fine, &r#"(shape: Mesh(path: "a.glb"), at: (0, 0, -450)),"#.repeat(count));
    assert!(copies(62).is_ok() && copies(63).unwrap_err().to_string().contains("limit of 4000000"));
}

#[test]
fn a_floor_that_faces_down_holds_the_actor_and_a_prop() {
    let underside =
        box_triangles(DVec3::Z * 10.0, DVec3::new(2000.0, 2000.0, 20.0), DQuat::IDENTITY, 1).split_off(10);
    let bodies = r#"(shape: Box(size: (60, 60, 60)), at: (300, 0, 40), kind: Prop(mass_kg: 40)), (shape: Mesh(path: "a.glb"), at: (0, 0, 0))"#;
    let run = play(&scene_with(&glb(&underside, ""), bodies).unwrap(), "", 60);
    assert_near!(run.number("end_z_cm"), 0.0, 0.01);
    assert_near!(run.run().pose(crate::record::Label(0), usize::MAX).unwrap().0.z.into(), 30.0, 0.5);
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]
    #[test]
    fn a_damaged_level_never_panics(is_binary: bool, changes in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(b"0123456789-\0\xff".to_vec())), 1..4)) {
        let mut bytes = if is_binary { crate_glb("") } else { FIXTURE.into() };
        let places: Vec<_> = (0..bytes.len()).filter(|at| bytes[*at].is_ascii_digit() || *at < 20).collect();
        changes.into_iter().for_each(|(place, byte)| bytes[*place.get(&places)] = byte);
        if let Ok(level) = read(bytes) {
            prop_assert!(level.start_cm().iter().all(|cm| cm.is_finite()));
        }
    }
}
