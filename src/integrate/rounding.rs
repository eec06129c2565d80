//! Notices when f32 is too coarse for a body's motion.
//!
//! An engine adds each substep's move to the position, and rounds the sum. Far from the origin
//! that loses part of a slow move, or all of it, and always the same part.

use super::step_model::{EngineState, StepModel, Vector32};

/// Rounding is reported only once it has cost this much, in metres.
const NOTICEABLE: f32 = 0.01;
/// It must also have cost this fraction of the distance travelled. A player would not see less.
const FRACTION: f32 = 0.01;
/// A loss slower than this, in m/s, is not counted: a ship on its station has one for ever.
const CREEP: f32 = 0.001;

/// What rounding has done to one body lately.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct RoundingLoss {
    lost: Vector32,
    travelled: f32,
}

#[inline]
fn size(vector: Vector32) -> f32 {
    vector.x.abs().max(vector.y.abs())
}

impl RoundingLoss {
    /// Whether a step that rounds the position so many times loses too little to count.
    #[inline]
    fn is_slight(state: &EngineState, roundings: u32, dt: f32) -> bool {
        size(state.position) * f32::EPSILON * roundings as f32
            <= FRACTION * size(state.velocity) * dt
    }

    /// Counts the step from `state`. Returns the spacing of f32 there, if that is too coarse.
    #[inline]
    pub fn note(
        &mut self,
        model: &StepModel,
        state: &EngineState,
        is_corrected: bool,
    ) -> Option<f32> {
        if Self::is_slight(state, model.roundings(), model.dt) {
            return None;
        }
        let spacing = size(state.position).next_up() - size(state.position);
        let noticeable = NOTICEABLE * model.length_unit;
        if is_corrected {
            // It goes on from the accurate position, so its error does not add up.
            return (spacing > noticeable && size(state.velocity) > 0.0).then_some(spacing);
        }
        let substeps = model.roundings() as f32;
        let wanted = state.velocity * (model.dt / substeps);
        let lost = (wanted - ((state.position + wanted) - state.position)) * substeps;
        if size(lost) > CREEP * model.length_unit * model.dt {
            self.lost += lost;
        }
        self.travelled += size(wanted) * substeps;
        let is_coarse = size(self.lost) > noticeable.max(FRACTION * self.travelled);
        if !is_coarse && FRACTION * self.travelled > noticeable {
            *self = Self::default();
        }
        is_coarse.then_some(spacing)
    }
}
