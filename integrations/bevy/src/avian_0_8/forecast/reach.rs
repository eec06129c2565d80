//! How far the bodies that are awake could get, and so for how long they cannot matter.
//!
//! Contacts pass energy from one body to another, but add none. So √(2·kinetic energy) of all of
//! them grows no faster than √(Σ m·a²), where a is each one's acceleration in free flight, and no
//! body can be faster than if it had all that energy. Anything that could add more voids the bound.

use avian2d::collider_tree::ColliderTree;
use avian2d::dynamics::integrator::VelocityIntegrationData;
use avian2d::dynamics::rigid_body::forces::AccumulatedLocalAcceleration;
use avian2d::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::shape::{BoundingCircle, IntersectsVolume};

use super::super::reading::{BodyItem, OwnForce};
use super::super::sync::Attached;
use super::level::{Level, Scene};
use crate::{AirDrag, CustomForce, Environment, Ship, WindField};

type Driven = Or<(OwnForce, With<Ship>, With<CustomForce>, With<Dominance>)>;
type Pushes = (
    (Option<&'static VelocityIntegrationData>, &'static AccumulatedLocalAcceleration),
    (Option<&'static Attached>, Option<&'static AirDrag>),
);

/// What may accelerate a body, besides gravity and contacts.
#[derive(SystemParam)]
pub(crate) struct Drives<'w, 's> {
    pub environment: Res<'w, Environment>,
    pub wind: Res<'w, WindField>,
    driven: Query<'w, 's, (), Driven>,
    ships: Query<'w, 's, (), With<Ship>>,
    pushes: Query<'w, 's, Pushes>,
}

/// A body that is awake, and a circle that will hold it.
struct Mover {
    entity: Entity,
    bounds: BoundingCircle,
    motion: Bound,
    can_hit_subject: bool,
}

enum Bound {
    /// A dynamic body, with 1/√mass.
    Energy(f32),
    /// A kinematic body, with its velocity.
    Steady(Vec2),
}

#[derive(Default)]
pub(super) struct Reach {
    movers: Vec<Mover>,
    /// Σ m·v² now, and Σ m·a², with the same sums for rotation.
    twice_energy: f32,
    forcing: f32,
    is_unbounded: bool,
    /// Whether any collider that could ever move can block the subject.
    matters: bool,
}

impl Reach {
    pub fn new(level: &Level) -> Self {
        let (scene, mut reach) = (level.scene, Self::default());
        let mut adds_energy = scene.materials.1.0.coefficient > 1.0;
        for body in scene.bodies.iter().filter(|it| it.entity != level.subject && !it.is_disabled) {
            adds_energy |= scene.shapes_of(&body).any(|shape| {
                let restitution = scene.mirrors.restitution.get(shape.entity);
                shape.has_hooks() || restitution.is_some_and(|it| it.coefficient > 1.0)
            });
            if body.kind.is_static() {
                adds_energy |= body.has_velocity();
                continue;
            }
            let can_hit_subject = scene.shapes_of(&body).any(|shape| level.can_block(&shape));
            reach.matters |= can_hit_subject;
            // A ship can wake itself.
            reach.is_unbounded |= scene.drives.ships.contains(body.entity);
            if !body.is_asleep {
                reach.is_unbounded |= reach.add(scene, &body, can_hit_subject).is_none();
            }
        }
        reach.is_unbounded |= adds_energy && reach.twice_energy > 0.0;
        reach
    }

