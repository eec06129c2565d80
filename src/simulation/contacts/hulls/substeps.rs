//! Shorter steps for the bodies that Rapier's own step lets sink into something.
//!
//! Only the island that is in touch with the penetration flies again, so nothing else feels it.

use std::collections::BTreeMap;

use super::Tick;
use crate::physics::{Shape, Solid, State, Vector, World};
use crate::simulation::contacts::collider_world::ColliderWorld;
use crate::simulation::contacts::islands::Islands;
use crate::simulation::contacts::motion_path::{MotionPath, Moving, Pose};
use crate::simulation::contacts::mover::{Impulse, Pair, movers_in};

/// How much of its inner radius a body may sink into a wall. Rapier sweeps a body that moves more
/// than half of it in a step, so this leaves alone all that Rapier does by design.
const WALL_DEPTH: f64 = 0.6;
/// How much of the sum of their inner radii two bodies may overlap by. At 1 they are through.
const BODY_DEPTH: f64 = 0.3;
/// The first retry takes at least this many substeps, and each further one four times as many.
const FEWEST_SUBSTEPS: u32 = 16;
/// Where a heavy body crushes a light one, retries stop at this many substeps, because a crush
/// can last for many ticks.
const MOST_SUBSTEPS_IN_A_CRUSH: u32 = 256;
/// This many substeps are enough for two ships that close at 35 km/s.
const MOST_SUBSTEPS: u32 = 4096;
/// Each round of retries can pass an impulse on to one more body.
const MOST_ROUNDS: usize = 16;

