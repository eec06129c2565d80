//! Ships, and the engine parts that fit them.

use crate::{Body, BodyId, Drag, Fin, Route, Ship, Simulation, Solid, State, Thruster};

use super::{Builder, Stage, body, start};
use crate::scenario::table::{Checked, Table};

/// An engine part: the ship's keys that it replaces.
#[derive(Clone, Debug, PartialEq)]
pub struct EnginePart {
    pub name: String,
    pub figures: [(&'static str, f64); 3],
}

impl EnginePart {
    pub fn new(table: &Table) -> Checked<Self> {
        Ok(Self { name: table.name().to_owned(), figures: Self::figures_of(&ship(table)?) })
    }

    pub fn figures_of(ship: &Ship) -> [(&'static str, f64); 3] {
        [
            ("thrust", ship.thrust()),
            ("torque", ship.torque()),
            ("thrust_turn_ratio", ship.thrust_turn_ratio()),
        ]
    }
}

/// A `[[ship]]`: the library's ship, with its body and its weapon.
#[derive(Clone, Debug, PartialEq)]
pub struct Vessel {
    pub name: String,
    pub body: Body,
    pub radius: f64,
    pub start: State,
    pub ship: Ship,
    /// How near it must pass a route's waypoints, in metres.
    pub pass_radius: f64,
    /// Anchors are `[forward, left]`, in metres.
    pub engine_anchor: [f64; 2],
    pub weapon_anchor: [f64; 2],
    pub weapon_speed: f64,
    pub shot: Body,
    pub fins: Vec<Fin>,
    pub thrusters: Vec<Thruster>,
}

impl Vessel {
    pub fn is_boat(&self) -> bool {
        self.body.drag().side_drag() > 0.0
    }

    /// Whether it turns for ever, having a spin and no torque. The window shows it as a station.
    pub fn is_station(&self) -> bool {
        self.ship.torque() == 0.0 && self.start.spin() != 0.0 && self.thrusters.is_empty()
    }

    pub fn add_to(&self, simulation: &mut Simulation) -> crate::Result<BodyId> {
        let id = simulation.add_ship(self.body, self.start, self.ship)?;
        simulation.set_fins(id, &self.fins)?;
        simulation.set_thrusters(id, &self.thrusters)?;
        Ok(id)
    }

    /// How a shot leaves the weapon of a ship that is in `state`.
    pub fn launch(&self, state: State) -> State {
        state.anchor(self.weapon_anchor).launched(self.weapon_speed, state.heading()).with_spin(0.0)
    }

    pub fn new(table: &Table, stage: &Stage, index: usize) -> Checked<Self> {
        let (radius, team) = (table.number("radius").unwrap_or(0.5), index as u32 + 1);
        let hull = table.blame("radius", Solid::disc(radius))?.with_team(team);
        let body = table.apply("inertia", body(table, stage, radius)?, Body::with_inertia)?;

        let number = |key: &str, default: f64| table.number(key).unwrap_or(default);
        let pass_radius = number("pass_radius", radius);
        table.blame("pass_radius", Route::new([[0.0; 2]], pass_radius))?;
        let shot = table.blame("weapon_mass", Body::new(number("weapon_mass", 0.05)))?;
        let drag = table.blame("weapon_drag", Drag::quadratic(number("weapon_drag", 0.0005)))?;
        let solid = table.blame("weapon_radius", Solid::shot(number("weapon_radius", 0.08)))?;
        let shot = shot.with_drag(drag).with_solid(solid.with_team(team));
        Ok(Self {
            name: table.name().to_owned(),
            body: if table.flag("solid") == Some(false) { body } else { body.with_solid(hull) },
            radius,
            start: start(table, 90.0),
            ship: match table.flag("avoid") {
                Some(true) => table.blame("radius", ship(table)?.with_avoidance(radius))?,
                _ => ship(table)?,
            },
            pass_radius,
            fins: Vec::new(),
            thrusters: Vec::new(),
            engine_anchor: table.vector("engine_anchor").unwrap_or([-0.7 * radius, 0.0]),
            weapon_anchor: table.vector("weapon_anchor").unwrap_or([radius, 0.0]),
            weapon_speed: table.amount("weapon_speed")?.unwrap_or(20.0),
            shot: table
                .blame("ground", stage.ground.map_or(Ok(shot), |it| shot.with_ground(it)))?,
        })
    }
}

fn ship(table: &Table) -> Checked<Ship> {
    let figures: [(&'static str, Builder<Ship>); 13] = [
        ("thrust", Ship::with_thrust),
        ("torque", Ship::with_torque),
        ("max_speed", Ship::with_max_speed),
        ("max_turn_rate", |ship, degrees| ship.with_max_turn_rate(degrees.to_radians())),
        ("brake", Ship::with_brake),
        ("side_thrust", Ship::with_side_thrust),
        ("smoothing", Ship::with_smoothing),
        ("thrust_turn_ratio", Ship::with_thrust_turn_ratio),
        ("spin_damping", Ship::with_spin_damping),
        ("tolerance", Ship::with_tolerance),
        ("slow_radius", Ship::with_slow_radius),
        ("hold_radius", Ship::with_hold_radius),
        ("creep_speed", Ship::with_creep_speed),
    ];
    let chosen = Ship::default()
        .with_drive(table.choice("drive").unwrap_or_default())
        .with_settle(table.choice("settle").unwrap_or_default())
        .with_turning(table.choice("turning").unwrap_or_default())
        .with_arrival(table.choice("arrival").unwrap_or_default());
    figures.into_iter().try_fold(chosen, |ship, (key, builder)| table.apply(key, ship, builder))
}
