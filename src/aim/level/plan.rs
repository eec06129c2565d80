//! The order in which a search tries things.
//!
//! The plan is ordinary code that asks for one [`Attempt`] after another. It keeps no state: it is
//! run again from its start whenever an attempt ends, on the outcomes so far, and stops at the
//! first attempt that has none. So only the attempt under way need be kept between frames.

use crate::aim::descent::Lead;
use crate::aim::problem::{Problem, SLOWEST};
use crate::aim::settings::Goal;
use crate::aim::slowest::slowest_hit;

/// How many speeds are tried for a clear shot: a few, and then many if none of those hits.
const CLEAR_RUNGS: [u32; 2] = [24, 150];
/// How many speeds get a whole search over angles, when the speed is unknown too.
const BANK_RUNGS: u32 = 6;
/// The ratio between the speeds that are tried for whether the target is in reach at all.
const REACH_RUNG: f64 = 1.5;
/// With no range given, speeds go up to this many times what free flight needs. With no drag, that
/// lobs a shot eight times as high as the target is far. They go down to [`SLOWEST`] times it, for
/// a shot that gets there by bouncing.
const FASTEST: f64 = 4.0;
/// Halvings of the gap below the slowest hit so far: for clear shots, which take two flights each,
/// and for the rest, which take a search.
const CLEAR_HALVINGS: u32 = 12;
const BANK_HALVINGS: u32 = 4;

/// One thing to try. A speed is in m/s. With the barrel fixed, an attempt searches a range of them.
#[derive(Clone, Copy, Debug)]
pub(super) enum Attempt {
    /// A shot near the last answer.
    Last,
    /// The shot that is best in free flight.
    Direct,
    /// Any hit in free flight, whatever is in its way.
    Reach([f64; 2]),
    /// A hit with no bounce, among those of free flight.
    Clear([f64; 2]),
    /// Any hit, by a search of the level.
    Bank([f64; 2]),
    /// The same for a fuse or a resting point.
    Scatter([f64; 2]),
}

/// An attempt's hit, with the attempt's place in the order.
type Hit<'a> = (usize, &'a Lead);
/// The error is the attempt that must be made first.
type Planned<'a> = Result<Option<Hit<'a>>, Attempt>;

/// What the attempts so far have shown.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Outcomes {
    /// Each attempt's hit.
    pub hits: Vec<Option<Lead>>,
    /// What a complete solution in free flight gave, if the direct attempt made one: the speed that
    /// hits, or none if the target is out of reach.
    pub free_speed: Option<Option<f64>>,
}

pub(super) struct Plan<'a> {
    problem: &'a Problem<'a>,
    bounces: u32,
    outcomes: &'a Outcomes,
    /// Whether an attempt at a clear shot takes only a flight or two.
    is_clear_cheap: bool,
    /// How many attempts the plan has asked for so far.
    asked: usize,
}

impl<'a> Plan<'a> {
    pub fn new(
        problem: &'a Problem,
        bounces: u32,
        outcomes: &'a Outcomes,
        is_clear_cheap: bool,
    ) -> Self {
        Self { problem, bounces, outcomes, is_clear_cheap, asked: 0 }
    }

