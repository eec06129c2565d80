//! Drag laws: forces that are functions of the state.

use super::{Ball, SpinForce, SpinLaw, State, Vector, left_of, squared_length, unit};
use crate::error::{Result, finite, non_negative, positive};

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

/// What the air does to a body: drag, and lift from spin. The default is none.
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
#[cfg_attr(feature = "serde", serde(from = "saved::Drag", into = "saved::Drag"))]
pub struct Drag {
    pub(crate) k: f64,
    pub(crate) side_drag: f64,
    pub(crate) law: DragLaw,
    pub(crate) linear: f64,
    pub(crate) spin: Option<SpinForce>,
    pub(crate) spin_decay: f64,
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

    /// A real ball's drag and lift. Give it [`Ball::radius`], or another size in your own units.
    pub fn ball(ball: Ball, radius: f64, air_density: f64) -> Result<Self> {
        let sphere = Self::sphere(ball.drag_coefficient(), radius, air_density)?;
        sphere.with_spin_law(SpinLaw::Ball(ball), radius, air_density)
    }

    /// Adds lift from spin, at right angles to the airflow: to its left for anticlockwise spin.
    ///
    /// The lift coefficient is `lift` × S, where S is the speed of the rim over the airspeed.
    /// About 1 suits most balls. It takes the place of a [`Self::ball`]'s own response to spin.
    pub fn with_lift(self, lift: f64, radius: f64, air_density: f64) -> Result<Self> {
        self.with_spin_law(SpinLaw::Proportional(finite("lift", lift)?), radius, air_density)
    }

    fn with_spin_law(self, law: SpinLaw, radius: f64, air_density: f64) -> Result<Self> {
        let air = Self::sphere(1.0, radius, air_density)?.k;
        let acts = air > 0.0 && law != SpinLaw::Proportional(0.0);
        Ok(Self { spin: acts.then_some(SpinForce { law, air, radius }), ..self })
    }

    /// b, in kg/s, of a further force -b·u: the drag of slow motion through a thick fluid.
    pub fn linear(&self) -> f64 {
        self.linear
    }

    /// Sets [`Self::linear`].
    pub fn with_linear(self, linear: f64) -> Result<Self> {
        Ok(Self { linear: non_negative("linear_drag", linear)?, ..self })
    }

    /// The law's constant with no spin, in kg/m.
    pub fn k(&self) -> f64 {
        self.k
    }

    validated_fields! {
        /// A keel's constant, in kg/m: extra quadratic drag on the motion across the nose.
        side_drag, with_side_drag, non_negative;
        /// c in w' = -c·|u|·w: the fraction of its spin that a body loses for each metre that it
        /// travels through the air. A golf ball's is about 0.001.
        spin_decay, with_spin_decay, non_negative;
    }

    settings! {
        /// Which formula gives the force.
        law, with_law: DragLaw;
    }

    /// The world-frame force on a body in `state`, lift included, in newtons. `wind` is in m/s.
    pub fn force(&self, state: &State, wind: impl Into<[f64; 2]>) -> [f64; 2] {
        self.on(state, wind.into().into()).into()
    }

    /// The part of [`Self::force`] that is lift, in newtons.
    pub fn lift(&self, state: &State, wind: impl Into<[f64; 2]>) -> [f64; 2] {
        let airspeed = state.velocity - Vector::from(wind.into());
        let across = left_of(airspeed).try_normalize(0.0).unwrap_or_default();
        (across * self.of_spin(airspeed, state.spin).dot(&across)).into()
    }

    #[inline(always)]
    pub(crate) fn on(&self, state: &State, wind: Vector) -> Vector {
        let airspeed = state.velocity - wind;
        let without_spin = self.against(airspeed, state.heading);
        match self.spin {
            Some(_) => without_spin + self.of_spin(airspeed, state.spin),
            None => without_spin,
        }
    }

    /// The rate at which the air changes the spin, in rad/s².
    #[inline(always)]
    pub(crate) fn spin_rate(&self, state: &State, wind: Vector) -> f64 {
        -self.spin_decay * squared_length(state.velocity - wind).sqrt() * state.spin
    }

    /// What `spin` adds to the force.
    #[inline(always)]
    pub(crate) fn of_spin(&self, airspeed: Vector, spin: f64) -> Vector {
        match &self.spin {
            Some(force) => force.on(airspeed, squared_length(airspeed).sqrt(), spin),
            None => Vector::zeros(),
        }
    }

    /// The force with no spin, for the velocity `airspeed` relative to the wind.
    #[inline(always)]
    pub(crate) fn against(&self, airspeed: Vector, heading: f64) -> Vector {
        let hull = match self.law {
            DragLaw::Quadratic => {
                airspeed * (-self.k * squared_length(airspeed).sqrt() - self.linear)
            }
            DragLaw::PerAxis => {
                airspeed.component_mul(&airspeed) * -self.k - airspeed * self.linear
            }
        };
        if self.side_drag == 0.0 {
            return hull;
        }
        let beam = left_of(unit(heading));
        let sideways = airspeed.dot(&beam);
        hull - beam * (self.side_drag * sideways.abs() * sideways)
    }

    /// The same law, giving an acceleration in place of a force.
    #[inline]
    pub(crate) fn per_mass(self, mass: f64) -> Self {
        Self {
            k: self.k / mass,
            side_drag: self.side_drag / mass,
            linear: self.linear / mass,
            spin: self.spin.map(|force| SpinForce { air: force.air / mass, ..force }),
            ..self
        }
    }

    /// The most that the quadratic constant can be, in kg/m. Spin adds less than 1 to a ball's Cd.
    #[inline]
    pub(crate) fn largest_k(&self) -> f64 {
        self.k + self.side_drag + self.spin.map_or(0.0, |force| force.air)
    }
}

/// [`Drag`] as games store it. A binary format cannot take a new field in a struct, but it can take
/// a new variant, so the spin decay is stored with the law.
#[cfg(feature = "serde")]
mod saved {
    use super::{DragLaw, SpinForce};

    #[derive(serde::Serialize, serde::Deserialize)]
    pub(super) struct Drag {
        k: f64,
        side_drag: f64,
        law: Law,
        linear: f64,
        spin: Option<SpinForce>,
    }

    #[derive(serde::Serialize, serde::Deserialize)]
    enum Law {
        Quadratic,
        PerAxis,
        WithSpinDecay(DragLaw, f64),
    }

    impl From<super::Drag> for Drag {
        fn from(super::Drag { k, side_drag, law, linear, spin, spin_decay }: super::Drag) -> Self {
            let law = match law {
                _ if spin_decay != 0.0 => Law::WithSpinDecay(law, spin_decay),
                DragLaw::Quadratic => Law::Quadratic,
                DragLaw::PerAxis => Law::PerAxis,
            };
            Self { k, side_drag, law, linear, spin }
        }
    }

    impl From<Drag> for super::Drag {
        fn from(Drag { k, side_drag, law, linear, spin }: Drag) -> Self {
            let (law, spin_decay) = match law {
                Law::Quadratic => (DragLaw::Quadratic, 0.0),
                Law::PerAxis => (DragLaw::PerAxis, 0.0),
                Law::WithSpinDecay(law, spin_decay) => (law, spin_decay),
            };
            Self { k, side_drag, law, linear, spin, spin_decay }
        }
    }
}
