//! The search along one family of launches, such as every angle at one speed.
//!
//! Neighbouring trials bound a gap. The search always splits the gap that most likely hides a hit:
//! one whose two paths go round the target, or pass it closely for how far apart they are. A path
//! jumps where it starts to clip a corner, so no gap is ever ruled out. The rest are split in
//! order of width, until the flights run out.

use super::trial::{Launch, Trial};
use super::{Care, Gunner, Range};
use crate::error::Result;
use crate::forecast::Forecast;

/// A gap counts as smooth if its paths part by less than this many times what two straight lines
/// would. A glancing bounce off something round reaches that.
const STEEPEST: f64 = 20.0;
/// In radians. A jump is closed in on to a sixtieth of a degree, and a smooth gap to f32's last bit.
const NARROWEST_JUMP: f64 = 3e-4;
const NARROWEST: f64 = 1e-7;
/// How many times likelier a gap is to hide a hit than any other of its width: if its paths pass
/// close, if they go round the target, or if one would hit but for something in the way. Tuned for
/// the fewest flights over random levels; a third or three times as much does nearly as well.
const CLOSE_ODDS: f64 = 100.0;
const ENCLOSING_ODDS: f64 = 300.0;
const BLOCKED_ODDS: f64 = 30.0;
/// A hit is brought to within this share of the target's radius, if so many flights can do it.
const CENTRED: f64 = 0.05;
const CENTRING_FLIGHTS: usize = 4;

/// A shot that hits, and its flight.
pub(super) struct Found<T> {
    pub trial: Trial,
    pub forecast: Forecast<T>,
}

/// The launch at each place along a family, if it has one there. A unit of place should move a
/// path about as much as a radian of angle does.
pub(super) type Family<'a> = &'a dyn Fn(f64) -> Option<Launch>;

struct Sample {
    place: f64,
    trial: Trial,
    /// Of the gap between this sample and the next.
    promise: f64,
}

struct Search<'a, 'b, R> {
    gunner: &'a mut Gunner<'b, R>,
    family: Family<'a>,
    /// In order of place.
    samples: Vec<Sample>,
    care: Care,
    flights: usize,
}

/// Tries `seeds` in order, and then the gaps between them, in about `budget` flights at most.
pub(super) fn search<R: Range>(
    gunner: &mut Gunner<R>,
    family: Family,
    seeds: impl IntoIterator<Item = f64>,
    budget: usize,
) -> Result<Option<Found<R::Thing>>> {
    let mut search = Search { gunner, family, samples: Vec::new(), care: Care::Rough, flights: 0 };
    let mut seeds = seeds.into_iter();
    while let Some(place) = seeds.next().or_else(|| search.next_place(budget)) {
        let Some(index) = search.sample(place)? else { continue };
        if search.gunner.hits(&search.samples[index].trial) {
            let index = search.centre(index)?;
            let found = search.gunner.confirm(&search.samples[index].trial)?;
            if search.gunner.hits(&found.trial) {
                return Ok(Some(found));
            }
            // Something that moves makes a difference, which rough flights do not see.
            search.care = Care::Full;
            search.samples[index].trial.is_blocked = true;
        }
    }
    Ok(None)
}

impl<R: Range> Search<'_, '_, R> {
    /// Flies the launch at `place`, and returns the index of its sample.
    fn sample(&mut self, place: f64) -> Result<Option<usize>> {
        self.flights += 1;
        let Some(launch) = (self.family)(place) else { return Ok(None) };
        let trial = self.gunner.trial(launch, self.care)?;
        let index = self.samples.partition_point(|sample| sample.place < place);
        self.samples.insert(index, Sample { place, trial, promise: 0.0 });
        for gap in index.saturating_sub(1)..(index + 1).min(self.samples.len() - 1) {
            self.samples[gap].promise = self.promise(&self.samples[gap], &self.samples[gap + 1]);
        }
        Ok(Some(index))
    }

    fn promise(&self, low: &Sample, high: &Sample) -> f64 {
        let (width, a, b) = (high.place - low.place, &low.trial, &high.trial);
        let spread = a.spread(b);
        let is_smooth = spread < STEEPEST * width * a.length.max(b.length);
        let encloses = a.encloses_with(b);
        let is_at_a_blocked_hit = a.is_blocked || b.is_blocked;
        if encloses && is_smooth && !is_at_a_blocked_hit && width > NARROWEST {
            return f64::MAX / (1.0 + a.miss.min(b.miss));
        }
        if width < NARROWEST_JUMP {
            return 0.0;
        }
        if is_at_a_blocked_hit {
            // A shot that hits off the centre may yet get past.
            return width * BLOCKED_ODDS;
        }
        // To hit, a path must go from one of the two to the target, and on to the other.
        let detour = a.miss + b.miss - 2.0 * self.gunner.aim.tolerance();
        let closeness = (spread / detour.max(f64::MIN_POSITIVE)).min(1.0);
        width
            * (1.0
                + CLOSE_ODDS * closeness * closeness
                + if encloses { ENCLOSING_ODDS } else { 0.0 })
    }

    fn next_place(&mut self, budget: usize) -> Option<f64> {
        let gaps = self.samples.iter().enumerate().filter(|(_, sample)| sample.promise > 0.0);
        let (gap, _) = gaps.max_by(|(_, a), (_, b)| a.promise.total_cmp(&b.promise))?;
        self.samples[gap].promise = 0.0;
        let (low, high) = (&self.samples[gap], &self.samples[gap + 1]);
        let share = crossing_share(&low.trial, &high.trial)
            .filter(|_| {
                low.trial.encloses_with(&high.trial)
                    && !low.trial.is_blocked
                    && !high.trial.is_blocked
            })
            // Keeping off the ends stops a jump from being crept up on.
            .map_or(0.5, |share| share.clamp(0.2, 0.8));
        (self.flights < budget).then_some(low.place + share * (high.place - low.place))
    }

    /// From a sample that hits, to the nearby one that hits best.
    fn centre(&mut self, mut best: usize) -> Result<usize> {
        for _ in 0..CENTRING_FLIGHTS {
            let here = &self.samples[best];
            let neighbours = [best.wrapping_sub(1), best + 1].map(|at| self.samples.get(at));
            let step = neighbours.into_iter().flatten().find_map(|other| {
                Some(crossing_share(&here.trial, &other.trial)? * (other.place - here.place))
            });
            let is_centred = here.trial.miss <= CENTRED * self.gunner.aim.tolerance();
            let Some(step) = step.filter(|step| !is_centred && step.abs() > NARROWEST) else {
                break;
            };
            let Some(tried) = self.sample(here.place + step)? else { break };
            best += usize::from(tried <= best);
            let trial = &self.samples[tried].trial;
            if !trial.is_blocked && trial.miss < self.samples[best].trial.miss {
                best = tried;
            }
        }
        Ok(best)
    }
}

/// How far from `a` to `b` the target is crossed, if they pass either side of it on the same leg.
fn crossing_share(a: &Trial, b: &Trial) -> Option<f64> {
    (a.bounces == b.bounces && a.side * b.side < 0.0).then(|| a.side / (a.side - b.side))
}