    /// Adds a body that is awake, unless its motion has no bound.
    fn add(&mut self, scene: &Scene, body: &BodyItem, can_hit_subject: bool) -> Option<()> {
        let (drives, settings) = (&scene.drives, &scene.settings);
        let ((step, local), (attached, air)) = drives.pushes.get(body.entity).ok()?;
        let has_drag = air.is_some();
        let is_driven = drives.driven.contains(body.entity) || local.linear != Vec2::ZERO;
        if is_driven || settings.is_jointed(body) {
            return None;
        }
        let reading = settings.of_body(&settings.of_world(default()), body, Vec3::ZERO);
        let motion = if body.kind.is_kinematic() {
            // It keeps its velocity, unless Avian caps that or puts the body to sleep.
            let is_capped = reading.speed_cap.is_some() || reading.spin_cap.is_some();
            if !body.has_velocity() {
                return Some(());
            } else if is_capped || settings.is_slow(body, body.velocity.0, body.spin.0) {
                return None;
            }
            Bound::Steady(body.velocity.0)
        } else {
            let is_unstable = reading.linear_damping.min(reading.angular_damping) < 0.0
                || attached.is_some_and(|it| it.attachment.warnings().next().is_some());
            let is_attracted = has_drag && !drives.environment.attractors.is_empty();
            // No contact can slow a motion that is locked, so that pushes as a kinematic body does.
            let is_unstoppable = reading.inverse_mass == 0.0
                || (reading.inverse_inertia == 0.0 && body.spin.0 != 0.0)
                || Vec2::select(reading.locked_axes.into(), body.velocity.0, Vec2::ZERO)
                    != Vec2::ZERO;
            // Nothing bounds a wind field, or the speed that fins can draw from a wind.
            let is_blown = air.is_some_and(|air| drives.wind.0.is_some() || !air.fins.is_empty());
            if is_blown || is_unstable || is_attracted || is_unstoppable {
                return None;
            }
            let (mass, inertia) = (1.0 / reading.inverse_mass, body.inertia.value());
            // Wind can bring a body to twice its own speed, by lift, and an overlap is pushed apart.
            let wind = if has_drag { 2.0 * drives.environment.wind.length() } else { 0.0 };
            let overlap = scene.solver.max_overlap_solve_speed * reading.length_unit;
            let speed = body.velocity.length() + wind + overlap;
            let applied =
                step.map_or(Vec3::ZERO, |it| it.linear_increment.extend(it.angular_increment));
            let usual = attached.map_or(Vec3::ZERO, |it| it.applied.latest);
            let pushed = body.constant_acceleration().abs() + applied.abs().max(usual.abs());
            let gravity = settings.gravity.0.length() * reading.gravity_scale.abs();
            self.twice_energy += mass * speed.powi(2) + inertia * body.spin.0.powi(2);
            self.forcing += mass * (gravity + pushed.xy().length()).powi(2);
            self.forcing += inertia * pushed.z.powi(2);
            Bound::Energy(reading.inverse_mass.sqrt())
        };
        let shapes: Vec<_> = scene.shapes_of(body).collect();
        let radius = scene.radius_of(&shapes, body.place.local_centre.0);
        let bounds = BoundingCircle::new(body.place.centre(), radius);
        self.movers.push(Mover { entity: body.entity, bounds, motion, can_hit_subject });
        Some(())
    }

    /// Whether a dynamic body could have got to `subject` in the tick that starts at `time`.
    /// A kinematic body is not counted itself, since the level knows where it will be.
    pub fn includes(&self, scene: &Scene, subject: BoundingCircle, time: f32, dt: f32) -> bool {
        // One more tick allows for speculative contacts.
        let end = time + 2.0 * dt;
        let travel = self.twice_energy.sqrt() * end + self.forcing.sqrt() * end * (end + dt) / 2.0;
        let bounds = |mover: &Mover| match mover.motion {
            Bound::Energy(scale) => {
                BoundingCircle::new(mover.bounds.center, mover.bounds.radius() + scale * travel)
            }
            Bound::Steady(velocity) => BoundingCircle::new(
                mover.bounds.center + velocity * time,
                mover.bounds.radius() + 2.0 * velocity.length() * dt,
            ),
        };
        let (dynamic, kinematic): (Vec<&Mover>, Vec<&Mover>) =
            self.movers.iter().partition(|mover| matches!(mover.motion, Bound::Energy(_)));
        let hits_subject = |it: &&Mover| it.can_hit_subject && bounds(it).intersects(&subject);
        // A kinematic body adds energy to what it pushes, and a sleeper that wakes adds its weight.
        let is_pushed = |it: &&Mover| kinematic.iter().any(|by| bounds(by).intersects(&bounds(it)));
        let wakes = |it: &Mover| {
            let trees = [&scene.trees.dynamic_tree, &scene.trees.kinematic_tree];
            trees.into_iter().any(|tree| holds_sleeper(scene, tree, bounds(it), it.entity))
        };
        self.matters
            && (self.is_unbounded
                || dynamic.iter().any(hits_subject)
                || dynamic.iter().any(is_pushed)
                || self.movers.iter().any(wakes))
    }
}

fn holds_sleeper(
    scene: &Scene,
    tree: &ColliderTree,
    region: BoundingCircle,
    mover: Entity,
) -> bool {
    let (region, mut found) =
        (ColliderAabb::new(region.center, Vec2::splat(region.radius())), false);
    tree.aabb_traverse(region.into(), |id| {
        let body = tree.get_proxy(id).and_then(|proxy| proxy.body).filter(|body| *body != mover);
        found |= body.and_then(|it| scene.bodies.get(it).ok()).is_some_and(|body| body.is_asleep);
        !found
    });
    found
}
