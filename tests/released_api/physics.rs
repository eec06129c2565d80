//! Bodies, forces and worlds, as released at commit dcac711.

use super::*;

fn apex() {
    traits!(Apex: Auto + Clone + Copy + Debug + PartialEq);
    read!(Apex: Apex { time: f64, position: [f64; 2] });
}

fn attractor() {
    traits!(Attractor: Auto + Clone + Copy + Debug + PartialEq);
    #[cfg(feature = "serde")]
    traits!(Attractor: serde::Serialize + serde::de::DeserializeOwned);
    functions! { Attractor:
        new(position: impl Into<[f64; 2]>, strength: f64) -> Result<Attractor>;
        position(it: &Attractor) -> [f64; 2];
        strength(it: &Attractor) -> f64;
        radius(it: &Attractor) -> f64;
        with_radius(it: Attractor, radius: f64) -> Result<Attractor>;
        potential(it: &Attractor, position: impl Into<[f64; 2]>) -> f64;
    }
}

fn ball() {
    traits!(Ball: Auto + Clone + Copy + Debug + Default + PartialEq + Eq + Hash + Display + FromStr<Err = Error>);
    #[cfg(feature = "serde")]
    traits!(Ball: serde::Serialize + serde::de::DeserializeOwned);
    numbered!(Ball: Golf, Baseball);
    let _: &'static [Ball] = Ball::ALL;
    let _: &'static [&'static str] = Ball::NAMES;
    functions! { Ball:
        name(it: Ball) -> &'static str;
        mass(it: Ball) -> f64;
        radius(it: Ball) -> f64;
    }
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

fn custom_force() {
    traits!(CustomForce: Auto + Clone + Debug);
    functions! { CustomForce:
        new(force: impl Fn(&State, f64) -> [f64; 2] + Send + Sync + 'static) -> CustomForce;
    }
}

fn drag() {
    traits!(Drag: Auto + Clone + Copy + Debug + Default + PartialEq);
    #[cfg(feature = "serde")]
    traits!(Drag: serde::Serialize + serde::de::DeserializeOwned);
    functions! { Drag:
        quadratic(k: f64) -> Result<Drag>;
        sphere(drag_coefficient: f64, radius: f64, air_density: f64) -> Result<Drag>;
        ball(ball: Ball, radius: f64, air_density: f64) -> Result<Drag>;
        with_lift(it: Drag, lift: f64, radius: f64, air_density: f64) -> Result<Drag>;
        linear(it: &Drag) -> f64;
        with_linear(it: Drag, linear: f64) -> Result<Drag>;
        k(it: &Drag) -> f64;
        side_drag(it: &Drag) -> f64;
        with_side_drag(it: Drag, side_drag: f64) -> Result<Drag>;
        law(it: &Drag) -> DragLaw;
        with_law(it: Drag, law: DragLaw) -> Drag;
        force(it: &Drag, state: &State, wind: impl Into<[f64; 2]>) -> [f64; 2];
        lift(it: &Drag, state: &State, wind: impl Into<[f64; 2]>) -> [f64; 2];
    }
}

fn drag_law() {
    traits!(DragLaw: Auto + Clone + Copy + Debug + Default + PartialEq + Eq + Hash + Display + FromStr<Err = Error>);
    #[cfg(feature = "serde")]
    traits!(DragLaw: serde::Serialize + serde::de::DeserializeOwned);
    numbered!(DragLaw: Quadratic, PerAxis);
    let _: &'static [DragLaw] = DragLaw::ALL;
    let _: &'static [&'static str] = DragLaw::NAMES;
    functions! { DragLaw:
        name(it: DragLaw) -> &'static str;
    }
}

fn field() {
    traits!(Field: Auto + Clone + Debug + Default + From<()>);
}

fn integrator() {
    traits!(Integrator: Auto + Clone + Copy + Debug + Default + PartialEq + Eq + Hash + Display + FromStr<Err = Error>);
    #[cfg(feature = "serde")]
    traits!(Integrator: serde::Serialize + serde::de::DeserializeOwned);
    numbered!(Integrator: Rapier, RapierCorrected, ExplicitEuler, SemiImplicitEuler, AveragedEuler, Midpoint,
        Rk4, Reference, Verlet);
    let _: &'static [Integrator] = Integrator::ALL;
    let _: &'static [&'static str] = Integrator::NAMES;
    functions! { Integrator:
        name(it: Integrator) -> &'static str;
        is_engine(it: Integrator) -> bool;
    }
}

fn landing() {
    traits!(Landing: Auto + Clone + Copy + Debug + PartialEq);
    read!(Landing: Landing { time: f64, position: [f64; 2], velocity: [f64; 2] });
}

fn load() {
    traits!(Load: Auto + Clone + Copy + Debug + Default + PartialEq);
    #[cfg(feature = "serde")]
    traits!(Load: serde::Serialize + serde::de::DeserializeOwned);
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
    traits!(Target: From<State>);
    #[cfg(feature = "serde")]
    traits!(State: serde::Serialize + serde::de::DeserializeOwned);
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
    traits!(Obstacle: From<Wall>);
    functions! { Wall:
        new(from: impl Into<[f64; 2]>, to: impl Into<[f64; 2]>) -> Result<Wall>;
        chain(points: impl IntoIterator<Item: Into<[f64; 2]>>) -> Result<Vec<Wall>>;
        ends(it: &Wall) -> [[f64; 2]; 2];
        restitution(it: &Wall) -> f64;
        with_restitution(it: Wall, restitution: f64) -> Result<Wall>;
        friction(it: &Wall) -> f64;
        with_friction(it: Wall, friction: f64) -> Result<Wall>;
    }
}

fn world() {
    traits!(World: Auto + Clone + Copy + Debug + PartialEq + Default);
    #[cfg(feature = "serde")]
    traits!(World: serde::Serialize + serde::de::DeserializeOwned);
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
