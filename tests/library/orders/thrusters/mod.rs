//! Ships that are built from thrusters.

mod allocation;
mod by_hand;
mod damage;
mod orders;

use std::f64::consts::{FRAC_PI_2, PI};

use dragline::*;

use super::arena::*;
use super::{Vector, polar, position, velocity};
use crate::support::assert_near;

/// 4 to 20 thrusters, anywhere within `size` metres of the origin, of up to `thrust` newtons.
fn random_layout(arena: &mut Arena, size: f64, thrust: f64) -> Result<Vec<Thruster>> {
    let count = 4 + arena.dice.below(17);
    let any = |_| {
        let (at, angle) = (arena.vector(0.2 * size, size), arena.between(-PI, PI));
        Thruster::new(at, angle, arena.between(0.2, 1.0) * thrust)
    };
    (0..count).map(any).collect()
}

/// Two thrusters along each of the four ways, `arm` metres either side of the centre.
fn cross(arm: f64, thrust: f64) -> Result<Vec<Thruster>> {
    let one = |index: u8| {
        let angle = f64::from(index / 2) * FRAC_PI_2;
        Thruster::new(
            polar(arm * [1.0, -1.0][usize::from(index % 2)], angle + FRAC_PI_2),
            angle,
            thrust,
        )
    };
    (0..8).map(one).collect()
}

/// A ship of 2 kg and 1 kg·m² in empty space.
fn in_space(thrusters: &[Thruster], integrator: Integrator) -> Result<(Simulation, BodyId)> {
    let world = World::default().with_gravity([0.0, 0.0])?.with_integrator(integrator);
    let mut space = Simulation::new(world);
    let id =
        space.add_ship(Body::new(2.0)?.with_inertia(1.0)?, State::default(), Ship::default())?;
    space.set_thrusters(id, thrusters)?;
    Ok((space, id))
}

fn fly(space: &mut Simulation, seconds: u32) -> Result<()> {
    (0..60 * seconds).try_for_each(|_| space.step())
}
