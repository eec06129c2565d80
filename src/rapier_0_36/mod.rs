//! Drag, ships, prediction and aim for bodies in a game's own `rapier2d` 0.36 world.
//!
//! ```
//! use dragline::Drag;
//! use dragline::rapier_0_36::Bridge;
//! use rapier2d::prelude::*;
//!
//! let mut world = PhysicsWorld::new();
//! let (ball, _) = world.insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.5));
//!
//! let mut bridge = Bridge::new();
//! bridge.set_drag(&world, ball, Drag::quadratic(0.02)?)?;
//! let aim = bridge.aim_at(&world, ball, 50.0, [40.0, 2.0])?;
//! let shot = bridge.predictor_in(&world, ball)?.aim(&aim)?;
//! assert!(shot.hits, "out of reach by {} m", shot.miss);
//! world.bodies[ball].set_linvel(shot.velocity.map(|part| part as f32).into(), true);
//!
//! let preview: Vec<_> = bridge.predict(&world, ball)?.take(60).collect();
//! for _ in 0..60 {
//!     bridge.step(&mut world)?; // In place of `world.step()`.
//! }
//! assert_eq!(bridge.state(&world, ball)?, preview[59]);
//! # Ok::<(), dragline::Error>(())
//! ```

mod assembly;
mod attachments;
pub(crate) mod bodies;
mod forecast;
mod mass;
mod obstacles;
mod orders;
mod prediction;
mod reading;
#[cfg(feature = "serde")]
mod save;
mod sets;
mod shot;
mod step;

pub use forecast::{Effort, Level, copy_world};
/// The Rapier that this module works with.
pub use rapier2d;
pub use sets::Sets;
pub use shot::Shot;

use rapier2d::prelude::{ColliderSet, PhysicsWorld, RigidBodyHandle, RigidBodySet};

use crate::control::{Intent, Ship, Thruster};
use crate::engine::{Attachment, Environment};
use crate::error::Result;
use crate::physics::{Attractor, Clock, Drag, FieldAt, Fin, Forces, Load, WindField};
use crate::warning::Warning;
use attachments::Attachments;
use reading::Massive;

/// Adds drag and ships' loads to bodies in a game's world, for the length of each step.
///
/// Mass, gravity, the time step, substeps, damping and caps are read from the world every time.
/// States are those of the centre of mass. A body that the game removes is forgotten, and one
/// that it disables keeps its attachment. For rollback, copy or save the bridge with the world,
/// between steps.
#[derive(Clone, Debug, Default)]
pub struct Bridge {
    environment: Environment,
    attachments: Attachments,
    named: obstacles::Named,
    /// The length of the step that is under way, if one is.
    stepping: Option<f32>,
    applied: Vec<step::Applied>,
}

impl Bridge {
    /// A bridge that adds drag as a plain force, as the `rapier` integrator does.
    pub fn new() -> Self {
        Self::default()
    }

    /// A bridge with the corrected coupling, as in `rapier-corrected`: free flight is accurate
    /// to f32's rounding, and stable however stiff the drag is.
    pub fn corrected() -> Self {
        Self { environment: Environment::corrected(), ..Self::default() }
    }

    /// The same bridge, with its time set to `time` seconds.
    pub(crate) fn starting_at(mut self, time: f64) -> Self {
        self.environment.clock = Clock::starting_at(time, self.environment.clock.tick_rate);
        self
    }

    /// Sets the velocity of the air, or of the water, in m/s. It wakes no body: see
    /// [`Self::wake_in_wind`].
    pub fn set_wind(&mut self, wind: impl Into<[f64; 2]>) -> Result<()> {
        self.environment.set_wind(wind)
    }

    /// Wakes each sleeping body that the wind pushes on. Call it after [`Self::set_wind`] if a gust
    /// should move what lies at rest. A body that friction still holds goes back to sleep.
    pub fn wake_in_wind(&self, bodies: &mut RigidBodySet) {
        for slot in &self.attachments.slots {
            let sleeper = bodies.get(slot.handle).filter(|rigid| rigid.is_sleeping());
            let Some(state) = sleeper.map(|rigid| bodies::read(rigid).state()) else { continue };
            let air = FieldAt { attractors: &[], ..self.environment.field() };
            let (drag, air) = (slot.attachment.drag, air.on(slot.attachment.fins(), None));
            let forces = Forces::new(drag, self.environment.wind, air, 1.0, 1.0);
            if forces.add_to(Load::default(), &state, 0.0) != Load::default() {
                bodies[slot.handle].wake_up(true);
            }
        }
    }

