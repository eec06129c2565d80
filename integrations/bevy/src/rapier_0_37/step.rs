//! The systems on either side of bevy_rapier's step.

use bevy::prelude::*;
use bevy_rapier2d::prelude::*;
use dragline::Error;

use super::context::{Bridges, Context, TIMESTEP_REMEDY, is_exact};
use super::sync::Attached;
use crate::flight::{Flight, Reporter};
use crate::messages::LatestError;
use crate::{CustomForce, FlightWarning, ShipStatus};

pub(super) fn before_step(
    (mode, time): (Res<TimestepMode>, Res<Time>),
    mut bridges: ResMut<Bridges>,
    mut contexts: Query<(Context, &mut RapierRigidBodySet)>,
    forced: Query<(Entity, &Attached), With<CustomForce>>,
    mut warnings: MessageWriter<FlightWarning>,
    (mut has_warned, mut error): (Local<bool>, Local<LatestError>),
) {
    if !is_exact(*mode) && !std::mem::replace(&mut *has_warned, true) {
        warnings.write(FlightWarning::timestep(TIMESTEP_REMEDY));
    }
    let mut outcome = Ok(());
    for (context, mut set) in &mut contexts {
        let Some(bridge) = bridges.by_context.get_mut(&context.entity) else { continue };
        let step = context.coming_step(*mode, time.delta_secs());
        let mut applied = bridge.before_step(context.sets(&mut set.bodies, &step));
        // The engine steps even after an error, so drop the bad force and apply the others.
        if let Err(Error::ForceNotFinite { .. }) = applied {
            for (entity, attached) in forced.iter().filter(|(_, it)| it.context == context.entity) {
                let sets = context.sets(&set.bodies, &step);
                if let Err(error) = bridge.predict_in(sets, attached.handle)
                    && let Ok(attachment) =
                        bridge.attach(sets.bodies, sets.colliders, attached.handle)
                {
                    attachment.set_force(None);
                    warnings.write(FlightWarning::refused(Some(entity), error));
                }
            }
            applied = bridge.before_step(context.sets(&mut set.bodies, &step));
        }
        outcome = outcome.and(applied);
    }
    error.note(outcome, None, &mut warnings);
}

pub(super) fn after_step(
    mut bridges: ResMut<Bridges>,
    mut contexts: Query<(Entity, &mut RapierRigidBodySet)>,
    mut flights: Query<(Entity, &Attached, &mut Flight, Option<&mut ShipStatus>)>,
    mut reporter: Reporter,
) {
    for (context, mut set) in &mut contexts {
        let Some(bridge) = bridges.by_context.get_mut(&context) else { continue };
        bridge.after_step(&mut set.bodies);
        for (entity, attached, mut flight, status) in &mut flights {
            if attached.context == context
                && let Some(attachment) = bridge.attachment(attached.handle)
            {
                reporter.report(entity, &mut flight, status, attachment);
            }
        }
    }
}
