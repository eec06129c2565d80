//! Copies a body's components into its attachment, and reports each step back to the game.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use dragline::engine::Attachment;
use dragline::{Load, Result};

use crate::messages::LatestError;
use crate::thruster::Mounts;
use crate::{
    AirDrag, Arrived, CustomForce, Facing, FlightWarning, Order, Problem, RollingResistance, Ship,
    ShipStatus, Throttle,
};

/// The components that a preview reads. `Order` is not one, so a system that previews can change it.
#[derive(QueryData)]
pub(crate) struct ForceParts {
    drag: Option<Ref<'static, AirDrag>>,
    force: Option<Ref<'static, CustomForce>>,
    rolling: Option<Ref<'static, RollingResistance>>,
    is_ship: Has<Ship>,
}

/// Dragline's components on one body.
#[derive(QueryData)]
pub(crate) struct Parts {
    pub forces: ForceParts,
    ship: Option<Ref<'static, Ship>>,
    order: Option<Ref<'static, Order>>,
    facing: Option<Ref<'static, Facing>>,
}

/// When each of several parts last changed, if it is there. Unlike Bevy's own change detection, this
/// also sees a removal, and a change made while the entity was `Disabled`.
type Versions<const N: usize> = [Option<Tick>; N];

impl ForcePartsItem<'_, '_> {
    fn versions(&self) -> Versions<3> {
        [
            self.drag.as_ref().map(Ref::last_changed),
            self.force.as_ref().map(Ref::last_changed),
            self.rolling.as_ref().map(Ref::last_changed),
        ]
    }

    pub fn is_empty(&self) -> bool {
        self.drag.is_none() && self.force.is_none() && self.rolling.is_none() && !self.is_ship
    }

    pub fn drag(&self) -> Result<dragline::Drag> {
        self.drag.as_ref().map_or(Ok(default()), |air| air.drag.clone())
    }

    pub fn fins(&self) -> &[dragline::Fin] {
        self.drag.as_ref().map_or(&[], |air| &air.fins)
    }

    pub fn rolling_resistance(&self) -> f64 {
        self.rolling.as_ref().map_or(0.0, |rolling| rolling.0.into())
    }

    pub fn force(&self) -> Option<dragline::CustomForce> {
        self.force.as_ref().map(|force| force.0.clone())
    }
}

impl PartsItem<'_, '_> {
    fn versions(&self) -> Versions<3> {
        [
            self.ship.as_ref().map(Ref::last_changed),
            self.order.as_ref().map(Ref::last_changed),
            self.facing.as_ref().map(Ref::last_changed),
        ]
    }
}

/// What the plugin remembers of one body. Every one of Dragline's components requires it.
#[derive(Component, Clone, Debug, Default)]
pub(crate) struct Flight {
    /// The versions of the components that the attachment was last given, if any.
    force_versions: Option<Versions<3>>,
    ship_versions: Option<Versions<3>>,
    order: Option<Order>,
    thrusters: Mounts,
    is_pooled: bool,
    /// The body that its order names, while that is gone.
    lost_target: Option<Entity>,
    /// The body that its facing names, and whether that is gone.
    faced: Option<(Entity, bool)>,
    pub error: LatestError,
    /// The codes of the latest step's warnings.
    warned: Vec<&'static str>,
    arrived_at: Option<f64>,
}

/// An order that has yet to be given.
pub(crate) struct NewOrder {
    pub ship: dragline::Ship,
    pub order: Order,
}

type WithoutFlight<Attached> = (
    Without<Flight>,
    Or<(With<AirDrag>, With<CustomForce>, With<RollingResistance>, With<Ship>, With<Attached>)>,
);

/// Puts back a [`Flight`] that `remove_with_requires` has taken, so that the body is still synced.
pub(crate) fn restore_flights<Attached: Component>(
    mut commands: Commands,
    bodies: Query<Entity, WithoutFlight<Attached>>,
) {
    for body in &bodies {
        commands.entity(body).try_insert(Flight::default());
    }
}

impl Flight {
    /// Restarts the order if the body has gone into or out of a pool, or its target is back.
    pub fn note_pooling(&mut self, is_pooled: bool, is_present: impl Fn(Entity) -> bool) {
        if self.faced.is_some_and(|(body, is_gone)| is_gone && is_present(body)) {
            self.ship_versions = None;
        }
        if is_pooled != self.is_pooled || self.lost_target.is_some_and(is_present) {
            (self.ship_versions, self.order, self.lost_target) = default();
            self.is_pooled = is_pooled;
        }
    }

    pub fn set_thrusters(&mut self, thrusters: Mounts) {
        if thrusters != self.thrusters {
            (self.thrusters, self.ship_versions) = (thrusters, None);
        }
    }

    /// Whether [`Self::update`] has anything to do. What was refused is tried again in each tick,
    /// since a body may yet get its collider.
    pub fn needs_update(&self, parts: &PartsItem) -> bool {
        self.has_old_forces(&parts.forces)
            || self.ship_versions != Some(parts.versions())
            || self.error.is_some()
    }

    /// Whether the attachment has been given this order.
    pub fn follows(&self, order: &Order) -> bool {
        self.order.as_ref() == Some(order)
    }

