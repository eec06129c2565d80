//! One tick of a landing.
//!
//! Height and the distance across are two braking curves. The ship comes down no faster than leaves
//! it time to get across, stop and straighten. A rocket leans to move across, as it does in a hover.
//!
//! The figures here are empirical, and have no units of any one ship. They were chosen on the random
//! landers of `tests/library/orders/heading/land.rs` and on `benches/lunar_lander.py`: check both after
//! a change.

use std::f64::consts::PI;

use super::site::Site;
use crate::control::braking::Braking;
use crate::control::goal::Motion;
use crate::control::situation::Situation;
use crate::control::tracking::{self, PLANNED_FRACTION};
use crate::control::turning;
use crate::math;
use crate::physics::{Load, Vector, angle_of, left_of, shorter_way};

/// The most that a ship leans as it touches down, in radians. It leaves a margin within the promised 5°.
pub(super) const UPRIGHT: f64 = 3.5 * PI / 180.0;
/// The most that a rocket leans on its way down, in radians. It then keeps 83% of its lift.
const STEEPEST: f64 = 0.6;
/// The fraction of its spare thrust with which a ship that is coming straight down plans to brake.
const FINAL_BURN: f64 = 0.95;
/// Near the ground a rocket makes only small turns, so it closes a gap in velocity with this fraction
/// of its usual time constant. Position is three times slower than that, and heading four times quicker.
const SMALL_TURNS: f64 = 0.4;

pub(super) struct Approach<'a> {
    now: &'a Situation<'a>,
    site: &'a Site,
    touchdown: f64,
    is_rocket: bool,
    /// From upright, in radians.
    tilt: f64,
    /// Of the lowest part of the hull, over where that will rest.
    height: f64,
    /// What it must carry to hover, here and on the point, and the wind's push to the left, in newtons.
    weight: f64,
    landed_weight: f64,
    wind: f64,
}

/// What a ship has left to do across the ground.
pub(super) struct Across {
    /// How far it is, or would stop, outside the middle of the pad, in metres.
    pub distance: f64,
    /// How long it needs to be upright and at rest there, in seconds.
    pub time: f64,
    /// From 0 in the middle of the pad to 1 well off it.
    pub doubt: f64,
    /// The speed to the left that it will have once it has straightened up.
    drift: f64,
    curve: Braking,
}

/// The height that a ship sinks at its `touchdown` speed in twice the time of a turn.
pub(super) fn gate(now: &Situation, touchdown: f64) -> f64 {
    2.0 * touchdown * turning::time_to_turn(now, 1.0).min(4.0)
}

/// The height at which a ship is down to its `touchdown` speed. The ground may not be just where it
/// is said to be.
pub(super) fn flare(now: &Situation, touchdown: f64) -> f64 {
    touchdown * (0.1 + 2.0 * now.dt)
}

/// An estimate of half the hull's width, in metres: twice its radius of gyration. Each radian of
/// tilt lowers a foot by this much.
fn half_width(now: &Situation) -> f64 {
    2.0 * (now.body.inertia / now.body.mass).sqrt()
}

impl<'a> Approach<'a> {
    pub fn new(now: &'a Situation<'a>, site: &'a Site, touchdown: f64) -> Self {
        let (upright, least) = (angle_of(site.up), 0.01 * now.ship.thrust);
        let at_rest = now.pull_at(Vector::zeros(), upright);
        let weight = (-at_rest.dot(&site.up)).max(least);
        let gravity = -(now.world.gravity - now.world.unexplained).dot(&site.up);
        let tilt = shorter_way(now.state.heading - upright);
        let dip = half_width(now) * tilt.abs().min(1.0);
        Self {
            now,
            site,
            touchdown,
            is_rocket: now.holonomic_force.is_none(),
            tilt,
            height: site.height - dip,
            weight,
            landed_weight: (weight + (site.gravity - gravity) * now.body.mass).max(least),
            wind: at_rest.dot(&left_of(site.up)),
        }
    }

    /// The force that it would take to hover on the point, if the ship lacks that.
    pub fn missing_thrust(&self) -> Option<f64> {
        let is_weak = self.landed_weight >= FINAL_BURN * self.most_lift();
        is_weak.then(|| self.landed_weight.hypot(self.wind))
    }

    /// Over a planet, raises the point to where the ship's weight is `bearable`.
    pub fn wait_where_it_weighs(&mut self, bearable: f64) {
        if self.site.radius.is_finite() {
            let surface = self.site.radius - self.site.height;
            self.height -= surface * ((self.landed_weight / bearable).sqrt().clamp(1.0, 1e3) - 1.0);
            self.landed_weight = bearable;
        }
    }

    /// The speed that the wind gives a rocket while it straightens up.
    pub fn swept_speed(&self) -> f64 {
        let excess = (self.wind_lean().abs() - UPRIGHT).max(0.0);
        excess * self.landed_weight / self.now.body.mass * self.straightening_time(excess) / 2.0
    }

