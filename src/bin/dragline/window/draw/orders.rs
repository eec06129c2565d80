//! What each ship's autopilot is making for, and how that is going.

use dragline::{BodyRef, Facing, Intent, Route, State};
use egui::{Stroke, vec2};

use super::pen::Pen;
use crate::scenario::schema::shorten;
use crate::style::figure;
use crate::window::lab::Lab;
use crate::window::theme;

/// For how many seconds an interceptor's label tells of its hit.
const NEWS_TIME: f64 = 2.0;

/// What the driving lane's ship number `ship` is doing now, and to whom.
pub fn activity(lab: &Lab, ship: usize, body: &BodyRef, state: &State) -> Option<String> {
    let name_of =
        |id| lab.driver.flight.member(id).map_or_else(String::new, |it| shorten(&it.name));
    let whom = body.target().map(name_of).unwrap_or_default();
    let to_go = |point| format!("{} m to go", figure(state.distance_to(&State::at(point))));
    let taken = body.arrived_at().map(|time| (time - lab.ordered_at(ship)).max(0.0));
    let is_news = body.arrived_at().is_some_and(|time| lab.time() - time < NEWS_TIME);
    let order = match (body.intent()?, taken, body.route().zip(body.next_waypoint())) {
        (Intent::Follow(_), Some(_), _) => Some(format!("on station by {whom}")),
        (Intent::Follow(_), ..) => Some(format!("following {whom}")),
        (Intent::Formation { .. }, Some(_), _) => Some(format!("in formation on {whom}")),
        (Intent::Formation { .. }, ..) => Some(format!("forming up on {whom}")),
        (Intent::Intercept(_), Some(time), _) if is_news => {
            Some(format!("hit {whom} in {time:.2} s"))
        }
        (Intent::Intercept(target), ..) => {
            Some(format!("hunting {whom}, {}", to_go(target.position())))
        }
        (Intent::Circle { range, speed: 0.0, .. }, ..) => {
            Some(format!("keeping {} m from {whom}", figure(range)))
        }
        (Intent::Circle { .. }, ..) => Some(format!("circling {whom}")),
        (Intent::Dock { .. }, Some(_), _) => Some(format!("docked at {whom}")),
        (Intent::Dock { station, offset, .. }, ..) => {
            Some(format!("docking at {whom}, {}", to_go(station.anchor(offset).position())))
        }
        (Intent::Land { .. }, Some(_), _) => Some("landed".to_owned()),
        (Intent::Land { point, .. }, ..) => Some(format!("landing, {}", to_go(point))),
        _ if lab.scenario().setup.ships[ship].is_station() => None,
        (_, Some(time), _) => Some(format!("arrived in {time:.2} s")),
        (_, _, Some((route, next))) => {
            let passed = lab.passed_waypoints(ship).len();
            Some(format!("waypoint {} of {}", passed + next + 1, passed + route.waypoints().len()))
        }
        (Intent::Goto(point), ..) => Some(to_go(point)),
        (Intent::Keys(_), ..) if ship == 0 && lab.scenario().setup.ships.len() > 1 => {
            Some("yours to fly".to_owned())
        }
        _ => None,
    };
    let facing = match body.facing() {
        Facing::Body(other) => Some(format!("facing {}", name_of(other))),
        Facing::Attack { target, .. } => Some(format!("attacking {}", name_of(target))),
        _ => None,
    };
    order.into_iter().chain(facing).reduce(|order, facing| format!("{order}, {facing}"))
}

/// `passed` are the waypoints that come before those of its route.
pub fn draw(pen: &Pen, body: &BodyRef, state: &State, passed: &[[f64; 2]]) {
    body.route().into_iter().for_each(|route| waypoints(pen, passed, route));
    let stroke = Stroke::new(1.3, theme::VELOCITY);
    let (goal, colour) = match body.intent() {
        Some(Intent::Goto(point) | Intent::Land { point, .. }) => {
            let centre = pen.camera.screen(point);
            pen.painter.circle_stroke(centre, 6.0, stroke);
            for arm in [vec2(11.0, 0.0), vec2(0.0, 11.0)] {
                pen.painter.line_segment([centre - arm, centre + arm], stroke);
            }
            (point, theme::VELOCITY)
        }
        Some(Intent::Face(heading)) => {
            let ahead = state.with_heading(heading).anchor([110.0 / pen.camera.scale, 0.0]);
            (ahead.position(), theme::VELOCITY)
        }
        Some(Intent::Follow(station)) => {
            pen.painter.circle_stroke(pen.camera.screen(station.position()), 4.0, stroke);
            (station.position(), theme::VELOCITY)
        }
        Some(
            Intent::Formation { leader: other, offset }
            | Intent::Dock { station: other, offset, .. },
        ) => {
            let place = other.anchor(offset).position();
            pen.painter.circle_stroke(pen.camera.screen(place), 4.0, stroke);
            (place, theme::VELOCITY)
        }
        Some(Intent::Circle { centre, range, .. }) => {
            let faint = Stroke::new(1.0, theme::VELOCITY.gamma_multiply(0.2));
            pen.painter.circle_stroke(
                pen.camera.screen(centre.position()),
                pen.points(range),
                faint,
            );
            return;
        }
        Some(Intent::Intercept(target)) => (target.position(), theme::DRAG),
        _ => return,
    };
    let line = Stroke::new(1.0, colour.gamma_multiply(0.4));
    pen.path([goal, state.position()], line, Some([4.0, 6.0]));
}

fn waypoints(pen: &Pen, passed: &[[f64; 2]], route: &Route) {
    let (points, stroke) = (
        [passed, route.waypoints()].concat(),
        Stroke::new(1.0, theme::VELOCITY.gamma_multiply(0.3)),
    );
    let closing = points.first().filter(|_| route.repeat());
    pen.path(points.iter().chain(closing).copied(), stroke, Some([2.0, 5.0]));
    for point in points {
        let radius = pen.points(route.pass_radius()).max(3.0);
        pen.painter.circle_stroke(pen.camera.screen(point), radius, stroke);
    }
}
