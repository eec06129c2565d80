//! The scene, from back to front.

mod backdrop;
mod bodies;
mod cannon;
mod pen;
mod ship;
mod trails;

use dragline::Integrator;
use egui_macroquad::egui::{Painter, Pos2};

pub use pen::dashed;

use super::App;
use super::lab::Lane;
use pen::Pen;

pub fn scene(painter: &Painter, app: &App, pointer: Option<Pos2>) {
    let pen = Pen { painter, camera: &app.camera };
    let (lab, blend) = (&app.lab, app.clock.blend());
    let world = lab.driver.flight.simulation.world();
    backdrop::draw(&pen, &lab.scenario().setup, &world, lab.time() - (1.0 - blend) * world.dt());
    if let Some(preview) = &app.preview {
        cannon::paths(&pen, preview, lab.integrator());
    }
    // The reference comes last: its dots hide nothing, and anything would hide them.
    let is_reference = |lane: &&Lane| lane.flight.integrator() == Integrator::Reference;
    for lane in
        lab.lanes().rev().filter(|lane| !is_reference(lane)).chain(lab.lanes().filter(is_reference))
    {
        trails::draw(&pen, lane, blend, !std::ptr::eq(lane, &lab.driver));
    }
    for lane in lab.lanes().rev() {
        bodies::draw(&pen, lane, blend, !std::ptr::eq(lane, &lab.driver));
    }
    if let Some(preview) = &app.preview {
        cannon::gun(&pen, preview);
        if preview.solution.is_some() {
            cannon::hits(&pen, &lab.driver);
        }
    }
    bodies::arrows(&pen, &lab.driver, blend);
    if let Some(pointer) = pointer.filter(|_| !app.is_dragging_handle) {
        trails::read_out(&pen, lab, pointer);
    }
}
