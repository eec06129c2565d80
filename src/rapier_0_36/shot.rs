//! A body that has yet to be fired.

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::parry::query::distance;
use rapier2d::prelude::{
    Collider, ColliderBuilder, ColliderSet, Pose, RigidBody, RigidBodyHandle, RigidBodySet,
};

use super::reading::Massive;
use super::{Bridge, bodies, mass};
use crate::aim::clear_of_shooter;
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
    shooter: Option<RigidBodyHandle>,
}

impl Shot {
    /// Takes Rapier's builders. The body's position and velocity are set when it is fired.
    pub fn new(body: impl Into<RigidBody>, collider: impl Into<Collider>) -> Self {
        Self::of(body.into(), vec![collider.into()])
    }

    fn of(rigid: RigidBody, colliders: Vec<Collider>) -> Self {
        Self { rigid, colliders, attachment: Attachment::default(), shooter: None }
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
        let kept = own.filter(|collider| are_all_off || acts(collider));
        let shot = Self::of(rigid.clone(), kept.map(detached).collect());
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

    /// Has it ignore the colliders of the body that fires it, until it is clear of them.
    ///
    /// A launch that touches the shooter is moved along the line of fire to the first place that
    /// does not. Forecasts, aim and [`Bridge::fire`] all do that, so the game needs no collision
    /// groups or hooks. From then on the shot can hit its shooter like anything else.
    #[must_use]
    pub fn with_shooter(self, shooter: RigidBodyHandle) -> Self {
        Self { shooter: Some(shooter), ..self }
    }

    /// The state that it really starts in when it is given `launch`: clear of its shooter, if it
    /// has one that is still in the world.
    pub fn start(
        &self,
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
        launch: State,
    ) -> Result<State> {
        let Some(shooter) = self.shooter.and_then(|handle| bodies.get(handle)) else {
            return Ok(launch);
        };
        let (launch, centre) = (launch.checked()?, self.massive()?.mass.local_com);
        let is_solid = |collider: &&Collider| !collider.is_sensor();
        let own = || self.colliders.iter().filter(is_solid);
        let hull = shooter.colliders().iter().filter_map(|&handle| colliders.get(handle));
        let hull = || hull.clone().filter(is_solid).filter(|collider| collider.is_enabled());
        let radius =
            |it: &Collider| f64::from(mass::reach(it, Default::default()) + it.contact_skin());
        let (size, hull_size) =
            (own().map(radius).fold(0.0, f64::max), hull().map(radius).fold(0.0, f64::max));
        let gap = |state: &State| {
            let turned = Pose::new(bodies::rounded(state.position), state.heading as f32);
            let pose = turned * Pose::from_translation(-centre);
            let pairs = own().flat_map(|ours| hull().map(move |theirs| (ours, theirs)));
            let gaps = pairs.filter_map(|(ours, theirs)| {
                let poses =
                    [pose * mass::offset_of(ours), shooter.position() * mass::offset_of(theirs)];
                let apart = distance(&poses[0], ours.shape(), &poses[1], theirs.shape()).ok()?;
                Some(apart.distance - ours.contact_skin() - theirs.contact_skin())
            });
            gaps.fold(f32::MAX, f32::min).into()
        };
        let velocity = shooter.velocity_at_point(bodies::rounded(launch.position)).as_dvec2();
        Ok(clear_of_shooter(launch, velocity.into(), [size, hull_size], gap))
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
        let handle = bodies.insert(shot.launched(shot.start(bodies, colliders, launch)?)?);
        for collider in &shot.colliders {
            colliders.insert_with_parent(collider.clone(), handle, bodies);
        }
        *self.attachments.entry(handle) = shot.attachment.clone();
        Ok(handle)
    }
}
