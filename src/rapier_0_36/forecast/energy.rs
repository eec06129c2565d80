//! How far a set of dynamic bodies can get, from the energy that they have.

use std::f32::consts::PI;

use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::prelude::{MassProperties, RigidBody, Vector};

/// Collisions are taken to give no body more energy than this many of the heaviest have at top
/// speed. For up to this many bodies, that follows from the conservation of energy.
const MOST_POOLED: f32 = 4.0;

/// The figures that bound the energy of one collider's body, or of several.
#[derive(Clone, Copy)]
pub(super) struct Energy {
    /// The top speed, with spin counted as the speed that has the same energy.
    pub speed: f32,
    lightest: f32,
    heaviest: f32,
    /// The most potential energy per kilogram.
    highest: f32,
    /// The farthest that a collider reaches from its body's centre of mass.
    pub extent: f32,
}

impl Energy {
    /// That of no body at all.
    pub const NONE: Self =
        Self { speed: 0.0, lightest: f32::INFINITY, heaviest: 0.0, highest: f32::MIN, extent: 0.0 };

    /// For a collider that fills `bounds`, on `body`.
    #[inline]
    pub fn new(body: &RigidBody, mass: &MassProperties, bounds: &Aabb, gravity: Vector) -> Self {
        let gyration = (mass.inv_mass / mass.inv_principal_inertia).sqrt();
        let spin = if body.angvel() == 0.0 { 0.0 } else { body.angvel().abs() * gyration };
        Self {
            speed: body.linvel().length() + spin,
            lightest: 1.0 / mass.inv_mass,
            heaviest: 1.0 / mass.inv_mass,
            highest: -least_potential(bounds, -gravity),
            extent: farthest_corner(bounds, mass.world_com(body.position())),
        }
    }

    #[inline]
    pub fn merged(self, other: Self) -> Self {
        Self {
            speed: self.speed.max(other.speed),
            lightest: self.lightest.min(other.lightest),
            heaviest: self.heaviest.max(other.heaviest),
            highest: self.highest.max(other.highest),
            extent: self.extent.max(other.extent),
        }
    }

    /// How far one of these bodies can get in `time`, other than by falling, if all are passive.
    /// Each may gain `added_speed`, and may slide down to the potential `lowest`.
    pub fn travel(&self, time: f32, gravity: f32, added_speed: f32, lowest: f32) -> f32 {
        let speed = self.speed + added_speed;
        // The fastest way across under gravity is a cycloid, which covers g·t²/π.
        let sliding = speed * time + gravity * time * time / PI;
        let at_top_speed = (speed * speed + 2.0 * (self.highest - lowest).max(0.0)).sqrt() * time;
        // A body with no mass cannot be pushed, so it counts as infinitely heavy.
        (MOST_POOLED * self.heaviest / self.lightest).sqrt() * sliding.min(at_top_speed)
    }
}

/// The distance from `point` to the farthest corner of `bounds`.
#[inline]
pub(super) fn farthest_corner(bounds: &Aabb, point: Vector) -> f32 {
    (bounds.maxs - point).max(point - bounds.mins).length()
}

/// The least potential energy per kilogram anywhere in `bounds`.
#[inline]
pub(super) fn least_potential(bounds: &Aabb, gravity: Vector) -> f32 {
    -(bounds.mins * gravity).max(bounds.maxs * gravity).element_sum()
}
