//! Orders that name another body, or own a list of waypoints.

use super::Attachment;
use crate::control::{Conditions, Intent, Pilot, Route, Ship, Target, TargetOrder};
use crate::error::Result;
use crate::physics::{FieldAt, State, Vector};

impl Attachment {
    /// Has `ship` keep station at `offset` metres from another body, in world axes, as
    /// [`Intent::Follow`] does. `key` names that body in any way that suits the engine, and
    /// [`Self::see_target`] says where it is.
    ///
    /// ```
    /// use dragline::engine::Attachment;
    /// use dragline::{Ship, Target};
    ///
    /// let find = |_key: u64| Some(Target::new([20.0, 5.0], [3.0, 0.0]));
    /// let mut wingman = Attachment::default();
    /// wingman.follow(Ship::default(), 7, [-2.0, 2.0])?;
    /// // Before each step:
    /// if let Some(key) = wingman.target() {
    ///     wingman.see_target(find(key));
    /// }
    /// # Ok::<(), dragline::Error>(())
    /// ```
    pub fn follow(&mut self, ship: Ship, key: u64, offset: impl Into<[f64; 2]>) -> Result<()> {
        let order = TargetOrder::follow(offset)?;
        self.pilot_of(ship).pursue(key, order);
        Ok(())
    }

    /// Has `ship` fly into the body that `key` names, as [`Intent::Intercept`] does. It has hit
    /// once their centres come within `radius` metres; each call starts a new wait for that.
    pub fn intercept(&mut self, ship: Ship, key: u64, radius: f64) -> Result<()> {
        let order = TargetOrder::intercept(radius)?;
        self.pilot_of(ship).pursue(key, order);
        Ok(())
    }

    /// The key of the body that the ship follows or intercepts.
    pub fn target(&self) -> Option<u64> {
        self.pilot.as_ref()?.target()
    }

    /// Says where [`Self::target`]'s centre of mass is, before a step; or with `None`, that the
    /// body is gone. That ends the order: a follower stops, and an interceptor coasts. Both warn
    /// of [`Warning::TargetLost`](crate::Warning::TargetLost), unless there was a hit.
    pub fn see_target(&mut self, seen: Option<Target>) {
        if let Some(pilot) = &mut self.pilot {
            pilot.see_target(seen);
        }
    }

    /// Sends `ship` along a route. If it is already on one with the same waypoints, it goes on
    /// from where it is; to start that again, give it any other order first.
    pub fn set_route(&mut self, ship: Ship, route: &Route) {
        self.pilot_of(ship).set_route(route);
    }

    /// The route that the ship is on.
    pub fn route(&self) -> Option<&Route> {
        self.pilot.as_ref()?.route()
    }

    /// The index of the first waypoint that it has yet to pass, until it has stopped on the last.
    pub fn next_waypoint(&self) -> Option<usize> {
        self.pilot.as_ref()?.next_waypoint()
    }

    /// What the ship is doing now. On a route, that is `Goto` its next waypoint.
    pub fn intent(&self) -> Option<Intent> {
        self.pilot.as_ref().map(|pilot| pilot.intent)
    }

    /// Changes the ship's limits in flight. Its order stays in force.
    pub fn set_ship(&mut self, ship: Ship) {
        self.pilot_of(ship);
    }

    /// Whether the ship's controller needs to know if a contact has pushed it.
    pub(crate) fn is_disturbed(&self) -> bool {
        self.pilot.as_ref().is_some_and(|pilot| pilot.is_disturbed())
    }

    /// Tells an autopilot which part of the custom force acts as drag does.
    pub(crate) fn fit_drag(&self, conditions: &mut Conditions, state: &State, field: FieldAt) {
        let is_needed = |pilot: &&Pilot| field.custom.is_some() && pilot.is_automatic();
        let Some(pilot) = self.pilot.as_deref().filter(is_needed) else { return };
        let weightless = Conditions { gravity: Vector::zeros(), ..*conditions };
        *conditions = conditions.with_fitted_drag(state, pilot.ship.max_speed(), |sample| {
            let mut sampled = weightless;
            self.add_unmodelled(&mut sampled, sample, FieldAt { attractors: &[], ..field });
            sampled.gravity * sampled.body.mass
        });
    }

    pub(crate) fn pilot_of(&mut self, ship: Ship) -> &mut Pilot {
        let pilot = self.pilot.get_or_insert_default();
        pilot.ship = ship;
        pilot
    }
}
