//! Shorter steps for the bodies that Rapier's own step lets sink into something.
//!
//! Only the group that is in touch with the fault flies again, so nothing else feels it.

use std::collections::BTreeMap;

use super::Tick;
use crate::physics::{Shape, Solid, State, Vector, World};
use crate::simulation::contacts::collider_world::ColliderWorld;
use crate::simulation::contacts::groups::Groups;
use crate::simulation::contacts::mover::{Pair, Push};
use crate::simulation::contacts::track::{Moving, Pose, Track};

/// How much of its inner radius a body may sink into a wall. Rapier sweeps a body that moves more
/// than half of it in a step, so this leaves alone all that Rapier does by design.
const WALL_DEPTH: f64 = 0.6;
/// How much of the sum of their inner radii two bodies may overlap by. At 1 they are through.
const BODY_DEPTH: f64 = 0.3;
/// A second try takes at least this many slices, and each further try four times as many.
const FEWEST_SLICES: u32 = 16;
/// Where a heavy body crushes a light one, tries end here: a crush can last, tick after tick.
const MOST_SLICES_IN_A_CRUSH: u32 = 256;
/// Enough for two ships to close at 35 km/s.
const MOST_SLICES: u32 = 4096;
/// Each round of tries can pass a blow on to one more body.
const MOST_ROUNDS: usize = 16;

