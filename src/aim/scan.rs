//! A thorough search on the exact path, for shots that curve back, loop or orbit.
//!
//! Two neighbouring shots bound a strip. A third, fired between them, shows how far from straight
//! the strip's front is: its bend. Wherever the target is within a few bends of the strip, the
//! strip is halved, until it is straight enough there to hold one hit or none.

use std::collections::VecDeque;
use std::f64::consts::PI;
use std::ops::Range;
use std::rc::Rc;

use super::cell::Cell;
use super::problem::{AimProblem, Unknown};
use super::ray::{Looks, Ray};
use super::refine::{Crossing, Hit, refine};
use super::search::{Findings, Wanted};
use super::settings::HIT;
use crate::math;
use crate::roots::edge_between;

/// The strips that a scan starts with. With the shots between them, that is one every 2.8°.
const STRIPS: usize = 64;
/// How many bends from a strip a hit might hide. A smooth front needs one; near a planet the
/// middle shot can understate the bend several times over.
const MARGIN: f64 = 8.0;
/// Halvings after which a strip is 1e-7 rad wide, the last bit of an f32 launch.
const DEEPEST: u32 = 20;
/// A strip is halved down to this width, in radians, if it holds an attractor. That is a centimetre
/// at 100 m.
const NARROW: f64 = 1e-4;
/// Halvings after which a crooked strip's candidates are tried anyway: rounding never straightens.
const PATIENCE: u32 = 6;
/// The ticks that the first round covers when the earliest hit will do. Each round is four times
/// as long as the last, so all the earlier ones add a third to its cost.
const FIRST_ROUND: u64 = 64;
/// Looks at each shot in a round. A longer round looks less often than every tick.
const MOST_LOOKS: u64 = 4096;
/// The looks that one round may take in all, which bounds its memory to 64 MB. Among several
/// planets paths are chaotic, and strips could be halved without end.
const BUDGET: usize = 4_000_000;

struct Strip {
    sides: [Rc<Ray>; 2],
    /// The looks, each with the next, between which it may still hide a hit.
    open: Range<usize>,
    depth: u32,
}

/// Consecutive looks at which a strip is near the target.
struct Approach {
    looks: Range<usize>,
    /// Whether the strip is much thicker than its bend throughout, so that it holds one hit at most.
    is_straight: bool,
    /// The largest bend, in metres.
    bend: f64,
}

struct Scan<'a, 'b> {
    findings: &'b mut Findings<'a>,
    problem: &'a AimProblem<'a>,
    looks: Looks,
    /// Every hit that has been refined, with those that come after a landing.
    known: Vec<Hit>,
}

/// Adds the hits to `findings`, and the shots that were flown to its spread.
pub(super) fn run(findings: &mut Findings) {
    let problem = findings.problem;
    let (ends, stops_early) = match problem.unknown {
        // The seam is straight down, where hits are rarest.
        Unknown::Angle => ([-PI / 2.0, 1.5 * PI], findings.wanted == Wanted::Earliest),
        Unknown::Speed { scale, range, .. } => {
            (range.map(|speed| math::ln_1p(speed / scale)), false)
        }
    };
    let mut scan = Scan { findings, problem, looks: Looks::every(1, problem), known: Vec::new() };
    let (mut from, mut until) = (0, if stops_early { FIRST_ROUND } else { MOST_LOOKS });
    loop {
        until = until.min(problem.ticks);
        let flies_on = scan.round(ends, from..until);
        if until == problem.ticks || !flies_on || (stops_early && !scan.findings.hits.is_empty()) {
            break;
        }
        (from, until) = (until, 4 * until);
    }
    let spread = &mut findings.spread;
    spread.sort_by(|a, b| a.setting.total_cmp(&b.setting).then(a.miss.total_cmp(&b.miss)));
    spread.dedup_by_key(|pass| pass.setting);
}

