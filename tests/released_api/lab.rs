//! Simulations, errors and warnings, as released at commit dcac711.

use super::*;

fn body_id() {
    traits!(BodyId: Auto + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash);
}

fn body_ref() {
    traits!(BodyRef<'static>: Auto + Clone + Copy + Debug);
    functions! { BodyRef:
        state(it: &BodyRef<'_>) -> State;
        is_flying(it: &BodyRef<'_>) -> bool;
        body(it: &BodyRef<'_>) -> Body;
        load(it: &BodyRef<'_>) -> Load;
        outcome(it: &BodyRef<'_>) -> Outcome;
        intent(it: &BodyRef<'_>) -> Option<Intent>;
        arrived_at(it: &BodyRef<'_>) -> Option<f64>;
        target['a](it: &BodyRef<'a>) -> Option<BodyId>;
        route['a](it: &BodyRef<'a>) -> Option<&'a Route>;
        next_waypoint['a](it: &BodyRef<'a>) -> Option<usize>;
        last_contact(it: &BodyRef<'_>) -> Option<Contact>;
        hits(it: &BodyRef<'_>) -> u32;
    }
}

fn error() {
    traits!(Error: Auto + Clone + Debug + PartialEq + std::error::Error + Display);
    read!(Error: Error::OutOfRange { name: &'static str, value: f64, expected: &'static str });
    read!(Error: Error::UnknownName { name: String, valid: &'static [&'static str] });
    built!(Error: Error::NoSuchBody {});
    built!(Error: Error::NoMass {});
    built!(Error: Error::NoInertia {});
    built!(Error: Error::OwnTarget {});
    read!(Error: Error::Diverged { time: f64, body: BodyId });
    built!(Error: Error::Impossible { 0: String });
    built!(Error: Error::File { 0: String });
    read!(Error: Error::ForceNotFinite { time: f64, position: [f64; 2] });
    built!(Error: Error::ForceNotRestored {});
    built!(Error: Error::FieldLeftOut {});
    built!(Error: Error::StepUnfinished {});
}

fn simulation() {
    traits!(Simulation: Send + Sync + Unpin + Debug);
    functions! { Simulation:
        forecast(it: &Simulation, body: &Body, launch: State, until: Until) -> Result<Forecast<Touched>>;
        aim_through(it: &Simulation, body: &Body, aim: &Aim, bounces: u32) -> Result<LevelSolution<Touched>>;
        follow(it: &mut Simulation, id: BodyId, leader: BodyId, offset: impl Into<[f64; 2]>) -> Result<()>;
        intercept(it: &mut Simulation, id: BodyId, target: BodyId, radius: f64) -> Result<()>;
        set_route(it: &mut Simulation, id: BodyId, route: &Route) -> Result<()>;
        walls(it: &Simulation) -> &[Wall];
        set_walls(it: &mut Simulation, walls: impl IntoIterator<Item = Wall>) -> ();
        last_contact(it: &Simulation) -> Option<f64>;
        hits(it: &Simulation) -> &[Hit];
        clear_muzzle(it: &Simulation, from: impl Into<[f64; 2]>, shot: &Body, launch: State) -> Result<State>;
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
        attractors(it: &Simulation) -> &[Attractor];
        set_attractors(it: &mut Simulation, attractors: impl IntoIterator<Item = Attractor>) -> ();
        set_force(it: &mut Simulation, id: BodyId, force: impl Into<Option<CustomForce>>) -> Result<()>;
        predictor(it: &Simulation, body: &Body) -> Predictor<Field>;
        set_body(it: &mut Simulation, id: BodyId, body: Body) -> Result<()>;
        set_load(it: &mut Simulation, id: BodyId, load: Load) -> Result<()>;
        set_ship(it: &mut Simulation, id: BodyId, ship: Ship) -> Result<()>;
        set_intent(it: &mut Simulation, id: BodyId, intent: Intent) -> Result<()>;
        body(it: &Simulation, id: BodyId) -> Result<BodyRef<'_>>;
        swarm(it: &Simulation, id: BodyId) -> Result<impl ExactSizeIterator<Item = BodyRef<'_>>>;
        flying(it: &Simulation) -> usize;
        evaluations_per_tick(it: &Simulation) -> f64;
        warnings(it: &Simulation) -> impl Iterator<Item = (BodyId, Warning)>;
        step(it: &mut Simulation) -> Result<()>;
    }
}

fn warning() {
    traits!(Warning: Auto + Clone + Copy + Debug + PartialEq + Display);
    #[cfg(feature = "serde")]
    traits!(Warning: serde::Serialize + serde::de::DeserializeOwned);
    read!(Warning: Warning::StiffDrag { z: f64, safe_tick_rate: f64 });
    built!(Warning: Warning::PerAxisDrag {});
    read!(Warning: Warning::TooWeak { needed: f64, thrust: f64 });
    read!(Warning: Warning::Jammed { time: f64 });
    read!(Warning: Warning::SpeedCap { cap: f64 });
    read!(Warning: Warning::SpinCap { cap: f64 });
    read!(Warning: Warning::Coarse { spacing: f64, is_corrected: bool });
    read!(Warning: Warning::CannotTurn { is_locked: bool, torque: f64, against: f64 });
    read!(Warning: Warning::TargetTooFast { speed: f64, top_speed: f64 });
    read!(Warning: Warning::TargetTooAgile { needed: f64, available: f64 });
    built!(Warning: Warning::TargetLost {});
    built!(Warning: Warning::Blocked {});
    functions! { Warning:
        code(it: &Warning) -> &'static str;
    }
}
