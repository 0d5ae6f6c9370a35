//! A process with all that it starts. They end when the tree is killed or dropped, and when we end in any way.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub(super) use unix::ProcessTree;
#[cfg(windows)]
pub(crate) use windows::CREATE_NO_WINDOW;
#[cfg(windows)]
pub(super) use windows::ProcessTree;

/// How a process shares the cores with the editor.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Priority {
    Normal,
    /// It gets little of a core that another wants.
    Background,
}
