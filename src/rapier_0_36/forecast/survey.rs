//! Where everything in a level is, and what lies near a stretch of path.
//!
//! The game's broad phase will not do: it learns of new and moved colliders only in a step.

use rapier2d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier2d::parry::query::intersection_test;
use rapier2d::parry::shape::{Capsule, Segment, Shape};
use rapier2d::prelude::{
    Collider, ColliderHandle, InteractionGroups, Pose, RigidBody, RigidBodyHandle, Vector,
};

use super::super::Sets;
use super::super::mass::awaits_parent;

/// Colliders that are made one after another tend to lie together, so each run of this many
/// shares a box, and a search passes over most of them.
const BLOCK: usize = 32;
/// [`Nearby`] looks this many of the shot's steps ahead.
const STEPS_AHEAD: f32 = 16.0;

/// One enabled collider.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub bounds: Aabb,
    pub handle: ColliderHandle,
    /// Its body, unless that is fixed.
    pub mover: Option<RigidBodyHandle>,
}

/// Every collider but the shot's, from one pass over the level.
pub(super) struct Survey<'a> {
    pub sets: Sets<'a>,
    /// In the order of their handles' indices.
    pub items: Vec<Item>,
    blocks: Vec<Aabb>,
    /// Round the fixed colliders.
    pub fixed_bounds: Aabb,
    pub fixed: usize,
    /// Colliders on dynamic bodies, and those of them that are awake.
    pub dynamic: usize,
    pub awake: usize,
    /// The most that any moving body has of each.
    pub top_speed: f32,
    pub top_acceleration: f32,
    pub top_extent: f32,
    /// The lowest index at which a collider was removed, and so may be inserted.
    pub first_gap: u32,
}

impl<'a> Survey<'a> {
    pub fn new(sets: Sets<'a>, shot: Option<RigidBodyHandle>) -> Self {
        let mut survey = Self {
            sets,
            items: Vec::with_capacity(sets.colliders.len()),
            blocks: Vec::new(),
            fixed_bounds: Aabb::new_invalid(),
            fixed: 0,
            dynamic: 0,
            awake: 0,
            top_speed: 0.0,
            top_acceleration: 0.0,
            top_extent: 0.0,
            first_gap: u32::MAX,
        };
        for (count, (handle, collider)) in (0..).zip(sets.colliders.iter()) {
            if handle.into_raw_parts().0 != count {
                survey.first_gap = survey.first_gap.min(count);
            }
            let parent = collider.parent().and_then(|parent| sets.bodies.get(parent));
            if (shot.is_none() || collider.parent() != shot) && will_be_enabled(collider, parent) {
                survey.add(handle, collider, parent);
            }
        }
        let round = |block: &[Item]| {
            block.iter().fold(Aabb::new_invalid(), |all, item| all.merged(&item.bounds))
        };
        survey.blocks = survey.items.chunks(BLOCK).map(round).collect();
        survey
    }

    #[inline]
    fn add(&mut self, handle: ColliderHandle, collider: &Collider, parent: Option<&RigidBody>) {
        let padding = collider.contact_skin() + parent.map_or(0.0, RigidBody::soft_ccd_prediction);
        let bounds = (collider.shape().compute_aabb(&pose_of(collider, parent)))
            .add_half_extents(Vector::splat(padding));
        let moving = parent.filter(|body| !body.is_fixed());
        self.items.push(Item { bounds, handle, mover: moving.and(collider.parent()) });
        let Some(body) = moving else {
            self.fixed += 1;
            return self.fixed_bounds.merge(&bounds);
        };
        if !body.is_kinematic() {
            self.dynamic += 1;
            self.awake += usize::from(!body.is_sleeping());
        }
        self.top_speed = self.top_speed.max(speed_of(body, self.sets.integration_parameters.dt));
        self.top_extent = self.top_extent.max(extent_of(body, &bounds));
        let pull = self.sets.gravity * body.gravity_scale();
        self.top_acceleration = self.top_acceleration.max(pull.length() + push_on(body));
    }

    /// The items whose boxes meet `region`, in order.
    pub fn within(&self, region: Aabb) -> impl Iterator<Item = &Item> {
        let blocks = self.blocks.iter().zip(self.items.chunks(BLOCK));
        blocks
            .filter(move |(block, _)| block.intersects(&region))
            .flat_map(|(_, items)| items)
            .filter(move |item| item.bounds.intersects(&region))
    }

    /// Whether the next step will have this collider.
    pub fn holds(&self, handle: ColliderHandle) -> bool {
        self.sets.colliders.get(handle).is_some_and(|collider| {
            let parent = collider.parent().and_then(|parent| self.sets.bodies.get(parent));
            will_be_enabled(collider, parent)
        })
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

/// Of a body's fastest point, with the move that a game has asked of a kinematic one.
#[inline]
pub(super) fn speed_of(body: &RigidBody, dt: f32) -> f32 {
    let extent = body.mass_properties().max_extent();
    let speed = body.linvel().length() + body.angvel().abs() * extent;
    if !body.is_kinematic() || body.next_position() == body.position() {
        return speed;
    }
    let asked = body.position().inv_mul(body.next_position());
    speed.max((asked.translation.length() + asked.rotation.im.abs() * extent) / dt)
}

/// How far from its centre of mass a body reaches. Rapier knows that only after a step.
#[inline]
pub(super) fn extent_of(body: &RigidBody, bounds: &Aabb) -> f32 {
    let known = body.mass_properties().max_extent();
    let centre = body.center_of_mass();
    if known > 0.0 { known } else { (bounds.maxs - centre).max(centre - bounds.mins).length() }
}

/// The acceleration of a body's fastest point under the game's own force and torque.
#[inline]
pub(super) fn push_on(body: &RigidBody) -> f32 {
    let mass = body.mass_properties();
    let force = body.user_force().abs().element_sum() * mass.local_mprops.inv_mass;
    force + body.user_torque().abs() * mass.effective_world_inv_inertia * mass.max_extent()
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
