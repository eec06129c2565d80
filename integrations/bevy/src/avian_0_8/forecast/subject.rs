//! The body whose flight is forecast, and its step in free flight.

use std::time::Duration;

use avian2d::collision::collider::EnlargedAabb;
use avian2d::dynamics::integrator::VelocityIntegrationData;
use avian2d::dynamics::rigid_body::forces::AccumulatedLocalAcceleration;
use avian2d::prelude::*;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use dragline::engine::{Attachment, EngineState, Environment, Reading, Velocities};
use dragline::{Caveat, Error, Result};

use super::super::Shared;
use super::super::reading::{Acceleration, BodyItem, OwnForce};
use super::super::sync::{Attached, set_environment};
use super::level::{Scene, ShapeItem};
use super::pending::Pending;
use super::sandbox::{Masses, Sandbox};
use crate::flight::{Flight, ForceParts};
use crate::{Motion, Ship};

type Parts = (
    (ForceParts, Option<(&'static Flight, &'static Attached)>, Option<&'static SleepTimer>),
    (Option<&'static VelocityIntegrationData>, &'static AccumulatedLocalAcceleration),
);

#[derive(SystemParam)]
pub(crate) struct Subjects<'w, 's> {
    shared: Res<'w, Shared>,
    clocks: (Res<'w, Time<Physics>>, Res<'w, Time<Fixed>>),
    parts: Query<'w, 's, Parts>,
    own_forces: Query<'w, 's, (), OwnForce>,
    ships: Query<'w, 's, (), With<Ship>>,
}

/// All about the body that stays the same through a flight.
pub(crate) struct Subject<'a> {
    pub body: BodyItem<'a, 'a>,
    pub(super) shapes: Vec<ShapeItem<'a, 'a>>,
    pub(super) masses: Masses,
    /// A circle of this radius round the centre of mass holds all that the body touches.
    pub(super) radius: f32,
    /// What the game is expected to give the body in each step.
    pub(super) game_gives: Acceleration,
    pub(super) step: Duration,
    /// The frame of its parent, unless that is the world's.
    pub(super) frame: Option<GlobalTransform>,
    pub reading: Reading,
    pub attachment: Attachment,
    pub environment: Environment,
    /// Those that apply from the first tick.
    pub caveats: Vec<Caveat>,
}

/// All about the body that changes from tick to tick.
#[derive(Clone)]
pub(super) struct Flier {
    /// Of the body's origin.
    pub pose: (Vec2, Rot2),
    pub velocity: Vec2,
    pub spin: f32,
    /// The sleep timer, in seconds.
    pub still_for: f32,
    pub attachment: Attachment,
    /// The box that the broad phase holds for each collider, which decides when pairs are made.
    pub bounds: Vec<EnlargedAabb>,
}

