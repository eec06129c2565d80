//! A fan of trial shots, flown together, that shows roughly where the hits are.
//!
//! At any moment the shots form a front. Seen from the target, two neighbouring shots sweep out a
//! four-sided cell between two looks, and a hit lies wherever a cell covers the target.

use multiversion::multiversion;

use super::cell::{Candidate, Cell};
use super::escape::Escape;
use super::leap::{LeapingFan, leap, longest_leap};
use super::problem::AimProblem;
use crate::integrate::batch::Batch;
use crate::integrate::columns::EventFilter;
use crate::physics::{State, Vector, left_of, nearest_on_segment, squared_length, unit};

/// Shots in the fan: whole vectors on any processor, and enough that a cell is nearly straight.
pub(super) const RAYS: usize = 32;
const CELLS: usize = RAYS - 1;
/// How far the true front may stand out from a cell's side, as a share of that side. A circle does
/// by a fortieth; wind and drag sharpen parts of the front to several times that.
const BULGE: f64 = 0.25;
/// How much nearer a front may come between two looks, as a share of its travel: just over half.
const UNSEEN: f64 = 0.6;
/// A leap may add this share to the time so far, which keeps early cells small beside the distance.
const LEAP_GROWTH: f64 = 0.4;
/// The same for looks at a fan that goes tick by tick.
const LOOK_GROWTH: f64 = 0.1;

/// The fan's positions relative to the target.
#[derive(Clone, Copy)]
struct Front {
    x: [f64; RAYS],
    y: [f64; RAYS],
    time: f64,
}

impl Front {
    #[inline(always)]
    fn at(&self, ray: usize) -> Vector {
        Vector::new(self.x[ray], self.y[ray])
    }

    #[inline(always)]
    fn cell_to(&self, later: &Self, cell: usize) -> Cell {
        Cell { old: [self.at(cell), self.at(cell + 1)], new: [later.at(cell), later.at(cell + 1)] }
    }
}

/// How near one front came to the target.
#[derive(Clone, Copy)]
struct Nearness {
    distance: f64,
    /// A graze is possible only if the distance is within this.
    slack: f64,
    cell: usize,
    time: f64,
    crossed: bool,
}

/// How a survey gets from one look to the next.
#[derive(Clone, Copy)]
enum Pace {
    /// Tick by tick, with looks this share of the flight so far apart.
    Ticks { coarseness: f64 },
    /// In one step. The first is about as long as the quickest hit could take; all in seconds.
    Leaps { first: f64, longest: f64 },
}

#[allow(clippy::large_enum_variant, reason = "a box would be the survey's only allocation")]
enum Fan {
    Ticking(Batch),
    Leaping(LeapingFan),
}

pub(super) struct Survey<'a> {
    problem: &'a AimProblem<'a>,
    fan: Fan,
    first_angle: f64,
    pub cell_angle: f64,
    tick: u64,
    last_tick: u64,
    pace: Pace,
    front: Front,
    nearness: [Option<Nearness>; 2],
}

impl<'a> Survey<'a> {
    /// All round, for the whole duration. Where a tick changes the velocity little, every
    /// integrator is near the true path, and long RK4 steps stand in for the ticks.
    pub fn all_round(problem: &'a AimProblem<'a>) -> Self {
        let aim = problem.aim;
        let pace = match longest_leap(problem) {
            Some(longest) => {
                let closing = problem.fastest_airspeed() + aim.target_velocity.norm();
                let first = (aim.target - aim.muzzle.position).norm() / closing;
                Pace::Leaps { first: first.max(problem.dt), longest }
            }
            None => Pace::Ticks { coarseness: LOOK_GROWTH },
        };
        let half_turn = std::f64::consts::PI;
        // The seam is straight down, where hits are rarest.
        Self::new(problem, half_turn / 2.0, half_turn, problem.ticks, pace)
    }

    /// Within `half_width` of `angle`, on the exact path, until `time`.
    pub fn around(problem: &'a AimProblem<'a>, angle: f64, half_width: f64, time: f64) -> Self {
        let last_tick = ((time / problem.dt).ceil() as u64).min(problem.ticks);
        Self::new(problem, angle, half_width, last_tick, Pace::Ticks { coarseness: 0.0 })
    }

    fn new(
        problem: &'a AimProblem<'a>,
        angle: f64,
        half_width: f64,
        last_tick: u64,
        pace: Pace,
    ) -> Self {
        let (first_angle, cell_angle) = (angle - half_width, 2.0 * half_width / CELLS as f64);
        let (mut barrel, turn, muzzle) =
            (unit(first_angle) * problem.aim.speed, unit(cell_angle), problem.aim.muzzle);
        let starts: [State; RAYS] = std::array::from_fn(|_| {
            let start = State { velocity: muzzle.velocity + barrel, ..muzzle };
            barrel = barrel * turn.x + left_of(barrel) * turn.y;
            start
        });
        let offset = muzzle.position - problem.aim.target;
        Self {
            problem,
            fan: match pace {
                Pace::Ticks { .. } => Fan::Ticking(Batch::new(&starts)),
                Pace::Leaps { .. } => Fan::Leaping(LeapingFan::new(&starts)),
            },
            first_angle,
            cell_angle,
            tick: 0,
            last_tick,
            pace,
            front: Front { x: [offset.x; RAYS], y: [offset.y; RAYS], time: 0.0 },
            nearness: [None; 2],
        }
    }

