//! The colliders that one body could meet, and where they will be.

use avian2d::collider_tree::{ColliderTreeProxyFlags, ColliderTreeProxyKey, ColliderTrees};
use avian2d::collision::collider::EnlargedAabb;
use avian2d::dynamics::solver::SolverConfig;
use avian2d::prelude::*;
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::shape::BoundingCircle;

use super::super::reading::{Body, BodyItem, Settings};
use super::pending::Pending;

#[derive(QueryData)]
pub(crate) struct Shape {
    pub entity: Entity,
    pub collider: &'static Collider,
    pub position: &'static Position,
    pub rotation: &'static Rotation,
    pub of: Option<&'static ColliderOf>,
    pub offset: Option<&'static ColliderTransform>,
    pub layers: &'static CollisionLayers,
    pub bounds: &'static EnlargedAabb,
    pub proxy: &'static ColliderTreeProxyKey,
    pub hooks: Option<&'static ActiveCollisionHooks>,
    pub is_sensor: Has<Sensor>,
    pub is_disabled: Has<ColliderDisabled>,
}

impl ShapeItem<'_, '_> {
    pub fn body(&self) -> Option<Entity> {
        self.of.map(|of| of.body)
    }

    pub fn has_hooks(&self) -> bool {
        self.hooks.is_some_and(|hooks| !hooks.is_empty())
    }

    /// Its pose when its body has this one, with Avian's arithmetic.
    pub fn pose_on(&self, (position, rotation): (Vec2, Rot2)) -> (Vec2, Rot2) {
        match self.offset.filter(|_| self.body() != Some(self.entity)) {
            Some(offset) => (position + rotation * offset.translation, rotation * offset.rotation),
            None => (position, rotation),
        }
    }

    /// The radius of a circle that holds it, round a point that is given in its body's frame.
    pub fn radius_about(&self, point: Vec2) -> f32 {
        let circle = self.collider.shape_scaled().compute_local_bounding_sphere();
        let (position, rotation) = self.pose_on((Vec2::ZERO, Rot2::IDENTITY));
        point.distance(position + rotation * circle.center) + circle.radius
    }
}

/// The game's physics world.
#[derive(SystemParam)]
pub(crate) struct Scene<'w, 's> {
    pub settings: Settings<'w>,
    pub shapes: Query<'w, 's, Shape>,
    pub bodies: Query<'w, 's, Body>,
    pub trees: Res<'w, ColliderTrees>,
    pub narrow_phase: Res<'w, NarrowPhaseConfig>,
    pub solver: Res<'w, SolverConfig>,
    pub materials: (Res<'w, DefaultFriction>, Res<'w, DefaultRestitution>),
    pub copies: super::copies::Copies<'w, 's>,
    pub mirrors: super::mirrors::Mirrors<'w>,
    pub drives: super::reach::Drives<'w, 's>,
    margins: Query<'w, 's, &'static CollisionMargin>,
    speculative: Query<'w, 's, (), With<SpeculativeCcd>>,
}

impl Scene<'_, '_> {
    /// The gap at which Avian makes a contact between two colliders with no margins.
    pub fn tolerance(&self) -> f32 {
        self.narrow_phase.contact_tolerance * self.settings.length_unit.0
    }

    /// The collider's own margin, or else its body's.
    pub fn margin_of(&self, shape: &ShapeItem) -> f32 {
        let mut holders = std::iter::once(shape.entity).chain(shape.body());
        holders.find_map(|holder| self.margins.get(holder).ok()).map_or(0.0, |margin| margin.0)
    }

    /// How far Avian grows a collider's bounding box. It leaves out the body's margin.
    pub fn growth_of(&self, shape: &ShapeItem) -> f32 {
        self.tolerance() + self.margins.get(shape.entity).map_or(0.0, |margin| margin.0)
    }

    pub fn is_speculative(&self, body: Entity) -> bool {
        self.speculative.contains(body)
    }

    pub fn shapes_of(&self, body: &BodyItem) -> impl Iterator<Item = ShapeItem<'_, '_>> {
        body.colliders().filter_map(|collider| self.shapes.get(collider).ok())
    }

    /// The radius of a circle round a body's centre of mass, outside which its shapes touch nothing.
    pub fn radius_of(&self, shapes: &[ShapeItem], local_centre: Vec2) -> f32 {
        let radius = |shape| self.margin_of(shape).max(0.0) + shape.radius_about(local_centre);
        shapes.iter().map(radius).fold(0.0, f32::max) + self.tolerance()
    }

    /// Whether the broad phase has the collider's body down as disabled. That may be out of date,
    /// and it is what continuous collision detection goes by.
    pub fn is_flagged_disabled(&self, shape: &ShapeItem) -> bool {
        let key = Some(*shape.proxy).filter(|key| *key != ColliderTreeProxyKey::PLACEHOLDER);
        let proxy = key.and_then(|key| self.trees.get_proxy(key));
        proxy.is_some_and(|proxy| proxy.flags.contains(ColliderTreeProxyFlags::BODY_DISABLED))
    }
}

