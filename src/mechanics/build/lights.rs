use std::collections::HashMap;

type Point = [f64; 3];

/// The lit lights in one square of the ground, and a box around them.
#[derive(Clone, Debug, Default)]
struct Cell {
    lit: Vec<(u64, Point)>,
    bounds: [Point; 2],
}

/// The lit lights on a grid, so that asking about a place looks at nine cells and never at the scene.
#[derive(Clone, Debug)]
pub struct Lights {
    radius_cm: f64,
    cells: HashMap<[i64; 2], Cell>,
}

fn distance_squared(a: Point, b: Point) -> f64 {
    (0..3).map(|n| (a[n] - b[n]).powi(2)).sum()
}

impl Lights {
    /// With none lit. A new radius needs a new grid.
    pub fn new(radius_cm: f64) -> Self {
        Self { radius_cm, cells: HashMap::new() }
    }

    fn key(&self, point: Point) -> [i64; 2] {
        [0, 1].map(|n| (point[n] / self.radius_cm.max(1.0)).floor() as i64)
    }

    /// Lights a light or puts it out; the very next question sees it. `id` tells lights apart.
    pub fn switch(&mut self, id: u64, at_cm: [f64; 3], is_lit: bool) {
        let cell = self.cells.entry(self.key(at_cm)).or_default();
        cell.lit.retain(|(other, _)| *other != id);
        cell.lit.extend(is_lit.then_some((id, at_cm)));
        let corner = |pick: fn(f64, f64) -> f64| {
            [0, 1, 2].map(|n| cell.lit.iter().map(|(_, at)| at[n]).reduce(pick).unwrap_or(0.0))
        };
        cell.bounds = [corner(f64::min), corner(f64::max)];
    }

    /// One of the lit lights within the radius, if there is any.
    pub fn find(&self, point_cm: [f64; 3]) -> Option<u64> {
        let ([x, y], reaches) =
            (self.key(point_cm), |at| distance_squared(at, point_cm) <= self.radius_cm.powi(2));
        let keys = [0, -1, 1]
            .into_iter()
            .flat_map(|dx| [0, -1, 1].map(|dy| [x.saturating_add(dx), y.saturating_add(dy)]));
        let is_near = |cell: &&Cell| {
            reaches([0, 1, 2].map(|n| point_cm[n].max(cell.bounds[0][n]).min(cell.bounds[1][n])))
        };
        let mut lights =
            keys.filter_map(|key| self.cells.get(&key)).filter(is_near).flat_map(|cell| &cell.lit);
        lights.find(|(_, at)| reaches(*at)).map(|(id, _)| *id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]
        #[test]
        fn the_grid_agrees_with_a_search_of_every_light(
            radius_cm in 0.0..900.0f64,
            places in prop::collection::vec(prop::array::uniform3(-1000.0..1000.0f64), 1..20),
            switches in prop::collection::vec((0usize..20, any::<bool>(), prop::array::uniform3(-1000.0..1000.0f64)), 1..60),
        ) {
            let (mut lights, mut lit) = (Lights::new(radius_cm), vec![false; places.len()]);
            for (index, is_lit, point) in switches {
                let index = index % places.len();
                lit[index] = is_lit;
                lights.switch(index as u64, places[index], is_lit);
                let expected = (0..places.len()).any(|n| lit[n] && distance_squared(places[n], point).sqrt() <= radius_cm);
                prop_assert_eq!(lights.find(point).is_some(), expected);
            }
        }
    }
}
