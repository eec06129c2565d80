//! What an input tells a ship to do.

use super::Scenario;
use super::schema::{KEY_NAMES, Section};
use super::table::{Checked, Table, Value, fault, needed};
use crate::control::TargetOrder;
use crate::error::positive;
use crate::{BodyId, Intent, Keys, Result, Route, Simulation};

/// Each key that is a figure of an order, and the orders that have it.
const FIGURES: [(&str, &[&str]); 6] = [
    ("offset", &["follow", "dock"]),
    ("frame", &["follow"]),
    ("repeat", &["route"]),
    ("range", &["circle"]),
    ("speed", &["circle"]),
    ("touchdown_speed", &["dock", "land"]),
];
/// The default for `dock` and `land`, in m/s.
pub const TOUCHDOWN_SPEED: f64 = 0.5;
pub(super) const BODIES: [Section; 3] = [Section::Ship, Section::Projectile, Section::Crate];

/// The keys that are down, in the order of [`KEY_NAMES`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Held(pub [bool; 5]);

impl Held {
    pub fn arrows(self) -> Keys {
        let [up, down, left, right, _] = self.0;
        Keys::default().with_up(up).with_down(down).with_left(left).with_right(right)
    }

    pub fn fire(self) -> bool {
        self.0[4]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    Keys(Held),
    Goto([f64; 2]),
    /// In degrees.
    Face(f64),
    Follow {
        leader: String,
        offset: [f64; 2],
    },
    /// A `follow` in the leader's frame.
    Formation {
        leader: String,
        offset: [f64; 2],
    },
    Circle {
        centre: String,
        range: f64,
        speed: f64,
    },
    Dock {
        station: String,
        offset: [f64; 2],
        touchdown_speed: f64,
    },
    Land {
        point: [f64; 2],
        touchdown_speed: f64,
    },
    Intercept(String),
    Route {
        waypoints: Vec<[f64; 2]>,
        repeat: bool,
    },
    Stick([f64; 2]),
    Throttle {
        throttle: f64,
        turn: f64,
    },
}

impl Order {
    /// The order in an input's `table`, if it has one, for the scenario's ship number `ship`.
    pub(super) fn read(table: &Table, scenario: &Scenario, ship: usize) -> Checked<Option<Self>> {
        let has = |key: &str| table.get(key).is_some();
        for (key, orders) in FIGURES {
            if has(key) && !orders.iter().any(|order| has(order)) {
                let orders = orders.join("` or `");
                return fault(key, format!("`{key}` goes with `{orders}`, which is not given"));
            }
        }
        let body = |key: &'static str, name: &str| scenario.other_body(ship, key, name);
        let size = |key: &'static str, value: f64| table.blame(key, positive(key, value));
        let offset = table.vector("offset").unwrap_or_default();
        let touchdown_speed =
            size("touchdown_speed", table.number("touchdown_speed").unwrap_or(TOUCHDOWN_SPEED))?;
        let amount = |key: &'static str, value: f64| match value {
            -1.0..=1.0 => Ok(value),
            _ => fault(key, format!("`{key}` must be from -1 to 1, not {value}")),
        };
        Ok(Some(if let Some(Value::Keys(names)) = table.get("keys") {
            Self::Keys(Held(std::array::from_fn(|key| names.contains(&KEY_NAMES[key]))))
        } else if let Some(name) = table.text("follow") {
            match (body("follow", name)?, table.text("frame")) {
                (leader, Some("leader")) => Self::Formation { leader, offset },
                (leader, _) => Self::Follow { leader, offset },
            }
        } else if let Some(name) = table.text("circle") {
            let centre = body("circle", name)?;
            let range =
                needed(table.number("range"), "circle", "`circle` needs a `range`, in metres")?;
            let speed = table.number("speed").unwrap_or(0.0);
            Self::Circle { centre, range: size("range", range)?, speed }
        } else if let Some(name) = table.text("dock") {
            Self::Dock { station: body("dock", name)?, offset, touchdown_speed }
        } else if let Some(point) = table.vector("land") {
            Self::Land { point, touchdown_speed }
        } else if let Some(name) = table.text("intercept") {
            Self::Intercept(body("intercept", name)?)
        } else if let Some(points) = table.points("route") {
            if points.is_empty() {
                return fault("route", "`route` needs at least one point, as in [[9, 0], [31, 5]]");
            }
            Self::Route { waypoints: points.to_vec(), repeat: table.flag("repeat") == Some(true) }
        } else if let Some([x, y]) = table.vector("stick") {
            Self::Stick([amount("stick", x)?, amount("stick", y)?])
        } else if has("throttle") || has("turn") {
            let given = |key| amount(key, table.number(key).unwrap_or(0.0));
            Self::Throttle { throttle: given("throttle")?, turn: given("turn")? }
        } else {
            let facing = table.number("face").map(Self::Face);
            return Ok(table.vector("goto").map(Self::Goto).or(facing));
        }))
    }

