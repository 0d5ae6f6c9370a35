//! What could be typed next in an expression.

use super::Scope;
use super::function::{FUNCTIONS, Function, WINDOW_ENDS};
use super::token::{Token, spelled, tokens};

/// One way to go on.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Completion {
    /// What replaces the word at the cursor.
    pub text: String,
    /// What it is, in a few words.
    pub note: String,
}

/// A function whose closing bracket has yet to be typed.
struct OpenCall<'a> {
    /// Absent for a plain bracket.
    function: Option<Function>,
    first_name: Option<&'a str>,
    commas: usize,
    /// Whether the argument in hand began with `from:` or `to:`.
    is_in_window: bool,
}

/// The innermost function that is open after these tokens and has arguments of its own kind.
fn open_call<'a>(before: &[Token<'a>]) -> Option<OpenCall<'a>> {
    let mut open = Vec::<OpenCall>::new();
    for (index, token) in before.iter().enumerate() {
        match (token, open.last_mut()) {
            (Token::Sign('('), _) => {
                let function = match before[..index].last() {
                    Some(Token::Name(name)) => Function::named(name),
                    _ => None,
                };
                open.push(OpenCall { function, first_name: None, commas: 0, is_in_window: false });
            }
            (Token::Sign(')'), _) => _ = open.pop(),
            (Token::Sign(','), Some(call)) => (call.commas, call.is_in_window) = (call.commas + 1, false),
            (Token::Sign(':'), Some(call)) => call.is_in_window = true,
            (Token::Name(name), Some(call)) => _ = call.first_name.get_or_insert(name),
            _ => {}
        }
    }
    open.into_iter().rfind(|call| !matches!(call.function, None | Some(Function::Abs)))
}

fn offer<'a>(names: impl IntoIterator<Item = &'a str>, note: &str) -> Vec<Completion> {
    names.into_iter().map(|name| Completion { text: spelled(name), note: note.into() }).collect()
}

impl Scope<'_> {
    /// The ways to go on from the text before the cursor, best first, and the byte at which they start.
    pub fn completions(&self, typed: &str) -> (usize, Vec<Completion>) {
        let mut before: Vec<_> = tokens(typed).take(super::MAX_CHARS).collect();
        let is_at_cursor = |(token, place): &mut (Token, std::ops::Range<usize>)| {
            place.end == typed.len() && matches!(token, Token::Name(_) | Token::Unclosed(_))
        };
        let (start, part) = match before.pop_if(is_at_cursor) {
            Some((Token::Name(part) | Token::Unclosed(part), place)) => (place.start, part.to_lowercase()),
            _ => (typed.len(), String::new()),
        };
        let before: Vec<_> = before.into_iter().map(|(token, _)| token).collect();
        if matches!(before.last(), Some(Token::Name(_) | Token::Number(_) | Token::Sign(')'))) {
            return (start, Vec::new());
        }
        let mut found = self.offers_in(open_call(&before));
        let place_of =
            |offer: &Completion| offer.text.trim_start_matches(['\'', '"']).to_lowercase().find(&part);
        found.retain(|offer| place_of(offer).is_some() && offer.text != typed[start..]);
        found.sort_by_key(|offer| place_of(offer) != Some(0));
        (start, found)
    }

    fn offers_in(&self, call: Option<OpenCall>) -> Vec<Completion> {
        let catalog = self.catalog;
        let functions =
            FUNCTIONS.map(|(_, name, _, gives)| Completion { text: format!("{name}("), note: gives.into() });
        let numbers =
            || functions.iter().cloned().chain(offer(self.metric_names(), "metric")).collect::<Vec<_>>();
        let Some(OpenCall { function: Some(function), first_name, commas, is_in_window }) = call else {
            return numbers();
        };
        let (kinds, first_name) = (offer(catalog.event_kinds(), "event"), first_name.unwrap_or_default());
        let window = WINDOW_ENDS
            .map(|end| Completion { text: format!("{end}: "), note: "seconds, or an event".into() });
        match (function, commas) {
            _ if is_in_window => [kinds, numbers()].concat(),
            (Function::At, 1) => [kinds, numbers()].concat(),
            (Function::Settle, 1) => numbers(),
            (Function::Count | Function::TimeOf, 0) => kinds,
            (Function::Count | Function::TimeOf, 1) => {
                let reasons = catalog.reasons_of(first_name).into_iter().filter(|reason| !reason.is_empty());
                offer(reasons, "reason").into_iter().chain(window).collect()
            }
            (Function::TimeIn, 0) => offer(catalog.bands.iter().map(|band| &*band.name), "band"),
            (Function::TimeIn, 1) => {
                let states =
                    catalog.band(first_name).into_iter().flat_map(|band| &catalog.bands[band].states);
                offer(states.map(|state| &*state.name), "state")
            }
            (_, 0) => {
                let signals = catalog
                    .signals
                    .iter()
                    .map(|signal| Completion { text: spelled(&signal.name), note: signal.label.clone() });
                signals.chain(functions).collect()
            }
            _ if function.takes_window() => window.into(),
            _ => Vec::new(),
        }
    }
}
