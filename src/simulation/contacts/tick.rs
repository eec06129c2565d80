//! One tick's contacts, from the entries' free flights to their new states.

use super::bounce::Hull;
use super::hulls::Hulls;
use super::mover::{Mover, Place, Scene};
use super::report::Touch;
use super::seams::CONTACT_DISTANCE;
use super::shot::{Flown, SEARCH_MARGIN, Shot, ShotWorld};
use super::solids;
use super::terrain::Terrain;
use crate::engine::{Reading, Support};
use crate::integrate::columns::EventCandidate;
use crate::integrate::coupling::{accurate_step, mean_load};
use crate::integrate::step_model::{EngineState, StepModel, narrow};
use crate::physics::{FieldAt, Integrator, Solid, State, Vector, left_of};
use crate::simulation::entry::{Entry, Tick};
use crate::spatial::{Bounds, BoundsTree};

/// The most shots that lean on one body in Rapier, which takes time as the square of those that
/// overlap. Any more only strike it.
const MOST_LEANING: usize = 64;
/// A ball that turns by more radians than this in a tick is swept, and does not lean. Rapier turns
/// the contact point with the ball, and would let it sink.
const MOST_LEANING_TURN: f64 = 0.5;
/// Neighbours in a swarm fly close together, so one search can clear this many at once.
const SHOTS_PER_SEARCH: usize = 32;

/// An entry with its place in the simulation.
type SolidEntry<'a> = (usize, &'a Entry, Solid);

pub(super) struct Outcome {
    pub changes: Vec<(Place, Flown)>,
    /// Each as one of its two sides felt it.
    pub touches: Vec<Touch>,
    /// The entries with a body that had to be held still.
    pub jammed: Vec<usize>,
}

pub(super) fn fly(tick: &Tick, terrain: &Terrain, hulls: &mut Hulls, entries: &[Entry]) -> Outcome {
    let scene = Scene { world: tick.world, terrain, time: tick.time };
    let mut movers = Vec::with_capacity(hulls.neighbours.hull_count);
    let mut shots = Vec::new();
    for (index, entry, solid) in solids(entries) {
        if solid.is_shot() {
            shots.push((index, entry, solid));
            continue;
        }
        let places = (0..entry.batch.candidates.len()).map(|candidate| (index, candidate));
        movers.extend(places.filter_map(|place| mover(tick, entry, place, solid)));
    }
    let hull_count = movers.len();
    hulls.neighbours.place_hulls(&movers);
    if hull_count > 0 {
        add_leaning_shots(tick, &hulls.neighbours.hulls, &shots, &mut movers);
    }
    let settled = hulls.settle(&scene, &mut movers);

    let (bodies, leaning) = movers.split_at(hull_count);
    let mut world = ShotWorld {
        scene,
        hulls: bodies,
        tree: &hulls.neighbours.hulls,
        // Only shots need these, so they are not built for a scene with none.
        struck: match shots.is_empty() {
            true => Vec::new(),
            false => Hull::all(bodies, &settled.impulses, tick.world.dt()),
        },
        touches: settled.impulses.iter().map(|push| push.touch(&scene, &movers)).collect(),
    };
    let in_rapier = leaning.iter().filter_map(|shot| {
        let pushed = shot.pushed?;
        // Rapier starts each tick with a shot's heading at zero.
        let (heading, spin) = match shot.solid.rolling {
            Some(_) => (shot.before.heading + pushed.heading, pushed.spin),
            None => (shot.free.heading, shot.free.spin),
        };
        Some((shot.place, Flown { state: State { heading, spin, ..pushed }, landed: None }))
    });
    let mut changes: Vec<_> = in_rapier.collect();
    let swept = sweep_shots(tick, &mut world, &shots, &changes);
    changes.extend(swept);
    for (index, hull) in bodies.iter().enumerate() {
        let struck = world.struck.get(index).filter(|target| target.is_struck);
        let end = struck.map(|target| target.end).or(hull.pushed);
        changes.extend(end.map(|state| (hull.place, Flown { state, landed: None })));
    }
    let jammed = settled.jammed.iter().map(|&mover| movers[mover].place.0).collect();
    Outcome { changes, touches: world.touches, jammed }
}

/// Flies all the shots but those that are `done`, which are in order.
fn sweep_shots(
    tick: &Tick,
    world: &mut ShotWorld,
    shots: &[SolidEntry],
    done: &[(Place, Flown)],
) -> Vec<(Place, Flown)> {
    let mut changes = Vec::new();
    for &(index, entry, solid) in shots {
        let acceleration_from = |state: &State, elapsed: f64| {
            let field = FieldAt { time: tick.time + elapsed, ..entry.field(tick) };
            let left = tick.world.dt() - elapsed;
            let (after, _) = accurate_step(&entry.stepper(tick.world).motion(field), state, left);
            if after.is_bounded() {
                ((after.velocity - state.velocity) / left, (after.spin - state.spin) / left)
            } else {
                Default::default()
            }
        };
        for (bounds, candidates) in chunks_of(entry, &solid) {
            if !world.has_anything_in(&bounds) {
                continue;
            }
            for (candidate, &EventCandidate { member, before, .. }) in candidates {
                let (place, free) = ((index, candidate), entry.batch.states.get(member));
                if free.is_bounded() && done.binary_search_by_key(&place, |done| done.0).is_err() {
                    let shot = Shot {
                        key: (entry.id, member),
                        body: &entry.body,
                        ground: entry.ground(tick.world),
                        solid,
                        before,
                        free,
                        acceleration_from: &acceleration_from,
                    };
                    changes.extend(world.fly(&shot).map(|flown| (place, flown)));
                }
            }
        }
    }
    changes
}

