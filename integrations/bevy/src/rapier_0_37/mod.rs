//! Dragline on `bevy_rapier2d` 0.37. Each Rapier context gets a
//! [`Bridge`](dragline::rapier_0_36::Bridge) of its own.

mod context;
mod pending;
mod previews;
mod step;
mod sync;
mod template;

use bevy::prelude::*;
use bevy_rapier2d::prelude::PhysicsSet;
pub use previews::Previews;

use crate::DraglineSystems;
use crate::flight::restore_flights;
use crate::plugin::{add_shared_parts, schedule_of};
use crate::thruster::gather_thrusters;

/// All that a game on bevy_rapier needs.
pub mod prelude {
    pub use super::{DraglinePlugin, Previews};
    pub use crate::prelude::*;
}

/// Add it beside `RapierPhysicsPlugin`, in either order. It runs in the same schedule.
#[derive(Clone, Copy, Debug, Default)]
pub struct DraglinePlugin {
    is_corrected: bool,
}

impl DraglinePlugin {
    /// With the corrected coupling: free flight is accurate to f32's rounding, and stable however
    /// stiff the drag is. The default adds drag as a plain force.
    pub fn corrected() -> Self {
        Self { is_corrected: true }
    }
}

impl Plugin for DraglinePlugin {
    fn build(&self, app: &mut App) {
        add_shared_parts(app);
        app.insert_resource(context::Bridges::new(self.is_corrected));
    }

    fn finish(&self, app: &mut App) {
        let Some(schedule) = schedule_of(app, PhysicsSet::StepSimulation) else {
            error!("Dragline will do nothing, because the app has no `RapierPhysicsPlugin`");
            return;
        };
        let sets = (
            (DraglineSystems::Sync, DraglineSystems::BeforeStep)
                .chain()
                .after(PhysicsSet::SyncBackend)
                .before(PhysicsSet::StepSimulation),
            DraglineSystems::AfterStep
                .after(PhysicsSet::StepSimulation)
                .before(PhysicsSet::Writeback),
        );
        let systems = (
            (
                restore_flights::<sync::Attached>,
                sync::sync_environment,
                gather_thrusters,
                sync::sync_bodies,
            )
                .chain()
                .in_set(DraglineSystems::Sync),
            step::before_step.in_set(DraglineSystems::BeforeStep),
            step::after_step.in_set(DraglineSystems::AfterStep),
        );
        app.configure_sets(schedule, sets).add_systems(schedule, systems);
        pending::watch_for_changes(app, schedule);
    }
}
