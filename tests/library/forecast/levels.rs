//! Random levels and shots, each made from one seed.

use dragline::rapier_0_36::{Bridge, Shot};
use dragline::{Attractor, CustomForce, Drag, State};
use rapier2d::prelude::*;

/// SplitMix64.
pub struct Dice(pub u64);

impl Dice {
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + (high - low) * ((mixed ^ mixed >> 31) >> 40) as f32 / (1 << 24) as f32
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.between(0.0, count as f32) as usize % count
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.below(N)]
    }

    pub fn point(&mut self, x: [f32; 2], y: [f32; 2]) -> Vector {
        Vector::new(self.between(x[0], x[1]), self.between(y[0], y[1]))
    }
}

/// A body and its colliders, which the test both forecasts and fires.
#[derive(Clone)]
pub struct Grenade {
    pub body: RigidBodyBuilder,
    pub colliders: Vec<ColliderBuilder>,
    pub drag: Drag,
    pub force: Option<CustomForce>,
    pub launch: State,
}

impl Grenade {
    pub fn ball(radius: f32, from: [f64; 2], velocity: [f64; 2]) -> Self {
        Self {
            body: RigidBodyBuilder::dynamic(),
            force: None,
            launch: State::at(from).with_velocity(velocity),
            colliders: vec![ColliderBuilder::ball(radius).mass(1.0).restitution(0.6)],
            drag: Drag::quadratic(0.004).unwrap(),
        }
    }

    pub fn shot(&self) -> Shot {
        let shot = Shot::new(self.body.clone(), self.colliders[0].clone()).with_drag(self.drag);
        let shot = self.force.iter().cloned().fold(shot, Shot::with_force);
        self.colliders[1..].iter().fold(shot, |shot, more| shot.with_collider(more.clone()))
    }

    pub fn fire(&self, world: &mut PhysicsWorld, bridge: &mut Bridge) -> RigidBodyHandle {
        bridge.fire(&mut world.bodies, &mut world.colliders, &self.shot(), self.launch).unwrap()
    }
}

/// A body's state now, and after each of the real engine's next `ticks`.
pub fn fly(
    (world, bridge): (&mut PhysicsWorld, &mut Bridge),
    body: RigidBodyHandle,
    ticks: usize,
    hooks: &dyn PhysicsHooks,
) -> Vec<State> {
    let mut states = vec![bridge.state(&*world, body).unwrap()];
    for _ in 0..ticks {
        bridge.step_with(world, |world| world.step_with_events(hooks, &())).unwrap();
        states.push(bridge.state(&*world, body).unwrap());
    }
    states
}

/// What moves in a level, beside the shot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Company {
    None,
    /// Enough bodies, far away, to change the order in which Rapier solves contacts.
    FarCrowd,
    /// Moving platforms and loose crates, in the way.
    Near,
    Both,
}

pub struct Scene {
    pub world: PhysicsWorld,
    pub bridge: Bridge,
    /// The length of a metre.
    pub unit: f32,
    pub dice: Dice,
}

impl Scene {
    /// About 80 m wide.
    pub fn new(seed: u64, company: Company) -> Self {
        let mut dice = Dice(seed);
        let unit = [1.0, 1.0, 50.0][dice.below(3)];
        let mut world = PhysicsWorld::new();
        world.gravity *= unit;
        world.integration_parameters.length_unit = unit;
        world.integration_parameters.dt = 1.0 / [60.0, 60.0, 30.0, 120.0][dice.below(4)];
        let mut bridge = if dice.one_in(3) { Bridge::corrected() } else { Bridge::new() };
        bridge.set_wind([f64::from(dice.between(-5.0, 5.0) * unit), 0.0]).unwrap();
        let mut scene = Self { world, bridge, unit, dice };

        // A removed collider leaves its place to the shot, which then comes before the terrain.
        let spare = scene.world.insert_collider(ColliderBuilder::ball(unit).sensor(true), None);
        scene.terrain();
        (0..scene.dice.below(8)).for_each(|_| scene.obstacle());
        if matches!(company, Company::Near | Company::Both) {
            scene.platforms_and_crates();
        }
        if matches!(company, Company::FarCrowd | Company::Both) {
            scene.crowd();
        }
        for _ in 0..[0, 3, 50][scene.dice.below(3)] {
            scene.world.step();
        }
        if scene.dice.one_in(3) {
            scene.world.remove_collider(spare);
        }
        // One that Rapier has not yet seen.
        scene.obstacle();
        scene
    }

    fn fix(&mut self, collider: ColliderBuilder, at: Vector, angle: f32) {
        let collider = collider.friction(self.dice.between(0.0, 1.0));
        let pose = Pose::new(at * self.unit, angle);
        if self.dice.one_in(2) {
            self.world.insert(RigidBodyBuilder::fixed().pose(pose), collider);
        } else {
            self.world.insert_collider(collider.position(pose), None);
        }
    }

    fn terrain(&mut self) {
        let (unit, count) = (self.unit, [20, 80, 400][self.dice.below(3)]);
        let [swell, ripple] = [2.5, 0.4].map(|most| self.dice.between(0.0, most));
        let phase = self.dice.between(0.0, 6.0);
        let point = |index: usize| {
            let x = 80.0 * index as f32 / count as f32 - 40.0;
            Vector::new(x, swell * (x / 6.0 + phase).sin() + ripple * (1.3 * x).sin()) * unit
        };
        let points: Vec<Vector> = (0..=count).map(point).collect();
        let terrain = match self.dice.below(5) {
            0 => ColliderBuilder::polyline(points, None),
            1 => ColliderBuilder::oriented_polyline(points.into_iter().rev().collect(), None),
            2 => {
                let heights = points.iter().map(|point| point.y).collect();
                ColliderBuilder::heightfield(heights, Vector::new(80.0 * unit, 1.0))
            }
            3 => ColliderBuilder::cuboid(40.0 * unit, unit),
            _ => {
                let tile = || ColliderBuilder::cuboid(2.0 * unit, unit);
                let place = |index: i16| Vector::new(4.0 * f32::from(index), 0.0);
                return (-10..10).for_each(|index| self.fix(tile(), place(index), 0.0));
            }
        };
        self.fix(terrain, Vector::ZERO, 0.0);
    }

