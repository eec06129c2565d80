//! What a simulation's bodies can hit, and what they have hit.

use super::{BodyRef, Simulation};
use crate::error::{Result, finite_vector};
use crate::physics::{Body, State, Wall};
use crate::simulation::contacts::{Contact, ContactModel, Hit};

impl Simulation {
    /// The fixed walls, which every [`Solid`](crate::Solid) body hits.
    pub fn walls(&self) -> &[Wall] {
        &self.walls
    }

    /// Replaces the walls. Those that meet act as one smooth surface.
    pub fn set_walls(&mut self, walls: impl IntoIterator<Item = Wall>) {
        let walls: Vec<Wall> = walls.into_iter().collect();
        if *walls != *self.walls {
            (self.walls, self.solids) = (walls.into(), Default::default());
            self.contacts.set_terrain(&self.walls, self.field.attractors());
            self.backend.forget_terrain();
        }
    }

    /// Whose contacts the Rapier integrators use.
    pub fn contact_model(&self) -> ContactModel {
        self.contact_model
    }

    /// Sets [`Self::contact_model`], from the next tick on. No state changes.
    pub fn set_contact_model(&mut self, model: ContactModel) {
        self.contact_model = model;
    }

    /// Whether the next tick is a step of one plain Rapier world, with the engine's own contacts.
    pub fn uses_engine_contacts(&self) -> bool {
        self.contact_model == ContactModel::Engine && self.world.integrator.is_engine()
    }

    /// The start of the latest tick in which anything was hit, in seconds.
    pub fn last_contact(&self) -> Option<f64> {
        self.last_contact
    }

    /// The hits of the latest tick, in order of time. Where two bodies met, each has one.
    ///
    /// ```
    /// use dragline::{Body, Simulation, Solid, State, Touched, Wall, World};
    ///
    /// let mut level = Simulation::new(World::default());
    /// level.set_walls(Wall::chain([[-5.0, 0.0], [5.0, 0.0], [9.0, 4.0]])?);
    /// let ball = Body::new(1.0)?.with_solid(Solid::shot(0.1)?);
    /// level.add(ball, State::at([7.0, 5.0]))?;
    /// while level.hits().is_empty() {
    ///     level.step()?;
    /// }
    /// assert_eq!(level.hits()[0].contact.with, Touched::Wall(1));
    /// # Ok::<(), dragline::Error>(())
    /// ```
    pub fn hits(&self) -> &[Hit] {
        &self.contacts.log.hits
    }

    /// Where to start a `shot` from a gun that reaches from the point `from` to `launch`: at
    /// `launch`, or short of whatever the barrel pokes into. Pass the ship's centre as `from`, and
    /// a ship that presses its nose to a wall cannot fire through it.
    pub fn clear_muzzle(
        &self,
        from: impl Into<[f64; 2]>,
        shot: &Body,
        launch: State,
    ) -> Result<State> {
        let (from, launch) = (finite_vector("from", from)?, launch.checked()?);
        Ok(shot.solid.map_or(launch, |solid| {
            self.contacts.clear_muzzle(&self.entries, from, &solid, launch)
        }))
    }
}

impl BodyRef<'_> {
    /// The latest thing that it touched, if any. A body at rest touches its floor in every tick.
    pub fn last_contact(&self) -> Option<Contact> {
        Some(self.simulation.contacts.log.history(self.entry.id, self.member)?.last)
    }

    /// How many separate [`Hit`]s it has had.
    pub fn hits(&self) -> u32 {
        let history = self.simulation.contacts.log.history(self.entry.id, self.member);
        history.map_or(0, |history| history.hits)
    }
}
