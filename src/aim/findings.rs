//! The hits that a search in free flight has found, and the solutions made from them.

use std::ops::RangeInclusive;

use super::cell::window;
use super::closest::closest;
use super::descent::{Lead, Probe};
use super::problem::{Problem, Shot};
use super::refine::Hit;
use super::settings::{Aim, HIT, Trajectory};
use super::solution::Solution;
use super::trial::Pass;
use crate::caveat::Caveat;
use crate::error::Result;
use crate::physics::shorter_way;

/// Hits whose settings differ by more than this are never the same hit.
const SAME_SETTING: f64 = 0.02;
/// How many shots look for the closest, where no scan has covered every angle.
const EVEN_SHOTS: u32 = 64;
/// The same with no gravity, where the front is a circle and each shot may fly for all the time.
const WEIGHTLESS_SHOTS: u32 = 12;

/// Which hits a search must be sure to find.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Wanted {
    Earliest,
    Latest,
    All,
}

impl Wanted {
    /// The one hit that `aim` asks for.
    pub fn of(aim: &Aim) -> Self {
        if aim.trajectory == Trajectory::Low { Self::Earliest } else { Self::Latest }
    }
}

pub(super) struct Findings<'a> {
    pub problem: &'a Problem<'a>,
    pub wanted: Wanted,
    /// No two of these are the same hit.
    pub hits: Vec<Hit>,
    /// Shots through the target that come after a landing, or that rounding keeps outside the radius.
    rejected: Vec<Hit>,
    /// Every shot that a scan flew, from which to look for the closest.
    pub passes: Vec<Pass>,
    /// Whether a scan ran out of its budget.
    pub is_cut_short: bool,
}

impl<'a> Findings<'a> {
    pub fn new(problem: &'a Problem<'a>, wanted: Wanted) -> Self {
        let (hits, rejected, passes) = Default::default();
        Self { problem, wanted, hits, rejected, passes, is_cut_short: false }
    }

    pub fn add(&mut self, mut hit: Hit) {
        // A shot that the barrel cannot fire never flies.
        hit.pass.in_flight &= self.problem.aim.allows(self.problem.shot(hit.pass.setting).angle);
        let is_outside = self.problem.aim.hit_radius.is_some_and(|radius| hit.pass.miss > radius);
        if is_outside || !hit.pass.in_flight {
            return self.rejected.push(hit);
        }
        match self.hits.iter().position(|known| self.is_same(known, &hit)) {
            Some(known) if hit.pass.miss < self.hits[known].pass.miss => self.hits[known] = hit,
            Some(_) => {}
            None => self.hits.push(hit),
        }
    }

    /// Whether two hits are one, found twice. Their times alone do not tell: a shot that closes
    /// slowly is on the target for many ticks, and rounding decides which is the nearest.
    fn is_same(&self, one: &Hit, other: &Hit) -> bool {
        let (a, b) = (one.pass, other.pass);
        let (lag, turn) = ((a.time - b.time).abs(), shorter_way(a.setting - b.setting).abs());
        let blur = 2.0 * (HIT + a.miss + b.miss) + self.problem.rounding_gap(a.setting, a.time);
        let is_near = lag < self.problem.dt || lag * a.closing.norm().min(b.closing.norm()) < blur;
        turn < SAME_SETTING && is_near && one.is_direct == other.is_direct
    }

    /// Whether a hit has been found among these settings and times, even one that was rejected.
    pub fn knows_hit(&self, settings: RangeInclusive<f64>, times: RangeInclusive<f64>) -> bool {
        let mut passes = self.hits.iter().chain(&self.rejected).map(|hit| &hit.pass);
        passes.any(|pass| settings.contains(&pass.setting) && times.contains(&pass.time))
    }

    /// The time of the earliest hit so far.
    pub fn earliest(&self) -> f64 {
        self.hits.iter().map(|hit| hit.pass.time).fold(f64::INFINITY, f64::min)
    }

    /// The hits that were wanted, in order; or else the closest shot alone.
    pub fn solutions(mut self) -> Result<Vec<Solution>> {
        let mut solutions =
            if self.hits.is_empty() { vec![self.closest()?] } else { self.chosen() };
        for solution in solutions.iter_mut().filter(|_| self.is_cut_short) {
            solution.caveats.push(Caveat::SearchCutShort);
        }
        Ok(solutions)
    }

    /// The hits that were wanted, in order, with no search for the closest shot if there are none.
    pub fn wanted_hits(self) -> Result<Vec<Solution>> {
        if self.hits.is_empty() { Ok(Vec::new()) } else { self.solutions() }
    }

