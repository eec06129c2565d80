//! A log of what the game has changed since the engine last read its components.
//!
//! A system with `Previews` may borrow an `Order`, a joint, or the `Transform` of a wall mutably,
//! so `Previews` cannot read those itself. A scan that runs just before each such system logs
//! them instead. Observers log removals.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::schedule::graph::{DiGraph, Direction};
use bevy::ecs::schedule::{
    FlattenedDependencies, NodeId, ScheduleBuildError, ScheduleBuildPass, ScheduleGraph, SystemKey,
    SystemSetKey,
};
use bevy::ecs::system::{SystemAccess, SystemChangeTick, SystemParam};
use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;

type Scan = fn(&mut World, &mut ChangeLog);

#[derive(Resource, Default)]
pub(crate) struct ChangeLog {
    /// The entities on which a watched component was added, edited or removed.
    pub edited: EntityHashSet,
    /// The new transforms of colliders and their ancestors, other than rigid bodies.
    pub moved: EntityHashMap<Transform>,
    /// When the engine last began to read the game's components.
    synced: Tick,
    /// When Bevy last propagated transforms, and when it had last done so as of `synced`.
    propagated: [Tick; 2],
    scans: Vec<Scan>,
}

impl ChangeLog {
    /// Whether a change at this tick came after the engine last read the game's components.
    pub fn is_pending(&self, change: Tick, now: Tick) -> bool {
        change.is_newer_than(self.synced, now)
    }
}

/// The log, for `Previews`. Having this parameter is what gives a system its scan.
#[derive(SystemParam)]
pub(crate) struct Changes<'w, 's> {
    pub log: Res<'w, ChangeLog>,
    pub children: Query<'w, 's, &'static Children>,
    pub frames: Query<'w, 's, &'static GlobalTransform>,
    ticks: SystemChangeTick,
    _first_scan: Local<'s, FirstScan>,
}

impl Changes<'_, '_> {
    /// The entity and each of its descendants, with their transforms in the frame in which the
    /// entity has `transform`.
    pub fn subtree(&self, entity: Entity, transform: Transform) -> Vec<(Entity, Transform)> {
        let mut found = vec![(entity, transform)];
        for &child in self.children.get(entity).into_iter().flatten() {
            let propagated = self.frames.get_many([child, entity]).ok();
            let propagated = propagated.map(|[own, parent]| own.reparented_to(parent));
            let local = self.log.moved.get(&child).copied().or(propagated).unwrap_or_default();
            found.extend(self.subtree(child, transform * local));
        }
        found
    }

    pub fn is_pending(&self, change: Tick) -> bool {
        self.log.is_pending(change, self.ticks.this_run())
    }

    pub fn is_newer(&self, change: Tick, than: Tick) -> bool {
        change.is_newer_than(than, self.ticks.this_run())
    }
}

/// Scans when a system is initialised, which covers one that is run once, outside any schedule.
struct FirstScan;

impl FromWorld for FirstScan {
    fn from_world(world: &mut World) -> Self {
        scan(world);
        Self
    }
}

