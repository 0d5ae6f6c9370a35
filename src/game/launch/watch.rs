//! A replay in the game's own window, from any tick, and again and again.

use super::GameRunner;
use super::connection::Stop;
use super::session::{Arriving, Session};
use super::tuner::Tuner;
use crate::game::driver::{Heard, Mode};
use crate::job::Progress;
use crate::record::Detail;
use crate::run::{Remote, RunError, Viewing, WindowKey};
use std::time::Instant;

/// How one showing of the replay ends.
#[derive(PartialEq)]
enum LapEnd {
    LastTick,
    Again,
    Closed,
}

fn show_lap(
    session: &mut Session,
    arriving: &mut Arriving,
    ticks: usize,
    mut tuner: Tuner,
    remote: &Remote,
    progress: &Progress,
) -> Result<LapEnd, Stop> {
    while arriving.builder.run().ticks < ticks && !arriving.builder.is_full() {
        match tuner.hear(session, arriving, Some(Instant::now() + session.timeouts.frame), progress)? {
            Heard::Tick(report) => session.record(arriving, *report),
            Heard::Key(WindowKey::Again) => return Ok(LapEnd::Again),
            Heard::Key(WindowKey::Close) => return Ok(LapEnd::Closed),
            Heard::Key(key) => remote.press(key),
            Heard::Pending | Heard::Parked { .. } | Heard::Picture(_) | Heard::Ready => {}
        }
        remote.set_start_up_only(arriving.start_up_only());
    }
    Ok(LapEnd::LastTick)
}

/// Shows a replay until it is over, its window is closed or `progress` is cancelled.
pub(super) fn watch(runner: &GameRunner, viewing: &Viewing, progress: &Progress) -> Result<(), RunError> {
    let Viewing { plan, from_tick, is_looped, shown_values, remote } = viewing;
    let mut request = runner.bare_request(plan, Mode::Watch, Detail::Signals)?;
    // A game can park only once it has played a tick, and must have some left.
    let last_park_tick = plan.ticks.saturating_sub(plan.hz.div_ceil(plan.fps()) as usize + 1);
    if last_park_tick == 0 {
        return Err(RunError::Failed("the replay is too short to be watched".into()));
    }
    let rest = request.park_at((*from_tick).clamp(1, last_park_tick));
    let lot = runner.lot_for(request)?;
    let start = &lot.request().values;
    // It keeps the last picture in sight until the next lap has begun.
    let mut last_lap = None;
    loop {
        let mut rest = rest.clone();
        // What has been dragged since the first lap wins over the take's own edits.
        if let Some((wanted, _)) = remote.wanted_since(&mut 0) {
            let name = |id| &start.registry().get(id).name;
            rest.edits.retain(|edit| wanted.exactly(name(edit.id)) == shown_values.exactly(name(edit.id)));
        }
        let parked = lot.take(progress)?;
        if last_lap.is_some() {
            remote.begin_lap();
        }
        let (mut session, mut arriving) = parked.resume(&rest, start)?;
        drop(last_lap.take());
        if *is_looped {
            lot.fill(2);
        }
        let tuner = Tuner::new(remote, start, shown_values.clone());
        match show_lap(&mut session, &mut arriving, plan.ticks, tuner, remote, progress) {
            Ok(end) if end == LapEnd::Again || end == LapEnd::LastTick && *is_looped => {
                last_lap = Some(session)
            }
            Ok(_) => return Ok(()),
            Err(Stop::Closed) if !session.connection.process.has_crashed() => return Ok(()),
            Err(stop) => return Err(session.fail_replay(stop, arriving.builder.run().ticks, plan.ticks)),
        }
    }
}
