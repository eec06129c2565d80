//! All that Dragline keeps for one body.

use super::step::Coupling;
use crate::control::{Conditions, Intent, Pilot, Ship, Surroundings};
use crate::error::{Error, Result};
use crate::integrate::rounding::RoundingLoss;
use crate::integrate::stepper::Stiffness;
use crate::physics::{Attractor, CustomForce, Drag, DragLaw, FieldAt, Load, State, Vector};
use crate::warning::Warning;

/// What Dragline adds to one body: drag, a custom force, and a held load or a ship's controller.
///
/// It is plain data, with all that a flight remembers between ticks, so a copy goes on to the
/// same bits. The default adds nothing but the pull of attractors.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Attachment {
    pub(crate) drag: Drag,
    pub(crate) load: Load,
    pub(crate) pilot: Option<Box<Pilot>>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) custom: Option<CustomForce>,
    /// A function cannot be saved, so this shows that a restored body has lost its own.
    has_custom: bool,
    pub(super) coupling: Option<Box<Coupling>>,
    pub(super) rounding: RoundingLoss,
    /// From the first stiff step with this drag.
    pub(super) stiffness: Option<Stiffness>,
    /// From the latest step.
    pub(super) step_warnings: Vec<Warning>,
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
    }

    /// Has `ship`'s controller set the body's load in every step, until the next call.
    pub fn steer(&mut self, ship: Ship, intent: Intent) -> Result<()> {
        let intent = intent.checked()?;
        let pilot = self.pilot.get_or_insert_default();
        pilot.ship = ship;
        pilot.set_intent(intent);
        Ok(())
    }

    /// When the ship's present unbroken stay at its goal began, in the environment's seconds.
    pub fn arrived_at(&self) -> Option<f64> {
        self.pilot.as_ref()?.arrived_at
    }

    /// What was wrong in the latest step. A warning of stiff drag stays until the drag is changed.
    pub fn warnings(&self) -> impl Iterator<Item = Warning> {
        self.drag_warnings(self.stiffness).chain(self.step_warnings.iter().copied())
    }

    pub(crate) fn drag_warnings(
        &self,
        stiffness: Option<Stiffness>,
    ) -> impl Iterator<Item = Warning> + use<> {
        let per_axis = (self.drag.law == DragLaw::PerAxis).then_some(Warning::PerAxisDrag);
        let stiff = stiffness
            .map(|Stiffness { z, safe_tick_rate }| Warning::StiffDrag { z, safe_tick_rate });
        per_axis.into_iter().chain(stiff)
    }

    #[inline]
    pub(crate) fn field<'a>(&'a self, attractors: &'a [Attractor], time: f64) -> FieldAt<'a> {
        FieldAt::new(attractors, self.custom.as_ref(), time)
    }

    #[inline]
    pub(super) fn lacks_force(&self) -> bool {
        self.has_custom && self.custom.is_none()
    }

    #[inline]
    pub(super) fn check_force(&self) -> Result<()> {
        if self.lacks_force() { Err(Error::ForceNotRestored) } else { Ok(()) }
    }

    /// Counts the field and the lift that the body feels in `state` as so much more gravity.
    #[inline(always)]
    pub(crate) fn add_felt(&self, conditions: &mut Conditions, state: &State, field: FieldAt) {
        let mass = conditions.body.mass;
        conditions.gravity = field.add_to(conditions.gravity, state, 0.0, mass);
        if self.drag.spin.is_some() {
            let airspeed = state.velocity - conditions.wind;
            conditions.gravity += self.drag.of_spin(airspeed, state.spin) / mass;
        }
    }

    /// Whether it is a ship that steers round obstacles.
    pub(crate) fn avoids(&self) -> bool {
        self.pilot.as_ref().is_some_and(|pilot| pilot.ship.avoidance().is_some())
    }

    /// Has the controller, if there is one, set the load for the coming tick.
    #[inline]
    pub(crate) fn run_pilot(
        &mut self,
        felt: &Conditions,
        state: &State,
        rotation: Option<Vector>,
        around: Surroundings,
    ) {
        // A force that is not finite is reported by the step. It must not get into the pilot.
        if let Some(pilot) = self.pilot.as_mut().filter(|_| felt.gravity.sum().is_finite()) {
            self.load = pilot.decide(felt, state, rotation, around);
        }
    }
}
