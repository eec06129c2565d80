//! What a body says that it hit, and forks.

use super::scene::*;
use crate::support::*;
use dragline::{Integrator::*, *};

#[test]
fn a_shot_names_each_wall_of_a_bank_shot() {
    let room = terrain(&[[-4.0, 2.1], [1.0, 2.1], [3.1, 2.1], [3.1, -9.0]], 1.0, 0.0);
    let bodies = [
        (pellet(1.0, 0.1), moving([0.0, 0.0], [600.0, 600.0])),
        (pellet(1.0, 0.1), State::default()),
    ];
    let mut level = Level::new(space(Rk4, 60.0), room, &bodies);
    level.simulation.step().unwrap();
    let [first, second] = level.simulation.hits() else { panic!("{:?}", level.simulation.hits()) };
    for (hit, wall, point, normal, way) in
        [(first, 1, [2.0, 2.1], [0.0, -1.0], 2.0), (second, 2, [3.1, 1.0], [-1.0, 0.0], 3.0)]
    {
        assert_eq!(
            (hit.body, hit.contact.with, hit.contact.normal),
            (level.ids[0], Touched::Wall(wall), normal)
        );
        assert_near(State::at(hit.contact.point).distance_to(&State::at(point)), 0.0, 1e-9);
        assert_near(hit.contact.time, way / 600.0, 1e-12);
    }
    assert_eq!(level.body(0).last_contact(), Some(second.contact));
    assert_eq!(
        (level.body(0).hits(), level.body(1).hits(), level.body(1).last_contact()),
        (2, 0, None)
    );
    level.simulation.step().unwrap();
    assert!(level.simulation.hits().is_empty());
}

#[test]
fn two_bodies_name_each_other_and_count_one_hit() {
    for &integrator in Integrator::ALL {
        for (striker, speed) in [
            (pellet(1.0, 0.5), 5.0),
            (pellet(1.0, 0.5), 300.0),
            (disc(1.0, 0.5), 5.0),
            (disc(1.0, 0.5), 300.0),
        ] {
            let bodies =
                [(striker, moving([0.0, 0.0], [speed, 0.0])), (cube(4.0), State::at([3.0, 0.0]))];
            let mut level = Level::new(space(integrator, 60.0), Vec::new(), &bodies);
            let mut firsts = [None; 2];
            for _ in 0..60 {
                level.simulation.step().unwrap();
                firsts = [0, 1].map(|index| firsts[index].or(level.body(index).last_contact()));
            }
            for (index, sign) in [(0, -1.0), (1, 1.0)] {
                let contact: Contact = firsts[index].unwrap();
                assert_eq!(
                    (contact.with, level.body(index).hits()),
                    (Touched::Body(level.ids[1 - index], 0), 1)
                );
                assert_near(contact.time, 2.0 / speed, 1.0 / 60.0);
                assert_near(contact.point[0], 2.5, 0.1);
                assert_near(contact.normal[0], sign, 1e-3);
                assert_near(contact.speed, speed, 1e-3);
            }
        }
    }
}

#[test]
fn a_fast_ship_s_bounce_is_one_hit_and_a_near_miss_is_none() {
    for &integrator in Integrator::ALL {
        let wall = || terrain(&[[9.0, -9.0], [9.0, 9.0]], 0.5, 0.0);
        let level = |walls, y| {
            Level::new(
                space(integrator, 60.0),
                walls,
                &[(disc(1.0, 0.5), moving([0.0, y], [70.0, 0.0]))],
            )
        };
        let (mut bounce, mut miss) = (level(wall(), 0.0), level(wall(), 9.51));
        assert_near(bounce.after(0.5)[0].velocity()[0], -35.0, 1e-3);
        assert_eq!(bounce.body(0).hits(), 1);
        assert_eq!(miss.fly(0.5), level(Vec::new(), 9.51).fly(0.5));
        assert_eq!(miss.simulation.last_contact(), None);
    }
}

fn melee(integrator: Integrator) -> Level {
    let drag = Drag::quadratic(0.02).unwrap();
    let mut bodies = vec![(pellet(0.5, 0.1).with_drag(drag), moving([-8.0, 3.0], [-9.0, 2.0]))];
    bodies.extend((0..4).map(|level| (cube(1.0), State::at([3.0, 0.5 + f64::from(level)]))));
    bodies.push((disc(4.0, 0.5).with_drag(drag), moving([-2.0, 2.0], [9.0, 1.0]).with_spin(3.0)));
    bodies.push((pellet(1.0, 0.2), State::at([3.0, 4.3])));
    bodies.push((ball(1.0, 0.05), shot(30.0, 70.0).with_spin(2.0)));
    let ground = [[-20.0, 9.0], [-15.0, 0.5], [-6.0, -1.0], [0.0, 0.0], [6.0, 0.0], [9.0, 7.0]];
    Level::new(earth(integrator, 60.0), terrain(&ground, 0.5, 0.3), &bodies)
}

#[test]
fn a_fork_goes_on_to_the_same_bits() {
    for &integrator in Integrator::ALL {
        let mut original = melee(integrator);
        for _ in 0..8 {
            let mut fork =
                Level { simulation: original.simulation.fork(), ids: original.ids.clone() };
            assert!(
                fork.fly(0.4) == original.fly(0.4),
                "{integrator} by {} s",
                fork.simulation.time()
            );
            assert_eq!(fork.body(5).hits(), original.body(5).hits());
        }
    }
}

#[test]
fn a_shot_flies_the_same_without_the_bodies_that_it_never_meets() {
    for &integrator in Integrator::ALL {
        let (mut crowded, mut alone) = (melee(integrator), melee(integrator));
        alone.ids.drain(1..).for_each(|id| alone.simulation.remove(id).unwrap());
        assert!(
            crowded
                .fly(2.5)
                .iter()
                .map(|states| states[0])
                .eq(alone.fly(2.5).into_iter().flatten())
        );
        assert!(alone.body(0).hits() > 1);
    }
}

#[test]
fn a_shot_that_bounces_and_lands_in_one_tick_lands_where_it_should() {
    let wall = terrain(&[[4.1, -9.0], [4.1, 9.0]], 1.0, 0.0);
    let body = pellet(1.0, 0.1).with_ground(0.0).unwrap();
    let mut level =
        Level::new(space(Rk4, 60.0), wall, &[(body, moving([0.0, 1.0], [600.0, -100.0]))]);
    level.fly(0.1);
    let landing = level.body(0).outcome().landing.unwrap();
    assert_near(landing.time, 0.01, 1e-12);
    assert_near(landing.position[0], 2.0, 1e-9);
    assert_eq!(landing.velocity, [-600.0, -100.0]);
}
