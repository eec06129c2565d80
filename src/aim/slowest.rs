//! The search for the least speed that hits, in free flight or in a level.

/// The least speed is found to this fraction of itself, which is about f32's last bit.
pub(super) const PRECISION: f64 = 1e-7;
/// The fraction of its miss that an extrapolated step aims to leave. Only a miss tells how far
/// there is to go, so each step stops a little short of the edge of range.
const UNDERSHOOT: f64 = 0.03;

/// The result of trying one speed.
pub(super) enum Attempt<T> {
    Hit(T),
    /// With the least miss at that speed, in metres, if it is known.
    Miss(Option<f64>),
}

impl<T> From<Option<T>> for Attempt<T> {
    fn from(hit: Option<T>) -> Self {
        hit.map_or(Self::Miss(None), Self::Hit)
    }
}

/// Tries the rising speeds of `ladder` until one hits, and then narrows the gap below it in at most
/// `rounds` attempts. A miss of `goal` metres is a hit. `attempt` is told whether it is narrowing.
///
/// Narrowing is by bisection, or by extrapolation where misses are known: short of the edge of
/// range, the miss falls linearly with the speed.
pub(super) fn slowest_hit<T, E>(
    ladder: impl IntoIterator<Item = f64>,
    rounds: u32,
    goal: f64,
    mut attempt: impl FnMut(f64, bool) -> Result<Attempt<T>, E>,
) -> Result<Option<T>, E> {
    let (mut too_slow, mut ladder) = (f64::NEG_INFINITY, ladder.into_iter());
    let (mut enough, mut best) = loop {
        let Some(speed) = ladder.find(|&speed| speed > too_slow) else { return Ok(None) };
        match attempt(speed, false)? {
            Attempt::Hit(hit) => break (speed, hit),
            Attempt::Miss(_) => too_slow = speed,
        }
    };
    // The two latest speeds that fell short, each with its miss.
    let mut misses: [Option<(f64, f64)>; 2] = [None; 2];
    let mut has_just_hit = false;
    for _ in 0..rounds {
        let width = enough - too_slow;
        if width.is_infinite() || width <= PRECISION * enough {
            break;
        }
        let (mut speed, mut is_last) = (too_slow + width / 2.0, false);
        if let ([Some((a, miss_a)), Some((b, miss_b))], false) = (misses, has_just_hit) {
            let left = UNDERSHOOT * miss_b;
            let step = (miss_b - left.max(goal / 4.0)) / (miss_a - miss_b) * (b - a);
            if 0.0 < step && step < width {
                (speed, is_last) = (too_slow + step, left < goal);
            }
        }
        match attempt(speed, true)? {
            Attempt::Hit(hit) if is_last => return Ok(Some(hit)),
            Attempt::Hit(hit) => (enough, best, has_just_hit) = (speed, hit, true),
            Attempt::Miss(miss) => {
                (too_slow, has_just_hit) = (speed, false);
                misses = [misses[1], miss.map(|miss| (speed, miss))];
            }
        }
    }
    Ok(Some(best))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_misses_find_the_edge_in_fewer_attempts_than_bisection() {
        let attempts = [true, false].map(|knows_miss| {
            let mut count = 0;
            let least = slowest_hit([1.0, 2.0, 4.0], 50, 1e-7, |speed, _| {
                count += 1;
                let miss = 9.61 - speed * speed;
                let known = knows_miss.then_some(miss);
                Ok::<_, ()>(if miss <= 1e-7 { Attempt::Hit(speed) } else { Attempt::Miss(known) })
            });
            assert!((least.unwrap().unwrap() - 3.1).abs() < 1e-6);
            count
        });
        assert!(attempts[0] < attempts[1], "{attempts:?}");
    }
}
