//! What a solution must give a metric.

use crate::record::Expectation;
use crate::study::vary::tidy;

/// Larger errors count as this one, so that their squares can be summed.
const MAX_ERROR: f64 = 1e9;

/// How a metric must stand to its target's value.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Relation {
    /// Within the tolerance of it.
    #[default]
    Equal,
    AtMost,
    AtLeast,
    /// As small as the other targets and the checks allow. The value does not count.
    Smallest,
    Largest,
}

impl Relation {
    pub const ALL: [Self; 5] = [Self::Equal, Self::AtMost, Self::AtLeast, Self::Smallest, Self::Largest];

    /// Whether it asks for the best that there is, and not for a value.
    pub fn is_extreme(self) -> bool {
        matches!(self, Self::Smallest | Self::Largest)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Target {
    pub metric: String,
    pub relation: Relation,
    pub value: f64,
    /// The one scene or take that it holds in, unless it holds in all.
    pub scene: Option<String>,
}

impl Target {
    /// Reads `METRIC=VALUE`, `METRIC<=VALUE`, `METRIC>=VALUE`, `METRIC=min` or `METRIC=max`, with `@SCENE` after it or not.
    pub fn parse(text: &str) -> Result<Self, String> {
        // An expression and a scene's path may have these signs too, so each `@` is tried as the end.
        let scoped = text.match_indices('@').find_map(|(at, _)| {
            let scene = Some(text[at + 1..].trim().to_owned());
            Some(Self { scene, ..Self::parse_unscoped(&text[..at]).ok()? })
        });
        scoped.map_or_else(|| Self::parse_unscoped(text), Ok)
    }

    fn parse_unscoped(text: &str) -> Result<Self, String> {
        let (metric, value) = text
            .rsplit_once('=')
            .ok_or("expected METRIC=VALUE, METRIC<=VALUE, METRIC>=VALUE, METRIC=min or METRIC=max")?;
        let (metric, relation) = match (metric.strip_suffix('<'), metric.strip_suffix('>')) {
            (Some(metric), _) => (metric, Relation::AtMost),
            (_, Some(metric)) => (metric, Relation::AtLeast),
            _ if value.trim() == "min" => (metric, Relation::Smallest),
            _ if value.trim() == "max" => (metric, Relation::Largest),
            _ => (metric, Relation::Equal),
        };
        let value = if relation.is_extreme() { 0.0 } else { Self::parse_value(value)? };
        Ok(Self { metric: metric.trim().into(), relation, value, scene: None })
    }

    pub fn parse_value(text: &str) -> Result<f64, String> {
        let value = text.trim().parse().ok().filter(|value: &f64| value.is_finite());
        Ok(value.ok_or("the target must be a finite number")?)
    }

    pub fn holds_in(&self, scene: &str) -> bool {
        self.scene.as_ref().is_none_or(|own| own == scene)
    }

    /// What an error is a share of: the value, or one unit for a value of 0.
    fn scale(&self) -> f64 {
        if self.value == 0.0 { 1.0 } else { self.value.abs() }
    }

    /// By how much a number is over the value, as a share of the scale.
    pub(super) fn excess(&self, measured: f64) -> f64 {
        (measured - self.value) / self.scale()
    }

    /// How far a metric is from meeting it, as a share of the scale.
    pub(super) fn error(&self, measured: f64) -> f64 {
        let excess = self.excess(measured);
        let error = match self.relation {
            Relation::Equal => excess.abs(),
            Relation::AtMost => excess.max(0.0),
            Relation::AtLeast => (-excess).max(0.0),
            Relation::Smallest | Relation::Largest => 0.0,
        };
        error.min(MAX_ERROR)
    }

    /// Whether a metric meets it. A bound allows nothing beyond itself, whatever the tolerance.
    pub(super) fn is_met(&self, measured: Option<f64>, tolerance: f64) -> bool {
        let allowed = if self.relation == Relation::Equal { tolerance } else { 0.0 };
        measured.is_some_and(|measured| self.error(measured) <= allowed)
    }

    /// The check that holds where it is met within the default tolerance, if it has a value to meet.
    pub fn expectation(&self) -> Option<Expectation> {
        let slack = super::DEFAULT_TOLERANCE * self.scale();
        let (min, max) = match self.relation {
            Relation::Equal => (Some(tidy(self.value - slack)), Some(tidy(self.value + slack))),
            Relation::AtMost => (None, Some(self.value)),
            Relation::AtLeast => (Some(self.value), None),
            Relation::Smallest | Relation::Largest => return None,
        };
        Some(Expectation { metric: Some(self.metric.clone()), min, max, ..Expectation::default() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]
        #[test]
        fn a_target_reads_back_whatever_signs_its_metric_and_its_scene_have(
            metric in prop::sample::select(vec!["impacts", "count(z_cm>=3)", "peak=max(@Node@2)", "a<b"]),
            (relation, sign) in prop::sample::select(vec![(Relation::Equal, "="), (Relation::AtMost, "<="), (Relation::AtLeast, " >= ")]),
            value in prop_oneof![Just(0.0), -1e6..1e6],
            scene in prop::option::of(prop::sample::select(vec!["carry-wall", "C:\\a=1\\b@2.scene.ron"])),
        ) {
            let scope = scene.map(|scene| format!("@{scene}")).unwrap_or_default();
            let target = Target { metric: metric.into(), relation, value, scene: scene.map(String::from) };
            prop_assert_eq!(Target::parse(&format!("{metric}{sign}{value}{scope}")), Ok(target));
        }
    }
}
