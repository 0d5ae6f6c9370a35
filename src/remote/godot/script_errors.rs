//! Picking the errors of scripts out of all that Godot prints.

use crate::text::one_line;
use anstream::adapter::strip_str;

const MARK: &str = "SCRIPT ERROR: ";
/// The first few tell the story. A script that fails does so on every tick.
const MAX_ERRORS: usize = 5;
/// No more is kept of a line that has yet to end.
const MAX_LINE_BYTES: usize = 4096;

/// The errors in some output, each once and with its place. The output may come in any pieces.
#[derive(Default)]
pub(in crate::remote) struct ScriptErrors {
    open_line: Vec<u8>,
    /// The error on the last line, whose place is on the next.
    unplaced: Option<String>,
    errors: Vec<String>,
}

impl ScriptErrors {
    pub fn add(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            if self.errors.len() == MAX_ERRORS {
                return;
            }
            self.open_line.extend(piece);
            if piece.ends_with(b"\n") {
                let line = std::mem::take(&mut self.open_line);
                // On macOS Godot prints colours even into a pipe.
                self.add_line(strip_str(&String::from_utf8_lossy(&line)).to_string().trim());
            } else if self.open_line.len() > 2 * MAX_LINE_BYTES {
                self.open_line.drain(..self.open_line.len() - MAX_LINE_BYTES);
            }
        }
    }

    fn add_line(&mut self, line: &str) {
        if let Some(cause) = self.unplaced.take() {
            let place = line.strip_prefix("at: ").and_then(|rest| rest.split_once(" (")?.1.strip_suffix(')'));
            let error = one_line(&place.map_or(cause.clone(), |place| format!("{place}: {cause}")));
            if !self.errors.contains(&error) {
                self.errors.push(error);
            }
        }
        self.unplaced = line.split_once(MARK).map(|(_, cause)| cause.into());
    }

    pub fn found(&self) -> Vec<String> {
        self.errors.iter().chain(&self.unplaced).take(MAX_ERRORS).cloned().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn an_error_is_found_once_however_the_output_is_cut_and_whatever_is_around_it(
            piece_bytes in 1..200usize,
            noise in "[a-z é]{0,40}\n?",
            repeats in 0..400usize,
            end in "\r?\n",
            colour in "(\x1b\\[0;95m)?",
        ) {
            let error = format!("{colour}SCRIPT ERROR:{colour} Bad call.{end}{colour}          at: _ready (res://my (old) game.gd:7){colour}{end}");
            let output = [&*noise.repeat(repeats), &error, &noise.repeat(repeats), &error].concat();
            let mut errors = ScriptErrors::default();
            output.as_bytes().chunks(piece_bytes).for_each(|piece| errors.add(piece));
            prop_assert_eq!(errors.found(), ["res://my (old) game.gd:7: Bad call."]);
        }
    }
}
