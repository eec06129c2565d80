//! Contacts, which are Rapier's whatever the integrator.
//!
//! After free flight, the solid bodies fly the same tick again in a Rapier world with colliders,
//! under the mean force that free flight had. Those that hit something take that result.

use rapier2d::prelude::{
    ActiveHooks, CoefficientCombineRule, ColliderBuilder, PairFilterContext, PhysicsHooks,
    PhysicsWorld, RigidBodyHandle, SolverFlags,
};

use super::bodies::{self, rounded};
use crate::integrate::coupling::mean_load;
use crate::integrate::step_model::{EngineState, StepModel};
use crate::physics::{
    Body, Ground, Load, Shape, Solid, State, Vector, Wall, World, angle_of, nearest_on_segment,
};
use crate::simulation::entry::Entry;

/// Rapier pairs up all colliders that overlap, even those that pass through each other, so a
/// dense fan would cost the square of its size. Shots go through in batches instead.
const SHOTS_PER_BATCH: usize = 16;
/// In metres; more than the distance at which Rapier makes a contact.
const MARGIN: f64 = 0.05;
/// Bounds the time spent on a tick in which two ships or crates meet at a runaway speed.
const MOST_SLICES: f64 = 1000.0;

/// Whether any flying body has something that it could hit.
pub(crate) fn are_possible(walls: &[Wall], entries: &[Entry]) -> bool {
    let solids = || {
        let flying = entries.iter().filter(|entry| entry.batch.flying > 0);
        flying.filter_map(|entry| Some((entry, entry.body.solid?)))
    };
    if !walls.is_empty() {
        return solids().next().is_some();
    }
    solids().filter(|(_, solid)| !solid.is_shot()).any(|(hull, solid)| {
        let mut others = solids().filter(|(other, _)| other.id != hull.id || hull.batch.flying > 1);
        others.any(|(_, other)| solid.can_hit(&other))
    })
}

/// One solid body's tick.
struct Mover {
    entry: usize,
    /// Its place in the entry's noted list.
    note: usize,
    body: Body,
    solid: Solid,
    /// How far from its starting position it could touch anything, in metres.
    reach: f64,
    before: State,
    /// Its move in free flight, in metres.
    travel: Vector,
    /// What Rapier starts from.
    launch: EngineState,
    load: Load,
    /// Where Rapier put it, if it hit something.
    hit: Option<State>,
}

impl Mover {
    fn could_hit(&self, walls: &[Wall], hulls: &[Mover]) -> bool {
        let here = self.before.position;
        let near_wall = |wall: &Wall| {
            nearest_on_segment(wall.from - here, wall.to - here).0.norm() < self.reach
        };
        let near_hull = |hull: &Mover| {
            self.solid.can_hit(&hull.solid)
                && self.before.distance_to(&hull.before) < self.reach + hull.reach
        };
        walls.iter().any(near_wall) || hulls.iter().any(near_hull)
    }
}

/// Into how many of Rapier's steps to cut the tick. Rapier sweeps shots against everything, but
/// ships and crates against walls only. Two of those that meet must close by a small share of
/// their size in a step, or one would pass through the other.
fn slices_for(hulls: &[Mover]) -> u32 {
    let safe_step = |hull: &Mover| hull.solid.inner_radius() / 4.0;
    let fast = hulls.iter().filter(|hull| hull.travel.norm() > safe_step(hull));
    let pairs = fast.flat_map(|hull| hulls.iter().map(move |other| (hull, other)));
    let needs = pairs.filter(|(a, b)| a.solid.can_hit(&b.solid)).filter_map(|(a, b)| {
        let (apart, closing) = (a.before.position - b.before.position, a.travel - b.travel);
        let nearest = nearest_on_segment(apart, apart + closing).0.norm();
        (nearest < a.solid.radius() + b.solid.radius() + MARGIN)
            .then(|| closing.norm() / (safe_step(a) + safe_step(b)))
    });
    needs.fold(1.0, f64::max).min(MOST_SLICES).ceil() as u32
}

/// Walls, ships and crates stay in the world, so that Rapier remembers their contacts. Shots are
/// in it only for a step in which they could hit something.
#[derive(Default)]
pub(crate) struct Contacts {
    physics: Option<Box<PhysicsWorld>>,
    walls: Vec<Wall>,
    hulls: Vec<(Body, RigidBodyHandle)>,
}

