//! Rooms that have each shown a fault.

use super::*;

#[test]
fn a_body_pinched_between_a_steep_step_and_a_sloping_ceiling_backs_away() {
    assert_kept(&[11159, 14360]);
}

/// Each room keeps every promise plainly, with no limit to plead.
#[track_caller]
fn assert_kept(seeds: &[u64]) {
    for seed in seeds {
        assert_eq!(carrying::try_room(*seed, false), Ok(Vec::new()), "room {seed}");
    }
}