    fn obstacle(&mut self) {
        let size = self.dice.point([0.2, 3.0], [0.2, 3.0]) * self.unit;
        let collider = match self.dice.below(8) {
            0 => ColliderBuilder::ball(size.x),
            1 => ColliderBuilder::capsule_x(size.x, size.y / 4.0),
            2 => ColliderBuilder::cuboid(size.x, size.y).sensor(true),
            3 => ColliderBuilder::ball(size.x).collision_groups(InteractionGroups::none()),
            4 => ColliderBuilder::segment(-size, size).contact_skin(0.05 * self.unit),
            _ => ColliderBuilder::cuboid(size.x, size.y),
        };
        let (at, angle) =
            (self.dice.point([-20.0, 35.0], [0.0, 10.0]), self.dice.between(0.0, 3.0));
        self.fix(collider, at, angle);
    }

    fn platforms_and_crates(&mut self) {
        let (dice, unit) = (&mut self.dice, self.unit);
        for _ in 0..dice.below(3) {
            let platform = RigidBodyBuilder::kinematic_velocity_based()
                .translation(dice.point([-25.0, 25.0], [3.0, 9.0]) * unit)
                .linvel(dice.point([-6.0, 6.0], [-1.0, 1.0]) * unit)
                .angvel(dice.between(-1.0, 1.0).trunc());
            self.world.insert(platform, ColliderBuilder::cuboid(4.0 * unit, 0.3 * unit));
        }
        for _ in 0..dice.below(10) {
            let speed = if dice.one_in(4) { 15.0 } else { 0.0 };
            let loose = RigidBodyBuilder::dynamic()
                .translation(dice.point([-22.0, 30.0], [2.0, 7.0]) * unit)
                .linvel(dice.point([-1.0, 1.0], [-1.0, 1.0]) * speed * unit);
            let half = dice.between(0.3, 1.2) * unit;
            self.world.insert(loose, ColliderBuilder::cuboid(half, half).mass(2.0));
        }
    }

    fn crowd(&mut self) {
        let unit = self.unit;
        let floor = (0..=200).rev().map(|x| Vector::new(900.0 + x as f32, 0.0) * unit).collect();
        self.world.insert_collider(ColliderBuilder::polyline(floor, None), None);
        for index in 0..140 {
            let at = Vector::new(905.0 + 1.3 * index as f32, 0.5) * unit;
            let body = RigidBodyBuilder::dynamic().translation(at).can_sleep(false);
            self.world.insert(body, ColliderBuilder::cuboid(0.5 * unit, 0.5 * unit));
        }
    }

    pub fn grenade(&mut self) -> Grenade {
        let (dice, unit) = (&mut self.dice, self.unit);
        let size = dice.between(0.08, 0.4) * unit;
        let mut colliders = vec![match dice.below(6) {
            0 => ColliderBuilder::cuboid(size, 0.7 * size),
            1 => ColliderBuilder::capsule_x(size, 0.5 * size),
            _ => ColliderBuilder::ball(size),
        }];
        if dice.one_in(10) {
            colliders.push(ColliderBuilder::ball(0.6 * size).translation(Vector::X * size));
        }
        let (restitution, friction) = (dice.between(0.0, 1.0), dice.between(0.0, 1.0));
        let dress = |it: ColliderBuilder| it.mass(0.7).restitution(restitution).friction(friction);
        let speed = [1.0, 8.0, 20.0, 40.0][dice.below(4)];
        let launch = State::at((dice.point([-25.0, -10.0], [4.0, 9.0]) * unit).as_dvec2())
            .with_velocity((dice.point([0.0, 1.0], [-0.6, 0.5]) * speed * unit).as_dvec2())
            .with_heading(dice.between(-3.0, 3.0).into())
            .with_spin(dice.between(-12.0, 12.0).into());
        let body = RigidBodyBuilder::dynamic()
            .angular_damping([0.0, 4.0][dice.below(2)])
            .soft_ccd_prediction(if dice.one_in(12) { unit } else { 0.0 })
            .ccd_enabled(dice.one_in(3));
        let drag = Drag::quadratic(f64::from(dice.between(0.0, 0.02) / unit)).unwrap();
        let metre = f64::from(unit);
        let drag = match dice.below(5) {
            0 => drag.with_linear(0.05).unwrap(),
            1 => drag.with_lift(1.0, size.into(), 1.2 / metre.powi(3)).unwrap(),
            _ => drag,
        };
        // Gusts that grow with height.
        let gusts = move |state: &State, time: f64| [0.1 * state.position()[1] * time.sin(), 0.0];
        let force = dice.one_in(5).then(|| CustomForce::new(gusts));
        if dice.one_in(6) {
            let planet = Attractor::new([0.0, 30.0 * metre], 900.0 * metre.powi(3)).unwrap();
            self.bridge.set_attractors([planet]);
        }
        Grenade { body, colliders: colliders.into_iter().map(dress).collect(), drag, force, launch }
    }
}
