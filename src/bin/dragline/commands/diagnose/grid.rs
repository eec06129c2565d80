//! The clock behind a trace: a step of which every row's time is a whole multiple.

use super::trace::Row;

/// The most steps that the two closest rows may be apart.
const MOST_STEPS_APART: u32 = 1000;
/// The share by which a time drifts when a loop adds up its steps, in `f64` and in `f32`.
const DOUBLE_DRIFT: f64 = 2e-11;
const SINGLE_DRIFT: f64 = 1e-4;

/// The least and the greatest that something may be.
type Bounds = [f64; 2];

pub struct Grid {
    /// How many steps after the launch each row is.
    pub steps: Vec<u64>,
    /// The length of a step, in seconds.
    period: Bounds,
    /// Whether each row is one step after the last.
    pub is_even: bool,
}

impl Grid {
    /// The longest step if the times are exact, and the longest if they are rounded. Both may
    /// hold: 0.017, 0.033 and 0.05 are whole milliseconds, and sixtieths to three decimals.
    pub fn all(rows: &[Row]) -> Vec<Self> {
        let exact = Self::find(rows, |row| row.time * DOUBLE_DRIFT);
        if exact.as_ref().is_some_and(|grid| grid.is_even) {
            return exact.into_iter().collect();
        }
        let rounded = [DOUBLE_DRIFT, SINGLE_DRIFT]
            .into_iter()
            .find_map(|drift| Self::find(rows, |row| row.time_rounding + row.time * drift))
            .filter(|rounded| exact.as_ref().is_none_or(|exact| exact.steps != rounded.steps));
        rounded.into_iter().chain(exact).collect()
    }

    /// `slack` is how far a row's time may be from its tick's.
    fn find(rows: &[Row], slack: impl Fn(&Row) -> f64) -> Option<Self> {
        if let Some(even) = Self::anchored(rows, (0..rows.len() as u64).collect(), &slack) {
            return Some(even);
        }
        let gap = |(pair, index): (&[Row], usize)| {
            (pair[1].time - pair[0].time, slack(&pair[0]) + slack(&pair[1]), index)
        };
        let mut gaps: Vec<_> = rows.windows(2).zip(1..).map(gap).collect();
        gaps.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let &(shortest, its_slack, _) = gaps.first()?;

        // A step that is not well over the slack would fit any times at all.
        let mut divisors = (1..=MOST_STEPS_APART)
            .take_while(|&divisor| shortest / f64::from(divisor) > 2.0 * its_slack);
        let divided = |divisor: u32| {
            let mut period = narrowed(ANY, shortest, its_slack, divisor.into())?;
            // Short gaps come first, so that the step is well known before a long one is counted.
            let mut counts = Vec::new();
            for &(gap, gap_slack, index) in &gaps {
                let count = (gap / middle(period)).round();
                period = narrowed(period, gap, gap_slack, count)?;
                counts.push((index, count as u64));
            }
            counts.sort_unstable();
            let totals = counts.iter().scan(0, |total: &mut u64, (_, count)| {
                *total = total.saturating_add(*count);
                Some(*total)
            });
            Self::anchored(rows, [0].into_iter().chain(totals).collect(), &slack)
        };
        divisors.find_map(divided)
    }

    /// Given each row's steps since the first row, counts them from the launch, if they fit.
    fn anchored(rows: &[Row], mut steps: Vec<u64>, slack: impl Fn(&Row) -> f64) -> Option<Self> {
        let (last, count) = (rows.last()?, *steps.last()?);
        let first = (rows[0].time * count as f64 / (last.time - rows[0].time)).round() as u64;
        let mut period = ANY;
        for (row, steps) in rows.iter().zip(&mut steps) {
            *steps = steps.checked_add(first)?;
            period = narrowed(period, row.time, slack(row), *steps as f64)?;
        }
        Some(Self { steps, period, is_even: count + 1 == rows.len() as u64 })
    }

    /// The tick rate with `multiple` ticks to a step. People choose a round rate, such as 60 Hz,
    /// or a round tick, such as 0.016 s: this is the roundest of either that the times allow.
    pub fn tick_rate(&self, multiple: u64) -> f64 {
        let tick = self.period.map(|period| period / multiple as f64);
        let within = |bounds: Bounds, decimals: usize| {
            let round: f64 = format!("{:.decimals$e}", middle(bounds)).parse().ok()?;
            (bounds[0]..=bounds[1]).contains(&round).then_some(round)
        };
        let rate = [1.0 / tick[1], 1.0 / tick[0]];
        let round = |decimals| within(rate, decimals).or(within(tick, decimals).map(f64::recip));
        (0..8).find_map(round).unwrap_or(1.0 / middle(tick))
    }
}

const ANY: Bounds = [f64::MIN_POSITIVE, f64::MAX];

fn middle([low, high]: Bounds) -> f64 {
    (low + high) / 2.0
}

/// What is left of `period` if `count` steps take `time`, give or take `slack`.
fn narrowed([low, high]: Bounds, time: f64, slack: f64, count: f64) -> Option<Bounds> {
    if count == 0.0 {
        return (time <= slack).then_some([low, high]);
    }
    let bounds = [low.max((time - slack) / count), high.min((time + slack) / count)];
    (bounds[0] <= bounds[1]).then_some(bounds)
}
