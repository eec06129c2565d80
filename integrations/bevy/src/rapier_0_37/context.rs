//! A Rapier context, and its timestep, in the bridge's terms.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy_rapier2d::prelude::*;
use dragline::Result;
use dragline::rapier_0_36::{Bridge, Sets};

use crate::Environment;

pub(super) const TIMESTEP_REMEDY: &str = "\
    .insert_resource(TimestepMode::Fixed { dt: 1.0 / 64.0, substeps: 1 })
    .add_plugins(RapierPhysicsPlugin::<NoUserData>::default().in_fixed_schedule())";

/// A bridge for each context.
#[derive(Resource)]
pub(super) struct Bridges {
    pub by_context: EntityHashMap<Bridge>,
    /// What a new context's bridge starts as.
    pub blank: Bridge,
    /// The environment that every bridge was last given.
    pub environment: Environment,
    /// When the wind field that they were last given had changed.
    pub wind_version: Option<Tick>,
    pub is_corrected: bool,
}

impl Bridges {
    pub fn new(is_corrected: bool) -> Self {
        let blank = if is_corrected { Bridge::corrected() } else { Bridge::new() };
        Self {
            by_context: default(),
            blank,
            environment: default(),
            wind_version: None,
            is_corrected,
        }
    }
}

pub(super) fn set_environment(bridge: &mut Bridge, environment: &Environment) -> Result<()> {
    let (wind, attractors) = environment.checked()?;
    bridge.set_wind(wind)?;
    bridge.set_attractors(attractors);
    Ok(())
}

/// All of a context but its bodies, which some systems change.
#[derive(QueryData)]
pub(super) struct Context {
    pub entity: Entity,
    pub simulation: &'static RapierContextSimulation,
    pub colliders: &'static RapierContextColliders,
    joints: &'static RapierContextJoints,
    pub configuration: &'static RapierConfiguration,
    lag: &'static SimulationToRenderTime,
}

impl ContextItem<'_, '_> {
    pub fn sets<'a, Bodies>(
        &'a self,
        bodies: Bodies,
        integration_parameters: &'a IntegrationParameters,
    ) -> Sets<'a, Bodies> {
        Sets {
            gravity: self.configuration.gravity,
            integration_parameters,
            bodies,
            colliders: &self.colliders.colliders,
            narrow_phase: &self.simulation.narrow_phase,
            impulse_joints: &self.joints.impulse_joints,
            multibody_joints: &self.joints.multibody_joints,
        }
    }

    /// What bevy_rapier is about to do in a frame of `delta` seconds, as one step.
    pub fn coming_step(&self, mode: TimestepMode, delta: f32) -> IntegrationParameters {
        let RapierConfiguration { physics_pipeline_active, simulation_mode, .. } =
            *self.configuration;
        match mode {
            _ if !physics_pipeline_active || simulation_mode != SimulationMode::Full => {
                self.as_one_step(0.0, 1)
            }
            TimestepMode::Fixed { dt, substeps } => self.as_one_step(dt, substeps),
            TimestepMode::Variable { max_dt, time_scale, substeps } => {
                self.as_one_step((delta * time_scale).min(max_dt), substeps)
            }
            TimestepMode::Interpolated { dt, time_scale, substeps } => {
                let (mut lag, mut ticks) = (self.lag.diff + delta, 0_u16);
                while lag > 0.0 && ticks < u16::MAX {
                    (lag, ticks) = (lag - dt, ticks + 1);
                }
                self.as_one_step(dt * time_scale * f32::from(ticks), substeps * usize::from(ticks))
            }
        }
    }

    /// The step that bevy_rapier is expected to take in each tick, once any pause is over.
    pub fn usual_step(&self, mode: TimestepMode) -> IntegrationParameters {
        match mode {
            TimestepMode::Fixed { dt, substeps } => self.as_one_step(dt, substeps),
            TimestepMode::Variable { substeps, .. } => {
                self.as_one_step(self.simulation.integration_parameters.dt, substeps)
            }
            TimestepMode::Interpolated { dt, time_scale, substeps } => {
                self.as_one_step(dt * time_scale, substeps)
            }
        }
    }

    /// Several steps under one held force move a free body as one step with all their substeps
    /// does, apart from rounding and damping.
    fn as_one_step(&self, dt: f32, steps: usize) -> IntegrationParameters {
        let given = self.simulation.integration_parameters;
        IntegrationParameters {
            dt: if steps == 0 { 0.0 } else { dt.max(0.0) },
            num_solver_iterations: (given.num_solver_iterations * steps.max(1)).min(1_000),
            ..given
        }
    }
}

/// Whether each tick is one step, of one length.
pub(super) fn is_exact(mode: TimestepMode) -> bool {
    matches!(mode, TimestepMode::Fixed { substeps: 1, .. })
}
