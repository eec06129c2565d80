//! Notices a tick that is too long for the forces, and finds a tick rate that is safe.

use super::schemes::{States, with_scheme};
use super::stepper::Stepper;
use crate::physics::{FieldAt, Forces, Motion, State, squared_length, unit};
use crate::roots::edge_between;
use crate::warning::Warning;

/// Fins are reported if a tick this much longer would be unstable. Just short of that point a swing
/// still dies away, but far too slowly.
const WARNING_MARGIN: f64 = 1.1;
/// The tick that a warning names is stable even if it is this much longer.
const SAFE_MARGIN: f64 = 2.0;

impl Stepper {
    /// The square of the airspeed under which drag is not too stiff, in m²/s².
    #[inline]
    pub fn stiff_airspeed_squared(&self) -> f64 {
        let spare = self.mass - self.drag.linear * self.dt;
        match self.integrator.is_error_controlled() {
            true => f64::INFINITY,
            false if spare <= 0.0 => 0.0,
            false => (spare / (self.drag.largest_k() * self.dt)).powi(2),
        }
    }

    /// [`Self::stiffness`] finds nothing for a body whose speed through the steady wind has a
    /// square of at most this, in m²/s². It is negative where every tick must be examined.
    #[inline]
    pub fn stiffness_threshold(&self, field: FieldAt) -> f64 {
        let is_drag_alone =
            field.fins.is_empty() && field.wind.is_none() && self.drag.spin_decay == 0.0;
        if is_drag_alone || self.integrator.is_error_controlled() {
            self.stiff_airspeed_squared()
        } else {
            -1.0
        }
    }

    /// Whether the body is fast enough for [`Self::stiffness`] to find anything.
    #[inline]
    pub fn may_be_stiff(&self, state: &State, field: FieldAt) -> bool {
        squared_length(state.velocity - self.wind) > self.stiffness_threshold(field)
    }

    /// A warning, if the tick from `state` is too long for this integrator.
    #[inline]
    pub fn stiffness(&self, state: &State, field: FieldAt) -> Option<Warning> {
        if !self.may_be_stiff(state, field) {
            return None;
        }
        let motion = self.motion(field);
        self.stiff_drag(&motion, state).or_else(|| self.stiff_fins(&motion, state))
    }

    /// z is the fraction of the airspeed, or of the spin, that one tick of drag takes away. Drag
    /// that is held for a tick reverses the motion above z = 1, and diverges above z = 2.
    #[inline]
    fn stiff_drag(&self, motion: &Motion, state: &State) -> Option<Warning> {
        let (drag, wind) = (&motion.forces.drag, motion.forces.wind_at(state.position, 0.0));
        let airspeed = state.velocity - wind;
        let slowing =
            -drag.on(state, wind).dot(&airspeed) / airspeed.norm_squared().max(f64::MIN_POSITIVE);
        let decay = if state.spin == 0.0 { 0.0 } else { drag.spin_decay };
        let z = slowing.max(decay * airspeed.norm()) * self.dt;
        (z > 1.0).then(|| {
            // The airspeed never rises past the larger of its present and terminal values. Half
            // of z's limit also keeps the approach to terminal speed from oscillating.
            let terminal = (motion.held.norm() * drag.largest_k()).sqrt();
            let rate = (drag.largest_k().max(decay) * airspeed.norm()).max(terminal);
            Warning::StiffDrag { z, safe_tick_rate: (SAFE_MARGIN * (rate + drag.linear)).ceil() }
        })
    }

    #[inline]
    fn stiff_fins(&self, motion: &Motion, state: &State) -> Option<Warning> {
        let swing = Swing::of(&motion.forces, state, self.mass, self.inertia)?;
        let is_stable = |dt: f64| self.is_stable(motion, swing, dt);
        (!is_stable(WARNING_MARGIN * self.dt)).then(|| {
            let longest = edge_between(WARNING_MARGIN * self.dt, 0.0, is_stable);
            let airspeed = (state.velocity - motion.forces.wind_at(state.position, 0.0)).norm();
            Warning::StiffFins { airspeed, safe_tick_rate: (SAFE_MARGIN / longest).ceil() }
        })
    }

    /// Whether ticks of `dt` keep `swing` from growing. This is Jury's test on the matrix of a
    /// tick.
    #[inline]
    fn is_stable(&self, motion: &Motion, swing: Swing, dt: f64) -> bool {
        let tick = |start: Swing| {
            with_scheme!(self.integrator, |scheme, _| scheme(motion, &start, dt), else {
                // An engine holds the torque through its substeps.
                let substeps = f64::from(self.model.map_or(1, |model| model.substeps));
                let gain = start.rate(motion, 0.0).spin * dt;
                let mean_spin = start.spin + gain * (substeps + 1.0) / (2.0 * substeps);
                Swing { angle: start.angle + mean_spin * dt, spin: start.spin + gain, ..start }
            })
        };
        let [first, second] =
            [(1.0, 0.0), (0.0, 1.0)].map(|(angle, spin)| tick(Swing { angle, spin, ..swing }));
        let trace = first.angle + second.spin;
        let determinant = first.angle * second.spin - second.angle * first.spin;
        // With no stiffness one eigenvalue is exactly 1, which rounding must not tip over.
        let one = 1.0 + 1e-12;
        determinant.abs() <= one && trace.abs() <= one + determinant
    }
}

/// A small swing of a finned body about its airflow, with θ'' = -`stiffness`·θ - `damping`·θ'.
#[derive(Clone, Copy)]
struct Swing {
    angle: f64,
    spin: f64,
    /// In 1/s².
    stiffness: f64,
    /// In 1/s.
    damping: f64,
}

impl Swing {
    /// The swing about `state`, unless the body has no fins or has diverged.
    #[inline]
    fn of(forces: &Forces, state: &State, mass: f64, inertia: f64) -> Option<Self> {
        if forces.field.fins.is_empty() {
            return None;
        }
        let (nose, mut stiffness, mut damping) = (unit(state.heading), 0.0, 0.0);
        for fin in forces.field.fins {
            let placed = fin.placed(state, nose);
            let wind = forces.wind_at(state.position + placed.arm, 0.0);
            let (slope, lever) = (fin.damping(&placed, wind), placed.arm.dot(&placed.chord));
            stiffness -= slope * lever * placed.airspeed(wind).0 / inertia;
            // A fin damps the swing twice: it resists the spin, and it bends the path.
            damping += slope * (lever * lever / inertia + 1.0 / mass);
        }
        // A body with its fins in front tumbles at any tick rate, which is no fault of the step.
        let stiffness = f64::max(stiffness, 0.0);
        damping.is_finite().then_some(Self { angle: 0.0, spin: 0.0, stiffness, damping })
    }
}

impl States for Swing {
    fn rate(&self, _: &Motion, _elapsed: f64) -> Self {
        let spin = -self.stiffness * self.angle - self.damping * self.spin;
        Self { angle: self.spin, spin, ..*self }
    }

    fn advanced(&self, rates: &Self, time: f64) -> Self {
        Self {
            angle: self.angle + rates.angle * time,
            spin: self.spin + rates.spin * time,
            ..*self
        }
    }

    fn moving_as(&self, moving: &Self) -> Self {
        Self { angle: moving.spin, ..*self }
    }
}
