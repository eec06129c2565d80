//! Orders that name another body, or own a list of waypoints.

use rapier2d::prelude::{Collider, ColliderSet, RigidBody, RigidBodyHandle, Vector};

use super::bodies::from_rapier;
use super::reading::Massive;
use super::{Bridge, Sets, mass};
use crate::control::{Pilot, Route, Ship, Target, TargetOrder};
use crate::error::{Error, Result};
use crate::integrate::step_model::widen;

impl Bridge {
    /// Has `ship` keep station at `offset` metres from `leader`, in world axes. The leader may be
    /// any kind of body, and is read before every step. If the game removes or disables it, the
    /// ship stops and warns of [`Warning::TargetLost`](crate::Warning::TargetLost).
    pub fn follow<'a>(
        &mut self,
        sets: impl Into<Sets<'a>>,
        handle: RigidBodyHandle,
        ship: Ship,
        leader: RigidBodyHandle,
        offset: impl Into<[f64; 2]>,
    ) -> Result<()> {
        self.pursue(&sets.into(), handle, ship, leader, TargetOrder::follow(offset)?)
    }

    /// Has `ship` fly into `target` without braking. It has hit once their centres come within
    /// `radius` metres; each call starts a new wait for that. If the game removes or disables the
    /// target, the ship coasts on; and warns, unless it had hit.
    pub fn intercept<'a>(
        &mut self,
        sets: impl Into<Sets<'a>>,
        handle: RigidBodyHandle,
        ship: Ship,
        target: RigidBodyHandle,
        radius: f64,
    ) -> Result<()> {
        self.pursue(&sets.into(), handle, ship, target, TargetOrder::intercept(radius)?)
    }

    /// Sends `ship` along a route. If it is already on one with the same waypoints, it goes on
    /// from where it is; to start that again, give it any other order first.
    pub fn set_route<'a>(
        &mut self,
        sets: impl Into<Sets<'a>>,
        handle: RigidBodyHandle,
        ship: Ship,
        route: &Route,
    ) -> Result<()> {
        check_ship(&sets.into(), handle)?;
        self.attachments.entry(handle).set_route(ship, route);
        Ok(())
    }

    /// Whether a ship's order is done: it is at rest on its point or heading, is on station, has
    /// hit, or has stopped at the end of its route.
    pub fn has_arrived(&self, handle: RigidBodyHandle) -> bool {
        self.attachment(handle).is_some_and(|attachment| attachment.arrived_at().is_some())
    }

    /// The index of the first waypoint that a ship has yet to pass, until it has stopped on the
    /// last.
    pub fn next_waypoint(&self, handle: RigidBodyHandle) -> Option<usize> {
        self.attachment(handle)?.next_waypoint()
    }

    /// The body that a ship follows or intercepts.
    pub fn target(&self, handle: RigidBodyHandle) -> Option<RigidBodyHandle> {
        self.attachment(handle)?.target().map(handle_of)
    }

    fn pursue(
        &mut self,
        sets: &Sets,
        handle: RigidBodyHandle,
        ship: Ship,
        target: RigidBodyHandle,
        order: TargetOrder,
    ) -> Result<()> {
        check_ship(sets, handle)?;
        if handle == target {
            return Err(Error::OwnTarget);
        } else if !sets.bodies.contains(target) {
            return Err(Error::NoSuchBody);
        }
        self.attachments.entry(handle).pilot_of(ship).pursue(key_of(target), order);
        Ok(())
    }

    /// Tells each ship what is jointed to it, and where the body that it pursues is now. It comes
    /// before any body is set up for the step, because the corrected coupling changes velocities.
    pub(super) fn brief_pilots(&mut self, sets: &Sets, active: &[usize]) {
        for &place in active {
            let slot = &self.attachments.slots[place];
            if slot.attachment.pilot.is_none() {
                continue;
            }
            let handle = slot.handle();
            let is_ship = |other| self.attachment(other).is_some_and(|it| it.pilot.is_some());
            let assembly = sets.assembly(handle, is_ship);
            // A ship with pods turns about their common centre, so that is the point to pursue.
            let pursued = slot.attachment.target().map(handle_of);
            let pursued = pursued
                .filter(|&it| sets.bodies.contains(it) && is_ship(it))
                .and_then(|it| sets.assembly(it, is_ship));
            let [offset, velocity] =
                pursued.map(|it| [it.offset, it.relative_velocity]).unwrap_or_default();
            let Some(pilot) = &mut self.attachments.slots[place].attachment.pilot else { continue };
            pilot.assembly = assembly;
            let Some(key) = pilot.target() else { continue };
            let target = sets.bodies.get(handle_of(key)).filter(|rigid| rigid.is_enabled());
            if let Some(leader) = target.filter(|_| pilot.is_following()) {
                clear_station(pilot, sets.colliders, &sets.bodies[handle], leader);
            }
            pilot.see_target(target.map(|rigid| {
                let centre = widen(from_rapier(centre_of(rigid))) + offset;
                Target::new(centre, widen(from_rapier(rigid.linvel())) + velocity)
            }));
        }
    }
}

fn centre_of(rigid: &RigidBody) -> Vector {
    rigid.position() * rigid.local_center_of_mass()
}

/// Keeps a follower's station out of those of its leader's colliders that it would run into.
fn clear_station(pilot: &mut Pilot, colliders: &ColliderSet, ship: &RigidBody, leader: &RigidBody) {
    let [own, theirs] = [ship, leader].map(|rigid| {
        let attached = rigid.colliders().iter().filter_map(|&handle| colliders.get(handle));
        attached.filter(|collider| collider.is_enabled() && !collider.is_sensor())
    });
    let radii = own.clone().fold([0.0_f32; 2], |[inner, outer], collider| {
        let sphere = collider.shape().compute_bounding_sphere(mass::offset_of(collider));
        let reach = sphere.center.distance(ship.local_center_of_mass()) + sphere.radius;
        [inner.max(collider.shape().ccd_thickness()), outer.max(reach)]
    });
    let hull = theirs
        .filter(|it| own.clone().any(|own| own.collision_groups().test(it.collision_groups())));
    let bearing = widen(from_rapier(centre_of(ship) - centre_of(leader)));
    pilot.clear_station(bearing, radii.map(f64::from), |offset| {
        let offset = leader.rotation().inverse() * Vector::new(offset.x as f32, offset.y as f32);
        let point = leader.local_center_of_mass() + offset;
        let distance =
            |it: &Collider| it.shape().distance_to_point(mass::offset_of(it), point, false);
        hull.clone().map(distance).fold(f32::MAX, f32::min).into()
    });
}

/// Refuses a body that a ship's force or torque would not move.
pub(super) fn check_ship(sets: &Sets, handle: RigidBodyHandle) -> Result<()> {
    let body = Massive::find(sets.bodies, sets.colliders, handle)?;
    if body.mass.inv_principal_inertia == 0.0 { Err(Error::NoInertia) } else { Ok(()) }
}

pub(super) fn key_of(handle: RigidBodyHandle) -> u64 {
    let (index, generation) = handle.into_raw_parts();
    u64::from(generation) << 32 | u64::from(index)
}

fn handle_of(key: u64) -> RigidBodyHandle {
    RigidBodyHandle::from_raw_parts(key as u32, (key >> 32) as u32)
}
