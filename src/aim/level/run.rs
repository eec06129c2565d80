//! One search from its start to its answer, a flight at a time.
//!
//! It explores with the aim as that was at the start. Each [`Candidate`] descends to a hit in free
//! flight or by estimates, and is then confirmed: flown exactly, for the aim as it is now.

use super::gun::{Fidelity, Gun};
use super::plan::{Outcomes, Plan};
use super::task::{Candidate, Context, Task, bearing};
use crate::aim::descent::{Descent, Lead, Probe, Standing};
use crate::aim::forecaster::ShotForecaster;
use crate::aim::problem::{Problem, Shot};
use crate::aim::settings::{Aim, Goal};
use crate::aim::solution::{LevelSolution, Solution};
use crate::aim::target_path::TargetPath;
use crate::caveat::Caveat;
use crate::error::Result;
use crate::forecast::{End, Forecast};

/// The most flights that go to bringing a hit nearer the centre, and to confirming one.
const CENTRING_FLIGHTS: u32 = 5;
const CONFIRMING_FLIGHTS: u32 = 8;
/// How often a search starts again because the gun or the target has moved too far from its hit.
const MOST_RESTARTS: u32 = 2;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Run {
    #[cfg_attr(feature = "serde", serde(with = "super::save::AimLayout"))]
    aim: Aim,
    #[cfg_attr(feature = "serde", serde(with = "super::save::path"))]
    path: Option<TargetPath>,
    bounces: u32,
    is_unlimited: bool,
    restarts: u32,
    outcomes: Outcomes,
    stage: Stage,
    candidate: Option<Candidate>,
    /// The best shot in free flight, and whether it hits there.
    free_shot: Option<(Lead, bool)>,
    /// The closest flight so far.
    closest: Option<Probe>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Stage {
    /// The plan is to be asked what comes next.
    Planning,
    Trying(Task),
    /// The answer is an earlier hit, which is being confirmed again.
    Repeating,
    /// There is no hit, and the best miss has yet to be flown.
    GivingUp,
}

type Answer<L> = Result<Option<LevelSolution<<L as ShotForecaster>::Thing>>>;

impl Run {
    pub fn new(now: &Problem, bounces: u32, is_unlimited: bool) -> Self {
        Self {
            aim: *now.aim,
            path: now.path.cloned(),
            bounces,
            is_unlimited,
            restarts: 0,
            outcomes: Outcomes::default(),
            stage: Stage::Planning,
            candidate: None,
            free_shot: None,
            closest: None,
        }
    }

    /// The best shot so far. It is never called a hit, since it may not be one any more.
    pub fn best(&self, now: &Problem) -> Solution {
        let straight = || {
            let angle = now.aim.angle.unwrap_or_else(|| bearing(now));
            let shot = Shot { angle, speed: now.aim.preferred_speed() };
            Probe::at(now, shot, now.aim.muzzle.position, 0.0)
        };
        let free = self.free_shot.map(|(lead, _)| lead.probe);
        now.solution(Lead::new(now, self.closest.or(free).unwrap_or_else(straight)), false)
    }

    /// Works on until there is an answer, or until `budget` is spent.
    pub fn advance<L: ShotForecaster>(
        &mut self,
        forecaster: &mut L,
        now: Problem,
        budget: u64,
    ) -> Answer<L> {
        let mut work = 0;
        while work < budget {
            let (aim, path, restarts) = (self.aim, self.path.clone(), self.restarts);
            let then = Problem::new(now.predictor, &aim, path.as_ref())?;
            while work < budget && self.restarts == restarts {
                let is_confirming = self.candidate.is_some_and(|it| it.fidelity == Fidelity::Exact);
                let is_for_now = is_confirming || matches!(self.stage, Stage::GivingUp);
                let problem = if is_for_now { now } else { then };
                let gun = &mut Gun { forecaster, problem, work: &mut work };
                let answer = match self.candidate.take() {
                    Some(candidate) if is_confirming => self.confirm(gun, &then, candidate)?,
                    Some(candidate) => self.descend(gun, candidate).map(|()| None)?,
                    None => self.explore(gun)?,
                };
                if answer.is_some() {
                    return Ok(answer);
                }
            }
        }
        Ok(None)
    }

    fn plan<'a>(&'a self, then: &'a Problem) -> Plan<'a> {
        Plan::new(then, self.bounces, &self.outcomes, self.is_unlimited || then.suits_survey())
    }

    fn explore<L: ShotForecaster>(&mut self, gun: &mut Gun<L>) -> Answer<L> {
        let (problem, bounces) = (gun.problem, self.bounces);
        match &mut self.stage {
            Stage::Planning => match self.plan(&problem).answer() {
                Err(attempt) => {
                    let (free_shot, outcomes) = (&mut self.free_shot, &mut self.outcomes);
                    let context =
                        Context { bounces, is_unlimited: self.is_unlimited, free_shot, outcomes };
                    self.stage = Stage::Trying(Task::new(attempt, gun, context)?);
                }
                Ok(Some((_, &lead))) => {
                    self.stage = Stage::Repeating;
                    self.start(&problem, lead, Fidelity::Exact, bounces);
                }
                Ok(None) => self.stage = Stage::GivingUp,
            },
            Stage::Trying(task) => match task.step(gun, bounces)? {
                Some(step) => {
                    step.flown.inspect(|probe| self.note(probe));
                    self.candidate = step.candidate;
                }
                None => self.end_attempt(None),
            },
            Stage::Repeating => self.stage = Stage::GivingUp,
            Stage::GivingUp => return self.give_up(gun).map(Some),
        }
        Ok(None)
    }

    fn end_attempt(&mut self, hit: Option<Lead>) {
        self.outcomes.hits.push(hit);
        self.stage = Stage::Planning;
    }

    fn note(&mut self, probe: &Probe) {
        if self.closest.is_none_or(|closest| probe.beats(&closest)) {
            self.closest = Some(*probe);
        }
    }

    /// Makes `lead` the candidate, to be flown again more truly.
    fn start(&mut self, problem: &Problem, lead: Lead, fidelity: Fidelity, bounces: u32) {
        let lead = Lead { kept: lead.probe.error, ..lead };
        self.candidate = Some(Candidate::resumed(problem, &lead, fidelity, bounces));
    }

    /// One flight of a candidate that is not yet being confirmed.
    fn descend<L: ShotForecaster>(
        &mut self,
        gun: &mut Gun<L>,
        mut candidate: Candidate,
    ) -> Result<()> {
        let (problem, Candidate { fidelity, bounces, .. }) = (gun.problem, candidate);
        let (descent, tolerance) = (&mut candidate.descent, problem.aim.tolerance());
        let is_smooth = descent.lead().probe.bounces == 0;
        let enough = if is_smooth { problem.goal } else { problem.near_enough() };
        if descent.is_within(tolerance) {
            descent.limit_flights(CENTRING_FLIGHTS);
        }
        let is_done = descent.is_within(enough) || descent.is_within(allowance(&descent.lead()));
        let Stage::Trying(task) = &self.stage else { return Ok(()) };
        let (top_speed, after_free) = (task.top_speed(), task.after_free);
        let next = if is_done { None } else { descent.next(&problem) };
        if let Some(shot) = next.filter(|shot| shot.speed <= top_speed) {
            let probe = gun.probe(shot, descent.time(), bounces, fidelity)?;
            descent.tell(&problem, probe);
            if fidelity != Fidelity::Free {
                self.note(&probe);
            }
            self.candidate = Some(candidate);
            return Ok(());
        }
        let lead = descent.lead();
        if !(is_done || descent.is_within(tolerance)) {
            return Ok(());
        }
        if fidelity == Fidelity::Free && self.free_shot.is_none_or(|(_, hits)| !hits) {
            self.free_shot = Some((lead, true));
        }
        match if fidelity == Fidelity::Free { after_free } else { Some(Fidelity::Exact) } {
            Some(next) => self.start(&problem, lead, next, bounces),
            None => self.end_attempt(Some(lead)),
        }
        Ok(())
    }

    /// One exact flight of a candidate, for the aim as it is now.
    fn confirm<L: ShotForecaster>(
        &mut self,
        gun: &mut Gun<L>,
        then: &Problem,
        mut candidate: Candidate,
    ) -> Answer<L> {
        let (now, descent) = (gun.problem, &mut candidate.descent);
        descent.limit_flights(CONFIRMING_FLIGHTS);
        let Some(shot) = descent.next(&now) else {
            let has_changed = (now.aim, now.path) != (then.aim, then.path);
            let is_stale = has_changed || matches!(self.stage, Stage::Repeating);
            if is_stale && self.restarts < MOST_RESTARTS {
                let (restarts, aim) = (self.restarts + 1, Aim { last: None, ..*now.aim });
                *self = Self { restarts, aim, ..Self::new(&now, self.bounces, self.is_unlimited) };
            }
            return Ok(None);
        };
        let allowed = allowance(&descent.lead()).max(now.aim.tolerance());
        let (probe, forecast) =
            gun.fire(shot, descent.time(), candidate.bounces, Fidelity::Exact)?;
        descent.tell(&now, probe);
        if !probe.hits(allowed) {
            self.candidate = Some(candidate);
            return Ok(None);
        }
        let is_coarse = probe.miss > now.aim.tolerance();
        let lead = Lead { probe, is_coarse, ..descent.lead() };
        if let Stage::Trying(_) = self.stage {
            self.note(&probe);
            self.end_attempt(Some(lead));
            let latest = self.outcomes.hits.len() - 1;
            if !matches!(self.plan(then).answer(), Ok(Some((index, _))) if index == latest) {
                return Ok(None);
            }
        }
        let mut answer = solution(gun, lead, forecast, true)?;
        answer.solution.caveats.extend(is_coarse.then_some(Caveat::Coarse));
        Ok(Some(answer))
    }

    /// Flies the best miss, which shows what is in its way.
    fn give_up<L: ShotForecaster>(&mut self, gun: &mut Gun<L>) -> Result<LevelSolution<L::Thing>> {
        let now = gun.problem;
        let passes = now.aim.goal == Goal::Pass;
        let (lead, reaches, bounces) = match self.free_shot.filter(|_| passes) {
            Some((lead, hits)) => (lead, hits, 0),
            None => (self.best(&now).lead, false, self.bounces),
        };
        let shot = Descent::resumed(&now, &lead).next(&now).unwrap_or(lead.probe.shot);
        let (probe, forecast) = gun.fire(shot, lead.probe.time, bounces, Fidelity::Exact)?;
        let hits = probe.hits(now.aim.tolerance());
        let blocker = match forecast.end {
            _ if reaches => forecast.hits.first(),
            End::Hit if !passes => forecast.hits.last(),
            _ => None,
        };
        let blocked_by = blocker.filter(|_| !hits).copied();
        let mut answer = solution(gun, Lead { probe, ..lead }, forecast, hits)?;
        if now.aim.goal == Goal::Rest && probe.standing == Standing::Guide {
            answer.solution.caveats.push(Caveat::StillMoving);
        }
        Ok(LevelSolution { blocked_by, ..answer })
    }
}

/// The miss that counts as a hit for a shot that only f32's rounding keeps from the target.
fn allowance(lead: &Lead) -> f64 {
    if lead.is_coarse { lead.probe.miss * (1.0 + 1e-6) } else { 0.0 }
}

/// The answer for `lead`, whose exact flight is `forecast`.
fn solution<L: ShotForecaster>(
    gun: &mut Gun<L>,
    mut lead: Lead,
    mut forecast: Forecast<L::Thing>,
    hits: bool,
) -> Result<LevelSolution<L::Thing>> {
    let (problem, Probe { shot, time, .. }) = (gun.problem, lead.probe);
    if problem.aim.goal == Goal::Pass && hits {
        forecast.cut((time / problem.dt) as usize + 2);
        lead.arc = lead.arc.or_else(|| Some(problem.launch_arc(shot)));
    }
    let (launch, caveats) = (gun.launch(shot)?, forecast.caveats.clone());
    let mut solution = Solution { launch, caveats, ..problem.solution(lead, hits) };
    if problem.aim.goal != Goal::Pass {
        // The search looks past the ground, and ahead of a shot that is still moving.
        solution.miss = (forecast.last().position - problem.target_at(time)).norm();
    }
    Ok(LevelSolution { solution, forecast, blocked_by: None })
}
