//! From a wanted force and torque to throttles.
//!
//! Each thruster is a column of a linear program, at a cost of 1 for each newton. More columns stand
//! for the ways of falling short, and their costs put those in order.

use nalgebra::Vector3;

use super::Thruster;
use super::simplex::{self, Basis, Column, List};
use crate::physics::{Load, Vector, unit};

/// The costs of a newton of force that is not given, of the same in torque, and of a newton in a
/// direction that was not asked for. Each is far above the one before, and f64 still resolves fuel.
const LOST_FORCE: f64 = 1e4;
const LOST_TORQUE: f64 = 1e7;
const STRAY_FORCE: f64 = 1e10;
/// An angle in radians, or a lever as a fraction of the ship's size, that is only f32's rounding.
const MISALIGNMENT: f64 = 1e-6;
/// Later thrusters cost about this much more. One answer is then the best, so throttles cannot flicker
/// between two that are as good.
const TIE_BREAK: f64 = 1e-7;
/// How many columns come before the thrusters'.
const SLACKS: usize = 6;

/// The columns of a set of thrusters. A torque counts as the force that gives it at `lever` metres.
#[derive(Clone, Debug)]
pub(super) struct Allocator {
    columns: Vec<Column>,
    lever: f64,
    /// The sum of all thrusts, in newtons, which bounds any force.
    pub total: f64,
}

impl Allocator {
    /// If the body cannot turn, no thruster has a torque.
    pub fn new(thrusters: &[Thruster], centre: Vector, can_turn: bool) -> Self {
        let size = thrusters.iter().map(|it| (it.at - centre).norm()).fold(0.0, f64::max);
        let lever = if size > 0.0 { size } else { 1.0 };
        let column = |(index, thruster): (usize, &Thruster)| {
            let way = unit(thruster.angle);
            let torque = if can_turn { (thruster.at - centre).perp(&way) / lever } else { 0.0 };
            let effect = way.push(torque).map(|it| if it.abs() < MISALIGNMENT { 0.0 } else { it });
            Column { effect, cost: 1.0 + TIE_BREAK * (index as f64).sqrt(), most: thruster.thrust }
        };
        let columns: Vec<_> = thrusters.iter().enumerate().map(column).collect();
        Self { total: columns.iter().map(|it| it.most).sum(), columns, lever }
    }

    /// What these throttles give, in the ship's axes.
    pub fn load(&self, throttles: &[f64]) -> Load {
        let parts = self.columns.iter().zip(throttles);
        let sum: Vector3<f64> = parts.map(|(it, throttle)| it.effect * (it.most * throttle)).sum();
        Load { force: sum.xy(), torque: sum.z * self.lever }
    }

    /// The most torque toward `side`, which is 1 or -1, whatever force comes with it.
    pub fn most_torque(&self, side: f64) -> f64 {
        self.columns.iter().map(|it| (side * it.effect.z).max(0.0) * it.most).sum::<f64>()
            * self.lever
    }

    /// Gives as much of the torque as comes with no stray force, and then as much of the force.
    pub fn without_stray(&self, wanted: Load, basis: &mut Basis) -> List<f64> {
        self.solve(self.effect(wanted), Vector3::zeros(), basis)
    }

    /// Gives all of the torque that there is, with the least stray force, and then as much of the force.
    pub fn with_stray(&self, wanted: Load, basis: &mut Basis) -> List<f64> {
        let most = self.most_torque(wanted.torque.signum());
        let effect = self.effect(Load { torque: wanted.torque.clamp(-most, most), ..wanted });
        self.solve(effect.xy().push(0.0), Vector3::z() * effect.z, basis)
    }

    /// The largest part of `load`, force and torque together, that the thrusters give.
    pub fn furthest_along(&self, load: Load) -> Load {
        let effect = self.effect(load);
        let mut slacks = self.slacks(Vector3::zeros());
        slacks[SLACKS - 1] = shortfall(effect, LOST_FORCE);
        self.load(&self.throttles(slacks, effect, &mut Basis::default()))
    }

    /// The force with no torque that goes furthest along `direction`, whatever its part across that.
    pub fn support(&self, direction: Vector, basis: &mut Basis) -> Vector {
        let mut slacks = self.slacks(Vector3::zeros());
        for slack in &mut slacks {
            slack.cost = STRAY_FORCE * slack.effect.xy().dot(&direction);
        }
        self.load(&self.throttles(slacks, Vector3::zeros(), basis)).force
    }

    /// A request far past all reach is shortened, so that it does not swamp the rest in rounding.
    fn effect(&self, load: Load) -> Vector3<f64> {
        let torque = (load.torque / self.lever).clamp(-2.0 * self.total, 2.0 * self.total);
        load.force.cap_magnitude(2.0 * self.total).push(torque)
    }

    /// The `optional` part may fall short, and the `required` part may not.
    fn solve(
        &self,
        optional: Vector3<f64>,
        required: Vector3<f64>,
        basis: &mut Basis,
    ) -> List<f64> {
        self.throttles(self.slacks(optional), optional + required, basis)
    }

    fn slacks(&self, optional: Vector3<f64>) -> [Column; SLACKS] {
        let stray = |effect| Column { effect, cost: STRAY_FORCE, most: self.total };
        let turning = Vector3::z() * optional.z.signum();
        [
            stray(Vector3::x()),
            stray(Vector3::y()),
            Column { effect: turning, cost: LOST_TORQUE, most: optional.z.abs() },
            stray(-Vector3::x()),
            stray(-Vector3::y()),
            shortfall(optional.xy().push(0.0), LOST_FORCE),
        ]
    }

    fn throttles(
        &self,
        slacks: [Column; SLACKS],
        target: Vector3<f64>,
        basis: &mut Basis,
    ) -> List<f64> {
        let mut columns = List::from_slice(&slacks);
        columns.extend_from_slice(&self.columns);
        let amounts = simplex::solve(&columns, target, basis);
        // What rounding leaves in a thruster that has no work is no flame.
        let trace = 1e-12 * target.amax();
        let throttle =
            |(&amount, it): (&f64, &Column)| if amount > trace { amount / it.most } else { 0.0 };
        amounts[SLACKS..].iter().zip(&self.columns).map(throttle).collect()
    }
}

/// The column that stands for the part of `wanted` that is not given.
fn shortfall(wanted: Vector3<f64>, cost: f64) -> Column {
    Column { effect: wanted.try_normalize(0.0).unwrap_or_default(), cost, most: wanted.norm() }
}
