//! Orders that name another body, or own a list of waypoints.

use super::Attachment;
use crate::control::TargetOrder::{self, Circle, Dock, Follow, Formation, Intercept};
use crate::control::{Facing, Hull, Intent, Pilot, Route, Ship, Target};
use crate::error::Result;
use crate::physics::{State, Vector};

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
        self.pursue(ship, key, Follow { offset: offset.into() })
    }

    /// Has `ship` fly into the body that `key` names, as [`Intent::Intercept`] does. It has hit
    /// once their centres come within `radius` metres; each call starts a new wait for that.
    pub fn intercept(&mut self, ship: Ship, key: u64, radius: f64) -> Result<()> {
        self.pursue(ship, key, Intercept { radius })
    }

    /// Has `ship` hold a slot that turns with the body that `key` names, as [`Intent::Formation`]
    /// does. [`Self::see_bodies`] says where that is.
    pub fn join_formation(
        &mut self,
        ship: Ship,
        key: u64,
        offset: impl Into<[f64; 2]>,
    ) -> Result<()> {
        self.pursue(ship, key, Formation { offset: offset.into() })
    }

    /// Has `ship` go round the body that `key` names, as [`Intent::Circle`] does.
    pub fn circle(&mut self, ship: Ship, key: u64, range: f64, speed: f64) -> Result<()> {
        self.pursue(ship, key, Circle { range, speed })
    }

    /// Has `ship` dock at the body that `key` names, as [`Intent::Dock`] does.
    /// [`Self::see_bodies`] says where that is, and [`Self::see_hull`] what shape it has.
    pub fn dock(
        &mut self,
        ship: Ship,
        key: u64,
        offset: impl Into<[f64; 2]>,
        touchdown_speed: f64,
    ) -> Result<()> {
        self.pursue(ship, key, Dock { offset: offset.into(), touchdown_speed })
    }

    /// Says which way the ship points, under this order and later ones. A body with no controller
    /// gets the default [`Ship`]'s.
    pub fn set_facing(&mut self, facing: Facing<u64>) -> Result<()> {
        let facing = facing.checked()?;
        self.pilot.get_or_insert_default().set_facing(facing);
        Ok(())
    }

    /// Which way the ship points. It goes back to the default if the body that it names is gone.
    pub fn facing(&self) -> Facing<u64> {
        self.pilot.as_ref().map_or(Facing::Auto, |pilot| pilot.facing())
    }

    /// Whether the ship [attacks](Facing::Attack), and a shot that it fires before the next step
    /// would hit a target that goes on as it is.
    pub fn would_hit(&self) -> bool {
        self.pilot.as_ref().is_some_and(|pilot| pilot.would_hit())
    }

    /// Shows the ship the bodies that its order and its facing name, before a step. `find` gives the
    /// state of a body's centre of mass, or `None` if it is gone, as for [`Self::see_target`].
    pub fn see_bodies(&mut self, find: impl Fn(u64) -> Option<State>) {
        let Some(pilot) = &mut self.pilot else { return };
        pilot.see_target(pilot.target().and_then(&find));
        pilot.see_faced(pilot.facing().body().and_then(&find));
    }

    /// Whether the ship is to dock or join a formation, and is waiting for [`Self::see_hull`].
    pub fn needs_hull(&self) -> bool {
        self.pilot.as_ref().is_some_and(|pilot| pilot.needs_fixed_hull())
    }

    /// Shows the ship the shape of [`Self::target`], before [`Self::see_bodies`]. All is in metres.
    ///
    /// `ship_radii` are those of the circles that just fit inside and round the ship, and `radius`
    /// that of the circle round the target. `distance` gives how far a point is from the target's
    /// hull, or less than zero inside it; the point is `[forward, left]` of its centre of mass.
    pub fn see_hull(
        &mut self,
        ship_radii: [f64; 2],
        radius: f64,
        distance: impl Fn([f64; 2]) -> f64,
    ) {
        let is_sound = (ship_radii[0] + ship_radii[1] + radius).is_finite();
        if let Some(pilot) = self.pilot.as_mut().filter(|it| is_sound && it.needs_fixed_hull()) {
            let hull = Hull { ship_radii, radius, heading: 0.0, bearing: Vector::zeros() };
            pilot.see_hull(&hull, |point| distance(point.into()));
        }
    }

    /// The key of the body that the ship's order names.
    pub fn target(&self) -> Option<u64> {
        self.pilot.as_ref()?.target()
    }

    /// Says where [`Self::target`]'s centre of mass is, before a step; or with `None`, that the
    /// body is gone. That ends the order: a follower stops, and an interceptor coasts. Both warn
    /// of [`Warning::TargetLost`](crate::Warning::TargetLost), unless there was a hit.
    pub fn see_target(&mut self, seen: Option<Target>) {
        if let Some(pilot) = &mut self.pilot {
            pilot.see_target(seen.map(Target::state));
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

    pub(crate) fn pursue(&mut self, ship: Ship, key: u64, order: TargetOrder) -> Result<()> {
        order.check().map(|()| self.pilot_of(ship).pursue(key, order))
    }

    pub(crate) fn pilot_of(&mut self, ship: Ship) -> &mut Pilot {
        let pilot = self.pilot.get_or_insert_default();
        pilot.ship = ship;
        pilot
    }
}
