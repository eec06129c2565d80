//! The one error type, and the checks that builders share.

use nalgebra::Vector2;

use crate::body_id::BodyId;

/// Why a call was refused, or why a flight could not go on.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A figure lies outside its range.
    #[error("{name} must be {expected}, not {value:?}")]
    #[non_exhaustive]
    OutOfRange {
        /// The figure, named as its builder method is.
        name: &'static str,
        /// What was given.
        value: f64,
        /// What would be accepted, in words.
        expected: &'static str,
    },
    /// A name matches none of the choices.
    #[error("`{name}` is not one of {}", valid.join(", "))]
    #[non_exhaustive]
    UnknownName {
        /// What was given.
        name: String,
        /// The names that would be accepted.
        valid: &'static [&'static str],
    },
    /// The id or handle belongs to no body, or the body was removed.
    #[error("there is no such body: it may have been removed")]
    NoSuchBody,
    /// A game's body has no mass, so the engine would ignore every force on it.
    #[error(
        "the body has no mass, so the engine ignores forces on it: make it dynamic, and give it a \
         collider with a density or set its mass properties"
    )]
    NoMass,
    /// A game's body has no inertia, so the engine would ignore the torque of a ship or a fin.
    #[error(
        "the body has no inertia, so the engine ignores torque on it: give it a collider with a \
         density or set its mass properties"
    )]
    NoInertia,
    /// A ship was given an order or a facing that names itself.
    #[error(
        "a ship cannot follow or intercept itself, or be the body that it circles, docks at, faces or attacks"
    )]
    OwnTarget,
    /// A thruster's axis points out of the plane, or has no length.
    #[error(
        "the thruster has no direction: its x axis must lie in the plane, and its scale must not be zero"
    )]
    NoDirection,
    /// A thruster is on nothing that is a ship.
    #[error("the thruster is not on a ship: make it a child of an entity that has `Ship`")]
    NoShipToMount,
    /// A body's motion grew without bound.
    #[error("the flight of body {} diverged at {time:.3} s: its speed grew without bound", body.0)]
    #[non_exhaustive]
    Diverged {
        /// The end of the tick in which it was found, in seconds.
        time: f64,
        /// The first that did. Bodies are numbered from 0 as they are added.
        body: BodyId,
    },
    /// No ship can handle as wished; the text says why.
    #[error("{0}")]
    Impossible(String),
    /// A scenario, a baseline or a save cannot be used. The text gives the cause, and for a
    /// file its name and line.
    #[error("{0}")]
    File(String),
    /// A [`CustomForce`](crate::CustomForce) gave NaN, or more than f32 can hold.
    #[error("the custom force is not finite near {position:?}, at {time:.3} s")]
    #[non_exhaustive]
    ForceNotFinite {
        /// The start of that tick, in seconds.
        time: f64,
        /// Where the body was then, in metres.
        position: [f64; 2],
    },
    /// A [`WindField`](crate::WindField) gave NaN, or more than f32 can hold.
    #[error("the wind field is not finite near {position:?}, at {time:.3} s")]
    #[non_exhaustive]
    WindNotFinite {
        /// The start of that tick, in seconds.
        time: f64,
        /// Where the body was then, in metres.
        position: [f64; 2],
    },
    /// There was a wind field when the game was saved, and it has not been given again.
    #[error("a wind field cannot be saved: call `set_wind_field` again after restoring")]
    WindNotRestored,
    /// A body had a custom force when it was saved, and has not been given it again.
    #[error("a custom force cannot be saved: call `set_force` again after restoring its body")]
    ForceNotRestored,
    /// A plain `Predictor` was asked for, and would leave out attractors or a custom force.
    #[error("this body feels attractors or a custom force: use `predictor_in`, which sees them")]
    FieldLeftOut,
    /// The bridge was used between its `before_step` and its `after_step`.
    #[error("the bridge is in mid-step: call `after_step` once the world has been stepped")]
    StepUnfinished,
}

/// `Result` with [`Error`] filled in.
pub type Result<T> = std::result::Result<T, Error>;

/// The largest size of any figure. It keeps squared speeds and forces inside f32's range.
pub(crate) const LARGEST: f64 = 1e12;

pub(crate) fn require(
    holds: bool,
    name: &'static str,
    value: f64,
    expected: &'static str,
) -> Result<f64> {
    if holds { Ok(value) } else { Err(Error::OutOfRange { name, value, expected }) }
}

pub(crate) fn finite(name: &'static str, value: f64) -> Result<f64> {
    require(value.abs() <= LARGEST, name, value, "a number within the limit of ±1e12")
}

pub(crate) fn non_negative(name: &'static str, value: f64) -> Result<f64> {
    require(value >= 0.0, name, value, "zero or more")?;
    finite(name, value)
}

pub(crate) fn positive(name: &'static str, value: f64) -> Result<f64> {
    require(value > 0.0, name, value, "greater than zero")?;
    require(value >= 1.0 / LARGEST, name, value, "at least the limit of 1e-12")?;
    finite(name, value)
}

pub(crate) fn fraction(name: &'static str, value: f64) -> Result<f64> {
    require((0.0..=1.0).contains(&value), name, value, "from 0 to 1")
}

pub(crate) fn finite_vector(
    name: &'static str,
    value: impl Into<[f64; 2]>,
) -> Result<Vector2<f64>> {
    let [x, y] = value.into();
    Ok(Vector2::new(finite(name, x)?, finite(name, y)?))
}
