//! Where everything in a level is, and what lies near a stretch of path.
//!
//! The game's broad phase will not do: it learns of new and moved colliders only in a step.

use rapier2d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier2d::parry::query::intersection_test;
use rapier2d::parry::shape::{Capsule, Segment, Shape};
use rapier2d::prelude::{
    Collider, ColliderHandle, InteractionGroups, Pose, RigidBody, RigidBodyHandle, Vector,
};

use super::super::mass::{self, awaits_parent};
use super::super::{Bridge, Sets};
use super::energy::{Energy, least_potential};
use super::level::Level;
use super::passive::{is_passive_body, is_passive_collider};

/// Colliders that are made one after another tend to lie together, so each run of this many
/// shares a box, and a search passes over most of them.
const BLOCK: usize = 32;
/// [`Nearby`] looks this many of the shot's steps ahead.
const STEPS_AHEAD: f32 = 16.0;

/// What moves a collider.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Fixed,
    Kinematic,
    /// The solver does. Soft bodies and the links of multibodies are of this kind too.
    Dynamic,
}

/// One enabled collider.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub bounds: Aabb,
    pub handle: ColliderHandle,
    /// Its body, unless that is fixed.
    pub mover: Option<RigidBodyHandle>,
    pub kind: Kind,
    /// Whether its body is awake now. The next step may wake one that is not.
    pub is_awake: bool,
    /// Whether it, and its body if that is dynamic, are [passive](super::passive).
    pub is_passive: bool,
    /// That of its body, if that is dynamic.
    pub energy: Energy,
}

/// Every collider but the shot's, from one pass over the level.
pub(super) struct Survey<'a> {
    pub sets: Sets<'a>,
    /// In the order of their handles' indices.
    pub items: Vec<Item>,
    blocks: Vec<Aabb>,
    /// The places in `items` of those on kinematic bodies.
    pub kinematic: Vec<usize>,
    /// How many colliders are fixed, how many dynamic, and how many of the latter are awake.
    pub fixed: usize,
    pub dynamic: usize,
    pub awake: usize,
    /// The energy of all dynamic bodies.
    pub energy: Energy,
    /// The least potential energy per kilogram of any collider.
    pub lowest: f32,
    /// The speed that the wind and the solver's push out of an overlap can add to a body.
    pub added_speed: f32,
    /// Rapier's cap on speed, or infinity if the level has bodies that it may not apply to.
    pub speed_cap: f32,
    /// The lowest index at which a collider was removed, and so may be inserted.
    pub first_gap: u32,
}

impl<'a> Survey<'a> {
    pub fn new(level: &Level<'a>, bridge: &Bridge, shot: Option<RigidBodyHandle>) -> Self {
        let sets = level.sets;
        let is_capped =
            level.soft_bodies.is_empty() && sets.multibody_joints.multibodies().next().is_none();
        let cap = sets.integration_parameters.max_linear_velocity();
        let mut survey = Self {
            sets,
            items: Vec::with_capacity(sets.colliders.len()),
            blocks: Vec::new(),
            kinematic: Vec::new(),
            fixed: 0,
            dynamic: 0,
            awake: 0,
            energy: Energy::NONE,
            lowest: f32::MAX,
            added_speed: sets.integration_parameters.max_corrective_velocity()
                + bridge.environment.wind.norm() as f32,
            speed_cap: if is_capped { cap } else { f32::INFINITY },
            first_gap: u32::MAX,
        };
        for (count, (handle, collider)) in (0..).zip(sets.colliders.iter()) {
            if handle.into_raw_parts().0 != count {
                survey.first_gap = survey.first_gap.min(count);
            }
            let parent = collider.parent().and_then(|parent| sets.bodies.get(parent));
            if (shot.is_none() || collider.parent() != shot) && will_be_enabled(collider, parent) {
                survey.add((level, bridge), handle, collider, parent);
            }
        }
        let round = |block: &[Item]| {
            block.iter().fold(Aabb::new_invalid(), |all, item| all.merged(&item.bounds))
        };
        survey.blocks = survey.items.chunks(BLOCK).map(round).collect();
        let potentials = survey.blocks.iter().map(|block| least_potential(block, sets.gravity));
        survey.lowest = potentials.fold(f32::MAX, f32::min);
        survey
    }

