use dragline::*;
use proptest::test_runner::{Config, RngSeed};

pub const G: f64 = 9.81;

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

/// The same cases on every run. `PROPTEST_CASES` asks for more of them.
pub fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |more| more.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..Config::default() }
}

pub fn any_integrator() -> impl proptest::strategy::Strategy<Value = Integrator> {
    proptest::sample::select(Integrator::ALL)
}

/// Spread evenly over the orders of magnitude from `low` to `high`.
pub fn magnitudes(low: f64, high: f64) -> impl proptest::strategy::Strategy<Value = f64> {
    proptest::strategy::Strategy::prop_map(low.ln()..high.ln(), f64::exp)
}

pub fn earth(integrator: Integrator, tick_rate: f64) -> World {
    World::default().with_integrator(integrator).with_tick_rate(tick_rate).unwrap()
}

pub fn space(integrator: Integrator, tick_rate: f64) -> World {
    earth(integrator, tick_rate).with_gravity([0.0, 0.0]).unwrap()
}

pub fn ball(mass: f64, k: f64) -> Body {
    Body::new(mass).unwrap().with_drag(Drag::quadratic(k).unwrap())
}

pub fn shot(speed: f64, degrees: f64) -> State {
    State::default().launched(speed, degrees.to_radians())
}

pub fn length([x, y]: [f64; 2]) -> f64 {
    x.hypot(y)
}

/// A simulation of one body.
pub struct Solo {
    pub simulation: Simulation,
    pub id: BodyId,
}

impl Solo {
    pub fn new(world: World, body: Body, state: State) -> Self {
        let mut simulation = Simulation::new(world);
        let id = simulation.add(body, state).unwrap();
        Self { simulation, id }
    }

    pub fn ship(world: World, body: Body, state: State, ship: Ship, intent: Intent) -> Self {
        let mut solo = Self::new(world, body, state);
        solo.simulation.set_ship(solo.id, ship).unwrap();
        solo.order(intent);
        solo
    }

    pub fn order(&mut self, intent: Intent) {
        self.simulation.set_intent(self.id, intent).unwrap();
    }

    pub fn switch_to(&mut self, integrator: Integrator) {
        self.simulation.set_world(self.simulation.world().with_integrator(integrator));
    }

    pub fn body(&self) -> BodyRef<'_> {
        self.simulation.body(self.id).unwrap()
    }

    pub fn step(&mut self) -> State {
        self.simulation.step().unwrap();
        self.body().state()
    }

    /// The state after each tick of the next `seconds`.
    pub fn fly(&mut self, seconds: f64) -> Vec<State> {
        (0..self.simulation.world().ticks_in(seconds)).map(|_| self.step()).collect()
    }

    pub fn after(&mut self, seconds: f64) -> State {
        *self.fly(seconds).last().unwrap()
    }

    pub fn land(&mut self) -> (Landing, Option<Apex>) {
        while self.body().is_flying() {
            assert!(self.simulation.time() < 200.0, "it never landed");
            self.step();
        }
        let outcome = self.body().outcome();
        (outcome.landing.unwrap(), outcome.apex)
    }

    pub fn warning_codes(&self) -> Vec<&'static str> {
        self.simulation.warnings().map(|(_, warning)| warning.code()).collect()
    }
}

/// The closest that straight lines between `points` come to the origin.
pub fn closest_approach(points: impl IntoIterator<Item = [f64; 2]>) -> f64 {
    let points: Vec<_> = points.into_iter().collect();
    let distances = points.windows(2).map(|pair| {
        let ([x, y], [dx, dy]) = (pair[0], [pair[1][0] - pair[0][0], pair[1][1] - pair[0][1]]);
        let share = (-(x * dx + y * dy) / (dx * dx + dy * dy).max(1e-300)).clamp(0.0, 1.0);
        length([x + share * dx, y + share * dy])
    });
    distances.fold(f64::INFINITY, f64::min)
}

/// Whether the origin is inside a triangle.
pub fn covers_origin(corners: [[f64; 2]; 3]) -> bool {
    let turns = [0, 1, 2]
        .map(|i| corners[i][0] * corners[(i + 1) % 3][1] - corners[i][1] * corners[(i + 1) % 3][0]);
    turns.iter().all(|&turn| turn > 0.0) || turns.iter().all(|&turn| turn < 0.0)
}