    /// Its keys and values in a file.
    pub(super) fn entries(&self) -> Vec<(&'static str, Value)> {
        match self.clone() {
            Self::Keys(Held(held)) => {
                let down = KEY_NAMES.iter().zip(held).filter(|(_, is_down)| *is_down);
                vec![("keys", Value::Keys(down.map(|(name, _)| *name).collect()))]
            }
            Self::Goto(point) => vec![("goto", Value::Vector(point))],
            Self::Face(degrees) => vec![("face", Value::Number(degrees))],
            Self::Follow { leader, offset } => {
                vec![("follow", Value::Text(leader)), ("offset", Value::Vector(offset))]
            }
            Self::Formation { leader, offset } => vec![
                ("follow", Value::Text(leader)),
                ("frame", Value::Text("leader".into())),
                ("offset", Value::Vector(offset)),
            ],
            Self::Circle { centre, range, speed } => vec![
                ("circle", Value::Text(centre)),
                ("range", Value::Number(range)),
                ("speed", Value::Number(speed)),
            ],
            Self::Dock { station, offset, touchdown_speed } => vec![
                ("dock", Value::Text(station)),
                ("offset", Value::Vector(offset)),
                ("touchdown_speed", Value::Number(touchdown_speed)),
            ],
            Self::Land { point, touchdown_speed: speed } => {
                vec![("land", Value::Vector(point)), ("touchdown_speed", Value::Number(speed))]
            }
            Self::Intercept(target) => vec![("intercept", Value::Text(target))],
            Self::Route { waypoints, repeat } => {
                vec![("route", Value::Points(waypoints)), ("repeat", Value::Flag(repeat))]
            }
            Self::Stick(stick) => vec![("stick", Value::Vector(stick))],
            Self::Throttle { throttle, turn } => {
                vec![("throttle", Value::Number(throttle)), ("turn", Value::Number(turn))]
            }
        }
    }

    pub fn held(&self) -> Held {
        if let Self::Keys(held) = self { *held } else { Held::default() }
    }

    /// None for an order that names a body or owns a list.
    pub fn intent(&self) -> Option<Intent> {
        match *self {
            Self::Keys(held) => Some(Intent::Keys(held.arrows())),
            Self::Goto(point) => Some(Intent::Goto(point)),
            Self::Face(degrees) => Some(Intent::Face(degrees.to_radians())),
            Self::Stick(stick) => Some(Intent::Stick(stick)),
            Self::Throttle { throttle, turn } => Some(Intent::Throttle { throttle, turn }),
            Self::Land { point, touchdown_speed } => Some(Intent::Land { point, touchdown_speed }),
            Self::Follow { .. } | Self::Intercept(_) | Self::Route { .. } => None,
            Self::Formation { .. } | Self::Circle { .. } | Self::Dock { .. } => None,
        }
    }

    pub(super) fn route(&self, pass_radius: f64) -> Result<Option<Route>> {
        let Self::Route { waypoints, repeat } = self else { return Ok(None) };
        Ok(Some(Route::new(waypoints.iter().copied(), pass_radius)?.with_repeat(*repeat)))
    }

    /// The body that it names, if any, and what the scenario's ship number `ship` does about that.
    pub(super) fn target(
        &self,
        scenario: &Scenario,
        ship: usize,
    ) -> Result<Option<(&str, TargetOrder)>> {
        Ok(Some(match *self {
            Self::Follow { ref leader, offset } => (leader, TargetOrder::Follow { offset }),
            Self::Formation { ref leader, offset } => (leader, TargetOrder::Formation { offset }),
            Self::Circle { ref centre, range, speed } => {
                (centre, TargetOrder::Circle { range, speed })
            }
            Self::Dock { ref station, offset, touchdown_speed } => {
                (station, TargetOrder::Dock { offset, touchdown_speed })
            }
            Self::Intercept(ref target) => {
                let radius =
                    scenario.touching_distance(scenario.setup.ships[ship].radius, target)?;
                (target, TargetOrder::Intercept { radius })
            }
            _ => return Ok(None),
        }))
    }

    /// Gives it to the scenario's ship number `ship`. `id_of` finds a body by its name.
    pub fn give(
        &self,
        scenario: &Scenario,
        ship: usize,
        simulation: &mut Simulation,
        id_of: impl Fn(&str) -> Result<BodyId>,
    ) -> Result<()> {
        let vessel = &scenario.setup.ships[ship];
        let id = id_of(&vessel.name)?;
        match (self.route(vessel.pass_radius)?, self.target(scenario, ship)?) {
            (Some(route), _) => simulation.set_route(id, &route),
            (_, Some((name, order))) => simulation.pursue(id, id_of(name)?, order),
            _ => simulation.set_intent(id, self.intent().unwrap_or_default()),
        }
    }
}

impl Scenario {
    /// The place of a named body among the projectiles, the ships and the crates, in that order.
    #[doc(hidden)]
    pub fn place_of(&self, name: &str) -> Result<usize> {
        let (projectiles, ships) = (self.setup.projectiles.len(), self.setup.ships.len());
        Ok(match self.find(name, &BODIES)? {
            (Section::Ship, index) => projectiles + index,
            (Section::Crate, index) => projectiles + ships + index,
            (_, index) => index,
        })
    }

    /// The `name` that an input's `key` gives, if it is that of a body other than its `ship`.
    pub(super) fn other_body(&self, ship: usize, key: &'static str, name: &str) -> Checked<String> {
        let verb = match key {
            "facing" => "face",
            "dock" => "dock at",
            _ => key,
        };
        match self.find(name, &BODIES) {
            Ok(found) if found == (Section::Ship, ship) => fault(
                key,
                format!("a ship cannot {verb} itself; say whose order it is with `ship`"),
            ),
            Ok(_) => Ok(name.to_owned()),
            Err(error) => fault(key, error.to_string()),
        }
    }

    /// How near the centre of a disc must be to a named body's for them to touch, however that is
    /// turned.
    pub(super) fn touching_distance(&self, radius: f64, name: &str) -> Result<f64> {
        let setup = &self.setup;
        let theirs = match self.find(name, &BODIES)? {
            (Section::Ship, index) => setup.ships[index].radius,
            (Section::Crate, index) => {
                setup.crates[index].size[0].min(setup.crates[index].size[1]) / 2.0
            }
            (_, index) => setup.projectiles[index].radius,
        };
        Ok((radius + theirs).min(crate::error::LARGEST))
    }
}
