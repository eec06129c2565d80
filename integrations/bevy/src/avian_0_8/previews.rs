//! Previews and aim, through bounces.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use dragline::{Result, Until};

use super::forecast::{Forecaster, Level, Pending, Sandboxes, Scene, Subject, Subjects};
use crate::{Aim, Motion, Preview, Solution};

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
        self.with_forecaster(template, true, |forecaster| {
            let Subject { attachment, reading, environment, .. } = forecaster.subject;
            let predictor = attachment.predictor(reading, environment)?;
            let mut checked = aim.checked.clone()?;
            if !aim.has_heading_rule && forecaster.subject.is_elongated() {
                checked = checked.with_nose_first(true);
            }
            let found = predictor.aim_through(forecaster, &checked, bounces)?;
            Ok(aim.solution(&found, Some))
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
