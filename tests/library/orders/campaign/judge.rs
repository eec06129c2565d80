//! Flies a scene, and judges every flight by the same rules.

use dragline::{Intent, Result};
use rapier2d::prelude::RigidBodyHandle;

use super::scene::{Company, Order, Scene};

/// A scene that is not over after this many seconds is judged as it stands.
const TIME_LIMIT: f32 = 240.0;

/// What became of one ship.
#[derive(Clone, Debug, Default)]
pub struct Flight {
    pub has_way: bool,
    /// It has stayed on its goal for the last second.
    pub has_arrived: bool,
    /// What it warned of at the end, and what it warned of first.
    pub warning: Option<&'static str>,
    pub first_warning: Option<&'static str>,
    /// When it first touched something, in seconds.
    pub touched_at: Option<f32>,
    /// Its greatest force and speed, as fractions of its limits.
    pub force: f64,
    pub speed: f64,
    /// For how long it has been done: arrived, or at rest and warning that there is no way.
    done_for: f32,
    has_hit: bool,
}

impl Flight {
    /// It has neither arrived nor said why, or has claimed to reach what cannot be reached.
    pub fn is_silent_failure(&self) -> bool {
        if self.has_arrived { !self.has_way } else { self.warning.is_none() }
    }

    pub fn is_false_alarm(&self) -> bool {
        self.has_arrived && self.first_warning.is_some()
    }

    /// A ship with no way must come to rest, as one that arrives does.
    pub fn is_done(&self) -> bool {
        self.done_for >= 1.0
    }
}

/// `observe` is called after each tick.
pub fn fly(scene: &mut Scene, mut observe: impl FnMut(&Scene, f32)) -> Result<Vec<Flight>> {
    let (features, dt) = (scene.features, scene.world.integration_parameters.dt);
    let is_escort = |index: usize| features.company == Company::Escorts && index > 0;
    let start = |index| Flight {
        has_way: features.order != Order::Penned || is_escort(index),
        ..Flight::default()
    };
    let mut flights: Vec<_> = (0..scene.ships.len()).map(start).collect();
    let mut time = 0.0;
    while time < TIME_LIMIT && !flights.iter().all(Flight::is_done) {
        scene.bridge.step(&mut scene.world)?;
        time += dt;
        observe(scene, time);
        for (index, (flight, &(body, ship))) in flights.iter_mut().zip(&scene.ships).enumerate() {
            let (force, speed) =
                (scene.bridge.load(body).force(), scene.world.bodies[body].linvel().length());
            flight.force = flight.force.max(force[0].hypot(force[1]) / ship.thrust());
            flight.speed = flight.speed.max(f64::from(speed) / ship.max_speed());
            flight.touched_at = flight.touched_at.or(is_touching(scene, body).then_some(time));
            flight.warning = scene.bridge.warnings().find(|it| it.0 == body).map(|it| it.1.code());
            flight.first_warning = flight.first_warning.or(flight.warning);
            let has_arrived = scene.bridge.has_arrived(body);
            let has_given_up = !flight.has_way && flight.warning == Some("blocked") && speed < 0.2;
            flight.done_for = if has_arrived || has_given_up { flight.done_for + dt } else { 0.0 };
            flight.has_arrived = has_arrived && flight.is_done();
            // An interceptor would come round for ever, so once it has hit it is sent to a spot of its own.
            if has_arrived
                && features.order == Order::Intercept
                && !is_escort(index)
                && !flight.has_hit
            {
                let here = scene.world.bodies[body].translation();
                let spot = [f64::from(here.x + 6.0 * here.x.signum()), 8.0 + 4.0 * index as f64];
                scene.bridge.steer(&scene.world, body, ship, Intent::Goto(spot))?;
                flight.has_hit = true;
            }
        }
    }
    Ok(flights)
}

fn is_touching(scene: &Scene, body: RigidBodyHandle) -> bool {
    let position = scene.world.bodies[body].translation();
    if scene.pads.iter().any(|&(ship, pad)| ship == body && pad.distance(position) < 1.0) {
        return false;
    }
    let colliders = scene.world.bodies[body].colliders().iter();
    let mut pairs =
        colliders.flat_map(|&collider| scene.world.narrow_phase.contact_pairs_with(collider));
    pairs.any(|pair| pair.total_impulse_magnitude() > 0.0)
}
