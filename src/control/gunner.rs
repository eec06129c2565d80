//! Where to point a weapon, and whether a shot would hit.
//!
//! [`aim`](crate::Predictor::aim) flies a shot tick by tick, which is too much for every ship in
//! every tick. This flies one in a few long steps, and takes a step of Newton's method from the last
//! tick's answer, which is seldom far out.

use super::goal::Goal;
use super::situation::Situation;
use super::turning::Bearing;
use super::{Surroundings, Weapon};
use crate::integrate::schemes::rk4;
use crate::physics::{Forces, Load, Motion, State, Vector, angle_of, left_of, shorter_way, unit};

/// The longest flight that is considered, in seconds, as for [`Aim`](crate::Aim).
const LONGEST_FLIGHT: f64 = 10.0;
/// A shot counts as a hit within this fraction of the target's radius. The rest covers the
/// difference between these long steps and the engine's ticks.
const SURE: f64 = 0.5;
/// Newton's method gets this many steps. A target that is in reach seldom needs half of them.
const MOST_TRIALS: usize = 12;
/// The pause after a search that found nothing, in seconds.
const RETRY: f64 = 0.25;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Gunner {
    /// The heading that hits at the start of the coming tick, and that shot's time of flight.
    solution: Option<(Bearing, f64)>,
    /// If a shot would hit then, the velocity that the ship is to have, and how far out it may be.
    hit: Option<(Vector, f64)>,
    /// Seconds until the next search, after one that failed.
    pause: f64,
    /// The target's acceleration, and for how many seconds it has kept that.
    steady: (Vector, f64),
}

/// Where a shot is from its target, at the end of a trial flight.
struct Pass {
    offset: Vector,
    velocity: Vector,
    /// How far it moves for each m/s more across its launch, in seconds.
    sensitivity: f64,
}

impl Gunner {
    pub fn heading(&self) -> Option<Bearing> {
        self.solution.map(|(bearing, _)| bearing)
    }

    pub fn would_hit(&self) -> bool {
        self.hit.is_some()
    }

    pub fn is_out_of_reach(&self) -> bool {
        self.pause > 0.0
    }

    /// Takes back the promise of a hit if something has knocked the ship since it was made.
    pub fn confirm(&mut self, velocity: Vector) {
        self.hit = self.hit.filter(|(expected, slack)| (velocity - expected).norm() < *slack);
    }

    /// Aims for the end of the tick in which the ship holds `load`, which is when a game can fire.
    pub fn aim(
        &mut self,
        (now, load): (&Situation, Load),
        around: &Surroundings,
        (weapon, radius): (&Weapon, f64),
        target: &Goal,
    ) {
        let (dt, last) = (now.dt, self.solution.take());
        self.hit = None;
        if self.pause > dt {
            self.pause -= dt;
            return;
        }
        let ship = after_tick(now, load);
        let target = Goal {
            position: target.position + target.velocity * dt,
            velocity: target.velocity + target.acceleration * dt,
            acceleration: self.lasting(target.acceleration, last.map_or(0.0, |it| it.1), dt),
            jerk: Vector::zeros(),
        };
        let sight = Bearing::of(&target, &ship);
        let distance = (target.position - ship.position).norm();
        let (mut angle, mut time) = last
            .map_or((sight.angle, (distance / weapon.speed).min(LONGEST_FLIGHT)), |(it, time)| {
                (it.angle + it.rate * dt, time)
            });
        if (weapon.launch(ship).position - target.position).norm() < radius {
            (self.solution, self.pause) = (Some((sight, dt)), 0.0);
            self.hit = Some((ship.velocity, weapon.speed));
            return;
        }
        // A ship that is nearly on its aim tries its own heading, which also shows if it would hit.
        let mut is_own =
            last.is_some() && shorter_way(ship.heading - angle).abs() * distance < radius;
        if is_own {
            angle = ship.heading;
        }
        self.pause = RETRY;
        for _ in 0..MOST_TRIALS {
            // An aim that allowed for the ship's present spin would feed back into that spin.
            let trial = State { heading: angle, spin: sight.rate, ..ship };
            let launch = weapon.launch(trial);
            let pass = fly(now, around, weapon, launch, &target, time);
            let swing = left_of(launch.position - ship.position);
            let slope = left_of(unit(angle)) * (weapon.speed * pass.sensitivity) + swing;
            let determinant = slope.perp(&pass.velocity);
            let turn = -pass.offset.perp(&pass.velocity) / determinant;
            let delay = pass.offset.perp(&slope) / determinant;
            if !(turn + delay).is_finite() {
                return;
            }
            let is_timed = delay.abs() < time / 20.0;
            if std::mem::take(&mut is_own) && is_timed {
                let offset = pass.offset + swing * ((ship.spin - sight.rate) * pass.sensitivity);
                let miss = offset.perp(&pass.velocity).abs() / pass.velocity.norm();
                let slack = SURE * radius / time / 2.0;
                self.hit = (miss < SURE * radius).then_some((ship.velocity, slack));
            }
            angle += turn.clamp(-0.5, 0.5);
            time = (time + delay.clamp(-time / 2.0, time)).min(LONGEST_FLIGHT);
            if is_timed && turn.abs() < 0.02 && time < LONGEST_FLIGHT {
                // A jump to another solution says nothing about how fast the aim moves.
                let rate = last.map(|(last, _)| shorter_way(angle - last.angle) / dt);
                let rate = rate.filter(|rate| rate.abs() < now.ship.max_turn_rate);
                let bearing =
                    Bearing { angle: shorter_way(angle), rate: rate.unwrap_or(sight.rate) };
                (self.solution, self.pause) = (Some((bearing, time)), 0.0);
                return;
            }
        }
    }

