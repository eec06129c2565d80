//! One shot through a level, relative to the target.

use crate::aim::problem::Problem;
use crate::aim::trial::{Nearest, Pass};
use crate::forecast::{Forecast, bounces_in};
use crate::physics::{Vector, squared_length};

#[derive(Clone, Debug)]
pub(super) struct Trial {
    pub pass: Pass,
    pub hits: bool,
    /// The bounces before the closest approach.
    pub bounces: u32,
    /// Whether something is known to stop it before its closest approach.
    pub is_blocked: bool,
    /// The length of the whole path, in metres.
    pub length: f64,
    /// The middle and the end of each leg between bounces.
    landmarks: Vec<Vector>,
    /// The path's crossings of the ray from the target along +x; anticlockwise ones count up.
    crossings: i32,
}

impl Trial {
    /// Judges `forecast` up to the hit that would be one more than `most_bounces`.
    pub fn new<T>(
        problem: &Problem,
        setting: f64,
        forecast: &Forecast<T>,
        most_bounces: u32,
    ) -> Self {
        let mut bounces = forecast.hits.chunk_by(|a, b| a.time == b.time).map(|hits| &hits[0]);
        let turns: Vec<usize> =
            bounces.by_ref().take(most_bounces as usize).map(|hit| hit.tick).collect();
        let stop = bounces.next();
        let ticks = stop.map_or(forecast.states.len(), |hit| hit.tick);
        let landed = forecast.landing.map_or(f64::INFINITY, |landing| landing.time);
        let points: Vec<(Vector, f64)> = (forecast.states[..ticks].iter().enumerate())
            .map(|(tick, state)| (state.position, (tick as f64 * problem.dt).min(landed)))
            .chain(stop.map(|hit| (hit.position.into(), hit.time)))
            .map(|(position, time)| (position - problem.aim.target_at(time), time))
            .collect();

        let (mut nearest, tolerance) = (Nearest::new(points[0].0), problem.aim.tolerance());
        let (mut length, mut crossings, mut has_passed) = (0.0, 0, false);
        for (&(from, start), &(to, end)) in points.iter().zip(&points[1..]) {
            length += squared_length(to - from).sqrt();
            crossings += crossing(from, to);
            // The first pass that hits is the one that counts.
            if !has_passed && !nearest.update(from, to - from, 1.0, start, end - start) {
                has_passed = nearest.squared_miss <= tolerance * tolerance;
            }
        }

        let (pass, last) = (nearest.pass(setting, problem.dt), points.len() - 1);
        let ends = turns.iter().map(|&tick| tick.min(last)).chain([last]);
        let starts = [0].into_iter().chain(ends.clone());
        let marks = starts.zip(ends).flat_map(|(start, end)| [(start + end) / 2, end]);
        let earlier = forecast.hits.partition_point(|hit| hit.time < pass.time);
        Self {
            pass,
            hits: pass.miss <= tolerance,
            bounces: bounces_in(&forecast.hits[..earlier]).min(most_bounces),
            is_blocked: false,
            length,
            landmarks: marks.map(|index| points[index].0).collect(),
            crossings,
        }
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
