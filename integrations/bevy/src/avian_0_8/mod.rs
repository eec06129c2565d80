//! Dragline on `avian2d` 0.8. Each body keeps its own
//! [`Attachment`](dragline::engine::Attachment).

mod forecast;
mod hulls;
mod previews;
mod reading;
mod step;
mod sync;

use avian2d::prelude::*;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
pub use previews::Previews;

use crate::flight::{Flight, restore_flights};
use crate::plugin::{add_shared_parts, schedule_of};
use crate::thruster::gather_thrusters;
use crate::{DraglineSystems, Motion};

/// All that a game on Avian needs.
pub mod prelude {
    pub use super::{DraglinePlugin, Previews, launched};
    pub use crate::prelude::*;
}

/// Add it beside `PhysicsPlugins`, in either order. It runs inside Avian's step, and so sees the
/// forces that the game has applied for it.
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

/// The components that start a shot on exactly the flight that was previewed for `launch`.
///
/// A `Transform` alone gives Avian the angle through a quaternion, which can change its last bit.
pub fn launched(launch: Motion) -> impl Bundle {
    let pose = (Position(launch.position), Rotation::radians(launch.angle));
    (pose, LinearVelocity(launch.velocity), AngularVelocity(launch.spin))
}

/// What all bodies share.
#[derive(Resource)]
struct Shared {
    environment: dragline::engine::Environment,
    /// Whether Avian runs once in each of Bevy's fixed ticks.
    is_fixed: bool,
}

impl Plugin for DraglinePlugin {
    fn build(&self, app: &mut App) {
        use dragline::engine::Environment;
        add_shared_parts(app);
        let environment =
            if self.is_corrected { Environment::corrected() } else { Environment::new() };
        app.insert_resource(Shared { environment, is_fixed: true })
            .init_resource::<forecast::Sandboxes>()
            .register_required_components::<Flight, sync::Attached>();
    }

    fn finish(&self, app: &mut App) {
        let Some(schedule) = schedule_of(app, PhysicsSystems::StepSimulation) else {
            error!("Dragline will do nothing, because the app has no `PhysicsPlugins`");
            return;
        };
        let fixed = [
            FixedFirst.intern(),
            FixedPreUpdate.intern(),
            FixedUpdate.intern(),
            FixedPostUpdate.intern(),
            FixedLast.intern(),
        ];
        app.world_mut().resource_mut::<Shared>().is_fixed = fixed.contains(&schedule);
        let sync = (
            restore_flights::<sync::Attached>,
            sync::sync_environment,
            gather_thrusters,
            sync::sync_bodies,
        );
        let systems = (
            sync.chain().in_set(DraglineSystems::Sync),
            step::report.in_set(DraglineSystems::AfterStep).after(step::after_step),
        );
        app.configure_sets(
            PhysicsSchedule,
            DraglineSystems::Sync.in_set(PhysicsStepSystems::First),
        )
        .add_systems(PhysicsSchedule, systems.ambiguous_with_all());
        step::add_systems(app);
        forecast::watch_for_changes(app);
    }
}
