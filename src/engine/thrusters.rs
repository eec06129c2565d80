//! A body's thrusters.

use super::Attachment;
use crate::control::{Rig, Thruster, ThrusterLayout};
use crate::error::Result;

impl Attachment {
    /// Its thrusters.
    pub fn thrusters(&self) -> &[Thruster] {
        self.rig.as_ref().map_or(&[], |rig| &rig.thrusters)
    }

    /// Replaces its thrusters, which then give all that its ship's controller asks for. Call it again
    /// when one is damaged, lost or added: the next step allows for that. A [held
    /// load](Self::set_load) does not go through them. A ship that loses the last one drifts.
    ///
    /// # Errors
    /// If there are more than [`ThrusterLayout::LIMIT`] thrusters. The ship then keeps those that it had.
    pub fn set_thrusters(&mut self, thrusters: &[Thruster]) -> Result<()> {
        Rig::replace(&mut self.rig, thrusters)
    }

    /// What its thrusters can do about the latest step's centre of mass, if it has any.
    pub fn layout(&self) -> Option<&ThrusterLayout> {
        self.rig.as_ref().map(|rig| &*rig.layout)
    }

    /// The throttle of each thruster in the latest step, from 0 to 1.
    pub fn throttles(&self) -> &[f64] {
        self.rig.as_ref().map_or(&[], |rig| &rig.firing.throttles)
    }

    /// The impulse that its thrusters have spent so far, in N·s. Fuel is in proportion to it.
    #[doc(alias = "fuel")]
    pub fn impulse(&self) -> f64 {
        self.rig.as_ref().map_or(0.0, |rig| rig.firing.impulse)
    }
}
