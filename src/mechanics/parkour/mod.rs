//! May I climb this?

#[cfg(feature = "cli")]
pub(crate) mod actor;
mod verdict;

pub use verdict::{Climb, ClimbCheck, ClimbSenses};

use crate::cvar::{Kind, cvars};

cvars! {
    /// The `Parkour.*` CVars.
    pub struct ParkourTuning {
        trace_distance_cm: f64 = 600.0, "Parkour.TraceDistance", "cm", Kind::float(50.0..=1500.0, 0.0..=1e4),
            "The length of the forward rays. Too low and the side rays miss a wall met at an angle; too high only costs more.";
        max_front_angle_deg: f64 = 60.0, "Parkour.MaxFrontAngle", "deg", Kind::float(0.0..=90.0, 0.0..=90.0),
            "The angle between the facing and the wall's reversed normal must be below this. Too low asks for lining up; too high climbs what is only passed.";
        max_distance_cm: f64 = 150.0, "Parkour.MaxDistance", "cm", Kind::float(40.0..=400.0, 0.0..=1e4),
            "The furthest that the obstacle may be, along the centre ray. Too low needs a nose to the wall; too high pulls the runner across the room.";
        side_offset_cm: f64 = 30.0, "Parkour.SideOffset", "cm", Kind::float(0.0..=100.0, 0.0..=1000.0),
            "How far the side rays are from the centre one. Too low climbs with a hand in the air; too high refuses narrow ledges.";
        normal_tolerance_deg: f64 = 1.0, "Parkour.NormalTolerance", "deg", Kind::float(0.0..=45.0, 0.0..=180.0),
            "How far the three forward normals may differ. Too low refuses curved walls; too high climbs into corners.";
        max_height_cm: f64 = 220.0, "Parkour.MaxHeight", "cm", Kind::float(90.0..=400.0, 0.0..=5000.0),
            "The highest top that is climbed, from the feet. Too low fences the player in; too high makes walls meaningless.";
        vault_thickness_cm: f64 = 60.0, "Parkour.VaultThickness", "cm", Kind::float(0.0..=200.0, 0.0..=5000.0),
            "An obstacle up to this thick is vaulted, and a thicker one mantled. Too low perches on fences; too high leaps whole tables.";
        climb_sec: f64 = 0.7, "Parkour.ClimbSec", "s", Kind::float(0.1..=2.0, 0.0..=60.0),
            "How long a vault or a mantle takes. Too low teleports; too high takes control away.";
        max_drop_cm: f64 = 150.0, "Parkour.MaxDrop", "cm", Kind::float(0.0..=500.0, 0.0..=1e4),
            "How far below the feet a vault may land. Too low refuses a fence on a slope; too high vaults off cliffs.";
        attack_sec: f64 = 0.5, "Parkour.AttackSec", "s", Kind::float(0.0..=2.0, 0.0..=60.0),
            "How long an attack keeps the runner from climbing. Too low lets a climb cancel it; too high eats presses.";
        hurt_sec: f64 = 0.6, "Parkour.HurtSec", "s", Kind::float(0.0..=2.0, 0.0..=60.0),
            "How long a fall of more than the runner's height keeps it from climbing. Too low makes falls free; too high eats presses.";
    }
}
