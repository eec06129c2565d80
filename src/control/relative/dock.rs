//! Docking: round the station to a gate outside its port, and then straight in.

use super::frame::{Frame, closing_curve, continued};
use super::{Reference, Relative};
use crate::control::goal::{Goal, Motion, Objective};
use crate::control::situation::{Situation, direction_of, most_along};
use crate::control::turning::Bearing;
use crate::control::{Hull, Ship, tracking};
use crate::physics::{Vector, angle_between, angle_of, fan, left_of};
use crate::warning::Warning;

/// How many directions out of a port are tried, and how many points along each. The search also tries
/// the hull's normal, so these matter only for a port in a recess.
const DIRECTIONS: u8 = 32;
const SAMPLES: u32 = 8;

/// A port and the way in to it, in the station's axes and in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Port {
    /// Where the ship's centre ends.
    point: Vector,
    /// The unit vector along which the ship would leave.
    outward: Vector,
    /// The clearance that the ship keeps from the station's hull while it goes round to the port.
    clearance: f64,
    /// The length of the final straight approach, which runs from the port along `outward`.
    length: f64,
    /// How far the ship would be inside the hull on the port or on the straight; 0 if it is clear.
    overlap: f64,
}

impl Port {
    /// The port at `point`. `distance` gives how far a point is from the hull, or less than zero
    /// inside it.
    pub fn new(ship: &Ship, point: Vector, hull: &Hull, distance: impl Fn(Vector) -> f64) -> Self {
        let (tolerance, [inner, outer]) = (ship.tolerance(), hull.ship_radii);
        let outer = outer.max(ship.avoidance.unwrap_or(0.0));
        // A rocket follows a curve less closely.
        let care = if ship.holonomic_force(0.0).is_some() { 1.0 } else { 2.0 };
        let clearance = (care * outer.max(hull.radius / 8.0)).max(10.0 * tolerance);
        let round = hull.radius + outer + clearance;
        let length_along = |outward: Vector| most_along(point, outward, round).max(clearance);
        let gaps = |outward: Vector| {
            let (step, distance) = (length_along(outward) / f64::from(SAMPLES), &distance);
            (1..=SAMPLES).map(move |index| {
                let travelled = step * f64::from(index);
                (distance(point + outward * travelled) - inner, travelled)
            })
        };
        // The best way out is the one that opens the widest cone. From a convex hull it is the normal.
        let cone = |outward: &Vector| {
            gaps(*outward).map(|(gap, travelled)| gap / travelled).fold(f64::MAX, f64::min)
        };
        let slope = |step: Vector| distance(point + step) - distance(point - step);
        let step = clearance / 100.0;
        let normal = Vector::new(slope(Vector::x() * step), slope(Vector::y() * step));

        let ways = fan(0.0, DIRECTIONS)
            .chain([point, normal].into_iter().filter_map(|it| it.try_normalize(0.0)));
        let outward = ways.max_by(|a, b| cone(a).total_cmp(&cone(b))).unwrap_or(Vector::x());

        let depth = inner - distance(point);
        let overlap = gaps(outward).map(|(gap, _)| -gap).fold(depth, f64::max);
        Self {
            // A ship that pressed on the hull would push the station away, or bounce on it.
            point: point + outward * (depth + tolerance / 2.0).clamp(0.0, tolerance),
            outward,
            clearance,
            length: length_along(outward),
            overlap: if overlap > tolerance { overlap } else { 0.0 },
        }
    }

    /// The port at `point` on a station of unknown shape, which is taken for a disc that reaches it.
    fn on_disc(ship: &Ship, point: Vector) -> Self {
        let clearance = (point.norm() / 2.0).max(10.0 * ship.tolerance());
        let outward = point.try_normalize(0.0).unwrap_or(Vector::x());
        Self { point, outward, clearance, length: clearance, overlap: 0.0 }
    }

    pub fn is_blocked(&self) -> bool {
        self.overlap > 0.0
    }
}

