//! The one description of what acts on a body.
//!
//! [`Forces::add_to`] sums every force that is a function of the state. The hand-written schemes,
//! the engines and the previews all call it. [`Forces::dependence`] says which parts of the state
//! that sum reads, and every fast path is chosen from its answer.

use super::{Drag, DragLaw, FieldAt, Load, State, Vector};

bitflags::bitflags! {
    /// What the forces on a body depend on, apart from its velocity through the air.
    ///
    /// With none of these, the only force is drag directly against that velocity.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Dependence: u8 {
        const HEADING = 1;
        const SPIN = 1 << 1;
        const POSITION = 1 << 2;
        const TIME = 1 << 3;
        /// The directions of the world's axes.
        const AXES = 1 << 4;
    }
}

/// What each kind of term is multiplied by, so that one sum can give a load or an acceleration.
#[derive(Clone, Copy)]
struct Scale {
    force: f64,
    acceleration: f64,
}

/// All that acts on one body during one tick, apart from gravity and a held load.
#[derive(Clone, Copy)]
pub(crate) struct Forces<'a> {
    pub drag: Drag,
    /// In m/s.
    pub wind: Vector,
    pub field: FieldAt<'a>,
    scale: Scale,
}

impl<'a> Forces<'a> {
    /// The forces on a body of `mass` kg, in newtons.
    #[inline]
    pub fn new(drag: Drag, wind: Vector, field: FieldAt<'a>, mass: f64) -> Self {
        Self { drag, wind, field, scale: Scale { force: 1.0, acceleration: mass } }
    }

    /// The same forces as accelerations. Dividing the constants once spares a division in each
    /// evaluation.
    #[inline]
    pub fn per_mass(self) -> Self {
        let mass = self.scale.acceleration;
        let scale = Scale { force: 1.0 / mass, acceleration: 1.0 };
        Self { drag: self.drag.per_mass(mass), scale, ..self }
    }

    /// `held`, plus the force and torque on a body in `state`, `elapsed` seconds into the tick.
    #[inline(always)]
    pub fn add_to(&self, held: Load, state: &State, elapsed: f64) -> Load {
        let FieldAt { attractors, custom, time } = self.field;
        let mut total = Load { force: held.force + self.drag.on(state, self.wind), ..held };
        for attractor in attractors {
            total.force += attractor.pull(state.position) * self.scale.acceleration;
        }
        if let Some(custom) = custom {
            total.force += Vector::from(custom(state, time + elapsed)) * self.scale.force;
        }
        total
    }

    /// What [`Self::add_to`] reads. The patterns have no `..`, so that a new force does not
    /// compile until it is classed here.
    #[inline]
    pub fn dependence(&self) -> Dependence {
        let Self { drag, wind: _, field, scale: _ } = self;
        let Drag { k: _, linear: _, side_drag, law, spin } = drag;
        let FieldAt { attractors, custom, time: _ } = field;
        let terms = [
            (*side_drag != 0.0, Dependence::HEADING),
            (*law != DragLaw::Quadratic, Dependence::AXES),
            (spin.is_some(), Dependence::SPIN),
            (!attractors.is_empty(), Dependence::POSITION),
            (custom.is_some(), Dependence::all()),
        ];
        terms.into_iter().filter(|(acts, _)| *acts).map(|(_, inputs)| inputs).collect()
    }

    /// The same forces, where [`Self::dependence`] is empty. What is absent becomes a constant,
    /// so that a loop over bodies has no branch and can be vectorised.
    #[inline(always)]
    pub fn assume_plain(self) -> Self {
        let Drag { k, linear, .. } = self.drag;
        Self { drag: Drag { k, linear, ..Drag::default() }, field: FieldAt::default(), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Result;
    use crate::physics::{Attractor, CustomForce, Field};

    /// What changes the load, found by changing one input at a time.
    fn observed(forces: &Forces) -> Dependence {
        let state =
            State::at([3.0, 4.0]).with_velocity([5.0, 1.0]).with_heading(0.3).with_spin(2.0);
        let load = |state: State, elapsed| forces.add_to(Load::default(), &state, elapsed);
        let changes = [
            (load(state.with_heading(1.0), 0.0), Dependence::HEADING),
            (load(state.with_spin(9.0), 0.0), Dependence::SPIN),
            (load(State { position: Vector::x(), ..state }, 0.0), Dependence::POSITION),
            (load(state, 1.0), Dependence::TIME),
        ];
        let usual = load(state, 0.0);
        changes.into_iter().filter(|(load, _)| *load != usual).map(|(_, input)| input).collect()
    }

    #[test]
    fn each_force_is_classed_by_what_it_reads() -> Result<()> {
        let (plain, none) = (Drag::quadratic(0.1)?.with_linear(0.2)?, Field::default());
        let planet = Field::new(&[Attractor::new([0.0, 0.0], 50.0)?], None);
        let reads_all = CustomForce::new(|it, time| [it.heading + it.spin, it.position.x + time]);
        for (drag, field) in [
            (plain, &none),
            (plain.with_side_drag(0.3)?, &none),
            (plain.with_lift(1.0, 0.1, 1.2)?, &none),
            (plain, &planet),
            (plain, &Field::new(&[], Some(&reads_all))),
        ] {
            let forces = Forces::new(drag, Vector::y(), field.at(0.0), 2.0);
            assert_eq!(forces.dependence() - Dependence::AXES, observed(&forces), "{drag:?}");
        }
        Ok(())
    }
}
