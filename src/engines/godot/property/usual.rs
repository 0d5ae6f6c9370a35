//! The properties of Godot's own nodes that are offered unasked: the player's, its camera's, its timers' and its wheels'.

use super::address::{Address, as_name};
use super::nodes::Layouts;
use crate::engines::godot::classes;
use crate::engines::godot::tree::{Object, joined};
use crate::engines::godot::tunable::{Rank, Tunable};

const WHEEL: &str = "VehicleWheel3D";
/// How many nodes of the player's, and how many cameras, are looked at.
const MAX_NODES: usize = 64;

/// Each class, and its properties that decide feel.
const USUAL: [(&str, &[&str]); 8] = [
    ("Timer", &["wait_time"]),
    ("VehicleBody3D", &["mass", "gravity_scale", "linear_damp", "angular_damp"]),
    ("RigidBody2D", &["physics_material_override:friction", "physics_material_override:bounce"]),
    ("RigidBody3D", &["physics_material_override:friction", "physics_material_override:bounce"]),
    (
        WHEEL,
        &[
            "wheel_friction_slip",
            "wheel_roll_influence",
            "wheel_rest_length",
            "suspension_travel",
            "suspension_stiffness",
            "suspension_max_force",
            "damping_compression",
            "damping_relaxation",
        ],
    ),
    (
        "Camera2D",
        &[
            "position_smoothing_enabled",
            "position_smoothing_speed",
            "zoom.x",
            "zoom.y",
            "offset.x",
            "offset.y",
        ],
    ),
    ("Camera3D", &["fov"]),
    ("SpringArm3D", &["spring_length"]),
];

fn is_of_camera(node: &Object) -> bool {
    ["Camera2D", "Camera3D", "SpringArm3D"].iter().any(|class| classes::is_a(node.class(), class))
}

/// The path of the nodes that share a node's slider, which is all of a vehicle's wheels.
fn shared_path(node: &Object, nodes: &[Object]) -> String {
    let parent = |node: &Object| node.path.rsplit_once('/').map_or(".", |(parent, _)| parent).to_owned();
    let wheels = nodes.iter().filter(|other| other.class() == WHEEL && parent(other) == parent(node));
    let shared = wheels.fold(node.name(), |shared, wheel| {
        let end = shared
            .char_indices()
            .find(|(at, letter)| !wheel.name().starts_with(&shared[..at + letter.len_utf8()]));
        end.map_or(shared, |(at, _)| &shared[..at])
    });
    joined(&parent(node), &format!("{shared}*"))
}

/// The usual values of the player at a path in a scene. `is_played` says whether that is the played scene.
pub(in crate::engines::godot) fn usual_values(
    layouts: &Layouts,
    scene: &str,
    is_played: bool,
    player: &Object,
) -> Vec<Tunable> {
    let nodes = &layouts.layout(scene).nodes;
    let value = |path: &str, property: &str| {
        // A scene that is spawned is known by its root's name.
        let shown = if !is_played && player.path == "." { joined(player.name(), path) } else { path.into() };
        let name = as_name(&format!("{shown}:{property}"));
        layouts.tunable_at(&name, &layouts.place_in(scene, path)?, &Address::parse(&name).ok()?).ok()
    };
    let properties = |node: &Object| {
        let class = node.class().to_owned();
        USUAL
            .iter()
            .filter(move |(base, _)| classes::is_a(&class, base))
            .flat_map(|(_, properties)| *properties)
    };
    let has_any =
        |node: &&Object| (node.is_within(player) || is_of_camera(node)) && properties(node).next().is_some();
    let mut tunables = Vec::<Tunable>::new();
    for node in nodes.iter().filter(has_any).take(MAX_NODES) {
        let rank = if is_of_camera(node) { Rank::Camera } else { Rank::Player };
        for property in properties(node) {
            let is_even =
                |shared: &Tunable| shared.others.iter().all(|own| own.cvar.default == shared.cvar.default);
            let shared =
                (node.class() == WHEEL).then(|| value(&shared_path(node, nodes), property)).flatten();
            let Some(tunable) = shared.filter(is_even).or_else(|| value(&node.path, property)) else {
                continue;
            };
            if tunables.iter().all(|earlier| !earlier.cvar.name.eq_ignore_ascii_case(&tunable.cvar.name)) {
                tunables.push(Tunable { rank, ..tunable });
            }
        }
    }
    tunables
}
