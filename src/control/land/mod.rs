//! Landing: across to the point, down against the local gravity, and engines off.
//!
//! `site` says where the point is, and `approach` flies one tick toward it. This keeps what must be
//! remembered, and notices the ground.

mod approach;
mod site;

use super::goal::{Goal, Objective};
use super::scales::PRECISION;
use super::situation::Situation;
use super::tracking::{self, PLANNED_FRACTION};
use super::{HEADING_TOLERANCE, Ship, rocket, turning};
use crate::physics::{Load, Vector, angle_of, shorter_way};
use crate::warning::Warning;
use approach::{Approach, UPRIGHT, flare, gate};
use site::Site;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Descent {
    /// Where it touched down.
    rest: Option<Vector>,
    /// The rate of climb that the latest tick should have ended with, if that was lined up.
    expected: Option<f64>,
    /// Whether something stopped its descent in the latest tick.
    was_stopped: bool,
    has_no_ground: bool,
    /// Whether it has settled just above its point, and will land even if it drifts a little.
    is_final: bool,
    /// Whether avoidance has brought it near enough to line up.
    is_over: bool,
    /// Whether it is over its point, and needs its heading for the landing.
    pub is_lined_up: bool,
    pub remaining: f64,
    pub warning: Option<Warning>,
}

/// How near its point a ship must rest to have landed on it, in metres. The wind moves a rocket as it
/// straightens up, and any ship may slide for a moment.
pub(super) fn pad_radius(ship: &Ship, touchdown_speed: f64) -> f64 {
    5.0 * ship.tolerance() + touchdown_speed
}

impl Descent {
    pub fn is_down(&self) -> bool {
        self.rest.is_some() && self.warning.is_none()
    }

    pub fn fly(
        &mut self,
        now: &Situation,
        point: Vector,
        touchdown_speed: f64,
        memory: &mut rocket::Memory,
    ) -> (Load, Option<Objective>) {
        let Some(site) = Site::new(now, point) else {
            let (goal, remaining) = (Goal::still(point), (point - now.state.position).norm());
            *self = Self { warning: Some(Warning::NoGravity), remaining, ..Self::default() };
            return (tracking::reach(now, &goal, memory), Some(Objective::Reach(goal)));
        };
        self.remaining = site.height.hypot(site.across);
        if let Some(load) = self.on_the_ground(now, &site, touchdown_speed) {
            return (load, None);
        }
        let (load, miss) = self.descend(now, &site, touchdown_speed);
        // Avoidance knows only straight lines and its own detours, so it gets a point above the pad.
        if let Some(radius) = now.ship.avoidance.filter(|_| self.warning.is_none()) {
            let above = point + site.up_there * (gate(now, touchdown_speed) + 3.0 * radius);
            let width = if self.is_over { 4.0 * radius } else { radius };
            // A ship that is only passing over has yet to get there.
            let is_slow = self.is_over || miss < radius;
            self.is_over = is_slow && site.across.abs() < width && site.height > -width;
            if !self.is_over {
                let goal = Goal::still(above);
                return (tracking::reach(now, &goal, memory), Some(Objective::Reach(goal)));
            }
        }
        *memory = rocket::Memory::default();
        let climb =
            (now.state.velocity + (load.force + now.pull) * (now.dt / now.body.mass)).dot(&site.up);
        // Touchdown is detected as an unexpected stop. That counts only while the engines lift under half
        // of the weight, or a gust or a noisy engine could be taken for the ground.
        let is_sinking = (2.0 * load.force + now.pull).dot(&site.up) < PRECISION * now.pull.norm();
        self.expected = (self.is_lined_up && is_sinking).then_some(climb);
        // Avoidance brings the ship to just above its point, and must then let it touch.
        let radius = now.ship.avoidance.unwrap_or(0.0);
        let is_past = self.is_over && site.height < 2.0 * radius;
        (load, (!is_past).then_some(Objective::Reach(Goal::still(point + site.up_there * radius))))
    }

    /// The load for a ship that has touched down, and has not been moved since.
    fn on_the_ground(&mut self, now: &Situation, site: &Site, touchdown: f64) -> Option<Load> {
        let state = now.state;
        let near = pad_radius(now.ship, touchdown) / 2.0;
        // Only the ground takes half of a descent in two ticks running, so no engine need report it.
        let is_stopped =
            |expected: f64| expected < 0.0 && state.velocity.dot(&site.up) > expected / 2.0;
        let is_stopped = self.expected.take().is_some_and(is_stopped);
        if std::mem::replace(&mut self.was_stopped, is_stopped) && is_stopped {
            self.rest = Some(state.position);
        }
        self.rest = self.rest.filter(|rest| (state.position - rest).norm() < near);
        self.rest?;
        let distance = self.remaining;
        self.warning = (distance > 2.0 * near).then_some(Warning::StoppedShort { distance });
        // It uses torque only to keep from rolling or tipping over.
        let tilt = shorter_way(state.heading - angle_of(site.up));
        let is_tipping = tilt.abs() > UPRIGHT && state.spin * tilt.signum() > HEADING_TOLERANCE;
        let torque = if is_tipping { turning::through(now, -tilt) } else { 0.0 };
        Some(Load { force: Vector::zeros(), torque })
    }

    /// Also returns how far the ship is, or would stop, from the middle of the pad.
    fn descend(&mut self, now: &Situation, site: &Site, touchdown: f64) -> (Load, f64) {
        let (mut approach, thrust) = (Approach::new(now, site, touchdown), now.ship.thrust);
        self.has_no_ground |= self.is_final && site.height < -4.0 * touchdown;
        self.warning = if let Some(needed) = approach.missing_thrust() {
            approach.wait_where_it_weighs(PLANNED_FRACTION * thrust);
            Some(Warning::TooWeak { needed, thrust })
        } else if self.has_no_ground {
            Some(Warning::NoGround)
        } else {
            let speed = approach.swept_speed();
            (speed > 1.5 * touchdown).then_some(Warning::TooWindy { speed })
        };

        let mut across = approach.across();
        let is_on_pad = site.across.abs() < pad_radius(now.ship, touchdown);
        let may_land = is_on_pad && self.warning.is_none() && approach.is_low();
        let is_ready = across.time == 0.0 || site.height < flare(now, touchdown) / 2.0;
        // A ship that is under its point must first get above it.
        let is_under = site.height < -flare(now, touchdown);
        self.is_final = may_land && (self.is_final || (is_ready && !is_under));
        if self.is_final {
            (across.distance, across.time, across.doubt) = (0.0, 0.0, 0.0);
        } else if self.warning.is_some() || is_under {
            (across.distance, across.doubt) = (across.distance.max(gate(now, touchdown)), 1.0);
        }
        self.is_lined_up = across.doubt < 1.0;
        (approach.load(&across), across.distance)
    }
}
