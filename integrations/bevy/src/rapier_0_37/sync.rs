//! Copies components and resources into the bridges.

use bevy::prelude::*;
use bevy_rapier2d::prelude::*;
use bevy_rapier2d::rapier::prelude::{RigidBody as RawBody, RigidBodyHandle};
use dragline::Result;
use dragline::rapier_0_36::{Bridge, Sets};

use super::context::{Bridges, Context, set_environment};
use crate::flight::{Flight, NewOrder, Parts, PartsItem};
use crate::messages::LatestError;
use crate::obstacle::{Carrier, ObstacleMap};
use crate::{Environment, FlightWarning, Order, ShipStatus, WindField, widen};

/// Where an entity's attachment is. The entity gets a new body if it moves to another context.
#[derive(Component, Clone, Copy, PartialEq)]
pub(super) struct Attached {
    pub context: Entity,
    pub handle: RigidBodyHandle,
}

pub(super) fn sync_environment(
    (environment, wind): (Res<Environment>, Res<WindField>),
    mut bridges: ResMut<Bridges>,
    contexts: Query<(Entity, &RapierRigidBodySet)>,
    mut obstacles: ObstacleMap,
    mut warnings: MessageWriter<FlightWarning>,
    mut error: Local<LatestError>,
) {
    let bridges = &mut *bridges;
    bridges.by_context.retain(|&context, _| contexts.contains(context));
    for (context, _) in &contexts {
        bridges.by_context.entry(context).or_insert_with(|| bridges.blank.clone());
    }
    if *environment != bridges.environment {
        let mut all = bridges.by_context.values_mut().chain([&mut bridges.blank]);
        let given = all.try_for_each(|bridge| set_environment(bridge, &environment));
        if given.is_ok() {
            bridges.environment = environment.clone();
        }
        error.note(given, None, &mut warnings);
    }
    if bridges.wind_version.replace(wind.last_changed()) != Some(wind.last_changed()) {
        let all = bridges.by_context.values_mut().chain([&mut bridges.blank]);
        all.for_each(|bridge| bridge.set_wind_field(wind.0.clone()));
    }
    let carrier_at = |entity| {
        let rigid = contexts.iter().find_map(|(_, set)| body_of(set, entity))?;
        let centre = (!rigid.is_fixed()).then(|| rigid.position() * rigid.local_center_of_mass());
        Some(Carrier { centre, velocity: rigid.linvel(), is_disabled: !rigid.is_enabled() })
    };
    let located = obstacles.locate(carrier_at, &mut warnings);
    bridges.by_context.values_mut().for_each(|bridge| bridge.set_obstacles(located.clone()));
}

fn body_of(set: &RapierRigidBodySet, entity: Entity) -> Option<&RawBody> {
    set.bodies.get(*set.entity2body().get(&entity)?)
}

type Body = (
    (Entity, &'static RapierRigidBodyHandle, &'static RapierContextEntityLink),
    (Parts, &'static mut Flight, Option<&'static Attached>, Has<RigidBodyDisabled>),
);

pub(super) fn sync_bodies(
    mut commands: Commands,
    mut bridges: ResMut<Bridges>,
    contexts: Query<(Context, &RapierRigidBodySet)>,
    mut bodies: Query<Body>,
    mut warnings: MessageWriter<FlightWarning>,
) {
    for ((entity, handle, link), (parts, mut flight, attached, is_pooled)) in &mut bodies {
        flight.note_pooling(is_pooled, |target| {
            let found = contexts.get(link.0).ok().and_then(|(_, set)| body_of(set, target));
            found.is_some_and(RawBody::is_enabled)
        });
        let place = Attached { context: link.0, handle: handle.0 };
        if attached != Some(&place) {
            flight.reset();
            commands.entity(entity).try_insert(place);
        } else if !flight.needs_update(&parts) && !parts.forces.is_empty() {
            continue;
        }
        let (Some(bridge), Ok((context, set))) =
            (bridges.by_context.get_mut(&link.0), contexts.get(link.0))
        else {
            continue;
        };
        if parts.forces.is_empty() {
            bridge.release(handle.0);
            commands.entity(entity).try_remove::<(Flight, Attached, ShipStatus)>();
            continue;
        }
        let sets = context.sets(&set.bodies, &context.simulation.integration_parameters);
        let find = |target: Entity| set.entity2body().get(&target).copied();
        let updated = update(bridge, sets, handle.0, &parts, &mut flight, find);
        flight.error.note(updated, Some(entity), &mut warnings);
    }
}

fn update(
    bridge: &mut Bridge,
    sets: Sets,
    handle: RigidBodyHandle,
    parts: &PartsItem,
    flight: &mut Flight,
    find: impl Fn(Entity) -> Option<RigidBodyHandle>,
) -> Result<()> {
    let attachment = bridge.attach(sets.bodies, sets.colliders, handle)?;
    let (updated, new_order) = flight.update(parts, attachment);
    let Some(NewOrder { ship, order }) = new_order else { return updated };
    let given = match (&order, order.target().and_then(find)) {
        (Order::Follow { offset, .. }, Some(leader)) => {
            bridge.follow(sets, handle, ship, leader, widen(*offset))
        }
        (Order::Intercept { radius, .. }, Some(target)) => {
            bridge.intercept(sets, handle, ship, target, f64::from(*radius))
        }
        _ => order.give(ship, attachment).map(|()| {
            if order.target().is_some() {
                attachment.see_target(None);
            }
        }),
    };
    flight.note_given(order, &given, bridge.attach(sets.bodies, sets.colliders, handle)?);
    updated.and(given)
}