impl Contacts {
    /// Corrects the noted bodies that hit something in the latest tick. Returns whether any did.
    pub fn settle(&mut self, world: &World, walls: &[Wall], entries: &mut [Entry]) -> bool {
        let mut hulls: Vec<Mover> = movers(world, entries, false).collect();
        let mut shots: Vec<Mover> =
            movers(world, entries, true).filter(|shot| shot.could_hit(walls, &hulls)).collect();
        if hulls.is_empty() && shots.is_empty() {
            return false;
        }
        self.fly(world, walls, &mut hulls, &mut shots);

        let mut any_hit = false;
        for mover in hulls.iter().chain(&shots) {
            let Some(mut state) = mover.hit else { continue };
            let entry = &mut entries[mover.entry];
            let candidate = &mut entry.batch.candidates[mover.note];
            candidate.touched = true;
            if mover.solid.is_shot() {
                let free = entry.batch.states.get(candidate.member);
                (state.heading, state.spin) = (free.heading, free.spin);
            }
            entry.batch.states.set(candidate.member, &state);
            entry.batch.may_spin |= state.spin != 0.0;
            any_hit = true;
        }
        any_hit
    }

    fn fly(&mut self, world: &World, walls: &[Wall], hulls: &mut [Mover], shots: &mut [Mover]) {
        let same_hulls =
            self.hulls.iter().map(|(body, _)| body).eq(hulls.iter().map(|hull| &hull.body));
        let mut physics = match self.physics.take() {
            Some(physics) if same_hulls && self.walls == walls => physics,
            _ => self.rebuilt(walls, hulls),
        };
        let slices = slices_for(hulls);
        let world = &World { tick_rate: world.tick_rate * f64::from(slices), ..*world };
        bodies::configure(&mut physics, world);

        // Ships and crates make their move with the last batch. Earlier ones only knock them.
        let last = shots.len().saturating_sub(1) / SHOTS_PER_BATCH * SHOTS_PER_BATCH;
        let (earlier, last) = shots.split_at_mut(last);
        let batches = earlier.chunks_mut(SHOTS_PER_BATCH).map(|batch| (batch, false));
        for (batch, is_last) in batches.chain([(last, true)]) {
            let handles: Vec<_> = batch.iter().map(|shot| insert(&mut physics, shot)).collect();
            let mut flying: Vec<_> = (hulls.iter_mut().zip(self.hulls.iter().map(|hull| hull.1)))
                .chain(batch.iter_mut().zip(handles.iter().copied()))
                .collect();
            let loads: Vec<Load> = (flying.iter())
                .map(|(mover, handle)| {
                    let moves = is_last || mover.solid.is_shot();
                    let coasting = || {
                        mean_load(&StepModel::new(world, &mover.body), &mover.before, &mover.before)
                    };
                    let load = if moves { mover.load } else { coasting() };
                    bodies::write(&mut physics.bodies[*handle], &mover.launch);
                    bodies::replace_load(&mut physics.bodies[*handle], &load);
                    load
                })
                .collect();
            // Rapier's sweep lets a body sink this far in, and cannot stop one that is not several
            // times as big. Its default is 5 mm.
            let smallest =
                flying.iter().map(|(mover, _)| mover.solid.radius()).fold(0.05, f64::min);
            physics.integration_parameters.normalized_allowed_linear_error =
                (smallest / 10.0) as f32;
            (0..slices).for_each(|_| physics.step_with_events(&Teams, &()));
            for ((mover, handle), load) in flying.iter_mut().zip(&loads) {
                let after = bodies::read(&physics.bodies[*handle]);
                // The model is exact, so any difference from it is a contact's doing.
                let (model, mut free) = (StepModel::new(world, &mover.body), mover.launch);
                for _ in 0..slices {
                    model.step(&mut free, load);
                }
                // A sweep that stops a body below its ground met something only after the landing.
                let has_landed = after.velocity == free.velocity
                    && Ground::new(mover.body.ground, world.gravity)
                        .is_reached(&mover.before, &after.state());
                if (after != free && !has_landed) || mover.hit.is_some() {
                    mover.hit = Some(after.state());
                    (mover.launch.velocity, mover.launch.spin) = (after.velocity, after.spin);
                }
            }
            for handle in handles {
                physics.remove_body(handle);
            }
        }
        // Rapier never steps a body again once it has overflowed, so such a world is let go.
        let is_sound = self.hulls.iter().all(|(_, handle)| physics.bodies[*handle].is_enabled());
        self.physics = is_sound.then_some(physics);
    }

