//! The one description of what acts on a body.
//!
//! [`Forces::add_to`] sums every force that is a function of the state. The hand-written schemes,
//! the engines and the previews all call it. [`Forces::dependence`] says which parts of the state
//! that sum reads, and every fast path is chosen from its answer.

use super::{Drag, DragLaw, FieldAt, Load, State, Vector, unit};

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
    torque: f64,
    acceleration: f64,
    angular_acceleration: f64,
}

/// All that acts on one body during one tick, apart from gravity and a held load.
#[derive(Clone, Copy)]
pub(crate) struct Forces<'a> {
    pub drag: Drag,
    /// The steady wind, in m/s.
    pub wind: Vector,
    pub field: FieldAt<'a>,
    scale: Scale,
}

impl<'a> Forces<'a> {
    /// The forces on a body of `mass` kg and `inertia` kg·m², in newtons and N·m.
    #[inline]
    pub fn new(drag: Drag, wind: Vector, field: FieldAt<'a>, mass: f64, inertia: f64) -> Self {
        let scale =
            Scale { force: 1.0, torque: 1.0, acceleration: mass, angular_acceleration: inertia };
        Self { drag, wind, field, scale }
    }

    /// The same forces as accelerations. Dividing the constants once spares a division in each
    /// evaluation.
    #[inline]
    pub fn per_mass(self) -> Self {
        let Scale { acceleration: mass, angular_acceleration: inertia, .. } = self.scale;
        let (force, torque) = (1.0 / mass, 1.0 / inertia);
        let scale = Scale { force, torque, acceleration: 1.0, angular_acceleration: 1.0 };
        Self { drag: self.drag.per_mass(mass), scale, ..self }
    }

    /// The wind at `position`, `elapsed` seconds into the tick, in m/s.
    #[inline(always)]
    pub fn wind_at(&self, position: Vector, elapsed: f64) -> Vector {
        match self.field.wind {
            Some(local) => self.wind + local(position, self.field.time + elapsed),
            None => self.wind,
        }
    }

    /// `held`, plus the force and torque on a body in `state`, `elapsed` seconds into the tick.
    #[inline(always)]
    pub fn add_to(&self, held: Load, state: &State, elapsed: f64) -> Load {
        let FieldAt { attractors, wind: _, fins, custom, time } = self.field;
        let (scale, wind) = (self.scale, self.wind_at(state.position, elapsed));
        let mut total = Load { force: held.force + self.drag.on(state, wind), ..held };
        if self.drag.spin_decay != 0.0 {
            total.torque += self.drag.spin_rate(state, wind) * scale.angular_acceleration;
        }
        for attractor in attractors {
            total.force += attractor.pull(state.position) * scale.acceleration;
        }
        let mut add = |load: Load| {
            total.force += load.force * scale.force;
            total.torque += load.torque * scale.torque;
        };
        if !fins.is_empty() {
            let nose = unit(state.heading);
            for fin in fins {
                let placed = fin.placed(state, nose);
                add(fin.placed_load(&placed, self.wind_at(state.position + placed.arm, elapsed)));
            }
        }
        if let Some(custom) = custom {
            add(custom(state, time + elapsed));
        }
        total
    }

    /// What [`Self::add_to`] reads. The patterns have no `..`, so that a new force does not
    /// compile until it is classed here.
    #[inline]
    pub fn dependence(&self) -> Dependence {
        let Self { drag, wind: _, field, scale: _ } = self;
        let Drag { k: _, linear: _, side_drag, law, spin, spin_decay } = drag;
        let FieldAt { attractors, wind, fins, custom, time: _ } = field;
        let when = |acts: bool, inputs| if acts { inputs } else { Dependence::empty() };
        when(*side_drag != 0.0, Dependence::HEADING)
            | when(*law != DragLaw::Quadratic, Dependence::AXES)
            | when(spin.is_some() || *spin_decay != 0.0, Dependence::SPIN)
            | when(!attractors.is_empty(), Dependence::POSITION)
            | when(wind.is_some(), Dependence::POSITION | Dependence::TIME)
            | when(!fins.is_empty(), Dependence::HEADING | Dependence::SPIN)
            | when(custom.is_some(), Dependence::all())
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
    use crate::physics::{Attractor, CustomForce, Field, Fin, WindField, shared};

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
        let attractors = shared(&[Attractor::new([0.0, 0.0], 50.0)?]);
        let fins = shared(&[Fin::new([-1.0, 0.0], 0.5, 1.2)?]);
        let wind = Some(WindField::new(|[x, _], time| [x, time]));
        let reads_all = CustomForce::new(|it, time| [it.heading + it.spin, it.position.x + time]);
        for (drag, field) in [
            (plain, &none),
            (plain.with_side_drag(0.3)?, &none),
            (plain.with_lift(1.0, 0.1, 1.2)?, &none),
            (plain.with_spin_decay(0.1)?, &none),
            (plain, &Field { attractors, ..none.clone() }),
            (plain, &Field { fins, ..none.clone() }),
            (plain, &Field { wind, ..none.clone() }),
            (plain, &Field { custom: Some(reads_all), ..none.clone() }),
        ] {
            let forces = Forces::new(drag, Vector::y(), field.at(0.0), 2.0, 3.0);
            assert_eq!(forces.dependence() - Dependence::AXES, observed(&forces), "{drag:?}");
        }
        Ok(())
    }
}
