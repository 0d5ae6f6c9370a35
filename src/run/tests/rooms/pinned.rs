//! Rooms that have each shown a fault.

use super::*;

/// Each room keeps every promise plainly, and meets no limit.
#[track_caller]
fn assert_kept(seeds: &[u64]) {
    for seed in seeds {
        assert_eq!(carrying::try_room(*seed, false), Ok(Vec::new()), "room {seed}");
    }
}

#[test]
fn a_body_pinched_between_a_steep_step_and_a_sloping_ceiling_backs_away() {
    assert_kept(&[11159, 14360]);
}

#[test]
fn a_body_climbs_out_of_a_pocket_aslant_or_up_a_crease() {
    for seed in [11740, 62075, 65472, 97825] {
        assert_kept(&[seed]);
        // A fall into the pocket would be excuse enough for the promise, so the way out is asked for too.
        let room = carrying::Room::new(seed);
        let run = &mut play(&room.boxes, &room.values, room.hz);
        comes_to_rest(run, room.hz).unwrap();
        assert!(promises::leaves(run, room.hz), "room {seed}");
    }
}

#[test]
fn a_step_beside_a_wall_is_climbed_along_the_wall() {
    assert_kept(&[24609, 65699]);
}

#[test]
fn a_step_under_a_sloping_ceiling_leaves_room_to_come_back() {
    assert_kept(&[50600]);
}

#[test]
fn the_faces_that_meet_at_a_stairs_corner_share_one_verdict() {
    assert_kept(&[11136]);
}

#[test]
fn a_way_down_with_no_way_back_up_is_a_fall() {
    assert_kept(&[95572, 98815]);
}

#[test]
fn the_item_props_no_body_up_a_steep_bank() {
    assert_kept(&[47488, 7607]);
}

#[test]
fn a_push_up_to_where_the_body_would_slip_back_comes_to_rest() {
    assert_kept(&[55794, 79650]);
    for seed in [54139, 9177] {
        assert_eq!(jumping::try_room(seed, false), Ok(()), "room {seed}");
    }
}

#[test]
fn a_shift_round_a_lip_that_leads_nowhere_is_not_made() {
    assert_kept(&[22897]);
}

#[test]
fn an_item_that_meets_a_free_corner_head_on_picks_one_side() {
    assert_kept(&[102398]);
}

#[test]
fn a_ceiling_that_is_just_walked_under_is_walked_back_under() {
    assert_kept(&[111518]);
}

#[test]
fn a_top_that_the_item_skims_does_not_turn_it_aside() {
    assert_kept(&[103260, 117748]);
}

#[test]
fn no_tread_is_found_from_within_a_solid() {
    assert_kept(&[731, 1626]);
}

#[test]
fn the_lift_finds_no_slope_or_obstacle_from_within_a_mesh() {
    assert_kept(&[2518, 1808]);
}

#[test]
fn a_lip_is_found_in_a_mesh_just_where_its_boxes_have_one() {
    assert_kept(&[13116, 18761]);
}

#[test]
fn a_riser_is_measured_in_a_mesh_as_in_its_boxes() {
    assert_kept(&[7801, 2550, 45482]);
}

#[test]
fn an_item_that_turns_under_a_sloping_ceiling_stays_outside_it() {
    assert_kept(&[51626]);
}

#[test]
fn the_lip_at_the_toe_of_a_gentle_ramp_is_climbed_and_a_slope_under_a_beam_is_no_step() {
    assert_kept(&[16745, 67697]);
}

#[test]
fn each_limit_is_shown_in_a_room_that_holds_it() {
    let rooms = [
        (69252, Limit::HoleWithinStride),
        (122, Limit::BodyOfFace),
        (47993, Limit::Rounding),
        (86165, Limit::Skin),
    ];
    for (seed, limit) in rooms {
        assert_eq!(carrying::try_room(seed, false), Ok(vec![limit]), "room {seed}");
    }
}
