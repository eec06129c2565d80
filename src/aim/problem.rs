//! One aiming problem: the shots that the gun can fire, and how near one has to come.

use super::escape::Escape;
use super::settings::{Aim, Goal, HIT};
use super::target_path::TargetPath;
use crate::error::{LARGEST, Result, require};
use crate::math;
use crate::physics::{Dependence, Field, Ground, State, Vector, shorter_way};
use crate::predict::Predictor;

/// The miss at which refining stops on Rapier, in metres: a little above f32's noise at 100 m.
const ENGINE_GOAL: f64 = 2e-4;
/// The same in f64. It costs one flight more than [`ENGINE_GOAL`], and fixes every printed digit.
const MANUAL_GOAL: f64 = 1e-7;
/// A shot counts as centred within this fraction of the hit radius.
const CENTRED: f64 = 0.05;
/// With no range given, speeds are tried up to this many times the typical one. Against drag, range
/// grows only as the logarithm of the speed, so more would gain little.
const FASTEST: f64 = 1000.0;

/// The first rung of a ladder of speeds, as a fraction of the typical one. Bisection goes lower.
pub(super) const SLOWEST: f64 = 1.0 / 16.0;

/// How a gun is set, in radians and m/s.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Shot {
    pub angle: f64,
    pub speed: f64,
}

/// The one thing about the gun that a search varies. Its value is called the setting.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Unknown {
    /// The setting is the angle, in radians.
    Angle { speed: f64, range: [f64; 2] },
    /// The speed is `scale`·(e^setting - 1): evenly spread when slow, and by ratios when fast.
    /// A unit of this setting moves a path about as much as a radian does.
    Speed { angle: f64, scale: f64, range: [f64; 2] },
}

