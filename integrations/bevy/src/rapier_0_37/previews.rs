//! Previews and aim, through bounces.

use std::borrow::Cow;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier2d::prelude::*;
use bevy_rapier2d::rapier::prelude::{ColliderHandle, RigidBodyHandle};
use dragline::rapier_0_36::{Bridge, Level, Shot};
use dragline::{Caveat, End, Error, Forecast, Impact, Result, Until};

use super::context::{Bridges, Context, is_exact, set_environment};
use super::pending::Pending;
use crate::flight::ForceParts;
use crate::{Aim, Environment, Hit, Motion, Preview, Solution, narrow};

/// Previews and aim, for any system outside [`DraglineSystems`](crate::DraglineSystems).
///
/// A shot that is not yet fired is described by a `template`: an entity like the shot, with
/// `RigidBodyDisabled`. Each call fails with [`Error::NoSuchBody`] until bevy_rapier has seen the
/// entity, which is in the first step after it is spawned.
#[derive(SystemParam)]
pub struct Previews<'w, 's> {
    bridges: Res<'w, Bridges>,
    environment: Res<'w, Environment>,
    mode: Res<'w, TimestepMode>,
    contexts: Query<'w, 's, (Context, &'static RapierRigidBodySet)>,
    bodies: Query<
        'w,
        's,
        (&'static RapierRigidBodyHandle, &'static RapierContextEntityLink, ForceParts),
    >,
    pending: Pending<'w, 's>,
}

/// One body's world, ready to be forecast.
struct Scene<'a> {
    bridge: &'a Bridge,
    level: Level<'a>,
    set: &'a RapierRigidBodySet,
    colliders: &'a RapierContextColliders,
    handle: RigidBodyHandle,
    entity: Entity,
}

impl Previews<'_, '_> {
    /// Where a body will go in the next `seconds`, up to the first thing that it hits.
    pub fn path(&self, body: Entity, seconds: f32) -> Result<Preview> {
        self.path_through(body, seconds, 0)
    }

    /// The same, through up to this many bounces.
    pub fn path_through(&self, body: Entity, seconds: f32, bounces: u32) -> Result<Preview> {
        self.in_scene(body, |scene| {
            let until = Until::fuse(seconds.into())?.or_bounces(bounces);
            let forecast = scene.bridge.forecast(scene.level, scene.handle, until)?;
            let mut preview = self.preview_of(scene, &forecast);
            let rigid = scene.set.bodies.get(scene.handle).ok_or(Error::NoSuchBody)?;
            preview.doubt(self.pending.has_new_flight(body, rigid).then_some(Caveat::NotSynced));
            Ok(preview)
        })
    }

    /// Where a shot like `template` would go from `launch`, up to the first thing that it hits.
    pub fn shot(&self, template: Entity, launch: Motion, seconds: f32) -> Result<Preview> {
        self.shot_through(template, launch, seconds, 0)
    }

    /// The same, through up to this many bounces.
    pub fn shot_through(
        &self,
        template: Entity,
        launch: Motion,
        seconds: f32,
        bounces: u32,
    ) -> Result<Preview> {
        self.in_scene(template, |scene| {
            let until = Until::fuse(seconds.into())?.or_bounces(bounces);
            let (shot, launch) = (self.shot_like(scene)?, as_spawned(launch).state());
            let forecast = scene.bridge.forecast_shot(scene.level, &shot, launch, until)?;
            Ok(self.preview_of_shot(scene, &forecast))
        })
    }

    /// A clear shot like `template`, or else the news of what blocks it.
    pub fn aim(&self, template: Entity, aim: &Aim) -> Result<Solution> {
        self.aim_through(template, aim, 0)
    }