impl Subjects<'_, '_> {
    /// Reads a body, either for its own flight or as the template of a shot. `offsets` has those of
    /// its colliders that Avian has yet to work out.
    pub fn read<'a>(
        &self,
        (scene, pending): (&'a Scene, &Pending),
        sandbox: &mut Sandbox,
        (entity, offsets): (Entity, &'a EntityHashMap<ColliderTransform>),
        is_template: bool,
    ) -> Result<Subject<'a>> {
        let body = scene.bodies.get(entity).map_err(|_| Error::NoSuchBody)?;
        let ((parts, ours, timer), (step_data, local)) =
            self.parts.get(entity).map_err(|_| Error::NoSuchBody)?;
        // The game may have changed any of these since the latest step.
        let (flight, Attached { mut attachment, applied, .. }) =
            ours.map(|(flight, attached)| (flight.clone(), attached.clone())).unwrap_or_default();
        flight.give_forces(&parts, &mut attachment)?;
        attachment.set_load(attachment.load());
        let mut environment = self.shared.environment.clone();
        set_environment(&mut environment, &scene.drives.environment, &scene.drives.wind)?;
        let masses = if pending.has_new_mass(entity) || !offsets.is_empty() {
            let descendants = pending.changes.children.iter_descendants(entity);
            sandbox.compute_masses(scene, &body, descendants, offsets)
        } else {
            (*body.mass, *body.inertia, *body.place.local_centre)
        };

        let (physics, fixed) = &self.clocks;
        let given = match self.shared.is_fixed {
            true => fixed.timestep().mul_f64(physics.relative_speed_f64()),
            false => physics.delta(),
        };
        let (settings, step) =
            (&scene.settings, if given.is_zero() { fixed.timestep() } else { given });
        let mut weighed = scene.bodies.get(entity).map_err(|_| Error::NoSuchBody)?;
        (weighed.mass, weighed.inertia) = (&masses.0, &masses.1);
        let game_gives = applied.expected(weighed.constant_acceleration());
        let mut reading = settings.of_body(&settings.of_world(step), &weighed, game_gives);
        reading.sleep.still_for = timer.map_or(0.0, |timer| timer.0);

        // A pool may switch a shot's colliders off along with its body.
        let are_all_off = body.is_disabled && scene.shapes_of(&body).all(|it| it.is_disabled);
        let shapes = scene.shapes_of(&body).map(|mut shape| {
            shape.is_disabled &= !are_all_off;
            shape.offset = offsets.get(&shape.entity).or(shape.offset);
            shape
        });
        let shapes: Vec<_> = shapes.collect();
        // Avian leaves gravity in this on a body that sits a step out.
        let new_push = (step_data.filter(|_| !body.is_disabled && !body.is_asleep))
            .map_or(Vec3::ZERO, |it| it.linear_increment.extend(it.angular_increment));
        let has_new_push = local.linear != Vec2::ZERO || !applied.foretells(new_push);
        let is_own = !is_template;
        let caveats = [
            (Caveat::Paused, given.is_zero()),
            (Caveat::VaryingStep, !self.shared.is_fixed),
            (Caveat::NotAttached, parts.is_empty()),
            (Caveat::OffCentreMass, masses.2.0 != Vec2::ZERO),
            (Caveat::OwnForce, self.own_forces.contains(entity) || !applied.is_steady),
            (
                Caveat::NotSynced,
                pending.affects(scene, &body, is_template) || is_own && has_new_push,
            ),
            (Caveat::Asleep, is_own && (body.is_disabled || body.is_asleep)),
            (Caveat::Piloted, is_own && self.ships.contains(entity)),
            (Caveat::Touching, is_own && settings.touches(&body).next().is_some()),
            (Caveat::Jointed, is_own && settings.is_jointed(&body)),
        ];
        Ok(Subject {
            radius: scene.radius_of(&shapes, masses.2.0),
            shapes,
            frame: pending.frame_of(entity),
            caveats: caveats
                .into_iter()
                .filter_map(|(it, applies)| applies.then_some(it))
                .collect(),
            body,
            masses,
            game_gives,
            step,
            reading,
            attachment,
            environment,
        })
    }
}

