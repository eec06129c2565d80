//! A body that has yet to be fired.

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::prelude::{
    Collider, ColliderBuilder, ColliderSet, RigidBody, RigidBodyHandle, RigidBodySet,
};

use super::reading::Massive;
use super::{Bridge, bodies, mass};
use crate::engine::{Attachment, EngineState};
use crate::error::{Error, Result};
use crate::physics::{CustomForce, Drag, Fin, State};

/// What a gun fires: a body and its colliders, in no world yet. Preview and aim it with
/// [`Bridge::shot_predictor`], and fire it as often as you like with [`Bridge::fire`].
#[derive(Clone, Debug)]
pub struct Shot {
    pub(super) rigid: RigidBody,
    pub(super) colliders: Vec<Collider>,
    pub(super) attachment: Attachment,
}

impl Shot {
    /// Takes Rapier's builders. The body's position and velocity are set when it is fired.
    pub fn new(body: impl Into<RigidBody>, collider: impl Into<Collider>) -> Self {
        Self {
            rigid: body.into(),
            colliders: vec![collider.into()],
            attachment: Attachment::default(),
        }
    }

    /// One like a body that is in the world, such as a disabled one from a pool. It has no drag
    /// until it is given some. Disabled colliders are left out, unless they are all that it has.
    ///
    /// # Errors
    /// If there is no such body, or it has no mass.
    pub fn like(
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
        handle: RigidBodyHandle,
    ) -> Result<Self> {
        let rigid = bodies.get(handle).ok_or(Error::NoSuchBody)?;
        let own = rigid.colliders().iter().filter_map(|&each| colliders.get(each));
        let acts = |collider: &&Collider| collider.is_enabled() || mass::awaits_parent(collider);
        let are_all_off = !own.clone().any(|collider| acts(&collider));
        let colliders =
            own.filter(|collider| are_all_off || acts(collider)).map(detached).collect();
        let shot = Self { rigid: rigid.clone(), colliders, attachment: Attachment::default() };
        shot.massive()?;
        Ok(shot)
    }

    /// Adds another collider.
    #[must_use]
    pub fn with_collider(mut self, collider: impl Into<Collider>) -> Self {
        self.colliders.push(collider.into());
        self
    }

    /// Gives it drag and lift.
    #[must_use]
    pub fn with_drag(mut self, drag: Drag) -> Self {
        self.attachment.set_drag(drag);
        self
    }

    /// Gives it fins. Aim then launches it nose first.
    #[must_use]
    pub fn with_fins(mut self, fins: &[Fin]) -> Self {
        self.attachment.set_fins(fins);
        self
    }

    /// Gives a ball [rolling resistance](Attachment::set_rolling_resistance).
    pub fn with_rolling_resistance(mut self, coefficient: f64) -> Result<Self> {
        self.attachment.set_rolling_resistance(coefficient)?;
        Ok(self)
    }

    /// Gives it a force of the game's own.
    #[must_use]
    pub fn with_force(mut self, force: CustomForce) -> Self {
        self.attachment.set_force(force);
        self
    }

    pub(super) fn massive(&self) -> Result<Massive<'_>> {
        let mass = mass::with_colliders(&self.rigid, self.colliders.iter());
        let body = Massive::new(&self.rigid, mass)?;
        body.check_fins(self.attachment.fins()).map(|()| body)
    }

    /// Whether its solid parts are more than twice as long along its nose, which is x, as across
    /// it.
    pub(super) fn is_elongated(&self) -> bool {
        let solid = self.colliders.iter().filter(|collider| !collider.is_sensor());
        let boxes = solid.map(|it| it.shape().compute_aabb(mass::offset_of(it)));
        boxes
            .reduce(|all, one| all.merged(&one))
            .is_some_and(|it| it.extents().x > 2.0 * it.extents().y)
    }

    /// Its body, awake, with its centre of mass in the state `launch`.
    pub(super) fn launched(&self, launch: State) -> Result<RigidBody> {
        let (mut rigid, centre) = (self.rigid.clone(), self.massive()?.mass.local_com);
        bodies::write(&mut rigid, &EngineState::new(&launch.checked()?));
        rigid.set_translation(rigid.translation() - *rigid.rotation() * centre, false);
        rigid.set_enabled(true);
        rigid.wake_up(true);
        Ok(rigid)
    }
}

/// A copy of a collider that has no parent. A clone would stay disabled if its body is disabled.
fn detached(collider: &Collider) -> Collider {
    ColliderBuilder::new(collider.shared_shape().clone())
        .position(*mass::offset_of(collider))
        .mass_properties(collider.mass_properties())
        .friction(collider.friction())
        .friction_combine_rule(collider.friction_combine_rule())
        .restitution(collider.restitution())
        .restitution_combine_rule(collider.restitution_combine_rule())
        .sensor(collider.is_sensor())
        .collision_groups(collider.collision_groups())
        .solver_groups(collider.solver_groups())
        .active_collision_types(collider.active_collision_types())
        .active_hooks(collider.active_hooks())
        .active_events(collider.active_events())
        .contact_force_event_threshold(collider.contact_force_event_threshold())
        .contact_skin(collider.contact_skin())
        .user_data(collider.user_data)
        .build()
}

impl Bridge {
    /// Puts a copy of `shot` into the world, with its centre of mass in the state `launch`.
    pub fn fire(
        &mut self,
        bodies: &mut RigidBodySet,
        colliders: &mut ColliderSet,
        shot: &Shot,
        launch: State,
    ) -> Result<RigidBodyHandle> {
        let handle = bodies.insert(shot.launched(launch)?);
        for collider in &shot.colliders {
            colliders.insert_with_parent(collider.clone(), handle, bodies);
        }
        *self.attachments.entry(handle) = shot.attachment.clone();
        Ok(handle)
    }
}
