//! Fins: flat surfaces that each feel the air where they are.

use super::{Load, State, Vector, from_body, left_of, unit};
use crate::error::{Result, finite, finite_vector, non_negative};

/// A flat surface fixed to a body: an arrow's fletching, a wing, a rudder or a weathercock's vane.
///
/// With u the fin's own velocity through the air, t its chord and n its normal, the force is
/// -(ρ·A/2)·(`lift_slope`·|u·t| + `drag_coefficient`·|u·n|)·(u·n)·n. It acts where the fin is, so
/// a fin behind the centre of mass turns the body into the airflow and damps its spin.
///
/// ```
/// use dragline::{Body, Fin, Integrator, Predictor, State, World};
///
/// let arrow = Body::new(0.025)?.with_inertia(0.0012)?;
/// let fletching = Fin::new([-0.35, 0.0], 0.004, 1.225)?;
/// let world = World::default().with_integrator(Integrator::Rk4);
/// let launch = State::default().launched(40.0, 0.5).with_heading(0.5);
/// let later = Predictor::new(&world, &arrow).with_fins(&[fletching]).predict(launch)?.nth(179);
///
/// let (later, [vx, vy]) = later.map(|state| (state, state.velocity())).unwrap();
/// assert!(vy < 0.0 && (later.heading() - vy.atan2(vx)).abs() < 0.01); // It falls point first.
/// # Ok::<(), dragline::Error>(())
/// ```
#[doc(alias("wing", "rudder", "fletching", "aerofoil", "airfoil"))]
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Fin {
    // Saves store these fields by name and by position, so none may be renamed or moved.
    at: Vector,
    angle: f64,
    /// The unit vector at `angle`.
    chord: Vector,
    area: f64,
    air_density: f64,
    lift_slope: f64,
    drag_coefficient: f64,
}

/// A fin on a body in some state, in world axes.
pub(crate) struct PlacedFin {
    /// From the centre of mass to the fin, in metres.
    pub arm: Vector,
    pub chord: Vector,
    /// The fin's velocity, in m/s.
    pub velocity: Vector,
}

impl Fin {
    /// A fin of `area` m² with its chord along the nose, in a fluid of `air_density` kg/m³. `at`
    /// is `[forward, left]` from the centre of mass, in metres.
    pub fn new(at: impl Into<[f64; 2]>, area: f64, air_density: f64) -> Result<Self> {
        Ok(Self {
            at: finite_vector("at", at)?,
            angle: 0.0,
            chord: Vector::x(),
            area: non_negative("area", area)?,
            air_density: non_negative("air_density", air_density)?,
            lift_slope: 3.0,
            drag_coefficient: 1.2,
        })
    }

    /// Where it is, as `[forward, left]` from the centre of mass, in metres.
    pub fn at(&self) -> [f64; 2] {
        self.at.into()
    }

    /// In m².
    pub fn area(&self) -> f64 {
        self.area
    }

    /// In kg/m³.
    pub fn air_density(&self) -> f64 {
        self.air_density
    }

    /// The angle of its chord, in radians anticlockwise from the nose.
    pub fn angle(&self) -> f64 {
        self.angle
    }

    /// Sets [`Self::angle`].
    pub fn with_angle(self, angle: f64) -> Result<Self> {
        Ok(Self { angle: finite("angle", angle)?, chord: unit(angle), ..self })
    }

    validated_fields! {
        /// The rise of its lift coefficient for each radian of a small angle of attack; 3 by
        /// default, which suits a stubby fin. A long wing has up to 2π.
        lift_slope, with_lift_slope, non_negative;
        /// Its drag coefficient when it is broadside to the air; 1.2 by default, as a plate has.
        drag_coefficient, with_drag_coefficient, non_negative;
    }

    /// Its force on a body in `state`, and that force's torque about the centre of mass. `wind`
    /// is the wind at the fin, in m/s.
    pub fn load(&self, state: &State, wind: impl Into<[f64; 2]>) -> Load {
        self.placed_load(&self.placed(state, unit(state.heading)), wind.into().into())
    }

    /// The fin on a body in `state`, whose nose is the unit vector `nose`.
    #[inline]
    pub(crate) fn placed(&self, state: &State, nose: Vector) -> PlacedFin {
        let arm = from_body(self.at, nose);
        let velocity = state.velocity + left_of(arm) * state.spin;
        PlacedFin { arm, chord: from_body(self.chord, nose), velocity }
    }

    /// [`Self::load`], for a fin that has been placed.
    #[inline]
    pub(crate) fn placed_load(&self, placed: &PlacedFin, wind: Vector) -> Load {
        let (along, across) = placed.airspeed(wind);
        let coefficient = self.lift_slope * along.abs() + self.drag_coefficient * across.abs();
        let force = left_of(placed.chord) * (-self.air() * coefficient * across);
        Load { force, torque: placed.arm.perp(&force) }
    }

    /// How fast its force rises with its speed across the chord, in kg/s.
    #[inline]
    pub(crate) fn damping(&self, placed: &PlacedFin, wind: Vector) -> f64 {
        let (along, across) = placed.airspeed(wind);
        self.air() * (self.lift_slope * along.abs() + 2.0 * self.drag_coefficient * across.abs())
    }

    /// ½·ρ·A, in kg/m.
    #[inline]
    fn air(&self) -> f64 {
        self.air_density * self.area / 2.0
    }
}

impl PlacedFin {
    /// Its velocity through the air, along its chord and across it, in m/s.
    #[inline]
    pub fn airspeed(&self, wind: Vector) -> (f64, f64) {
        let airspeed = self.velocity - wind;
        (airspeed.dot(&self.chord), self.chord.perp(&airspeed))
    }
}
