use super::glb_writer::{box_triangles, glb};
use super::*;
use crate::run::tests::{assert_near, play};
use crate::run::{Scene, built_in};
use crate::scene::{Body, BodyKind, Shape};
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

/// The scene with all its fixed bodies as one mesh.
fn meshed(mut scene: Scene, cuts: u32) -> Scene {
    let fixed: Vec<_> =
        scene.bodies.extract_if(.., |body| !matches!(body.kind, BodyKind::Prop { .. })).collect();
    let of_body = |body: &Body| {
        let (position, rotation) = body.pose();
        body.shape
            .pieces()
            .flat_map(|piece| box_triangles(position + rotation * piece.centre, piece.size, rotation, cuts))
            .collect::<Vec<_>>()
    };
    let level = Some(read(glb(&fixed.iter().flat_map(of_body).collect::<Vec<_>>(), "")).unwrap());
    scene.bodies.push(Body {
        climbable: true,
        ..Body::new("level", Shape::Mesh { path: String::new(), level }, DVec3::ZERO)
    });
    scene
}

#[test]
fn a_meshed_room_gives_the_same_impacts_as_its_boxes() {
    for name in built_in::names().filter(|name| name.starts_with("carry")) {
        let mut scene = built_in::named(name).unwrap();
        for ((loadout, actor), (cuts, hz)) in scene
            .actor
            .blueprint()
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
    let mesh = read(crate_glb(r#", "scale": [-2, 1, 1], "translation": [0, 1, 3]"#)).unwrap().mesh;
    assert_eq!(
        mesh.bounds_cm.map(|corner| corner.round().to_array()),
        [[-220.0, -320.0, 100.0], [-180.0, -280.0, 200.0]]
    );
    let down_cm = mesh.first_hit(glam::vec3(-200.0, -295.0, 500.0), Vec3::NEG_Z).unwrap();
    assert_near!(down_cm.into(), 300.0, 0.01);
}

#[test]
fn a_sparse_interleaved_strip_reads() {
    let mesh = read(FIXTURE).unwrap().mesh;
    assert_eq!(
        (mesh.triangles.len(), mesh.bounds_cm.map(|corner| corner.to_array())),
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
