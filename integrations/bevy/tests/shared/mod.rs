//! Tests that both engines must pass, and a headless game to run them in.

mod aiming;
mod bounces;
pub mod campaign;
mod changes;
mod forces;
mod heading;
mod orders;
mod previews;
mod thrusters;
mod turning;

use std::time::Duration;

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_dragline::Preview;

use crate::engine::{self, *};

/// Bevy's default.
pub const DT: f32 = 1.0 / 64.0;

pub struct Game {
    pub app: App,
    pub warnings: Vec<FlightWarning>,
    pub arrivals: Vec<Entity>,
}

impl Game {
    pub fn with(is_corrected: bool, add_engine: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new();
        let plugin = if is_corrected { DraglinePlugin::corrected() } else { default() };
        app.add_plugins((MinimalPlugins, TransformPlugin, plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(DT)));
        add_engine(&mut app);
        app.finish();
        app.cleanup();
        // No time passes in the first frame.
        app.update();
        Self { app, warnings: Vec::new(), arrivals: Vec::new() }
    }

    pub fn on_earth(is_corrected: bool) -> Self {
        Self::with(is_corrected, |app| engine::add_to(app, Vec2::NEG_Y * 9.81, 1.0))
    }

    pub fn in_space(is_corrected: bool) -> Self {
        Self::with(is_corrected, |app| engine::add_to(app, Vec2::ZERO, 1.0))
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.app.world_mut().entity_mut(entity).insert(bundle);
    }

    pub fn remove<B: Bundle>(&mut self, entity: Entity) {
        self.app.world_mut().entity_mut(entity).remove::<B>();
    }

    pub fn run(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.app.update();
            let world = self.app.world_mut();
            self.warnings.extend(world.resource_mut::<Messages<FlightWarning>>().drain());
            let mut arrivals = world.resource_mut::<Messages<Arrived>>();
            self.arrivals.extend(arrivals.drain().map(|arrived| arrived.entity));
        }
    }

    pub fn ask<T: 'static>(&mut self, ask: impl Fn(&Previews) -> T + Send + Sync + 'static) -> T {
        self.app.world_mut().run_system_once(move |previews: Previews| ask(&previews)).unwrap()
    }

    pub fn motion(&self, body: Entity) -> Motion {
        let angle = rotation(self.app.world(), body).as_dvec2().to_angle() as f32;
        let body = self.app.world().entity(body);
        let (place, (velocity, spin)) = (body.get::<Transform>().unwrap(), velocities(body));
        Motion { position: place.translation.truncate(), velocity, angle, spin }
    }

    /// Runs the game, and holds the body to every tick of `preview`.
    #[track_caller]
    pub fn assert_flies(&mut self, body: Entity, preview: &Preview) {
        for (tick, expected) in preview.motions.iter().enumerate().skip(1) {
            self.run(1);
            assert_eq!(self.motion(body), *expected, "tick {tick}");
        }
    }

    /// Runs the game, and measures a body's least distance from a point that keeps its velocity.
    pub fn closest_pass(&mut self, body: Entity, target: Motion, ticks: usize) -> f32 {
        let gap = |game: &Self, tick: usize| {
            game.motion(body).position - target.position - target.velocity * (tick as f32 * DT)
        };
        let mut least = f32::MAX;
        for tick in 0..ticks {
            let before = gap(self, tick);
            self.run(1);
            let step = gap(self, tick + 1) - before;
            let share = (-before.dot(step) / step.length_squared()).clamp(0.0, 1.0);
            least = least.min((before + step * share).length());
        }
        least
    }
}

pub struct Random(fastrand::Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.f32()
    }

    pub fn vector(&mut self, most: f32) -> Vec2 {
        Vec2::new(self.between(-most, most), self.between(-most, most))
    }

    pub fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.between(0.0, std::f32::consts::TAU))
    }

    pub fn below(&mut self, count: u32) -> u32 {
        self.0.u32(..count)
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.0.u32(..count) == 0
    }
}
