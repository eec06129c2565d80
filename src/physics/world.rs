//! What all bodies share: gravity, wind, and how time is stepped.

use super::Vector;
use crate::error::{Result, finite_vector, positive, require};

named_choice! {
    /// What moves the bodies through a tick.
    Integrator {
        /// Real Rapier bodies (f32), with drag added as a force before each step. First order.
        #[default]
        Rapier = "rapier",
        /// Real Rapier bodies, given the velocity and force that make the step land on an
        /// accurate one. Its error is f32's rounding.
        RapierCorrected = "rapier-corrected",
        /// Move with the old velocity, then update it. First order. Also read as `euler` and
        /// `forward-euler`.
        ExplicitEuler = "explicit-euler",
        /// Update the velocity, then move with it. First order. Also read as `euler-cromer` and
        /// `symplectic-euler`.
        SemiImplicitEuler = "semi-implicit-euler",
        /// Move with the mean of the old and new velocities. Exact without drag, else first order.
        AveragedEuler = "averaged-euler",
        /// Explicit midpoint. Second order.
        Midpoint = "midpoint",
        /// Classical Runge-Kutta. Fourth order.
        Rk4 = "rk4",
        /// Velocity Verlet. Second order, and it keeps an orbit's energy.
        Verlet[8] = "verlet",
        /// Error-controlled steps inside each tick: the truth that errors are measured against.
        Reference[7] = "reference",
    }
}

impl Integrator {
    /// Whether Rapier moves the bodies, rather than a hand-written scheme.
    pub fn is_engine(self) -> bool {
        matches!(self, Self::Rapier | Self::RapierCorrected)
    }

    /// Whether it stays stable and accurate however stiff the drag is.
    pub(crate) fn is_error_controlled(self) -> bool {
        matches!(self, Self::RapierCorrected | Self::Reference)
    }
}

/// Gravity, wind, and how time is stepped.
///
/// The default is Rapier's: 9.81 m/s² downward, 60 Hz, 4 substeps, and no wind.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct World {
    pub(crate) gravity: Vector,
    pub(crate) wind: Vector,
    pub(crate) tick_rate: f64,
    pub(crate) substeps: u32,
    pub(crate) integrator: Integrator,
}

impl Default for World {
    fn default() -> Self {
        Self {
            gravity: Vector::new(0.0, -9.81),
            wind: Vector::zeros(),
            tick_rate: 60.0,
            substeps: 4,
            integrator: Integrator::default(),
        }
    }
}

impl World {
    /// In m/s².
    pub fn gravity(&self) -> [f64; 2] {
        self.gravity.into()
    }

    /// Sets [`Self::gravity`].
    pub fn with_gravity(self, gravity: impl Into<[f64; 2]>) -> Result<Self> {
        Ok(Self { gravity: finite_vector("gravity", gravity)?, ..self })
    }

    /// The velocity of the air, or of the water, in m/s.
    pub fn wind(&self) -> [f64; 2] {
        self.wind.into()
    }

    /// Sets [`Self::wind`].
    pub fn with_wind(self, wind: impl Into<[f64; 2]>) -> Result<Self> {
        Ok(Self { wind: finite_vector("wind", wind)?, ..self })
    }

    validated_fields! {
        /// Ticks per second, up to 100,000.
        tick_rate, with_tick_rate, valid_tick_rate;
    }

    /// Rapier's `num_solver_iterations`, from 1 to 1,000. The hand-written schemes ignore it.
    pub fn substeps(&self) -> u32 {
        self.substeps
    }

    /// Sets [`Self::substeps`].
    pub fn with_substeps(self, substeps: u32) -> Result<Self> {
        let valid = (1..=1000).contains(&substeps);
        require(valid, "substeps", substeps.into(), "from 1 to the limit of 1,000")?;
        Ok(Self { substeps, ..self })
    }

    settings! {
        /// What moves the bodies.
        integrator, with_integrator: Integrator;
    }

    /// The length of a tick, in seconds.
    pub fn dt(&self) -> f64 {
        1.0 / self.tick_rate
    }

    /// How many ticks start before `seconds`.
    ///
    /// Tick k starts at k / `tick_rate`. That quotient decides, because `seconds` × `tick_rate`
    /// can round to the wrong side of a whole number.
    pub fn ticks_in(&self, seconds: f64) -> u64 {
        let near = ((seconds * self.tick_rate) as u64).min(1 << 52);
        let mut candidates = near.saturating_sub(1)..near + 2;
        candidates.find(|&tick| tick as f64 / self.tick_rate >= seconds).unwrap_or(near)
    }

    /// c in x' = x + v·dt + c·a·dt²: how much of a held acceleration a tick turns into distance.
    pub(crate) fn acceleration_share(&self) -> f64 {
        let substeps = f64::from(self.substeps);
        match self.integrator {
            Integrator::Rapier => (substeps + 1.0) / (2.0 * substeps),
            Integrator::ExplicitEuler => 0.0,
            Integrator::SemiImplicitEuler => 1.0,
            _ => 0.5,
        }
    }
}

fn valid_tick_rate(name: &'static str, rate: f64) -> Result<f64> {
    require(rate.is_nan() || rate <= 1e5, name, rate, "at most the limit of 100,000 Hz")?;
    positive(name, rate)
}
