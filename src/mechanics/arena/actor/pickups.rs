//! Which pickup appears next, and where.

use crate::mechanics::arena::Rect;

const SIZE_CM: f64 = 44.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pickup {
    Speed,
    Power,
    Range,
}

pub(super) struct Spawner {
    random: fastrand::Rng,
    /// Each kind comes once before any comes again.
    bag: Vec<Pickup>,
}

impl Pickup {
    pub fn name(self) -> &'static str {
        ["pickup S", "pickup P", "pickup R"][self as usize]
    }
}

impl Spawner {
    pub fn new(seed: u32) -> Self {
        Self { random: fastrand::Rng::with_seed(seed.into()), bag: Vec::new() }
    }

    /// On top of something wider than it is tall, clear of everything.
    pub fn next(&mut self, solids: &[Rect]) -> Option<(Pickup, Rect)> {
        let floors: Vec<_> = solids.iter().filter(|solid| solid.half[0] > solid.half[1]).collect();
        let mut tries = (0..8).filter_map(|_| {
            // Not `usize`, whose draws differ between platforms.
            let floor = floors.get(self.random.u32(..floors.len().max(1) as u32) as usize)?;
            let x = floor.centre[0] + (self.random.f64() * 2.0 - 1.0) * (floor.half[0] - SIZE_CM).max(0.0);
            Some(Rect::standing([x.round(), floor.centre[1] + floor.half[1] + 12.0], [SIZE_CM; 2]))
        });
        let rect = tries.find(|rect| !solids.iter().any(|solid| solid.touches(rect)))?;
        if self.bag.is_empty() {
            self.bag = vec![Pickup::Speed, Pickup::Power, Pickup::Range];
        }
        Some((self.bag.remove(self.random.u32(..self.bag.len() as u32) as usize), rect))
    }
}
