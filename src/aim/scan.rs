//! The search in free flight, which finds every hit even where paths curve back, loop or orbit.
//!
//! Two neighbouring shots bound a strip. A third, fired between them, shows how far from straight
//! the strip's front is: its bend. Wherever the target is within a few bends of the strip, the
//! strip is halved, until it is straight enough there to hold one hit or none.

use std::ops::Range;

use super::cell::{Cell, window};
use super::findings::{Findings, Wanted};
use super::problem::Problem;
use super::ray::Ray;
use super::refine::{Hit, refine};
use super::search::Intervals;
use super::settings::HIT;
use crate::roots::edge_between;

/// How many bends from a strip a hit might hide. A smooth front needs one; near a planet the
/// middle shot can understate the bend several times over.
const MARGIN: f64 = 8.0;
/// Halvings after which a strip is about 1e-7 rad wide, the last bit of an f32 launch.
const DEEPEST: u32 = 20;
/// A strip is halved down to this width, in radians, if it holds an attractor. That is a centimetre
/// at 100 m.
const NARROW: f64 = 1e-4;
/// Halvings after which a strip's candidates are refined even if it is not straight.
const PATIENCE: u32 = 6;
/// The ticks that the first round covers when the earliest hit will do. Each round is four times
/// as long as the last, so all the earlier ones add a third to its cost.
const FIRST_ROUND: u64 = 64;
/// Samples of each shot in a round. A longer round samples less often than every tick.
const MOST_SAMPLES: u64 = 4096;
/// The samples that one round may take in all, which bounds its memory to 64 MB. Among several
/// planets paths are chaotic, and strips could be halved without end.
const BUDGET: usize = 4_000_000;

/// A ray, and what it showed about the two strips beside it.
struct Shot {
    ray: Ray,
    /// The samples, each with the next, between which those strips may still hide a hit.
    open: Range<usize>,
    /// How many halvings made those strips.
    depth: u32,
    /// The largest bend of the strip that this shot halved, near the target, in metres.
    bend: f64,
}

/// Consecutive samples at which a strip is near the target.
struct Approach {
    samples: Range<usize>,
    /// Whether the strip is much thicker than its bend throughout, so that it holds one hit at most.
    is_straight: bool,
    /// The largest bend, in metres.
    bend: f64,
}

/// One round: a search over every setting, during a range of ticks.
struct Scan<'a, 'b> {
    findings: &'b mut Findings<'a>,
    problem: &'a Problem<'a>,
    /// Ticks between samples.
    stride: u64,
    samples_spent: usize,
    /// The last sample of the longest flight.
    longest: usize,
}

/// Adds the hits between two settings to `findings`, starting from this many `strips`.
pub(super) fn scan(findings: &mut Findings, [first, last]: [f64; 2], strips: u32) {
    let problem = findings.problem;
    let stops_early = problem.is_by_angle() && findings.wanted == Wanted::Earliest;
    let (mut from, mut until) = (0, if stops_early { FIRST_ROUND } else { MOST_SAMPLES });
    loop {
        until = until.min(problem.ticks);
        let stride = until.div_ceil(MOST_SAMPLES).max(1);
        let open = (from / stride) as usize..until.div_ceil(stride) as usize;
        let mut scan = Scan { findings, problem, stride, samples_spent: 0, longest: 0 };
        let seed = |index: u32| {
            let ray =
                scan.fly(first + (last - first) * f64::from(index) / f64::from(strips), &open);
            Shot { ray, open: open.clone(), depth: 0, bend: f64::INFINITY }
        };
        let mut seeds = (0..=strips).map(seed).collect();
        scan.cut_line_of_hits(&mut seeds);
        let is_complete = scan.halve_strips(seeds);
        let have_all_stopped = until == problem.ticks || scan.longest < open.end;
        findings.is_cut_short |= !is_complete;
        if have_all_stopped || (stops_early && findings.earliest() <= until as f64 * problem.dt) {
            return;
        }
        (from, until) = (until, 4 * until);
    }
}

/// The end that made the strip between `ends`, and so describes it.
fn newer([low, high]: [&Shot; 2]) -> &Shot {
    if low.depth > high.depth { low } else { high }
}

/// The widest strips go first, so that a budget that runs out has been spent evenly.
fn priority(ends: [&Shot; 2]) -> f64 {
    let strip = newer(ends);
    if strip.open.is_empty() { 0.0 } else { 1.0 / f64::from(1 + strip.depth) }
}

