//! What a game's ships steer round: obstacles that it describes, and colliders that it names.

use std::collections::{BTreeMap, BTreeSet};

use rapier2d::parry::shape::{Cuboid, Shape, TypedShape};
use rapier2d::prelude::{
    Collider, ColliderHandle, ColliderSet, Pose, RigidBodySet, Vector as RapierVector,
};

use super::Bridge;
use super::bodies::widened;
use super::orders::{centre_of, key_of};
use crate::control::{Obstacle, Obstacles};

/// Half the length of the wall that stands for a half-space, in metres. f32 is of no use past it.
const ENDLESS: f32 = 1e6;

#[derive(Clone, Debug, Default)]
pub(super) struct Named {
    pub described: Obstacles,
    pub colliders: BTreeSet<(u32, u32)>,
    /// The outline of what is fixed, and its index, which is kept for as long as that is the same.
    fixed: (Vec<Obstacle>, Obstacles),
}

impl Bridge {
    /// Replaces the discs and walls that ships steer round, beside any that are named by
    /// [`Self::avoid_collider`]. Only a ship
    /// [with avoidance](crate::Ship::with_avoidance) heeds them.
    pub fn set_obstacles(&mut self, obstacles: Obstacles) {
        self.named.described = obstacles;
    }

    /// Has ships [with avoidance](crate::Ship::with_avoidance) steer round a collider, wherever it
    /// is in each step, until it is removed. It may be a sensor, such as a zone to keep out of.
    /// A ship never avoids itself or the body that it is intercepting, so ships can be named too.
    ///
    /// ```
    /// use dragline::rapier_0_36::Bridge;
    /// use dragline::{Intent, Ship};
    /// use rapier2d::prelude::*;
    ///
    /// let mut world = PhysicsWorld::new();
    /// world.gravity = Vector::ZERO;
    /// let (scout, _) = world.insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.5));
    /// let rock = ColliderBuilder::cuboid(2.0, 4.0).translation(Vector::new(15.0, 0.0));
    /// let rock = world.colliders.insert(rock);
    ///
    /// let mut bridge = Bridge::new();
    /// bridge.avoid_collider(rock);
    /// bridge.steer(&world, scout, Ship::default().with_avoidance(0.5)?, Intent::Goto([30.0, 0.0]))?;
    /// for _ in 0..600 {
    ///     bridge.step(&mut world)?;
    /// }
    /// assert!((world.bodies[scout].translation().x - 30.0).abs() < 0.01);
    /// # Ok::<(), dragline::Error>(())
    /// ```
    pub fn avoid_collider(&mut self, handle: ColliderHandle) {
        self.named.colliders.insert(handle.into_raw_parts());
    }

    /// Undoes [`Self::avoid_collider`].
    pub fn ignore_collider(&mut self, handle: ColliderHandle) {
        self.named.colliders.remove(&handle.into_raw_parts());
    }

    /// Shows the ships what is where, before a step.
    pub(super) fn locate_obstacles(&mut self, bodies: &RigidBodySet, colliders: &ColliderSet) {
        let named = &mut self.named;
        let collider = |&(index, generation): &(u32, u32)| {
            colliders.get(ColliderHandle::from_raw_parts(index, generation))
        };
        named.colliders.retain(|handle| collider(handle).is_some());
        let any_avoids = || self.attachments.slots.iter().any(|slot| slot.attachment.avoids());
        if named.colliders.is_empty() || !any_avoids() {
            return self.environment.set_obstacles(named.described.clone());
        }

        let (mut fixed, mut moving) = (Vec::new(), Vec::new());
        let (mut signals, mut places) = (Vec::new(), BTreeMap::new());
        for collider in named.colliders.iter().filter_map(collider) {
            let place = collider.parent().and_then(|handle| {
                let pilot = self.attachments.get(handle)?.pilot.as_ref()?;
                *places.entry(key_of(handle)).or_insert_with(|| {
                    let rigid = bodies.get(handle).filter(|rigid| rigid.is_enabled())?;
                    let centre = widened(centre_of(rigid));
                    let signal = pilot.signal(key_of(handle), centre, 0)?;
                    signals.push(centre.sum().is_finite().then_some(signal)?);
                    Some(signals.len() - 1)
                })
            });
            outline(collider, bodies, place, &mut fixed, &mut moving);
        }
        if fixed != named.fixed.0 {
            named.fixed.1 = fixed.iter().copied().collect();
            named.fixed.0 = fixed;
        }
        let all = named.described.joined(&named.fixed.1).and(moving);
        self.environment.set_obstacles(all.with_signals(signals));
    }
}

