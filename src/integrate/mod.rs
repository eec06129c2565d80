//! Ways to move a body through one tick.

pub(crate) mod coupling;
pub(crate) mod engine;
pub(crate) mod events;
pub(crate) mod group;
pub(crate) mod model;
pub(crate) mod reference;
pub(crate) mod schemes;
pub(crate) mod stepper;
pub(crate) mod swarm;
