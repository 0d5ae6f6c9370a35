//! What a search has found, and the words for it.

use super::Relation;
use super::goal::{Attempt, Goal};
use crate::cvar::Value;
use crate::study::{Change, Knob};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Solution {
    pub before: Attempt,
    /// The closest found, among those that keep the most checks.
    pub after: Attempt,
    pub is_met: bool,
    /// A sentence for each target in each condition that it is missed in.
    pub misses: Vec<String>,
}

impl Solution {
    pub(super) fn new(goal: &Goal, before: Attempt, after: Attempt, tolerance: f64) -> Self {
        let describe = |demand| {
            let measured = Goal::measured(demand, &after);
            let measured = measured
                .map_or("has no value".into(), |value| format!("is {}", crate::text::rounded(value, 4)));
            format!(
                "{} {measured} in {}",
                goal.targets[demand.target].metric, goal.conditions[demand.condition].0
            )
        };
        let misses = goal.missed(&after, tolerance).map(describe).collect();
        Self { is_met: goal.is_met(&after, tolerance), misses, before, after }
    }

    /// The knobs that it moves, with their values.
    pub fn settings(&self, goal: &Goal) -> Vec<(Knob, Value)> {
        self.after
            .moves
            .iter()
            .map(|(knob, value)| (goal.varies()[*knob].knob.clone(), value.clone()))
            .collect()
    }

    /// Each knob, before and after.
    pub fn value_changes(&self, goal: &Goal) -> Vec<Change<Value>> {
        let change = |index: usize| {
            let cvar = &goal.varies()[index].knob.declaration;
            let moved = self.after.moves.iter().find(|(knob, _)| *knob == index);
            Change {
                name: cvar.name.clone(),
                unit: cvar.unit.clone(),
                a: Some(cvar.default.clone()),
                b: Some(moved.map_or(&cvar.default, |(_, value)| value).clone()),
            }
        };
        (0..goal.varies().len()).map(change).collect()
    }

    /// One condition's targets and whatever other metrics changed there, before and after.
    pub fn metric_changes(&self, goal: &Goal, condition: usize) -> Vec<Change<f64>> {
        let before = &self.before.outcomes[condition].metrics;
        let after = &self.after.outcomes[condition].metrics;
        let is_target = |index: usize| {
            goal.demands().iter().any(|demand| (demand.condition, demand.metric) == (condition, index))
        };
        let mut metrics: Vec<_> = goal.conditions[condition].1.metrics.iter().enumerate().collect();
        metrics.retain(|(index, _)| is_target(*index) || before[*index] != after[*index]);
        metrics.sort_by_key(|(index, _)| !is_target(*index));
        let changes = metrics.into_iter().map(|(index, metric)| Change {
            name: metric.name.to_string(),
            unit: metric.unit.to_string(),
            a: before[index],
            b: after[index],
        });
        changes.collect()
    }

    /// The checks that fail, each with its condition if there are several.
    pub fn failures(&self, goal: &Goal) -> Vec<String> {
        let mut failures = Vec::new();
        for ((condition, _), outcome) in goal.conditions.iter().zip(&self.after.outcomes) {
            let place = if goal.conditions.len() > 1 { format!(" in {condition}") } else { String::new() };
            failures.extend(outcome.failures.iter().map(|failure| format!("{failure}{place}")));
        }
        failures
    }

    pub fn verdict(&self, goal: &Goal) -> String {
        let everywhere = match goal.conditions.len() {
            1 => String::new(),
            count => format!(" in all {count} conditions"),
        };
        if self.is_met
            && let Some((target, extreme)) = goal.extreme_target().zip(goal.extreme(&self.after))
        {
            let (word, value) = if target.relation == Relation::Smallest {
                ("smallest", extreme)
            } else {
                ("largest", -extreme)
            };
            let (metric, value) = (&target.metric, crate::text::rounded(value, 4));
            return format!(
                "The {word} {metric} that was found to meet every check and target{everywhere} is {value}."
            );
        }
        match &self.failures(goal)[..] {
            _ if self.is_met && self.after.moves.is_empty() => {
                format!("Every target is met{everywhere} with the values as they are.")
            }
            _ if self.is_met => format!("Every target is met{everywhere}."),
            [] => format!(
                "The targets were not reached. This is the closest found that passes the checks{everywhere}: {}.",
                first_few(&self.misses)
            ),
            failures => format!(
                "Nothing found passes the checks{everywhere}. The closest fails: {}.",
                first_few(failures)
            ),
        }
    }
}

fn first_few(phrases: &[String]) -> String {
    const MOST: usize = 4;
    let more = (phrases.len() > MOST).then(|| format!("and {} more", phrases.len() - MOST));
    phrases.iter().take(MOST).cloned().chain(more).collect::<Vec<_>>().join("; ")
}