/// Adds a collider's discs and edges to one list or the other. `signal` is the place of its ship's.
fn outline(
    collider: &Collider,
    bodies: &RigidBodySet,
    signal: Option<usize>,
    fixed: &mut Vec<Obstacle>,
    moving: &mut Vec<Obstacle>,
) {
    let parent = collider.parent().and_then(|handle| bodies.get(handle));
    if !collider.is_enabled() || parent.is_some_and(|body| !body.is_enabled()) {
        return;
    }
    let pose = super::mass::pose_of(collider, parent);
    let mover = parent.filter(|body| !body.is_fixed());
    // A ship can fly through the centre of fixed terrain, and must not then take it for itself.
    let owner = match mover {
        Some(body) => Some(body.center_of_mass()),
        None => {
            let shape = collider.shape();
            (shape.is_convex() && shape.contains_local_point(RapierVector::ZERO))
                .then_some(pose.translation)
        }
    };
    edges(collider.shape(), &pose, &mut |from, to, radius| {
        let velocity =
            mover.map_or(RapierVector::ZERO, |body| body.velocity_at_point((from + to) / 2.0));
        let edge = Obstacle::capsule(widened(from), widened(to), radius.into())
            .with_signal(signal)
            .with_spin(mover.map_or(0.0, |body| body.angvel().into()));
        let edge = owner.map_or(edge, |centre| edge.part_of(widened(centre)));
        // An engine that has blown up is not ours to report.
        if (from + to).is_finite()
            && radius.is_finite()
            && let Ok(edge) = edge.with_velocity(widened(velocity))
        {
            if mover.is_some() { &mut *moving } else { &mut *fixed }.push(edge);
        }
    });
}

/// Gives `add` the two ends and the radius of each piece of the shape's rim.
fn edges(shape: &dyn Shape, pose: &Pose, add: &mut dyn FnMut(RapierVector, RapierVector, f32)) {
    let mut ring = |corners: &[RapierVector], radius: f32| {
        // Two corners make one edge, and not two.
        let count = if corners.len() == 2 { 1 } else { corners.len() };
        for (index, &corner) in corners.iter().enumerate().take(count) {
            add(pose * corner, pose * corners[(index + 1) % corners.len()], radius);
        }
    };
    let rectangle = |low: RapierVector, high: RapierVector| {
        [low, RapierVector::new(high.x, low.y), high, RapierVector::new(low.x, high.y)]
    };
    let corners = |cuboid: &Cuboid| rectangle(-cuboid.half_extents, cuboid.half_extents);
    match shape.as_typed_shape() {
        TypedShape::Ball(ball) => ring(&[RapierVector::ZERO], ball.radius),
        TypedShape::Capsule(it) => ring(&[it.segment.a, it.segment.b], it.radius),
        TypedShape::Segment(it) => ring(&[it.a, it.b], 0.0),
        TypedShape::Cuboid(it) => ring(&corners(it), 0.0),
        TypedShape::Triangle(it) => ring(it.vertices(), 0.0),
        TypedShape::ConvexPolygon(it) => ring(it.points(), 0.0),
        TypedShape::RoundCuboid(it) => ring(&corners(&it.inner_shape), it.border_radius),
        TypedShape::RoundTriangle(it) => ring(it.inner_shape.vertices(), it.border_radius),
        TypedShape::RoundConvexPolygon(it) => ring(it.inner_shape.points(), it.border_radius),
        TypedShape::Polyline(it) => it.segments().for_each(|edge| ring(&[edge.a, edge.b], 0.0)),
        TypedShape::HeightField(it) => it.segments().for_each(|edge| ring(&[edge.a, edge.b], 0.0)),
        TypedShape::TriMesh(it) => it.triangles().for_each(|face| ring(face.vertices(), 0.0)),
        TypedShape::HalfSpace(it) => {
            ring(&[-ENDLESS, ENDLESS].map(|end| it.normal.perp() * end), 0.0)
        }
        TypedShape::Voxels(it) => {
            let half = it.voxel_size() / 2.0;
            for voxel in it.voxels().filter(|voxel| !voxel.state.free_faces().is_empty()) {
                ring(&rectangle(voxel.center - half, voxel.center + half), 0.0);
            }
        }
        TypedShape::Compound(it) => {
            it.shapes().iter().for_each(|(local, part)| edges(&**part, &(pose * local), add));
        }
        TypedShape::Custom(it) => {
            let bounds = it.compute_local_aabb();
            ring(&rectangle(bounds.mins, bounds.maxs), 0.0);
        }
    }
}
