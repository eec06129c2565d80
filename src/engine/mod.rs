//! What Dragline does to one body in one step, whatever the engine.
//!
//! A Rapier game wants the [`Bridge`](crate::rapier_0_36::Bridge), which is built on this. To serve
//! another engine, keep one [`Environment`], and an [`Attachment`] for each body. In every tick:
//!
//! 1. **Read** the body and the step's settings from the engine, into a [`Reading`].
//! 2. **Before** the step, apply the [`Push`] from [`Attachment::before_step`].
//! 3. **Step** the engine, and [advance](Environment::advance) the environment.
//! 4. **After** it, give the body what [`Attachment::finish_step`] returns, if anything.
//!
//! ```
//! use dragline::Drag;
//! use dragline::engine::{Attachment, EngineState, Environment, Reading};
//!
//! let (environment, mut ball) = (Environment::new(), Attachment::default());
//! ball.set_drag(Drag::quadratic(0.02)?);
//!
//! let mut reading = Reading::default();
//! reading.state = EngineState::from_parts([0.0, 5.0], [0.0, -10.0], [1.0, 0.0], 0.0);
//! let push = ball.before_step(&reading, &environment)?.unwrap();
//! assert_eq!(push.force, [0.0, 2.0]);
//! # Ok::<(), dragline::Error>(())
//! ```

mod attachment;
mod environment;
mod orders;
mod output;
mod prediction;
mod reading;
mod step;
mod support;
mod thrusters;

pub use attachment::Attachment;
pub use environment::Environment;
pub use output::{Finish, Push, Velocities};
pub use reading::Reading;
#[cfg(feature = "serde")]
pub(crate) use step::Coupling;

pub use crate::aim::{ShotForecaster, clear_of_shooter};
pub use crate::forecast::ForecastBuilder;
pub use support::Support;

pub use crate::integrate::step_model::{EngineState, Solver};
pub use crate::predict::Sleep;
