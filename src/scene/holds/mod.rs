//! A script's input as presses that can be added, moved, deleted and tied to a place.

use super::buttons::Press;
use super::{Condition, InputLine, JUMP, first_tick_from, line_ticks};
use crate::record::Wait;
use std::ops::Range;

/// The end of a hold that no line lets go.
const NEVER: usize = usize::MAX;

/// A built-in actor's amounts that every line gives anew, in the order of [`axes`].
const AXES: [&str; 5] = ["walk_x", "walk_y", "throttle", "brake", "steer"];

fn axes(line: &InputLine) -> [f64; 5] {
    [line.walk[0], line.walk[1], line.throttle, line.brake, line.steer]
}

fn set_axes(line: &mut InputLine, amounts: [f64; 5]) {
    [line.walk[0], line.walk[1], line.throttle, line.brake, line.steer] = amounts;
}

/// Where a line keeps one control.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Channel {
    /// Among its `controls`.
    Named(String),
    /// In a field of its own, by its place among the axes.
    Axis(usize),
    Action,
    TappedJump,
    Tapped(Press),
}

impl Channel {
    /// The channels of a built-in actor's lane, where the actor has these named controls. A new press goes in
    /// the first.
    pub fn of_built_in(lane: &str, named_controls: &[&str]) -> Vec<Self> {
        let named = named_controls.contains(&lane).then(|| Self::Named(lane.into()));
        let axis = AXES.iter().position(|name| *name == lane).map(Self::Axis);
        let tapped = Press::ALL.into_iter().find(|press| press.lane() == lane).map(Self::Tapped);
        let others = [(lane == "action").then_some(Self::Action), (lane == JUMP).then_some(Self::TappedJump)];
        [named, axis, tapped].into_iter().chain(others).flatten().collect()
    }

    /// Whether a press of it is over within one tick.
    pub fn is_tap(&self) -> bool {
        !matches!(self, Self::Named(_) | Self::Axis(_))
    }

    /// The amount that a line gives it, if any.
    fn get(&self, line: &InputLine) -> Option<f64> {
        match self {
            Self::Named(name) => line.controls.get(name).copied(),
            Self::Axis(place) => Some(axes(line)[*place]),
            Self::Action => line.action.then_some(1.0),
            Self::TappedJump => line.press.has_jump.then_some(1.0),
            Self::Tapped(press) => line.press.others.has(*press).then_some(1.0),
        }
    }

    fn set(&self, line: &mut InputLine, amount: f64) {
        match self {
            Self::Named(name) => _ = line.controls.insert(name.clone(), amount),
            Self::Axis(place) => {
                let mut amounts = axes(line);
                amounts[*place] = amount;
                set_axes(line, amounts);
            }
            Self::Action => line.action = amount != 0.0,
            Self::TappedJump => line.press.has_jump = amount != 0.0,
            Self::Tapped(press) if amount == 0.0 => line.press.others.remove(*press),
            Self::Tapped(press) => line.press.others.add(*press),
        }
    }
}

/// One press: the ticks over which a control is not 0.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hold {
    pub channel: Channel,
    pub ticks: Range<usize>,
    /// What its start waits for, if it is tied to a place.
    pub when: Option<Condition>,
}

/// Input whose lines stand on the ticks that they took over on in one run.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TimedInput {
    lines: Vec<(usize, InputLine)>,
    hz: u32,
}

impl TimedInput {
    /// A line that never took over stands where it is written, or just after the line before it.
    pub fn new(lines: &[InputLine], hz: u32, waits: &[Wait]) -> Self {
        let mut waits = waits.to_vec();
        // The run may be of the input as it was before an edit.
        let is_of_line =
            |wait: &Wait| lines.get(wait.line)?.when.as_ref().map(|when| when.to_string() == wait.condition);
        waits.retain(|wait| wait.tick.is_some() && is_of_line(wait) == Some(true));
        loop {
            let ticks = line_ticks(lines, hz, &waits);
            let Some((line, when)) =
                lines.get(ticks.len()).and_then(|line| Some((line, line.when.as_ref()?)))
            else {
                return Self { lines: ticks.into_iter().zip(lines.iter().cloned()).collect(), hz };
            };
            let tick =
                first_tick_from(line.at_sec, hz).max(ticks.last().map_or(0, |last| last.saturating_add(1)));
            waits.push(when.wait(ticks.len(), Some(tick)));
        }
    }

    /// The presses of one channel, in order.
    pub fn holds(&self, channel: &Channel) -> Vec<Hold> {
        let mut holds = Vec::<Hold>::new();
        for (tick, line) in &self.lines {
            let Some(amount) = channel.get(line) else { continue };
            match holds.last_mut().filter(|last| last.ticks.end == NEVER) {
                Some(open) if amount == 0.0 => {
                    open.ticks.end = (*tick).max(open.ticks.start.saturating_add(1))
                }
                None if amount != 0.0 => holds.push(Hold {
                    channel: channel.clone(),
                    ticks: *tick..if channel.is_tap() { tick.saturating_add(1) } else { NEVER },
                    when: self.on_tick(*tick).iter().find_map(|(_, line)| line.when.clone()),
                }),
                _ => {}
            }
        }
        holds
    }

