//! A search along one value for one target, which takes a handful of runs where the metric is smooth.

pub(super) const MAX_TRIES: usize = 14;
/// How far the first try is from the start, as a share of the range.
const FIRST_STEP: f64 = 0.1;

/// A share of the range, and by how much the metric is over its target there.
type Sample = (f64, f64);

/// Looks for the share at which `miss` is within `slack` of 0, starting from one where it is known.
/// Returns the last share that was tried, if that is it. `miss` gives nothing where the metric has no value.
pub(super) fn find_zero(start: Sample, slack: f64, mut miss: impl FnMut(f64) -> Option<f64>) -> Option<f64> {
    let mut samples = vec![start];
    let mut share = start.0 + if start.0 > 1.0 - FIRST_STEP { -FIRST_STEP } else { FIRST_STEP };
    for _ in 0..MAX_TRIES {
        let ((last_share, last_miss), missed) = (*samples.last()?, miss(share)?);
        if missed.abs() <= slack {
            return Some(share);
        }
        let aim = share - missed * (share - last_share) / (missed - last_miss);
        // Once the target is between two samples, the search stays there.
        let beyond = samples.iter().filter(|(_, other)| other * missed < 0.0).map(|(other, _)| *other);
        let next = match beyond.min_by(|a, b| (a - share).abs().total_cmp(&(b - share).abs())) {
            Some(other) if aim > share.min(other) && aim < share.max(other) => aim,
            Some(other) => share.midpoint(other),
            None => aim.clamp(0.0, 1.0),
        };
        samples.push((share, missed));
        share = Some(next).filter(|next| !next.is_nan() && *next != share)?;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jumps_speed_is_found_in_a_few_tries_and_an_apex_out_of_reach_is_given_up() {
        // Speeds from 0 to 14 m/s under 25 m/s². An apex of 2.5 m needs the root of 2 g h.
        let apex_m = |share: f64| (14.0 * share).powi(2) / 50.0;
        let mut tries = 0;
        let found = find_zero((0.5, apex_m(0.5) - 2.5), 0.001, |share| {
            tries += 1;
            Some(apex_m(share) - 2.5)
        });
        assert!((14.0 * found.unwrap() - 125f64.sqrt()).abs() < 0.005 && tries <= 6, "{found:?} in {tries}");
        assert_eq!(find_zero((0.5, apex_m(0.5) - 9.0), 0.001, |share| Some(apex_m(share) - 9.0)), None);
        assert_eq!(find_zero((0.5, 1.0), 0.001, |_| Some(1.0)), None);
    }
}
