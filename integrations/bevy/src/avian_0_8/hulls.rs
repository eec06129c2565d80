//! The shapes of a ship and of the body that it docks at or flies beside.

use avian2d::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use dragline::engine::Attachment;

type Piece = (&'static Collider, &'static ColliderTransform, &'static CollisionLayers);

#[derive(SystemParam)]
pub(super) struct Hulls<'w, 's> {
    bodies: Query<'w, 's, (&'static RigidBodyColliders, &'static ComputedCenterOfMass)>,
    pieces: Query<'w, 's, Piece, (Without<Sensor>, Without<ColliderDisabled>)>,
}

impl Hulls<'_, '_> {
    /// Shows `ship` those colliders of `other` that it would run into, once both bodies have some.
    pub fn show(&self, ship: Entity, other: Entity, to: &mut Attachment) {
        let Ok([own, theirs]) = self.bodies.get_many([ship, other]) else { return };
        let [own, mut theirs] = [own, theirs].map(|(colliders, centre)| {
            let pieces = colliders.iter().filter_map(|entity| self.pieces.get(entity).ok());
            let placed = pieces.map(|(collider, place, layers)| {
                (collider, place.translation - centre.0, place.rotation, *layers)
            });
            placed.collect::<Vec<_>>()
        });
        theirs.retain(|piece| own.iter().any(|it| it.3.interacts_with(piece.3)));
        let [outer, radius] = [&own, &theirs].map(|pieces| {
            let reaches = pieces.iter().map(|&(collider, offset, rotation, _)| {
                let sphere = collider.shape_scaled().compute_local_bounding_sphere();
                let centre = Vec2::new(sphere.center.x, sphere.center.y);
                (offset + rotation * centre).length() + sphere.radius
            });
            f64::from(reaches.fold(0.0, f32::max))
        });
        let inner = own.iter().map(|it| it.0.shape_scaled().ccd_thickness()).fold(0.0, f32::max);
        to.see_hull([inner.into(), outer], radius, |point| {
            let distances = theirs.iter().map(|&(collider, offset, rotation, _)| {
                let (nearest, is_inside) =
                    collider.project_point(offset, rotation, crate::narrow(point), false);
                nearest.distance(crate::narrow(point)) * if is_inside { -1.0 } else { 1.0 }
            });
            distances.fold(f32::MAX, f32::min).into()
        });
    }
}
