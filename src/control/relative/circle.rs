//! Keeping a range from a body, and going round it.

use super::frame::{Frame, Polar, closing_curve};
use super::{Reference, Relative};
use crate::control::Ship;
use crate::control::goal::{Goal, Objective};
use crate::control::pursuit::beyond_means;
use crate::control::situation::Situation;
use crate::control::tracking;
use crate::physics::{Vector, fan, left_of};
use crate::roots::zero_between;
use crate::warning::Warning;

/// The fraction of its range and of its speed within which a ship is on its circle. The fastest
/// circle keeps the same fraction of its speed back, to steer with.
const ON_CIRCLE: f64 = 0.01;
/// At how many points round the circle the force is checked.
const BEARINGS: u8 = 12;

/// Whether `ship`, at `distance` metres from the centre, keeps its `range`.
pub(in crate::control) fn is_on_circle(ship: &Ship, range: f64, distance: f64) -> bool {
    (distance - range).abs() <= ship.tolerance().max(ON_CIRCLE * range)
}

impl Relative {
    pub(super) fn circle(
        &mut self,
        now: &Situation,
        frame: &Frame,
        range: f64,
        asked: f64,
    ) -> Reference {
        let (at, centre, tolerance) = (frame.locate(now), frame.centre, now.ship.tolerance());
        let (mean, along) = (fastest(now, &centre, range, asked), left_of(at.outward));
        let (speed, speeding_up) = with_keel(now, &centre, &at, mean).unwrap_or((mean, 0.0));
        let goal = Frame::new(centre, 0.0, speed / range).point(at.outward * range);
        let (gap, remaining) = (range - at.range, (range - at.range).abs());
        // A rocket that is going round has its engine lit, and need only lean to change its range.
        let curve = closing_curve(now, &goal);
        let is_leaning =
            speed != 0.0 && remaining < goal.acceleration.norm() * curve.delay.powi(2) / 8.0;
        let curve = if is_leaning { curve.after(3.0 * tracking::velocity_lag(now)) } else { curve };
        // A towed load's pull rotates as the ship circles, so the estimate of that pull lags and
        // leaves an error in the range. An integral term removes it, with a damping ratio of 1/√2.
        let is_trimming = is_leaning && now.world.model_error > 0.0;
        self.trim = if is_trimming { self.trim + gap * now.dt / (2.0 * curve.delay) } else { 0.0 };
        let radial = curve.speed((gap + self.trim).abs()).copysign(gap + self.trim);
        // From outside, this speed comes in along the tangent.
        let tangential = speed * (range / at.range).min(at.range / range);
        let mut motion = frame.motion(now, &at, radial, tangential);
        motion.acceleration += along * speeding_up;

        let slip = (now.state.velocity - goal.velocity).norm();
        let is_matched =
            slip <= tolerance + ON_CIRCLE * speed.abs() + goal.acceleration.norm() * now.dt;
        self.is_done = is_on_circle(now.ship, range, at.range) && (self.is_done || is_matched);
        let is_direct = remaining < range / 2.0;
        let lost = (!self.is_done).then(|| beyond_means(now, &centre, now.usable_force()));
        let slowed = Warning::CircleTooFast { speed: asked.abs(), fastest: mean.abs() };
        Reference {
            goal,
            motion: Some(motion),
            is_direct: is_direct && asked == 0.0,
            // On its circle a ship has no point to make for, and swerves round what is in its way.
            objective: match (speed != 0.0, is_direct) {
                (true, true) => Objective::Hold(motion.velocity),
                _ => Objective::Reach(Goal { position: goal.position, ..centre }),
            },
            remaining,
            shortfall: lost.flatten().or((mean != asked).then_some(slowed)),
        }
    }
}

/// For a boat, the speed round the centre that keeps its speed through the water steady, and how fast
/// that changes. To keep to `mean` round a centre that moves, it would have to turn and brake in each lap.
fn with_keel(now: &Situation, centre: &Goal, at: &Polar, mean: f64) -> Option<(f64, f64)> {
    if mean == 0.0 || now.body.drag.side_drag == 0.0 || now.holonomic_force.is_some() {
        return None;
    }
    let flow = centre.velocity - now.world.wind;
    let (across, along) = (flow.dot(&at.outward), at.outward.perp(&flow));
    let through = mean.abs().max(1.5 * flow.norm());
    let ahead = (through * through - across * across).sqrt().copysign(mean);
    let speed = ahead - along;
    let present = at.outward.perp(&(now.state.velocity - centre.velocity));
    Some((speed, speed * present / at.range * across / ahead))
}

/// As much of the speed `asked` as the ship can hold all the way round.
fn fastest(now: &Situation, centre: &Goal, range: f64, asked: f64) -> f64 {
    let (body, kept) = (now.body, 1.0 - ON_CIRCLE);
    let limit = kept * kept * now.usable_force();
    let top = asked.abs().min((now.ship.max_speed - centre.velocity.norm()).max(0.0));
    // A bound that is quick to work out clears most circles.
    let airspeed = top + (centre.velocity - now.world.wind).norm();
    let drag = (body.drag.k * airspeed + body.drag.linear) * airspeed;
    let damping = now.world.linear_damping * now.ship.max_speed;
    let most = body.mass * (top * top / range + now.world.gravity.norm() + damping) + drag;
    if top == 0.0 || (most <= limit && now.attractors.is_empty()) {
        return top.copysign(asked);
    }
    let excess = |speed: f64| {
        let needed = |outward: Vector| {
            let velocity = centre.velocity + left_of(outward) * speed.copysign(asked);
            let there = now.pull_change(centre.position + outward * range - now.state.position);
            (outward * (body.mass * speed * speed / range) + now.hull_pull_at(velocity) + there)
                .norm()
        };
        fan(0.0, BEARINGS).map(needed).fold(0.0, f64::max) - limit
    };
    let speed = if excess(top) <= 0.0 { top } else { zero_between(0.0, top, 1e-6 * top, excess) };
    speed.copysign(asked)
}
