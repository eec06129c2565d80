//! Finds the hits of one problem, and says which of them were asked for.

use std::f64::consts::PI;

use super::Solution;
use super::cell::Candidate;
use super::closest;
use super::problem::{AimProblem, Unknown};
use super::refine::{Crossing, Hit, refine};
use super::scan;
use super::settings::{HIT, Trajectory};
use super::survey::Survey;
use super::trial::Pass;
use crate::caveat::Caveat;
use crate::error::Result;
use crate::physics::shorter_way;

/// How many times a survey may narrow. Each is about ten times finer than the last, and after three
/// a cell's straight sides are well within a millimetre of the true front.
const DEEPEST: u32 = 3;
/// How many candidates that do not refine at once are looked into. A target that rides along the
/// front gives such candidates without end.
const MOST_EFFORT: u32 = 48;
/// A graze this near another hit, in radians and as a share of its time, is that hit again.
const GRAZE_WIDTH: f64 = 0.02;

/// Which hits a search must be sure to find.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Wanted {
    Earliest,
    Latest,
    All,
}

/// What a search has found so far.
pub(super) struct Findings<'a> {
    pub problem: &'a AimProblem<'a>,
    pub wanted: Wanted,
    /// No two of these are the same hit.
    pub hits: Vec<Hit>,
    /// The nearest of the shots that only rounding keeps outside the aim's radius.
    just_outside: Option<Pass>,
    /// The shots that a scan flew, from which to look for the closest.
    pub spread: Vec<Pass>,
    /// Whether a scan ran out of its budget.
    pub is_cut_short: bool,
    effort_left: u32,
}

impl<'a> Findings<'a> {
    pub fn search(problem: &'a AimProblem<'a>, wanted: Wanted) -> Self {
        let (hits, spread) = (Vec::new(), Vec::new());
        let mut findings = Self {
            problem,
            wanted,
            hits,
            just_outside: None,
            spread,
            is_cut_short: false,
            effort_left: MOST_EFFORT,
        };
        let (aim, by_angle) = (problem.aim, matches!(problem.unknown, Unknown::Angle));
        if (aim.target - aim.muzzle.position).norm() < HIT.min(aim.tolerance()) {
            // Every shot hits a target on the muzzle. Straight up is the one that is always free.
            let pass = problem.pass(if by_angle { PI / 2.0 } else { 0.0 }, &(0.0..=0.0));
            findings.add(Hit { pass, crossing: Crossing::Direct });
        } else if by_angle && problem.is_uniform() {
            findings.survey();
        } else {
            scan::run(&mut findings);
        }
        findings
    }

    /// Keeps `hit` if it happens, counts as a hit, and is new.
    pub fn add(&mut self, hit: Hit) {
        let pass = hit.pass;
        if !pass.in_flight {
            return;
        }
        if self.problem.aim.hit_radius.is_some_and(|radius| pass.miss > radius) {
            let nearer = self.just_outside.filter(|other| other.miss < pass.miss);
            self.just_outside = nearer.or(Some(pass));
            return;
        }
        match self.hits.iter().position(|known| self.is_same(known, &hit)) {
            Some(known) if pass.miss < self.hits[known].pass.miss => self.hits[known] = hit,
            Some(_) => {}
            None => self.hits.push(hit),
        }
    }

    /// Whether two hits are one, found twice. Their times alone do not tell: a shot that closes
    /// slowly is on the target for many ticks, and rounding decides which is the nearest.
    fn is_same(&self, one: &Hit, other: &Hit) -> bool {
        let (a, b) = (one.pass, other.pass);
        let (lag, turn) = ((a.time - b.time).abs(), shorter_way(a.setting - b.setting).abs());
        if one.crossing == Crossing::Graze || other.crossing == Crossing::Graze {
            return turn < GRAZE_WIDTH && lag <= GRAZE_WIDTH * a.time + self.problem.dt;
        }
        let blur = 2.0 * (HIT + a.miss + b.miss) + self.problem.rounding_gap(a.setting, a.time);
        let is_near = lag < self.problem.dt || lag * a.closing.norm().min(b.closing.norm()) < blur;
        turn < GRAZE_WIDTH && is_near && one.crossing == other.crossing
    }

    /// The time of the earliest hit so far.
    pub fn earliest(&self) -> f64 {
        self.hits.iter().map(|hit| hit.pass.time).fold(f64::INFINITY, f64::min)
    }

    /// Follows a survey's candidates in order of preference, until none is left that could matter.
    fn survey(&mut self) {
        let mut survey = Survey::all_round(self.problem);
        let mut candidates = Vec::new();
        while survey.advance(&mut candidates) {
            if self.wanted == Wanted::Latest {
                continue;
            }
            for candidate in candidates.drain(..) {
                self.follow(&candidate, survey.cell_angle, 0);
            }
            if self.wanted == Wanted::Earliest && self.earliest() < survey.time() {
                return;
            }
        }
        for candidate in candidates.iter().rev() {
            // A lone direct hit is the low arc only if nothing comes before it.
            let knows_arc = |hit: &Hit| hit.crossing == Crossing::Reversed || self.hits.len() > 1;
            let end = *candidate.window(self.problem.dt).end();
            if !self.hits.iter().any(|hit| hit.pass.time > end && knows_arc(hit)) {
                self.follow(candidate, survey.cell_angle, 0);
            }
        }
    }

