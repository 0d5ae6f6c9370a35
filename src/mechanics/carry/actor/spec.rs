use super::carrier::Carrier;
use crate::actor::{Actor, Blueprint, Mechanic, Stage};
use crate::mechanics::carry::CarryTuning;
use crate::scene::{Field, is_default};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CarrierSpec {
    pub at: [f64; 3],
    #[serde(default)]
    pub yaw: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub item: Option<ItemSpec>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ItemSpec {
    /// Depth, width and height.
    pub size: [f64; 3],
    /// From the body's axis to the item's centre.
    pub reach: f64,
    /// From the feet to the item's centre.
    pub height: f64,
    #[serde(default = "full_health")]
    pub health: f64,
    /// The grab offset: the item's yaw against the body's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub yaw: f64,
    #[serde(default = "usual_mass_kg", skip_serializing_if = "is_usual_mass")]
    pub mass_kg: f64,
}

fn full_health() -> f64 {
    100.0
}

fn usual_mass_kg() -> f64 {
    CarryTuning::USUAL_MASS_KG
}

fn is_usual_mass(mass_kg: &f64) -> bool {
    *mass_kg == usual_mass_kg()
}

const LAMP: ItemSpec =
    ItemSpec { size: [30.0, 30.0, 60.0], reach: 60.0, height: 120.0, health: 24.0, yaw: 0.0, mass_kg: 3.0 };
const MICROWAVE: ItemSpec =
    ItemSpec { size: [50.0, 40.0, 30.0], reach: 75.0, height: 25.0, health: 52.0, yaw: 0.0, mass_kg: 15.0 };
const WARDROBE: ItemSpec = ItemSpec {
    size: [55.0, 90.0, 170.0],
    reach: 68.0,
    height: 105.0,
    health: 120.0,
    yaw: 0.0,
    mass_kg: 60.0,
};
const TABLE: ItemSpec = ItemSpec { size: [50.0, 110.0, 30.0], ..MICROWAVE };

/// The first three are one for each sweep span: above, below and across the step ceiling. The table is low, and wider
/// than the body.
const ITEMS: [(&str, Option<ItemSpec>); 5] = [
    ("Lamp", Some(LAMP)),
    ("Microwave", Some(MICROWAVE)),
    ("Wardrobe", Some(WARDROBE)),
    ("Table", Some(TABLE)),
    ("Nothing", None),
];

impl Blueprint for CarrierSpec {
    fn mechanic(&self) -> &'static Mechanic {
        &super::catalog::MECHANIC
    }

    fn fields(&mut self) -> Vec<Field<'_>> {
        let mut fields = crate::mechanics::walk::start_fields(&mut self.at, &mut self.yaw);
        if let Some(item) = &mut self.item {
            fields.extend([
                Field::size("item.size", "Item size", &mut item.size)
                    .within(1.0..=2000.0)
                    .help("Depth, width and height"),
                Field::number("item.reach", "Item reach", "cm", &mut item.reach)
                    .within(0.0..=2000.0)
                    .help("From the body's axis to the item's centre"),
                Field::number("item.height", "Item height", "cm", &mut item.height)
                    .within(0.0..=2000.0)
                    .help("From the feet to the item's centre"),
                Field::angle("item.yaw", "Item yaw", &mut item.yaw).help("How it is turned in the hands"),
                Field::number("item.health", "Item health", "hp", &mut item.health)
                    .within(0.001..=1e9)
                    .help("At 0 the item is destroyed"),
                Field::number("item.mass_kg", "Item mass", "kg", &mut item.mass_kg).within(0.01..=1e5).help(
                    "The item's mass. Carry.WeightEffect sets how much it changes the bounce and the wobble",
                ),
            ]);
        }
        fields
    }

    fn loadouts(&self) -> Vec<(&'static str, Self)> {
        ITEMS.map(|(name, item)| (name, Self { item, ..*self })).into()
    }

    fn spawn(&self, stage: Stage) -> Box<dyn Actor> {
        Box::new(Carrier::spawn(self, stage))
    }
}