    pub fn is_low(&self) -> bool {
        self.height < gate(self.now, self.touchdown) / 2.0
    }

    pub fn across(&self) -> Across {
        let (now, site, mass) = (self.now, self.site, self.now.body.mass);
        let (thrust, carried) = (now.ship.thrust, self.weight.max(self.landed_weight));
        let side = (thrust * thrust - carried * carried).max(0.0).sqrt().min(now.usable_force());
        let side = if self.is_rocket { side.min(carried * math::tan(STEEPEST)) } else { side };
        let braking = PLANNED_FRACTION * (side - self.wind.abs()).max(side / 4.0) / mass;
        let (curve, lag) = (Braking::at(braking), self.lean_lag());

        let mut drift = now.state.velocity.dot(&left_of(site.up));
        if self.is_rocket && !self.is_high() {
            let lean = self.tilt - self.wind_lean();
            let push = lean.clamp(-1.0, 1.0) * self.weight / mass;
            drift += push * self.straightening_time(lean.abs()) / 4.0;
        }
        let slack = 2.0 * now.ship.tolerance();
        let stop = curve.after(lag).distance(drift.abs()).copysign(drift);
        let miss = ((site.across - stop).abs() - slack).max(0.0);
        let distance = miss.max(site.across.abs() - slack);
        // It must stop, cover what that misses by, let the curve's tail die away, and straighten.
        let time = (drift.abs() - self.touchdown / 2.0).max(0.0) / braking
            + 2.0 * (miss / braking).sqrt()
            + 2.5 * lag * math::ln(1.0 + distance / slack)
            + self
                .straightening_time((self.tilt.abs() - self.wind_lean().abs() - UPRIGHT).max(0.0));
        let doubt = (distance / slack).min(1.0);
        Across { distance, time, doubt, drift, curve: curve.after(3.0 * lag) }
    }

    pub fn load(&self, across: &Across) -> Load {
        let (now, site, mass) = (self.now, self.site, self.now.body.mass);
        let (up, left, top) = (site.up, left_of(site.up), now.ship.max_speed);
        let climb = now.state.velocity.dot(&up);
        let is_dropping = climb <= 0.0 && across.time == 0.0 && self.wind_lean().abs() < UPRIGHT;
        // Far from a planet, its pull may be too weak to bring a rocket down, or back against the wind.
        let may_dive = self.is_high() && !is_dropping;

        // It climbs clear before it sets off, and stays well under the speed of an orbit.
        let weight = if self.is_high() { self.weight.max(self.landed_weight) } else { self.weight };
        let speed = across.curve.speed(site.across.abs()).min(top);
        let speed = speed.min((weight / mass * site.radius / 2.0).sqrt())
            * (2.0 * self.height / self.floor(across).max(f64::EPSILON)).clamp(0.0, 1.0);
        let wanted_climb = self.wanted_climb(across, may_dive).clamp(-top, top);
        let wanted = (up * wanted_climb + left * speed.copysign(site.across)).cap_magnitude(top);
        let curving = across.drift * across.drift / site.radius;
        if may_dive {
            let (acceleration, jerk) = (-up * curving, Vector::zeros());
            return tracking::track(
                now,
                &Motion { velocity: wanted, acceleration, jerk },
                tracking::Burn::Late,
            );
        }

        let limit = now.usable_force();
        let least = if self.is_rocket || is_dropping { 0.0 } else { -limit };
        let lift = now.force_to_reach(wanted).dot(&up) - mass * curving;
        let lift = lift.max(least).min(self.most_lift());
        let gap = wanted.dot(&left) - across.drift;
        let sideways = gap * mass / self.lean_lag() - now.pull.dot(&left);
        if self.is_rocket {
            let mean_descent = (-climb - wanted_climb.max(-self.touchdown)) / 2.0;
            let time_left = self.height.max(0.0) / mean_descent.max(f64::EPSILON);
            // Off the middle of the pad it will not touch down, and needs its lean to get there.
            let time_left = if across.doubt > 0.0 { f64::INFINITY } else { time_left };
            return self.leaning([lift, sideways], time_left, across.drift / site.radius);
        }
        // The main engine may be the stronger, and the ship comes down on that.
        let left_over = (now.ship.thrust * now.ship.thrust - lift * lift).max(0.0).sqrt();
        let force = up * lift + left * sideways.clamp(-left_over, left_over);
        let ahead = now.nose() * force.dot(&now.nose()).max(0.0);
        let force = ahead + (force - ahead).cap_magnitude(limit);
        Load { force, torque: turning::through(now, -self.tilt) }
    }

