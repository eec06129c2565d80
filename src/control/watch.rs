//! The progress watch, which notices a ship that is getting nowhere, whatever the cause.

use super::scales::{PATIENCE, UNCERTAINTY};
use super::situation::Situation;
use crate::physics::Vector;

/// How many times a longer path may reset the watch before the ship is nearer than ever before.
/// With no limit, a ship that wavered between two paths would never be noticed.
const RESETS: u8 = 3;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Watch {
    /// The least remaining distance so far, on the present path and on any.
    least: Option<(f64, f64)>,
    previous: f64,
    resets: u8,
    /// Seconds since the last progress.
    pub idle: f64,
    /// The longest response time since then, in seconds.
    response: f64,
    /// The point that the ship was sent to in the last tick.
    point: Option<Vector>,
    /// Seconds for which it has been on its goal.
    held: f64,
}

impl Watch {
    /// Allows for a goal that the game has moved, which is neither progress nor the lack of it.
    #[inline]
    pub fn aim_at(&mut self, point: Vector, position: Vector) {
        let Some(last) = self.point.replace(point).filter(|&last| last != point) else { return };
        let (before, after) = ((last - position).norm(), (point - position).norm());
        if (point - last).norm() > UNCERTAINTY * before {
            *self = Self { point: self.point, ..Self::default() };
        }
        self.least = self.least.map(|(path, any)| (path + after - before, any + after - before));
    }

    /// Counts `elapsed` seconds on the goal or off it, and returns whether the ship has been there for
    /// a second. What went before is forgotten after `settling` seconds, so a ship that only keeps
    /// passing through its goal still stalls.
    pub fn has_settled(&mut self, is_on_goal: bool, settling: f64, elapsed: f64) -> bool {
        self.held = if is_on_goal { self.held + elapsed } else { 0.0 };
        if self.held > settling.max(1.0) {
            *self = Self { held: self.held, ..Self::default() };
        }
        self.held > 1.0
    }

    /// Counts `elapsed` seconds in which `remaining` is left to go, at up to `top_speed`.
    #[inline]
    pub fn update(&mut self, remaining: f64, top_speed: f64, response: f64, elapsed: f64) {
        let (mut path, any) = self.least.unwrap_or((remaining, remaining));
        let is_rerouted =
            remaining > (1.0 + UNCERTAINTY) * self.previous + top_speed * elapsed * 8.0;
        if is_rerouted && self.resets < RESETS {
            (path, self.resets) = (remaining, self.resets + u8::from(remaining > path));
        }
        // No ship is watched for longer than an hour, however weak it is.
        let response = if response < 900.0 { response.max(0.5) } else { 900.0 };
        // A ship that is making up lost ground at a good pace is given four times as long.
        let is_gaining = self.previous - remaining > top_speed * elapsed / 4.0;
        let counted = if is_gaining { elapsed / 4.0 } else { elapsed };
        (self.idle, self.response) = (self.idle + counted, self.response.max(response));
        // Progress is a gain beyond the uncertainty of the distance left, or of half a response.
        if remaining < path - UNCERTAINTY * path.min(top_speed * response / 2.0) {
            (path, self.idle, self.response) = (remaining, 0.0, response);
        }
        if path < any {
            self.resets = 0;
        }
        (self.least, self.previous) = (Some((path, any.min(path))), remaining);
    }

    pub fn has_stalled(&self) -> bool {
        self.held <= 1.0 && self.idle > PATIENCE * self.response
    }
}

/// Roughly how long the ship takes to shed `speed`, turn back, and get going toward a point that is
/// `distance` metres away, in seconds.
#[inline]
pub(super) fn response_time(now: &Situation, speed: f64, distance: f64) -> f64 {
    let spare = now.spare_acceleration(0.0);
    if spare == 0.0 {
        return 0.0;
    }
    2.0 * now.reversal_time() + (speed + now.ship.max_speed.min((spare * distance).sqrt())) / spare
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When a ship with a response time of 1 s stalls, if it does within a minute.
    fn stalls_at(remaining: impl Fn(f64) -> f64) -> Option<f64> {
        let mut watch = Watch::default();
        (1..=480).map(|tick| f64::from(tick) / 8.0).find(|&time| {
            watch.update(remaining(time), 2.0, 1.0, 0.125);
            watch.has_stalled()
        })
    }

    #[test]
    fn a_slow_ship_has_not_stalled_but_a_stuck_or_a_wavering_one_has() {
        assert_eq!(stalls_at(|time| 100.0 - 0.05 * time), None);
        assert_eq!(stalls_at(|time| 100.0 - time.min(10.0)), Some(14.125));
        assert_eq!(stalls_at(|time| if time < 2.0 { 20.0 - time } else { 90.0 - time }), None);
        assert!(stalls_at(|time| 50.0 - 3.0 * (time % 3.0)).is_some_and(|time| time < 40.0));
    }
}
