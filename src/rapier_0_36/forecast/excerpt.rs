//! A small Rapier world that holds only the shot and the colliders round its path.

use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::prelude::{
    BroadPhaseBvh, BvhOptimizationStrategy, Collider, ColliderHandle, PhysicsWorld, QueryFilter,
    RigidBodyBuilder, ShapeType,
};

use super::super::Bridge;
use super::forecaster::Forecaster;
use super::passive::has_known_shape;
use super::stage::Stage;
use super::survey::{Item, Kind, can_meet};

/// A world with a part of the level in it.
#[derive(Default)]
pub(super) struct Excerpt {
    /// The colliders that the world holds, in order of index.
    pub items: Vec<Item>,
    pub stage: Option<Stage>,
    /// Whether Rapier is known to treat all of them here as it does in the game's world.
    pub is_faithful: bool,
}

pub(super) fn index_of(handle: ColliderHandle) -> u32 {
    handle.into_raw_parts().0
}

impl Forecaster<'_> {
    /// Builds the world again, with the colliders in `region` too. Returns whether that can be done.
    pub(super) fn rebuild(&self, excerpt: &mut Excerpt, region: Aabb) -> bool {
        let (survey, subject, sets) = (&self.survey, &self.subject, self.survey.sets);
        let wanted = |item: &&Item| can_meet(&subject.groups, &sets.colliders[item.handle]);
        excerpt.items.extend(survey.within(region).filter(wanted));
        excerpt.items.sort_by_key(|item| index_of(item.handle));
        excerpt.items.dedup_by_key(|item| item.handle);
        excerpt.stage = None;

        // Which of two colliders has the lower index decides whose frame their contact is in.
        let highest = excerpt.items.last().map_or(0, |item| index_of(item.handle));
        let own = self.indices_of_shot(highest);
        let others = excerpt.items.iter().map(|item| &sets.colliders[item.handle]);
        let is_custom = |collider: &Collider| collider.shape().shape_type() == ShapeType::Custom;
        if !own.is_sorted() || others.chain(&subject.colliders).any(is_custom) {
            return false;
        }
        excerpt.is_faithful = subject.colliders.iter().all(has_known_shape)
            && excerpt.items.iter().all(|item| item.kind != Kind::Fixed || self.is_as_new(item));
        let mut world = Box::new(PhysicsWorld::new());
        (world.gravity, world.integration_parameters) =
            (sets.gravity, *sets.integration_parameters);
        // A tree of so few colliders is not worth balancing in every step.
        world.broad_phase =
            BroadPhaseBvh::with_optimization_strategy(BvhOptimizationStrategy::None);
        world.broad_phase.adaptive_change_detection_margin =
            self.level.broad_phase.adaptive_change_detection_margin;
        let shot = world.insert_body(subject.rigid.clone());
        let mut own = own.into_iter().zip(&subject.colliders).peekable();
        let mut names = Vec::new();
        for item in excerpt.items.iter().map(Some).chain([None]) {
            let index = item.map_or(u32::MAX, |item| index_of(item.handle));
            while let Some((_, collider)) = own.next_if(|(own, _)| *own <= index) {
                world.insert_collider(collider.clone(), Some(shot));
                names.push(ColliderHandle::invalid());
            }
            if let Some(item) = item {
                self.insert_as_fixed(&mut world, item);
                names.push(item.handle);
            }
        }
        world.bodies[shot].recompute_mass_properties_from_colliders(&world.colliders);
        excerpt.stage = Some(Stage::new(world, Bridge::new(), shot, names));
        true
    }

    /// Whether the game's world holds for a fixed collider only what a new world would. One that
    /// was moved has a padded box, and one whose body was not always fixed is still in an island.
    fn is_as_new(&self, item: &Item) -> bool {
        let (level, sets) = (&self.level, self.level.sets);
        let (collider, pose) = self.survey.placed(item);
        let (dispatcher, filter) = (sets.narrow_phase.query_dispatcher(), QueryFilter::default());
        let tree = level
            .broad_phase
            .as_query_pipeline(dispatcher, sets.bodies, sets.colliders, filter)
            .bvh;
        let bounds = collider.compute_broad_phase_aabb(sets.integration_parameters, sets.bodies);
        let is_in_island = |body| {
            level.islands.persistent_island_of(sets.bodies, body).is_some()
                || level.islands.active_bodies().any(|active| active == body)
        };
        has_known_shape(collider)
            && (tree.leaf_node(index_of(item.handle)))
                .is_none_or(|leaf| leaf.aabb() == bounds && *collider.position() == pose)
            && !collider.parent().is_some_and(is_in_island)
    }

    /// Adds a collider, on a fixed body if it has a body at all.
    fn insert_as_fixed(&self, world: &mut PhysicsWorld, item: &Item) {
        let sets = self.survey.sets;
        let collider = &sets.colliders[item.handle];
        let parent = collider.parent().and_then(|parent| sets.bodies.get(parent)).map(|body| {
            let as_fixed = || RigidBodyBuilder::fixed().pose(*body.position()).build();
            world.insert_body(if body.is_fixed() { body.clone() } else { as_fixed() })
        });
        world.insert_collider(collider.clone(), parent);
    }

    /// Indices for the shot's colliders that compare with all up to `highest` as the real ones do.
    fn indices_of_shot(&self, highest: u32) -> Vec<u32> {
        let (sets, colliders) = (self.level.sets, &self.subject.colliders);
        if let Some(handle) = self.subject.handle {
            return sets.bodies[handle].colliders().iter().copied().map(index_of).collect();
        }
        if self.survey.first_gap > highest {
            return vec![u32::MAX; colliders.len()];
        }
        // Rapier reuses the places of removed colliders, and tells which is next only by doing it.
        let inserted = || {
            let mut copy = sets.colliders.clone();
            colliders.iter().map(|collider| index_of(copy.insert(collider.clone()))).collect()
        };
        self.new_indices.get_or_init(inserted).clone()
    }
}
