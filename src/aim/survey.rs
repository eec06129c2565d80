//! A fan of trial shots, flown together, that shows roughly where the hits are.
//!
//! At any moment the shots form a front. Seen from the target, two neighbouring shots sweep out a
//! four-sided cell between two looks, and a hit lies wherever a cell covers the target.

use multiversion::multiversion;

use super::trial::AimProblem;
use crate::integrate::columns::{EventFilter, StateColumns};
use crate::integrate::stepper::{Formation, Stepper};
use crate::physics::{
    Integrator, State, Vector, left_of, nearest_on_segment, squared_length, unit,
};

/// Cells across the fan.
pub(super) const CELLS: usize = 31;
const RAYS: usize = CELLS + 1;

/// Somewhere to look more closely.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub angle: f64,
    pub time: f64,
    /// The time between the two looks that found it, in seconds.
    pub spacing: f64,
    /// For a cell that covers the target: how the shot's position changes with the angle, in
    /// m/rad, and the way that it is moving. For a front that only came near and drew back, none.
    pub crossing: Option<[Vector; 2]>,
}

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

pub(super) struct Survey<'a> {
    problem: &'a AimProblem<'a>,
    stepper: Stepper,
    formation: Formation,
    states: StateColumns,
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
        let (mut stepper, aim) = (problem.predictor.stepper, problem.aim);
        let (pull, drag) = (stepper.motion.held.norm(), stepper.motion.drag);
        let fastest = aim.speed + aim.muzzle.speed() + stepper.motion.wind.norm();
        // Seconds in which the velocity could change by as much as the muzzle speed.
        let change_time = aim.speed / (2.0 * pull + drag.k * fastest * fastest);
        let is_free = stepper.model.linear_damping == 0.0
            && stepper.model.inverse_mass.min() > 0.0
            && stepper.model.speed_cap.is_none_or(|cap| fastest + pull * aim.duration < cap.into());
        let longest_ticks = if stepper.integrator.is_error_controlled() { 0.2 } else { 0.02 };
        let mut pace = Pace::Ticks { coarseness: 0.1 };
        if is_free && drag.is_plain() && problem.dt < longest_ticks * change_time {
            stepper.integrator = Integrator::Rk4;
            let closing = fastest + aim.target_velocity.norm();
            let first = (aim.target - aim.muzzle.position).norm() / closing;
            pace = Pace::Leaps { first: first.max(problem.dt), longest: 0.35 * change_time };
        }
        let half_turn = std::f64::consts::PI;
        // The seam is straight down, where hits are rarest.
        Self::new(problem, stepper, half_turn / 2.0, half_turn, problem.ticks, pace)
    }

    /// Within `half_width` of `angle`, on the exact path, until `time`.
    pub fn around(problem: &'a AimProblem<'a>, angle: f64, half_width: f64, time: f64) -> Self {
        let last_tick = ((time / problem.dt).ceil() as u64).min(problem.ticks);
        Self::new(
            problem,
            problem.predictor.stepper,
            angle,
            half_width,
            last_tick,
            Pace::Ticks { coarseness: 0.0 },
        )
    }

    fn new(
        problem: &'a AimProblem<'a>,
        stepper: Stepper,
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
            formation: Formation::new(&stepper, &starts),
            stepper,
            states: StateColumns::new(&starts),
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
                first.max(0.4 * self.time()).min(longest) / self.problem.dt
            }
        };
        let stride = (stride as u64).clamp(1, self.last_tick - self.tick);
        let steps = if matches!(self.pace, Pace::Leaps { .. }) { 1 } else { stride };
        self.stepper.dt = self.problem.dt * (stride / steps) as f64;
        for _ in 0..steps {
            self.formation.advance(
                &self.stepper,
                &mut self.states,
                &EventFilter::default(),
                &mut Vec::new(),
            );
        }
        self.tick += stride;
        let time = self.tick as f64 * self.problem.dt;
        let target = self.problem.aim.target_at(time);
        let front = Front {
            x: std::array::from_fn(|ray| self.states.x[ray] - target.x),
            y: std::array::from_fn(|ray| self.states.y[ray] - target.y),
            time,
        };
        let (distances, covered) = measure(&self.front, &front);
        let crossed = covered.contains(&true);
        if crossed {
            let cells = (0..CELLS).filter(|&cell| covered[cell]);
            candidates.extend(cells.flat_map(|cell| self.covers(&front, cell)));
        }
        self.note_graze(&front, &distances, crossed, candidates);
        self.front = front;
        true
    }

    /// The candidates from the two triangles of one cell.
    fn covers(&self, front: &Front, cell: usize) -> impl Iterator<Item = Candidate> + use<> {
        let (old, spacing) = (&self.front, front.time - self.front.time);
        // Each triangle has a corner, a side across the fan and a side along a ray.
        let halves = [(old, front, cell, cell + 1, 1.0), (front, old, cell + 1, cell, -1.0)];
        let candidates =
            halves.map(|(here, there, ray, neighbour, sign): (&Front, &Front, _, _, f64)| {
                let corner = here.at(ray);
                let (across, along) = (here.at(neighbour) - corner, there.at(ray) - corner);
                let area = across.perp(&along);
                let (u, v) = (along.perp(&corner) / area, corner.perp(&across) / area);
                (u >= 0.0 && v >= 0.0 && u + v <= 1.0).then(|| {
                    let later = if sign > 0.0 { v } else { 1.0 - v };
                    let width = |front: &Front| front.at(cell + 1) - front.at(cell);
                    Candidate {
                        angle: self.first_angle + (ray as f64 + sign * u) * self.cell_angle,
                        time: old.time + later * spacing,
                        spacing,
                        crossing: Some([
                            width(old).lerp(&width(front), later) / self.cell_angle,
                            along * sign,
                        ]),
                    }
                })
            });
        candidates.into_iter().flatten()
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
        let nearest =
            |best: usize, cell: usize| if distances[cell] < distances[best] { cell } else { best };
        let cell = (1..CELLS).fold(0, nearest);
        let width = (front.at(cell + 1) - front.at(cell)).norm();
        let travel = (front.at(cell) - self.front.at(cell)).norm();
        let distance = distances[cell].sqrt();
        let latest = Nearness {
            distance,
            slack: 0.25 * width + 0.6 * travel,
            cell,
            time: front.time,
            crossed,
        };
        let candidate = |near: &Nearness| Candidate {
            angle: self.first_angle + (near.cell as f64 + 0.5) * self.cell_angle,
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
        if self.tick == self.last_tick && distance < 0.25 * width && !crossed {
            candidates.push(candidate(&latest));
        }
        self.nearness = [self.nearness[1], Some(latest)];
    }
}

/// For each cell, its new side's squared distance from the target, and whether it covers it.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn measure(old: &Front, new: &Front) -> ([f64; CELLS], [bool; CELLS]) {
    // The origin is inside a triangle when it sees all three sides turn the same way.
    let inside = |a: Vector, b: Vector, c: Vector| {
        let turn = |p: Vector, q: Vector| p.x * q.y - p.y * q.x;
        let (ab, bc, ca) = (turn(a, b), turn(b, c), turn(c, a));
        (((ab >= 0.0) & (bc >= 0.0) & (ca >= 0.0)) | ((ab <= 0.0) & (bc <= 0.0) & (ca <= 0.0)))
            & (ab + bc + ca != 0.0)
    };
    let (mut distances, mut covered) = ([0.0; CELLS], [false; CELLS]);
    for cell in 0..CELLS {
        let (a, b, c, d) = (old.at(cell), old.at(cell + 1), new.at(cell), new.at(cell + 1));
        distances[cell] = squared_length(nearest_on_segment(c, d).0);
        covered[cell] = inside(a, b, c) | inside(d, c, b);
    }
    (distances, covered)
}