/// An entry's numbered candidates, a few at a time, with the box round their free flights.
fn chunks_of<'a>(
    entry: &'a Entry,
    solid: &Solid,
) -> impl Iterator<Item = (Bounds, impl Iterator<Item = (usize, &'a EventCandidate)>)> {
    let ((x, y), margin) = (entry.batch.states.positions(), solid.radius() + SEARCH_MARGIN);
    entry.batch.candidates.chunks(SHOTS_PER_SEARCH).enumerate().map(move |(chunk, candidates)| {
        let flights = candidates.iter().map(|&EventCandidate { member, before, .. }| {
            Bounds::between(before.position, Vector::new(x[member], y[member]))
        });
        let bounds = flights.fold(Bounds::EMPTY, |all, one| all.merged(&one));
        (bounds.grown(margin), (chunk * SHOTS_PER_SEARCH..).zip(candidates))
    })
}

/// A candidate's tick as a mover, unless it has diverged.
fn mover(tick: &Tick, entry: &Entry, place: Place, solid: Solid) -> Option<Mover> {
    let EventCandidate { member, before, .. } = entry.batch.candidates[place.1];
    let (world, body, free) = (tick.world, &entry.body, entry.batch.states.get(member));
    free.is_bounded().then(|| {
        let load = if world.integrator == Integrator::Rapier {
            let start =
                EngineState { spin: before.spin as f32, ..EngineState::translating(&before) };
            entry.stepper(world).plain_load(&start.with_heading(before.heading), entry.field(tick))
        } else {
            mean_load(&StepModel::new(world, body), &before, &free)
        };
        let ground = entry.ground(world);
        let path = Mover::free_path(ground, &before, &free, world.dt());
        Mover {
            key: (entry.id, member),
            place,
            mass: body.mass,
            inertia: body.inertia,
            ground,
            solid,
            before,
            free,
            load,
            pushed: None,
            path,
        }
    })
}

/// A shot that lies against a ship or crate, or lies in its way, can bear its weight or be pinned
/// by it. That takes a solver, so such shots join the movers in Rapier.
fn add_leaning_shots(
    tick: &Tick,
    tree: &BoundsTree,
    shots: &[SolidEntry],
    movers: &mut Vec<Mover>,
) {
    let mut leaning = vec![0; movers.len()];
    for &(index, entry, solid) in shots {
        let near = chunks_of(entry, &solid)
            .filter(|(bounds, _)| tree.overlapping(bounds).next().is_some());
        for (candidate, &EventCandidate { member, before, .. }) in near.flat_map(|(_, chunk)| chunk)
        {
            if !solid.slides() && (before.spin * tick.world.dt()).abs() > MOST_LEANING_TURN {
                continue;
            }
            let travel = entry.batch.states.get(member).position - before.position;
            let hulls = tree.overlapping(&Bounds::at(before.position).grown(solid.radius()));
            let hulls = hulls.filter(|&hull| {
                leaning[hull] < MOST_LEANING
                    && leans(&solid, before.position, travel, &movers[hull])
            });
            if let Some(hull) = hulls.min() {
                leaning[hull] += 1;
                let shot = mover(tick, entry, (index, candidate), solid);
                movers.extend(shot.map(|shot| with_rolling_resistance(tick, shot, &movers[hull])));
            }
        }
    }
}

/// `shot`, with the torque of its rolling resistance on the `hull` that it leans on.
fn with_rolling_resistance(tick: &Tick, mut shot: Mover, hull: &Mover) -> Mover {
    let Some(coefficient) = shot.solid.rolling else { return shot };
    let (dt, radius) = (tick.world.dt(), shot.solid.radius());
    let normal = hull.moving().outline_at(0.0).gap_to_point(shot.before.position).normal;
    let arm = shot.before.position - normal * radius - hull.before.position;
    let support = Support {
        force: narrow(normal * shot.mass * (-shot.acceleration(dt).dot(&normal)).max(0.0)).into(),
        radius: radius as f32,
        velocity: narrow(hull.before.velocity + left_of(arm) * hull.before.spin).into(),
        spin: hull.before.spin as f32,
    };
    let reading = Reading {
        dt,
        gravity: narrow(tick.world.gravity).into(),
        state: EngineState::new(&shot.before),
        inverse_mass: 1.0 / shot.mass as f32,
        inverse_inertia: 1.0 / shot.inertia as f32,
        ..Reading::default()
    };
    shot.load.torque += support.resistance(coefficient, &reading, &shot.load);
    shot
}

/// Whether a `shot` that starts the tick at `start`, and would move by `travel`, leans on `hull`.
fn leans(shot: &Solid, start: Vector, travel: Vector, hull: &Mover) -> bool {
    let width = hull.moving().outline_at(0.0).gap_to_point(start).width - shot.radius();
    let closing = (hull.path.end.position - hull.path.start.position - travel).norm();
    let keeps_touch =
        width < CONTACT_DISTANCE && closing < hull.solid.inner_radius() + shot.radius();
    let lies_in_the_way = travel.norm() < shot.radius() / 4.0 && width < closing + CONTACT_DISTANCE;
    shot.can_hit(&hull.solid) && (keeps_touch || lies_in_the_way)
}
