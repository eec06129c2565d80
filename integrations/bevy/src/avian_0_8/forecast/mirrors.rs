//! Copies of the components that a system with `Previews` is free to borrow mutably.
//!
//! A forecast needs their values, and cannot query them without taking that freedom away. The
//! copies are refreshed before each such system and each step, and on every insertion and removal.

use avian2d::prelude::*;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::query::QueryFilter;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::changes::add_scan;

/// Each entity's `C`, and the tick at which it last changed.
#[derive(Resource)]
pub(crate) struct Mirror<C: Component>(EntityHashMap<(C, Tick)>);

impl<C: Component + Clone> Mirror<C> {
    pub fn get(&self, entity: Entity) -> Option<&C> {
        self.0.get(&entity).map(|(component, _)| component)
    }

    pub fn changed_at(&self, entity: Entity) -> Option<Tick> {
        self.0.get(&entity).map(|(_, tick)| *tick)
    }

    /// Gives `to` the component that `original` has, if any.
    pub fn copy(&self, original: Entity, to: &mut EntityWorldMut) {
        if let Some(component) = self.get(original) {
            to.insert(component.clone());
        }
    }

    fn note<'a>(&mut self, seen: impl IntoIterator<Item = (Entity, Ref<'a, C>)>) {
        let entry = |(entity, it): (Entity, Ref<C>)| (entity, (C::clone(&it), it.last_changed()));
        self.0.extend(seen.into_iter().map(entry));
    }
}

type Seen<'w, 's, C, Filter> = Query<'w, 's, (Entity, Ref<'static, C>), Filter>;

/// Keeps a [`Mirror`] of `C`, for the entities that pass `Filter`.
fn add_mirror<C: Component + Clone, Filter: QueryFilter + 'static>(app: &mut App) {
    let refresh = |changed: Seen<C, (Filter, Changed<C>)>, mut mirror: ResMut<Mirror<C>>| {
        mirror.note(changed);
    };
    app.insert_resource(Mirror::<C>(default()))
        .add_systems(
            PhysicsSchedule,
            refresh.in_set(PhysicsStepSystems::First).ambiguous_with_all(),
        )
        .add_observer(|event: On<Insert<C>>, all: Seen<C, Filter>, mut to: ResMut<Mirror<C>>| {
            to.note(all.get(event.entity));
        })
        .add_observer(|event: On<Remove<C>>, mut mirror: ResMut<Mirror<C>>| {
            mirror.0.remove(&event.entity);
        });
    add_scan(app, |world, _| {
        world.resource_scope(|world, mut mirror: Mut<Mirror<C>>| {
            mirror.note(world.query_filtered::<(Entity, Ref<C>), Filter>().iter(world));
        });
    });
}

/// Defines the parameter that holds a mirror of each listed component, and adds those mirrors.
macro_rules! mirrors {
    ($($field:ident: $component:ty),+ $(,)?) => {
        #[derive(SystemParam)]
        pub(crate) struct Mirrors<'w> {
            /// Only rigid bodies are in it.
            pub transform: Res<'w, Mirror<Transform>>,
            $(pub $field: Res<'w, Mirror<$component>>,)+
        }

        pub(super) fn add_mirrors(app: &mut App) {
            add_mirror::<Transform, With<RigidBody>>(app);
            $(add_mirror::<$component, ()>(app);)+
        }
    };
}

mirrors! {
    mass: Mass, inertia: AngularInertia, centre: CenterOfMass, density: ColliderDensity,
    friction: Friction, restitution: Restitution, dominance: Dominance, swept: SweptCcd,
    speculative: SpeculativeCcd, local_force: ConstantLocalForce,
    local_acceleration: ConstantLocalLinearAcceleration,
}
