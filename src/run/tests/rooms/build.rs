//! Random rooms, items and input, each from one seed.

use crate::physics::heading;
use crate::run::Scene;
use crate::run::tests::{across, block, on_floor};
use crate::scene::level::Level;
use crate::scene::{Body, BodyKind, Shape};
use glam::{DVec2, DVec3};

pub(super) const HALF_ROOM_CM: f64 = 600.0;
pub(super) const LEG_SEC: f64 = 1.2;

pub(super) struct Dice(pub fastrand::Rng);

impl Dice {
    pub fn within(&mut self, low: f64, high: f64) -> f64 {
        low + self.0.f64() * (high - low)
    }

    /// Small values are as likely as large ones.
    fn spread(&mut self, low: f64, high: f64) -> f64 {
        self.within(low.ln(), high.ln()).exp()
    }
}

/// A group of bodies that are placed and turned together.
struct Group {
    centre: DVec2,
    yaw_deg: f64,
    text: String,
}

impl Group {
    fn add(&mut self, shape: String, offset: DVec3, turn_deg: f64, extra: &str) {
        let [x, y] = (self.centre + heading(self.yaw_deg).rotate(offset.truncate())).to_array();
        self.text += &format!(
            "(shape: {shape}, at: ({x}, {y}, {}), yaw: {}, {extra}),",
            offset.z,
            self.yaw_deg + turn_deg
        );
    }

    /// `shape` is `Box` or `Ramp`, and `foot` the middle of its base.
    fn solid(&mut self, shape: &str, size: [f64; 3], foot: [f64; 3], turn_deg: f64, extra: &str) {
        let centre = DVec3::from(foot) + DVec3::Z * size[2] / 2.0;
        self.add(format!("{shape}(size: ({}, {}, {}))", size[0], size[1], size[2]), centre, turn_deg, extra);
    }

    fn cuboid(&mut self, size: [f64; 3], foot: [f64; 3]) {
        self.solid("Box", size, foot, 0.0, "");
    }

    fn pitched(&mut self, size: [f64; 3], foot: [f64; 3], turn_deg: f64, pitch_deg: f64) {
        self.solid("Box", size, foot, turn_deg, &format!("pitch: {pitch_deg}"));
    }

    /// A ceiling at about the height of a head, level or pitched.
    fn roof(&mut self, dice: &mut Dice) {
        let pitch_deg = if dice.0.bool() { 0.0 } else { dice.within(-12.0, 12.0) };
        self.pitched(
            [320.0, 320.0, 10.0],
            [0.0, 0.0, dice.within(178.0, 250.0)],
            dice.within(0.0, 360.0),
            pitch_deg,
        );
    }

    fn furnish(&mut self, dice: &mut Dice, has_props: bool) {
        let (a, b) = (dice.0.f64(), dice.0.f64());
        match dice.0.u8(0..14) {
            0 => self.cuboid([1.0 + a * 20.0, 100.0 + b * 200.0, 300.0], [0.0; 3]),
            // A tiled wall, whose seams may stand proud.
            1 => (0..18).for_each(|n| {
                let proud_cm = if a < 0.5 { 0.0 } else { dice.within(0.0, 0.4) };
                self.cuboid(
                    [10.0, 50.0, 70.0],
                    [proud_cm, f64::from(n / 3) * 50.0 - 125.0, f64::from(n % 3) * 70.0],
                );
            }),
            // A corner, narrow or wide, that opens toward -X.
            2 => [-1.0, 1.0].into_iter().for_each(|side| {
                let turn_deg = 180.0 + side * (10.0 + a * 75.0);
                self.solid(
                    "Box",
                    [220.0, 10.0, 300.0],
                    (heading(turn_deg) * 100.0).extend(0.0).into(),
                    turn_deg,
                    "",
                );
            }),
            3 => self.cuboid([30.0 + b * 200.0, 200.0, 3.0 + a * 120.0], [0.0; 3]),
            4 => {
                let (riser, tread) = (8.0 + a * 36.0, 4.0 + b * 36.0);
                self.add(
                    format!("Stairs(riser: {riser}, tread: {tread}, count: 6, width: 200)"),
                    DVec3::Z * riser * 3.0,
                    0.0,
                    "",
                );
            }
            5 => self.solid("Ramp", [80.0 + a * 170.0, 200.0, 20.0 + b * 180.0], [0.0; 3], 0.0, ""),
            6 => self.cuboid([250.0, 200.0, 4.0 + b * 20.0], [0.0, 0.0, 45.0 + a * 200.0]),
            7 => self.pitched([250.0, 200.0, 10.0], [0.0, 0.0, b * 120.0], 0.0, a * 160.0 - 80.0),
            // A slope from 0.5% up, under a ceiling.
            8 | 9 => {
                self.solid("Ramp", [320.0, 300.0, 320.0 * dice.spread(0.005, 0.9)], [0.0; 3], 0.0, "");
                self.roof(dice);
            }
            // A valley, level or narrowing.
            10 => [-1.0, 1.0].into_iter().for_each(|side| {
                let turn_deg = side * (90.0 - (b * 20.0 - 5.0).max(0.0));
                self.solid("Ramp", [100.0, 300.0, 40.0 + a * 260.0], [0.0, side * 62.0, 0.0], turn_deg, "");
            }),
            // A gap beside a ledge, with a way up.
            11 => {
                let height_cm = 30.0 + a * 110.0;
                self.solid("Ramp", [150.0, 200.0, height_cm], [-75.0, 0.0, 0.0], 0.0, "");
                self.cuboid([60.0, 200.0, height_cm], [30.0, 0.0, 0.0]);
                self.cuboid([10.0, 200.0, 400.0], [105.0 + b * 100.0, 0.0, 0.0]);
            }
            12 if has_props => self.solid(
                "Box",
                [40.0 + a * 60.0, 50.0, 30.0 + b * 90.0],
                [0.0; 3],
                0.0,
                "kind: Prop(mass_kg: 20)",
            ),
            // Rubble.
            _ => (0..8).for_each(|_| {
                let size = [(); 3].map(|()| dice.within(8.0, 70.0));
                let foot = [dice.within(-100.0, 100.0), dice.within(-100.0, 100.0), dice.within(-30.0, 10.0)];
                self.pitched(size, foot, dice.within(0.0, 360.0), dice.within(-50.0, 50.0));
            }),
        }
    }
}

