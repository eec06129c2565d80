//! Orders with a heading, flown from random starts in a game's own Rapier world.
//!
//! `AUTOPILOT_FLIGHTS` asks for more flights than the sample. `--nocapture` prints the worst figures.

mod attack;
mod circle;
mod dock;
mod facing;
mod formation;
mod land;

use std::f64::consts::PI;

use dragline::*;
use rapier2d::prelude::{ColliderBuilder, RigidBodyBuilder, RigidBodyHandle};

use super::arena::*;
use super::{Vector, polar, position, velocity};
use crate::support::assert_near;

const ANY_WAY: [Drive; 3] = [Drive::Steer, Drive::Split, Drive::Decomposed];
const DRIVES: [Drive; 5] =
    [Drive::Steer, Drive::Split, Drive::Decomposed, Drive::Forward, Drive::Forward];

#[test]
fn an_order_that_names_its_own_ship_or_a_missing_body_or_a_bad_figure_is_refused() -> Result<()> {
    let mut arena = Arena::new(0);
    let Vessel { body, ship, .. } = arena.add_fighter(State::default(), Drive::Steer, [9.0; 2])?;
    let [gone, other] = [(); 2].map(|()| arena.add_drifter(State::at([9.0, 0.0])));
    arena.world.remove_body(gone);
    let (Arena { world, bridge, .. }, weapon) = (&mut arena, Weapon::new(&Body::default(), 9.0)?);
    for (target, error) in [(body, Error::OwnTarget), (gone, Error::NoSuchBody)] {
        let results = [
            bridge.join_formation(&*world, body, ship, target, [1.0, 1.0]),
            bridge.circle(&*world, body, ship, target, 5.0, 1.0),
            bridge.dock(&*world, body, ship, target, [3.0, 0.0], 0.5),
            bridge.set_facing(&*world, body, Facing::Body(target)),
            bridge.set_facing(&*world, body, Facing::Attack { target, weapon, radius: 1.0 }),
        ];
        assert!(results.iter().all(|result| *result == Err(error.clone())), "{results:?}");
    }
    let results = [
        bridge.join_formation(&*world, body, ship, other, [f64::NAN, 1.0]),
        bridge.circle(&*world, body, ship, other, 0.0, 1.0),
        bridge.circle(&*world, body, ship, other, 5.0, f64::INFINITY),
        bridge.dock(&*world, body, ship, other, [3.0, 0.0], 0.0),
        bridge.steer(&*world, body, ship, Intent::Land { point: [0.0; 2], touchdown_speed: -1.0 }),
        bridge.set_facing(&*world, body, Facing::Heading(f64::NAN)),
        bridge.set_facing(&*world, body, Facing::Attack { target: other, weapon, radius: 0.0 }),
    ];
    assert!(results.iter().all(|it| matches!(it, Err(Error::OutOfRange { .. }))), "{results:?}");
    Ok(())
}
