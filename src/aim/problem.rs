//! One aiming problem: the shots that the gun can fire, and how near one has to come.

use std::f64::consts::PI;

use super::escape::Escape;
use super::settings::Aim;
use crate::error::Result;
use crate::math;
use crate::physics::{Dependence, Field, Ground, State, shorter_way};
use crate::predict::Predictor;

/// The miss at which refining stops on Rapier, in metres: a little above f32's noise at 100 m.
const ENGINE_GOAL: f64 = 2e-4;
/// The same in f64. It costs one flight more than [`ENGINE_GOAL`], and fixes every printed digit.
const MANUAL_GOAL: f64 = 1e-7;

/// The one thing about the gun that a search varies. Its value is called the setting.
#[derive(Clone, Copy, Debug)]
pub(super) enum Unknown {
    /// The setting is the angle, in radians.
    Angle { speed: f64 },
    /// The speed is `scale`·(e^setting - 1): evenly spread when slow, and by ratios when fast.
    /// A unit of this setting moves a path about as much as a radian does.
    Speed { angle: f64, scale: f64, range: [f64; 2] },
}

impl Unknown {
    /// The least and the greatest setting. Angles start straight down, where hits are rarest.
    pub fn range(self) -> [f64; 2] {
        match self {
            Self::Angle { .. } => [-PI / 2.0, 1.5 * PI],
            Self::Speed { scale, range, .. } => range.map(|speed| math::ln_1p(speed / scale)),
        }
    }

    /// Settings that cut the whole range into `count` equal parts.
    pub fn spread(self, count: u32) -> impl Iterator<Item = f64> {
        let [first, last] = self.range();
        (0..=count).map(move |index| first + (last - first) * f64::from(index) / f64::from(count))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    pub predictor: &'a Predictor<Field>,
    pub aim: &'a Aim,
    pub unknown: Unknown,
    /// What the forces on this shot depend on, in free flight. Aim chooses its short cuts from this.
    pub dependence: Dependence,
    pub ticks: u64,
    pub dt: f64,
    pub ground: Ground,
    /// The miss at which refining stops, in metres.
    pub goal: f64,
    pub escape: Option<Escape>,
}

impl<'a> Problem<'a> {
    /// The problem of finding the angle at the gun's preferred speed.
    pub fn new(predictor: &'a Predictor<Field>, aim: &'a Aim) -> Result<Self> {
        let (stepper, mut dependence) = (&predictor.stepper, predictor.dependence());
        if dependence == Dependence::SPIN && aim.muzzle.spin == 0.0 && stepper.load.torque == 0.0 {
            dependence = Dependence::empty();
        }
        // Scaling the goal with the target's size makes it work in pixels as in metres.
        let goal = if stepper.integrator.is_engine() {
            ENGINE_GOAL.max(aim.tolerance() / 1000.0)
        } else {
            MANUAL_GOAL
        };
        Ok(Self {
            predictor,
            aim,
            unknown: Unknown::Angle { speed: aim.preferred_speed() },
            dependence,
            ticks: predictor.ticks_in(aim.duration)?,
            dt: stepper.dt,
            ground: predictor.ground.lowered_to(aim.target),
            goal: goal.min(aim.tolerance() / 5.0),
            escape: Escape::new(stepper, aim, dependence),
        })
    }

    /// The problem of finding the angle at `speed`.
    pub fn at_speed(&self, speed: f64) -> Self {
        Self { unknown: Unknown::Angle { speed }, ..*self }
    }

    pub fn is_by_angle(&self) -> bool {
        matches!(self.unknown, Unknown::Angle { .. })
    }

    /// The speed and the angle that `setting` stands for.
    #[inline]
    pub fn shot(&self, setting: f64) -> (f64, f64) {
        match self.unknown {
            Unknown::Angle { speed } => (speed, shorter_way(setting)),
            Unknown::Speed { angle, scale, range: [slowest, fastest] } => {
                ((scale * math::exp_m1(setting)).clamp(slowest, fastest), shorter_way(angle))
            }
        }
    }

    #[inline]
    pub fn launch(&self, setting: f64) -> State {
        let (speed, angle) = self.shot(setting);
        self.aim.launch(speed, angle)
    }

    /// The widest gap that f32 can leave between neighbouring paths after `time`, in metres. A
    /// steady velocity rounds the same way in every substep, so a last bit counts many times over.
    /// It is zero for the hand-written schemes, whose f64 is far finer than any hit.
    pub fn rounding_gap(&self, setting: f64, time: f64) -> f64 {
        let Some(model) = self.predictor.stepper.model else { return 0.0 };
        let ends = self.aim.target_at(time).norm().max(self.aim.muzzle.position.norm());
        let flown = (self.shot(setting).0 + self.aim.muzzle.speed()) * time;
        let last_bit = f64::from(f32::EPSILON) * (ends + flown);
        last_bit * (time / self.dt).ceil() * f64::from(model.substeps)
    }
}
