//! Bodies and terrain with a scenario file's defaults.

use dragline::*;

pub fn terrain(points: &[[f64; 2]], restitution: f64, friction: f64) -> Vec<Wall> {
    let finish = |wall: Wall| wall.with_restitution(restitution)?.with_friction(friction);
    Wall::chain(points.iter().copied())
        .unwrap()
        .into_iter()
        .map(|wall| finish(wall).unwrap())
        .collect()
}

pub fn floor(restitution: f64, friction: f64) -> Vec<Wall> {
    terrain(&[[-100.0, 0.0], [100.0, 0.0]], restitution, friction)
}

pub fn block(mass: f64, size: [f64; 2], restitution: f64, friction: f64) -> Body {
    let solid = Solid::rectangle(size).unwrap().with_restitution(restitution).unwrap();
    let body = Body::new(mass).unwrap().with_solid(solid.with_friction(friction).unwrap());
    body.with_inertia(mass * (size[0] * size[0] + size[1] * size[1]) / 12.0).unwrap()
}

pub fn cube(mass: f64) -> Body {
    block(mass, [1.0, 1.0], 0.3, 0.5)
}

pub fn disc(mass: f64, radius: f64) -> Body {
    let body = Body::new(mass).unwrap().with_solid(Solid::disc(radius).unwrap());
    body.with_inertia(mass * radius * radius / 2.0).unwrap()
}

pub fn pellet(mass: f64, radius: f64) -> Body {
    Body::new(mass).unwrap().with_solid(Solid::shot(radius).unwrap())
}

pub fn moving(position: [f64; 2], velocity: [f64; 2]) -> State {
    State::at(position).with_velocity(velocity)
}

/// A simulation, with its bodies in the order in which they were given.
pub struct Level {
    pub simulation: Simulation,
    pub ids: Vec<BodyId>,
}

impl Level {
    pub fn new(world: World, walls: Vec<Wall>, bodies: &[(Body, State)]) -> Self {
        let mut simulation = Simulation::new(world);
        simulation.set_walls(walls);
        let ids =
            bodies.iter().map(|&(body, state)| simulation.add(body, state).unwrap()).collect();
        Self { simulation, ids }
    }

    pub fn body(&self, index: usize) -> BodyRef<'_> {
        self.simulation.body(self.ids[index]).unwrap()
    }

    pub fn states(&self) -> Vec<State> {
        (0..self.ids.len()).map(|index| self.body(index).state()).collect()
    }

    /// Every body's state after each tick of the next `seconds`.
    pub fn fly(&mut self, seconds: f64) -> Vec<Vec<State>> {
        let ticks = 0..self.simulation.world().ticks_in(seconds);
        ticks.map(|_| self.simulation.step().map(|()| self.states()).unwrap()).collect()
    }

    pub fn after(&mut self, seconds: f64) -> Vec<State> {
        self.fly(seconds).pop().unwrap()
    }
}