    /// The same, allowing up to this many bounces on the way.
    pub fn aim_through(&self, template: Entity, aim: &Aim, bounces: u32) -> Result<Solution> {
        self.in_scene(template, |scene| {
            let (shot, checked) = (self.shot_like(scene)?, aim.checked.clone()?);
            let found = scene.bridge.aim_through(scene.level, &shot, &checked, bounces)?;
            let preview = self.preview_of_shot(scene, &found.forecast);
            let blocked_by = found.blocked_by.and_then(|impact| hit_of(scene, &impact));
            Ok(Solution { blocked_by, ..aim.solution(&found.solution, preview) })
        })
    }

    fn in_scene<T>(&self, body: Entity, work: impl FnOnce(&Scene) -> Result<T>) -> Result<T> {
        let (handle, link, _) = self.bodies.get(body).map_err(|_| Error::NoSuchBody)?;
        let (context, set) = self.contexts.get(link.0).map_err(|_| Error::NoSuchBody)?;
        let bridges = &self.bridges;
        let mut bridge = Cow::Borrowed(bridges.by_context.get(&link.0).unwrap_or(&bridges.blank));
        // A game may set the wind and aim in the same frame.
        if *self.environment != bridges.environment {
            set_environment(bridge.to_mut(), &self.environment)?;
        }
        let (step, simulation) = (context.usual_step(*self.mode), context.simulation);
        let sets = context.sets(&set.bodies, &step);
        let level =
            Level::new(sets, &simulation.islands, &simulation.broad_phase, &set.soft_bodies);
        work(&Scene {
            bridge: &bridge,
            level,
            set,
            colliders: context.colliders,
            handle: handle.0,
            entity: body,
        })
    }

    fn shot_like(&self, scene: &Scene) -> Result<Shot> {
        let (.., parts) = self.bodies.get(scene.entity).map_err(|_| Error::NoSuchBody)?;
        let shot = Shot::like(&scene.set.bodies, &scene.colliders.colliders, scene.handle)?;
        let shot = shot.with_drag(parts.drag()?);
        Ok(parts.force().into_iter().fold(shot, Shot::with_force))
    }

    fn preview_of_shot(&self, scene: &Scene, forecast: &Forecast<ColliderHandle>) -> Preview {
        let mut preview = self.preview_of(scene, forecast);
        let is_bare = self.bodies.get(scene.entity).is_ok_and(|(.., parts)| parts.is_empty());
        let matters = self.bridges.is_corrected || !self.environment.attractors.is_empty();
        preview.doubt((is_bare && matters).then_some(Caveat::NotAttached));
        preview
    }

    fn preview_of(&self, scene: &Scene, forecast: &Forecast<ColliderHandle>) -> Preview {
        let hits: Vec<Hit> = forecast.hits.iter().filter_map(|it| hit_of(scene, it)).collect();
        let stopped_by = hits.last().copied().filter(|_| forecast.end == End::Hit);
        let states = forecast.states.iter().take(stopped_by.map_or(usize::MAX, |hit| hit.tick));
        let (motions, caveats) = (states.map(Motion::of).collect(), forecast.caveats.clone());
        let mut preview = Preview { motions, hits, stopped_by, caveats };
        preview.doubt((!is_exact(*self.mode)).then_some(Caveat::VaryingStep));
        let is_new = self.pending.has_new_build(scene.entity, self.bridges.last_changed());
        preview.doubt(is_new.then_some(Caveat::NotSynced));
        preview
    }
}

fn hit_of(scene: &Scene, impact: &Impact<ColliderHandle>) -> Option<Hit> {
    Some(Hit {
        entity: scene.colliders.collider_entity(impact.what)?,
        time: impact.time as f32,
        tick: impact.tick,
        point: narrow(impact.point),
        normal: narrow(impact.normal),
        position: narrow(impact.position),
    })
}

/// An angle reaches Rapier through a quaternion and a matrix, which can change its last bit.
fn as_spawned(launch: Motion) -> Motion {
    let placed = GlobalTransform::from(launch.transform()).compute_transform();
    Motion { angle: placed.rotation.to_scaled_axis().z, ..launch }
}
