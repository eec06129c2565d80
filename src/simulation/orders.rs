//! Orders that name another body, or own a list of waypoints.

use super::entry::Entry;
use super::{BodyRef, Simulation};
use crate::body_id::BodyId;
use crate::control::TargetOrder::{self, Circle, Dock, Follow, Formation, Intercept};
use crate::control::{Facing, Hull, Route};
use crate::error::{Error, Result};
use crate::physics::Vector;
use crate::simulation::contacts::{Hit, Outline, Touched};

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
        self.pursue(id, leader, Follow { offset: offset.into() })
    }

    /// Has a ship fly into `target`, as [`Intent::Intercept`](crate::Intent::Intercept) does. It
    /// has hit once their centres come within `radius` metres, or they collide. If the target is
    /// removed, the ship coasts on; and warns, unless it had hit. Each call starts a new wait for a
    /// hit.
    pub fn intercept(&mut self, id: BodyId, target: BodyId, radius: f64) -> Result<()> {
        self.pursue(id, target, Intercept { radius })
    }

    /// Has a ship hold a slot at `[forward, left]` metres from `leader`, which turns with that body,
    /// as [`Intent::Formation`](crate::Intent::Formation) does.
    pub fn join_formation(
        &mut self,
        id: BodyId,
        leader: BodyId,
        offset: impl Into<[f64; 2]>,
    ) -> Result<()> {
        self.pursue(id, leader, Formation { offset: offset.into() })
    }

    /// Has a ship keep `range` metres from `centre`, and go round it anticlockwise at `speed` m/s,
    /// as [`Intent::Circle`](crate::Intent::Circle) does.
    pub fn circle(&mut self, id: BodyId, centre: BodyId, range: f64, speed: f64) -> Result<()> {
        self.pursue(id, centre, Circle { range, speed })
    }

    /// Has a ship go round `station`, and close at `touchdown_speed` m/s until its centre is
    /// `[forward, left]` metres from that body's, as [`Intent::Dock`](crate::Intent::Dock) does.
    pub fn dock(
        &mut self,
        id: BodyId,
        station: BodyId,
        offset: impl Into<[f64; 2]>,
        touchdown_speed: f64,
    ) -> Result<()> {
        self.pursue(id, station, Dock { offset: offset.into(), touchdown_speed })
    }

    /// Says which way a ship points, under this order and later ones. If the body that it names is
    /// removed, the ship goes back to the default and warns.
    pub fn set_facing(&mut self, id: BodyId, facing: Facing<BodyId>) -> Result<()> {
        facing.checked()?.body().into_iter().try_for_each(|body| self.check_target(id, body))?;
        self.pilot_mut(id)?.set_facing(facing.map(|body| body.0));
        self.sight_target(self.index_of(id)?);

        Ok(())
    }

    /// Sends a ship along a route. If it is already on one with the same waypoints, it goes on
    /// from where it is; to start that again, give it any other order first.
    pub fn set_route(&mut self, id: BodyId, route: &Route) -> Result<()> {
        self.pilot_mut(id)?.set_route(route);
        Ok(())
    }

    fn check_target(&self, id: BodyId, target: BodyId) -> Result<()> {
        if id == target { Err(Error::OwnTarget) } else { self.body(target).map(|_| ()) }
    }

    pub(crate) fn pursue(&mut self, id: BodyId, target: BodyId, order: TargetOrder) -> Result<()> {
        order.check()?;
        self.check_target(id, target)?;
        self.pilot_mut(id)?.pursue(target.0, order);
        self.sight_target(self.index_of(id)?);
        Ok(())
    }

    /// Tells each ship that pursues or faces a body where that is now.
    pub(super) fn sight_targets(&mut self) {
        for index in 0..self.entries.len() {
            self.sight_target(index);
        }
    }

    fn sight_target(&mut self, index: usize) {
        let pilot = self.entries[index].attachment.pilot.as_ref();
        let Some(pilot) = pilot.filter(|it| it.depends_on_others()) else { return };
        let find = |key| self.body(BodyId(key)).ok().map(|it| (it.state(), it.entry.body.solid));
        let [target, faced] = [pilot.target(), pilot.facing().body()].map(|key| key.and_then(find));
        let entry = &mut self.entries[index];
        let Some(pilot) = &mut entry.attachment.pilot else { return };
        if let (Some((leader, Some(hull))), Some(own)) = (target, entry.body.solid)
            && own.can_hit(&hull)
            && pilot.needs_hull()
            && entry.batch.states.len() > 0
        {
            let bearing = entry.batch.states.get(0).position - leader.position;
            let (ship_radii, heading) = ([own.inner_radius(), own.radius()], leader.heading);
            let sizes = Hull { ship_radii, radius: hull.radius(), heading, bearing };
            let outline = Outline::of(&hull, Vector::zeros(), heading);
            pilot.see_hull(&sizes, |offset| outline.gap_to_point(offset).width);
        }
        pilot.see_target(target.map(|(state, _)| state));
        pilot.see_faced(faced.map(|(state, _)| state));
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
    /// Which way it points, beside its order.
    pub fn facing(&self) -> Facing<BodyId> {
        self.entry.attachment.facing().map(BodyId)
    }

    /// Whether it [attacks](Facing::Attack), and a shot that it fires now would hit a target that
    /// goes on as it is.
    pub fn would_hit(&self) -> bool {
        self.entry.attachment.would_hit()
    }

    /// The body that its order names, if it was given one by id.
    pub fn target(&self) -> Option<BodyId> {
        self.entry.attachment.target().map(BodyId)
    }

    /// The route that it is on.
    pub fn route(&self) -> Option<&'a Route> {
        self.entry.attachment.route()
    }

    /// The index of the first waypoint that it has yet to pass, until it has stopped on the last.
    pub fn next_waypoint(&self) -> Option<usize> {
        self.entry.attachment.next_waypoint()
    }
}
