//! The systems on either side of Avian's substeps.

use avian2d::dynamics::integrator::{
    IntegrationSystems, VelocityIntegrationData, pre_process_velocity_increments,
};
use avian2d::dynamics::rigid_body::forces::AccumulatedLocalAcceleration;
use avian2d::dynamics::solver::solver_body::{SolverBodies, SolverBodyIndex};
use avian2d::prelude::*;
use bevy::prelude::*;
use dragline::Error;

use super::Shared;
use super::reading::{Body, Place, Settings};
use super::sync::Attached;
use crate::flight::{Flight, Reporter};
use crate::{DraglineSystems, FlightWarning, ShipStatus};

/// Adds the systems that change a body's flight, to the game or to a forecast's sandbox.
pub(super) fn add_systems(app: &mut App) {
    let sets = (
        DraglineSystems::BeforeStep
            .in_set(IntegrationSystems::UpdateVelocityIncrements)
            .after(ForceSystems::ApplyConstantForces)
            .before(pre_process_velocity_increments),
        DraglineSystems::AfterStep
            .after(PhysicsStepSystems::Solver)
            .before(PhysicsStepSystems::Sleeping),
    );
    let systems = (
        before_step.in_set(DraglineSystems::BeforeStep),
        after_step.in_set(DraglineSystems::AfterStep),
    );
    // Avian refuses any two systems with no order between them, the game's own included.
    app.configure_sets(PhysicsSchedule, sets)
        .add_systems(PhysicsSchedule, systems.ambiguous_with_all());
}

type Stepped = (
    (Body, &'static mut Attached, &'static mut VelocityIntegrationData),
    (Option<&'static SolverBodyIndex>, Option<&'static mut SleepTimer>),
    &'static AccumulatedLocalAcceleration,
);

/// Replaces each body's acceleration, which holds the game's own forces, by that of all forces.
fn before_step(
    (shared, settings, time): (Res<Shared>, Settings, Res<Time<Physics>>),
    mut solver_bodies: ResMut<SolverBodies>,
    (mut bodies, surfaces): (Query<Stepped>, Query<Body>),
    mut warnings: MessageWriter<FlightWarning>,
) {
    let (world, environment) = (settings.of_world(time.delta()), &shared.environment);
    for ((body, mut attached, mut step), (index, mut timer), local) in &mut bodies {
        let attached = &mut *attached;
        let earlier = std::mem::take(&mut attached.applied);
        attached.is_stepping = false;
        if body.is_disabled || !body.kind.is_dynamic() {
            continue;
        }
        let game_gives = step.linear_increment.extend(step.angular_increment);
        let mut reading = settings.of_body(&world, &body, game_gives);
        reading.sleep.still_for = timer.as_ref().map_or(0.0, |timer| timer.0);
        reading.is_held = !body.is_asleep && settings.is_held(&body);
        // Avian's stored impulses count each substep twice, so the contacts' force is found from
        // what they did to the velocity.
        reading.support = attached.free_velocity.take().and_then(|free| {
            let reaction = (body.velocity.0 - free) / (reading.inverse_mass * time.delta_secs());
            settings.support(&body, &surfaces, reaction)
        });

        let mut push = attached.attachment.before_step(&reading, environment);
        if let Err(error @ Error::ForceNotFinite { .. }) = push {
            warnings.write(FlightWarning::refused(Some(body.entity), error));
            attached.attachment.set_force(None);
            push = attached.attachment.before_step(&reading, environment);
        }
        if push.is_err() || attached.error.is_some() {
            attached.error.note(push.clone().map(|_| ()), Some(body.entity), &mut warnings);
        }
        attached.is_stepping = push.is_ok();
        let Ok(Some(push)) = push else { continue };
        // As with Avian's own forces, a sleeping body wakes at the end of this step.
        if let Some(timer) = timer.as_mut().filter(|_| push.wakes) {
            timer.0 = 0.0;
        }
        let Some(solved) = index.and_then(|index| solver_bodies.get_mut(*index)) else { continue };
        // Avian panics on a velocity that is not finite, so a flight that diverges just coasts.
        if !Vec2::from(push.force).extend(push.torque).is_finite() {
            continue;
        }
        attached.applied = earlier.then(game_gives, body.constant_acceleration(), local.linear);
        step.linear_increment = Vec2::from(push.force) * reading.inverse_mass;
        step.angular_increment = push.torque * reading.inverse_inertia;
        if let Some(velocities) = push.velocities {
            solved.linear_velocity = velocities.linear.into();
            solved.angular_velocity = velocities.angular;
        }
        if attached.attachment.rolling_resistance() > 0.0
            && settings.touches(&body).next().is_some()
        {
            let acceleration = step.linear_increment + settings.gravity.0 * reading.gravity_scale;
            attached.free_velocity =
                Some(solved.linear_velocity + acceleration * time.delta_secs());
        }
    }
}

type Finished = (
    &'static mut Attached,
    (Place, &'static mut LinearVelocity, &'static mut AngularVelocity),
    (&'static mut VelocityIntegrationData, Has<SolverBodyIndex>),
);

pub(super) fn after_step(
    mut shared: ResMut<Shared>,
    time: Res<Time<Physics>>,
    mut bodies: Query<Finished>,
) {
    shared.environment.advance(time.delta_secs_f64());
    for (mut attached, (place, mut velocity, mut spin), (mut step, was_solved)) in &mut bodies {
        // Avian leaves a substep of gravity on a body that sits a step out, and would count it as
        // an acceleration in that body's next step.
        if !was_solved {
            (step.linear_increment, step.angular_increment) = (Vec2::ZERO, 0.0);
        }
        if attached.is_stepping {
            let state = place.state(&velocity, &spin);
            let finished = attached.attachment.after_step(&state, &shared.environment);
            if let Some(velocities) = finished.filter(|_| was_solved) {
                (velocity.0, spin.0) = (velocities.linear.into(), velocities.angular);
            }
        }
    }
}

pub(super) fn report(
    mut bodies: Query<(Entity, &Attached, &mut Flight, Option<&mut ShipStatus>)>,
    mut reporter: Reporter,
) {
    for (entity, attached, mut flight, status) in &mut bodies {
        reporter.report(entity, &mut flight, status, &attached.attachment);
    }
}
