//! A ship's thrusters with their flames, and what they can do.

use dragline::{BodyRef, State, Thruster, ThrusterLayout};
use egui::{Align2, Color32, Pos2, Shape, Stroke, Vec2};

use super::pen::Pen;
use super::ship::{drawn_radius, flame};
use crate::scenario::setup::Vessel;
use crate::style::figure;
use crate::window::camera::Camera;
use crate::window::theme;

/// The reach is drawn round a ship that has at least this radius, in points.
const LARGE: f32 = 24.0;

/// Where a thruster is drawn, facing the way that it pushes.
pub fn nozzle(camera: &Camera, vessel: &Vessel, state: &State, thruster: &Thruster) -> State {
    let scale = drawn_radius(camera, vessel) / vessel.radius;
    let place = state.anchor(thruster.at().map(|part| part * scale));
    place.with_heading(state.heading() + thruster.angle())
}

/// What lies under the hull: the reach, the struts and the flames.
pub fn under(pen: &Pen, vessel: &Vessel, body: &BodyRef, state: &State) {
    let Some(layout) = body.layout() else { return };
    let radius = drawn_radius(pen.camera, vessel);
    if pen.points(radius) >= LARGE {
        reach(pen, layout, state, 3.2 * radius);
    }
    let strut = Stroke::new((pen.points(radius) / 20.0).clamp(1.0, 4.0), theme::RAISED);
    for (thruster, throttle) in body.thrusters().iter().zip(body.throttles()) {
        let nozzle = nozzle(pen.camera, vessel, state, thruster);
        pen.path([state.position(), nozzle.position()], strut, None);
        if throttle > 0.0 {
            let size = radius * size_of(vessel, thruster);
            flame(pen, &nozzle.anchor([-0.2 * size, 0.0]), size, throttle);
        }
    }
}

/// Each nozzle, as a bell. One that is knocked out is hollow.
pub fn over(pen: &Pen, vessel: &Vessel, state: &State) {
    for thruster in &vessel.thrusters {
        let nozzle = nozzle(pen.camera, vessel, state, thruster);
        let size = drawn_radius(pen.camera, vessel) * size_of(vessel, thruster);
        let bell = [[0.2, 0.1], [0.2, -0.1], [-0.2, -0.22], [-0.2, 0.22]]
            .map(|corner| pen.camera.screen(nozzle.anchor(corner.map(|it| it * size)).position()));
        let (fill, edge) = match thruster.thrust() > 0.0 {
            true => (theme::SOLID, Stroke::new(1.0, theme::BACKGROUND)),
            false => (theme::BACKGROUND, Stroke::new(1.5, theme::FAULT)),
        };
        pen.painter.add(Shape::convex_polygon(bell.to_vec(), fill, edge));
    }
}

/// From a half for the weakest thruster to 1 for the ship's strongest.
fn size_of(vessel: &Vessel, thruster: &Thruster) -> f64 {
    let strongest = vessel.thrusters.iter().map(Thruster::thrust).fold(f64::MIN_POSITIVE, f64::max);
    (thruster.thrust() / strongest).sqrt().max(0.5)
}

/// The polygon of the forces that do not turn the ship. The largest is `length` metres long.
fn reach(pen: &Pen, layout: &ThrusterLayout, state: &State, length: f64) {
    let Some(best) = layout.best_direction() else { return };
    let most = layout.reach(best);
    let at = |force: [f64; 2]| {
        pen.camera.screen(state.anchor(force.map(|part| part * length / most)).position())
    };
    let corners: Vec<Pos2> = layout.outline().iter().rev().copied().map(at).collect();
    let edge = Stroke::new(1.0, theme::THRUST.gamma_multiply(0.35));
    // Segments, because egui draws a sharp corner of a closed line as a long spike.
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        pen.painter.line_segment([from, to], edge);
    }
    let mut fill = egui::Mesh::default();
    let shade: Color32 = theme::THRUST.gamma_multiply(0.05);
    corners.iter().for_each(|&corner| fill.colored_vertex(corner, shade));
    (2..corners.len() as u32).for_each(|last| fill.add_triangle(0, last - 1, last));
    pen.painter.add(fill);

    let tip = at([most * best.cos(), most * best.sin()]);
    pen.painter.circle_filled(tip, 2.5, edge.color);
    let outward = Vec2::angled(-(state.heading() + best) as f32) * Vec2::new(48.0, 14.0);
    let text = format!("reach {} N", figure(most));
    pen.label(tip + outward, Align2::CENTER_CENTER, &text, theme::MUTED);
}
