//! All that Dragline keeps for one body.

use std::sync::Arc;

use super::step::Coupling;
use crate::control::{Conditions, Intent, Pilot, Rig, Ship, Surroundings};
use crate::error::{Error, Result, non_negative};
use crate::integrate::rounding::RoundingLoss;
use crate::physics::{
    CustomForce, Dependence, Drag, DragLaw, FieldAt, Fin, Forces, Load, State, Vector, shared,
};
use crate::warning::Warning;

/// What Dragline adds to one body: drag, fins, a custom force, and a held load or a ship's
/// controller.
///
/// It is plain data, with all that a flight remembers between ticks, so a copy gives bit-identical
/// results. The default adds nothing but the pull of attractors.
#[derive(Clone, Debug, Default)]
pub struct Attachment {
    pub(crate) drag: Drag,
    pub(crate) fins: Option<Arc<[Fin]>>,
    pub(crate) rolling_resistance: f64,
    pub(crate) load: Load,
    pub(crate) pilot: Option<Box<Pilot>>,
    pub(crate) rig: Option<Box<Rig>>,
    pub(crate) custom: Option<CustomForce>,
    /// A function cannot be saved, so this shows that a restored body has lost its own.
    pub(crate) has_custom: bool,
    pub(crate) coupling: Option<Box<Coupling>>,
    pub(crate) rounding: RoundingLoss,
    /// The warning from the first step that was too stiff, since the drag or fins last changed.
    pub(crate) stiffness: Option<Warning>,
    /// The warnings of the latest step.
    pub(crate) step_warnings: Vec<Warning>,
}

impl Attachment {
    /// Its drag and lift.
    pub fn drag(&self) -> Drag {
        self.drag
    }

    /// Gives the body drag and lift in every step from now on. They wake no body, but a body
    /// that the wind is moving stays awake.
    pub fn set_drag(&mut self, drag: Drag) {
        if self.drag != drag {
            (self.drag, self.stiffness) = (drag, None);
        }
    }

    /// Its fins.
    #[inline]
    pub fn fins(&self) -> &[Fin] {
        self.fins.as_deref().unwrap_or_default()
    }

    /// Replaces its fins. To move a rudder, set them again.
    pub fn set_fins(&mut self, fins: &[Fin]) {
        if self.fins() != fins {
            (self.fins, self.stiffness) = (shared(fins), None);
        }
    }

    /// Its coefficient of rolling resistance.
    pub fn rolling_resistance(&self) -> f64 {
        self.rolling_resistance
    }

    /// Gives a ball a torque of `coefficient` × normal force × radius against its rolling. That
    /// brings it to rest, and holds it on a slope whose tangent is less than `coefficient`.
    /// It acts in a step whose [`Reading::support`](super::Reading::support) is given.
    pub fn set_rolling_resistance(&mut self, coefficient: f64) -> Result<()> {
        self.rolling_resistance = non_negative("rolling_resistance", coefficient)?;
        Ok(())
    }

    /// Gives the body a force of the game's own, which previews and aim then see; or takes it away.
    pub fn set_force(&mut self, force: impl Into<Option<CustomForce>>) {
        self.custom = force.into();
        self.has_custom = self.custom.is_some();
    }

    /// The load that the body held in the latest step, or has been given since: for a ship, what
    /// its engines did. Drag is not in it.
    pub fn load(&self) -> Load {
        self.load
    }

    /// Holds a load on the body, in place of a controller. Any load but zero keeps it awake.
    pub fn set_load(&mut self, load: Load) {
        (self.load, self.pilot) = (load, None);
        self.rig.iter_mut().for_each(|rig| rig.cut());
    }

    /// Has `ship`'s controller set the body's load in every step, until the next call.
    pub fn steer(&mut self, ship: Ship, intent: Intent) -> Result<()> {
        let intent = intent.checked()?;
        self.pilot_of(ship).set_intent(intent);
        Ok(())
    }

    /// When the ship's present unbroken stay at its goal began, in the environment's seconds.
    pub fn arrived_at(&self) -> Option<f64> {
        self.pilot.as_ref()?.arrived_at
    }

    /// What was wrong in the latest step. A warning of stiff drag or fins stays until they change.
    pub fn warnings(&self) -> impl Iterator<Item = Warning> {
        self.drag_warnings(self.stiffness).chain(self.step_warnings.iter().copied())
    }

    pub(crate) fn drag_warnings(
        &self,
        stiffness: Option<Warning>,
    ) -> impl Iterator<Item = Warning> + use<> {
        let per_axis = (self.drag.law == DragLaw::PerAxis).then_some(Warning::PerAxisDrag);
        per_axis.into_iter().chain(stiffness)
    }

    /// The body's own field, given the one that all bodies share.
    #[inline]
    pub(crate) fn field<'a>(&'a self, shared: FieldAt<'a>) -> FieldAt<'a> {
        shared.on(self.fins(), self.custom.as_ref())
    }

    /// Whether its flight or its rolling depends on a spin that an engine's cap could cut.
    #[inline]
    pub(crate) fn needs_fast_rotation(&self) -> bool {
        self.drag.spin.is_some() || self.drag.spin_decay > 0.0 || self.rolling_resistance > 0.0
    }

    #[inline]
    pub(super) fn check_force(&self) -> Result<()> {
        if self.has_custom && self.custom.is_none() { Err(Error::ForceNotRestored) } else { Ok(()) }
    }

    /// Whether it holds a load, which keeps its body awake.
    #[inline]
    pub(crate) fn is_driven(&self) -> bool {
        self.load != Load::default()
    }

    /// Tells a controller of the forces that it has no model of. An autopilot also learns which
    /// part of the custom force acts as drag does.
    #[inline]
    pub(crate) fn add_unmodelled(
        &self,
        conditions: &mut Conditions,
        state: &State,
        field: FieldAt,
    ) {
        conditions.add_unmodelled(state, field);
        if let Some(pilot) =
            self.pilot.as_ref().filter(|it| field.custom.is_some() && it.is_automatic())
        {
            let weightless = Conditions { gravity: Vector::zeros(), ..*conditions };
            *conditions = conditions.with_fitted_drag(state, pilot.ship.max_speed(), |sample| {
                let mut sampled = weightless;
                sampled.add_unmodelled(sample, FieldAt { attractors: &[], ..field });
                sampled.gravity * sampled.body.mass
            });
        }
    }

    /// Whether it adds nothing but drag, and lift from spin, which does no work. Any other force
    /// may give the body energy.
    pub(crate) fn is_passive(&self, shared: FieldAt) -> bool {
        let forces = Forces::new(self.drag, Vector::zeros(), self.field(shared), 1.0, 1.0);
        self.pilot.is_none() && !self.is_driven() && Dependence::SPIN.contains(forces.dependence())
    }

    /// Whether it is a ship that steers round obstacles.
    pub(crate) fn avoids(&self) -> bool {
        self.pilot.as_ref().is_some_and(|pilot| pilot.ship.avoidance().is_some())
    }

    /// Has the controller, if there is one, set the load for the coming tick.
    #[inline]
    pub(crate) fn run_pilot(
        &mut self,
        conditions: &Conditions,
        state: &State,
        around: &Surroundings,
    ) {
        // A force that is not finite is reported by the step. It must not get into the pilot.
        let sum = conditions.gravity.sum() + conditions.wind.sum() + conditions.torque;
        if let Some(pilot) = self.pilot.as_mut().filter(|_| sum.is_finite()) {
            self.load = pilot.decide(self.rig.as_deref_mut(), conditions, state, around);
        }
    }
}
