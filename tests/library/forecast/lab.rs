//! Forecasts and aim in a simulation, under every integrator.

use dragline::*;

use crate::support::*;

fn grenade() -> Body {
    ball(0.4, 0.002).with_solid(Solid::shot(0.1).unwrap()).with_ground(0.0).unwrap()
}

fn hills(integrator: Integrator, has_crate: bool) -> Simulation {
    let mut level = Simulation::new(earth(integrator, 60.0).with_wind([-2.0, 0.0]).unwrap());
    let line = Wall::chain([[-5.0, 1.0], [10.0, 1.0], [20.0, 9.0], [26.0, 1.0], [34.0, 1.0]]);
    level.set_walls(line.unwrap().into_iter().map(|wall| wall.with_restitution(0.7).unwrap()));
    if has_crate {
        let cargo = Body::default().with_solid(Solid::rectangle([2.0, 2.0]).unwrap());
        level.add(cargo, State::at([8.0, 3.0])).unwrap();
    }
    (0..7).for_each(|_| level.step().unwrap());
    level
}

fn flown(mut level: Simulation, launch: State, ticks: usize) -> Vec<State> {
    let id = level.add(grenade(), launch).unwrap();
    let after =
        (0..ticks).map(|_| level.step().and_then(|()| Ok(level.body(id)?.state())).unwrap());
    [launch].into_iter().chain(after).collect()
}

#[test]
fn a_forecast_is_the_flight_through_bounces_in_every_lane() {
    for (&integrator, has_crate) in Integrator::ALL.iter().flat_map(|it| [(it, false), (it, true)])
    {
        for degrees in [-20.0, 5.0, 30.0, 62.0] {
            let level = hills(integrator, has_crate);
            let launch = State::at([0.0, 2.0]).launched(18.0, f64::to_radians(degrees));
            let forecast = level.forecast(&grenade(), launch, Until::ticks(400)).unwrap();
            assert!(!forecast.hits.is_empty());
            assert_eq!(forecast.end == End::Landed, forecast.landing.is_some());
            assert_eq!(
                forecast.states,
                flown(level, launch, forecast.states.len() - 1),
                "{integrator}"
            );
        }
    }
}

#[test]
fn a_bank_shot_obeys_the_law_of_reflection() {
    for &integrator in Integrator::ALL {
        let mut room = Simulation::new(space(integrator, 60.0));
        let mirror = Wall::new([-5.0, 5.1], [25.0, 5.1]).unwrap().with_restitution(1.0).unwrap();
        room.set_walls([mirror, Wall::new([10.0, -9.0], [10.0, 2.0]).unwrap()]);
        let puck = Body::default().with_solid(Solid::shot(0.1).unwrap());
        let aim =
            Aim::new(State::default(), 15.0, [20.0, 0.0]).unwrap().with_hit_radius(0.05).unwrap();

        let blocker = room.aim_through(&puck, &aim, 0).unwrap().blocked_by.unwrap();
        assert_eq!(blocker.what, Touched::Wall(1));
        assert_near(blocker.time, 9.9 / 15.0, 1e-4);

        let bank = room.aim_through(&puck, &aim, 1).unwrap().solution;
        assert!(bank.hits && bank.bounces == 1, "{integrator}");
        assert_near(bank.angle, 0.5f64.atan(), 0.05 / 22.0);
    }
}

#[test]
fn a_shot_over_a_hill_meets_a_moving_target_on_the_ground() {
    for &integrator in Integrator::ALL {
        let (level, muzzle) = (hills(integrator, true), State::at([0.0, 2.0]));
        let aim = Aim::new(muzzle, 28.0, [50.0, 0.0]).unwrap().with_target_velocity([-3.0, 0.0]);
        let shot = level.aim_through(&grenade(), &aim.unwrap(), 0).unwrap().solution;
        assert!(shot.hits, "{integrator}: {shot:?}");
        let end = *flown(level, muzzle.with_velocity(shot.velocity), 600).last().unwrap();
        assert_near(end.position()[0], 50.0 - 3.0 * shot.time, 2e-3);
    }
}

#[test]
fn a_forecast_leaves_out_no_body_that_gets_to_its_path() -> Result<()> {
    // A heavy crate strikes a light one, which then flies at twice its speed.
    let cargo = |mass: f64| {
        Ok::<_, Error>(
            Body::new(mass)?.with_solid(Solid::rectangle([1.0, 4.0])?.with_restitution(1.0)?),
        )
    };
    let mut hits = 0;
    for distance in (10..90).step_by(4).map(f64::from) {
        let mut level = Simulation::new(space(Integrator::Rapier, 60.0));
        level.add(cargo(1.0)?, State::at([distance, 2.0]))?;
        level.add(cargo(99.0)?, State::at([distance + 1.5, 2.0]).with_velocity([-10.0, 0.0]))?;
        let launch = State::at([0.0, 2.0]).with_velocity([1.0, 0.0]);
        let forecast = level.forecast(&grenade(), launch, Until::ticks(180))?;
        assert_eq!(forecast.states, flown(level, launch, forecast.states.len() - 1));
        hits += usize::from(!forecast.hits.is_empty());
    }
    assert!((9..20).contains(&hits), "{hits}");
    Ok(())
}
