use super::level::Level;
use super::{Field, is_default};
use crate::physics::{Matter, Piece};
use crate::record::{BodyRole, Figure, Form, Role, RunBody, Tone};
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Body {
    #[serde(default)]
    pub name: String,
    pub shape: Shape,
    /// The centre of its bounds.
    pub at: [f64; 3],
    #[serde(default, skip_serializing_if = "is_default")]
    pub yaw: f64,
    /// A positive pitch raises the body's +X end.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pitch: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: BodyKind,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tags: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub climbable: bool,
    /// Makes the body a light, which is lit while this scale is above 0.
    #[serde(skip_serializing_if = "is_default")]
    pub light: Option<f64>,
}

/// Ramps and stairs rise toward the body's +X.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Shape {
    Box {
        size: [f64; 3],
    },
    Ramp {
        size: [f64; 3],
    },
    Stairs {
        riser: f64,
        tread: f64,
        count: u32,
        width: f64,
    },
    /// A wall with an opening at its foot, which is walked through along X.
    Doorway {
        size: [f64; 3],
        /// Its width and height. A frame of 1 cm is always left.
        opening: [f64; 2],
    },
    /// A glTF or GLB file. Its body's `at` is where the file's origin goes.
    Mesh {
        path: String,
        /// How many times as large it is as the file says.
        #[serde(default = "unscaled", skip_serializing_if = "is_unscaled")]
        scale: f64,
        #[serde(skip)]
        level: Option<Level>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum BodyKind {
    #[default]
    Static,
    Prop {
        mass_kg: f64,
    },
    /// Invisible in a game, and blocking.
    Volume,
    Pawn,
}

fn unscaled() -> f64 {
    1.0
}

fn is_unscaled(scale: &f64) -> bool {
    *scale == 1.0
}

impl Shape {
    /// The shape of a level that has been read.
    pub fn of_level(level: Level) -> Self {
        Self::Mesh { path: level.path.to_string_lossy().into(), scale: level.scale, level: Some(level) }
    }

    pub fn size(&self) -> DVec3 {
        match *self {
            Self::Box { size } | Self::Ramp { size } | Self::Doorway { size, .. } => size.into(),
            // Enough to hold it about its origin.
            Self::Mesh { ref level, .. } => level.as_ref().map_or(DVec3::ZERO, |level| {
                let [min, max] = level.mesh.bounds_cm;
                2.0 * min.abs().max(max.abs()).as_dvec3()
            }),
            Self::Stairs { riser, tread, count, width } => {
                DVec3::new(tread * f64::from(count), width, riser * f64::from(count))
            }
        }
    }

    /// Makes its bounds this size. Stairs keep their count, and a level keeps its size.
    pub fn resize(&mut self, to: DVec3) {
        match self {
            Self::Box { size } | Self::Ramp { size } | Self::Doorway { size, .. } => *size = to.into(),
            Self::Stairs { riser, tread, count, width } => {
                (*tread, *width, *riser) = (to.x / f64::from(*count), to.y, to.z / f64::from(*count));
            }
            Self::Mesh { .. } => {}
        }
    }

    pub fn level(&self) -> Option<&Level> {
        if let Self::Mesh { level, .. } = self { level.as_ref() } else { None }
    }

    pub fn piece_count(&self) -> usize {
        match *self {
            Self::Stairs { count, .. } => count as usize,
            Self::Box { .. } | Self::Ramp { .. } => 1,
            Self::Doorway { .. } => 3,
            Self::Mesh { .. } => 0,
        }
    }

    /// Its convex pieces, about the centre of its bounds.
    pub fn pieces(&self) -> impl Iterator<Item = Piece> {
        let size = self.size();
        (0..self.piece_count()).map(move |n| match *self {
            Self::Box { .. } | Self::Mesh { .. } => Piece { centre: DVec3::ZERO, size, is_wedge: false },
            Self::Ramp { .. } => Piece { centre: DVec3::ZERO, size, is_wedge: true },
            Self::Doorway { opening, .. } => {
                let width_cm = opening[0].min((size.y - 2.0).max(size.y / 2.0));
                let height_cm = opening[1].min((size.z - 1.0).max(size.z / 2.0));
                let (centre, size) = match [1.0, -1.0].get(n) {
                    Some(side) => {
                        (DVec3::Y * side * (size.y + width_cm) / 4.0, size.with_y((size.y - width_cm) / 2.0))
                    }
                    None => (DVec3::Z * height_cm / 2.0, DVec3::new(size.x, width_cm, size.z - height_cm)),
                };
                Piece { centre, size, is_wedge: false }
            }
            Self::Stairs { riser, tread, width, .. } => {
                let step = DVec3::new(tread, width, riser * (n + 1) as f64);
                let centre = (step - size) / 2.0 + DVec3::X * tread * n as f64;
                Piece { centre, size: step, is_wedge: false }
            }
        })
    }
}

impl Body {
    pub fn new(name: &str, shape: Shape, at: DVec3) -> Self {
        Self {
            name: name.to_owned(),
            shape,
            at: at.into(),
            yaw: 0.0,
            pitch: 0.0,
            kind: BodyKind::Static,
            tags: Vec::new(),
            climbable: false,
            light: None,
        }
    }

    /// Its name, or its place in the list if it has none.
    pub fn title(&self, index: usize) -> String {
        match self.name.trim() {
            "" => format!("body {}", index + 1),
            name => crate::text::excerpt(name),
        }
    }

    pub fn pose(&self) -> (DVec3, DQuat) {
        let yaw = DQuat::from_rotation_z(self.yaw.to_radians());
        (self.at.into(), yaw * DQuat::from_rotation_y(-self.pitch.to_radians()))
    }

    /// After a change from `old`: a step that is made higher grows from the floor, not from its middle.
    pub fn keep_base(&mut self, old: &Shape) {
        if self.pitch == 0.0 && self.shape.level().is_none() {
            self.at[2] += (self.shape.size().z - old.size().z) / 2.0;
        }
    }

    /// The body as a run keeps it, to be drawn.
    pub fn for_run(&self) -> RunBody {
        let (level, (position, rotation)) = (self.shape.level(), self.pose());
        let bounds = level.map(|level| level.mesh.bounds_cm.map(|corner| corner.as_dvec3()));
        let bounds =
            bounds.map(|[min, max]| Piece { centre: min.midpoint(max), size: max - min, is_wedge: false });
        let figure = |piece: Piece| {
            let form = if piece.is_wedge { Form::Wedge } else { Form::Box };
            Figure::new(form, Role::Toned(Tone::Quiet), piece.centre, piece.size, DQuat::IDENTITY)
        };
        RunBody {
            role: match self.kind {
                BodyKind::Static if self.climbable => BodyRole::Climbable,
                BodyKind::Static => BodyRole::Fixed,
                BodyKind::Prop { .. } => BodyRole::Prop,
                BodyKind::Volume => BodyRole::Volume,
                BodyKind::Pawn => BodyRole::Pawn,
            },
            position: position.as_vec3(),
            rotation: rotation.as_quat(),
            pieces: self.shape.pieces().chain(bounds).map(figure).collect(),
            mesh: level.map(|level| level.mesh.drawn.clone()),
            ticks: None,
        }
    }

    pub fn matter(&self) -> Matter {
        match self.kind {
            BodyKind::Prop { mass_kg } => Matter::Loose { mass_kg },
            BodyKind::Static | BodyKind::Volume | BodyKind::Pawn => Matter::Fixed,
        }
    }

    pub fn fields(&mut self) -> Vec<Field<'_>> {
        let mut fields = vec![Field::position("at", "Centre", &mut self.at).help("X, Y and Z of its centre")];
        match &mut self.shape {
            Shape::Box { size } | Shape::Ramp { size } => {
                fields.push(Field::size("shape.size", "Size", size).help("Its full depth, width and height"));
            }
            Shape::Doorway { size, opening } => fields.extend([
                Field::size("shape.size", "Size", size).help("The wall's full depth, width and height"),
                Field::size("shape.opening", "Opening", opening)
                    .help("The width and the height of the way through"),
            ]),
            Shape::Mesh { scale, .. } => fields.push(
                Field::number("shape.scale", "Scale", "×", scale)
                    .within(1e-4..=1e4)
                    .help("0.01 suits a file that is in centimetres"),
            ),
            Shape::Stairs { riser, tread, count, width } => fields.extend([
                Field::length("shape.riser", "Riser", riser)
                    .within(0.1..=5000.0)
                    .help("The height of each step"),
                Field::length("shape.tread", "Tread", tread)
                    .within(0.1..=5000.0)
                    .help("The depth of each step"),
                Field::count("shape.count", "Steps", count)
                    .within(1.0..=200.0)
                    .help("How many steps there are"),
                Field::length("shape.width", "Width", width).help("From side to side"),
            ]),
        }
        fields.extend([
            Field::angle("yaw", "Yaw", &mut self.yaw).help("Counter-clockwise from +X"),
            Field::angle("pitch", "Pitch", &mut self.pitch).help("Raises its +X end"),
        ]);
        if let BodyKind::Prop { mass_kg } = &mut self.kind {
            let mass = Field::number("kind.mass_kg", "Mass", "kg", mass_kg).within(0.01..=1e5);
            fields.push(mass.help("Decides how props push each other"));
        }
        if let Some(scale) = &mut self.light {
            fields.push(Field::number("light", "Light", "", scale).help("Lit while above 0"));
        }
        fields.push(
            Field::flag("climbable", "Climbable", &mut self.climbable)
                .help("Whether a runner's forward rays see it"),
        );
        fields
    }
}
