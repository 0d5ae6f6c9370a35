//! Laying a log, a recording or a drawn curve over the run on show.

use super::Workspace;
use crate::editor::document::KeptRun;
use crate::editor::{Variant, VariantSource};
use crate::record::{Run, SignalPair, Tone};
use crate::study::fit::{Matching, WHOLE_SEC};
use crate::text::rounded;
use std::sync::Arc;

impl Variant {
    /// What a fit to it compares at first: the pairs that the user has chosen, or else those that have one name.
    pub fn matching(&self, shown: &Run) -> Option<Matching> {
        let mut matching = Matching::usual(shown, self.kept_run()?);
        let mut chosen = self.placement.pairs.clone();
        chosen.retain(|pair| shown.catalog.signal(&pair.ours).is_some());
        if !chosen.is_empty() {
            matching.pairs = chosen;
        }
        Some(matching)
    }
}

impl Workspace {
    /// Adds a finished run to the variants, in place of an earlier reading of it, and lines it up.
    pub(super) fn lay_over(
        &mut self,
        name: &str,
        run: Arc<Run>,
        stretch_sec: [f64; 2],
    ) -> Result<(), String> {
        let variants = &self.document.variants;
        let is_earlier = |variant: &&Variant| {
            variant.name == name && variant.kept_run().is_some_and(|old| old.hash() == run.hash())
        };
        let slot = match variants.iter().find(is_earlier) {
            Some(variant) => variant.slot,
            None => {
                self.document.add_variant(name, VariantSource::Run(KeptRun::new(run)), None)?;
                self.document.variants.last().map_or(0, |variant| variant.slot)
            }
        };
        self.line_up(slot, stretch_sec);
        Ok(())
    }

    /// Shifts a variant to where a stretch of it is most like the run on show, and says what came of that.
    pub(super) fn line_up(&mut self, slot: usize, stretch_sec: [f64; 2]) {
        let shown = self.playback.run();
        let variant = self.document.variants.iter().find(|variant| variant.slot == slot);
        let Some((variant, run)) = variant.and_then(|variant| Some((variant, variant.kept_run()?))) else {
            return;
        };
        let matching = variant.matching(shown).map(|usual| Matching { reference_sec: stretch_sec, ..usual });
        let has_pairs = matching.as_ref().is_some_and(|matching| !matching.pairs.is_empty());
        let shift_sec = matching.and_then(|matching| matching.line_up(shown, run));
        let (tone, outcome) = match shift_sec {
            Some(sec) => {
                (Tone::Info, format!("shifted by {} s to where it is most like this run", rounded(-sec, 3)))
            }
            None if has_pairs => (Tone::Caution, "which is nowhere like this run".into()),
            None => (
                Tone::Caution,
                "which has none of this run's signals by name. Pair them under Study > Fit".into(),
            ),
        };
        let text = format!("Variant {} is {}, {outcome}", variant.letter(), variant.name);
        self.document.shift_variant(slot, shift_sec.unwrap_or(stretch_sec[0]));
        self.say(tone, text);
    }

    /// Says which of a variant's signals stand for ours. One that had nothing to be lined up by is lined up now.
    pub(super) fn pair_signals(&mut self, slot: usize, pairs: Vec<SignalPair>) {
        let variant = self.document.variants.iter().find(|variant| variant.slot == slot);
        let unpaired =
            variant.filter(|own| own.matching(self.playback.run()).is_some_and(|old| old.pairs.is_empty()));
        // Until then it lies with the start of its chosen stretch at the start of the scene.
        let start_sec = unpaired.map(|variant| variant.placement.shift_sec.max(0.0));
        self.document.pair_signals(slot, pairs);
        match start_sec {
            Some(0.0) => self.line_up(slot, WHOLE_SEC),
            Some(start_sec) => self.line_up(slot, [start_sec, start_sec + self.playback.duration_sec()]),
            None => {}
        }
    }

    /// Gives the variant with this run the shift and the signs that a fit has found.
    pub(super) fn place_as_fitted(&mut self, run_id: u64, shift_sec: f64, turned: &[SignalPair]) {
        let has_run =
            |variant: &&Variant| matches!(&variant.source, VariantSource::Run(kept) if kept.id == run_id);
        let Some(variant) = self.document.variants.iter().find(has_run) else { return };
        let slot = variant.slot;
        if let Some(Matching { mut pairs, .. }) =
            variant.matching(self.playback.run()).filter(|_| !turned.is_empty())
        {
            for pair in &mut pairs {
                *pair = turned.iter().find(|new| new.ours == pair.ours).unwrap_or(pair).clone();
            }
            self.document.pair_signals(slot, pairs);
        }
        self.document.shift_variant(slot, shift_sec);
    }
}
