//! Loops as a student or another engine would write them. They use nothing of Dragline's.

pub type Pair = [f64; 2];
/// The acceleration at a velocity.
pub type Law = fn(Pair) -> Pair;
/// Time, x and y.
pub type Row = [f64; 3];

/// What the loops below fly: k/m is 0.04.
pub const THROW: &str = "[world]\nground = 0\n[[projectile]]\nname = \"ball\"\nspeed = 20\nangle = 50\n\
                         mass = 0.5\ndrag = 0.02\n";

pub const DRAG: Law = |[x, y]| [-0.04 * x.hypot(y) * x, -9.81 - 0.04 * x.hypot(y) * y];
pub const VACUUM: Law = |_| [0.0, -9.81];

fn plus(a: Pair, b: Pair, times: f64) -> Pair {
    [a[0] + b[0] * times, a[1] + b[1] * times]
}

fn step(scheme: &str, law: Law, (p, v): (Pair, Pair), dt: f64) -> (Pair, Pair) {
    let a = law(v);
    let next = plus(v, a, dt);
    let half = plus(v, a, dt / 2.0);
    match scheme {
        "explicit-euler" => (plus(p, v, dt), next),
        "semi-implicit-euler" => (plus(p, next, dt), next),
        "averaged-euler" => (plus(p, plus(v, next, 1.0), dt / 2.0), next),
        "verlet" => (plus(plus(p, v, dt), a, dt * dt / 2.0), plus(half, law(next), dt / 2.0)),
        "midpoint" => (plus(p, half, dt), plus(v, law(half), dt)),
        "ralston" => {
            let late = plus(v, a, dt * 2.0 / 3.0);
            (plus(p, plus(v, late, 3.0), dt / 4.0), plus(v, plus(a, law(late), 3.0), dt / 4.0))
        }
        "rk4" => {
            let third = plus(v, law(half), dt / 2.0);
            let fourth = plus(v, law(third), dt);
            let sum = |[a, b, c, d]: [Pair; 4]| plus(plus(a, d, 1.0), plus(b, c, 1.0), 2.0);
            let speeds = [v, half, third, fourth];
            (plus(p, sum(speeds), dt / 6.0), plus(v, sum(speeds.map(law)), dt / 6.0))
        }
        // Its error is far under a double's rounding of the sum.
        "fine" => (0..100).fold((p, v), |state, _| step("rk4", law, state, dt / 100.0)),
        other => panic!("no loop is called {other}"),
    }
}

pub fn launch() -> Pair {
    [20.0 * 50f64.to_radians().cos(), 20.0 * 50f64.to_radians().sin()]
}

/// A row after each of `steps`, up to the first that is under the ground.
pub fn fly_by(scheme: &str, law: Law, steps: impl IntoIterator<Item = f64>) -> Vec<Row> {
    let (mut state, mut time) = (([0.0; 2], launch()), 0.0);
    let mut rows = vec![[0.0; 3]];
    for dt in steps {
        (state, time) = (step(scheme, law, state, dt), time + dt);
        rows.push([time, state.0[0], state.0[1]]);
        if state.0[1] < 0.0 {
            break;
        }
    }
    rows
}

pub fn fly(scheme: &str, law: Law, rate: f64) -> Vec<Row> {
    fly_by(scheme, law, std::iter::repeat(1.0 / rate))
}

/// With `decimals` for time and for position, or in full.
pub fn csv(rows: &[Row], decimals: Option<[usize; 2]>) -> String {
    let line = |[t, x, y]: &Row| match decimals {
        Some([time, place]) => format!("{t:.time$},{x:.place$},{y:.place$}\n"),
        None => format!("{t},{x},{y}\n"),
    };
    "t,x,y\n".to_owned() + &rows.iter().map(line).collect::<String>()
}

/// Seeded numbers that are even between 0 and 1, from a linear congruential generator.
pub fn uniform(seed: u64) -> impl FnMut() -> f64 {
    let mut state = seed.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 11) as f64 / (1u64 << 53) as f64
    }
}

/// `rows` with noise of standard deviation `size` on each axis.
pub fn noisy(rows: &[Row], size: f64, seed: u64) -> Vec<Row> {
    let mut next = uniform(seed);
    let mut noise = || size * ((0..12).map(|_| next()).sum::<f64>() - 6.0);
    rows.iter().map(|[t, x, y]| [*t, x + noise(), y + noise()]).collect()
}
