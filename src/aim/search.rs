//! The one search: best-first subdivision of the intervals between trial shots.
//!
//! A family of shots has one parameter, such as the barrel's angle. The search keeps the intervals
//! between neighbouring shots in a priority queue, and splits the most promising with a new shot.
//! The family judges its shots and keeps the hits: [`scan`](super::scan) does so in free flight,
//! and [`level`](super::level) among obstacles.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::rc::Rc;

use crate::error::Result;

pub(super) trait Family {
    type Shot;

    /// How promising the interval between two neighbouring shots is. Zero rules it out.
    fn priority(&self, ends: [&Self::Shot; 2]) -> f64;

    /// Flies a shot between `ends`. None drops the interval.
    fn split(&mut self, ends: [&Self::Shot; 2]) -> Result<Option<Self::Shot>>;

    /// Whether the family has the hit that it wants, or has spent its budget.
    fn is_finished(&self) -> bool;
}

/// Searches between `seeds`, which are in order of the parameter. Returns whether every interval
/// was ruled out.
pub(super) fn search<F: Family>(family: &mut F, seeds: Vec<F::Shot>) -> Result<bool> {
    let open = |family: &F, low: &Rc<F::Shot>, high: &Rc<F::Shot>| {
        let priority = family.priority([low, high]);
        (priority > 0.0).then(|| Interval { priority, low: low.clone(), high: high.clone() })
    };
    let seeds: Vec<_> = seeds.into_iter().map(Rc::new).collect();
    let mut queue: BinaryHeap<_> =
        seeds.windows(2).filter_map(|pair| open(family, &pair[0], &pair[1])).collect();
    while let Some(Interval { low, high, .. }) = queue.pop() {
        if family.is_finished() {
            return Ok(false);
        }
        if let Some(middle) = family.split([&low, &high])?.map(Rc::new) {
            queue.extend(open(family, &low, &middle));
            queue.extend(open(family, &middle, &high));
        }
    }
    Ok(true)
}

/// Ordered by priority alone.
struct Interval<S> {
    priority: f64,
    low: Rc<S>,
    high: Rc<S>,
}

impl<S> Ord for Interval<S> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.priority.total_cmp(&other.priority)
    }
}

impl<S> PartialOrd for Interval<S> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<S> PartialEq for Interval<S> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<S> Eq for Interval<S> {}
