//! Orders that name another body, or own a list of waypoints.

use super::entry::Entry;
use super::{BodyRef, Simulation};
use crate::body_id::BodyId;
use crate::control::{Route, TargetOrder};
use crate::error::{Error, Result};
use crate::simulation::contacts::{Hit, Touched};

impl Simulation {
    /// Has a ship keep station at `offset` metres from `leader`, in world axes, as
    /// [`Intent::Follow`](crate::Intent::Follow) does. If the leader is removed, the ship stops
    /// and warns of [`Warning::TargetLost`](crate::Warning::TargetLost).
    pub fn follow(
        &mut self,
        id: BodyId,
        leader: BodyId,
        offset: impl Into<[f64; 2]>,
    ) -> Result<()> {
        self.pursue(id, leader, TargetOrder::follow(offset)?)
    }

    /// Has a ship fly into `target`, as [`Intent::Intercept`](crate::Intent::Intercept) does. It
    /// has hit once their centres come within `radius` metres, or they collide. If the target is
    /// removed, the ship coasts on; and warns, unless it had hit. Each call starts a new wait for a
    /// hit.
    pub fn intercept(&mut self, id: BodyId, target: BodyId, radius: f64) -> Result<()> {
        self.pursue(id, target, TargetOrder::intercept(radius)?)
    }

    /// Sends a ship along a route. If it is already on one with the same waypoints, it goes on
    /// from where it is; to start that again, give it any other order first.
    pub fn set_route(&mut self, id: BodyId, route: &Route) -> Result<()> {
        self.pilot_mut(id)?.set_route(route);
        Ok(())
    }

    fn pursue(&mut self, id: BodyId, target: BodyId, order: TargetOrder) -> Result<()> {
        if id == target {
            return Err(Error::OwnTarget);
        }
        let seen = self.body(target)?.state().into();
        let pilot = self.pilot_mut(id)?;
        pilot.pursue(target.0, order);
        pilot.see_target(Some(seen));
        self.has_targeted = true;
        Ok(())
    }

    /// Tells each ship that pursues a body where that is now.
    pub(super) fn sight_targets(&mut self) {
        if !self.has_targeted {
            return;
        }
        for index in 0..self.entries.len() {
            let pilot = self.entries[index].attachment.pilot.as_ref();
            let Some(target) = pilot.and_then(|pilot| pilot.target()) else { continue };
            let seen = self.body(BodyId(target)).ok().map(|body| body.state().into());
            if let Some(pilot) = &mut self.entries[index].attachment.pilot {
                pilot.see_target(seen);
            }
        }
    }
}

/// Tells each ship what it has run into, since that may be its target.
pub(super) fn report_collisions(hits: &[Hit], entries: &mut [Entry]) {
    for hit in hits {
        if let Touched::Body(other, _) = hit.contact.with
            && let Ok(index) = entries.binary_search_by_key(&hit.body, |entry| entry.id)
            && let Some(pilot) = &mut entries[index].attachment.pilot
        {
            pilot.note_contact(other.0);
        }
    }
}

impl<'a> BodyRef<'a> {
    /// The body that it follows or intercepts, if it was given one by id.
    pub fn target(&self) -> Option<BodyId> {
        self.entry.attachment.pilot.as_ref()?.target().map(BodyId)
    }

    /// The route that it is on.
    pub fn route(&self) -> Option<&'a Route> {
        self.entry.attachment.pilot.as_ref()?.route()
    }

    /// The index of the first waypoint that it has yet to pass, until it has stopped on the last.
    pub fn next_waypoint(&self) -> Option<usize> {
        self.entry.attachment.pilot.as_ref()?.next_waypoint()
    }
}
