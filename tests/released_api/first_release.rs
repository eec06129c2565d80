//! The first release, at commit b8c67a6, whose signatures some later ones have widened.

use super::*;

macro_rules! fields {
    ($type:ident $(::$variant:ident)? { $($field:ident: $kind:ty),+ }) => {
        #[allow(irrefutable_let_patterns)]
        let _ = |value: $type| {
            if let $type $(::$variant)? { $($field,)+ .. } = value {
                $(let _: $kind = $field;)+
            }
        };
    };
}

fn associated_types(path: Path, result: Result<()>) {
    let _: Option<State> = { path }.next();
    let _: std::result::Result<(), Error> = result;
    let _: Result<Integrator> = "rk4".parse();
}

fn bridge() {
    traits!(Bridge: Auto + Clone + Debug + Default);
    functions! { Bridge:
        new() -> Bridge;
        corrected() -> Bridge;
        set_wind(it: &mut Bridge, wind: impl Into<[f64; 2]>) -> Result<()>;
        set_drag(it: &mut Bridge, world: &PhysicsWorld, handle: RigidBodyHandle, drag: Drag) -> Result<()>;
        set_load(it: &mut Bridge, world: &PhysicsWorld, handle: RigidBodyHandle, load: Load) -> Result<()>;
        steer(it: &mut Bridge, world: &PhysicsWorld, handle: RigidBodyHandle, ship: Ship, intent: Intent) -> Result<()>;
        load(it: &Bridge, handle: RigidBodyHandle) -> Load;
        warnings(it: &Bridge) -> impl Iterator<Item = (RigidBodyHandle, Warning)>;
        release(it: &mut Bridge, handle: RigidBodyHandle) -> ();
        state(it: &Bridge, world: &PhysicsWorld, handle: RigidBodyHandle) -> Result<State>;
        predict(it: &Bridge, world: &PhysicsWorld, handle: RigidBodyHandle) -> Result<Path>;
        predictor(it: &Bridge, world: &PhysicsWorld, handle: RigidBodyHandle) -> Result<Predictor>;
        aim_from(it: &Bridge, world: &PhysicsWorld, handle: RigidBodyHandle, speed: f64, target: impl Into<[f64; 2]>) -> Result<Aim>;
        step(it: &mut Bridge, world: &mut PhysicsWorld) -> Result<()>;
        step_with(it: &mut Bridge, world: &mut PhysicsWorld, step: impl FnOnce(&mut PhysicsWorld)) -> Result<()>;
    }
}

fn aim() {
    traits!(Aim: Auto + Clone + Copy + Debug + PartialEq);
    functions! { Aim:
        new(muzzle: State, speed: f64, target: impl Into<[f64; 2]>) -> Result<Aim>;
        with_target_velocity(it: Aim, velocity: impl Into<[f64; 2]>) -> Result<Aim>;
        duration(it: &Aim) -> f64;
        with_duration(it: Aim, duration: f64) -> Result<Aim>;
        trajectory(it: &Aim) -> Trajectory;
        with_trajectory(it: Aim, trajectory: Trajectory) -> Aim;
    }
}

fn solution() {
    traits!(Solution: Auto + Clone + Debug + PartialEq);
    fields!(Solution { hits: bool, angle: f64, velocity: [f64; 2], time: f64, miss: f64, caveats: Vec<Caveat> });
}

fn trajectory() {
    traits!(Trajectory: Auto + Clone + Copy + Debug + Default + PartialEq + Eq + Hash + Display + FromStr);
    numbered!(Trajectory: Low, High);
    let _: &'static [Trajectory] = Trajectory::ALL;
    let _: &'static [&'static str] = Trajectory::NAMES;
    functions! { Trajectory:
        name(it: Trajectory) -> &'static str;
    }
}

fn arrival() {
    traits!(Arrival: Auto + Clone + Copy + Debug + Default + PartialEq + Eq + Hash + Display + FromStr);
    numbered!(Arrival: Planned, BrakingRadius, Damped, Staged);
    let _: &'static [Arrival] = Arrival::ALL;
    let _: &'static [&'static str] = Arrival::NAMES;
    functions! { Arrival:
        name(it: Arrival) -> &'static str;
    }
}