impl Unknown {
    /// The least and the greatest setting.
    pub fn range(self) -> [f64; 2] {
        match self {
            Self::Angle { range, .. } => range,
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
    pub path: Option<&'a TargetPath>,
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
    pub fn new(
        predictor: &'a Predictor<Field>,
        aim: &'a Aim,
        path: Option<&'a TargetPath>,
    ) -> Result<Self> {
        predictor.check_force(&aim.launch(aim.speed, 0.0), 0)?;
        if let Some(angle) = aim.angle {
            require(aim.allows(angle), "angle", angle, "within the range of angles")?;
        }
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
        let problem = Self {
            predictor,
            aim,
            path,
            unknown: Unknown::Angle { speed: aim.preferred_speed(), range: aim.angles() },
            dependence,
            ticks: longest_flight(predictor, aim, path)?,
            dt: stepper.dt,
            ground: predictor.ground.lowered_to(path.map_or(aim.target, |path| path.at(0.0))),
            goal: goal.min(aim.tolerance() / 5.0),
            escape: Escape::new(stepper, aim, dependence),
        };
        Ok(Self { escape: problem.escape.filter(|_| problem.is_target_steady()), ..problem })
    }

    /// Whether the target keeps one velocity.
    pub fn is_target_steady(&self) -> bool {
        self.path.is_none() && self.aim.target_acceleration == Vector::zeros()
    }

    /// The problem of finding the angle at `speed`.
    pub fn at_speed(&self, speed: f64) -> Self {
        Self { unknown: Unknown::Angle { speed, range: self.aim.angles() }, ..*self }
    }

    /// The problem of finding the speed within `range` if the barrel is fixed, and otherwise the
    /// angle at the first speed of it.
    pub fn at_speeds(&self, range: [f64; 2]) -> Self {
        let Some(angle) = self.aim.angle else { return self.at_speed(range[0]) };
        Self {
            unknown: Unknown::Speed { angle, scale: SLOWEST * self.typical_speed(), range },
            ..*self
        }
    }

    /// The acceleration of a shot that is still in the air at the muzzle, in m/s².
    pub fn pull(&self) -> Vector {
        let (predictor, at) = (self.predictor, State::at(self.aim.muzzle.position));
        let motion = predictor.stepper.motion(predictor.field.at(predictor.clock.time()));
        motion.acceleration(&at.with_velocity(motion.forces.wind), 0.0)
    }

    /// Whether a [survey](super::survey) can solve it: the forces are the same everywhere, and do
    /// not turn with the shot.
    pub fn suits_survey(&self) -> bool {
        self.is_by_angle() && Dependence::SPIN.contains(self.dependence)
    }

    /// Where the target is, `time` seconds after the shot.
    #[inline(always)]
    pub fn target_at(&self, time: f64) -> Vector {
        match self.path {
            Some(path) => path.at(time),
            None => self.aim.target_at(time),
        }
    }

    /// The target's velocity then.
    #[inline(always)]
    pub fn target_velocity_at(&self, time: f64) -> Vector {
        match self.path {
            Some(path) => (path.at(time + self.dt) - path.at(time)) / self.dt,
            None => self.aim.target_velocity + self.aim.target_acceleration * time,
        }
    }

    /// Roughly the speed that the shot needs, in m/s: to climb the distance against the pull at the
    /// muzzle, to cover it in the time allowed, and to make up for everything that moves.
    pub fn typical_speed(&self) -> f64 {
        let (aim, muzzle, wind) = (self.aim, self.aim.muzzle, self.predictor.stepper.wind);
        let distance = (self.target_at(0.0) - muzzle.position).norm().max(HIT);
        let moving = (self.target_velocity_at(0.0) - muzzle.velocity).norm() + wind.norm();
        let pull = self.pull().norm() + aim.target_acceleration.norm();
        let (allowed, staying_up) = match aim.goal {
            Goal::Fuse(seconds) => (seconds, pull * seconds / 2.0),
            Goal::Pass | Goal::Rest => (aim.duration, 0.0),
        };
        (pull * distance).sqrt().max(staying_up) + distance / allowed + moving
    }

    /// Speeds that rise by `ratio` from a slow one, up to the fastest.
    pub fn ladder(&self, ratio: f64) -> impl Iterator<Item = f64> + use<> {
        let [slowest, fastest] = self.speed_range();
        let first = (SLOWEST * self.typical_speed()).clamp(slowest, fastest);
        let rungs = (0..).map(move |rung| first * math::powf(ratio, rung.into()));
        rungs.take_while(move |&speed| speed < fastest).chain([fastest])
    }

    /// The slowest and fastest speeds to try.
    pub fn speed_range(&self) -> [f64; 2] {
        self.aim.speed_range.unwrap_or_else(|| {
            // Past this speed, one tick of drag turns the shot round, and its path means nothing.
            let stable = self.predictor.stepper.stiff_airspeed_squared().sqrt();
            [0.0, (FASTEST * self.typical_speed()).min(stable).max(self.aim.speed).min(LARGEST)]
        })
    }

    /// The miss at which a shot is so well centred that more flights are not worth their cost.
    pub fn near_enough(&self) -> f64 {
        self.aim.hit_radius.map_or(HIT, |radius| CENTRED * radius)
    }

    pub fn is_by_angle(&self) -> bool {
        matches!(self.unknown, Unknown::Angle { .. })
    }

    /// The speed and the angle that `setting` stands for.
    #[inline]
    pub fn shot(&self, setting: f64) -> Shot {
        match self.unknown {
            Unknown::Angle { speed, .. } => Shot { speed, angle: shorter_way(setting) },
            Unknown::Speed { angle, scale, range: [slowest, fastest] } => {
                let speed = (scale * math::exp_m1(setting)).clamp(slowest, fastest);
                Shot { speed, angle: shorter_way(angle) }
            }
        }
    }

    #[inline]
    pub fn launch(&self, setting: f64) -> State {
        let Shot { speed, angle } = self.shot(setting);
        self.aim.launch(speed, angle)
    }

    /// The widest gap that f32 can leave between neighbouring paths after `time`, in metres. A
    /// steady velocity rounds the same way in every substep, so a last bit counts many times over.
    /// It is zero for the hand-written schemes, whose f64 is far finer than any hit.
    pub fn rounding_gap(&self, setting: f64, time: f64) -> f64 {
        let Some(model) = self.predictor.stepper.model else { return 0.0 };
        let ends = self.target_at(time).norm().max(self.aim.muzzle.position.norm());
        let flown = (self.shot(setting).speed + self.aim.muzzle.speed()) * time;
        let last_bit = f64::from(f32::EPSILON) * (ends + flown);
        last_bit * (time / self.dt).ceil() * f64::from(model.substeps)
    }
}

/// The most ticks that a shot may fly for.
fn longest_flight(
    predictor: &Predictor<Field>,
    aim: &Aim,
    path: Option<&TargetPath>,
) -> Result<u64> {
    let dt = predictor.stepper.dt;
    // A path that ends within rounding of a tick covers that tick.
    let covered = path.map_or(u64::MAX, |path| (path.duration() / dt + 1e-3) as u64);
    let Goal::Fuse(seconds) = aim.goal else {
        return Ok(predictor.ticks_in(aim.duration)?.min(covered));
    };
    predictor.ticks_in(seconds)?;
    let ticks = (seconds / dt).round() as u64;
    require(ticks > 0, "fuse", seconds, "at least half a tick")?;
    require(ticks <= covered, "fuse", seconds, "no longer than the target's path")?;
    Ok(ticks)
}