    pub fn has_old_forces(&self, parts: &ForcePartsItem) -> bool {
        self.force_versions != Some(parts.versions())
    }

    /// Forgets what was given, for when the body has a new attachment.
    pub fn reset(&mut self) {
        (self.force_versions, self.ship_versions, self.order) = default();
    }

    /// Gives `attachment` the body's drag, fins, rolling resistance and custom force.
    pub fn give_forces(&self, parts: &ForcePartsItem, attachment: &mut Attachment) -> Result<()> {
        // A force that was dropped for not being finite stays so, until the game sets another.
        if self.force_versions.is_none_or(|[_, force, _]| force != parts.versions()[1]) {
            attachment.set_force(parts.force());
        }
        let drag = parts.drag();
        attachment.set_drag(drag.clone().unwrap_or_default());
        attachment.set_fins(parts.fins());
        // A coefficient that is refused must not leave the one before it in force.
        attachment.set_rolling_resistance(0.0)?;
        drag.and(attachment.set_rolling_resistance(parts.rolling_resistance()))
    }

    /// Brings `attachment` up to date, but for a new order, which the engine's plugin gives.
    /// One part that is refused does not hold back the others.
    pub fn update(
        &mut self,
        parts: &PartsItem,
        attachment: &mut Attachment,
    ) -> (Result<()>, Option<NewOrder>) {
        let forces = self.give_forces(&parts.forces, attachment);
        let thrusters: Vec<_> = self.thrusters.iter().map(|(_, thruster)| *thruster).collect();
        let mounted = attachment.set_thrusters(&thrusters);
        self.force_versions = Some(parts.forces.versions());
        self.ship_versions = Some(parts.versions());
        let ship = mounted.and(parts.ship.as_ref().map(|ship| ship.0.clone()).transpose());
        let order = parts.order.as_deref().cloned().unwrap_or_default();
        let new_order = match ship.clone().ok().flatten().filter(|_| !self.is_pooled) {
            Some(ship) if self.follows(&order) => {
                attachment.set_ship(ship);
                None
            }
            Some(ship) => Some(NewOrder { ship, order }),
            None => {
                self.coast(attachment);
                None
            }
        };
        (forces.and(ship).map(|_| ()), new_order)
    }

    /// Records whether an order was accepted. After a refused one the ship coasts.
    pub fn note_given(&mut self, order: Order, given: &Result<()>, attachment: &mut Attachment) {
        match given {
            Ok(()) => self.order = Some(order),
            Err(_) => self.coast(attachment),
        }
    }

    /// The facing for the engine's plugin to give, once the ship has taken up an order.
    pub fn facing(&mut self, parts: &PartsItem) -> Option<Result<dragline::Facing<Entity>>> {
        let facing = self.order.as_ref().map(|_| parts.facing.as_deref().unwrap_or(&Facing::Auto));
        self.faced = facing.and_then(Facing::body).map(|body| (body, false));
        facing.map(Facing::to_core)
    }

    fn coast(&mut self, attachment: &mut Attachment) {
        self.order = None;
        attachment.set_load(Load::default());
    }
}

/// Sends the messages about a step.
#[derive(SystemParam)]
pub(crate) struct Reporter<'w, 's> {
    throttles: Query<'w, 's, &'static mut Throttle>,
    arrivals: MessageWriter<'w, Arrived>,
    warnings: MessageWriter<'w, FlightWarning>,
}

impl Reporter<'_, '_> {
    /// Tells the game what has changed for one body in the latest step.
    pub fn report(
        &mut self,
        entity: Entity,
        flight: &mut Flight,
        status: Option<Mut<ShipStatus>>,
        attachment: &Attachment,
    ) {
        for warning in attachment.warnings() {
            if !flight.warned.contains(&warning.code()) {
                let problem = Problem::Flight(warning);
                self.warnings.write(FlightWarning { entity: Some(entity), problem });
            }
        }
        flight.warned.clear();
        flight.warned.extend(attachment.warnings().map(|warning| warning.code()));

        let target = flight.order.as_ref().and_then(Order::target);
        flight.lost_target = target.filter(|_| attachment.target().is_none());
        flight.faced = flight.faced.map(|(body, _)| (body, attachment.facing().body().is_none()));

        for (index, (thruster, _)) in flight.thrusters.iter().enumerate() {
            if let Ok(mut shown) = self.throttles.get_mut(*thruster) {
                let throttle = attachment.throttles().get(index).copied().unwrap_or(0.0);
                shown.set_if_neq(Throttle(throttle as f32));
            }
        }

        let Some(mut status) = status else { return };
        let (arrived_at, load) = (attachment.arrived_at(), attachment.load());
        if arrived_at.is_some() && arrived_at != flight.arrived_at {
            self.arrivals.write(Arrived { entity });
        }
        flight.arrived_at = arrived_at;
        status.set_if_neq(ShipStatus {
            has_arrived: arrived_at.is_some(),
            next_waypoint: attachment.next_waypoint(),
            force: crate::narrow(load.force()),
            torque: load.torque() as f32,
            would_hit: attachment.would_hit(),
        });
    }
}
