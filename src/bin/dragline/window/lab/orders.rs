//! The ships' orders.

use super::Lab;
use crate::failure::Failure;
use crate::scenario::input::{Input, Order};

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

    /// Adds `point` to the first ship's route, if it is on one. Otherwise sends it there, and any
    /// ships with no job of their own to their places in formation beside it.
    pub fn send_to(&mut self, point: [f64; 2]) -> Result<(), Failure> {
        if let Some(&Order::Route { ref waypoints, repeat }) = self.order_of(0) {
            let next = self.driver.subject().and_then(|ship| ship.next_waypoint());
            let passed = if repeat { 0 } else { next.unwrap_or(waypoints.len()) };
            let waypoints = waypoints[passed..].iter().copied().chain([point]).collect();
            let order = Some(Order::Route { waypoints, repeat });
            return self.act(Input { order, ..Input::default() });
        }
        let starts: Vec<[f64; 2]> =
            self.scenario().setup.ships.iter().map(|ship| ship.start.position()).collect();
        for (ship, start) in starts.iter().enumerate() {
            if ship == 0 || self.order_of(ship).is_none_or(|order| order.intent().is_some()) {
                let place = [0, 1]
                    .map(|axis| (point[axis] + (start[axis] - starts[0][axis])).clamp(-1e12, 1e12));
                self.act(Input { ship, order: Some(Order::Goto(place)), ..Input::default() })?;
            }
        }
        Ok(())
    }
}
