//! Single trial shots, flown on the exact path.

use std::ops::RangeInclusive;

use super::Aim;
use crate::error::Result;
use crate::integrate::events::comes_down;
use crate::integrate::stepper::PredictionState;
use crate::physics::{Vector, nearest_on_segment, shorter_way, squared_length};
use crate::predict::{Caveat, Path, Predictor};

/// A shot's closest approach to the target.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pass {
    pub angle: f64,
    pub time: f64,
    pub miss: f64,
    /// The part of the miss that lies across the path, with a sign for the side.
    pub side: f64,
    /// The shot's velocity relative to the target there.
    pub closing: Vector,
    /// Whether the shot gets there before it lands.
    pub in_flight: bool,
}

/// One aiming problem.
pub(super) struct AimProblem<'a> {
    pub predictor: &'a Predictor,
    pub aim: &'a Aim,
    pub ticks: u64,
    pub dt: f64,
    ground: f64,
}

impl<'a> AimProblem<'a> {
    pub fn new(predictor: &'a Predictor, aim: &'a Aim) -> Result<Self> {
        Ok(Self {
            predictor,
            aim,
            ticks: predictor.ticks_in(aim.duration)?,
            dt: predictor.stepper.dt,
            ground: predictor.ground.map_or(f64::NEG_INFINITY, |ground| ground.min(aim.target.y)),
        })
    }

    fn path(&self, angle: f64) -> Path {
        let launch = self.aim.launch(angle);
        self.predictor.path(launch, PredictionState::new(&launch))
    }

    pub fn caveats(&self, pass: &Pass) -> Vec<Caveat> {
        let model = &self.predictor.stepper.model;
        let mut path = self.path(pass.angle);
        if model.speed_cap.is_some() || model.spin_cap.is_some() {
            path.nth((pass.time / self.dt) as usize);
        }
        path.caveats()
    }

    /// The closest approach during `window`, even if the shot has gone through the ground by then.
    pub fn pass(&self, angle: f64, window: &RangeInclusive<f64>) -> Pass {
        self.closest(angle, window, false)
    }

    /// The closest approach of the whole flight, up to its landing.
    pub fn real_pass(&self, angle: f64) -> Pass {
        self.closest(angle, &(0.0..=f64::INFINITY), true)
    }

    fn closest(&self, angle: f64, window: &RangeInclusive<f64>, stop_at_ground: bool) -> Pass {
        // The angle that is reported must be the very one that was flown.
        let angle = shorter_way(angle);
        let first = (window.start() / self.dt) as u64;
        let last = ((window.end() / self.dt).ceil() as u64).min(self.ticks);
        let middle = (window.start() + window.end()) / 2.0;
        let mut before = self.aim.launch(angle);
        // When the straight line between ticks meets the ground, and when the curve does.
        let (mut landed_at, mut stopped_at) = (f64::INFINITY, f64::INFINITY);
        // The nearest point so far, its time, and the step that it lies on.
        let mut best = (before.position - self.aim.target, 0.0, Vector::zeros());
        let mut least = f64::INFINITY;
        let mut path = self.path(angle);
        for tick in 0..last {
            let Some(after) = path.next() else { break };
            let start = tick as f64 * self.dt;
            let mut span = 1.0;
            if landed_at == f64::INFINITY && comes_down(&before, &after, self.ground) {
                let share =
                    (before.position.y - self.ground) / (before.position.y - after.position.y);
                landed_at = start + share * self.dt;
                // A hop from the ground is aloft for this share, though its line dips at once.
                let rise = before.velocity.y.max(0.0) * self.dt;
                let hop = rise / (rise + before.position.y - after.position.y);
                stopped_at = start + share.max(hop) * self.dt;
                span = if stop_at_ground { share } else { span };
            }
            if tick >= first {
                let from = before.position - self.aim.target_at(start);
                let step = after.position - self.aim.target_at(start + self.dt) - from;
                let (point, share) = nearest_on_segment(from, from + step * span);
                if squared_length(point) < least {
                    least = squared_length(point);
                    best = (point, start + share * span * self.dt, step);
                } else if start > middle && best.1 > *window.start() + self.dt {
                    // Past the time that was expected, and drawing away from a true closest point.
                    break;
                }
            }
            if stop_at_ground && landed_at < f64::INFINITY {
                break;
            }
            before = after;
        }
        let (point, time, step) = best;
        let miss = point.norm();
        Pass {
            angle,
            time,
            miss,
            side: step.perp(&point) / step.norm().max(f64::MIN_POSITIVE),
            closing: step / self.dt,
            // A target on the ground is hit as the shot lands, give or take the miss.
            in_flight: time <= stopped_at + self.dt
                && (time <= landed_at || {
                    (point + self.aim.target_at(time)).y >= self.ground - 2.0 * miss - 1e-9
                }),
        }
    }
}
