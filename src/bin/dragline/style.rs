//! Each integrator's fixed colour and line style, and how figures are shown to people.

use dragline::Integrator;

pub use crate::scenario::display::{compass, figure};

pub const BACKGROUND: [u8; 3] = [15, 20, 30];
pub const TEXT: [u8; 3] = [222, 228, 238];

/// After Okabe and Ito's palette for colour-blind readers, lightened for a dark ground.
pub fn colour(integrator: Integrator) -> [u8; 3] {
    match integrator {
        Integrator::Rapier => [245, 166, 20],
        Integrator::RapierCorrected => [235, 100, 40],
        Integrator::ExplicitEuler => [220, 135, 185],
        Integrator::SemiImplicitEuler => [240, 228, 66],
        Integrator::AveragedEuler => [86, 180, 233],
        Integrator::Verlet => [165, 230, 140],
        Integrator::Midpoint => [20, 185, 140],
        Integrator::Rk4 => [130, 130, 255],
        _ => [240, 243, 248],
    }
}

/// The lengths of a dash and a gap, in pixels; none for a solid line.
pub fn dashes(integrator: Integrator) -> Option<[f32; 2]> {
    match integrator {
        Integrator::Rapier => None,
        Integrator::RapierCorrected => Some([22.0, 4.0]),
        Integrator::ExplicitEuler => Some([4.0, 4.0]),
        Integrator::SemiImplicitEuler => Some([14.0, 10.0]),
        Integrator::AveragedEuler => Some([9.0, 4.0]),
        Integrator::Verlet => Some([10.0, 14.0]),
        Integrator::Midpoint => Some([6.0, 10.0]),
        Integrator::Rk4 => Some([15.0, 4.0]),
        _ => Some([2.0, 5.0]),
    }
}

/// The first of 1, 2, 5, 10, 20 and so on, in any decade, that is not under `least`.
pub fn round_step(least: f64) -> f64 {
    let decade = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0]
        .map(|times| times * decade)
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(10.0 * decade)
}
