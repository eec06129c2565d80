//! With the engine's own contacts, the Rapier lanes are a bare Rapier world, to the bit.

use crate::support::*;
use dragline::rapier_0_36::Bridge;
use dragline::{Integrator::*, *};
use rapier2d::prelude::{
    CoefficientCombineRule::Max, ColliderBuilder, MassProperties, PhysicsWorld, RigidBodyBuilder,
    RigidBodyHandle, Rotation,
};

const WALLS: [[[f32; 2]; 2]; 2] = [[[-20.0, 0.0], [20.0, 0.0]], [[20.0, 0.0], [24.0, 9.0]]];

/// Three crates, and a shot that knocks them over.
fn starts() -> [State; 4] {
    let cannon = State::at([-10.0, 2.0]).with_velocity([30.0, 1.0]);
    [State::at([0.0, 0.5]), State::at([0.125, 1.5]), State::at([0.0, 3.0]), cannon]
}

fn lab(integrator: Integrator) -> Result<(Simulation, Vec<BodyId>)> {
    let mut lab = Simulation::new(earth(integrator, 60.0));
    lab.set_contact_model(ContactModel::Engine);
    let wall = |[from, to]: [[f32; 2]; 2]| {
        Wall::new(from.map(f64::from), to.map(f64::from))?
            .with_friction(0.5)?
            .with_restitution(0.25)
    };
    lab.set_walls([wall(WALLS[0])?, wall(WALLS[1])?]);
    let cargo = Body::new(3.0)?.with_inertia(0.5)?.with_solid(Solid::rectangle([1.0, 1.0])?);
    let bodies = [cargo, cargo, cargo, shell()?];
    let ids = bodies.into_iter().zip(starts()).map(|(body, start)| lab.add(body, start));
    let ids = ids.collect::<Result<_>>()?;
    Ok((lab, ids))
}

fn shell() -> Result<Body> {
    Ok(ball(2.0, 0.01).with_solid(Solid::shot(0.25)?))
}

fn game() -> (PhysicsWorld, Vec<RigidBodyHandle>) {
    let mut world = PhysicsWorld::new();
    let surface = |shape: ColliderBuilder, friction: f32, restitution: f32| {
        let shape = shape.friction(friction).restitution(restitution);
        shape.friction_combine_rule(Max).restitution_combine_rule(Max)
    };
    for [from, to] in WALLS {
        world.insert_collider(
            surface(ColliderBuilder::segment(from.into(), to.into()), 0.5, 0.25),
            None,
        );
    }
    let cargo = ColliderBuilder::cuboid(0.5, 0.5).mass_properties(MassProperties::new(
        [0.0, 0.0].into(),
        3.0,
        0.5,
    ));
    let shapes = [cargo.clone(), cargo.clone(), cargo, ColliderBuilder::ball(0.25).mass(2.0)];
    let add = |(shape, start): (ColliderBuilder, State)| {
        let [position, velocity] =
            [start.position(), start.velocity()].map(|it| it.map(|it| it as f32));
        let body = RigidBodyBuilder::dynamic().translation(position.into()).linvel(velocity.into());
        world.insert(body, surface(shape, 0.0, 0.0)).0
    };
    let handles = shapes.into_iter().zip(starts()).map(add).collect();
    (world, handles)
}

#[test]
fn the_rapier_lane_is_a_bare_world_with_a_drag_loop() -> Result<()> {
    let ((mut lab, ids), (mut world, handles)) = (lab(Rapier)?, game());
    let mut hits = Vec::new();
    for tick in 0..900 {
        let shot = &mut world.bodies[handles[3]];
        if !shot.is_sleeping() {
            let velocity = shot.linvel().as_dvec2();
            shot.reset_forces(false);
            shot.add_force((velocity * (-0.01 * velocity.length())).as_vec2(), false);
        }
        world.step();
        lab.step()?;
        hits.extend(lab.hits().iter().filter(|hit| hit.body == ids[3]).map(|hit| hit.contact.with));
        for (&id, &handle) in ids.iter().zip(&handles) {
            let (ours, theirs) = (lab.body(id)?.state(), &world.bodies[handle]);
            assert_eq!(ours.position(), theirs.translation().as_dvec2().to_array(), "tick {tick}");
            assert_eq!(ours.velocity(), theirs.linvel().as_dvec2().to_array(), "tick {tick}");
            let Rotation { re, im } = *theirs.rotation();
            assert_near(ours.heading(), f64::from(im).atan2(re.into()), 1e-15);
        }
    }
    assert!(matches!(hits[0], Touched::Body(..)) && hits.contains(&Touched::Wall(0)), "{hits:?}");
    Ok(())
}

