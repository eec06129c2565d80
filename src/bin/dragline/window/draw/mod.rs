//! The scene, from back to front.

mod backdrop;
mod bodies;
mod building;
mod cannon;
mod fins;
mod forces;
pub mod inset;
mod labels;
mod orders;
mod pen;
mod ship;
mod target;
mod terrain;
mod thrusters;
mod trails;

use egui::{Painter, Pos2};

pub use pen::dashed;
pub use ship::drawn_radius;
pub use terrain::is_hill;
pub use thrusters::nozzle;

use super::App;
use super::lab::Lane;
use crate::scenario::schema::Section;
use labels::Labels;
use pen::Pen;

/// Returns its labels, to be painted once it is known what else covers it.
pub fn scene(painter: &Painter, app: &App, pointer: Option<Pos2>) -> Labels {
    let pen = Pen::new(painter, &app.camera, app.lab.is_afloat());
    let (lab, blend) = (&app.lab, app.clock.blend());
    let world = lab.driver.flight.simulation.world();
    backdrop::draw(&pen, &lab.scenario().setup, &world, lab.time() - (1.0 - blend) * world.dt());
    forces::planets(&pen, lab.scenario().attractors());
    if let Some(preview) = &app.preview {
        forces::without_spin(&pen, &lab.driver.flight.simulation, &preview.cannon);
        let ball = lab.scenario().tables_in(Section::Projectile)[0].choice("ball");
        cannon::paths(&pen, preview, lab.integrator(), ball == Some(dragline::Ball::Golf));
    }
    trails::kept(&pen, &lab.notebook.shots);
    // The reference comes last: its dots hide nothing, and anything would hide them.
    let is_reference = |lane: &&Lane| lane.is_reference();
    for lane in
        lab.lanes().rev().filter(|lane| !is_reference(lane)).chain(lab.lanes().filter(is_reference))
    {
        trails::draw(&pen, lane, blend, !std::ptr::eq(lane, &lab.driver), lab.keeps_shots());
    }
    target::draw(&pen, lab);
    for lane in lab.lanes().rev() {
        bodies::draw(&pen, lab, lane, blend);
    }
    if let Some(preview) = &app.preview {
        cannon::gun(&pen, preview);
    }
    bodies::arrows(&pen, &lab.driver, blend);
    if let Some(building) = app.building {
        building::draw(&pen, lab, building.selected);
    }
    if let Some(name) = &app.panels.pointed_at {
        building::point_out(&pen, lab, name);
    }
    if let Some(pointer) = pointer.filter(|_| app.dragged.is_none()) {
        trails::read_out(&pen, lab, pointer);
    }
    pen.into_labels()
}
