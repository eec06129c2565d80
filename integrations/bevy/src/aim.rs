//! An aiming problem, and its solution.

use std::ops::RangeInclusive;

use bevy::prelude::*;
use dragline::{LevelSolution, Result, Trajectory};

use crate::{Hit, Motion, Preview, narrow, widen};

/// A gun and its target. A figure that is out of range is refused when you aim with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Aim {
    pub(crate) checked: Result<dragline::Aim>,
    muzzle: Motion,
    /// Whether the game has said how the shot points as it leaves.
    pub(crate) has_heading_rule: bool,
}

impl Aim {
    /// A shot at `speed` from `muzzle`, at a `target` at rest. The muzzle is a point, or a
    /// [`Motion`]: the shot then has its velocity added, and leaves with its spin.
    /// It has its angle too, unless it leaves [nose first](Self::with_nose_first).
    pub fn new(muzzle: impl Into<Motion>, speed: f32, target: Vec2) -> Self {
        let muzzle = muzzle.into();
        let checked = dragline::Aim::new(muzzle.state(), speed.into(), widen(target));
        Self { checked, muzzle, has_heading_rule: false }
    }

    /// Makes the target move at a constant velocity, from the moment of the shot.
    #[must_use]
    pub fn with_target_velocity(self, velocity: Vec2) -> Self {
        self.and(|aim| aim.with_target_velocity(widen(velocity)))
    }

    /// Sets how near the shot's centre must pass to the target's; by default 0.001. A solid target
    /// stops a shot like anything else, so take in its size and the shot's.
    #[must_use]
    pub fn with_hit_radius(self, radius: f32) -> Self {
        self.and(|aim| aim.with_hit_radius(radius.into()))
    }

    /// Asks for the low arc, which is the default, or the high one. If that one is blocked, you
    /// get any that is clear.
    #[must_use]
    pub fn with_trajectory(self, trajectory: Trajectory) -> Self {
        self.and(|aim| Ok(aim.with_trajectory(trajectory)))
    }

    /// Sets the longest flight to consider, in seconds; 10 by default.
    #[must_use]
    pub fn with_duration(self, seconds: f32) -> Self {
        self.and(|aim| aim.with_duration(seconds.into()))
    }

    /// Fixes the barrel at `angle` radians, and solves for the speed.
    #[must_use]
    pub fn with_angle(self, angle: f32) -> Self {
        self.and(|aim| aim.with_angle(angle.into()))
    }

    /// Solves for the slowest shot that hits.
    #[must_use]
    pub fn with_least_speed(self) -> Self {
        self.and(|aim| Ok(aim.with_least_speed()))
    }

    /// Lets the gun fire at any of these speeds. Its own is tried first.
    #[must_use]
    pub fn with_speed_range(self, speeds: RangeInclusive<f32>) -> Self {
        self.and(|aim| aim.with_speed_range(f64::from(*speeds.start())..=f64::from(*speeds.end())))
    }

    /// Says whether the shot leaves with its x axis along the barrel, or with the muzzle's angle. By
    /// default it leaves along the barrel if it has fins, or is over twice as long as it is wide.
    #[must_use]
    pub fn with_nose_first(self, nose_first: bool) -> Self {
        Self { has_heading_rule: true, ..self.and(|aim| Ok(aim.with_nose_first(nose_first))) }
    }

    fn and(self, change: impl FnOnce(dragline::Aim) -> Result<dragline::Aim>) -> Self {
        Self { checked: self.checked.and_then(change), ..self }
    }

    pub(crate) fn launch(&self, solved: &dragline::Solution) -> Motion {
        Motion { velocity: narrow(solved.velocity), angle: solved.heading as f32, ..self.muzzle }
    }

    /// The library's answer in Bevy's terms. `entity_of` finds the entity that has a collider.
    pub(crate) fn solution<T: Copy>(
        &self,
        found: &LevelSolution<T>,
        entity_of: impl Fn(T) -> Option<Entity>,
    ) -> Solution {
        let (solved, mut preview) = (&found.solution, Preview::of(&found.forecast, &entity_of));
        preview.add_caveats(solved.caveats.iter().copied());
        Solution {
            hits: solved.hits,
            launch: self.launch(solved),
            barrel_angle: solved.angle as f32,
            time: solved.time as f32,
            miss: solved.miss as f32,
            blocked_by: found.blocked_by.and_then(|impact| Hit::of(&impact, &entity_of)),
            preview,
        }
    }
}

/// A shot that hits, or else the best there is and what blocks it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// Whether it reaches the target.
    pub hits: bool,
    /// What to give the shot.
    pub launch: Motion,
    /// Where the gun points, in radians.
    pub barrel_angle: f32,
    /// The time of the closest approach, in seconds.
    pub time: f32,
    /// The distance at the closest approach.
    pub miss: f32,
    /// What stops a shot that would hit in free flight. With no hit and nothing here, the target
    /// is out of reach.
    pub blocked_by: Option<Hit>,
    /// The preview of this shot, with its caveats.
    pub preview: Preview,
}