impl Subject<'_> {
    /// Whether its solid parts are more than twice as long along its x axis as across it.
    pub fn is_elongated(&self) -> bool {
        let boxes = self.shapes.iter().filter(|shape| !shape.is_sensor).map(|shape| {
            let (position, rotation) = shape.pose_on((Vec2::ZERO, Rot2::IDENTITY));
            shape.collider.aabb(position, rotation, 0.0)
        });
        boxes.reduce(|all, one| all.merged(one)).is_some_and(|it| it.size().x > 2.0 * it.size().y)
    }

    /// The body as it is now, or a new one like it with this launch.
    pub(super) fn start(&self, scene: &Scene, launch: Option<Motion>) -> Flier {
        let (body, attachment) = (&self.body, self.attachment.clone());
        let mut flier = match launch {
            Some(Motion { position, velocity, angle, spin }) => {
                let rotation = Rot2::radians(angle);
                let pose = (position - rotation * self.masses.2.0, rotation);
                let bounds = vec![default(); self.shapes.len()];
                Flier { pose, velocity, spin, still_for: 0.0, attachment, bounds }
            }
            None => Flier {
                pose: body.pose_after(0.0),
                velocity: body.velocity.0,
                spin: body.spin.0,
                still_for: self.reading.sleep.still_for,
                attachment,
                bounds: self.shapes.iter().map(|shape| *shape.bounds).collect(),
            },
        };
        self.refit(scene, &mut flier);
        flier
    }

    pub(super) fn centre(&self, flier: &Flier) -> Vec2 {
        flier.pose.0 + flier.pose.1 * self.masses.2.0
    }

    pub(super) fn state(&self, flier: &Flier) -> EngineState {
        let (centre, nose) = (self.centre(flier), [flier.pose.1.cos, flier.pose.1.sin]);
        EngineState::from_parts(centre.into(), flier.velocity.into(), nose, flier.spin)
    }

    pub(super) fn reading_of(&self, flier: &Flier) -> Reading {
        let mut reading = self.reading;
        (reading.state, reading.is_asleep) = (self.state(flier), false);
        reading.sleep.still_for = flier.still_for;
        reading
    }

    pub(super) fn is_due_to_sleep(&self, flier: &Flier) -> bool {
        flier.still_for > 0.0 && flier.still_for >= self.reading.sleep.delay
    }

    /// Updates the colliders' boxes for the present pose, as Avian does before its broad phase.
    pub(super) fn refit(&self, scene: &Scene, flier: &mut Flier) {
        for (shape, bounds) in self.shapes.iter().zip(&mut flier.bounds) {
            let (position, rotation) = shape.pose_on(flier.pose);
            let (radius, unit) = (shape.collider.bounding_radius(), self.reading.length_unit);
            let tight = shape.collider.aabb(position, rotation, scene.growth_of(shape));
            bounds.update(&tight, ColliderAabbMargin::from_bounding_radius(radius, unit).0);
        }
    }

    /// The body after one step in which it meets nothing, with Avian's order of operations.
    /// [`Self::finish_free_step`] completes the step.
    pub(super) fn free_step(
        &self,
        scene: &Scene,
        from: &Flier,
        environment: &Environment,
    ) -> Result<Flier> {
        let (mut next, reading) = (from.clone(), self.reading_of(from));
        let Some(push) = next.attachment.before_step(&reading, environment)? else {
            return Ok(next);
        };
        next.set_velocities(push.velocities);
        let substep = self.step.div_f64(reading.substeps.into()).as_secs_f32();
        let gravity = Vec2::from(reading.gravity) * reading.gravity_scale;
        let acceleration = Vec2::from(push.force) * reading.inverse_mass + gravity;
        let gain = Vec2::select(reading.locked_axes.into(), Vec2::ZERO, acceleration) * substep;
        let spin_gain = push.torque * reading.inverse_inertia * substep;
        let kept = |damping: f32| 1.0 / (1.0 + substep * damping);
        let (mut shift, mut turn) = (Vec2::ZERO, Rot2::IDENTITY);
        for _ in 0..reading.substeps {
            next.velocity = next.velocity * kept(reading.linear_damping) + gain;
            next.spin = next.spin * kept(reading.angular_damping) + spin_gain;
            if let Some(cap) =
                reading.speed_cap.filter(|cap| next.velocity.length_squared() > cap * cap)
            {
                next.velocity *= cap / next.velocity.length();
            }
            if let Some(cap) = reading.spin_cap.filter(|cap| next.spin.abs() > *cap) {
                next.spin = cap.copysign(next.spin);
            }
            shift += next.velocity * substep;
            turn = Rot2::radians(next.spin * substep) * turn;
        }
        let ((position, rotation), centre) = (from.pose, self.masses.2.0);
        let turned = (turn * rotation).fast_renormalize();
        next.pose = (position + (shift + (rotation * centre - turned * centre)), turned);
        let waited = if push.wakes { 0.0 } else { from.still_for } + self.step.as_secs_f32();
        let is_slow = scene.settings.is_slow(&self.body, next.velocity, next.spin);
        next.still_for = if is_slow { waited } else { 0.0 };
        Ok(next)
    }

    pub(super) fn finish_free_step(&self, flier: &mut Flier, environment: &mut Environment) {
        environment.advance(self.reading.dt);
        let state = self.state(flier);
        let velocities = flier.attachment.after_step(&state, environment);
        flier.set_velocities(velocities);
    }
}

impl Flier {
    fn set_velocities(&mut self, velocities: Option<Velocities>) {
        if let Some(Velocities { linear, angular }) = velocities {
            (self.velocity, self.spin) = (linear.into(), angular);
        }
    }

    pub fn is_finite(&self) -> bool {
        self.pose.0.is_finite() && self.velocity.length().is_finite() && self.pose.1.is_finite()
    }
}
