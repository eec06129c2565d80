//! Drag laws: forces that are functions of the state.

use super::{State, Vector, left_of, squared_length, unit};
use crate::error::{Result, non_negative, positive};

named_choice! {
    /// How drag depends on u, the velocity relative to the wind.
    DragLaw {
        /// -k·|u|·u: the real thing.
        #[default]
        Quadratic = "quadratic",
        /// (-k·ux², -k·uy²): a common mistake, kept so that it can be seen. It has no sign, so it
        /// speeds up leftward and falling motion.
        PerAxis = "per-axis",
    }
}

/// A body's drag. The default is none.
///
/// ```
/// use dragline::{Drag, State};
///
/// let falling = State::default().with_velocity([0.0, -10.0]);
/// assert_eq!(Drag::quadratic(0.02)?.force(&falling, [0.0, 0.0]), [0.0, 2.0]);
/// # Ok::<(), dragline::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Drag {
    pub(crate) k: f64,
    pub(crate) side_drag: f64,
    pub(crate) law: DragLaw,
}

impl Drag {
    /// The force -k·|u|·u, with `k` in kg/m.
    pub fn quadratic(k: f64) -> Result<Self> {
        Ok(Self { k: non_negative("drag", k)?, ..Self::default() })
    }

    /// Quadratic drag on a sphere: k = ρ·Cd·π·r²/2, with `radius` in m and `air_density` in kg/m³.
    pub fn sphere(drag_coefficient: f64, radius: f64, air_density: f64) -> Result<Self> {
        let area = std::f64::consts::PI * positive("radius", radius)?.powi(2);
        let density = non_negative("air_density", air_density)?;
        Self::quadratic(density * non_negative("drag_coefficient", drag_coefficient)? * area / 2.0)
    }

    /// The law's constant, in kg/m.
    pub fn k(&self) -> f64 {
        self.k
    }

    validated_fields! {
        /// A keel's constant, in kg/m: extra quadratic drag on the motion across the nose.
        side_drag, with_side_drag, non_negative;
    }

    settings! {
        /// Which formula gives the force.
        law, with_law: DragLaw;
    }

    /// The world-frame force on a body in `state`, in newtons. `wind` is in m/s.
    pub fn force(&self, state: &State, wind: impl Into<[f64; 2]>) -> [f64; 2] {
        self.against(state.velocity - Vector::from(wind.into()), state.heading).into()
    }

    /// The force for the velocity `airspeed` relative to the wind.
    #[inline(always)]
    pub(crate) fn against(&self, airspeed: Vector, heading: f64) -> Vector {
        let hull = match self.law {
            DragLaw::Quadratic => airspeed * (-self.k * squared_length(airspeed).sqrt()),
            DragLaw::PerAxis => airspeed.component_mul(&airspeed) * -self.k,
        };
        if self.side_drag == 0.0 {
            return hull;
        }
        let beam = left_of(unit(heading));
        let sideways = airspeed.dot(&beam);
        hull - beam * (self.side_drag * sideways.abs() * sideways)
    }

    /// The same law, giving an acceleration in place of a force.
    pub(crate) fn per_mass(self, mass: f64) -> Self {
        Self { k: self.k / mass, side_drag: self.side_drag / mass, ..self }
    }

    /// Whether the force is -k·|u|·u and nothing else.
    pub(crate) fn is_plain(&self) -> bool {
        self.law == DragLaw::Quadratic && self.side_drag == 0.0
    }

    /// This drag with the law and the keel as constants, so that a loop has no branch on them.
    #[inline(always)]
    pub(crate) fn assume_plain(self) -> Self {
        Self { k: self.k, side_drag: 0.0, law: DragLaw::Quadratic }
    }
}
