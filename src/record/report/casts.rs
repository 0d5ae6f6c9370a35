//! A game's casts as its run keeps them.

use super::catalog::{Decides, GameCatalog};
use super::{Cast, CastKind, CastMaker, ReportedEvent, RunBuilder, bounded};
use crate::record::{Query, QueryHit, RuleId, Verdict, Why};

impl RunBuilder {
    /// What came of a cast, as a sentence.
    fn outcome(&self, cast: &Cast) -> String {
        let space = self.world.space;
        let spell = |cm: f32| space.spell_finely((cm / space.cm_per_unit).into());
        let body = cast.hit.as_ref().map(|hit| if hit.body.is_empty() { "something" } else { &hit.body });
        let length = || spell(cast.from_cm.distance(cast.to_cm));
        match (body, cast.maker) {
            (None, _) => "it met nothing".into(),
            (Some(body), CastMaker::Code { travel_cm, moves_body: true, .. }) => {
                format!("{body} stopped the move after {} of {}", spell(travel_cm), length())
            }
            (Some(body), CastMaker::Code { travel_cm, .. }) if cast.from_cm != cast.to_cm => {
                format!("it met {body} after {} of {}", spell(travel_cm), length())
            }
            (Some(body), _) => format!("it met {body}"),
        }
    }

    pub(super) fn query(&mut self, cast: Cast) -> Result<Query<RuleId>, String> {
        let from = bounded(cast.from_cm);
        let (place, travel_cm) = match cast.maker {
            CastMaker::Game => (None, None),
            CastMaker::Code { point, travel_cm, .. } => {
                (self.trace.as_mut().and_then(|trace| trace.place_of_cast(point)), Some(travel_cm))
            }
        };
        let sentence = self.outcome(&cast);
        let hit = cast.hit.map(|hit| QueryHit {
            body: self.labels.of(&hit.body),
            point: bounded(hit.point_cm),
            normal: bounded(hit.normal).normalize_or_zero(),
            distance_cm: travel_cm.unwrap_or_else(|| from.distance(bounded(hit.point_cm))),
        });
        let shape = match cast.kind {
            CastKind::Ray | CastKind::Contact => None,
            CastKind::Sweep { form, size_cm, yaw_deg } => Some((form, size_cm, yaw_deg)),
            CastKind::SweepOfShape(id) => self.world.outline(id).map(|(form, size_cm)| (form, size_cm, 0.0)),
            CastKind::SweepOfPosedShape { shape, scale, yaw_deg } => {
                self.world.outline(shape).map(|(form, size_cm)| (form, bounded(size_cm * scale), yaw_deg))
            }
        };
        let (overlay, kind) = match shape {
            _ if cast.kind == CastKind::Contact => (self.catalog.contacts_overlay(), "contact"),
            Some(_) => (GameCatalog::SWEEPS_OVERLAY, "sweep"),
            None => (GameCatalog::RAYS_OVERLAY, "ray"),
        };
        let rule = self.catalog.rule(Decides::Cast, ReportedEvent::new(kind, &cast.name, ""))?;
        let why = Why::of(self.recorder.rule_id(&rule)).on(self.labels.of(&sentence)).caused_by(place);
        let verdict = if hit.is_some() { Verdict::Hit } else { Verdict::Missed };
        Ok(Query { overlay, shape, from, to: bounded(cast.to_cm), verdict, hit, why })
    }
}
