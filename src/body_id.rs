//! The name of a body in a simulation, which errors carry too.

/// Names a body or a swarm in a [`Simulation`](crate::Simulation). Ids are never reused there,
/// and hold in its forks, but mean nothing in any other simulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub(crate) u64);