    /// The places of the lines that take over on these ticks.
    fn places(&self, ticks: Range<usize>) -> Range<usize> {
        let [start, end] =
            [ticks.start, ticks.end].map(|tick| self.lines.partition_point(|(own, _)| *own < tick));
        start..end
    }

    fn on_tick(&self, tick: usize) -> &[(usize, InputLine)] {
        &self.lines[self.places(tick..tick.saturating_add(1))]
    }

    /// Whether a channel is given an amount on the tick on which a press begins, and on that on which it ends.
    pub fn changes_with(&self, channel: &Channel, hold: &Hold) -> bool {
        let changes_on = |tick| self.on_tick(tick).iter().any(|(_, line)| channel.get(line).is_some());
        changes_on(hold.ticks.start) && (hold.ticks.end == NEVER || changes_on(hold.ticks.end))
    }

    /// The tick of the last line before this tick, or else 0. A `when` on this tick is heeded from there.
    pub fn tick_before(&self, tick: usize) -> usize {
        self.lines[self.places(0..tick)].last().map_or(0, |(before, _)| *before)
    }

    /// What a channel that is held has on a tick.
    fn amount(&self, channel: &Channel, tick: usize) -> f64 {
        let earlier = self.lines[self.places(0..tick.saturating_add(1))].iter();
        earlier.rev().find_map(|(_, line)| channel.get(line)).unwrap_or(0.0)
    }

    /// The last line of a tick. Where there is none, one is added that changes nothing.
    fn line_on(&mut self, tick: usize) -> &mut InputLine {
        let mut end = self.places(0..tick.saturating_add(1)).end;
        if self.on_tick(tick).is_empty() {
            let line = self.lines[..end].last().map(|(_, before)| idle_after(before)).unwrap_or_default();
            self.lines.insert(end, (tick, line));
            end += 1;
        }
        &mut self.lines[end - 1].1
    }

    /// Gives a channel one amount over some ticks, and leaves it as it is on all others.
    pub fn fill(&mut self, channel: &Channel, ticks: Range<usize>, amount: f64) {
        if ticks.end != NEVER && !channel.is_tap() {
            let after = self.amount(channel, ticks.end);
            channel.set(self.line_on(ticks.end), after);
        }
        let places = self.places(ticks.clone());
        for (_, line) in self.lines[places].iter_mut().filter(|(_, line)| channel.get(line).is_some()) {
            channel.set(line, if channel.is_tap() { 0.0 } else { amount });
        }
        channel.set(self.line_on(ticks.start), amount);
        if let Channel::Named(name) = channel {
            self.drop_repeats(name);
        }
    }

    /// Takes a named control out of each line that gives it the amount that it has.
    fn drop_repeats(&mut self, name: &str) {
        let mut held = 0.0;
        for (_, line) in &mut self.lines {
            match line.controls.get(name) {
                Some(amount) if *amount == held => _ = line.controls.remove(name),
                Some(amount) => held = *amount,
                None => {}
            }
        }
    }

    pub fn delete(&mut self, hold: &Hold) {
        self.tie(hold, None);
        self.fill(&hold.channel, hold.ticks.clone(), 0.0);
    }

    /// Puts a press on other ticks. Its changes of amount keep their distance from its start, and a new start unties it.
    pub fn shift(&mut self, hold: &Hold, to: Range<usize>) {
        let lines = self.lines[self.places(hold.ticks.clone())].iter();
        let mut steps: Vec<_> = lines
            .filter_map(|(tick, line)| Some((to.start + tick - hold.ticks.start, hold.channel.get(line)?)))
            .filter(|(tick, _)| *tick < to.end)
            .collect();
        steps.dedup_by_key(|(_, amount)| *amount);
        self.delete(hold);
        for (tick, amount) in steps {
            self.fill(&hold.channel, tick..to.end, amount);
        }
        if to.start == hold.ticks.start {
            self.tie(hold, hold.when.clone());
        }
    }

    /// Makes a press wait for a condition, or else for its time again.
    pub fn tie(&mut self, hold: &Hold, mut when: Option<Condition>) {
        let places = self.places(hold.ticks.start..hold.ticks.start.saturating_add(1));
        for (_, line) in &mut self.lines[places] {
            line.when = when.take();
        }
    }

    /// The lines of a script, without those that change nothing.
    pub fn into_lines(self) -> Vec<InputLine> {
        let mut lines = Vec::<InputLine>::new();
        for (tick, line) in self.lines {
            let idle = lines.last().map(idle_after).unwrap_or_default();
            if line != (InputLine { at_sec: line.at_sec, ..idle }) {
                // A time that the user wrote stays as it is, unless that would put it out of order.
                let is_in_place = first_tick_from(line.at_sec, self.hz) == tick;
                let at_sec = if is_in_place { line.at_sec } else { tick as f64 / f64::from(self.hz) };
                lines.push(InputLine {
                    at_sec: at_sec.max(lines.last().map_or(0.0, |last| last.at_sec)),
                    ..line
                });
            }
        }
        lines
    }
}

/// The line that changes nothing where it follows another.
fn idle_after(before: &InputLine) -> InputLine {
    let mut line = InputLine { lane: before.lane, ..InputLine::default() };
    set_axes(&mut line, axes(before));
    line
}

#[cfg(test)]
mod tests;
