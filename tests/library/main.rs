//! The library, through its public API, against closed forms and outside figures.

mod aim;
mod aim_choices;
mod aim_curved;
mod aim_goals;
mod arrival;
mod bridge;
mod contacts;
mod corrected;
mod crowds;
mod fins;
mod flight;
mod forces;
mod forecast;
mod forward;
mod games;
mod guest;
mod orders;
mod prediction;
mod properties;
mod rolling;
mod ship;
mod support;
