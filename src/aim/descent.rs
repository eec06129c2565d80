//! From a shot that comes near the target to one that hits, by Newton's method.
//!
//! The unknowns are the angle and the speed. Their slopes are measured by finite differences, and
//! then kept up to date by Broyden's formula. A descent flies nothing itself: it names the next shot
//! and is told how that went, so it can be put aside between any two flights.

use nalgebra::Matrix2;

use super::problem::{Problem, Shot};
use super::settings::{Aim, Goal, Trajectory};
use super::trial::Pass;
use crate::physics::{Vector, left_of};

/// The most flights in one descent. A smooth problem needs under ten.
const MOST_FLIGHTS: u32 = 24;
/// A descent ends after this many steps in a row that gain little. Half way there, it measures its
/// slopes again.
const MOST_STALLS: u32 = 4;
/// A step gains little if it leaves more than this fraction of the miss.
const LITTLE_GAIN: f64 = 0.9;
/// The shortest and the longest finite difference, in radians or as a fraction of the speed. The
/// first is a hundred times f32's last bit. The second spans the jumps that whole ticks put in a
/// bouncing path.
const DIFFERENCES: [f64; 2] = [1e-5, 0.03];
/// The longest step, in the same units.
const LONGEST_STEP: f64 = 0.4;
/// Levenberg's damping, relative to the squared slopes. It gives the shortest step where many would
/// do, as for a ball that stops on a floor.
const DAMPING: f64 = 1e-7;

/// How one flight went.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Probe {
    pub shot: Shot,
    /// When the miss is measured, in seconds.
    pub time: f64,
    pub miss: f64,
    /// The part of the miss that another shot could mend, from the target to the shot.
    pub error: Vector,
    /// For a shot that need only pass the target, the unit vector across its path. The error is
    /// then its part along this, in x.
    pub across: Option<Vector>,
    /// The gun's position relative to the target at that time, had the gun kept its velocity.
    pub gap: Vector,
    pub bounces: u32,
    pub standing: Standing,
}

/// What a flight counts for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Standing {
    /// It hits if its miss is small enough.
    Valid,
    /// It lands too soon, or never stops. It cannot hit, but its error points the way.
    Guide,
    /// Something stops it on the way.
    Blocked,
}

fn gap(problem: &Problem, time: f64) -> Vector {
    let muzzle = problem.aim.muzzle;
    muzzle.position + muzzle.velocity * time - problem.target_at(time)
}

impl Probe {
    /// For a shot that is at `position` after `time`.
    pub fn at(problem: &Problem, shot: Shot, position: Vector, time: f64) -> Self {
        let (error, gap) = (position - problem.target_at(time), gap(problem, time));
        let standing = Standing::Valid;
        Self { shot, time, miss: error.norm(), error, across: None, gap, bounces: 0, standing }
    }

    /// For a shot's closest approach.
    pub fn of_pass(problem: &Problem, shot: Shot, pass: &Pass) -> Self {
        let Pass { time, miss, side, closing, .. } = *pass;
        let across = Some(left_of(closing).try_normalize(0.0).unwrap_or_default());
        let standing = if pass.in_flight { Standing::Valid } else { Standing::Guide };
        let (error, gap) = (Vector::new(side, 0.0), gap(problem, time));
        Self { shot, time, miss, error, across, gap, bounces: 0, standing }
    }

    pub fn hits(&self, tolerance: f64) -> bool {
        self.standing == Standing::Valid && self.miss <= tolerance
    }

    /// Whether it is nearer to being a hit than `other` is.
    pub fn beats(&self, other: &Self) -> bool {
        let rank = |probe: &Self| (probe.standing == Standing::Blocked, probe.miss);
        rank(self) < rank(other)
    }

    /// The same flight, as it would go now that the gun or the target has moved.
    fn moved_to(self, problem: &Problem) -> Self {
        let gap = gap(problem, self.time);
        let shift = gap - self.gap;
        if shift == Vector::zeros() {
            return self;
        }
        let error = self.error + self.across.map_or(shift, |it| Vector::new(it.dot(&shift), 0.0));
        Self { error, miss: error.norm(), gap, ..self }
    }
}

/// A shot, with all that is known about how to change it. A later search can start from one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Lead {
    pub probe: Probe,
    /// The derivatives of the error by the angle and by the speed, once they are measured.
    pub slopes: [Option<Vector>; 2],
    /// An error that had to be kept, as when only the edge of the target can be hit.
    pub kept: Vector,
    /// The arc that it is on, if that has been worked out.
    pub arc: Option<Trajectory>,
    /// The arc that was asked for.
    pub wanted: Trajectory,
    /// Whether only f32's rounding keeps it from the target, so that it counts as a hit.
    pub is_coarse: bool,
}

