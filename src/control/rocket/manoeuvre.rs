//! A plan of a few turns and burns, and where it would take the ship.

use super::chase::Chase;
use super::turn::Turn;
use crate::control::scales::{MOMENT, UNCERTAINTY};
use crate::control::turning;
use crate::physics::{Load, Vector, from_body, left_of, shorter_way, unit};

/// Enough to set off, cruise, brake and come upright.
pub(super) const SEGMENTS: usize = 4;

/// A steady push.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Burn {
    /// In seconds.
    pub time: f64,
    /// In m/s².
    pub push: f64,
}

/// The ship makes for one heading through two burns: as a rule, one while it turns and one after.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Segment {
    /// In radians, counting whole turns, so that it also says which way to turn.
    pub heading: f64,
    pub burns: [Burn; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Manoeuvre {
    pub segments: [Segment; SEGMENTS],
    /// How many burns are over.
    pub done: usize,
    /// The ship's, counting whole turns as the segments do.
    pub heading: f64,
}

/// A moment of a flight that is being tried out, in the goal's frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Trial {
    pub position: Vector,
    pub velocity: Vector,
    pub heading: f64,
    pub spin: f64,
    pub time: f64,
    /// The sum over the steps so far of the squared fraction by which the ship was too fast.
    pub speeding: f64,
}

impl Manoeuvre {
    /// The segment that the ship is on.
    pub fn segment(&self) -> usize {
        self.done / 2
    }

    pub fn is_over(&self) -> bool {
        self.segment() == SEGMENTS
    }

    /// Takes in how far the ship has turned, and which way is upright now.
    pub fn update(&mut self, chase: &Chase, upright: Option<f64>) {
        self.heading += shorter_way(chase.now.state.heading - self.heading);
        let last = &mut self.segments[SEGMENTS - 1].heading;
        *last += upright.map_or(0.0, |upright| shorter_way(upright - *last));
    }

    /// Shares the last burn out among all the segments, if it is long enough to lean in. Otherwise
    /// nothing could correct a miss to one side.
    pub fn split_last_burn(&mut self, chase: &Chase) {
        let last = self.segments[SEGMENTS - 1];
        if self.done == 2 * SEGMENTS - 1 && last.burns[1].time > MOMENT * chase.flip {
            let burn =
                Burn { time: last.burns[1].time / (2 * SEGMENTS - 1) as f64, ..last.burns[1] };
            (self.segments, self.done) = ([Segment { burns: [burn; 2], ..last }; SEGMENTS], 0);
        }
    }

    /// The present moment. An integrator that moves the body by more or less than the mean
    /// velocity of a tick acts as the true motion would from a start that is shifted a little.
    pub fn start(&self, chase: &Chase) -> Trial {
        let now = chase.now;
        Trial {
            position: -chase.remaining - chase.velocity * (now.dt / 2.0),
            velocity: chase.velocity,
            heading: self.heading + now.state.spin * (now.run_on_time() - now.dt / 2.0),
            spin: now.state.spin,
            ..Trial::default()
        }
    }

    /// Carries `trial` through the segments from `first` on, noting in `starts` how each began.
    pub fn try_from(
        &self,
        chase: &Chase,
        first: usize,
        mut trial: Trial,
        starts: &mut [Trial; SEGMENTS],
    ) -> Trial {
        for (index, segment) in self.segments.iter().enumerate().skip(first) {
            starts[index] = trial;
            let turn = Turn::new(chase.now, segment.heading - trial.heading, trial.spin);
            let mut burns = segment.burns;
            if index == SEGMENTS - 1 && self.segment() < index {
                burns[0].time = turn.duration();
            }
            let mut phases = turn.phases.into_iter();
            let mut phase = (0.0, 0.0);
            for Burn { mut time, push } in burns {
                while time > 0.0 {
                    while phase.0 <= 0.0 {
                        phase = phases.next().unwrap_or((f64::INFINITY, 0.0));
                    }
                    let span = time.min(phase.0);
                    trial.advance(chase, span, push, phase.1);
                    (time, phase.0) = (time - span, phase.0 - span);
                }
            }
        }
        trial
    }

