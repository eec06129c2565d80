//! Slots that turn with a leader.

use super::*;

/// A V of four, as `[forward, left]` of the leader.
const SLOTS: [[f64; 2]; 4] = [[-2.0, 2.0], [-2.0, -2.0], [-4.0, 4.0], [-4.0, -4.0]];

struct Squadron {
    arena: Arena,
    leader: Vessel,
    wingmen: Vec<Vessel>,
}

impl Squadron {
    /// The leader flies along x at its top speed. Its wingmen have twice its thrust, torque and top
    /// speed, and start up to `scatter` metres from their slots. Every other seed has avoidance.
    fn new(seed: u64, drive: Drive, scatter: f64) -> Result<Self> {
        let mut arena = Arena::new(seed);
        let (push, speed) = (arena.between(5.0, 12.0), arena.between(4.0, 8.0));
        let start = State::default().with_velocity([speed, 0.0]);
        let mut leader = arena.add_fighter(start, Drive::Steer, [push, speed])?;
        // A rocket strays for as long as it takes to turn, so none turns slower than the default ship.
        let turn_rate = leader.ship.max_turn_rate().max(Ship::default().max_turn_rate());
        leader.ship = leader.ship.with_max_turn_rate(turn_rate)?;
        if seed % 2 == 1 {
            leader.ship = leader.ship.with_avoidance(0.5)?;
        }
        let mut wingmen = Vec::new();
        for slot in SLOTS {
            let place = Vector::from(slot) * (1.0 + scatter / 2.0) + arena.vector(0.0, scatter);
            let start = State::at(place).with_velocity([speed, 0.0]);
            let mut wingman = arena.add_fighter(start, drive, [1.0; 2])?;
            let (ship, scale) = (leader.ship.with_drive(drive), 2.0 * wingman.mass / leader.mass);
            let ship =
                ship.with_thrust(scale * ship.thrust())?.with_torque(scale * ship.torque())?;
            wingman.ship = ship.with_max_speed(2.0 * speed)?;
            arena.bridge.join_formation(
                &arena.world,
                wingman.body,
                wingman.ship,
                leader.body,
                slot,
            )?;
            wingmen.push(wingman);
        }
        Ok(Self { arena, leader, wingmen })
    }

    /// The rate of a turn that takes half of the leader's thrust, unless that is tighter than 12 m.
    fn turn_rate(&self) -> f64 {
        let Vessel { ship, mass, .. } = self.leader;
        (0.5 * ship.thrust() / mass / ship.max_speed()).min(ship.max_speed() / 12.0)
    }

    /// Flies the leader along `course`, an angle for each time since the call. Returns the furthest
    /// that a wingman was from its slot, and for how many ticks any touched something.
    fn fly(&mut self, seconds: f64, course: impl Fn(f64) -> f64) -> Result<[f64; 2]> {
        let (arena, mut worst) = (&mut self.arena, [0.0_f64; 2]);
        let start = arena.bridge.time();
        loop {
            let stick = polar(1.0, course(arena.bridge.time() - start));
            arena.steer(self.leader, Intent::Stick(stick.into()))?;
            if !arena.step_until(start + seconds)? {
                return Ok(worst);
            }
            let leader = arena.state(self.leader.body);
            for (wingman, [forward, left]) in self.wingmen.iter().zip(SLOTS) {
                let arm =
                    polar(forward, leader.heading()) + polar(left, leader.heading() + PI / 2.0);
                let error = position(&arena.state(wingman.body)) - position(&leader) - arm;
                worst[0] = worst[0].max(error.norm());
                worst[1] += f64::from(arena.is_touching(wingman.body));
            }
        }
    }
}

#[test]
fn wingmen_form_up_and_hold_their_slots_within_10_cm_in_a_steady_turn() {
    let bounds = [("metres off", 0.1), ("not on station", 0.0), ("touches with avoidance", 0.0)];
    // The hard seeds have rockets that avoid, behind a leader that turns at its limit.
    assert_worst_with(30, &[63, 179, 193, 283, 343, 483, 629, 869], bounds, |seed| {
        let mut squadron = Squadron::new(seed, DRIVES[seed as usize % 5], 3.0)?;
        let rate = squadron.turn_rate();
        let [_, touches] = squadron.fly(30.0, |time| rate * time)?;
        let turned = rate * squadron.arena.bridge.time();
        let [error, _] = squadron.fly(10.0, |time| turned + rate * time)?;
        let astray =
            squadron.wingmen.iter().filter(|it| !squadron.arena.bridge.has_arrived(it.body));
        Ok([error, astray.count() as f64, touches * (seed % 2) as f64])
    });
}

#[test]
fn with_avoidance_they_join_a_turning_leader_from_any_side_and_touch_nothing() {
    // In the hard seeds, rockets come in from the outside of the turn, or pass ahead of the leader.
    // In the last two, ships that push any way head for the leader, and for each other.
    let bounds = [("metres off", 0.1), ("ticks in contact", 0.0)];
    assert_worst_with(30, &[109, 233, 278, 329, 569, 130, 20672], bounds, |seed| {
        let mut squadron = Squadron::new(2 * seed + 1, DRIVES[seed as usize % 5], 0.0)?;
        let (rate, Squadron { arena, wingmen, .. }) = (squadron.turn_rate(), &mut squadron);
        let first = arena.between(-PI, PI);
        for (wingman, quarter) in wingmen.iter().zip([0.0, 2.0, 1.0, 3.0]) {
            let place = polar(arena.between(8.0, 20.0), first + quarter * PI / 2.0);
            arena.world.bodies[wingman.body].set_translation(narrow(place), true);
        }
        let [_, touches] = squadron.fly(40.0, |time| rate * time)?;
        let turned = rate * squadron.arena.bridge.time();
        Ok([squadron.fly(3.0, |time| turned + rate * time)?[0], touches])
    });
}

#[test]
fn rockets_with_twice_the_leaders_means_stray_under_2_m_into_a_turn_and_out_of_it() {
    assert_worst(20, [("metres off", 2.0), ("ticks in contact", 0.0)], |seed| {
        let mut squadron = Squadron::new(seed, Drive::Forward, 0.0)?;
        let rate = squadron.turn_rate();
        squadron.fly(25.0, |time| rate * (time - 3.0).clamp(0.0, 12.0))
    });
}

#[test]
fn slots_change_sides_with_no_collision_when_the_leader_reverses() {
    // Avoidance is apt to scatter the rockets of the hard seeds.
    let bounds = [("ticks in contact", 0.0), ("metres off at the end", 0.1)];
    assert_worst_with(40, &[139, 419, 645, 935], bounds, |seed| {
        let mut squadron = Squadron::new(seed, DRIVES[seed as usize % 5], 0.0)?;
        squadron.fly(3.0, |_| 0.0)?;
        let [_, touches] = squadron.fly(25.0, |_| PI)?;
        Ok([touches, squadron.fly(1.0, |_| PI)?[0]])
    });
}

#[test]
fn a_wingman_points_as_its_leader_does_and_a_heading_is_from_the_leaders() -> Result<()> {
    let mut squadron = Squadron::new(0, Drive::Steer, 0.0)?;
    squadron.arena.face(squadron.wingmen[1], Facing::Heading(1.0))?;
    let rate = squadron.turn_rate();
    squadron.fly(8.0, |time| rate * time)?;
    let Squadron { arena, leader, wingmen } = squadron;
    for (wingman, angle) in wingmen.iter().zip([0.0, 1.0]) {
        let heading = arena.state(leader.body).heading() + angle;
        assert!(degrees_off(&arena.state(wingman.body), heading) < 2.0);
    }
    Ok(())
}
