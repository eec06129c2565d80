//! The arithmetic of stopping on a spot, for distances and angles alike.

use crate::math;

/// The fastest that a tick may end, if the body is then to stop within `remaining`.
///
/// `remaining` is measured from where the body would be if it stopped in this tick. Ending it at
/// v = j·a·dt instead, then braking at a for j ticks, uses a·dt²·j·(j + 1)/2 of it. Between whole
/// j the last tick brakes less, and the room is linear in v. For j = 0 this gives v = room/dt,
/// which lands on the spot in two ticks, with nothing left to hunt for.
#[inline]
pub(super) fn next_speed(remaining: f64, deceleration: f64, drag_factor: f64, dt: f64) -> f64 {
    if deceleration <= 0.0 {
        return 0.0;
    }
    // j is 0, which is most of the time that a ship holds its heading or its spot.
    if remaining <= 0.99 * deceleration * dt * dt {
        return remaining.max(0.0) / dt;
    }
    let step = mean_deceleration(remaining, deceleration, drag_factor, dt) * dt;
    let ticks = (((1.0 + 8.0 * remaining / (step * dt)).sqrt() - 1.0) / 2.0).floor();
    remaining / ((ticks + 1.0) * dt) + ticks * step / 2.0
}

/// [`next_speed`], but no more than `top`. Most ticks are far from any braking, and skip its sums.
pub(super) fn next_speed_within(
    top: f64,
    remaining: f64,
    deceleration: f64,
    drag_factor: f64,
    dt: f64,
) -> f64 {
    if is_far(top, remaining, deceleration, dt) {
        top
    } else {
        next_speed(remaining, deceleration, drag_factor, dt).min(top)
    }
}

/// Whether `remaining` is surely enough to go on at `top` for this tick, and still stop.
#[inline]
pub(super) fn is_far(top: f64, remaining: f64, deceleration: f64, dt: f64) -> bool {
    2.0 * deceleration * (remaining - 2.0 * top * dt) > top * top
}

/// The constant deceleration that stops in `remaining` from the same speed as `deceleration` and drag.
///
/// With drag, v² = a·(e^(2c·x) - 1)/c on the braking curve, and the mean is v²/2x.
pub(super) fn mean_deceleration(
    remaining: f64,
    deceleration: f64,
    drag_factor: f64,
    dt: f64,
) -> f64 {
    /// Keeps the quotient from being 0/0.
    const LEAST: f64 = 1e-12;
    if drag_factor == 0.0 {
        // e^x - 1 is x + x²/2 to the last bit here, which spares the exponential.
        return deceleration * (LEAST + LEAST * LEAST / 2.0) / LEAST;
    }
    let stride = (2.0 * deceleration * remaining).sqrt() * dt;
    let exponent = (2.0 * drag_factor * (remaining - stride)).clamp(LEAST, 50.0);
    deceleration * math::exp_m1(exponent) / exponent
}

/// Distance needed to stop from `speed` at full `deceleration`, with drag helping, in metres.
///
/// Integrating v·dv/dx = -(a + c·v²) gives ln(1 + c·v²/a)/2c.
pub(super) fn stopping_distance(speed: f64, deceleration: f64, drag_factor: f64) -> f64 {
    let without_drag = speed * speed / (2.0 * deceleration);
    without_drag * log_ratio(2.0 * drag_factor * without_drag)
}

/// The distance covered and the speed left after coasting for `time`: v = v0/(1 + c·v0·t).
pub(super) fn coast(speed: f64, drag_factor: f64, time: f64) -> (f64, f64) {
    let slowing = drag_factor * speed * time;
    (speed * time * log_ratio(slowing), speed / (1.0 + slowing))
}

/// ln(1 + x)/x, which is 1 at 0.
fn log_ratio(x: f64) -> f64 {
    if x > 0.0 { math::ln_1p(x) / x } else { 1.0 }
}
