//! Copies components and resources into the bridges.

use bevy::prelude::*;
use bevy_rapier2d::prelude::*;
use bevy_rapier2d::rapier::prelude::{RigidBody as RawBody, RigidBodyHandle};
use dragline::rapier_0_36::{Bridge, Sets};
use dragline::{Facing, Result};

use super::context::{Bridges, Context, set_environment};
use crate::flight::{Flight, NewOrder, Parts, PartsItem};
use crate::messages::LatestError;
use crate::obstacle::{Carrier, ObstacleMap};
use crate::{Environment, FlightWarning, Order, ShipStatus, WindField, widen};

/// The key of Rapier's invalid handle. The bridge finds no such body, and so warns that it is gone.
const NO_BODY: u64 = u64::MAX;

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
    let (mut updated, new_order) = flight.update(parts, attachment);
    if let Some(new) = new_order {
        let given = give_order(bridge, sets, handle, &new, new.order.target().and_then(&find));
        flight.note_given(new.order, &given, bridge.attach(sets.bodies, sets.colliders, handle)?);
        updated = updated.and(given);
    }
    let Some(facing) = flight.facing(parts) else { return updated };
    let given = facing.and_then(|facing| match facing.body().map(&find) {
        Some(None) => {
            let attachment = bridge.attach(sets.bodies, sets.colliders, handle)?;
            attachment.set_facing(facing.map(|_| NO_BODY))
        }
        found => bridge.set_facing(sets, handle, facing.map(|_| found.flatten().unwrap_or(handle))),
    });
    if given.is_err() {
        bridge.set_facing(sets, handle, Facing::Auto)?;
    }
    updated.and(given)
}

/// `target` is the body that the order names, if that is there.
fn give_order(
    bridge: &mut Bridge,
    sets: Sets,
    handle: RigidBodyHandle,
    &NewOrder { ship, ref order }: &NewOrder,
    target: Option<RigidBodyHandle>,
) -> Result<()> {
    match (order, target) {
        (&Order::Follow { offset, .. }, Some(leader)) => {
            bridge.follow(sets, handle, ship, leader, widen(offset))
        }
        (&Order::Intercept { radius, .. }, Some(target)) => {
            bridge.intercept(sets, handle, ship, target, radius.into())
        }
        (&Order::Formation { offset, .. }, Some(leader)) => {
            bridge.join_formation(sets, handle, ship, leader, widen(offset))
        }
        (&Order::Circle { range, speed, .. }, Some(centre)) => {
            bridge.circle(sets, handle, ship, centre, range.into(), speed.into())
        }
        (&Order::Dock { offset, touchdown_speed, .. }, Some(station)) => {
            bridge.dock(sets, handle, ship, station, widen(offset), touchdown_speed.into())
        }
        _ => {
            let attachment = bridge.attach(sets.bodies, sets.colliders, handle)?;
            order.give(ship, attachment)?;
            if order.target().is_some() {
                attachment.see_target(None);
            }
            Ok(())
        }
    }
}
