//! The bodies of a flight, each with what it stands for in the scenario.

use std::borrow::Cow;
use std::sync::Arc;

use dragline::BodyId;

use crate::scenario::setup::Projectile;

/// What a body is, with its index among the scenario's tables of that kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Projectile(usize),
    Ship(usize),
    Crate(usize),
    /// Fired in flight, by the cannon or a ship.
    Shot,
}

impl Role {
    pub fn is_ballistic(self) -> bool {
        matches!(self, Self::Projectile(_) | Self::Shot)
    }
}

/// A body or a swarm in the flight.
#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    pub id: BodyId,
    pub role: Role,
    pub count: usize,
    /// For one of the scenario's projectiles.
    pub launch: Option<Arc<Launch>>,
}

/// A projectile as it was fired.
#[derive(Debug)]
pub struct Launch {
    pub shot: Projectile,
    /// In seconds.
    pub time: f64,
}

impl Member {
    /// What a notice is given once for. Fired shots count as one, or a held trigger would warn
    /// without end.
    pub(super) fn notice_key(&self, code: &'static str) -> (Option<BodyId>, &'static str) {
        ((self.role != Role::Shot).then_some(self.id), code)
    }

    pub fn name_of(&self, index: usize) -> Cow<'_, str> {
        if self.count == 1 {
            self.name.as_str().into()
        } else {
            format!("{}[{index}]", self.name).into()
        }
    }
}
