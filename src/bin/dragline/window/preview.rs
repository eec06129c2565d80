//! Where the cannon's next shot will go.

use dragline::{
    Apex, Attractor, ContactModel, Integrator, Landing, Parabola, Simulation, State, Until, Wall,
    World,
};

use super::aims::{self, NextShot};
use super::camera::Bounds;
use crate::flight::{Flight, Role};
use crate::scenario::setup::{Aimed, Projectile, Target};

/// A preview ends after this many ticks, or this many seconds where there is no ground.
const MOST_TICKS: u64 = 40_000;
/// In Hz. A faster flight is previewed at this rate, which differs from it by less than a pixel.
const FASTEST_RATE: f64 = 2000.0;
const SECONDS_WITHOUT_GROUND: f64 = 5.0;
/// How long a shot is followed once it has hit something, or a planet holds it.
const SECONDS_AMONG_SOLIDS: f64 = 12.0;
/// In points, from the cannon.
const RING_DISTANCE: f64 = 90.0;
const FAN_RAYS: usize = 13;
/// How many of a scenario's projectiles are previewed.
const MOST_SHOTS: usize = 10;
/// The view holds at least this many of the shot's radii, so that a ball never fills it.
const LEAST_VIEW: f64 = 50.0;

#[derive(Default)]
pub struct Path {
    pub points: Vec<[f64; 2]>,
    pub landing: Option<Landing>,
    pub apex: Option<Apex>,
    /// Where it hits something.
    pub bounces: Vec<[f64; 2]>,
    /// When it first does, in seconds.
    pub first_hit: Option<f64>,
    /// When it comes to rest on something, in seconds, if it does.
    pub rests_at: Option<f64>,
    /// When its fuse ends it, in seconds, if it does.
    pub goes_off_at: Option<f64>,
}

pub struct Preview {
    /// The first projectile, turned to its target if it aims itself.
    pub cannon: Projectile,
    /// The aim of each projectile that is previewed.
    pub aims: Vec<NextShot>,
    /// The same launch with no drag.
    pub ideal: Path,
    /// The middle of the fan, and then some of the rest.
    pub paths: Vec<Path>,
    /// The scenario's other projectiles.
    pub others: Vec<Path>,
    /// What the camera should show.
    pub bounds: Option<Bounds>,
    /// For a cannon with fins, the speed in m/s at which each integrator is too slow for them.
    pub speed_limits: Vec<(Integrator, f64)>,
    inputs: Inputs,
}

/// All that a preview is worked out from.
#[derive(PartialEq)]
struct Inputs {
    shots: Vec<Projectile>,
    world: World,
    attractors: Vec<Attractor>,
    walls: Vec<Wall>,
    contacts: ContactModel,
    crates: Vec<State>,
    /// The target and where it now is, if anything aims at it.
    target: Option<(Target, [f64; 2])>,
}

