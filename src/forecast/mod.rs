//! A flight through a level, worked out ahead: its states, and what it hits.

mod builder;

pub use builder::ForecastBuilder;

use crate::caveat::Caveat;
use crate::error::{Result, non_negative};
use crate::physics::{Landing, State};

/// When a [`Forecast`] stops.
///
/// ```
/// use dragline::Until;
///
/// let grenade = Until::fuse(3.0)?;
/// let shell = Until::ticks(600).or_first_hit();
/// let pool_ball = Until::ticks(600).or_bounces(2);
/// # Ok::<(), dragline::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Until {
    length: Length,
    bounces: Option<u32>,
    /// Whether it also stops as soon as it is in the air after its last bounce.
    stops_on_leaving: bool,
    /// Whether it also stops as soon as it lies still.
    stops_at_rest: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Length {
    Ticks(u64),
    Seconds(f64),
}

impl Until {
    /// After this many ticks. A forecast refuses more than a million.
    pub fn ticks(ticks: u64) -> Self {
        let length = Length::Ticks(ticks);
        Self { length, bounces: None, stops_on_leaving: false, stops_at_rest: false }
    }

    /// After this many seconds, to the nearest tick.
    pub fn fuse(seconds: f64) -> Result<Self> {
        Ok(Self { length: Length::Seconds(non_negative("fuse", seconds)?), ..Self::ticks(0) })
    }

    /// Or sooner, with the tick of the first hit.
    #[must_use]
    pub fn or_first_hit(self) -> Self {
        self.or_bounces(0)
    }

    /// Or sooner: it goes through this many bounces, and stops with the tick of the next hit.
    #[must_use]
    pub fn or_bounces(self, bounces: u32) -> Self {
        Self { bounces: Some(bounces), ..self }
    }

    /// Or as soon as it is in the air after its last bounce. It then ends as if by its fuse.
    pub(crate) fn or_leaving(self) -> Self {
        Self { stops_on_leaving: true, ..self }
    }

    /// Or as soon as it has stayed in one place for a tick. It then ends as if by its fuse.
    pub(crate) fn or_resting(self) -> Self {
        Self { stops_at_rest: true, ..self }
    }
}

/// Why a [`Forecast`] stops where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum End {
    /// Its ticks or its fuse ran out.
    Fuse,
    /// It hit something with no bounce left.
    Hit,
    /// It came down to its [ground](crate::Body::with_ground), in a simulation.
    Landed,
    /// Its motion grew without bound.
    Diverged,
}

/// A hit in a [`Forecast`]: the start of a push from something solid. Rolling or sliding on
/// along the same thing is no new hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact<T> {
    /// What was hit.
    pub what: T,
    /// The tick that the push falls in, counted from 1: `states[tick]` is the state after it.
    pub tick: usize,
    /// In seconds from the forecast's start. In a game's world, it is the start of that tick.
    pub time: f64,
    /// Where the two surfaces meet.
    pub point: [f64; 2],
    /// The unit vector from the surface towards the body.
    pub normal: [f64; 2],
    /// Where the body's centre is as they meet.
    pub position: [f64; 2],
}

/// Where a body will go in a level, and what it will hit. `T` names a thing in that level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Forecast<T> {
    /// The state now, and then after each tick.
    pub states: Vec<State>,
    /// In order of time. Hits at the same time make one bounce.
    pub hits: Vec<Impact<T>>,
    /// Each sensor that it enters, with the tick that reports it. For a body that is a sensor,
    /// each thing that it enters.
    pub sensors: Vec<(T, usize)>,
    /// Why it stops.
    pub end: End,
    /// Where it [landed](End::Landed), with the time from the forecast's start.
    pub landing: Option<Landing>,
    /// Why the real flight may differ. With none, it will be the same bit for bit.
    pub caveats: Vec<Caveat>,
    /// How many ticks no caveat touches: all of them, if there is none.
    pub exact_ticks: usize,
}

impl<T> Forecast<T> {
    /// The last state: where a grenade goes off.
    pub fn last(&self) -> State {
        self.states.last().copied().unwrap_or_default()
    }

    /// The position in each state, for a dotted line.
    pub fn points(&self) -> impl ExactSizeIterator<Item = [f64; 2]> {
        self.states.iter().map(State::position)
    }

    /// The tick from which the body lies still to the end, if it does.
    pub fn rests_from(&self) -> Option<usize> {
        self.steady_from(|state| (state.position, state.heading))
    }

    /// The tick from which one `part` of the state stays the same to the end, if it does.
    pub(crate) fn steady_from<P: PartialEq>(&self, part: impl Fn(&State) -> P) -> Option<usize> {
        let last = part(&self.last());
        let still = self.states.iter().rev().take_while(|state| part(state) == last).count();
        (still > 1).then(|| self.states.len() - still)
    }

    /// How many ticks it covers.
    pub(crate) fn ticks(&self) -> usize {
        self.states.len() - 1
    }

    /// Discards all that comes after `tick`.
    pub(crate) fn cut(&mut self, tick: usize) {
        if tick < self.ticks() {
            self.states.truncate(tick + 1);
            (self.end, self.landing) = (End::Fuse, None);
        }
        self.hits.retain(|hit| hit.tick <= tick);
        self.sensors.retain(|(_, entered)| *entered <= tick);
        if self.exact_ticks > tick {
            (self.exact_ticks, self.caveats) = (tick, Vec::new());
        }
    }

    /// Notes that `caveat` touches the states after `tick`, if there are any.
    pub(crate) fn doubt(&mut self, caveat: Caveat, tick: usize) {
        if tick < self.ticks() {
            self.exact_ticks = self.exact_ticks.min(tick);
            if !self.caveats.contains(&caveat) {
                self.caveats.push(caveat);
            }
        }
    }
}

/// How many different times `hits` fall at.
pub(crate) fn bounces_in<T>(hits: &[Impact<T>]) -> u32 {
    hits.chunk_by(|a, b| a.time == b.time).count() as u32
}
