//! What spin does to a ball in air: lift, and more drag.
//!
//! u is the velocity relative to the wind and w the spin. The coefficients are functions of the
//! spin factor S = r·|w|/|u|, and each gives a force of ½·ρ·A·C·|u|².

use super::{Vector, left_of};

named_choice! {
    /// A real ball. Its drag and lift are fits to measured flights, with the spin held steady.
    Ball {
        /// Fitted to TrackMan's tour averages, from driver to wedge.
        #[default]
        Golf = "golf",
        /// Alan Nathan's fit for batted balls.
        Baseball = "baseball",
    }
}

impl Ball {
    /// In kg.
    pub fn mass(self) -> f64 {
        match self {
            Self::Golf => 0.04593,
            Self::Baseball => 0.145,
        }
    }

    /// In metres.
    pub fn radius(self) -> f64 {
        match self {
            Self::Golf => 0.02135,
            Self::Baseball => 0.0365,
        }
    }

    /// Cd with no spin.
    pub(super) fn drag_coefficient(self) -> f64 {
        match self {
            Self::Golf => GOLF_WITHOUT_SPIN,
            Self::Baseball => 0.3008,
        }
    }
}

/// Cd, as wind tunnels measure it.
const GOLF_WITHOUT_SPIN: f64 = 0.25;
/// The rise of a baseball's Cd with spin: 0.0292 for each 1,000 rpm, here per rad/s.
const BASEBALL_DRAG_RISE: f64 = 0.0292 / 1000.0 * 60.0 / std::f64::consts::TAU;

/// How the coefficients depend on the spin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum SpinLaw {
    /// CL is this × S.
    Proportional(f64),
    Ball(Ball),
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SpinForce {
    pub law: SpinLaw,
    /// ½·ρ·A, in kg/m.
    pub air: f64,
    pub radius: f64,
}

impl SpinForce {
    /// The lift, and the drag beyond that with no spin. `speed` is the size of `airspeed`.
    #[inline(always)]
    pub fn on(&self, airspeed: Vector, speed: f64, spin: f64) -> Vector {
        let rim_speed = self.radius * spin;
        // S/(a + b·S) is rim/(a·|u| + b·rim), which holds at |u| = 0 too.
        let over =
            |a: f64, b: f64| rim_speed / (a * speed + b * rim_speed.abs() + f64::MIN_POSITIVE);
        // Each is its coefficient × |u|.
        let (lift, drag) = match self.law {
            SpinLaw::Proportional(lift) => (lift * rim_speed, 0.0),
            SpinLaw::Ball(Ball::Baseball) => {
                (1.120 * over(0.583, 2.333) * speed, BASEBALL_DRAG_RISE * spin.abs() * speed)
            }
            SpinLaw::Ball(Ball::Golf) => {
                let fitted =
                    (0.1557 - GOLF_WITHOUT_SPIN + 0.9356 * over(1.0, 2.4173).abs()) * speed;
                // No club gives S under 0.08. Below that, a line joins the fit to Cd with no spin.
                let joining = -0.5 * rim_speed.abs();
                (
                    0.4682 * over(0.1832, 1.0) * speed,
                    if fitted > joining { fitted } else { joining },
                )
            }
        };
        (left_of(airspeed) * lift - airspeed * drag) * self.air
    }
}
