//! Finds a manoeuvre that ends at rest on the goal, and corrects it on the way.
//!
//! It is a shooting method. A manoeuvre is tried out on a model of the ship, and its headings,
//! times and pushes take the least change that removes the miss, by Gauss-Newton steps.

use nalgebra::{Matrix5, Vector5};

use super::chase::Chase;
use super::guess::Guess;
use super::manoeuvre::{Manoeuvre, SEGMENTS, Segment, Trial};
use crate::control::scales::MOMENT;

pub(super) const GUESSES: usize = 5;
/// A segment's heading, and the time and push of each burn.
const PER_SEGMENT: usize = 5;
const UNKNOWNS: usize = PER_SEGMENT * SEGMENTS;
/// The fraction of its thrust that a new plan may use. The rest is for correcting it.
const THRUST_FRACTION: f64 = 0.9;
/// What a miss the size of the whole manoeuvre costs, in lengths of the manoeuvre. It is well
/// above 1, so that no miss is worth the time that it saves.
const MISS_COST: f64 = 10.0;
/// Likewise for speed: 5% too fast for one step costs half of the manoeuvre's time.
const SPEEDING_COST: f64 = 200.0;

/// Holds the rough size of the manoeuvre, which makes the search the same in any units. The fractions
/// of that size below were chosen on seeded random ships, and none is critical.
pub(super) struct Planner<'a> {
    chase: &'a Chase<'a>,
    upright: Option<f64>,
    /// In seconds.
    pub time: f64,
    /// In metres.
    length: f64,
    /// In m/s².
    push: f64,
    /// The most that a burn may push, in m/s².
    most: f64,
    /// 1 while looking for a quick plan, and 0 while only correcting one.
    time_weight: f64,
}

/// A manoeuvre that has been tried out.
#[derive(Clone, Copy)]
pub(super) struct Tried {
    pub plan: Manoeuvre,
    pub end: Trial,
    starts: [Trial; SEGMENTS],
    pub cost: f64,
    /// How long a step the search dares to take from it.
    reach: f64,
}

/// How a small change in one unknown changes the errors and the time, and how far it may go.
#[derive(Clone, Copy, Default)]
struct Slope {
    errors: Vector5<f64>,
    time: f64,
    lowest: f64,
    highest: f64,
}

impl<'a> Planner<'a> {
    pub fn new(chase: &'a Chase<'a>, upright: Option<f64>) -> Self {
        let now = chase.now;
        let (most, speed) = (now.ship.thrust / now.body.mass, chase.velocity.norm());
        let (distance, spare) = (chase.remaining.norm(), most - chase.sink() / 2.0);
        let run = 2.0 * (distance / spare).sqrt() + distance / now.ship.max_speed / 2.0;
        let time = chase.flip + run + speed / spare;
        // The pull adds to the size, but cannot make a small manoeuvre a large one.
        let fall = (chase.sink() * time * time / 16.0).min(2.0 * (distance + speed * time));
        let drift = speed * time / 2.0 + fall + now.world.turning_drift();
        let length = (distance + drift).max(now.ship.tolerance() / 10.0);
        // Two burns that cover the length, each in a twentieth of the time, push this hard.
        let push = (20.0 * length / (time * time)).min(most);
        Self { chase, upright, time, length, push, most, time_weight: 0.0 }
    }

    /// How far from the goal the ship would come to rest after `end`, roughly, in metres.
    pub fn miss(&self, end: &Trial) -> f64 {
        end.position.norm() + end.velocity.norm() * self.chase.flip
    }

    /// A miss that is small beside what is left to fly, in metres. It can be corrected later.
    fn near_enough(&self) -> f64 {
        (2e-3 * self.length).max(0.02 * self.chase.now.ship.tolerance()).min(0.02 * self.length)
    }

    /// Whether a plan that ends so would need another after it.
    pub fn misses(&self, end: &Trial) -> bool {
        self.miss(end) > (0.01 * self.length).max(0.4 * self.chase.tolerance)
    }

    /// Whether a plan that ends so leaves the ship little nearer than it is.
    pub fn is_useless(&self, end: &Trial) -> bool {
        self.misses(end) && self.miss(end) > 0.5 * self.length
    }