    /// Adds a wind that varies with place and time to the steady one, or takes it away.
    pub fn set_wind_field(&mut self, wind: impl Into<Option<WindField>>) {
        self.environment.set_wind_field(wind);
    }

    /// Replaces the attractors. They pull every body that is [attached](Self::attach).
    pub fn set_attractors(&mut self, attractors: impl IntoIterator<Item = Attractor>) {
        self.environment.set_attractors(attractors);
    }

    /// The sum of the steps so far, in seconds: the time that a custom force is given.
    pub fn time(&self) -> f64 {
        self.environment.time()
    }

    /// Takes a body on, if it is new to the bridge, and gives all that can be set for it.
    ///
    /// # Errors
    /// If there is no such body, or it has no mass.
    pub fn attach(
        &mut self,
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
        handle: RigidBodyHandle,
    ) -> Result<&mut Attachment> {
        Massive::find(bodies, colliders, handle)?;
        Ok(self.attachments.entry(handle))
    }

    /// What the bridge keeps for a body, if anything.
    pub fn attachment(&self, handle: RigidBodyHandle) -> Option<&Attachment> {
        self.attachments.get(handle)
    }

    /// Gives a body drag in every step from now on. Drag wakes no body.
    pub fn set_drag(
        &mut self,
        world: &PhysicsWorld,
        handle: RigidBodyHandle,
        drag: Drag,
    ) -> Result<()> {
        self.attach(&world.bodies, &world.colliders, handle)?.set_drag(drag);
        Ok(())
    }

    /// Replaces a body's fins.
    ///
    /// # Errors
    /// If there is no such body, or it has no mass or no inertia.
    pub fn set_fins<'a>(
        &mut self,
        sets: impl Into<Sets<'a>>,
        handle: RigidBodyHandle,
        fins: &[Fin],
    ) -> Result<()> {
        let sets = sets.into();
        Massive::find(sets.bodies, sets.colliders, handle)?.check_fins(fins)?;
        self.attachments.entry(handle).set_fins(fins);
        Ok(())
    }

    /// Replaces a ship's thrusters, which then move it in place of its ideal force and torque. Call it
    /// again when one is damaged, lost or added. [`Self::attachment`] has their throttles.
    ///
    /// # Errors
    /// If there is no such body, it has no mass or no inertia, or there are too many thrusters.
    pub fn set_thrusters<'a>(
        &mut self,
        sets: impl Into<Sets<'a>>,
        handle: RigidBodyHandle,
        thrusters: &[Thruster],
    ) -> Result<()> {
        orders::check_ship(&sets.into(), handle)?;
        self.attachments.entry(handle).set_thrusters(thrusters)
    }

    /// Holds a load on a body until it is replaced. Any load but zero keeps the body awake.
    pub fn set_load(
        &mut self,
        world: &PhysicsWorld,
        handle: RigidBodyHandle,
        load: Load,
    ) -> Result<()> {
        self.attach(&world.bodies, &world.colliders, handle)?.set_load(load);
        Ok(())
    }

    /// Has `ship`'s controller set the body's load in every step, until the next call.
    pub fn steer(
        &mut self,
        world: &PhysicsWorld,
        handle: RigidBodyHandle,
        ship: Ship,
        intent: Intent,
    ) -> Result<()> {
        orders::check_ship(&world.into(), handle)?;
        let intent = intent.checked()?;
        self.attachments.entry(handle).steer(ship, intent)
    }

    /// The load that a body held in the latest step, or has been given since: for a ship, what
    /// its engines did. Drag is not in it.
    pub fn load(&self, handle: RigidBodyHandle) -> Load {
        self.attachment(handle).map(Attachment::load).unwrap_or_default()
    }

    /// What was wrong in the latest step, body by body. A warning of stiff drag or fins stays
    /// until they are changed.
    pub fn warnings(&self) -> impl Iterator<Item = (RigidBodyHandle, Warning)> {
        let slots = self.attachments.slots.iter();
        slots.flat_map(|slot| slot.attachment.warnings().map(|warning| (slot.handle, warning)))
    }

    /// Stops adding anything to a body.
    pub fn release(&mut self, handle: RigidBodyHandle) {
        self.attachments.remove(handle);
    }
}
