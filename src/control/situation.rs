//! What every controller needs to know about the present tick.

use std::cell::OnceCell;

use super::{Conditions, Ship};
use crate::physics::{Attractor, Body, DragLaw, Load, State, Vector, unit};
use crate::roots::zero_between;

pub(super) struct Situation<'a> {
    pub ship: &'a Ship,
    pub world: &'a Conditions,
    pub body: &'a Body,
    pub state: &'a State,
    pub dt: f64,
    /// Their pull at the ship is already in the gravity. They say how it changes along the way.
    pub attractors: &'a [Attractor],

    nose: OnceCell<Vector>,
    /// Weight and drag now, in newtons.
    pub pull: Vector,
    /// Weight and the wind's drag on the hull of a ship at rest, in newtons.
    pub pull_at_rest: Vector,
    /// The size of `pull_at_rest`: the force that the ship needs to stay still.
    holding: f64,
    /// See [`Ship::holonomic_force`].
    pub holonomic_force: Option<f64>,
}

impl<'a> Situation<'a> {
    #[inline(always)]
    pub fn new(
        ship: &'a Ship,
        world: &'a Conditions,
        state: &'a State,
        attractors: &'a [Attractor],
    ) -> Self {
        let at_rest = world.pull_at_rest();
        let holding = at_rest.norm();
        Self {
            ship,
            world,
            body: &world.body,
            state,
            dt: world.dt,
            attractors,
            nose: OnceCell::new(),
            pull: world.pull(&world.body.drag, state.velocity, state.heading),
            pull_at_rest: at_rest,
            holding,
            holonomic_force: ship.holonomic_force(holding),
        }
    }

    /// A copy with `world` in place of its gravity, wind and other conditions.
    pub fn under(&self, world: &'a Conditions) -> Self {
        Self::new(self.ship, world, self.state, self.attractors)
    }

    /// How much more the attractors pull at `offset` metres from the ship than here, in newtons.
    #[inline]
    pub fn pull_change(&self, offset: Vector) -> Vector {
        let here = self.state.position;
        let change = |planet: &Attractor| planet.pull(here + offset) - planet.pull(here);
        self.attractors.iter().map(change).sum::<Vector>() * self.body.mass
    }

    /// The mean of [`Self::pull_change`] along the line to `offset`, in that direction. It is the work
    /// that the attractors do, over the distance.
    #[inline]
    pub fn mean_pull_change(&self, offset: Vector) -> f64 {
        let here = self.state.position;
        let work = |planet: &Attractor| {
            planet.potential(here)
                - planet.potential(here + offset)
                - planet.pull(here).dot(&offset)
        };
        // Over a shorter distance the change is nothing, and the quotient is only rounding.
        if self.attractors.is_empty() || offset.norm() < self.ship.tolerance() {
            return 0.0;
        }
        let mean = self.attractors.iter().map(work).sum::<f64>() * self.body.mass / offset.norm();
        // The work on the way to the centre of a point is infinite.
        mean.min(self.ship.thrust).max(-self.ship.thrust)
    }

    /// The acceleration that the ship has left whichever way gravity and wind pull, if they grow by
    /// `growth`, in m/s². A ship that is too weak to stop is given a little, to make what way it can.
    pub fn spare_acceleration(&self, growth: f64) -> f64 {
        let force = self.usable_force();
        (force - self.holding - growth * self.body.mass).max(0.02 * force) / self.body.mass
    }

    /// The unit vector along the heading. Only some drives need it.
    #[inline]
    pub fn nose(&self) -> Vector {
        *self.nose.get_or_init(|| unit(self.state.heading))
    }

    /// Weight, drag and the engine's damping, in newtons, if the ship had this velocity and heading.
    #[inline]
    pub fn pull_at(&self, velocity: Vector, heading: f64) -> Vector {
        self.world.pull(&self.body.drag, velocity, heading)
    }

    /// The same with the keel left out, because the ship can turn to be rid of it.
    pub fn hull_pull_at(&self, velocity: Vector) -> Vector {
        self.world.hull_pull(velocity)
    }

    /// The force that the ship plans with, in newtons: a rocket's thrust, or what any other has
    /// whichever way it points.
    pub fn usable_force(&self) -> f64 {
        self.holonomic_force.unwrap_or(self.ship.thrust)
    }

    /// What to add to a true velocity, for the integrator to follow the true path under a steady
    /// `acceleration`.
    pub fn integrator_lead(&self, acceleration: Vector) -> Vector {
        acceleration * ((0.5 - self.world.acceleration_share) * self.dt)
    }

