//! Previews and aim, through bounces.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use dragline::engine::ShotForecaster;
use dragline::{Result, Until};

use super::forecast::{Forecaster, Level, Pending, Sandboxes, Scene, Subject, Subjects};
use crate::{Aim, AimProgress, AimSearch, Motion, Preview, Solution};

/// Previews and aim, for any system outside Avian's `PhysicsSchedule`.
///
/// A shot that is not yet fired is described by a `template`: an entity like the shot, with
/// `RigidBodyDisabled`. Fire the shot with [`launched`](super::launched). Each call fails with
/// [`NoSuchBody`](crate::Error::NoSuchBody) or [`NoMass`](crate::Error::NoMass) unless the entity is
/// a dynamic body with a mass.
#[derive(SystemParam)]
pub struct Previews<'w, 's> {
    scene: Scene<'w, 's>,
    subjects: Subjects<'w, 's>,
    pending: Pending<'w, 's>,
    sandboxes: Res<'w, Sandboxes>,
}

impl Previews<'_, '_> {
    /// Where a body will go in the next `seconds`, up to the first thing that it hits.
    pub fn path(&self, body: Entity, seconds: f32) -> Result<Preview> {
        self.path_through(body, seconds, 0)
    }

    /// The same, through up to this many bounces.
    pub fn path_through(&self, body: Entity, seconds: f32, bounces: u32) -> Result<Preview> {
        self.preview(body, None, seconds, bounces)
    }

    /// Where a shot like `template` would go from `launch`, up to the first thing that it hits.
    pub fn shot(&self, template: Entity, launch: Motion, seconds: f32) -> Result<Preview> {
        self.shot_through(template, launch, seconds, 0)
    }

    /// The same, through up to this many bounces.
    pub fn shot_through(
        &self,
        template: Entity,
        launch: Motion,
        seconds: f32,
        bounces: u32,
    ) -> Result<Preview> {
        self.preview(template, Some(launch), seconds, bounces)
    }

    /// A clear shot like `template`, or else the hit that blocks it.
    pub fn aim(&self, template: Entity, aim: &Aim) -> Result<Solution> {
        self.aim_through(template, aim, 0)
    }

    /// The same, allowing up to this many bounces on the way.
    pub fn aim_through(&self, template: Entity, aim: &Aim, bounces: u32) -> Result<Solution> {
        let mut search = AimSearch::new(bounces).with_budget(u32::MAX);
        Ok(self.advance_aim(template, aim, &mut search)?.into_solution())
    }

    /// The same, a little at a time: it does one budget's work on `search`. Call it once a frame,
    /// with the aim as it is then.
    pub fn advance_aim(
        &self,
        template: Entity,
        aim: &Aim,
        search: &mut AimSearch,
    ) -> Result<AimProgress> {
        self.with_forecaster(template, true, |forecaster| {
            forecaster.shooter = aim.shooter;
            let Subject { attachment, reading, environment, .. } = forecaster.subject;
            let predictor = attachment.predictor(reading, environment)?;
            let mut checked = aim.checked.clone()?;
            if !aim.has_heading_rule && forecaster.subject.is_elongated() {
                checked = checked.with_nose_first(true);
            }
            Ok(AimProgress::of(
                predictor.advance_aim(forecaster, &checked, aim.search(search))?,
                Some,
            ))
        })
    }

    /// `launch`, moved along the line of fire until a shot like `template` is clear of `shooter`. It
    /// does for a shot that is aimed by hand what [`Aim::with_shooter`] does.
    pub fn clear_of(&self, template: Entity, shooter: Entity, launch: Motion) -> Result<Motion> {
        self.with_forecaster(template, true, |forecaster| {
            forecaster.shooter = Some(shooter);
            Ok(Motion::of(&forecaster.start(launch.state().checked()?)?))
        })
    }

    fn preview(
        &self,
        entity: Entity,
        launch: Option<Motion>,
        seconds: f32,
        bounces: u32,
    ) -> Result<Preview> {
        self.with_forecaster(entity, launch.is_some(), |forecaster| {
            let until = Until::fuse(seconds.into())?.or_bounces(bounces);
            Ok(Preview::of(&forecaster.fly(launch, until, false)?, Some))
        })
    }

    fn with_forecaster<T>(
        &self,
        entity: Entity,
        is_template: bool,
        work: impl FnOnce(&mut Forecaster) -> Result<T>,
    ) -> Result<T> {
        let (scene, pending) = (&self.scene, &self.pending);
        self.sandboxes.lend(|sandbox| {
            let offsets = pending.new_offsets(entity);
            let subject =
                self.subjects.read((scene, pending), sandbox, (entity, &offsets), is_template)?;
            let level = Level::new(scene, pending, &subject.body);
            work(&mut Forecaster::new(&subject, &level, sandbox))
        })
    }
}
