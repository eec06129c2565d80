//! The ships' orders.

use super::Lab;
use crate::scenario::input::{Input, Order, Pointing};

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