    /// `other` plus `push`, which lies along the nose. A forward push is cut so that the tick ends
    /// no faster than top speed, or than the present speed if that is more. Uncut, the forward
    /// speed would be topped up while the drift was still there, and a turn would gain speed.
    pub fn add_push(&self, other: Vector, push: Vector) -> Vector {
        let (per_newton, nose) = (self.dt / self.body.mass, self.nose());
        let unpushed = self.state.velocity + (other + self.pull) * per_newton;
        let cap = self.ship.max_speed.max(self.state.speed());
        let allowed = (most_along(unpushed, nose, cap) / per_newton).max(0.0);
        other + if push.dot(&nose) > allowed { nose * allowed } else { push }
    }

    /// A rocket's force for `push` newtons, within its thrust and its top speed.
    pub fn along_nose(&self, push: f64) -> Vector {
        self.add_push(Vector::zeros(), self.nose() * push.clamp(0.0, self.ship.thrust))
    }

    /// The fastest that `limit` newtons keep the ship going along `way`, within its top speed.
    pub fn sustained_speed(&self, way: Vector, limit: f64) -> f64 {
        let (way, top) = (direction_of(way), self.ship.max_speed);
        let excess = |speed: f64| self.hull_pull_at(way * speed).norm() - limit;
        // A ship too weak to stay still has no such speed.
        if excess(top) <= 0.0 || self.holding >= limit {
            return top;
        }
        zero_between(0.0, top, 1e-6 * top, excess)
    }

    /// The force that ends the tick at `velocity`, with no limit.
    #[inline]
    pub fn force_to_reach(&self, velocity: Vector) -> Vector {
        // The engine damps the velocity that the tick ends with, and the pull has the present one's.
        let per_speed = self.body.mass / self.dt + self.body.mass * self.world.linear_damping;
        (velocity - self.state.velocity) * per_speed - self.pull
    }

    /// The torque that ends the tick at `spin`, within the ship's limit.
    #[inline]
    pub fn torque_to_reach(&self, spin: f64) -> f64 {
        if !self.world.can_turn {
            return 0.0;
        }
        let undamped = spin * (1.0 + self.world.angular_damping * self.dt);
        let wanted = self.body.inertia * (undamped - self.state.spin) / self.dt - self.world.torque;
        wanted.clamp(-self.ship.torque, self.ship.torque)
    }

    /// No force, and the torque that stops the spin.
    pub fn coasting(&self) -> Load {
        Load { force: Vector::zeros(), torque: self.torque_to_reach(0.0) }
    }

    /// For how long the present velocity would carry on if this tick brought it to zero. A tick
    /// covers (v·(1 - c) + v'·c)·dt, so this one figure is all that tells the integrators apart.
    pub fn run_on_time(&self) -> f64 {
        (1.0 - self.world.acceleration_share) * self.dt
    }

    /// From where the ship would be if it stopped in this tick, to `point`.
    #[inline]
    pub fn remaining_to(&self, point: Vector) -> Vector {
        point - self.state.position - self.state.velocity * self.run_on_time()
    }

    /// c, in 1/m, such that drag adds at least c·v² to the braking that it gives at rest. In a
    /// tailwind w, it adds w² + (v - w)·|v - w|, which is never less than v²/2.
    #[inline]
    pub fn drag_factor(&self) -> f64 {
        self.drag_factor_with(self.world.wind != Vector::zeros())
    }

    /// The same, beyond the braking that drag gives at the velocity `end`, when closing along `course`.
    pub fn drag_factor_at(&self, end: Vector, course: Vector) -> f64 {
        self.drag_factor_with((end - self.world.wind).dot(&course) < 0.0)
    }

    fn drag_factor_with(&self, may_have_tailwind: bool) -> f64 {
        let drag = self.body.drag.k / self.body.mass;
        match self.body.drag.law {
            DragLaw::PerAxis => 0.0,
            DragLaw::Quadratic if may_have_tailwind => drag / 2.0,
            DragLaw::Quadratic => drag,
        }
    }
}

/// The unit vector along `vector`, or zero.
#[inline]
pub(super) fn direction_of(vector: Vector) -> Vector {
    vector.try_normalize(0.0).unwrap_or_default()
}

/// The most of the unit vector `direction` that can be added to `base` within the size `limit`: the
/// larger root of |base + s·direction| = limit.
#[inline]
pub(super) fn most_along(base: Vector, direction: Vector, limit: f64) -> f64 {
    (limit * limit - base.perp(&direction).powi(2)).max(0.0).sqrt() - base.dot(&direction)
}

/// The fraction of `extra` that can be added to `base` before the sum has the size `limit`. `base`
/// must be within the limit.
pub(super) fn fraction_within(base: Vector, extra: Vector, limit: f64) -> f64 {
    let (along, size) = (base.dot(&extra), extra.norm_squared());
    let spare = (limit * limit - base.norm_squared()).max(0.0);
    ((along * along + size * spare).sqrt() - along) / size
}
