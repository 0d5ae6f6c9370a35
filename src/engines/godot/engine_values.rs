//! The values that are Godot's own: a body's properties, and gravity.

use super::anchor::{Anchor, MemberAnchor};
use super::draft::Draft;
use super::gather::{Gatherer, as_word};
use super::literal::Literal;
use super::settings::SETTINGS;
use super::site::Site;
use super::tree::Object;
use super::tunable::{Holder, Rank};
use crate::record::report::Space;
use crate::text::splice::newline_of;

/// A body's own property: its class without 2D or 3D, name, default in 3D and in 2D, range and help.
type BodyProperty = (&'static str, &'static str, [f64; 2], Option<(f64, f64)>, &'static str);

const QUARTER_TURN: Option<(f64, f64)> = Some((0.0, std::f64::consts::FRAC_PI_2));
#[allow(clippy::approx_constant, reason = "it is the text that Godot writes")]
const BODY_PROPERTIES: [BodyProperty; 7] = [
    ("CharacterBody", "floor_max_angle", [0.785398; 2], QUARTER_TURN, "The steepest slope that is a floor."),
    ("CharacterBody", "floor_snap_length", [0.1, 1.0], None, "How far down it looks for a floor to keep to."),
    (
        "CharacterBody",
        "safe_margin",
        [0.001, 0.08],
        Some((0.001, 0.25)),
        "The gap that it keeps from what it hits.",
    ),
    ("RigidBody", "mass", [1.0; 2], Some((0.1, 10.0)), "Its mass in kilograms."),
    ("RigidBody", "gravity_scale", [1.0; 2], None, "How much of the project's gravity it feels."),
    ("RigidBody", "linear_damp", [0.0; 2], Some((0.0, 10.0)), "How quickly it loses speed."),
    ("RigidBody", "angular_damp", [0.0; 2], Some((0.0, 10.0)), "How quickly it loses spin."),
];

impl<'a> Gatherer<'a> {
    /// Adds the engine's own properties of the player's body.
    pub fn add_body(&mut self, body: &Object<'a>, space: Space) {
        let path = self.sources.script_path(body).unwrap_or_default();
        let stem = self.stems.get(&*path).cloned().unwrap_or_else(|| as_word(body.name()).to_lowercase());
        let Some(first) = body.layers.first() else { return };
        for (_, name, defaults, range, help) in
            BODY_PROPERTIES.iter().filter(|(class, ..)| body.class().starts_with(class))
        {
            let cvar = format!("{stem}.{name}");
            let default = defaults[usize::from(space == Space::PIXELS)];
            let site = match body.property(name) {
                Some((layer, span)) => Site::of(layer.path, span),
                None => Site::new_property(*first, name, &format!("{default:?}")),
            };
            let draft = self.engine_draft(cvar.clone(), site);
            match draft
                .filter(|_| !self.sources.lineage(&path).any(|(_, script)| script.assigned.contains(*name)))
            {
                Some(mut draft) => {
                    let unit = if name.ends_with("angle") { "rad" } else { "" };
                    draft.entry.range = *range;
                    draft.entry.help = help.to_string();
                    draft.entry.unit = unit.into();
                    let layer = body.property(name).map_or(*first, |(layer, _)| layer);
                    draft.anchor = Anchor::Member(MemberAnchor {
                        script: if path.is_empty() { first.path.into() } else { path.clone() },
                        member: name.to_string(),
                        file: layer.path.into(),
                        owner: layer.section.owner(),
                        is_players: true,
                        player_scene: self.player_scene.clone(),
                    });
                    draft.holder = Holder { steps: vec![name.to_string()], ..body.holder(&self.scene) };
                    self.add(draft, Rank::Player, &format!("{stem} / {}", body.class()));
                }
                None => self.refuse(&cvar, (first.path, first.section.end), "is set by the body's script"),
            }
        }
    }

    /// Drafts one of the engine's numbers.
    fn engine_draft(&self, name: String, site: Site) -> Option<Draft> {
        let Literal::Number(number) = Literal::read(site.literal(self.sources)) else { return None };
        Some(Draft::of_number(name, &number, false, site))
    }

    pub fn add_gravity(&mut self, space: Space) {
        let (key, default, unit) = match space.is_flat() {
            true => ("2d/default_gravity", 980.0, "px/s²"),
            false => ("3d/default_gravity", 9.8, "m/s²"),
        };
        let file = &self.sources.resources[SETTINGS];
        let gap = newline_of(&file.text);
        let default = format!("{default:?}");
        let deciding = self.sources.deciding_setting(&format!("physics/{key}"));
        let site = match (&deciding, file.section("physics")) {
            (Some(line), _) => Site::of(line.file, line.span.clone()),
            (None, Some(section)) => {
                Site::to_add(SETTINGS, section.end, [&format!("{gap}{key}="), &default, ""])
            }
            (None, None) => Site::to_add(
                SETTINGS,
                file.text.len(),
                [&format!("{gap}[physics]{gap}{gap}{key}="), &default, gap],
            ),
        };
        let Some(mut draft) = self.engine_draft("project.gravity".into(), site) else { return };
        draft.entry.unit = unit.into();
        draft.entry.help = "The project's gravity. A character feels it only if its script reads it.".into();
        self.add(draft, Rank::Player, "project");
        if let Some(gravity) = self.tunables.last_mut().filter(|last| last.anchor == Anchor::Setting) {
            gravity.setting = Some(deciding.map_or(format!("physics/{key}"), |line| line.path));
        }
    }
}
