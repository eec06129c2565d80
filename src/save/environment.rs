//! An [`Environment`] in a save.

use serde::{Deserialize, Serialize};

use super::{Save, format_1, versioned};
use crate::control::Obstacles;
use crate::engine::Environment;
use crate::error::{Result, non_negative, require};
use crate::physics::{Attractor, Clock, Integrator};

#[derive(Serialize, Deserialize)]
pub(crate) enum WorldSetting {
    Wind([f64; 2]),
    Attractors(Vec<Attractor>),
    Obstacles(Obstacles),
    Corrected(bool),
    /// The time is `epoch` + `ticks` / `tick_rate` seconds.
    Time {
        epoch: f64,
        ticks: u64,
        tick_rate: f64,
    },
    /// The latest step and how many in a row were that long, and the last steady one, in seconds.
    Steps {
        latest: (f64, u32),
        steady: Option<f64>,
    },
    /// Whether there is a wind field, which the game must give again.
    WindField(bool),
}

versioned!(Environment);

impl Save for Environment {
    const NAME: &'static str = "Environment";
    type Setting = WorldSetting;
    type Memory = ();
    type Format1 = format_1::Environment;

    fn settings(&self) -> Vec<WorldSetting> {
        let Self {
            wind,
            ref field,
            has_wind_field,
            ref obstacles,
            integrator,
            clock,
            latest,
            steady,
        } = *self;
        let Clock { epoch, ticks, tick_rate } = clock;
        vec![
            WorldSetting::Wind(wind.into()),
            WorldSetting::Attractors(field.attractors().to_vec()),
            WorldSetting::Obstacles(obstacles.clone()),
            WorldSetting::Corrected(integrator == Integrator::RapierCorrected),
            WorldSetting::Time { epoch, ticks, tick_rate },
            WorldSetting::Steps { latest, steady },
            WorldSetting::WindField(has_wind_field),
        ]
    }

    fn migrate(old: format_1::Environment) -> Vec<WorldSetting> {
        let format_1::Clock { epoch, ticks, tick_rate } = old.clock;
        vec![
            WorldSetting::Wind(old.wind.into()),
            WorldSetting::Attractors(old.attractors),
            WorldSetting::Obstacles(old.obstacles),
            WorldSetting::Corrected(old.integrator == Integrator::RapierCorrected),
            WorldSetting::Time { epoch, ticks, tick_rate },
            WorldSetting::Steps { latest: old.latest, steady: old.steady },
        ]
    }

    fn apply(&mut self, setting: WorldSetting) -> Result<()> {
        match setting {
            WorldSetting::Wind(wind) => self.set_wind(wind)?,
            WorldSetting::Attractors(attractors) => {
                let checked = |it: Attractor| {
                    Attractor::new(it.position, it.strength)?.with_radius(it.radius)
                };
                self.set_attractors(
                    attractors.into_iter().map(checked).collect::<Result<Vec<_>>>()?,
                );
            }
            WorldSetting::WindField(has_one) => self.has_wind_field = has_one,
            WorldSetting::Obstacles(obstacles) => self.set_obstacles(obstacles),
            WorldSetting::Corrected(false) => self.integrator = Integrator::Rapier,
            WorldSetting::Corrected(true) => self.integrator = Integrator::RapierCorrected,
            WorldSetting::Time { epoch, ticks, tick_rate } => {
                require(tick_rate > 0.0, "tick_rate", tick_rate, "greater than zero")?;
                require(ticks < 1 << 53, "ticks", ticks as f64, "under 2⁵³")?;
                self.clock = Clock { epoch: non_negative("time", epoch)?, ticks, tick_rate };
            }
            WorldSetting::Steps { latest, steady } => {
                self.latest = (non_negative("dt", latest.0)?, latest.1);
                self.steady = steady.map(|dt| crate::error::positive("dt", dt)).transpose()?;
            }
        }
        Ok(())
    }

    fn memory(&self) {}

    fn recall(&mut self, (): ()) {}
}
