//! One attempt of a [plan](super::plan), as a source of shots that are worth a closer look.

use super::gun::{Fidelity, Gun};
use super::plan::{Attempt, Outcomes};
use super::scatter::Scatter;
use super::sweep::Sweep;
use crate::aim::descent::{Descent, Lead, Probe};
use crate::aim::findings::Wanted;
use crate::aim::forecaster::ShotForecaster;
use crate::aim::free;
use crate::aim::problem::{Problem, Shot};
use crate::aim::settings::{Goal, Trajectory};
use crate::error::Result;
use crate::physics::angle_of;

/// The most splits in a sweep of free flight, which is smooth. Each hit takes under ten.
const FREE_SPLITS: u32 = 32;
/// The most in a sweep of the level, for each leg that a path may have, up to [`MOST_LEGS`].
const SPLITS_PER_LEG: u32 = 288;
const MOST_LEGS: u32 = 4;
/// The work of a survey under drag alone, and with lift, as measured beside a forecast's tick.
const SURVEY_WORK: [u64; 2] = [60, 600];

/// A descent, with how its shots are flown.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Candidate {
    pub descent: Descent,
    pub fidelity: Fidelity,
    pub bounces: u32,
}

impl Candidate {
    /// A candidate whose first try repeats the shot in `lead`.
    pub fn resumed(problem: &Problem, lead: &Lead, fidelity: Fidelity, bounces: u32) -> Self {
        Self { descent: Descent::resumed(problem, lead), fidelity, bounces }
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Source {
    /// In reverse order.
    List(Vec<Candidate>),
    Sweep(Sweep),
    Scatter(Scatter),
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Task {
    source: Source,
    /// How a hit in free flight is flown next. With none, such a hit is all that is wanted.
    pub after_free: Option<Fidelity>,
}

/// What one step of a task gave.
pub(super) struct Step {
    /// A flight through the level.
    pub flown: Option<Probe>,
    pub candidate: Option<Candidate>,
}

/// What a task starts from.
pub(super) struct Context<'a> {
    pub bounces: u32,
    /// Whether there is no budget, so that free flight may be solved in one go whatever it costs.
    pub is_unlimited: bool,
    /// The best shot in free flight so far, and whether it hits there.
    pub free_shot: &'a mut Option<(Lead, bool)>,
    pub outcomes: &'a mut Outcomes,
}

impl Task {
    pub fn new<L: ShotForecaster>(
        attempt: Attempt,
        gun: &mut Gun<L>,
        context: Context,
    ) -> Result<Self> {
        let (problem, aim, bounces) = (gun.problem, gun.problem.aim, context.bounces);
        let first = context.free_shot.map_or_else(|| bearing(&problem), |it| it.0.probe.shot.angle);
        let only = |source| Ok(Self { source, after_free: None });
        let (speeds, after_free) = match attempt {
            Attempt::Last => {
                let resumed = |lead| Candidate::resumed(&problem, lead, Fidelity::Exact, bounces);
                return only(Source::List(aim.last.iter().map(resumed).collect()));
            }
            Attempt::Scatter(speeds) => return only(Source::Scatter(Scatter::new(speeds))),
            Attempt::Bank(speeds) => {
                let splits = SPLITS_PER_LEG * bounces.saturating_add(1).min(MOST_LEGS);
                let (unknown, how) = (problem.at_speeds(speeds).unknown, Fidelity::Estimate);
                return only(Source::Sweep(Sweep::new(unknown, first, bounces, how, splits)));
            }
            Attempt::Direct if aim.goal != Goal::Pass => {
                return Ok(Self::from_parabola(&problem, bounces));
            }
            Attempt::Direct if aim.angle.is_some() => {
                (problem.speed_range(), Some(Fidelity::Exact))
            }
            Attempt::Direct => ([aim.preferred_speed(); 2], Some(Fidelity::Exact)),
            Attempt::Reach(speeds) => (speeds, None),
            Attempt::Clear(speeds) => (speeds, Some(Fidelity::Estimate)),
        };
        let problem = problem.at_speeds(speeds);
        let mut hits = if context.is_unlimited && matches!(attempt, Attempt::Direct) {
            let mut best = free::solve(&gun.problem, Wanted::of(aim))?;
            let is_known = !gun.moves_launch(best[0].lead.probe.shot)?;
            context.outcomes.free_speed = is_known.then_some(best[0].hits.then_some(best[0].speed));
            *context.free_shot = Some((best[0].lead, best[0].hits));
            best.retain(|solution| solution.hits);
            best
        } else if context.is_unlimited || problem.suits_survey() {
            *gun.work += SURVEY_WORK[usize::from(!problem.dependence.is_empty())];
            let wanted =
                if matches!(attempt, Attempt::Clear(_)) { Wanted::All } else { Wanted::of(aim) };
            free::find(&problem, wanted).wanted_hits()?
        } else {
            let sweep = Sweep::new(problem.unknown, first, 0, Fidelity::Free, FREE_SPLITS);
            return Ok(Self { source: Source::Sweep(sweep), after_free });
        };
        if aim.trajectory == Trajectory::Low || aim.angle.is_some() {
            hits.reverse();
        }
        let mut candidates = Vec::new();
        for hit in hits {
            // A shot that starts clear of its shooter is not quite the one that was solved for.
            let descent = match gun.moves_launch(hit.lead.probe.shot)? {
                true => Descent::resumed(&problem, &hit.lead),
                false => Descent::finished(hit.lead),
            };
            candidates.push(Candidate { descent, fidelity: Fidelity::Free, bounces: 0 });
        }
        Ok(Self { source: Source::List(candidates), after_free })
    }

    /// For a fuse, the shot that would be on time with no drag. It has no direct shot to rest.
    fn from_parabola(problem: &Problem, bounces: u32) -> Self {
        let (muzzle, time) = (problem.aim.muzzle, problem.ticks as f64 * problem.dt);
        let mean_velocity = (problem.target_at(time) - muzzle.position) / time;
        let velocity = mean_velocity - problem.pull() * time / 2.0 - muzzle.velocity;
        let shot = Shot { angle: angle_of(velocity), speed: velocity.norm() };
        let guess = Lead::new(problem, Probe::at(problem, shot, muzzle.position, time));
        let only = Candidate::resumed(problem, &guess, Fidelity::Free, bounces);
        let list = if problem.aim.goal == Goal::Rest { Vec::new() } else { vec![only] };
        Self { source: Source::List(list), after_free: Some(Fidelity::Estimate) }
    }

    /// Flies at most one trial. Returns none once the task has nothing left to try.
    pub fn step<L: ShotForecaster>(
        &mut self,
        gun: &mut Gun<L>,
        bounces: u32,
    ) -> Result<Option<Step>> {
        let problem = gun.problem;
        let from = |probe: Probe, fidelity: Fidelity, bounces: u32| Candidate {
            descent: Descent::new(Lead::new(&problem, probe)),
            fidelity,
            bounces,
        };
        Ok(match &mut self.source {
            Source::List(list) => list.pop().map(|it| Step { flown: None, candidate: Some(it) }),
            Source::Sweep(sweep) => sweep.step(gun)?.map(|probe| Step {
                flown: Some(probe),
                candidate: (probe.hits(problem.aim.tolerance()))
                    .then(|| from(probe, sweep.fidelity, sweep.bounces)),
            }),
            Source::Scatter(scatter) => scatter.step(gun, bounces)?.map(|(probe, start)| Step {
                flown: Some(probe),
                candidate: start.map(|start| from(start, Fidelity::Estimate, bounces)),
            }),
        })
    }

    /// The fastest speed that its hits may have, in m/s.
    pub fn top_speed(&self) -> f64 {
        if let Source::Scatter(scatter) = &self.source { scatter.speeds[1] } else { f64::MAX }
    }
}

/// The angle that points straight at the target, within the barrel's limits.
pub(super) fn bearing(problem: &Problem) -> f64 {
    problem.aim.limited(angle_of(problem.target_at(0.0) - problem.aim.muzzle.position))
}