impl Scan<'_, '_> {
    /// Searches between `seeds`. Returns whether every strip was ruled out within the budget.
    fn halve_strips(&mut self, seeds: Vec<Shot>) -> bool {
        let mut strips = Intervals::between(seeds, priority);
        while let Some(ends) = strips.pop() {
            if self.samples_spent > BUDGET {
                return false;
            }
            if let Some(middle) = self.halve([&ends[0], &ends[1]]) {
                strips.split(&ends, middle, priority);
            }
        }
        true
    }

    /// Flies the shot midway between `ends`. None drops the strip.
    fn halve(&mut self, ends: [&Shot; 2]) -> Option<Shot> {
        let (strip, [low, high]) = (newer(ends), ends.map(|end| end.ray.pass.setting));
        let open = strip.open.start..strip.open.end.min(self.end_of_interest(low));
        if open.is_empty() {
            return None;
        }
        let ray = self.fly((low + high) / 2.0, &open);
        let (open, bend) = self.examine([&ends[0].ray, &ray, &ends[1].ray], open, strip);
        (strip.depth < DEEPEST).then_some(Shot { ray, open, depth: strip.depth + 1, bend })
    }

    fn time(&self, sample: usize) -> f64 {
        sample as f64 * (self.stride as f64 * self.problem.dt)
    }

    fn fly(&mut self, setting: f64, open: &Range<usize>) -> Ray {
        let ray = Ray::fly(self.problem, setting, self.stride, open.end);
        self.findings.passes.push(ray.pass);
        self.samples_spent += ray.last_sample();
        self.longest = self.longest.max(ray.last_sample());
        ray
    }

    /// The sample from which a strip that starts at `setting` cannot better a known hit.
    fn end_of_interest(&self, setting: f64) -> usize {
        let findings = &self.findings;
        match (self.problem.is_by_angle(), findings.wanted) {
            (_, Wanted::All) | (true, Wanted::Latest) => usize::MAX,
            (true, _) => ((findings.earliest() / self.time(1)) as usize).saturating_add(1),
            (false, _) if findings.hits.iter().any(|hit| hit.pass.setting < setting) => 0,
            (false, _) => usize::MAX,
        }
    }

    /// A barrel that points straight at the target, with nothing to bend the path, hits at every
    /// speed that gets there. That counts as one hit, the slowest, and leaves no strips to search.
    fn cut_line_of_hits(&mut self, seeds: &mut Vec<Shot>) {
        let problem = self.problem;
        let both_hit = |pair: &[Shot]| pair.iter().all(|shot| shot.ray.pass.miss < HIT);
        let first = seeds.windows(2).position(both_hit);
        let Some(first) = first.filter(|_| !problem.is_by_angle()) else { return };
        let [before, hit] = [first.saturating_sub(1), first].map(|index| seeds[index].ray.pass);
        let near_enough = (2.0 * hit.miss).max(problem.goal).min(HIT);
        let hits = |setting: f64| problem.whole_pass(setting).miss <= near_enough;
        let slowest = edge_between(before.setting, hit.setting, hits);
        self.findings.add(Hit { pass: problem.whole_pass(slowest), is_direct: true });
        seeds.truncate(first);
    }

    /// Refines the hits that three rays show during `open`. Returns the samples at which they may
    /// hide others, and the largest bend there.
    fn examine(
        &mut self,
        rays: [&Ray; 3],
        open: Range<usize>,
        strip: &Shot,
    ) -> (Range<usize>, f64) {
        let last_flown = rays.iter().map(|ray| ray.reach).max().unwrap_or(0);
        let flown = open.start..open.end.min(last_flown + 1);
        let (mut start, mut end, mut bend) = (usize::MAX, 0, 0.0_f64);
        for approach in approaches(rays, flown.clone()) {
            // Halving quarters a true bend, but does not reduce the noise that rounding makes.
            let time = self.time(approach.samples.end);
            let rounding = self.problem.rounding_gap(rays[1].pass.setting, time);
            let is_noise = (0.7 * strip.bend..rounding).contains(&approach.bend);
            let is_last = MARGIN * approach.bend < HIT || is_noise || strip.depth == DEEPEST;
            if approach.is_straight || is_last || strip.depth >= PATIENCE {
                self.refine_candidates(rays, &approach);
            }
            if !(is_last || (approach.is_straight && self.has_hit(rays, &approach))) {
                (start, bend) = (start.min(approach.samples.start), bend.max(approach.bend));
                // A shot between these three may fly on after they have stopped.
                end =
                    if approach.samples.end == flown.end { open.end } else { approach.samples.end };
            }
        }
        // A shot that passes close to an attractor can go anywhere, though its neighbours do not.
        match self.straddles_attractor(rays, flown) {
            Some(sample) => (start.min(sample)..open.end, f64::INFINITY),
            None => (start..end, bend),
        }
    }

