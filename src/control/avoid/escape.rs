//! A way to come to rest, which can be tried out before it is needed.
//!
//! The ship's own controller flies it, but decides only once in several ticks. That makes a trial
//! cheap, and since the real ship decides at the same moments, the trial is what then happens.

use std::f64::consts::FRAC_PI_3;

use super::track::Track;
use super::view::View;
use crate::control::situation::Situation;
use crate::control::{Conditions, rocket, tracking};
use crate::physics::{Load, State, Vector, angle_of, unit};

/// A stop takes about this many decisions.
const DECISIONS: f64 = 20.0;
/// A trial that has not come to rest after this many is taken to have done so.
const MOST_DECISIONS: usize = 120;
/// How wrong a trial may be, as a fraction of the distance covered.
const DOUBT: f64 = 0.04;

/// Make for `velocity` for some decisions, and then stop.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Escape {
    velocity: Vector,
    decisions: u32,
    /// Which way a rocket turns round: 1 for left. Left to choose, it would be on a knife edge.
    side: f64,
    /// Ticks from one decision to the next.
    stride: u32,
    /// The latest decision, and for how many more ticks it stands.
    held: Load,
    ticks_left: u32,
}

impl Escape {
    /// Stopping now or later, turning round either way, or after a swerve. A boat swings wide as it
    /// stops, so the place to do it may be past the rock beside it.
    pub fn choices(view: &View, wanted: Vector) -> [Self; 7] {
        let (velocity, speed) = (view.now.state.velocity, view.now.state.speed());
        let swerve = |side: f64| unit(angle_of(velocity) + side * FRAC_PI_3) * (speed / 2.0);
        [
            (Vector::zeros(), 0, -1.0),
            (Vector::zeros(), 0, 1.0),
            (wanted, 8, -1.0),
            (wanted, 8, 1.0),
            (swerve(-1.0), 6, -1.0),
            (swerve(1.0), 6, 1.0),
            (wanted, 18, -1.0),
        ]
        .map(|(velocity, decisions, side)| Self { side, ..Self::new(view, velocity, decisions) })
    }

    pub fn new(view: &View, velocity: Vector, decisions: u32) -> Self {
        let stop = view.flip + view.now.state.speed().max(velocity.norm()) / view.push;
        let stride = ((stop / DECISIONS / view.now.dt) as u32).clamp(1, 1 << 20);
        Self { velocity, decisions, stride, side: -1.0, ..Self::default() }
    }

    /// Seconds before it begins to stop.
    pub fn delay(&self, view: &View) -> f64 {
        f64::from(self.decisions * self.stride) * view.now.dt
    }

    /// The load for this tick, which it then counts as flown.
    pub fn fly(&mut self, view: &View) -> Load {
        let now = view.now;
        if self.ticks_left == 0 {
            self.decide(view, now.state);
        }
        self.ticks_left -= 1;
        match view.any_way {
            Some(_) => self.held,
            None => Load { force: now.along_nose(self.held.force.norm()), ..self.held },
        }
    }

    fn decide(&mut self, view: &View, state: &State) {
        self.ticks_left = self.stride;
        let dt = view.now.dt * f64::from(self.ticks_left);
        let mut conditions = Conditions { dt, ..*view.now.world };
        conditions.acceleration_share = acceleration_share(view.now, dt);
        let velocity = if self.decisions > 0 { self.velocity } else { Vector::zeros() };
        let now = Situation::new(view.now.ship, &conditions, state);
        self.held = match view.any_way {
            Some(_) => tracking::fly_at(&now, velocity),
            None => rocket::fly_at_turning(&now, velocity, self.side),
        };
        self.decisions = self.decisions.saturating_sub(1);
    }

    /// How it would cut into the obstacles, in metres, after a tick of `first` if there is one.
    /// The trial ends early once that is known to be more than `enough`.
    pub fn trespass(mut self, view: &View, first: Option<Load>, enough: f64) -> f64 {
        let (mut state, mut track) = (*view.now.state, Track::new(view));
        if let Some(load) = first {
            state = advance(view, state, load, 1);
            track.extend(state.position, 0.0);
        }
        for _ in 0..MOST_DECISIONS {
            let is_stopping = self.decisions == 0 && self.ticks_left == 0;
            if self.ticks_left == 0 {
                self.decide(view, &state);
            }
            let ticks = std::mem::take(&mut self.ticks_left);
            let next = advance(view, state, self.held, ticks);
            track.extend(next.position, DOUBT);
            // It is at rest once what is left of its motion could not use up the least clearance.
            let gain = (next.velocity - state.velocity).norm() / (view.now.dt * f64::from(ticks));
            let unrest = view.room_to_stop(next.speed() + gain * view.flip);
            if (is_stopping && unrest < track.least_clearance() / 4.0) || track.trespass() > enough
            {
                break;
            }
            state = next;
        }
        track.trespass()
    }
}

/// The engine's c, as in [`Conditions::acceleration_share`], over `span` seconds of its ticks.
fn acceleration_share(now: &Situation, span: f64) -> f64 {
    0.5 + (now.world.acceleration_share - 0.5) * (now.dt / span).min(1.0)
}

/// `state` after `ticks` of `load`. A rocket's force turns with it.
pub(super) fn advance(view: &View, mut state: State, load: Load, ticks: u32) -> State {
    let (now, body, world) = (view.now, view.now.body, view.now.world);
    let span = now.dt * f64::from(ticks);
    // A keel can be too stiff for one long step.
    let airspeed = (state.velocity - world.wind).norm();
    let stiffness =
        (body.drag.k + body.drag.side_drag) * airspeed / body.mass + world.linear_damping;
    let steps = ((1.5 * stiffness * span).ceil() as u32).clamp(1, ticks.min(32));
    let step = span / f64::from(steps);
    let fraction = acceleration_share(now, step);
    let angular = if world.can_turn { (load.torque + world.torque) / body.inertia } else { 0.0 };
    for _ in 0..steps {
        let spin = (state.spin + angular * step) / (1.0 + world.angular_damping * step);
        let turn = (state.spin + (spin - state.spin) * fraction) * step;
        // Each tick's force points where the nose did at its start.
        let heading = state.heading + turn / 2.0 * (1.0 - now.dt / step);
        let force =
            if view.any_way.is_some() { load.force } else { unit(heading) * load.force.norm() };
        let gain_at =
            |velocity: Vector| (force + now.pull_at(velocity, heading)) * (step / body.mass);
        let mut gain = gain_at(state.velocity);
        if stiffness > 0.0 && ticks > 1 {
            gain = gain_at(state.velocity + gain / 2.0);
        }
        state.position += (state.velocity + gain * fraction) * step;
        state.velocity += gain;
        (state.heading, state.spin) = (state.heading + turn, spin);
    }
    state
}