/// A collider that the subject could meet, at one moment.
pub(super) struct Solid<'a> {
    pub shape: ShapeItem<'a, 'a>,
    pub body: Option<BodyItem<'a, 'a>>,
    pub pose: (Vec2, Rot2),
}

impl<'a> Solid<'a> {
    pub fn mover(&self) -> Option<&BodyItem<'a, 'a>> {
        self.body.as_ref().filter(|body| body.is_moving())
    }

    /// Whether its body stays where it is even when it is hit.
    pub fn is_static(&self) -> bool {
        self.body.as_ref().is_none_or(|body| body.kind.is_static())
    }
}

/// The scene as one body, the subject, sees it.
pub(crate) struct Level<'a, 'w, 's> {
    pub scene: &'a Scene<'w, 's>,
    pub subject: Entity,
    layers: Vec<CollisionLayers>,
    /// The solids that move or have been moved, which Avian's trees do not show in the right place.
    /// Each has its bounds now, and the velocity of those.
    unindexed: Vec<(Entity, BoundingCircle, Vec2)>,
    is_unindexed: EntityHashSet,
}

impl<'a, 'w, 's> Level<'a, 'w, 's> {
    pub fn new(scene: &'a Scene<'w, 's>, pending: &Pending, subject: &BodyItem) -> Self {
        let layers = scene.shapes_of(subject).map(|shape| *shape.layers).collect();
        let (unindexed, is_unindexed) = default();
        let mut level = Self { scene, subject: subject.entity, layers, unindexed, is_unindexed };
        for body in &scene.bodies {
            if !body.is_moving() && !pending.is_misplaced(scene, &body) {
                continue;
            }
            let velocity = if body.is_moving() { body.velocity.0 } else { Vec2::ZERO };
            for shape in scene.shapes_of(&body) {
                if level.can_block(&shape) {
                    let radius = shape.radius_about(body.place.local_centre.0);
                    let radius = (radius + scene.margin_of(&shape)).max(0.0);
                    let bounds = BoundingCircle::new(body.place.centre(), radius);
                    level.unindexed.push((shape.entity, bounds, velocity));
                    level.is_unindexed.insert(shape.entity);
                }
            }
        }
        level
    }

    pub fn can_block(&self, shape: &ShapeItem) -> bool {
        !shape.is_sensor
            && !shape.is_disabled
            && shape.body() != Some(self.subject)
            && self.layers.iter().any(|own| own.interacts_with(*shape.layers))
    }

    /// Whether Avian's trees show this solid where it will be.
    pub(super) fn is_indexed(&self, solid: &Solid) -> bool {
        !self.is_unindexed.contains(&solid.shape.entity)
    }

    /// The solids whose bounds overlap `region` in the tick of `dt` seconds that starts at `time`.
    pub(super) fn solids_in(&self, region: ColliderAabb, time: f32, dt: f32) -> Vec<Solid<'a>> {
        let mut found = Vec::new();
        for tree in self.scene.trees.iter_trees() {
            tree.aabb_traverse(region.into(), |id| {
                let collider = tree.get_proxy(id).map(|proxy| proxy.collider);
                found.extend(collider.filter(|it| !self.is_unindexed.contains(it)));
                true
            });
        }
        for (collider, bounds, velocity) in &self.unindexed {
            let reach = bounds.radius() + 2.0 * velocity.length() * dt;
            let bounds = ColliderAabb::new(bounds.center + velocity * time, Vec2::splat(reach));
            found.extend(bounds.intersects(&region).then_some(collider));
        }
        found.into_iter().filter_map(|collider| self.solid(collider, time)).collect()
    }

    fn solid(&self, collider: Entity, time: f32) -> Option<Solid<'a>> {
        let shape = self.scene.shapes.get(collider).ok().filter(|shape| self.can_block(shape))?;
        let body = shape.body().and_then(|body| self.scene.bodies.get(body).ok());
        let pose = match body.as_ref().filter(|_| self.is_unindexed.contains(&collider)) {
            Some(body) => shape.pose_on(body.pose_after(time)),
            None => (shape.position.0, (*shape.rotation).into()),
        };
        Some(Solid { shape, body, pose })
    }

    /// Whether a circle that moves by `travel` in a tick of `dt` seconds could touch `solid`.
    pub(super) fn may_touch(
        &self,
        solid: &Solid,
        circle: BoundingCircle,
        mut travel: Vec2,
        dt: f32,
    ) -> bool {
        let mut reach = circle.radius() + self.scene.margin_of(&solid.shape).max(0.0);
        if let Some(body) = solid.mover() {
            travel -= body.velocity.0 * dt;
            reach += body.spin.0.abs() * dt * solid.shape.radius_about(body.place.local_centre.0);
        }
        // A speculative contact starts as far away as the two bodies can close in one tick.
        let mut bodies = solid.shape.body().into_iter().chain([self.subject]);
        let ticks_ahead = if bodies.any(|it| self.scene.is_speculative(it)) { 2.5 } else { 0.5 };
        let ((position, rotation), middle) = (solid.pose, circle.center + travel / 2.0);
        let gap = solid.shape.collider.distance_to_point(position, rotation, middle, true);
        gap.is_nan() || gap <= reach + ticks_ahead * travel.length()
    }
}
