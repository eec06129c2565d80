//! One flown shot, as the search sees it: from the target.

use crate::aim::{Aim, Solution};
use crate::forecast::{Forecast, bounces_in};
use crate::physics::{Vector, nearest_on_segment, squared_length};

/// How the barrel is set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Launch {
    pub speed: f64,
    pub angle: f64,
}

impl Launch {
    pub fn of(solution: &Solution) -> Self {
        Self { speed: solution.speed, angle: solution.angle }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Trial {
    pub launch: Launch,
    /// The closest approach, and when that is.
    pub miss: f64,
    pub time: f64,
    /// The part of the miss that lies across the path, with a sign for the side.
    pub side: f64,
    /// Before the closest approach.
    pub bounces: u32,
    /// Whether something is known to stop it before that.
    pub is_blocked: bool,
    /// Of the whole path.
    pub length: f64,
    /// The middle and the end of each leg between bounces.
    landmarks: Vec<Vector>,
    /// The path's crossings of the ray from the target along +x; anticlockwise ones count up.
    crossings: i32,
}

impl Trial {
    /// Judges `forecast` up to the hit that would be one more than `most_bounces`.
    pub fn new<T>(
        aim: &Aim,
        launch: Launch,
        forecast: &Forecast<T>,
        dt: f64,
        most_bounces: u32,
    ) -> Self {
        let mut bounces = forecast.hits.chunk_by(|a, b| a.time == b.time).map(|hits| &hits[0]);
        let turns: Vec<usize> =
            bounces.by_ref().take(most_bounces as usize).map(|hit| hit.tick).collect();
        let stop = bounces.next();
        let ticks = stop.map_or(forecast.states.len(), |hit| hit.tick);
        let landed = forecast.landing.map_or(f64::INFINITY, |landing| landing.time);
        let points: Vec<(Vector, f64)> = (forecast.states[..ticks].iter().enumerate())
            .map(|(tick, state)| (state.position, (tick as f64 * dt).min(landed)))
            .chain(stop.map(|hit| (hit.position.into(), hit.time)))
            .map(|(position, time)| (position - aim.target_at(time), time))
            .collect();

        let (mut nearest, mut time, mut heading) = (points[0].0, 0.0, Vector::zeros());
        let (mut length, mut crossings, mut has_passed) = (0.0, 0, false);
        let tolerance = aim.tolerance();
        for (&(from, start), &(to, end)) in points.iter().zip(&points[1..]) {
            length += squared_length(to - from).sqrt();
            crossings += crossing(from, to);
            let (point, share) = nearest_on_segment(from, to);
            if !has_passed && squared_length(point) < squared_length(nearest) {
                (nearest, time, heading) = (point, start + share * (end - start), to - from);
            } else {
                // The first pass that hits is the one that counts.
                has_passed |= squared_length(nearest) <= tolerance * tolerance;
            }
        }

        let last = points.len() - 1;
        let ends = turns.iter().map(|&tick| tick.min(last)).chain([last]);
        let starts = [0].into_iter().chain(ends.clone());
        let marks = starts.zip(ends).flat_map(|(start, end)| [(start + end) / 2, end]);
        let earlier = forecast.hits.partition_point(|hit| hit.time < time);
        Self {
            launch,
            miss: nearest.norm(),
            time,
            side: heading.perp(&nearest) / heading.norm().max(f64::MIN_POSITIVE),
            bounces: bounces_in(&forecast.hits[..earlier]).min(most_bounces),
            is_blocked: false,
            length,
            landmarks: marks.map(|index| points[index].0).collect(),
            crossings,
        }
    }

    pub fn blocked(self) -> Self {
        Self { is_blocked: true, ..self }
    }

    /// This path, with the closest approach of a better flight of the same launch.
    pub fn with_pass_of(self, better: &Self) -> Self {
        let Self { miss, time, side, bounces, .. } = *better;
        Self { miss, time, side, bounces, ..self }
    }

    fn landmark(&self, index: usize) -> Vector {
        self.landmarks[index.min(self.landmarks.len() - 1)]
    }

    /// How far apart two paths get.
    pub fn spread(&self, other: &Self) -> f64 {
        let indices = 0..self.landmarks.len().max(other.landmarks.len());
        indices.map(|at| (self.landmark(at) - other.landmark(at)).norm()).fold(0.0, f64::max)
    }

    /// Whether the two paths, with their ends joined, go round the target. If one turns smoothly
    /// into the other, it must then pass over the target on the way.
    pub fn encloses_with(&self, other: &Self) -> bool {
        let join = crossing(self.landmark(usize::MAX), other.landmark(usize::MAX));
        self.crossings + join != other.crossings
    }
}

#[inline]
fn crossing(from: Vector, to: Vector) -> i32 {
    match (from.y <= 0.0, to.y <= 0.0) {
        (true, false) => i32::from(from.perp(&to) > 0.0),
        (false, true) => -i32::from(from.perp(&to) < 0.0),
        _ => 0,
    }
}
