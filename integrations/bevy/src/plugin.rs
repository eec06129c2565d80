//! What both engines' plugins set up.

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;

use crate::changes::ChangeLog;
use crate::messages::log_first_of_each_kind;
use crate::{Arrived, Environment, FlightWarning, WindField};

/// The plugin's systems, in order. They are in the schedule that steps the engine: bevy_rapier's
/// own, or Avian's `PhysicsSchedule`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DraglineSystems {
    /// Reads components and the [`Environment`]. Give orders before this, for them to act in the
    /// same step.
    Sync,
    /// Runs the ships' controllers, and hands the engine the forces for one step.
    BeforeStep,
    /// Takes those forces back, updates [`ShipStatus`](crate::ShipStatus), and sends messages.
    AfterStep,
}

pub(crate) fn add_shared_parts(app: &mut App) {
    app.init_resource::<Environment>()
        .init_resource::<WindField>()
        .init_resource::<ChangeLog>()
        .add_message::<Arrived>()
        .add_message::<FlightWarning>()
        .add_systems(Last, log_first_of_each_kind);
}

/// The schedule that the game has put the engine's `set` in.
pub(crate) fn schedule_of(app: &App, set: impl SystemSet) -> Option<InternedScheduleLabel> {
    let mut schedules = app.world().resource::<Schedules>().iter().map(|(_, schedule)| schedule);
    schedules
        .find(|schedule| schedule.graph().system_sets.contains(set.intern()))
        .map(Schedule::label)
}
