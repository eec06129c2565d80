//! The vectorised loop for swarms with spin, lift or attractors.
//!
//! The plain loop takes each body through a whole tick, which cannot be vectorised once the tick
//! has a choice of law or a list of attractors in it. Here each force is one short loop over many
//! bodies, and the choices stay outside. The arithmetic is a single body's, so the bits are too.

use multiversion::multiversion;

use super::columns::{EventCandidate, EventFilter, PerMember, StateColumns};
use super::schemes::States;
use crate::physics::{
    Ball, Dependence, Drag, DragLaw, FieldAt, Forces, Motion, SpinForce, SpinLaw, State, Vector,
};

/// What the forces may depend on in this loop.
pub(crate) const SUPPORTED: Dependence = Dependence::SPIN.union(Dependence::POSITION);
/// Bodies per pass: enough to hide a square root's wait, and few enough to stay in cache.
const WIDTH: usize = 16;

/// The states of one pass, by column: x, y, vx, vy, heading and spin.
#[derive(Clone, Copy)]
pub(crate) struct Wide([[f64; WIDTH]; 6]);

impl Wide {
    #[inline(always)]
    fn get(&self, i: usize) -> State {
        let [x, y, vx, vy, heading, spin] = &self.0;
        State {
            position: Vector::new(x[i], y[i]),
            velocity: Vector::new(vx[i], vy[i]),
            heading: heading[i],
            spin: spin[i],
        }
    }
}

impl States for Wide {
    #[inline(always)]
    fn rate(&self, motion: &Motion, _elapsed: f64) -> Self {
        let Forces { drag, wind, field, .. } = motion.forces;
        // What is ignored here depends on more than `SUPPORTED`, so it is absent.
        let FieldAt { attractors, wind: _, fins: _, custom: _, time: _ } = field;
        let Drag { k: _, linear: _, side_drag: _, law: _, spin: lift, spin_decay } = drag;
        let (mut ax, mut ay) = ([0.0; WIDTH], [0.0; WIDTH]);
        // Each arm names its law again, as a constant, so that its loop has no branch.
        macro_rules! drag_with {
            ($spin:expr) => {{
                let drag = Drag { side_drag: 0.0, law: DragLaw::Quadratic, spin: $spin, ..drag };
                for i in 0..WIDTH {
                    [ax[i], ay[i]] = (motion.held + drag.on(&self.get(i), wind)).into();
                }
            }};
        }
        match lift {
            None => drag_with!(None),
            Some(force) => {
                let with = |law: SpinLaw| Some(SpinForce { law, ..force });
                match force.law {
                    SpinLaw::Proportional(lift) => drag_with!(with(SpinLaw::Proportional(lift))),
                    SpinLaw::Ball(Ball::Golf) => drag_with!(with(SpinLaw::Ball(Ball::Golf))),
                    SpinLaw::Ball(Ball::Baseball) => {
                        drag_with!(with(SpinLaw::Ball(Ball::Baseball)))
                    }
                }
            }
        }
        let [x, y, vx, vy, _, spin] = &self.0;
        for attractor in attractors {
            for i in 0..WIDTH {
                let pull = attractor.pull(Vector::new(x[i], y[i]));
                (ax[i], ay[i]) = (ax[i] + pull.x, ay[i] + pull.y);
            }
        }
        let mut angular = [motion.angular; WIDTH];
        if spin_decay != 0.0 {
            for (i, angular) in angular.iter_mut().enumerate() {
                *angular += drag.spin_rate(&self.get(i), wind);
            }
        }
        Self([*vx, *vy, ax, ay, *spin, angular])
    }

    #[inline(always)]
    fn advanced(&self, rates: &Self, time: f64) -> Self {
        let mut moved = [[0.0; WIDTH]; 6];
        let sources = self.0.as_flattened().iter().zip(rates.0.as_flattened());
        for (moved, (value, rate)) in moved.as_flattened_mut().iter_mut().zip(sources) {
            *moved = value + rate * time;
        }
        Self(moved)
    }

    #[inline(always)]
    fn moving_as(&self, moving: &Self) -> Self {
        let ([_, _, ax, ay, _, angular], [_, _, vx, vy, _, spin]) = (&self.0, &moving.0);
        Self([*vx, *vy, *ax, *ay, *spin, *angular])
    }
}

/// [`StateColumns::advance_each`] for a `step` of many bodies at once.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn advance_wide<Step: Fn(&Wide) -> Wide>(
    columns: &mut StateColumns,
    filter: &EventFilter,
    candidates: &mut PerMember<EventCandidate>,
    step: Step,
) {
    let filter = *filter;
    let (mut parts, flying) = columns.parts_mut();
    let mut old = Wide([[0.0; WIDTH]; 6]);
    for (pass, flying) in flying.chunks(WIDTH).enumerate() {
        let (start, count) = (pass * WIDTH, flying.len().min(WIDTH));
        if !flying.iter().fold(false, |any, &flies| any | flies) {
            continue;
        }
        for (old, part) in old.0.iter_mut().zip(&parts) {
            old[..count].copy_from_slice(&part[start..][..count]);
        }
        // In a short pass this also steps leftovers past `count`, which nothing reads.
        let new = step(&old);
        for (new, part) in new.0.iter().zip(&mut parts) {
            for ((value, &new), &flies) in part[start..].iter_mut().zip(new).zip(flying) {
                *value = if flies { new } else { *value };
            }
        }
        let mut picked = [false; WIDTH];
        for (i, picked) in picked.iter_mut().enumerate() {
            *picked = filter.picks(&old.get(i), &new.get(i));
        }
        if picked != [false; WIDTH] {
            let members = (0..count).filter(|&i| picked[i] && flying[i]);
            candidates.extend(members.map(|i| EventCandidate {
                member: start + i,
                before: old.get(i),
                touched: false,
            }));
        }
    }
}
