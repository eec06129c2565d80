//! The first thing in the way of a free flight.

use avian2d::collision::collider::contact_query::time_of_impact;
use avian2d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use dragline::Caveat;

use super::reading::BodyItem;
use crate::{Hit, Motion};

#[derive(QueryData)]
struct Shape {
    entity: Entity,
    collider: &'static Collider,
    place: (&'static Position, &'static Rotation),
    on_body: (Option<&'static ColliderOf>, Option<&'static ColliderTransform>),
    layers: &'static CollisionLayers,
    is_disabled: Has<ColliderDisabled>,
    hooks: Option<&'static ActiveCollisionHooks>,
}

type Owner = (
    (&'static RigidBody, &'static LinearVelocity, &'static AngularVelocity),
    (Has<Sleeping>, Has<RigidBodyDisabled>),
);

#[derive(SystemParam)]
pub(super) struct Solids<'w, 's> {
    spatial: SpatialQuery<'w, 's>,
    shapes: Query<'w, 's, Shape, Without<Sensor>>,
    margins: Query<'w, 's, &'static CollisionMargin>,
    owners: Query<'w, 's, Owner>,
    gravity: Res<'w, Gravity>,
}

/// A collider on a body that is awake. It is expected to keep its velocity.
struct Mover<'a> {
    shape: ShapeItem<'a, 'a>,
    velocity: Vec2,
    /// Of a circle round its origin that holds it.
    radius: f32,
    /// Why it may not do as expected, and by how great an acceleration.
    doubt: Option<(Caveat, f32)>,
}

/// One body's colliders, and what they can meet.
pub(super) struct Sweep<'a, 'w, 's> {
    solids: &'a Solids<'w, 's>,
    body: Entity,
    centre: Vec2,
    /// Each with the radius of a circle round its origin that holds it.
    own: Vec<(f32, ShapeItem<'a, 'a>)>,
    movers: Vec<Mover<'a>>,
    /// Each different margin in the level. One cast can allow for only one.
    margins: Vec<f32>,
    pub caveats: Vec<Caveat>,
}

impl ShapeItem<'_, '_> {
    fn radius(&self) -> f32 {
        let bounds = self.collider.aabb(Vec2::ZERO, Rot2::IDENTITY, 0.0);
        bounds.min.abs().max(bounds.max.abs()).length()
    }

    fn body(&self) -> Option<Entity> {
        self.on_body.0.map(|of| of.body)
    }
}

impl<'w, 's> Solids<'w, 's> {
    pub fn sweep<'a>(&'a self, body: &BodyItem) -> Sweep<'a, 'w, 's> {
        let own = || body.colliders().filter_map(|each| self.shapes.get(each).ok());
        // A pool may switch a shot's colliders off along with its body.
        let are_all_off = body.is_disabled && own().all(|shape| shape.is_disabled);
        let own = own().filter(|shape| are_all_off || !shape.is_disabled);
        let own = own.map(|shape| (shape.radius() + self.margin_of(&shape), shape)).collect();
        let others = self.shapes.iter().filter(|shape| shape.body() != Some(body.entity));
        let movers = others.filter_map(|shape| self.mover(shape)).collect();
        let mut margins: Vec<f32> = self.margins.iter().map(|it| it.0).chain([0.0]).collect();
        margins.sort_by(f32::total_cmp);
        margins.dedup();
        let (centre, caveats) = (body.place.local_centre.0, Vec::new());
        Sweep { solids: self, body: body.entity, centre, own, movers, margins, caveats }
    }

    /// Its own, or else its body's.
    fn margin_of(&self, shape: &ShapeItem) -> f32 {
        let mut holders = std::iter::once(shape.entity).chain(shape.body());
        holders.find_map(|holder| self.margins.get(holder).ok()).map_or(0.0, |margin| margin.0)
    }

    fn mover<'a>(&self, shape: ShapeItem<'a, 'a>) -> Option<Mover<'a>> {
        let ((kind, velocity, spin), (is_asleep, is_disabled)) =
            self.owners.get(shape.body()?).ok()?;
        let doubt = match kind {
            _ if is_asleep || is_disabled || shape.is_disabled || kind.is_static() => return None,
            RigidBody::Dynamic => Some((Caveat::MovingBodies, self.gravity.0.length())),
            _ => (spin.0 != 0.0).then_some((Caveat::MovedByGame, 0.0)),
        };
        Some(Mover {
            radius: shape.radius() + self.margin_of(&shape),
            shape,
            velocity: velocity.0,
            doubt,
        })
    }

    /// Whether a collider is solid, and will stay where it is.
    fn stands(&self, shape: &ShapeItem) -> bool {
        let owner = shape.body().and_then(|body| self.owners.get(body).ok());
        owner.is_some_and(|((kind, ..), (is_asleep, is_disabled))| {
            !is_disabled && !shape.is_disabled && (is_asleep || kind.is_static())
        })
    }
}

