//! Thrusters, as child entities of a ship.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::math::Affine3A;
use bevy::prelude::*;
use dragline::{Error, Result};

use crate::flight::Flight;
use crate::messages::LatestError;
use crate::{FlightWarning, Ship, widen};

/// An engine on a [`Ship`]. Put it on a child of the ship, at any depth: it pushes the ship along
/// that entity's x axis, from where that is. A ship that has any is moved by them alone.
///
/// Change it, move it, despawn it or spawn another at any time. The ship adapts in its next step.
/// It is not in the prelude, since many games have a type of this name.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform, Throttle)]
#[non_exhaustive]
pub struct Thruster {
    /// Its force at full throttle.
    pub thrust: f32,
    /// Its lowest throttle but off: 0 by default, and 1 for an on-off jet.
    pub least: f32,
}

impl Thruster {
    /// One that can give any force up to `thrust`.
    pub fn new(thrust: f32) -> Self {
        Self { thrust, least: 0.0 }
    }

    /// Sets [`Self::least`]. It pulses to give less.
    #[must_use]
    pub fn with_least(self, least: f32) -> Self {
        Self { least, ..self }
    }

    /// The library's thruster, for an entity at `place` in its ship's axes.
    fn under(&self, place: Affine3A) -> Result<dragline::Thruster> {
        let axis = place.transform_vector3(Vec3::X);
        let way = Some(axis.truncate()).filter(|way| way.length() > 1e-3 * axis.length());
        let angle = way.ok_or(Error::NoDirection)?.as_dvec2().to_angle();
        dragline::Thruster::new(widen(place.translation.truncate()), angle, self.thrust.into())?
            .with_least(self.least.into())
    }
}

/// How hard a [`Thruster`] fired in the latest step, from 0 to 1. Use it for flames and fuel.
#[derive(Component, Clone, Copy, Debug, Default, Deref, PartialEq)]
pub struct Throttle(pub(crate) f32);

/// One ship's thrusters, in the order of their entities.
pub(crate) type Mounts = Vec<(Entity, dragline::Thruster)>;

/// Naming `Disabled` keeps a pooled ship in the query.
type Lineage = (Option<&'static Transform>, Option<&'static ChildOf>, Has<Ship>, Has<Disabled>);

/// Gives each ship's [`Flight`] the thrusters that are under it now.
pub(crate) fn gather_thrusters(
    mut thrusters: Query<(Entity, &Thruster, &mut Throttle)>,
    lineage: Query<Lineage>,
    mut ships: Query<(Entity, &mut Flight), With<Ship>>,
    mut warnings: MessageWriter<FlightWarning>,
    mut error: Local<LatestError>,
) {
    let (mut by_ship, mut refused) = (EntityHashMap::<Mounts>::default(), None);
    for (entity, thruster, mut throttle) in &mut thrusters {
        let found = ship_of(entity, &lineage).ok_or(Error::NoShipToMount);
        match found.and_then(|(ship, place)| Ok((ship, thruster.under(place)?))) {
            Ok((ship, placed)) => by_ship.entry(ship).or_default().push((entity, placed)),
            Err(error) => {
                throttle.set_if_neq(Throttle(0.0));
                refused = refused.or(Some((entity, error)));
            }
        }
    }
    let (entity, refusal) = refused.unzip();
    error.note(refusal.map_or(Ok(()), Err), entity, &mut warnings);
    for (ship, mut flight) in &mut ships {
        let mut mounts = by_ship.remove(&ship).unwrap_or_default();
        mounts.sort_by_key(|(entity, _)| *entity);
        flight.set_thrusters(mounts);
    }
}

/// The nearest ship on or above `entity`, and where the entity is in that body's axes. A body has no
/// scale, so that of the ship and its ancestors is part of the place.
fn ship_of(entity: Entity, lineage: &Query<Lineage>) -> Option<(Entity, Affine3A)> {
    let (mut ship, mut place, mut next) = (None, Affine3A::IDENTITY, Some(entity));
    while let Some(entity) = next {
        let (transform, parent, is_ship, _) = lineage.get(entity).ok()?;
        let transform = transform.copied().unwrap_or_default();
        ship = ship.or(is_ship.then_some(entity));
        place = match ship {
            Some(_) => Affine3A::from_scale(transform.scale),
            None => transform.compute_affine(),
        } * place;
        next = parent.map(ChildOf::parent);
    }
    Some((ship?, place))
}