    /// When the latest look was taken, in seconds.
    pub fn time(&self) -> f64 {
        self.front.time
    }

    /// Flies on to the next look, and adds what it finds to `candidates`. False once the time is up.
    pub fn advance(&mut self, candidates: &mut Vec<Candidate>) -> bool {
        if self.tick >= self.last_tick {
            return false;
        }
        let stride = match self.pace {
            Pace::Ticks { coarseness } => self.tick as f64 * coarseness,
            Pace::Leaps { first, longest } => {
                first.max(LEAP_GROWTH * self.time()).min(longest) / self.problem.dt
            }
        };
        let stride = (stride as u64).clamp(1, self.last_tick - self.tick);
        let stepper = &self.problem.predictor.stepper;
        let (x, y) = match &mut self.fan {
            Fan::Ticking(batch) => {
                for _ in 0..stride {
                    batch.advance(stepper, Default::default(), &EventFilter::default());
                }
                let (x, y) = batch.states.positions();
                (&x[..RAYS], &y[..RAYS])
            }
            Fan::Leaping(fan) => {
                leap(fan, &stepper.motion(Default::default()), stride as f64 * self.problem.dt);
                (&fan.x[..], &fan.y[..])
            }
        };
        self.tick += stride;
        let time = self.tick as f64 * self.problem.dt;
        let target = self.problem.aim.target_at(time);
        let mut front = Front { time, ..self.front };
        for ray in 0..RAYS {
            (front.x[ray], front.y[ray]) = (x[ray] - target.x, y[ray] - target.y);
        }
        let (distances, covered) = measure(&self.front, &front);
        let crossed = covered.contains(&true);
        if crossed {
            for cell in (0..CELLS).filter(|&cell| covered[cell]) {
                let angles =
                    [cell, cell + 1].map(|i| self.first_angle + i as f64 * self.cell_angle);
                let found =
                    self.front.cell_to(&front, cell).candidates(angles, [self.time(), time]);
                candidates.extend(found.into_iter().flatten());
            }
        }
        self.note_graze(&front, &distances, crossed, candidates);
        self.front = front;
        // A graze is known only at the look after it, so the front must be drawing away.
        let is_receding = matches!(self.nearness, [Some(a), Some(b)] if a.distance <= b.distance);
        if is_receding && self.has_gone() {
            self.last_tick = self.tick;
        }
        true
    }

    /// Whether every shot has left the target behind for good, and all on the same side.
    fn has_gone(&self) -> bool {
        let Some(escape) = self.problem.escape.filter(Escape::has_fixed_axes) else { return false };
        let state = |ray: usize| match &self.fan {
            Fan::Ticking(batch) => batch.states.get(ray),
            Fan::Leaping(fan) => fan.get(ray),
        };
        let kept = |ray: usize| escape.kept(self.front.at(ray), &state(ray));
        // The middle shot goes straight up and is the last to come down, so it is asked first.
        let middle = kept(RAYS / 2);
        let is_clear = |axis: usize, cell: usize| {
            let width = (self.front.at(cell + 1) - self.front.at(cell)).norm();
            kept(cell)[axis] * middle[axis].signum() > BULGE * width
        };
        (0..2).any(|axis| middle[axis] != 0.0 && (0..CELLS).all(|cell| is_clear(axis, cell)))
    }

    /// The true front bulges beyond its straight sides, so one that came near the target and drew
    /// back may have touched it.
    fn note_graze(
        &mut self,
        front: &Front,
        distances: &[f64; CELLS],
        crossed: bool,
        candidates: &mut Vec<Candidate>,
    ) {
        let least = distances.iter().fold(f64::INFINITY, |a, &b| if b < a { b } else { a });
        let cell = distances.iter().position(|&distance| distance == least).unwrap_or(0);
        let width = (front.at(cell + 1) - front.at(cell)).norm();
        let travel = (front.at(cell) - self.front.at(cell)).norm();
        let distance = distances[cell].sqrt();
        let latest = Nearness {
            distance,
            slack: BULGE * width + UNSEEN * travel,
            cell,
            time: front.time,
            crossed,
        };
        let candidate = |near: &Nearness| Candidate {
            setting: self.first_angle + (near.cell as f64 + 0.5) * self.cell_angle,
            time: near.time,
            spacing: front.time - self.front.time,
            crossing: None,
        };
        if let [earlier, Some(middle)] = self.nearness {
            let is_least =
                earlier.is_none_or(|e| middle.distance < e.distance) && middle.distance <= distance;
            if is_least && middle.distance < middle.slack && !middle.crossed && !crossed {
                candidates.push(candidate(&middle));
            }
        }
        if self.tick == self.last_tick && distance < BULGE * width && !crossed {
            candidates.push(candidate(&latest));
        }
        self.nearness = [self.nearness[1], Some(latest)];
    }
}

/// For each cell, its new side's squared distance from the target, and whether it covers it.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn measure(old: &Front, new: &Front) -> ([f64; CELLS], [bool; CELLS]) {
    let (mut distances, mut covered) = ([0.0; CELLS], [false; CELLS]);
    for cell in 0..CELLS {
        distances[cell] = squared_length(nearest_on_segment(new.at(cell), new.at(cell + 1)).0);
        covered[cell] = old.cell_to(new, cell).covers_origin();
    }
    (distances, covered)
}
