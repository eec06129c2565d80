//! Forecasts, and aim that sees the level, against the real engine.

mod aiming;
mod campaign;
mod disturbances;
mod lab;
pub mod levels;
mod playground;
mod puzzles;
mod random;
mod rules;
mod searches;
mod sleepers;
mod stopping;
