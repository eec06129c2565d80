//! Functions that a game gives: a force of its own, and a wind that varies.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use super::{Load, State, Vector};

type LoadFunction = dyn Fn(&State, f64) -> Load + Send + Sync;

/// A game's own force on one body: a drag table, buoyancy, a magnet.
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
pub struct CustomForce(pub(super) Arc<LoadFunction>);

impl CustomForce {
    /// `force` takes a state and a time in seconds, and returns newtons in the world frame.
    ///
    /// It is called for states that the body never has: between ticks, and along previews. So it
    /// must depend on its arguments alone. To change the force, set a new one.
    pub fn new(force: impl Fn(&State, f64) -> [f64; 2] + Send + Sync + 'static) -> Self {
        Self::with_torque(move |state, time| (force(state, time), 0.0))
    }

    /// As [`Self::new`], for a function that also returns a torque, in N·m anticlockwise.
    pub fn with_torque(
        load: impl Fn(&State, f64) -> ([f64; 2], f64) + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(move |state, time| {
            let (force, torque) = load(state, time);
            Load { force: force.into(), torque }
        }))
    }
}

/// A wind or a current that varies with place and time: a river, gusts, a thermal. It is added to
/// the steady wind, and drag, fins, previews and the autopilot all feel the sum.
///
/// ```
/// use dragline::WindField;
///
/// // A river 20 m wide, which flows along x at 2 m/s in the middle.
/// let river = WindField::new(|[_, y], _time| [2.0 * (1.0 - (y / 10.0).powi(2)).max(0.0), 0.0]);
/// ```
#[doc(alias("current", "river", "gust", "thermal"))]
#[derive(Clone)]
pub struct WindField(pub(super) Arc<dyn Fn(Vector, f64) -> Vector + Send + Sync>);

impl WindField {
    /// `wind` takes a position in metres and a time in seconds, and returns a velocity in m/s.
    /// Like a [`CustomForce`], it must depend on its arguments alone.
    pub fn new(wind: impl Fn([f64; 2], f64) -> [f64; 2] + Send + Sync + 'static) -> Self {
        Self(Arc::new(move |position, time| wind(position.into(), time).into()))
    }
}

macro_rules! pure_function {
    ($($name:ident),+) => {$(
        // A function of its arguments alone has no state for a panic to leave half changed.
        impl UnwindSafe for $name {}
        impl RefUnwindSafe for $name {}

        impl std::fmt::Debug for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str(stringify!($name))
            }
        }
    )+};
}
pure_function!(CustomForce, WindField);
