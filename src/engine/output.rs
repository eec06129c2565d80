//! What a game applies to a body, before its engine's step and after it.

use crate::integrate::step_model::EngineState;

/// What to apply to one body for one step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Push {
    /// All the force that the step must see, apart from gravity, in newtons. The game's own
    /// [`force`](super::Reading::force) is in it, so it takes the place of that for this step.
    pub force: [f32; 2],
    /// The same, for the torque, in N·m.
    pub torque: f32,
    /// With the corrected coupling, what the body must start the step with.
    pub velocities: Option<Velocities>,
    /// Whether the game must wake the body, and reset the engine's sleep timer for it.
    pub wakes: bool,
}

/// What to give a body after a corrected step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finish {
    /// Its velocity and spin.
    pub velocities: Velocities,
    /// The cosine and sine of a heading to turn it to, about its centre of mass. Only Rapier's
    /// step needs this, since it turns a body that spins fast by too little.
    pub rotation: Option<[f32; 2]>,
}

/// A velocity and a spin to give a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Velocities {
    /// In m/s.
    pub linear: [f32; 2],
    /// In rad/s, anticlockwise.
    pub angular: f32,
}

impl Velocities {
    pub(crate) fn of(state: &EngineState) -> Self {
        Self { linear: state.velocity.into(), angular: state.spin }
    }
}
