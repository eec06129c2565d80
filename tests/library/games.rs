//! Over the set-ups that real games have, a prediction is the engine's flight or has a caveat.

use crate::support::*;
use dragline::rapier_0_36::{Bridge, Shot};
use dragline::{Attractor, Ball, Caveat, CustomForce, Drag, State};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use rapier2d::prelude::*;

const TICKS: usize = 90;

/// What has happened to the body, or to its world, before the prediction.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Past {
    New,
    InFlight,
    Pooled,
    Resized,
    Paused,
    EasedToAPause,
    DisabledJoint,
    Jointed,
    OnTheGround,
    Asleep,
    VaryingStep,
    SplitSteps,
    Multibody,
}
use Past::*;

impl Past {
    /// The caveat that it must bring, and whether the path is exact all the same.
    fn caveat(self) -> Option<(Caveat, bool)> {
        match self {
            Paused | EasedToAPause => Some((Caveat::Paused, true)),
            Jointed => Some((Caveat::Jointed, false)),
            OnTheGround => Some((Caveat::Touching, false)),
            Asleep => Some((Caveat::Asleep, false)),
            VaryingStep => Some((Caveat::VaryingStep, false)),
            SplitSteps | Multibody => Some((Caveat::SharedStep, false)),
            New | InFlight | Pooled | Resized | DisabledJoint => None,
        }
    }
}

#[derive(Clone, Debug)]
struct Game {
    past: Past,
    /// Units in a metre.
    unit: f32,
    /// Along y, in m/s².
    gravity: f32,
    origin: [f32; 2],
    rate: f32,
    substeps: usize,
    corrected: bool,
    /// In m/s.
    velocity: [f32; 2],
    spin: f32,
    locks: LockedAxes,
    /// The collider's density, and an additional mass.
    mass: (f32, f32),
    damping: f32,
    /// Whether there is wind, drag, linear drag, lift, a planet, and a force of the game's own.
    forces: [bool; 6],
}

fn any_game() -> impl Strategy<Value = Game> {
    use proptest::sample::select;
    let pasts = vec![
        New,
        InFlight,
        Pooled,
        Pooled,
        Resized,
        Paused,
        EasedToAPause,
        DisabledJoint,
        Jointed,
        OnTheGround,
        Asleep,
        VaryingStep,
        SplitSteps,
        Multibody,
    ];
    let (free, turn) = (LockedAxes::empty(), LockedAxes::ROTATION_LOCKED);
    let world = (
        select(pasts),
        select(vec![1.0, 50.0]),
        select(vec![-9.81, 9.81, 0.0]),
        prop_oneof![Just([0.0; 2]), [-1e4..1e4f32, -1e4..1e4f32]],
        (20.0..240.0f32, 1..7usize, any::<bool>()),
    );
    let body = (
        prop_oneof![[-30.0..30.0f32, -30.0..30.0f32], [-0.1..0.1f32, -0.1..0.1f32]],
        prop_oneof![Just(0.0), -9.0..9.0f32, -300.0..300.0f32],
        select(vec![free, free, turn, LockedAxes::TRANSLATION_LOCKED_X]),
        select(vec![(3.0, 0.0), (3.0, 2.0), (0.0, 2.0)]),
        prop_oneof![Just(0.0), 0.0..8.0f32],
        prop::array::uniform6(prop::bool::weighted(0.4)),
    );
    (world, body).prop_map(|(world, (velocity, spin, locks, mass, damping, forces))| {
        let (past, unit, gravity, origin, (rate, substeps, corrected)) = world;
        Game {
            past,
            unit,
            gravity,
            origin,
            rate,
            substeps,
            corrected,
            velocity,
            spin,
            locks,
            mass,
            damping,
            forces,
        }
    })
}

impl Game {
    fn position(&self, offset: [f32; 2]) -> Vector {
        (Vector::from(self.origin) + Vector::from(offset)) * self.unit
    }

    fn world(&self) -> (PhysicsWorld, Bridge) {
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::Y * self.gravity * self.unit;
        let parameters = &mut world.integration_parameters;
        (parameters.dt, parameters.length_unit) = (1.0 / self.rate, self.unit);
        parameters.num_solver_iterations = self.substeps;

        let mut bridge = if self.corrected { Bridge::corrected() } else { Bridge::new() };
        let [wind, .., planet, _] = self.forces;
        let unit = f64::from(self.unit);
        bridge.set_wind([if wind { 5.0 * unit } else { 0.0 }, 0.0]).unwrap();
        let far = Attractor::new(self.position([0.0, 80.0]).as_dvec2(), 3e3 * unit.powi(3));
        bridge.set_attractors(far.ok().filter(|_| planet));
        (world, bridge)
    }

    fn shot(&self) -> Shot {
        let ([_, quadratic, linear, lift, _, own], unit) = (self.forces, f64::from(self.unit));
        let mut drag = Drag::quadratic(if quadratic { 0.01 / unit } else { 0.0 }).unwrap();
        if lift {
            drag = Drag::ball(Ball::Golf, 0.1 * unit, 1.2 / unit.powi(3)).unwrap();
        }
        let body = RigidBodyBuilder::dynamic().locked_axes(self.locks).linear_damping(self.damping);
        let shape = ColliderBuilder::ball(0.5 * self.unit).density(self.mass.0 / self.unit.powi(2));
        let shot = Shot::new(body.additional_mass(self.mass.1), shape)
            .with_drag(drag.with_linear(if linear { 0.3 } else { 0.0 }).unwrap());
        let gust = move |state: &State, time: f64| {
            [unit * (3.0 * time).sin(), unit * (state.position()[0] / unit + state.heading()).cos()]
        };
        if own { shot.with_force(CustomForce::new(gust)) } else { shot }
    }

