//! Building a scene: its flight waits at the start while things are added, moved and removed.

pub mod things;

use egui::{Pos2, Response};
use nalgebra::Vector2;

use super::lab::errands::Errand;
use super::pointer::{HANDLE_REACH, to_millimetre};
use super::{Action, App, Lab};
use crate::failure::Failure;
use crate::flight::Role;
use crate::scenario::Scenario;
use crate::scenario::input::{Input, Order};
use crate::scenario::schema::Section;
use crate::scenario::table::{Setting, Table, Value};
pub use things::Thing;

/// What a click in the scene does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Select,
    Add(Section),
    /// Adds a corner to the selected wall, or a waypoint to the selected ship.
    Point,
    /// Gives the selected ship an order, at a place or about a body.
    Send(Errand),
}

#[derive(Clone, Copy, Debug)]
pub enum Edit {
    Pick(Tool),
    /// Uses the tool at a point, with what is there.
    Click([f64; 2], Option<Thing>),
    Move(Thing, [f64; 2]),
    Delete,
    DeleteAll,
    TakeKeys(usize),
}

#[derive(Clone, Copy, Default)]
pub struct Building {
    pub tool: Tool,
    pub selected: Option<Thing>,
    /// The thing that is being dragged, and its offset from the pointer in metres.
    dragged: Option<(Thing, Vector2<f64>)>,
}

impl App {
    pub(super) fn toggle_building(&mut self) -> Result<(), Failure> {
        self.keep_tuning();
        self.building = self.building.is_none().then(Building::default);
        self.clock.is_paused = self.building.is_some();
        self.panels.shows_description = false;
        self.camera.release();
        self.replace_lab(self.lab.restarted()?)
    }

