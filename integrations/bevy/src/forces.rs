//! What acts on bodies: the air, planets, and a game's own forces.

use bevy::prelude::*;
use dragline::{Ball, Drag, Fin, Result};

use crate::flight::Flight;
use crate::{Motion, narrow, widen};

/// What the air does to a dynamic body: drag, lift from spin, and the forces on its fins.
///
/// The default is none, which still lets [attractors](Environment::attractors) pull the body.
/// A figure that is out of range gives no drag, and a [`FlightWarning`](crate::FlightWarning).
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Flight)]
pub struct AirDrag {
    pub(crate) drag: Result<Drag>,
    pub(crate) fins: Vec<Fin>,
}

impl Default for AirDrag {
    fn default() -> Self {
        Drag::default().into()
    }
}

impl From<Drag> for AirDrag {
    fn from(drag: Drag) -> Self {
        Self::new(Ok(drag))
    }
}

impl AirDrag {
    /// The force -k·|u|·u, where u is the velocity less the wind.
    pub fn quadratic(k: f32) -> Self {
        Self::new(Drag::quadratic(k.into()))
    }

    /// Quadratic drag on a sphere: k = ρ·Cd·π·r²/2.
    pub fn sphere(drag_coefficient: f32, radius: f32, air_density: f32) -> Self {
        Self::new(Drag::sphere(drag_coefficient.into(), radius.into(), air_density.into()))
    }

    /// A real ball's drag and lift.
    pub fn ball(ball: Ball, radius: f32, air_density: f32) -> Self {
        Self::new(Drag::ball(ball, radius.into(), air_density.into()))
    }

    /// Adds lift from spin. About 1 suits most balls.
    #[must_use]
    pub fn with_lift(self, lift: f32, radius: f32, air_density: f32) -> Self {
        self.and(|drag| drag.with_lift(lift.into(), radius.into(), air_density.into()))
    }

    /// Adds the force -b·u: the drag of slow motion through a thick fluid.
    #[must_use]
    pub fn with_linear(self, b: f32) -> Self {
        self.and(|drag| drag.with_linear(b.into()))
    }

    /// Adds a keel: more quadratic drag, on the motion across the body's x axis.
    #[must_use]
    pub fn with_side_drag(self, k: f32) -> Self {
        self.and(|drag| drag.with_side_drag(k.into()))
    }

    /// Has the body lose this fraction of its spin for each unit that it travels through the air.
    #[must_use]
    pub fn with_spin_decay(self, decay: f32) -> Self {
        self.and(|drag| drag.with_spin_decay(decay.into()))
    }

    /// Adds a fin. Its place is from the centre of mass, and the body's nose is its x axis.
    #[must_use]
    pub fn with_fin(mut self, fin: Fin) -> Self {
        self.fins.push(fin);
        self
    }

    fn new(drag: Result<Drag>) -> Self {
        Self { drag, fins: Vec::new() }
    }

    fn and(self, change: impl FnOnce(Drag) -> Result<Drag>) -> Self {
        Self { drag: self.drag.and_then(change), ..self }
    }
}

/// A ball's coefficient of rolling resistance: a torque of this × normal force × radius against its
/// rolling. It brings the ball to rest, and holds it on a slope whose tangent is less.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[require(Flight)]
pub struct RollingResistance(pub f32);

/// A force of the game's own that previews and aim can see: buoyancy, a magnet.
#[derive(Component, Clone, Debug)]
#[require(Flight)]
pub struct CustomForce(pub(crate) dragline::CustomForce);

impl CustomForce {
    /// `force` takes a motion, and the seconds for which the engine has run.
    ///
    /// It is called for motions that the body never has, so it must depend on its arguments
    /// alone. If it gives a force that is not finite, it is dropped with a warning.
    pub fn new(force: impl Fn(Motion, f32) -> Vec2 + Send + Sync + 'static) -> Self {
        Self(dragline::CustomForce::new(move |state, time| {
            widen(force(Motion::of(state), time as f32))
        }))
    }

    /// As [`Self::new`], for a function that also returns an anticlockwise torque.
    pub fn with_torque(load: impl Fn(Motion, f32) -> (Vec2, f32) + Send + Sync + 'static) -> Self {
        Self(dragline::CustomForce::with_torque(move |state, time| {
            let (force, torque) = load(Motion::of(state), time as f32);
            (widen(force), torque.into())
        }))
    }
}

/// A wind or a current that varies with place and time, and is added to [`Environment::wind`]. The
/// default is none.
#[derive(Resource, Clone, Debug, Default)]
pub struct WindField(pub(crate) Option<dragline::WindField>);

impl WindField {
    /// `wind` takes a position, and the seconds for which the engine has run. Like a
    /// [`CustomForce`], it must depend on its arguments alone.
    pub fn new(wind: impl Fn(Vec2, f32) -> Vec2 + Send + Sync + 'static) -> Self {
        let wind = move |position, time: f64| widen(wind(narrow(position), time as f32));
        Self(Some(dragline::WindField::new(wind)))
    }
}

/// What acts on every body that has an [`AirDrag`], a [`CustomForce`] or a [`Ship`](crate::Ship).
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct Environment {
    /// The velocity of the air, or of the water.
    pub wind: Vec2,
    /// Planets and stars.
    pub attractors: Vec<Attractor>,
}

/// A fixed planet or star, which pulls with strength/distance² per unit of mass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Attractor {
    /// The position of its centre.
    pub position: Vec2,
    /// G·M. A negative strength repels.
    pub strength: f32,
    /// The radius that aim keeps shots outside, or 0. To make it solid, add a collider.
    pub radius: f32,
}

impl Environment {
    /// The wind and attractors in Dragline's terms, unless a figure is out of range.
    pub(crate) fn checked(&self) -> Result<([f64; 2], Vec<dragline::Attractor>)> {
        let checked = |it: &Attractor| {
            dragline::Attractor::new(widen(it.position), it.strength.into())?
                .with_radius(it.radius.into())
        };
        Ok((widen(self.wind), self.attractors.iter().map(checked).collect::<Result<_>>()?))
    }
}
