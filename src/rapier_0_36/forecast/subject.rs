//! The body that a forecast is for, whether it is in the game's world or about to be fired.

use rapier2d::prelude::{
    Collider, InteractionGroups, PhysicsWorld, RigidBody, RigidBodyHandle, Vector,
};

use super::super::reading::Massive;
use super::super::{Bridge, Sets, Shot, bodies, mass};
use super::level::{Level, holds_particle};
use super::stage::Stage;
use crate::caveat::Caveat;
use crate::engine::{Attachment, EngineState, Environment};
use crate::error::Result;
use crate::integrate::stepper::PredictionState;
use crate::physics::{Field, State};
use crate::predict::{Predictor, Steps};

pub(super) struct Subject {
    /// None for a shot that is not yet fired.
    pub handle: Option<RigidBodyHandle>,
    pub rigid: RigidBody,
    pub colliders: Vec<Collider>,
    /// None for a body that the bridge leaves alone.
    pub attachment: Option<Attachment>,
    pub predictor: Predictor<Field>,
    /// Its centre of mass at the start.
    centre: EngineState,
    pub groups: Vec<InteractionGroups>,
    /// How far its colliders reach from its centre of mass, with their skins.
    pub extent: f32,
    /// Whether it is one ball, centred on its centre of mass.
    pub is_a_ball: bool,
    pub has_hooks: bool,
    /// Whether its flight may depend on more than the body itself holds, such as a contact's history.
    pub needs_copy: bool,
    /// Whether the step model flies it as Rapier does.
    pub is_modelled: bool,
}

impl Subject {
    pub fn of_body(bridge: &Bridge, level: &Level, handle: RigidBodyHandle) -> Result<Self> {
        let sets = level.sets;
        let body = Massive::find(sets.bodies, sets.colliders, handle)?;
        let colliders = body.rigid.colliders().iter().map(|&each| sets.colliders[each].clone());
        let is_tied = holds_particle(level.soft_bodies, handle);
        let (predictor, _) = bridge.predictor_of(&sets, handle, is_tied)?;
        let attachment = bridge.attachment(handle);
        let mut subject = Self::new(body, colliders.collect(), attachment.cloned(), predictor)?;
        subject.handle = Some(handle);
        subject.needs_copy |= sets.is_touching(body.rigid) || level.is_constrained(handle);
        Ok(subject)
    }

    pub fn of_shot(bridge: &Bridge, sets: Sets, shot: &Shot, launch: State) -> Result<Self> {
        let rigid = shot.launched(launch)?;
        let body = Massive::new(&rigid, shot.massive()?.mass)?;
        let predictor = bridge.shot_predictor(sets, shot)?;
        Self::new(body, shot.colliders.clone(), Some(shot.attachment.clone()), predictor)
    }

    fn new(
        body: Massive,
        colliders: Vec<Collider>,
        attachment: Option<Attachment>,
        predictor: Predictor<Field>,
    ) -> Result<Self> {
        let (rigid, centre) = (body.rigid, body.mass.local_com);
        let reach = |it: &Collider| mass::reach(it, centre) + it.contact_skin();
        let is_round = |only: &Collider| {
            only.shape().as_ball().is_some() && mass::offset_of(only).translation == centre
        };
        body.centre().state().checked()?;
        let needs_level = predictor.caveats.iter().any(|caveat| {
            use Caveat::*;
            !matches!(caveat, Capped | Coarse | OffCentreMass | Paused | VaryingStep)
        });
        Ok(Self {
            handle: None,
            rigid: rigid.clone(),
            predictor,
            centre: body.centre(),
            groups: colliders.iter().map(Collider::collision_groups).collect(),
            extent: colliders.iter().map(reach).fold(0.0, f32::max),
            is_a_ball: matches!(&colliders[..], [only] if is_round(only)),
            has_hooks: colliders.iter().any(|collider| !collider.active_hooks().is_empty()),
            needs_copy: needs_level
                || rigid.is_sleeping()
                || !rigid.is_enabled()
                || !colliders.iter().all(Collider::is_enabled),
            is_modelled: centre == Vector::ZERO && rigid.soft_ccd_prediction() == 0.0,
            colliders,
            attachment,
        })
    }

    /// Gives a new launch to `shot`, from which this subject was made.
    pub fn relaunch(&mut self, shot: &Shot, launch: State) -> Result<()> {
        self.rigid = shot.launched(launch)?;
        self.centre = Massive::new(&self.rigid, shot.massive()?.mass)?.centre();
        Ok(())
    }

    pub fn state(&self) -> State {
        self.centre.state()
    }

    /// Its free flight after `tick` ticks, from `progress` or else from the start.
    pub fn steps_from(&self, progress: Option<&PredictionState>, tick: usize) -> Steps {
        let start = || progress_of(self.centre, self.attachment.as_ref());
        let memory = progress.copied().unwrap_or_else(start);
        self.predictor.steps_after(tick as u64, memory.engine.state(), memory)
    }

    /// Puts it into `stage` after `tick` ticks, from `progress` or else from the start.
    pub fn place(
        &self,
        stage: &mut Stage,
        environment: &Environment,
        progress: Option<&PredictionState>,
        tick: usize,
    ) {
        stage.forget_contacts();
        let rigid = &mut stage.world.bodies[stage.shot];
        *rigid.activation_mut() = *self.rigid.activation();
        let state = progress.map_or(bodies::read(&self.rigid), |progress| progress.engine);
        bodies::write(rigid, &state);
        let dt = stage.world.integration_parameters.dt;
        stage.bridge.environment.clone_from(environment);
        stage.bridge.environment.advance_by(dt.into(), tick as u64);
        self.attach(&mut stage.bridge, stage.shot);
        if let Some(progress) = progress {
            stage.world.bodies[stage.shot].wake_up(true);
            if self.attachment.is_some() {
                stage.bridge.attachments.entry(stage.shot).set_carry(progress.carry);
            }
        }
    }

    /// Finds it in a copy of the game's world, or fires it there.
    pub fn enter(&self, world: &mut PhysicsWorld, bridge: &mut Bridge) -> RigidBodyHandle {
        self.handle.unwrap_or_else(|| {
            let handle = world.insert_body(self.rigid.clone());
            for collider in &self.colliders {
                world.insert_collider(collider.clone(), Some(handle));
            }
            self.attach(bridge, handle);
            handle
        })
    }

    fn attach(&self, bridge: &mut Bridge, handle: RigidBodyHandle) {
        if let Some(attachment) = &self.attachment {
            bridge.attachments.entry(handle).clone_from(attachment);
        }
    }
}

/// What the step model needs, to go on from a body that nothing touches.
pub(super) fn progress_of(engine: EngineState, attachment: Option<&Attachment>) -> PredictionState {
    let carry = attachment.and_then(Attachment::carry).copied();
    PredictionState { engine, carry, is_held: false, capped: false }
}
