//! Bodies that share their figures, with what has happened to each.

use super::columns::{EventCandidate, EventFilter, StateColumns};
use super::events::{Filling, Span};
use super::stepper::{Stepper, Stiffness};
use crate::physics::{Apex, Landing, State, Vector};

/// How a flight has gone so far.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Where it landed, if it has.
    pub landing: Option<Landing>,
    /// Its highest apex, if it has had one.
    pub apex: Option<Apex>,
    /// Whether its motion grew without bound. It then stays in its last good state.
    pub diverged: bool,
}

/// An [`Outcome`] in 48 bytes: a time of NaN stands for none, and a landed body's position is its
/// state's.
#[derive(Clone, Copy, Debug)]
struct Marks {
    landing_time: f64,
    landing_velocity: Vector,
    apex: Apex,
}

#[derive(Clone, Debug)]
pub(crate) struct Batch {
    pub states: StateColumns,
    /// The bodies whose latest tick has yet to be examined.
    pub candidates: Vec<EventCandidate>,
    /// How many have neither landed nor diverged.
    pub flying: usize,
    /// From the first stiff tick.
    pub stiffness: Option<Stiffness>,
    marks: Vec<Marks>,
}

impl Batch {
    pub fn new(states: &[State]) -> Self {
        let blank = Marks {
            landing_time: f64::NAN,
            landing_velocity: Vector::zeros(),
            apex: Apex { time: f64::NAN, position: [0.0, f64::NEG_INFINITY] },
        };
        Self {
            states: StateColumns::new(states),
            candidates: Vec::new(),
            flying: states.len(),
            stiffness: None,
            marks: vec![blank; states.len()],
        }
    }

    pub fn outcome(&self, member: usize) -> Outcome {
        let marks = &self.marks[member];
        let landing = (!marks.landing_time.is_nan()).then(|| Landing {
            time: marks.landing_time,
            position: self.states.get(member).position(),
            velocity: marks.landing_velocity.into(),
        });
        Outcome {
            landing,
            apex: (!marks.apex.time.is_nan()).then_some(marks.apex),
            diverged: !self.states.flying[member] && landing.is_none(),
        }
    }

    /// The test for the ticks that [`Self::examine`] must see.
    pub fn filter(&self, stepper: &Stepper, ground: Option<f64>) -> EventFilter {
        let drag = stepper.motion.drag;
        let may_warn = self.stiffness.is_none() && !stepper.integrator.is_error_controlled();
        let stiff_airspeed = 1.0 / ((drag.k + drag.side_drag) * stepper.dt);
        EventFilter {
            everything: false,
            events: true,
            ground: ground.unwrap_or(f64::NEG_INFINITY),
            wind: stepper.motion.wind,
            stiff_airspeed_squared: if may_warn { stiff_airspeed.powi(2) } else { f64::INFINITY },
        }
    }

    /// Finds divergence, stiffness, apexes and landings in the noted bodies' latest tick, which
    /// began at `time`. Returns whether any diverged.
    pub fn examine(&mut self, stepper: &Stepper, ground: Option<f64>, time: f64) -> bool {
        let mut candidates = std::mem::take(&mut self.candidates);
        let mut any_diverged = false;
        for EventCandidate { member, before, touched } in candidates.drain(..) {
            self.stiffness = self.stiffness.or_else(|| stepper.stiffness(&before));
            let after = self.states.get(member);
            if !after.is_bounded() {
                self.stop(member, &before);
                any_diverged = true;
                continue;
            }
            let filling = match (touched, stepper.integrator.is_error_controlled()) {
                (true, _) => Filling::Straight,
                (false, true) => Filling::Exact,
                (false, false) => Filling::Cubic,
            };
            let span = Span { motion: &stepper.motion, before, after, dt: stepper.dt, filling };
            self.mark_events(member, &span, ground, time);
        }
        self.candidates = candidates;
        any_diverged
    }

    fn mark_events(&mut self, member: usize, span: &Span, ground: Option<f64>, time: f64) {
        let marks = &mut self.marks[member];
        let apex = span.apex();
        if let Some(share) = apex {
            let position = span.position(share);
            if position.y > marks.apex.position[1] {
                marks.apex = Apex { time: time + share * span.dt, position: position.into() };
            }
        }
        let Some(ground) = ground else { return };
        if let Some(share) = span.landing(ground, apex) {
            marks.landing_time = time + share * span.dt;
            marks.landing_velocity = span.velocity(share);
            let rest = State::at([span.position(share).x, ground]).with_heading(span.after.heading);
            self.stop(member, &rest);
        }
    }

    fn stop(&mut self, member: usize, state: &State) {
        self.states.set(member, state);
        self.states.flying[member] = false;
        self.flying -= 1;
    }
}
