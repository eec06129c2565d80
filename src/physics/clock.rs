//! The time at which each tick starts.

/// Counts ticks, and gives their time as a quotient, which gathers no rounding. A prediction runs
/// a copy, so a force that depends on the time gets the same bits there as in the real flight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    /// When the tick rate last changed, in seconds, and the ticks since then.
    pub epoch: f64,
    pub ticks: u64,
    pub tick_rate: f64,
}

impl Default for Clock {
    fn default() -> Self {
        Self::starting_at(0.0, 60.0)
    }
}

impl Clock {
    pub fn starting_at(time: f64, tick_rate: f64) -> Self {
        Self { epoch: time, ticks: 0, tick_rate }
    }

    /// The same time, going on at `tick_rate`.
    #[inline]
    pub fn at_rate(self, tick_rate: f64) -> Self {
        if tick_rate == self.tick_rate { self } else { Self::starting_at(self.time(), tick_rate) }
    }

    /// When the next tick starts, in seconds.
    #[inline]
    pub fn time(&self) -> f64 {
        self.time_after(0)
    }

    #[inline]
    pub fn time_after(&self, ticks: u64) -> f64 {
        self.epoch + (self.ticks + ticks) as f64 / self.tick_rate
    }
}