    fn chosen(&mut self) -> Vec<Solution> {
        let by_angle = self.problem.is_by_angle();
        let order = |hit: &Hit| if by_angle { hit.pass.time } else { hit.pass.setting };
        self.hits.sort_by(|a, b| order(a).total_cmp(&order(b)));
        let count = self.hits.len();
        let chosen = match self.wanted {
            Wanted::All => 0..count,
            Wanted::Latest if by_angle => count - 1..count,
            _ => 0..1,
        };
        let solution = |index: usize| {
            let Hit { pass, is_direct } = self.hits[index];
            let arc = match by_angle {
                true if is_direct && index == 0 => Trajectory::Low,
                true => Trajectory::High,
                false => self.problem.arc_of(&pass),
            };
            self.problem.free_solution(&pass, true).on_arc(arc)
        };
        chosen.map(solution).collect()
    }

    fn closest(&mut self) -> Result<Solution> {
        let (problem, passes) = (self.problem, &mut self.passes);
        if passes.is_empty() {
            let is_weightless = problem.escape.is_some_and(|escape| escape.down.is_none());
            let count = if is_weightless { WEIGHTLESS_SHOTS } else { EVEN_SHOTS };
            passes.extend(problem.unknown.spread(count).map(|setting| problem.whole_pass(setting)));
        }
        passes.sort_by(|a, b| a.setting.total_cmp(&b.setting).then(a.miss.total_cmp(&b.miss)));
        passes.dedup_by_key(|pass| pass.setting);
        // "Out of reach" would be a guess, if a custom force that is not finite cut shots short.
        if let Some((pass, tick)) = passes.iter().find_map(|pass| Some((pass, pass.diverged_in?))) {
            let launch = problem.launch(pass.setting);
            let before = problem.predictor.predict(launch)?.take(tick as usize).last();
            problem.predictor.check_force(&before.unwrap_or(launch), tick)?;
        }
        let pass = closest(problem, passes);
        let hits = pass.miss <= problem.aim.tolerance();
        let rounded_out = self.rejected.iter().map(|hit| hit.pass).filter(|pass| pass.in_flight);
        Ok(match rounded_out.reduce(Pass::nearer).filter(|_| !hits) {
            Some(near) => Solution { hits, ..problem.free_solution(&near.nearer(pass), true) },
            None => problem.free_solution(&pass, hits),
        })
    }
}

impl Problem<'_> {
    /// The solution for `lead`, with no caveats.
    pub fn solution(&self, lead: Lead, hits: bool) -> Solution {
        let Probe { shot, time, miss, bounces, .. } = lead.probe;
        let (angle, speed) = (shorter_way(shot.angle), shot.speed);
        let launch = self.aim.launch(speed, angle);
        let (velocity, heading) = (launch.velocity(), launch.heading);
        let (arc, caveats) = (lead.arc.unwrap_or(self.aim.trajectory), Vec::new());
        Solution {
            hits,
            angle,
            speed,
            velocity,
            heading,
            launch,
            time,
            miss,
            arc,
            bounces,
            caveats,
            lead,
        }
    }

    /// The solution for `pass`, with the caveats of free flight. `in_reach` is for a shot that is on the target, or
    /// that only rounding keeps from it.
    pub fn free_solution(&self, pass: &Pass, in_reach: bool) -> Solution {
        // Only a game's own world has anything to notice along the path.
        let path = self.predictor.sleep.map(|_| self.predictor.predict(self.launch(pass.setting)));
        let mut caveats = path.and_then(Result::ok).map_or_else(Vec::new, |mut path| {
            path.nth((pass.time / self.dt) as usize);
            path.caveats()
        });
        let is_engine = self.predictor.stepper.integrator.is_engine();
        let is_coarse = in_reach && is_engine && pass.miss > self.aim.tolerance();
        if is_coarse && !caveats.contains(&Caveat::Coarse) {
            caveats.push(Caveat::Coarse);
        }
        let lead = Lead::new(self, Probe::of_pass(self, self.shot(pass.setting), pass));
        Solution {
            caveats,
            ..self.solution(Lead { is_coarse, arc: Some(self.aim.trajectory), ..lead }, in_reach)
        }
    }

    /// Which arc `shot` would be on in free flight.
    pub fn launch_arc(&self, shot: Shot) -> Trajectory {
        let problem = self.at_speed(shot.speed);
        problem.arc_of(&problem.whole_pass(shot.angle))
    }

    /// Which arc a hit is on, from the side to which a slightly turned barrel moves it.
    pub fn arc_of(&self, pass: &Pass) -> Trajectory {
        // In radians: enough to outweigh rounding, and too little to reach the other arc.
        const TURN: f64 = 1e-3;
        let (Shot { speed, angle }, window) =
            (self.shot(pass.setting), window(pass.time, self.dt, self.dt));
        let side = self.at_speed(speed).pass(angle + TURN, &window).side;
        if side < pass.side { Trajectory::High } else { Trajectory::Low }
    }
}
