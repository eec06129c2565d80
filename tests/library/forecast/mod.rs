//! Forecasts, and aim that sees the level, against the real engine.

pub mod levels;
pub mod puzzles;
mod random;