    #[inline]
    fn add(
        &mut self,
        game: (&Level, &Bridge),
        handle: ColliderHandle,
        collider: &Collider,
        parent: Option<&RigidBody>,
    ) {
        let padding = collider.contact_skin() + parent.map_or(0.0, RigidBody::soft_ccd_prediction);
        let bounds = (collider.shape().compute_aabb(&pose_of(collider, parent)))
            .add_half_extents(Vector::splat(padding));
        let is_passive = is_passive_collider(collider);
        let mut item = Item {
            bounds,
            handle,
            mover: None,
            kind: Kind::Fixed,
            is_awake: false,
            is_passive,
            energy: Energy::NONE,
        };
        // A multibody places each link after its root, whatever the link's own type.
        let is_link =
            |body| self.sets.multibody_joints.rigid_body_link(body).is_some_and(|it| it.id > 0);
        match collider.parent().zip(parent) {
            Some((mover, body)) if !(body.is_fixed() || body.is_kinematic()) || is_link(mover) => {
                (item.mover, item.kind) = (Some(mover), Kind::Dynamic);
                item.is_awake = !body.is_sleeping();
                item.is_passive &= is_passive_body(game, mover, body);
                let mass = mass::in_world(body, self.sets.colliders);
                item.energy = Energy::new(body, &mass, &bounds, self.sets.gravity);
                self.energy = self.energy.merged(item.energy);
                self.dynamic += 1;
                self.awake += usize::from(item.is_awake);
            }
            Some((mover, body)) if body.is_kinematic() => {
                (item.mover, item.kind) = (Some(mover), Kind::Kinematic);
                self.kinematic.push(self.items.len());
            }
            _ => self.fixed += 1,
        }
        self.items.push(item);
    }

    pub fn dynamic_items(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.kind == Kind::Dynamic)
    }

    pub fn kinematic_items(&self) -> impl Iterator<Item = &Item> {
        self.kinematic.iter().map(|&index| &self.items[index])
    }

    /// The items whose boxes meet `region`, in order.
    pub fn within(&self, region: Aabb) -> impl Iterator<Item = &Item> {
        let blocks = self.blocks.iter().zip(self.items.chunks(BLOCK));
        blocks
            .filter(move |(block, _)| block.intersects(&region))
            .flat_map(|(_, items)| items)
            .filter(move |item| item.bounds.intersects(&region))
    }

    /// An item's collider, and where the next step will find it.
    pub fn placed(&self, item: &Item) -> (&'a Collider, Pose) {
        let collider = &self.sets.colliders[item.handle];
        let parent = collider.parent().and_then(|parent| self.sets.bodies.get(parent));
        (collider, pose_of(collider, parent))
    }

    /// Whether `sweep` meets the item itself.
    pub fn touches(&self, item: &Item, sweep: &Sweep) -> bool {
        let (collider, pose) = self.placed(item);
        let local = sweep.seen_from(&pose, collider.contact_skin());
        let capsule = Capsule::new(local.from, local.to, local.radius);
        let meets = |shape: &dyn Shape| {
            intersection_test(&Pose::IDENTITY, shape, &Pose::IDENTITY, &capsule)
                .map_or(true, |found| found.intersecting)
        };
        let meets_segment = |segment: &Segment| local.meets_segment(segment.a, segment.b);
        let bounds = local.bounds();
        if let Some(line) = collider.shape().as_polyline() {
            line.bvh().intersect_aabb(&bounds).any(|index| meets_segment(&line.segment(index)))
        } else if let Some(field) = collider.shape().as_heightfield() {
            let mut found = false;
            field.map_elements_in_local_aabb(&bounds, &mut |_, part| found |= meets_segment(part));
            found
        } else {
            item.bounds.intersects(&sweep.bounds()) && meets(collider.shape())
        }
    }

    /// Whether `sweep` meets the box of the item or, if it has parts, that of one of them.
    pub fn overlaps(&self, item: &Item, sweep: &Sweep) -> bool {
        let (collider, pose) = self.placed(item);
        let bounds = sweep.seen_from(&pose, collider.contact_skin()).bounds();
        if let Some(composite) = collider.shape().as_composite_shape() {
            composite.bvh().intersect_aabb(&bounds).next().is_some()
        } else if let Some(field) = collider.shape().as_heightfield() {
            let mut found = false;
            field.map_elements_in_local_aabb(&bounds, &mut |_, _| found = true);
            found
        } else {
            item.bounds.intersects(&sweep.bounds())
        }
    }
}