    /// The target's `acceleration`, if it has kept that for the `time` of a shot's flight, as one
    /// that is falling does. Any other is as likely to end as to go on.
    fn lasting(&mut self, acceleration: Vector, time: f64, dt: f64) -> Vector {
        let (kept, age) = self.steady;
        let is_kept = (acceleration - kept).norm() <= kept.norm() / 10.0;
        self.steady = if is_kept { (kept, age + dt) } else { (acceleration, 0.0) };
        if self.steady.1 > time { acceleration } else { Vector::zeros() }
    }
}

/// The state that the ship will have after a tick of `load`.
fn after_tick(now: &Situation, load: Load) -> State {
    let (state, world, dt) = (now.state, now.world, now.dt);
    let gain = (load.force + now.pull) * (dt / now.body.mass);
    let torque = if world.can_turn { load.torque + world.torque } else { 0.0 };
    let spin_gain = (torque / now.body.inertia - world.angular_damping * state.spin) * dt;
    State {
        position: state.position + (state.velocity + gain * world.acceleration_share) * dt,
        velocity: state.velocity + gain,
        heading: state.heading + (state.spin + spin_gain * world.acceleration_share) * dt,
        spin: state.spin + spin_gain,
    }
}

/// Flies a shot from `launch` for `time` seconds, by RK4.
fn fly(
    now: &Situation,
    around: &Surroundings,
    weapon: &Weapon,
    launch: State,
    target: &Goal,
    time: f64,
) -> Pass {
    let forces = Forces::new(weapon.drag, around.wind, around.field, weapon.mass, 1.0).per_mass();
    let slowing =
        |velocity: Vector| forces.drag.k * (velocity - around.wind).norm() + forces.drag.linear;
    // Drag takes at most a third of the speed in a step. Planets and gusts get ten steps a second.
    let is_uniform = around.field.attractors.is_empty() && around.field.wind.is_none();
    let rate = 3.0 * slowing(launch.velocity) + if is_uniform { 0.0 } else { 10.0 };
    let steps = (time * rate).ceil().clamp(1.0, 100.0);
    let step = time / steps;
    let mut motion = Motion { held: around.gravity, angular: 0.0, forces };
    let mut shot = launch.with_heading(angle_of(launch.velocity)).with_spin(0.0);
    let (mut sensitivity, mut kept) = (0.0, 1.0);
    for index in 0..steps as u32 {
        let lost = slowing(shot.velocity) * (step / 2.0);
        sensitivity += kept * step / (1.0 + lost);
        kept /= 1.0 + 2.0 * lost;
        motion.forces.field.time = around.field.time + now.dt + f64::from(index) * step;
        shot = rk4(&motion, &shot, step);
    }
    let State { position, velocity, .. } = shot;
    let gained = target.acceleration * time;
    // The world's integrator runs ahead of the true path, or behind it, by this.
    let bias = -now.integrator_lead(velocity - launch.velocity - gained);
    Pass {
        offset: position + bias - target.position - (target.velocity + gained / 2.0) * time,
        velocity: velocity - target.velocity - gained,
        sensitivity,
    }
}
