//! One aiming problem: the shots that the gun can fire, and how near one has to come.

use super::escape::Escape;
use super::settings::Aim;
use crate::error::Result;
use crate::math;
use crate::physics::{Field, Ground, State, shorter_way};
use crate::predict::{Predictor, Steps};

/// The miss at which refining stops on Rapier, in metres: a little above f32's noise at 100 m.
const ENGINE_GOAL: f64 = 2e-4;
/// The same in f64. It costs one flight more than [`ENGINE_GOAL`], and fixes every printed digit.
const MANUAL_GOAL: f64 = 1e-7;

/// The one thing about the gun that a search varies. Its value is called the setting.
#[derive(Clone, Copy, Debug)]
pub(super) enum Unknown {
    /// The setting is the angle in radians, and the speed is the aim's.
    Angle,
    /// The speed is `scale`·(e^setting - 1): evenly spread when slow, and by ratios when fast.
    Speed { angle: f64, scale: f64, range: [f64; 2] },
}

#[derive(Clone, Copy)]
pub(super) struct AimProblem<'a> {
    pub predictor: &'a Predictor<Field>,
    pub aim: &'a Aim,
    pub unknown: Unknown,
    pub ticks: u64,
    pub dt: f64,
    pub ground: Ground,
    /// The miss at which refining stops, in metres.
    pub goal: f64,
    pub escape: Option<Escape>,
}

impl<'a> AimProblem<'a> {
    pub fn new(predictor: &'a Predictor<Field>, aim: &'a Aim, unknown: Unknown) -> Result<Self> {
        let tolerance = aim.tolerance();
        // A thousandth of the target's size is its centre, in pixels as in metres.
        let goal = if predictor.stepper.integrator.is_engine() {
            ENGINE_GOAL.max(tolerance / 1000.0)
        } else {
            MANUAL_GOAL
        };
        Ok(Self {
            predictor,
            aim,
            unknown,
            ticks: predictor.ticks_in(aim.duration)?,
            dt: predictor.stepper.dt,
            ground: predictor.ground.lowered_to(aim.target),
            goal: goal.min(tolerance / 5.0),
            escape: Escape::new(predictor, aim),
        })
    }

    /// The speed and the angle that `setting` stands for.
    #[inline]
    pub fn shot(&self, setting: f64) -> (f64, f64) {
        match self.unknown {
            Unknown::Angle => (self.aim.speed, shorter_way(setting)),
            Unknown::Speed { angle, scale, range: [slowest, fastest] } => {
                ((scale * math::exp_m1(setting)).clamp(slowest, fastest), shorter_way(angle))
            }
        }
    }

    #[inline]
    pub fn launch(&self, setting: f64) -> State {
        let (speed, angle) = self.shot(setting);
        self.aim.muzzle.launched(speed, angle)
    }

    #[inline]
    pub fn path(&self, launch: State) -> Steps {
        self.predictor.steps(launch)
    }

    /// The most that a shot's airspeed can be at the launch, in m/s.
    pub fn fastest_airspeed(&self) -> f64 {
        self.aim.speed + self.aim.muzzle.speed() + self.predictor.stepper.wind.norm()
    }

    pub fn is_engine(&self) -> bool {
        self.predictor.stepper.integrator.is_engine()
    }

    /// Whether the forces are the same everywhere and none of them steers the shot.
    pub fn is_uniform(&self) -> bool {
        self.predictor.field.is_empty() && !has_lift(self.predictor, self.aim)
    }

    /// At least the last bit of any position in the first `time` seconds of a shot, in metres.
    /// It is zero for the hand-written schemes, whose f64 is far finer than any hit.
    pub fn last_bit(&self, setting: f64, time: f64) -> f64 {
        if !self.is_engine() {
            return 0.0;
        }
        let ends = self.aim.target_at(time).norm().max(self.aim.muzzle.position.norm());
        let flown = (self.shot(setting).0 + self.aim.muzzle.speed()) * time;
        f64::from(f32::EPSILON) * (ends + flown)
    }

    /// The widest gap that f32 can leave between neighbouring paths after `time`, in metres. A
    /// steady velocity rounds the same way in every substep, so a last bit counts many times over.
    pub fn rounding_gap(&self, setting: f64, time: f64) -> f64 {
        let substeps = f64::from(self.predictor.stepper.model.map_or(1, |model| model.substeps));
        self.last_bit(setting, time) * (time / self.dt).ceil() * substeps
    }
}

pub(super) fn has_lift(predictor: &Predictor<Field>, aim: &Aim) -> bool {
    let stepper = &predictor.stepper;
    stepper.drag.spin.is_some() && (aim.muzzle.spin != 0.0 || stepper.load.torque != 0.0)
}
