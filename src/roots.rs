//! One-dimensional searches.

/// Where `function` is zero between `low` and `high`, to within `tolerance`. Without a change of
/// sign, the end at which it is smaller.
///
/// False position with the Anderson-Björck weight, which stops one end from standing still.
pub(crate) fn zero_between(
    low: f64,
    high: f64,
    tolerance: f64,
    mut function: impl FnMut(f64) -> f64,
) -> f64 {
    let (mut kept, mut latest) = (low, high);
    let (mut at_kept, mut at_latest) = (function(kept), function(latest));
    if at_kept * at_latest >= 0.0 {
        return if at_kept.abs() <= at_latest.abs() { kept } else { latest };
    }
    for _ in 0..100 {
        let next = latest - at_latest * (latest - kept) / (at_latest - at_kept);
        if !next.is_finite() {
            break;
        }
        let at_next = function(next);
        let slope = (at_next - at_latest) / (next - latest);
        if at_next == 0.0 || next == latest || at_next.abs() <= tolerance * slope.abs() {
            return next;
        }
        if at_next * at_latest < 0.0 {
            (kept, at_kept) = (latest, at_latest);
        } else {
            let weight = 1.0 - at_next / at_latest;
            at_kept *= if weight > 0.0 { weight } else { 0.5 };
        }
        (latest, at_latest) = (next, at_next);
    }
    latest
}

/// Where `function` is least between `low` and `high`, by golden section, to within `tolerance`.
pub(crate) fn least_between(
    mut low: f64,
    mut high: f64,
    tolerance: f64,
    mut function: impl FnMut(f64) -> f64,
) -> f64 {
    let ratio = (5f64.sqrt() - 1.0) / 2.0;
    let (mut left, mut right) = (high - ratio * (high - low), low + ratio * (high - low));
    let (mut at_left, mut at_right) = (function(left), function(right));
    while high - low > tolerance {
        if at_left <= at_right {
            (high, right, at_right) = (right, left, at_left);
            left = high - ratio * (high - low);
            at_left = function(left);
        } else {
            (low, left, at_left) = (left, right, at_right);
            right = low + ratio * (high - low);
            at_right = function(right);
        }
    }
    if at_left <= at_right { left } else { right }
}

/// The edge between `outside`, where `holds` is false, and `inside`, where it is true, by
/// bisection. The result is on the inside, and within 1e-12 of their distance from the edge.
pub(crate) fn edge_between(
    mut outside: f64,
    mut inside: f64,
    mut holds: impl FnMut(f64) -> bool,
) -> f64 {
    for _ in 0..40 {
        let middle = (outside + inside) / 2.0;
        *(if holds(middle) { &mut inside } else { &mut outside }) = middle;
    }
    inside
}
