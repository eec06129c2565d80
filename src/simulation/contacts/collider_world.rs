//! A Rapier world with colliders, which says what pushed what.

use std::collections::{BTreeMap, BTreeSet};

use rapier2d::prelude::{
    CoefficientCombineRule, ColliderBuilder, Group, InteractionGroups, PhysicsWorld,
    Pose as RapierPose, RigidBodyHandle, Rotation,
};

use super::hooks::{Hooks, hooks_for};
use super::impulses::{ImpulseReader, slot_of};
use super::mover::{Impulse, Mover};
use super::outline::Outline;
use super::report::Key;
use super::terrain::{Surface, Terrain};
use crate::integrate::step_model::EngineState;
use crate::physics::{Shape, Solid, State, World};
use crate::rapier_0_36::bodies::{self, rounded};
use crate::rapier_0_36::copy_world;

/// Terrain of up to this many pieces goes in whole, before any body, as in a game. The order of
/// two colliders decides the order in which Rapier solves their points, and so the last digits.
const SMALL_TERRAIN: usize = 64;

/// All that Rapier sees of a body: its mass, its inertia and its collider.
type Build = (f64, f64, Solid);

#[derive(Clone, Debug)]
struct Proxy {
    key: Key,
    build: Build,
    handle: RigidBodyHandle,
    /// Its place among this tick's movers.
    mover: usize,
    /// Whether Rapier must forget it, and its contacts, before the next step.
    is_invalid: bool,
}

/// A body stays in it from tick to tick, because a stack stands only if Rapier remembers its
/// contacts. A piece of terrain comes in when a body first nears it.
#[derive(Default)]
pub(super) struct ColliderWorld {
    physics: Box<PhysicsWorld>,
    proxies: Vec<Proxy>,
    /// By the index in a body's handle, its place among the movers.
    movers: Vec<usize>,
    pieces: BTreeSet<usize>,
    reader: ImpulseReader,
}

impl Clone for ColliderWorld {
    fn clone(&self) -> Self {
        Self {
            physics: Box::new(copy_world(&*self.physics)),
            proxies: self.proxies.clone(),
            movers: self.movers.clone(),
            pieces: self.pieces.clone(),
            reader: self.reader.clone(),
        }
    }
}

impl ColliderWorld {
    pub fn new(terrain: &Terrain) -> Self {
        let mut world = Self::default();
        if terrain.pieces.len() <= SMALL_TERRAIN {
            (0..terrain.pieces.len()).for_each(|piece| world.add_piece(terrain, piece));
        }
        world
    }

    pub fn add_piece(&mut self, terrain: &Terrain, index: usize) {
        if !self.pieces.insert(index) {
            return;
        }
        let piece = &terrain.pieces[index];
        let Outline { centre, nose, half_size, radius } = piece.outline;
        // A flat box has an exact normal, where a long segment's is rounded.
        let shape = if piece.outline.is_disc() {
            ColliderBuilder::ball(radius as f32)
        } else {
            ColliderBuilder::cuboid(half_size.x as f32, 0.0)
        };
        let rotation = Rotation::from_cos_sin_unchecked(nose.x as f32, nose.y as f32);
        let shape = shape.position(RapierPose::from_parts(rounded(centre), rotation));
        self.physics
            .insert_collider(with_surface(shape, piece.surface).user_data(index as u128), None);
    }

    /// Makes the world hold the `chosen` movers and no others, as they start the tick.
    pub fn admit(&mut self, movers: &[Mover], chosen: &[usize]) {
        let stays = |proxy: &Proxy, mover: &Mover| {
            proxy.key == mover.key && !proxy.is_invalid && proxy.build == build_of(mover)
        };
        let is_same = chosen.len() == self.proxies.len()
            && self.proxies.iter().zip(chosen).all(|(proxy, &index)| stays(proxy, &movers[index]));
        if !is_same {
            let mut former: BTreeMap<_, _> =
                self.proxies.drain(..).map(|proxy| (proxy.key, proxy)).collect();
            for mover in chosen.iter().map(|&index| &movers[index]) {
                let keeps = former.get(&mover.key).is_some_and(|proxy| stays(proxy, mover));
                let kept = if keeps { former.remove(&mover.key) } else { None };
                self.proxies.push(kept.unwrap_or_else(|| insert(&mut self.physics, mover)));
            }
            for proxy in former.into_values() {
                self.physics.remove_body(proxy.handle);
            }
        }
        for (proxy, &index) in self.proxies.iter_mut().zip(chosen) {
            let (mover, slot) = (&movers[index], slot_of(proxy.handle));
            self.movers.resize(self.movers.len().max(slot + 1), 0);
            (proxy.mover, self.movers[slot]) = (index, index);
            let rigid = &mut self.physics.bodies[proxy.handle];
            bodies::write(rigid, &launch(mover, &bodies::read(rigid)));
            bodies::replace_load(rigid, &mover.load);
        }
    }

