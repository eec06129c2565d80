//! Orders that name another body, or own a list of waypoints.

use rapier2d::prelude::{Collider, ColliderSet, RigidBody, RigidBodyHandle, Vector};

use super::bodies::{self, widened};
use super::reading::Massive;
use super::{Bridge, Sets, mass};
use crate::control::TargetOrder::{self, Circle, Dock, Follow, Formation, Intercept};
use crate::control::{Facing, Hull, Pilot, Route, Ship};
use crate::error::{Error, Result};
use crate::physics::State;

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
        self.pursue(&sets.into(), handle, ship, leader, Follow { offset: offset.into() })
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
        self.pursue(&sets.into(), handle, ship, target, Intercept { radius })
    }

    /// Has `ship` hold a slot at `[forward, left]` metres from `leader`, which turns with that body,
    /// as [`Intent::Formation`](crate::Intent::Formation) does.
    pub fn join_formation<'a>(
        &mut self,
        sets: impl Into<Sets<'a>>,
        handle: RigidBodyHandle,
        ship: Ship,
        leader: RigidBodyHandle,
        offset: impl Into<[f64; 2]>,
    ) -> Result<()> {
        self.pursue(&sets.into(), handle, ship, leader, Formation { offset: offset.into() })
    }

    /// Has `ship` keep `range` metres from `centre`, and go round it anticlockwise at `speed` m/s,
    /// as [`Intent::Circle`](crate::Intent::Circle) does.
    pub fn circle<'a>(
        &mut self,
        sets: impl Into<Sets<'a>>,
        handle: RigidBodyHandle,
        ship: Ship,
        centre: RigidBodyHandle,
        range: f64,
        speed: f64,
    ) -> Result<()> {
        self.pursue(&sets.into(), handle, ship, centre, Circle { range, speed })
    }

    /// Has `ship` go round the colliders of `station`, and close at `touchdown_speed` m/s until its
    /// centre of mass is `[forward, left]` metres from that body's, as
    /// [`Intent::Dock`](crate::Intent::Dock) does. It reads the colliders when the order is given.
    pub fn dock<'a>(
        &mut self,
        sets: impl Into<Sets<'a>>,
        handle: RigidBodyHandle,
        ship: Ship,
        station: RigidBodyHandle,
        offset: impl Into<[f64; 2]>,
        touchdown_speed: f64,
    ) -> Result<()> {
        let order = Dock { offset: offset.into(), touchdown_speed };
        self.pursue(&sets.into(), handle, ship, station, order)
    }

    /// Says which way a ship points, under this order and later ones. If the game removes or disables
    /// the body that it names, the ship goes back to the default and warns.
    pub fn set_facing<'a>(
        &mut self,
        sets: impl Into<Sets<'a>>,
        handle: RigidBodyHandle,
        facing: Facing<RigidBodyHandle>,
    ) -> Result<()> {
        let sets = sets.into();
        check_ship(&sets, handle)?;
        facing.checked()?.body().into_iter().try_for_each(|it| check_target(&sets, handle, it))?;
        self.attachments.entry(handle).set_facing(facing.map(key_of))
    }

    /// Whether a ship [attacks](Facing::Attack), and a shot that it fires before the next step would
    /// hit a target that goes on as it is.
    pub fn would_hit(&self, handle: RigidBodyHandle) -> bool {
        self.attachment(handle).is_some_and(|attachment| attachment.would_hit())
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

    /// Whether a ship's order is done: it is at rest on its point or heading, is on station or
    /// its circle, has hit, docked or landed, or has stopped at the end of its route.
    pub fn has_arrived(&self, handle: RigidBodyHandle) -> bool {
        self.attachment(handle).is_some_and(|attachment| attachment.arrived_at().is_some())
    }

    /// The index of the first waypoint that a ship has yet to pass, until it has stopped on the
    /// last.
    pub fn next_waypoint(&self, handle: RigidBodyHandle) -> Option<usize> {
        self.attachment(handle)?.next_waypoint()
    }

    /// The body that a ship's order names.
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
        order.check()?;
        check_ship(sets, handle)?;
        check_target(sets, handle, target)?;
        self.attachments.entry(handle).pursue(ship, key_of(target), order)
    }

    /// Tells each ship what is jointed to it, and where the body that it pursues is now. It comes
    /// before any body is set up for the step, because the corrected coupling changes velocities.
    pub(super) fn brief_pilots(&mut self, sets: &Sets, active: &[usize]) {
        let has_joints =
            !sets.impulse_joints.is_empty() || sets.multibody_joints.multibodies().next().is_some();
        for &place in active {
            let slot = &self.attachments.slots[place];
            let Some(pilot) = &slot.attachment.pilot else { continue };
            if !has_joints && !pilot.depends_on_others() {
                continue;
            }
            let handle = slot.handle;
            let is_ship = |other| self.attachment(other).is_some_and(|it| it.pilot.is_some());
            let assembly = sets.assembly(handle, is_ship);
            let find = |key: u64| {
                let rigid = sets.bodies.get(handle_of(key)).filter(|rigid| rigid.is_enabled())?;
                // A ship with pods turns about their common centre, so that is the point to pursue.
                let whole = is_ship(handle_of(key)).then(|| sets.assembly(handle_of(key), is_ship));
                let [offset, velocity] =
                    whole.flatten().map(|it| [it.offset, it.relative_velocity]).unwrap_or_default();
                let state = State {
                    position: widened(centre_of(rigid)) + offset,
                    velocity: widened(rigid.linvel()) + velocity,
                    ..bodies::read(rigid).state()
                };
                Some((rigid, state))
            };
            let target = slot.attachment.target().and_then(find);
            let faced = slot.attachment.facing().body().and_then(find);
            let Some(pilot) = &mut self.attachments.slots[place].attachment.pilot else { continue };
            pilot.assembly = assembly;
            if let Some((other, state)) = target.filter(|_| pilot.needs_hull()) {
                show_hull(pilot, sets.colliders, &sets.bodies[handle], other, state.heading);
            }
            pilot.see_target(target.map(|(_, state)| state));
            pilot.see_faced(faced.map(|(_, state)| state));
        }
    }
}