    /// The time that a plan takes, with an allowance for making up for its miss, in seconds.
    pub fn score(&self, end: &Trial) -> f64 {
        let again =
            if self.misses(end) { 0.5 + 2.0 * (self.miss(end) / self.length).sqrt() } else { 0.0 };
        let score = end.time + (again + SPEEDING_COST * end.speeding) * self.time;
        if score.is_nan() { f64::INFINITY } else { score }
    }

    /// `plan`, changed as little as makes it end on the goal.
    pub fn correct(&self, plan: Manoeuvre, steps: usize) -> Tried {
        let mut tried = self.try_out(plan, 100.0);
        for _ in 0..steps {
            if self.miss(&tried.end) <= self.near_enough() || !self.improve(&mut tried) {
                break;
            }
        }
        tried
    }

    /// `plan`, made quicker and nearer by a few steps.
    pub fn optimise(&self, plan: Manoeuvre, steps: usize) -> Tried {
        let timed = Self { most: THRUST_FRACTION * self.most, time_weight: 1.0, ..*self };
        let mut tried = timed.try_out(plan, 0.3);
        for _ in 0..steps {
            if !timed.improve(&mut tried) {
                break;
            }
        }
        tried
    }

    /// One of [`GUESSES`] rough plans to start from.
    pub fn guess(&self, index: usize) -> Manoeuvre {
        let spare = THRUST_FRACTION * self.most - self.chase.sink();
        let brisk = self.push.min(spare).max(0.1 * self.push);
        // A gentle plan leans little, as a ship must that turns slowly in strong gravity.
        let gentle = (0.3 * brisk).min(2.0 * self.length / (self.time * self.time));
        let (push, stops_first, is_long_way) = [
            (brisk, false, false),
            (brisk, false, true),
            (gentle, false, false),
            (brisk, true, false),
            (brisk, true, true),
        ][index];
        let guess = Guess { push, stops_first, is_long_way, most: THRUST_FRACTION * self.most };
        guess.plan(self.chase, self.upright)
    }

    /// A new plan keeps some time for its last burn, in which to correct what went before.
    fn shortest_burn(&self, segment: usize) -> f64 {
        if segment == SEGMENTS - 1 { self.time_weight * MOMENT * self.chase.flip } else { 0.0 }
    }

    fn try_out(&self, plan: Manoeuvre, reach: f64) -> Tried {
        let mut starts = [Trial::default(); SEGMENTS];
        let end = plan.try_from(self.chase, plan.segment(), plan.start(self.chase), &mut starts);
        let errors = self.errors(&end);
        let cost = self.time_weight * end.time / self.time
            + MISS_COST * errors.fixed_rows::<4>(0).norm()
            + SPEEDING_COST * end.speeding;
        Tried { plan, end, starts, cost: if cost.is_nan() { f64::INFINITY } else { cost }, reach }
    }

    fn errors(&self, end: &Trial) -> Vector5<f64> {
        let time = self.chase.flip.max(self.time / 2.0);
        let (position, velocity) =
            (end.position / self.length, end.velocity * (time / self.length));
        Vector5::new(position.x, position.y, velocity.x, velocity.y, end.speeding.sqrt())
    }

