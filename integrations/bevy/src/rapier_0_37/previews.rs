//! Previews and aim, through bounces.

use std::borrow::Cow;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier2d::prelude::*;
use bevy_rapier2d::rapier::prelude::{ColliderHandle, RigidBodyHandle};
use dragline::rapier_0_36::{Bridge, Level, Shot};
use dragline::{Caveat, End, Error, LevelSolution, Result, Until};

use super::context::{Bridges, Context, ContextItem, is_exact, set_environment};
use super::pending::Pending;
use super::template::Templates;
use crate::flight::ForceParts;
use crate::preview::angle_in_rapier;
use crate::{Aim, AimProgress, AimSearch, Environment, Motion, Preview, Solution, WindField};

/// Two flights are the same if they end within this fraction of their length of each other. It is a
/// hundred times f32's last bit.
const SAME_PATH: f64 = 1e-5;

/// Previews and aim, for any system outside [`DraglineSystems`](crate::DraglineSystems).
///
/// A shot that is not yet fired is described by a `template`: an entity like the shot, with
/// `RigidBodyDisabled`. It can be used as soon as it is spawned. A body's own path fails with
/// [`Error::NoSuchBody`] until bevy_rapier has seen the body, which is in the next step.
#[derive(SystemParam)]
pub struct Previews<'w, 's> {
    bridges: Res<'w, Bridges>,
    environment: Res<'w, Environment>,
    wind: Res<'w, WindField>,
    mode: Res<'w, TimestepMode>,
    contexts: Query<'w, 's, (Context, &'static RapierRigidBodySet)>,
    default_context: Query<'w, 's, Entity, With<DefaultRapierContext>>,
    bodies: Query<'w, 's, (Option<&'static RapierContextEntityLink>, ForceParts), With<RigidBody>>,
    pending: Pending<'w, 's>,
    templates: Templates<'w, 's>,
}

/// One body's world, ready to be forecast.
struct Scene<'a> {
    bridge: &'a Bridge,
    level: Level<'a>,
    set: &'a RapierRigidBodySet,
    context: &'a ContextItem<'a, 'a>,
    /// Rapier's body, once there is one.
    handle: Option<RigidBodyHandle>,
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
            let handle = scene.handle.ok_or(Error::NoSuchBody)?;
            let forecast = scene.bridge.forecast(scene.level, handle, until)?;
            let mut preview =
                Preview::of(&forecast, |it| scene.context.colliders.collider_entity(it));
            preview.doubt(self.caveats(scene, false));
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
            let mut preview =
                Preview::of(&forecast, |it| scene.context.colliders.collider_entity(it));
            preview.doubt(self.caveats(scene, true));
            Ok(preview)
        })
    }

    /// A clear shot like `template`, or else the hit that blocks it.
    pub fn aim(&self, template: Entity, aim: &Aim) -> Result<Solution> {
        self.aim_through(template, aim, 0)
    }

    /// The same, allowing up to this many bounces on the way.
    pub fn aim_through(&self, template: Entity, aim: &Aim, bounces: u32) -> Result<Solution> {
        let mut search = AimSearch::new(bounces).with_budget(u32::MAX);
        Ok(self.advance_aim(template, aim, &mut search)?.into_solution())
    }

    /// The same, a little at a time: it does one budget's work on `search`. Call it once a frame,
    /// with the aim as it is then.
    pub fn advance_aim(
        &self,
        template: Entity,
        aim: &Aim,
        search: &mut AimSearch,
    ) -> Result<AimProgress> {
        self.in_scene(template, |scene| {
            let (shot, checked) = (self.shot_from(scene, aim.shooter)?, aim.checked.clone()?);
            let mut found =
                scene.bridge.advance_aim(scene.level, &shot, &checked, aim.search(search))?;
            if let dragline::AimProgress::Done(answer) = &mut found {
                fly_as_spawned(scene, &shot, answer)?;
            }
            let mut progress =
                AimProgress::of(found, |it| scene.context.colliders.collider_entity(it));
            if let AimProgress::Done(solution) = &mut progress {
                solution.preview.doubt(self.caveats(scene, true));
            }
            Ok(progress)
        })
    }

    /// `launch`, moved along the line of fire until a shot like `template` is clear of `shooter`. It
    /// does for a shot that is aimed by hand what [`Aim::with_shooter`] does.
    pub fn clear_of(&self, template: Entity, shooter: Entity, launch: Motion) -> Result<Motion> {
        self.in_scene(template, |scene| {
            let (shot, colliders) =
                (self.shot_from(scene, Some(shooter))?, &scene.context.colliders);
            Ok(Motion::of(&shot.start(&scene.set.bodies, &colliders.colliders, launch.state())?))
        })
    }

    fn shot_from(&self, scene: &Scene, shooter: Option<Entity>) -> Result<Shot> {
        let handle = shooter.and_then(|shooter| scene.set.entity2body().get(&shooter).copied());
        Ok(handle.into_iter().fold(self.shot_like(scene)?, Shot::with_shooter))
    }

    fn in_scene<T>(&self, body: Entity, work: impl FnOnce(&Scene) -> Result<T>) -> Result<T> {
        let (link, _) = self.bodies.get(body).map_err(|_| Error::NoSuchBody)?;
        let link = link.map(|link| link.0).or(self.default_context.single().ok());
        let link = link.ok_or(Error::NoSuchBody)?;
        let (context, set) = self.contexts.get(link).map_err(|_| Error::NoSuchBody)?;
        let bridges = &self.bridges;
        let mut bridge = Cow::Borrowed(bridges.by_context.get(&link).unwrap_or(&bridges.blank));
        // A game may set the wind and aim in the same frame.
        if *self.environment != bridges.environment {
            set_environment(bridge.to_mut(), &self.environment)?;
        }
        if bridges.wind_version != Some(self.wind.last_changed()) {
            bridge.to_mut().set_wind_field(self.wind.0.clone());
        }
        let (step, simulation) = (context.usual_step(*self.mode), context.simulation);
        let sets = context.sets(&set.bodies, &step);
        let level =
            Level::new(sets, &simulation.islands, &simulation.broad_phase, &set.soft_bodies);
        let handle = set.entity2body().get(&body).copied();
        work(&Scene { bridge: &bridge, level, set, context: &context, handle, entity: body })
    }

    fn shot_like(&self, scene: &Scene) -> Result<Shot> {
        let (_, parts) = self.bodies.get(scene.entity).map_err(|_| Error::NoSuchBody)?;
        let is_synced = |handle: &RigidBodyHandle| {
            scene
                .set
                .bodies
                .get(*handle)
                .is_some_and(|rigid| !self.pending.has_new_build(scene.entity, rigid))
        };
        let shot = match scene.handle.filter(is_synced) {
            Some(handle) => {
                Shot::like(&scene.set.bodies, &scene.context.colliders.colliders, handle)?
            }
            None => {
                let subdivisions = scene.context.configuration.scaled_shape_subdivision;
                self.templates.shot(&self.pending, scene.entity, subdivisions)?
            }
        };
        let shot = shot.with_drag(parts.drag()?).with_fins(parts.fins());
        let shot = shot.with_rolling_resistance(parts.rolling_resistance())?;
        Ok(parts.force().into_iter().fold(shot, Shot::with_force))
    }

    /// The caveats that only the plugin can know of. Each applies from the first tick.
    fn caveats(&self, scene: &Scene, is_template: bool) -> impl Iterator<Item = Caveat> {
        let is_bare = self.bodies.get(scene.entity).is_ok_and(|(_, parts)| parts.is_empty());
        let acts_on_all = self.bridges.is_corrected || !self.environment.attractors.is_empty();
        let rigid =
            scene.handle.and_then(|handle| scene.set.bodies.get(handle)).filter(|_| is_template);
        let handles = rigid.map_or(&[][..], |rigid| rigid.colliders());
        let colliders = handles.iter().filter_map(|it| scene.context.colliders.colliders.get(*it));
        // Rapier leaves a pooled body's colliders out of its centre of mass.
        let moment: Vec2 = colliders
            .map(|it| {
                it.mass_properties().transform_by(it.position_wrt_parent().unwrap_or(it.position()))
            })
            .map(|mass| mass.local_com * mass.mass())
            .sum();
        let is_off_centre =
            moment != Vec2::ZERO || rigid.is_some_and(|it| it.local_center_of_mass() != Vec2::ZERO);
        (self.pending.caveats(scene.set, scene.entity, is_template))
            .chain(is_off_centre.then_some(Caveat::OffCentreMass))
            // bevy_rapier adds a new body's colliders in no set order, which changes its sums.
            .chain((handles.len() > 1).then_some(Caveat::ContactOrder))
            .chain((!is_exact(*self.mode)).then_some(Caveat::VaryingStep))
            .chain((is_template && is_bare && acts_on_all).then_some(Caveat::NotAttached))
    }
}

