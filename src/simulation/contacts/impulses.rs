//! What pushed what in a step, as Rapier's own contacts tell it.

use rapier2d::prelude::{
    ColliderHandle, ColliderSet, Contact, ContactManifold, ContactPair, PhysicsWorld,
    RigidBodyHandle, Vector as RapierVector,
};

use super::mover::{Impulse, Other};
use crate::integrate::step_model::EngineState;
use crate::physics::{State, Vector, left_of};
use crate::rapier_0_36::bodies::widened;

/// In metres: bodies that only lie side by side can overlap by this much from rounding.
const ROUNDING: f32 = 1e-5;

/// A body's place in lists that follow Rapier's own.
pub(super) fn slot_of(body: RigidBodyHandle) -> usize {
    body.into_raw_parts().0 as usize
}

/// `movers` holds each body's place among the movers, by [`slot_of`].
pub(super) fn identify(colliders: &ColliderSet, movers: &[usize], handle: ColliderHandle) -> Other {
    let collider = &colliders[handle];
    let piece = Other::Piece(collider.user_data as usize);
    collider.parent().map_or(piece, |body| Other::Mover(movers[slot_of(body)]))
}

#[derive(Clone, Default)]
pub(super) struct ImpulseReader {
    /// The pairs of colliders that exchanged an impulse in the latest step, in order.
    loaded: Vec<[(u32, u32); 2]>,
}

impl ImpulseReader {
    /// The pushes of the step just taken, which began `time` seconds into the tick with the
    /// bodies in `starts`. That list and `movers` go by [`slot_of`].
    ///
    /// An impulse is not the only sign. Rapier also moves bodies with none left over, when it
    /// eases them out of an overlap, and when it takes back the impulse that it starts a step with.
    pub fn read(
        &mut self,
        physics: &PhysicsWorld,
        movers: &[usize],
        starts: &[Option<EngineState>],
        time: f64,
    ) -> Vec<Impulse> {
        let (mut impulses, mut loaded) = (Vec::new(), Vec::new());
        for pair in physics.contact_pairs() {
            let name = [pair.collider1, pair.collider2].map(|handle| handle.into_raw_parts());
            for manifold in pair.manifolds() {
                let Some(point) = hardest_point(manifold) else { continue };
                if point.data.impulse > 0.0 {
                    loaded.push(name);
                } else if self.loaded.binary_search(&name).is_err() && !overlaps(physics, manifold)
                {
                    continue;
                }
                let normal = widened(manifold.data.normal);
                let [first, second] = sides(physics, pair, point, movers, starts);
                let speed = (first.velocity - second.velocity).dot(&normal);
                let (pushed, other, normal) = if second.which > first.which {
                    (second, first, normal)
                } else {
                    (first, second, -normal)
                };
                let Side { which, point, .. } = other;
                let push = |mover| Impulse { pair: (mover, which), time, point, normal, speed };
                impulses.extend(pushed.which.mover().map(push));
            }
        }
        loaded.sort_unstable();
        self.loaded = loaded;
        impulses
    }
}

/// Of the points that went to the solver, the one with the most impulse.
fn hardest_point(manifold: &ContactManifold) -> Option<&Contact> {
    let solved = manifold.data.solver_contacts.iter();
    let points = solved.map(|contact| &manifold.points[contact.contact_indices()[0] as usize]);
    points.max_by(|a, b| a.data.impulse.total_cmp(&b.data.impulse))
}

fn overlaps(physics: &PhysicsWorld, manifold: &ContactManifold) -> bool {
    manifold.data.solver_contacts.iter().any(|contact| {
        let (first, second) = manifold.data.solver_contact_world_points(contact, &physics.bodies);
        (second - first).dot(manifold.data.normal) < -ROUNDING
    })
}

/// One of the two things in a contact, with the point of contact as it started the step.
#[derive(Clone, Copy)]
struct Side {
    which: Other,
    point: Vector,
    velocity: Vector,
}

fn sides(
    physics: &PhysicsWorld,
    pair: &ContactPair,
    point: &Contact,
    movers: &[usize],
    starts: &[Option<EngineState>],
) -> [Side; 2] {
    // An arm runs from the centre of mass, or from the origin for what is fixed.
    let side = |handle: ColliderHandle, arm: RapierVector| {
        let start = physics.colliders[handle].parent().and_then(|body| starts[slot_of(body)]);
        let start = start.map_or(State::default(), |start| start.with_heading(0.0));
        let arm = widened(arm);
        let (point, velocity) = (start.position + arm, start.velocity + left_of(arm) * start.spin);
        Side { which: identify(&physics.colliders, movers, handle), point, velocity }
    };
    [side(pair.collider1, point.data.solver_dp1), side(pair.collider2, point.data.solver_dp2)]
}