/// Defines a query for the listed components, with a function that gives their change ticks and
/// one that has their removal logged.
macro_rules! change_ticks {
    ($(#[$doc:meta])* $query:ident { $($field:ident: $component:ty),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(bevy::ecs::query::QueryData)]
        pub(crate) struct $query {
            $($field: Option<Ref<'static, $component>>,)+
        }

        #[allow(dead_code, reason = "some removals need no log")]
        impl $query {
            pub fn ticks(
                item: bevy::ecs::query::ROQueryItem<Self>,
            ) -> impl Iterator<Item = bevy::ecs::change_detection::Tick> + use<> {
                [$(item.$field.map(|it| it.last_changed())),+].into_iter().flatten()
            }

            pub fn watch_removals(app: &mut App) {
                $($crate::changes::watch_removal::<$component>(app);)+
            }
        }
    };
}
pub(crate) use change_ticks;

/// Sets up the log, for an engine whose rigid bodies and colliders are these components. Call it
/// from `Plugin::finish`, when the game's schedules exist.
pub(crate) fn add_scans<Body: Component, Collider: Component>(app: &mut App) {
    add_scan(app, scan_transforms::<Body, Collider>);
    app.add_systems(PostUpdate, note_propagation.after(TransformSystems::Propagate));
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.add_build_pass(ScanBeforePreviews::default());
    }
}

pub(crate) fn add_scan(app: &mut App, scan: Scan) {
    app.world_mut().resource_mut::<ChangeLog>().scans.push(scan);
}

/// Logs each entity on which `C` is added, edited or removed.
pub(crate) fn watch<C: Component>(app: &mut App) {
    watch_removal::<C>(app);
    add_scan(app, |world, log| {
        let now = world.change_tick();
        for (entity, component) in world.query::<(Entity, Ref<C>)>().iter(world) {
            if log.is_pending(component.last_changed(), now) {
                log.edited.insert(entity);
            }
        }
    });
}

pub(crate) fn watch_removal<C: Component>(app: &mut App) {
    app.add_observer(|removal: On<Remove<C>>, mut log: ResMut<ChangeLog>| {
        log.edited.insert(removal.entity);
    });
}

/// Empties the log. It runs as the engine is about to read the game's components.
pub(crate) fn note_sync(mut log: ResMut<ChangeLog>, ticks: SystemChangeTick) {
    log.edited.clear();
    log.moved.clear();
    (log.synced, log.propagated[1]) = (ticks.this_run(), log.propagated[0]);
}

fn note_propagation(mut log: ResMut<ChangeLog>, ticks: SystemChangeTick) {
    log.propagated[0] = ticks.this_run();
}

fn scan(world: &mut World) {
    world.try_resource_scope(|world, mut log: Mut<ChangeLog>| {
        for scan in log.scans.clone() {
            scan(world, &mut log);
        }
    });
}

fn scan_transforms<Body: Component, Collider: Component>(world: &mut World, log: &mut ChangeLog) {
    type Node = (Entity, Ref<'static, Transform>, Has<ChildOf>, Has<Children>);
    let mut nodes =
        world.query_filtered::<Node, (Without<Body>, Or<(With<Collider>, With<Children>)>)>();
    let now = world.change_tick();
    for (entity, transform, has_parent, has_children) in nodes.iter(world) {
        // An edit within a hierarchy may not reach the engine until Bevy has propagated it.
        let change = transform.last_changed();
        let may_lag = (has_parent || has_children) && change != transform.added();
        let is_pending = log.is_pending(change, now)
            || (may_lag && change.is_newer_than(log.propagated[1], now));
        if is_pending && carries::<Body, Collider>(world, entity) {
            log.moved.insert(entity, *transform);
        }
    }
}

/// Whether the entity or any of its descendants is a rigid body or a collider.
fn carries<Body: Component, Collider: Component>(world: &World, entity: Entity) -> bool {
    let Ok(entity) = world.get_entity(entity) else { return false };
    let mut children = entity.get::<Children>().into_iter().flatten();
    entity.contains::<Body>()
        || entity.contains::<Collider>()
        || children.any(|&child| carries::<Body, Collider>(world, child))
}

/// Puts a scan between each system that has [`Changes`] and the systems ordered before it.
#[derive(Debug, Default)]
struct ScanBeforePreviews {
    /// Each such system with its scan. A schedule keeps the scans when it is built again.
    scans: Vec<(SystemKey, SystemKey)>,
}

impl ScheduleBuildPass for ScanBeforePreviews {
    type EdgeOptions = ();

    fn add_dependency(&mut self, _: NodeId, _: NodeId, _: Option<&()>) {}

    fn collapse_set(
        &mut self,
        _: SystemSetKey,
        _: &indexmap::IndexSet<SystemKey, FixedHasher>,
        _: &DiGraph<NodeId>,
    ) -> impl Iterator<Item = (NodeId, NodeId)> {
        std::iter::empty()
    }

    fn build(
        &mut self,
        world: &mut World,
        graph: &mut ScheduleGraph,
        mut order: FlattenedDependencies,
    ) -> Result<(), ScheduleBuildError> {
        let Some(log) = world.component_id::<ChangeLog>() else { return Ok(()) };
        let only_reads_log = |access: &SystemAccess| match access {
            SystemAccess::Shared(access) => {
                let access = access.combined_access();
                access.has_read(log) && !access.has_write(log) && !access.has_read_all()
            }
            _ => false,
        };
        let previewers: Vec<SystemKey> = (order.graph().nodes())
            .filter(|&key| graph.systems.get(key).is_some_and(|it| only_reads_log(it.access())))
            .collect();
        for previewer in previewers {
            let known = self.scans.iter().find(|(system, _)| *system == previewer).copied();
            let (_, key) = known.unwrap_or_else(|| {
                let key = graph.systems.insert(Box::new(IntoSystem::into_system(scan)), Vec::new());
                graph.ambiguous_with_all.insert(NodeId::System(key));
                self.scans.push((previewer, key));
                (previewer, key)
            });
            let earlier: Vec<SystemKey> =
                order.graph().neighbors_directed(previewer, Direction::Incoming).collect();
            earlier.into_iter().for_each(|system| order.add_edge(system, key));
            order.add_edge(key, previewer);
        }
        Ok(())
    }
}