fn command() {
    traits!(Command: Auto + Clone + Copy + Debug + Default + PartialEq);
    functions! { Command:
        load(it: &Command) -> Load;
    }
}

fn drive() {
    traits!(Drive: Auto + Clone + Copy + Debug + Default + PartialEq + Eq + Hash + Display + FromStr);
    numbered!(Drive: Steer, Split, Decomposed, Forward);
    let _: &'static [Drive] = Drive::ALL;
    let _: &'static [&'static str] = Drive::NAMES;
    functions! { Drive:
        name(it: Drive) -> &'static str;
    }
}

fn intent() {
    traits!(Intent: Auto + Clone + Copy + Debug + PartialEq + Default);
    let _: fn(Keys) -> Intent = Intent::Keys;
    let _: fn([f64; 2]) -> Intent = Intent::Goto;
    let _: fn(f64) -> Intent = Intent::Face;
    functions! { Intent:
        checked(it: Intent) -> Result<Intent>;
    }
}

fn keys() {
    traits!(Keys: Auto + Clone + Copy + Debug + Default + PartialEq + Eq);
    functions! { Keys:
        up(it: &Keys) -> bool;
        with_up(it: Keys, up: bool) -> Keys;
        down(it: &Keys) -> bool;
        with_down(it: Keys, down: bool) -> Keys;
        left(it: &Keys) -> bool;
        with_left(it: Keys, left: bool) -> Keys;
        right(it: &Keys) -> bool;
        with_right(it: Keys, right: bool) -> Keys;
    }
}

fn settle() {
    traits!(Settle: Auto + Clone + Copy + Debug + Default + PartialEq + Eq + Hash + Display + FromStr);
    numbered!(Settle: Exact, DeadBand, None);
    let _: &'static [Settle] = Settle::ALL;
    let _: &'static [&'static str] = Settle::NAMES;
    functions! { Settle:
        name(it: Settle) -> &'static str;
    }
}

fn ship() {
    traits!(Ship: Auto + Clone + Copy + Debug + PartialEq + Default);
    functions! { Ship:
        thrust(it: &Ship) -> f64;
        with_thrust(it: Ship, thrust: f64) -> Result<Ship>;
        torque(it: &Ship) -> f64;
        with_torque(it: Ship, torque: f64) -> Result<Ship>;
        max_speed(it: &Ship) -> f64;
        with_max_speed(it: Ship, max_speed: f64) -> Result<Ship>;
        max_turn_rate(it: &Ship) -> f64;
        with_max_turn_rate(it: Ship, max_turn_rate: f64) -> Result<Ship>;
        thrust_turn_ratio(it: &Ship) -> f64;
        with_thrust_turn_ratio(it: Ship, thrust_turn_ratio: f64) -> Result<Ship>;
        smoothing(it: &Ship) -> f64;
        with_smoothing(it: Ship, smoothing: f64) -> Result<Ship>;
        drive(it: &Ship) -> Drive;
        with_drive(it: Ship, drive: Drive) -> Ship;
        settle(it: &Ship) -> Settle;
        with_settle(it: Ship, settle: Settle) -> Ship;
        turning(it: &Ship) -> Turning;
        with_turning(it: Ship, turning: Turning) -> Ship;
        arrival(it: &Ship) -> Arrival;
        with_arrival(it: Ship, arrival: Arrival) -> Ship;
        with_brake(it: Ship, brake: f64) -> Result<Ship>;
        with_side_thrust(it: Ship, side_thrust: f64) -> Result<Ship>;
        with_spin_damping(it: Ship, spin_damping: f64) -> Result<Ship>;
        with_tolerance(it: Ship, tolerance: f64) -> Result<Ship>;
        with_slow_radius(it: Ship, slow_radius: f64) -> Result<Ship>;
        with_hold_radius(it: Ship, hold_radius: f64) -> Result<Ship>;
        with_creep_speed(it: Ship, creep_speed: f64) -> Result<Ship>;
        brake(it: &Ship) -> f64;
        side_thrust(it: &Ship) -> f64;
        spin_damping(it: &Ship) -> f64;
        tolerance(it: &Ship) -> f64;
        with_time_to_speed(it: Ship, body: &Body, seconds: f64) -> Result<Ship>;
        with_half_turn_time(it: Ship, body: &Body, seconds: f64) -> Result<Ship>;
        control(it: &Ship, world: &World, body: &Body, state: &State, intent: Intent, previous: Command) -> Command;
        has_arrived(it: &Ship, state: &State, intent: Intent) -> bool;
        too_weak_to_hold(it: &Ship, world: &World, body: &Body) -> Option<f64>;
        bank(heading: f64) -> f64;
    }
}