    fn rebuilt(&mut self, walls: &[Wall], hulls: &[Mover]) -> Box<PhysicsWorld> {
        let mut physics = Box::<PhysicsWorld>::default();
        for wall in walls {
            // A flat box has an exact normal. A long segment's is rounded enough to let a fast,
            // small shot slide through it.
            let along = wall.to - wall.from;
            let line = ColliderBuilder::cuboid(along.norm() as f32 / 2.0, 0.0)
                .translation(rounded(wall.from + along / 2.0))
                .rotation(angle_of(along) as f32);
            physics.insert_collider(with_surface(line, wall.restitution, wall.friction), None);
        }
        self.walls = walls.to_vec();
        self.hulls = hulls.iter().map(|hull| (hull.body, insert(&mut physics, hull))).collect();
        physics
    }
}

/// The noted solid bodies that are shots, or those that are not.
fn movers<'a>(
    world: &'a World,
    entries: &'a [Entry],
    shots: bool,
) -> impl Iterator<Item = Mover> + 'a {
    let solids = entries.iter().enumerate().filter_map(move |(index, entry)| {
        Some((index, entry, entry.body.solid.filter(|solid| solid.is_shot() == shots)?))
    });
    solids.flat_map(move |(index, entry, solid)| {
        let model = StepModel::new(world, &entry.body);
        entry.batch.candidates.iter().enumerate().filter_map(move |(note, candidate)| {
            let (before, after) = (candidate.before, entry.batch.states.get(candidate.member));
            // Rapier loses track of the contact point on a small ball that rolls, and lets it sink
            // through a wall. So a shot meets things with no spin, and takes none from them.
            let flat =
                |state: State| if shots { state.with_heading(0.0).with_spin(0.0) } else { state };
            let (before, after) = (flat(before), flat(after));
            let furthest = before.speed().max(after.speed()) * world.dt();
            after.is_bounded().then(|| Mover {
                entry: index,
                note,
                body: entry.body,
                solid,
                reach: furthest + solid.radius() + MARGIN,
                before,
                travel: after.position - before.position,
                launch: EngineState::new(&before),
                load: mean_load(&model, &before, &after),
                hit: None,
            })
        })
    })
}

fn insert(physics: &mut PhysicsWorld, mover: &Mover) -> RigidBodyHandle {
    let solid = mover.solid;
    let shape = match solid.shape {
        Shape::Disc { radius } | Shape::Shot { radius } => ColliderBuilder::ball(radius as f32),
        Shape::Box { half_size } => ColliderBuilder::cuboid(half_size.x as f32, half_size.y as f32),
    };
    let collider = with_surface(shape, solid.restitution, solid.friction)
        .density(0.0)
        .user_data(u128::from(solid.team) << 1 | u128::from(solid.is_shot()))
        .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
    let handle = bodies::insert(physics, &mover.body);
    physics.bodies[handle].enable_ccd(solid.is_shot());
    physics.bodies[handle].lock_rotations(solid.is_shot(), false);
    physics.insert_collider(collider, Some(handle));
    handle
}

fn with_surface(shape: ColliderBuilder, restitution: f64, friction: f64) -> ColliderBuilder {
    shape
        .restitution(restitution as f32)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .friction(friction as f32)
        .friction_combine_rule(CoefficientCombineRule::Max)
}

/// [`Solid::can_hit`] for Rapier, from a collider's user data: the team, above a bit for a shot.
struct Teams;

impl PhysicsHooks for Teams {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [context.collider1, context.collider2].map(|c| context.colliders[c].user_data);
        let passes = (a >> 1 != 0 && a >> 1 == b >> 1) || a & b & 1 == 1;
        (!passes).then(SolverFlags::default)
    }
}