    /// The load for this tick, which it then counts as flown.
    pub fn fly(&mut self, chase: &Chase) -> Load {
        let now = chase.now;
        let (mut left, mut gain, mut heading) = (now.dt, 0.0, self.heading);
        while !self.is_over() {
            let segment = &mut self.segments[self.done / 2];
            // A tick that two segments share turns as the one that has its middle does.
            if left >= now.dt / 2.0 {
                heading = segment.heading;
            }
            let burn = &mut segment.burns[self.done % 2];
            let span = left.min(burn.time);
            (gain, left, burn.time) = (gain + burn.push * span, left - span, burn.time - span);
            if burn.time > 0.0 {
                break;
            }
            self.done += 1;
            if self.done == 2 * (SEGMENTS - 1) {
                let last = &mut self.segments[SEGMENTS - 1];
                let turn = Turn::new(now, last.heading - self.heading, now.state.spin);
                last.burns[0].time = turn.duration();
            }
        }
        let push = (gain + chase.sink() * left) * now.body.mass / now.dt;
        let torque = turning::through(now, heading - self.heading);
        let stray = from_body(now.world.force_with(torque), now.nose());
        Load { force: now.along_nose(push) + stray, torque }
    }
}

impl Trial {
    /// Flies on for `span` seconds, with `push` m/s² along the nose and `angular` rad/s².
    fn advance(&mut self, chase: &Chase, span: f64, push: f64, angular: f64) {
        let (now, goal) = (chase.now, chase.goal);
        let top = ((1.0 - UNCERTAINTY / 2.0) * now.ship.max_speed).max(goal.velocity.norm());
        let (per_mass, lag) = (1.0 / now.body.mass, now.run_on_time());
        let engines =
            Vector::x() * push + now.world.force_with(angular * now.body.inertia) * per_mass;
        let mut left = span;
        // A tick's force points where the nose did at its start.
        let facing = |heading: f64, spin: f64| (heading - spin * lag, unit(heading - spin * lag));
        let mut start = facing(self.heading, self.spin);
        while left > 0.0 {
            let longest = 1.0 / self.pace(chase, start.1, push, angular);
            let step = left.min(longest.max(now.dt).max(span / 64.0));
            let after = |time: f64| {
                (
                    self.heading + (self.spin + angular * time / 2.0) * time,
                    self.spin + angular * time,
                )
            };
            let (half, whole) = (after(step / 2.0), after(step));
            let (middle, end) = (facing(half.0, half.1), facing(whole.0, whole.1));
            let ahead = chase.remaining + self.position + goal.velocity * self.time;
            let field = now.pull_change(ahead + self.velocity * (step / 2.0));
            let acceleration = |velocity: Vector, (heading, nose): (f64, Vector)| {
                from_body(engines, nose) + (chase.pull_at(velocity, heading) + field) * per_mass
            };
            // Kutta's third-order scheme.
            let first = acceleration(self.velocity, start);
            let second = acceleration(self.velocity + first * (step / 2.0), middle);
            let third = acceleration(self.velocity + (second * 2.0 - first) * step, end);
            self.position += (self.velocity + (first + second * 2.0) * (step / 6.0)) * step;
            self.velocity += (first + second * 4.0 + third) * (step / 6.0);
            (self.heading, self.spin) = whole;
            let excess = ((self.velocity + goal.velocity).norm() / top - 1.0).max(0.0);
            self.speeding += excess * excess;
            (left, start) = (left - step, end);
        }
        self.time += span;
    }

    /// How many steps a second follow the turning of the nose and the change in drag.
    fn pace(&self, chase: &Chase, nose: Vector, push: f64, angular: f64) -> f64 {
        let now = chase.now;
        let (hull, keel) =
            (now.body.drag.k / now.body.mass, now.body.drag.side_drag / now.body.mass);
        let airflow = self.velocity + chase.goal.velocity - now.world.wind;
        let (airspeed, slip) = (airflow.norm(), airflow.dot(&left_of(nose)).abs());
        let turning = self.spin.abs() + angular.abs().sqrt() / 2.0;
        let damping = 2.0 * (hull * airspeed + keel * slip);
        let growth = (hull * push + keel * (airspeed * turning + chase.sink())).sqrt();
        2.0 * turning + damping + 2.0 * growth
    }
}
