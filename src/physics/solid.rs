//! The shapes that collide.

use super::Vector;
use crate::error::{Result, finite_vector, fraction, non_negative, positive, require};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Disc { radius: f64 },
    Shot { radius: f64 },
    Box { half_size: Vector },
}

/// A body's shape and surface in collisions.
///
/// Where two things meet, the larger restitution and the larger friction apply. Both start at 0,
/// so a wall's figures alone decide how a plain body bounces off it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solid {
    pub(crate) shape: Shape,
    pub(crate) restitution: f64,
    pub(crate) friction: f64,
    pub(crate) team: u32,
    /// Whether it passes through others that have this too.
    pub(crate) is_projectile: bool,
    /// For a shot that rolls, its coefficient of rolling resistance.
    pub(crate) rolling: Option<f64>,
}

impl Solid {
    fn new(shape: Shape) -> Self {
        let is_projectile = matches!(shape, Shape::Shot { .. });
        Self { shape, restitution: 0.0, friction: 0.0, team: 0, is_projectile, rolling: None }
    }

    /// A disc of `radius` metres, such as a ship.
    pub fn disc(radius: f64) -> Result<Self> {
        Ok(Self::new(Shape::Disc { radius: positive("radius", radius)? }))
    }

    /// A disc that passes through other shots, and through nothing else however fast it flies.
    /// It slides rather than rolls.
    pub fn shot(radius: f64) -> Result<Self> {
        Ok(Self::new(Shape::Shot { radius: positive("radius", radius)? }))
    }

    /// A [shot](Self::shot) that feels friction as torque, by its body's inertia: it rolls, and
    /// backspin bites. `rolling_resistance` is a torque of that × normal force × radius against
    /// its rolling, which also holds it on a slope whose tangent is less.
    pub fn ball(radius: f64, rolling_resistance: f64) -> Result<Self> {
        let rolling = Some(non_negative("rolling_resistance", rolling_resistance)?);
        Ok(Self { rolling, ..Self::shot(radius)? })
    }

    /// A shot with a `length` along its nose, such as an arrow. It collides as a rectangle that is
    /// twice `radius` wide, and passes through other shots.
    pub fn rod(length: f64, radius: f64) -> Result<Self> {
        let size = [positive("length", length)?, 2.0 * positive("radius", radius)?];
        Ok(Self { is_projectile: true, ..Self::rectangle(size)? })
    }

    /// A rectangle, such as a crate; `size` is its whole length along and across the nose.
    pub fn rectangle(size: impl Into<[f64; 2]>) -> Result<Self> {
        let [along, across] = size.into();
        let size = Vector::new(positive("size", along)?, positive("size", across)?);
        Ok(Self::new(Shape::Box { half_size: size / 2.0 }))
    }

    validated_fields! {
        /// The fraction of the closing speed that a bounce gives back, from 0 to 1.
        restitution, with_restitution, fraction;
        /// Coulomb's coefficient.
        friction, with_friction, non_negative;
    }

    settings! {
        /// Bodies with the same team, other than 0, pass through each other: a ship and its shots.
        team, with_team: u32;
    }

    /// A [ball's](Self::ball) coefficient of rolling resistance, and 0 for any other shape.
    pub fn rolling_resistance(&self) -> f64 {
        self.rolling.unwrap_or(0.0)
    }

    /// The radius of the smallest circle round it, in metres.
    pub fn radius(&self) -> f64 {
        match self.shape {
            Shape::Disc { radius } | Shape::Shot { radius } => radius,
            Shape::Box { half_size } => half_size.norm(),
        }
    }

    /// The radius of the largest circle inside it, in metres.
    pub(crate) fn inner_radius(&self) -> f64 {
        match self.shape {
            Shape::Box { half_size } => half_size.min(),
            _ => self.radius(),
        }
    }

    pub(crate) fn is_rod(&self) -> bool {
        self.is_projectile && !self.is_shot()
    }

    /// Whether contacts leave its spin alone.
    pub(crate) fn slides(&self) -> bool {
        self.is_shot() && self.rolling.is_none()
    }

    /// Whether it is a round shot, which the lab sweeps by itself.
    pub(crate) fn is_shot(&self) -> bool {
        matches!(self.shape, Shape::Shot { .. })
    }

    pub(crate) fn can_hit(&self, other: &Self) -> bool {
        let teammates = self.team != 0 && self.team == other.team;
        !(teammates || (self.is_projectile && other.is_projectile))
    }
}

/// A fixed, solid line with no thickness.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall {
    pub(crate) from: Vector,
    pub(crate) to: Vector,
    pub(crate) restitution: f64,
    pub(crate) friction: f64,
}

impl Wall {
    /// A wall between two different points, with no restitution and no friction.
    pub fn new(from: impl Into<[f64; 2]>, to: impl Into<[f64; 2]>) -> Result<Self> {
        let (from, to) = (finite_vector("from", from)?, finite_vector("to", to)?);
        let length = (to - from).norm();
        require(length > 0.0, "the wall's length", length, "greater than zero")?;
        Ok(Self { from, to, restitution: 0.0, friction: 0.0 })
    }

    /// Terrain: a wall from each of `points` to the next. A repeated point is passed over.
    ///
    /// Walls that meet act as one smooth surface, from both sides, however they were made.
    pub fn chain(points: impl IntoIterator<Item: Into<[f64; 2]>>) -> Result<Vec<Self>> {
        let mut points: Vec<[f64; 2]> = points.into_iter().map(Into::into).collect();
        points.dedup();
        let count = points.len() as f64;
        require(count >= 2.0, "the number of different points", count, "at least 2")?;
        points.windows(2).map(|ends| Self::new(ends[0], ends[1])).collect()
    }

    /// Its two ends, in metres.
    pub fn ends(&self) -> [[f64; 2]; 2] {
        [self.from.into(), self.to.into()]
    }

    validated_fields! {
        /// The fraction of the closing speed that a bounce gives back, from 0 to 1.
        restitution, with_restitution, fraction;
        /// Coulomb's coefficient.
        friction, with_friction, non_negative;
    }
}
