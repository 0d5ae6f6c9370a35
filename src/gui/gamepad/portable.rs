//! Gamepads on Windows and macOS, through gilrs.

use super::{Axis, Button, Gamepad, PadEvent};
use gilrs::{Axis as Stick, Button as Key, EventType, GilrsBuilder};

pub(super) fn listen(pad: &Gamepad) {
    // Its filters would add a dead zone of their own.
    let Ok(mut pads) = GilrsBuilder::new().with_default_filters(false).build() else { return };
    for _ in pads.gamepads() {
        pad.send(PadEvent::Connected);
    }
    loop {
        match pads.next_event_blocking(None) {
            Some(event) => {
                if let Some(event) = translate(event.event) {
                    pad.send(event);
                }
            }
            // Where it cannot wait, it must not spin.
            None => std::thread::sleep(std::time::Duration::from_millis(50)),
        }
    }
}

fn translate(event: EventType) -> Option<PadEvent> {
    Some(match event {
        EventType::Connected => PadEvent::Connected,
        EventType::Disconnected => PadEvent::Disconnected,
        EventType::ButtonPressed(key, _) => PadEvent::Button(button(key)?, true),
        EventType::ButtonReleased(key, _) => PadEvent::Button(button(key)?, false),
        EventType::ButtonChanged(Key::LeftTrigger2, amount, _) => {
            PadEvent::Axis(Axis::LeftTrigger, amount.into())
        }
        EventType::ButtonChanged(Key::RightTrigger2, amount, _) => {
            PadEvent::Axis(Axis::RightTrigger, amount.into())
        }
        EventType::AxisChanged(Stick::LeftStickX, amount, _) => PadEvent::Axis(Axis::LeftX, amount.into()),
        EventType::AxisChanged(Stick::LeftStickY, amount, _) => PadEvent::Axis(Axis::LeftY, amount.into()),
        EventType::AxisChanged(Stick::RightStickX, amount, _) => PadEvent::Axis(Axis::RightX, amount.into()),
        EventType::AxisChanged(Stick::RightStickY, amount, _) => PadEvent::Axis(Axis::RightY, amount.into()),
        _ => return None,
    })
}

fn button(key: Key) -> Option<Button> {
    Some(match key {
        Key::South => Button::South,
        Key::East => Button::East,
        Key::West => Button::West,
        Key::North => Button::North,
        Key::LeftTrigger => Button::LeftShoulder,
        Key::RightTrigger => Button::RightShoulder,
        Key::Select => Button::Select,
        Key::Start => Button::Start,
        _ => return None,
    })
}
