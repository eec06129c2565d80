//! What is said when a flight is not what its author is likely to have meant.

use crate::control::{Intent, Ship};
use crate::integrate::stepper::Stiffness;
use crate::physics::{Body, DragLaw, World};

/// Something wrong with one body's flight. It displays as a sentence that says what to do.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Warning {
    /// Drag took more than the body's whole airspeed in one tick of a plain scheme.
    #[non_exhaustive]
    StiffDrag {
        /// k·|u|·dt/m, in the first such tick.
        z: f64,
        /// A tick rate at which z stays at or under a half, in Hz.
        safe_tick_rate: f64,
    },
    /// The body uses [`DragLaw::PerAxis`].
    PerAxisDrag,
    /// The ship has been sent to a point, but gravity and wind are too much for its thrust.
    #[non_exhaustive]
    TooWeak {
        /// The force that staying still takes, in newtons.
        needed: f64,
        /// In newtons.
        thrust: f64,
    },
}

impl Warning {
    /// A fixed name for programs to match: `stiff-drag`, `per-axis-drag` or `too-weak`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::StiffDrag { .. } => "stiff-drag",
            Self::PerAxisDrag => "per-axis-drag",
            Self::TooWeak { .. } => "too-weak",
        }
    }
}

impl std::fmt::Display for Warning {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::StiffDrag { z, safe_tick_rate } => {
                write!(
                    formatter,
                    "one tick of drag takes {z:.2} times the body's speed, so it can bounce back \
                     or blow up; use rapier-corrected, or a tick rate of {safe_tick_rate} Hz"
                )?;
                match World::default().with_tick_rate(safe_tick_rate) {
                    Ok(_) => Ok(()),
                    Err(_) => formatter.write_str(", which is past the limit"),
                }
            }
            Self::PerAxisDrag => formatter.write_str(
                "per-axis drag has no sign, so it speeds up leftward and falling motion; real \
                 drag is quadratic",
            ),
            Self::TooWeak { needed, thrust } => write!(
                formatter,
                "too weak to hold station: gravity and wind pull with {needed:.2} N, and the \
                 thrust is {thrust:.2} N"
            ),
        }
    }
}

/// The warnings that apply to one body. `pilot` is its controller and what that has been told.
pub(crate) fn about(
    world: &World,
    body: &Body,
    stiffness: Option<Stiffness>,
    pilot: Option<(&Ship, Intent)>,
) -> [Option<Warning>; 3] {
    let per_axis = (body.drag.law == DragLaw::PerAxis).then_some(Warning::PerAxisDrag);
    let stiff =
        stiffness.map(|Stiffness { z, safe_tick_rate }| Warning::StiffDrag { z, safe_tick_rate });
    let sent = pilot.filter(|(_, intent)| matches!(intent, Intent::Goto(_)));
    let weak = sent.and_then(|(ship, _)| {
        let needed = ship.too_weak_to_hold(world, body)?;
        Some(Warning::TooWeak { needed, thrust: ship.thrust() })
    });
    [per_axis, stiff, weak]
}