impl Lead {
    pub fn new(problem: &Problem, probe: Probe) -> Self {
        let (wanted, kept) = (problem.aim.trajectory, Vector::zeros());
        Self { probe, slopes: [None; 2], kept, arc: None, wanted, is_coarse: false }
    }

    /// Whether a shot near this one could answer `aim`. The least speed needs a whole search.
    pub fn suits(&self, aim: &Aim) -> bool {
        let passes = self.probe.across.is_some();
        self.wanted == aim.trajectory && !aim.least_speed && passes == (aim.goal == Goal::Pass)
    }
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Descent {
    /// The best flight so far.
    here: Lead,
    /// Whether that was flown for another aim or another level, so that the next flight replaces it.
    is_stale: bool,
    /// The unknown whose slope the flight under way measures.
    measuring: Option<usize>,
    /// The fraction of Newton's step to take.
    stride: f64,
    stalls: u32,
    flights: u32,
}

impl Descent {
    /// Starts from a flight that has just been made.
    pub fn new(here: Lead) -> Self {
        Self { here, is_stale: false, measuring: None, stride: 1.0, stalls: 0, flights: 0 }
    }

    /// Starts by flying `last` again, corrected for how the gun and the target have moved.
    pub fn resumed(problem: &Problem, last: &Lead) -> Self {
        let is_off_centre = last.probe.miss > problem.near_enough();
        let kept = if is_off_centre { last.kept } else { Vector::zeros() };
        Self { is_stale: true, ..Self::new(Lead { kept, ..*last }) }
    }

    /// One that has nothing left to do.
    pub fn finished(here: Lead) -> Self {
        Self { stalls: MOST_STALLS, ..Self::new(here) }
    }

    pub fn lead(&self) -> Lead {
        self.here
    }

    /// When the next shot is expected at the target, in seconds.
    pub fn time(&self) -> f64 {
        self.here.probe.time
    }

    /// Whether the best flight so far is within `distance` of the target.
    pub fn is_within(&self, distance: f64) -> bool {
        !self.is_stale && self.here.probe.hits(distance)
    }

    /// Allows it no more than `count` further flights.
    pub fn limit_flights(&mut self, count: u32) {
        self.flights = self.flights.max(MOST_FLIGHTS - count);
    }

    /// The shot to fly next, or none if there is no more to gain.
    pub fn next(&mut self, problem: &Problem) -> Option<Shot> {
        let moved = self.here.probe.moved_to(problem);
        let has_moved = std::mem::replace(&mut self.here.probe, moved) != moved;
        let domain = Domain::new(problem, moved.shot);
        let from = domain.nearest(Vector::new(moved.shot.angle, moved.shot.speed));
        let unmeasured = (0..2).find(|&it| domain.is_free(it) && self.here.slopes[it].is_none());
        let is_over = self.flights >= MOST_FLIGHTS || self.stalls >= MOST_STALLS;
        let to = match unmeasured {
            _ if self.is_stale && (!has_moved || unmeasured.is_some()) => from,
            _ if !self.is_stale && (is_over || moved.standing == Standing::Blocked) => return None,
            Some(unknown) => from + domain.difference(from, unknown, &moved),
            None => domain.nearest(from + self.newton_step(&domain, from) * self.stride),
        };
        self.measuring = unmeasured.filter(|_| !self.is_stale);
        (self.is_stale || to != from).then_some(Shot { angle: to.x, speed: to.y })
    }

    /// Takes in the flight of the shot that [`Self::next`] gave.
    pub fn tell(&mut self, problem: &Problem, probe: Probe) {
        let here = self.here.probe;
        let turn = crate::physics::shorter_way(probe.shot.angle - here.shot.angle);
        let step = Vector::new(turn, probe.shot.speed - here.shot.speed);
        let (change, is_blocked) = (probe.error - here.error, probe.standing == Standing::Blocked);
        let units = Domain::new(problem, here.shot).units;
        self.flights += 1;
        match self.measuring {
            Some(_) if is_blocked => self.stalls = MOST_STALLS,
            Some(unknown) => self.here.slopes[unknown] = Some(change / step[unknown]),
            None if is_blocked => {}
            // Two aims' flights differ by more than the step. They give a slope only if the step
            // explains most of that.
            None if self.is_stale && probe.error.norm() > change.norm() / 4.0 => {}
            None => self.update_slopes(step, change, units),
        }
        if self.measuring.is_none() && !self.is_stale {
            let has_gained = !is_blocked && probe.miss < LITTLE_GAIN * here.miss;
            self.stride = if has_gained { (2.0 * self.stride).min(1.0) } else { self.stride / 2.0 };
            self.stalls = if has_gained { 0 } else { self.stalls + 1 };
            if self.stalls == MOST_STALLS / 2 {
                self.here.slopes = [None; 2];
            }
        }
        let tolerance = problem.aim.tolerance();
        let is_better = match (probe.hits(tolerance), here.hits(tolerance)) {
            (hits, did_hit) if hits != did_hit => hits,
            _ => probe.beats(&here),
        };
        if std::mem::take(&mut self.is_stale) || is_better {
            self.here.probe = probe;
        }
    }

