//! How near the cannon's shots really come to the target.

use std::collections::BTreeMap;

use dragline::{BodyId, State};

use super::Lane;

/// In metres. A shot hits a target that it touches, or else comes within this of.
const LEAST_HIT_RADIUS: f64 = 0.05;

/// A shot's closest approach so far, along straight lines between ticks.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    /// In metres.
    pub miss: f64,
    pub is_hit: bool,
    /// When it was closest, and where the two then were.
    pub time: f64,
    pub shot: [f64; 2],
    pub target: [f64; 2],
    /// Whether it can be reported: the shot has hit, or can come no nearer.
    is_settled: bool,
}

#[derive(Default)]
pub struct Passes(BTreeMap<BodyId, Pass>);

impl Passes {
    /// That of the latest shot to have hit or missed.
    pub fn latest(&self) -> Option<&Pass> {
        self.0.values().rev().find(|pass| pass.is_settled)
    }

    /// Takes in the tick that began at `start`.
    pub(super) fn watch(&mut self, lane: &Lane, start: f64) {
        let (target, now) = (lane.flight.scenario.setup.target, lane.flight.simulation.time());
        self.0.retain(|id, _| lane.trails.contains_key(id));
        for &id in lane.trails.keys() {
            let body = lane.flight.bodies_of(id).next();
            let (Some(body), Some(from)) = (body, lane.previous_position(id)) else { continue };
            let (to, best) = (body.state().position(), self.0.get(&id).copied());
            let span = body.outcome().landing.map_or(now, |landing| landing.time) - start;
            if span < 0.0 || best.is_some_and(|best| best.is_hit && best.is_settled) {
                continue;
            }
            let launch = lane.flight.member(id).and_then(|member| member.launch.as_ref());
            let radius = body.body().solid().map_or(0.0, |solid| solid.radius());
            let reach = (radius + target.radius).max(LEAST_HIT_RADIUS);
            if let Some(shot) = launch.map(|it| &it.shot).filter(|it| it.must_stop()) {
                // Such a shot is judged only by where it ends.
                if best.is_none() && (!body.is_flying() || (shot.at_rest && from == to)) {
                    let (time, mark) = (start + span, target.at(start + span));
                    let miss = body.state().distance_to(&State::at(mark));
                    let is_hit = miss <= reach;
                    self.0.insert(
                        id,
                        Pass { miss, is_hit, time, shot: to, target: mark, is_settled: true },
                    );
                }
                continue;
            }
            let mark = target.at(start);
            let (miss, share) = target.closest_approach([from, to], start, span);
            let mut pass = best.filter(|best| best.miss <= miss).unwrap_or(Pass {
                miss,
                is_hit: miss <= reach,
                time: start + share * span,
                shot: [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share),
                target: [0, 1].map(|axis| mark[axis] + target.velocity[axis] * share * span),
                is_settled: false,
            });
            // A high arc draws away before it comes down, so a miss waits until the shot is falling
            // and, if it has a ground to fall to, until it is as low as the target.
            let is_low = body.body().ground().is_none() || to[1] <= mark[1] + reach;
            let is_past = share < 1.0 && (pass.is_hit || (is_low && to[1] <= from[1]));
            pass.is_settled |= is_past || !body.is_flying() || from == to;
            self.0.insert(id, pass);
        }
    }
}
