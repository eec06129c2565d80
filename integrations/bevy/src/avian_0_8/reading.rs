//! Avian's bodies and settings, in the core's terms.

use std::time::Duration;

use avian2d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use dragline::engine::{EngineState, Reading, Solver, Support};

/// A linear acceleration in x and y, and an angular one in z. Avian holds a step's forces so.
pub(crate) type Acceleration = Vec3;

/// The bodies that the game pushes or moves in a way that forecasts leave out.
pub(crate) type OwnForce = Or<(
    With<ConstantLocalForce>,
    With<ConstantLocalLinearAcceleration>,
    With<CustomVelocityIntegration>,
    With<CustomPositionIntegration>,
)>;

/// What the game gave a body in the latest step, which forecasts expect to go on.
#[derive(Clone, Copy)]
pub(crate) struct Applied {
    /// The part that came through `Forces`, and not from Avian's constant forces.
    pub latest: Acceleration,
    /// The sum of both parts and the constant part, which keep the rounding of Avian's sum.
    total: Acceleration,
    constant: Acceleration,
    /// Whether `latest` is zero or was the same a step earlier, and no force turned with the body.
    pub is_steady: bool,
}

impl Default for Applied {
    fn default() -> Self {
        Self { latest: Vec3::ZERO, total: Vec3::ZERO, constant: Vec3::ZERO, is_steady: true }
    }
}

impl Applied {
    /// The record of the next step, in which the body also had this acceleration in its own axes.
    pub fn then(&self, total: Acceleration, constant: Acceleration, local: Vec2) -> Self {
        let latest = total - constant;
        let is_steady = (latest == Vec3::ZERO || latest == self.latest) && local == Vec2::ZERO;
        Self { latest, total, constant, is_steady }
    }

    /// The total in the coming steps, given the constant part now.
    pub fn expected(&self, constant: Acceleration) -> Acceleration {
        if constant == self.constant { self.total } else { self.latest + constant }
    }

    /// Whether what `Forces` has applied for the coming step, if anything yet, is as expected.
    pub fn foretells(&self, applied: Acceleration) -> bool {
        applied == Vec3::ZERO || applied + self.constant == self.total
    }
}

#[derive(QueryData)]
pub(crate) struct Place {
    pub position: &'static Position,
    pub rotation: &'static Rotation,
    pub local_centre: &'static ComputedCenterOfMass,
}

impl PlaceItem<'_, '_> {
    pub fn centre(&self) -> Vec2 {
        self.position.0 + *self.rotation * self.local_centre.0
    }

    pub fn state(&self, velocity: &LinearVelocity, spin: &AngularVelocity) -> EngineState {
        let rotation = [self.rotation.cos, self.rotation.sin];
        EngineState::from_parts(self.centre().into(), velocity.0.into(), rotation, spin.0)
    }
}

/// All that a free flight depends on, but for the sleep timer and the forces of one step.
#[derive(QueryData)]
pub(crate) struct Body {
    pub entity: Entity,
    pub kind: &'static RigidBody,
    pub place: Place,
    pub velocity: &'static LinearVelocity,
    pub spin: &'static AngularVelocity,
    pub mass: &'static ComputedMass,
    pub inertia: &'static ComputedAngularInertia,
    locks: Option<&'static LockedAxes>,
    gravity_scale: Option<&'static GravityScale>,
    damping: (Option<&'static LinearDamping>, Option<&'static AngularDamping>),
    caps: (Option<&'static MaxLinearSpeed>, Option<&'static MaxAngularSpeed>),
    forces: (Option<&'static ConstantForce>, Option<&'static ConstantLinearAcceleration>),
    torques: (Option<&'static ConstantTorque>, Option<&'static ConstantAngularAcceleration>),
    sleep_threshold: Option<&'static SleepThreshold>,
    pub never_sleeps: Has<SleepingDisabled>,
    pub is_asleep: Has<Sleeping>,
    pub is_disabled: Has<RigidBodyDisabled>,
    pub colliders: Option<&'static RigidBodyColliders>,
}

impl BodyItem<'_, '_> {
    pub fn inverse_mass(&self) -> f32 {
        if self.kind.is_dynamic() { self.mass.inverse() } else { 0.0 }
    }

    pub fn inverse_inertia(&self) -> f32 {
        let is_locked = self.locks.is_some_and(LockedAxes::is_rotation_locked);
        if is_locked { 0.0 } else { self.inertia.inverse() }
    }

    /// What Avian's constant forces will give it.
    pub fn constant_acceleration(&self) -> Acceleration {
        let linear = self.inverse_mass() * self.forces.0.map_or(Vec2::ZERO, |force| force.0)
            + self.forces.1.map_or(Vec2::ZERO, |acceleration| acceleration.0);
        let angular = self.inverse_inertia() * self.torques.0.map_or(0.0, |torque| torque.0)
            + self.torques.1.map_or(0.0, |acceleration| acceleration.0);
        linear.extend(angular)
    }

    pub fn has_velocity(&self) -> bool {
        self.velocity.0 != Vec2::ZERO || self.spin.0 != 0.0
    }

    /// Whether the coming step will move it, or may.
    pub fn is_moving(&self) -> bool {
        let is_free = self.kind.is_dynamic() || (self.kind.is_kinematic() && self.has_velocity());
        is_free && !self.is_asleep && !self.is_disabled
    }

    /// The pose of its origin after `time` seconds, if it keeps its velocity.
    pub fn pose_after(&self, time: f32) -> (Vec2, Rot2) {
        let (position, rotation) = (self.place.position.0, Rot2::from(*self.place.rotation));
        if time == 0.0 || !self.is_moving() {
            return (position, rotation);
        }
        let turned = Rot2::radians(self.spin.0 * time) * rotation;
        (self.place.centre() + self.velocity.0 * time - turned * self.place.local_centre.0, turned)
    }

