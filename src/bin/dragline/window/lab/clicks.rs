//! The order that a click in the scene stands for.

use nalgebra::Vector2;

use super::Lab;
use crate::failure::Failure;
use crate::scenario::input::{Order, TOUCHDOWN_SPEED};
use crate::window::pointer::to_millimetre;

type Vector = Vector2<f64>;

/// A click within this many of the ship's radii of the ground or a station is meant for that.
const REACH: f64 = 2.0;

impl Lab {
    /// Adds `point` to the first ship's route, if it is on one. Otherwise has it dock or land, if the
    /// point is on a station or the ground. Anywhere else, sends it there, and any ships with no job
    /// of their own to their places in formation beside it.
    pub fn send_to(&mut self, point: [f64; 2]) -> Result<(), Failure> {
        if let Some(&Order::Route { ref waypoints, repeat }) = self.order_of(0) {
            let next = self.driver.subject().and_then(|ship| ship.next_waypoint());
            let passed = if repeat { 0 } else { next.unwrap_or(waypoints.len()) };
            // The ship goes on with the points that it has yet to pass. The scene keeps them all.
            let whole = &[self.passed_waypoints(0), waypoints].concat();
            let [ahead, whole] = [&waypoints[passed..], whole].map(|points| {
                self.ordering(0, Order::Route { waypoints: [points, &[point]].concat(), repeat })
            });
            self.apply(ahead)?;
            self.keep_order(whole);
            return Ok(());
        }
        let ships = self.scenario().setup.ships.clone();
        let Some(first) = ships.first() else { return Ok(()) };
        let landing =
            self.landing_under(0, point).filter(|(_, height)| *height < REACH * first.radius);
        if let Some(order) = self.docking_at(point).or(landing.map(|(order, _)| order)) {
            return self.act(self.ordering(0, order));
        }
        for (ship, vessel) in ships.iter().enumerate() {
            let has_job = self.order_of(ship).is_some_and(|order| order.intent().is_none());
            if ship == 0 || !(has_job || vessel.is_station()) {
                let apart =
                    Vector::from(vessel.start.position()) - Vector::from(first.start.position());
                let place = (Vector::from(point) + apart).map(|part| part.clamp(-1e12, 1e12));
                self.act(self.ordering(ship, Order::Goto(place.into())))?;
            }
        }
        Ok(())
    }

    /// The order for the first ship to dock at the station that is at `point`, if one is.
    fn docking_at(&self, point: [f64; 2]) -> Option<Order> {
        let (flight, ships) = (&self.driver.flight, &self.scenario().setup.ships);
        let (_, station) = ships.iter().enumerate().skip(1).find(|(index, vessel)| {
            let is_near = |body: dragline::BodyRef| {
                let distance = body.state().distance_to(&dragline::State::at(point));
                distance < vessel.radius + REACH * ships[0].radius
            };
            vessel.is_station() && flight.bodies_of(flight.ship_id(*index)).any(is_near)
        })?;
        Some(self.docking(0, &station.name))
    }

    /// The order for `ship` to dock at the nose of the named ship or crate.
    pub fn docking(&self, ship: usize, name: &str) -> Order {
        let setup = &self.scenario().setup;
        let ships = setup.ships.iter().map(|it| (&it.name, it.radius));
        let mut noses = ships.chain(setup.crates.iter().map(|it| (&it.name, it.size[0] / 2.0)));
        let (nose, vessel) =
            (noses.find(|it| it.0 == name).map_or(0.0, |it| it.1), &setup.ships[ship]);
        let offset = [to_millimetre(nose + vessel.radius + 2.0 * vessel.ship.tolerance()), 0.0];
        Order::Dock { station: name.to_owned(), offset, touchdown_speed: TOUCHDOWN_SPEED }
    }

    /// The order for `ship` to land on the wall or the planet under `point`, and the point's height
    /// above that.
    pub fn landing_under(&self, ship: usize, point: [f64; 2]) -> Option<(Order, f64)> {
        let (point, height) = self.rest_under(point, self.scenario().setup.ships[ship].radius)?;
        let point = point.map(to_millimetre);
        Some((Order::Land { point, touchdown_speed: TOUCHDOWN_SPEED }, height))
    }

    /// Where a disc of `radius` rests on the wall or the planet under `point`, and the point's height
    /// above that surface. With nothing under it, the point is taken to be inside the ground above it.
    pub fn rest_under(&self, point: [f64; 2], radius: f64) -> Option<([f64; 2], f64)> {
        let (setup, point) = (&self.scenario().setup, Vector::from(point));
        let up = (-Vector::from(setup.stage.world.gravity())).try_normalize(0.0);
        let on_walls = setup.walls.iter().filter_map(|wall| {
            let (up, [from, to]) = (up?, wall.ends().map(Vector::from));
            let fraction = (point - from).perp(&up) / (to - from).perp(&up);
            let (foot, cosine) =
                (from.lerp(&to, fraction), (to - from).normalize().perp(&up).abs());
            let rest = foot + up * (radius / cosine);
            (0.0..=1.0).contains(&fraction).then(|| (rest, (point - foot).dot(&up)))
        });
        let planets = setup.attractors.iter().filter(|it| it.radius() > 0.0 && it.strength() > 0.0);
        let on_planets = planets.filter_map(|planet| {
            let centre = Vector::from(planet.position());
            let rest = centre + (point - centre).try_normalize(0.0)? * (planet.radius() + radius);
            Some((rest, (point - centre).norm() - planet.radius()))
        });
        let rank = |(_, height): &(Vector, f64)| (*height < -radius, height.abs());
        let (rest, height) = on_walls
            .chain(on_planets)
            .min_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal))?;
        Some((rest.into(), height))
    }
}
