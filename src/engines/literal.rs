//! Names and values as engines' files spell them.

/// Whether a name can stand in an ini file or a console command and be nothing but a name.
pub(crate) fn is_plain_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c))
}

/// Reads a quoted string with C's escapes from the start of `text`. Returns it and the bytes that it took.
pub(super) fn unquote(text: &str) -> Option<(String, usize)> {
    let mut letters = text.strip_prefix('"')?.char_indices();
    let mut read = String::new();
    while let Some((at, letter)) = letters.next() {
        match (letter, letters.as_str()) {
            ('"', _) => return Some((read, at + 2)),
            ('\n', _) => return None,
            ('\\', rest) => match rest
                .strip_prefix('u')
                .and_then(|code| char::from_u32(u32::from_str_radix(code.get(..4)?, 16).ok()?))
            {
                Some(coded) => {
                    // Skips the `u` and its four digits.
                    if letters.nth(4).is_some() {
                        read.push(coded);
                    }
                }
                None => match letters.next()?.1 {
                    'n' => read.push('\n'),
                    'r' => read.push('\r'),
                    't' => read.push('\t'),
                    escaped @ ('"' | '\\' | '\'') => read.push(escaped),
                    other => read.extend(['\\', other]),
                },
            },
            _ => read.push(letter),
        }
    }
    None
}

/// Quotes text so that it stays on one line. Braces are escaped too, since in an Unreal ini one could join
/// the next line.
pub(super) fn quote(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' | '\n' | '\r' | '\t' => c.escape_default().to_string(),
        _ if c.is_control() || "{}\u{2028}\u{2029}".contains(c) => format!("\\u{:04X}", c as u32),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// Whether text can follow a name in a console command and be nothing but its value.
pub(crate) fn is_plain_text(text: &str) -> bool {
    !text.is_empty()
        && !text.contains("//")
        && text.chars().all(|c| c.is_alphanumeric() || "_.:,/+-".contains(c))
}
