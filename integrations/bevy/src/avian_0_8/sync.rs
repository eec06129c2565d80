//! Copies components and resources into the attachments.

use avian2d::prelude::*;
use bevy::prelude::*;
use dragline::engine::Attachment;
use dragline::{Error, Facing, Result};

use super::Shared;
use super::hulls::Hulls;
use super::reading::{Applied, Place};
use crate::flight::{Flight, NewOrder, Parts, PartsItem};
use crate::messages::LatestError;
use crate::obstacle::{Carrier, ObstacleMap};
use crate::{Environment, FlightWarning, Motion, ShipStatus, WindField};

const TIMESTEP_REMEDY: &str = "    .add_plugins(PhysicsPlugins::new(FixedPostUpdate))";

#[derive(Component, Clone, Default)]
pub(crate) struct Attached {
    pub attachment: Attachment,
    pub applied: Applied,
    /// Whether the body was set up for the step that is under way.
    pub is_stepping: bool,
    /// For a ball with rolling resistance that was touching something: the velocity that the latest
    /// step would have ended with, but for its contacts.
    pub free_velocity: Option<Vec2>,
    pub error: LatestError,
}

pub(super) fn set_environment(
    to: &mut dragline::engine::Environment,
    environment: &Environment,
    wind_field: &WindField,
) -> Result<()> {
    to.set_wind_field(wind_field.0.clone());
    let (wind, attractors) = environment.checked()?;
    to.set_wind(wind)?;
    to.set_attractors(attractors);
    Ok(())
}

pub(super) fn sync_environment(
    (environment, wind): (Res<Environment>, Res<WindField>),
    mut shared: ResMut<Shared>,
    carriers: Query<(&RigidBody, Place, &LinearVelocity, Has<RigidBodyDisabled>)>,
    mut obstacles: ObstacleMap,
    mut warnings: MessageWriter<FlightWarning>,
    (mut has_warned, mut error): (Local<bool>, Local<LatestError>),
) {
    if !shared.is_fixed && !std::mem::replace(&mut *has_warned, true) {
        warnings.write(FlightWarning::timestep(TIMESTEP_REMEDY));
    }
    if environment.is_changed() || wind.is_changed() {
        error.note(
            set_environment(&mut shared.environment, &environment, &wind),
            None,
            &mut warnings,
        );
    }
    let carrier_at = |entity| {
        let (kind, place, velocity, is_disabled) = carriers.get(entity).ok()?;
        let centre = (!kind.is_static()).then(|| place.centre());
        Some(Carrier { centre, velocity: velocity.0, is_disabled })
    };
    shared.environment.set_obstacles(obstacles.locate(carrier_at, &mut warnings));
}

pub(super) fn sync_bodies(
    mut commands: Commands,
    mut bodies: Query<(Entity, Parts, &mut Flight, &mut Attached, Has<RigidBodyDisabled>)>,
    targets: Query<(Place, &LinearVelocity, &AngularVelocity), Without<RigidBodyDisabled>>,
    hulls: Hulls,
    mut warnings: MessageWriter<FlightWarning>,
) {
    for (entity, parts, mut flight, mut attached, is_pooled) in &mut bodies {
        flight.note_pooling(is_pooled, |target| targets.contains(target));
        let attachment = &mut attached.attachment;
        if flight.needs_update(&parts) {
            let updated = update(entity, &parts, &mut flight, attachment);
            flight.error.note(updated, Some(entity), &mut warnings);
        }
        if parts.forces.is_empty() {
            commands.entity(entity).try_remove::<(Flight, Attached, ShipStatus)>();
        }
        if let Some(key) = attachment.target().filter(|_| attachment.needs_hull()) {
            hulls.show(entity, Entity::from_bits(key), attachment);
        }
        attachment.see_bodies(|key| {
            let (place, velocity, spin) = targets.get(Entity::from_bits(key)).ok()?;
            let (position, angle) = (place.centre(), place.rotation.as_radians());
            Some(Motion { position, velocity: velocity.0, angle, spin: spin.0 }.state())
        });
    }
}

fn update(
    entity: Entity,
    parts: &PartsItem,
    flight: &mut Flight,
    attachment: &mut Attachment,
) -> Result<()> {
    let (mut updated, new_order) = flight.update(parts, attachment);
    let refuse_own = |body| if body == Some(entity) { Err(Error::OwnTarget) } else { Ok(()) };
    if let Some(NewOrder { ship, order }) = new_order {
        let given = refuse_own(order.target()).and_then(|()| order.give(ship, attachment));
        flight.note_given(order, &given, attachment);
        updated = updated.and(given);
    }
    let Some(facing) = flight.facing(parts) else { return updated };
    let given = facing.and_then(|facing| {
        refuse_own(facing.body())?;
        attachment.set_facing(facing.map(Entity::to_bits))
    });
    if given.is_err() {
        attachment.set_facing(Facing::Auto)?;
    }
    updated.and(given)
}
