//! From a body's components to its attachment, and from that back to the game.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use dragline::engine::Attachment;
use dragline::{Load, Result};

use crate::messages::LatestError;
use crate::{AirDrag, Arrived, CustomForce, FlightWarning, Order, Problem, Ship, ShipStatus};

/// Dragline's components on one body.
#[derive(QueryData)]
pub(crate) struct Parts {
    drag: Option<Ref<'static, AirDrag>>,
    force: Option<Ref<'static, CustomForce>>,
    ship: Option<Ref<'static, Ship>>,
    order: Option<Ref<'static, Order>>,
}

/// When each part last changed, if it is there. Unlike Bevy's own change detection, this also sees
/// a removal, and a change made while the entity was `Disabled`.
type Versions = [Option<Tick>; 4];

impl PartsItem<'_, '_> {
    fn versions(&self) -> Versions {
        [
            self.drag.as_ref().map(Ref::last_changed),
            self.force.as_ref().map(Ref::last_changed),
            self.ship.as_ref().map(Ref::last_changed),
            self.order.as_ref().map(Ref::last_changed),
        ]
    }

    pub fn is_empty(&self) -> bool {
        self.drag.is_none() && self.force.is_none() && self.ship.is_none()
    }

    pub fn drag(&self) -> Result<dragline::Drag> {
        self.drag.as_ref().map_or(Ok(default()), |drag| drag.0.clone())
    }

    pub fn force(&self) -> Option<dragline::CustomForce> {
        self.force.as_ref().map(|force| force.0.clone())
    }
}

/// What the plugin remembers of one body. Every one of Dragline's components brings it.
#[derive(Component, Clone, Debug, Default)]
pub(crate) struct Flight {
    versions: Versions,
    /// The order that the attachment has.
    order: Option<Order>,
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

impl Flight {
    /// Whether [`Self::update`] has anything to do. What was refused is tried again in each tick,
    /// since a body may yet get its collider.
    pub fn is_behind(&self, parts: &PartsItem) -> bool {
        self.versions != parts.versions() || self.error.is_some()
    }

    /// For when the body's attachment is a new one.
    pub fn start_afresh(&mut self) {
        (self.versions, self.order) = default();
    }

    /// Brings `attachment` up to date, but for a new order, which the engine's plugin gives.
    /// One part that is refused does not hold back the others.
    pub fn update(
        &mut self,
        parts: &PartsItem,
        attachment: &mut Attachment,
    ) -> (Result<()>, Option<NewOrder>) {
        let (drag, versions) = (parts.drag(), parts.versions());
        attachment.set_drag(drag.clone().unwrap_or_default());
        if versions[1] != self.versions[1] {
            attachment.set_force(parts.force());
        }
        self.versions = versions;
        let ship = parts.ship.as_ref().map(|ship| ship.0.clone()).transpose();
        let order = parts.order.as_deref().cloned().unwrap_or_default();
        let new_order = match ship {
            Ok(Some(ship)) if self.order.as_ref() == Some(&order) => {
                attachment.set_ship(ship);
                None
            }
            Ok(Some(ship)) => Some(NewOrder { ship, order }),
            _ => {
                self.drift(attachment);
                None
            }
        };
        (drag.and(ship).map(|_| ()), new_order)
    }

    /// Notes how giving an order went. A ship does not go on with the order before a refused one.
    pub fn note_given(&mut self, order: Order, given: &Result<()>, attachment: &mut Attachment) {
        match given {
            Ok(()) => self.order = Some(order),
            Err(_) => self.drift(attachment),
        }
    }

    fn drift(&mut self, attachment: &mut Attachment) {
        self.order = None;
        attachment.set_load(Load::default());
    }
}

/// Where news of a step goes.
#[derive(SystemParam)]
pub(crate) struct News<'w> {
    arrivals: MessageWriter<'w, Arrived>,
    warnings: MessageWriter<'w, FlightWarning>,
}

impl News<'_> {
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
        });
    }
}