impl Relative {
    pub(super) fn dock(
        &mut self,
        now: &Situation,
        frame: &Frame,
        offset: Vector,
        touchdown_speed: f64,
    ) -> Reference {
        let port = self.port.unwrap_or_else(|| Port::on_disc(now.ship, offset));
        let (arm, outward) = (frame.to_world(port.point), frame.to_world(port.outward));
        let (at, gate) = (frame.locate(now), arm + outward * port.length);
        let (goal, here) = (frame.point(arm), frame.point(at.outward * at.range));
        let from_port = now.state.position - goal.position;
        let (distance, aside) = (outward.dot(&from_port), outward.perp(&from_port));
        let slip = now.state.velocity - here.velocity;

        // Further out, avoidance keeps clear of the station as it does of anything else.
        let entry = gate.norm() + port.clearance;
        let is_slow = || {
            let speed = (now.state.velocity - frame.centre.velocity).norm();
            speed < closing_curve(now, &frame.centre).speed(2.0 * port.clearance)
        };
        let is_near = match self.partner {
            Some(_) => at.range < 2.0 * entry,
            None => at.range < entry + port.clearance && is_slow(),
        };
        self.partner = is_near.then_some(frame.centre.position);
        let refusal = if port.is_blocked() {
            Some(Warning::PortBlocked { overlap: port.overlap })
        } else {
            beyond_means(now, frame, if self.is_close { arm } else { gate }.norm())
        };
        if refusal.is_some() {
            let waiting = self.circle(now, frame, entry, 0.0);
            (self.is_done, self.is_close, self.heading) = (false, false, None);
            return Reference { shortfall: refusal, ..waiting };
        }

        if self.partner.is_none() {
            let goal =
                Goal { position: frame.centre.position + at.outward * entry, ..frame.centre };
            let round = angle_between(at.outward, gate).abs() * gate.norm();
            let remaining = at.range - gate.norm() + round + port.length;
            (self.is_done, self.is_close, self.heading) = (false, false, None);
            return Reference::toward(goal, None, remaining);
        }

        // The straight is entered from inside a funnel, and given up only well outside it.
        let width = port.clearance / 2.0;
        let drift = outward.perp(&slip) * tracking::position_lag(now);
        let stray = if self.is_close { aside.abs() / 2.0 } else { aside.abs() + drift.abs() / 2.0 };
        self.is_close = stray < width && (-width..port.length + 2.0 * width).contains(&distance);
        self.heading = Some(Bearing { angle: angle_of(-outward), rate: frame.spin });
        self.note_station(now, frame, goal.position);
        if !self.is_close {
            // A ship that starts too near the hull backs off before it goes round.
            let backed_off = ((at.range - gate.norm()) / width + 2.0).clamp(0.0, 1.0);
            self.angle = continued(self.angle, angle_between(at.outward, gate));
            let angle = self.angle;
            let (motion, _) = frame.round_to(now, &at, gate, angle * backed_off);
            let remaining = (at.range - gate.norm()).hypot(angle * gate.norm()) + port.length;
            // Avoidance is shown the point that is abreast, since its own way to the gate would cut
            // across the station.
            let abreast = frame.point(at.outward * gate.norm());
            let objective = Objective::Reach(abreast);
            return Reference {
                objective,
                ..Reference::toward(frame.point(gate), Some(motion), remaining)
            };
        }

        let curve = closing_curve(now, &goal);
        // The last stretch is long enough for the ship's speed to have settled on it.
        let gentle = 2.0 * touchdown_speed * curve.delay + port.clearance;
        let fastest = touchdown_speed + curve.speed(distance - gentle);
        // It comes no nearer than twice what it is off the line, which would graze the hull.
        let ahead = distance - 2.0 * (aside.abs() - now.ship.tolerance() / 2.0).max(0.0);
        let closing = -outward * curve.speed(ahead.abs()).min(fastest).copysign(ahead)
            - direction_of(left_of(outward) * aside) * curve.speed(aside.abs());
        let turning = here.acceleration - frame.centre.acceleration;
        let motion = Motion {
            velocity: here.velocity + closing + now.integrator_lead(turning),
            // The second term is the Coriolis acceleration.
            acceleration: here.acceleration + left_of(closing) * (2.0 * frame.spin),
            jerk: here.jerk,
        };
        let remaining = from_port.norm();
        let is_direct =
            remaining < touchdown_speed * now.reversal_time() && aside.abs() < now.ship.tolerance();
        Reference { is_direct, ..Reference::toward(goal, Some(motion), remaining) }
    }
}

/// Why the ship could not go round with the station at `radius` metres, if it could not.
fn beyond_means(now: &Situation, frame: &Frame, radius: f64) -> Option<Warning> {
    let (velocity, rim_speed) = (frame.centre.velocity, frame.spin.abs() * radius);
    let (speed, top_speed) = (velocity.norm() + rim_speed, now.ship.max_speed);
    if speed >= top_speed {
        return Some(Warning::TargetTooFast { speed, top_speed });
    }
    let needed = now.body.mass * rim_speed * frame.spin.abs() + now.hull_pull_at(velocity).norm();
    let available = now.usable_force();
    (needed >= available).then_some(Warning::TargetTooAgile { needed, available })
}
