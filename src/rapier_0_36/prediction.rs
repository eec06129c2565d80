//! Previews and aim for a game's bodies, and for shots that have yet to be fired.

use rapier2d::prelude::{Collider, PhysicsWorld, RigidBodyHandle};

use super::forecast::holds_particle;
use super::reading::Massive;
use super::{Bridge, Sets, Shot, mass};
use crate::aim::Aim;
use crate::caveat::Caveat;
use crate::engine::{Attachment, Reading};
use crate::error::{Error, Result};
use crate::physics::{Field, State};
use crate::predict::{Path, Predictor};

impl Bridge {
    /// The state of a body's centre of mass. The body may be of any type, and need have no mass.
    pub fn state(&self, world: &PhysicsWorld, handle: RigidBodyHandle) -> Result<State> {
        self.state_in(world, handle)
    }

    /// [`Self::state`], for separate sets too.
    pub fn state_in<'a>(
        &self,
        sets: impl Into<Sets<'a>>,
        handle: RigidBodyHandle,
    ) -> Result<State> {
        let sets = sets.into();
        let rigid = sets.bodies.get(handle).ok_or(Error::NoSuchBody)?;
        Ok(Massive { rigid, mass: mass::in_world(rigid, sets.colliders) }.centre().state())
    }

    /// A body's free flight from now on, with its present forces held. A ship's controller does
    /// not run along the path: its latest load is held too.
    pub fn predict(&self, world: &PhysicsWorld, handle: RigidBodyHandle) -> Result<Path> {
        self.path_of(&world.into(), handle, holds_particle(&world.soft_bodies, handle))
    }

    /// [`Self::predict`], for separate sets too. Those do not show what a soft body is tied to, so
    /// any soft body in the world gives [`Caveat::Jointed`] here.
    pub fn predict_in<'a>(
        &self,
        sets: impl Into<Sets<'a>>,
        handle: RigidBodyHandle,
    ) -> Result<Path> {
        let sets = sets.into();
        self.path_of(&sets, handle, sets.has_soft_body())
    }

    fn path_of(&self, sets: &Sets, handle: RigidBodyHandle, is_tied: bool) -> Result<Path> {
        let (mut predictor, reading) = self.predictor_of(sets, handle, is_tied)?;
        predictor.caveats.add_if(!sets.bodies[handle].is_enabled(), Caveat::Asleep);
        self.attachment_or_none(handle).path_of(predictor, &reading)
    }

    /// [`Self::predictor_in`] as a `Copy` type, which has no room for attractors or a custom force.
    ///
    /// # Errors
    /// If the body feels either. Prefer [`Self::predictor_in`], which always works.
    pub fn predictor(&self, world: &PhysicsWorld, handle: RigidBodyHandle) -> Result<Predictor> {
        let is_tied = holds_particle(&world.soft_bodies, handle);
        let (predictor, _) = self.predictor_of(&world.into(), handle, is_tied)?;
        if predictor.field.is_empty() {
            Ok(predictor.holding(()))
        } else {
            Err(Error::FieldLeftOut)
        }
    }

    /// Predicts and aims for this body, with its present forces held. It takes a `&PhysicsWorld`
    /// or separate sets. As in [`Self::predict_in`], any soft body gives [`Caveat::Jointed`].
    pub fn predictor_in<'a>(
        &self,
        sets: impl Into<Sets<'a>>,
        handle: RigidBodyHandle,
    ) -> Result<Predictor<Field>> {
        let sets = sets.into();
        Ok(self.predictor_of(&sets, handle, sets.has_soft_body())?.0)
    }

    /// Predicts and aims a shot before it exists. [`Self::fire`] gives it that very path.
    pub fn shot_predictor<'a>(
        &self,
        sets: impl Into<Sets<'a>>,
        shot: &Shot,
    ) -> Result<Predictor<Field>> {
        let (sets, body) = (sets.into(), shot.massive()?);
        let (predictor, _) =
            self.build_predictor(&sets, &body, shot.colliders.iter(), &shot.attachment, false)?;
        Ok(Predictor { is_elongated: shot.is_elongated(), ..predictor })
    }

    /// An [`Aim`] from where a body is now. Its velocity is left out, since the shot's replaces it.
    pub fn aim_at<'a>(
        &self,
        sets: impl Into<Sets<'a>>,
        handle: RigidBodyHandle,
        speed: f64,
        target: impl Into<[f64; 2]>,
    ) -> Result<Aim> {
        Aim::new(self.state_in(sets, handle)?.with_velocity([0.0, 0.0]), speed, target)
    }

    /// An [`Aim`] from where a body is now, with its present velocity added to the shot's, as a
    /// moving gun's is. For a body that is itself the shot, and may still have the velocity of
    /// the last one, use [`Self::aim_at`].
    pub fn aim_from(
        &self,
        world: &PhysicsWorld,
        handle: RigidBodyHandle,
        speed: f64,
        target: impl Into<[f64; 2]>,
    ) -> Result<Aim> {
        Aim::new(self.state(world, handle)?, speed, target)
    }

    fn attachment_or_none(&self, handle: RigidBodyHandle) -> std::borrow::Cow<'_, Attachment> {
        self.attachments.get(handle).map(std::borrow::Cow::Borrowed).unwrap_or_default()
    }

    /// `is_tied` says whether a particle of a soft body may be attached to the body.
    pub(super) fn predictor_of(
        &self,
        sets: &Sets,
        handle: RigidBodyHandle,
        is_tied: bool,
    ) -> Result<(Predictor<Field>, Reading)> {
        let body = Massive::find(sets.bodies, sets.colliders, handle)?;
        let attachment = self.attachment_or_none(handle);
        let is_held = sets.is_held(handle, body.rigid);
        let colliders = body.rigid.colliders().iter().filter_map(|&each| sets.colliders.get(each));
        let (mut predictor, reading) =
            self.build_predictor(sets, &body, colliders, &attachment, is_held)?;
        let is_left_out = self.attachments.get(handle).is_none() && self.environment.acts_on_all();
        predictor.caveats.add_if(is_left_out, Caveat::NotAttached);
        predictor.caveats.add_if(sets.is_touching(body.rigid), Caveat::Touching);
        let is_jointed = is_tied || sets.is_jointed(handle) || body.rigid.is_soft_frame();
        predictor.caveats.add_if(is_jointed, Caveat::Jointed);
        Ok((predictor, reading))
    }

    fn build_predictor<'a>(
        &self,
        sets: &Sets,
        body: &Massive,
        colliders: impl Iterator<Item = &'a Collider>,
        attachment: &Attachment,
        is_held: bool,
    ) -> Result<(Predictor<Field>, Reading)> {
        self.check_between_steps()?;
        sets.check()?;
        let dt = f64::from(sets.integration_parameters.dt);
        // The cap on spin depends on the step that will really be taken.
        let world = sets.reading(self.environment.predicted_step(dt) as f32);
        let reading = Reading { dt, is_held, ..body.reading(&world, attachment) };
        let mut predictor = attachment.predictor(&reading, &self.environment)?;
        let centre = body.mass.local_com;
        predictor.caveats.add_if(centre.length_squared() > 0.0, Caveat::OffCentreMass);
        predictor.caveats.add_if(sets.shares_steps(), Caveat::SharedStep);
        let solid = colliders.filter(|collider| !collider.is_sensor());
        predictor.radius = solid.map(|it| mass::reach(it, centre)).fold(0.0, f32::max).into();
        Ok((predictor, reading))
    }
}
