//! Recording a forecast, as an engine flies it.

use super::{End, Forecast, Impact, Length, Until, bounces_in};
use crate::caveat::Caveat;
use crate::error::{Result, positive, require};
use crate::physics::{Landing, State};

/// A forecast keeps every state, so this many ticks take 48 MB.
const MOST_TICKS: u64 = 1_000_000;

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
