//! A way to come to rest in a frame, which can be tried out before it is needed: a backup policy.
//!
//! Where nothing bends the ship's path, it is a straight stop with a closed form. Otherwise the
//! ship's own controller flies it, but decides only once in several ticks. That makes a trial cheap,
//! and since the real ship decides at the same moments, the trial is what then happens.

use std::f64::consts::FRAC_PI_3;

use smallvec::{SmallVec, smallvec};

use super::straight::Straight;
use super::sweep::{Frame, Sweep};
use super::traffic::Stop;
use super::view::View;
use crate::control::scales::UNCERTAINTY;
use crate::control::situation::Situation;
use crate::control::{Conditions, rocket, tracking};
use crate::physics::{Load, State, Vector, angle_of, unit};

/// A stop takes about this many decisions. A trial is cut off at six times as many.
const DECISIONS: u32 = 20;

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

/// What one tick of a load and then an escape would come to, in a frame.
pub(super) struct Trial {
    /// How deeply it cuts into the obstacles, in metres.
    pub intrusion: f64,
    /// How far the ship moves in that tick, and its path from there.
    pub first_move: Vector,
    pub stop: Stop,
}

impl Escape {
    /// Stopping now or later, turning round either way, or after a swerve. A boat swings wide as it
    /// stops, so the place to do it may be past the rock beside it.
    pub fn choices(view: &View, frame: Frame, wanted: Vector) -> SmallVec<[Self; 7]> {
        if Straight::suits(view, frame) {
            return smallvec![Self::default()];
        }
        let relative = view.now.state.velocity - frame.velocity();
        let swerve = |side: f64| {
            frame.velocity() + unit(angle_of(relative) + side * FRAC_PI_3) * (relative.norm() / 2.0)
        };
        let choices = [
            (frame.velocity(), 0, -1.0),
            (frame.velocity(), 0, 1.0),
            (wanted, 8, -1.0),
            (wanted, 8, 1.0),
            (swerve(-1.0), 6, -1.0),
            (swerve(1.0), 6, 1.0),
            (wanted, 18, -1.0),
        ];
        let escape = |(velocity, decisions, side)| Self {
            side,
            ..Self::new(view, frame, velocity, decisions)
        };
        choices.map(escape).into()
    }

    pub fn new(view: &View, frame: Frame, velocity: Vector, decisions: u32) -> Self {
        let [now, later] =
            [view.now.state.velocity, velocity].map(|it| (it - frame.velocity()).norm());
        let duration = view.flip + now.max(later) / view.push;
        let stride = ((duration / f64::from(DECISIONS) / view.now.dt) as u32).clamp(1, 1 << 20);
        Self { velocity, decisions, stride, side: -1.0, ..Self::default() }
    }

    pub fn is_straight(&self) -> bool {
        self.stride == 0
    }

    /// Seconds before it begins to stop.
    pub fn delay(&self, view: &View) -> f64 {
        f64::from(self.decisions * self.stride) * view.now.dt
    }

    /// The load for this tick, which it then counts as flown. A holonomic ship's stop keeps the
    /// `torque` that it is given, if it can.
    pub fn fly(&mut self, view: &View, frame: Frame, torque: f64) -> Load {
        let now = view.now;
        if self.is_straight() {
            return Straight::new(view, frame, now.state).load(view, torque);
        }
        if self.ticks_left == 0 {
            self.decide(view, frame, now.state);
        }
        self.ticks_left -= 1;
        match view.holonomic {
            Some(_) => self.held,
            None => Load { force: now.along_nose(self.held.force.norm()), ..self.held },
        }
    }

    fn decide(&mut self, view: &View, frame: Frame, state: &State) {
        self.ticks_left = self.stride;
        let dt = view.now.dt * f64::from(self.ticks_left);
        let mut conditions = Conditions { dt, ..*view.now.world };
        conditions.acceleration_share = acceleration_share(view.now, dt);
        conditions.gravity +=
            view.now.pull_change(state.position - view.position()) / conditions.body.mass;
        let velocity = if self.decisions > 0 { self.velocity } else { frame.velocity() };
        let now = Situation::new(view.now.ship, &conditions, state, &[]);
        self.held = match view.holonomic {
            Some(_) => tracking::fly_at(&now, velocity),
            None => rocket::fly_at_turning(&now, velocity, self.side),
        };
        self.decisions = self.decisions.saturating_sub(1);
    }

    /// Tries it out after a tick of `first`. The trial ends early once its intrusion is known to be
    /// more than `enough`.
    pub fn try_after(mut self, view: &View, frame: Frame, first: Load, enough: f64) -> Trial {
        let (dt, drift) = (view.now.dt, frame.velocity());
        let (mut state, mut sweep) =
            (advance(view, *view.now.state, first, 1), Sweep::new(view, frame));
        let start = state.position - drift * dt;
        let first_move = start - view.position();
        sweep.extend(start, 0.0);
        if self.is_straight() {
            let mut stop = Straight::new(view, frame, &state).path(view);
            stop.points = stop.points.map(|point| point * (1.0 + view.now.world.model_error));
            let uncertainty = if view.holonomic.is_some() { 0.0 } else { UNCERTAINTY };
            sweep.extend(start + stop.points[stop.points.len() - 1], uncertainty);
            return Trial { intrusion: sweep.intrusion(), first_move, stop };
        }

        let (mut time, mut samples) =
            (0.0, SmallVec::<[_; 64]>::from_slice(&[(0.0, Vector::zeros())]));
        for _ in 0..6 * DECISIONS {
            let is_stopping = self.decisions == 0 && self.ticks_left == 0;
            if self.ticks_left == 0 {
                self.decide(view, frame, &state);
            }
            let ticks = std::mem::take(&mut self.ticks_left);
            let (next, span) = (advance(view, state, self.held, ticks), dt * f64::from(ticks));
            time += span;
            let point = next.position - drift * (dt + time);
            sweep.extend(point, UNCERTAINTY + view.now.world.model_error);
            samples.push((time, (point - start) * (1.0 + view.now.world.model_error)));
            // It is at rest once what is left of its motion could not use up the least gap.
            let gain = (next.velocity - state.velocity).norm() / span;
            let unrest = view.braking().distance((next.velocity - drift).norm() + gain * view.flip);
            if (is_stopping && unrest < sweep.least_gap() / 4.0) || sweep.intrusion() > enough {
                break;
            }
            state = next;
        }
        Trial { intrusion: sweep.intrusion(), first_move, stop: Stop::through(&samples) }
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
            if view.holonomic.is_some() { load.force } else { unit(heading) * load.force.norm() };
        let force = force
            + now.pull_change(state.position + state.velocity * (step / 2.0) - now.state.position);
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
