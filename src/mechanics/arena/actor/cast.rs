//! Everything that moves in the arena, and the links between enemies and their balls.

use super::pickups::Pickup;
use crate::mechanics::arena::{Mover, Rect, Snowball};
use crate::physics::{BodyId, World};
use slotmap::SecondaryMap;

pub(super) const FIGURE_CM: [f64; 2] = [56.0, 84.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Part {
    Player,
    /// `home` is its place in the scene's list.
    Enemy {
        home: usize,
        ball: Option<BodyId>,
    },
    /// `age_sec` runs from its last hit. `rolling` is -1 or 1.
    Ball {
        enemy: Option<BodyId>,
        snow: Snowball,
        age_sec: f64,
        rolling: Option<f64>,
    },
    Shot {
        left_cm: f64,
    },
    Pickup(Pickup),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub part: Part,
    pub mover: Mover,
    /// -1 or 1.
    pub facing: f64,
    /// Where it was a tick ago, so that nothing fast passes through anything unseen.
    pub before: Rect,
}

#[derive(Default)]
pub(super) struct Cast {
    pub members: SecondaryMap<BodyId, Member>,
    balls_made: u32,
}

impl Part {
    pub fn link(&mut self) -> Option<&mut Option<BodyId>> {
        match self {
            Self::Enemy { ball: link, .. } | Self::Ball { enemy: link, .. } => Some(link),
            Self::Player | Self::Shot { .. } | Self::Pickup(_) => None,
        }
    }
}

impl Cast {
    pub fn add(&mut self, id: BodyId, part: Part, rect: Rect, facing: f64) -> BodyId {
        self.members.insert(id, Member { part, mover: Mover::new(rect), facing, before: rect });
        id
    }

    /// Nothing happens unless the handle is of a live enemy with no ball.
    pub fn wrap(&mut self, world: &mut World, enemy: BodyId) -> Option<BodyId> {
        let Member { part: Part::Enemy { ball: link @ None, .. }, mover, .. } =
            self.members.get_mut(enemy)?
        else {
            return None;
        };
        self.balls_made += 1;
        let (ball, rect) = (*link.insert(world.add_agent(&format!("ball {}", self.balls_made))), mover.rect);
        Some(self.add(
            ball,
            Part::Ball { enemy: Some(enemy), snow: Snowball::default(), age_sec: 0.0, rolling: None },
            rect,
            1.0,
        ))
    }

    /// Cuts both links at once. Returns what was removed, with its link as it was.
    pub fn remove(&mut self, world: &mut World, id: BodyId) -> Option<Member> {
        let mut removed = self.members.remove(id)?;
        world.remove(id);
        let partner = removed.part.link().and_then(|link| self.members.get_mut((*link)?));
        partner.and_then(|partner| partner.part.link()).map(Option::take);
        Some(removed)
    }

    /// Tells the tracker of the pairs that matter: with the solids, and between members.
    pub fn report_touches(&self, world: &mut World, solids: &[Rect], solid_ids: &[BodyId]) {
        for (id, member) in &self.members {
            let swept = member.mover.rect.spanning(&member.before);
            if matches!(member.part, Part::Player | Part::Enemy { ball: None, .. } | Part::Ball { .. }) {
                let touched =
                    solids.iter().zip(solid_ids).filter(|(solid, _)| member.mover.rect.touches(solid));
                touched.for_each(|(_, solid)| world.touch(id, *solid));
            }
            for (other_id, other) in &self.members {
                let matters = match (member.part, other.part) {
                    (Part::Player, Part::Enemy { ball: None, .. } | Part::Pickup(_)) => true,
                    (
                        Part::Shot { .. },
                        Part::Enemy { ball: None, .. } | Part::Ball { rolling: None, .. },
                    ) => true,
                    (Part::Ball { rolling: Some(_), enemy, .. }, Part::Enemy { .. }) => {
                        enemy != Some(other_id)
                    }
                    _ => false,
                };
                if matters && swept.touches(&other.mover.rect) {
                    world.touch(id, other_id);
                }
            }
        }
    }
}
