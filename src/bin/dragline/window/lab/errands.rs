//! The orders that are given by pointing at a place or a body.

use super::Lab;
use crate::flight::Member;
use crate::scenario::input::{Held, Input, Order, Pointing};

/// The least range, in metres, and touchdown speed, in m/s, that the lab gives an order.
pub const LEAST_SIZE: f64 = 0.1;

/// A kind of order or facing, without its place or its body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Errand {
    Goto,
    Land,
    Follow,
    Formation,
    Intercept,
    Circle,
    Dock,
    Face,
    Attack,
}

impl Lab {
    /// The input that gives `ship` an errand at `point`, where there may be an `other` body. The
    /// error says what should have been pointed at.
    pub fn errand(
        &self,
        ship: usize,
        errand: Errand,
        point: [f64; 2],
        other: Option<&Member>,
    ) -> Result<Input, &'static str> {
        let body = other.ok_or("Click another ship, or a crate.");
        let order = match (errand, other) {
            (Errand::Goto, _) => Order::Goto(point),
            (Errand::Land, _) => {
                let ground = "Click on a planet, or on a wall that is under gravity.";
                self.landing_under(ship, point).ok_or(ground)?.0
            }
            (Errand::Face, None) => {
                let [x, y] = self.place_of(ship);
                let degrees = (point[1] - y).atan2(point[0] - x).to_degrees();
                return Ok(self.facing(ship, Some(Pointing::Heading(rounded(degrees)))));
            }
            (Errand::Face, Some(other)) => {
                return Ok(self.facing(ship, Some(Pointing::Body(other.name.clone()))));
            }
            (Errand::Attack, _) => {
                return Ok(self.facing(ship, Some(Pointing::Attack(body?.name.clone()))));
            }
            _ => {
                let mut orders = self.orders_about(ship, body?).into_iter();
                orders.find(|(kind, _)| *kind == errand).ok_or("That is no order.")?.1
            }
        };
        Ok(self.ordering(ship, order))
    }

    /// The orders that `ship` can be given about `other`. Their offsets and ranges are the ship's
    /// present ones, so that picking one does not send it elsewhere.
    pub fn orders_about(&self, ship: usize, other: &Member) -> [(Errand, Order); 5] {
        let body = self.driver.flight.bodies_of(other.id).next();
        let (name, state) = (|| other.name.clone(), body.map(|it| it.state()).unwrap_or_default());
        let here = self.place_of(ship);
        let [x, y] = [0, 1].map(|axis| rounded(here[axis] - state.position()[axis]));
        let (sin, cos) = state.heading().sin_cos();
        let slot = [x * cos + y * sin, y * cos - x * sin].map(rounded);
        let range = rounded(x.hypot(y)).max(LEAST_SIZE);
        let speed = self.scenario().setup.ships[ship].ship.max_speed() / 2.0;
        [
            (Errand::Follow, Order::Follow { leader: name(), offset: [x, y] }),
            (Errand::Formation, Order::Formation { leader: name(), offset: slot }),
            (Errand::Intercept, Order::Intercept(name())),
            (Errand::Circle, Order::Circle { centre: name(), range, speed }),
            (Errand::Dock, self.docking(ship, &other.name)),
        ]
    }

    /// Where `ship` is, to a tenth of a metre.
    pub fn place_of(&self, ship: usize) -> [f64; 2] {
        let flight = &self.driver.flight;
        let body = flight.bodies_of(flight.ship_id(ship)).next();
        body.map_or([0.0; 2], |body| body.state().position().map(rounded))
    }

    /// The input that gives `ship` a pointing, or ends the one that it has.
    pub fn facing(&self, ship: usize, pointing: Option<Pointing>) -> Input {
        let keys = Order::Keys(Held::default());
        // Only an order ends a pointing, and a turn to a heading would overrule a new one.
        let order = match (&pointing, self.order_of(ship)) {
            (None, order) => Some(order.cloned().unwrap_or(keys)),
            (_, Some(Order::Face(_))) => Some(keys),
            _ => None,
        };
        Input { ship, order, pointing, ..Input::default() }
    }
}

/// To a tenth, and within the limit of a scenario's numbers.
fn rounded(number: f64) -> f64 {
    ((number * 10.0).round() / 10.0).clamp(-1e11, 1e11)
}
