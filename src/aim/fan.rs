//! A survey's shots, at even angles all round, stored for vector instructions.

use multiversion::multiversion;

use super::cell::Cell;
use super::problem::Problem;
use crate::integrate::batch::Batch;
use crate::integrate::columns::EventFilter;
use crate::integrate::schemes::{Bodies, rk4};
use crate::math;
use crate::physics::{Motion, State, Vector, left_of, nearest_on_segment, squared_length, unit};

/// Shots in the fan: whole vectors on any processor, and enough that a cell is nearly straight.
const RAYS: usize = 32;
pub(super) const CELLS: usize = RAYS - 1;
pub(super) const CELL_ANGLE: f64 = std::f64::consts::TAU / CELLS as f64;
/// How far the true front may stand out from a cell's edge, as a fraction of that edge. A circle
/// does by a fortieth; wind and drag sharpen parts of the front to several times that.
pub(super) const BULGE: f64 = 0.25;

pub(super) fn angle_of(problem: &Problem, ray: f64) -> f64 {
    problem.unknown.range()[0] + ray * CELL_ANGLE
}

/// One vector for each ray, as an array of x and an array of y, so that loops are vectorised.
type Columns = [[f64; RAYS]; 2];

#[inline(always)]
fn get(columns: &Columns, ray: usize) -> Vector {
    Vector::new(columns[0][ray], columns[1][ray])
}

/// Unlike a swarm it allocates nothing, which matters when a survey takes a few microseconds.
pub(super) struct Fan {
    /// Positions relative to the target.
    pub offsets: Columns,
    velocities: Columns,
    /// Only a fan with lift has these, in rad/s.
    spins: Option<[f64; RAYS]>,
    /// The rate at which the engine damps the spin, in 1/s.
    angular_damping: f64,
    /// Where the target was at the latest coarse step.
    target: Vector,
}

impl Fan {
    pub fn new(problem: &Problem) -> Self {
        let (aim, turn) = (problem.aim, unit(CELL_ANGLE));
        let (speed, target) = (problem.shot(0.0).speed, problem.target_at(0.0));
        let mut barrel = unit(angle_of(problem, 0.0)) * speed;
        let [mut offsets, mut velocities] = [[[0.0; RAYS]; 2]; 2];
        for ray in 0..RAYS {
            let tip = aim.tip(angle_of(problem, ray as f64));
            [offsets[0][ray], offsets[1][ray]] = (tip.position - target).into();
            [velocities[0][ray], velocities[1][ray]] = (tip.velocity + barrel).into();
            barrel = barrel * turn.x + left_of(barrel) * turn.y;
        }
        let model = problem.predictor.stepper.model;
        let cap = model.and_then(|model| model.spin_cap).map_or(f64::INFINITY, f64::from);
        let spin = aim.muzzle.spin.min(cap).max(-cap);
        let spins = (!problem.dependence.is_empty()).then_some([spin; RAYS]);
        let angular_damping = model.map_or(0.0, |model| model.angular_damping.into());
        Self { offsets, velocities, spins, angular_damping, target }
    }

    #[inline(always)]
    fn state(&self, ray: usize) -> State {
        let (position, velocity) = (get(&self.offsets, ray), get(&self.velocities, ray));
        State { position, velocity, heading: 0.0, spin: 0.0 }
    }

    pub fn to_batch(&self) -> Batch {
        Batch::new(&std::array::from_fn::<_, RAYS, _>(|ray| {
            let (state, spin) = (self.state(ray), self.spins.map_or(0.0, |spins| spins[ray]));
            State { position: state.position + self.target, spin, ..state }
        }))
    }

    #[inline(always)]
    fn set(&mut self, ray: usize, state: &State, shift: Vector) {
        [self.offsets[0][ray], self.offsets[1][ray]] = (state.position + shift).into();
        [self.velocities[0][ray], self.velocities[1][ray]] = state.velocity();
    }

    /// Flies the same shots in `batch` on the exact path, while the target moves to `target`.
    pub fn follow(&mut self, batch: &mut Batch, problem: &Problem, ticks: u64, target: Vector) {
        for _ in 0..ticks {
            batch.advance(&problem.predictor.stepper, Default::default(), &EventFilter::default());
        }
        (0..RAYS).for_each(|ray| self.set(ray, &batch.states.get(ray), -target));
    }

    /// The cell that two neighbouring rays have swept since they were at `old`.
    #[inline(always)]
    pub fn cell(&self, old: &Columns, cell: usize) -> Cell {
        let new = [get(&self.offsets, cell), get(&self.offsets, cell + 1)];
        Cell { old: [get(old, cell), get(old, cell + 1)], new }
    }

    /// Whether the whole front has left the target behind for good, all on the same side.
    pub fn has_escaped(&self, problem: &Problem) -> bool {
        let Some(escape) = problem.escape.filter(|it| it.down.is_some()) else { return false };
        let clearance = |ray: usize| escape.clearance(get(&self.offsets, ray), &self.state(ray)).x;
        // The middle shot goes straight up and is the last to come down, so it is asked first.
        let middle = clearance(RAYS / 2);
        let width = |cell: usize| (get(&self.offsets, cell + 1) - get(&self.offsets, cell)).norm();
        middle != 0.0 && (0..CELLS).all(|i| clearance(i) * middle.signum() > BULGE * width(i))
    }
}

/// Takes one RK4 step, during which the target moves to `target`.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
pub(super) fn coarse_step(fan: &mut Fan, motion: &Motion, seconds: f64, target: Vector) {
    let shift = std::mem::replace(&mut fan.target, target) - target;
    if let Some(mut spins) = fan.spins {
        // Half of the engine's damping comes before the step, and half after it.
        let kept = math::exp(-fan.angular_damping * seconds / 2.0);
        for (ray, spin) in spins.iter_mut().enumerate() {
            let after = rk4(motion, &fan.state(ray).with_spin(*spin * kept), seconds);
            fan.set(ray, &after, shift);
            *spin = after.spin * kept;
        }
        fan.spins = Some(spins);
        return;
    }
    let motion = motion.assume_plain();
    // Two shots in each vector lane give the processor work to do while a square root is taken.
    for lane in 0..RAYS / 2 {
        let before = Bodies([fan.state(lane), fan.state(lane + RAYS / 2)]);
        for (row, after) in rk4(&motion, &before, seconds).0.iter().enumerate() {
            fan.set(lane + row * RAYS / 2, after, shift);
        }
    }
}

/// For each cell since `old`: its new edge's squared distance from the target, and whether the cell
/// covers the target.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
pub(super) fn measure(fan: &Fan, old: &Columns) -> ([f64; CELLS], [bool; CELLS]) {
    let (mut squares, mut covered) = ([0.0; CELLS], [false; CELLS]);
    for index in 0..CELLS {
        let cell = fan.cell(old, index);
        squares[index] = squared_length(nearest_on_segment(cell.new[0], cell.new[1]).0);
        covered[index] = cell.covers_origin();
    }
    (squares, covered)
}