    /// Makes Rapier forget the contacts of the proxy at `place`, whose step went wrong.
    pub fn invalidate(&mut self, place: usize) {
        self.proxies[place].is_invalid = true;
    }

    /// One step of `world`'s tick, which starts `time` seconds into the simulation's. Returns
    /// what pushed what.
    pub fn step(
        &mut self,
        world: &World,
        terrain: &Terrain,
        movers: &[Mover],
        time: f64,
    ) -> Vec<Impulse> {
        bodies::configure(&mut self.physics, world);
        let mut starts = vec![None; self.movers.len()];
        for proxy in &self.proxies {
            let rigid = &self.physics.bodies[proxy.handle];
            let (state, collider) = (bodies::read(rigid), rigid.colliders()[0]);
            starts[slot_of(proxy.handle)] = Some(state);
            let hooks = hooks_for(terrain, &movers[proxy.mover], &state);
            if self.physics.colliders[collider].active_hooks() != hooks {
                self.physics.colliders[collider].set_active_hooks(hooks);
            }
        }
        self.physics.step_with_events(&Hooks { terrain, movers, slots: &self.movers }, &());
        for proxy in &mut self.proxies {
            // Rapier never steps a body again once it has overflowed.
            proxy.is_invalid |= !self.physics.bodies[proxy.handle].is_enabled();
        }
        self.reader.read(&self.physics, &self.movers, &starts, time)
    }

    /// The state of the proxy at `place`, unless it overflowed.
    pub fn state(&self, place: usize) -> Option<State> {
        let rigid = &self.physics.bodies[self.proxies[place].handle];
        rigid.is_enabled().then(|| bodies::read(rigid).state())
    }

    /// Whether the proxy at `place` was fast enough for Rapier to sweep it against the terrain.
    pub fn was_swept(&self, place: usize) -> bool {
        self.physics.bodies[self.proxies[place].handle].is_ccd_active()
    }
}

fn build_of(mover: &Mover) -> Build {
    (mover.mass, mover.inertia, mover.solid)
}

/// What Rapier starts `mover` from, where it now holds `held`.
fn launch(mover: &Mover, held: &EngineState) -> EngineState {
    if !mover.solid.is_shot() {
        return held.moved_to(&mover.before);
    }
    // Rapier loses track of the contact point on a small ball that has turned far, and lets it
    // sink.
    let spin = if mover.solid.slides() { 0.0 } else { mover.before.spin as f32 };
    EngineState { spin, ..EngineState::translating(&mover.before) }
}

fn insert(physics: &mut PhysicsWorld, mover: &Mover) -> Proxy {
    let handle = bodies::insert(physics, mover.mass, mover.inertia);
    physics.bodies[handle].lock_rotations(mover.solid.slides(), false);
    physics.insert_collider(collider_of(&mover.solid).density(0.0), Some(handle));
    Proxy { key: mover.key, build: build_of(mover), handle, mover: 0, is_invalid: false }
}

/// A body's shape and surface. Projectiles pass through each other.
pub(super) fn collider_of(solid: &Solid) -> ColliderBuilder {
    let shape = match solid.shape {
        Shape::Box { half_size } => ColliderBuilder::cuboid(half_size.x as f32, half_size.y as f32),
        Shape::Disc { radius } | Shape::Shot { radius } => ColliderBuilder::ball(radius as f32),
    };
    let mut groups = InteractionGroups::all();
    if solid.is_projectile {
        groups = groups.with_memberships(Group::GROUP_1).with_filter(!Group::GROUP_1);
    }
    with_surface(shape.collision_groups(groups), Surface::of(solid))
}

pub(super) fn with_surface(shape: ColliderBuilder, surface: Surface) -> ColliderBuilder {
    shape
        .restitution(surface.restitution as f32)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .friction(surface.friction as f32)
        .friction_combine_rule(CoefficientCombineRule::Max)
}