    fn wanted_climb(&self, across: &Across, may_dive: bool) -> f64 {
        let (now, mass, thrust) = (self.now, self.now.body.mass, self.now.ship.thrust);
        let (lag, floor) = (tracking::velocity_lag(now), self.floor(across));
        if self.height < floor && across.doubt > 0.0 {
            let curve = Braking::at(PLANNED_FRACTION * self.weight / mass / 2.0);
            return curve.after(lag).speed(floor - self.height);
        }
        let lean = self.tilt.abs().min(STEEPEST);
        let lift = match self.is_rocket {
            true => thrust * math::cos(lean),
            false if across.time > 0.0 => now.usable_force(),
            false => thrust,
        };
        // The mean of an inverse square between two radii is the geometric mean of its ends.
        let mean_weight = (self.weight * self.landed_weight).sqrt();
        let spare = (lift.min(self.most_lift()) - mean_weight).max(0.02 * thrust);
        let caution = 2.0 * now.world.model_error + across.time / lag;
        let curve =
            Braking::at((FINAL_BURN / (1.0 + caution)).max(PLANNED_FRACTION) * spare / mass);

        // A rocket that is on its side falls until it has turned, and one that dives must turn back.
        let turn = if may_dive { PI } else { self.tilt.abs() - lean };
        let righting =
            if self.is_rocket && turn > 0.0 { turning::time_to_turn(now, turn) } else { 0.0 };
        let delay = now.run_on_time() + righting + across.doubt * lag;
        let coasted = now.state.velocity.dot(&self.site.up).min(0.0) * delay;
        let (last, flare) = ((1.0 - across.doubt) * self.touchdown, flare(now, self.touchdown));
        let left = self.height - floor + coasted - flare + curve.distance(last);
        -curve.next_speed(left, now.dt).max(last).min(2.0 * self.height.abs() / across.time)
    }

    /// A rocket's load for a force up and to the left, where upright turns at `rate` rad/s.
    fn leaning(&self, [lift, sideways]: [f64; 2], time_left: f64, rate: f64) -> Load {
        let (now, lag) = (self.now, self.lean_lag());
        // It leans no further than it can straighten in the time that is left. In gusts that its model
        // misses it keeps some lean, since to drift off the pad would be worse.
        let time = (time_left - lag / 2.0).max(0.0);
        let straightened = (self.turning() * time / 4.0).min(now.ship.max_turn_rate / 2.0) * time;
        let kept = UPRIGHT + now.world.model_error.min(1.0) * STEEPEST / 2.0;
        // The lean is also limited by the height, so that the lower foot stays off the ground.
        let clear = (self.site.height - flare(now, self.touchdown) / 2.0) / half_width(now);
        let steepest = (kept + straightened).min(clear.max(kept)).min(STEEPEST);
        let lean = math::atan2(sideways, (self.weight + lift.max(self.weight)) / 2.0);

        // The quickest turn would answer every jolt with full torque, and waste fuel.
        let error = shorter_way(lean.clamp(-steepest, steepest) - self.tilt);
        let closing = Braking::at(self.turning()).after(lag / 4.0).speed(error.abs());
        let gap = closing.min(now.ship.max_turn_rate).copysign(error) + rate - now.state.spin;
        let torque = now.torque_to_reach(now.state.spin + gap * (8.0 * now.dt / lag).min(1.0));
        let uprightness = math::cos(self.tilt);
        let push = if uprightness > 0.3 { (lift / uprightness).min(now.ship.thrust) } else { 0.0 };
        Load { force: now.nose() * push, torque }
    }

    /// The height that it keeps to: a slope of 45° from the middle of the pad, and then a level.
    fn floor(&self, across: &Across) -> f64 {
        across.distance.min(self.crossing_height().max(gate(self.now, self.touchdown)))
    }

    fn most_lift(&self) -> f64 {
        (self.now.ship.thrust * self.now.ship.thrust - self.wind * self.wind).max(0.0).sqrt()
    }

    /// The lean with which it hovers on the point, in radians.
    fn wind_lean(&self) -> f64 {
        if self.is_rocket { math::atan2(-self.wind, self.landed_weight) } else { 0.0 }
    }

    /// The height from which it could turn right over and still recover.
    fn crossing_height(&self) -> f64 {
        let flip = turning::time_to_turn(self.now, PI).min(4.0);
        self.landed_weight / self.now.body.mass * flip * flip / 2.0
    }

    /// Whether it is a rocket that has room for any turn.
    fn is_high(&self) -> bool {
        self.is_rocket
            && self.height > gate(self.now, self.touchdown) + 3.0 * self.crossing_height()
    }

    /// The time constant with which it closes a gap in its speed across, in seconds.
    fn lean_lag(&self) -> f64 {
        let lag = tracking::velocity_lag(self.now);
        if self.is_high() { lag } else { (SMALL_TURNS * lag).max(self.now.dt) }
    }

    /// The angular acceleration that it counts on, in rad/s².
    fn turning(&self) -> f64 {
        let now = self.now;
        PLANNED_FRACTION * (now.ship.torque - now.world.torque.abs()).max(0.0) / now.body.inertia
    }

    /// How long it takes to turn through `angle` radians, from rest to rest.
    fn straightening_time(&self, angle: f64) -> f64 {
        let accelerating = 2.0 * (angle / self.turning().max(f64::MIN_POSITIVE)).sqrt();
        accelerating.max(2.0 * angle / self.now.ship.max_turn_rate)
    }
}