impl Scan<'_, '_> {
    /// Searches the settings between `ends` during `ticks`. Returns whether any shot outlasts them.
    fn round(&mut self, [first, last]: [f64; 2], ticks: Range<u64>) -> bool {
        let stride = ticks.end.div_ceil(MOST_LOOKS).max(1);
        self.looks = Looks::every(stride, self.problem);
        let open = (ticks.start / stride) as usize..ticks.end.div_ceil(stride) as usize;
        let setting = |index: usize| first + (last - first) * index as f64 / STRIPS as f64;
        let mut rays: Vec<_> = (0..=STRIPS).map(|i| self.fly(setting(i), open.end)).collect();
        let mut flies_on = rays.iter().any(|ray| ray.last_look() >= open.end);
        self.cut_line_of_hits(&mut rays);
        let strip = |pair: &[Rc<Ray>]| Strip {
            sides: [pair[0].clone(), pair[1].clone()],
            open: open.clone(),
            depth: 0,
        };
        // Widest first, so that a budget that runs out has been spent evenly.
        let mut strips: VecDeque<Strip> = rays.windows(2).map(strip).collect();
        let mut spent = 0;
        while let Some(mut strip) = strips.pop_front() {
            if spent > BUDGET {
                self.findings.is_cut_short = true;
                break;
            }
            self.leave_out_the_unwanted(&mut strip);
            if strip.open.is_empty() {
                continue;
            }
            let [left, right] = &strip.sides;
            let middle = self.fly((left.setting() + right.setting()) / 2.0, strip.open.end);
            spent += middle.last_look();
            flies_on |= middle.last_look() >= open.end;
            if let Some(open) = self.examine(&strip, &middle).filter(|_| strip.depth < DEEPEST) {
                let halves = [[left.clone(), middle.clone()], [middle, right.clone()]];
                let depth = strip.depth + 1;
                strips.extend(halves.map(|sides| Strip { sides, open: open.clone(), depth }));
            }
        }
        flies_on
    }

    /// Closes the part of `strip` that could not give a better hit than one that has been found.
    fn leave_out_the_unwanted(&self, strip: &mut Strip) {
        let is_slower = |hit: &Hit| hit.pass.setting < strip.sides[0].setting();
        let end = match (self.problem.unknown, self.findings.wanted) {
            (_, Wanted::All) | (Unknown::Angle, Wanted::Latest) => return,
            (Unknown::Angle, _) => self.looks.before(self.findings.earliest()).saturating_add(1),
            (Unknown::Speed { .. }, _) if self.findings.hits.iter().any(is_slower) => 0,
            (Unknown::Speed { .. }, _) => return,
        };
        strip.open.end = strip.open.end.min(end);
    }

    fn fly(&mut self, setting: f64, last_look: usize) -> Rc<Ray> {
        let ray = Ray::fly(self.problem, setting, self.looks, last_look);
        self.findings.spread.push(ray.pass);
        Rc::new(ray)
    }

    /// A barrel that points straight at the target, with nothing to bend the path, hits at every
    /// speed that gets there. That counts as one hit, the slowest, and leaves no strips to search.
    fn cut_line_of_hits(&mut self, rays: &mut Vec<Rc<Ray>>) {
        let problem = self.problem;
        let both_hit = |pair: &[Rc<Ray>]| pair.iter().all(|ray| ray.pass.miss < HIT);
        let Unknown::Speed { .. } = problem.unknown else { return };
        let Some(first) = rays.windows(2).position(both_hit) else { return };
        let near_enough = (2.0 * rays[first].pass.miss).max(problem.goal).min(HIT);
        let hits = |setting: f64| problem.real_pass(setting).miss <= near_enough;
        let slowest =
            edge_between(rays[first.saturating_sub(1)].setting(), rays[first].setting(), hits);
        self.findings.add(Hit { pass: problem.real_pass(slowest), crossing: Crossing::Graze });
        rays.truncate(first);
    }

    /// Refines the hits that `strip` shows, and returns the looks at which it may hide others.
    fn examine(&mut self, strip: &Strip, middle: &Ray) -> Option<Range<usize>> {
        let rays = [&*strip.sides[0], middle, &*strip.sides[1]];
        let last_flown = rays.iter().map(|ray| ray.last_look()).max().unwrap_or(0);
        let looks = strip.open.start..strip.open.end.min(last_flown + 1);
        let mut open: Option<Range<usize>> = None;
        for approach in approaches(rays, looks.clone()) {
            // Halving cannot show more once the bend is well inside a hit.
            let is_last = MARGIN * approach.bend < HIT || strip.depth == DEEPEST;
            if approach.is_straight || is_last || strip.depth >= PATIENCE {
                self.follow(rays, &approach);
            }
            if !(is_last || (approach.is_straight && self.has_hit(rays, &approach))) {
                open = Some(open.map_or(approach.looks.start, |o| o.start)..approach.looks.end);
            }
        }
        // A shot that passes close to an attractor can go anywhere, though its neighbours do not.
        match self.straddles_attractor(rays, looks) {
            Some(look) => Some(open.map_or(look, |open| open.start.min(look))..strip.open.end),
            None => open,
        }
    }