fn turning() {
    traits!(Turning: Auto + Clone + Copy + Debug + Default + PartialEq + Eq + Hash + Display + FromStr);
    numbered!(Turning: Exact, Proportional, OnOff);
    let _: &'static [Turning] = Turning::ALL;
    let _: &'static [&'static str] = Turning::NAMES;
    functions! { Turning:
        name(it: Turning) -> &'static str;
    }
}

fn error() {
    traits!(Error: Auto + Clone + Debug + PartialEq + std::error::Error + Display);
    fields!(Error::OutOfRange { name: &'static str, value: f64, expected: &'static str });
    fields!(Error::UnknownName { name: String, valid: &'static [&'static str] });
    let _ = Error::NoSuchBody;
    let _ = Error::NoMass;
    let _ = Error::NoInertia;
    fields!(Error::Diverged { time: f64 });
    let _: fn(String) -> Error = Error::Impossible;
}

fn outcome() {
    traits!(Outcome: Auto + Clone + Copy + Debug + PartialEq);
    fields!(Outcome { landing: Option<Landing>, apex: Option<Apex>, diverged: bool });
}

fn apex() {
    traits!(Apex: Auto + Clone + Copy + Debug + PartialEq);
    fields!(Apex { time: f64, position: [f64; 2] });
}

fn body() {
    traits!(Body: Auto + Clone + Copy + Debug + PartialEq + Default);
    functions! { Body:
        new(mass: f64) -> Result<Body>;
        mass(it: &Body) -> f64;
        with_mass(it: Body, mass: f64) -> Result<Body>;
        inertia(it: &Body) -> f64;
        with_inertia(it: Body, inertia: f64) -> Result<Body>;
        drag(it: &Body) -> Drag;
        with_drag(it: Body, drag: Drag) -> Body;
        ground(it: &Body) -> Option<f64>;
        with_ground(it: Body, ground: f64) -> Result<Body>;
        solid(it: &Body) -> Option<Solid>;
        with_solid(it: Body, solid: Solid) -> Body;
    }
}

fn drag() {
    traits!(Drag: Auto + Clone + Copy + Debug + Default + PartialEq);
    functions! { Drag:
        quadratic(k: f64) -> Result<Drag>;
        sphere(drag_coefficient: f64, radius: f64, air_density: f64) -> Result<Drag>;
        k(it: &Drag) -> f64;
        side_drag(it: &Drag) -> f64;
        with_side_drag(it: Drag, side_drag: f64) -> Result<Drag>;
        law(it: &Drag) -> DragLaw;
        with_law(it: Drag, law: DragLaw) -> Drag;
        force(it: &Drag, state: &State, wind: impl Into<[f64; 2]>) -> [f64; 2];
    }
}

fn drag_law() {
    traits!(DragLaw: Auto + Clone + Copy + Debug + Default + PartialEq + Eq + Hash + Display + FromStr);
    numbered!(DragLaw: Quadratic, PerAxis);
    let _: &'static [DragLaw] = DragLaw::ALL;
    let _: &'static [&'static str] = DragLaw::NAMES;
    functions! { DragLaw:
        name(it: DragLaw) -> &'static str;
    }
}

