//! The quickest turn from a given spin, as a function of time.

use crate::control::situation::Situation;

/// Full torque, a hold at the top turn rate, and full torque the other way.
pub(in crate::control) struct Turn {
    /// Each phase's length in seconds, and its angular acceleration in rad/s².
    pub phases: [(f64, f64); 3],
}

impl Turn {
    /// Through `angle` radians, which may be more than a half turn, from `spin` to rest.
    pub fn new(now: &Situation, angle: f64, spin: f64) -> Self {
        let limit = now.ship.torque / now.body.inertia;
        let sign = 1f64.copysign(angle - spin * spin.abs() / (2.0 * limit));
        let (angle, spin) = (angle * sign, spin * sign);
        let peak = (limit * angle + spin * spin / 2.0).max(0.0).sqrt().min(now.ship.max_turn_rate);
        let (up, down) = ((peak - spin).abs() / limit, peak / limit);
        let left = angle - (spin + peak) / 2.0 * up - peak / 2.0 * down;
        let hold = if left > 1e-9 { left / peak } else { 0.0 };
        Self {
            phases: [(up, limit.copysign(peak - spin) * sign), (hold, 0.0), (down, -limit * sign)],
        }
    }

    /// In seconds.
    pub fn duration(&self) -> f64 {
        self.phases.iter().map(|phase| phase.0).sum()
    }
}