    fn launch(&self) -> State {
        let velocity = Vector::from(self.velocity) * self.unit;
        let muzzle = State::at(self.position([0.0; 2]).as_dvec2()).with_heading(0.7);
        muzzle.with_velocity(velocity.as_dvec2()).with_spin(self.spin.into())
    }

    fn live_through_past(
        &self,
        world: &mut PhysicsWorld,
        bridge: &mut Bridge,
        body: RigidBodyHandle,
    ) {
        let dt = world.integration_parameters.dt;
        let mut step = |world: &mut PhysicsWorld, shares: &[f32]| {
            for share in shares {
                world.integration_parameters.dt = dt * share;
                bridge.step(world).unwrap();
            }
        };
        let anchor = |offset| RigidBodyBuilder::fixed().translation(self.position(offset));
        match self.past {
            New => {}
            InFlight => step(world, &[1.0; 7]),
            Pooled => {
                world.bodies[body].set_enabled(false);
                step(world, &[1.0; 2]);
                world.bodies[body].set_enabled(true);
            }
            Resized => {
                step(world, &[1.0]);
                let collider = world.bodies[body].colliders()[0];
                world.colliders[collider]
                    .set_shape(SharedShape::cuboid(self.unit, 0.3 * self.unit));
            }
            Paused => step(world, &[1.0, 1.0, 0.0, 0.0]),
            EasedToAPause => step(world, &[1.0, 0.5, 0.1, 1e-2, 1e-4, 1e-8, 1e-20, 0.0]),
            DisabledJoint | Jointed => {
                let (post, mut rope) =
                    (world.insert_body(anchor([0.0; 2])), RopeJoint::new(self.unit));
                rope.data.set_enabled(self.past == Jointed);
                world.impulse_joints.insert(post, body, rope, true);
                step(world, &[1.0]);
            }
            OnTheGround => {
                world.insert(
                    anchor([0.0, -1.45]),
                    ColliderBuilder::cuboid(9.0 * self.unit, self.unit),
                );
                step(world, &[1.0]);
            }
            Asleep => {
                step(world, &[1.0]);
                world.bodies[body].sleep();
            }
            VaryingStep => step(world, &[1.0, 1.1, 0.9]),
            SplitSteps => world.integration_parameters.max_ccd_substeps = 4,
            Multibody => {
                let link = RigidBodyBuilder::dynamic().additional_solver_iterations(3);
                let post = world.insert_body(anchor([-500.0, 0.0]));
                let (link, _) = world.insert(link, ColliderBuilder::ball(self.unit));
                world.multibody_joints.insert(post, link, RevoluteJointBuilder::new(), true);
            }
        }
    }
}

/// The first tick at which the engine leaves `path`, if it does.
fn first_difference(
    path: &[State],
    world: &mut PhysicsWorld,
    bridge: &mut Bridge,
    body: RigidBodyHandle,
) -> Option<usize> {
    assert_eq!(path.len(), TICKS);
    path.iter().position(|predicted| {
        bridge.step(world).unwrap();
        bridge.state(world, body).unwrap() != *predicted
    })
}

#[test]
fn a_prediction_is_the_engines_flight_or_says_why_not() {
    let exact = std::cell::Cell::new(0);
    let config = seeded(1500);
    let cases = config.cases;
    let check = |game: Game| {
        let (mut world, mut bridge) = game.world();
        let body =
            bridge.fire(&mut world.bodies, &mut world.colliders, &game.shot(), game.launch())?;
        game.live_through_past(&mut world, &mut bridge, body);

        let mut path = bridge.predict(&world, body)?;
        let states: Vec<State> = path.by_ref().take(TICKS).collect();
        let mut caveats = path.caveats();
        if let Some((caveat, is_exact)) = game.past.caveat() {
            prop_assert!(caveats.contains(&caveat), "{caveats:?}");
            caveats.retain(|&other| !(is_exact && other == caveat));
        }
        // These two tell of the engine's own faults, which the path has too.
        caveats.retain(|&caveat| {
            caveat != Caveat::Coarse && (caveat != Caveat::Capped || game.corrected)
        });
        if caveats.is_empty() {
            world.integration_parameters.dt = 1.0 / game.rate;
            prop_assert_eq!(first_difference(&states, &mut world, &mut bridge, body), None);
            exact.set(exact.get() + 1);
        }
        Ok(())
    };
    TestRunner::new(config).run(&any_game(), check).unwrap();
    // Caveats on everything would pass too. 8 of the 14 pasts leave a body free.
    assert!(exact.get() > cases * 4 / 10, "only {} of {cases} had no caveat", exact.get());
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_shot_flies_as_it_was_predicted_to_before_it_existed(game in any_game(), age in 0..5) {
        let (mut world, mut bridge) = game.world();
        (0..age).try_for_each(|_| bridge.step(&mut world))?;
        let (shot, launch) = (game.shot(), game.launch());
        let mut path = bridge.shot_predictor(&world, &shot)?.predict(launch)?;
        let states: Vec<State> = path.by_ref().take(TICKS).collect();
        prop_assume!(!path.caveats().contains(&Caveat::Asleep));
        let body = bridge.fire(&mut world.bodies, &mut world.colliders, &shot, launch)?;
        prop_assert_eq!(first_difference(&states, &mut world, &mut bridge, body), None);
    }
}
