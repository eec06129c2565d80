//! The search over the angle and the speed together, for a fuse or a resting point.
//!
//! After a few bounces the end of a flight is smooth only in patches. So shots are scattered evenly
//! over all that the gun can do, and a descent starts from the best of them now and then.

use super::gun::{Fidelity, Gun};
use crate::aim::descent::{Probe, Standing};
use crate::aim::forecaster::ShotForecaster;
use crate::aim::problem::Shot;
use crate::error::Result;

/// How many shots are scattered before the first descent, between two descents, and in all. With
/// fewer in all, the search misses some of the narrow patches in the tests' random levels.
const FIRST_SHOTS: u32 = 32;
const SHOTS_PER_DESCENT: u32 = 12;
const MOST_SHOTS: u32 = 900;
/// Roberts' R2 sequence steps by 1/p and 1/p², where p is the plastic number. Any run of its points
/// covers a square evenly.
const STRIDES: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Scatter {
    pub speeds: [f64; 2],
    count: u32,
    /// The shots that no descent has started from, worst first.
    unused: Vec<Probe>,
}

impl Scatter {
    pub fn new(speeds: [f64; 2]) -> Self {
        Self { speeds, count: 0, unused: Vec::new() }
    }

    /// Flies the next shot, if any is left. Also returns a shot to descend from, if one is due.
    pub fn step<L: ShotForecaster>(
        &mut self,
        gun: &mut Gun<L>,
        bounces: u32,
    ) -> Result<Option<(Probe, Option<Probe>)>> {
        let aim = gun.problem.aim;
        let angles = aim.angle.map_or(aim.angles(), |angle| [angle; 2]);
        // Shots lie as densely along a line with the square root of their number.
        let most = match [angles, self.speeds].map(|[least, most]| least < most) {
            [true, true] => MOST_SHOTS,
            [false, false] => 1,
            _ => FIRST_SHOTS * MOST_SHOTS.isqrt() / 4,
        };
        if self.count >= most {
            return Ok(None);
        }
        let pick = |[least, most]: [f64; 2], stride: f64| {
            least + (most - least) * (0.5 + stride * f64::from(self.count)).fract()
        };
        let shot = Shot { angle: pick(angles, STRIDES[0]), speed: pick(self.speeds, STRIDES[1]) };
        let probe = gun.probe(shot, 0.0, bounces, Fidelity::Estimate)?;
        self.count += 1;
        if probe.hits(aim.tolerance()) {
            return Ok(Some((probe, Some(probe))));
        }
        if probe.standing != Standing::Blocked {
            let place = self.unused.partition_point(|other| probe.beats(other));
            self.unused.insert(place, probe);
        }
        let is_due = self.count >= FIRST_SHOTS && self.count.is_multiple_of(SHOTS_PER_DESCENT);
        Ok(Some((probe, is_due.then(|| self.unused.pop()).flatten())))
    }
}