impl Tick<'_> {
    /// Flies each group with a fault again, in more and more slices, and jams what is left.
    pub fn mend(&mut self, world: &mut ColliderWorld, mut faults: Vec<Pair>) -> Vec<usize> {
        let mut groups = Groups::new(self.movers.len(), &self.pushes);
        let mut changed = vec![true; self.movers.len()];
        let mut hopeless = Vec::new();
        for _ in 0..MOST_ROUNDS {
            faults.extend(self.faults(&changed));
            changed.fill(false);
            if faults.is_empty() {
                break;
            }
            // A fault within one group is that group's second failure, or its first step's.
            let needs: Vec<_> = (faults.drain(..))
                .map(|pair| {
                    let is_inner =
                        pair.1.mover().is_none_or(|other| groups.of(other) == groups.of(pair.0));
                    (pair, self.slices_for(pair, is_inner))
                })
                .collect();
            let mut tries: BTreeMap<usize, (u32, Vec<usize>)> = BTreeMap::new();
            needs.iter().for_each(|&(pair, _)| groups.join(pair));
            for (pair, need) in needs {
                [pair.0].into_iter().chain(pair.1.mover()).for_each(|mover| world.spoil(mover));
                let Some(need) = need else {
                    hopeless.push(pair);
                    continue;
                };
                let slices = &mut tries.entry(groups.of(pair.0)).or_default().0;
                *slices = need.max(*slices);
            }
            for (mover, changed) in changed.iter_mut().enumerate() {
                if let Some((slices, members)) = tries.get_mut(&groups.of(mover)) {
                    (*slices, *changed) = (self.slices[mover].max(*slices), true);
                    members.push(mover);
                }
            }
            self.pushes.retain(|push| !changed[push.pair.0]);
            for (slices, members) in tries.values() {
                self.fly_in_slices(members, *slices);
            }
        }
        hopeless.iter().for_each(|pair| changed[pair.0] = true);
        self.jam(&mut groups, changed)
    }

    /// The pairs, with a `changed` mover in them, in which one sinks too deep into the other.
    fn faults(&mut self, changed: &[bool]) -> Vec<Pair> {
        if !changed.contains(&true) {
            return Vec::new();
        }
        self.neighbours.follow(self.scene.terrain, self.movers);
        let pairs = self.neighbours.pairs.iter().copied();
        let pairs = pairs
            .filter(|pair| changed[pair.0] || pair.1.mover().is_some_and(|other| changed[other]));
        pairs.filter(|&pair| self.sinks(pair)).collect()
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
        let pip = Solid { shape: Shape::Disc { radius: depth / 8.0 }, ..mover.solid };
        let centre = Moving::Body(&pip, &mover.track);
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

    /// How many slices a fault's next try takes; none if it has had its last.
    fn slices_for(&self, pair @ (index, other): Pair, is_inner: bool) -> Option<u32> {
        let pace = |mover: usize| {
            let mover = &self.movers[mover];
            let pace = |state: &State| state.speed() + state.spin.abs() * mover.solid.radius();
            pace(&mover.before).max(pace(&mover.after()))
        };
        let closing = (pace(index) + other.mover().map_or(0.0, pace)) * self.scene.world.dt();
        let for_speed =
            (2.0 * closing / self.depth_limit(pair)).min(MOST_SLICES.into()).ceil() as u32;
        let tried = if is_inner { self.slices[index] } else { 1 };
        let next = (4 * tried).clamp(FEWEST_SLICES, MOST_SLICES_IN_A_CRUSH).max(for_speed);
        (next > tried).then_some(next)
    }

    /// Flies `members` through the tick again, in a world of their own.
    fn fly_in_slices(&mut self, members: &[usize], slices: u32) {
        let scene = self.scene;
        let short = World { tick_rate: scene.world.tick_rate * f64::from(slices), ..*scene.world };
        let mut world = ColliderWorld::default();
        self.furnish(&mut world, members);
        let mut poses: Vec<Vec<Pose>> = vec![Vec::new(); members.len()];
        let mut first_pushes = BTreeMap::new();
        for slice in 0..slices {
            let time = f64::from(slice) * short.dt();
            for push in world.step(&short, scene.terrain, self.movers, time) {
                first_pushes.entry(push.pair).or_insert(push);
            }
            for (place, poses) in poses.iter_mut().enumerate() {
                let last = poses.last().copied().unwrap_or(self.movers[members[place]].track.start);
                poses.push(world.state(place).map_or(last, |state| last.then(&state, short.dt())));
            }
        }
        self.pushes.extend(first_pushes.into_values());
        for (place, (&member, mut between)) in members.iter().zip(poses).enumerate() {
            let mover = &mut self.movers[member];
            let end = between.pop().unwrap_or(mover.track.end);
            mover.track = Track { start: mover.track.start, between, end };
            (mover.pushed, self.slices[member]) = (world.state(place), slices);
        }
    }

    /// The last resort: bodies that would still sink stay where they started the tick. They stop,
    /// or if no terrain is behind them, share their momentum. Returns them.
    fn jam(&mut self, groups: &mut Groups, mut changed: Vec<bool>) -> Vec<usize> {
        let mut jammed = Vec::new();
        let mut is_jammed = vec![false; self.movers.len()];
        loop {
            let faults = self.faults(&changed);
            if faults.is_empty() {
                break;
            }
            changed.fill(false);
            for pair in faults {
                groups.join(pair);
                if !self.pushes.iter().any(|push| push.pair == pair) {
                    self.pushes.push(Push::between(pair, 0.0, self.scene, self.movers));
                }
                for index in [pair.0].into_iter().chain(pair.1.mover()) {
                    if !std::mem::replace(&mut is_jammed[index], true) {
                        let mover = &mut self.movers[index];
                        mover.pushed = Some(State { spin: 0.0, ..mover.before });
                        mover.track = Track::straight(mover.track.start, mover.track.start);
                        changed[index] = true;
                        jammed.push(index);
                    }
                }
            }
        }
        let anchored = groups.anchored(&self.pushes);
        let mut sums: BTreeMap<usize, (Vector, f64)> = BTreeMap::new();
        for &index in &jammed {
            let (mover, sum) = (&self.movers[index], sums.entry(groups.of(index)).or_default());
            *sum = (sum.0 + mover.before.velocity * mover.mass, sum.1 + mover.mass);
        }
        for &index in &jammed {
            let group = groups.of(index);
            let (momentum, mass) = sums[&group];
            let velocity = if anchored[group] { Vector::zeros() } else { momentum / mass };
            self.movers[index].pushed = Some(self.movers[index].after().with_velocity(velocity));
        }
        jammed
    }
}
