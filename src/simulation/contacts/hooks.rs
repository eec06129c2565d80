//! Rapier's hooks: teams that pass through each other, and smooth seams.

use rapier2d::prelude::{
    ActiveHooks, ContactModificationContext, PairFilterContext, PhysicsHooks, SolverFlags,
};

use super::impulses::identify;
use super::mover::{Mover, Other};
use super::outline::Outline;
use super::seams::{self, seams_near};
use super::terrain::Terrain;
use crate::integrate::step_model::{EngineState, widen};
use crate::rapier_0_36::bodies;

fn outline_of(mover: &Mover, state: &EngineState) -> Outline {
    Outline { nose: widen(state.nose), ..Outline::of(&mover.solid, widen(state.position), 0.0) }
}

/// Only the hooks that a body needs now. Rapier does not reuse the contacts of a body that has
/// any, and a tall stack needs it to.
pub(super) fn hooks_for(terrain: &Terrain, mover: &Mover, state: &EngineState) -> ActiveHooks {
    let outline = outline_of(mover, state);
    let mut pieces = terrain.near(&outline.bounds().grown(2.0 * seams::CONTACT_DISTANCE));
    let is_at_seam =
        pieces.any(|piece| seams_near(&terrain.pieces[piece], &outline).next().is_some());
    let mut hooks = ActiveHooks::empty();
    hooks.set(ActiveHooks::MODIFY_SOLVER_CONTACTS, is_at_seam);
    hooks.set(ActiveHooks::FILTER_CONTACT_PAIRS, mover.solid.team != 0);
    hooks
}

pub(super) struct Hooks<'a> {
    pub terrain: &'a Terrain,
    pub movers: &'a [Mover],
    /// By the index in a body's handle, its place among the movers.
    pub slots: &'a [usize],
}

impl PhysicsHooks for Hooks<'_> {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let solids = [context.collider1, context.collider2].map(|handle| {
            identify(context.colliders, self.slots, handle)
                .mover()
                .map(|mover| self.movers[mover].solid)
        });
        let passes = matches!(solids, [Some(a), Some(b)] if !a.can_hit(&b));
        (!passes).then(SolverFlags::default)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let sides = [context.collider1, context.collider2];
        let (piece, mover, wall_is_first) =
            match sides.map(|handle| identify(context.colliders, self.slots, handle)) {
                [Other::Piece(piece), Other::Mover(mover)] => (piece, mover, true),
                [Other::Mover(mover), Other::Piece(piece)] => (piece, mover, false),
                _ => return,
            };
        let Some(handle) = context.rigid_body1.or(context.rigid_body2) else { return };
        let outline = outline_of(&self.movers[mover], &bodies::read(&context.bodies[handle]));
        if let Some(contacts) = context.rigid_mut() {
            seams::smooth(&self.terrain.pieces[piece], &outline, wall_is_first, contacts);
        }
    }
}
