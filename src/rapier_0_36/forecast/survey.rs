//! Where every collider in a level is, and what moves it.
//!
//! The game's broad phase will not do: it learns of new and moved colliders only in a step.

use rapier2d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier2d::prelude::{
    Collider, ColliderHandle, InteractionGroups, Pose, RigidBody, RigidBodyHandle, Vector,
};

use super::super::mass::{self, awaits_parent, pose_of};
use super::super::{Bridge, Sets};
use super::energy::{Energy, least_potential};
use super::level::Level;
use super::passive::{is_passive_body, is_passive_collider};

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
        let potentials = survey.items.iter().map(|it| least_potential(&it.bounds, sets.gravity));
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
        self.items.iter().filter(move |item| item.bounds.intersects(&region))
    }

    /// An item's collider, and where the next step will find it.
    pub fn placed(&self, item: &Item) -> (&'a Collider, Pose) {
        let collider = &self.sets.colliders[item.handle];
        let parent = collider.parent().and_then(|parent| self.sets.bodies.get(parent));
        (collider, pose_of(collider, parent))
    }
}

/// A collider learns only in a step that its body was enabled or disabled.
#[inline]
fn will_be_enabled(collider: &Collider, parent: Option<&RigidBody>) -> bool {
    parent.is_none_or(RigidBody::is_enabled) && (collider.is_enabled() || awaits_parent(collider))
}

pub(super) fn can_meet(groups: &[InteractionGroups], collider: &Collider) -> bool {
    groups.iter().any(|groups| groups.test(collider.collision_groups()))
}
