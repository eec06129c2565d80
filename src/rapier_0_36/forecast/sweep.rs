//! What lies near a stretch of a shot's path.

use rapier2d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier2d::parry::query::intersection_test;
use rapier2d::parry::shape::{Capsule, Segment, Shape};
use rapier2d::prelude::{InteractionGroups, Pose, Vector};

use super::super::bodies::widened;
use super::survey::{Item, Survey, can_meet};
use crate::physics::distance_between_segments;

/// [`Nearby`] looks this many of the shot's steps ahead.
const STEPS_AHEAD: f32 = 16.0;

/// The area that a disc sweeps along a straight line.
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
        // This allows for Rapier's own rounding, which grows with the size of a shape.
        let rounding = 8.0 * f32::EPSILON * (self.from.abs() + from.abs()).max_element();
        Self { from, to, radius: self.radius + skin + rounding }
    }
}

pub(super) fn bounds_of(sweeps: impl Iterator<Item = Sweep>) -> Aabb {
    sweeps.fold(Aabb::new_invalid(), |all, sweep| all.merged(&sweep.bounds()))
}

impl Survey<'_> {
    /// Whether `sweep` meets the item itself.
    pub fn touches(&self, item: &Item, sweep: &Sweep) -> bool {
        let (collider, pose) = self.placed(item);
        let local = sweep.seen_from(&pose, collider.contact_skin());
        let capsule = Capsule::new(local.from, local.to, local.radius);
        let meets = |shape: &dyn Shape| {
            intersection_test(&Pose::IDENTITY, shape, &Pose::IDENTITY, &capsule)
                .map_or(true, |found| found.intersecting)
        };
        let meets_segment = |&Segment { a, b }: &Segment| {
            let [edge, path] = [[a, b], [local.from, local.to]].map(|ends| ends.map(widened));
            distance_between_segments(edge, path) <= local.radius.into()
        };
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
