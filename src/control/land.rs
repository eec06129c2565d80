//! Landing: across to the point, down against the local gravity, and engines off.
//!
//! Height and the distance across are two braking curves. The ship stays above a gate until it is
//! lined up, and a rocket leans to move across, as it does in a hover.

use std::f64::consts::PI;

use super::braking::Braking;
use super::goal::{Goal, Motion, Objective};
use super::situation::Situation;
use super::tracking::{self, PLANNED_FRACTION};
use super::{HEADING_TOLERANCE, Ship, rocket, turning};
use crate::math;
use crate::physics::{Load, Vector, angle_between, angle_of, left_of, shorter_way};
use crate::warning::Warning;

/// The most that a ship leans as it touches down, in radians.
const UPRIGHT: f64 = 3.5 * PI / 180.0;
/// The fraction of its spare thrust with which a ship that is coming straight down plans to brake.
const FINAL_BURN: f64 = 0.95;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Descent {
    /// Where it touched down.
    rest: Option<Vector>,
    /// The rate of climb that the latest tick should have ended with, if that was lined up.
    expected: Option<f64>,
    /// Whether it is below the gate, and straightening up.
    is_final: bool,
    /// Whether it has had to line up near the ground, and so comes down with some thrust to spare.
    is_careful: bool,
    has_no_ground: bool,
    /// Whether avoidance has brought it near enough to line up.
    is_over: bool,
    /// Whether it is over its point, and needs its heading for the landing.
    pub is_lined_up: bool,
    pub remaining: f64,
    pub warning: Option<Warning>,
}

/// Where the ship is from its point, along the ground and above it.
struct Site {
    /// The unit vector up, at the ship.
    up: Vector,
    height: f64,
    /// How far the point is to the left of the ship, in metres.
    across: f64,
    /// The ship's distance from the centre of the planet; infinite over flat ground.
    radius: f64,
    /// The pull of gravity on the point, in m/s², and the unit vector against it.
    gravity: f64,
    up_there: Vector,
}

