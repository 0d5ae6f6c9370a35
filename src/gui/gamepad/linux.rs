//! Gamepads on Linux, from the kernel's event devices.

use super::{Axis, Button, Gamepad, PadEvent};
use evdev::{AbsoluteAxisCode as Abs, Device, EventSummary, KeyCode};
use notify::Watcher;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

const FOLDER: &str = "/dev/input";

/// The lowest and the highest value of each axis that a device has.
type Ranges = HashMap<u16, [i32; 2]>;

pub(super) fn listen(pad: &Gamepad) {
    let (sender, changes) = std::sync::mpsc::channel::<notify::Result<notify::Event>>();
    // With no watch, those that are plugged in now are still heard.
    let _watcher = notify::recommended_watcher(sender).and_then(|mut watcher| {
        watcher.watch(Path::new(FOLDER), notify::RecursiveMode::NonRecursive).map(|()| watcher)
    });
    let present = std::fs::read_dir(FOLDER).into_iter().flatten().flatten().map(|entry| entry.path());
    // A new device becomes readable only when its permissions are set, a moment after it appears.
    let is_arrival = |change: &notify::Event| {
        change.kind.is_create()
            || matches!(change.kind, notify::EventKind::Modify(notify::event::ModifyKind::Metadata(_)))
    };
    let arrivals = changes.into_iter().flatten().filter(is_arrival).flat_map(|change| change.paths);
    let mut readers = HashMap::<PathBuf, JoinHandle<()>>::new();
    for path in present.chain(arrivals) {
        let is_event_device =
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"event"));
        if is_event_device
            && readers.get(&path).is_none_or(JoinHandle::is_finished)
            && let Ok(device) = Device::open(&path)
            && device.supported_keys().is_some_and(|keys| keys.contains(KeyCode::BTN_SOUTH))
        {
            let pad = pad.clone();
            readers.insert(path, std::thread::spawn(move || read(device, &pad)));
        }
    }
}

/// Passes on a device's events until it is unplugged.
fn read(mut device: Device, pad: &Gamepad) {
    let axes = device.get_absinfo().into_iter().flatten();
    let ranges: Ranges = axes.map(|(axis, info)| (axis.0, [info.minimum(), info.maximum()])).collect();
    pad.send(PadEvent::Connected);
    while let Ok(events) = device.fetch_events() {
        for event in events.filter_map(|event| translate(event.destructure(), &ranges)) {
            pad.send(event);
        }
    }
    pad.send(PadEvent::Disconnected);
}

/// Z is the left trigger only where the right stick is RX and RY.
fn has_analogue_triggers(ranges: &Ranges) -> bool {
    let has = |axis: Abs| ranges.contains_key(&axis.0);
    has(Abs::ABS_BRAKE) || has(Abs::ABS_Z) && has(Abs::ABS_RX)
}

fn translate(event: EventSummary, ranges: &Ranges) -> Option<PadEvent> {
    match event {
        EventSummary::Key(_, key, value) => {
            let button = match key {
                KeyCode::BTN_SOUTH => Button::South,
                KeyCode::BTN_EAST => Button::East,
                KeyCode::BTN_WEST => Button::West,
                KeyCode::BTN_NORTH => Button::North,
                KeyCode::BTN_TL => Button::LeftShoulder,
                KeyCode::BTN_TR => Button::RightShoulder,
                KeyCode::BTN_SELECT => Button::Select,
                KeyCode::BTN_START => Button::Start,
                // A pad whose triggers are analogue reports them twice.
                KeyCode::BTN_TL2 | KeyCode::BTN_TR2 if !has_analogue_triggers(ranges) => {
                    let trigger =
                        if key == KeyCode::BTN_TL2 { Axis::LeftTrigger } else { Axis::RightTrigger };
                    return Some(PadEvent::Axis(trigger, f64::from(value != 0)));
                }
                _ => return None,
            };
            Some(PadEvent::Button(button, value != 0))
        }
        EventSummary::AbsoluteAxis(_, axis, value) => {
            let [low, high] = ranges.get(&axis.0)?.map(f64::from);
            let share = (f64::from(value) - low) / (high - low);
            // A pad with no RX and RY has its right stick on Z and RZ.
            let has_rx = ranges.contains_key(&Abs::ABS_RX.0);
            let rightward = 2.0 * share - 1.0;
            let upward = 1.0 - 2.0 * share;
            let (axis, amount) = match (axis, has_rx) {
                (Abs::ABS_X, _) => (Axis::LeftX, rightward),
                (Abs::ABS_Y, _) => (Axis::LeftY, upward),
                (Abs::ABS_RX, _) | (Abs::ABS_Z, false) => (Axis::RightX, rightward),
                (Abs::ABS_RY, _) | (Abs::ABS_RZ, false) => (Axis::RightY, upward),
                (Abs::ABS_Z | Abs::ABS_BRAKE, _) => (Axis::LeftTrigger, share),
                (Abs::ABS_RZ | Abs::ABS_GAS, _) => (Axis::RightTrigger, share),
                _ => return None,
            };
            Some(PadEvent::Axis(axis, amount))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use evdev::{EventType, InputEvent};

    #[test]
    fn a_devices_own_ranges_become_sticks_that_point_up_and_triggers_from_zero() {
        let stick = [-32768, 32767];
        let with_rx =
            Ranges::from([(Abs::ABS_Y.0, stick), (Abs::ABS_RX.0, stick), (Abs::ABS_RZ.0, [0, 255])]);
        let without = Ranges::from([(Abs::ABS_RZ.0, [0, 255])]);
        let axis = |axis: Abs, value, ranges| {
            translate(InputEvent::new(EventType::ABSOLUTE.0, axis.0, value).destructure(), ranges)
        };
        assert_eq!(axis(Abs::ABS_Y, -32768, &with_rx), Some(PadEvent::Axis(Axis::LeftY, 1.0)));
        assert_eq!(axis(Abs::ABS_RZ, 51, &with_rx), Some(PadEvent::Axis(Axis::RightTrigger, 0.2)));
        assert_eq!(axis(Abs::ABS_RZ, 255, &without), Some(PadEvent::Axis(Axis::RightY, -1.0)));
        let press = InputEvent::new(EventType::KEY.0, KeyCode::BTN_SOUTH.0, 1).destructure();
        assert_eq!(translate(press, &with_rx), Some(PadEvent::Button(Button::South, true)));
    }

    #[test]
    fn a_triggers_button_counts_only_on_a_pad_with_no_axis_for_it() {
        let pulled = |axes: &[Abs]| {
            let ranges = axes.iter().map(|axis| (axis.0, [0, 255])).collect();
            translate(InputEvent::new(EventType::KEY.0, KeyCode::BTN_TR2.0, 1).destructure(), &ranges)
        };
        let full = Some(PadEvent::Axis(Axis::RightTrigger, 1.0));
        assert_eq!(pulled(&[Abs::ABS_RX, Abs::ABS_RY]), full);
        assert_eq!(pulled(&[Abs::ABS_Z, Abs::ABS_RZ]), full);
        assert_eq!(pulled(&[Abs::ABS_Z, Abs::ABS_RZ, Abs::ABS_BRAKE, Abs::ABS_GAS]), None);
        assert_eq!(pulled(&[Abs::ABS_Z, Abs::ABS_RZ, Abs::ABS_RX, Abs::ABS_RY]), None);
    }
}
