//! Scalar solvers: a zero, a minimum, and the edge of a condition.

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

/// The fraction of an interval that a golden section cuts off: (3 - √5)/2.
const GOLDEN: f64 = 0.381_966_011_250_105;

/// Where `function` is least between `low` and `high`, to within `tolerance`.
pub(crate) fn least_between(
    low: f64,
    high: f64,
    tolerance: f64,
    function: impl FnMut(f64) -> f64,
) -> f64 {
    let start = low + GOLDEN * (high - low);
    least_near(start, [low, high], tolerance / 3.0, function, |width, _| width <= tolerance)
}

/// Where `function` is least between `low` and `high`, from `start`, in steps of `shortest` or more.
///
/// It stops once `is_done`, which is given the bracket's width and the greater of the values on
/// either side of the best point. That is infinite until both sides have been tried.
///
/// Brent's method: a step to the vertex of a parabola where that is safe, or else a golden section.
pub(crate) fn least_near(
    start: f64,
    [mut low, mut high]: [f64; 2],
    shortest: f64,
    mut function: impl FnMut(f64) -> f64,
    is_done: impl Fn(f64, f64) -> bool,
) -> f64 {
    // The three best points with their values, best first; and the latest two steps.
    let (mut best, mut steps) = ([(start, function(start)); 3], [0.0_f64; 2]);
    // Golden sections alone reach f64's last bit in this many steps.
    for _ in 0..75 {
        let [first @ (here, least), second, third] = best;
        let (to_second, to_third) = (second.0 - here, third.0 - here);
        if is_done(high - low, if to_second * to_third < 0.0 { third.1 } else { f64::INFINITY }) {
            break;
        }
        let (p, q) = (to_second * (third.1 - least), to_third * (second.1 - least));
        let vertex = (to_second * p - to_third * q) / (2.0 * (p - q));
        let is_safe = vertex.abs() < steps[0].abs() / 2.0
            && (low..high).contains(&(here + vertex))
            && vertex != 0.0;
        let wider = if here - low < high - here { high - here } else { low - here };
        steps = if is_safe { [steps[1], vertex] } else { [wider, GOLDEN * wider] };
        let at = here + if steps[1].abs() < shortest { shortest.copysign(wider) } else { steps[1] };
        let next = (at, function(at));
        let is_better = next.1 < least;
        let end = if is_better == (at < here) { &mut high } else { &mut low };
        *end = if is_better { here } else { at };
        if is_better {
            best = [next, first, second];
        } else if next.1 < second.1 || to_second == 0.0 {
            best = [first, next, second];
        } else if next.1 < third.1 || to_third == 0.0 || to_third == to_second {
            best = [first, second, next];
        }
    }
    best[0].0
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

#[cfg(test)]
mod tests {
    use std::f64::consts::{LN_2, PI, SQRT_2};

    use super::*;

    #[test]
    fn a_zero_is_found_on_a_curve_and_at_a_jump() {
        assert!((zero_between(0.0, 5.0, 1e-13, |x| x.exp() - 2.0) - LN_2).abs() < 1e-12);
        let jump = zero_between(0.0, 1.0, 1e-9, |x| if x < 0.3 { -1.0 } else { 4.0 });
        assert!((jump - 0.3).abs() < 1e-8);
        assert_eq!(zero_between(1.0, 2.0, 1e-9, |x| 3.0 - x), 2.0);
    }

    #[test]
    fn a_minimum_is_found_on_a_curve_at_a_kink_and_at_an_end() {
        assert!((least_between(1.0, 6.0, 1e-6, f64::cos) - PI).abs() <= 1e-6);
        assert!((least_between(0.0, 1.0, 1e-6, |x| (x - 0.7).abs()) - 0.7).abs() <= 1e-6);
        assert!((least_between(2.0, 3.0, 1e-6, |x| x) - 2.0).abs() <= 1e-6);
    }

    #[test]
    fn an_edge_is_given_from_the_inside() {
        assert!((0.0..2e-12).contains(&(edge_between(0.0, 2.0, |x| x >= SQRT_2) - SQRT_2)));
    }
}
