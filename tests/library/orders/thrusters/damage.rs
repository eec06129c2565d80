//! Thrusters that change in flight, and a centre of mass that moves.

use rapier2d::prelude::ColliderBuilder;

use super::*;

const UP: Intent = Intent::Throttle { throttle: 1.0, turn: 0.0 };

#[test]
fn a_ship_flies_straight_from_the_tick_in_which_a_thruster_is_weakened_or_lost() -> Result<()> {
    let mut thrusters = cross(0.5, 2.0)?;
    let (mut space, id) = in_space(&thrusters, Integrator::Rk4)?;
    space.set_intent(id, UP)?;
    for thrust in [2.0, 1.0, 0.0, 2.0] {
        thrusters[0] = thrusters[0].with_thrust(thrust)?;
        space.set_thrusters(id, &thrusters)?;
        let before = space.body(id)?.state();
        space.step()?;
        // The side thrusters hold the heading, so all that is left pushes ahead.
        let after = space.body(id)?.state();
        let gain = (velocity(&after) - velocity(&before)) * 60.0;
        assert!((gain - Vector::x() * (2.0 + thrust) / 2.0).norm() < 1e-9, "{thrust}: {gain}");
        assert!(after.spin().abs() < 1e-12);
    }
    Ok(())
}

#[test]
fn a_ship_that_can_no_longer_be_controlled_says_why_until_it_is_mended() -> Result<()> {
    let whole = cross(0.5, 5.0)?;
    let (mut space, id) = in_space(&whole, Integrator::Rapier)?;
    space.set_intent(id, Intent::Goto([9.0, 4.0]))?;
    for (left, why) in
        [(&whole[..1], "to the left"), (&whole[1..2], "to the right"), (&[], "works")]
    {
        space.set_thrusters(id, left)?;
        space.step()?;
        let said: Vec<_> = space.warnings().map(|(_, it)| (it.code(), it.to_string())).collect();
        assert!(
            said.len() == 1 && said[0].0 == "uncontrollable" && said[0].1.contains(why),
            "{said:?}"
        );
    }
    space.set_thrusters(id, &whole)?;
    fly(&mut space, 10)?;
    assert!(space.body(id)?.arrived_at().is_some() && space.warnings().next().is_none());
    Ok(())
}

#[test]
fn cargo_that_moves_the_centre_of_mass_does_not_turn_the_ship() -> Result<()> {
    let mut arena = Arena::new(1);
    let vessel = arena.add_fighter(State::default(), Drive::Steer, [1.0, 50.0])?;
    arena.bridge.set_thrusters(&arena.world, vessel.body, &cross(0.5, vessel.mass)?)?;
    arena.steer(vessel, UP)?;
    arena.fly(1.0)?;
    let cargo = ColliderBuilder::ball(0.2).translation(narrow([0.1, 0.6])).mass(vessel.mass as f32);
    arena.world.insert_collider(cargo, Some(vessel.body));
    for _ in 0..60 {
        arena.fly(arena.dt() / 2.0)?;
        assert!(arena.state(vessel.body).spin().abs() < 1e-5);
    }
    assert!(arena.state(vessel.body).velocity()[0] > 2.4);
    Ok(())
}
