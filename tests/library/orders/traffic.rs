//! Ships among ships: crowds, doors, parking and escorts.

use super::fleets::cross_circle;
use super::*;

struct Fleet {
    simulation: Simulation,
    ships: Vec<BodyId>,
}

impl Fleet {
    fn new() -> Self {
        Self { simulation: Simulation::new(space(Rapier, 60.0)), ships: Vec::new() }
    }

    fn add(&mut self, ship: Ship, radius: f64, start: State) -> BodyId {
        let body = Body::default().with_solid(Solid::disc(radius).unwrap());
        self.ships.push(self.simulation.add_ship(body, start, ship).unwrap());
        self.ships[self.ships.len() - 1]
    }

    fn send(&mut self, drive: Drive, from: [f64; 2], to: [f64; 2]) {
        let id = self.add(avoiding(drive), 0.5, State::at(from));
        self.simulation.set_intent(id, Intent::Goto(to)).unwrap();
    }

    fn bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        self.ships.iter().map(|&id| self.simulation.body(id).unwrap())
    }

    /// Flies for `seconds`, in which nothing may touch, and returns how many have then arrived.
    #[track_caller]
    fn fly(&mut self, seconds: f64) -> usize {
        while self.simulation.time() < seconds {
            self.simulation.step().unwrap();
        }
        assert!(self.bodies().all(|body| body.last_contact().is_none()));
        self.bodies().filter(|body| body.arrived_at().is_some()).count()
    }
}

fn avoiding(drive: Drive) -> Ship {
    Ship::default().with_drive(drive).with_avoidance(0.5).unwrap()
}

/// Held to 4 m/s², ORCA takes 21 to 32 s and lets about 40 pairs touch. At 1 m/s², over 250 do.
#[test]
fn sixty_four_ships_cross_a_circle_untouched() {
    for (drive, push, bound) in
        [(Drive::Steer, 4.0, 32.0), (Drive::Steer, 1.0, 110.0), (Drive::Forward, 4.0, 110.0)]
    {
        let (time, touched) = cross_circle(drive, push).unwrap();
        println!("circle, {drive} at {push} m/s²: {time:.1} s");
        assert!(time <= bound && touched == 0, "{drive}: {touched} touched, in {time} s");
    }
}

#[test]
fn ships_take_turns_in_a_door_and_in_a_corridor() {
    // The door has room for both at a pinch, and the corridor for one.
    for (half_length, half_width, seconds) in [(0.0, 1.2, 10.0), (6.0, 0.9, 25.0)] {
        for (drive, slowness) in [(Drive::Steer, 1.0), (Drive::Forward, 3.0)] {
            let mut fleet = Fleet::new();
            let side = |sign: f64| {
                let corners =
                    [[-half_length, 400.0], [-half_length, half_width], [half_length, half_width]];
                Wall::chain(corners.map(|[x, y]| [x, sign * y])).unwrap()
            };
            fleet.simulation.set_walls([side(1.0), side(-1.0)].concat());
            fleet.send(drive, [-12.0, 0.0], [12.0, 0.0]);
            fleet.send(drive, [12.0, 0.0], [-12.0, 0.0]);
            assert_eq!(fleet.fly(slowness * seconds), 2, "{drive}, {half_length}");
        }
    }
}

#[test]
fn ships_park_side_by_side() {
    for (drive, seconds) in [(Drive::Steer, 30.0), (Drive::Forward, 90.0)] {
        let mut fleet = Fleet::new();
        for index in 0..6 {
            let spot = [index % 2, index / 2].map(|cell| 1.5 * f64::from(cell));
            fleet.send(drive, [-15.0, 3.0 * f64::from(3 - index)], spot);
        }
        assert_eq!(fleet.fly(seconds), 6, "{drive}");
    }
}

#[test]
fn parked_ships_let_the_last_into_the_middle() {
    for (drive, seconds) in [(Drive::Steer, 60.0), (Drive::Forward, 180.0)] {
        let mut fleet = Fleet::new();
        for index in 0..9 {
            let spot = [index % 3, index / 3].map(|cell| 1.5 * f64::from(cell));
            let start = if index == 4 { [-90.0, 0.0] } else { [-15.0, 3.0 * f64::from(index - 4)] };
            fleet.send(drive, start, spot);
        }
        assert_eq!(fleet.fly(seconds), 9, "{drive}");
    }
}

#[test]
fn ships_come_to_rest_round_a_goal_that_is_taken() {
    for &drive in Drive::ALL {
        let mut fleet = Fleet::new();
        [-6.0, -2.0, 2.0, 6.0].into_iter().for_each(|y| fleet.send(drive, [0.0, y], [20.0, 0.0]));
        assert_eq!(fleet.fly(35.0), 1, "{drive}");
        let rests =
            |state: State| state.speed() < 0.01 && state.distance_to(&State::at([20.0, 0.0])) < 3.0;
        assert!(fleet.bodies().all(|body| rests(body.state())), "{drive}");
        let codes: Vec<_> = fleet.simulation.warnings().map(|it| it.1.code()).collect();
        assert_eq!(codes, ["blocked"; 3], "{drive}");
    }
}

#[test]
fn a_leader_is_not_put_off_by_its_escorts() {
    let mut fleet = Fleet::new();
    let slow = avoiding(Drive::Steer).with_thrust(4.0).unwrap().with_max_speed(6.0).unwrap();
    let leader = fleet.add(slow, 0.5, State::default());
    for offset in (0..6).map(|index| polar(2.5, f64::from(index) * PI / 3.0)) {
        let quick = slow.with_thrust(15.0).unwrap().with_max_speed(10.0).unwrap();
        let escort = fleet.add(quick, 0.5, State::at(offset));
        fleet.simulation.follow(escort, leader, offset).unwrap();
    }
    fleet.simulation.set_intent(leader, Intent::Goto([40.0, 0.0])).unwrap();
    // Alone, it takes 40/6 + 6/4 = 8.17 s.
    assert_eq!(fleet.fly(8.3), 7);
}

#[test]
fn a_follower_reaches_a_station_close_to_a_moving_hull_or_just_clear_of_it() {
    for (drive, offset) in [Drive::Steer, Drive::Forward]
        .into_iter()
        .flat_map(|drive| [(drive, [0.0, -4.0]), (drive, [0.0, 0.0])])
    {
        let mut fleet = Fleet::new();
        let carrier = fleet.add(Ship::default(), 3.0, State::default().with_velocity([4.0, 0.0]));
        // A station inside the leader is moved whether or not the follower avoids things.
        let ship =
            if offset == [0.0; 2] { Ship::default().with_drive(drive) } else { avoiding(drive) };
        let fighter = fleet.add(ship, 0.5, State::at([10.0, 20.0]));
        fleet.simulation.follow(fighter, carrier, offset).unwrap();
        assert_eq!(fleet.fly(25.0), 1, "{drive}, {offset:?}");
        let [carrier, fighter] =
            [carrier, fighter].map(|id| fleet.simulation.body(id).unwrap().state());
        assert_near(fighter.distance_to(&carrier), 3.85, 0.3);
    }
}
