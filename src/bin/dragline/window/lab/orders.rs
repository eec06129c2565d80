//! The ships' orders.

use super::Lab;
use crate::scenario::input::{Held, Input, Order, Pointing};

impl Lab {
    /// A ship's orders, with when each was given, latest first.
    fn orders(&self, ship: usize) -> impl Iterator<Item = (&Order, f64)> {
        let inputs = self.journal.iter().rev().filter(move |input| input.ship == ship);
        inputs.filter_map(|input| Some((input.order.as_ref()?, input.at)))
    }

    pub fn order_of(&self, ship: usize) -> Option<&Order> {
        self.orders(ship).next().map(|(order, _)| order)
    }

    /// When a ship was first given the order that it has now, in seconds.
    pub fn ordered_at(&self, ship: usize) -> f64 {
        let same = self.orders(ship).take_while(|(order, _)| Some(*order) == self.order_of(ship));
        same.last().map_or(0.0, |(_, time)| time)
    }

    pub fn pointing_of(&self, ship: usize) -> Option<&Pointing> {
        let mut inputs = self.journal.iter().rev();
        inputs.find(|input| input.ship == ship && input.sets_pointing())?.pointing.as_ref()
    }

    /// The order that a restart would give a ship.
    pub fn first_order_of(&self, ship: usize) -> Option<&Order> {
        let mut inputs = self.tuned.inputs.iter().rev();
        inputs.find(|it| it.at == 0.0 && it.ship == ship && it.order.is_some())?.order.as_ref()
    }

    /// The waypoints that were left out of a ship's route when it grew, as it had passed them.
    pub fn passed_waypoints(&self, ship: usize) -> &[[f64; 2]] {
        match (self.first_order_of(ship), self.order_of(ship)) {
            (Some(Order::Route { waypoints: all, .. }), Some(Order::Route { waypoints, .. })) => {
                all.strip_suffix(waypoints.as_slice()).unwrap_or_default()
            }
            _ => &[],
        }
    }

    /// Writes an order or a pointing into the tuning, in place of those that its ship started with.
    pub(super) fn keep_order(&mut self, input: Input) {
        if !input.sets_pointing() || self.has_cannon() {
            return;
        }
        let Input { ship, order, pointing, .. } = input;
        let order = order.or_else(|| self.first_order_of(ship).cloned());
        // A ship with no order is on its keys.
        let order = order.filter(|order| *order != Order::Keys(Held::default()));
        let first = Input { ship, order, pointing, ..Input::default() };

        let mut inputs = self.tuned.inputs.to_vec();
        let is_replaced = |it: &Input| it.at == 0.0 && it.ship == ship && it.sets_pointing();
        let start = inputs.partition_point(|it| it.at == 0.0);
        let place = inputs.iter().position(is_replaced).unwrap_or(start);
        for old in inputs.iter_mut().filter(|it| is_replaced(it)) {
            (old.order, old.pointing) = (None, None);
        }
        inputs.insert(place, first);
        inputs.retain(|it| !it.does_nothing(&self.tuned));
        (self.tuned.inputs, self.is_retuned) = (inputs.into(), true);
    }

    /// The input that gives a ship `order`, and lets it go on pointing as it does.
    pub fn ordering(&self, ship: usize, order: Order) -> Input {
        Input {
            ship,
            order: Some(order),
            pointing: self.pointing_of(ship).cloned(),
            ..Input::default()
        }
    }
}