#[test]
fn the_corrected_lane_is_a_bare_world_with_the_corrected_bridge() -> Result<()> {
    let ((mut lab, ids), (mut world, handles)) = (lab(RapierCorrected)?, game());
    let mut bridge = Bridge::corrected();
    for (&handle, k) in handles.iter().zip([0.0, 0.0, 0.0, 0.01]) {
        bridge.set_drag(&world, handle, Drag::quadratic(k)?)?;
    }
    for _ in 0..300 {
        bridge.step(&mut world)?;
        lab.step()?;
        for (&id, &handle) in ids.iter().zip(&handles) {
            assert_eq!(lab.body(id)?.state(), bridge.state(&world, handle)?);
        }
    }
    Ok(())
}

#[test]
fn forks_and_forecasts_are_exact_and_a_toggle_makes_no_jump() -> Result<()> {
    let (mut lab, ids) = lab(Rapier)?;
    (0..30).try_for_each(|_| lab.step())?;
    let launch = State::at([-8.0, 1.0]).with_velocity([15.0, 2.0]);
    let forecast = lab.forecast(&shell()?, launch, Until::ticks(120))?;
    let mut fork = lab.fork();
    let id = fork.add(shell()?, launch)?;
    for expected in &forecast.states[1..] {
        fork.step()?;
        assert_eq!(fork.body(id)?.state(), *expected);
    }
    assert!(!forecast.hits.is_empty());

    for tick in 0..600 {
        let integrator = [Rk4, Rapier, RapierCorrected][tick / 7 % 3];
        lab.set_world(lab.world().with_integrator(integrator));
        assert_eq!(lab.uses_engine_contacts(), integrator != Rk4);
        let before: Vec<State> = ids.iter().map(|&id| lab.body(id).unwrap().state()).collect();
        lab.step()?;
        for (&id, before) in ids.iter().zip(before) {
            let after = lab.body(id)?.state();
            assert!(after.distance_to(&before) < (before.speed().max(after.speed()) + 1.0) / 60.0);
            assert!(after.position()[1] > 0.0 || after.position()[0].abs() > 20.0);
        }
    }
    Ok(())
}

#[test]
fn rapiers_cap_on_speed_acts_and_is_reported() {
    let mut solo = Solo::new(space(Rapier, 60.0), Body::default(), shot(900.0, 0.0));
    solo.simulation.set_contact_model(ContactModel::Engine);
    assert_near(solo.step().speed(), 400.0, 1e-3);
    assert_eq!(solo.warning_codes(), ["speed-cap"]);
}

#[test]
fn under_either_model_an_arrow_is_solid_along_its_length_and_passes_through_other_shots()
-> Result<()> {
    for contacts in [ContactModel::Lab, ContactModel::Engine] {
        let arrow = Body::new(0.025)?.with_inertia(1e-3)?.with_solid(Solid::rod(0.7, 0.004)?);
        let mut solo = Solo::new(space(Rapier, 60.0), arrow, shot(60.0, 0.0));
        solo.simulation.set_contact_model(contacts);
        solo.simulation.set_walls([Wall::new([10.3, -5.0], [10.3, 5.0])?]);
        let other = solo.simulation.add(shell()?, State::at([5.0, 0.0]))?;
        assert_near(solo.after(0.5).position()[0], 10.3 - 0.35, 0.02);
        assert_eq!(solo.simulation.body(other)?.state(), State::at([5.0, 0.0]));
    }
    Ok(())
}
