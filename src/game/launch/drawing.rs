//! Having a game draw the pictures of a run, in a window that nobody sees.

use super::GameRunner;
use super::connection::Stop;
use super::reuse::until_valid;
use super::session::{Arriving, Session};
use crate::game::driver::{Heard, Mode, Purpose, Request};
use crate::job::Progress;
use crate::record::Detail;
use crate::run::{Likeness, PictureOrder, RunError};
use std::time::Instant;

/// Whether a window can be opened. Only X11 and Wayland may be missing.
fn has_display() -> bool {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// Why a game did not start. It is tried even with no display, since a script that starts it may bring one.
fn failure_to_start(error: RunError) -> RunError {
    match error {
        RunError::Failed(_) if !has_display() => {
            RunError::Failed("there is no display for the game to draw on".into())
        }
        other => other,
    }
}

/// Hands over each picture as it comes, until the run has been compared as far as the last of them or has parted.
fn hear_pictures(
    session: &mut Session,
    arriving: &mut Arriving,
    order: &PictureOrder,
    progress: &Progress,
) -> Result<Likeness, Stop> {
    let end = order.ticks.last().map_or(0, |last| last + 1).min(order.hashes.len());
    while arriving.builder.run().ticks < end && !arriving.builder.is_full() {
        // The first picture has the scene to load and its shaders to compile.
        let deadline = Instant::now() + session.timeouts.start.max(session.timeouts.frame);
        match session.hear(arriving, Some(deadline), progress)? {
            Heard::Picture(picture) => (order.sink)(picture),
            Heard::Tick(report) => {
                let tick = arriving.builder.run().ticks;
                session.record(arriving, *report);
                if arriving.builder.run().hashes.get(tick) != order.hashes.get(tick) {
                    return Ok(Likeness::PartsAt(tick));
                }
            }
            Heard::Pending | Heard::Parked { .. } | Heard::Key(_) | Heard::Ready => {}
        }
    }
    Ok(Likeness::Same)
}

pub(super) fn draw(
    runner: &GameRunner,
    order: &PictureOrder,
    progress: &Progress,
) -> Result<Likeness, RunError> {
    let bare = runner.bare_request(&order.plan, Mode::Pictures, Detail::Signals)?;
    let request = runner.completed(Request { purpose: Purpose::Pictures(order.ticks.clone()), ..bare })?;
    until_valid(|| {
        let mut session = runner
            .spawner()
            .spawn_in_background(Mode::Pictures, request.fps, progress)
            .map_err(failure_to_start)?;
        let mut arriving = session.begin(&request, Detail::Signals)?;
        let heard =
            session.send(&request).and_then(|()| hear_pictures(&mut session, &mut arriving, order, progress));
        let heard =
            heard.map_err(|stop| session.fail_replay(stop, arriving.builder.run().ticks, order.plan.ticks));
        session.connection.process.kill();
        session.sandbox.end_run().and(heard)
    })
}
