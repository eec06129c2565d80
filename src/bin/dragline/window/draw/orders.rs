//! What each ship's autopilot is making for, and how that is going.

use dragline::{BodyRef, Intent, Route, State};
use egui::{Stroke, vec2};

use super::pen::Pen;
use crate::style::figure;
use crate::window::theme;

/// For an order that was given at `ordered_at`.
pub fn progress(body: &BodyRef, state: &State, ordered_at: f64) -> Option<String> {
    let to_go = |point| format!("{} m to go", figure(state.distance_to(&State::at(point))));
    let taken = body.arrived_at().map(|time| (time - ordered_at).max(0.0));
    Some(match (body.intent()?, taken, body.route().zip(body.next_waypoint())) {
        (Intent::Follow(_), Some(_), _) => "on station".to_owned(),
        (Intent::Intercept(_), Some(time), _) => format!("hit in {time:.2} s"),
        (_, Some(time), _) => format!("arrived in {time:.2} s"),
        (_, _, Some((route, next))) => {
            format!("waypoint {} of {}", next + 1, route.waypoints().len())
        }
        (Intent::Goto(point), ..) => to_go(point),
        (Intent::Follow(target) | Intent::Intercept(target), ..) => to_go(target.position()),
        _ => return None,
    })
}

pub fn draw(pen: &Pen, body: &BodyRef, state: &State) {
    body.route().into_iter().for_each(|route| waypoints(pen, route));
    let stroke = Stroke::new(1.3, theme::VELOCITY);
    let (goal, colour) = match body.intent() {
        Some(Intent::Goto(point)) => {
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
        Some(Intent::Intercept(target)) => (target.position(), theme::DRAG),
        _ => return,
    };
    let line = Stroke::new(1.0, colour.gamma_multiply(0.4));
    pen.path([goal, state.position()], line, Some([4.0, 6.0]));
}

fn waypoints(pen: &Pen, route: &Route) {
    let (points, stroke) =
        (route.waypoints(), Stroke::new(1.0, theme::VELOCITY.gamma_multiply(0.3)));
    let closing = points.first().filter(|_| route.repeat());
    pen.path(points.iter().chain(closing).copied(), stroke, Some([2.0, 5.0]));
    for &point in points {
        let radius = pen.points(route.pass_radius()).max(3.0);
        pen.painter.circle_stroke(pen.camera.screen(point), radius, stroke);
    }
}