    /// The first of `looks` at which a wide strip passes on both sides of an attractor's centre.
    fn straddles_attractor(&self, rays: [&Ray; 3], mut looks: Range<usize>) -> Option<usize> {
        let (problem, [left, middle, right]) = (self.problem, rays);
        let attractors = problem.predictor.field.attractors();
        if attractors.is_empty() || right.setting() - left.setting() < NARROW {
            return None;
        }
        looks.find(|&look| {
            let targets = [look, look + 1].map(|look| problem.aim.target_at(self.looks.time(look)));
            attractors.iter().any(|attractor| {
                let shifts = targets.map(|target| target - attractor.position);
                let halves = [cell(left, middle, look), cell(middle, right, look)];
                halves.iter().any(|half| half.shifted(shifts).covers_origin())
            })
        })
    }

    /// Whether a known hit lies in this approach, or so near that the strip has none of its own.
    fn has_hit(&self, [left, _, right]: [&Ray; 3], approach: &Approach) -> bool {
        let beyond = (right.setting() - left.setting()) / 4.0;
        let settings = left.setting() - beyond..=right.setting() + beyond;
        let times = self.looks.time(approach.looks.start)..=self.looks.time(approach.looks.end);
        let is_here = |hit: &Hit| settings.contains(&hit.pass.setting);
        self.known.iter().any(|hit| is_here(hit) && times.contains(&hit.pass.time))
    }

    fn follow(&mut self, rays: [&Ray; 3], approach: &Approach) {
        let reach = rays[2].setting() - rays[0].setting();
        for (look, pair) in
            approach.looks.clone().flat_map(|k| rays.windows(2).map(move |p| (k, p)))
        {
            let settings = [pair[0].setting(), pair[1].setting()];
            let times = [self.looks.time(look), self.looks.time(look + 1)];
            let candidates = cell(pair[0], pair[1], look).candidates(settings, times);
            for candidate in candidates.iter().flatten() {
                let window = candidate.window(self.problem.dt);
                let is_known = self.known.iter().any(|Hit { pass, .. }| {
                    (settings[0]..=settings[1]).contains(&pass.setting)
                        && window.contains(&pass.time)
                });
                if !is_known && let Some(hit) = refine(self.problem, candidate, reach) {
                    self.known.push(hit);
                    self.findings.add(hit);
                }
            }
        }
    }
}

fn cell(left: &Ray, right: &Ray, look: usize) -> Cell {
    Cell { old: [left.at(look), right.at(look)], new: [left.at(look + 1), right.at(look + 1)] }
}

/// When, during `looks`, the target is within [`MARGIN`] bends of the strip that `rays` span.
fn approaches([left, middle, right]: [&Ray; 3], looks: Range<usize>) -> Vec<Approach> {
    let bend_at = |look: usize| (middle.at(look) - (left.at(look) + right.at(look)) / 2.0).norm();
    let mut approaches: Vec<Approach> = Vec::new();
    let (mut new_bend, mut last_thickness) = (bend_at(looks.start), 0.0);
    for look in looks {
        let old_bend = std::mem::replace(&mut new_bend, bend_at(look + 1));
        let bend = old_bend.max(new_bend);
        let halves = [cell(left, middle, look), cell(middle, right, look)];
        if !halves.iter().any(|half| half.is_within(MARGIN * bend)) {
            continue;
        }
        let thickness = halves[0].thickness() + halves[1].thickness();
        let is_straight = thickness.abs() > MARGIN * bend;
        match approaches.last_mut().filter(|approach| approach.looks.end == look) {
            Some(approach) => {
                approach.looks.end += 1;
                approach.is_straight &= is_straight && thickness * last_thickness > 0.0;
                approach.bend = approach.bend.max(bend);
            }
            None => approaches.push(Approach { looks: look..look + 1, is_straight, bend }),
        }
        last_thickness = thickness;
    }
    approaches
}
