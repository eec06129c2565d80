//! What can be selected and moved while a scene is being built, and where each of those is.

use nalgebra::{Rotation2, Vector2};

use crate::flight::Member;
use crate::scenario::Scenario;
use crate::scenario::input::Order;
use crate::scenario::schema::Section;
use crate::scenario::table::{Table, Value};
use crate::window::Lab;
use crate::window::pointer::to_millimetre;

/// One table of the scenario, or one of its points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thing {
    pub section: Section,
    /// Among the tables of its section.
    pub index: usize,
    /// A corner of a wall, or a waypoint of a ship's route.
    pub point: Option<usize>,
}

/// The sections that have a place, each before those that it is drawn over.
pub const PLACED: [Section; 7] = [
    Section::Thruster,
    Section::Fin,
    Section::Ship,
    Section::Projectile,
    Section::Crate,
    Section::Attractor,
    Section::Wall,
];

impl Thing {
    pub fn table(self, scenario: &Scenario) -> Option<&Table> {
        scenario.tables_in(self.section).get(self.index)
    }

    /// The thing's position, in metres. For a whole wall, that is the middle of its first segment.
    pub fn place(self, lab: &Lab) -> Option<[f64; 2]> {
        let table = self.table(&lab.tuned)?;
        match (self.section, self.point) {
            (_, Some(point)) => self.points(lab).get(point).copied(),
            (Section::Wall, None) => {
                let corners = self.points(lab);
                Some(Vector2::from(corners[0]).lerp(&corners[1].into(), 0.5).into())
            }
            (Section::Fin | Section::Thruster, None) => {
                let carrier = carrier(lab, table.text("on")?)?;
                Some(carrier.anchor(table.vector("at").unwrap_or_default()).position())
            }
            _ => Some(table.vector("position").unwrap_or_default()),
        }
    }

    /// A wall's corners, or the waypoints that a ship starts with.
    pub fn points(self, lab: &Lab) -> Vec<[f64; 2]> {
        match (self.section, self.table(&lab.tuned), lab.first_order_of(self.index)) {
            (Section::Wall, Some(wall), _) => wall.points("points").map_or_else(
                || ["from", "to"].into_iter().filter_map(|key| wall.vector(key)).collect(),
                <[_]>::to_vec,
            ),
            (Section::Ship, _, Some(Order::Route { waypoints, .. })) => waypoints.clone(),
            _ => Vec::new(),
        }
    }

    pub fn whole(self) -> Self {
        Self { point: None, ..self }
    }
}

/// Every thing, with its place.
pub fn all(lab: &Lab) -> impl Iterator<Item = (Thing, [f64; 2])> {
    let tables = PLACED.into_iter().flat_map(|section| {
        (0..lab.tuned.tables_in(section).len()).map(move |index| Thing {
            section,
            index,
            point: None,
        })
    });
    tables.flat_map(|thing| {
        let points = thing.points(lab).into_iter().enumerate();
        let points =
            points.map(move |(point, place)| (Thing { point: Some(point), ..thing }, place));
        thing.place(lab).map(|place| (thing, place)).into_iter().chain(points)
    })
}

/// The ship or the crate that `thing` is, or is mounted on.
pub fn body_of(lab: &Lab, thing: Thing) -> Option<&Member> {
    let table = thing.table(&lab.tuned).filter(|_| thing.point.is_none())?;
    let name = table.text("on").unwrap_or(table.name());
    lab.driver.flight.members.iter().find(|it| it.name == name && !it.role.is_ballistic())
}

/// The thing of this name, and where it is now.
pub fn named(lab: &Lab, name: &str) -> Option<(Thing, [f64; 2])> {
    let (thing, start) =
        all(lab).find(|(it, _)| it.table(&lab.tuned).map(Table::name) == Some(name))?;
    let moves = matches!(thing.section, Section::Ship | Section::Crate);
    Some((thing, carrier(lab, name).filter(|_| moves).map_or(start, |state| state.position())))
}

/// The state of the named body.
fn carrier(lab: &Lab, name: &str) -> Option<dragline::State> {
    let flight = &lab.driver.flight;
    let member = flight.members.iter().find(|member| member.name == name)?;
    flight.bodies_of(member.id).next().map(|body| body.state())
}

/// A point of the scene as `[forward, left]` on the named body.
pub fn on_body(lab: &Lab, name: &str, point: [f64; 2]) -> Value {
    let state = carrier(lab, name).unwrap_or_default();
    let arm = Vector2::from(point) - Vector2::from(state.position());
    Value::Vector((Rotation2::new(-state.heading()) * arm).map(to_millimetre).into())
}