impl Site {
    /// None if there is no gravity on the point.
    fn new(now: &Situation, point: Vector) -> Option<Self> {
        let offset = point - now.state.position;
        let gravity =
            now.world.gravity - now.world.unexplained + now.pull_change(offset) / now.body.mass;
        let up = (-gravity).try_normalize(f64::EPSILON * now.ship.thrust / now.body.mass)?;
        let (height, across) = (-offset.dot(&up), up.perp(&offset));
        let (radius, gravity) = (f64::INFINITY, gravity.norm());
        let flat = Self { up, height, across, radius, gravity, up_there: up };
        let mut planets = now.attractors.iter();
        let Some(planet) = planets.find(|it| -it.pull(point).dot(&up) > gravity / 2.0) else {
            return Some(flat);
        };
        let surface = (point - planet.position).norm();
        let arm = up * surface - offset;
        Some(Self {
            up: arm.try_normalize(0.0).unwrap_or(up),
            height: arm.norm() - surface,
            across: angle_between(arm, up) * surface,
            radius: arm.norm().max(now.ship.tolerance()),
            ..flat
        })
    }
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
        let load = self.descend(now, &site, touchdown_speed);
        // Avoidance knows only straight lines and its own detours, so it gets a point above the pad.
        if let Some(radius) = now.ship.avoidance.filter(|_| self.warning.is_none()) {
            let above = point + site.up_there * (gate(now, touchdown_speed) + 3.0 * radius);
            let width = if self.is_over { 4.0 * radius } else { radius };
            self.is_over = site.across.abs() < width && site.height > -width;
            if !self.is_over {
                let goal = Goal::still(above);
                return (tracking::reach(now, &goal, memory), Some(Objective::Reach(goal)));
            }
        }
        *memory = rocket::Memory::default();
        let climb = (now.state.velocity + (load.force + now.pull()) * (now.dt / now.body.mass))
            .dot(&site.up);
        self.expected = self.is_lined_up.then_some(climb);
        // Avoidance brings the ship to just above its point, and must then let it touch.
        let radius = now.ship.avoidance.unwrap_or(0.0);
        let is_past = self.is_over && site.height < 2.0 * radius;
        (load, (!is_past).then_some(Objective::Reach(Goal::still(point + site.up_there * radius))))
    }

    /// The load for a ship that has touched down, and has not been moved since.
    fn on_the_ground(&mut self, now: &Situation, site: &Site, touchdown: f64) -> Option<Load> {
        let state = now.state;
        let near = pad_radius(now.ship, touchdown) / 2.0;
        // Only the ground takes half of a descent in one tick. No engine need report the contact.
        let is_stopped =
            |expected: f64| expected < 0.0 && state.velocity.dot(&site.up) > expected / 2.0;
        if self.expected.take().is_some_and(is_stopped) {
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

    fn descend(&mut self, now: &Situation, site: &Site, touchdown: f64) -> Load {
        let (ship, state, mass, dt) = (now.ship, now.state, now.body.mass, now.dt);
        let (up, left, upright) = (site.up, left_of(site.up), angle_of(site.up));
        let (thrust, is_rocket) = (ship.thrust, now.holonomic_force().is_none());
        let (lag, tilt) = (tracking::velocity_lag(now), shorter_way(state.heading - upright));
        let (climb, drift) = (state.velocity.dot(&up), state.velocity.dot(&left));

        // What it takes to hover, here and on the point, in newtons.
        let at_rest = now.pull_at(Vector::zeros(), upright);
        let (wind, weight) = (at_rest.dot(&left), (-at_rest.dot(&up)).max(0.01 * thrust));
        let gravity = -(now.world.gravity - now.world.unexplained).dot(&up);
        let mut landed_weight = (weight + (site.gravity - gravity) * mass).max(0.01 * thrust);
        let most_lift = (thrust * thrust - wind * wind).max(0.0).sqrt();
        let wind_lean = if is_rocket { math::atan2(-wind, landed_weight) } else { 0.0 };
        let gate = gate(now, touchdown);

        let mut height = site.height;
        self.has_no_ground |= self.is_final && height < -4.0 * touchdown;
        self.warning = if landed_weight >= FINAL_BURN * most_lift {
            let needed = landed_weight.hypot(wind);
            // Over a planet there is a height at which it can wait.
            if site.radius.is_finite() {
                let surface = site.radius - height;
                let bearable = PLANNED_FRACTION * thrust;
                height = site.radius - surface * (landed_weight / bearable).sqrt().clamp(1.0, 1e3);
                landed_weight = bearable;
            }
            Some(Warning::TooWeak { needed, thrust })
        } else if self.has_no_ground {
            Some(Warning::NoGround)
        } else {
            // The speed that the wind gives a rocket while it straightens up.
            let excess = (wind_lean.abs() - UPRIGHT).max(0.0);
            let speed = excess * landed_weight / mass * straightening_time(now, excess) / 2.0;
            (speed > 1.5 * touchdown).then_some(Warning::TooWindy { speed })
        };

        let slack = 2.0 * ship.tolerance();
        let stray = site.across.abs() + drift.abs() * (2.5 * lag).max(1.0) - slack;
        self.is_final &= site.across.abs() < 4.0 * slack && height < 2.0 * gate;
        let allowed = if self.is_lined_up { slack } else { 0.0 };
        self.is_lined_up = self.warning.is_none() && (stray <= allowed || self.is_final);
        let is_steady = (tilt - wind_lean).abs() < 2.0 * UPRIGHT || tilt.abs() < UPRIGHT;
        let may_land = self.is_lined_up && (is_steady || self.is_final);
        self.is_final = may_land && (self.is_final || height < gate);
        // It crosses at a height from which it could turn right over and still recover.
        let flip = turning::time_to_turn(now, PI).min(4.0);
        let crossing = landed_weight / mass * flip * flip / 2.0;
        self.is_careful |= wind_lean.abs() > UPRIGHT / 4.0 || (!may_land && height < crossing);

        // The mean of an inverse square between two radii is the geometric mean of its ends.
        let spare = (most_lift - (weight * landed_weight).sqrt()).max(0.02 * thrust) / mass;
        let is_direct = may_land && !self.is_careful && climb < touchdown;
        let is_high = !is_direct && height > gate + 1.5 * crossing;
        let floor = gate + if self.is_lined_up { 0.0 } else { stray.clamp(0.0, crossing) };
        let wanted_climb = if is_direct {
            let curve = Braking::at(FINAL_BURN * spare);
            let flare = 2.0 * touchdown * dt + ship.tolerance() / 2.0;
            let left = height + climb * now.run_on_time() - flare + curve.distance(touchdown);
            -curve.next_speed(left, dt).max(touchdown)
        } else if height < floor && !may_land {
            Braking::at(PLANNED_FRACTION * weight / mass / 2.0)
                .after(2.5 * lag)
                .speed(floor - height)
        } else {
            // A rocket that is on its side falls until it has turned.
            let turn = if is_high { PI } else { tilt.abs() + 1e-9 };
            let righting = if is_rocket { turning::time_to_turn(now, turn) } else { dt };
            let curve = Braking::at(PLANNED_FRACTION * spare).after(lag.max(righting));
            -curve.speed(height - floor) - if may_land { touchdown } else { 0.0 }
        };

        // Across, it counts on no more than it has while it carries half of its weight.
        let limit = now.usable_force();
        let weight = if is_high { weight.max(landed_weight) } else { weight };
        let side = (thrust * thrust - weight * weight).max(0.0).sqrt().min(limit);
        let side = if is_rocket { side.min(weight / 2.0 * math::tan(1.0)) } else { side };
        let braking = PLANNED_FRACTION * (side - wind.abs()).max(side / 4.0) / mass;
        let speed = Braking::at(braking).after(2.5 * lag).speed(site.across.abs());
        // It climbs clear before it sets off, and stays well under the speed of an orbit.
        let speed = speed.min((weight / mass * site.radius / 2.0).sqrt())
            * if may_land { 1.0 } else { (2.0 * height / gate).clamp(0.0, 1.0) };
        let top = ship.max_speed;
        let wanted = (up * wanted_climb.clamp(-top, top)
            + left * speed.min(top).copysign(site.across))
        .cap_magnitude(top);

        let curving = mass * drift * drift / site.radius;
        if is_high {
            // Far from a planet, its pull may be too weak to bring the ship down, or back against the wind.
            let (acceleration, jerk) = (-up * (curving / mass), Vector::zeros());
            return tracking::track(now, &Motion { velocity: wanted, acceleration, jerk });
        }
        let (pull, gap) = (now.pull(), wanted - state.velocity);
        let least_lift = if is_rocket && !is_direct { -pull.dot(&up).min(0.0) / 2.0 } else { 0.0 };
        let lift = now.force_to_reach(wanted).dot(&up) - curving;
        let lift = lift.max(least_lift - curving).max(0.0).min(most_lift);
        let sideways = gap.dot(&left) * mass / lag - pull.dot(&left);
        let left_over = (thrust * thrust - lift * lift).max(0.0).sqrt();
        let sideways = sideways.clamp(-left_over, left_over);
        if !is_rocket {
            // The main engine may be the stronger, and the ship comes down on that.
            let force = up * lift + left * sideways;
            let ahead = now.nose() * force.dot(&now.nose()).max(0.0);
            let force = ahead + (force - ahead).cap_magnitude(limit);
            return Load { force, torque: turning::through(now, -tilt) };
        }
        // Near the ground it leans no further than it can straighten in the time that is left.
        let time_left = height.abs() / touchdown;
        let steepest = if self.is_final || height.abs() < gate / 2.0 {
            (UPRIGHT + straightening_angle(now, time_left - lag)).min(1.0)
        } else {
            1.0
        };
        let steepest = if self.is_final && height < 0.0 { UPRIGHT } else { steepest };
        let lean = math::atan2(sideways, lift.max(weight)).clamp(-steepest, steepest);
        let uprightness = now.nose().dot(&up);
        let push = if uprightness > 0.3 { (lift / uprightness).min(thrust) } else { 0.0 };
        let torque = turning::along_with(now, upright + lean, drift / site.radius);
        Load { force: now.nose() * push, torque }
    }
}

/// The height from which a ship comes down at its `touchdown` speed, which leaves it time to straighten.
fn gate(now: &Situation, touchdown: f64) -> f64 {
    2.0 * touchdown * turning::time_to_turn(now, 1.0).min(4.0)
}

/// The angular acceleration that a lander counts on, in rad/s².
fn planned_turning(now: &Situation) -> f64 {
    PLANNED_FRACTION * (now.ship.torque - now.world.torque.abs()).max(0.0) / now.body.inertia
}

/// The angle that it can turn through in `time` seconds, from rest to rest.
fn straightening_angle(now: &Situation, time: f64) -> f64 {
    let time = time.max(0.0);
    (planned_turning(now) * time / 4.0).min(now.ship.max_turn_rate / 2.0) * time
}

/// The inverse of [`straightening_angle`].
fn straightening_time(now: &Situation, angle: f64) -> f64 {
    let accelerating = 2.0 * (angle / planned_turning(now).max(f64::MIN_POSITIVE)).sqrt();
    accelerating.max(2.0 * angle / now.ship.max_turn_rate)
}
