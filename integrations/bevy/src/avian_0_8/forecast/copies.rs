//! The components that are copied into the sandbox as they are.

use avian2d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

/// Defines a query for the listed components, and a function that copies those that are there.
macro_rules! copied {
    ($query:ident { $($field:ident: $component:ty),+ $(,)? }) => {
        #[derive(QueryData)]
        pub(crate) struct $query {
            $($field: Option<&'static $component>,)+
        }

        impl $query {
            pub fn copy(from: &Query<Self>, original: Entity, to: &mut EntityWorldMut) {
                let Ok(item) = from.get(original) else { return };
                $(if let Some(component) = item.$field {
                    to.insert(<$component>::clone(component));
                })+
            }
        }
    };
}

// Constant forces are not here: the subject is given their sum, and other bodies coast.
copied! {
    Dynamics {
        locks: LockedAxes, dominance: Dominance, gravity: GravityScale, damping: LinearDamping,
        spin_damping: AngularDamping, cap: MaxLinearSpeed, spin_cap: MaxAngularSpeed,
        swept: SweptCcd, speculative: SpeculativeCcd, threshold: SleepThreshold,
        size: BodySizeMetrics,
    }
}

copied! {
    Surface { friction: Friction, restitution: Restitution, margin: CollisionMargin }
}

copied! {
    MassInputs {
        mass: Mass, inertia: AngularInertia, centre: CenterOfMass, offset: ColliderTransform,
        sensor: Sensor, no_mass: NoAutoMass, no_inertia: NoAutoAngularInertia,
        no_centre: NoAutoCenterOfMass,
    }
}

#[derive(SystemParam)]
pub(crate) struct Copies<'w, 's> {
    pub dynamics: Query<'w, 's, Dynamics>,
    pub surfaces: Query<'w, 's, Surface>,
    pub masses: Query<'w, 's, MassInputs>,
    pub densities: Query<'w, 's, (&'static Collider, &'static ColliderDensity)>,
}