/// A collider follows its body only in a step, so after a teleport its own position is old.
#[inline]
fn pose_of(collider: &Collider, parent: Option<&RigidBody>) -> Pose {
    match (parent, collider.position_wrt_parent()) {
        (Some(body), Some(offset)) => body.position() * offset,
        _ => *collider.position(),
    }
}

/// A collider likewise learns only in a step that its body was enabled or disabled.
#[inline]
fn will_be_enabled(collider: &Collider, parent: Option<&RigidBody>) -> bool {
    parent.is_none_or(RigidBody::is_enabled) && (collider.is_enabled() || awaits_parent(collider))
}

/// The ground that a disc covers along a straight line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sweep {
    pub from: Vector,
    pub to: Vector,
    pub radius: f32,
}

impl Sweep {
    #[inline]
    pub fn bounds(&self) -> Aabb {
        let radius = Vector::splat(self.radius);
        Aabb::new(self.from.min(self.to) - radius, self.from.max(self.to) + radius)
    }

    #[inline]
    pub fn widened(self, by: f32) -> Self {
        Self { radius: self.radius + by, ..self }
    }

    #[inline]
    fn seen_from(&self, pose: &Pose, skin: f32) -> Self {
        let [from, to] = [self.from, self.to].map(|end| pose.inverse_transform_point(end));
        // Rapier's own sums lose a few bits on a big shape.
        let rounding = 8.0 * f32::EPSILON * (self.from.abs() + from.abs()).max_element();
        Self { from, to, radius: self.radius + skin + rounding }
    }

    fn meets_segment(&self, a: Vector, b: Vector) -> bool {
        let is_close = |point: Vector, start: Vector, end: Vector| {
            let along = end - start;
            let share = (point - start).dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
            (start + along * share.clamp(0.0, 1.0)).distance(point) <= self.radius
        };
        let straddles = |start: Vector, end: Vector, one: Vector, other: Vector| {
            (end - start).perp_dot(one - start) * (end - start).perp_dot(other - start) < 0.0
        };
        let (from, to) = (self.from, self.to);
        is_close(from, a, b)
            || is_close(to, a, b)
            || is_close(a, from, to)
            || is_close(b, from, to)
            || (straddles(a, b, from, to) && straddles(from, to, a, b))
    }
}

pub(super) fn bounds_of(sweeps: impl Iterator<Item = Sweep>) -> Aabb {
    sweeps.fold(Aabb::new_invalid(), |all, sweep| all.merged(&sweep.bounds()))
}

/// The few items round a moving shot that its collision groups let it meet.
pub(super) struct Nearby<'a> {
    survey: &'a Survey<'a>,
    groups: &'a [InteractionGroups],
    region: Aabb,
    items: Vec<&'a Item>,
}

impl<'a> Nearby<'a> {
    pub fn new(survey: &'a Survey<'a>, groups: &'a [InteractionGroups]) -> Self {
        Self { survey, groups, region: Aabb::new_invalid(), items: Vec::new() }
    }

    /// Those whose boxes meet `bounds`.
    #[inline]
    pub fn within(&mut self, bounds: Aabb) -> impl Iterator<Item = &'a Item> + use<'a, '_> {
        if !self.region.contains(&bounds) {
            self.move_to(bounds);
        }
        self.items.iter().copied().filter(move |item| item.bounds.intersects(&bounds))
    }

    fn move_to(&mut self, bounds: Aabb) {
        self.region = bounds.add_half_extents(bounds.extents() * STEPS_AHEAD);
        let colliders = self.survey.sets.colliders;
        let can_meet = |item: &&Item| can_meet(self.groups, &colliders[item.handle]);
        self.items.clear();
        self.items.extend(self.survey.within(self.region).filter(can_meet));
    }
}

pub(super) fn can_meet(groups: &[InteractionGroups], collider: &Collider) -> bool {
    groups.iter().any(|groups| groups.test(collider.collision_groups()))
}