    /// The first of `samples` at which a wide strip passes on both sides of an attractor's centre.
    fn straddles_attractor(&self, rays: [&Ray; 3], mut samples: Range<usize>) -> Option<usize> {
        let attractors = self.problem.predictor.field.attractors();
        if attractors.is_empty() || rays[2].pass.setting - rays[0].pass.setting < NARROW {
            return None;
        }
        samples.find(|&sample| {
            let targets = [sample, sample + 1].map(|at| self.problem.target_at(self.time(at)));
            attractors.iter().any(|attractor| {
                let [earlier, later] = targets.map(|target| target - attractor.position);
                halves(rays, sample).iter().any(|Cell { old, new }| {
                    let (old, new) = (old.map(|at| at + earlier), new.map(|at| at + later));
                    Cell { old, new }.covers_origin()
                })
            })
        })
    }

    /// Whether a known hit lies in this approach, or so near that the strip has none of its own.
    fn has_hit(&self, [low, _, high]: [&Ray; 3], approach: &Approach) -> bool {
        let beyond = (high.pass.setting - low.pass.setting) / 4.0;
        let times = self.time(approach.samples.start)..=self.time(approach.samples.end);
        self.findings.knows_hit(low.pass.setting - beyond..=high.pass.setting + beyond, times)
    }

    fn refine_candidates(&mut self, rays: [&Ray; 3], approach: &Approach) {
        let [low, middle, high] = rays.map(|ray| ray.pass.setting);
        for sample in approach.samples.clone() {
            let times = [self.time(sample), self.time(sample + 1)];
            for (half, ends) in halves(rays, sample).iter().zip([[low, middle], [middle, high]]) {
                for candidate in half.candidates(ends, times).iter().flatten() {
                    let window = window(candidate.time, candidate.spacing, self.problem.dt);
                    if !self.findings.knows_hit(ends[0]..=ends[1], window)
                        && let Some(hit) = refine(self.problem, candidate, high - low)
                    {
                        self.findings.add(hit);
                    }
                }
            }
        }
    }
}

/// The cells on either side of the middle ray, from `sample` to the next.
#[inline]
fn halves(rays: [&Ray; 3], sample: usize) -> [Cell; 2] {
    let [old, new] = [sample, sample + 1].map(|sample| rays.map(|ray| ray.at(sample)));
    [0, 1].map(|i| Cell { old: [old[i], old[i + 1]], new: [new[i], new[i + 1]] })
}

/// When, during `samples`, the target is within [`MARGIN`] bends of the strip that `rays` span.
fn approaches(rays: [&Ray; 3], samples: Range<usize>) -> Vec<Approach> {
    let bend_at = |at: usize| (rays[1].at(at) - (rays[0].at(at) + rays[2].at(at)) / 2.0).norm();
    let mut approaches: Vec<Approach> = Vec::new();
    let (mut new_bend, mut last_thickness) = (bend_at(samples.start), 0.0);
    for sample in samples {
        let old_bend = std::mem::replace(&mut new_bend, bend_at(sample + 1));
        let (bend, halves) = (old_bend.max(new_bend), halves(rays, sample));
        if !halves.iter().any(|half| half.is_within(MARGIN * bend)) {
            continue;
        }
        let thickness = halves[0].thickness() + halves[1].thickness();
        let is_straight = thickness.abs() > MARGIN * bend;
        match approaches.last_mut().filter(|approach| approach.samples.end == sample) {
            Some(approach) => {
                approach.samples.end += 1;
                approach.is_straight &= is_straight && thickness * last_thickness > 0.0;
                approach.bend = approach.bend.max(bend);
            }
            None => approaches.push(Approach { samples: sample..sample + 1, is_straight, bend }),
        }
        last_thickness = thickness;
    }
    approaches
}
