//! Undo and redo.

const MAX_STEPS: usize = 500;

/// Undo and redo over snapshots. The edits of one gesture, such as a drag, are one step.
#[derive(Debug)]
pub(super) struct History<T> {
    undo: Vec<T>,
    redo: Vec<T>,
    is_in_gesture: bool,
}

impl<T> Default for History<T> {
    fn default() -> Self {
        Self { undo: Vec::new(), redo: Vec::new(), is_in_gesture: false }
    }
}

impl<T> History<T> {
    /// Notes how things stood before an edit.
    pub fn record(&mut self, before: T) {
        let same_kind = |last: &T| std::mem::discriminant(last) == std::mem::discriminant(&before);
        if !(self.is_in_gesture && self.undo.last().is_some_and(same_kind)) {
            self.undo.drain(..(self.undo.len() + 1).saturating_sub(MAX_STEPS));
            self.undo.push(before);
        }
        self.redo.clear();
        self.is_in_gesture = true;
    }

    pub fn end_gesture(&mut self) {
        self.is_in_gesture = false;
    }

    /// `swap` puts a snapshot in place and returns what it replaced.
    pub fn undo(&mut self, swap: impl FnOnce(T) -> T) {
        self.end_gesture();
        self.redo.extend(self.undo.pop().map(swap));
    }

    pub fn redo(&mut self, swap: impl FnOnce(T) -> T) {
        self.end_gesture();
        self.undo.extend(self.redo.pop().map(swap));
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn steps_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.undo.iter_mut().chain(&mut self.redo)
    }

    /// Drops the steps that belong to something no longer open.
    pub fn forget(&mut self, is_stale: impl Fn(&T) -> bool) {
        self.end_gesture();
        self.undo.retain(|step| !is_stale(step));
        self.redo.retain(|step| !is_stale(step));
    }
}
