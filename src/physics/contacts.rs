//! Enter, Stay and Exit, from the pairs that touch on each tick.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Enter,
    Stay,
    Exit,
}

/// Knows pairs of keys and nothing of gameplay.
#[derive(Clone, Debug)]
pub(crate) struct ContactTracker<K> {
    before: Vec<(K, K)>,
    now: Vec<(K, K)>,
    phases: Vec<(K, K, Phase)>,
}

impl<K> Default for ContactTracker<K> {
    fn default() -> Self {
        Self { before: Vec::new(), now: Vec::new(), phases: Vec::new() }
    }
}

impl<K: Copy + Ord> ContactTracker<K> {
    /// Notes that two things touch on this tick, in either order and any number of times.
    pub fn touch(&mut self, a: K, b: K) {
        self.now.push((a.min(b), a.max(b)));
    }

    /// Compares this tick with the last.
    pub fn end_tick(&mut self) {
        self.now.sort_unstable();
        self.now.dedup();
        self.phases.clear();
        if self.now == self.before {
            return self.phases.extend(self.now.drain(..).map(|(a, b)| (a, b, Phase::Stay)));
        }
        let gone = self.before.iter().filter(|pair| self.now.binary_search(pair).is_err());
        self.phases.extend(gone.map(|&(a, b)| (a, b, Phase::Exit)));
        self.phases.extend(self.now.iter().map(|&(a, b)| match self.before.binary_search(&(a, b)) {
            Ok(_) => (a, b, Phase::Stay),
            Err(_) => (a, b, Phase::Enter),
        }));
        std::mem::swap(&mut self.before, &mut self.now);
        self.now.clear();
    }

    /// Of the tick last ended: exits first, then the touching pairs, each in key order.
    pub fn phases(&self) -> &[(K, K, Phase)] {
        &self.phases
    }
}

#[cfg(test)]
mod tests {
    use super::Phase::*;
    use super::*;

    fn tick(tracker: &mut ContactTracker<u8>, pairs: &[(u8, u8)]) -> Vec<(u8, u8, Phase)> {
        pairs.iter().for_each(|(a, b)| tracker.touch(*a, *b));
        tracker.end_tick();
        tracker.phases().to_vec()
    }

    #[test]
    fn a_pair_enters_stays_and_exits_once_whichever_way_round() {
        let tracker = &mut ContactTracker::default();
        assert_eq!(tick(tracker, &[(2, 1), (1, 2)]), [(1, 2, Enter)]);
        assert_eq!(tick(tracker, &[(1, 2)]), [(1, 2, Stay)]);
        assert_eq!(tick(tracker, &[]), [(1, 2, Exit)]);
        assert_eq!(tick(tracker, &[]), []);
    }

    #[test]
    fn the_order_of_events_ignores_the_order_of_reports() {
        let tracker = &mut ContactTracker::default();
        tick(tracker, &[(7, 8), (3, 4)]);
        let phases = tick(tracker, &[(6, 5), (4, 3), (2, 1)]);
        assert_eq!(phases, [(7, 8, Exit), (1, 2, Enter), (3, 4, Stay), (5, 6, Enter)]);
    }
}
