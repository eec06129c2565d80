//! What a set of thrusters can do.

use super::Thruster;
use super::allocation::Allocator;
use super::simplex::{Basis, List};
use crate::control::scales::{NEGLIGIBLE, PRECISION};
use crate::error::{Result, finite_vector, require};
use crate::physics::{Load, Vector, angle_of, left_of, unit};
use crate::warning::Warning;

/// A set of thrusters about a centre of mass: what they can do, and the throttles for a load.
///
/// It is plain arithmetic, for any engine or a ship editor. Forces are in the ship's own axes,
/// `[forward, left]`, and angles are from its nose.
///
/// ```
/// use dragline::{Load, Thruster, ThrusterLayout};
///
/// let twin = [Thruster::new([-1.0, 0.5], 0.0, 30.0)?, Thruster::new([-1.0, -1.0], 0.0, 30.0)?];
/// let layout = ThrusterLayout::new(&twin, [0.0, 0.0])?;
/// assert!((layout.reach(0.0) - 45.0).abs() < 1e-9 && layout.fault().is_none());
///
/// let throttles = layout.allocate(Load::new([18.0, 0.0], 0.0)?);
/// assert!((throttles[0] - 0.4).abs() < 1e-12 && (throttles[1] - 0.2).abs() < 1e-12);
/// # Ok::<(), dragline::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ThrusterLayout {
    pub(super) allocator: Allocator,
    outline: Vec<[f64; 2]>,
    /// The largest force with no torque, and the largest along the nose.
    pub(super) best: Vector,
    pub(super) ahead: f64,
    /// For each of those, the fraction of it and of the torque that it can give at once.
    pub(super) together: [f64; 2],
    /// The force that it has in every direction, in newtons.
    pub(super) all_round: f64,
    /// To the left, and to the right.
    pub(super) turns: [Turn; 2],
    can_turn: bool,
}

/// How a ship turns one way.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Turn {
    /// In N·m.
    pub torque: f64,
    /// The force that each N·m brings with it, in newtons. It is zero if the ship turns on the spot.
    pub stray: Vector,
}

impl ThrusterLayout {
    /// The most thrusters that a ship may have.
    pub const LIMIT: usize = 1024;

    /// `centre_of_mass` is from the same origin as each thruster's place.
    ///
    /// # Errors
    /// If there are more than [`Self::LIMIT`] thrusters, or the centre is not finite.
    pub fn new(thrusters: &[Thruster], centre_of_mass: impl Into<[f64; 2]>) -> Result<Self> {
        Self::check_count(thrusters.len())?;
        Ok(Self::about(thrusters, finite_vector("centre_of_mass", centre_of_mass)?, true))
    }

    pub(crate) fn check_count(count: usize) -> Result<()> {
        let expected = "at most the limit of 1,024 on one ship";
        require(count <= Self::LIMIT, "the number of thrusters", count as f64, expected).map(|_| ())
    }

    pub(super) fn about(thrusters: &[Thruster], centre: Vector, can_turn: bool) -> Self {
        let allocator = Allocator::new(thrusters, centre, can_turn);
        let outline = outline(&allocator);
        let best = outline.iter().copied().max_by(|a, b| a.norm().total_cmp(&b.norm()));
        let best = best.unwrap_or_default();
        let sides = outline.iter().zip(outline.iter().cycle().skip(1));
        let distances = sides.map(|(from, to)| from.perp(to) / (to - from).norm());
        let all_round = distances.fold(best.norm(), f64::min);
        let (ahead, turns) =
            (reach(&allocator, 0.0), [1.0, -1.0].map(|side| Turn::toward(&allocator, side)));
        Self {
            together: [best, Vector::x() * ahead].map(|force| together(&allocator, force, turns)),
            all_round: if all_round > NEGLIGIBLE * best.norm() { all_round } else { 0.0 },
            ahead,
            turns,
            outline: outline.into_iter().map(Into::into).collect(),
            allocator,
            best,
            can_turn,
        }
    }

    /// The throttle of each thruster, from 0 to 1, that gives `wanted` with the least fuel.
    ///
    /// If that is out of reach, the torque comes first, and the force keeps its direction. No force is
    /// added that was not asked for, unless the ship cannot turn that way without one.
    ///
    /// These are means. A ship gives one that is under [`Thruster::least`] as pulses.
    pub fn allocate(&self, wanted: Load) -> Vec<f64> {
        self.allocate_from(wanted, &mut Basis::default()).to_vec()
    }

    pub(super) fn allocate_from(&self, wanted: Load, basis: &mut Basis) -> List<f64> {
        if self.turns[usize::from(wanted.torque < 0.0)].stray == Vector::zeros() {
            self.allocator.without_stray(wanted, basis)
        } else {
            self.allocator.with_stray(wanted, basis)
        }
    }