/// The motion that Rapier starts with, for a body spawned with `launch.transform()`.
fn as_spawned(launch: Motion) -> Motion {
    Motion { angle: angle_in_rapier(launch.transform().rotation), ..launch }
}

/// Flies an answer again, if spawning it would change the last bit of its angle. Should that take it
/// off the path that was found, as many bounces can, it is no longer called a hit.
fn fly_as_spawned(
    scene: &Scene,
    shot: &Shot,
    answer: &mut LevelSolution<ColliderHandle>,
) -> Result<()> {
    let (solution, found) = (&mut answer.solution, &answer.forecast);
    let launch = as_spawned(Motion::of(&solution.launch)).state();
    if launch.heading() == solution.heading {
        return Ok(());
    }
    let whole = Until::ticks(found.states.len() as u64 - 1);
    let bounces = found.hits.chunk_by(|a, b| a.time == b.time).count() as u32;
    let until =
        if found.end == End::Hit { whole.or_bounces(bounces.saturating_sub(1)) } else { whole };
    let flown = scene.bridge.forecast_shot(scene.level, shot, launch, until)?;
    let (drift, [start, end]) = (flown.last().distance_to(&found.last()), [launch, found.last()]);
    solution.hits &= drift <= SAME_PATH * start.distance_to(&end).max(1.0);
    answer.forecast = flown;
    Ok(())
}