fn check_target(sets: &Sets, handle: RigidBodyHandle, target: RigidBodyHandle) -> Result<()> {
    if handle == target {
        Err(Error::OwnTarget)
    } else if sets.bodies.contains(target) {
        Ok(())
    } else {
        Err(Error::NoSuchBody)
    }
}

pub(super) fn centre_of(rigid: &RigidBody) -> Vector {
    rigid.position() * rigid.local_center_of_mass()
}

/// Shows a ship those of its leader's colliders that it would run into.
fn show_hull(
    pilot: &mut Pilot,
    colliders: &ColliderSet,
    ship: &RigidBody,
    leader: &RigidBody,
    heading: f64,
) {
    let [own, theirs] = [ship, leader].map(|rigid| {
        let attached = rigid.colliders().iter().filter_map(|&handle| colliders.get(handle));
        attached.filter(|collider| collider.is_enabled() && !collider.is_sensor())
    });
    let reach = |rigid: &RigidBody, collider| mass::reach(collider, rigid.local_center_of_mass());
    let radii = own.clone().fold([0.0_f32; 2], |[inner, outer], collider| {
        [inner.max(collider.shape().ccd_thickness()), outer.max(reach(ship, collider))]
    });
    let hull = theirs
        .filter(|it| own.clone().any(|own| own.collision_groups().test(it.collision_groups())));
    let bearing = widened(centre_of(ship) - centre_of(leader));
    let radius = hull.clone().map(|it| reach(leader, it)).fold(0.0, f32::max).into();
    pilot.see_hull(
        &Hull { ship_radii: radii.map(f64::from), radius, heading, bearing },
        |offset| {
            let offset =
                leader.rotation().inverse() * Vector::new(offset.x as f32, offset.y as f32);
            let point = leader.local_center_of_mass() + offset;
            let distance =
                |it: &Collider| it.shape().distance_to_point(mass::offset_of(it), point, false);
            hull.clone().map(distance).fold(f32::MAX, f32::min).into()
        },
    );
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