impl Tick<'_> {
    /// Flies each island with a penetration again, in more and more substeps, and jams what is
    /// left.
    pub fn resolve_penetrations(
        &mut self,
        world: &mut ColliderWorld,
        mut penetrations: Vec<Pair>,
    ) -> Vec<usize> {
        let mut islands = Islands::new(self.movers.len(), &self.impulses);
        let mut changed = vec![true; self.movers.len()];
        let mut unresolved = Vec::new();
        for _ in 0..MOST_ROUNDS {
            penetrations.extend(self.penetrations(&changed));
            changed.fill(false);
            if penetrations.is_empty() {
                break;
            }
            // A penetration within one island is that island's second failure, or its first step's.
            let needs: Vec<_> = (penetrations.drain(..))
                .map(|pair| {
                    let is_inner =
                        pair.1.mover().is_none_or(|other| islands.of(other) == islands.of(pair.0));
                    (pair, self.substeps_for(pair, is_inner))
                })
                .collect();
            let mut tries: BTreeMap<usize, (u32, Vec<usize>)> = BTreeMap::new();
            needs.iter().for_each(|&(pair, _)| islands.join(pair));
            for (pair, need) in needs {
                movers_in(pair).for_each(|mover| world.invalidate(mover));
                let Some(need) = need else {
                    unresolved.push(pair);
                    continue;
                };
                let substeps = &mut tries.entry(islands.of(pair.0)).or_default().0;
                *substeps = need.max(*substeps);
            }
            for (mover, changed) in changed.iter_mut().enumerate() {
                if let Some((substeps, members)) = tries.get_mut(&islands.of(mover)) {
                    (*substeps, *changed) = (self.substeps[mover].max(*substeps), true);
                    members.push(mover);
                }
            }
            self.impulses.retain(|push| !changed[push.pair.0]);
            for (substeps, members) in tries.values() {
                self.fly_in_substeps(members, *substeps);
            }
        }
        unresolved.iter().for_each(|pair| changed[pair.0] = true);
        self.jam(&mut islands, changed)
    }

    /// The pairs, with a `changed` mover in them, in which one sinks too deep into the other.
    fn penetrations(&mut self, changed: &[bool]) -> Vec<Pair> {
        if !changed.contains(&true) {
            return Vec::new();
        }
        self.neighbours.follow(self.scene.terrain, self.movers);
        let pairs = self.neighbours.pairs.iter().copied();
        pairs.filter(|&pair| movers_in(pair).any(|it| changed[it]) && self.sinks(pair)).collect()
    }

    fn sinks(&self, pair @ (index, other): Pair) -> bool {
        let (mover, depth) = (&self.movers[index], self.depth_limit(pair));
        let theirs = other.moving(self.scene.terrain, self.movers);
        let is_terrain = other.mover().is_none();
        if is_terrain && mover.solid.is_shot() && mover.pushed.is_none() {
            return false;
        }
        let starts_clear = |ours: &Moving, depth: f64| {
            ours.outline_at(0.0).gap_to(&theirs.outline_at(0.0)).width > -depth
        };
        if !mover.moving().sinks_into(&theirs, depth) {
            return false;
        }
        // Rapier pushes apart what was placed overlapping. Only keep the centre on its own side.
        let dot = Solid { shape: Shape::Disc { radius: depth / 8.0 }, ..mover.solid };
        let centre = Moving::Body(&dot, &mover.path);
        starts_clear(&mover.moving(), depth)
            || (is_terrain
                && starts_clear(&centre, depth / 16.0)
                && centre.sinks_into(&theirs, depth / 16.0))
    }

    fn depth_limit(&self, (mover, other): Pair) -> f64 {
        let inner = |mover: usize| self.movers[mover].solid.inner_radius();
        other
            .mover()
            .map_or(WALL_DEPTH * inner(mover), |other| BODY_DEPTH * (inner(mover) + inner(other)))
    }

    /// How many substeps a penetration's next retry takes, or none if it has had its last.
    fn substeps_for(&self, pair @ (index, other): Pair, is_inner: bool) -> Option<u32> {
        let top_speed = |mover: usize| {
            let mover = &self.movers[mover];
            let top_speed = |state: &State| state.speed() + state.spin.abs() * mover.solid.radius();
            top_speed(&mover.before).max(top_speed(&mover.after()))
        };
        let closing =
            (top_speed(index) + other.mover().map_or(0.0, top_speed)) * self.scene.world.dt();
        let for_speed =
            (2.0 * closing / self.depth_limit(pair)).min(MOST_SUBSTEPS.into()).ceil() as u32;
        let tried = if is_inner { self.substeps[index] } else { 1 };
        let next = (4 * tried).clamp(FEWEST_SUBSTEPS, MOST_SUBSTEPS_IN_A_CRUSH).max(for_speed);
        (next > tried).then_some(next)
    }

    /// Flies `members` through the tick again, in a world of their own.
    fn fly_in_substeps(&mut self, members: &[usize], substeps: u32) {
        let scene = self.scene;
        let short =
            World { tick_rate: scene.world.tick_rate * f64::from(substeps), ..*scene.world };
        let mut world = ColliderWorld::default();
        self.populate(&mut world, members);
        let mut poses: Vec<Vec<Pose>> = vec![Vec::new(); members.len()];
        let mut first_impulses = BTreeMap::new();
        for substep in 0..substeps {
            let time = f64::from(substep) * short.dt();
            for push in world.step(&short, scene.terrain, self.movers, time) {
                first_impulses.entry(push.pair).or_insert(push);
            }
            for (place, poses) in poses.iter_mut().enumerate() {
                let last = poses.last().copied().unwrap_or(self.movers[members[place]].path.start);
                poses.push(world.state(place).map_or(last, |state| last.then(&state, short.dt())));
            }
        }
        self.impulses.extend(first_impulses.into_values());
        for (place, (&member, mut between)) in members.iter().zip(poses).enumerate() {
            let mover = &mut self.movers[member];
            let end = between.pop().unwrap_or(mover.path.end);
            mover.path = MotionPath { start: mover.path.start, between, end };
            (mover.pushed, self.substeps[member]) = (world.state(place), substeps);
        }
    }

    /// The last resort: bodies that would still sink stay where they started the tick. They stop,
    /// or if no terrain is behind them, share their momentum. Returns them.
    fn jam(&mut self, islands: &mut Islands, mut changed: Vec<bool>) -> Vec<usize> {
        let mut jammed = Vec::new();
        let mut is_jammed = vec![false; self.movers.len()];
        loop {
            let penetrations = self.penetrations(&changed);
            if penetrations.is_empty() {
                break;
            }
            changed.fill(false);
            for pair in penetrations {
                islands.join(pair);
                if !self.impulses.iter().any(|push| push.pair == pair) {
                    self.impulses.push(Impulse::between(pair, 0.0, self.scene, self.movers));
                }
                for index in movers_in(pair) {
                    if !std::mem::replace(&mut is_jammed[index], true) {
                        let mover = &mut self.movers[index];
                        mover.pushed = Some(State { spin: 0.0, ..mover.before });
                        mover.path = MotionPath::straight(mover.path.start, mover.path.start);
                        changed[index] = true;
                        jammed.push(index);
                    }
                }
            }
        }
        let anchored = islands.anchored(&self.impulses);
        let mut sums: BTreeMap<usize, (Vector, f64)> = BTreeMap::new();
        for &index in &jammed {
            let (mover, sum) = (&self.movers[index], sums.entry(islands.of(index)).or_default());
            *sum = (sum.0 + mover.before.velocity * mover.mass, sum.1 + mover.mass);
        }
        for &index in &jammed {
            let island = islands.of(index);
            let (momentum, mass) = sums[&island];
            let velocity = if anchored[island] { Vector::zeros() } else { momentum / mass };
            self.movers[index].pushed = Some(self.movers[index].after().with_velocity(velocity));
        }
        jammed
    }
}
