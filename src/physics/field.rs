//! Forces that depend on where a body is, or on the time: attractors, and a game's own.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use super::{State, Vector, squared_length};
use crate::error::{Result, finite, finite_vector, non_negative};

/// A fixed planet or star, which pulls every body with strength/distance² per unit of mass.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Attractor {
    pub(crate) position: Vector,
    pub(crate) strength: f64,
    pub(crate) radius: f64,
}

impl Attractor {
    /// A point at `position`, with `strength` G·M in m³/s². A negative strength repels.
    pub fn new(position: impl Into<[f64; 2]>, strength: f64) -> Result<Self> {
        let position = finite_vector("position", position)?;
        Ok(Self { position, strength: finite("strength", strength)?, radius: 0.0 })
    }

    /// Of its centre, in metres.
    pub fn position(&self) -> [f64; 2] {
        self.position.into()
    }

    /// G·M, in m³/s².
    pub fn strength(&self) -> f64 {
        self.strength
    }

    validated_fields! {
        /// Of its surface, in metres; 0 by default, for none. Aim keeps shots outside it, and in
        /// a [`Simulation`](crate::Simulation) it is solid. In a game, give it a collider.
        radius, with_radius, non_negative;
    }

    /// The potential energy of a body at `position`, in J/kg. It is zero far away.
    pub fn potential(&self, position: impl Into<[f64; 2]>) -> f64 {
        let distance = (Vector::from(position.into()) - self.position).norm();
        if distance < self.radius {
            -self.strength * (3.0 - (distance / self.radius).powi(2)) / (2.0 * self.radius)
        } else {
            -self.strength / distance
        }
    }

    /// In m/s². Under the surface the pull fades toward the centre, as in a uniform planet.
    #[inline(always)]
    pub(crate) fn pull(&self, position: Vector) -> Vector {
        let inward = self.position - position;
        // The small term makes the pull zero, and not NaN, at the very centre of a point.
        let (squared, least) = (squared_length(inward), self.radius * self.radius + 1e-100);
        let squared = if squared > least { squared } else { least };
        inward * (self.strength / (squared * squared.sqrt()))
    }
}

type ForceFunction = dyn Fn(&State, f64) -> [f64; 2] + Send + Sync;

/// A game's own force on one body: wind that varies with height, a drag table, buoyancy, a magnet.
///
/// ```
/// use dragline::CustomForce;
///
/// let buoyancy = CustomForce::new(|state, _time| {
///     let depth = (-state.position()[1]).clamp(0.0, 1.0);
///     [0.0, 20.0 * depth]
/// });
/// ```
#[derive(Clone)]
pub struct CustomForce(Arc<ForceFunction>);

impl CustomForce {
    /// `force` takes a state and a time in seconds, and returns newtons in the world frame.
    ///
    /// It is called for states that the body never has: between ticks, and along previews. So it
    /// must depend on its arguments alone. To change the force, set a new one.
    pub fn new(force: impl Fn(&State, f64) -> [f64; 2] + Send + Sync + 'static) -> Self {
        Self(Arc::new(force))
    }
}

// A function of its arguments alone has no state for a panic to leave half changed.
impl UnwindSafe for CustomForce {}
impl RefUnwindSafe for CustomForce {}

impl std::fmt::Debug for CustomForce {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("CustomForce")
    }
}

/// The attractors and the custom force that a [`Predictor`](crate::Predictor) allows for.
#[derive(Clone, Debug, Default)]
pub struct Field {
    pub(crate) attractors: Option<Arc<[Attractor]>>,
    pub(crate) custom: Option<CustomForce>,
}

/// The empty field, which is a plain `Predictor`'s.
impl From<()> for Field {
    fn from((): ()) -> Self {
        Self::default()
    }
}

impl Field {
    pub(crate) fn new(attractors: &[Attractor], custom: Option<&CustomForce>) -> Self {
        let attractors = (!attractors.is_empty()).then(|| attractors.into());
        Self { attractors, custom: custom.cloned() }
    }

    pub(crate) fn attractors(&self) -> &[Attractor] {
        self.attractors.as_deref().unwrap_or_default()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.attractors.is_none() && self.custom.is_none()
    }

    pub(crate) fn at(&self, time: f64) -> FieldAt<'_> {
        FieldAt::new(self.attractors(), self.custom.as_ref(), time)
    }
}

type BorrowedForce<'a> = &'a dyn Fn(&State, f64) -> [f64; 2];

/// A field during the tick that starts at `time`. The default is empty.
#[derive(Clone, Copy, Default)]
pub(crate) struct FieldAt<'a> {
    pub attractors: &'a [Attractor],
    pub custom: Option<BorrowedForce<'a>>,
    pub time: f64,
}

impl<'a> FieldAt<'a> {
    #[inline]
    pub fn new(attractors: &'a [Attractor], custom: Option<&'a CustomForce>, time: f64) -> Self {
        Self { attractors, custom: custom.map(|custom| &*custom.0 as _), time }
    }

    /// Whether `tick`, run in this field, gets a custom force that is not finite for a bounded state.
    pub fn fails_in(&self, tick: impl FnOnce(FieldAt)) -> bool {
        let Some(custom) = self.custom else { return false };
        let failed = std::cell::Cell::new(false);
        let watched = |state: &State, time: f64| {
            let force = custom(state, time);
            let is_finite = force.iter().all(|&part| (part as f32).is_finite());
            failed.set(failed.get() || (state.is_bounded() && !is_finite));
            force
        };
        tick(FieldAt { custom: Some(&watched), ..*self });
        failed.get()
    }
}
