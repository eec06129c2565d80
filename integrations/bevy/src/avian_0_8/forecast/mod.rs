//! Forecasts on Avian, through bounces.
//!
//! Away from everything solid, the [`subject`] is stepped by a few lines of arithmetic. Near
//! anything, it and its neighbours are copied into a [`sandbox`], where Avian's own schedule steps
//! them. That gives the engine's bits among static colliders. Whatever else is in the [`level`]
//! must be shown to be out of [`reach`], and to have no [`pending`] change, or it is a caveat.

mod contacts;
mod copies;
mod doubts;
mod flight;
mod level;
mod mirrors;
mod pending;
mod reach;
mod sandbox;
mod shooter;
mod subject;

pub(super) use flight::Forecaster;
pub(super) use level::{Level, Scene};
pub(super) use pending::{Pending, watch_for_changes};
pub(super) use sandbox::Sandboxes;
pub(super) use subject::{Subject, Subjects};