fn item(dice: &mut Dice) -> String {
    let [depth, width, height] = [90.0, 90.0, 170.0].map(|most| dice.within(10.0, most));
    let (reach, centre) =
        (34.0 + depth / 2.0 + dice.within(0.0, 40.0), dice.within(0.0, 110.0) + height / 2.0);
    let yaw = if dice.0.bool() { 0.0 } else { dice.within(-90.0, 90.0) };
    format!(
        "item: (size: ({depth}, {width}, {height}), reach: {reach}, height: {centre}, yaw: {yaw}, health: 1e6)"
    )
}

/// Five legs of walking in a closed room. The first is straight at one of its furnishings.
pub(super) fn room(dice: &mut Dice) -> Scene {
    let (has_props, mut way_deg, mut bodies) = (dice.0.u8(0..4) == 0, 0.0, String::new());
    for _ in 0..dice.0.u8(3..9) {
        way_deg = dice.within(0.0, 360.0);
        let yaw_deg = [0.0, 90.0, way_deg, way_deg + dice.within(-30.0, 30.0), dice.within(0.0, 360.0)]
            [dice.0.usize(0..5)];
        let mut group =
            Group { centre: heading(way_deg) * dice.within(400.0, 500.0), yaw_deg, text: String::new() };
        group.furnish(dice, has_props);
        bodies += &group.text;
    }
    for at in [-HALF_ROOM_CM - 20.0, HALF_ROOM_CM] {
        bodies += &(across(at, 20.0, 900.0) + &block([-700.0, at, 0.0], [700.0, at + 20.0, 900.0]));
    }
    let mut input = String::new();
    for leg in 0..5 {
        let [x, y] = (heading(way_deg) * if leg == 0 { 1.0 } else { dice.within(0.2, 1.0) }).to_array();
        let (face, spin) =
            (if dice.0.f64() < 0.6 { way_deg } else { dice.within(0.0, 360.0) }, dice.within(-180.0, 180.0));
        input +=
            &format!("(at_sec: {}, walk: ({x}, {y}), face: {face}, spin: {spin}),", f64::from(leg) * LEG_SEC);
        way_deg += if dice.0.bool() { dice.within(-60.0, 60.0) } else { dice.within(0.0, 360.0) };
    }
    let item = if dice.0.u8(0..3) == 0 { String::new() } else { item(dice) };
    on_floor(&item, &bodies, &input, 5.0 * LEG_SEC)
}

pub(super) const FACES: [[usize; 4]; 6] =
    [[4, 5, 7, 6], [0, 2, 3, 1], [1, 3, 7, 5], [0, 4, 6, 2], [2, 6, 7, 3], [0, 1, 5, 4]];

/// The corners of each convex piece of a body, with bit 0 of an index for X, bit 1 for Y and bit 2 for Z.
pub(super) fn corners(body: &Body) -> impl Iterator<Item = [DVec3; 8]> {
    let (position, rotation) = body.pose();
    body.shape.pieces().map(move |piece| {
        std::array::from_fn(|n| {
            let is_high = [n & 1 != 0, n & 2 != 0, n & 4 != 0 && !(piece.is_wedge && n & 1 == 0)];
            position
                + rotation
                    * (piece.centre + piece.size * DVec3::from(is_high.map(|own| f64::from(own) - 0.5)))
        })
    })
}

/// The scene with all its fixed bodies as one mesh, each face cut into `cuts` by `cuts` squares.
pub(crate) fn meshed(mut scene: Scene, cuts: u32) -> Scene {
    let mut triangles = Vec::new();
    for body in scene.bodies.extract_if(.., |body| !matches!(body.kind, BodyKind::Prop { .. })) {
        for [a, b, c, d] in corners(&body).flat_map(|own| FACES.map(|face| face.map(|n| own[n]))) {
            let at = |u: u32, v: u32| {
                let [u, v] = [u, v].map(|n| f64::from(n) / f64::from(cuts));
                a.lerp(b, u).lerp(d.lerp(c, u), v)
            };
            for (u, v) in (0..cuts).flat_map(|u| (0..cuts).map(move |v| (u, v))) {
                triangles.extend([
                    [at(u, v), at(u + 1, v), at(u + 1, v + 1)],
                    [at(u, v), at(u + 1, v + 1), at(u, v + 1)],
                ]);
            }
        }
    }
    let level = Body::new("level", Shape::of_level(Level::of_triangles(&triangles)), DVec3::ZERO);
    scene.bodies.push(Body { climbable: true, ..level });
    scene
}
