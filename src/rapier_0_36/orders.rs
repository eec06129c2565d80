//! Orders that name another body, or own a list of waypoints.

use rapier2d::prelude::{RigidBodyHandle, RigidBodySet};

use super::bodies::from_rapier;
use super::reading::Massive;
use super::{Bridge, Sets};
use crate::control::{Route, Ship, Target, TargetOrder};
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

    /// Tells each ship that pursues a body where that is now. It comes before any body is set up
    /// for the step, because the corrected coupling changes velocities.
    pub(super) fn sight_targets(&mut self, bodies: &RigidBodySet, active: &[usize]) {
        for &place in active {
            let slot = &mut self.attachments.slots[place];
            let Some(key) = slot.attachment.target() else { continue };
            let rigid = bodies.get(handle_of(key)).filter(|rigid| rigid.is_enabled());
            slot.attachment.see_target(rigid.map(|rigid| {
                let centre = rigid.position() * rigid.local_center_of_mass();
                Target::new(widen(from_rapier(centre)), widen(from_rapier(rigid.linvel())))
            }));
        }
    }
}

/// Refuses a body that a ship's force or torque would not move.
pub(super) fn check_ship(sets: &Sets, handle: RigidBodyHandle) -> Result<()> {
    let body = Massive::find(sets.bodies, sets.colliders, handle)?;
    if body.mass.inv_principal_inertia == 0.0 { Err(Error::NoInertia) } else { Ok(()) }
}

fn key_of(handle: RigidBodyHandle) -> u64 {
    let (index, generation) = handle.into_raw_parts();
    u64::from(generation) << 32 | u64::from(index)
}

fn handle_of(key: u64) -> RigidBodyHandle {
    RigidBodyHandle::from_raw_parts(key as u32, (key >> 32) as u32)
}
