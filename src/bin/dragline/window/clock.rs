//! Turns frames of any length into ticks of one length.

/// In seconds. A longer frame is a stall, and its time is dropped rather than caught up.
const LONGEST_FRAME: f64 = 0.2;

pub struct Clock {
    pub is_paused: bool,
    /// Flight seconds per real second.
    pub speed: f64,
    /// Ticks that are due, and the share of the next one that has passed.
    owed: f64,
    /// Single ticks that have been asked for. Unlike those that are owed, none is ever dropped.
    steps: u32,
}

impl Default for Clock {
    fn default() -> Self {
        Self { is_paused: false, speed: 1.0, owed: 0.0, steps: 0 }
    }
}

impl Clock {
    pub fn pass(&mut self, frame: f64, tick_rate: f64) {
        // Ticks that the last frame had no time for are dropped: a slow machine flies slowly.
        self.owed = self.owed.fract();
        if !self.is_paused {
            let frame = if frame > LONGEST_FRAME { 1.0 / 60.0 } else { frame.max(0.0) };
            self.owed += frame * self.speed * tick_rate;
        }
    }

    /// Pauses, and makes one tick due.
    pub fn step(&mut self) {
        (self.is_paused, self.steps) = (true, self.steps + 1);
    }

    pub fn is_tick_due(&self) -> bool {
        self.steps > 0 || self.owed >= 1.0
    }

    /// Uses up a tick, if one is due.
    pub fn take_tick(&mut self) -> bool {
        let is_due = self.is_tick_due();
        if self.steps > 0 {
            self.steps -= 1;
        } else if is_due {
            self.owed -= 1.0;
        }
        is_due
    }

    /// How far to draw bodies from their last state toward their present one, from 0 to 1.
    pub fn blend(&self) -> f64 {
        if self.is_paused { 1.0 } else { self.owed.min(1.0) }
    }
}
