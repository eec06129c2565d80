//! What aim answers.

use super::descent::Lead;
use super::settings::Trajectory;
use crate::caveat::Caveat;
use crate::forecast::{Forecast, Impact};
use crate::physics::State;

/// A shot that hits, or the one that comes closest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// Whether it hits: [`Self::miss`] is within the aim's [radius](crate::Aim::with_hit_radius).
    ///
    /// With no radius set, the miss is under a millimetre; or, for Rapier, neighbouring shots pass
    /// either side of the target with only f32's rounding between them, and a caveat says so.
    pub hits: bool,
    /// Of the barrel, in radians, from -π to π.
    pub angle: f64,
    /// Along the barrel, in m/s.
    pub speed: f64,
    /// The velocity to give the shot, with the muzzle's own included, in m/s.
    pub velocity: [f64; 2],
    /// The heading to give the shot, in radians: [`Self::angle`] for one that leaves
    /// [nose first](crate::Aim::with_nose_first), and otherwise the muzzle's.
    pub heading: f64,
    /// The whole state to fire the shot in. It starts at the tip of the
    /// [barrel](crate::Aim::with_barrel), if there is one.
    pub launch: State,
    /// Of the closest approach, in seconds; or when the fuse ends, or the shot comes to rest.
    pub time: f64,
    /// The distance from the target then, in metres, along straight lines between ticks.
    pub miss: f64,
    /// Which arc this is: `Low` for the direct shot, `High` for a lob or any later hit. It is not
    /// the one asked for if that one cannot hit, as when the lob outlasts the duration.
    /// At the edge of range and beyond it the arcs are one, and this is the one asked for.
    pub arc: Trajectory,
    /// How many times it bounces on the way; none in free flight.
    pub bounces: u32,
    /// What to know about the shot.
    pub caveats: Vec<Caveat>,
    pub(super) lead: Lead,
}

impl Solution {
    pub(super) fn on_arc(self, arc: Trajectory) -> Self {
        Self { arc, lead: Lead { arc: Some(arc), ..self.lead }, ..self }
    }
}

/// A shot through a level that hits, or else what is in the way. `T` names a thing in
/// that level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelSolution<T> {
    /// How to fire, and whether that hits. If nothing does, it is the shot that would be best in
    /// free flight, with the miss that it has in the level. For a fuse or a resting point, it is
    /// the closest shot that was found.
    pub solution: Solution,
    /// That very shot, from its launch to the target, or to whatever stops it.
    pub forecast: Forecast<T>,
    /// If nothing hits: the first thing in the way of a shot that would hit in free flight. With
    /// no hit and nothing here, the target is out of reach.
    pub blocked_by: Option<Impact<T>>,
}