    /// One unknown of `plan`, with its natural size and its bounds, unless it is fixed or past.
    fn unknown<'p>(
        &self,
        plan: &'p mut Manoeuvre,
        index: usize,
    ) -> Option<(&'p mut f64, [f64; 3])> {
        let (segment, part) = (index / PER_SEGMENT, index % PER_SEGMENT);
        let burn = if part == 0 { 1 } else { (part - 1) / 2 };
        let is_last = segment == SEGMENTS - 1;
        if 2 * segment + burn < plan.done
            || (is_last && (part == 1 || part == 0 && self.upright.is_some()))
        {
            return None;
        }
        let Segment { heading, burns } = &mut plan.segments[segment];
        Some(match part {
            0 => (heading, [1.0, f64::MIN, f64::MAX]),
            1 | 3 => {
                // Drag would end a long last burn on the goal for free, but slowly.
                let longest = if is_last { self.time / 2.0 } else { f64::MAX };
                (&mut burns[burn].time, [self.time / 4.0, self.shortest_burn(segment), longest])
            }
            _ => (&mut burns[burn].push, [0.7 * self.push, 0.0, self.most]),
        })
    }

    fn slopes(&self, tried: &Tried) -> [Slope; UNKNOWNS] {
        /// Far above rounding, and far below the size of any unknown.
        const NUDGE: f64 = 1e-5;
        let (errors, mut starts) = (self.errors(&tried.end), tried.starts);
        std::array::from_fn(|index| {
            let mut plan = tried.plan;
            let Some((value, [size, low, high])) = self.unknown(&mut plan, index) else {
                return Slope::default();
            };
            let (lowest, highest) = ((low - *value) / size, (high - *value) / size);
            *value += NUDGE * size;
            let segment = index / PER_SEGMENT;
            let end = plan.try_from(self.chase, segment, tried.starts[segment], &mut starts);
            let time = self.time_weight * (end.time - tried.end.time) / (self.time * NUDGE);
            Slope { errors: (self.errors(&end) - errors) / NUDGE, time, lowest, highest }
        })
    }

    /// Takes one step downhill, if it finds one.
    fn improve(&self, tried: &mut Tried) -> bool {
        let slopes = self.slopes(tried);
        let mut reach = tried.reach;
        for _ in 0..4 {
            let mut next = self.step(tried, &slopes, reach, 1.0);
            if next.cost >= tried.cost {
                // The errors are curved, so a good step can add some. The same slopes remove it.
                let mut slopes = slopes;
                let mut plan = next.plan;
                for (index, slope) in slopes.iter_mut().enumerate() {
                    if let Some((value, [size, low, high])) = self.unknown(&mut plan, index) {
                        (slope.lowest, slope.highest) =
                            ((low - *value) / size, (high - *value) / size);
                    }
                }
                next = self.step(&next, &slopes, reach, 0.0);
            }
            if next.cost < tried.cost {
                *tried = Tried { reach: 2.0 * reach, ..next };
                return true;
            }
            reach = (reach / 4.0).min(0.3);
        }
        false
    }

    /// The change x that makes |x|²/(2·reach) plus the cost least, if the slopes hold.
    ///
    /// With J the slopes of the errors e and g those of the time, x = -reach·(g + Jᵀ·m), where
    /// (reach·J·Jᵀ + S)·m = e - reach·J·g, and S holds the inverse weight of each error. An unknown
    /// that would pass a bound is fixed on it, and the rest are solved for again.
    fn step(
        &self,
        from: &Tried,
        slopes: &[Slope; UNKNOWNS],
        reach: f64,
        time_weight: f64,
    ) -> Tried {
        let errors = self.errors(&from.end);
        let slack = errors.fixed_rows::<4>(0).norm().max(1e-4) / MISS_COST;
        let softness = Vector5::new(slack, slack, slack, slack, 0.5 / SPEEDING_COST);
        let (mut changes, mut is_fixed) = ([0.0; UNKNOWNS], [false; UNKNOWNS]);
        for _ in 0..6 {
            let (mut matrix, mut target) = (Matrix5::from_diagonal(&softness), errors);
            for (index, slope) in slopes.iter().enumerate() {
                if is_fixed[index] {
                    target += slope.errors * changes[index];
                } else {
                    matrix += slope.errors * slope.errors.transpose() * reach;
                    target -= slope.errors * (reach * time_weight * slope.time);
                }
            }
            let Some(factors) = matrix.cholesky() else { return *from };
            let (multipliers, was_fixed) = (factors.solve(&target), is_fixed);
            for (index, slope) in slopes.iter().enumerate().filter(|(index, _)| !was_fixed[*index])
            {
                let change = -reach * (time_weight * slope.time + slope.errors.dot(&multipliers));
                changes[index] = change.max(slope.lowest).min(slope.highest);
                is_fixed[index] = changes[index] != change;
            }
            if is_fixed == was_fixed {
                break;
            }
        }
        // No slope holds for more than the unknown's own size.
        let longest = changes.iter().fold(1.0, |longest: f64, change| longest.max(change.abs()));
        let mut plan = from.plan;
        for (index, change) in changes.into_iter().enumerate() {
            if let Some((value, [size, low, _])) = self.unknown(&mut plan, index) {
                *value = (*value + change * size / longest).max(low.min(*value));
            }
        }
        self.try_out(plan, reach)
    }
}
