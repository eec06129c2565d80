//! Forecasts, and aim that sees the level, against the real engine.

mod aiming;
mod lab;
mod levels;
mod puzzles;
mod random;
mod rules;
