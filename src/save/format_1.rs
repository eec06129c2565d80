//! Format 1, which was the private layout of the library's types. It must never change.
//!
//! A binary format cannot skip what it does not understand, so the controllers' memory is laid out
//! here too, although nothing uses it.

#![allow(dead_code, reason = "the memory is read only to get past it")]

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::control::{Intent, Obstacles, Route, Ship, Target, TargetOrder};
use crate::physics::{Attractor, Drag, Integrator, Load, State, Vector};
use crate::warning::Warning;

/// A saved type in format 1, split after its first field.
pub(crate) trait Layout: DeserializeOwned {
    type Head: Serialize + DeserializeOwned;
    type Tail: DeserializeOwned;

    /// A first field that format 1 could not hold, because every figure there is finite.
    fn marker() -> Self::Head;

    fn is_marker(head: &Self::Head) -> bool;

    fn joined(head: Self::Head, tail: Self::Tail) -> Self;
}

/// Declares a struct and its [`Layout`]. `$figure` is the path to a figure in its first field.
macro_rules! layout {
    ($(#[$meta:meta])* $name:ident { $head:ident $(.$figure:ident)*: $head_type:ty, $($field:ident: $type:ty,)+ }) => {
        #[derive(Deserialize)]
        $(#[$meta])*
        pub(crate) struct $name {
            pub $head: $head_type,
            $(pub $field: $type,)+
        }

        impl Layout for $name {
            type Head = $head_type;
            type Tail = ($($type,)+);

            fn marker() -> Self::Head {
                let mut head = Self::Head::default();
                head$(.$figure)* = f64::INFINITY;
                head
            }

            fn is_marker(head: &Self::Head) -> bool {
                head$(.$figure)* == f64::INFINITY
            }

            fn joined($head: Self::Head, ($($field,)+): Self::Tail) -> Self {
                Self { $head, $($field,)+ }
            }
        }
    };
}

layout!(Bridge { environment.wind.x: Environment, attachments: Attachments, named: Named, });
layout!(#[derive(Default, Serialize)] Environment { wind.x: Vector, attractors: Vec<Attractor>,
    obstacles: Obstacles, integrator: Integrator, clock: Clock, latest: (f64, u32),
    steady: Option<f64>, });
layout!(Attachment { drag.k: Drag, load: Load, pilot: Option<Pilot>, has_custom: bool,
    coupling: Option<Coupling>, rounding: RoundingLoss, stiffness: Option<Stiffness>,
    step_warnings: Vec<Warning>, });
layout!(Command { load.force.x: Load, intent: Intent, rocket: Rocket, pursuit: Pursuit, drift: Drift, });

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Clock {
    pub epoch: f64,
    pub ticks: u64,
    pub tick_rate: f64,
}

/// Declares structs and enums that are only ever read.
macro_rules! frozen {
    () => {};
    (struct $name:ident { $($field:ident: $type:ty),+ } $($rest:tt)*) => {
        #[derive(Deserialize)]
        pub(crate) struct $name { $(pub $field: $type),+ }
        frozen!($($rest)*);
    };
    (enum $name:ident $body:tt $($rest:tt)*) => {
        #[derive(Deserialize)]
        pub(crate) enum $name $body
        frozen!($($rest)*);
    };
}

frozen! {
    struct Attachments { slots: Vec<Slot> }
    struct Slot { key: (u32, u32), is_passive: bool, may_hunt: bool, attachment: Attachment }
    struct Named { described: Obstacles, colliders: Vec<(u32, u32)> }
    struct Pilot {
        ship: Ship, intent: Intent, arrived_at: Option<f64>, command: Command,
        passage: Option<Passage>, avoidance: Option<Avoidance>, quarry: Option<(u64, TargetOrder)>,
        has_lost_target: bool
    }

    struct Passage {
        route: Route, next: usize, legs: Option<Legs>, position: Option<Vector>,
        turning_at: Option<usize>, approach: Option<Approach>
    }
    struct RouteLeg { end: usize, stray: f64 }
    struct Approach {
        waypoint: usize, is_passed: bool, point: Vector, onward: Option<Vector>, speeds: Speeds,
        stage: Stage
    }
    struct Speeds { peak: Option<f64>, corner: f64 }
    enum Stage { Run, Brake, Aim, Turn(Vector), Stop }

    struct Rocket {
        phase: Phase, navigator: Navigator, expected: Option<Vector>, wander: f64,
        is_interrupted: bool
    }
    enum Phase { Run, Brake }
    struct Navigator {
        plan: Option<Manoeuvre>, search: Option<(Manoeuvre, usize)>, recheck: f64, patience: f64,
        spent: f64, expected: f64
    }
    struct Manoeuvre { legs: [Leg; 4], done: usize, heading: f64 }
    struct Leg { heading: f64, burns: [Burn; 2] }
    struct Burn { time: f64, push: f64 }

    struct Pursuit {
        track: Track, offset: Option<Vector>, is_steady: bool, is_done: bool,
        shortfall: Option<(Warning, f64)>
    }
    struct Track {
        latest: Option<Target>, age: f64, acceleration: Vector, latest_jerk: Vector, jerk: Vector,
        interval: f64
    }
    struct Drift { point: Option<Vector>, age: f64, interval: Option<f64>, velocity: Vector }

    struct Avoidance { course: Course, dodging: Option<Vector>, guard: Guard }
    struct Course { is_blocked: bool, detour: Option<Detour> }
    struct Detour {
        point: Vector, corners: Vec<Vector>, is_shut: bool, is_squeeze: bool, age: f64,
        shortest: f64, stalled: f64
    }
    struct Guard { escape: Option<Escape>, kind: usize, resolve: f64 }
    struct Escape {
        velocity: Vector, decisions: u32, side: f64, stride: u32, held: Load, ticks_left: u32
    }

    enum Coupling { Stepping(Correction, StepModel), Between(Option<Carry>) }
    struct Correction { launch: EngineState, load: Load, accurate: State }
    struct Carry { accurate: State, engine: EngineState }
    struct EngineState { position: [f32; 2], velocity: [f32; 2], nose: [f32; 2], spin: f32 }
    struct StepModel {
        solver: Solver, dt: f32, substeps: u32, weight: [f32; 2], gravity: [f32; 2],
        inverse_mass: [f32; 2], inverse_inertia: f32, linear_damping: f32, angular_damping: f32,
        speed_cap: Option<f32>, spin_cap: Option<f32>, length_unit: f32
    }
    enum Solver { Rapier, Avian { substep: f32 } }
    struct RoundingLoss { lost: [f32; 2], travelled: f32 }
    struct Stiffness { z: f64, safe_tick_rate: f64 }
}

#[derive(Deserialize)]
pub(crate) struct Legs(Vec<RouteLeg>);