    /// The hit that answers the problem, or none if there is none.
    pub fn answer(&mut self) -> Planned<'a> {
        let aim = self.problem.aim;
        let last = aim.last.filter(|last| last.suits(aim)).map(|_| Attempt::Last);
        // A direct shot is the slowest only if it comes from a complete solution.
        for attempt in last.into_iter().chain([Attempt::Direct]) {
            let hit = self.attempt(attempt)?;
            if hit.is_some() && (!aim.least_speed || self.outcomes.free_speed.is_some()) {
                return Ok(hit);
            }
        }
        match aim.goal {
            Goal::Pass => self.passing_shot(),
            Goal::Fuse(_) | Goal::Rest => self.stopping_shot(),
        }
    }

    fn attempt(&mut self, attempt: Attempt) -> Planned<'a> {
        let (index, outcomes) = (self.asked, self.outcomes);
        self.asked += 1;
        Ok(outcomes.hits.get(index).ok_or(attempt)?.as_ref().map(|lead| (index, lead)))
    }

    /// The slowest of `speeds` at which an attempt hits, narrowed by so many `halvings`.
    fn slowest(
        &mut self,
        speeds: impl IntoIterator<Item = f64>,
        halvings: u32,
        attempt: impl Fn(f64) -> Attempt,
    ) -> Planned<'a> {
        slowest_hit(speeds, halvings, 0.0, |speed, _| Ok(self.attempt(attempt(speed))?.into()))
    }

    fn stopping_shot(&mut self) -> Planned<'a> {
        let (aim, [slowest, fastest]) = (self.problem.aim, self.problem.speed_range());
        let likely = (FASTEST / 2.0 * self.problem.typical_speed()).max(aim.speed).min(fastest);
        let top = aim.speed_range.map_or(likely, |_| fastest);
        let scatter = |top: f64| Attempt::Scatter([slowest, top]);
        match aim.least_speed {
            true => self.slowest([slowest, top], 2 * BANK_HALVINGS, scatter),
            false => self.attempt(scatter(top)),
        }
    }

    fn passing_shot(&mut self) -> Planned<'a> {
        let (aim, bounces) = (self.problem.aim, self.bounces);
        if self.outcomes.free_speed == Some(None) && bounces == 0 {
            return Ok(None);
        }
        let own = [aim.preferred_speed(); 2];
        let starts_at_own = !aim.least_speed && aim.angle.is_none();
        if starts_at_own && let Some(clear) = self.attempt(Attempt::Clear(own))? {
            return Ok(Some(clear));
        }
        if !aim.finds_speed() {
            return self.attempt(Attempt::Bank(own));
        }
        let least = self.least_free_speed()?;
        let needed = least.unwrap_or(aim.speed);
        let range =
            aim.speed_range.unwrap_or([SLOWEST * needed, (FASTEST * needed).max(aim.speed)]);
        if aim.angle.is_some() {
            let clear = self.attempt(Attempt::Clear(self.problem.speed_range()))?;
            return if clear.is_some() { Ok(clear) } else { self.attempt(Attempt::Bank(range)) };
        }
        let clear = least.map_or(Ok(None), |least| self.slowest_clear_shot([least, range[1]]))?;
        if clear.is_some() && (!aim.least_speed || bounces == 0) {
            return Ok(clear);
        }
        if starts_at_own && let Some(bank) = self.attempt(Attempt::Bank(own))? {
            return Ok(Some(bank));
        }
        // Only a slower bank shot can better a clear one.
        let top = clear.map_or(range[1], speed_of);
        let rungs = (0..=BANK_RUNGS).map(|rung| f64::from(rung) / f64::from(BANK_RUNGS));
        let speeds = rungs.map(|at| (range[0] + (top - range[0]) * at).min(top));
        let halvings = if aim.least_speed { BANK_HALVINGS } else { 0 };
        let bank =
            self.slowest(speeds.filter(|&it| it > 0.0), halvings, |it| Attempt::Bank([it; 2]))?;
        Ok(bank.filter(|&bank| clear.is_none() || speed_of(bank) < top).or(clear))
    }

    /// The least speed that reaches the target in free flight, if any does.
    fn least_free_speed(&mut self) -> Result<Option<f64>, Attempt> {
        let (aim, range) = (self.problem.aim, self.problem.speed_range());
        if let Some(known) =
            self.outcomes.free_speed.filter(|_| aim.least_speed || aim.angle.is_some())
        {
            return Ok(known);
        }
        if aim.angle.is_some() {
            return Ok(self.attempt(Attempt::Reach(range))?.map(speed_of));
        }
        let speeds = self.problem.ladder(REACH_RUNG);
        Ok(self.slowest(speeds, CLEAR_HALVINGS, |it| Attempt::Reach([it; 2]))?.map(speed_of))
    }

    /// A clear shot between the `least` speed that reaches the target and the `top` one.
    fn slowest_clear_shot(&mut self, [least, top]: [f64; 2]) -> Planned<'a> {
        let halvings = if self.problem.aim.least_speed { CLEAR_HALVINGS } else { 0 };
        for rungs in CLEAR_RUNGS.into_iter().take(if self.is_clear_cheap { 2 } else { 1 }) {
            // The two arcs part as the square root of the speed to spare.
            let fractions = (0..=rungs).map(|rung| f64::from(rung) / f64::from(rungs));
            let speeds = fractions.map(|at| (least + at * at * (top - least)).min(top));
            if let Some(clear) = self.slowest(speeds, halvings, |it| Attempt::Clear([it; 2]))? {
                return Ok(Some(clear));
            }
        }
        Ok(None)
    }
}

fn speed_of((_, lead): Hit) -> f64 {
    lead.probe.shot.speed
}
