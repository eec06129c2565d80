//! Crates here beside crates in a bare Rapier world, and the faults that are Rapier's own.

use super::scene::*;
use crate::support::*;
use dragline::{Integrator::*, *};
use rapier2d::prelude as rapier;

/// Cubes of 1 m on a floor, built as a game would build them.
struct Bare {
    physics: rapier::PhysicsWorld,
    handles: Vec<rapier::RigidBodyHandle>,
}

impl Bare {
    fn new(
        restitution: f32,
        friction: f32,
        shape: &rapier::ColliderBuilder,
        bodies: &[(f64, State)],
    ) -> Self {
        let mut physics = rapier::PhysicsWorld::default();
        let surface =
            |shape: rapier::ColliderBuilder| shape.restitution(restitution).friction(friction);
        physics.insert_collider(surface(rapier::ColliderBuilder::cuboid(100.0, 0.0)), None);
        let vector = |[x, y]: [f64; 2]| rapier::Vector::new(x as f32, y as f32);
        let insert = |&(mass, state): &(f64, State)| {
            let body = rapier::RigidBodyBuilder::dynamic()
                .can_sleep(false)
                .allow_fast_rotation(true)
                .translation(vector(state.position()));
            // A tumble magnifies the last bit of the inertia, or of a cosine.
            let (sin, cos) = state.heading().sin_cos();
            let rotation = rapier::Rotation::from_cos_sin_unchecked(cos as f32, sin as f32);
            let inertia = cube(mass).inertia() as f32;
            let mass = rapier::MassProperties::new(rapier::Vector::ZERO, mass as f32, inertia);
            let mut body =
                body.linvel(vector(state.velocity())).additional_mass_properties(mass).build();
            body.set_rotation(rotation, false);
            physics.insert(body, surface(shape.clone()).density(0.0)).0
        };
        Self { handles: bodies.iter().map(insert).collect(), physics }
    }

    fn cubes(restitution: f32, friction: f32, cubes: &[(f64, State)]) -> Self {
        Self::new(restitution, friction, &rapier::ColliderBuilder::cuboid(0.5, 0.5), cubes)
    }

    fn fly(&mut self, ticks: usize) -> Vec<Vec<State>> {
        let pair = |vector: rapier::Vector| [vector.x.into(), vector.y.into()];
        let state = |body: &rapier::RigidBody| {
            moving(pair(body.translation()), pair(body.linvel())).with_spin(body.angvel().into())
        };
        let step = |_| {
            self.physics.step();
            self.handles.iter().map(|&handle| state(&self.physics.bodies[handle])).collect()
        };
        (0..ticks).map(step).collect()
    }
}

fn stack(x: f64, count: u32) -> Vec<(f64, State)> {
    (0..count).map(|level| (1.0, State::at([x, 0.5 + f64::from(level)]))).collect()
}

fn level(integrator: Integrator, walls: Vec<Wall>, cubes: &[(f64, State)]) -> Level {
    let bodies: Vec<_> = cubes.iter().map(|&(mass, state)| (cube(mass), state)).collect();
    Level::new(earth(integrator, 60.0), walls, &bodies)
}

#[test]
fn crates_on_the_rapier_lane_agree_with_a_bare_world() {
    let tumble = vec![(1.0, moving([0.0, 3.0], [2.0, 0.0]).with_heading(0.4))];
    let plunge = vec![(1.0, moving([0.0, 9.0], [3.0, -40.0]).with_heading(0.2))];
    let mut skittles = stack(4.0, 3);
    skittles.push((3.0, moving([0.0, 0.5], [9.0, 0.0])));
    for cubes in [tumble, plunge, skittles, stack(0.0, 18)] {
        let ours = level(Rapier, floor(0.3, 0.5), &cubes).fly(4.0);
        let theirs = Bare::cubes(0.3, 0.5, &cubes).fly(240);
        let gaps =
            ours.iter().flatten().zip(theirs.iter().flatten()).map(|(a, b)| a.distance_to(b));
        let widest = gaps.fold(0.0, f64::max);
        assert!(widest < 1e-4, "{} crates are {widest} m apart", cubes.len());
    }
}

#[test]
fn a_stack_of_18_stands_in_every_lane_and_on_a_joint() {
    let mut patched = terrain(&[[-9.0, 0.0], [0.1, 0.0]], 0.3, 0.5);
    patched.extend(terrain(&[[9.0, 0.0], [0.1, 0.0]], 0.3, 0.4));
    let corner = terrain(&[[-9.0, 0.0], [0.51, 0.0], [0.51, 0.8]], 0.3, 0.5);
    let plain = Integrator::ALL.iter().map(|&integrator| (integrator, floor(0.3, 0.5)));
    for (integrator, walls) in plain.chain([(Rapier, patched), (Rapier, corner)]) {
        let top = level(integrator, walls, &stack(0.0, 18)).after(60.0)[17];
        assert!(
            top.distance_to(&State::at([0.0, 17.5])) < 0.2 && top.speed() < 0.05,
            "{integrator}: {top:?}"
        );
    }
}

#[test]
fn what_does_not_touch_a_stack_leaves_it_the_same_bits() {
    for &integrator in Integrator::ALL {
        let mut busy = level(integrator, floor(0.3, 0.5), &stack(5.0, 8));
        let mut add = |body, states: &[State]| busy.simulation.add_swarm(body, states).unwrap();
        add(pellet(1.0, 0.001), &[State::at([-30.0, 0.1]); 40]);
        add(pellet(1.0, 0.1), &[moving([4.2, 30.0], [0.0, -20.0])]);
        add(
            disc(1.0, 0.02),
            &[moving([-400.0, 40.0], [300.0, 0.0]), moving([-40.0, 40.0], [-300.0, 0.0])],
        );
        let quiet = level(integrator, floor(0.3, 0.5), &stack(5.0, 8)).fly(3.0);
        assert!(busy.fly(3.0) == quiet, "{integrator}");
    }
}

/// The figures in the table in docs/contacts.md.
#[test]
fn rapier_has_these_faults_by_itself() {
    let ball = rapier::ColliderBuilder::ball(0.5);
    let highest = |flight: &[Vec<State>], measure: fn(&State) -> f64| {
        flight
            .iter()
            .map(|states| states[0])
            .max_by(|a, b| measure(a).total_cmp(&measure(b)))
            .unwrap()
    };

    let flat = Bare::cubes(0.5, 0.0, &[(1.0, State::at([0.0, 2.5]))]).fly(60);
    let rebound = highest(&flat, |state| state.velocity()[1]);
    assert_near(rebound.velocity()[1] / (0.5 * (4.0 * G).sqrt()), 0.87, 0.005);
    assert_near(rebound.spin().abs(), 0.75, 0.005);

    let elastic = Bare::new(1.0, 0.0, &ball, &[(1.0, State::at([0.0, 2.5]))]).fly(3600);
    assert_near(
        highest(&elastic[3300..], |state| state.position()[1]).position()[1] - 0.5,
        1.19,
        0.005,
    );

    let stacked = [(1.0, State::at([0.0, 0.5])), (1000.0, State::at([0.0, 1.5]))];
    assert_near(1.5 - Bare::cubes(0.3, 0.5, &stacked).fly(300)[299][1].position()[1], 0.80, 0.005);

    let fast = Bare::new(1.0, 0.0, &ball, &[(1.0, moving([0.0, 2.6], [0.0, -120.0]))]).fly(3);
    assert!(fast.iter().all(|states| states[0].position()[1] < 0.6));
}
