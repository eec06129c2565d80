//! The keys and the stick.

use super::*;

fn lopsided() -> Result<[Thruster; 2]> {
    Ok([Thruster::new([-1.0, 0.5], 0.0, 3.0)?, Thruster::new([-1.0, -1.0], 0.0, 3.0)?])
}

#[test]
fn a_lopsided_ship_flies_straight_on_up_under_every_integrator() -> Result<()> {
    for integrator in Integrator::ALL {
        let (mut space, id) = in_space(&lopsided()?, *integrator)?;
        space.set_intent(id, Intent::Keys(Keys::default().with_up(true)))?;
        fly(&mut space, 2)?;
        // The engine with twice the lever runs at half, which gives 4.5 N to 2 kg.
        let (ship, state) = (space.body(id)?, space.body(id)?.state());
        assert!((velocity(&state) - Vector::x() * 4.5).norm() < 1e-4, "{integrator}: {state:?}");
        assert!(state.heading().abs() < 1e-6, "{integrator}");
        assert_near(ship.impulse(), 9.0, 1e-4);
    }
    Ok(())
}

#[test]
fn a_turn_on_the_keys_does_not_move_a_ship_that_has_a_couple() -> Result<()> {
    let (mut space, id) = in_space(&cross(0.5, 5.0)?, Integrator::Rk4)?;
    space.set_intent(id, Intent::Keys(Keys::default().with_left(true)))?;
    fly(&mut space, 2)?;
    let state = space.body(id)?.state();
    assert_near(state.spin(), Ship::default().max_turn_rate(), 1e-9);
    assert!(position(&state).norm() < 1e-9);
    Ok(())
}

#[test]
fn the_stick_gives_its_velocity_on_any_layout_that_turns_on_the_spot() {
    assert_worst(100, [("m/s off", 0.05)], |seed| {
        let mut arena = Arena::new(seed);
        let (thrusters, stick) = (random_layout(&mut arena, 1.0, 20.0)?, arena.vector(0.2, 0.9));
        let (mut space, id) = in_space(&thrusters, Integrator::Rapier)?;
        let layout = ThrusterLayout::new(&thrusters, [0.0; 2])?;
        if layout.fault().is_some() || !layout.turns_on_the_spot() {
            return Ok([0.0]);
        }
        space.set_intent(id, Intent::Stick(stick.into()))?;
        fly(&mut space, 40)?;
        Ok([(velocity(&space.body(id)?.state()) - stick * Ship::default().max_speed()).norm()])
    });
}

#[test]
fn jets_pulse_to_give_a_part_of_their_thrust() -> Result<()> {
    let jets: Vec<_> =
        cross(0.5, 5.0)?.into_iter().map(|it| it.with_least(1.0)).collect::<Result<_>>()?;
    let (mut space, id) = in_space(&jets, Integrator::Rk4)?;
    space.set_world(space.world().with_gravity([-1.5, 0.0])?);
    space.set_intent(id, Intent::Stick([0.0; 2]))?;
    for _ in 0..600 {
        assert!(space.body(id)?.throttles().iter().all(|&it| it == 0.0 || it == 1.0));
        space.step()?;
    }
    // To carry 3 N for 10 s takes 30 N·s.
    assert_near(space.body(id)?.impulse(), 30.0, 0.3);
    assert!(position(&space.body(id)?.state()).norm() < 0.05);
    Ok(())
}