    pub fn colliders(&self) -> impl Iterator<Item = Entity> {
        self.colliders.into_iter().flatten()
    }
}

#[derive(SystemParam)]
pub(crate) struct Settings<'w> {
    pub gravity: Res<'w, Gravity>,
    substeps: Res<'w, SubstepCount>,
    pub length_unit: Res<'w, PhysicsLengthUnit>,
    time_to_sleep: Option<Res<'w, TimeToSleep>>,
    pub contacts: Res<'w, ContactGraph>,
    pub joints: Res<'w, JointGraph>,
}

impl Settings<'_> {
    /// What every body's reading shares, for a step of this length.
    pub fn of_world(&self, step: Duration) -> Reading {
        let mut reading = Reading::default();
        let substep = step.div_f64(self.substeps.0.max(1).into()).as_secs_f32();
        reading.solver = Solver::Avian { substep };
        reading.dt = step.as_secs_f64();
        reading.substeps = self.substeps.0;
        reading.gravity = self.gravity.0.into();
        reading.length_unit = self.length_unit.0;
        reading.sleep.delay = self.time_to_sleep.as_ref().map_or(f32::MAX, |time| time.0);
        reading
    }

    /// The reading of `body` in `world`, with the acceleration that the game gives it. The caller
    /// sets `is_held`, since that is slow to find.
    pub fn of_body(&self, world: &Reading, body: &BodyItem, game_gives: Acceleration) -> Reading {
        let (mut reading, locks) = (*world, body.locks.copied().unwrap_or_default());
        let needed = |rate: f32, inverse: f32| if inverse > 0.0 { rate / inverse } else { 0.0 };
        reading.state = body.place.state(body.velocity, body.spin);
        reading.centre_of_mass = body.place.local_centre.0.into();
        reading.inverse_mass = body.inverse_mass();
        reading.inverse_inertia = body.inverse_inertia();
        reading.locked_axes = [locks.is_translation_x_locked(), locks.is_translation_y_locked()];
        reading.gravity_scale = body.gravity_scale.map_or(1.0, |scale| scale.0);
        reading.linear_damping = body.damping.0.map_or(0.0, |damping| damping.0);
        reading.angular_damping = body.damping.1.map_or(0.0, |damping| damping.0);
        reading.speed_cap = body.caps.0.map(|cap| cap.0);
        reading.spin_cap = body.caps.1.map(|cap| cap.0);
        reading.force = [game_gives.x, game_gives.y].map(|it| needed(it, reading.inverse_mass));
        reading.torque = needed(game_gives.z, reading.inverse_inertia);
        reading.is_asleep = body.is_asleep;
        if !body.never_sleeps {
            let threshold = body.sleep_threshold.copied().unwrap_or_default();
            reading.sleep.speed = (threshold.linear * reading.length_unit).max(0.0);
        }
        reading
    }

    /// Whether a step that ends with this velocity and spin counts towards the body's sleep.
    pub fn is_slow(&self, body: &BodyItem, velocity: Vec2, spin: f32) -> bool {
        let SleepThreshold { linear, angular } = body.sleep_threshold.copied().unwrap_or_default();
        let unit = self.length_unit.0;
        !body.never_sleeps
            && velocity.length_squared() < unit * unit * (linear * linear.abs())
            && spin * spin < angular * angular.abs()
    }

    /// Whether a contact pushed a body in the latest step, or it hangs from a joint.
    pub fn is_held(&self, body: &BodyItem) -> bool {
        self.touches(body).any(|pair| pair.total_normal_impulse_magnitude() > 0.0)
            || self.is_jointed(body)
    }

    /// The contact that gave a body most of `reaction`, the force of all its contacts together.
    pub fn support(
        &self,
        body: &BodyItem,
        bodies: &Query<Body>,
        reaction: Vec2,
    ) -> Option<Support> {
        // A manifold's normal points from the first body to the second.
        let pressing = |(pair, manifold): &(&ContactPair, &ContactManifold)| {
            reaction.dot(manifold.normal) * if pair.body1 == Some(body.entity) { -1.0 } else { 1.0 }
        };
        let all =
            self.touches(body).flat_map(|pair| pair.manifolds.iter().map(move |it| (pair, it)));
        let (pair, manifold) = all.max_by(|a, b| pressing(a).total_cmp(&pressing(b)))?;
        let point = manifold.points.first()?;
        let (normal, arm, other, other_arm) = match pair.body1 == Some(body.entity) {
            true => (-manifold.normal, point.anchor1, pair.body2, point.anchor2),
            false => (manifold.normal, point.anchor2, pair.body1, point.anchor1),
        };
        let mut support = Support::default();
        support.force = (normal * reaction.dot(normal).max(0.0)).into();
        support.radius = -arm.dot(normal);
        if let Some(other) = other.and_then(|other| bodies.get(other).ok()) {
            support.velocity = (other.velocity.0 + other_arm.perp() * other.spin.0).into();
            support.spin = other.spin.0;
        }
        Some(support)
    }

    pub fn touches(&self, body: &BodyItem) -> impl Iterator<Item = &ContactPair> {
        let pairs = body.colliders().flat_map(|each| self.contacts.contact_pairs_with(each));
        pairs.filter(|pair| pair.is_touching() && pair.generates_constraints())
    }

    pub fn is_jointed(&self, body: &BodyItem) -> bool {
        self.joints.joints_of(body.entity).next().is_some()
    }
}
