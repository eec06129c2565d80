//! What ships steer round.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use dragline::{Obstacles, Result};

use crate::messages::LatestError;
use crate::{FlightWarning, widen};

/// Something that ships [with avoidance](crate::Ship::with_avoidance) steer round.
///
/// It goes with its entity's transform. On or under a rigid body, it has that body's velocity, and
/// is gone while that is disabled. A ship avoids neither itself nor the body that it is intercepting.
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

/// The rigid body that an obstacle is on.
#[derive(Default)]
pub(crate) struct Carrier {
    /// Its centre of mass. A fixed body has none, since a ship may fly through the terrain's.
    pub centre: Option<Vec2>,
    pub velocity: Vec2,
    pub is_disabled: bool,
}

#[derive(SystemParam)]
pub(crate) struct ObstacleMap<'w, 's> {
    obstacles: Query<'w, 's, (Entity, &'static Obstacle, &'static GlobalTransform)>,
    parents: Query<'w, 's, &'static ChildOf>,
    /// The stationary obstacles and their spatial index, which is rebuilt only when they change.
    still: Local<'s, (Vec<dragline::Obstacle>, Obstacles)>,
    error: Local<'s, LatestError>,
}

impl ObstacleMap<'_, '_> {
    /// Every obstacle as it is now. It warns of the first that is out of range.
    pub fn locate(
        &mut self,
        carrier_at: impl Fn(Entity) -> Option<Carrier>,
        warnings: &mut MessageWriter<FlightWarning>,
    ) -> Obstacles {
        let (mut still, mut moving, mut refused) = (Vec::new(), Vec::new(), None);
        for (entity, obstacle, place) in &self.obstacles {
            let mut lineage = std::iter::once(entity).chain(self.parents.iter_ancestors(entity));
            let Carrier { centre, velocity, is_disabled } =
                lineage.find_map(&carrier_at).unwrap_or_default();
            if is_disabled {
                continue;
            }
            let list = if velocity == Vec2::ZERO { &mut still } else { &mut moving };
            let added = obstacle.pieces(place).and_then(|pieces| {
                pieces.into_iter().try_for_each(|piece| {
                    let piece = centre.map_or(piece, |centre| piece.part_of(widen(centre)));
                    piece.with_velocity(widen(velocity)).map(|piece| list.push(piece))
                })
            });
            refused = refused.or(added.err().map(|error| (entity, error)));
        }
        let (entity, error) = refused.unzip();
        self.error.note(error.map_or(Ok(()), Err), entity, warnings);
        if still != self.still.0 {
            let index = still.iter().copied().collect();
            *self.still = (still, index);
        }
        self.still.1.and(moving)
    }
}