fn integrator() {
    traits!(Integrator: Auto + Clone + Copy + Debug + Default + PartialEq + Eq + Hash + Display + FromStr);
    numbered!(Integrator: Rapier, RapierCorrected, ExplicitEuler, SemiImplicitEuler, AveragedEuler, Midpoint, Rk4, Reference);
    let _: &'static [Integrator] = Integrator::ALL;
    let _: &'static [&'static str] = Integrator::NAMES;
    functions! { Integrator:
        name(it: Integrator) -> &'static str;
        is_engine(it: Integrator) -> bool;
    }
}

fn landing() {
    traits!(Landing: Auto + Clone + Copy + Debug + PartialEq);
    fields!(Landing { time: f64, position: [f64; 2], velocity: [f64; 2] });
}

fn load() {
    traits!(Load: Auto + Clone + Copy + Debug + Default + PartialEq);
    functions! { Load:
        new(force: impl Into<[f64; 2]>, torque: f64) -> Result<Load>;
        force(it: &Load) -> [f64; 2];
        torque(it: &Load) -> f64;
    }
}

fn parabola() {
    traits!(Parabola: Auto + Clone + Copy + Debug + PartialEq);
    functions! { Parabola:
        new(world: &World, start: &State) -> Parabola;
        at(it: &Parabola, time: f64) -> State;
        apex(it: &Parabola) -> Option<Apex>;
        landing(it: &Parabola, ground: f64) -> Option<Landing>;
    }
}

fn solid() {
    traits!(Solid: Auto + Clone + Copy + Debug + PartialEq);
    functions! { Solid:
        disc(radius: f64) -> Result<Solid>;
        shot(radius: f64) -> Result<Solid>;
        rectangle(size: impl Into<[f64; 2]>) -> Result<Solid>;
        restitution(it: &Solid) -> f64;
        with_restitution(it: Solid, restitution: f64) -> Result<Solid>;
        friction(it: &Solid) -> f64;
        with_friction(it: Solid, friction: f64) -> Result<Solid>;
        team(it: &Solid) -> u32;
        with_team(it: Solid, team: u32) -> Solid;
        radius(it: &Solid) -> f64;
    }
}

fn state() {
    traits!(State: Auto + Clone + Copy + Debug + Default + PartialEq);
    functions! { State:
        at(position: impl Into<[f64; 2]>) -> State;
        with_velocity(it: State, velocity: impl Into<[f64; 2]>) -> State;
        launched(it: State, speed: f64, angle: f64) -> State;
        position(it: &State) -> [f64; 2];
        velocity(it: &State) -> [f64; 2];
        speed(it: &State) -> f64;
        heading(it: &State) -> f64;
        with_heading(it: State, heading: f64) -> State;
        spin(it: &State) -> f64;
        with_spin(it: State, spin: f64) -> State;
        distance_to(it: &State, other: &State) -> f64;
        anchor(it: State, offset: impl Into<[f64; 2]>) -> State;
        checked(it: State) -> Result<State>;
    }
}

fn wall() {
    traits!(Wall: Auto + Clone + Copy + Debug + PartialEq);
    functions! { Wall:
        new(from: impl Into<[f64; 2]>, to: impl Into<[f64; 2]>) -> Result<Wall>;
        ends(it: &Wall) -> [[f64; 2]; 2];
        restitution(it: &Wall) -> f64;
        with_restitution(it: Wall, restitution: f64) -> Result<Wall>;
        friction(it: &Wall) -> f64;
        with_friction(it: Wall, friction: f64) -> Result<Wall>;
    }
}

fn world() {
    traits!(World: Auto + Clone + Copy + Debug + PartialEq + Default);
    functions! { World:
        gravity(it: &World) -> [f64; 2];
        with_gravity(it: World, gravity: impl Into<[f64; 2]>) -> Result<World>;
        wind(it: &World) -> [f64; 2];
        with_wind(it: World, wind: impl Into<[f64; 2]>) -> Result<World>;
        tick_rate(it: &World) -> f64;
        with_tick_rate(it: World, tick_rate: f64) -> Result<World>;
        substeps(it: &World) -> u32;
        with_substeps(it: World, substeps: u32) -> Result<World>;
        integrator(it: &World) -> Integrator;
        with_integrator(it: World, integrator: Integrator) -> World;
        dt(it: &World) -> f64;
        ticks_in(it: &World, seconds: f64) -> u64;
    }
}

