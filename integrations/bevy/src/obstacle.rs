//! What ships steer round.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use dragline::{Obstacles, Result};

use crate::widen;

/// Something that ships [with avoidance](crate::Ship::with_avoidance) steer round.
///
/// It goes with its entity's transform, and has the velocity of the rigid body that it is on or
/// under, if any. A ship avoids neither itself nor the body that it is intercepting.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
pub struct Obstacle(Shape);

#[derive(Clone, Debug, PartialEq)]
enum Shape {
    Disc(f32),
    Walls(Vec<Vec2>),
}

impl Obstacle {
    /// A disc round the entity's origin.
    pub fn disc(radius: f32) -> Self {
        Self(Shape::Disc(radius))
    }

    /// A wall from each of these points to the next. To close an outline, repeat the first.
    pub fn walls(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self(Shape::Walls(points.into_iter().collect()))
    }

    fn pieces(&self, place: &GlobalTransform) -> Result<Vec<dragline::Obstacle>> {
        let placed = |point: Vec2| widen(place.transform_point(point.extend(0.0)).truncate());
        match &self.0 {
            Shape::Disc(radius) => {
                let radius = radius * place.scale().truncate().abs().max_element();
                Ok(vec![dragline::Obstacle::disc(placed(Vec2::ZERO), radius.into())?])
            }
            Shape::Walls(points) => points
                .windows(2)
                .map(|ends| dragline::Obstacle::wall(placed(ends[0]), placed(ends[1])))
                .collect(),
        }
    }
}

#[derive(SystemParam)]
pub(crate) struct ObstacleMap<'w, 's> {
    obstacles: Query<'w, 's, (Entity, &'static Obstacle, &'static GlobalTransform)>,
    parents: Query<'w, 's, &'static ChildOf>,
    /// What is still, and its index, which is kept for as long as that is the same.
    still: Local<'s, (Vec<dragline::Obstacle>, Obstacles)>,
}

impl ObstacleMap<'_, '_> {
    /// Every obstacle as it is now, and the first that is out of range, if one is.
    pub fn locate(
        &mut self,
        velocity_of: impl Fn(Entity) -> Option<Vec2>,
    ) -> (Obstacles, Result<()>) {
        let (mut still, mut moving, mut outcome) = (Vec::new(), Vec::new(), Ok(()));
        for (entity, obstacle, place) in &self.obstacles {
            let mut lineage = std::iter::once(entity).chain(self.parents.iter_ancestors(entity));
            let velocity = lineage.find_map(&velocity_of).unwrap_or_default();
            let list = if velocity == Vec2::ZERO { &mut still } else { &mut moving };
            let added = obstacle.pieces(place).and_then(|pieces| {
                pieces.into_iter().try_for_each(|piece| {
                    piece.with_velocity(widen(velocity)).map(|piece| list.push(piece))
                })
            });
            outcome = outcome.and(added);
        }
        if still != self.still.0 {
            let index = still.iter().copied().collect();
            *self.still = (still, index);
        }
        (self.still.1.and(moving), outcome)
    }
}
