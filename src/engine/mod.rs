//! One body through one step, whatever the engine.

pub(crate) mod entry;
