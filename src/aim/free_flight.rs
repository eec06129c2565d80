//! Free flight as a level that holds only the ground and the planets' surfaces.

use super::forecaster::ShotForecaster;
use super::problem::Problem;
use crate::error::Result;
use crate::forecast::{End, Forecast, ForecastBuilder, Until};
use crate::physics::{Landing, State};

/// Lets the search in a level solve for a fuse or a resting point in free flight.
pub(super) struct FreeFlight<'a>(pub Problem<'a>);

impl ShotForecaster for FreeFlight<'_> {
    type Thing = ();

    fn forecast(&mut self, launch: State, until: Until) -> Result<Forecast<()>> {
        let Problem { predictor, ground, dt, .. } = self.0;
        let (mut recorder, mut path) =
            (ForecastBuilder::new(launch, dt, until)?, predictor.predict(launch)?);
        while recorder.needs_tick() {
            let (before, tick) = (recorder.state(), recorder.tick());
            let Some(after) = path.next() else {
                predictor.check_force(&before, tick as u64)?;
                recorder.end(End::Diverged);
                break;
            };
            let mut fraction = self.0.strike(before.position, after.position);
            if ground.is_reached(&before, &after) {
                let [from, to] = [before, after].map(|state| ground.height(state.position));
                fraction = fraction.min(from / (from - to));
            }
            if fraction > 1.0 {
                recorder.record(after);
                continue;
            }
            let position = before.position.lerp(&after.position, fraction).into();
            let time = (tick as f64 + fraction) * dt;
            recorder.record(State::at(position));
            recorder.land(Landing { time, position, velocity: after.velocity() });
        }
        Ok(recorder.finish(path.caveats().into_iter().map(|caveat| (caveat, 0))))
    }
}