impl Preview {
    /// Reuses `old` if nothing that it depends on has changed.
    pub fn refreshed(old: Option<Self>, flight: &Flight) -> Option<Self> {
        let (setup, simulation) = (&flight.scenario.setup, &flight.simulation);
        let (world, time) = (simulation.world(), simulation.time());
        let first = setup.projectiles.first().filter(|_| setup.ships.is_empty())?;
        let world = world.with_tick_rate(world.tick_rate().min(FASTEST_RATE)).ok()?;
        let shots: Vec<Projectile> = setup.projectiles.iter().take(MOST_SHOTS).cloned().collect();
        let is_aiming = shots.iter().any(|shot| shot.aim.is_some());
        let crates = flight.members.iter().filter(|member| matches!(member.role, Role::Crate(_)));
        let crates = crates.flat_map(|member| flight.bodies_of(member.id));
        let inputs = Inputs {
            shots,
            world,
            attractors: setup.attractors.clone(),
            walls: setup.walls.clone(),
            contacts: simulation.contact_model(),
            crates: crates.map(|body| body.state()).collect(),
            target: is_aiming.then(|| (setup.target, setup.target.at(time))),
        };
        let is_same = old.as_ref().is_some_and(|old| old.inputs == inputs);
        if is_same && old.as_ref().is_some_and(|old| old.aims.iter().all(NextShot::is_done)) {
            return old;
        }
        let mut level = if setup.has_solids() { simulation.fork() } else { simulation.sky() };
        level.set_world(world);
        let mut earlier = old.into_iter().flat_map(|old| old.aims);
        let next = |shot: &Projectile| match earlier.next() {
            Some(mut earlier) if is_same => {
                earlier.check(&level, &setup.target);
                earlier
            }
            Some(earlier) => earlier.renewed(shot, &level, &setup.target),
            None => NextShot::new(shot, &level, &setup.target),
        };
        let mut aims: Vec<NextShot> = inputs.shots.iter().map(next).collect();
        aims::advance(&mut aims);
        let level = setup.has_solids().then_some(level);
        let fly = |shot: &Projectile, launch: State| {
            let free = flown(&world, &setup.attractors, shot, launch)?;
            Some(
                level
                    .as_ref()
                    .and_then(|level| bounced(level, shot, launch, &free))
                    .unwrap_or(free),
            )
        };
        let cannon = aims[0].aimed.as_ref().map_or(first, |aimed| &aimed.shot).clone();
        let rays = cannon.fan(cannon.count.min(FAN_RAYS));
        let launches =
            [cannon.launch()].into_iter().chain(rays.into_iter().filter(|_| cannon.count > 1));
        let paths: Vec<Path> = launches.filter_map(|launch| fly(&cannon, launch)).collect();
        let others = aims[1..].iter().filter_map(|aim| Some(&aim.aimed.as_ref()?.shot));
        let others: Vec<Path> = others.filter_map(|shot| fly(shot, shot.launch())).collect();

        // A parabola says nothing about a path that bounces, or goes round a planet.
        let is_free =
            setup.attractors.is_empty() && paths.iter().all(|path| path.bounces.is_empty());
        let ideal = if is_free { ideal(&world, &cannon) } else { Path::default() };
        let exact = world.with_integrator(Integrator::Reference);
        let exact = (is_free && cannon.aim.is_none())
            .then(|| flown(&exact, &setup.attractors, &cannon, cannon.launch()))
            .flatten();
        let real = || {
            paths.iter().chain(&others).chain(&exact).flat_map(|path| path.points.iter().copied())
        };
        let extent = |bounds: Option<Bounds>| {
            bounds.map_or(0.0, |b| (b.high[0] - b.low[0]).max(b.high[1] - b.low[1]))
        };
        // Against very strong drag, the whole parabola would leave the real path a speck.
        let shows_ideal = cannon.aim.is_none()
            && cannon.count == 1
            && extent(Bounds::of(ideal.points.clone())) < 4.0 * extent(Bounds::of(real()));
        let reach = LEAST_VIEW * cannon.radius;
        let least = if extent(Bounds::of(real())) < reach / 2.0 {
            reach / 2.0
        } else {
            3.0 * cannon.radius
        };
        let around = [-least, least].map(|offset| cannon.position.map(|part| part + offset));
        let marks = around.into_iter().chain(cannon.towards);
        let bounds = Bounds::of(
            real().chain(ideal.points.iter().copied().filter(|_| shows_ideal)).chain(marks),
        );
        let limit =
            |&each: &Integrator| Some((each, speed_limit(world.with_integrator(each), &cannon)?));
        let speed_limits = Integrator::ALL.iter().filter_map(limit).collect();
        Some(Self { cannon, aims, ideal, paths, others, bounds, speed_limits, inputs })
    }

    /// The cannon's aim, if it aims itself.
    pub fn aimed(&self) -> Option<&Aimed> {
        self.aims[0].aimed.as_ref().filter(|aimed| aimed.solution.is_some())
    }

    pub fn tick_rate(&self) -> f64 {
        self.inputs.world.tick_rate()
    }

    /// Where the target is, if the cannon aims itself.
    pub fn aimed_at(&self) -> Option<[f64; 2]> {
        self.cannon.aim.and(self.inputs.target).map(|(_, position)| position)
    }

    /// The point that the barrel looks at, which can be dragged.
    pub fn ring(&self, metres_per_point: f64) -> [f64; 2] {
        let ahead = State::at(self.cannon.position).with_heading(self.cannon.angle.to_radians());
        self.cannon
            .towards
            .unwrap_or(ahead.anchor([RING_DISTANCE * metres_per_point, 0.0]).position())
    }
}

