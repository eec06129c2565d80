//! The systems on either side of Avian's substeps.

use avian2d::dynamics::integrator::VelocityIntegrationData;
use avian2d::dynamics::solver::solver_body::{SolverBodies, SolverBodyIndex};
use avian2d::prelude::*;
use bevy::prelude::*;
use dragline::Error;

use super::Shared;
use super::reading::{Body, Place, Settings};
use super::sync::Attached;
use crate::flight::{Flight, News};
use crate::{FlightWarning, ShipStatus};

type Stepped = (
    (Body, &'static mut Attached, &'static mut VelocityIntegrationData),
    (Option<&'static SolverBodyIndex>, Option<&'static mut SleepTimer>),
);

/// Replaces each body's acceleration, which holds the game's own forces, by that of all forces.
pub(super) fn before_step(
    (shared, settings, time): (Res<Shared>, Settings, Res<Time<Physics>>),
    mut solver_bodies: ResMut<SolverBodies>,
    mut bodies: Query<Stepped>,
    mut warnings: MessageWriter<FlightWarning>,
) {
    let (world, environment) = (settings.of_world(time.delta()), &shared.environment);
    for ((body, mut attached, mut step), (index, mut timer)) in &mut bodies {
        let attached = &mut *attached;
        (attached.game_gave, attached.is_stepping) = (None, false);
        if body.is_disabled || !body.kind.is_dynamic() {
            continue;
        }
        let game_gives = step.linear_increment.extend(step.angular_increment);
        let mut reading = settings.of_body(&world, &body, game_gives);
        reading.sleep.still_for = timer.as_ref().map_or(0.0, |timer| timer.0);
        reading.is_held = !body.is_asleep && settings.is_held(&body);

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
        attached.game_gave = Some([game_gives, body.constant_acceleration()]);
        step.linear_increment = Vec2::from(push.force) * reading.inverse_mass;
        step.angular_increment = push.torque * reading.inverse_inertia;
        if let Some(velocities) = push.velocities {
            solved.linear_velocity = velocities.linear.into();
            solved.angular_velocity = velocities.angular;
        }
    }
}

type Finished = (
    (Entity, &'static mut Attached, &'static mut Flight, Option<&'static mut ShipStatus>),
    (Place, &'static mut LinearVelocity, &'static mut AngularVelocity),
    (&'static mut VelocityIntegrationData, Has<SolverBodyIndex>),
);

pub(super) fn after_step(
    mut shared: ResMut<Shared>,
    time: Res<Time<Physics>>,
    mut bodies: Query<Finished>,
    mut news: News,
) {
    shared.environment.advance(time.delta_secs_f64());
    for (ours, (place, mut velocity, mut spin), (mut step, was_solved)) in &mut bodies {
        let (entity, mut attached, mut flight, status) = ours;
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
        news.report(entity, &mut flight, status, &attached.attachment);
    }
}
