//! Picking the errors of scripts out of all that a game prints.

use crate::text::one_line;
use anstream::adapter::strip_str;

/// The first few tell the story. A script that fails does so on every tick.
const MAX_ERRORS: usize = 5;
/// No more is kept of a line that has yet to end.
const MAX_LINE_BYTES: usize = 4096;

/// Gives the error that a line tells of, given the line after it.
type Finder = dyn Fn(&str, &str) -> Option<String> + Send;

/// The errors in some output, each once. The output may come in any pieces.
pub(super) struct ScriptErrors {
    find: Box<Finder>,
    open_line: Vec<u8>,
    last_line: String,
    errors: Vec<String>,
}

impl ScriptErrors {
    pub fn found_by(find: impl Fn(&str, &str) -> Option<String> + Send + 'static) -> Self {
        Self { find: Box::new(find), open_line: Vec::new(), last_line: String::new(), errors: Vec::new() }
    }

    pub fn add(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            if self.errors.len() == MAX_ERRORS {
                return;
            }
            self.open_line.extend(piece);
            if piece.ends_with(b"\n") {
                // Some engines print colours even into a pipe.
                let line = strip_str(&String::from_utf8_lossy(&self.open_line)).to_string();
                self.errors.extend(self.new_error_before(line.trim()));
                self.last_line = line.trim().into();
                self.open_line.clear();
            } else if self.open_line.len() > 2 * MAX_LINE_BYTES {
                self.open_line.drain(..self.open_line.len() - MAX_LINE_BYTES);
            }
        }
    }

    /// The error on the last whole line, unless it has been seen before.
    fn new_error_before(&self, next_line: &str) -> Option<String> {
        let error = one_line(&(self.find)(&self.last_line, next_line)?);
        (!self.errors.contains(&error)).then_some(error)
    }

    pub fn found(&self) -> Vec<String> {
        self.errors.iter().cloned().chain(self.new_error_before("")).take(MAX_ERRORS).collect()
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
            let error = format!("{colour}ERROR:{colour} Bad call.{end}{colour}    line 7{colour}{end}");
            let output = [&*noise.repeat(repeats), &error, &noise.repeat(repeats), &error].concat();
            let mut errors = ScriptErrors::found_by(|line, next| Some(format!("{next}: {}", line.split_once("ERROR: ")?.1)));
            output.as_bytes().chunks(piece_bytes).for_each(|piece| errors.add(piece));
            prop_assert_eq!(errors.found(), ["line 7: Bad call."]);
        }
    }
}