fn caveat() {
    traits!(Caveat: Auto + Clone + Copy + Debug + PartialEq + Eq + Display);
    numbered!(Caveat: Capped, OffCentreMass);
}

fn path() {
    traits!(Path: Auto + Clone + Debug + Iterator);
    functions! { Path:
        caveats(it: &Path) -> Vec<Caveat>;
    }
}

fn predictor() {
    traits!(Predictor: Auto + Clone + Copy + Debug);
    functions! { Predictor:
        aim(it: &Predictor, aim: &Aim) -> Result<Solution>;
        new(world: &World, body: &Body) -> Predictor;
        loaded(world: &World, body: &Body, load: &Load) -> Predictor;
        with_ground(it: Predictor, ground: f64) -> Result<Predictor>;
        predict(it: &Predictor, start: State) -> Result<Path>;
        outcomes(it: &Predictor, starts: &[State], duration: f64) -> Result<Vec<Outcome>>;
    }
}

fn body_id() {
    traits!(BodyId: Auto + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash);
}

fn body_ref() {
    traits!(BodyRef<'_>: Auto + Clone + Copy + Debug);
    functions! { BodyRef:
        state(it: &BodyRef<'_>) -> State;
        is_flying(it: &BodyRef<'_>) -> bool;
        body(it: &BodyRef<'_>) -> Body;
        load(it: &BodyRef<'_>) -> Load;
        outcome(it: &BodyRef<'_>) -> Outcome;
        intent(it: &BodyRef<'_>) -> Option<Intent>;
        arrived_at(it: &BodyRef<'_>) -> Option<f64>;
    }
}

fn simulation() {
    traits!(Simulation: Send + Sync + Unpin + Debug);
    functions! { Simulation:
        new(world: World) -> Simulation;
        fork(it: &Simulation) -> Simulation;
        world(it: &Simulation) -> World;
        set_world(it: &mut Simulation, world: World) -> ();
        tick(it: &Simulation) -> u64;
        time(it: &Simulation) -> f64;
        add(it: &mut Simulation, body: Body, state: State) -> Result<BodyId>;
        add_swarm(it: &mut Simulation, body: Body, states: &[State]) -> Result<BodyId>;
        add_ship(it: &mut Simulation, body: Body, state: State, ship: Ship) -> Result<BodyId>;
        remove(it: &mut Simulation, id: BodyId) -> Result<()>;
        walls(it: &Simulation) -> &[Wall];
        set_walls(it: &mut Simulation, walls: impl IntoIterator<Item = Wall>) -> ();
        set_body(it: &mut Simulation, id: BodyId, body: Body) -> Result<()>;
        set_load(it: &mut Simulation, id: BodyId, load: Load) -> Result<()>;
        set_ship(it: &mut Simulation, id: BodyId, ship: Ship) -> Result<()>;
        set_intent(it: &mut Simulation, id: BodyId, intent: Intent) -> Result<()>;
        body(it: &Simulation, id: BodyId) -> Result<BodyRef<'_>>;
        swarm(it: &Simulation, id: BodyId) -> Result<impl ExactSizeIterator<Item = BodyRef<'_>>>;
        flying(it: &Simulation) -> usize;
        last_contact(it: &Simulation) -> Option<f64>;
        evaluations_per_tick(it: &Simulation) -> f64;
        warnings(it: &Simulation) -> impl Iterator<Item = (BodyId, Warning)>;
        step(it: &mut Simulation) -> Result<()>;
    }
}

fn warning() {
    traits!(Warning: Auto + Clone + Copy + Debug + PartialEq + Display);
    fields!(Warning::StiffDrag { z: f64, safe_tick_rate: f64 });
    let _ = Warning::PerAxisDrag;
    fields!(Warning::TooWeak { needed: f64, thrust: f64 });
    functions! { Warning:
        code(it: &Warning) -> &'static str;
    }
}