fn flown(
    world: &World,
    attractors: &[Attractor],
    shot: &Projectile,
    launch: State,
) -> Option<Path> {
    let seconds = if shot.body.ground().is_some() { 300.0 } else { SECONDS_WITHOUT_GROUND };
    let fuse = fuse_ticks(world, shot).map(|ticks| ticks as f64 * world.dt());
    let seconds = fuse.unwrap_or(seconds).min(MOST_TICKS as f64 * world.dt());
    let predictor = shot.predictor(world, attractors);
    let outcome = *predictor.outcomes(&[launch], seconds).ok()?.first()?;
    let until =
        outcome.landing.map_or(seconds.min(4.0 * SECONDS_WITHOUT_GROUND), |landing| landing.time);
    let goes_off_at = fuse.filter(|&fuse| outcome.landing.is_none() && fuse <= seconds);
    let ticks = goes_off_at.and(fuse_ticks(world, shot));
    let ticks = ticks.unwrap_or(world.ticks_in(until).saturating_sub(1));
    let states = predictor.predict(launch).ok()?.take(ticks as usize);
    // A path that runs off to infinity is cut where it leaves anything worth showing.
    let states = states
        .take_while(|state| !outcome.diverged || state.speed() < 10.0 * launch.speed().max(10.0));
    let points = [launch].into_iter().chain(states).map(|state| state.position());
    let points = points.chain(outcome.landing.map(|landing| landing.position)).collect();
    Some(Path {
        points,
        landing: outcome.landing,
        apex: outcome.apex,
        goes_off_at,
        ..Path::default()
    })
}

/// The ticks that a shot flies for before its fuse ends.
fn fuse_ticks(world: &World, shot: &Projectile) -> Option<u64> {
    shot.fuse.map(|seconds| (seconds * world.tick_rate()).round().max(1.0) as u64)
}

/// The path through `level`, unless the `free` one is all that there is to it.
fn bounced(level: &Simulation, shot: &Projectile, launch: State, free: &Path) -> Option<Path> {
    let world = level.world();
    let seconds = (free.points.len() as f64 * world.dt()).max(SECONDS_AMONG_SOLIDS);
    let fuse = fuse_ticks(&world, shot).filter(|&ticks| ticks <= MOST_TICKS);
    let until = Until::ticks(fuse.unwrap_or(world.ticks_in(seconds).min(MOST_TICKS)));
    let forecast = level.forecast_with_fins(&shot.body, &shot.fins, launch, until).ok()?;
    let first_hit = forecast.hits.first().map_or(f64::INFINITY, |hit| hit.time);
    let mut hits = forecast.hits.iter().peekable();
    let mut points = Vec::new();
    for (tick, point) in forecast.points().enumerate() {
        points.extend(
            std::iter::from_fn(|| hits.next_if(|hit| hit.tick == tick)).map(|hit| hit.position),
        );
        points.push(point);
    }
    (first_hit.is_finite() || !level.attractors().is_empty()).then(|| Path {
        points,
        landing: forecast.landing,
        apex: free.apex.filter(|apex| apex.time < first_hit && level.attractors().is_empty()),
        bounces: forecast.hits.iter().map(|hit| hit.point).collect(),
        first_hit: first_hit.is_finite().then_some(first_hit),
        rests_at: forecast
            .rests_from()
            .filter(|_| fuse.is_none())
            .map(|tick| tick as f64 * world.dt()),
        goes_off_at: fuse.filter(|_| forecast.landing.is_none()).map(|it| it as f64 * world.dt()),
    })
}

/// The airspeed, in m/s, from which a shot that flies nose first gets a warning of stiff fins.
fn speed_limit(world: World, shot: &Projectile) -> Option<f64> {
    let body = shot.body.with_drag(Default::default());
    let warns = |speed: f64| {
        let mut alone = Simulation::new(world.with_wind([0.0; 2]).ok()?);
        let id = alone.add(body, State::at(shot.position).launched(speed, 0.0)).ok()?;
        alone.set_fins(id, &shot.fins).and_then(|()| alone.step()).ok();
        Some(alone.warnings().next().is_some())
    };
    let (mut slow, mut fast) = (0.0, 1024.0);
    (!shot.fins.is_empty() && warns(fast)?).then_some(())?;
    while fast - slow > 0.5 {
        let middle = (slow + fast) / 2.0;
        *(if warns(middle)? { &mut fast } else { &mut slow }) = middle;
    }
    Some(fast)
}

fn ideal(world: &World, shot: &Projectile) -> Path {
    let parabola = Parabola::new(world, &shot.launch());
    let landing = shot.body.ground().and_then(|ground| parabola.landing(ground));
    let until = landing.map_or(SECONDS_WITHOUT_GROUND, |landing| landing.time);
    let points =
        (0..=160).map(|step| parabola.at(until * f64::from(step) / 160.0).position()).collect();
    Path { points, landing, apex: parabola.apex(), ..Path::default() }
}
