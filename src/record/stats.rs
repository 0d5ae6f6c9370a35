//! Simple measures of a list of numbers.

/// The lowest and the highest of some values, passing over NaN. With no values, the first is above the second.
pub(crate) fn extremes(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)])
}

/// The distance from the lowest to the highest of some values, or 0 if there are none.
pub(crate) fn range_of(values: impl Iterator<Item = f64>) -> f64 {
    let [low, high] = extremes(values);
    (high - low).max(0.0)
}

/// The mean of some values, or 0 if there are none.
pub(crate) fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len().max(1) as f64;
    values.sum::<f64>() / count
}
