//! A set of obstacles, indexed so that a ship looks only at those that are near its way.

use std::sync::Arc;

use super::traffic::Traffic;
use super::{Obstacle, Signal, simplify};
use crate::physics::Vector;
use crate::spatial::{Bounds, BoundsTree, Ray};

/// The discs and walls that ships steer round. Any number of ships can share one set, and a clone
/// is cheap. The default is none.
///
/// Collect the level's once, and add whatever moves in each tick:
///
/// ```
/// use dragline::{Obstacle, Obstacles};
///
/// let level: Obstacles =
///     [Obstacle::disc([20.0, 0.0], 3.0)?, Obstacle::wall([0.0, -8.0], [60.0, -8.0])?]
///         .into_iter()
///         .collect();
/// let now = level.and([Obstacle::disc([35.0, 9.0], 1.0)?.with_velocity([0.0, -2.0])?]);
/// assert_eq!((level.len(), now.len()), (2, 3));
/// # Ok::<(), dragline::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Obstacles {
    layers: Vec<Arc<Layer>>,
    /// The speed of the fastest, in m/s.
    pub(super) fastest: f64,
    /// What the ships among them say. It is made afresh in each tick.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) traffic: Option<Arc<Traffic>>,
}

/// Obstacles that were added together, and their spatial index.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "SavedLayer", into = "SavedLayer"))]
struct Layer {
    obstacles: Vec<Obstacle>,
    /// The same shapes in fewer pieces, if there are straight runs.
    simplified: Option<Vec<Obstacle>>,
    tree: BoundsTree,
}

impl Layer {
    fn new(obstacles: Vec<Obstacle>) -> Self {
        let bounds = |it: &Obstacle| Bounds::between(it.from, it.to).grown(it.radius);
        let simplified = simplify::straight_runs(&obstacles);
        let tree = BoundsTree::new(simplified.as_ref().unwrap_or(&obstacles).iter().map(bounds));
        Self { obstacles, simplified, tree }
    }

    /// What the tree numbers.
    fn pieces(&self) -> &[Obstacle] {
        self.simplified.as_ref().unwrap_or(&self.obstacles)
    }
}

/// A layer as a save holds it. The layout is fixed, because games store [`Obstacles`].
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct SavedLayer {
    obstacles: Vec<Obstacle>,
    /// Old saves hold a spatial index here. It is ignored, and built again on loading.
    nodes: Vec<([Vector; 2], usize)>,
}

#[cfg(feature = "serde")]
impl TryFrom<SavedLayer> for Layer {
    type Error = &'static str;

    fn try_from(saved: SavedLayer) -> Result<Self, Self::Error> {
        let is_sound = |it: &Obstacle| {
            it.radius >= 0.0 && ((it.from + it.to + it.velocity).sum() + it.radius).is_finite()
        };
        let is_sound = saved.obstacles.iter().all(is_sound);
        is_sound
            .then(|| Self::new(saved.obstacles))
            .ok_or("the save is damaged: an obstacle is out of range")
    }
}

#[cfg(feature = "serde")]
impl From<Layer> for SavedLayer {
    fn from(layer: Layer) -> Self {
        Self { obstacles: layer.obstacles, nodes: Vec::new() }
    }
}

impl Obstacles {
    pub(crate) const NONE: &Self = &Self { layers: Vec::new(), fastest: 0.0, traffic: None };

    /// These and `more`. The cost is that of `more` alone.
    #[must_use]
    pub fn and(&self, more: impl IntoIterator<Item = Obstacle>) -> Self {
        let more: Vec<_> = more.into_iter().collect();
        let speeds = more.iter().map(Obstacle::top_speed);
        let mut all = Self { fastest: speeds.fold(self.fastest, f64::max), ..self.clone() };
        all.layers.extend((!more.is_empty()).then(|| Arc::new(Layer::new(more))));
        all
    }

    /// These and the `others`, sharing the indices of both.
    pub(crate) fn joined(&self, others: &Self) -> Self {
        let layers = self.layers.iter().chain(&others.layers).cloned().collect();
        Self { layers, fastest: self.fastest.max(others.fastest), traffic: None }
    }

    /// Adds the signals that [`Obstacle::with_signal`] refers to.
    pub(crate) fn with_signals(self, signals: Vec<Signal>) -> Self {
        Self { traffic: (signals.len() > 1).then(|| Arc::new(Traffic::new(signals))), ..self }
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.layers.iter().map(|layer| layer.obstacles.len()).sum()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    /// Visits each that may lie within `width` of the ray from `origin` along the unit vector
    /// `way`, up to `length`. `visit` may return a shorter length, to end the search sooner.
    pub(super) fn along<'a>(
        &'a self,
        (origin, way): (Vector, Vector),
        mut length: f64,
        width: f64,
        visit: &mut impl FnMut(&'a Obstacle) -> Option<f64>,
    ) {
        let ray = Ray::new(origin, way, width);
        for layer in &self.layers {
            layer.tree.along(&ray, &mut length, |index| visit(&layer.pieces()[index]));
        }
    }

    /// Visits each that may lie within `distance` of `point`.
    pub(super) fn near<'a>(
        &'a self,
        point: Vector,
        distance: f64,
        mut visit: impl FnMut(&'a Obstacle),
    ) {
        let bounds = Bounds::at(point).grown(distance);
        for layer in &self.layers {
            layer.tree.overlapping(&bounds).for_each(|index| visit(&layer.pieces()[index]));
        }
    }
}

impl FromIterator<Obstacle> for Obstacles {
    fn from_iter<T: IntoIterator<Item = Obstacle>>(obstacles: T) -> Self {
        Self::default().and(obstacles)
    }
}
