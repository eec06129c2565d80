//! A flight through a level, worked out ahead: its states, and what it hits.

use crate::caveat::Caveat;
use crate::error::{Result, non_negative, positive, require};
use crate::physics::{Landing, State};

/// A forecast keeps every state, so this many ticks take 48 MB.
const MOST_TICKS: u64 = 1_000_000;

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

/// Builds a [`Forecast`] tick by tick, and applies its [`Until`]. See
/// [`ShotForecaster`](crate::engine::ShotForecaster).
pub struct ForecastBuilder<T> {
    dt: f64,
    forecast: Forecast<T>,
    last_tick: usize,
    until: Until,
    has_ended: bool,
}

impl<T> ForecastBuilder<T> {
    /// Starts a flight from `launch`, in ticks of `dt` seconds.
    pub fn new(launch: State, dt: f64, until: Until) -> Result<Self> {
        positive("dt", dt)?;
        let ticks = match until.length {
            Length::Ticks(ticks) => ticks,
            Length::Seconds(seconds) => (seconds / dt).round() as u64,
        };
        let expected = "within the limit of 1,000,000 ticks";
        require(ticks <= MOST_TICKS, "a forecast's length", ticks as f64, expected)?;
        // Enough for ten seconds at 60 Hz.
        let mut states = Vec::with_capacity(ticks.min(600) as usize + 1);
        states.push(launch);
        let forecast = Forecast {
            states,
            hits: Vec::new(),
            sensors: Vec::new(),
            end: End::Fuse,
            landing: None,
            caveats: Vec::new(),
            exact_ticks: 0,
        };
        Ok(Self { dt, forecast, last_tick: ticks as usize, until, has_ended: false })
    }

    /// How many ticks have been recorded.
    pub(crate) fn tick(&self) -> usize {
        self.forecast.ticks()
    }

    pub(crate) fn state(&self) -> State {
        self.forecast.last()
    }

    /// Whether the flight goes on for another tick. One that is finished while this is still true
    /// ends as [`End::Diverged`], or as [`End::Hit`] if its last tick had a hit.
    pub fn needs_tick(&self) -> bool {
        !self.has_ended && self.tick() < self.last_tick
    }

    /// Adds a hit, `elapsed` seconds into the tick that is under way. Add hits in order of time.
    /// The other arguments are the fields of [`Impact`].
    pub fn add_hit(
        &mut self,
        what: T,
        elapsed: f64,
        point: [f64; 2],
        normal: [f64; 2],
        position: [f64; 2],
    ) {
        let ticks = self.tick();
        let time = ticks as f64 * self.dt + elapsed;
        self.hit(Impact { what, tick: ticks + 1, time, point, normal, position });
    }

    /// Ends the tick in `state`. `was_pushed` tells whether any contact pushed the body during it.
    pub fn end_tick(&mut self, state: State, was_pushed: bool) {
        self.record(state);
        if !was_pushed {
            self.note_no_push();
        }
    }

    pub(crate) fn end(&mut self, end: End) {
        (self.forecast.end, self.has_ended) = (end, true);
    }

    /// Notes a landing in the latest tick, unless a hit has ended the flight before it.
    pub(crate) fn land(&mut self, landing: Landing) {
        if !self.has_ended {
            self.forecast.landing = Some(landing);
            self.end(End::Landed);
        }
    }

    /// Adds a tick that ended in `state`.
    #[inline]
    pub(crate) fn record(&mut self, state: State) {
        self.has_ended |= self.until.stops_at_rest && state.position == self.state().position;
        self.forecast.states.push(state);
    }

    /// Notes a hit in the latest tick.
    pub(crate) fn hit(&mut self, impact: Impact<T>) {
        self.forecast.hits.push(impact);
        if self.until.bounces.is_some_and(|most| bounces_in(&self.forecast.hits) > most) {
            self.end(End::Hit);
        }
    }

    /// Notes that nothing pushed in the latest tick.
    pub(crate) fn note_no_push(&mut self) {
        self.has_ended |= self.until.stops_on_leaving
            && self.until.bounces == Some(bounces_in(&self.forecast.hits));
    }

    /// Notes a sensor that was entered in the latest tick.
    pub(crate) fn enter(&mut self, sensor: T) {
        self.forecast.sensors.push((sensor, self.tick()));
    }

    /// Discards all that was recorded after `tick`.
    pub(crate) fn rewind(&mut self, tick: usize) {
        self.forecast.cut(tick);
        (self.forecast.end, self.has_ended) = (End::Fuse, false);
    }

    /// The forecast, with each caveat and the number of ticks that are exact before it applies.
    pub fn finish(self, caveats: impl IntoIterator<Item = (Caveat, usize)>) -> Forecast<T> {
        let is_cut_short = self.needs_tick();
        let mut forecast = Forecast { exact_ticks: self.tick(), ..self.forecast };
        // A hit belongs to a tick, so one whose tick never ended is left out.
        let ticks = forecast.ticks();
        forecast.hits.retain(|hit| hit.tick <= ticks);
        if is_cut_short {
            let has_hit = forecast.hits.last().is_some_and(|hit| hit.tick == ticks);
            forecast.end = if has_hit { End::Hit } else { End::Diverged };
        }
        for (caveat, exact_ticks) in caveats {
            forecast.doubt(caveat, exact_ticks);
        }
        forecast
    }
}

/// How many different times `hits` fall at.
pub(crate) fn bounces_in<T>(hits: &[Impact<T>]) -> u32 {
    hits.chunk_by(|a, b| a.time == b.time).count() as u32
}
