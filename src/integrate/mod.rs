//! Ways to move a body through one tick.

pub(crate) mod batch;
pub(crate) mod columns;
pub(crate) mod coupling;
pub(crate) mod events;
pub(crate) mod reference;
pub(crate) mod rounding;
pub(crate) mod schemes;
pub(crate) mod step_model;
pub(crate) mod stepper;
mod stiffness;
mod together;
mod wide;
