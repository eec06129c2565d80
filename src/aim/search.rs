//! The one search: best-first subdivision of the intervals between trial shots.
//!
//! A family of shots has one parameter, such as the barrel's angle. The intervals between
//! neighbouring shots wait in a priority queue, and the most promising is split with a new shot.
//! The caller judges its shots and keeps the hits: [`scan`](super::scan) does so in free flight,
//! and [`level`](super::level) among obstacles.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::sync::Arc;

/// The intervals that are not yet ruled out. A `priority` says how promising the one between two
/// shots is, and zero rules it out.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Intervals<S>(BinaryHeap<Interval<S>>);

impl<S> Intervals<S> {
    /// Those between `seeds`, which are in order of the parameter.
    pub fn between(seeds: Vec<S>, priority: impl Fn([&S; 2]) -> f64) -> Self {
        let seeds: Vec<_> = seeds.into_iter().map(Arc::new).collect();
        Self(seeds.windows(2).filter_map(|pair| open(&pair[0], &pair[1], &priority)).collect())
    }

    /// Takes out the most promising, and returns its ends.
    pub fn pop(&mut self) -> Option<[Arc<S>; 2]> {
        self.0.pop().map(|interval| interval.ends)
    }

    /// Puts back the two parts into which `middle` cuts an interval.
    pub fn split(&mut self, ends: &[Arc<S>; 2], middle: S, priority: impl Fn([&S; 2]) -> f64) {
        let middle = Arc::new(middle);
        self.0.extend(open(&ends[0], &middle, &priority));
        self.0.extend(open(&middle, &ends[1], &priority));
    }
}

fn open<S>(low: &Arc<S>, high: &Arc<S>, priority: impl Fn([&S; 2]) -> f64) -> Option<Interval<S>> {
    let priority = priority([low, high]);
    (priority > 0.0).then(|| Interval { priority, ends: [low.clone(), high.clone()] })
}

/// Ordered by priority alone.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Interval<S> {
    priority: f64,
    ends: [Arc<S>; 2],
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
