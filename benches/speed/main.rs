//! The library beside its Rust peers. `benches/table.py` runs this and turns it into ratios.

mod arrows;
mod autopilots;
mod bare_rapier;
mod dop853;
#[path = "../../tests/library/orders/fleets.rs"]
mod fleets;
mod forecasts;
mod growth;
mod in_a_game;
#[path = "../../tests/library/forecast/levels.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod levels;
#[path = "../../tests/library/forecast/puzzles.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod puzzles;
mod searches;
mod thrusters;

use std::hint::black_box;
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BatchSize, BenchmarkGroup, Criterion, SamplingMode};
use dragline::{
    Aim, Body, Drag, Integrator, Predictor, Result, Simulation, State, Trajectory, World,
};

use bare_rapier::BareWorld;

/// In kg/m, on a body of 1 kg.
const DRAG: f64 = 0.006;
/// Each sample flies a fresh swarm for this many ticks, in which a tenth of it passes its apex.
const TICKS: usize = 60;
const ROUNDS: usize = 11;
/// In metres.
const LANDING_ACCURACY: f64 = 1e-6;

fn shell() -> Result<Body> {
    Ok(Body::new(1.0)?.with_drag(Drag::quadratic(DRAG)?))
}

fn fan(count: usize, speed: f64) -> impl Iterator<Item = State> {
    let angle = move |index: usize| (5.0 + 80.0 * index as f64 / count as f64).to_radians();
    (0..count).map(move |index| State::at([0.0, 1.0]).launched(speed, angle(index)))
}

/// For short rounds in turn, so that a busy spell on the machine slows both sides of a ratio.
fn group<'a>(
    criterion: &'a mut Criterion,
    name: &str,
    millis: u64,
) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).sample_size(10).nresamples(1001);
    group.warm_up_time(Duration::from_millis(100)).measurement_time(Duration::from_millis(millis));
    group
}

fn swarms(criterion: &mut Criterion) -> Result<()> {
    let mut group = group(criterion, "swarm", 1000);
    let fly = |simulation: &mut Simulation, ticks: usize| {
        (0..ticks).try_for_each(|_| simulation.step()).expect("a gentle flight does not diverge");
    };
    for round in 0..ROUNDS {
        // Both sides take one step before the clock starts, in which Rapier sets its bodies up.
        group.bench_function(format!("bare-10000,{round}"), |bencher| {
            let setup = || BareWorld::new(fan(10_000, 50.0)).after_a_step();
            bencher.iter_batched_ref(
                setup,
                |world| (0..TICKS).for_each(|_| world.step()),
                BatchSize::PerIteration,
            );
        });
        for (integrator, count) in
            [(Integrator::Rapier, 10_000), (Integrator::Rk4, 10_000), (Integrator::Rk4, 100_000)]
        {
            let mut start = Simulation::new(World::default().with_integrator(integrator));
            start.add_swarm(shell()?, &fan(count, 50.0).collect::<Vec<_>>())?;
            let setup = || {
                let mut simulation = start.fork();
                fly(&mut simulation, 1);
                simulation
            };
            group.bench_function(format!("{integrator}-{count},{round}"), |bencher| {
                bencher.iter_batched_ref(
                    setup,
                    |simulation| fly(simulation, TICKS),
                    BatchSize::PerIteration,
                );
            });
        }
    }
    Ok(())
}

fn prediction(criterion: &mut Criterion) -> Result<()> {
    let (launch, body) = (State::default().launched(50.0, 0.8), shell()?);
    let mut group = group(criterion, "path", 100);
    for round in 0..ROUNDS {
        group.bench_function(format!("bare,{round}"), |bencher| {
            let path = |world: &mut BareWorld| {
                (0..300).map(|_| world.step_and_locate()).collect::<Vec<_>>()
            };
            let setup = || BareWorld::new([launch]).after_a_step();
            bencher.iter_batched_ref(setup, path, BatchSize::SmallInput);
        });
        group.bench_function(format!("predicted,{round}"), |bencher| {
            bencher.iter(|| {
                let path = Predictor::new(black_box(&World::default()), black_box(&body))
                    .predict(black_box(launch));
                path.map(|path| path.take(300).map(|state| state.position()).collect::<Vec<_>>())
            });
        });
    }
    Ok(())
}

