use super::cast::{Cast, FIGURE_CM, Part};
use crate::mechanics::arena::{Rect, Snowball};
use crate::physics::{Phase, World};
use proptest::prelude::*;
use std::collections::BTreeSet;

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    /// Handles are picked from all that ever lived, so many are stale.
    #[test]
    fn spawning_freezing_and_killing_leave_no_link_to_the_dead_and_no_enter_without_its_exit(
        steps in prop::collection::vec((0u8..6, any::<prop::sample::Index>(), -80.0..80.0f64), 1..120),
    ) {
        let (mut world, mut cast, mut open) = (World::new(1.0 / 60.0), Cast::default(), BTreeSet::new());
        let (floor, mut ever) = (Rect::standing([0.0, -20.0], [1000.0, 20.0]), vec![world.add_agent("floor")]);
        let kill_all = (0..200).map(|_| (6, steps[0].1, 0.0));
        for (step, pick, x) in steps.iter().copied().chain(kill_all) {
            let (picked, rect) = (*pick.get(&ever), Rect::standing([x, 0.0], FIGURE_CM));
            match step {
                0 | 1 => ever.push(cast.add(world.add_agent("enemy"), Part::Enemy { home: 0, ball: None }, rect, 1.0)),
                2 => ever.extend(cast.wrap(&mut world, picked)),
                3 => ever.push(cast.add(world.add_agent("ball"), Part::Ball { enemy: None, snow: Snowball::default(), age_sec: 0.0, rolling: Some(1.0) }, rect, 1.0)),
                4 | 5 => drop(cast.remove(&mut world, picked)),
                _ => drop(cast.members.keys().next().map(|id| cast.remove(&mut world, id))),
            }
            for (id, mut member) in cast.members.clone() {
                if let Some(Some(partner)) = member.part.link().copied() {
                    let back = cast.members.get_mut(partner).and_then(|partner| *partner.part.link()?);
                    prop_assert_eq!(back, Some(id));
                }
            }
            cast.report_touches(&mut world, &[floor], &ever[..1]);
            world.end_tick();
            for (pair, phase) in world.contacts() {
                prop_assert!(match phase {
                    Phase::Enter => open.insert(pair),
                    Phase::Stay => open.contains(&pair),
                    Phase::Exit => open.remove(&pair),
                }, "{:?} of {:?}", phase, pair);
            }
        }
        prop_assert!(open.is_empty() && cast.members.is_empty());
    }
}