    /// The nearest thing within a fingertip of `at`.
    fn thing_at(&self, at: Pos2) -> Option<(Thing, [f64; 2])> {
        let distance = |(_, place): &(Thing, [f64; 2])| self.camera.screen(*place).distance(at);
        let near = things::all(&self.lab).filter(|thing| distance(thing) < HANDLE_REACH);
        near.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// Takes the pointer's clicks and drags. Returns whether it has taken this frame's.
    pub(super) fn point_to_build(
        &mut self,
        response: &Response,
        actions: &mut Vec<Action>,
    ) -> bool {
        let Some((mut building, at)) = self.building.zip(response.interact_pointer_pos()) else {
            return false;
        };
        let world = |at: Pos2| Vector2::from(self.camera.world(at));
        if response.drag_started() {
            let start = response.ctx.input(|input| input.pointer.press_origin()).unwrap_or(at);
            let grip =
                |(thing, place): (Thing, [f64; 2])| (thing, Vector2::from(place) - world(start));
            building.dragged = self.thing_at(start).map(grip);
        }
        building.dragged = building.dragged.filter(|_| response.dragged());
        let edit = match building.dragged {
            Some((thing, grip)) if response.drag_delta().length() > 0.0 => {
                Some(Edit::Move(thing, (world(at) + grip).map(to_millimetre).into()))
            }
            _ => response.clicked().then(|| {
                Edit::Click(world(at).map(to_millimetre).into(), self.thing_at(at).map(|it| it.0))
            }),
        };
        actions.extend(edit.map(Action::Edit));
        self.building = Some(building);
        building.dragged.is_some() || !response.dragged()
    }

    pub(super) fn edit(&mut self, edit: Edit) -> Result<(), Failure> {
        let Some(Building { tool, selected, .. }) = self.building else { return Ok(()) };
        let selected = selected.filter(|thing| thing.place(&self.lab).is_some());
        // A view that followed each change would slide away under the pointer.
        self.camera.is_free = true;
        let (tool, selected) = match (edit, tool) {
            (Edit::Pick(tool), _) => (tool, selected),
            (Edit::Click(_, thing), Tool::Select) => (Tool::Select, thing),
            (Edit::Click(point, _), Tool::Add(section)) => {
                let index = self.lab.tuned.tables_in(section).len();
                self.rebuild(added(&self.lab, section, point, selected)?)?;
                let next = if section == Section::Wall { Tool::Point } else { Tool::Select };
                (next, Some(Thing { section, index, point: None }))
            }
            (Edit::Click(point, _), Tool::Point) => {
                let has_points = |it: &Thing| matches!(it.section, Section::Wall | Section::Ship);
                let thing = selected
                    .filter(has_points)
                    .ok_or(Failure::new("Select a wall or a ship first."))?;
                let mut points = thing.points(&self.lab);
                let index = thing.point.map_or(points.len(), |index| index + 1);
                points.insert(index, point);
                self.set_points(thing, points)?;
                (tool, Some(Thing { point: Some(index), ..thing }))
            }
            (Edit::Click(point, there), Tool::Send(errand)) => {
                let ship = selected.filter(|it| it.section == Section::Ship);
                let ship = ship.ok_or(Failure::new("Select a ship first."))?.whole();
                let other = there.and_then(|it| things::body_of(&self.lab, it));
                let other = other.filter(|it| it.role != Role::Ship(ship.index));
                self.give(
                    self.lab.errand(ship.index, errand, point, other).map_err(Failure::new)?,
                )?;
                (Tool::Select, Some(ship))
            }
            (Edit::Move(thing, place), _) => {
                self.move_thing(thing, place)?;
                (tool, Some(thing))
            }
            (Edit::Delete, _) => {
                selected.into_iter().try_for_each(|thing| self.delete(thing))?;
                (Tool::Select, None)
            }
            (Edit::DeleteAll, _) => {
                let scenario = &self.lab.tuned;
                let tables = things::PLACED.into_iter().flat_map(|it| scenario.tables_in(it));
                let mut empty = scenario.without(&tables.map(Table::name).collect::<Vec<_>>())?;
                empty.description.clear();
                self.rebuild(empty)?;
                (Tool::Select, None)
            }
            (Edit::TakeKeys(ship), _) => {
                self.rebuild(self.lab.tuned.with_first_ship(ship)?)?;
                (tool, Some(Thing { section: Section::Ship, index: 0, point: None }))
            }
        };
        self.building = self.building.map(|building| Building { tool, selected, ..building });
        Ok(())
    }

    /// Shows the start of an edited scenario, which counts as tuning.
    fn rebuild(&mut self, scenario: Scenario) -> Result<(), Failure> {
        self.replace_lab(Lab::new(scenario)?)?;
        (self.lab.is_retuned, self.scenes.all[self.scenes.index].is_unsaved) = (true, true);
        Ok(())
    }

    fn give(&mut self, input: Input) -> Result<(), Failure> {
        self.lab.act(input)?;
        self.rebuild(self.lab.tuned.clone())
    }

    fn set_key(&mut self, thing: Thing, key: &str, value: Value) -> Result<(), Failure> {
        let mut scenario = self.lab.tuned.clone();
        let Some(table) = thing.table(&self.lab.tuned) else { return Ok(()) };
        scenario.set(&[Setting::new(table.name(), key, value)])?;
        self.rebuild(scenario)
    }

    fn set_points(&mut self, thing: Thing, points: Vec<[f64; 2]>) -> Result<(), Failure> {
        let old = self.lab.first_order_of(thing.index);
        let repeat = matches!(old, Some(Order::Route { repeat: true, .. }));
        let order = match thing.section {
            Section::Wall => return self.set_key(thing, "points", Value::Points(points)),
            _ if points.is_empty() => Order::Keys(Default::default()),
            _ => Order::Route { waypoints: points, repeat },
        };
        self.give(self.lab.ordering(thing.index, order))
    }

    fn move_thing(&mut self, thing: Thing, place: [f64; 2]) -> Result<(), Failure> {
        let Some((table, old)) = thing.table(&self.lab.tuned).zip(thing.place(&self.lab)) else {
            return Ok(());
        };
        let mut points = thing.points(&self.lab);
        match (thing.point, table.text("on")) {
            (Some(index), _) => points[index] = place,
            (None, Some(on)) => {
                return self.set_key(thing, "at", things::on_body(&self.lab, on, place));
            }
            (None, None) if thing.section == Section::Wall => {
                for point in &mut points {
                    *point =
                        [0, 1].map(|axis| to_millimetre(point[axis] + place[axis] - old[axis]));
                }
            }
            (None, None) => return self.set_key(thing, "position", Value::Vector(place)),
        }
        self.set_points(thing, points)
    }

    /// Deletes a thing or one of its points. Deleting a corner of a wall that has only two deletes
    /// the wall.
    fn delete(&mut self, thing: Thing) -> Result<(), Failure> {
        let mut points = thing.points(&self.lab);
        if let Some(index) =
            thing.point.filter(|_| thing.section == Section::Ship || points.len() > 2)
        {
            points.remove(index);
            return self.set_points(thing, points);
        }
        let Some(table) = thing.table(&self.lab.tuned) else { return Ok(()) };
        self.rebuild(self.lab.tuned.without(&[table.name()])?)
    }
}

/// The scenario with a new thing at `point`. A fin or a thruster goes on the selected body.
fn added(
    lab: &Lab,
    section: Section,
    point: [f64; 2],
    selected: Option<Thing>,
) -> Result<Scenario, Failure> {
    let ([x, y], at, number) = (point, ("position", Value::Vector(point)), Value::Number);
    let mount = |figures: Vec<(&'static str, Value)>, sections: &[Section], advice: &str| {
        let table = selected.and_then(|thing| thing.table(&lab.tuned));
        let body = table.filter(|it| sections.contains(&it.section)).map(Table::name);
        let on = body.or(table.and_then(|it| it.text("on"))).ok_or(Failure::new(advice))?;
        let place = [("on", Value::Text(on.to_owned())), ("at", things::on_body(lab, on, point))];
        Ok::<_, Failure>(place.into_iter().chain(figures).collect())
    };
    let (stem, entries) = match section {
        Section::Ship => ("ship", vec![at, ("thrust", number(20.0))]),
        Section::Projectile => {
            ("cannon", vec![at, ("speed", number(15.0)), ("angle", number(45.0))])
        }
        Section::Attractor => {
            ("planet", vec![at, ("strength", number(40.0)), ("radius", number(2.0))])
        }
        Section::Wall => {
            ("wall", vec![("points", Value::Points(vec![point, [to_millimetre(x + 2.0), y]]))])
        }
        Section::Fin => {
            let bodies = [Section::Ship, Section::Projectile, Section::Crate];
            (
                "fin",
                mount(
                    vec![("area", number(0.02))],
                    &bodies,
                    "Select a ship, a cannon or a crate first.",
                )?,
            )
        }
        Section::Thruster => {
            let figures = vec![("angle", number(0.0)), ("thrust", number(10.0))];
            ("thruster", mount(figures, &[Section::Ship], "Select a ship first.")?)
        }
        _ => ("crate", vec![at]),
    };
    Ok(lab.tuned.with_table(Table { section, entries }, stem)?)
}
