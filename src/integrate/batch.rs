//! Bodies that share their parameters, with what has happened to each.

use super::columns::{EventCandidate, EventFilter, PerMember, StateColumns};
use super::events::{Interpolation, Span};
use super::schemes;
use super::stepper::{PredictionState, Stepper};
use crate::physics::{Apex, FieldAt, Ground, Landing, State, Vector};
use crate::warning::Warning;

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
    pub candidates: PerMember<EventCandidate>,
    /// How many have neither landed nor diverged.
    pub flying: usize,
    /// The warning from the first tick that was too stiff.
    pub stiffness: Option<Warning>,
    /// False only if no member has spin, which allows the fastest loop.
    pub may_spin: bool,
    /// One for each member, once the step model has moved them one at a time.
    predictions: Vec<PredictionState>,
    marks: Vec<Marks>,
}

impl Batch {
    pub fn new(states: &[State]) -> Self {
        let blank = Marks {
            landing_time: f64::NAN,
            landing_velocity: Vector::zeros(),
            apex: Apex { time: f64::NAN, position: [0.0; 2] },
        };
        Self {
            states: StateColumns::new(states),
            candidates: PerMember::new(),
            flying: states.len(),
            stiffness: None,
            may_spin: states.iter().any(|state| state.spin != 0.0),
            predictions: Vec::new(),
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
    pub fn filter(&self, stepper: &Stepper, field: FieldAt, ground: Ground) -> EventFilter {
        EventFilter {
            everything: ground.up < 0.0,
            events: true,
            ground: ground.level,
            wind: stepper.wind,
            stiff_airspeed_squared: match self.stiffness {
                None => stepper.stiffness_threshold(field),
                Some(_) => f64::INFINITY,
            },
        }
    }

    /// One tick of every flying member, with the step model standing in for an engine. Returns the
    /// force evaluations that a hand-written scheme took.
    pub fn advance(&mut self, stepper: &Stepper, field: FieldAt, filter: &EventFilter) -> u64 {
        self.may_spin |= stepper.load.torque != 0.0;
        let (states, candidates) = (&mut self.states, &mut self.candidates);
        if states.len() > 1 && stepper.vectorises(field, self.may_spin) {
            let each = stepper.advance_together(field, self.may_spin, states, filter, candidates);
            return each * self.flying as u64;
        }
        let mut evaluations = 0;
        if stepper.model.is_none() {
            let motion = stepper.motion(field);
            states.advance_each(filter, candidates, |_, state| {
                let (next, count) = schemes::step(stepper.integrator, &motion, state, stepper.dt);
                evaluations += count;
                next
            });
            return evaluations;
        }
        let missing = self.predictions.len()..states.len();
        self.predictions.extend(missing.map(|member| PredictionState::new(&states.get(member))));
        states.advance_each(filter, candidates, |member, state| {
            stepper.step(state, &mut self.predictions[member], field)
        });
        evaluations
    }

    /// Finds divergence, stiffness, apexes and landings in the candidates' latest tick, which
    /// began at `time`. Returns the first member that diverged, if any did.
    pub fn examine(
        &mut self,
        stepper: &Stepper,
        field: FieldAt,
        ground: Ground,
        time: f64,
    ) -> Option<usize> {
        let mut candidates = std::mem::take(&mut self.candidates);
        let motion = &stepper.motion(field);
        let mut diverged = None;
        for EventCandidate { member, before, touched } in candidates.drain(..) {
            self.stiffness = self.stiffness.or_else(|| stepper.stiffness(&before, field));
            let after = self.states.get(member);
            if !after.is_bounded() {
                self.stop(member, &before);
                diverged = diverged.or(Some(member));
                continue;
            }
            let interpolation = match (touched, stepper.integrator.is_error_controlled()) {
                (true, _) => Interpolation::Straight,
                (false, true) => Interpolation::Exact,
                (false, false) => Interpolation::Cubic,
            };
            let span = Span { motion, ground, before, after, dt: stepper.dt, interpolation };
            self.mark_events(member, &span, time);
        }
        self.candidates = candidates;
        diverged
    }

    fn mark_events(&mut self, member: usize, span: &Span, time: f64) {
        let marks = &mut self.marks[member];
        let apex = span.apex();
        if let Some(fraction) = apex {
            let position = span.position(fraction);
            let rise = (position.y - marks.apex.position[1]) * span.ground.up;
            if marks.apex.time.is_nan() || rise > 0.0 {
                marks.apex = Apex { time: time + fraction * span.dt, position: position.into() };
            }
        }
        if let Some(fraction) = span.landing(apex) {
            let position = Vector::new(span.position(fraction).x, span.ground.level);
            let state = State { position, velocity: span.velocity(fraction), ..span.after };
            self.land(member, time + fraction * span.dt, &state);
        }
    }

    /// Puts a member in `state`, where a contact took it.
    pub fn displace(&mut self, member: usize, state: &State) {
        self.states.set(member, state);
        if let Some(prediction) = self.predictions.get_mut(member) {
            *prediction = PredictionState::new(state);
        }
    }

    /// Stops a member that came down on its ground at `time`, in `state`.
    pub fn land(&mut self, member: usize, time: f64, state: &State) {
        let marks = &mut self.marks[member];
        (marks.landing_time, marks.landing_velocity) = (time, state.velocity);
        self.stop(member, &State::at(state.position).with_heading(state.heading));
    }

    fn stop(&mut self, member: usize, state: &State) {
        self.states.set(member, state);
        self.states.flying[member] = false;
        self.flying -= 1;
    }
}
