//! The tick against walls of triangles, and in a level that `LEVEL` names.

use super::room::Room;
use super::stock::Stock;
use super::{Route, race};
use feelbench::internal::{Ticker, glb_of, read_level};
use std::path::Path;
use std::time::Instant;

const WARDROBE: &str = "(size: (55, 90, 170), reach: 68, height: 105)";
const MICROWAVE: &str = "(size: (50, 40, 30), reach: 75, height: 25)";

fn scene_text([x, y, z]: [f64; 3], item: &str, bodies: &str) -> String {
    let actor = format!("Carrier(at: ({x}, {y}, {z}), item: {item})");
    format!(
        "Scene(version: 2, duration_sec: 10.0, values: {{\"Padding\": 1.0}}, actor: {actor}, bodies: [{bodies}])"
    )
}

fn mesh_body(path: &Path) -> String {
    format!(
        "(shape: Mesh(path: {:?}), at: (0, 0, 0))",
        dunce::canonicalize(path).expect("the level is there")
    )
}

/// A wall of 400 by 300 cm in 800 triangles, whose corners stand up to `rough_cm` out of its plane.
fn wall(rough_cm: f64) -> Vec<[[f64; 3]; 3]> {
    let corner = |across: u32, up: u32| {
        let noise = (f64::from(across * 31 + up * 17).sin() * 43_758.5).fract();
        [200.0 + rough_cm * noise, f64::from(across) * 20.0 - 200.0, f64::from(up) * 15.0]
    };
    let square = |(u, v)| {
        [
            [corner(u, v), corner(u, v + 1), corner(u + 1, v + 1)],
            [corner(u, v), corner(u + 1, v + 1), corner(u + 1, v)],
        ]
    };
    (0..20).flat_map(|u| (0..20).map(move |v| (u, v))).flat_map(square).collect()
}

pub fn walls() {
    let folder = tempfile::tempdir().expect("there is a folder for temporary files");
    let meshes = [0.0, 2.0].map(|rough_cm| {
        let path = folder.path().join(format!("{rough_cm}.glb"));
        std::fs::write(&path, glb_of(&wall(rough_cm))).expect("it can be written");
        mesh_body(&path)
    });
    let routes: [(_, Route); 2] = [
        ("pressed to", |_| ([1.0, 0.0], 0.0)),
        ("rubbed along", |tick| ([0.9, if (tick + 15) % 60 < 30 { 0.4 } else { -0.4 }], 0.0)),
    ];
    for (name, route) in routes {
        let [mut a, mut b, mut c] =
            ["(shape: Box(size: (20, 400, 300)), at: (210, 0, 150))", &meshes[0], &meshes[1]].map(|wall| {
                let bodies = format!("(shape: Box(size: (4000, 4000, 20)), at: (0, 0, -10)), {wall}");
                Ticker::measuring(&scene_text([0.0; 3], WARDROBE, &bodies))
            });
        let [boxed, flat, rough] =
            race(route, [&mut |x, y| a.tick(x, y), &mut |x, y| b.tick(x, y), &mut |x, y| c.tick(x, y)]);
        let ends_cm = [&mut a, &mut b, &mut c].map(|own| own.metric("end_x_cm").unwrap_or(f64::NAN));
        println!(
            "a wardrobe {name} a wall: a box {boxed:.2} µs; flat triangles {flat:.2} µs, {:.1} times; rough ones {rough:.2} µs, {:.1} times",
            flat / boxed,
            rough / boxed
        );
        println!("  they end at x = {ends_cm:.0?} cm");
    }
}

/// Straight ahead until it turns, every one and a half seconds, to a new way.
fn roaming(tick: usize) -> ([f64; 2], f64) {
    let face_deg = (tick / 90 * (tick / 90) * 47 % 360) as f64;
    ([face_deg.to_radians().cos(), face_deg.to_radians().sin()], face_deg)
}

pub fn level(path: &Path) {
    let (triangles, start_cm) = read_level(path);
    let text = scene_text(start_cm, MICROWAVE, &mesh_body(path));
    let (mut ours, mut room) =
        (Ticker::measuring(&text), Ticker::measuring(&Room::with_boxes(43).scene_text()));
    let mut stock = Stock::in_level(&triangles, start_cm.map(|cm| cm as f32));
    let [level, boxes, theirs] = race(
        roaming,
        [&mut |x, y| ours.tick(x, y), &mut |x, y| room.tick(x, y), &mut |x, y| stock.tick(x, y)],
    );
    println!(
        "roaming {} triangles: ours {level:.2} µs, {:.1} times the room of boxes at {boxes:.2} µs; stock {theirs:.2} µs",
        triangles.len(),
        level / boxes
    );
    let height_cm = ours.metric("end_z_cm").unwrap_or(f64::NAN);
    println!(
        "  they end at z = {height_cm:.0} and {:.0} cm; ours had {:?} impacts",
        stock.centre.z * 100.0,
        ours.metric("impacts")
    );
    let replay_ms = |_| {
        let (start, mut run) = (Instant::now(), Ticker::recording(&text));
        (0..600).map(roaming).for_each(|(walk, face_deg)| run.tick(walk, face_deg));
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut times_ms: Vec<_> = (0..21).map(replay_ms).collect();
    times_ms.sort_by(f64::total_cmp);
    println!("  10 s replayed, recording everything: {:.1} ms", times_ms[10]);
}
