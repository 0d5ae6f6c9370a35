//! A log's text, as the states of bands and as events.

use super::cell::means_no_value;
use super::table::Column;
use super::ticks::Timing;
use super::uses::MAX_STATES;
use super::{Fault, Setting};
use crate::record::{Band, Label, MAX_TICKS, Rule, State, Tone};
use crate::text::{excerpt, one_line};
use std::collections::HashMap;

/// The most texts that are kinds of event. A column with more is one kind, with the text as each event's sentence.
const MAX_KINDS: usize = 200;
const MAX_RULES: usize = 1000;

/// A band, and its state on each of the timing's rows.
pub(super) fn band(column: &Column, timing: &Timing) -> Result<(Band, Vec<Option<u8>>), Fault> {
    let name = &column.heading.name;
    let mut band = Band::new(name, name, Vec::new());
    let mut places = HashMap::new();
    let mut states = Vec::with_capacity(timing.rows.len());
    for text in timing.rows.iter().map(|timed| column.text(timed.row)) {
        let place = text.map(|text| {
            *places.entry(text).or_insert_with_key(|text| {
                let tone = [Tone::Info, Tone::Good, Tone::Caution][band.states.len() % 3];
                band.states.push(State::new(&one_line(text), tone));
                (band.states.len() - 1) as u8
            })
        });
        if band.states.len() > MAX_STATES {
            let cause = format!("{name} has more states than the limit of {MAX_STATES}");
            return Err(Fault::unclear(Setting::ColumnUse, cause));
        }
        states.push(place);
    }
    Ok((band, states))
}

/// An event of a log.
pub(super) struct LoggedEvent {
    /// Its row's place in the timing.
    pub place: usize,
    /// Its rule's index among the [`Events`]' rules.
    pub rule: usize,
    pub sentence: Label,
}

/// The events of all of a log's columns.
#[derive(Default)]
pub(super) struct Events {
    pub list: Vec<LoggedEvent>,
    pub rules: Vec<Rule>,
    pub sentences: Vec<String>,
    rule_places: HashMap<(String, String), usize>,
    sentence_places: HashMap<String, Label>,
}

/// The kinds and reasons in a cell as we write it, such as `impact/new_surface contact/enter`.
fn own_events(text: &str) -> Option<Vec<(&str, &str)>> {
    let is_name = |name: &str| name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let event = |word| str::split_once(word, '/').filter(|(kind, reason)| is_name(kind) && is_name(reason));
    text.split(' ').map(event).collect()
}

impl Events {
    pub fn add_column(&mut self, column: &Column, timing: &Timing) -> Result<(), Fault> {
        let is_short = |text: &String| excerpt(text) == *text;
        let texts = &column.distinct_texts;
        let texts_are_kinds = texts.len() <= MAX_KINDS && texts.iter().all(is_short);
        let text_of = |row: usize| column.text(row).filter(|text| !means_no_value(text) && text != "0");
        let holds_text =
            timing.has_every_frame() && timing.rows.iter().all(|timed| text_of(timed.row).is_some());
        let mut last = None;
        for (place, timed) in timing.rows.iter().enumerate() {
            let text = text_of(timed.row);
            // A column that has text on every frame holds that until the next event.
            let is_held = holds_text && text == last;
            last = text;
            let Some(text) = last.as_deref().filter(|_| !is_held) else { continue };
            let is_number = !column.numbers[timed.row].is_nan();
            let kind = if texts_are_kinds && !is_number { text } else { &column.heading.name };
            for (kind, reason) in own_events(text).unwrap_or(vec![(kind, "")]) {
                self.add(place, kind, reason, text)?;
            }
        }
        self.list.sort_by_key(|event| event.place);
        Ok(())
    }

    fn add(&mut self, place: usize, kind: &str, reason: &str, sentence: &str) -> Result<(), Fault> {
        let rule = *self.rule_places.entry((kind.into(), reason.into())).or_insert_with(|| {
            // The sentence is a name, so that no text of the log's is read as a pattern.
            let plain = Rule::new("", "", Tone::Info, "{body}", "");
            self.rules.push(Rule { kind: excerpt(kind).into(), reason: excerpt(reason).into(), ..plain });
            self.rules.len() - 1
        });
        let sentence = *self.sentence_places.entry(sentence.into()).or_insert_with(|| {
            self.sentences.push(one_line(sentence));
            Label(self.sentences.len() as u32 - 1)
        });
        self.list.push(LoggedEvent { place, rule, sentence });
        if self.rules.len() > MAX_RULES || self.list.len() > MAX_TICKS {
            let cause = format!("it is over the limit of {MAX_TICKS} events, of {MAX_RULES} kinds");
            return Err(Fault::unclear(Setting::ColumnUse, cause));
        }
        Ok(())
    }
}
