//! What the subject's contacts in the sandbox say: which are hits, and whether their order is known.

use avian2d::collision::contact_types::ContactId;
use avian2d::prelude::*;
use bevy::prelude::*;

/// The start of a push from a collider.
pub(super) struct Contact {
    pub collider: Entity,
    /// How long before the start of the tick the surfaces met, in seconds. It is negative if they
    /// met during the tick.
    pub lead: f32,
    /// A point on the subject's surface, as of the start of the tick.
    pub point: Vec2,
    /// From the other surface towards the subject.
    pub normal: Vec2,
}

#[derive(Default)]
pub(super) struct Contacts {
    /// The colliders that have pushed the subject since it began to touch them.
    pub pushers: Vec<Entity>,
    /// The colliders that it touched in the latest tick.
    pub touched: Vec<Entity>,
    pub was_pushed: bool,
    /// How many manifolds each touching pair had in the latest tick.
    manifolds: Vec<(ContactId, usize)>,
    /// Whether two pairs have gained or lost manifolds in one tick since the subject was last free.
    was_tied: bool,
}

impl Contacts {
    /// Takes in the pairs after a step, and returns the pushes that began in it.
    pub fn update<'a>(
        &mut self,
        pairs: impl Iterator<Item = (&'a ContactPair, Entity, bool)>,
    ) -> Vec<Contact> {
        let (mut begun, mut manifolds) = (Vec::new(), Vec::new());
        self.touched.clear();
        self.was_pushed = false;
        for (pair, collider, is_first) in pairs {
            if !pair.is_touching() || !pair.generates_constraints() {
                continue;
            }
            self.touched.push(collider);
            manifolds.push((pair.contact_id, pair.manifolds.len()));
            let points =
                pair.manifolds.iter().flat_map(|it| it.points.iter().map(|p| (p, it.normal)));
            let hardest = points.max_by(|a, b| a.0.normal_impulse.total_cmp(&b.0.normal_impulse));
            let Some((point, normal)) = hardest.filter(|it| it.0.normal_impulse > 0.0) else {
                continue;
            };
            self.was_pushed = true;
            if !self.pushers.contains(&collider) {
                self.pushers.push(collider);
                let normal = if is_first { -normal } else { normal };
                let is_closing = point.normal_speed < 0.0;
                let lead = if is_closing { point.penetration / -point.normal_speed } else { 0.0 };
                let point = point.point - normal * point.penetration / 2.0;
                begun.push(Contact { collider, lead, point, normal });
            }
        }
        self.pushers.retain(|pusher| self.touched.contains(pusher));
        let altered = manifolds.iter().filter(|it| !self.manifolds.contains(it)).count();
        let ended = self.manifolds.iter().filter(|old| manifolds.iter().all(|new| new.0 != old.0));
        self.was_tied = !manifolds.is_empty() && (self.was_tied || altered + ended.count() > 1);
        self.manifolds = manifolds;
        begun
    }

    /// Whether the solver's order for the manifolds depends on the rest of the level. Avian orders
    /// them as they begin, and those that begin in one tick by ids that the whole world shares.
    pub fn is_order_unknown(&self) -> bool {
        self.was_tied && self.manifolds.iter().map(|(_, count)| count).sum::<usize>() > 1
    }
}