    fn follow(&mut self, candidate: &Candidate, cell_angle: f64, depth: u32) {
        if let Some(hit) = refine(self.problem, candidate, cell_angle) {
            return self.add(hit);
        }
        let Some(left) = self.effort_left.checked_sub(1) else { return };
        self.effort_left = left;
        let (angle, window) = (candidate.setting, candidate.window(self.problem.dt));
        if depth < DEEPEST {
            // Its own cell and both neighbours, from a quarter before its window to a quarter after.
            let mut survey =
                Survey::around(self.problem, angle, 1.5 * cell_angle, 1.25 * window.end());
            let mut candidates = Vec::new();
            while survey.advance(&mut candidates) {}
            candidates.retain(|finer| finer.time > 0.75 * window.start());
            for finer in &candidates {
                self.follow(finer, survey.cell_angle, depth + 1);
            }
        } else {
            let (ends, goal) = ([angle - cell_angle, angle + cell_angle], self.problem.goal);
            let pass =
                closest::descend(angle, ends, goal, |angle| self.problem.pass(angle, &window));
            if pass.miss < HIT {
                self.add(Hit { pass, crossing: Crossing::Graze });
            }
        }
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

    fn chosen(&mut self) -> Vec<Solution> {
        let by_angle = matches!(self.problem.unknown, Unknown::Angle);
        let order = |hit: &Hit| if by_angle { hit.pass.time } else { hit.pass.setting };
        self.hits.sort_by(|a, b| order(a).total_cmp(&order(b)));
        let count = self.hits.len();
        let chosen = match self.wanted {
            Wanted::All => 0..count,
            Wanted::Latest if by_angle => count - 1..count,
            _ => 0..1,
        };
        let solution = |index: usize| {
            let Hit { pass, crossing } = self.hits[index];
            let arc = match crossing {
                _ if !by_angle => self.problem.arc_of(&pass),
                Crossing::Direct if index == 0 => Trajectory::Low,
                Crossing::Graze if index == 0 => self.problem.aim.trajectory,
                _ => Trajectory::High,
            };
            Solution { arc, ..self.problem.solution(&pass, true) }
        };
        chosen.map(solution).collect()
    }

    fn closest(&mut self) -> Result<Solution> {
        let problem = self.problem;
        if self.spread.is_empty() {
            self.spread = closest::all_round(problem);
        }
        // "Out of reach" would be a guess, if a custom force that is not finite cut shots short.
        if let Some((setting, tick)) =
            self.spread.iter().find_map(|pass| Some((pass.setting, pass.diverged_in?)))
        {
            let launch = problem.launch(setting);
            let before = problem.predictor.predict(launch)?.take(tick as usize).last();
            problem.predictor.check_force(&before.unwrap_or(launch), tick)?;
        }
        let pass = closest::closest(problem, &self.spread);
        let is_within = pass.miss <= problem.aim.tolerance();
        Ok(match self.just_outside.filter(|_| !is_within) {
            Some(near) => {
                let nearest = if near.miss < pass.miss { near } else { pass };
                Solution { hits: false, ..problem.solution(&nearest, true) }
            }
            None => problem.solution(&pass, is_within),
        })
    }
}

impl AimProblem<'_> {
    /// `in_reach` is for a shot that is on the target, or that only rounding keeps from it.
    pub fn solution(&self, pass: &Pass, in_reach: bool) -> Solution {
        let ((speed, angle), launch) = (self.shot(pass.setting), self.launch(pass.setting));
        // Only a game's own world has anything to notice along the path.
        let in_game = self.predictor.sleep.and_then(|_| self.predictor.predict(launch).ok());
        let mut caveats = in_game.map_or_else(Vec::new, |mut path| {
            path.nth((pass.time / self.dt) as usize);
            path.caveats()
        });
        let is_coarse = in_reach && self.is_engine() && pass.miss > self.aim.tolerance();
        if is_coarse && !caveats.contains(&Caveat::Coarse) {
            caveats.push(Caveat::Coarse);
        }
        Solution {
            hits: in_reach,
            angle,
            speed,
            velocity: launch.velocity(),
            time: pass.time,
            miss: pass.miss,
            arc: self.aim.trajectory,
            bounces: 0,
            caveats,
        }
    }

    /// Which arc a hit is on, from the side to which a slightly turned barrel moves it.
    pub fn arc_of(&self, pass: &Pass) -> Trajectory {
        // In radians: enough to outweigh rounding, and too little to reach the other arc.
        const TURN: f64 = 1e-3;
        let (speed, angle) = self.shot(pass.setting);
        let aim = self.aim.at_speed(speed);
        let turned = AimProblem { aim: &aim, unknown: Unknown::Angle, ..*self };
        let near = Candidate { setting: angle, time: pass.time, spacing: self.dt, crossing: None };
        let side = turned.pass(angle + TURN, &near.window(self.dt)).side;
        if side < pass.side { Trajectory::High } else { Trajectory::Low }
    }
}