fn aiming(criterion: &mut Criterion) -> Result<()> {
    let body = shell()?;
    let mut group = criterion.benchmark_group("aim");
    group.warm_up_time(Duration::from_millis(30)).measurement_time(Duration::from_millis(150));
    group.sample_size(10).nresamples(1001);
    let targets =
        (1..=8).flat_map(|x| (-1..=2).map(move |y| [10.0 * f64::from(x), 5.0 * f64::from(y)]));
    for (target, &arc) in
        targets.flat_map(|target| Trajectory::ALL.iter().map(move |arc| (target, arc)))
    {
        let aim = Aim::new(State::default(), 50.0, target)?.with_trajectory(arc);
        let solve = || Predictor::new(black_box(&World::default()), &body).aim(black_box(&aim));
        assert!(solve()?.miss < 1e-3);
        group.bench_function(format!("{arc},{},{}", target[0], target[1]), |bencher| {
            bencher.iter(solve)
        });
    }
    Ok(())
}

/// Each side gets the cheapest setting on its ladder with which every landing is accurate enough.
fn landings(criterion: &mut Criterion) -> Result<()> {
    let shots: Vec<State> =
        (0..100).flat_map(|row| fan(1000, 20.0 + 0.4 * f64::from(row))).collect();
    let body = shell()?.with_ground(0.0)?;
    let ours = |integrator: Integrator, tick_rate: f64| -> Result<Vec<f64>> {
        let world = World::default().with_integrator(integrator).with_tick_rate(tick_rate)?;
        let outcomes = Predictor::new(&world, &body).outcomes(&shots, 20.0)?;
        Ok(outcomes
            .iter()
            .map(|outcome| outcome.landing.map_or(f64::NAN, |landing| landing.position[0]))
            .collect())
    };
    let theirs = |tolerance: f64| {
        shots.iter().map(|shot| dop853::landing_x(shot, tolerance)).collect::<Vec<_>>()
    };

    let truth = ours(Integrator::Reference, 10.0)?;
    let is_accurate =
        |found: Vec<f64>| found.iter().zip(&truth).all(|(a, b)| (a - b).abs() < LANDING_ACCURACY);
    let mut rates = (4..200).map(|step| 2.0 * f64::from(step));
    let tick_rate = rates
        .find(|&rate| ours(Integrator::Rk4, rate).is_ok_and(is_accurate))
        .expect("a rate that will do");
    let mut tolerances = (12..28).map(|step| 10f64.powf(-f64::from(step) / 2.0));
    let tolerance = tolerances
        .find(|&tolerance| is_accurate(theirs(tolerance)))
        .expect("a tolerance that will do");
    eprintln!("Landings: rk4 at {tick_rate} Hz, Dop853 at a tolerance of {tolerance:.1e}");

    let mut group = group(criterion, "landings", 100);
    for round in 0..5 {
        group.bench_function(format!("rk4,{round}"), |bencher| {
            bencher.iter(|| ours(Integrator::Rk4, tick_rate))
        });
        group.bench_function(format!("dop853,{round}"), |bencher| {
            bencher.iter(|| theirs(tolerance))
        });
    }
    Ok(())
}

fn main() -> Result<()> {
    let mut criterion =
        Criterion::default().warm_up_time(Duration::from_secs(1)).configure_from_args();
    [
        swarms,
        prediction,
        aiming,
        landings,
        in_a_game::bridge,
        arrows::arrows,
        in_a_game::forces,
        growth::growth,
        autopilots::autopilots,
        autopilots::attackers,
        thrusters::thrusters,
        forecasts::forecasts,
        forecasts::bank_shots,
        searches::slices,
        searches::far_crates,
        searches::lift,
        searches::following,
    ]
    .iter()
    .try_for_each(|bench| bench(&mut criterion))
}
