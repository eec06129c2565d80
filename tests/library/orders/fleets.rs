//! Fleets of autopilots: a crowd beside ORCA, and the worst step beside the median one.

use std::f64::consts::TAU;

use dragline::{
    Body, BodyId, Drive, Intent, Result, Route, Ship, Simulation, Solid, State, Wall, World,
};

fn space(tick_rate: f64) -> Result<Simulation> {
    Ok(Simulation::new(World::default().with_gravity([0.0, 0.0])?.with_tick_rate(tick_rate)?))
}

fn hull() -> Result<Body> {
    Ok(Body::default().with_solid(Solid::disc(0.5)?))
}

/// The point for ship `index` of `count` on a circle.
fn on_circle(radius: f64, index: u32, count: u32) -> [f64; 2] {
    let (sin, cos) = (TAU * f64::from(index) / f64::from(count)).sin_cos();
    [radius * cos, radius * sin]
}

/// 64 ships swap sides across a circle of radius 20 m, at up to 4 m/s and 30 Hz. Returns when the
/// last arrived, in seconds, and how many touched another. It gives up after 200 s.
pub fn cross_circle(drive: Drive, acceleration: f64) -> Result<(f64, usize)> {
    let (mut space, ship) = (space(30.0)?, Ship::default().with_drive(drive).with_avoidance(0.5)?);
    let ship = ship.with_thrust(acceleration)?.with_max_speed(4.0)?;
    let mut ships: Vec<BodyId> = Vec::new();
    for start in (0..64).map(|index| on_circle(20.0, index, 64)) {
        ships.push(space.add_ship(hull()?, State::at(start), ship)?);
        space.set_intent(ships[ships.len() - 1], Intent::Goto(start.map(|part| -part)))?;
    }
    let is_flying =
        |space: &Simulation, id| space.body(id).is_ok_and(|it| it.arrived_at().is_none());
    while space.time() < 200.0 && ships.iter().any(|&id| is_flying(&space, id)) {
        space.step()?;
    }
    let touched = ships.iter().filter(|&&id| space.body(id).is_ok_and(|it| it.hits() > 0));
    Ok((space.time(), touched.count()))
}

/// 60 ships that avoid each other and 12 rocks, and all ram one ship that patrols among those.
pub fn ramming() -> Result<Simulation> {
    let (mut space, ship) = (space(60.0)?, Ship::default().with_avoidance(0.5)?);
    let rock = |[x, y]: [f64; 2]| {
        Wall::chain([[x - 1.5, y], [x, y - 1.5], [x + 1.5, y], [x, y + 1.5], [x - 1.5, y]])
    };
    space.set_walls(
        (0..12).map(|index| rock(on_circle(18.0, index, 12))).collect::<Result<Vec<_>>>()?.concat(),
    );
    let target = space.add_ship(hull()?, State::default(), ship.with_max_speed(4.0)?)?;
    space.set_route(
        target,
        &Route::new((0..4).map(|index| on_circle(25.0, index, 4)), 1.0)?.with_repeat(true),
    )?;
    for index in 0..60 {
        let id = space.add_ship(hull()?, State::at(on_circle(35.0, index, 60)), ship)?;
        space.intercept(id, target, 1.0)?;
    }
    Ok(space)
}

/// 300 `forward` ships, which all start patrols of 12 corners in the same tick.
pub fn routes() -> Result<Simulation> {
    let (mut space, ship) = (space(60.0)?, Ship::default().with_drive(Drive::Forward));
    for index in 0..300 {
        let corners = (0..12)
            .map(|corner| on_circle(30.0 + f64::from((index + corner * corner) % 17), corner, 12));
        let id = space.add_ship(Body::default(), State::at(on_circle(5.0, index, 300)), ship)?;
        space.set_route(id, &Route::new(corners, 1.0)?.with_repeat(true))?;
    }
    Ok(space)
}
