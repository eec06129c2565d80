//! Forecasts in a game's own world, through bounces.
//!
//! A forecast takes the cheapest of three flights that it can show to be exact:
//!
//! 1. [`alone`]: the step model in free flight, and an [`excerpt`] of the level near colliders.
//! 2. A [`copy`] of the world in which only the bodies that the shot meets are awake.
//! 3. A copy in which everything is stepped.
//!
//! [`reach`] says whether other bodies could get to the path, and [`doubts`] whether they could
//! change the solver's order from afar. The [`forecaster`] chooses, and adds the caveats.

mod alone;
mod constants;
mod copy;
mod doubts;
mod energy;
mod excerpt;
mod forecaster;
mod history;
mod level;
mod passive;
mod reach;
mod stage;
mod subject;
mod survey;
mod sweep;

pub use copy::copy_world;
pub(super) use level::holds_particle;
pub use level::{Effort, Level};
use rapier2d::prelude::{ColliderHandle, IntegrationParameters, RigidBodyHandle};

use super::{Bridge, Sets, Shot};
use crate::aim::{Aim, AimProgress, AimSearch, LevelSolution};
use crate::error::Result;
use crate::forecast::{Forecast, Until};
use crate::physics::{Field, State};
use crate::predict::Predictor;
use excerpt::Excerpt;
use forecaster::{Forecaster, Launcher};
use subject::Subject;

impl Bridge {
    /// Where a body will go from now on, through bounces, rolling and coming to rest, and what it
    /// will hit. The game's world is only read.
    ///
    /// With no caveat, each state is the one that [`Self::state`] will give after that many steps,
    /// bit for bit, as long as the game changes nothing on the way.
    ///
    /// # Errors
    /// If there is no such dynamic body, if its custom force is not finite on the way, or if the
    /// forecast would be longer than a million ticks.
    pub fn forecast<'a>(
        &self,
        level: impl Into<Level<'a>>,
        body: RigidBodyHandle,
        until: Until,
    ) -> Result<Forecast<ColliderHandle>> {
        let level = level.into();
        let subject = Subject::of_body(self, &level, body)?;
        self.with_forecaster(level, subject, |it| it.forecast_once(until))
    }

    /// The same, for a shot that is not yet fired. It is exact if the game then calls
    /// [`Self::fire`] with this `launch`, before it inserts anything else or steps.
    pub fn forecast_shot<'a>(
        &self,
        level: impl Into<Level<'a>>,
        shot: &Shot,
        launch: State,
        until: Until,
    ) -> Result<Forecast<ColliderHandle>> {
        let level = level.into();
        let launch = shot.start(level.sets.bodies, level.sets.colliders, launch)?;
        let subject = Subject::of_shot(self, level.sets, shot, launch)?;
        self.with_forecaster(level, subject, |it| it.forecast_once(until))
    }

    /// Aims `shot` through the level, with up to `bounces` bounces on the way; 0 asks for a clear
    /// shot. It leaves from the aim's muzzle. Every hit has been flown as a forecast.
    ///
    /// A solid target stops a shot like anything else, so give the aim a
    /// [hit radius](Aim::with_hit_radius) that takes in the target's size and the shot's.
    pub fn aim_through<'a>(
        &self,
        level: impl Into<Level<'a>>,
        shot: &Shot,
        aim: &Aim,
        bounces: u32,
    ) -> Result<LevelSolution<ColliderHandle>> {
        self.with_launcher(level.into(), shot, |predictor, launcher| {
            predictor.aim_through(launcher, aim, bounces)
        })
    }

    /// [`Self::aim_through`], a little at a time: it does one budget's work on `search`. Call it
    /// once a frame, with the level and the aim as they are then.
    pub fn advance_aim<'a>(
        &self,
        level: impl Into<Level<'a>>,
        shot: &Shot,
        aim: &Aim,
        search: &mut AimSearch,
    ) -> Result<AimProgress<ColliderHandle>> {
        self.with_launcher(level.into(), shot, |predictor, launcher| {
            predictor.advance_aim(launcher, aim, search)
        })
    }

    fn with_launcher<T>(
        &self,
        level: Level,
        shot: &Shot,
        work: impl FnOnce(Predictor<Field>, &mut Launcher) -> Result<T>,
    ) -> Result<T> {
        let subject = Subject::of_shot(self, level.sets, shot, State::default())?;
        let predictor = subject.predictor.clone();
        self.with_forecaster(level, subject, |forecaster| {
            work(predictor, &mut Launcher { forecaster, shot, excerpt: Excerpt::default() })
        })
    }

    /// A paused game is forecast with the step that it is expected to go on with.
    fn with_forecaster<T>(
        &self,
        level: Level,
        subject: Subject,
        work: impl FnOnce(Forecaster) -> T,
    ) -> T {
        let given = *level.sets.integration_parameters;
        let dt = self.environment.predicted_step(given.dt.into()) as f32;
        let integration_parameters = &IntegrationParameters { dt, ..given };
        let level = Level { sets: Sets { integration_parameters, ..level.sets }, ..level };
        work(Forecaster::new(self, level, subject))
    }
}
