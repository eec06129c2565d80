//! An aiming problem, and its solution.

use std::ops::RangeInclusive;

use bevy::prelude::*;
use dragline::{LevelSolution, Result, TargetPath, Trajectory};

use crate::{Hit, Motion, Preview, widen};

/// A gun and its target. A figure that is out of range is refused when you aim with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Aim {
    pub(crate) checked: Result<dragline::Aim>,
    path: Option<TargetPath>,
    pub(crate) shooter: Option<Entity>,
    /// Whether the game has said how the shot points as it leaves.
    pub(crate) has_heading_rule: bool,
}

impl Aim {
    /// A shot at `speed` from `muzzle`, at a `target` at rest. The muzzle is a point, or a
    /// [`Motion`]: the shot then has its velocity added, and leaves with its spin.
    /// It has its angle too, unless it leaves [nose first](Self::with_nose_first).
    pub fn new(muzzle: impl Into<Motion>, speed: f32, target: Vec2) -> Self {
        let checked = dragline::Aim::new(muzzle.into().state(), speed.into(), widen(target));
        Self { checked, path: None, shooter: None, has_heading_rule: false }
    }

    /// Makes the target move at a constant velocity, from the moment of the shot.
    #[must_use]
    pub fn with_target_velocity(self, velocity: Vec2) -> Self {
        self.and(|aim| aim.with_target_velocity(widen(velocity)))
    }

    /// Makes the target accelerate steadily, as one that falls does.
    #[must_use]
    pub fn with_target_acceleration(self, acceleration: Vec2) -> Self {
        self.and(|aim| aim.with_target_acceleration(widen(acceleration)))
    }

    /// Has the target go through `points`, one every `interval` seconds from the moment of the shot.
    /// For a body in flight, give its preview's points and the length of a tick.
    #[must_use]
    pub fn with_target_path(self, points: impl IntoIterator<Item = Vec2>, interval: f32) -> Self {
        match TargetPath::new(points.into_iter().map(widen), interval.into()) {
            Ok(path) => Self { path: Some(path), ..self },
            Err(error) => self.and(|_| Err(error)),
        }
    }

    /// Asks for a shot that is at the target when a fuse of so many `seconds` ends, to the nearest
    /// tick. Aim then solves for the angle and the speed.
    #[must_use]
    pub fn with_fuse(self, seconds: f32) -> Self {
        self.and(|aim| aim.with_fuse(seconds.into()))
    }

    /// Asks for a shot that comes to rest at the target, after any number of bounces. Aim then solves
    /// for the angle and the speed.
    #[must_use]
    pub fn with_rest(self) -> Self {
        self.and(|aim| Ok(aim.with_rest()))
    }

    /// Gives the gun a barrel of this `length`, which pivots on the muzzle. The gun turns at `spin`
    /// rad/s as it fires, which carries the shot sideways.
    #[must_use]
    pub fn with_barrel(self, length: f32, spin: f32) -> Self {
        self.and(|aim| aim.with_barrel(length.into(), spin.into()))
    }

    /// Limits the barrel to these angles, in radians anticlockwise from +x.
    #[must_use]
    pub fn with_angle_range(self, angles: RangeInclusive<f32>) -> Self {
        self.and(|aim| aim.with_angle_range(f64::from(*angles.start())..=f64::from(*angles.end())))
    }

    /// Ignores the colliders of the body that fires, until the shot is clear of them: a launch that
    /// would touch them is moved along the line of fire to the first place that does not.
    #[must_use]
    pub fn with_shooter(self, shooter: Entity) -> Self {
        Self { shooter: Some(shooter), ..self }
    }

    /// Starts from an earlier answer, which makes it cheap to follow a moving target.
    #[must_use]
    pub fn starting_from(self, last: &Solution) -> Self {
        self.and(|aim| Ok(aim.starting_from(&last.solved)))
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

    /// The library's search, set to follow this aim's path.
    pub(crate) fn search<'a>(&self, search: &'a mut AimSearch) -> &'a mut dragline::AimSearch {
        search.0.set_target_path(self.path.clone());
        &mut search.0
    }
}

/// An aim that is worked out a little in each frame, by `Previews::advance_aim`. Once it is done, the
/// next call starts a new search from that answer, so a turret can keep one for good.
///
/// It counts work and not time, so a replay repeats it exactly. For rollback, clone it; or save the
/// library's search that it wraps.
#[derive(Component, Clone, Debug)]
pub struct AimSearch(pub dragline::AimSearch);

impl AimSearch {
    /// A search for a shot with up to `bounces` bounces on the way; 0 asks for a clear shot.
    pub fn new(bounces: u32) -> Self {
        Self(dragline::AimSearch::new(bounces))
    }

    /// Sets the work in each call, in ticks of a preview; 600 by default.
    #[must_use]
    pub fn with_budget(self, ticks: u32) -> Self {
        Self(self.0.with_budget(ticks))
    }
}

/// How far an [`AimSearch`] has got.
#[derive(Clone, Debug, PartialEq)]
pub enum AimProgress {
    /// It needs more calls. This is the best shot so far, which is never called a hit and has an
    /// empty preview.
    Searching(Solution),
    /// This is the answer. It was flown in this very call, in the level as it is now.
    Done(Solution),
}

impl AimProgress {
    /// The answer, or the best shot so far.
    pub fn into_solution(self) -> Solution {
        let (Self::Searching(solution) | Self::Done(solution)) = self;
        solution
    }

    /// The library's progress in Bevy's terms. `entity_of` finds the entity that has a collider.
    pub(crate) fn of<T: Copy>(
        progress: dragline::AimProgress<T>,
        entity_of: impl Fn(T) -> Option<Entity>,
    ) -> Self {
        match progress {
            dragline::AimProgress::Searching(best) => Self::Searching(Solution::new(best)),
            dragline::AimProgress::Done(LevelSolution {
                solution, forecast, blocked_by, ..
            }) => {
                let mut preview = Preview::of(&forecast, &entity_of);
                preview.add_caveats(solution.caveats.iter().copied());
                let blocked_by = blocked_by.and_then(|impact| Hit::of(&impact, &entity_of));
                Self::Done(Solution { blocked_by, preview, ..Solution::new(solution) })
            }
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
    /// The time of the closest approach, of the fuse's end, or of coming to rest; in seconds.
    pub time: f32,
    /// The distance from the target then.
    pub miss: f32,
    /// What stops a shot that would hit in free flight. With no hit and nothing here, the target
    /// is out of reach.
    pub blocked_by: Option<Hit>,
    /// The preview of this shot, with its caveats.
    pub preview: Preview,
    solved: dragline::Solution,
}

impl Solution {
    fn new(solved: dragline::Solution) -> Self {
        Self {
            hits: solved.hits,
            launch: Motion::of(&solved.launch),
            barrel_angle: solved.angle as f32,
            time: solved.time as f32,
            miss: solved.miss as f32,
            blocked_by: None,
            preview: Preview::default(),
            solved,
        }
    }
}
