//! The `engine` module, as released at commit dcac711.

use super::*;

fn attachment() {
    traits!(Attachment: Auto + Clone + Debug + Default);
    #[cfg(feature = "serde")]
    traits!(Attachment: serde::Serialize + serde::de::DeserializeOwned);
    functions! { Attachment:
        drag(it: &Attachment) -> Drag;
        set_drag(it: &mut Attachment, drag: Drag) -> ();
        set_force(it: &mut Attachment, force: impl Into<Option<CustomForce>>) -> ();
        load(it: &Attachment) -> Load;
        set_load(it: &mut Attachment, load: Load) -> ();
        steer(it: &mut Attachment, ship: Ship, intent: Intent) -> Result<()>;
        arrived_at(it: &Attachment) -> Option<f64>;
        warnings(it: &Attachment) -> impl Iterator<Item = Warning>;
        follow(it: &mut Attachment, ship: Ship, key: u64, offset: impl Into<[f64; 2]>) -> Result<()>;
        intercept(it: &mut Attachment, ship: Ship, key: u64, radius: f64) -> Result<()>;
        target(it: &Attachment) -> Option<u64>;
        see_target(it: &mut Attachment, seen: Option<Target>) -> ();
        set_route(it: &mut Attachment, ship: Ship, route: &Route) -> ();
        route(it: &Attachment) -> Option<&Route>;
        next_waypoint(it: &Attachment) -> Option<usize>;
        intent(it: &Attachment) -> Option<Intent>;
        set_ship(it: &mut Attachment, ship: Ship) -> ();
        predictor(it: &Attachment, reading: &Reading, environment: &Environment) -> Result<Predictor<Field>>;
        predict(it: &Attachment, reading: &Reading, environment: &Environment) -> Result<Path>;
        before_step(it: &mut Attachment, reading: &Reading, environment: &Environment) -> Result<Option<Push>>;
        after_step(it: &mut Attachment, state: &EngineState, environment: &Environment) -> Option<Velocities>;
    }
}

fn engine_state() {
    traits!(EngineState: Auto + Clone + Copy + Debug + PartialEq);
    #[cfg(feature = "serde")]
    traits!(EngineState: serde::Serialize + serde::de::DeserializeOwned);
    functions! { EngineState:
        from_parts(position: [f32; 2], velocity: [f32; 2], rotation: [f32; 2], spin: f32) -> EngineState;
        state(it: &EngineState) -> State;
    }
}

fn environment() {
    traits!(Environment: Auto + Clone + Debug + Default);
    #[cfg(feature = "serde")]
    traits!(Environment: serde::Serialize + serde::de::DeserializeOwned);
    functions! { Environment:
        new() -> Environment;
        corrected() -> Environment;
        set_wind(it: &mut Environment, wind: impl Into<[f64; 2]>) -> Result<()>;
        set_attractors(it: &mut Environment, attractors: impl IntoIterator<Item = Attractor>) -> ();
        set_obstacles(it: &mut Environment, obstacles: Obstacles) -> ();
        time(it: &Environment) -> f64;
        advance(it: &mut Environment, dt: f64) -> ();
    }
}

fn push() {
    traits!(Push: Auto + Clone + Copy + Debug + PartialEq);
    read!(Push: Push { force: [f32; 2], torque: f32, velocities: Option<Velocities>, wakes: bool });
}

fn reading() {
    traits!(Reading: Auto + Clone + Copy + Debug + Default);
    read!(Reading: Reading { solver: Solver, dt: f64, substeps: u32, gravity: [f32; 2], gravity_scale: f32,
        length_unit: f32, state: EngineState, inverse_mass: f32, inverse_inertia: f32, locked_axes: [bool; 2],
        linear_damping: f32, angular_damping: f32, speed_cap: Option<f32>, spin_cap: Option<f32>, force: [f32; 2],
        torque: f32, is_held: bool, is_asleep: bool, sleep: Sleep });
}

fn sleep() {
    traits!(Sleep: Auto + Clone + Copy + Debug + Default + PartialEq);
    read!(Sleep: Sleep { speed: f32, delay: f32, still_for: f32 });
}

fn solver() {
    traits!(Solver: Auto + Clone + Copy + Debug + Default + PartialEq);
    #[cfg(feature = "serde")]
    traits!(Solver: serde::Serialize + serde::de::DeserializeOwned);
    built!(Solver: Solver::Rapier {});
    built!(Solver: Solver::Avian { substep: f32 });
}

fn velocities() {
    traits!(Velocities: Auto + Clone + Copy + Debug + PartialEq);
    built!(Velocities: Velocities { linear: [f32; 2], angular: f32 });
}