    /// The most force that it has in a direction while it does not turn, in newtons.
    pub fn reach(&self, direction: f64) -> f64 {
        reach(&self.allocator, direction)
    }

    /// The corners of the convex polygon of all those forces, anticlockwise. It is true to 0.1% of the
    /// largest, and is a line for a ship that pushes along one axis alone.
    pub fn outline(&self) -> &[[f64; 2]] {
        &self.outline
    }

    /// The direction of its greatest reach, in radians, unless it has none.
    pub fn best_direction(&self) -> Option<f64> {
        (self.best != Vector::zeros()).then(|| angle_of(self.best))
    }

    /// The torque with which it turns to the left, and to the right, in N·m. Each is 0 if it cannot.
    pub fn torques(&self) -> [f64; 2] {
        self.turns.map(|turn| turn.torque)
    }

    /// Whether it can turn both ways with no push. One that cannot, such as a ship with two engines
    /// astern, moves whenever it turns.
    pub fn turns_on_the_spot(&self) -> bool {
        self.turns.iter().all(|turn| turn.torque > 0.0 && turn.stray == Vector::zeros())
    }

    /// Why the ship cannot be controlled, if it cannot.
    pub fn fault(&self) -> Option<Warning> {
        let [turns_left, turns_right] = self.torques().map(|it| it > 0.0 || !self.can_turn);
        let pushes = self.best != Vector::zeros();
        (!(turns_left && turns_right && pushes)).then_some(Warning::Uncontrollable {
            pushes,
            turns_left,
            turns_right,
        })
    }
}

fn reach(allocator: &Allocator, direction: f64) -> f64 {
    let wanted = Load { force: unit(direction) * allocator.total, torque: 0.0 };
    allocator.furthest_along(wanted).force.norm()
}

/// The fraction of `force` and of the weaker turn's torque that the thrusters give at once. It is 1 for
/// a ship whose turns push it, since the controllers allow for that push.
fn together(allocator: &Allocator, force: Vector, turns: [Turn; 2]) -> f64 {
    let torque = turns[0].torque.min(turns[1].torque);
    if torque == 0.0 || turns.iter().any(|turn| turn.stray != Vector::zeros()) {
        return 1.0;
    }
    let fraction = |torque: f64| allocator.furthest_along(Load { force, torque }).torque / torque;
    fraction(torque).min(fraction(-torque)).min(1.0)
}

/// Finds the polygon by pushing each side outward to the furthest force, until none moves.
fn outline(allocator: &Allocator) -> Vec<Vector> {
    let mut basis = Basis::default();
    let axes = [Vector::x(), Vector::y(), -Vector::x(), -Vector::y()];
    let mut corners = axes.map(|axis| allocator.support(axis, &mut basis)).to_vec();
    let size = corners.iter().map(Vector::norm).fold(0.0, f64::max);
    if size <= f64::from(f32::EPSILON) * allocator.total {
        return Vec::new();
    }
    let (precision, mut index) = (NEGLIGIBLE * size, 0);
    while index < corners.len() {
        let (from, to) = (corners[index], corners[(index + 1) % corners.len()]);
        let Some(outward) = left_of(from - to).try_normalize(precision / 2.0) else {
            // Two corners that nearly coincide are merged. The one nearer the origin is kept, so that the
            // outline never claims a force that the ship lacks.
            corners.remove(if from.norm() < to.norm() {
                (index + 1) % corners.len()
            } else {
                index
            });
            continue;
        };
        let furthest = allocator.support(outward, &mut basis);
        if (furthest - from).dot(&outward) > precision {
            corners.insert(index + 1, furthest);
        } else {
            index += 1;
        }
    }
    corners
}

impl Turn {
    fn toward(allocator: &Allocator, side: f64) -> Self {
        let most = allocator.most_torque(side);
        let pure = |torque: f64| Load { force: Vector::zeros(), torque: side * torque };
        // A far weaker couple than this would take more than ten times as long over a turn.
        let couple = allocator.furthest_along(pure(most)).torque.abs();
        if couple >= PRECISION * most {
            return Self { torque: couple, stray: Vector::zeros() };
        }
        // The first half of the torque comes from the thrusters that push least for it.
        let half = allocator.load(&allocator.with_stray(pure(most / 2.0), &mut Basis::default()));
        let whole = allocator.furthest_along(Load { force: half.force * 2.0, ..pure(most) });
        Self { torque: whole.torque.abs().max(most / 2.0), stray: half.force / (most / 2.0) }
    }
}