    /// Broyden's update: the least change to the slopes that explains the latest step.
    fn update_slopes(&mut self, step: Vector, change: Vector, units: Vector) {
        let (slopes, scaled) = (&mut self.here.slopes, step.component_div(&units));
        if scaled.norm() < DIFFERENCES[0] / 10.0 {
            return;
        }
        let expected: Vector = (0..2).map(|it| slopes[it].unwrap_or_default() * step[it]).sum();
        for (unknown, slope) in slopes.iter_mut().enumerate() {
            let weight = scaled[unknown] / scaled.norm_squared() / units[unknown];
            *slope = slope.map(|slope| slope + (change - expected) * weight);
        }
    }

    /// The step that would remove the error, without an unknown that it would push past its limit.
    fn newton_step(&self, domain: &Domain, from: Vector) -> Vector {
        let error = self.here.probe.error - self.here.kept;
        let solve = |is_used: [bool; 2]| {
            let column = |unknown: usize| match self.here.slopes[unknown] {
                Some(slope) if is_used[unknown] => slope * domain.units[unknown],
                _ => Vector::zeros(),
            };
            let slopes = Matrix2::from_columns(&[column(0), column(1)]);
            let normal = slopes.transpose() * slopes;
            let damped = normal + Matrix2::identity() * (DAMPING * normal.trace());
            let step = damped.try_inverse().map(|it| it * slopes.transpose() * -error);
            let step = step.filter(|step| step.norm().is_finite()).unwrap_or_default();
            step.cap_magnitude(LONGEST_STEP).component_mul(&domain.units)
        };
        let step = solve([0, 1].map(|unknown| domain.is_free(unknown)));
        let moved = domain.nearest(from + step) - from;
        solve([0, 1].map(|unknown| moved[unknown] != 0.0))
    }
}

/// The angles and speeds that a descent may try.
struct Domain<'a> {
    aim: &'a Aim,
    speeds: [f64; 2],
    /// One radian, and the change of speed that moves a path about as much.
    units: Vector,
}

impl<'a> Domain<'a> {
    fn new(problem: &Problem<'a>, shot: Shot) -> Self {
        let (aim, own) = (problem.aim, problem.aim.preferred_speed());
        // A gun keeps to its own speed for as long as that hits.
        let is_own = aim.goal == Goal::Pass && aim.angle.is_none() && shot.speed == own;
        if is_own || !aim.finds_speed() {
            return Self { aim, speeds: [own; 2], units: Vector::new(1.0, own.max(1.0)) };
        }
        let unit = shot.speed.max(problem.typical_speed() / 10.0);
        Self { aim, speeds: problem.speed_range(), units: Vector::new(1.0, unit) }
    }

    fn is_free(&self, unknown: usize) -> bool {
        let [least, most] = if unknown == 0 { self.aim.angles() } else { self.speeds };
        least < most && (unknown == 1 || self.aim.angle.is_none())
    }

    fn nearest(&self, to: Vector) -> Vector {
        let angle = self.aim.angle.unwrap_or_else(|| self.aim.limited(to.x));
        Vector::new(angle, to.y.clamp(self.speeds[0], self.speeds[1]))
    }

    /// A change of one unknown that moves the shot by about half its miss, within the limits.
    fn difference(&self, from: Vector, unknown: usize, here: &Probe) -> Vector {
        let size = (here.miss / (here.gap.norm() + here.miss) / 2.0).max(DIFFERENCES[0]);
        let step = Vector::ith(unknown, size.min(DIFFERENCES[1]) * self.units[unknown]);
        let [up, down] = [step, -step].map(|step| self.nearest(from + step) - from);
        if up.norm() >= down.norm() / 2.0 { up } else { down }
    }
}
