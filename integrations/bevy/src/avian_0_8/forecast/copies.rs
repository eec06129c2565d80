//! The components that are copied into the sandbox as they are.

use avian2d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::level::Scene;

/// Defines a query for the first list of components, and a function that copies those that are
/// there, with those in the second list of [mirrors](super::mirrors).
macro_rules! copied {
    ($query:ident in $source:ident { $($field:ident: $component:ty),+ $(,)? } $($mirror:ident),+) => {
        #[derive(QueryData)]
        pub(crate) struct $query {
            $($field: Option<&'static $component>,)+
        }

        impl $query {
            pub fn copy(scene: &Scene, original: Entity, to: &mut EntityWorldMut) {
                let Ok(item) = scene.copies.$source.get(original) else { return };
                $(if let Some(component) = item.$field {
                    to.insert(<$component>::clone(component));
                })+
                $(scene.mirrors.$mirror.copy(original, to);)+
            }
        }
    };
}

// Constant forces are not here: the subject is given their sum, and other bodies coast.
copied! {
    Dynamics in dynamics {
        locks: LockedAxes, gravity: GravityScale, damping: LinearDamping,
        spin_damping: AngularDamping, cap: MaxLinearSpeed, spin_cap: MaxAngularSpeed,
        threshold: SleepThreshold, size: BodySizeMetrics,
    }
    dominance, swept, speculative
}

copied! {
    Surface in surfaces { margin: CollisionMargin }
    friction, restitution
}

copied! {
    MassInputs in masses {
        offset: ColliderTransform, sensor: Sensor, no_mass: NoAutoMass,
        no_inertia: NoAutoAngularInertia, no_centre: NoAutoCenterOfMass,
    }
    mass, inertia, centre
}

#[derive(SystemParam)]
pub(crate) struct Copies<'w, 's> {
    dynamics: Query<'w, 's, Dynamics>,
    surfaces: Query<'w, 's, Surface>,
    masses: Query<'w, 's, MassInputs>,
    pub colliders: Query<'w, 's, &'static Collider>,
}