impl Sweep<'_, '_, '_> {
    /// The first hit in the `tick` of `dt` seconds that takes the body from one motion to the next.
    pub fn first_hit(&mut self, from: &Motion, to: &Motion, tick: usize, dt: f32) -> Option<Hit> {
        let (start, travel) = ((tick - 1) as f32 * dt, to.position - from.position);
        let mut first: Option<Hit> = None;
        let mut meet = |entity: Entity, share: f32, point: Vec2, normal: Vec2| {
            let (time, position) = (start + share * dt, from.position + travel * share);
            if first.is_none_or(|first| time < first.time) {
                first = Some(Hit { entity, time, tick, point, normal, position });
            }
        };
        for (radius, own) in &self.own {
            let offset = own.on_body.1.copied().unwrap_or_default();
            let turn = Rot2::radians(to.angle);
            let origin = from.position + turn * (offset.translation - self.centre);
            let rotation = turn * offset.rotation;
            let casts = self
                .margins
                .iter()
                .map(|&margin| self.cast_at_standing(own, (origin, rotation), travel, margin));
            for hit in casts.flatten() {
                meet(hit.entity, hit.distance / travel.length(), hit.point1, hit.normal1);
            }
            for mover in self.movers.iter().filter(|it| own.layers.interacts_with(*it.shape.layers))
            {
                let (position, other_rotation) = mover.shape.place;
                let (there, its_travel) =
                    (position.0 + mover.velocity * start, mover.velocity * dt);
                let reach = radius + mover.radius + (travel - its_travel).length();
                let gap = origin.distance(there) - reach;
                // The cast at a mover cannot allow for margins.
                let margin = self.solids.margin_of(own) + self.solids.margin_of(&mover.shape);
                let doubt = mover.doubt.or((margin > 0.0).then_some((Caveat::MovingBodies, 0.0)));
                if let Some((caveat, acceleration)) = doubt
                    && gap < acceleration * (start + dt).powi(2) / 2.0
                    && !self.caveats.contains(&caveat)
                {
                    self.caveats.push(caveat);
                }
                if gap < 0.0
                    && let Ok(Some(impact)) = time_of_impact(
                        mover.shape.collider,
                        there,
                        *other_rotation,
                        its_travel,
                        own.collider,
                        origin,
                        rotation,
                        travel,
                        1.0,
                    )
                {
                    let (share, normal) = (impact.time_of_impact, *other_rotation * impact.normal1);
                    let point = there + its_travel * share + *other_rotation * impact.point1;
                    if (travel - its_travel).dot(normal) <= 0.0 {
                        meet(mover.shape.entity, share, point, normal);
                    }
                }
            }
        }
        let has_hooks = |shape: &ShapeItem| shape.hooks.is_some_and(|hooks| !hooks.is_empty());
        if let Some(other) = first.and_then(|hit| self.solids.shapes.get(hit.entity).ok())
            && (has_hooks(&other) || self.own.iter().any(|(_, own)| has_hooks(own)))
        {
            self.caveats.push(Caveat::NoHooks);
        }
        first
    }

    /// Against the colliders that have this `margin`.
    fn cast_at_standing(
        &self,
        own: &ShapeItem,
        (origin, rotation): (Vec2, Rot2),
        travel: Vec2,
        margin: f32,
    ) -> Option<ShapeHitData> {
        let (direction, max_distance) = Dir2::new_and_length(travel).ok()?;
        let config = ShapeCastConfig {
            max_distance,
            target_distance: self.solids.margin_of(own) + margin,
            ignore_origin_penetration: true,
            ..default()
        };
        let solids = self.solids;
        let blocks = |entity: Entity| {
            solids.shapes.get(entity).is_ok_and(|other| {
                other.body() != Some(self.body)
                    && own.layers.interacts_with(*other.layers)
                    && solids.stands(&other)
                    && solids.margin_of(&other) == margin
            })
        };
        let (shape, filter) = (own.collider, SpatialQueryFilter::default());
        let spatial = &solids.spatial;
        spatial.cast_shape_predicate(shape, origin, rotation, direction, &config, &filter, &blocks)
    }
}
