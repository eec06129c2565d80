//! One shot through a level, relative to the target.

use crate::aim::descent::{Probe, Standing};
use crate::aim::problem::{Problem, Shot};
use crate::aim::trial::{Nearest, Pass};
use crate::forecast::Forecast;
use crate::physics::{Vector, squared_length};

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Trial {
    pub pass: Pass,
    pub hits: bool,
    /// The bounces before the closest approach.
    pub bounces: u32,
    /// Whether something is known to stop it before its closest approach.
    pub is_blocked: bool,
    /// Whether it is nearest the target at the very end of the path.
    pub ends_nearest: bool,
    /// Whether estimates have proved wrong near it, so that its neighbours need exact forecasts.
    pub is_doubted: bool,
    /// The length of the whole path, in metres.
    pub length: f64,
    /// The middle and the end of each leg between bounces.
    landmarks: Vec<Vector>,
    /// The path's crossings of the ray from the target along +x; anticlockwise ones count up.
    crossings: i32,
}

/// Follows a path point by point, and makes a [`Trial`] of it.
pub(super) struct Tracer<'a> {
    problem: &'a Problem<'a>,
    /// Relative to the target.
    points: Vec<Vector>,
    /// The time of the latest point, in seconds.
    time: f64,
    nearest: Nearest,
    /// Whether it has hit and gone by. The first pass that hits is the one that counts.
    has_passed: bool,
    length: f64,
    crossings: i32,
    /// The tick and the time of each bounce.
    turns: Vec<(usize, f64)>,
}

impl<'a> Tracer<'a> {
    /// Follows `forecast` up to the hit that would be one more than `most_bounces`.
    pub fn new<T>(problem: &'a Problem<'a>, forecast: &Forecast<T>, most_bounces: u32) -> Self {
        let mut bounces = forecast.hits.chunk_by(|a, b| a.time == b.time).map(|hits| &hits[0]);
        let turns = bounces.by_ref().take(most_bounces as usize).map(|hit| (hit.tick, hit.time));
        let start = forecast.states[0].position - problem.target_at(0.0);
        // Enough for ten seconds at 60 Hz.
        let mut points = Vec::with_capacity(problem.ticks.min(600) as usize + 1);
        points.push(start);
        let mut tracer = Self {
            problem,
            points,
            time: 0.0,
            nearest: Nearest::new(start),
            has_passed: false,
            length: 0.0,
            crossings: 0,
            turns: turns.collect(),
        };
        let stop = bounces.next();
        let ticks = stop.map_or(forecast.states.len(), |hit| hit.tick);
        let landed = forecast.landing.map_or(f64::INFINITY, |landing| landing.time);
        for (tick, state) in forecast.states[..ticks].iter().enumerate().skip(1) {
            tracer.add(state.position, (tick as f64 * problem.dt).min(landed));
        }
        stop.inspect(|hit| _ = tracer.add(hit.position.into(), hit.time));
        tracer
    }

    /// Goes on to `position` at `time`. Returns that point relative to the target.
    #[inline(always)]
    pub fn add(&mut self, position: Vector, time: f64) -> Vector {
        let (from, to) = (self.latest(), position - self.problem.target_at(time));
        self.length += squared_length(to - from).sqrt();
        self.crossings += crossing(from, to);
        // A step that leads away from the target comes no nearer than the one before it did.
        let may_be_nearer = self.points.len() == 1 || from.dot(&(to - from)) < 0.0;
        let span = time - self.time;
        if !(self.has_passed
            || may_be_nearer && self.nearest.update(from, to - from, 1.0, self.time, span))
        {
            self.has_passed = self.nearest.squared_miss <= self.problem.aim.tolerance().powi(2);
        }
        self.points.push(to);
        self.time = time;
        to
    }

    /// The latest point, relative to the target.
    #[inline(always)]
    pub fn latest(&self) -> Vector {
        self.points[self.points.len() - 1]
    }

    pub fn finish(self, setting: f64) -> Trial {
        let (problem, last) = (self.problem, self.points.len() - 1);
        let pass = self.nearest.pass(setting, problem.dt);
        let ends = self.turns.iter().map(|&(tick, _)| tick.min(last)).chain([last]);
        let starts = [0].into_iter().chain(ends.clone());
        let marks = starts.zip(ends).flat_map(|(start, end)| [(start + end) / 2, end]);
        Trial {
            pass,
            hits: pass.miss <= problem.aim.tolerance(),
            bounces: self.turns.partition_point(|&(_, time)| time < pass.time) as u32,
            is_blocked: false,
            ends_nearest: pass.time >= self.time - problem.dt / 2.0,
            is_doubted: false,
            length: self.length,
            landmarks: marks.map(|index| self.points[index]).collect(),
            crossings: self.crossings,
        }
    }
}

impl Trial {
    pub fn probe(&self, problem: &Problem, shot: Shot) -> Probe {
        let standing = if self.is_blocked { Standing::Blocked } else { Standing::Valid };
        Probe { bounces: self.bounces, standing, ..Probe::of_pass(problem, shot, &self.pass) }
    }

    pub fn blocked(self) -> Self {
        Self { is_blocked: true, hits: false, ..self }
    }

    /// This path, with the closest approach of a better flight of the same launch.
    pub fn with_pass_of(self, better: &Self) -> Self {
        Self { pass: better.pass, hits: better.hits, bounces: better.bounces, ..self }
    }

    fn landmark(&self, index: usize) -> Vector {
        self.landmarks[index.min(self.landmarks.len() - 1)]
    }

    /// The distance from the target to the nearest bounce; or to the path's end, if it has none.
    pub fn nearest_bounce(&self) -> f64 {
        let bounces = (self.landmarks.len() / 2 - 1).max(1);
        (0..bounces).map(|leg| self.landmark(2 * leg + 1).norm()).fold(f64::MAX, f64::min)
    }

    /// How far apart two paths get.
    pub fn spread(&self, other: &Self) -> f64 {
        let indices = 0..self.landmarks.len().max(other.landmarks.len());
        indices.map(|at| (self.landmark(at) - other.landmark(at)).norm()).fold(0.0, f64::max)
    }

    /// Whether the two paths, with their ends joined, wind round the target. If one turns smoothly
    /// into the other, it must then pass over the target on the way.
    pub fn encloses_with(&self, other: &Self) -> bool {
        let join = crossing(self.landmark(usize::MAX), other.landmark(usize::MAX));
        self.crossings + join != other.crossings
    }
}

/// A segment's part in a winding number round the origin.
#[inline]
fn crossing(from: Vector, to: Vector) -> i32 {
    match (from.y <= 0.0, to.y <= 0.0) {
        (true, false) => i32::from(from.perp(&to) > 0.0),
        (false, true) => -i32::from(from.perp(&to) < 0.0),
        _ => 0,
    }
}

#[test]
fn crossings_add_up_to_the_winding_number() {
    let winding = |corners: [[f64; 2]; 3]| -> i32 {
        (0..3).map(|i| crossing(corners[i].into(), corners[(i + 1) % 3].into())).sum()
    };
    assert_eq!(winding([[1.0, 0.0], [-1.0, 1.0], [-1.0, -1.0]]), 1);
    assert_eq!(winding([[1.0, 0.0], [-1.0, -1.0], [-1.0, 1.0]]), -1);
    assert_eq!(winding([[3.0, 0.0], [1.0, 1.0], [1.0, -1.0]]), 0);
}
